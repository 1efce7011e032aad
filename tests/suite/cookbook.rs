//! Each recipe in `docs/cookbook.md` does what its text says.
//!
//! The frames and the damages that a test relies on are those in its recipe. A recipe that has a
//! `test` block of its own is run by `manual`.

use glam::Vec2;
use passframe_runtime::Button::{Attack, Down, Jump, Left, Right, Shield, Special, Strong, Up};
use passframe_tests::{Arena, Scene};

use crate::support::{assert_near, recipes, striker_source};

/// Starts a match with the recipe that declares `fighter`. The arena can also use `Striker`, whose
/// jab does 10 damage on its first frame.
fn start_recipe(arena: Arena, fighter: &str) -> Scene {
    let declaration = format!("entity {fighter}:");
    let recipe = recipes().find(|recipe| recipe.contains(&declaration)).unwrap();
    arena.start(&(striker_source("Striker", "damage: 10, clank: false") + recipe))
}

/// Starts a recipe's fighter `gap` pixels from a `Striker`.
fn duel(fighter: &str, gap: f32) -> Scene {
    start_recipe(Arena::flat().duel([fighter, "Striker"], gap), fighter)
}

/// Starts a recipe's fighter alone, in the air.
fn airborne(fighter: &str, height: f32) -> Scene {
    start_recipe(Arena::flat().fighter(fighter, 0.0, height), fighter)
}

#[test]
fn sweet_and_sour_spots() {
    for (gap, damage) in [(16.0, 5.0), (41.0, 13.0)] {
        let mut scene = duel("Fencer", gap);
        scene.tap(&[Attack, Right]).wait(40);
        assert_eq!(scene.hit_damages(), [damage]);
    }
}

#[test]
fn a_multi_hit_drags_its_victim_into_the_last_blow() {
    let mut scene = duel("Driller", 30.0);
    scene.tap(&[Special, Right]).wait(70);
    assert_eq!(scene.hit_damages(), [1.0, 1.0, 1.0, 1.0, 6.0]);
}

#[test]
fn a_move_can_be_cancelled_only_on_hit() {
    let cancels_into_jump = |gap| {
        let mut scene = duel("Juggler", gap);
        // The up smash hits from frame 11, so the jump is pressed after the hit and before the move
        // ends.
        scene.tap(&[Strong, Up]).wait(22).tap(&[Jump]);
        scene.action(0) == "JumpSquat"
    };
    assert!(cancels_into_jump(22.0));
    assert!(!cancels_into_jump(200.0));
}

#[test]
fn a_charge_is_stored_by_shielding() {
    let mut charged = duel("Boxer", 24.0);
    charged.hold(150, [&[Special]]).tap(&[Special, Shield]);
    assert_eq!(charged.action(0), "Shield");
    charged.wait(60).tap(&[Special]).wait(40);
    // The punch does 5 damage, and 0.2 more for each of up to 100 ticks of charge.
    assert_eq!(charged.hit_damages(), [25.0]);

    let mut uncharged = duel("Boxer", 24.0);
    uncharged.tap(&[Special]).wait(40);
    assert_eq!(uncharged.hit_damages(), [5.0]);
}

#[test]
fn a_landing_variant_keeps_the_frame_and_the_hitboxes() {
    let mut scene = airborne("Slider", 14.0);
    let ticks = scene.tap(&[Attack]).wait_for(0, "Slide");
    assert_eq!(scene.fighter(0).frame(), ticks + 1);
    assert_eq!(scene.fighter(0).open_hitboxes().count(), 2);

    // Any other aerial lands as usual.
    airborne("Slider", 14.0).tap(&[Attack, Up]).wait_for(0, "Land");
}

#[test]
fn a_move_hovers_while_held_and_then_lunges() {
    let mut scene = airborne("Hoverer", 300.0);
    scene.tap(&[Special, Down]);
    let start = scene.position(0);

    scene.hold(60, [&[Special]]);
    assert_eq!(scene.position(0), start);

    scene.wait_for(0, "Helpless");
    assert!(scene.position(0).x > 100.0);
    assert!(scene.position(0).y > start.y - 1.0);
}

#[test]
fn an_aimed_move_goes_where_the_stick_points() {
    for (aim, degrees) in [(&[][..], 90.0), (&[Left], 180.0), (&[Right, Down], -45.0)] {
        let mut scene = airborne("Rocket", 300.0);
        // The aim is read on frame 21, and the flight follows.
        scene.tap(&[Special, Up]).wait(10).hold(12, [aim]);
        let start = scene.position(0);
        scene.wait(5);

        let travel = scene.position(0) - start;
        let expected_direction = Vec2::from_angle(f32::to_radians(degrees));
        assert!(travel.normalize().dot(expected_direction) > 0.999, "{travel}");
    }
}

#[test]
fn a_command_grab_beats_a_shield() {
    let mut scene = duel("Wrestler", 24.0);
    scene.hold(40, [&[Special, Right], &[Shield]]);
    assert_eq!(scene.hit_damages(), [15.0]);
}

