//! An author's level, through the commands.

mod support;

use serde_json::{Value, json};
use support::{folder_with, run, words};

const LEVEL: &str = include_str!("levels/alley.tmx");
const RAT: &[u8] = b"entity Rat: Enemy { health = 5 }";

#[test]
fn a_level_with_an_enemy_of_its_own_is_listed_and_played_by_one_or_two() {
    let folder = folder_with(&[
        ("home/content/alley/alley.tmx", LEVEL.as_bytes()),
        ("home/content/alley/rat.moves", RAT),
    ]);
    let json = |line| serde_json::from_str::<Value>(&run(folder.path(), &words(line)).out).unwrap();
    let listed = json("list --json");
    assert_eq!(listed["levels"], json!(["windmill_way", "the_deep_cut", "furnace_gate", "alley"]));
    assert_eq!(
        listed["enemies"],
        json!(["Foreman", "Guard", "Hopper", "Kettle", "Trundle", "Whirr", "Wyrm", "Rat"])
    );
    for line in [
        "sim --stage alley --json --fighters wick",
        "sim --stage alley --json --fighters wick,wick",
    ] {
        let played = json(line);
        let kos =
            played["players"].as_array().unwrap().iter().map(|it| it["kos"].as_u64().unwrap());
        assert_eq!(
            (&played["winner"], &played["faults"], kos.sum::<u64>()),
            (&json!(0), &json!(0), 2)
        );
    }
    let three = run(folder.path(), &words("sim --stage alley --fighters wick,wick,wick"));
    assert!(three.code == 2 && three.err.contains("a level is for one or two fighters"));
}

#[test]
fn each_mistake_in_a_level_is_named() {
    for (from, to, wanted) in [
        ("\"Rat\"", "\"Rta\"", "there is no such entity; did you mean `Rat`?"),
        ("\"sight\"", "\"site\"", "the level sets `site` of a `Rat`"),
        ("x=\"560\"", "x=\"860\"", "it has a `wave`, and is not inside a `brawl`"),
        ("\"night\"", "\"nite\"", "nite"),
        ("value=\"true\"", "value=\"false\"", "`level`"),
    ] {
        let map = LEVEL.replacen(from, to, 1);
        let folder = folder_with(&[("alley.tmx", map.as_bytes()), ("rat.moves", RAT)]);
        let ran = run(folder.path(), &["check", "alley.tmx"]);
        assert!(ran.code == 1 && ran.err.contains(wanted), "{to}: {}", ran.err);
    }
}

#[test]
fn an_entity_takes_its_tiles_properties_and_passes_over_those_that_it_lacks() {
    let tileset = r#"<tileset firstgid="1" name="Rats" tilewidth="16" tileheight="16" tilecount="1">
        <tile id="0"><properties>
            <property name="cheese" value="3"/><property name="sight" value="1"/>
            <property name="loot" value="7"/><property name="facing" value="south"/>
        </properties></tile></tileset><objectgroup"#;
    let map = LEVEL.replacen("<objectgroup", tileset, 1).replace("\"Rat\"", "\"Rat\" gid=\"1\"");
    let rat =
        b"entity Rat: Enemy { var cheese = 0; on tick { log(cheese + 1000); log(sight == 1) } }";
    let folder = folder_with(&[("alley.tmx", map.as_bytes()), ("rat.moves", rat)]);
    let ran = run(folder.path(), &words("sim --stage alley.tmx --fighters wick --ticks 600"));
    assert!(ran.code == 0 && ran.err.contains("1003") && ran.err.contains("false"), "{}", ran.err);
}
