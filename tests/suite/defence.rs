//! Shields, dodges, techs and getting up.
//!
//! A tech is a press of shield just before a tumbling fighter meets the floor or a wall, which
//! makes it recover at once.

use passframe_runtime::Button::{self, Attack, Down, Jump, Left, Right, Shield, Up};
use passframe_tests::{Arena, Scene};

use crate::support::{striker_source, ticks_to_mash_out};

/// The arguments of a hitbox that sends its victim straight up, just hard enough to tumble.
const TUMBLING_HIT: &str = "angle: 90, base: 85, growth: 0";

/// Sets up a striker with these hitbox arguments on port 0, beside the library's `Fighter` on
/// port 1.
fn defend_against(hitbox: &str) -> Scene {
    Arena::flat().duel(["A", "Fighter"], 24.0).start(&striker_source("A", hitbox))
}

#[test]
fn a_shield_takes_the_hit_shrinks_and_stuns() {
    let mut scene = defend_against("damage: 20");
    let shield_radius = |scene: &Scene| scene.fighter(1).shield().unwrap().radius;
    scene.hold(2, [&[], &[Shield]]);
    let radius_before = shield_radius(&scene);

    scene.hold(1, [&[Attack], &[Shield]]);
    assert_eq!(scene.percents(), [0.0; 2]);
    assert!(shield_radius(&scene) < radius_before - 3.0);

    // The hit gives 9 ticks of hitlag, and then floor(20 * 0.45 + 2) ticks of shield stun. The
    // shield drops on the tick after those.
    let ticks_in_shield = scene.wait_until(|scene| scene.action(1) != "Shield");
    assert_eq!(ticks_in_shield, 9 + 11 + 1);
    assert!(scene.position(1).x > 20.0);
}

#[test]
fn a_shield_that_is_held_too_long_breaks() {
    let mut scene = defend_against("");
    let ticks = scene.hold_until([&[], &[Shield]], |scene| scene.action(1) == "ShieldBreak");
    // A shield has 60 health, and loses 0.28 on each tick that it is held.
    assert_eq!(ticks, (60.0_f32 / 0.28).ceil() as u32);
}

#[test]
fn a_hard_hit_breaks_a_shield_and_mashing_shortens_the_dizziness() {
    let ticks_dizzy = |mashed: &[Button]| {
        let mut scene = defend_against("damage: 90");
        scene.hold(2, [&[], &[Shield]]).hold(1, [&[Attack], &[Shield]]).wait_for(1, "Dizzy");
        ticks_to_mash_out(&mut scene, "Dizzy", mashed)
    };
    // Dizziness lasts 240 ticks. Each press takes off 6 more, so with one on every other tick it
    // wears off four times as fast.
    assert_eq!(ticks_dizzy(&[]), 240);
    assert_eq!(ticks_dizzy(&[Left]), 60);
}

#[test]
fn dodges_let_a_hit_through_and_rolls_travel() {
    // A roll is 16 ticks at 4.2 pixels a tick. The defender faces left.
    for (direction, name, travel) in
        [(Down, "SpotDodge", 0.0), (Left, "RollForward", -67.2), (Right, "RollBack", 67.2)]
    {
        let mut scene = defend_against("radius: 200");
        let start_x = 12.0;
        scene.hold(2, [&[], &[Shield]]).hold(1, [&[], &[Shield, direction]]);
        assert_eq!(scene.subaction(1), name);

        // Each dodge is intangible from frame 3.
        scene.wait(4).tap(&[Attack]).wait_for(1, "Idle");
        assert_eq!(scene.hit_count(), 0, "{name}");
        assert!(
            (scene.position(1).x - start_x - travel).abs() < 8.0,
            "{name} {}",
            scene.position(1)
        );

        // The same attack hits once the dodge is over.
        scene.wait(20).tap(&[Attack]);
        assert_eq!(scene.hit_count(), 1, "{name}");
    }
}

