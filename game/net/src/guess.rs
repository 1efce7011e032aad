//! The world that an online match shows, which does as GGRS asks.

use std::collections::VecDeque;

use ggrs::GgrsRequest;
use passframe_runtime::{Event, Input, Simulation, World, WorldView};
use passframe_session::{MAX_PREDICTED_TICKS, RollbackEvent};

use super::link::Seat;

pub(super) struct Brawl;

impl ggrs::Config for Brawl {
    type Input = Input;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = World;
    type Address = Seat;
}

pub(super) struct Guess {
    simulation: Simulation,
    world: World,
    events: Vec<Event>,
    latest: u32,
    /// Those that led to the last few ticks, up to `world`'s.
    inputs: VecDeque<Vec<Input>>,
    pub(super) rollbacks: u32,
}

impl Guess {
    pub(super) fn new(simulation: Simulation) -> Guess {
        let (world, (events, inputs)) = (simulation.new_world(), Default::default());
        Guess { simulation, world, events, latest: 0, inputs, rollbacks: 0 }
    }

    pub(super) fn now(&self) -> WorldView<'_> {
        WorldView { simulation: &self.simulation, world: &self.world }
    }

    pub(super) fn obey(
        &mut self,
        request: GgrsRequest<Brawl>,
        watch: &mut impl FnMut(RollbackEvent),
    ) {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let hash = self.simulation.sync_hash(&self.world);
                cell.save(frame, Some(self.world.clone()), Some(hash.into()));
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                let from = self.world.tick();
                self.world.clone_from(&cell.data().expect("GGRS loads only what it has saved"));
                self.inputs.truncate(self.inputs.len() - (from - self.world.tick()) as usize);
                self.rollbacks += 1;
                watch(RollbackEvent::RolledBack(self.world.tick()));
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                let inputs: Vec<_> = inputs.into_iter().map(|input| input.0).collect();
                self.simulation.step(&mut self.world, &inputs).clone_into(&mut self.events);
                self.inputs.drain(..self.inputs.len().saturating_sub(2 * MAX_PREDICTED_TICKS));
                self.inputs.push_back(inputs);
                let beat = if self.world.tick() > self.latest {
                    RollbackEvent::Advanced
                } else {
                    RollbackEvent::Resimulated
                };
                self.latest = self.latest.max(self.world.tick());
                watch(beat(self.now(), &self.events));
            }
        }
    }

    /// Those that led from one of the last few ticks to the next.
    pub(super) fn inputs_after(&self, tick: u32) -> &[Input] {
        &self.inputs[self.inputs.len() - (self.world.tick() - tick) as usize]
    }
}
