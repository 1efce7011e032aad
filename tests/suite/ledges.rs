//! Catching a ledge, and the ways off it.

use passframe_runtime::Button::{Attack, Down, Jump, Left, Shield, Up};
use passframe_tests::{Arena, Scene};

/// Starts a fighter in the air, just beyond the island's right ledge.
fn beside_ledge() -> Scene {
    Arena::island().fighter("Fighter", 112.0, 10.0).start("")
}

/// Plays until the fighter has hung from the ledge for long enough to act.
fn hanging() -> Scene {
    let mut scene = beside_ledge();
    scene.wait_for(0, "Hang");
    // The first 8 ticks of a hang ignore input.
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
        scene.tap(&[button]).wait_until(|scene| scene.subaction(0) == subaction);
        scene.wait_for(0, "Idle");
        assert_eq!(scene.position(0).y, 0.0, "{subaction}");
        assert!(scene.position(0).x < 100.0, "{subaction}");
    }
}

#[test]
fn only_the_first_catch_makes_a_fighter_intangible() {
    let mut scene = hanging();
    assert!(scene.fighter(0).intangible());

    // The first catch gives 30 ticks of intangibility, which must run out before the second.
    scene.wait(30).tap(&[Down]);
    assert_eq!(scene.action(0), "Fall");

    scene.wait(8).tap(&[Jump]).wait_for(0, "Hang");
    scene.wait(1);
    assert!(!scene.fighter(0).intangible());
}

#[test]
fn holding_down_falls_past_a_ledge() {
    let mut scene = beside_ledge();
    scene.hold(40, [&[Down]]);
    assert!(scene.position(0).y < -100.0);
}

#[test]
fn nobody_hangs_for_ever() {
    let ticks_hanging = hanging().wait_for(0, "Fall");
    // A hang lasts at most 300 ticks, of which some have passed.
    assert!(ticks_hanging < 300);
}

#[test]
fn a_contested_ledge_goes_first_to_the_nearer_fighter_and_then_to_the_earlier_spawn_point() {
    for (first_x, second_x, winner) in [(118.0, 110.0, 1), (110.0, 118.0, 0), (112.0, 112.0, 0)] {
        let arena = Arena::island().fighter("A", first_x, 10.0).fighter("A", second_x, 10.0);
        let mut scene = arena.start("entity A: Fighter { pushes = false }");
        scene.wait_until(|scene| scene.action(0) == "Hang" || scene.action(1) == "Hang");
        assert_eq!(scene.action(winner), "Hang", "from {first_x} and {second_x}");
        assert_ne!(scene.action(1 - winner), "Hang", "from {first_x} and {second_x}");
    }
}
