//! Every sound that a program can name, ready to play.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use kira::Frame;
use kira::sound::static_sound::StaticSoundData;
use passframe_media::{Budget, Format, Sound};
use passframe_runtime::Program;
use passframe_runtime::builtins::STANDARD_SOUNDS;

use crate::error::Error;

/// The library's, and then each package's.
pub struct SoundBank(Vec<BTreeMap<String, StaticSoundData>>);

pub(super) fn data(Sound { sample_rate: rate, samples }: Sound) -> StaticSoundData {
    let frames = samples.into_iter().map(|[left, right]| Frame::new(left, right)).collect();
    StaticSoundData { sample_rate: rate, frames, settings: <_>::default(), slice: None }
}

/// The standard sounds alone. They are made once.
impl Default for SoundBank {
    fn default() -> SoundBank {
        static STANDARD: LazyLock<BTreeMap<String, StaticSoundData>> = LazyLock::new(|| {
            STANDARD_SOUNDS
                .iter()
                .filter_map(|&name| Some((name.into(), data(super::effects::make(name)?))))
                .collect()
        });
        SoundBank(vec![STANDARD.clone()])
    }
}

impl SoundBank {
    /// The compiler has checked a moveset's files, but a package may have come from anywhere.
    pub fn load(program: &Program) -> Result<SoundBank, Error> {
        let SoundBank(mut units) = SoundBank::default();
        units.resize(program.media().len(), BTreeMap::new());
        for (sounds, media) in units.iter_mut().zip(program.media()) {
            let mut budget = Budget::default();
            for (file, bytes) in &media.files {
                if let Some((Format::Sound, name)) = Format::from_path(file) {
                    let sound = Sound::read(bytes, &mut budget)
                        .map_err(|reason| Error { file: file.clone(), reason })?;
                    sounds.insert(name.into(), data(sound));
                }
            }
        }
        Ok(SoundBank(units))
    }

    /// A unit's own comes before the library's.
    pub(super) fn find(&self, unit: usize, name: &str) -> Option<&StaticSoundData> {
        [unit, 0].into_iter().find_map(|unit| self.0[unit].get(name))
    }
}
