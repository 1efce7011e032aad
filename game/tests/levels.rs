//! An author's own level, as the commands list, check and play it.

mod support;

use serde_json::json;
use support::{folder_with, run, run_json};
use tempfile::TempDir;

/// A short level with two enemies: a bundled one, and a `Rat` that its author must declare.
const ALLEY_MAP: &str = include_str!("levels/alley.tmx");
const RAT: &[u8] = b"entity Rat: Enemy { health = 5 }";

fn folder_with_installed_level() -> TempDir {
    folder_with(&[
        ("home/content/alley/alley.tmx", ALLEY_MAP.as_bytes()),
        ("home/content/alley/rat.moves", RAT),
    ])
}

#[test]
fn a_level_and_its_own_enemy_are_listed() {
    let folder = folder_with_installed_level();

    let listed = run_json(&folder, "list --json");

    assert_eq!(listed["levels"], json!(["windmill_way", "the_deep_cut", "furnace_gate", "alley"]));
    assert_eq!(
        listed["enemies"],
        json!(["Foreman", "Guard", "Hopper", "Kettle", "Trundle", "Whirr", "Wyrm", "Rat"])
    );
}

#[test]
fn one_or_two_cpus_finish_a_level() {
    let folder = folder_with_installed_level();
    for fighters in ["wick", "wick,wick"] {
        let result = run_json(&folder, &format!("sim --stage alley --json --fighters {fighters}"));

        assert_eq!(result["winner"], 0, "{fighters}");
        assert_eq!(result["faults"], 0, "{fighters}");
        let players = result["players"].as_array().unwrap();
        let total_kos: u64 = players.iter().map(|player| player["kos"].as_u64().unwrap()).sum();
        assert_eq!(total_kos, 2, "{fighters}");
    }
}

#[test]
fn each_command_refuses_what_a_level_does_not_allow() {
    let folder = folder_with_installed_level();
    let no_opponents = "a level is for one or two people; `passframe sim` has a CPU play it";
    for (command_line, message) in [
        (
            "sim --stage alley --fighters wick,wick,wick",
            "a level is for one or two fighters, and --fighters has 3",
        ),
        ("play --stage alley --cpu 1", no_opponents),
        ("play --stage alley --training", no_opponents),
        (
            "host --bind 127.0.0.1:0 --stage alley",
            "Alley is a level, and those are not played online",
        ),
        (
            "render wick --stage windmill_way -o a.png",
            "that is a level; `passframe sim --shot` takes pictures of those",
        ),
    ] {
        let output = run(&folder, command_line);

        output.assert_exit_code(2);
        output.assert_stderr_contains(message);
    }
}

#[test]
fn each_mistake_in_a_level_is_named() {
    for (correct_text, mistake, message) in [
        ("\"Rat\"", "\"Rta\"", "there is no such entity; did you mean `Rat`?"),
        ("\"sight\"", "\"site\"", "the level sets `site` of a `Rat`"),
        ("x=\"560\"", "x=\"860\"", "it has a `wave`, and is not inside a `brawl`"),
        ("\"night\"", "\"nite\"", "nite"),
        ("value=\"true\"", "value=\"false\"", "`level`"),
    ] {
        let map = ALLEY_MAP.replacen(correct_text, mistake, 1);
        let folder = folder_with(&[("alley.tmx", map.as_bytes()), ("rat.moves", RAT)]);

        let output = run(&folder, "check alley.tmx");

        output.assert_stderr_contains(message);
        output.assert_exit_code(1);
    }
}

#[test]
fn an_entity_takes_its_tiles_properties_and_ignores_those_that_it_lacks() {
    let tileset = r#"<tileset firstgid="1" name="Rats" tilewidth="16" tileheight="16" tilecount="1">
        <tile id="0"><properties>
            <property name="cheese" value="3"/><property name="sight" value="1"/>
            <property name="loot" value="7"/><property name="facing" value="south"/>
        </properties></tile></tileset>"#;
    let map = ALLEY_MAP
        .replacen("<objectgroup", &format!("{tileset}<objectgroup"), 1)
        .replace("\"Rat\"", "\"Rat\" gid=\"1\"");
    let rat =
        b"entity Rat: Enemy { var cheese = 0; on tick { log(cheese + 1000); log(sight == 1) } }";
    let folder = folder_with(&[("alley.tmx", map.as_bytes()), ("rat.moves", rat)]);

    let output = run(&folder, "sim --stage alley.tmx --fighters wick --ticks 600");

    output.assert_success();
    // A rat takes `cheese` from its tile, but its object's own `sight` wins over the tile's.
    output.assert_stderr_contains("1003");
    output.assert_stderr_contains("false");
}
