//! Each recipe in the cookbook does what it says.

use passframe_runtime::Button::{self, *};
use passframe_tests::{Arena, Scene};

use crate::assert_near;
use crate::combat::striker;

/// Plays the recipe that declares this fighter. `Striker`'s jab hits for 10 on its first frame.
fn cook(arena: Arena, fighter: &str) -> Scene {
    let recipes = include_str!("../../docs/cookbook.md").split("```");
    let mut recipes = recipes.filter_map(|block| block.strip_prefix("moves"));
    let recipe = recipes.find(|recipe| recipe.contains(&format!("entity {fighter}:"))).unwrap();
    arena.start(&(striker("Striker", "damage: 10, clank: false") + recipe))
}

fn duel(fighter: &str, gap: f32) -> Scene {
    cook(Arena::flat().duel([fighter, "Striker"], gap), fighter)
}

fn airborne(fighter: &str, height: f32) -> Scene {
    cook(Arena::flat().fighter(fighter, 0.0, height), fighter)
}

#[test]
fn sweet_and_sour_spots() {
    let hits = |gap| duel("Fencer", gap).tap(&[Attack, Right]).wait(40).hits();
    assert_eq!([hits(16.0), hits(41.0)], [[5.0], [13.0]]);
}

#[test]
fn a_multi_hit_drags_its_victim_into_the_last_blow() {
    let mut scene = duel("Driller", 30.0);
    assert_eq!(scene.tap(&[Special, Right]).wait(70).hits(), [1.0, 1.0, 1.0, 1.0, 6.0]);
}

#[test]
fn a_cancel_on_hit() {
    let jumps = |gap| {
        duel("Juggler", gap).tap(&[Strong, Up]).wait(22).tap(&[Jump]).action(0) == "JumpSquat"
    };
    assert_eq!([jumps(22.0), jumps(200.0)], [true, false]);
}

#[test]
fn a_stored_charge() {
    let mut scene = duel("Boxer", 24.0);
    assert_eq!(scene.hold(150, [&[Special]]).tap(&[Special, Shield]).action(0), "Shield");
    assert_eq!(scene.wait(60).tap(&[Special]).wait(40).hits(), [25.0]);
    assert_eq!(duel("Boxer", 24.0).tap(&[Special]).wait(40).hits(), [5.0]);
}

#[test]
fn a_landing_variant_keeps_the_frame_and_the_hitboxes() {
    let mut scene = airborne("Slider", 14.0);
    let ticks = scene.tap(&[Attack]).wait_for(0, "Slide");
    assert_eq!(
        (scene.fighter(0).frame(), scene.fighter(0).open_hitboxes().count()),
        (ticks + 1, 2)
    );
    airborne("Slider", 14.0).tap(&[Attack, Up]).wait_for(0, "Land");
}

#[test]
fn a_lunge_and_hovering() {
    let mut scene = airborne("Hoverer", 300.0);
    let start = scene.tap(&[Special, Down]).position(0);
    assert_eq!(scene.hold(60, [&[Special]]).position(0), start);
    scene.wait_for(0, "Helpless");
    assert!(scene.position(0).x > 100.0 && scene.position(0).y > start.y - 1.0);
}

#[test]
fn an_aimed_move() {
    for (aim, degrees) in [(&[][..], 90.0), (&[Left], 180.0), (&[Right, Down], -45.0)] {
        let mut scene = airborne("Rocket", 300.0);
        let start = scene.tap(&[Special, Up]).wait(10).hold(12, [aim]).position(0);
        let way = scene.wait(5).position(0) - start;
        assert!(
            way.normalize().dot(glam::Vec2::from_angle(f32::to_radians(degrees))) > 0.999,
            "{way}"
        );
    }
}

#[test]
fn a_command_grab_beats_a_shield() {
    let mut scene = duel("Wrestler", 24.0);
    assert_eq!(scene.hold(40, [&[Special, Right], &[Shield]]).hits(), [15.0]);
}

