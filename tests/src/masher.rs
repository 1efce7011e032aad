//! Seeded random input.

use fastrand::Rng;
use passframe_runtime::{Button, Input};

/// A player who presses buttons at random, and holds each for a while.
pub struct Masher {
    random: Rng,
    held: Vec<Button>,
}

impl Masher {
    pub fn new(seed: u64) -> Masher {
        Masher { random: Rng::with_seed(seed), held: Vec::new() }
    }

    /// Returns the next tick's input. Each held button is released with a chance of 1 in 10, and
    /// then a button is pressed with a chance of 1 in 5.
    pub fn input(&mut self) -> Input {
        self.held.retain(|_| self.random.u8(..10) > 0);
        if self.random.u8(..5) == 0 {
            let button = self.random.choice(Button::ALL).expect("there are buttons");
            self.held.push(*button);
        }
        Input::holding(self.held.iter().copied())
    }
}

/// Four mashers, one for each port, whose seeds all come from one.
pub struct FourMashers([Masher; 4]);

impl FourMashers {
    pub fn new(seed: u64) -> FourMashers {
        FourMashers([0, 1, 2, 3].map(|port| Masher::new(seed * 4 + port)))
    }

    pub fn inputs(&mut self) -> [Input; 4] {
        self.0.each_mut().map(Masher::input)
    }
}
