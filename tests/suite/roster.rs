//! What every bundled fighter must have, and short CPU matches. `benches/cpu.rs` plays the long
//! ones.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::support::MAX_WORLD_BYTES;
use passframe_cpu::Cpu;
use passframe_frames::{Stance, form_summaries, slot_names};
use passframe_runtime::{Button, Input, Kind, MatchConfig, Program, TICKS_PER_SECOND};
use passframe_tests::{
    Contender, Masher, Scene, four_player_match, library_fighter, play_duel, roster,
};

use crate::support::seed_count;

/// Lists the roster without the template fighter.
fn bundled_fighters() -> impl Iterator<Item = (Arc<Program>, Kind)> {
    roster().take(passframe_movesets::fighters().count())
}

/// Checks that a fighter describes each of its moves, and gives each an animation that is neither
/// inherited nor shared. The dodges can use the library's animations, and the running grabs the
/// standing one's.
fn assert_moves_are_complete(program: &Arc<Program>, fighter: Kind) {
    let name = program.kind_name(fighter);
    let library_animations = &program.rig(library_fighter(program)).animations;
    let mut moves = form_summaries(program, fighter).moves.remove(&fighter).unwrap();
    moves.retain(|summary| slot_names().any(|name| name == summary.name));
    assert_eq!(moves.len(), slot_names().count(), "{name}");

    let mut used_animations = BTreeSet::new();
    for summary in moves {
        let context = format!("{name}'s {}", summary.name);
        assert!(summary.description.is_some(), "{context} has no description");
        let is_exempt = ["AirDodge", "DashGrab", "PivotGrab"].contains(&summary.name.as_str());
        if summary.stance == Stance::Shielding || is_exempt {
            continue;
        }
        let animation = program.animation(fighter, summary.subaction.as_ref().unwrap()).unwrap();
        let is_inherited = library_animations.iter().any(|other| std::ptr::eq(&**other, animation));
        assert!(!is_inherited, "{context} has the library's animation");
        let is_first_use = used_animations.insert(&animation.name);
        assert!(is_first_use, "{context} shares its animation");
    }
}

#[test]
fn each_fighter_has_its_own_moves_three_extra_costumes_and_a_victory_loop() {
    for (program, fighter) in bundled_fighters() {
        assert_moves_are_complete(&program, fighter);

        let name = program.kind_name(fighter);
        let palettes = program.rig(fighter).palettes.keys();
        let costume_count = palettes.filter(|palette| palette.starts_with("costume_")).count();
        assert!(costume_count >= 3, "{name}");
        assert!(program.animation(fighter, "Victory").unwrap().looping, "{name}");
    }
}

#[test]
fn no_buttons_make_a_fighter_fault() {
    let stage_names: Vec<_> = passframe_stages::names().collect();
    for ((program, fighter), stage_name) in bundled_fighters().zip(stage_names.iter().cycle()) {
        let mut config =
            MatchConfig::new(passframe_stages::bundled(stage_name).unwrap(), [fighter; 4]);
        // No stocks means no limit, so the match never ends.
        config.rules.stocks = 0;
        let mut scene = Scene::new(program, config);
        let mut mashers = [1, 2, 3, 4].map(Masher::new);

        for _ in 0..seed_count(30) * 100 {
            scene.step(&mashers.each_mut().map(Masher::input));
        }

        scene.assert_no_faults();
        assert!(scene.hit_count() > 0);
    }
}

#[test]
fn a_middling_cpu_beats_random_input_with_any_fighter_and_does_not_fall_by_itself() {
    // Each even seed picks the next stage.
    for ((program, fighter), seed) in roster().zip((0..).step_by(2)) {
        let stocks = 1;
        let duel =
            play_duel(&program, fighter, [Contender::Level(5), Contender::Random], stocks, seed);
        assert_eq!(duel.winner, Some(0), "{}", program.kind_name(fighter));
        assert_eq!(duel.faults, 0, "{}", program.kind_name(fighter));
    }
}

