//! Grabs, pummels, throws, and every way out of a hold.

use passframe_runtime::Button::{self, *};
use passframe_tests::{Arena, Scene};

use crate::combat::striker;

/// Port 0, which has these members, holds port 1. Port 2 stands behind it, ready to strike.
fn held(holder: &str) -> Scene {
    let source = format!("entity Holder: Fighter {{ {holder} }}") + &striker("Third", "radius: 4");
    let arena = Arena::flat().duel(["Holder", "Fighter"], 24.0).fighter("Third", -34.0, 0.0);
    let mut scene = arena.start(&source);
    scene
        .hold(1, [&[Grab], &[Shield]])
        .until([&[], &[Shield]], |scene| scene.action(1) == "Grabbed");
    assert_eq!(scene.action(0), "Holding");
    scene.wait(6);
    scene
}

#[track_caller]
fn assert_freed(scene: &mut Scene) {
    assert!(scene.wait_for(1, "Release") <= 2);
    scene.wait_for(1, "Idle");
    assert_eq!(scene.hold(1, [&[], &[Jump]]).action(1), "JumpSquat");
}

#[test]
fn the_victim_is_freed_when_the_holder_is_hit() {
    let mut scene = held("");
    assert_eq!(scene.hold(1, [&[], &[], &[Attack]]).percents(), [5.0, 0.0, 0.0]);
    assert_freed(&mut scene);
}

#[test]
fn the_victim_is_freed_when_the_holder_is_knocked_out() {
    let mut scene = held("on tick { if take(special) { position.x = -3005 } }");
    scene.tap(&[Special]);
    assert_eq!(scene.simulation.stocks(&scene.world, 0), 2);
    assert_eq!(scene.simulation.stocks(&scene.world, 1), 3);
    assert_freed(&mut scene);
}

#[test]
fn the_victim_is_freed_when_the_holder_faults() {
    let mut scene = held("var zero = 0; on tick { if take(special) { log(1 % zero) } }");
    assert_eq!(scene.tap(&[Special]).faults().len(), 1);
    assert_freed(&mut scene);
}

#[test]
fn mashing_shortens_a_hold() {
    let ticks = |mash: &[Button]| {
        let mut scene = held("");
        (1..).find(|_| scene.hold(1, [&[], mash]).wait(1).action(1) != "Grabbed").unwrap() * 2
    };
    assert!(ticks(&[]) >= 60 && ticks(&[Jump]) <= 20, "{} {}", ticks(&[]), ticks(&[Jump]));
}

#[test]
fn a_hold_that_never_lets_go_still_ends() {
    let mut scene =
        held("override subaction Hold(frames: 9, looping: true) { main { grips = true } }");
    assert!(scene.wait_for(1, "Release") < 200);
}

#[test]
fn a_pummel_keeps_the_hold_and_each_throw_goes_its_way() {
    for (button, degrees) in [(Right, 42.0), (Left, 138.0), (Up, 88.0), (Down, 75.0)] {
        let mut scene = held("");
        scene.tap(&[Attack]).wait(24);
        assert_eq!((scene.hits(), scene.action(1)), (vec![2.0], "Grabbed"));
        scene.tap(&[button]).wait_for(1, "Hitstun");
        crate::assert_near(scene.fighter(1).launch().to_angle().to_degrees(), degrees);
        scene.wait_for(0, "Idle");
    }
}

#[test]
fn two_grabs_at_once_both_miss() {
    let mut scene = Arena::flat().duel(["Fighter"; 2], 24.0).start("");
    scene.hold(1, [&[Grab], &[Grab]]).wait(12);
    assert_eq!([scene.action(0), scene.action(1)], ["Grab"; 2]);
}
