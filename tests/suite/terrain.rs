//! Slopes, moving ground, and walls at any speed.

use glam::Vec2;
use passframe_runtime::Button::{self, Attack, Grab, Right, Shield, Special, Strong};
use passframe_tests::{Arena, Scene};

use crate::support::{assert_near, assert_within, seed_count};

/// Builds a row of triangular hills, each 60 pixels wide and 24 high, on a floor.
fn hills() -> Arena {
    let mut arena = Arena::flat();
    for index in -20_i8..20 {
        let x = f32::from(index) * 60.0;
        arena = arena.solid_polygon(&[(x, 0.0), (x + 60.0, 0.0), (x + 30.0, 24.0)]);
    }
    arena
}

#[test]
fn a_runner_sticks_to_slopes_and_keeps_its_speed() {
    let mut scene = hills().fighter("Fighter", 0.0, 6.0).start("");
    scene.wait_for(0, "Idle");
    scene.hold(30, [&[Right]]);
    let start_x = scene.position(0).x;
    for _ in 0..100 {
        scene.tap(&[Right]);
        assert!(scene.fighter(0).on_ground());
    }
    // A run is 4.2 pixels a tick.
    assert_within(scene.position(0).x - start_x, 420.0, 0.5);
}

#[test]
fn a_fighter_tilts_with_a_slope_and_does_not_slide_down_it() {
    let arena = Arena::empty().solid_polygon(&[(-100.0, -25.0), (100.0, -25.0), (100.0, 25.0)]);
    let mut scene = arena.fighter("Fighter", 0.0, 9.0).start("");
    scene.wait(30);
    let resting_position = scene.position(0);
    assert_eq!(resting_position.x, 0.0);

    scene.wait(300);
    assert_eq!(scene.position(0), resting_position);
    let lean = scene.fighter(0).pose().bone(0).matrix2.x_axis.to_angle().to_degrees();
    // The slope rises by 50 pixels in 200.
    assert_near(lean, 0.25_f32.atan().to_degrees());
}

/// What a fighter is doing on one tick.
#[derive(Debug, PartialEq)]
struct MoveState {
    subaction: String,
    frame: u32,
    on_ground: bool,
}

/// Holds `lead_in` for 20 ticks, taps `press`, and records the 50 ticks that follow.
fn record_move(arena: &Arena, lead_in: &[Button], press: &[Button]) -> Vec<MoveState> {
    let mut scene = arena.clone().fighter("Fighter", 0.0, 6.0).start("");
    scene.wait_for(0, "Idle");
    scene.hold(20, [lead_in]).tap(press);

    let mut states = Vec::new();
    for _ in 0..50 {
        scene.wait(1);
        states.push(MoveState {
            subaction: scene.subaction(0).to_owned(),
            frame: scene.fighter(0).frame(),
            on_ground: scene.fighter(0).on_ground(),
        });
    }
    states
}

#[test]
fn no_move_is_cut_short_by_a_slope_or_a_moving_platform() {
    let lift = |offset| Arena::empty().platform(-900.0, 900.0, 0.0).moving(offset, 20);
    let moving_floor =
        Arena::empty().solid_rect((-900.0, -20.0), (900.0, 0.0)).moving((90.0, -150.0), 20);
    let arenas =
        [hills(), lift((0.0, 200.0)), lift((0.0, -200.0)), lift((150.0, 60.0)), moving_floor];
    let moves: [(&[Button], &[Button]); 5] = [
        (&[], &[Strong]),
        (&[Right], &[Right, Attack]),
        (&[Shield], &[Shield, Right]),
        (&[], &[Special, Right]),
        (&[], &[Grab]),
    ];
    for (lead_in, press) in moves {
        let on_flat = record_move(&Arena::flat(), lead_in, press);
        for (index, arena) in arenas.iter().enumerate() {
            assert_eq!(record_move(arena, lead_in, press), on_flat, "{press:?} in arena {index}");
        }
    }
}

#[test]
fn a_rider_keeps_its_place_on_a_platform_even_in_hitlag() {
    let arena = Arena::empty().platform(-60.0, 60.0, 0.0).moving((130.0, -70.0), 45);
    let mut scene = arena.duel(["Fighter", "B"], 22.0).start("entity B: Fighter { armor = 999 }");
    let position_on_platform = |scene: &Scene| {
        scene.position(1) - scene.simulation.terrain(&scene.world).route_offset(Some(0))
    };
    let start = position_on_platform(&scene);
    for tick in 0..200 {
        let buttons: &[Button] = if tick % 30 == 0 { &[Attack] } else { &[] };
        scene.tap(buttons);
        assert!(position_on_platform(&scene).distance(start) < 0.05, "tick {tick}");
    }
    assert!(scene.hit_count() > 4);
}

#[test]
fn a_moving_wall_shoves_a_fighter() {
    let wall = Arena::flat().solid_rect((-60.0, 0.0), (-40.0, 90.0)).moving((200.0, 0.0), 20);
    let mut scene = wall.fighter("Fighter", 0.0, 0.0).start("");
    scene.wait(25);
    // The wall's face goes as far as 160, and the fighter's side is 7 pixels from its middle.
    assert_near(scene.position(0).x, 167.0);
}

#[test]
fn a_platform_that_rises_through_the_floor_picks_a_fighter_up() {
    let lift = Arena::flat().platform(-30.0, 30.0, -40.0).moving((0.0, 240.0), 20);
    let mut scene = lift.fighter("Fighter", 0.0, 0.0).start("");
    // With the first tick, this brings the platform to the top of its route.
    scene.wait(19);
    assert_near(scene.position(0).y, 200.0);
}

#[test]
fn nothing_tunnels_out_of_a_cage_of_wires_at_any_speed() {
    // The corners go counter-clockwise, so the inside is to the left of each wire.
    let corners = [(-80.0, -60.0), (70.0, -70.0), (110.0, 20.0), (0.0, 120.0), (-100.0, 50.0)];
    let next_corners = corners.into_iter().cycle().skip(1);
    let wires: Vec<_> = corners.into_iter().zip(next_corners).collect();
    let is_inside = |position: Vec2| {
        wires.iter().all(|&(from, to)| {
            let from = Vec2::from(from);
            (Vec2::from(to) - from).perp_dot(position - from) > 0.0
        })
    };

    let mut cage = Arena::empty();
    for &(from, to) in &wires {
        cage = cage.solid_polygon(&[from, to]);
    }
    let mut scene = cage.fighter("Ball", 0.0, 0.0).fighter("Dot", 0.0, 0.0).start(
        "entity Ball: Fighter {
             on tick { if chance(0.3) { launch = direction(random(0.0, 360.0)) * random(1.0, 100.0) * random(0.1, 1000.0) } }
         }
         entity Dot: Ball { size = (1, 1) }",
    );

    for round in 0..seed_count(5000) {
        for port in [0, 1] {
            scene.wait(1);
            let position = scene.fighter(port).bounds().centre();
            assert!(is_inside(position), "round {round}: port {port} is at {position}");
        }
    }
    scene.assert_no_faults();
}
