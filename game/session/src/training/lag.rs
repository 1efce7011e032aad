//! Simulated online lag for training: the player's inputs are delayed, and the dummy's arrive late.
//!
//! The training match itself always has the real inputs, so its frame meter and its combo stay right.
//! Only the world that is shown is predicted and rolled back.

use std::collections::VecDeque;

use passframe_runtime::{Event, Input, Simulation, TICKS_PER_SECOND, World, WorldView};

use super::{DUMMY, PLAYER};
use crate::rollback::RollbackEvent;

/// The round-trip times that the menu offers.
pub const PING_CHOICES_MS: [u32; 6] = [0, 50, 100, 150, 200, 300];

const MS_PER_SECOND: u32 = 1000;

/// A tick of the real match: the world after it, and the inputs that it was played with.
struct RealTick {
    world: World,
    inputs: [Input; 2],
}

/// Shows a match as it would look if the dummy were a remote player.
pub struct LagSimulator {
    /// The player's inputs that are waiting out the input delay, with the oldest first.
    delayed_inputs: VecDeque<Input>,
    /// How late the dummy's inputs arrive: the one-way latency, less the input delay that hides it.
    prediction_ticks: usize,
    /// The latest tick whose inputs have all arrived, and then each tick after it.
    real_ticks: VecDeque<RealTick>,
    simulation: Simulation,
    predicted_world: World,
    /// The events of the latest predicted tick.
    events: Vec<Event>,
}

impl LagSimulator {
    pub fn new(
        simulation: Simulation,
        world: &World,
        ping_ms: u32,
        input_delay_ticks: u8,
    ) -> LagSimulator {
        let one_way_ticks = (ping_ms * TICKS_PER_SECOND).div_ceil(2 * MS_PER_SECOND) as usize;
        let input_delay_ticks = usize::from(input_delay_ticks);
        let first_tick = RealTick { world: world.clone(), inputs: [Input::default(); 2] };
        LagSimulator {
            delayed_inputs: vec![Input::default(); input_delay_ticks].into(),
            prediction_ticks: one_way_ticks.saturating_sub(input_delay_ticks),
            real_ticks: VecDeque::from([first_tick]),
            simulation,
            predicted_world: world.clone(),
            events: Vec::new(),
        }
    }

    /// Returns the predicted world, which is the one to show.
    pub fn view(&self) -> WorldView<'_> {
        WorldView { simulation: &self.simulation, world: &self.predicted_world }
    }

    /// Queues the player's input, and returns the earlier one that takes effect on this tick.
    pub fn delay_input(&mut self, input: Input) -> Input {
        self.delayed_inputs.push_back(input);
        self.delayed_inputs.pop_front().unwrap_or(input)
    }

    /// Takes in a tick of the real match. The shown world is rolled back and played up to that tick,
    /// on the prediction that the dummy keeps holding the latest input that has arrived from it.
    pub fn update(
        &mut self,
        real_view: WorldView,
        real_events: &[Event],
        mut on_event: impl FnMut(RollbackEvent),
    ) {
        let input_of = |port| real_view.simulation.input(real_view.world, port);
        let inputs = [input_of(PLAYER), input_of(DUMMY)];
        self.real_ticks.push_back(RealTick { world: real_view.world.clone(), inputs });

        // The dummy's input for the oldest predicted tick arrives once that tick is old enough.
        let predicted_tick_count = self.real_ticks.len() - 1;
        let has_input_arrived = predicted_tick_count > self.prediction_ticks;
        // Entry 0 is the latest tick that was already known, and entry 1 is the oldest predicted
        // one.
        let latest_known =
            if has_input_arrived { &self.real_ticks[1] } else { &self.real_ticks[0] };
        let dummy_input = latest_known.inputs[DUMMY];

        self.predicted_world.clone_from(&self.real_ticks[0].world);
        on_event(RollbackEvent::RolledBack(self.predicted_world.tick()));
        for real_tick in self.real_ticks.iter().skip(1) {
            let inputs = [real_tick.inputs[PLAYER], dummy_input];
            self.simulation.step(&mut self.predicted_world, &inputs).clone_into(&mut self.events);
            if self.predicted_world.tick() == real_view.world.tick() {
                on_event(RollbackEvent::Advanced(self.view(), &self.events));
            } else {
                on_event(RollbackEvent::Resimulated(self.view(), &self.events));
            }
        }

        if has_input_arrived {
            self.real_ticks.pop_front();
        }
        on_event(RollbackEvent::Confirmed(real_view, real_events));
    }
}
