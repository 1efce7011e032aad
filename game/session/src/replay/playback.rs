//! Playing a replay back, and seeking in it.

use passframe_runtime::{Event, Simulation, World, WorldView};

use super::Replay;

/// The ticks between two snapshots. A seek into what has been played replays fewer than this many.
const SNAPSHOT_INTERVAL_TICKS: u32 = 300;

/// A replay that is being played.
pub struct Playback {
    pub replay: Replay,
    simulation: Simulation,
    world: World,
    /// The world at tick 0, and at each multiple of the interval that playback has reached.
    snapshots: Vec<World>,
    /// The events of the latest tick.
    pub events: Vec<Event>,
    /// The first tick whose hash differed from the recorded one.
    pub desync_tick: Option<u32>,
}

impl Playback {
    pub fn new(replay: Replay) -> Playback {
        let simulation = replay.setup.simulation();
        let world = simulation.new_world();
        let snapshots = vec![world.clone()];
        Playback { replay, simulation, world, snapshots, events: Vec::new(), desync_tick: None }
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
        if !self.replay.matches_hash(tick, self.simulation.hash(&self.world)) {
            self.desync_tick.get_or_insert(tick);
        }
        let next_snapshot_tick = self.snapshots.len() as u32 * SNAPSHOT_INTERVAL_TICKS;
        if tick == next_snapshot_tick {
            self.snapshots.push(self.world.clone());
        }
        true
    }

    /// Goes forward or back to a tick, or to the end if the replay is shorter.
    pub fn seek(&mut self, tick: u32) {
        let index = ((tick / SNAPSHOT_INTERVAL_TICKS) as usize).min(self.snapshots.len() - 1);
        self.world.clone_from(&self.snapshots[index]);
        while self.world.tick() < tick {
            if !self.step() {
                break;
            }
        }
    }
}
