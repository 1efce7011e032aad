//! Reading stages from Tiled maps. The files in `tests/maps` are one map, saved in each format that
//! Tiled 1.8.2 has.

mod formats;
mod inline_maps;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fastrand::Rng;
use glam::{Vec2, vec2};
use passframe_runtime::collision::{Shape, overlap};
use passframe_runtime::stage::{Block, Scenery};
use passframe_runtime::terrain::Terrain;
use passframe_runtime::{MatchConfig, Program, Stage};
use passframe_stages::Reading;
use passframe_tests::{Masher, Scene, library_fighter, link};

use crate::support::{assert_contains, seed_count};

fn fixture_path(file_name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("maps").join(file_name)
}

fn fixture_text(file_name: &str) -> String {
    std::fs::read_to_string(fixture_path(file_name)).unwrap()
}

/// Writes each error and warning of a reading on its own line.
fn report(reading: &Reading) -> String {
    reading.problems.iter().map(|problem| format!("{problem}\n")).collect()
}

/// Reads a map of `tests/maps`, which must have no problems.
fn fixture_stage(file_name: &str) -> Stage {
    let reading = passframe_stages::read(&fixture_path(file_name));
    assert_eq!(report(&reading), "", "{file_name}");
    reading.stage.unwrap()
}

/// Reads a map from its text. Any other file that it names is missing.
fn read_text(map: &str) -> Reading {
    let open = |path: &Path| {
        if path.ends_with("map.tmx") { Ok(map.into()) } else { Err(ErrorKind::NotFound.into()) }
    };
    passframe_stages::read_with(Path::new("map.tmx"), &open)
}

/// Reads the self-contained map, with the first `from` in its text replaced by `to`.
fn read_edited(from: &str, to: &str) -> Reading {
    let map = fixture_text("embedded.tmx");
    assert!(map.contains(from), "{from}");
    read_text(&map.replacen(from, to, 1))
}

/// Sets up two of the library's `Fighter` on a stage.
fn two_fighters(program: &Arc<Program>, stage: Stage) -> Scene {
    Scene::new(program.clone(), MatchConfig::new(stage, [library_fighter(program); 2]))
}

#[test]
fn every_way_of_saving_gives_the_same_stage() {
    let expected = fixture_stage("csv.tmx");
    for file_name in [
        "xml.tmx",
        "base64.tmx",
        "gzip.tmx",
        "zlib.tmx",
        "zstd.tmx",
        "infinite.tmx",
        "embedded.tmx",
        "embedded.tmj",
        "infinite.tmj",
        "zlib.tmj",
    ] {
        assert_eq!(fixture_stage(file_name), expected, "{file_name}");
    }
}

#[test]
fn line_ends_and_the_spelling_of_classes_leave_a_stage_the_same() {
    let map = fixture_text("embedded.tmx");
    for resaved in [
        format!("\u{feff}{}", map.replace('\n', "\r\n")),
        map.replace(" type=\"s", " class=\"s"),
        map.replace("\"spawn\"", "\" Spawn Point \"").replace("\"Solids\"", "\"solid &amp; rock\""),
    ] {
        assert_eq!(read_text(&resaved).stage, Some(fixture_stage("csv.tmx")));
    }
}

#[test]
fn terrain_is_where_tiled_draws_it() {
    let terrain = Terrain::new(&fixture_stage("csv.tmx"));
    let is_solid = |(x, y): (f32, f32)| {
        // The map's `y` points down, and the stage's points up from the map's `y` of 20.
        overlap(&Shape::circle(vec2(x, 20.0 - y), 0.1), Vec2::ZERO, &terrain.at_start()).is_some()
    };
    // Each row has a point inside a piece of terrain and one just outside it, in the map's own
    // pixels.
    for (piece, inside, outside) in [
        ("a slope", (57.0, 8.0), (43.0, 12.0)),
        ("one flipped sideways", (63.0, 8.0), (77.0, 12.0)),
        ("one flipped across its diagonal", (118.0, 18.0), (112.0, 2.0)),
        ("one flipped upside down", (138.0, 2.0), (138.0, 12.0)),
        ("a tile's own shape", (150.0, 5.0), (150.0, 7.0)),
        ("a rectangle turned by 90, in two groups", (251.0, 49.0), (261.0, 15.0)),
        ("a concave outline", (315.0, 11.0), (300.0, 29.0)),
        ("an ellipse", (342.0, 30.0), (343.0, 13.0)),
        ("a scaled and flipped tile object", (402.0, 15.0), (438.0, 44.0)),
        ("a template", (479.0, 39.0), (481.0, 39.0)),
        ("a rectangle turned by 30", (530.0, 35.0), (530.0, 20.0)),
    ] {
        assert!(is_solid(inside), "{piece}");
        assert!(!is_solid(outside), "{piece}");
    }
}

