//! Files that each release stored. If one of these tests fails, mend the engine or the reader: never
//! make the file again. Settings and profiles are tested beside their readers.

#[allow(dead_code)]
mod support;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use support::run;
use tempfile::TempDir;

/// Lists every release's files that have this extension. Each release must have some.
fn released(extension: &str) -> Vec<PathBuf> {
    let releases = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released"));
    assert!(!releases.is_empty());
    let mut found = Vec::new();
    for release in releases {
        let mut files = entries(&release);
        files.retain(|file| file.extension().is_some_and(|own| own == extension));
        assert!(!files.is_empty(), "{} has no .{extension} file", release.display());
        found.append(&mut files);
    }
    found
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Runs a command that must succeed, and gives its standard output.
#[track_caller]
fn output(arguments: &[&str]) -> String {
    let folder = TempDir::new().unwrap();
    let ran = run(folder.path(), arguments);
    assert_eq!(ran.code, 0, "{arguments:?}: {}", ran.err);
    ran.out
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// Plays a short match of CPUs, in which the first fighter must land a hit and nobody may fault.
#[track_caller]
fn assert_plays(fighter: &Path, options: &[&str]) {
    // A comma in the checkout's path would split the list, so the fighter goes by its own name.
    let fighters = format!("./{0},./{0}", fighter.file_name().unwrap().display());
    let command = ["sim", "--fighters", &fighters, "--cpu", "6", "--ticks", "600", "--json"];
    let ran = run(fighter.parent().unwrap(), &[&command, options].concat());
    assert_eq!(ran.code, 0, "{}: {}", fighter.display(), ran.err);
    let result: Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(result["faults"], 0, "{}", fighter.display());
    assert!(result["players"][0]["damage_dealt"].as_f64() > Some(0.0), "{}", fighter.display());
}

/// Output may gain fields, but each that the release printed keeps its value.
#[track_caller]
fn assert_includes(found: &Value, recorded: &Value, place: &str) {
    match recorded {
        Value::Object(fields) => {
            for (name, field) in fields {
                assert_includes(&found[name], field, &format!("{place}.{name}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(found.as_array().map(Vec::len), Some(items.len()), "{place}");
            for (index, item) in items.iter().enumerate() {
                assert_includes(&found[index], item, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(found, recorded, "{place}"),
    }
}

#[test]
fn every_replay_verifies_and_gives_its_recorded_result() {
    for replay in released("pfreplay") {
        let printed = output(&["replay", text(&replay), "--verify", "--json"]);
        let recorded = fs::read_to_string(replay.with_extension("json")).unwrap();
        let [found, recorded] = [printed, recorded].map(|it| serde_json::from_str(&it).unwrap());
        assert_includes(&found, &recorded, text(&replay));
    }
}

#[test]
fn every_package_plays() {
    for package in released("pfpack") {
        assert_plays(&package, &[]);
    }
}

#[test]
fn sources_play_on_a_released_stage_under_released_rules() {
    for stage in released("tmx") {
        let rules = stage.with_file_name("standard.rules.toml");
        let fighter = stage.with_file_name("rookie");
        assert_plays(&fighter, &["--stage", text(&stage), "--rules", text(&rules)]);
    }
}

#[test]
fn every_rig_compiles() {
    for rig in released("rig") {
        output(&["check", text(&rig)]);
    }
}
