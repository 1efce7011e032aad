//! Walking, running, jumping and pushing.

use passframe_runtime::Button::{self, *};
use passframe_runtime::Input;
use passframe_tests::{Arena, Scene};

use crate::assert_near;

fn alone() -> Scene {
    Arena::flat().fighter("Fighter", 0.0, 0.0).start("")
}

/// The greatest height that port 0 reaches from here, with no input.
pub(crate) fn peak(scene: &mut Scene) -> f32 {
    (0..60).map(|_| scene.wait(1).position(0).y).fold(f32::MIN, f32::max)
}

fn speed(scene: &mut Scene, input: Input) -> glam::Vec2 {
    let before = scene.position(0);
    scene.step(&[input]);
    scene.position(0) - before
}

#[test]
fn a_part_tilt_walks_and_a_full_one_dashes_then_runs() {
    let (mut scene, tilt) = (alone(), Input::default().with_stick(glam::vec2(0.5, 0.0)));
    (0..20).for_each(|_| scene.step(&[tilt]));
    assert_eq!(scene.action(0), "Walk");
    assert!((speed(&mut scene, tilt).x - 1.8).abs() < 0.05);

    let mut scene = alone();
    assert_eq!(scene.tap(&[Right]).action(0), "Dash");
    assert_eq!(scene.hold(30, [&[Right]]).action(0), "Run");
    assert_near(speed(&mut scene, Input::holding([Right])).x, 4.2);
    assert_eq!(scene.wait(1).action(0), "Skid");
}

#[test]
fn a_dash_can_be_turned_at_once_and_a_run_must_skid() {
    let mut scene = alone();
    scene.hold(4, [&[Right]]);
    assert_near(speed(&mut scene, Input::holding([Left])).x, -4.4);
    scene.hold(30, [&[Left]]);
    assert!(speed(&mut scene, Input::holding([Right])).x < 0.0);
    assert!(scene.until([&[Right]], |scene| scene.action(0) == "Dash") < 16);
}

#[test]
fn letting_go_in_the_squat_gives_a_short_hop() {
    let height = |held| peak(alone().hold(held, [&[Jump]])).round();
    assert_eq!([height(1), height(4), height(5)], [46.0, 46.0, 102.0]);
}

#[test]
fn air_jumps_are_counted_and_come_back_on_landing() {
    let mut scene =
        Arena::flat().fighter("A", 0.0, 0.0).start("entity A: Fighter { air_jumps = 2 }");
    for _ in 0..2 {
        scene.hold(9, [&[Jump]]).wait(20);
        let rises = [(); 3].map(|()| speed(scene.wait(12), Input::holding([Jump])).y > 7.0);
        assert_eq!(rises, [true, true, false]);
        scene.wait_for(0, "Idle");
    }
}

#[test]
fn down_falls_fast_only_after_the_top_of_a_jump() {
    let mut scene = alone();
    assert!(speed(scene.hold(9, [&[Jump]]), Input::holding([Down])).y > 0.0);
    assert_near(speed(scene.wait(22), Input::holding([Down])).y, -9.0);
}

#[test]
fn a_wall_jump_leaves_the_wall_and_keeps_the_air_jump() {
    let arena =
        Arena::empty().solid_rect((20.0, -900.0), (40.0, 900.0)).fighter("Fighter", 0.0, 0.0);
    let mut scene = arena.start("");
    assert_eq!(scene.hold(20, [&[Right]]).tap(&[Left, Jump]).subaction(0), "WallJump");
    assert_eq!(scene.fighter(0).facing(), -1.0);
    let way = speed(&mut scene, Input::holding([Left]));
    assert!(way.x < -2.0 && way.y > 6.0);
    assert_eq!(scene.wait(15).tap(&[Jump]).subaction(0), "AirJump");
}

#[test]
fn a_down_tilt_on_a_platform_does_not_drop_through() {
    let height = |buttons: &[Button]| {
        let mut scene =
            Arena::flat().platform(-50.0, 50.0, 80.0).fighter("Fighter", 0.0, 80.0).start("");
        scene.hold(3, [&[Down]]).hold(60, [buttons]).position(0).y
    };
    assert_eq!([height(&[Down]), height(&[Down, Attack]), height(&[])], [0.0, 80.0, 80.0]);
}

#[test]
fn bodies_on_the_very_same_spot_part_by_weight() {
    let arena = Arena::flat().fighter("Fighter", 0.0, 0.0).fighter("Heavy", 0.0, 0.0);
    let mut scene = arena.start("entity Heavy: Fighter { weight = 300 }");
    scene.wait(30);
    assert_near(scene.position(0).x, -10.5);
    assert_near(scene.position(1).x, 3.5);
}

#[test]
fn nobody_is_pushed_into_a_wall_or_off_an_edge() {
    let arena = Arena::flat().solid_rect((40.0, 0.0), (60.0, 99.0)).duel(["Fighter"; 2], 60.0);
    let slow = Input::default().with_stick(glam::vec2(0.3, 0.0));
    for (arena, farthest) in [(arena, 33.0), (Arena::island().duel(["Fighter"; 2], 180.0), 107.0)] {
        let mut scene = arena.start("");
        for _ in 0..200 {
            scene.step(&[slow]);
            assert!(scene.position(1).y == 0.0 && scene.position(1).x <= farthest);
        }
    }
}
