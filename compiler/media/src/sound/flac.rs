//! FLAC files (RFC 9639). Their metadata is dropped here, and Symphonia decodes what is kept.

use symphonia::default::formats::FlacReader;

use super::demux::{self, BadPackets};
use super::{DAMAGED, Sound};
use crate::reader::Reader;
use crate::{Budget, CUT_SHORT, MediaResult};

const MAGIC: &[u8] = b"fLaC";

/// The header of a metadata block has this bit on the last one, and its length in the low 24 bits.
const LAST_BLOCK: u32 = 1 << 31;
const LENGTH_MASK: u32 = 0xff_ffff;

/// An ID3v1 tag, which some taggers add after the audio, has this length and starts with `TAG`.
const ID3V1_BYTES: usize = 128;

/// The audio of a FLAC file.
pub(super) struct Flac {
    /// A FLAC file whose only metadata is the first block, which describes the stream.
    bytes: Vec<u8>,
    sample_count: u64,
}

/// Whether a FLAC file starts at the first byte.
pub(super) fn is_start(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

impl Flac {
    pub(super) fn parse(bytes: &[u8]) -> MediaResult<Flac> {
        let mut file = Reader::new(bytes, CUT_SHORT).big_endian(true);
        let mut kept = file.take(MAGIC.len())?.to_vec();
        let mut header = file.u32()?;
        kept.extend((header | LAST_BLOCK).to_be_bytes());
        kept.extend(file.take((header & LENGTH_MASK) as usize)?);
        while header & LAST_BLOCK == 0 {
            header = file.u32()?;
            file.skip((header & LENGTH_MASK) as usize)?;
        }
        match file.rest().split_last_chunk::<ID3V1_BYTES>() {
            Some((audio, tag)) if tag.starts_with(b"TAG") => kept.extend(audio),
            _ => kept.extend(file.rest()),
        }
        let sample_count = demux::stated_sample_count(&open(&kept)?);
        Ok(Flac { bytes: kept, sample_count })
    }

    pub(super) fn sample_count(&self) -> u64 {
        self.sample_count
    }

    pub(super) fn decode(&self, budget: &mut Budget) -> MediaResult<Sound> {
        demux::decode(open(&self.bytes)?, BadPackets::Refuse, budget)
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        self.bytes.clone()
    }
}

fn open(bytes: &[u8]) -> MediaResult<FlacReader<'_>> {
    FlacReader::try_new(demux::stream(bytes), <_>::default()).map_err(|_| DAMAGED.into())
}
