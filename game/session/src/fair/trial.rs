//! The trial: playing a fighter with random inputs under the rules, to see which limits act on it.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use glam::vec2;
use passframe_runtime::fair::{Clamps, Limit};
use passframe_runtime::sandbox::{BLAST_ZONE, plain_stage};
use passframe_runtime::{
    Button, Event, EventKind, Fault, Input, Kind, MatchConfig, Program, Simulation, SpawnPoint,
    World,
};

const FIGHTER: usize = 0;
const PARTNER: usize = 1;

/// The fighter first presses nothing for this long, so that it stays alive while its timers run.
const IDLE_TICKS: u32 = 1_500;
/// The length of the whole trial, which is ten minutes of play.
const TRIAL_TICKS: u32 = 36_000;
/// The trial ends early once scripts have done this many instructions' worth of work.
const MAX_WORK: u64 = 300_000_000;

/// The fewest ticks between two searches for the line behind one limit.
const BLAME_INTERVAL: u32 = 600;
const MAX_LINES_PER_LIMIT: usize = 4;

/// A limit that has acted on the fighter, and the line that is to blame.
#[derive(PartialEq)]
pub(super) struct Sighting {
    pub(super) limit: Limit,
    pub(super) line: Option<BlamedLine>,
    /// The variables and the builtins that could be to blame.
    pub(super) causes: &'static [&'static str],
}

#[derive(PartialEq)]
pub(super) struct BlamedLine {
    pub(super) file: String,
    pub(super) line: u32,
    pub(super) word: &'static str,
}

/// What a trial has seen.
#[derive(Default)]
pub(super) struct Trial {
    pub(super) sightings: Vec<Sighting>,
    /// The first fault in which the fighter's player ran out of work.
    pub(super) work_fault: Option<Fault>,
    pub(super) ticks: u32,
    pub(super) ticks_out_of_work: u32,
}

impl Trial {
    /// Plays a fighter against a partner from the standard library.
    pub(super) fn play(program: &Arc<Program>, fighter: Kind, clamps: Clamps) -> Trial {
        let partner = program.library_kind("Fighter").unwrap_or(fighter);
        let mut stage = plain_stage(BLAST_ZONE);
        stage.spawn_points = vec![
            SpawnPoint::new(vec2(-150.0, 0.0), false),
            SpawnPoint::new(vec2(150.0, 0.0), true),
        ];
        let mut config = MatchConfig::new(stage, [fighter, partner]);
        config.rules.stocks = 0;
        config.rules.fair_play = Some(clamps);
        let mut simulation =
            Simulation::new(program.clone(), config).expect("two fighters fit the plain stage");
        simulation.remember_ops();
        let mut world = simulation.new_world();

        let mut trial = Trial::default();
        let mut players = [FIGHTER, PARTNER].map(RandomPlayer::new);
        let mut events = Vec::new();
        // Finding a line reads the whole program, so each limit is traced only now and then.
        let mut next_blame_ticks = BTreeMap::new();
        while trial.ticks < TRIAL_TICKS && simulation.work_done() < MAX_WORK {
            let mut inputs = players.each_mut().map(|player| player.input(&simulation, &world));
            if trial.ticks < IDLE_TICKS {
                inputs[FIGHTER] = Input::default();
            }
            simulation.step(&mut world, &inputs).clone_into(&mut events);
            trial.ticks += 1;

            let mut is_out_of_work = false;
            for event in &events {
                match &event.kind {
                    &EventKind::Limited { port: FIGHTER, limit, culprit } => {
                        let next_tick = next_blame_ticks.entry(limit).or_insert(0);
                        if trial.ticks >= *next_tick {
                            *next_tick = trial.ticks + BLAME_INTERVAL;
                            let line = blamed_line(&simulation, event);
                            trial.add_sighting(Sighting {
                                limit,
                                line,
                                causes: limit.causes(culprit),
                            });
                        }
                    }
                    EventKind::Fault(fault) if fault.is_out_of_work() => {
                        is_out_of_work = true;
                        trial.work_fault.get_or_insert_with(|| (**fault).clone());
                    }
                    _ => {}
                }
            }
            trial.ticks_out_of_work += u32::from(is_out_of_work);
        }
        trial
    }

