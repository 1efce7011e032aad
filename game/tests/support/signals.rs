//! Sending signals to a program that a test has started.

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};
use std::sync::Arc;

use signal_hook::consts::SIGHUP;

/// Ctrl+C, `kill`, and a closed terminal.
pub(crate) const ENDING_SIGNALS: [i32; 3] = [2, 15, 1];

/// Lets programs that are started after this call receive SIGHUP, even if the tests run under
/// `nohup`. A child inherits an ignored signal, but starts with the default for a handled one.
pub(crate) fn stop_ignoring_sighup() {
    signal_hook::flag::register(SIGHUP, Arc::default()).unwrap();
}

pub(crate) fn send(child: &Child, signal: i32) {
    let line = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
}

#[track_caller]
pub(crate) fn assert_ends_by(child: &mut Child, signal: i32) {
    assert_eq!(child.wait().unwrap().signal(), Some(signal));
}
