//! Catching a ledge, and the ways off it.

use passframe_runtime::Button::*;
use passframe_tests::{Arena, Scene};

fn hanging() -> Scene {
    let mut scene = Arena::island().fighter("Fighter", 112.0, 10.0).start("");
    scene.wait_for(0, "Hang");
    scene.wait(12);
    scene
}

#[test]
fn each_get_up_ends_on_the_stage() {
    for (button, subaction) in [
        (Up, "LedgeStand"),
        (Left, "LedgeStand"),
        (Attack, "LedgeAttack"),
        (Shield, "LedgeRoll"),
        (Jump, "Jump"),
    ] {
        let mut scene = hanging();
        scene.tap(&[button]).until([], |scene| scene.subaction(0) == subaction);
        scene.wait_for(0, "Idle");
        assert!(scene.position(0).y == 0.0 && scene.position(0).x < 100.0, "{subaction}");
    }
}

#[test]
fn only_the_first_catch_protects() {
    let mut scene = hanging();
    assert!(scene.fighter(0).intangible());
    assert_eq!(scene.wait(30).tap(&[Down]).action(0), "Fall");
    scene.wait(8).tap(&[Jump]).wait_for(0, "Hang");
    assert!(!scene.wait(1).fighter(0).intangible());
}

#[test]
fn holding_down_passes_a_ledge_and_nobody_hangs_for_ever() {
    let mut scene = Arena::island().fighter("Fighter", 112.0, 10.0).start("");
    assert!(scene.hold(40, [&[Down]]).position(0).y < -100.0);
    assert!(hanging().wait_for(0, "Fall") < 300);
}

#[test]
fn of_two_who_arrive_together_the_nearer_gets_it_and_then_the_earlier_spawn_point() {
    let holder = |places: [f32; 2]| {
        let arena = Arena::island().fighter("A", places[0], 10.0).fighter("A", places[1], 10.0);
        let mut scene = arena.start("entity A: Fighter { pushes = false }");
        scene.wait(30);
        [0, 1].map(|port| scene.action(port) == "Hang")
    };
    assert_eq!(holder([118.0, 110.0]), [false, true]);
    assert_eq!(holder([110.0, 118.0]), [true, false]);
    assert_eq!(holder([112.0, 112.0]), [true, false]);
}
