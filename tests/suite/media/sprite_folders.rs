//! Fighters made from a folder of sprites: their animations, timing, hurtboxes and borrowed art.
//!
//! A cel is one picture of a sprite, and a mask is a picture of where a cel can be hit.

use glam::{Vec2, vec2};
use passframe_compiler::{MediaCache, Moveset, compile};
use passframe_runtime::{Button, Package, Rect};
use passframe_tests::files::aseprite::{Aseprite, Cel, Layer};
use passframe_tests::files::{gif, png};
use passframe_tests::{
    LIBRARY, Scene, build_with, find_kind, library_fighter, link, moveset, plain_report,
};

use super::{BLUE, CLEAR, GREEN, RED, packed_sheet, pixel_of_each_frame};
use crate::support::assert_contains;

/// The side of a cell in [`figure_strip`], and the point between the figure's feet.
const CELL: u32 = 96;
const FEET: [u32; 2] = [40, 90];

/// Draws a pillar that is 16 wide and `height` high in each cell. Each has an arm at three quarters of
/// its height, which reaches as far in front of the feet as `reaches` says.
fn figure_strip(height: u32, reaches: &[u32]) -> Vec<u8> {
    let [feet_x, feet_y] = FEET;
    png(CELL * reaches.len() as u32, CELL, |sheet_x, y| {
        let x = sheet_x % CELL;
        let is_body =
            (feet_x - 8..feet_x + 8).contains(&x) && (feet_y - height..feet_y).contains(&y);
        let is_arm = (feet_x..feet_x + reaches[(sheet_x / CELL) as usize]).contains(&x)
            && y.abs_diff(feet_y - height * 3 / 4) < 4;
        if is_body || is_arm { RED } else { CLEAR }
    })
}

fn idle_picture() -> (&'static str, Vec<u8>) {
    ("idle.png", figure_strip(42, &[0]))
}

/// Makes the fighter `F` from files in the folder `art`. `block` follows the folder's name in the rig,
/// and `members` go in the entity.
fn fighter(block: &str, members: &str, files: &[(&str, Vec<u8>)]) -> Moveset {
    let mut moveset = moveset(format!(
        "rig R {{\n    sprites(\"art\"{block}\n}}\nentity F: Fighter {{\n    rig = R\n    {members}\n}}"
    ));
    for (name, bytes) in files {
        moveset.add(format!("art/{name}"), &bytes[..]);
    }
    moveset
}

/// Builds a moveset, and checks that it has no warnings.
fn build_cleanly(moveset: &Moveset) -> Package {
    assert_eq!(plain_report(compile(moveset, &LIBRARY).allow("unused")), "");
    build_with(moveset, &LIBRARY)
}

/// Plays a subaction, and measures something on each of its frames.
fn on_each_frame<T>(package: &Package, subaction: &str, measure: impl Fn(&Scene) -> T) -> Vec<T> {
    let mut scene = Scene::solo(package, "F");
    scene.start_with_subaction(subaction);
    let mut values = Vec::new();
    loop {
        scene.wait(1);
        let fighter = scene.fighter(0);
        if fighter.done() || fighter.frame() as usize <= values.len() {
            return values;
        }
        values.push(measure(&scene));
    }
}

/// Lists the cel that each frame of a subaction shows, as digits.
fn cels_of(package: &Package, subaction: &str) -> String {
    let cel = |scene: &Scene| scene.fighter(0).appearance().bones[1].frame.to_string();
    on_each_frame(package, subaction, cel).concat()
}

/// Returns the box round a fighter's hurtboxes, from its feet and to the nearest pixel.
fn hurtbox_bounds(scene: &Scene) -> Rect {
    let feet = scene.position(0);
    let mut circles = Vec::new();
    for hurtbox in scene.fighter(0).hurtboxes() {
        for end in [hurtbox.from - feet, hurtbox.to - feet] {
            circles.push(Rect { min: end, max: end }.expanded(hurtbox.radius));
        }
    }
    let Rect { min, max } = circles.into_iter().reduce(Rect::union).unwrap_or_default();
    Rect { min: min.round(), max: max.round() }
}

fn hurtbox_reaches(package: &Package, subaction: &str) -> Vec<f32> {
    on_each_frame(package, subaction, |scene| hurtbox_bounds(scene).max.x)
}

#[track_caller]
fn assert_within_two_pixels(actual: &[f32], expected: &[f32]) {
    let is_near = |(actual, expected): (&f32, &f32)| (actual - expected).abs() <= 2.0;
    assert!(
        actual.len() == expected.len() && actual.iter().zip(expected).all(is_near),
        "{actual:?}"
    );
}

