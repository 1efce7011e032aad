//! WAV and Ogg Vorbis files.

use std::io::Cursor;

use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use crate::{Budget, Read};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sound {
    /// Samples a second.
    pub rate: u32,
    /// Left and right, from -1 to 1.
    pub samples: Vec<[f32; 2]>,
}

const CUT_SHORT: &str = "is cut short";
const UNKNOWN: &str = "is not a WAV file of plain samples or an Ogg Vorbis file, or is damaged";

fn explain(error: Error) -> &'static str {
    if matches!(error, Error::IoError(_)) { CUT_SHORT } else { UNKNOWN }
}

impl Sound {
    pub fn read(bytes: &[u8], budget: &mut Budget) -> Read<Sound> {
        let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), <_>::default());
        let probe = symphonia::default::get_probe();
        let reader = probe.probe(&<_>::default(), stream, <_>::default(), <_>::default());
        let mut reader = reader.map_err(|_| UNKNOWN)?;
        let track = reader.default_track(TrackType::Audio).ok_or(UNKNOWN)?;
        let (id, promised) = (track.id, track.num_frames);
        let format = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or(UNKNOWN)?;
        let rate = format.sample_rate.filter(|rate| (1000..=384_000).contains(rate));
        let mut sound = Sound { rate: rate.ok_or(UNKNOWN)?, samples: Vec::new() };
        let codecs = symphonia::default::get_codecs();
        let mut decoder = codecs.make_audio_decoder(format, &<_>::default()).map_err(explain)?;

        let mut channels: Vec<Vec<f32>> = Vec::new();
        while let Some(packet) = reader.next_packet().map_err(explain)? {
            if packet.track_id != id {
                continue;
            }
            decoder.decode(&packet).map_err(explain)?.copy_to_vecs_planar(&mut channels);
            let ([left @ right] | [left, right]) = &channels[..] else {
                return Err(format!("has {} channels; save it as mono or stereo", channels.len()));
            };
            budget.spend_samples(left.len())?;
            let sane = |sample: f32| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
            sound.samples.extend(left.iter().zip(right).map(|(&l, &r)| [sane(l), sane(r)]));
        }
        match sound.samples.len() as u64 {
            0 => Err("has no sound in it".into()),
            length if promised.is_some_and(|promised| length < promised) => Err(CUT_SHORT.into()),
            _ => Ok(sound),
        }
    }
}
