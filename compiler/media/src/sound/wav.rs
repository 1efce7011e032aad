//! WAV files: their `fmt ` chunk, and decoding each encoding that it can name.

use std::borrow::Cow;

use oxideav_gsm::{DecoderState, MSGSM_BLOCK_LEN, MSGSM_BLOCK_SAMPLES, UnpackedFrame};

use super::adpcm::{self, Channels};
use super::stereo::Downmix;
use super::{DAMAGED, Sound, check_sample_rate, pcm, riff};
use crate::reader::Reader;
use crate::{Budget, MediaResult};

/// The format tags that start a `fmt ` chunk.
mod tag {
    pub(super) const INTEGER: u16 = 0x01;
    pub(super) const MICROSOFT_ADPCM: u16 = 0x02;
    pub(super) const FLOAT: u16 = 0x03;
    pub(super) const A_LAW: u16 = 0x06;
    pub(super) const MU_LAW: u16 = 0x07;
    pub(super) const IMA_ADPCM: u16 = 0x11;
    pub(super) const GSM: u16 = 0x31;
    pub(super) const MP3: u16 = 0x55;
    /// The real tag starts a GUID further on, after a channel mask.
    pub(super) const EXTENSIBLE: u16 = 0xfffe;
}

/// The bytes that follow the tag in the GUID of an extensible format.
const GUID_TAIL: [u8; 14] = [0, 0, 0, 0, 0x10, 0, 0x80, 0, 0, 0xaa, 0, 0x38, 0x9b, 0x71];

const MAX_CHANNELS: usize = 64;

/// The audio of a WAV file.
pub(super) struct Wav<'a> {
    format: WavFormat,
    /// The encoded samples, little-endian, without any bytes at the end that are too few for a
    /// sample.
    data: Cow<'a, [u8]>,
    /// The number of samples in each channel.
    sample_count: usize,
}

/// The contents of a `fmt ` chunk.
struct WavFormat {
    /// The real format tag, which is never [`tag::EXTENSIBLE`].
    tag: u16,
    encoding: Encoding,
    channels: usize,
    /// A bit for each speaker that has a channel, or 0 for the usual ones.
    channel_mask: u32,
    sample_rate: u32,
    /// The bytes that are decoded together: one sample of each channel, unless the audio is
    /// compressed.
    block_bytes: usize,
}

enum Encoding {
    /// Each sample has this many bytes, and is decoded alone.
    Plain {
        bytes: usize,
        decode: fn(&[u8]) -> f32,
    },
    ImaAdpcm,
    MicrosoftAdpcm {
        predictors: Vec<[i16; 2]>,
    },
    Gsm,
}

impl<'a> Wav<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> MediaResult<Wav<'a>> {
        let chunks = riff::read(bytes)?;
        let header = Reader::new(chunks.format, DAMAGED).big_endian(chunks.is_big_endian);
        let format = WavFormat::parse(header)?;

        let samples_per_block = format.samples_in(format.block_bytes);
        let spare_bytes = chunks.data.len() % format.block_bytes;
        let spare_samples = format.samples_in(spare_bytes);
        let mut sample_count =
            chunks.data.len() / format.block_bytes * samples_per_block + spare_samples;
        let unused_bytes = if spare_samples == 0 { spare_bytes } else { 0 };
        let mut data = Cow::from(&chunks.data[..chunks.data.len() - unused_bytes]);

