//! The sound bank: every sound that a program can name, ready to play.
//!
//! A program is linked from units: the standard library, and then each package, which is a compiled
//! moveset. Each unit has its own names for sounds.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use kira::Frame;
use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};
use passframe_media::{Budget, Format, Sound};
use passframe_runtime::Program;
use passframe_runtime::builtins::STANDARD_SOUNDS;

use crate::error::Error;
use crate::standard_sounds;

/// The library is the first unit of every program, and the standard sounds count as its own.
pub(crate) const LIBRARY_UNIT: usize = 0;

type SoundsByName = BTreeMap<String, StaticSoundData>;

/// The standard sounds are synthesised once, and every bank shares their samples.
static STANDARD: LazyLock<SoundsByName> = LazyLock::new(|| {
    let mut sounds = SoundsByName::new();
    for &name in STANDARD_SOUNDS {
        if let Some(sound) = standard_sounds::synthesize(name) {
            sounds.insert(name.into(), to_sound_data(sound));
        }
    }
    sounds
});

/// The decoded sounds of a program. The default bank has only the standard sounds.
pub struct SoundBank {
    /// The sounds of each of the program's units: the library, and then each package.
    units: Vec<SoundsByName>,
}

impl Default for SoundBank {
    fn default() -> SoundBank {
        SoundBank { units: vec![STANDARD.clone()] }
    }
}

impl SoundBank {
    /// Decodes a program's sound files. That can fail although the compiler checks them, because a
    /// package may have come from anywhere.
    pub fn load(program: &Program) -> Result<SoundBank, Error> {
        let mut bank = SoundBank::default();
        bank.units.resize(program.media().len(), SoundsByName::new());
        for (sounds, media) in bank.units.iter_mut().zip(program.media()) {
            // All of a unit's files share one limit on what is decoded.
            let mut budget = Budget::default();
            for (file, bytes) in &media.files {
                if let Some((Format::Sound, name)) = Format::from_path(file) {
                    let sound = Sound::read(bytes, &mut budget)
                        .map_err(|reason| Error { file: file.clone(), reason })?;
                    sounds.insert(name.into(), to_sound_data(sound));
                }
            }
        }
        Ok(bank)
    }

    /// Looks for a sound among a unit's own, and then among the library's.
    pub(crate) fn find(&self, unit: usize, name: &str) -> Option<&StaticSoundData> {
        self.units[unit].get(name).or_else(|| self.units[LIBRARY_UNIT].get(name))
    }
}

/// Converts a sound to the form that Kira plays.
pub(crate) fn to_sound_data(sound: Sound) -> StaticSoundData {
    StaticSoundData {
        sample_rate: sound.sample_rate,
        frames: sound.samples.into_iter().map(|[left, right]| Frame::new(left, right)).collect(),
        settings: StaticSoundSettings::default(),
        slice: None,
    }
}
