//! Reading WAV and Ogg Vorbis files, and writing them again without their metadata.
//!
//! `ogg` reads Ogg Vorbis. `wav` reads WAV, whose chunks `riff` finds and whose samples `pcm` and
//! `adpcm` decode. `stereo` mixes either to two channels.

mod adpcm;
mod ogg;
mod pcm;
mod riff;
mod stereo;
mod wav;

use crate::unsupported::wrong_format_error;
use crate::{Budget, MediaResult};

/// A decoded sound, in stereo.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sound {
    /// The samples in a second.
    pub sample_rate: u32,
    /// The left and right values of each sample, from -1 to 1.
    pub samples: Vec<[f32; 2]>,
}

/// The audio of a file, still encoded, without its tags or anything else that is never heard.
pub struct SoundFile<'a>(Container<'a>);

enum Container<'a> {
    Wav(wav::Wav<'a>),
    Ogg(ogg::Ogg),
}

const DAMAGED: &str = "is not a WAV file or an Ogg Vorbis file, or is damaged";

/// How far into a file its audio can start. Some taggers put an ID3 tag in front of it.
const MAX_PREFIX_BYTES: usize = 1 << 20;

impl Sound {
    pub fn read(bytes: &[u8], budget: &mut Budget) -> MediaResult<Sound> {
        SoundFile::parse(bytes)?.decode(budget)
    }
}

impl<'a> SoundFile<'a> {
    /// Checks that a file is whole and has a known encoding. It decodes nothing, so it is quick.
    pub fn parse(bytes: &'a [u8]) -> MediaResult<SoundFile<'a>> {
        for start in 0..bytes.len().min(MAX_PREFIX_BYTES) {
            let file = &bytes[start..];
            if riff::is_start(file) {
                return Ok(SoundFile(Container::Wav(wav::Wav::parse(file)?)));
            }
            if ogg::is_start(file) {
                return Ok(SoundFile(Container::Ogg(ogg::Ogg::parse(file)?)));
            }
        }
        Err(wrong_format_error(bytes, "WAV or Ogg Vorbis").unwrap_or(DAMAGED.into()))
    }

    /// Returns the number of samples in one channel, going by the file's headers.
    pub fn sample_count(&self) -> u64 {
        match &self.0 {
            Container::Wav(wav) => wav.sample_count() as u64,
            Container::Ogg(ogg) => ogg.sample_count(),
        }
    }

    pub fn decode(&self, budget: &mut Budget) -> MediaResult<Sound> {
        let sound = match &self.0 {
            Container::Wav(wav) => wav.decode(budget)?,
            Container::Ogg(ogg) => ogg.decode(budget)?,
        };
        if sound.samples.is_empty() { Err("has no sound in it".into()) } else { Ok(sound) }
    }

    /// Returns the extension, with its dot, for the file that [`SoundFile::to_bytes`] writes.
    pub fn extension(&self) -> &'static str {
        match self.0 {
            Container::Wav(_) => ".wav",
            Container::Ogg(_) => ".ogg",
        }
    }

    /// Writes a file with this audio alone. It keeps its encoding, so it sounds the same and is no
    /// larger.
    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.0 {
            Container::Wav(wav) => wav.to_bytes(),
            Container::Ogg(ogg) => ogg.to_bytes(),
        }
    }
}

fn check_sample_rate(rate: u32) -> MediaResult<u32> {
    const MIN_RATE: u32 = 1000;
    const MAX_RATE: u32 = 768_000;
    if !(MIN_RATE..=MAX_RATE).contains(&rate) {
        return Err(format!(
            "has a sample rate of {rate} Hz, which must be from {MIN_RATE} to {MAX_RATE}"
        ));
    }
    Ok(rate)
}
