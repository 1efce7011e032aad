//! Reading Tiled maps. Those in `tests/maps` are one map, saved in each way by Tiled 1.8.2.

mod formats;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use glam::{Vec2, vec2};
use passframe_runtime::collision::{Shape, overlap};
use passframe_runtime::stage::Scenery;
use passframe_runtime::terrain::Terrain;
use passframe_runtime::{MatchConfig, Stage};
use passframe_stages::Reading;
use passframe_tests::{Masher, Scene, link};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("maps").join(name).with_extension("tmx")
}

fn text(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

fn report(reading: &Reading) -> String {
    reading.problems.iter().map(|problem| format!("{problem}\n")).collect()
}

fn saved(name: &str) -> Stage {
    let reading = passframe_stages::read(&path(name));
    assert_eq!(report(&reading), "", "{name}");
    reading.stage.unwrap()
}

/// Reads a map that has no other files.
fn read(map: &str) -> Reading {
    let open = |path: &Path| match path.ends_with("map.tmx") {
        true => Ok(map.into()),
        false => Err(ErrorKind::NotFound.into()),
    };
    passframe_stages::read_with(Path::new("map.tmx"), &open)
}

fn edited(from: &str, to: &str) -> Reading {
    let map = text("embedded");
    assert!(map.contains(from), "{from}");
    read(&map.replacen(from, to, 1))
}

#[test]
fn every_way_of_saving_gives_the_same_stage() {
    for name in ["xml", "base64", "gzip", "zlib", "zstd", "infinite", "embedded"] {
        assert_eq!(saved(name), saved("csv"), "{name}");
    }
    for name in ["embedded", "infinite", "zlib"] {
        let reading = passframe_stages::read(&path(name).with_extension("tmj"));
        assert_eq!(report(&reading), "", "{name}");
        assert_eq!(reading.stage, Some(saved("csv")), "{name}");
    }
    let map = text("embedded");
    for resaved in [
        format!("\u{feff}{}", map.replace('\n', "\r\n")),
        map.replace(" type=\"s", " class=\"s"),
        map.replace("\"spawn\"", "\" Spawn Point \"").replace("\"Solids\"", "\"solid &amp; rock\""),
    ] {
        assert_eq!(read(&resaved).stage, Some(saved("csv")));
    }
}

#[test]
fn terrain_is_where_tiled_draws_it() {
    let terrain = Terrain::new(&saved("csv"));
    let is_solid = |(x, y): (f32, f32)| {
        overlap(&Shape::circle(vec2(x, 20.0 - y), 0.1), Vec2::ZERO, &terrain.at_start()).is_some()
    };
    // In the map's own pixels: a point inside each thing, and one just outside it.
    for (thing, inside, outside) in [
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
        assert_eq!((is_solid(inside), is_solid(outside)), (true, false), "{thing}");
    }
}

#[test]
fn marks_snap_to_the_terrain_and_blocks_take_their_properties() {
    let stage = saved("csv");
    assert_eq!(stage.spawn_points[1].position, vec2(90.0, 0.0));
    assert_eq!((stage.ledges[0].position, stage.ledges[0].facing), (Vec2::ZERO, 1.0));
    let blocks: Vec<_> = stage.blocks.iter().map(|b| (b.health, b.returns_after)).collect();
    assert_eq!(blocks, [(25, 0), (18, 600)]);
}

#[test]
fn the_bundled_stages_have_no_problems() {
    for name in passframe_stages::names() {
        let file = path("../../movesets/stages/x").with_file_name(format!("{name}.tmx"));
        assert_eq!(report(&passframe_stages::read(&file)), "");
    }
}

/// A map with these properties of its own, and their values.
fn with_properties(properties: &[(&str, &str)]) -> Reading {
    let tags = properties
        .iter()
        .map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#));
    edited("<tileset", &format!("<properties>{}</properties><tileset", tags.collect::<String>()))
}

#[test]
fn the_backdrop_chooses_the_grade_and_the_music_unless_they_are_given() {
    for (properties, wanted) in [
        (&[][..], ["dusk", "dusk", "skirmish"]),
        (&[("backdrop", " Forge ")], ["forge", "ember", "piston"]),
        (&[("backdrop", "aurora"), ("grade", "none")], ["aurora", "none", "floe"]),
        (&[("music", "menu"), ("author", "me")], ["dusk", "dusk", "menu"]),
    ] {
        let reading = with_properties(properties);
        assert_eq!(report(&reading), "");
        let Scenery { backdrop, grade, music, .. } = reading.stage.unwrap().scenery;
        assert_eq!([backdrop, grade, music], wanted);
    }
}

#[test]
fn unknown_scenery_is_refused_with_the_choices() {
    let reading = with_properties(&[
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
    let [plain, dressed] = ["dusk", "aurora"].map(|backdrop| {
        let stage = with_properties(&[("backdrop", backdrop)]).stage.unwrap();
        let fighters = [program.library_kind("Fighter").unwrap(); 2];
        let mut scene = Scene::new(program.clone(), MatchConfig::new(stage, fighters));
        let mut masher = Masher::new(1);
        (0..600).for_each(|_| scene.step(&[masher.input(), masher.input()]));
        (scene.simulation.hash(&scene.world), scene.events)
    });
    assert!(plain == dressed && !plain.1.is_empty());
}

#[test]
fn each_mistake_is_named_with_its_place() {
    let moving = |properties: &str| format!(r#"<ellipse/><properties>{properties}</properties>"#);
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
        ("<ellipse/>", &moving(r#"<property name="path" value="rail"/>"#)),
        (
            "<ellipse/>",
            &moving(r#"<property name="path" value="1"/><property name="speed" value="99"/>"#),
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
    let reports =
        cases.map(|(from, to)| format!("{from}  ->  {to}\n{}\n", report(&edited(from, to))));
    assert!(
        reports.iter().all(|report| report.contains("\nerror: ") || report.contains("\nwarning: "))
    );
    insta::assert_snapshot!("mistakes", reports.concat());
}

#[test]
fn a_slip_of_typing_is_named() {
    let slips = [
        ("<object id=\"", "<object x=\"1,5\" i=\"", "decimal comma"),
        ("<object ", "<object name=“a” ", "curly quote"),
        ("<objectgroup ", "<objectgroup\u{a0}", "no-break space"),
    ];
    for (from, to, name) in slips {
        let map = text("embedded").replace(" x=", " ex=").replace(from, to);
        assert!(report(&read(&map)).contains(name), "{}", report(&read(&map)));
    }
}

#[test]
fn a_damaged_map_is_refused_or_can_be_played() {
    damage_and_play(&text("embedded"));
    damage_and_play(&std::fs::read_to_string(path("embedded").with_extension("tmj")).unwrap());
}

fn damage_and_play(map: &str) {
    let program = link([]);
    let pieces: Vec<_> = map.split_inclusive(['"', ',', '>']).collect();
    let odd = [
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
    let mut played = 0;
    for seed in 0..crate::seeds(1500) {
        let (mut random, mut damaged) = (fastrand::Rng::with_seed(seed), pieces.clone());
        for _ in 0..random.u8(1..4) {
            let any = if random.bool() { &odd[..] } else { &pieces[..] };
            damaged[random.usize(..pieces.len())] = random.choice(any).unwrap();
        }
        let reading = read(&damaged.concat());
        assert_eq!(reading.stage.is_none(), report(&reading).contains("error: "), "seed {seed}");
        if let Some(stage) = reading.stage {
            assert_eq!(passframe_stages::limit_violation(&stage), None, "seed {seed}");
            let fighters = [program.library_kind("Fighter").unwrap(); 2];
            let mut scene = Scene::new(program.clone(), MatchConfig::new(stage, fighters));
            let mut masher = Masher::new(seed);
            (0..30).for_each(|_| scene.step(&[masher.input(); 2]));
            played += 1;
        }
    }
    assert!(played > 20, "{played}");
}