#[test]
fn one_picture_makes_a_fighter_with_the_standard_frame_data() {
    let package = build_cleanly(&fighter(")", "", &[idle_picture()]));
    let program = link([&package]);
    let summarize = |kind| {
        let moves = passframe_frames::measure(&program, kind).unwrap().moves;
        let mut summaries = Vec::new();
        for data in serde_json::to_value(moves).unwrap().as_array().unwrap() {
            summaries
                .push(["name", "startup", "total", "damage"].map(|field| data[field].to_string()));
        }
        summaries
    };
    let standard = summarize(library_fighter(&program));
    assert_eq!(standard[0], ["\"Jab1\"", "4", "18", "2.0"]);
    assert_eq!(summarize(find_kind(&program, "F")), standard);
}

#[test]
fn the_feet_are_found_and_a_larger_figure_gets_a_larger_body_and_reach() {
    let package = build_cleanly(&fighter(")", "", &[("hero.png", figure_strip(84, &[0]))]));
    let mut scene = Scene::solo(&package, "F");
    let Rect { min, max } = hurtbox_bounds(scene.wait(1));
    assert_within_two_pixels(&[min.x, min.y, max.x, max.y], &[-8.0, 0.0, 8.0, 84.0]);
    assert!((72.0..82.0).contains(&scene.fighter(0).bounds().size().y));

    let feet = scene.position(0);
    scene
        .tap(&[Button::Attack])
        .wait_until(|scene| scene.simulation.tested_hitboxes().next().is_some());
    let fist = scene.simulation.tested_hitboxes().next().unwrap().to - feet;
    assert!(fist.x > 30.0 && fist.y > 44.0, "{fist}");
}

#[test]
fn an_inherited_move_keeps_its_length_and_strikes_with_its_art() {
    let files = [idle_picture(), ("jab_strip4.png", figure_strip(42, &[0, 0, 30, 12]))];
    let package = build_cleanly(&fighter(")", "", &files));
    // The standard jab hits on frame 4 of 18, and the forward smash on frame 13 of 42.
    assert_eq!(cels_of(&package, "Jab1"), "112333333334444444");
    let smash = cels_of(&package, "ForwardSmash");
    assert_eq!((smash.find('3'), smash.len()), (Some(12), 42));
}

#[test]
fn timing_comes_from_ticks_from_frames_or_from_the_file() {
    let files = [
        idle_picture(),
        ("a_strip3.png", figure_strip(42, &[0, 9, 20])),
        ("b.gif", gif([1, 1], &[(0, &[RED], 5, false), (0, &[BLUE], 2, false)])),
    ];
    let block = r#", ticks: 2) {
        animation c("a_strip3.png", ticks: [1, 0, 2.5])
        animation d("a_strip3.png", cels: [3, 1], frames: 6)
    }"#;
    let members =
        ["a", "b", "c", "d"].map(|name| format!("subaction S{name}(animation: \"{name}\") {{}}\n"));
    let package = build_cleanly(&fighter(block, &members.concat(), &files));
    let cels = ["Sa", "Sb", "Sc", "Sd"].map(|name| cels_of(&package, name));
    assert_eq!(cels, ["112233", "1112", "1333", "111222"]);
    assert_within_two_pixels(&hurtbox_reaches(&package, "Sd"), &[20.0, 20.0, 20.0, 8.0, 8.0, 8.0]);
}

#[test]
fn a_walk_and_a_run_of_different_lengths_both_loop_whole() {
    let files = [
        idle_picture(),
        ("walk_strip3.png", figure_strip(42, &[0; 3])),
        ("run_strip2.png", figure_strip(42, &[0; 2])),
    ];
    let package = build_cleanly(&fighter(", ticks: 2)", "", &files));
    assert_eq!(cels_of(&package, "Walk"), "112233112233");
    assert_eq!(cels_of(&package, "Run"), "112211221122");
}

#[test]
fn a_hitbox_comes_with_its_cel_whatever_the_timing() {
    let members = "override subaction Jab1 { main { at cel(3); hitbox(id: 0); at cel(4); clear_hitboxes() } }";
    for (ticks, expected) in [("2", "....xx.."), ("[1, 4, 3, 1]", ".....xxx.")] {
        let files = [idle_picture(), ("jab1_strip4.png", figure_strip(42, &[0; 4]))];
        let block = format!(") {{ animation jab1(ticks: {ticks}) }}");
        let package = build_cleanly(&fighter(&block, members, &files));
        let mark =
            |scene: &Scene| if scene.fighter(0).open_hitboxes().count() > 0 { "x" } else { "." };
        assert_eq!(on_each_frame(&package, "Jab1", mark).concat(), expected);
    }
}