        // The `fact` chunk states the sample count. One that would cut off more than the padding of
        // the last block is wrong.
        if let Some(fact) = chunks.fact.map(|fact| fact as usize)
            && sample_count.checked_sub(fact).is_some_and(|padding| padding < samples_per_block)
        {
            sample_count = fact;
        }
        if let Encoding::Plain { bytes, .. } = format.encoding
            && chunks.is_big_endian
        {
            for sample in data.to_mut().chunks_exact_mut(bytes) {
                sample.reverse();
            }
        }
        Ok(Wav { format, data, sample_count })
    }

    pub(super) fn sample_count(&self) -> usize {
        self.sample_count
    }

    pub(super) fn decode(&self, budget: &mut Budget) -> MediaResult<Sound> {
        budget.spend_samples(self.sample_count)?;
        let format = &self.format;
        let downmix = Downmix::new(format.channels, format.channel_mask.into());
        let mut samples = Vec::with_capacity(self.sample_count);
        let mut gsm = DecoderState::new();
        for block in self.data.chunks(format.block_bytes) {
            let channels = match &format.encoding {
                Encoding::Plain { bytes, decode } => {
                    samples.push(downmix.mix(block.chunks_exact(*bytes).map(decode)));
                    continue;
                }
                Encoding::ImaAdpcm => adpcm::decode_ima(block, format.channels)?,
                Encoding::MicrosoftAdpcm { predictors } => {
                    adpcm::decode_microsoft(block, format.channels, predictors)?
                }
                Encoding::Gsm => decode_gsm(block, &mut gsm)?,
            };
            for index in 0..format.samples_in(block.len()) {
                let frame = channels.iter().map(|channel| pcm::from_16_bits(channel[index]));
                samples.push(downmix.mix(frame));
            }
        }
        samples.truncate(self.sample_count);
        Ok(Sound { sample_rate: format.sample_rate, samples })
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let format = self.format.to_bytes();
        let fact = (self.sample_count as u32).to_le_bytes();
        match self.format.encoding {
            Encoding::Plain { .. } => riff::write(&[(b"fmt ", &format), (b"data", &self.data)]),
            _ => riff::write(&[(b"fmt ", &format), (b"fact", &fact), (b"data", &self.data)]),
        }
    }
}

/// Decodes a block of two frames of GSM 06.10, in mono.
fn decode_gsm(block: &[u8], decoder: &mut DecoderState) -> MediaResult<Channels> {
    let (first, second) = UnpackedFrame::pair_from_msgsm_block(block).map_err(|_| DAMAGED)?;
    Ok(vec![[decoder.decode_frame(&first), decoder.decode_frame(&second)].concat()])
}

impl WavFormat {
    fn parse(mut header: Reader) -> MediaResult<WavFormat> {
        let mut tag = header.u16()?;
        let channels = usize::from(header.u16()?);
        let sample_rate = check_sample_rate(header.u32()?)?;
        let _bytes_per_second = header.u32()?;
        let block_align = usize::from(header.u16()?);
        let bits = usize::from(header.u16()?);
        if !(1..=MAX_CHANNELS).contains(&channels) {
            return Err(format!("has {channels} channels, and can have from 1 to {MAX_CHANNELS}"));
        }
        let mut channel_mask = 0;
        if tag == tag::EXTENSIBLE {
            // The extension starts with its size and the number of valid bits.
            header.skip(4)?;
            channel_mask = header.u32()?;
            // Big-endian writers differ over which half of the GUID's first field has the tag.
            tag = header.u16()? | header.u16()?;
        }

        let plain = |bytes, decode| Encoding::Plain { bytes, decode };
        let encoding = match (tag, bits) {
            // Some writers pad each 24-bit sample to 4 bytes.
            (tag::INTEGER, 24) if block_align == 4 * channels => plain(4, pcm::integer),
            (tag::INTEGER, 1..=64) => plain(bits.div_ceil(8), pcm::integer),
            (tag::FLOAT, 32 | 64) => plain(bits / 8, pcm::float),
            (tag::A_LAW, _) => plain(1, |bytes| pcm::a_law(bytes[0])),
            (tag::MU_LAW, _) => plain(1, |bytes| pcm::mu_law(bytes[0])),
            (tag::IMA_ADPCM, 4) => Encoding::ImaAdpcm,
            (tag::MICROSOFT_ADPCM, 4) => Encoding::MicrosoftAdpcm {
                predictors: read_predictors(header).unwrap_or(adpcm::MICROSOFT_PREDICTORS.into()),
            },
            (tag::GSM, _) if channels == 1 => Encoding::Gsm,
            (tag::MP3, _) => return Err(unknown_encoding_error("MP3 audio")),
            _ => {
                return Err(unknown_encoding_error(&format!(
                    "{bits}-bit audio of format {tag:#06x}"
                )));
            }
        };
        // Simple writers get `block_align` wrong, so it is used only where nothing else tells.
        let block_bytes = match encoding {
            Encoding::Plain { bytes, .. } => bytes * channels,
            Encoding::ImaAdpcm | Encoding::MicrosoftAdpcm { .. } => block_align,
            Encoding::Gsm => MSGSM_BLOCK_LEN,
        };
        let format = WavFormat { tag, encoding, channels, channel_mask, sample_rate, block_bytes };
        if format.samples_in(block_bytes) == 0 { Err(DAMAGED.into()) } else { Ok(format) }
    }