#[test]
fn spawn_points_and_ledges_snap_to_the_terrain() {
    let stage = fixture_stage("csv.tmx");
    assert_eq!(stage.spawn_points[1].position, vec2(90.0, 0.0));
    assert_eq!(stage.ledges[0].position, Vec2::ZERO);
    assert_eq!(stage.ledges[0].facing, 1.0);
}

#[test]
fn blocks_take_their_properties() {
    assert_eq!(
        fixture_stage("csv.tmx").blocks,
        [Block { health: 25, returns_after: 0 }, Block { health: 18, returns_after: 600 }]
    );
}

#[test]
fn the_bundled_stages_have_no_problems() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../movesets/stages");
    for name in passframe_stages::names() {
        let reading = passframe_stages::read(&folder.join(format!("{name}.tmx")));
        assert_eq!(report(&reading), "", "{name}");
    }
}

/// Reads the self-contained map, with these names and values as the map's own properties.
fn read_with_properties(properties: &[(&str, &str)]) -> Reading {
    let elements: String = properties
        .iter()
        .map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#))
        .collect();
    read_edited("<tileset", &format!("<properties>{elements}</properties><tileset"))
}

#[test]
fn the_backdrop_chooses_the_grade_and_the_music_unless_they_are_given() {
    for (properties, expected) in [
        (&[][..], ["dusk", "dusk", "skirmish"]),
        (&[("backdrop", " Forge ")], ["forge", "ember", "piston"]),
        (&[("backdrop", "aurora"), ("grade", "none")], ["aurora", "none", "floe"]),
        (&[("music", "menu"), ("author", "me")], ["dusk", "dusk", "menu"]),
    ] {
        let reading = read_with_properties(properties);
        assert_eq!(report(&reading), "");
        let Scenery { backdrop, grade, music, .. } = reading.stage.unwrap().scenery;
        assert_eq!([backdrop, grade, music], expected);
    }
}

#[test]
fn unknown_scenery_is_refused_with_the_choices() {
    let reading = read_with_properties(&[
        ("backdrop", "moon"),
        ("grade", "sepia"),
        ("music", "a.ogg"),
        ("musik", "floe"),
    ]);
    assert_eq!(reading.stage, None);
    insta::assert_snapshot!("scenery", report(&reading));
}

#[test]
fn scenery_has_no_effect_on_play() {
    let program = link([]);
    let play_with = |backdrop| {
        let stage = read_with_properties(&[("backdrop", backdrop)]).stage.unwrap();
        let mut scene = two_fighters(&program, stage);
        let mut masher = Masher::new(1);
        for _ in 0..600 {
            scene.step(&[masher.input(), masher.input()]);
        }
        scene
    };
    let at_dusk = play_with("dusk");
    let under_aurora = play_with("aurora");
    assert_eq!(at_dusk.world_hash(), under_aurora.world_hash());
    assert!(at_dusk.events == under_aurora.events);
    assert!(!at_dusk.events.is_empty());
}

