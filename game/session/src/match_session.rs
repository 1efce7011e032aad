//! One match with its CPU players and its recording, whether or not anyone is watching.

use passframe_cpu::Cpu;
use passframe_platform::console::eprint_line;
use passframe_runtime::{Event, EventKind, Fault, Input, Outcome, Simulation, World, WorldView};

use crate::match_setup::MatchSetup;
use crate::replay::Replay;
use crate::text::printable;

/// Ticks from the last knockout to the results.
pub const RESULTS_DELAY_TICKS: u32 = 100;

pub struct MatchSession {
    simulation: Simulation,
    world: World,
    cpus: Vec<Option<Cpu>>,
    /// The match so far.
    pub replay: Replay,
    /// Those of the last tick.
    pub events: Vec<Event>,
    pub fault_count: usize,
    /// The last tick on which each port was still in the match.
    lasted: Vec<u32>,
}

impl MatchSession {
    pub fn new(lineup: MatchSetup) -> MatchSession {
        let simulation = lineup.simulation();
        let world = simulation.new_world();
        let cpus = lineup
            .cpu_levels
            .iter()
            .enumerate()
            .map(|(port, level)| level.map(|level| Cpu::new(&simulation, port, level)));
        let (cpus, lasted) = (cpus.collect(), vec![0; lineup.cpu_levels.len()]);
        let replay = Replay::new(lineup, simulation.hash(&world));
        MatchSession { simulation, world, cpus, replay, events: Vec::new(), fault_count: 0, lasted }
    }

    pub fn view(&self) -> WorldView<'_> {
        WorldView { simulation: &self.simulation, world: &self.world }
    }

    /// `human` gives the input of a port that has no CPU.
    pub fn step(&mut self, human: impl Fn(usize) -> Input) {
        let input = |(port, cpu): (usize, &mut Option<Cpu>)| match cpu {
            Some(cpu) => cpu.input(&self.simulation, &self.world),
            None => human(port),
        };
        let inputs: Vec<_> = self.cpus.iter_mut().enumerate().map(input).collect();
        self.step_with_inputs(&inputs);
    }

    /// Plays a tick with the inputs of every port, a CPU's too.
    pub fn step_with_inputs(&mut self, inputs: &[Input]) {
        self.simulation.step(&mut self.world, inputs).clone_into(&mut self.events);
        self.replay.record(inputs, self.simulation.hash(&self.world));
        self.fault_count += faults(&self.events).count();
        for (port, lasted) in self.lasted.iter_mut().enumerate() {
            *lasted += u32::from(
                self.world.outcome().is_none() && self.simulation.stocks(&self.world, port) > 0,
            );
        }
    }

    /// Plays a match of CPUs to its end or to a tick, and shows it each tick.
    pub fn run_to_end(&mut self, ticks: u32, mut watch: impl FnMut(&MatchSession)) {
        while self.world.outcome().is_none() && self.world.tick() < ticks {
            self.step(|_| Input::default());
            watch(self);
        }
    }

    /// Ticks until it was decided.
    pub fn duration_ticks(&self) -> u32 {
        self.lasted.iter().copied().max().unwrap_or(0)
    }

    /// From 1 for a winner. The rest go by who lasted longer, and then by stocks or by points.
    pub fn rank(&self, port: usize) -> usize {
        let (simulation, world) = (&self.simulation, &self.world);
        let merit = |port| {
            let score = simulation.score(world, port);
            let kos = if simulation.config().rules.stocks == 0 { score.kos } else { 0 };
            match winner(world).is_some_and(|winner| simulation.are_allies(winner, port)) {
                true => None,
                false => {
                    Some((u32::MAX - self.lasted[port], i64::from(score.falls) - i64::from(kos)))
                }
            }
        };
        let mut ahead: Vec<_> =
            (0..self.lasted.len()).map(merit).filter(|&other| other < merit(port)).collect();
        // A winning team takes one place.
        ahead.sort_unstable();
        ahead.dedup_by(|a, b| a.is_none() && b.is_none());
        1 + ahead.len()
    }
}

pub fn winner(world: &World) -> Option<usize> {
    match world.outcome()? {
        Outcome::Winner(port) => Some(port),
        _ => None,
    }
}

/// Those that have been told. Each is told once, since a broken move faults whenever it is used.
#[derive(Default)]
pub struct FaultReporter(Vec<Fault>);

impl FaultReporter {
    /// A peer's package may have any text in its names, and any number of faults.
    pub fn report(&mut self, events: &[Event]) {
        const MOST: usize = 100;
        for fault in faults(events) {
            if self.0.len() < MOST && !self.0.contains(fault) {
                eprint_line(printable(&fault.to_string()));
                self.0.push(fault.clone());
            }
        }
    }
}

pub fn faults(events: &[Event]) -> impl Iterator<Item = &Fault> {
    events.iter().filter_map(|event| match &event.kind {
        EventKind::Fault(fault) => Some(&**fault),
        _ => None,
    })
}
