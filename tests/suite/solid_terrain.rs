//! Nothing that the engine does takes a body through solid terrain.

mod random_stages;

use glam::{Vec2, vec2};
use passframe_runtime::Button::*;
use passframe_runtime::{EventKind, MatchConfig, Rect, Revision, SpawnPoint};
use passframe_tests::{Arena, Scene, build, kind, link};

use crate::assert_near;

fn falls(scene: &Scene, port: usize) -> u32 {
    scene.simulation.score(&scene.world, port).falls
}

/// A thin floor, under a press that comes all the way down to it in 40 ticks.
fn press(left: f32, right: f32) -> Arena {
    let floor = Arena::empty().solid_rect((-300.0, -4.0), (300.0, 0.0));
    floor.solid_rect((left, 80.0), (right, 100.0)).moving((0.0, -80.0), 40)
}

#[test]
fn a_fighter_under_a_press_is_knocked_out_where_it_stood() {
    let mut scene = press(-100.0, 100.0).fighter("Fighter", 0.0, 0.0).start("");
    scene.until([], |scene| falls(scene, 0) == 1);
    let knockout = scene.events.iter().find_map(|event| match event.kind {
        EventKind::Knockout { position, .. } => Some((event.tick, position)),
        _ => None,
    });
    // The gap is as high as the fighter, 38 pixels, after 21 ticks.
    assert_eq!(knockout, Some((22, Vec2::ZERO)));
    assert_eq!(scene.action(0), "Respawn");
}

#[test]
fn a_fighter_that_only_a_corner_catches_slips_out() {
    let after = |caught: f32| {
        let mut scene = press(7.0 - caught, 100.0).fighter("Fighter", 0.0, 0.0).start("");
        scene.wait(30);
        (falls(&scene, 0), scene.position(0).x)
    };
    assert_eq!([after(3.0), after(8.0)], [(0, -3.0), (0, -8.0)]);
    assert_eq!(after(9.0).0, 1);
}

#[test]
fn a_sloping_press_pushes_a_fighter_out_along_the_floor() {
    let wedge = Arena::flat().solid_polygon(&[(-60.0, 60.0), (60.0, 120.0), (-60.0, 120.0)]);
    let mut scene = wedge.moving((0.0, -60.0), 30).fighter("Fighter", -40.0, 0.0).start("");
    scene.wait(29);
    assert_eq!(falls(&scene, 0), 0);
    assert_near(scene.position(0).x, 23.0);
}

#[test]
fn a_ram_crushes_a_fighter_against_a_thin_wall() {
    let ram = Arena::flat().solid_rect((-60.0, 0.0), (-40.0, 90.0)).moving((80.0, 0.0), 20);
    let mut scene =
        ram.solid_rect((40.0, 0.0), (41.0, 90.0)).fighter("Fighter", 0.0, 0.0).start("");
    while falls(&scene, 0) == 0 {
        assert!(scene.position(0).x <= 33.0 && scene.world.tick() < 20);
        scene.wait(1);
    }
}

#[test]
fn a_platform_never_crushes() {
    let lift = Arena::flat().platform(-50.0, 50.0, 10.0).moving((0.0, 200.0), 50);
    let ceiling = lift.solid_rect((-200.0, 100.0), (200.0, 102.0));
    let under_press = Arena::flat().platform(-50.0, 50.0, 60.0);
    let under_press =
        under_press.solid_rect((-200.0, 110.0), (200.0, 112.0)).moving((0.0, -60.0), 50);
    for arena in [ceiling.fighter("Fighter", 0.0, 10.0), under_press.fighter("Fighter", 0.0, 60.0)]
    {
        let mut scene = arena.start("");
        scene.wait(50);
        assert_eq!((falls(&scene, 0), scene.position(0)), (0, Vec2::ZERO));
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
    for (low, high) in sides {
        cabin = cabin.solid_rect(low, high).moving((220.0, 230.0), 20);
    }
    let mut scene = cabin.fighter("Fighter", 0.0, 0.0).start("");
    scene.wait(219);
    assert_eq!(falls(&scene, 0), 0);
    assert!(scene.position(0).abs_diff_eq(vec2(220.0, 230.0), 0.1));
}

#[test]
fn a_crushed_shot_is_removed_and_a_crushed_player_in_a_level_goes_down() {
    let source =
        "entity Layer: Fighter { override action Arrive { enter { spawn(Egg, (60, 0)) } } }
                  entity Egg { size = (10, 10); gravity = 1 }";
    let mut scene = press(20.0, 100.0).fighter("Layer", 0.0, 0.0).start(source);
    assert_eq!(scene.wait(30).all("Egg").len(), 1);
    assert_eq!(scene.wait(10).all("Egg").len(), 0);

    let mut level = press(-100.0, 100.0).level(|_| {}).fighter("Fighter", 0.0, 0.0).start("");
    level.wait(25);
    assert_eq!(level.simulation.score(&level.world, 0).self_destructs, 1);
}

#[test]
fn a_grab_does_not_reach_through_a_wall() {
    let holds = |wall_height: f32| {
        let arena = Arena::flat().solid_rect((-1.0, 0.0), (1.0, wall_height));
        let mut scene = arena.duel(["Fighter"; 2], 22.0).start("");
        scene.tap(&[Grab]).wait(20);
        assert!(scene.position(1).x > 0.0);
        scene.action(1) == "Grabbed"
    };
    assert_eq!([holds(200.0), holds(10.0)], [false, true]);
}

#[test]
fn a_hold_ends_when_its_holder_is_put_beyond_a_wall() {
    let source = "entity Blinker: Fighter {
        override subaction Hold { main { grips = true; at 5; position.x = -100 } }
    }";
    let arena = Arena::flat().solid_rect((-60.0, 0.0), (-58.0, 200.0));
    let mut scene = arena.duel(["Blinker", "Fighter"], 22.0).start(source);
    scene.tap(&[Grab]).wait_for(1, "Grabbed");
    assert!(scene.wait_for(1, "Release") < 10);
    assert!(scene.position(1).x >= -51.0);
}

