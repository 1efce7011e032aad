//! `import` from folders on the disk, and what a test or a trace can use from outside its moveset.

mod support;

use std::fs;

use support::{folder_with, run};

const SHARED: &[u8] = b"preset heavy(damage: 17, sound: \"boom\")\nentity Rock: Projectile {}";
const HERO: &[u8] = b"import \"../shared\"
entity Hero: Fighter {
    override subaction Jab1(frames: 9) { main { hitbox(id: 0, offset: (20, 20), preset: heavy); spawn(Rock) } }
}";
const SOUND: &[u8] = include_bytes!("../../tests/sounds/tone.ogg");

#[test]
fn a_package_stands_alone_once_the_shared_folder_is_gone() {
    let folder = folder_with(&[
        ("shared/common.moves", SHARED),
        ("shared/boom.ogg", SOUND),
        ("hero/hero.moves", HERO),
    ]);
    run(&folder, "build hero -o hero.pfpack").assert_success();
    fs::remove_dir_all(folder.path().join("shared")).unwrap();

    let trace =
        run(&folder, "trace hero.pfpack --subaction Jab1 --against Fighter --ticks 1 --json");
    assert_eq!(trace.json_lines()[0]["opponent"]["hits"][0]["damage"], 17.0);
    run(&folder, "disasm hero.pfpack").assert_stdout_contains("boom.ogg");

    let check = run(&folder, "check hero");
    check.assert_exit_code(1);
    check.assert_stderr_contains("there is no such folder or file");
}

#[test]
fn a_path_can_be_written_as_windows_shows_it() {
    let hero = str::from_utf8(HERO).unwrap().replace("../shared", "..\\shared");
    let folder = folder_with(&[
        ("shared/common.moves", SHARED),
        ("shared/boom.ogg", SOUND),
        ("hero/hero.moves", hero.as_bytes()),
    ]);
    run(&folder, "check hero").assert_success();
}

#[test]
fn an_error_in_a_shared_folder_is_shown_in_its_own_file() {
    let folder = folder_with(&[
        ("shared/common.moves", b"const POWER = oops"),
        ("hero/hero.moves", b"import \"../shared\""),
    ]);
    let check = run(&folder, "check hero");
    check.assert_exit_code(1);
    check.assert_stderr_contains("shared/common.moves:1:15");
}

#[test]
fn no_output_overwrites_an_imported_file() {
    let folder = folder_with(&[
        ("shared/common.moves", b"const POWER = 1"),
        ("shared/art.png", b"not drawn by the game"),
        ("hero/hero.moves", b"import \"../shared\"\nentity Hero: Fighter { weight = POWER }"),
    ]);
    run(&folder, "render hero --subaction Jab1 -o shared/art.png").assert_exit_code(2);
    assert_eq!(fs::read(folder.path().join("shared/art.png")).unwrap(), b"not drawn by the game");
}

#[test]
fn a_test_chooses_its_opponent_its_stage_and_its_rules() {
    let source = b"import cairn
    entity Hero: Fighter {
        override subaction Jab1(frames: 9) { main { hitbox(id: 0, offset: (20, 20), damage: 500) } }
        test \"a stage\" { use_stage(\"islet\", at: (-116, 120)); wait 60; assert(on_ground && position.y > 30) }
        test \"rules\" {
            use_rules(fair_play: true)
            let heavy = place(Cairn)
            tap(attack)
            wait 2
            assert(heavy.weight == 145 && heavy.percent > 0 && heavy.percent < 100)
        }
    }";
    let folder = folder_with(&[("hero.moves", source)]);
    run(&folder, "test hero.moves").assert_stdout_contains("2 passed, 0 failed");
}

#[test]
fn a_traces_opponent_can_shield() {
    let command =
        "trace mallet --subaction ForwardTilt --against wick --against-input 1-60:shield --json";
    let ticks = run(folder_with(&[]), command).json_lines();
    let hits: Vec<_> =
        ticks.iter().flat_map(|tick| tick["opponent"]["hits"].as_array().unwrap()).collect();
    assert_eq!(hits.len(), 1);
    assert_eq!(hits[0]["shielded"], true);
}