#[test]
fn hurtboxes_come_from_the_hand_or_a_mask_or_else_the_art() {
    let art = ("poke_strip3.png", figure_strip(42, &[0, 30, 50]));
    let mask = ("poke_hurt_strip3.png", figure_strip(42, &[0, 16, 24]));
    let members = r#"subaction Poke(animation: "poke") {}"#;
    let reaches = |block: &str, files: &[(&str, Vec<u8>)]| {
        let block = format!(", ticks: 1{block}");
        hurtbox_reaches(&build_cleanly(&fighter(&block, members, files)), "Poke")
    };
    let unmasked = [idle_picture(), art.clone()];
    let masked = [idle_picture(), art, mask];
    assert_within_two_pixels(&reaches(")", &unmasked), &[8.0, 30.0, 50.0]);
    assert_within_two_pixels(&reaches(", scale: 0.5)", &unmasked), &[4.0, 15.0, 25.0]);
    assert_within_two_pixels(&reaches(")", &masked), &[8.0, 16.0, 24.0]);
    assert_eq!(reaches(") { hurtbox(radius: 3) }", &unmasked), [3.0; 3]);
    assert_within_two_pixels(&reaches(") { hurtbox(radius: 3) }", &masked), &[8.0, 16.0, 24.0]);

    let by_hand = ") { animation poke { hurtbox(radius: 5); cel 2 { hurtbox(radius: 7) }; cel 3(intangible: true) } }";
    assert_eq!(reaches(by_hand, &masked), [5.0, 7.0, 0.0]);
    let moved = ") { animation poke { cel 2(origin: (30, 90)) } }";
    assert_within_two_pixels(&reaches(moved, &unmasked), &[8.0, 40.0, 50.0]);
}

#[test]
fn a_mask_can_be_twice_the_size_of_its_art() {
    let mask = png(2 * CELL, 2 * CELL, |x, y| {
        if (80..120).contains(&x) && (140..180).contains(&y) { GREEN } else { CLEAR }
    });
    let package = build_cleanly(&fighter(")", "", &[idle_picture(), ("idle_hurt.png", mask)]));
    let Rect { min, max } = hurtbox_bounds(Scene::solo(&package, "F").wait(1));
    assert_within_two_pixels(&[min.x, min.y, max.x, max.y], &[0.0, 0.0, 20.0, 20.0]);
}

#[test]
fn helper_layers_shape_the_hurtboxes_and_are_not_drawn() {
    let row = |layer, x| Cel { position: [x, 0], ..Cel::new(0, layer) };
    let named = |name| Layer { name, ..Layer::PLAIN };
    // The body covers x from 0 to 20, of which the last 8 are cut out. A smear goes on to 30.
    let file = Aseprite::rgba([40, 1], &[100])
        .layer(named("Body"))
        .layer(named("NOHURT smear"))
        .layer(named("HURTMASK"))
        .layer(named("Sketch"))
        .raw_cel(row(0, 0), &RED.repeat(20))
        .raw_cel(row(1, 20), &BLUE.repeat(10))
        .raw_cel(row(2, 12), &GREEN.repeat(8))
        .raw_cel(row(3, 0), &GREEN.repeat(40))
        .slice("Fist", &[[0, 18, 0, 2, 1]]);
    let members =
        "override subaction Jab1(animation: \"idle\") { main { hitbox(id: 0, bone: fist) } }";
    let block = r#", origin: (0, 1), hide: "sketch")"#;
    let package = build_cleanly(&fighter(block, members, &[("idle.ase", file.to_bytes())]));

    let sheet = packed_sheet(&package, 0);
    assert_eq!(sheet.size.x, 30);
    assert_eq!([15, 25].map(|x| pixel_of_each_frame(&sheet, x)[0]), [RED, BLUE]);
    assert_within_two_pixels(&hurtbox_reaches(&package, "Jab1")[..1], &[12.0]);
    let fist = |scene: &Scene| {
        scene.simulation.tested_hitboxes().next().map(|hitbox| hitbox.to - scene.position(0))
    };
    assert_eq!(on_each_frame(&package, "Jab1", fist)[0], Some(vec2(19.0, 0.5)));
}

