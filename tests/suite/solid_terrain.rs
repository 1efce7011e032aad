//! Nothing that the engine does takes a body through solid terrain.
//!
//! The library's `Fighter` is 38 pixels high, and reaches 7 to each side of its position. So one
//! that stands against a wall is 7 pixels from it. A press is a solid that comes down from above.

mod random_stages;

use std::sync::Arc;

use glam::{Vec2, vec2};
use passframe_runtime::Button::{Grab, Up};
use passframe_runtime::{
    Event, EventKind, Kind, MatchConfig, Program, Rect, Revision, SpawnPoint, Stage,
};
use passframe_tests::{Arena, Scene, build, find_kind, library_fighter, link};

use crate::support::assert_near;

#[track_caller]
fn assert_fighter_near(scene: &Scene, expected: Vec2) {
    let position = scene.position(0);
    assert!(position.abs_diff_eq(expected, 0.1), "{position} should be {expected}");
}

/// Builds a thin floor, under a press between `left` and `right` that comes down to it in 40 ticks.
fn press(left: f32, right: f32) -> Arena {
    let floor = Arena::empty().solid_rect((-300.0, -4.0), (300.0, 0.0));
    floor.solid_rect((left, 80.0), (right, 100.0)).moving((0.0, -80.0), 40)
}

#[test]
fn a_fighter_under_a_press_is_knocked_out_where_it_stood() {
    let mut scene = press(-100.0, 100.0).fighter("Fighter", 0.0, 0.0).start("");
    scene.wait_until(|scene| scene.score(0).falls == 1);

    let is_knockout = |event: &&Event| matches!(event.kind, EventKind::Knockout { .. });
    let knockout = scene.events.iter().find(is_knockout).unwrap();
    // The gap is as high as the fighter, 38 pixels, after 21 ticks.
    assert_eq!(knockout.tick, 22);
    assert!(
        matches!(knockout.kind, EventKind::Knockout { position, .. } if position == Vec2::ZERO)
    );
    assert_eq!(scene.action(0), "Respawn");
}

#[test]
fn a_fighter_that_only_a_corner_catches_slips_out() {
    // The fighter's right side is 7 pixels from its middle.
    let caught_by = |overlap: f32| {
        let mut scene = press(7.0 - overlap, 100.0).fighter("Fighter", 0.0, 0.0).start("");
        scene.wait(30);
        scene
    };
    // A squeezed body slips aside by at most 8 pixels.
    for overlap in [3.0, 8.0] {
        let scene = caught_by(overlap);
        assert_eq!(scene.score(0).falls, 0);
        assert_eq!(scene.position(0).x, -overlap);
    }
    assert_eq!(caught_by(9.0).score(0).falls, 1);
}

#[test]
fn a_sloping_press_pushes_a_fighter_out_along_the_floor() {
    let wedge = Arena::flat().solid_polygon(&[(-60.0, 60.0), (60.0, 120.0), (-60.0, 120.0)]);
    let mut scene = wedge.moving((0.0, -60.0), 30).fighter("Fighter", -40.0, 0.0).start("");
    scene.wait(29);
    assert_eq!(scene.score(0).falls, 0);
    // At its lowest, the wedge is 38 pixels up at an `x` of 16, where the fighter's left side ends.
    assert_near(scene.position(0).x, 23.0);
}

#[test]
fn a_ram_crushes_a_fighter_against_a_thin_wall() {
    let ram = Arena::flat().solid_rect((-60.0, 0.0), (-40.0, 90.0)).moving((80.0, 0.0), 20);
    let mut scene =
        ram.solid_rect((40.0, 0.0), (41.0, 90.0)).fighter("Fighter", 0.0, 0.0).start("");
    while scene.score(0).falls == 0 {
        assert!(scene.position(0).x <= 33.0);
        assert!(scene.world.tick() < 20);
        scene.wait(1);
    }
}

#[test]
fn a_platform_never_crushes() {
    let lift_under_ceiling = Arena::flat()
        .platform(-50.0, 50.0, 10.0)
        .moving((0.0, 200.0), 50)
        .solid_rect((-200.0, 100.0), (200.0, 102.0))
        .fighter("Fighter", 0.0, 10.0);
    let platform_under_press = Arena::flat()
        .platform(-50.0, 50.0, 60.0)
        .solid_rect((-200.0, 110.0), (200.0, 112.0))
        .moving((0.0, -60.0), 50)
        .fighter("Fighter", 0.0, 60.0);
    for arena in [lift_under_ceiling, platform_under_press] {
        let mut scene = arena.start("");
        scene.wait(50);
        assert_eq!(scene.score(0).falls, 0);
        assert_eq!(scene.position(0), Vec2::ZERO);
    }
}

