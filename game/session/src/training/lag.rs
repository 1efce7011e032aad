//! Training as it would feel online: the player's presses are held back, and the dummy's come late.
//!
//! The match itself stays true, and so do its meter and its combo. Only what is shown is a guess.

use std::collections::VecDeque;

use passframe_runtime::{Event, Input, Simulation, TICKS_PER_SECOND, World, WorldView};

use super::{DUMMY, PLAYER};
use crate::RollbackEvent;

/// There and back, in milliseconds.
pub const PING_CHOICES_MS: [u32; 6] = [0, 50, 100, 150, 200, 300];

pub struct LagSimulator {
    held_back: VecDeque<Input>,
    /// Ticks by which the dummy's presses are late, after its own delay.
    lateness: usize,
    /// The true worlds from the last whose inputs have all arrived, each with the inputs that led to it.
    truth: VecDeque<(World, [Input; 2])>,
    simulation: Simulation,
    shown: World,
    events: Vec<Event>,
}

impl LagSimulator {
    /// `delay` is in ticks.
    pub fn new(simulation: Simulation, now: &World, ping: u32, delay: u8) -> LagSimulator {
        let one_way = (ping * TICKS_PER_SECOND).div_ceil(2000) as usize;
        LagSimulator {
            held_back: vec![Input::default(); delay.into()].into(),
            lateness: one_way.saturating_sub(delay.into()),
            truth: [(now.clone(), <_>::default())].into(),
            simulation,
            shown: now.clone(),
            events: Vec::new(),
        }
    }

    pub fn view(&self) -> WorldView<'_> {
        WorldView { simulation: &self.simulation, world: &self.shown }
    }

    /// Gives the one that counts now.
    pub fn delay_input(&mut self, input: Input) -> Input {
        self.held_back.push_back(input);
        self.held_back.pop_front().unwrap_or(input)
    }

    /// Takes in a true tick. It plays again from the last that was sure, guessing that the dummy goes on
    /// as it last did.
    pub fn update(
        &mut self,
        truth: WorldView,
        events: &[Event],
        mut watch: impl FnMut(RollbackEvent),
    ) {
        let inputs = [PLAYER, DUMMY].map(|port| truth.simulation.input(truth.world, port));
        self.truth.push_back((truth.world.clone(), inputs));
        let has_news = self.truth.len() > self.lateness + 1;
        let heard = self.truth[usize::from(has_news)].1[DUMMY];
        self.shown.clone_from(&self.truth[0].0);
        watch(RollbackEvent::RolledBack(self.shown.tick()));
        for (_, inputs) in self.truth.iter().skip(1) {
            self.simulation
                .step(&mut self.shown, &[inputs[PLAYER], heard])
                .clone_into(&mut self.events);
            let beat = if self.shown.tick() == truth.world.tick() {
                RollbackEvent::Advanced
            } else {
                RollbackEvent::Resimulated
            };
            watch(beat(self.view(), &self.events));
        }
        self.truth.drain(..usize::from(has_news));
        watch(RollbackEvent::Confirmed(truth, events));
    }
}
