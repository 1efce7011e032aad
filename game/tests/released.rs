//! Files that each release stored, which must keep working. If one of these tests fails, fix the engine
//! or the reader, and never make the file again. Settings and profiles are tested beside their readers.

mod support;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use support::{folder_with, run_args, verify_replay};

/// Lists every release's files that have this extension. Each release must have some.
fn released_files(extension: &str) -> Vec<PathBuf> {
    let releases = sorted_entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released"));
    assert!(!releases.is_empty());
    let mut all_files = Vec::new();
    for release in releases {
        let mut files = sorted_entries(&release);
        files.retain(|file| file.extension().is_some_and(|actual| actual == extension));
        assert!(!files.is_empty(), "{} has no .{extension} file", release.display());
        all_files.append(&mut files);
    }
    all_files
}

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn path_str(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// Plays a short match of CPUs, who both use this fighter. A hit must land, and nobody may fault.
#[track_caller]
fn assert_plays(fighter: &Path, flags: &[&str]) {
    // A comma in the checkout's path would split the list, so the match runs in the fighter's folder.
    let fighters = format!("./{0},./{0}", fighter.file_name().unwrap().display());
    let sim = ["sim", "--fighters", &fighters, "--cpu", "6", "--ticks", "600", "--json"];

    let output = run_args(fighter.parent().unwrap(), &[&sim, flags].concat());

    output.assert_success();
    let result = output.json();
    assert_eq!(result["faults"], 0, "{}", fighter.display());
    let has_hit = |port: usize| result["players"][port]["damage_dealt"].as_f64() > Some(0.0);
    assert!(has_hit(0) || has_hit(1), "{}", fighter.display());
}

/// Checks that each field that a release printed keeps its value. The output may gain fields.
#[track_caller]
fn assert_includes(actual: &Value, recorded: &Value, json_path: &str) {
    match recorded {
        Value::Object(fields) => {
            for (name, field) in fields {
                assert_includes(&actual[name], field, &format!("{json_path}.{name}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(actual.as_array().map(Vec::len), Some(items.len()), "{json_path}");
            for (index, item) in items.iter().enumerate() {
                assert_includes(&actual[index], item, &format!("{json_path}[{index}]"));
            }
        }
        _ => assert_eq!(actual, recorded, "{json_path}"),
    }
}

#[test]
fn every_replay_verifies_and_gives_its_recorded_result() {
    for replay in released_files("pfreplay") {
        let recorded_text = fs::read_to_string(replay.with_extension("json")).unwrap();
        let recorded = serde_json::from_str(&recorded_text).unwrap();

        let actual = verify_replay(folder_with(&[]), path_str(&replay));

        assert_includes(&actual, &recorded, path_str(&replay));
    }
}

#[test]
fn every_package_plays() {
    for package in released_files("pfpack") {
        assert_plays(&package, &[]);
    }
}

#[test]
fn sources_play_on_a_released_stage_under_released_rules() {
    for stage in released_files("tmx") {
        let rules = stage.with_file_name("standard.rules.toml");
        let fighter = stage.with_file_name("rookie");
        assert_plays(&fighter, &["--stage", path_str(&stage), "--rules", path_str(&rules)]);
    }
}

#[test]
fn every_rig_compiles() {
    for rig in released_files("rig") {
        run_args(folder_with(&[]), &["check", path_str(&rig)]).assert_success();
    }
}
