//! Walking, running, jumping and pushing.
//!
//! The speeds here are those of the library's `Fighter`, in pixels a tick: 1.8 in a walk, 4.4 in a
//! dash, 4.2 in a run and 9 in a fast fall.

use glam::{Vec2, vec2};
use passframe_runtime::Button::{self, Attack, Down, Jump, Left, Right};
use passframe_runtime::Input;
use passframe_tests::{Arena, Scene};

use crate::support::{assert_near, assert_within, peak_height};

fn lone_fighter() -> Scene {
    Arena::flat().fighter("Fighter", 0.0, 0.0).start("")
}

/// Plays one tick with this input, and returns how far port 0 moved in it.
fn step_and_measure(scene: &mut Scene, input: Input) -> Vec2 {
    let before = scene.position(0);
    scene.step(&[input]);
    scene.position(0) - before
}

#[test]
fn a_half_tilt_walks() {
    let mut scene = lone_fighter();
    let half_tilt = Input::default().with_stick(vec2(0.5, 0.0));
    for _ in 0..20 {
        scene.step(&[half_tilt]);
    }
    assert_eq!(scene.action(0), "Walk");
    let velocity = step_and_measure(&mut scene, half_tilt);
    assert_within(velocity.x, 1.8, 0.05);
}

#[test]
fn a_full_tilt_dashes_and_then_runs_and_letting_go_skids() {
    let mut scene = lone_fighter();
    scene.tap(&[Right]);
    assert_eq!(scene.action(0), "Dash");

    scene.hold(30, [&[Right]]);
    assert_eq!(scene.action(0), "Run");
    let velocity = step_and_measure(&mut scene, Input::holding([Right]));
    assert_near(velocity.x, 4.2);

    scene.wait(1);
    assert_eq!(scene.action(0), "Skid");
}

#[test]
fn a_dash_can_be_turned_at_once_and_a_run_must_skid() {
    let mut scene = lone_fighter();
    scene.hold(4, [&[Right]]);
    let after_turning_a_dash = step_and_measure(&mut scene, Input::holding([Left]));
    assert_near(after_turning_a_dash.x, -4.4);

    scene.hold(30, [&[Left]]);
    let after_turning_a_run = step_and_measure(&mut scene, Input::holding([Right]));
    assert!(after_turning_a_run.x < 0.0);
    let skid_ticks = scene.hold_until([&[Right]], |scene| scene.action(0) == "Dash");
    assert!(skid_ticks < 16);
}

#[test]
fn letting_go_in_the_squat_gives_a_short_hop() {
    // The squat is the 4 ticks before the jump. A short hop peaks at 46 pixels, and a full one at
    // 102.
    for (ticks_held, height) in [(1, 46.0), (4, 46.0), (5, 102.0)] {
        let mut scene = lone_fighter();
        scene.hold(ticks_held, [&[Jump]]);
        assert_eq!(peak_height(&mut scene).round(), height, "held for {ticks_held}");
    }
}

#[test]
fn air_jumps_are_counted_and_come_back_on_landing() {
    let mut scene =
        Arena::flat().fighter("A", 0.0, 0.0).start("entity A: Fighter { air_jumps = 2 }");
    for _ in 0..2 {
        scene.hold(9, [&[Jump]]).wait(20);
        for should_jump in [true, true, false] {
            scene.wait(12);
            let velocity = step_and_measure(&mut scene, Input::holding([Jump]));
            // An air jump starts at 8 pixels a tick.
            assert_eq!(velocity.y > 7.0, should_jump, "{velocity}");
        }
        scene.wait_for(0, "Idle");
    }
}

#[test]
fn down_falls_fast_only_after_the_top_of_a_jump() {
    let mut scene = lone_fighter();
    scene.hold(9, [&[Jump]]);
    let while_rising = step_and_measure(&mut scene, Input::holding([Down]));
    assert!(while_rising.y > 0.0);

    // A full hop rises for about 23 ticks, of which several have passed.
    scene.wait(22);
    let after_the_top = step_and_measure(&mut scene, Input::holding([Down]));
    assert_near(after_the_top.y, -9.0);
}

#[test]
fn a_wall_jump_leaves_the_wall_and_keeps_the_air_jump() {
    let arena =
        Arena::empty().solid_rect((20.0, -900.0), (40.0, 900.0)).fighter("Fighter", 0.0, 0.0);
    let mut scene = arena.start("");
    scene.hold(20, [&[Right]]).tap(&[Left, Jump]);
    assert_eq!(scene.subaction(0), "WallJump");
    assert_eq!(scene.fighter(0).facing(), -1.0);

    let velocity = step_and_measure(&mut scene, Input::holding([Left]));
    assert!(velocity.x < -2.0);
    assert!(velocity.y > 6.0);

    scene.wait(15).tap(&[Jump]);
    assert_eq!(scene.subaction(0), "AirJump");
}

#[test]
fn a_down_tilt_on_a_platform_does_not_drop_through() {
    let height_after = |buttons: &[Button]| {
        let mut scene =
            Arena::flat().platform(-50.0, 50.0, 80.0).fighter("Fighter", 0.0, 80.0).start("");
        scene.hold(3, [&[Down]]).hold(60, [buttons]);
        scene.position(0).y
    };
    assert_eq!(height_after(&[Down]), 0.0);
    assert_eq!(height_after(&[Down, Attack]), 80.0);
    assert_eq!(height_after(&[]), 80.0);
}

#[test]
fn bodies_on_the_very_same_spot_part_by_weight() {
    let arena = Arena::flat().fighter("Fighter", 0.0, 0.0).fighter("Heavy", 0.0, 0.0);
    let mut scene = arena.start("entity Heavy: Fighter { weight = 300 }");
    scene.wait(30);
    // They part by a body's width, 14 pixels. The one with a third of the weight goes three times
    // as far.
    assert_near(scene.position(0).x, -10.5);
    assert_near(scene.position(1).x, 3.5);
}

#[test]
fn nobody_is_pushed_into_a_wall_or_off_an_edge() {
    let by_wall = Arena::flat().solid_rect((40.0, 0.0), (60.0, 99.0)).duel(["Fighter"; 2], 60.0);
    let by_edge = Arena::island().duel(["Fighter"; 2], 180.0);
    let slow_walk = Input::default().with_stick(vec2(0.3, 0.0));
    // A body is 7 pixels to each side of its middle, so it stops 7 short of the wall at 40, and can
    // stand 7 past the edge at 100.
    for (arena, farthest_x) in [(by_wall, 33.0), (by_edge, 107.0)] {
        let mut scene = arena.start("");
        for _ in 0..200 {
            scene.step(&[slow_walk]);
            assert_eq!(scene.position(1).y, 0.0);
            assert!(scene.position(1).x <= farthest_x);
        }
    }
}
