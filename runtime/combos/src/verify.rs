//! Replaying a result from nothing but what its report says.

use crate::matchup::Matchup;
use crate::playthrough::Playthrough;
use crate::report::{Combo, Loop};

impl Combo {
    /// Whether the demonstration lands the moves as a true combo, and KOs if it is said to.
    pub fn plays_as_reported(&self, matchup: &Matchup) -> bool {
        let is_loop = false;
        let Some(mut playthrough) = Playthrough::of(matchup, &self.demonstration, is_loop) else {
            return false;
        };
        playthrough.moves() == self.moves && (!self.ko || playthrough.ends_in_knockout())
    }
}

impl Loop {
    /// Whether the demonstration lands all its steps as one combo, with the loop's moves among them.
    pub fn plays_as_reported(&self, matchup: &Matchup) -> bool {
        let is_loop = true;
        let Some(playthrough) = Playthrough::of(matchup, &self.demonstration, is_loop) else {
            return false;
        };
        let landed = playthrough.moves();
        landed.len() == self.steps as usize
            && landed.windows(self.moves.len().max(1)).any(|round| round == self.moves)
    }
}
