//! Playing one match, with its CPU players and its recording, whether or not anyone is watching.
//!
//! A *port* is a player's index in the match.

use std::cmp::Reverse;

use passframe_cpu::Cpu;
use passframe_runtime::{Event, Input, Outcome, Simulation, World, WorldView};

use crate::match_setup::MatchSetup;
use crate::replay::Replay;
use crate::script_faults::faults;

/// How long play goes on after a match is decided, before its results are shown.
pub const RESULTS_DELAY_TICKS: u32 = 100;

/// A match in progress.
pub struct MatchSession {
    simulation: Simulation,
    world: World,
    /// Each port's CPU player, or `None` for a human.
    cpus: Vec<Option<Cpu>>,
    /// The recording of the match so far.
    pub replay: Replay,
    /// The events of the latest tick.
    pub events: Vec<Event>,
    /// How many times a script has faulted.
    pub fault_count: usize,
    /// For each port, the ticks for which it had stocks left while the match was undecided.
    ticks_survived: Vec<u32>,
}

impl MatchSession {
    pub fn new(setup: MatchSetup) -> MatchSession {
        let simulation = setup.simulation();
        let world = simulation.new_world();
        let mut cpus = Vec::new();
        for (port, level) in setup.cpu_levels.iter().enumerate() {
            cpus.push(level.map(|level| Cpu::new(&simulation, port, level)));
        }
        let ticks_survived = vec![0; setup.player_count()];
        let replay = Replay::new(setup, simulation.hash(&world));
        MatchSession {
            simulation,
            world,
            cpus,
            replay,
            events: Vec::new(),
            fault_count: 0,
            ticks_survived,
        }
    }

    pub fn view(&self) -> WorldView<'_> {
        WorldView { simulation: &self.simulation, world: &self.world }
    }

    /// Plays a tick. CPU players choose their own inputs, and `human_input` is called with each other
    /// port.
    pub fn step(&mut self, human_input: impl Fn(usize) -> Input) {
        let mut inputs = Vec::with_capacity(self.cpus.len());
        for (port, cpu) in self.cpus.iter_mut().enumerate() {
            inputs.push(match cpu {
                Some(cpu) => cpu.input(&self.simulation, &self.world),
                None => human_input(port),
            });
        }
        self.step_with_inputs(&inputs);
    }

    /// Plays a tick with a given input for every port, even for a CPU player's.
    pub fn step_with_inputs(&mut self, inputs: &[Input]) {
        self.simulation.step(&mut self.world, inputs).clone_into(&mut self.events);
        self.replay.record(inputs, self.simulation.hash(&self.world));
        self.replay.record_result(&self.world);
        self.fault_count += faults(&self.events).count();
        if self.world.outcome().is_none() {
            for (port, ticks) in self.ticks_survived.iter_mut().enumerate() {
                if self.simulation.stocks(&self.world, port) > 0 {
                    *ticks += 1;
                }
            }
        }
    }

    /// Plays until the match is decided or reaches `tick_limit`, and calls `on_tick` after each tick.
    /// Only the CPU players press anything.
    pub fn run_to_end(&mut self, tick_limit: u32, mut on_tick: impl FnMut(&MatchSession)) {
        while self.world.outcome().is_none() && self.world.tick() < tick_limit {
            self.step(|_| Input::default());
            on_tick(self);
        }
    }

    /// Returns the ticks that were played before the match was decided, the countdown included.
    pub fn duration_ticks(&self) -> u32 {
        self.ticks_survived.iter().copied().max().unwrap_or(0)
    }

    /// Returns a player's rank in the results. The winner and its allies share rank 1. The others are
    /// ranked by how long they survived, and then by their stocks or points. Equals share a rank.
    pub fn rank(&self, port: usize) -> usize {
        if self.has_won(port) {
            return 1;
        }
        let ports = 0..self.ticks_survived.len();
        let best_losing_rank = if ports.clone().any(|other| self.has_won(other)) { 2 } else { 1 };
        let key = self.ranking_key(port);
        let losers_ahead =
            ports.filter(|&other| !self.has_won(other) && self.ranking_key(other) < key).count();
        best_losing_rank + losers_ahead
    }

    fn has_won(&self, port: usize) -> bool {
        winner(&self.world).is_some_and(|winner| self.simulation.are_allies(winner, port))
    }

    /// Returns a key that sorts the players who did not win, with the best first: by the longest
    /// survival, and then by the fewest falls. In a match for points, each knockout cancels a fall.
    fn ranking_key(&self, port: usize) -> (Reverse<u32>, i64) {
        let score = self.simulation.score(&self.world, port);
        // A limit of 0 stocks means no limit.
        let is_played_for_points = self.simulation.config().rules.stocks == 0;
        let mut deficit = i64::from(score.falls);
        if is_played_for_points {
            deficit -= i64::from(score.kos);
        }
        (Reverse(self.ticks_survived[port]), deficit)
    }
}

/// Returns the winner's port, or `None` if the match is undecided or has ended with no winner.
pub fn winner(world: &World) -> Option<usize> {
    match world.outcome()? {
        Outcome::Winner(port) => Some(port),
        _ => None,
    }
}