/// Two grabs on one tick cancel each other, and leave both fighters where they were. The rival
/// shields, which invites a grab, and then presses grab whenever the CPU does.
#[test]
fn a_cpu_whose_grabs_keep_being_cancelled_tries_something_else() {
    let deadline = 20 * TICKS_PER_SECOND;
    let port = 0;
    let level = 9;
    let mut grabber_count = 0;
    for (program, fighter) in roster() {
        let name = program.kind_name(fighter);
        let mut scene = Scene::duel(program.clone(), [fighter; 2], 26.0);
        let mut cpu = Cpu::new(&scene.simulation, port, level);
        let mut has_grabbed = false;
        while scene.simulation.score(&scene.world, port).damage_dealt == 0.0 {
            assert!(scene.world.tick() < deadline, "the CPU stalls as {name}");
            let cpu_input = cpu.input(&scene.simulation, &scene.world);
            let grabs = cpu_input.holds(Button::Grab);
            has_grabbed |= grabs;
            let grab = grabs.then_some(Button::Grab);
            let shield = (!has_grabbed).then_some(Button::Shield);
            scene.step(&[cpu_input, Input::holding(grab.into_iter().chain(shield))]);
        }
        grabber_count += usize::from(has_grabbed);
    }
    assert!(grabber_count > 0, "no CPU tried a grab");
}

/// Records two seconds of a level 9 CPU's input. Its rival stands still, and from `jump_tick` on,
/// if there is one, holds jump.
fn cpu_inputs(program: &Arc<Program>, fighter: Kind, jump_tick: Option<u32>) -> Vec<Input> {
    let mut scene = Scene::duel(program.clone(), [fighter; 2], 300.0);
    let port = 0;
    let level = 9;
    let mut cpu = Cpu::new(&scene.simulation, port, level);
    let mut inputs = Vec::new();
    for tick in 0..2 * TICKS_PER_SECOND {
        let cpu_input = cpu.input(&scene.simulation, &scene.world);
        let rival_jumps = jump_tick.is_some_and(|jump_tick| tick >= jump_tick);
        let rival_input =
            if rival_jumps { Input::holding([Button::Jump]) } else { Input::default() };
        scene.step(&[cpu_input, rival_input]);
        inputs.push(cpu_input);
    }
    inputs
}

#[test]
fn a_cpu_cannot_answer_what_a_person_could_not_yet_have_seen() {
    let (program, fighter) = roster().next().unwrap();
    let against_standing = cpu_inputs(&program, fighter, None);
    let jump_tick = 20;
    let against_jumping = cpu_inputs(&program, fighter, Some(jump_tick));
    // The CPU does react to the jump, but not within its reaction time, which is 12 ticks.
    let reaction_tick = jump_tick as usize + 12;
    assert!(against_standing != against_jumping);
    assert_eq!(against_standing[..reaction_tick], against_jumping[..reaction_tick]);
}

#[test]
fn a_four_player_world_fits_in_32_kb_and_its_ticks_allocate_nothing() {
    let stage_names = ["islet", "quarry"].into_iter().cycle();
    for (name, stage_name) in passframe_movesets::fighters().zip(stage_names) {
        let mut simulation = four_player_match([name; 4], stage_name);
        let mut world = simulation.new_world();
        let mut mashers = [0, 1, 2, 3].map(Masher::new);
        while world.outcome().is_none() && world.tick() < 3000 {
            let inputs = mashers.each_mut().map(Masher::input);
            let allocations = allocation_counter::measure(|| {
                simulation.step(&mut world, &inputs);
            });
            assert_eq!(allocations.count_total, 0, "{name}, tick {}", world.tick());
            assert!(world.size_in_bytes() <= MAX_WORLD_BYTES, "{name}: {}", world.size_in_bytes());
        }
    }
}

#[test]
fn no_two_fighters_share_startup_and_damage_on_more_than_two_normals() {
    // The slots start with the jab, the tilts, the dash attack, the smash attacks and the aerials.
    let normals: Vec<_> = slot_names().take_while(|&name| name != "NeutralSpecial").collect();
    let mut fighters = Vec::new();
    for (program, fighter) in bundled_fighters() {
        let data = passframe_frames::measure(&program, fighter).unwrap();
        let moves = data.moves.iter().filter(|data| normals.contains(&data.name.as_str()));
        let figures: Vec<_> =
            moves.map(|data| (data.name.clone(), data.startup, data.damage)).collect();
        assert_eq!(figures.len(), normals.len(), "{}", data.fighter);
        // A late direction replaces a move after its first two frames, so those must not hit.
        assert!(figures.iter().all(|(_, startup, _)| *startup > Some(2)), "{}", data.fighter);
        fighters.push((data.fighter, figures));
    }
    for (index, (name, figures)) in fighters.iter().enumerate() {
        for (other_name, others) in &fighters[..index] {
            let shared: Vec<_> = figures.iter().filter(|it| others.contains(it)).collect();
            assert!(shared.len() <= 2, "{name} and {other_name} share {shared:?}");
        }
    }
}
