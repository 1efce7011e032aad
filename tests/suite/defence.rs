//! Shields, dodges, techs and getting up.

use passframe_runtime::Button::{self, *};
use passframe_tests::{Arena, Scene};

use crate::combat::striker;

fn against(hitbox: &str) -> Scene {
    Arena::flat().duel(["A", "Fighter"], 24.0).start(&striker("A", hitbox))
}

#[test]
fn a_shield_takes_the_hit_shrinks_and_stuns() {
    let mut scene = against("damage: 20");
    let radius = |scene: &Scene| scene.fighter(1).shield().unwrap().radius;
    let whole = radius(scene.hold(2, [&[], &[Shield]]));
    scene.hold(1, [&[Attack], &[Shield]]);
    assert!(scene.percents() == [0.0; 2] && radius(&scene) < whole - 3.0);
    // 9 ticks of hitlag, then floor(20 * 0.45 + 2) of stun.
    assert_eq!(scene.until([], |scene| scene.action(1) != "Shield"), 9 + 11 + 1);
    assert!(scene.position(1).x > 20.0);
}

#[test]
fn a_shield_that_is_held_or_hit_too_much_breaks() {
    let ticks = against("").until([&[], &[Shield]], |scene| scene.action(1) == "ShieldBreak");
    assert_eq!(ticks, (60.0_f32 / 0.28).ceil() as u32);

    let dizzy = |mash: &[Button]| {
        let mut scene = against("damage: 90");
        scene.hold(2, [&[], &[Shield]]).hold(1, [&[Attack], &[Shield]]).wait_for(1, "Dizzy");
        (1..).find(|_| scene.hold(1, [&[], mash]).wait(1).action(1) != "Dizzy").unwrap() * 2
    };
    assert_eq!([dizzy(&[]), dizzy(&[Left])], [240, 60]);
}

#[test]
fn dodges_let_a_hit_through_and_rolls_travel() {
    for (direction, name, travel) in
        [(Down, "SpotDodge", 0.0), (Left, "RollForward", -67.2), (Right, "RollBack", 67.2)]
    {
        let mut scene = against("radius: 200");
        scene.hold(2, [&[], &[Shield]]).hold(1, [&[], &[Shield, direction]]);
        assert_eq!(scene.subaction(1), name);
        scene.wait(4).tap(&[Attack]).wait_for(1, "Idle");
        assert_eq!(scene.hits(), [0.0; 0], "{name}");
        assert!((scene.position(1).x - 12.0 - travel).abs() < 8.0, "{name} {}", scene.position(1));
        assert_eq!(scene.wait(20).tap(&[Attack]).hits().len(), 1, "{name}");
    }
}

#[test]
fn a_roll_stops_at_an_edge() {
    let mut scene = Arena::island().fighter("Fighter", 80.0, 0.0).start("");
    scene.hold(2, [&[Shield]]).tap(&[Shield, Right]).wait_for(0, "Idle");
    assert!(scene.position(0).y == 0.0 && scene.position(0).x > 100.0);
}

#[test]
fn there_is_one_air_dodge_between_landings() {
    let mut scene = Arena::flat().fighter("Fighter", 0.0, 600.0).start("");
    assert!(scene.tap(&[Shield, Right]).wait(4).fighter(0).intangible());
    scene.wait_for(0, "Fall");
    assert!(scene.position(0).x > 40.0);
    assert_eq!(scene.tap(&[Shield]).action(0), "Fall");
    scene.wait_for(0, "Idle");
    assert_eq!(scene.hold(9, [&[Jump]]).tap(&[Shield]).action(0), "AirDodge");
}

/// The subaction that a tumbling fighter lands in, with shield pressed on these ticks before landing.
fn landing(presses: &[u32], stick: &[Button]) -> String {
    let launched = || {
        let mut scene = against("angle: 90, base: 85, growth: 0");
        scene.tap(&[Attack]).wait(8);
        scene
    };
    let flight = launched().until([], |scene| scene.fighter(1).on_ground());
    let mut scene = launched();
    for left in (1..=flight).rev() {
        let shield = presses.contains(&left).then_some(Shield);
        // Held from the start, the stick does not right the fighter as a tap would.
        scene.hold(1, [&[], &stick.iter().copied().chain(shield).collect::<Vec<_>>()]);
    }
    scene.subaction(1).into()
}

#[test]
fn a_tech_has_a_window_of_20_ticks_and_cannot_be_mashed() {
    assert_eq!(landing(&[], &[]), "Knockdown");
    assert_eq!([landing(&[1], &[]), landing(&[20], &[])], ["Tech"; 2]);
    assert_eq!([landing(&[21], &[]), landing(&[30, 5], &[])], ["Knockdown"; 2]);
    assert_eq!([landing(&[5], &[Left]), landing(&[5], &[Right])], ["TechForward", "TechBack"]);
}

#[test]
fn a_wall_bounces_a_tumbling_fighter_unless_it_techs() {
    let at_wall = |buttons: &[Button]| {
        let arena =
            Arena::flat().solid_rect((80.0, 0.0), (90.0, 400.0)).duel(["A", "Fighter"], 24.0);
        let mut scene = arena.start(&striker("A", "angle: 30, base: 130, growth: 0"));
        scene.tap(&[Attack]).until([&[], buttons], |scene| scene.position(1).x >= 73.0);
        (scene.action(1).to_owned(), scene.fighter(1).launch().x < -3.0)
    };
    assert_eq!(at_wall(&[]), ("Hitstun".into(), true));
    assert_eq!(at_wall(&[Shield]), ("WallTech".into(), false));
}

#[test]
fn there_are_four_ways_up_from_the_floor() {
    for (button, way) in
        [(Up, "GetUp"), (Attack, "GetUpAttack"), (Left, "GetUpForward"), (Right, "GetUpBack")]
    {
        let mut scene = against("angle: 90, base: 85, growth: 0");
        scene.tap(&[Attack]).wait_for(1, "Knockdown");
        assert_eq!(scene.wait(25).hold(1, [&[], &[button]]).subaction(1), way);
        assert!(scene.fighter(1).intangible());
        scene.wait_for(1, "Idle");
    }
}
