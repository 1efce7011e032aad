//! The predicted world of an online match, which GGRS saves, restores and advances.

use std::collections::VecDeque;

use ggrs::GgrsRequest;
use passframe_runtime::{Event, Input, Simulation, World, WorldView};
use passframe_session::{MAX_PREDICTED_TICKS, RollbackEvent};

use crate::transport::Seat;

/// How many ticks of inputs are kept before the newest. The confirmed world, which replays them, is
/// never that far behind.
const INPUT_HISTORY_TICKS: usize = 2 * MAX_PREDICTED_TICKS;

/// The types that GGRS works with.
pub(crate) struct GgrsConfig;

impl ggrs::Config for GgrsConfig {
    type Input = Input;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = World;
    type Address = Seat;
}

/// A world that runs ahead of the confirmed inputs, and can be rolled back.
pub(crate) struct Prediction {
    simulation: Simulation,
    world: World,
    /// The events of the tick that was simulated last.
    events: Vec<Event>,
    /// The highest tick that has ever been simulated. Ticks up to it are resimulations.
    furthest_tick: u32,
    /// Every player's input for each of the last few ticks, ending with the tick that `world` is
    /// on.
    input_history: VecDeque<Vec<Input>>,
    pub(crate) rollback_count: u32,
}

impl Prediction {
    pub(crate) fn new(simulation: Simulation) -> Prediction {
        Prediction {
            world: simulation.new_world(),
            simulation,
            events: Vec::new(),
            furthest_tick: 0,
            input_history: VecDeque::new(),
            rollback_count: 0,
        }
    }

    pub(super) fn view(&self) -> WorldView<'_> {
        WorldView { simulation: &self.simulation, world: &self.world }
    }

    pub(super) fn tick(&self) -> u32 {
        self.world.tick()
    }

    /// Carries out one of GGRS's requests, and reports any rollback or step to `on_event`.
    pub(crate) fn handle_request(
        &mut self,
        request: GgrsRequest<GgrsConfig>,
        on_event: &mut impl FnMut(RollbackEvent),
    ) {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let hash = self.simulation.sync_hash(&self.world);
                cell.save(frame, Some(self.world.clone()), Some(hash.into()));
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                self.roll_back(&cell.data().expect("GGRS loads only what it has saved"));
                on_event(RollbackEvent::RolledBack(self.tick()));
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                self.step(inputs.into_iter().map(|(input, _status)| input).collect());
                if self.tick() > self.furthest_tick {
                    self.furthest_tick = self.tick();
                    on_event(RollbackEvent::Advanced(self.view(), &self.events));
                } else {
                    on_event(RollbackEvent::Resimulated(self.view(), &self.events));
                }
            }
        }
    }

    fn roll_back(&mut self, saved: &World) {
        let undone_ticks = (self.tick() - saved.tick()) as usize;
        self.world.clone_from(saved);
        self.input_history.truncate(self.input_history.len() - undone_ticks);
        self.rollback_count += 1;
    }

    fn step(&mut self, inputs: Vec<Input>) {
        self.simulation.step(&mut self.world, &inputs).clone_into(&mut self.events);
        if self.input_history.len() > INPUT_HISTORY_TICKS {
            self.input_history.pop_front();
        }
        self.input_history.push_back(inputs);
    }

    /// The inputs that led from a tick to the next. The tick must be in the input history.
    pub(super) fn inputs_after(&self, tick: u32) -> &[Input] {
        let ticks_ago = (self.tick() - tick) as usize;
        &self.input_history[self.input_history.len() - ticks_ago]
    }
}
