//! MP3 files. Their frames are picked out from among their tags here, and Symphonia decodes those.

use symphonia::default::formats::MpaReader;

use super::demux::{self, BadPackets};
use super::{DAMAGED, Sound};
use crate::{Budget, MediaResult};

/// The bit rates of Layer III by their index in a frame's header, in kilobits a second.
const MPEG_1_BIT_RATES: [usize; 14] =
    [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG_2_BIT_RATES: [usize; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
/// The sample rates of MPEG-1. Those of MPEG-2 are half as high, and those of MPEG-2.5 a quarter.
const MPEG_1_SAMPLE_RATES: [usize; 3] = [44_100, 48_000, 32_000];

/// Other data can look like a frame by chance, so audio starts only where this many follow one another.
const FRAMES_TO_START: usize = 3;

/// The audio of an MP3 file.
pub(super) struct Mp3 {
    /// The frames, one after another.
    bytes: Vec<u8>,
    sample_count: u64,
}

struct Frame<'a> {
    bytes: &'a [u8],
    sample_count: usize,
}

/// Lists the whole frames that follow one another from the first byte.
fn frames(bytes: &[u8]) -> impl Iterator<Item = Frame<'_>> {
    let mut rest = bytes;
    std::iter::from_fn(move || {
        let frame = read_frame(rest)?;
        rest = &rest[frame.bytes.len()..];
        Some(frame)
    })
}

fn read_frame(bytes: &[u8]) -> Option<Frame<'_>> {
    /// The eleven bits of the sync word are followed by two for the version, and `01` for Layer III.
    const SYNC_AND_LAYER: u8 = 0b1110_0010;
    const SYNC_AND_LAYER_MASK: u8 = 0b1110_0110;
    let &[0xff, format, rates, ..] = bytes else { return None };
    if format & SYNC_AND_LAYER_MASK != SYNC_AND_LAYER {
        return None;
    }
    let (bit_rates, rate_divisor, sample_count) = match format >> 3 & 0b11 {
        0b11 => (MPEG_1_BIT_RATES, 1, 1152),
        0b10 => (MPEG_2_BIT_RATES, 2, 576),
        0b00 => (MPEG_2_BIT_RATES, 4, 576),
        _ => return None,
    };
    let kilobits = bit_rates.get(usize::from(rates >> 4).checked_sub(1)?)?;
    let sample_rate = MPEG_1_SAMPLE_RATES.get(usize::from(rates >> 2 & 0b11))? / rate_divisor;
    let padding = usize::from(rates >> 1 & 1);
    let length = sample_count / 8 * kilobits * 1000 / sample_rate + padding;
    Some(Frame { bytes: bytes.get(..length)?, sample_count })
}

/// Whether an MP3 file's audio starts at the first byte.
pub(super) fn is_start(bytes: &[u8]) -> bool {
    let mut frame_count = 0;
    let mut length = 0;
    for frame in frames(bytes).take(FRAMES_TO_START) {
        frame_count += 1;
        length += frame.bytes.len();
    }
    frame_count == FRAMES_TO_START || (frame_count > 0 && length == bytes.len())
}

impl Mp3 {
    /// Collects each run of frames. What lies between them is a tag, or damage that players skip too.
    pub(super) fn parse(mut rest: &[u8]) -> Mp3 {
        let mut mp3 = Mp3 { bytes: Vec::new(), sample_count: 0 };
        while let Some(start) = (0..rest.len()).find(|&start| is_start(&rest[start..])) {
            rest = &rest[start..];
            for frame in frames(rest) {
                mp3.bytes.extend(frame.bytes);
                mp3.sample_count += frame.sample_count as u64;
                rest = &rest[frame.bytes.len()..];
            }
        }
        mp3
    }

    pub(super) fn sample_count(&self) -> u64 {
        self.sample_count
    }

    pub(super) fn decode(&self, budget: &mut Budget) -> MediaResult<Sound> {
        let reader = MpaReader::try_new(demux::stream(&self.bytes), <_>::default());
        demux::decode(reader.map_err(|_| DAMAGED)?, BadPackets::Skip, budget)
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        self.bytes.clone()
    }
}