#[test]
fn a_tight_cabin_of_separate_pieces_carries_a_fighter_safely() {
    let sides = [
        ((-8.0, -5.0), (8.0, 0.0)),
        ((-8.0, 38.0), (8.0, 43.0)),
        ((-12.0, 0.0), (-7.0, 38.0)),
        ((7.0, 0.0), (12.0, 38.0)),
    ];
    let mut cabin = Arena::empty();
    for (bottom_left, top_right) in sides {
        cabin = cabin.solid_rect(bottom_left, top_right).moving((220.0, 230.0), 20);
    }
    let mut scene = cabin.fighter("Fighter", 0.0, 0.0).start("");
    // With the first tick, this makes five and a half round trips, so the cabin is at its far end.
    scene.wait(219);
    assert_eq!(scene.score(0).falls, 0);
    assert_fighter_near(&scene, vec2(220.0, 230.0));
}

#[test]
fn a_crushed_spawn_is_removed() {
    let source = "
        entity Layer: Fighter { override action Arrive { enter { spawn(Egg, (60, 0)) } } }
        entity Egg { size = (10, 10); gravity = 1 }";
    let mut scene = press(20.0, 100.0).fighter("Layer", 0.0, 0.0).start(source);
    scene.wait(30);
    assert_eq!(scene.count("Egg"), 1);
    scene.wait(10);
    assert_eq!(scene.count("Egg"), 0);
}

#[test]
fn a_crushed_player_in_a_level_goes_down() {
    let mut scene = press(-100.0, 100.0).level(|_| {}).fighter("Fighter", 0.0, 0.0).start("");
    scene.wait(25);
    assert_eq!(scene.score(0).self_destructs, 1);
}

#[test]
fn a_grab_does_not_reach_through_a_wall() {
    let grabs_across = |wall_height: f32| {
        let arena = Arena::flat().solid_rect((-1.0, 0.0), (1.0, wall_height));
        let mut scene = arena.duel(["Fighter"; 2], 22.0).start("");
        scene.tap(&[Grab]).wait(20);
        assert!(scene.position(1).x > 0.0);
        scene.action(1) == "Grabbed"
    };
    assert!(!grabs_across(200.0));
    assert!(grabs_across(10.0));
}

#[test]
fn a_hold_ends_when_its_holder_is_put_beyond_a_wall() {
    let source = "entity Blinker: Fighter {
        override subaction Hold { main { grips = true; at 5; position.x = -100 } }
    }";
    let arena = Arena::flat().solid_rect((-60.0, 0.0), (-58.0, 200.0));
    let mut scene = arena.duel(["Blinker", "Fighter"], 22.0).start(source);
    scene.tap(&[Grab]).wait_for(1, "Grabbed");
    let ticks_to_release = scene.wait_for(1, "Release");
    assert!(ticks_to_release < 10);
    assert!(scene.position(1).x >= -51.0);
}

#[test]
fn a_ledge_is_not_caught_through_a_wall() {
    let catches_ledge = |arena: Arena| {
        let mut scene = arena.fighter("Fighter", 120.0, 20.0).start("");
        scene.wait(40);
        scene.action(0) == "Hang"
    };
    let walled = Arena::island().solid_rect((110.0, -300.0), (111.0, 300.0));
    assert!(catches_ledge(Arena::island()));
    assert!(!catches_ledge(walled));
}

#[test]
fn climbing_a_ledge_does_not_pass_through_a_low_roof() {
    let roofed = Arena::island().solid_rect((0.0, 10.0), (300.0, 12.0));
    let mut scene = roofed.fighter("Fighter", 110.0, -34.0).start("");
    scene.wait_for(0, "Hang");
    for _ in 0..100 {
        scene.tap(&[Up]);
        let head_height = scene.fighter(0).bounds().max.y;
        assert!(head_height < 10.1, "{head_height}");
    }
}

#[test]
fn a_body_that_grows_in_a_tunnel_comes_out_of_its_end() {
    let source = "entity Crawler: Fighter { size = (14, 12); on tick { size = (14, 38) } }";
    let tunnel = Arena::flat().solid_rect((-100.0, 16.0), (60.0, 20.0));
    let scene = tunnel.fighter("Crawler", 0.0, 0.0).start(source);
    assert_fighter_near(&scene, vec2(67.0, 0.0));
}