#[test]
fn a_projectile_has_hurtboxes_only_if_it_asks_for_them() {
    for (block, can_be_hit) in [(")", false), (", hurtboxes: 1)", true)] {
        let mut moveset =
            moveset(format!(r#"rig R {{ sprites(""{block} }} entity F: Projectile {{ rig = R }}"#));
        moveset.add("fly.png", figure_strip(10, &[0]));
        let mut scene = Scene::solo(&build_cleanly(&moveset), "F");
        assert_eq!(hurtbox_bounds(scene.wait(1)).size() != Vec2::ZERO, can_be_hit);
    }
}

#[test]
fn a_package_keeps_the_portrait_and_drops_what_no_move_plays() {
    let picture = |color| png(1, 1, move |_, _| color);
    let files = [
        ("idle.png", picture(RED)),
        ("portrait.png", picture(GREEN)),
        ("unplayed.png", picture(BLUE)),
    ];
    let package = build_cleanly(&fighter(")", "", &files));
    let colors: Vec<_> = (0..package.media().sheets.len())
        .flat_map(|sheet| pixel_of_each_frame(&packed_sheet(&package, sheet), 0))
        .collect();
    assert!(colors.contains(&GREEN) && !colors.contains(&BLUE), "{colors:?}");
}

#[test]
fn a_cache_never_changes_the_package() {
    let cache = MediaCache::default();
    for reach in [20, 20, 30] {
        let mut moveset = fighter(")", "", &[("idle.png", figure_strip(42, &[reach]))]);
        let uncached = build_with(&moveset, &LIBRARY);
        moveset.use_cache(&cache);
        assert!(build_with(&moveset, &LIBRARY) == uncached);
    }
}

#[test]
fn the_note_lists_what_is_borrowed_and_what_may_be_misnamed() {
    let files = [
        idle_picture(),
        ("ftilt.png", figure_strip(42, &[9])),
        ("jmup.png", figure_strip(42, &[0])),
    ];
    let mut compilation = compile(&fighter(")", "", &files), &LIBRARY);
    assert_eq!(compilation.deny("all").diagnostics().len(), 0);
    insta::assert_snapshot!("borrowed", plain_report(compilation.include_notes()));
    assert!(compilation.into_package().is_some());
}

#[test]
fn a_rig_of_sprites_is_never_told_to_inherit_the_mannequin() {
    let mut moveset =
        moveset(r#"rig R { bone body { sprite("a.png") } } entity F: Fighter { rig = R }"#);
    moveset.add("a.png", figure_strip(42, &[0]));
    let report = plain_report(&compile(&moveset, &LIBRARY));
    assert_contains(&report, "add an animation `idle`");
    assert!(!report.contains("Humanoid"), "{report}");
}

#[test]
fn each_mistake_gives_one_message() {
    let strip = |name| (name, figure_strip(42, &[0; 3]));
    let jab = |body: &str| format!("override subaction Jab1 {{ main {{ {body} }} }}");
    let cases = [
        (")", String::new(), vec![]),
        (") { animation jab_1(ticks: 2) }", String::new(), vec![strip("jab1_strip3.png")]),
        (") { animation jab1(ticks: [2, 3]) }", String::new(), vec![strip("jab1_strip3.png")]),
        (") { animation jab1(ticks: 0) }", String::new(), vec![strip("jab1_strip3.png")]),
        (") { animation jab1(cels: [1, 4]) }", String::new(), vec![strip("jab1_strip3.png")]),
        (
            ") { animation jab1 { cel 4 { hurtbox(radius: 1) } } }",
            String::new(),
            vec![strip("jab1_strip3.png")],
        ),
        (") { jab1(ticks: 2) }", String::new(), vec![strip("jab1_strip3.png")]),
        (", ticks: [1, 2])", String::new(), vec![strip("jab1_strip3.png")]),
        (r#", hide: "sketch")"#, String::new(), vec![strip("jab1_strip3.png")]),
        (")", String::new(), vec![strip("jab1_strip5.png")]),
        (")", String::new(), vec![strip("jab1_strip3.png"), strip("jab1_hurt_strip2.png")]),
        (")", String::new(), vec![strip("jab1_strip3.png"), strip("old/jab1_strip3.png")]),
        (")", jab("at cel(4)"), vec![strip("jab1_strip3.png")]),
        (")", jab("at cel(2)"), vec![strip("idle_strip3.png")]),
        (")", jab("at cel(frame)"), vec![strip("jab1_strip3.png")]),
        (")", jab("at cel 2"), vec![strip("jab1_strip3.png")]),
        (")", "fn _poke() { at cel(2) }".into(), vec![strip("jab1_strip3.png")]),
    ];
    let mut reports = String::new();
    for (block, members, files) in cases {
        let compilation = compile(&fighter(block, &members, &files), &LIBRARY);
        let report = plain_report(&compilation);
        assert_eq!(compilation.diagnostics().len(), 1, "{report}");
        reports += &report;
    }
    insta::assert_snapshot!("mistakes", reports);
}
