//! IMA and Microsoft ADPCM, as WAV files hold them: blocks that each start with the decoder's state
//! for every channel, and go on with 4 bits a sample. The last block may be short.
//!
//! The Symphonia crate's decoders are not used, since they overflow on damaged blocks, and ignore a
//! file's own coefficients.

use super::DAMAGED;
use crate::MediaResult;
use crate::reader::Reader;

/// The samples of each channel.
pub(super) type Channels = Vec<Vec<i16>>;

const IMA_STEPS: [i32; 89] = [
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66,
    73, 80, 88, 97, 107, 118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449,
    494, 544, 598, 658, 724, 796, 876, 963, 1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272,
    2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484, 7132, 7845, 8630, 9493,
    10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
];

/// How far each magnitude moves the index into [`IMA_STEPS`].
const IMA_INDEX_CHANGES: [isize; 8] = [-1, -1, -1, -1, 2, 4, 6, 8];

/// The factor that each code multiplies the step by, in 256ths.
const MICROSOFT_STEP_FACTORS: [i64; 16] =
    [230, 230, 230, 230, 307, 409, 512, 614, 768, 614, 512, 409, 307, 230, 230, 230];

/// The weights of the last sample and of the one before it, in 256ths. A file can add to these.
pub(super) const MICROSOFT_PREDICTORS: [[i16; 2]; 7] =
    [[256, 0], [512, -256], [0, 0], [192, 64], [240, 0], [460, -208], [392, -232]];

/// The bytes of each channel's state at the start of a block. IMA's holds one sample, and
/// Microsoft's two.
const IMA_HEADER_BYTES: usize = 4;
const MICROSOFT_HEADER_BYTES: usize = 7;

/// In an IMA block, the channels take turns to have a word of this many bytes.
const IMA_WORD_BYTES: usize = 4;

fn saturate(sample: i64) -> i16 {
    sample.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

/// Counts the samples of one channel in an IMA block of this size.
pub(super) fn ima_sample_count(bytes: usize, channels: usize) -> usize {
    let Some(body_bytes) = bytes.checked_sub(IMA_HEADER_BYTES * channels) else { return 0 };
    if channels == 1 {
        return 1 + body_bytes * 2;
    }
    // A round of words that is not whole is of no use.
    let rounds = body_bytes / (IMA_WORD_BYTES * channels);
    1 + rounds * IMA_WORD_BYTES * 2
}

pub(super) fn decode_ima(block: &[u8], channels: usize) -> MediaResult<Channels> {
    let mut header = Reader::new(block, DAMAGED);
    let words = block.get(IMA_HEADER_BYTES * channels..).ok_or(DAMAGED)?.chunks(IMA_WORD_BYTES);
    let mut decoded = Vec::new();
    for channel in 0..channels {
        let mut sample = header.i16()?;
        let mut index = usize::from(header.u8()?);
        header.skip(1)?;
        let mut samples = vec![sample];
        let bytes = words.clone().skip(channel).step_by(channels).flatten();
        for code in bytes.flat_map(|byte| [byte & 0xf, byte >> 4]) {
            let step = *IMA_STEPS.get(index).ok_or(DAMAGED)?;
            sample = saturate(i64::from(sample) + ima_difference(code, step));
            samples.push(sample);
            index = index.saturating_add_signed(IMA_INDEX_CHANGES[usize::from(code & 7)]);
            index = index.min(IMA_STEPS.len() - 1);
        }
        decoded.push(samples);
    }
    Ok(decoded)
}

/// Returns the change in the sample for a code, which is a sign bit and a magnitude of 3 bits.
fn ima_difference(code: u8, step: i32) -> i64 {
    let mut magnitude = step >> 3;
    for bit in 0..3 {
        if code >> bit & 1 != 0 {
            magnitude += step >> (2 - bit);
        }
    }
    i64::from(if code & 8 != 0 { -magnitude } else { magnitude })
}

/// Counts the samples of one channel in a Microsoft block of this size.
pub(super) fn microsoft_sample_count(bytes: usize, channels: usize) -> usize {
    let Some(body_bytes) = bytes.checked_sub(MICROSOFT_HEADER_BYTES * channels) else { return 0 };
    2 + body_bytes * 2 / channels
}

pub(super) fn decode_microsoft(
    block: &[u8],
    channels: usize,
    predictors: &[[i16; 2]],
) -> MediaResult<Channels> {
    let mut reader = Reader::new(block, DAMAGED);
    let predictor_indexes = reader.take(channels)?;
    let mut read_per_channel =
        || (0..channels).map(|_| reader.i16()).collect::<MediaResult<Vec<_>>>();
    let steps = read_per_channel()?;
    let second_samples = read_per_channel()?;
    let first_samples = read_per_channel()?;
    let body = reader.rest();

    let mut decoded = Vec::new();
    for channel in 0..channels {
        let weights =
            predictors.get(usize::from(predictor_indexes[channel])).ok_or(DAMAGED)?.map(i64::from);
        let mut step = i64::from(steps[channel]);
        let mut samples = vec![first_samples[channel], second_samples[channel]];
        for nibble in (channel..body.len() * 2).step_by(channels) {
            let code = if nibble % 2 == 0 { body[nibble / 2] >> 4 } else { body[nibble / 2] & 0xf };
            // A code is a 4-bit number in two's complement.
            let signed_code = i64::from(code) - if code < 8 { 0 } else { 16 };
            let last = i64::from(samples[samples.len() - 1]);
            let before_last = i64::from(samples[samples.len() - 2]);
            let predicted = (last * weights[0] + before_last * weights[1]) >> 8;
            samples.push(saturate(predicted + signed_code * step));
            step = (step * MICROSOFT_STEP_FACTORS[usize::from(code)]) >> 8;
            step = step.clamp(16, i32::MAX.into());
        }
        decoded.push(samples);
    }
    Ok(decoded)
}
