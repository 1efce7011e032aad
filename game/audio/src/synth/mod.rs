//! A small offline synthesiser. A [`Voice`] is an oscillator, a filter and an envelope, and a
//! [`MixBuffer`] mixes voices into a sound.
//!
//! Frequencies are in hertz, and times in seconds.

mod buffer;
mod filter;
mod oscillator;
mod voice;

pub(crate) use buffer::MixBuffer;
#[cfg(test)]
pub(crate) use buffer::loudness_db;
pub(crate) use oscillator::Waveform;
pub(crate) use voice::{Voice, noise};

pub(crate) const SAMPLE_RATE: u32 = 44_100;
const SAMPLES_PER_SECOND: f32 = SAMPLE_RATE as f32;
