//! The bundled bosses, whole.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use glam::vec2;
use passframe_cpu::Cpu;
use passframe_runtime::*;
use passframe_tests::{Arena, LIBRARY, Masher, Scene, build_with, bundled, kind, link};

static PROGRAM: LazyLock<Arc<Program>> = LazyLock::new(|| {
    link(&["mallet", "adventure"].map(|name| build_with(&bundled(name), &LIBRARY)))
});

/// Mallet, shut in with a boss.
fn fight(boss: &str, seed: u64) -> Scene {
    let room = Rect { min: vec2(-240.0, 0.0), max: vec2(240.0, 270.0) };
    let arena = Arena::flat().fighter("Mallet", -150.0, 0.0).place(boss, 0.0, 0.0).in_wave(1);
    let stage = arena.level(|level| level.brawls.push(room)).stage();
    let mut config = MatchConfig::new(stage, [kind(&PROGRAM, 0, "Mallet")]);
    (config.cast, config.seed) = ([(boss.into(), kind(&PROGRAM, 1, boss))].into(), seed);
    let mut scene = Scene::new(PROGRAM.clone(), config);
    scene.until([], |scene| !scene.all(boss).is_empty());
    scene.wait(5);
    scene
}

fn arms(scene: &Scene) -> usize {
    scene.all("ForemanArm").len() + scene.all("ForemanGunArm").len()
}

#[test]
fn the_foreman_fights_on_when_an_arm_is_destroyed() {
    let mut scene = fight("Foreman", 1);
    let mut cpu = Cpu::new(&scene.simulation, 0, 7);
    assert_eq!(arms(&scene), 2);
    while arms(&scene) == 2 && scene.world.tick() < 4000 {
        scene.step(&[cpu.input(&scene.simulation, &scene.world)]);
    }
    assert_eq!((arms(&scene), scene.all("Foreman").len()), (1, 1));
    let taken = |scene: &Scene| scene.simulation.score(&scene.world, 0).damage_taken;
    let before = taken(&scene);
    scene.until([], |scene| taken(scene) > before + 15.0);
    assert!(scene.faults().is_empty());
}

#[test]
fn a_rollback_in_mid_fight_gives_the_same_hash() {
    for boss in ["Foreman", "Wyrm"] {
        let (mut straight, mut rolled) = (fight(boss, 2), fight(boss, 2));
        let (mut real, mut guessed) = (Masher::new(5), Masher::new(6));
        for _ in 0..100 {
            let saved = rolled.world.clone();
            (0..8).for_each(|_| rolled.step(&[guessed.input()]));
            rolled.world.clone_from(&saved);
            for input in (0..15).map(|_| real.input()) {
                [&mut straight, &mut rolled].into_iter().for_each(|scene| scene.step(&[input]));
            }
            let [a, b] = [&straight, &rolled].map(|scene| scene.simulation.hash(&scene.world));
            assert_eq!(a, b, "{boss} on tick {}", straight.world.tick());
        }
        assert!(straight.hits().len() > 3 && straight.faults().is_empty());
    }
}

#[test]
fn each_seed_builds_its_own_wyrm() {
    let build = |seed| {
        let mut scene = fight("Wyrm", seed);
        let scene = &*scene.wait(120);
        let parts = scene.simulation.entities(&scene.world).filter(|it| it.parent().is_some());
        parts.map(|part| PROGRAM.kind_name(part.kind())).collect::<Vec<_>>()
    };
    assert_eq!(build(3), build(3));
    assert_eq!((0..8).map(build).collect::<BTreeSet<_>>().len(), 8);
}
