//! The command `combos`, and what it saves.

mod support;

use std::fs;

use support::{folder_with, run, verify_replay};

/// A fighter whose down tilt holds its victim in place, and ends before its hitstun does.
const PINNER: &str = "entity Pinner: Fighter {
    override subaction DownTilt(frames: 7) {
        main {
            at 3; hitbox(id: 0, offset: (18, 12), radius: 22, damage: 4, angle: 170, set_knockback: 6, growth: 100, base: 10, hitstun: 3, sdi: 0)
            at 5; clear_hitboxes()
        }
    }
    test \"it has no loop\" { assert(loops(depth: 1) == 0) }
}";

#[test]
fn a_loop_fails_the_command_and_a_test_and_can_be_saved() {
    let folder = folder_with(&[("pinner/main.moves", PINNER.as_bytes())]);
    let output =
        run(&folder, "combos pinner --depth 1 --json --save loop.pfreplay --save loop.moves");
    output.assert_exit_code(1);
    output.assert_stderr_contains("that a victim cannot escape");
    let found = &output.json()["loops"][0];
    assert_eq!(found["moves"], serde_json::json!(["DownTilt"]));
    assert_eq!(found["escapable"], false);
    assert_eq!(found["inputs"][0]["buttons"].as_array().map(Vec::is_empty), Some(false));
    verify_replay(&folder, "loop.pfreplay");

    fs::rename(folder.path().join("loop.moves"), folder.path().join("pinner/loop.moves")).unwrap();
    let output = run(&folder, "test pinner");
    output.assert_exit_code(1);
    output.assert_stdout_contains("FAIL  Pinner: it has no loop");
    output.assert_stdout_contains("ok    Pinner: DownTilt goes on and on");
}

#[test]
fn an_output_that_would_lose_work_or_has_no_known_kind_is_refused() {
    let folder = folder_with(&[("pinner/main.moves", PINNER.as_bytes())]);
    for options in ["--save pinner/main.moves", "--save notes.txt", "--depth 9", "--pick 2"] {
        run(&folder, &format!("combos pinner {options}")).assert_exit_code(2);
    }
    assert_eq!(fs::read_to_string(folder.path().join("pinner/main.moves")).unwrap(), PINNER);
}

#[test]
fn the_jab_loop_of_the_first_mallet_is_found() {
    let package = include_bytes!("released/version-1/mallet.pfpack");
    let folder = folder_with(&[("mallet.pfpack", package)]);
    let output = run(&folder, "combos mallet.pfpack --depth 1 --json");
    output.assert_exit_code(1);
    let found = &output.json()["loops"][0];
    assert_eq!(found["escapable"], false);
    let moves = found["moves"].as_array().unwrap();
    assert!(moves.iter().all(|name| name.as_str().unwrap().starts_with("Jab")), "{moves:?}");
}