#[test]
fn a_bone_can_be_intangible_for_part_of_a_move() {
    let mut scene = duel("Kicker", 200.0);
    let hurtbox_count = |scene: &Scene| scene.fighter(0).hurtboxes().count();
    let usual_count = hurtbox_count(&scene);
    scene.tap(&[Attack, Right]);
    assert!(hurtbox_count(&scene) < usual_count);
    // The leg can be hit again from frame 20.
    scene.wait(19);
    assert_eq!(hurtbox_count(&scene), usual_count);
}

#[test]
fn armor_takes_a_hit_and_carries_on() {
    let mut scene = duel("Golem", 24.0);
    scene.hold(40, [&[Attack], &[Attack]]);
    assert_eq!(scene.percents(), [10.0, 12.0]);
}

#[test]
fn a_counter_works_only_in_its_window() {
    // The window is from frame 4 to frame 25, and the counter returns 1.5 times the damage.
    for (ticks_before_jab, percents) in [(8, [0.0, 15.0]), (30, [10.0, 0.0])] {
        let mut scene = duel("Monk", 24.0);
        scene.tap(&[Special, Down]).wait(ticks_before_jab).hold(20, [&[], &[Attack]]);
        assert_eq!(scene.percents(), percents);
    }
}

#[test]
fn a_lobbed_projectile_clears_a_near_rival_and_hits_a_far_one() {
    for (gap, damages) in [(70.0, &[][..]), (150.0, &[9.0])] {
        let mut scene = duel("Lobber", gap);
        scene.tap(&[Special]).wait(55);
        assert_eq!(scene.hit_damages(), damages);
        assert_eq!(scene.count("Grenade"), 0);
    }
}

#[test]
fn a_boomerang_comes_home_and_there_is_one_at_a_time() {
    let mut scene = duel("Hunter", 900.0);
    // The second throw comes while the first boomerang is still in the air.
    scene.tap(&[Special]).wait(28).tap(&[Special]).wait(12);
    assert_eq!(scene.count("Boomerang"), 1);
    let ticks_to_return = scene.wait_until(|scene| scene.count("Boomerang") == 0);
    assert!(ticks_to_return < 60);
}

#[test]
fn a_boomerang_flies_on_after_a_hit() {
    let mut scene = duel("Hunter", 70.0);
    scene.tap(&[Special]).wait(22);
    assert_eq!(scene.hit_damages(), [5.0]);
    assert_eq!(scene.count("Boomerang"), 1);
}

#[test]
fn a_trap_waits_for_its_victim() {
    let mut scene = duel("Sapper", 200.0);
    scene.tap(&[Special, Down]).wait(300);
    assert_eq!(scene.count("Mine"), 1);
    scene.hold(50, [&[], &[Left]]);
    assert_eq!(scene.hit_damages(), [11.0]);
    assert_eq!(scene.count("Mine"), 0);
}

/// Lets a recipe's fighter take one shot from the `Striker`, and then hold its down special against
/// a second. Returns both fighters' percents.
fn percents_after_two_shots(fighter: &str) -> [f32; 2] {
    let mut scene = duel(fighter, 100.0);
    scene.hold(1, [&[], &[Special]]).wait(60);
    scene.hold(3, [&[Special, Down]]).hold(70, [&[Special], &[Special]]);
    scene.percents()
}

#[test]
fn a_reflector_sends_a_shot_back_stronger() {
    let [reflector, shooter] = percents_after_two_shots("Mirror");
    // A shot does 4 damage, and 1.5 times as much once it is reflected.
    assert_eq!(reflector, 4.0);
    assert_near(shooter, 6.0);
}

#[test]
fn an_absorber_heals_from_a_shot_and_is_hurt_by_a_jab() {
    assert_eq!(percents_after_two_shots("Sponge"), [0.0, 0.0]);

    let mut scene = duel("Sponge", 24.0);
    scene.hold(5, [&[Special, Down]]).hold(1, [&[Special], &[Attack]]);
    assert_eq!(scene.percents(), [10.0, 0.0]);
}

#[test]
fn a_meter_fills_with_hits_and_is_spent_on_one_super() {
    let cornered =
        Arena::flat().solid_rect((19.0, 0.0), (40.0, 200.0)).duel(["Champion", "Striker"], 24.0);
    let mut scene = start_recipe(cornered, "Champion");
    // The meter takes 40 damage to fill. The wall keeps the victim
    // in reach.
    while scene.fighter(0).number("power") != Some(1.0) {
        scene.tap(&[Attack, Special]);
        assert_ne!(scene.subaction(0), "Super");
        scene.wait(70).tap(&[Attack, Right]).wait(70);
        assert!(scene.world.tick() < 1000);
    }

    scene.tap(&[Attack, Special]);
    assert_eq!(scene.subaction(0), "Super");
    scene.wait(120).tap(&[Attack, Special]);
    assert_ne!(scene.subaction(0), "Super");
}

#[test]
fn a_status_effect_does_damage_for_a_time_and_then_ends() {
    let mut scene = duel("Viper", 24.0);
    scene.tap(&[Attack]).wait(400);
    // The jab does 2 damage, and the poison does 1 every 30 ticks for 180.
    assert_eq!(scene.percents(), [0.0, 2.0 + 6.0]);
    assert_eq!(scene.count("Venom"), 0);
    scene.assert_no_faults();
}
