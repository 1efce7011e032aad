//! The command `import`: what it reads, what it writes, and what it refuses.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use passframe_tests::rivals::character_files;
use support::{folder_with, run};
use tempfile::TempDir;
use walkdir::WalkDir;

/// Makes a folder with the test character in `kiln`.
fn folder_with_character() -> TempDir {
    let files = character_files().into_iter().map(|(path, bytes)| (format!("kiln/{path}"), bytes));
    let files = Vec::from_iter(files);
    folder_with(&Vec::from_iter(
        files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice())),
    ))
}

/// Lists everything under a folder, with each file's bytes.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
}

#[test]
fn a_character_is_imported_unchanged_and_then_fights() {
    let folder = folder_with_character();
    let before = contents(&folder.path().join("kiln"));

    let output = run(&folder, "import kiln -o new/fighter");

    output.assert_success();
    output.assert_stderr_contains("Imported KilnThePotter with 10 attacks");
    output.assert_stderr_contains("import-report.txt");
    assert_eq!(contents(&folder.path().join("kiln")), before);
    run(&folder, "check new/fighter --deny all").assert_success();
    run(&folder, "check new/fighter").assert_stderr_lacks("misnamed");
    run(&folder, "fmt new/fighter --check").assert_success();
    run(&folder, "sim --fighters new/fighter,mallet --ticks 1800")
        .assert_stdout_contains("with 0 faults");
}

#[test]
fn a_refused_import_writes_nothing() {
    let folder = folder_with_character();
    fs::create_dir(folder.path().join("mine")).unwrap();
    fs::write(folder.path().join("mine/notes.txt"), "mine").unwrap();
    let before = contents(folder.path());
    let cases = [
        ("kiln -o mine", 2, "has files in it already"),
        ("kiln -o kiln/new", 2, "is never changed"),
        ("kiln -o absent/../kiln/sprites/new", 2, "is never changed"),
        ("absent -o new", 2, "cannot read `absent`"),
        ("kiln/config.ini -o new", 2, "is not a folder"),
        ("mine -o new", 1, "has no `config.ini`"),
    ];

    for (arguments, exit_code, message) in cases {
        let output = run(&folder, &format!("import {arguments}"));
        output.assert_exit_code(exit_code);
        output.assert_stderr_contains(message);
    }

    assert_eq!(contents(folder.path()), before);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_character_is_reported_and_not_followed() {
    use std::os::unix::fs::symlink;

    let folder = folder_with_character();
    let path = |relative: &str| folder.path().join(relative);
    fs::rename(path("kiln/sounds"), path("private")).unwrap();
    symlink(path("private"), path("kiln/sounds")).unwrap();
    fs::write(path("private/secret.png"), "secret").unwrap();
    symlink(path("private/secret.png"), path("kiln/sprites/secret.png")).unwrap();
    symlink(path("kiln"), path("shortcut")).unwrap();

    run(&folder, "import kiln -o shortcut/new").assert_stderr_contains("is never changed");
    run(&folder, "import shortcut -o new").assert_success();

    assert!(!path("new/sounds").exists() && !path("new/spare/secret.png").exists());
    let report = fs::read_to_string(path("new/import-report.txt")).unwrap();
    assert!(report.contains("sounds: it is a link to outside"), "{report}");
    assert!(report.contains("sprites/secret.png: it is a link to outside"), "{report}");
}
