//! The volumes that a player sets.

use kira::Decibels;
use serde::{Deserialize, Serialize};

pub const MAX_VOLUME: u8 = 10;

/// The player's volume settings, each from 0 to [`MAX_VOLUME`]. The fields' names are keys of
/// `settings.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Volumes {
    pub music: u8,
    pub effects: u8,
}

impl Default for Volumes {
    fn default() -> Volumes {
        Volumes { music: MAX_VOLUME, effects: MAX_VOLUME }
    }
}

impl Volumes {
    pub(crate) fn music_gain(self) -> Decibels {
        gain_of(self.music)
    }

    pub(crate) fn effects_gain(self) -> Decibels {
        gain_of(self.effects)
    }
}

/// Converts a volume setting to a gain. Each step down takes off a few decibels, and 0 is silence.
fn gain_of(volume: u8) -> Decibels {
    let fraction = f32::from(volume) / f32::from(MAX_VOLUME);
    // The amplitude is the fraction to the power of 1.5, so half volume is about 9 dB down.
    Decibels((30.0 * fraction.log10()).max(Decibels::SILENCE.0))
}
