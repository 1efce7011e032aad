//! A recorded match: what it started from, every input, and hashes to tell if it still plays the same.

mod file;
mod folder;
mod player;

pub use folder::{list_saved, save_to_folder};
use passframe_runtime::{Input, TICKS_PER_SECOND};
pub use player::Playback;

use crate::MatchSetup;

/// Four hours. The rest of a longer match is not recorded.
pub const MOST_TICKS: u32 = 4 * 60 * 60 * TICKS_PER_SECOND;

#[derive(Clone)]
pub struct Replay {
    pub setup: MatchSetup,
    /// Tick by tick, in order of port.
    inputs: Vec<Input>,
    /// A little of the hash after each tick, which is enough to find the first that differs.
    checks: Vec<u16>,
    /// After the last tick.
    pub hash: u64,
}

fn check(hash: u64) -> u16 {
    (hash >> 48 ^ hash >> 32 ^ hash >> 16 ^ hash) as u16
}

impl Replay {
    pub fn new(lineup: MatchSetup, hash: u64) -> Replay {
        Replay { setup: lineup, inputs: Vec::new(), checks: Vec::new(), hash }
    }

    pub fn record(&mut self, inputs: &[Input], hash: u64) {
        if self.ticks() < MOST_TICKS {
            self.inputs.extend_from_slice(inputs);
            self.checks.push(check(hash));
            self.hash = hash;
        }
    }

    pub fn ticks(&self) -> u32 {
        self.checks.len() as u32
    }

    /// Those that lead from a tick to the next.
    pub fn inputs_after(&self, tick: u32) -> &[Input] {
        let ports = self.setup.cpu_levels.len();
        &self.inputs[tick as usize * ports..][..ports]
    }

    fn agrees(&self, tick: u32, hash: u64) -> bool {
        if tick == self.ticks() {
            hash == self.hash
        } else {
            check(hash) == self.checks[tick as usize - 1]
        }
    }
}