#[test]
fn a_ledge_is_not_caught_through_a_wall() {
    let hangs = |arena: Arena| {
        let mut scene = arena.fighter("Fighter", 120.0, 20.0).start("");
        scene.wait(40).action(0) == "Hang"
    };
    let walled = Arena::island().solid_rect((110.0, -300.0), (111.0, 300.0));
    assert_eq!([hangs(Arena::island()), hangs(walled)], [true, false]);
}

#[test]
fn climbing_a_ledge_does_not_pass_through_a_low_roof() {
    let roofed = Arena::island().solid_rect((0.0, 10.0), (300.0, 12.0));
    let mut scene = roofed.fighter("Fighter", 110.0, -34.0).start("");
    scene.wait_for(0, "Hang");
    for _ in 0..100 {
        let head = scene.tap(&[Up]).fighter(0).bounds().max.y;
        assert!(head < 10.1, "{head}");
    }
}

#[test]
fn a_body_that_grows_in_a_tunnel_comes_out_of_its_end() {
    let source = "entity Crawler: Fighter { size = (14, 12); on tick { size = (14, 38) } }";
    let tunnel = Arena::flat().solid_rect((-100.0, 16.0), (60.0, 20.0));
    let scene = tunnel.fighter("Crawler", 0.0, 0.0).start(source);
    assert!(scene.position(0).abs_diff_eq(vec2(67.0, 0.0), 0.1), "{}", scene.position(0));
}

#[test]
fn a_body_that_is_put_in_the_corner_of_a_room_stays_in_the_room() {
    let source = "entity Blinker: Fighter { on tick { position = (97, 90) } }";
    let room = Arena::flat().solid_rect((-100.0, 100.0), (104.0, 104.0));
    let room =
        room.solid_rect((100.0, 0.0), (104.0, 100.0)).solid_rect((-104.0, 0.0), (-100.0, 104.0));
    let scene = room.fighter("Blinker", 0.0, 0.0).start(source);
    assert!(scene.position(0).abs_diff_eq(vec2(69.0, 62.0), 0.1), "{}", scene.position(0));
}

#[test]
fn what_a_bone_holds_through_a_wall_is_dropped_on_the_near_side() {
    let source = "entity Carrier: Fighter {
                      override action Arrive { enter { attach(spawn(Parcel), offset: (50, 20)) } }
                  }
                  entity Parcel { var age = 0; on tick { age += 1; if age == 5 { detach() } } }";
    let arena = Arena::flat().solid_rect((20.0, 0.0), (24.0, 200.0));
    let mut scene = arena.fighter("Carrier", 0.0, 0.0).start(source);
    assert_eq!(scene.wait(1).all("Parcel")[0].position(), vec2(50.0, 20.0));
    assert_eq!(scene.wait(10).all("Parcel")[0].position(), vec2(19.0, 20.0));
}

#[test]
fn the_side_of_a_brawl_does_not_push_a_player_through_a_wall() {
    let room = Rect { min: vec2(-200.0, -10.0), max: vec2(2.0, 200.0) };
    let arena = Arena::flat().solid_rect((-8.0, 0.0), (-7.0, 100.0));
    let arena = arena.level(|level| level.brawls.push(room)).place("Post", -150.0, 0.0).in_wave(1);
    let source = "entity Post {}
                  entity Blinker: Fighter { var age = 0; on tick { age += 1; if age == 60 { position.x = 40 } } }";
    let mut scene = arena.fighter("Blinker", -100.0, 0.0).start(source);
    assert!(scene.wait(80).world.progress().brawl.is_some());
    assert_near(scene.position(0).x, 0.0);
}

/// The checks for walls must not mistake the terrain round an ordinary ledge for one.
#[test]
fn every_bundled_ledge_is_caught_and_climbed_as_in_the_first_revision() {
    let program = link([&build("entity Giant: Fighter { size = (26, 52) }")]);
    let fighters = [program.library_kind("Fighter").unwrap(), kind(&program, 0, "Giant")];
    let mut climbs = 0;
    for name in passframe_stages::names().chain(passframe_stages::levels()) {
        let mut stage = passframe_stages::bundled(name).unwrap();
        stage.level = None;
        for ledge in stage.ledges.clone() {
            let start = ledge.position + vec2(-16.0 * ledge.facing, -10.0);
            stage.spawn_points = vec![SpawnPoint::new(start, false)];
            for fighter in fighters {
                let [before, now] = [Revision::FIRST, Revision::LATEST].map(|revision| {
                    let mut config = MatchConfig::new(stage.clone(), [fighter]);
                    config.revision = revision;
                    let mut scene = Scene::new(program.clone(), config);
                    let hangs = scene.wait(25).action(0) == "Hang";
                    (hangs, scene.tap(&[Up]).wait(20).position(0).round())
                });
                assert_eq!(before, now, "{name}, the ledge at {}", ledge.position);
                climbs += u32::from(now.0);
            }
        }
    }
    assert!(climbs > 100, "{climbs}");
}
