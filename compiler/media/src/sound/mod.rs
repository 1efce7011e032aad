//! Reading sound files, and writing them again without their metadata.
//!
//! `ogg`, `mp3` and `flac` read those formats, and `demux` decodes them. `wav` reads WAV, whose
//! chunks `riff` finds and whose samples `pcm` and `adpcm` decode. `stereo` mixes to two channels.

mod adpcm;
mod demux;
mod flac;
mod mp3;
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
    Mp3(mp3::Mp3),
    Flac(flac::Flac),
}

const DAMAGED: &str = "is not a WAV, Ogg Vorbis, MP3 or FLAC file, or is damaged";

/// How far past its ID3 tags a file's audio can start. Some taggers leave padding there.
const MAX_PREFIX_BYTES: usize = 1 << 20;

impl Sound {
    pub fn read(bytes: &[u8], budget: &mut Budget) -> MediaResult<Sound> {
        SoundFile::parse(bytes)?.decode(budget)
    }
}

impl<'a> SoundFile<'a> {
    /// Checks that a file is whole and has a known encoding. It decodes nothing, so it is quick.
    pub fn parse(bytes: &'a [u8]) -> MediaResult<SoundFile<'a>> {
        let bytes = without_id3_tags(bytes);
        for start in 0..bytes.len().min(MAX_PREFIX_BYTES) {
            let file = &bytes[start..];
            if riff::is_start(file) {
                return Ok(SoundFile(Container::Wav(wav::Wav::parse(file)?)));
            }
            if ogg::is_start(file) {
                return Ok(SoundFile(Container::Ogg(ogg::Ogg::parse(file)?)));
            }
            if flac::is_start(file) {
                return Ok(SoundFile(Container::Flac(flac::Flac::parse(file)?)));
            }
            if mp3::is_start(file) {
                return Ok(SoundFile(Container::Mp3(mp3::Mp3::parse(file))));
            }
        }
        Err(wrong_format_error(bytes, "WAV or Ogg Vorbis").unwrap_or(DAMAGED.into()))
    }

    /// Returns the number of samples in one channel, going by the file's headers.
    pub fn sample_count(&self) -> u64 {
        match &self.0 {
            Container::Wav(wav) => wav.sample_count() as u64,
            Container::Ogg(ogg) => ogg.sample_count(),
            Container::Mp3(mp3) => mp3.sample_count(),
            Container::Flac(flac) => flac.sample_count(),
        }
    }

    pub fn decode(&self, budget: &mut Budget) -> MediaResult<Sound> {
        let sound = match &self.0 {
            Container::Wav(wav) => wav.decode(budget)?,
            Container::Ogg(ogg) => ogg.decode(budget)?,
            Container::Mp3(mp3) => mp3.decode(budget)?,
            Container::Flac(flac) => flac.decode(budget)?,
        };
        if sound.samples.is_empty() { Err("has no sound in it".into()) } else { Ok(sound) }
    }

    /// Returns the extension, with its dot, for the file that [`SoundFile::to_bytes`] writes.
    pub fn extension(&self) -> &'static str {
        match self.0 {
            Container::Wav(_) => ".wav",
            Container::Ogg(_) => ".ogg",
            Container::Mp3(_) => ".mp3",
            Container::Flac(_) => ".flac",
        }
    }

    /// Writes a file with this audio alone. It keeps its encoding, so it sounds the same and is no
    /// larger.
    pub fn to_bytes(&self) -> Vec<u8> {
        match &self.0 {
            Container::Wav(wav) => wav.to_bytes(),
            Container::Ogg(ogg) => ogg.to_bytes(),
            Container::Mp3(mp3) => mp3.to_bytes(),
            Container::Flac(flac) => flac.to_bytes(),
        }
    }
}

/// Skips the ID3v2 tags at the start of a file, whose cover art could be mistaken for audio.
fn without_id3_tags(mut bytes: &[u8]) -> &[u8] {
    while let Some(([b'I', b'D', b'3', _, _, _, size @ ..], body)) = bytes.split_first_chunk::<10>()
    {
        // The size has seven bits in each of its four bytes.
        let length = size.iter().fold(0, |length, &byte| length << 7 | usize::from(byte & 0x7f));
        let Some(rest) = body.get(length..) else { break };
        bytes = rest;
    }
    bytes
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