#[test]
fn each_mistake_is_named_with_its_place() {
    let ellipse_with =
        |properties: &str| format!(r#"<ellipse/><properties>{properties}</properties>"#);
    // Each case replaces some of the map's text.
    let cases = [
        (r#"type="blast""#, r#"type="blats""#),
        (r#"width="1400""#, r#"width="0""#),
        (r#"type="spawn" x="20" y="20""#, r#"type="spawn" x="20" y="38""#),
        (r#"type="spawn" x="20""#, r#"type="spawn" x="-90""#),
        (r#"type="spawn" x="20""#, r#"type="spawn" x="-900""#),
        (r#"type="spawn" x="20""#, r#"x="20""#),
        (r#"type="ledge" x="2""#, r#"type="ledge" x="20""#),
        (r#"type="ledge""#, r#"type="blast""#),
        ("0,0 10,0 10,20", "0,0 50,25 10,20"),
        ("0,0 10,0 10,20", "0,0 ten,0 10,20"),
        (r#"rotation="30""#, r#"rotation="1e30""#),
        (r#"name="Solids""#, r#"name="Sollids""#),
        (r#"name="health" type="int" value="25""#, r#"name="health" value="lots""#),
        (r#"name="health" type="int" value="25""#, r#"name="helth" value="25""#),
        ("<ellipse/>", &ellipse_with(r#"<property name="path" value="rail"/>"#)),
        (
            "<ellipse/>",
            &ellipse_with(
                r#"<property name="path" value="1"/><property name="speed" value="99"/>"#,
            ),
        ),
        ("1,1,1,1,1,1,1,6", "1,1,1"),
        ("1,1,1,1,1,1,1,6", "1,1,1,1,1,1,1,77"),
        (r#"encoding="csv""#, r#"encoding="base64""#),
        (r#"name="Ground" width="8" height="2""#, r#"name="Ground" width="30000" height="30000""#),
        (r#"name="plank""#, r#"template="gone.tx""#),
        ("orthogonal", "isometric"),
        ("</group>", ""),
        ("</map>", ""),
        ("<?xml", "{"),
    ];
    let mut reports = Vec::new();
    for (from, to) in cases {
        let entry = format!("{from}  ->  {to}\n{}\n", report(&read_edited(from, to)));
        assert!(entry.contains("\nerror: ") || entry.contains("\nwarning: "), "{entry}");
        reports.push(entry);
    }
    insta::assert_snapshot!("mistakes", reports.concat());
}

#[test]
fn a_typo_from_a_word_processor_or_a_locale_is_named() {
    let typos = [
        ("<object id=\"", "<object x=\"1,5\" i=\"", "decimal comma"),
        ("<object ", "<object name=“a” ", "curly quote"),
        ("<objectgroup ", "<objectgroup\u{a0}", "no-break space"),
    ];
    for (from, to, name) in typos {
        // Each `x` is renamed first, so that a typo can add one of its own.
        let map = fixture_text("embedded.tmx").replace(" x=", " ex=").replace(from, to);
        assert_contains(&report(&read_text(&map)), name);
    }
}

#[test]
fn a_damaged_map_is_refused_or_can_be_played() {
    damage_and_play(&fixture_text("embedded.tmx"));
    damage_and_play(&fixture_text("embedded.tmj"));
}

/// Extreme values and stray markup, to put in place of a piece of a JSON or XML map.
const EDGE_CASE_PIECES: [&str; 14] = [
    ":-1,",
    ":1e30,",
    ":null,",
    ":[],",
    ":4294967295,",
    "0\"",
    "-1\"",
    "NaN\"",
    "0.0001\"",
    "32000\"",
    "4294967295\"",
    "block\"",
    "<data>",
    "",
];

/// Replaces one to three pieces of a map, each with an edge case or with another of its pieces.
fn damage(random: &mut Rng, pieces: &[&str]) -> String {
    let mut damaged = pieces.to_vec();
    for _ in 0..random.u8(1..4) {
        let replacements = if random.bool() { &EDGE_CASE_PIECES[..] } else { pieces };
        let replacement = random.choice(replacements).unwrap();
        let index = random.usize(..pieces.len());
        damaged[index] = replacement;
    }
    damaged.concat()
}

/// Damages a map in many ways. Each must give either an error, or a stage that can be played.
fn damage_and_play(map: &str) {
    let program = link([]);
    let pieces: Vec<_> = map.split_inclusive(['"', ',', '>']).collect();
    let mut played_count = 0;
    for seed in 0..seed_count(1500) {
        let reading = read_text(&damage(&mut Rng::with_seed(seed), &pieces));
        assert_eq!(reading.stage.is_none(), report(&reading).contains("error: "), "seed {seed}");
        let Some(stage) = reading.stage else { continue };
        assert_eq!(passframe_stages::limit_violation(&stage), None, "seed {seed}");

        let mut scene = two_fighters(&program, stage);
        let mut masher = Masher::new(seed);
        for _ in 0..30 {
            scene.step(&[masher.input(); 2]);
        }
        played_count += 1;
    }
    // Enough of the damaged maps must be playable, or the test shows little.
    assert!(played_count > 20, "{played_count}");
}
