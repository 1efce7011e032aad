//! Whole fights against the bosses of the bundled adventure.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use glam::vec2;
use passframe_cpu::Cpu;
use passframe_runtime::{MatchConfig, Program, Rect};
use passframe_tests::{Arena, Masher, Scene, build_bundled, find_kind, find_kind_in, link};

/// The index of the adventure's package in [`PROGRAM`].
const ADVENTURE_PACKAGE: usize = 1;
/// Mallet's port, which is her index among the players.
const PLAYER: usize = 0;

static PROGRAM: LazyLock<Arc<Program>> =
    LazyLock::new(|| link([&build_bundled("mallet"), &build_bundled("adventure")]));

/// Shuts Mallet in with a boss, and plays until just after the boss appears. A brawl is a room
/// that closes behind the player, and sends in its enemies wave by wave.
fn start_fight(boss: &str, seed: u64) -> Scene {
    let brawl = Rect { min: vec2(-240.0, 0.0), max: vec2(240.0, 270.0) };
    // Mallet starts far enough inside the room to close it at once.
    let stage = Arena::flat()
        .spawn_point(-150.0, 0.0)
        .place(boss, 0.0, 0.0)
        .in_wave(1)
        .level(|level| level.brawls.push(brawl))
        .into_stage();
    let mut config = MatchConfig::new(stage, [find_kind(&PROGRAM, "Mallet")]);
    // The cast says which entity each name in the level stands for.
    config.cast = [(boss.into(), find_kind_in(&PROGRAM, ADVENTURE_PACKAGE, boss))].into();
    config.seed = seed;

    let mut scene = Scene::new(PROGRAM.clone(), config);
    scene.wait_until(|scene| scene.count(boss) > 0);
    // A boss attaches its first parts as it enters its `start` action.
    scene.wait(5);
    scene
}

fn foreman_arm_count(scene: &Scene) -> usize {
    scene.count("ForemanArm") + scene.count("ForemanGunArm")
}

#[test]
fn the_foreman_fights_on_when_an_arm_is_destroyed() {
    let mut scene = start_fight("Foreman", 1);
    // Of the levels from 1 to 9, this one plays well enough to break an arm before the deadline.
    let cpu_level = 7;
    let deadline_tick = 4000;
    let mut cpu = Cpu::new(&scene.simulation, PLAYER, cpu_level);
    assert_eq!(foreman_arm_count(&scene), 2);

    while foreman_arm_count(&scene) == 2 && scene.world.tick() < deadline_tick {
        let input = cpu.input(&scene.simulation, &scene.world);
        scene.step(&[input]);
    }
    assert_eq!(foreman_arm_count(&scene), 1);
    assert_eq!(scene.count("Foreman"), 1);

    // Mallet now stands still, and the wait fails unless the Foreman goes on hurting her.
    let damage_before = scene.score(PLAYER).damage_taken;
    scene.wait_until(|scene| scene.score(PLAYER).damage_taken > damage_before + 15.0);
    scene.assert_no_faults();
}

#[test]
fn a_rollback_in_mid_fight_gives_the_same_hash() {
    for boss in ["Foreman", "Wyrm"] {
        let seed = 2;
        let mut reference = start_fight(boss, seed);
        let mut rolled_back = start_fight(boss, seed);
        // These two have different seeds, so the predictions are wrong.
        let mut real_player = Masher::new(5);
        let mut predicted_player = Masher::new(6);
        // In each round, one match plays 8 predicted ticks and undoes them. Both then play 15 real
        // ones.
        for _ in 0..100 {
            let saved = rolled_back.world.clone();
            for _ in 0..8 {
                rolled_back.step(&[predicted_player.input()]);
            }
            rolled_back.world.clone_from(&saved);

            for _ in 0..15 {
                let input = real_player.input();
                reference.step(&[input]);
                rolled_back.step(&[input]);
            }
            let tick = reference.world.tick();
            assert_eq!(rolled_back.world_hash(), reference.world_hash(), "{boss} on tick {tick}");
        }
        // The match must have had some fighting in it, or it tested little.
        assert!(reference.hit_count() > 3);
        reference.assert_no_faults();
    }
}

/// Lists the kind of each part that the wyrm is built from.
fn wyrm_parts(seed: u64) -> Vec<&'static str> {
    let mut scene = start_fight("Wyrm", seed);
    // The wyrm needs time to grow, as each of its segments spawns the next.
    scene.wait(120);
    let parts = scene.simulation.entities(&scene.world).filter(|entity| entity.parent().is_some());
    parts.map(|part| PROGRAM.kind_name(part.kind())).collect()
}

#[test]
fn each_seed_builds_its_own_wyrm() {
    let seed = 3;
    assert_eq!(wyrm_parts(seed), wyrm_parts(seed));

    let seed_count = 8;
    let distinct_wyrms: BTreeSet<_> = (0..seed_count).map(wyrm_parts).collect();
    assert_eq!(distinct_wyrms.len() as u64, seed_count);
}
