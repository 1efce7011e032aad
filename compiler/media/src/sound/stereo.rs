//! Mixing any number of channels to left and right.

use std::f32::consts::FRAC_1_SQRT_2;

/// Speakers, as the bits of a WAV file's channel mask. Channels come in the order of their bits.
const FRONT_LEFT: u64 = 0x1;
const FRONT_RIGHT: u64 = 0x2;
const OTHER_LEFT: u64 = 0x10 | 0x40 | 0x200 | 0x1000 | 0x8000;
const OTHER_RIGHT: u64 = 0x20 | 0x80 | 0x400 | 0x4000 | 0x20000;

/// The masks of the usual layouts of speakers.
const LAYOUT_3_0: u64 = 0x7;
const LAYOUT_QUAD: u64 = 0x33;
const LAYOUT_5_0: u64 = 0x37;
const LAYOUT_5_1: u64 = 0x3f;
const LAYOUT_6_1: u64 = 0x70f;
const LAYOUT_7_1: u64 = 0x63f;

/// A matrix that mixes a file's channels to stereo.
pub(super) struct Downmix {
    /// How much of each channel goes to the left and to the right.
    gains: Vec<[f32; 2]>,
}

impl Downmix {
    /// Makes the downmix for the speakers in `mask`. A mask of 0 means the usual layout for that
    /// many channels.
    pub(super) fn new(channels: usize, mask: u64) -> Downmix {
        let mut speakers = match channels {
            1 => return Downmix { gains: vec![[1.0; 2]] },
            2 => FRONT_LEFT | FRONT_RIGHT,
            _ if mask != 0 => mask,
            3 => LAYOUT_3_0,
            4 => LAYOUT_QUAD,
            5 => LAYOUT_5_0,
            6 => LAYOUT_5_1,
            7 => LAYOUT_6_1,
            _ => LAYOUT_7_1,
        };
        let mut gains = Vec::new();
        for _ in 0..channels {
            let lowest_bit = speakers & speakers.wrapping_neg();
            speakers ^= lowest_bit;
            gains.push(speaker_gains(lowest_bit));
        }
        // With every channel at full scale, the louder side is at full scale too.
        let total = |side: usize| gains.iter().map(|gain| gain[side]).sum::<f32>();
        let loudest = total(0).max(total(1));
        Downmix {
            gains: gains.iter().map(|&[left, right]| [left / loudest, right / loudest]).collect(),
        }
    }

    /// Mixes one sample of each channel. A file of floats can hold any number, so each is clamped.
    pub(super) fn mix(&self, samples: impl IntoIterator<Item = f32>) -> [f32; 2] {
        let mut mixed = [0.0; 2];
        for (sample, [left, right]) in samples.into_iter().zip(&self.gains) {
            let sample = if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
            mixed[0] += sample * left;
            mixed[1] += sample * right;
        }
        mixed
    }
}

/// Returns a speaker's gains to the left and to the right. All but the front pair are 3 dB down,
/// and a channel with no side, or no speaker, goes to both.
fn speaker_gains(speaker: u64) -> [f32; 2] {
    match speaker {
        FRONT_LEFT => [1.0, 0.0],
        FRONT_RIGHT => [0.0, 1.0],
        _ if speaker & OTHER_LEFT != 0 => [FRAC_1_SQRT_2, 0.0],
        _ if speaker & OTHER_RIGHT != 0 => [0.0, FRAC_1_SQRT_2],
        _ => [FRAC_1_SQRT_2; 2],
    }
}