#[test]
fn intangibility_by_bone() {
    let mut scene = duel("Kicker", 200.0);
    let whole = scene.fighter(0).hurtboxes().count();
    assert!(scene.tap(&[Attack, Right]).fighter(0).hurtboxes().count() < whole);
    assert_eq!(scene.wait(19).fighter(0).hurtboxes().count(), whole);
}

#[test]
fn armor() {
    assert_eq!(duel("Golem", 24.0).hold(40, [&[Attack], &[Attack]]).percents(), [10.0, 12.0]);
}

#[test]
fn a_counter() {
    let percents = |after| {
        duel("Monk", 24.0).tap(&[Special, Down]).wait(after).hold(20, [&[], &[Attack]]).percents()
    };
    assert_eq!([percents(8), percents(30)], [[0.0, 15.0], [10.0, 0.0]]);
}

#[test]
fn a_projectile() {
    for (gap, hits) in [(70.0, &[][..]), (150.0, &[9.0])] {
        let mut scene = duel("Lobber", gap);
        assert_eq!(scene.tap(&[Special]).wait(55).hits(), hits);
        assert!(scene.all("Grenade").is_empty());
    }
}

#[test]
fn a_boomerang_comes_home_and_there_is_one_at_a_time() {
    let mut scene = duel("Hunter", 900.0);
    assert_eq!(scene.tap(&[Special]).wait(28).tap(&[Special]).wait(12).all("Boomerang").len(), 1);
    assert!(scene.until([], |scene| scene.all("Boomerang").is_empty()) < 60);
    let mut scene = duel("Hunter", 70.0);
    assert_eq!(scene.tap(&[Special]).wait(22).hits(), [5.0]);
    assert_eq!(scene.all("Boomerang").len(), 1);
}

#[test]
fn a_trap_waits_for_its_victim() {
    let mut scene = duel("Sapper", 200.0);
    assert_eq!(scene.tap(&[Special, Down]).wait(300).all("Mine").len(), 1);
    assert_eq!(scene.hold(50, [&[], &[Left]]).hits(), [11.0]);
    assert!(scene.all("Mine").is_empty());
}

/// The percents after port 0, with some damage already, holds its down special against an attack.
fn guarding(fighter: &str, attack: Button, gap: f32) -> [f32; 2] {
    let mut scene = duel(fighter, gap);
    scene.hold(1, [&[], &[attack]]).wait(60).hold(3, [&[Special, Down]]);
    scene.hold(70, [&[Special], &[attack]]).percents()
}

#[test]
fn a_reflector() {
    let [own, shooter] = guarding("Mirror", Special, 100.0);
    assert_eq!(own, 4.0);
    assert_near(shooter, 6.0);
}

#[test]
fn an_absorber() {
    assert_eq!(guarding("Sponge", Special, 100.0), [0.0, 0.0]);
    let mut scene = duel("Sponge", 24.0);
    assert_eq!(
        scene.hold(5, [&[Special, Down]]).hold(1, [&[Special], &[Attack]]).percents(),
        [10.0, 0.0]
    );
}

#[test]
fn a_meter() {
    let cornered =
        Arena::flat().solid_rect((19.0, 0.0), (40.0, 200.0)).duel(["Champion", "Striker"], 24.0);
    let mut scene = cook(cornered, "Champion");
    for _ in 0..3 {
        assert_eq!(scene.tap(&[Special]).subaction(0), "NeutralSpecial");
        scene.wait(70).tap(&[Attack, Right]).wait(70);
    }
    assert_eq!(scene.tap(&[Special]).subaction(0), "Super");
    assert_eq!(scene.wait(70).tap(&[Special]).subaction(0), "NeutralSpecial");
}

#[test]
fn a_timed_status_effect() {
    let mut scene = duel("Viper", 24.0);
    assert_eq!(scene.tap(&[Attack]).wait(400).percents(), [0.0, 2.0 + 6.0]);
    assert!(scene.all("Venom").is_empty() && scene.faults().is_empty());
}
