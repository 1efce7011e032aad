//! The commands that play matches with no window: `sim`, `replay --verify` and `balance`.

mod support;

use std::fs;

use serde_json::json;
use support::{ISLET_MAP, folder_with, run, run_json, verify_replay};

/// A fighter who self-destructs once a second.
const LEMMING: &[u8] = b"entity Lemming: Fighter {
    var age = 0
    on tick { age += 1; if age % 60 == 0 { position = (0, -9999) } }
}";

#[test]
fn every_name_that_is_listed_can_be_played() {
    let folder = folder_with(&[
        ("home/content/Mallet/a.moves", LEMMING),
        ("home/content/twins.moves", b"entity Castor: Fighter {}\nentity Pollux: Fighter {}"),
        ("home/content/more/my isle.TMX", ISLET_MAP.as_bytes()),
        ("home/content/broken.moves", b"entity {"),
    ]);
    // A bundled fighter has this moveset's name, so the moveset is listed by its path.
    let lemming_path = folder.path().join("home/content/Mallet");

    let list = run(&folder, "list --json");

    list.assert_success();
    list.assert_stderr_contains(
        "`broken.moves` in the content folder is left out:\n  broken.moves, line 1:",
    );
    let listed = list.json();
    let expected_fighters = json!([
        "mallet",
        "thistle",
        "cairn",
        "wick",
        "pavise",
        lemming_path,
        "twins/Castor",
        "twins/Pollux"
    ]);
    assert_eq!(listed["fighters"], expected_fighters);
    assert_eq!(listed["stages"], json!(["islet", "foundry", "glacier", "quarry", "my isle"]));

    let fighters = format!("{},twins/Pollux", lemming_path.display());
    let result =
        run_json(&folder, &format!("sim --fighters '{fighters}' --stage 'my isle' --cpu 1 --json"));

    // The lemming loses one of its three stocks every 60 ticks.
    assert_eq!(result["winner"], 1);
    assert_eq!(result["ticks"], 180);
    assert_eq!(result["players"][0]["falls"], 3);
    assert_eq!(result["players"][1]["falls"], 0);
    assert_eq!(result["players"][1]["fighter"], "Pollux");
}

#[test]
fn a_seed_gives_one_match_whose_replay_outlives_its_moveset() {
    let faults_when_hit = b"entity Slip: Fighter { var zero = 0; on hurt { log(1 / zero) } }";
    let folder = folder_with(&[("slip.moves", faults_when_hit)]);
    let sim = "sim --fighters slip.moves,thistle --cpu 1,6 --stage foundry --ticks 400 --json";

    let recorded = run_json(&folder, &format!("{sim} --record a.pfreplay"));
    let same_seed = run_json(&folder, &format!("{sim} --seed 0"));
    let other_seed = run_json(&folder, &format!("{sim} --seed 1"));
    fs::remove_file(folder.path().join("slip.moves")).unwrap();
    let replayed = verify_replay(&folder, "a.pfreplay");

    assert_eq!(recorded["ticks"], 400);
    assert!(recorded["winner"].is_null(), "{recorded}");
    assert!(recorded["faults"].as_u64() > Some(0), "{recorded}");
    assert!(recorded["players"][1]["damage_dealt"].as_f64() > Some(0.0), "{recorded}");
    assert_eq!(same_seed, recorded);
    assert_ne!(other_seed["hash"], recorded["hash"]);
    assert_eq!(replayed, recorded);
}

#[test]
fn balance_reports_wins_and_moves() {
    let folder = folder_with(&[("a.moves", LEMMING), ("b.moves", b"entity Plain: Fighter {}")]);
    let balance = "balance --fighters a.moves,b.moves --matches 4 --cpu 9";

    let report = run_json(&folder, &format!("{balance} --json"));
    let text = run(&folder, balance).stdout;

    let lemming = &report["fighters"][0];
    let plain = &report["fighters"][1];
    assert_eq!(report["matches"], 4);
    assert_eq!(lemming["win_rate"], json!(0.0));
    // The lemming loses all three stocks in each of the four matches.
    assert_eq!(lemming["falls"], 12);
    assert!(lemming["self_destructs"].as_u64() > Some(0));
    assert_eq!(plain["against"], json!([1.0, null]));
    assert!(plain["moves"].as_object().unwrap().values().any(|count| count != 0));

    // Self-destructs and the shares of moves are left out, since they change with the CPU.
    let mut stable_lines: Vec<_> = text.lines().take(5).collect();
    stable_lines.push(text.lines().last().unwrap());
    insta::assert_snapshot!(stable_lines.join("\n"));
}

#[test]
fn a_wrong_command_line_gets_the_reason() {
    let three_spawn_points = ISLET_MAP.replacen("type=\"spawn\"", "type=\"respawn\"", 1);
    let folder = folder_with(&[
        ("a.moves", LEMMING),
        ("few.tmx", three_spawn_points.as_bytes()),
        ("cut.pfreplay", b"PFREPLAY\0\x01\0x"),
    ]);
    for (command_line, exit_code, message) in [
        ("sim --fighters a.moves", 2, "needs two to four, such as mallet,wick; it has 1"),
        ("sim --fighters a.moves,nobody", 2, "no file or folder `nobody`"),
        ("sim --fighters a.moves,a.moves --cpu 1,2,3", 2, "one for each of the 2 fighters"),
        ("sim --fighters a.moves,a.moves --cpu 10", 2, "1..=9"),
        ("sim --fighters a.moves,a.moves --shot a.jpg", 2, "must end in .png"),
        (
            "sim --fighters a.moves,a.moves,a.moves,a.moves --stage few.tmx",
            1,
            "3 spawn points, too few for 4 players",
        ),
        ("balance --fighters a.moves", 2, "needs two or more"),
        ("replay a.moves --verify", 1, "not a Passframe replay"),
        ("replay cut.pfreplay --verify", 1, "cut short"),
        ("replay . --verify", 2, "there is no file"),
    ] {
        let output = run(&folder, command_line);

        output.assert_exit_code(exit_code);
        output.assert_stderr_contains(message);
    }
}
