//! The stereo buffer into which voices are mixed, and the mastering that makes it a sound.

use passframe_media::Sound;

use super::voice::Voice;
use super::{SAMPLE_RATE, SAMPLES_PER_SECOND};

/// The amplitude that no mastered sample exceeds, about 1 dB below full scale.
const PEAK_CEILING: f32 = 0.89;

/// A circular stereo buffer. A voice that runs past the end wraps round to the start, so the result
/// loops seamlessly.
pub(crate) struct MixBuffer {
    samples: Vec<[f32; 2]>,
    /// A tune repeats a few notes many times, so each different voice is rendered only once.
    voice_cache: Vec<RenderedVoice>,
}

struct RenderedVoice {
    /// The voice with a gain of 1 and no panning, since those are applied as it is mixed.
    voice: Voice,
    samples: Vec<f32>,
}

impl MixBuffer {
    /// Makes a buffer of silence.
    pub(crate) fn new(seconds: f32) -> MixBuffer {
        MixBuffer { samples: vec![[0.0; 2]; to_samples(seconds)], voice_cache: Vec::new() }
    }

    /// Mixes in a voice, with constant-power panning.
    pub(crate) fn add(&mut self, start_seconds: f32, voice: Voice) {
        let cache_index = self.render_cached(voice.gain(1.0).pan(0.0));
        let left_gain = (1.0 - voice.pan).sqrt() * voice.gain;
        let right_gain = (1.0 + voice.pan).sqrt() * voice.gain;
        let start = to_samples(start_seconds);
        let length = self.samples.len();
        for (offset, sample) in self.voice_cache[cache_index].samples.iter().enumerate() {
            let [left, right] = &mut self.samples[(start + offset) % length];
            *left += sample * left_gain;
            *right += sample * right_gain;
        }
    }

    /// Renders a voice unless it is cached, and returns its index in the cache.
    fn render_cached(&mut self, voice: Voice) -> usize {
        if let Some(index) = self.voice_cache.iter().position(|cached| cached.voice == voice) {
            return index;
        }
        self.voice_cache.push(RenderedVoice { voice, samples: voice.render() });
        self.voice_cache.len() - 1
    }

    /// Normalises the mix to a loudness, as [`loudness_db`] measures it, and soft-clips its peaks.
    pub(crate) fn master(self, target_db: f32) -> Sound {
        let mut samples = self.samples;
        // Soft clipping takes a little loudness away, which the second round gives back.
        for _ in 0..2 {
            let gain = 10.0_f32.powf((target_db - loudness_db(&samples)) / 20.0) / PEAK_CEILING;
            for sample in samples.as_flattened_mut() {
                *sample = (*sample * gain).tanh() * PEAK_CEILING;
            }
        }
        Sound { sample_rate: SAMPLE_RATE, samples }
    }
}

fn to_samples(seconds: f32) -> usize {
    (seconds * SAMPLES_PER_SECOND).round() as usize
}

/// The mean power of a sound's loudest tenth of a second, in decibels relative to full scale.
pub(crate) fn loudness_db(samples: &[[f32; 2]]) -> f32 {
    // The window slides in blocks of a hundredth of a second.
    const BLOCK_SAMPLES: usize = SAMPLE_RATE as usize / 100;
    const WINDOW_BLOCKS: usize = 10;
    const CHANNELS: usize = 2;

    let mut block_energies: Vec<f32> = samples.chunks(BLOCK_SAMPLES).map(energy).collect();
    if block_energies.len() < WINDOW_BLOCKS {
        block_energies.resize(WINDOW_BLOCKS, 0.0);
    }
    let window_energies = block_energies.windows(WINDOW_BLOCKS).map(|window| window.iter().sum());
    let max_energy = window_energies.fold(0.0, f32::max);
    let mean_power = max_energy / (CHANNELS * WINDOW_BLOCKS * BLOCK_SAMPLES) as f32;
    10.0 * mean_power.log10()
}

fn energy(samples: &[[f32; 2]]) -> f32 {
    samples.as_flattened().iter().map(|sample| sample * sample).sum()
}
