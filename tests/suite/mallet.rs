//! The bundled fighter Mallet, in real matches: her jab chain, her spin, her shot and a charged
//! smash.

use std::collections::BTreeSet;

use passframe_runtime::Button::{Attack, Jump, Left, Right, Special, Strong, Up};
use passframe_runtime::{EventKind, Input};
use passframe_tests::{Masher, Scene, build_bundled, find_kind, link};

/// The frames before the spin's first turn.
const SPIN_STARTUP: u32 = 6;
/// The frames in one turn of the spin.
const SPIN_TURN: u32 = 12;
/// The frames that the spin takes to stop after its last turn.
const SPIN_RECOVERY: u32 = 16;

/// Starts two Mallets, `gap` pixels apart.
fn mirror_match(gap: f32) -> Scene {
    let program = link([&build_bundled("mallet")]);
    let mallet = find_kind(&program, "Mallet");
    let mut scene = Scene::duel(program, [mallet; 2], gap);
    scene.wait(1);
    scene
}

/// Counts the sounds and the particles so far that have this name.
fn effect_count(scene: &Scene, effect_name: &str) -> usize {
    scene.count_events(|kind| match *kind {
        EventKind::Sound { name, .. } | EventKind::Particle { name, .. } => {
            scene.simulation.program().name(name) == effect_name
        }
        _ => false,
    })
}

#[test]
fn three_presses_land_three_punches() {
    let mut scene = mirror_match(26.0);
    for _ in 0..3 {
        scene.tap(&[Attack]).wait(11);
    }
    scene.wait(30);
    assert_eq!(scene.hit_damages(), [2.0, 3.0, 6.0]);
}

#[test]
fn a_press_after_the_window_starts_the_chain_again() {
    // The window's last frame is 15, which is where a pause of 13 puts the second press.
    for (pause, next_jab) in [(13, "Jab2"), (14, "Jab1")] {
        let mut scene = mirror_match(200.0);
        scene.tap(&[Attack]).wait(pause).tap(&[Attack]);
        assert_eq!(scene.subaction(0), next_jab, "{pause}");
        assert_eq!(scene.fighter(0).frame(), 1, "{pause}");
    }
}

#[test]
fn the_spin_lasts_while_up_is_held_and_raises_dust_on_the_ground() {
    let mut scene = mirror_match(200.0);
    scene.hold(SPIN_STARTUP + 5 * SPIN_TURN, [&[Up, Special]]);
    assert_eq!(scene.subaction(0), "Spin");
    // Each of the five turns has one sound and six puffs of dust.
    assert_eq!(effect_count(&scene, "swing"), 5);
    assert_eq!(effect_count(&scene, "dust"), 30);
    assert!(scene.fighter(0).on_ground());

    scene.wait(SPIN_TURN + SPIN_RECOVERY);
    assert_eq!(scene.action(0), "Idle");
}

#[test]
fn in_the_air_the_spin_lifts_a_little_and_raises_no_dust() {
    let mut scene = mirror_match(40.0);
    scene.tap(&[Jump]).wait(14);
    let height_before = scene.position(0).y;
    let dust_before = effect_count(&scene, "dust");

    scene.hold(SPIN_STARTUP + 3 * SPIN_TURN, [&[Up, Special]]);
    let lift = scene.position(0).y - height_before;
    assert!((60.0..100.0).contains(&lift), "{lift}");
    assert_eq!(effect_count(&scene, "dust"), dust_before);

    // Only three turns lift her, and then she comes down however long she spins.
    scene.hold(90, [&[Up]]);
    assert!(scene.fighter(0).on_ground());
}

/// Keeps only the buttons that walk and jump.
fn movement_only(input: Input) -> Input {
    Input::holding([Left, Right, Jump].into_iter().filter(|&button| input.holds(button)))
}

#[test]
fn the_shot_fires_one_bolt_however_she_moves() {
    let template = mirror_match(380.0).simulation;
    let mut frames_visited = BTreeSet::new();
    for seed in 0..200 {
        let mut scene = Scene::new(template.program().clone(), template.config().clone());
        let mut masher = Masher::new(seed);
        let mut bolts = BTreeSet::new();

        // A direction in the next two ticks would pick another special.
        scene.wait(1).tap(&[Special]).wait(2);
        while scene.action(0) == "NeutralSpecial" {
            frames_visited.insert((scene.subaction(0).to_owned(), scene.fighter(0).frame()));
            scene.step(&[movement_only(masher.input())]);
            for entity in scene.simulation.entities(&scene.world) {
                if entity.action() == Some("Fly") {
                    bolts.insert(entity.handle());
                }
            }
        }

        assert_eq!(bolts.len(), 1, "seed {seed}");
        assert_eq!(effect_count(&scene, "shot"), 1, "seed {seed}");
    }

    // The random movement must have passed among all three forms of the move, all through it.
    for subaction in ["Shoot", "ShootWalking", "ShootAirborne"] {
        for frame in 6..=24 {
            assert!(
                frames_visited.contains(&(subaction.into(), frame)),
                "{subaction}, frame {frame}"
            );
        }
    }
}

#[test]
fn a_bolt_hits_once_and_is_gone() {
    let mut scene = mirror_match(200.0);
    scene.tap(&[Special]).wait(60);
    assert_eq!(scene.hit_damages(), [4.0]);
    // Only the two fighters are left.
    assert_eq!(scene.simulation.entities(&scene.world).count(), 2);
}

#[test]
fn a_full_charge_hits_harder() {
    // Her smash does 19 damage, and 1.4 times as much after 60 ticks of charge or more.
    for (charge_ticks, damage) in [(1, 19.0), (200, 19.0 * 1.4)] {
        let mut scene = mirror_match(52.0);
        scene.hold(charge_ticks, [&[Strong]]).wait(40);
        assert_eq!(scene.hit_damages(), [damage]);
    }
}
