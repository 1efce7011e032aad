//! What every bundled fighter must have, and short matches of CPUs. `benches/cpu.rs` has the long ones.

use std::collections::BTreeSet;
use std::sync::Arc;

use passframe_cpu::Cpu;
use passframe_frames::{Stance, move_summaries};
use passframe_runtime::{Kind, MatchConfig, Program, TICKS_PER_SECOND};
use passframe_tests::Contender::*;
use passframe_tests::{Duel, Masher, Scene, roster};

fn bundled() -> impl Iterator<Item = (Arc<Program>, Kind)> {
    roster().take(passframe_movesets::fighters().count())
}

#[test]
fn each_fighter_has_an_animation_and_a_description_of_its_own_for_every_attack_and_four_looks() {
    for (program, fighter) in bundled() {
        let (name, library) =
            (program.kind_name(fighter), program.rig(program.library_kind("Fighter").unwrap()));
        let (moves, mut seen) = (move_summaries(&program, fighter), BTreeSet::new());
        assert_eq!(moves.len(), 29, "{name}");
        for each in moves {
            assert!(each.description.is_some(), "{name}'s {}", each.name);
            if each.stance != Stance::Shielding && each.name != "AirDodge" {
                let animation =
                    program.animation(fighter, each.subaction.as_ref().unwrap()).unwrap();
                let is_inherited =
                    library.animations.iter().any(|theirs| std::ptr::eq(&**theirs, animation));
                assert!(seen.insert(&animation.name) && !is_inherited, "{name}'s {}", each.name);
            }
        }
        assert!(
            program
                .rig(fighter)
                .palettes
                .keys()
                .filter(|name| name.starts_with("costume_"))
                .count()
                >= 3,
            "{name}"
        );
        assert!(program.animation(fighter, "Victory").unwrap().looping, "{name}");
    }
}

#[test]
fn no_buttons_make_a_fighter_fault() {
    for ((program, fighter), stage) in
        bundled().zip(Vec::from_iter(passframe_stages::names()).into_iter().cycle())
    {
        let mut config = MatchConfig::new(passframe_stages::bundled(stage).unwrap(), [fighter; 4]);
        config.rules.stocks = 0;
        let (mut scene, mut mashers) = (Scene::new(program, config), [1, 2, 3, 4].map(Masher::new));
        (0..crate::seeds(30) * 100)
            .for_each(|_| scene.step(&mashers.each_mut().map(Masher::input)));
        assert!(scene.faults().is_empty() && !scene.hits().is_empty(), "{:?}", scene.faults());
    }
}

#[test]
fn a_middling_cpu_beats_random_input_with_any_fighter_and_does_not_fall_by_itself() {
    for ((program, fighter), seed) in roster().zip((0..).step_by(2)) {
        let duel = Duel::play(&program, fighter, [Level(5), Random], 1, seed);
        assert_eq!((duel.winner, duel.faults), (Some(0), 0), "{}", program.kind_name(fighter));
    }
}

/// Its rival stands still until a tick and then jumps, or goes on standing.
#[test]
fn a_cpu_cannot_answer_what_a_person_could_not_yet_have_seen() {
    let (program, fighter) = roster().next().unwrap();
    let [calm, startled] = [u32::MAX, 20].map(|jump| {
        let mut scene = Scene::duel(program.clone(), [fighter; 2], 300.0);
        let mut cpu = Cpu::new(&scene.simulation, 0, 9);
        let tick = |tick| {
            let input = cpu.input(&scene.simulation, &scene.world);
            scene.step(&[
                input,
                passframe_runtime::Input::holding(
                    (tick >= jump).then_some(passframe_runtime::Button::Jump),
                ),
            ]);
            input
        };
        (0..2 * TICKS_PER_SECOND).map(tick).collect::<Vec<_>>()
    });
    assert!(calm[..32] == startled[..32] && calm != startled);
}

#[test]
fn a_four_player_world_fits_in_32_kb_and_its_ticks_allocate_nothing() {
    for (name, stage) in passframe_movesets::fighters().zip(["islet", "quarry"].into_iter().cycle())
    {
        let mut simulation = passframe_tests::four_of([name; 4], stage);
        let (mut world, mut mashers) =
            (simulation.new_world(), [0, 1, 2, 3].map(passframe_tests::Masher::new));
        while world.outcome().is_none() && world.tick() < 3000 {
            let inputs = mashers.each_mut().map(passframe_tests::Masher::input);
            let counted = allocation_counter::measure(|| _ = simulation.step(&mut world, &inputs));
            assert_eq!(counted.count_total, 0, "{name}, tick {}", world.tick());
            assert!(world.size_in_bytes() <= 32 << 10, "{name}: {}", world.size_in_bytes());
        }
    }
}