    /// Counts the samples of each channel in a block of this many bytes, which may be short of a
    /// whole one.
    fn samples_in(&self, bytes: usize) -> usize {
        match self.encoding {
            Encoding::Plain { .. } => bytes / self.block_bytes,
            Encoding::ImaAdpcm => adpcm::ima_sample_count(bytes, self.channels),
            Encoding::MicrosoftAdpcm { .. } => adpcm::microsoft_sample_count(bytes, self.channels),
            Encoding::Gsm => bytes / MSGSM_BLOCK_LEN * MSGSM_BLOCK_SAMPLES,
        }
    }

    /// Writes the body of a `fmt ` chunk.
    fn to_bytes(&self) -> Vec<u8> {
        let word = |value: usize| (value as u16).to_le_bytes();
        let samples_per_block = self.samples_in(self.block_bytes);
        let bits = match self.encoding {
            Encoding::Plain { bytes, .. } => bytes * 8,
            Encoding::ImaAdpcm | Encoding::MicrosoftAdpcm { .. } => 4,
            Encoding::Gsm => 0,
        };
        let is_extensible = self.channels > 2 && self.channel_mask != 0;
        let mut extension = Vec::new();
        if is_extensible {
            extension.extend(word(bits));
            extension.extend(self.channel_mask.to_le_bytes());
            extension.extend(self.tag.to_le_bytes());
            extension.extend(GUID_TAIL);
        } else if !matches!(self.encoding, Encoding::Plain { .. }) {
            extension.extend(word(samples_per_block));
        }
        if let Encoding::MicrosoftAdpcm { predictors } = &self.encoding {
            extension.extend(word(predictors.len()));
            extension
                .extend(predictors.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()));
        }

        let bytes_per_second =
            u64::from(self.sample_rate) * self.block_bytes as u64 / samples_per_block as u64;
        let mut chunk = Vec::new();
        chunk.extend((if is_extensible { tag::EXTENSIBLE } else { self.tag }).to_le_bytes());
        chunk.extend(word(self.channels));
        chunk.extend(self.sample_rate.to_le_bytes());
        chunk.extend((bytes_per_second as u32).to_le_bytes());
        chunk.extend(word(self.block_bytes));
        chunk.extend(word(bits));
        if !extension.is_empty() {
            chunk.extend(word(extension.len()));
            chunk.extend(extension);
        }
        chunk
    }
}

/// Reads the predictors of a Microsoft ADPCM file, which follow the extension's size and the number
/// of samples in a block.
fn read_predictors(mut header: Reader) -> Option<Vec<[i16; 2]>> {
    header.skip(4).ok()?;
    let count = header.u16().ok().filter(|&count| count > 0)?;
    (0..count).map(|_| Some([header.i16().ok()?, header.i16().ok()?])).collect()
}

fn unknown_encoding_error(what: &str) -> String {
    format!("holds {what}, which cannot be read; export it as a 16-bit PCM WAV file")
}
