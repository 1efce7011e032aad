//! Passframe's audio: a match's events go in, and a mix comes out. Nothing here can affect play.
//!
//! - `synth` is a small synthesiser, with which `standard_sounds` and `music` make every built-in
//!   sound while the game runs.
//! - `bank` holds those sounds and the decoded sound files of each package (a compiled moveset),
//!   ready to play. `error` says why a file could not be decoded.
//! - `mixer` plays sounds and music through the Kira library, at the player's `volumes`.

// Tests may use the disk and the clock directly.
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types))]

mod bank;
mod error;
mod mixer;
mod music;
mod standard_sounds;
mod synth;
#[cfg(test)]
mod tests;
mod volumes;

pub use bank::SoundBank;
pub use error::Error;
pub use mixer::{Announcement, MenuSound, Mixer, RENDER_TUNE};
pub use music::RESULTS_MUSIC;
pub use volumes::{MAX_VOLUME, Volumes};
