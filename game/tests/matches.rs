//! The commands that play matches with no window.

mod support;

use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use support::{folder_with, run, words};

fn result(folder: &Path, line: &str) -> Value {
    let ran = run(folder, &words(line));
    assert_eq!(ran.code, 0, "{}", ran.err);
    serde_json::from_str(&ran.out).unwrap()
}

/// It leaves the stage by itself after a second, over and over.
const LEMMING: &[u8] = b"entity Lemming: Fighter { var age = 0; on tick { age += 1; if age % 60 == 0 { position = (0, -9999) } } }";

#[test]
fn every_name_that_is_listed_can_be_played() {
    let stage = include_bytes!("../../movesets/stages/islet.tmx");
    let folder = folder_with(&[
        ("home/content/Mallet/a.moves", LEMMING),
        ("home/content/twins.moves", b"entity Castor: Fighter {}\nentity Pollux: Fighter {}"),
        ("home/content/more/my isle.TMX", stage),
        ("home/content/broken.moves", b"entity {"),
    ]);
    let ran = run(folder.path(), &["list", "--json"]);
    assert!(
        ran.code == 0
            && ran.err.contains(
                "`broken.moves` in the content folder is left out:\n  broken.moves, line 1:"
            ),
        "{}",
        ran.err
    );
    let (listed, own) = (
        serde_json::from_str::<Value>(&ran.out).unwrap(),
        folder.path().join("home/content/Mallet"),
    );
    assert_eq!(
        listed["fighters"],
        json!([
            "mallet",
            "thistle",
            "cairn",
            "wick",
            "pavise",
            own,
            "twins/Castor",
            "twins/Pollux"
        ])
    );
    assert_eq!(listed["stages"], json!(["islet", "foundry", "glacier", "quarry", "my isle"]));
    let played = result(
        folder.path(),
        &format!(
            "sim --fighters '{},twins/Pollux' --stage 'my isle' --cpu 1 --json",
            own.display()
        ),
    );
    let players = played["players"].as_array().unwrap();
    assert_eq!(
        (&played["winner"], &played["ticks"], &players[1]["fighter"]),
        (&json!(1), &json!(180), &json!("Pollux"))
    );
    assert_eq!([&players[0]["falls"], &players[1]["falls"]], [3, 0]);
}

#[test]
fn a_seed_gives_one_match_whose_replay_outlives_its_moveset() {
    let folder = folder_with(&[(
        "slip.moves",
        b"entity Slip: Fighter { var zero = 0; on hurt { log(1 / zero) } }",
    )]);
    let sim = |more: &str| {
        result(
            folder.path(),
            &format!(
                "sim --fighters slip.moves,thistle --cpu 1,6 --stage foundry --ticks 400 --json {more}"
            ),
        )
    };
    let first = sim("--record a.pfreplay");
    assert!(first == sim("--seed 0") && first["hash"] != sim("--seed 1")["hash"]);
    assert!(
        first["ticks"] == 400 && first["winner"].is_null() && first["faults"].as_u64() > Some(0),
        "{first}"
    );
    assert!(first["players"][1]["damage_dealt"].as_f64() > Some(0.0));
    fs::remove_file(folder.path().join("slip.moves")).unwrap();
    assert_eq!(result(folder.path(), "replay a.pfreplay --verify --json"), first);
}

#[test]
fn balance_reports_wins_and_moves() {
    let folder = folder_with(&[("a.moves", LEMMING), ("b.moves", b"entity Plain: Fighter {}")]);
    let line = "balance --fighters a.moves,b.moves --matches 4 --cpu 4";
    let report = result(folder.path(), &format!("{line} --json"));
    let [lemming, plain] = [0, 1].map(|place| &report["fighters"][place]);
    assert_eq!(
        (&report["matches"], &lemming["win_rate"], &lemming["falls"], &plain["against"]),
        (&json!(4), &json!(0.0), &json!(12), &json!([1.0, null]))
    );
    assert!(plain["moves"].as_object().unwrap().values().any(|uses| uses != 0));
    let text = run(folder.path(), &words(line)).out;
    insta::assert_snapshot!(
        text.lines().take(6).chain(text.lines().last()).collect::<Vec<_>>().join("\n")
    );
}

#[test]
fn a_wrong_call_says_what_is_wrong() {
    let two = include_str!("../../movesets/stages/islet.tmx").replacen(
        "type=\"spawn\"",
        "type=\"respawn\"",
        1,
    );
    let folder = folder_with(&[
        ("a.moves", LEMMING),
        ("few.tmx", two.as_bytes()),
        ("cut.pfreplay", b"PFREPLAY\0\x01\0x"),
    ]);
    for (line, code, message) in [
        ("sim --fighters a.moves", 2, "needs two to four"),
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
        let ran = run(folder.path(), &words(line));
        assert!(ran.code == code && ran.err.contains(message), "{line}: {}", ran.err);
    }
}