    fn add_sighting(&mut self, sighting: Sighting) {
        let same_limit = self.sightings.iter().filter(|other| other.limit == sighting.limit);
        if same_limit.count() < MAX_LINES_PER_LIMIT && !self.sightings.contains(&sighting) {
            self.sightings.push(sighting);
        }
    }
}

fn blamed_line(simulation: &Simulation, event: &Event) -> Option<BlamedLine> {
    let source = simulation.blame(event)?;
    Some(BlamedLine { file: source.file.into(), line: source.line, word: source.word })
}

/// A player who presses buttons at random, but stays on the stage and near the opponent.
struct RandomPlayer {
    port: usize,
    random: Rng,
    held: Input,
    ticks_left: u32,
}

impl RandomPlayer {
    fn new(port: usize) -> RandomPlayer {
        RandomPlayer {
            port,
            random: Rng::with_seed(port as u64),
            held: Input::default(),
            ticks_left: 0,
        }
    }

    fn input(&mut self, simulation: &Simulation, world: &World) -> Input {
        if self.ticks_left == 0 {
            let x_of = |port| simulation.fighter(world, port).map_or(0.0, |one| one.position().x);
            self.choose(x_of(self.port), x_of(1 - self.port));
        }
        self.ticks_left -= 1;
        // The buttons come up for a tick, so that the next choice is a new press.
        if self.ticks_left == 0 { Input::default() } else { self.held }
    }

    fn choose(&mut self, x: f32, opponent_x: f32) {
        const NEAR_THE_EDGE: f32 = 150.0;
        const FAR_APART: f32 = 30.0;
        /// About how fast a fighter dashes, in pixels a tick.
        const TOP_SPEED: f32 = 6.0;
        const ACTIONS: [Button; 9] = [
            Button::Attack,
            Button::Attack,
            Button::Strong,
            Button::Special,
            Button::Special,
            Button::Jump,
            Button::Shield,
            Button::Grab,
            Button::Taunt,
        ];
        // Random numbers are drawn as `u8` and `u32`, since a `usize` differs between platforms.
        let random = &mut self.random;
        let target_x = if x.abs() > NEAR_THE_EDGE { 0.0 } else { opponent_x };
        let (toward, away) = if target_x > x {
            (Button::Right, Button::Left)
        } else {
            (Button::Left, Button::Right)
        };
        self.ticks_left = random.u32(3..25);
        let distance = (target_x - x).abs();
        // A move is tried from far away now and then, which shows how far it reaches.
        if distance > FAR_APART && random.u8(..5) > 0 {
            self.ticks_left = 2 + ((distance - FAR_APART) / TOP_SPEED) as u32 % 30;
            self.held = Input::holding([toward]);
            return;
        }

        // Backing off first lets the next moves be tried from farther still.
        if x.abs() < NEAR_THE_EDGE / 2.0 && random.u8(..12) == 0 {
            self.ticks_left = 16;
            self.held = Input::holding([away]);
            return;
        }

        let action = ACTIONS[usize::from(random.u8(..ACTIONS.len() as u8))];
        let direction = match random.u8(..8) {
            0 | 1 => Some(toward),
            2 => Some(away),
            3 => Some(Button::Up),
            4 => Some(Button::Down),
            _ => None,
        };
        self.held = Input::holding([action].into_iter().chain(direction));
        // A long hold shows charged moves, and hovering that never ends.
        let is_sideways = direction == Some(toward) || direction == Some(away);
        if self.port == FIGHTER && !is_sideways && random.u8(..60) == 0 {
            self.ticks_left = random.u32(60..800);
        }
    }
}
