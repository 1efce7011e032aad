//! Playing a replay back, and seeking in it.

use passframe_runtime::{Event, Simulation, World, WorldView};

use super::{Replay, Summary};
use crate::logs::RecentLogs;

/// The ticks between two snapshots. A seek into what has been played replays fewer than this many.
const SNAPSHOT_INTERVAL_TICKS: u32 = 300;

/// A replay that is being played.
pub struct Playback {
    pub replay: Replay,
    simulation: Simulation,
    world: World,
    pub logs: RecentLogs,
    /// The state at tick 0, and at each multiple of the interval that playback has reached.
    snapshots: Vec<Snapshot>,
    /// The events of the latest tick.
    pub events: Vec<Event>,
    /// The first tick whose hash differed from the recorded one.
    pub desync_tick: Option<u32>,
}

struct Snapshot {
    world: World,
    logs: RecentLogs,
}

impl Playback {
    pub fn new(replay: Replay) -> Playback {
        let simulation = replay.setup.simulation();
        let world = simulation.new_world();
        let logs = RecentLogs::default();
        let snapshots = vec![Snapshot { world: world.clone(), logs: logs.clone() }];
        Playback {
            replay,
            simulation,
            world,
            logs,
            snapshots,
            events: Vec::new(),
            desync_tick: None,
        }
    }

    pub fn view(&self) -> WorldView<'_> {
        WorldView { simulation: &self.simulation, world: &self.world }
    }

    /// Plays the next tick, or returns false if the replay has ended.
    pub fn step(&mut self) -> bool {
        let tick = self.world.tick() + 1;
        if tick > self.replay.ticks() {
            return false;
        }
        let inputs = self.replay.inputs_after(tick - 1);
        self.simulation.step(&mut self.world, inputs).clone_into(&mut self.events);
        self.logs.record(&self.events);
        if !self.replay.matches_hash(tick, self.simulation.hash(&self.world)) {
            self.desync_tick.get_or_insert(tick);
        }
        let next_snapshot_tick = self.snapshots.len() as u32 * SNAPSHOT_INTERVAL_TICKS;
        if tick == next_snapshot_tick {
            self.snapshots.push(Snapshot { world: self.world.clone(), logs: self.logs.clone() });
        }
        true
    }

    /// Plays on for some ticks, and returns the replay's summary once its end has been reached. This is
    /// for a file that has no summary of its own.
    pub fn search_for_summary(&mut self, ticks: u32) -> Option<Summary> {
        if (0..ticks).all(|_| self.step()) {
            return None;
        }
        self.replay.record_result(&self.world);
        Some(self.replay.summary())
    }

    /// Goes forward or back to a tick, or to the end if the replay is shorter.
    pub fn seek(&mut self, tick: u32) {
        let index = ((tick / SNAPSHOT_INTERVAL_TICKS) as usize).min(self.snapshots.len() - 1);
        self.world.clone_from(&self.snapshots[index].world);
        self.logs.clone_from(&self.snapshots[index].logs);
        while self.world.tick() < tick {
            if !self.step() {
                break;
            }
        }
    }
}
