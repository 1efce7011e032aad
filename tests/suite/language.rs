//! Runs each file of `tests/language`, which is a tiny moveset with its answers in comments.
//!
//! The file's entity `Probe` plays its subaction `Main` or, if it has none, enters its `start`
//! action. Each `// expect:` comment gives the next value that is logged, and each `// fault:`
//! comment gives part of the message of a fault on that line.

use passframe_tests::{Scene, build, find_kind};

use crate::support::{CaseFile, case_files};

/// Lists the line number, from 1, and the rest of the line, for each line that has `prefix` in it.
fn annotations<'a>(source: &'a str, prefix: &str) -> Vec<(usize, &'a str)> {
    let mut annotations = Vec::new();
    for (index, line) in source.lines().enumerate() {
        if let Some((_, text)) = line.split_once(prefix) {
            annotations.push((index + 1, text));
        }
    }
    annotations
}

/// Plays a case for 30 ticks.
fn play_case(source: &str) -> Scene {
    let mut scene = Scene::solo(&build(source), "Probe");
    let program = scene.simulation.program();
    let has_main = program.subaction_names(find_kind(program, "Probe")).any(|name| name == "Main");
    if has_main {
        scene.start_with_subaction("Main");
    }
    scene.wait(30);
    scene
}

#[test]
fn every_case_gives_its_answers() {
    for CaseFile { name, bytes } in case_files("language") {
        // The output of a failed test then ends with the name of the case that failed.
        println!("{name}");
        let source = String::from_utf8(bytes).unwrap();
        let expected_logs: Vec<_> =
            annotations(&source, "// expect: ").into_iter().map(|(_, text)| text).collect();
        let expected_faults = annotations(&source, "// fault: ");
        assert!(!expected_logs.is_empty() || !expected_faults.is_empty(), "{name} expects nothing");

        let scene = play_case(&source);

        let faults = scene.faults();
        assert_eq!(faults.len(), expected_faults.len(), "{name}: {faults:?}");
        for (fault, (line, text)) in faults.iter().zip(expected_faults) {
            assert!(fault.starts_with(&format!("test.moves:{line}:")), "{name}: {fault}");
            assert!(fault.contains(text), "{name}: {fault}");
        }
        assert_eq!(scene.logs(), expected_logs, "{name}");
    }
}
