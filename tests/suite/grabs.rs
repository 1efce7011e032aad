//! Grabs, pummels, throws, and every way out of a hold.
//!
//! A pummel is a hit on a held victim that keeps the hold.

use passframe_runtime::Button::{self, Attack, Down, Grab, Jump, Left, Right, Shield, Special, Up};
use passframe_tests::{Arena, Scene};

use crate::support::{assert_near, striker_source, ticks_to_mash_out};

/// Makes port 0, which has these members, grab port 1 through its shield. Port 2 stands behind port
/// 0, in reach to jab it.
fn start_hold(holder_members: &str) -> Scene {
    let source = format!("entity Holder: Fighter {{ {holder_members} }}")
        + &striker_source("Third", "radius: 4");
    let arena = Arena::flat().duel(["Holder", "Fighter"], 24.0).fighter("Third", -34.0, 0.0);
    let mut scene = arena.start(&source);
    scene
        .hold(1, [&[Grab], &[Shield]])
        .hold_until([&[], &[Shield]], |scene| scene.action(1) == "Grabbed");
    assert_eq!(scene.action(0), "Holding");
    scene.wait(6);
    scene
}

/// Checks that port 1 is released within two ticks, and can act afterwards.
#[track_caller]
fn assert_victim_is_freed(scene: &mut Scene) {
    let ticks_to_release = scene.wait_for(1, "Release");
    assert!(ticks_to_release <= 2);
    scene.wait_for(1, "Idle");
    scene.hold(1, [&[], &[Jump]]);
    assert_eq!(scene.action(1), "JumpSquat");
}

#[test]
fn the_victim_is_freed_when_the_holder_is_hit() {
    let mut scene = start_hold("");
    scene.hold(1, [&[], &[], &[Attack]]);
    assert_eq!(scene.percents(), [5.0, 0.0, 0.0]);
    assert_victim_is_freed(&mut scene);
}

#[test]
fn the_victim_is_freed_when_the_holder_is_knocked_out() {
    // The arena's left blast line is at -3000.
    let mut scene = start_hold("on tick { if take(special) { position.x = -3005 } }");
    scene.tap(&[Special]);
    assert_eq!(scene.stocks(0), 2);
    assert_eq!(scene.stocks(1), 3);
    assert_victim_is_freed(&mut scene);
}

#[test]
fn the_victim_is_freed_when_the_holder_faults() {
    let mut scene = start_hold("var zero = 0; on tick { if take(special) { log(1 % zero) } }");
    scene.tap(&[Special]);
    assert_eq!(scene.faults().len(), 1);
    assert_victim_is_freed(&mut scene);
}

#[test]
fn mashing_shortens_a_hold() {
    let ticks_held = |mashed: &[Button]| ticks_to_mash_out(&mut start_hold(""), "Grabbed", mashed);
    let without_mashing = ticks_held(&[]);
    let with_mashing = ticks_held(&[Jump]);
    // A hold lasts 70 ticks, of which 6 have passed, and each press takes off 6 more.
    assert!(without_mashing >= 60, "{without_mashing}");
    assert!(with_mashing <= 20, "{with_mashing}");
}

#[test]
fn a_hold_that_never_lets_go_still_ends() {
    let mut scene =
        start_hold("override subaction Hold(frames: 9, looping: true) { main { grips = true } }");
    let ticks_to_release = scene.wait_for(1, "Release");
    // A hold is up after 70 ticks, and the victim is freed at most 120 after that.
    assert!(ticks_to_release < 200);
}

#[test]
fn a_pummel_keeps_the_hold_and_each_throw_goes_its_way() {
    // These are the angles of the library's four throws, and its pummel does 2 damage.
    for (button, degrees) in [(Right, 42.0), (Left, 138.0), (Up, 88.0), (Down, 70.0)] {
        let mut scene = start_hold("");
        scene.tap(&[Attack]).wait(24);
        assert_eq!(scene.hit_damages(), [2.0]);
        assert_eq!(scene.action(1), "Grabbed");

        scene.tap(&[button]).wait_for(1, "Hitstun");
        assert_near(scene.fighter(1).launch().to_angle().to_degrees(), degrees);
        scene.wait_for(0, "Idle");
    }
}

#[test]
fn two_grabs_at_once_both_miss() {
    let mut scene = Arena::flat().duel(["Fighter"; 2], 24.0).start("");
    scene.hold(1, [&[Grab], &[Grab]]).wait(12);
    assert_eq!(scene.action(0), "Grab");
    assert_eq!(scene.action(1), "Grab");
}
