//! Mallet's three showpiece moves, in real matches.

use passframe_runtime::Button::{self, *};
use passframe_runtime::{EventKind, Input};
use passframe_tests::{LIBRARY, Masher, Scene, build_with, bundled, kind, link};

fn mirror_match(gap: f32) -> Scene {
    let program = link([&build_with(&bundled("mallet"), &LIBRARY)]);
    let mallet = kind(&program, 0, "Mallet");
    let mut scene = Scene::duel(program, [mallet; 2], gap);
    scene.wait(1);
    scene
}

fn hold<'s>(scene: &'s mut Scene, ticks: u32, buttons: &[Button]) -> &'s mut Scene {
    scene.hold(ticks, [buttons, &[]])
}

/// How many sounds and particles have had this name.
fn cues(scene: &Scene, wanted: &str) -> usize {
    let names = scene.events.iter().filter_map(|event| match event.kind {
        EventKind::Sound { name, .. } | EventKind::Particle { name, .. } => Some(name),
        _ => None,
    });
    names.filter(|&name| scene.simulation.program().name(name) == wanted).count()
}

#[test]
fn three_presses_land_three_punches() {
    let mut scene = mirror_match(26.0);
    for _ in 0..3 {
        hold(&mut scene, 1, &[Attack]).wait(11);
    }
    assert_eq!(scene.wait(30).hits(), [2.0, 3.0, 6.0]);
}

#[test]
fn a_press_after_the_window_starts_the_chain_again() {
    for (pause, next) in [(13, "Jab2"), (14, "Jab1")] {
        let mut scene = mirror_match(200.0);
        hold(&mut scene, 1, &[Attack]).wait(pause);
        hold(&mut scene, 1, &[Attack]);
        assert_eq!(
            (scene.fighter(0).subaction(), scene.fighter(0).frame()),
            (Some(next), 1),
            "{pause}"
        );
    }
}

#[test]
fn the_spin_lasts_while_up_is_held_and_raises_dust_on_the_ground() {
    let mut scene = mirror_match(200.0);
    hold(&mut scene, 6 + 12 * 5, &[Up, Special]);
    assert_eq!(scene.fighter(0).subaction(), Some("Spin"));
    assert_eq!((cues(&scene, "swing"), cues(&scene, "dust")), (5, 30));
    assert!(scene.fighter(0).on_ground());
    assert_eq!(scene.wait(12 + 16).fighter(0).action(), Some("Idle"));
}

#[test]
fn in_the_air_the_spin_lifts_a_little_and_raises_no_dust() {
    let mut scene = mirror_match(40.0);
    hold(&mut scene, 1, &[Jump]).wait(14);
    let (height, dust) = (scene.fighter(0).position().y, cues(&scene, "dust"));
    hold(&mut scene, 6 + 12 * 3, &[Up, Special]);
    assert!((60.0..100.0).contains(&(scene.fighter(0).position().y - height)));
    assert_eq!(cues(&scene, "dust"), dust);
    // Three turns lift her, and then she comes down however long she spins.
    assert!(hold(&mut scene, 90, &[Up]).fighter(0).on_ground());
}

#[test]
fn the_shot_fires_one_bolt_however_she_moves() {
    let fresh = mirror_match(380.0);
    let mut seen = std::collections::BTreeSet::new();
    for seed in 0..200 {
        let mut scene =
            Scene::new(fresh.simulation.program().clone(), fresh.simulation.config().clone());
        let (mut masher, mut bolts) = (Masher::new(seed), std::collections::BTreeSet::new());
        hold(scene.wait(1), 1, &[Special]);
        while scene.fighter(0).action() == Some("NeutralSpecial") {
            seen.insert((
                scene.fighter(0).subaction().unwrap().to_owned(),
                scene.fighter(0).frame(),
            ));
            let mashed = masher.input();
            scene.step(&[Input::holding(
                [Left, Right, Jump].into_iter().filter(|&button| mashed.holds(button)),
            )]);
            let entities = scene.simulation.entities(&scene.world);
            bolts.extend(
                entities.filter(|entity| entity.action() == Some("Fly")).map(|bolt| bolt.handle()),
            );
        }
        assert_eq!((bolts.len(), cues(&scene, "shot")), (1, 1), "seed {seed}");
    }
    for subaction in ["Shoot", "ShootWalking", "ShootAirborne"] {
        assert!((4..=24).all(|frame| seen.contains(&(subaction.into(), frame))), "{subaction}");
    }
}

#[test]
fn a_bolt_hits_once_and_is_gone() {
    let mut scene = mirror_match(200.0);
    hold(&mut scene, 1, &[Special]).wait(60);
    assert_eq!((scene.hits(), scene.simulation.entities(&scene.world).count()), (vec![4.0], 2));
}

#[test]
fn a_full_charge_hits_harder() {
    let damage = |charge| {
        let mut scene = mirror_match(52.0);
        hold(&mut scene, charge, &[Strong]).wait(40).hits()
    };
    assert_eq!((damage(1), damage(200)), (vec![17.0], vec![17.0 * 1.4]));
}
