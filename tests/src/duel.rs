//! Whole matches between CPU players and the simple baseline players that they must beat.

use std::sync::Arc;

use passframe_compiler::Moveset;
use passframe_cpu::Cpu;
use passframe_runtime::{
    Button, EventKind, Input, Kind, MatchConfig, Outcome, Program, Score, Simulation, World,
};

use crate::{
    LIBRARY, MATCH_TICK_LIMIT, Masher, build_with, bundled_moveset, library_fighter, link,
};

/// The level of the CPU that takes over when a [`Contender::Repeats`] has to recover.
const RECOVERY_CPU_LEVEL: u8 = 9;

// These distances, in pixels, steer a `Contender::Repeats`.

/// A fighter in the air counts as off the stage when it is farther than this from the middle.
const OFF_STAGE_X: f32 = 190.0;
/// A fighter does not approach its rival if that would take it this far from the middle.
const APPROACH_LIMIT_X: f32 = 180.0;
/// How far ahead of itself a fighter checks [`APPROACH_LIMIT_X`].
const LOOK_AHEAD: f32 = 20.0;
/// How near a fighter comes before it uses its neutral special.
const SPECIAL_RANGE: f32 = 220.0;
/// How near a fighter comes before it uses any other move.
const MELEE_RANGE: f32 = 48.0;

/// The player on one side of a duel.
#[derive(Clone, Copy, Debug)]
pub enum Contender {
    /// A CPU of this level.
    Level(u8),
    /// A [`Masher`].
    Random,
    /// A player who approaches its rival and presses these buttons again and again, with `Right`
    /// standing for "toward the rival". A CPU recovers for it, so it loses only by its one move.
    Repeats(&'static [Button]),
}

/// How a duel went.
pub struct DuelResult {
    /// The index of the contender who won, or `None` for a draw.
    pub winner: Option<usize>,
    pub scores: [Score; 2],
    pub ticks: u32,
    pub faults: usize,
}

/// Links each bundled fighter, and then the template fighter that `passframe new` makes, into a
/// program of its own.
pub fn roster() -> impl Iterator<Item = (Arc<Program>, Kind)> {
    let movesets = passframe_movesets::fighters().map(bundled_moveset).chain([template_moveset()]);
    movesets.map(|moveset| {
        let program = link([&build_with(&moveset, &LIBRARY)]);
        let base = library_fighter(&program);
        // Package 0, the only one, is the moveset.
        let fighter = program.kinds(0).find(|&kind| program.is_a(kind, base));
        (program, fighter.expect("the moveset has a fighter"))
    })
}

fn template_moveset() -> Moveset {
    let mut moveset = Moveset::new();
    // `include_str!` would fail in `cargo package`, which builds this crate with no other beside
    // it.
    for name in ["fighter.moves", "art.rig"] {
        let path = format!("{}/../game/session/template/{name}", env!("CARGO_MANIFEST_DIR"));
        moveset.add(name, std::fs::read(path).expect("the template can be read"));
    }
    moveset
}

/// Plays a match in which both contenders use the same fighter. The seed also picks the stage and
/// who starts on which side. After eight minutes the match is a draw.
pub fn play_duel(
    program: &Arc<Program>,
    fighter: Kind,
    contenders: [Contender; 2],
    stocks: u8,
    seed: u64,
) -> DuelResult {
    let config = duel_config(fighter, stocks, seed);
    let mut simulation = Simulation::new(program.clone(), config).expect("the match can be played");
    let mut world = simulation.new_world();
    let mut masher = Masher::new(seed);
    let mut cpus = [0, 1].map(|port| match contenders[port] {
        Contender::Level(level) => Cpu::new(&simulation, port, level),
        _ => Cpu::new(&simulation, port, RECOVERY_CPU_LEVEL),
    });

    let mut faults = 0;
    while world.outcome().is_none() && world.tick() < MATCH_TICK_LIMIT {
        let inputs = [0, 1].map(|port| match contenders[port] {
            Contender::Level(_) => cpus[port].input(&simulation, &world),
            Contender::Random => masher.input(),
            Contender::Repeats(buttons) => repeater_input(&simulation, &world, port, buttons)
                .unwrap_or_else(|| cpus[port].input(&simulation, &world)),
        });
        let events = simulation.step(&mut world, &inputs);
        faults += events.iter().filter(|event| matches!(event.kind, EventKind::Fault(_))).count();
    }

    let winner = match world.outcome() {
        Some(Outcome::Winner(port)) => Some(port),
        _ => None,
    };
    let scores = [simulation.score(&world, 0), simulation.score(&world, 1)];
    DuelResult { winner, scores, ticks: world.tick(), faults }
}

/// Configures a duel. Each pair of seeds plays one stage from both sides, and the next pair plays
/// the next stage.
fn duel_config(fighter: Kind, stocks: u8, seed: u64) -> MatchConfig {
    let stage_names: Vec<_> = passframe_stages::names().collect();
    let stage_name = stage_names[seed as usize / 2 % stage_names.len()];
    let stage = passframe_stages::bundled(stage_name).expect("the stage is bundled");
    let mut config = MatchConfig::new(stage, [fighter; 2]);
    config.seed = seed;
    config.rules.stocks = stocks;
    // On an odd seed, the two ports swap spawn points.
    config.players.rotate_left(seed as usize % 2);
    config
}

/// Chooses the input of a [`Contender::Repeats`]. Returns `None` when a CPU should play this tick
/// instead: when either fighter is out of play, or this one is off the stage, holding a victim,
/// hanging or knocked down.
fn repeater_input(
    simulation: &Simulation,
    world: &World,
    port: usize,
    buttons: &[Button],
) -> Option<Input> {
    let fighter = simulation.fighter(world, port)?;
    let rival = simulation.fighter(world, 1 - port)?;
    let x = fighter.position().x;
    let is_off_stage = x.abs() > OFF_STAGE_X && !fighter.on_ground();
    if is_off_stage || matches!(fighter.action(), Some("Holding" | "Hang" | "Knockdown")) {
        return None;
    }

    let to_rival = rival.position().x - x;
    let forward = if to_rival < 0.0 { Button::Left } else { Button::Right };
    let range = if buttons == [Button::Special] { SPECIAL_RANGE } else { MELEE_RANGE };
    let is_out_of_range = to_rival.abs() > range;
    let can_approach = (x + to_rival.signum() * LOOK_AHEAD).abs() < APPROACH_LIMIT_X;
    let must_turn = fighter.on_ground() && fighter.facing() * to_rival < 0.0;
    if (is_out_of_range && can_approach) || must_turn {
        return Some(Input::holding([forward]));
    }

    // The buttons are released on every other tick, so that each press is a new one.
    if world.tick().is_multiple_of(2) {
        return Some(Input::default());
    }
    let held = buttons.iter().map(|&button| if button == Button::Right { forward } else { button });
    Some(Input::holding(held))
}
