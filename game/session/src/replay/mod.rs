//! Replays: recording a match, storing it in a file, and playing it back.
//!
//! `file` is the stored format, `folder` is the player's collection, `summary` describes a replay in a
//! list, and `playback` plays and seeks. A *port* is a player's index in the match.

mod file;
mod folder;
mod playback;
mod summary;

pub use folder::{delete_saved, export_saved, label_of, list_saved, rename_saved, save_to_folder};
use passframe_runtime::{Input, TICKS_PER_SECOND, World};
pub use playback::Playback;
pub use summary::Summary;

use crate::match_setup::MatchSetup;

/// The longest recording, which is four hours. The rest of a longer match is left out.
const MAX_TICKS: u32 = 4 * 60 * 60 * TICKS_PER_SECOND;

/// A recorded match: its setup, every input, and checksums that show whether it still plays the same.
#[derive(Clone)]
pub struct Replay {
    pub setup: MatchSetup,
    /// Every port's input for the first tick, then every port's for the second, and so on.
    inputs: Vec<Input>,
    /// The [`checksum`] of the world after each tick, for finding the first tick that differs.
    checksums: Vec<u16>,
    /// The whole hash of the world after the last tick.
    pub hash: u64,
    /// How the match ended, if it did. A file of version 1 does not say.
    result: Option<String>,
    /// A sentence on the art and sound that the replay's file shares with others, if any was not found.
    pub missing_media: Option<String>,
}

impl Replay {
    /// Starts a recording. `initial_hash` is the hash of the world before the first tick.
    pub(crate) fn new(setup: MatchSetup, initial_hash: u64) -> Replay {
        Replay {
            setup,
            inputs: Vec::new(),
            checksums: Vec::new(),
            hash: initial_hash,
            result: None,
            missing_media: None,
        }
    }

    /// Adds a tick, given each port's input and the hash of the world after it.
    pub(crate) fn record(&mut self, inputs: &[Input], hash: u64) {
        if self.ticks() < MAX_TICKS {
            self.inputs.extend_from_slice(inputs);
            self.checksums.push(checksum(hash));
            self.hash = hash;
        }
    }

    /// Notes how the match has ended, if it has.
    pub(crate) fn record_result(&mut self, world: &World) {
        if self.result.is_none() {
            self.result = summary::describe_result(&self.setup, world);
        }
    }

    /// Lists a port's inputs up to a tick from the newest back, each with the ticks for which it was held.
    pub fn input_history(&self, port: usize, tick: u32) -> impl Iterator<Item = (Input, u32)> {
        let mut inputs = (0..tick).rev().map(move |tick| self.inputs_after(tick)[port]).peekable();
        std::iter::from_fn(move || {
            let input = inputs.next()?;
            let mut held_ticks = 1;
            while inputs.next_if(|earlier| earlier.buttons().eq(input.buttons())).is_some() {
                held_ticks += 1;
            }
            Some((input, held_ticks))
        })
    }

    /// Returns how many ticks have been recorded.
    pub fn ticks(&self) -> u32 {
        self.checksums.len() as u32
    }

    /// Returns each port's input for the step from `tick` to the next.
    pub fn inputs_after(&self, tick: u32) -> &[Input] {
        let player_count = self.setup.player_count();
        let start = tick as usize * player_count;
        &self.inputs[start..start + player_count]
    }

    /// Whether the hash of the world after a tick, counted from 1, agrees with the recording.
    fn matches_hash(&self, tick: u32, hash: u64) -> bool {
        if tick == self.ticks() {
            hash == self.hash
        } else {
            checksum(hash) == self.checksums[tick as usize - 1]
        }
    }
}

/// Folds a world's hash into 16 bits, which is small enough to store for every tick.
fn checksum(hash: u64) -> u16 {
    ((hash >> 48) ^ (hash >> 32) ^ (hash >> 16) ^ hash) as u16
}