#[test]
fn a_body_that_is_put_in_the_corner_of_a_room_stays_in_the_room() {
    let source = "entity Blinker: Fighter { on tick { position = (97, 90) } }";
    let room = Arena::flat()
        .solid_rect((-100.0, 100.0), (104.0, 104.0))
        .solid_rect((100.0, 0.0), (104.0, 100.0))
        .solid_rect((-104.0, 0.0), (-100.0, 104.0));
    let scene = room.fighter("Blinker", 0.0, 0.0).start(source);
    assert_fighter_near(&scene, vec2(69.0, 62.0));
}

#[test]
fn an_entity_attached_through_a_wall_is_dropped_on_the_near_side() {
    let source = "
        entity Carrier: Fighter {
            override action Arrive { enter { attach(spawn(Parcel), offset: (50, 20)) } }
        }
        entity Parcel { var age = 0; on tick { age += 1; if age == 5 { detach() } } }";
    let arena = Arena::flat().solid_rect((20.0, 0.0), (24.0, 200.0));
    let mut scene = arena.fighter("Carrier", 0.0, 0.0).start(source);
    scene.wait(1);
    assert_eq!(scene.entity("Parcel").position(), vec2(50.0, 20.0));
    scene.wait(10);
    assert_eq!(scene.entity("Parcel").position(), vec2(19.0, 20.0));
}

#[test]
fn the_side_of_a_brawl_does_not_push_a_player_through_a_wall() {
    let source = "
        entity Post {}
        entity Blinker: Fighter { var age = 0; on tick { age += 1; if age == 60 { position.x = 40 } } }";
    let brawl = Rect { min: vec2(-200.0, -10.0), max: vec2(2.0, 200.0) };
    let mut scene = Arena::flat()
        .solid_rect((-8.0, 0.0), (-7.0, 100.0))
        .level(|level| level.brawls.push(brawl))
        .place("Post", -150.0, 0.0)
        .in_wave(1)
        .fighter("Blinker", -100.0, 0.0)
        .start(source);
    scene.wait(80);
    assert!(scene.world.progress().brawl.is_some());
    // The brawl, a room that shuts the player in, pulls it back only until it meets the wall at -7.
    assert_near(scene.position(0).x, 0.0);
}

/// What happens to a fighter that falls beside a ledge and then presses up.
#[derive(Debug, PartialEq)]
struct LedgeClimb {
    caught_ledge: bool,
    /// Where the fighter ends, to the nearest pixel.
    end_position: Vec2,
}

fn climb_ledge(
    program: &Arc<Program>,
    stage: &Stage,
    fighter: Kind,
    revision: Revision,
) -> LedgeClimb {
    let mut config = MatchConfig::new(stage.clone(), [fighter]);
    config.revision = revision;
    let mut scene = Scene::new(program.clone(), config);
    scene.wait(25);
    let caught_ledge = scene.action(0) == "Hang";
    scene.tap(&[Up]).wait(20);
    LedgeClimb { caught_ledge, end_position: scene.position(0).round() }
}

/// The checks for walls must not mistake the terrain round an ordinary ledge for one. A revision is
/// a version of the engine's rules, and the first has no such checks.
#[test]
fn every_bundled_ledge_is_caught_and_climbed_as_in_the_first_revision() {
    let program = link([&build("entity Giant: Fighter { size = (26, 52) }")]);
    let fighters = [library_fighter(&program), find_kind(&program, "Giant")];
    let mut climb_count = 0;
    for name in passframe_stages::names().chain(passframe_stages::levels()) {
        let mut stage = passframe_stages::bundled(name).unwrap();
        stage.level = None;
        for ledge in stage.ledges.clone() {
            let start = ledge.position + vec2(-16.0 * ledge.facing, -10.0);
            stage.spawn_points = vec![SpawnPoint::new(start, false)];
            for fighter in fighters {
                let first = climb_ledge(&program, &stage, fighter, Revision::FIRST);
                let latest = climb_ledge(&program, &stage, fighter, Revision::LATEST);
                assert_eq!(latest, first, "{name}, the ledge at {}", ledge.position);
                if latest.caught_ledge {
                    climb_count += 1;
                }
            }
        }
    }
    // Enough of the ledges must be caught, or the test shows little.
    assert!(climb_count > 100, "{climb_count}");
}
