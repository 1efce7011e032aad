//! Decoding a compressed sound with Symphonia.

use std::io::Cursor;

use symphonia::core::audio::Channels;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

use super::stereo::Downmix;
use super::{DAMAGED, Sound, check_sample_rate};
use crate::{Budget, CUT_SHORT, MediaResult};

/// What to do with a packet that cannot be decoded.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BadPackets {
    Refuse,
    /// A packet can depend on earlier ones, which are gone if the file was cut from a longer one.
    Skip,
}

pub(super) fn stream(bytes: &[u8]) -> MediaSourceStream<'_> {
    MediaSourceStream::new(Box::new(Cursor::new(bytes)), <_>::default())
}

/// Returns the number of samples in one channel, if the file's headers state it.
pub(super) fn stated_sample_count(reader: &impl FormatReader) -> u64 {
    reader.default_track(TrackType::Audio).and_then(|track| track.num_frames).unwrap_or(0)
}

pub(super) fn decode(
    mut reader: impl FormatReader,
    bad_packets: BadPackets,
    budget: &mut Budget,
) -> MediaResult<Sound> {
    let describe_error =
        |error| if matches!(error, Error::IoError(_)) { CUT_SHORT } else { DAMAGED };
    let track = reader.default_track(TrackType::Audio).ok_or(DAMAGED)?;
    let format = track.codec_params.as_ref().and_then(|codec| codec.audio()).ok_or(DAMAGED)?;
    let sample_rate = check_sample_rate(format.sample_rate.ok_or(DAMAGED)?)?;
    let Some(Channels::Positioned(speakers)) = format.channels else {
        return Err("has more than 8 channels; save it as mono or stereo".into());
    };
    let downmix = Downmix::new(speakers.bits().count_ones() as usize, speakers.bits());
    let codecs = symphonia::default::get_codecs();
    let mut decoder = codecs.make_audio_decoder(format, &<_>::default()).map_err(describe_error)?;

    let mut samples = Vec::new();
    let mut channels: Vec<Vec<f32>> = Vec::new();
    while let Some(packet) = reader.next_packet().map_err(describe_error)? {
        // The Vorbis specification allows an empty packet, which has no sound.
        if packet.data.is_empty() {
            continue;
        }
        let decoded = match decoder.decode(&packet) {
            Ok(decoded) => decoded,
            Err(_) if bad_packets == BadPackets::Skip => continue,
            Err(error) => return Err(describe_error(error).into()),
        };
        budget.spend_samples(decoded.frames())?;
        decoded.copy_to_vecs_planar(&mut channels);
        for index in 0..decoded.frames() {
            samples.push(downmix.mix(channels.iter().map(|channel| channel[index])));
        }
    }
    if bad_packets == BadPackets::Refuse && (samples.len() as u64) < stated_sample_count(&reader) {
        return Err(CUT_SHORT.into());
    }
    Ok(Sound { sample_rate, samples })
}
