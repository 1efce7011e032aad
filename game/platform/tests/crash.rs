//! A crash leaves a log, and says where. The test runs itself again to have a process that crashes.

use std::process::Command;
use std::{env, fs};

use passframe_platform::crash;

const FOLDER_VARIABLE: &str = "PASSFRAME_TEST_CRASH_FOLDER";

#[test]
fn a_panic_leaves_a_log_and_prints_its_path() {
    if let Some(folder) = env::var_os(FOLDER_VARIABLE) {
        crash::report_to(folder.into());
        panic!("the roof fell in");
    }
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("crashes");

    let mut command = Command::new(env::current_exe().unwrap());
    let output = command.arg("--nocapture").env(FOLDER_VARIABLE, &folder).output().unwrap();

    assert!(!output.status.success());
    let log_path = fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    assert!(String::from_utf8_lossy(&output.stderr).contains(log_path.to_str().unwrap()));
    let log = fs::read_to_string(log_path).unwrap();
    for expected in [env!("CARGO_PKG_VERSION"), "the roof fell in", "crash.rs:"] {
        assert!(log.contains(expected), "{log}");
    }
}
