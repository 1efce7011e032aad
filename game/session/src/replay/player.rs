//! Playing a replay, forward and back.

use passframe_runtime::{Event, Simulation, World, WorldView};

use super::Replay;

/// Ticks between the worlds that are kept, to seek from.
const MARK: u32 = 300;

pub struct Playback {
    pub replay: Replay,
    simulation: Simulation,
    world: World,
    marks: Vec<World>,
    /// Those of the last tick.
    pub events: Vec<Event>,
    /// The first tick whose hash was not the recorded one.
    pub desync_tick: Option<u32>,
}

impl Playback {
    pub fn new(replay: Replay) -> Playback {
        let simulation = replay.setup.simulation();
        let world = simulation.new_world();
        Playback {
            replay,
            simulation,
            marks: vec![world.clone()],
            world,
            events: Vec::new(),
            desync_tick: None,
        }
    }

    pub fn view(&self) -> WorldView<'_> {
        WorldView { simulation: &self.simulation, world: &self.world }
    }

    /// Gives false at the end.
    pub fn step(&mut self) -> bool {
        let tick = self.world.tick() + 1;
        if tick > self.replay.ticks() {
            return false;
        }
        self.simulation
            .step(&mut self.world, self.replay.inputs_after(tick - 1))
            .clone_into(&mut self.events);
        if !self.replay.agrees(tick, self.simulation.hash(&self.world)) {
            self.desync_tick.get_or_insert(tick);
        }
        if tick == self.marks.len() as u32 * MARK {
            self.marks.push(self.world.clone());
        }
        true
    }

    pub fn seek(&mut self, tick: u32) {
        self.world.clone_from(&self.marks[((tick / MARK) as usize).min(self.marks.len() - 1)]);
        while self.world.tick() < tick && self.step() {}
    }
}