#[test]
fn a_roll_stops_at_an_edge() {
    let mut scene = Arena::island().fighter("Fighter", 80.0, 0.0).start("");
    scene.hold(2, [&[Shield]]).tap(&[Shield, Right]).wait_for(0, "Idle");
    assert_eq!(scene.position(0).y, 0.0);
    assert!(scene.position(0).x > 100.0);
}

#[test]
fn there_is_one_air_dodge_between_landings() {
    let mut scene = Arena::flat().fighter("Fighter", 0.0, 600.0).start("");
    scene.tap(&[Shield, Right]).wait(4);
    assert!(scene.fighter(0).intangible());
    scene.wait_for(0, "Fall");
    assert!(scene.position(0).x > 40.0);

    scene.tap(&[Shield]);
    assert_eq!(scene.action(0), "Fall");

    scene.wait_for(0, "Idle");
    scene.hold(9, [&[Jump]]).tap(&[Shield]);
    assert_eq!(scene.action(0), "AirDodge");
}

/// Returns the subaction in which a tumbling fighter lands. Each of `shield_presses` is a tick on
/// which it presses shield, counted back from 1 for the tick of the landing.
fn landing_subaction(shield_presses: &[u32], stick: &[Button]) -> String {
    let launch = || {
        let mut scene = defend_against(TUMBLING_HIT);
        scene.tap(&[Attack]).wait(8);
        scene
    };
    let flight_ticks = launch().wait_until(|scene| scene.fighter(1).on_ground());

    let mut scene = launch();
    for ticks_left in (1..=flight_ticks).rev() {
        // The stick is held throughout, since a fresh tap of it would end the tumble.
        let mut held = stick.to_vec();
        if shield_presses.contains(&ticks_left) {
            held.push(Shield);
        }
        scene.hold(1, [&[], &held]);
    }
    scene.subaction(1).into()
}

#[test]
fn a_tech_has_a_window_of_20_ticks_and_cannot_be_mashed() {
    assert_eq!(landing_subaction(&[], &[]), "Knockdown");
    assert_eq!(landing_subaction(&[1], &[]), "Tech");
    assert_eq!(landing_subaction(&[20], &[]), "Tech");
    assert_eq!(landing_subaction(&[21], &[]), "Knockdown");
    assert_eq!(landing_subaction(&[30, 5], &[]), "Knockdown");
}

#[test]
fn a_tech_rolls_the_way_that_the_stick_is_held() {
    assert_eq!(landing_subaction(&[5], &[Left]), "TechForward");
    assert_eq!(landing_subaction(&[5], &[Right]), "TechBack");
}

#[test]
fn a_wall_bounces_a_tumbling_fighter_unless_it_techs() {
    let launch_into_wall = |victim_holds: &[Button]| {
        let arena =
            Arena::flat().solid_rect((80.0, 0.0), (90.0, 400.0)).duel(["A", "Fighter"], 24.0);
        let mut scene = arena.start(&striker_source("A", "angle: 30, base: 130, growth: 0"));
        // The victim touches the wall when its middle is 7 pixels from it.
        scene.tap(&[Attack]).hold_until([&[], victim_holds], |scene| scene.position(1).x >= 73.0);
        scene
    };
    let has_bounced = |scene: &Scene| scene.fighter(1).launch().x < -3.0;

    let passive = launch_into_wall(&[]);
    assert_eq!(passive.action(1), "Hitstun");
    assert!(has_bounced(&passive));

    let teching = launch_into_wall(&[Shield]);
    assert_eq!(teching.action(1), "WallTech");
    assert!(!has_bounced(&teching));
}

#[test]
fn there_are_four_ways_up_from_the_floor() {
    for (button, subaction) in
        [(Up, "GetUp"), (Attack, "GetUpAttack"), (Left, "GetUpForward"), (Right, "GetUpBack")]
    {
        let mut scene = defend_against(TUMBLING_HIT);
        scene.tap(&[Attack]).wait_for(1, "Knockdown");
        // A fighter can get up from frame 20 of a knockdown.
        scene.wait(25).hold(1, [&[], &[button]]);
        assert_eq!(scene.subaction(1), subaction);
        assert!(scene.fighter(1).intangible());
        scene.wait_for(1, "Idle");
    }
}
