//! Tests that measure audio samples, with no sound device.

mod matches;
mod mixer;
mod synthesis;

use crate::synth::SAMPLE_RATE;

const SAMPLES_PER_TICK: usize = SAMPLE_RATE as usize / 60;

/// The greatest amplitude in either channel.
fn peak(samples: &[[f32; 2]]) -> f32 {
    samples.as_flattened().iter().map(|sample| sample.abs()).fold(0.0, f32::max)
}
