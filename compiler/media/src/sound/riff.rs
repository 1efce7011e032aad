//! The chunks of a WAV file, in its RIFF, RIFX and RF64 forms.
//!
//! The length in the file's own header is often wrong and never needed, so it is not read.

use crate::reader::Reader;
use crate::{CUT_SHORT, MediaResult};

use super::DAMAGED;

/// The bytes before the first chunk: the form's id, the file's length and `WAVE`.
const FILE_HEADER_BYTES: usize = 12;

/// A length from this one up is a placeholder. A program that writes to a pipe cannot go back to
/// fill in a length, so it writes 0xFFFFFFFF, or something near 0x7FFFFFFF. No file that is read
/// here is really that long.
const UNKNOWN_LENGTH: u32 = 0x7f00_0000;

/// The ids of common chunks, by which the start of a chunk is recognised where a length is in
/// doubt.
const KNOWN_IDS: [&[u8; 4]; 12] = [
    b"fmt ", b"fact", b"data", b"LIST", b"id3 ", b"ID3 ", b"bext", b"iXML", b"cue ", b"smpl",
    b"_PMX", b"JUNK",
];

/// The chunks that hold the sound. All others are metadata.
pub(super) struct Chunks<'a> {
    pub(super) is_big_endian: bool,
    pub(super) format: &'a [u8],
    /// The number of samples in each channel, from the `fact` chunk. It tells the sound from the
    /// padding of its last block.
    pub(super) fact: Option<u32>,
    pub(super) data: &'a [u8],
}

/// Whether a WAV file starts at the first byte.
pub(super) fn is_start(bytes: &[u8]) -> bool {
    matches!(bytes.first_chunk(), Some(b"RIFF" | b"RIFX" | b"RF64" | b"BW64"))
        && bytes.get(8..12) == Some(b"WAVE")
}

/// Finds the chunks that hold the sound. It reads no further once it has the format and the data.
pub(super) fn read(bytes: &[u8]) -> MediaResult<Chunks<'_>> {
    let is_big_endian = bytes.starts_with(b"RIFX");
    let reader = |bytes, overrun_error| Reader::new(bytes, overrun_error).big_endian(is_big_endian);
    let mut file = reader(bytes, CUT_SHORT);
    file.skip(FILE_HEADER_BYTES)?;
    let mut format = None;
    let mut fact = None;
    let mut data = None;
    // RF64 gives the length of the data in a `ds64` chunk, after 8 bytes for that of the file.
    let mut rf64_length = 0;
    loop {
        if let (Some(format), Some(data)) = (format, data) {
            return Ok(Chunks { is_big_endian, format, fact, data });
        }
        let id = file.array()?;
        let length = file.u32()?;
        let body = match &id {
            b"data" => file.take(data_length(length, rf64_length, file))?,
            _ => file.take(length as usize)?,
        };
        match &id {
            b"fmt " => format = Some(body),
            b"fact" => fact = reader(body, DAMAGED).u32().ok(),
            b"data" => data = Some(body),
            b"ds64" => rf64_length = reader(body.get(8..).ok_or(DAMAGED)?, DAMAGED).u64()?,
            _ => {}
        }
        skip_padding(&mut file, body.len());
    }
}

/// Works out the real length of the data chunk, whose first byte `file` is at.
fn data_length(length: u32, rf64_length: u64, file: Reader) -> usize {
    let length = if length == u32::MAX && rf64_length > 0 { rf64_length } else { length.into() };
    // A recorder that is stopped before it can finish its header leaves a length of 0.
    match u32::try_from(length) {
        Ok(stated @ 1..UNKNOWN_LENGTH) => stated as usize,
        _ => length_before_tags(file),
    }
}

/// Measures data of unknown length, which runs to the end of the file or to the tags written after
/// it.
fn length_before_tags(file: Reader) -> usize {
    const ID3V1_BYTES: usize = 128;
    let bytes = file.rest();
    let starts_tags = |&start: &usize| {
        let mut tail = file;
        starts_with_known_id(&bytes[start..]) && tail.skip(start).is_ok() && is_all_chunks(tail)
    };
    let id3v1_start =
        bytes.len().checked_sub(ID3V1_BYTES).filter(|&start| bytes[start..].starts_with(b"TAG"));
    (0..bytes.len()).find(starts_tags).or(id3v1_start).unwrap_or(bytes.len())
}

/// Whether a few whole chunks end just where the file does.
fn is_all_chunks(mut tail: Reader) -> bool {
    const MAX_CHUNKS: usize = 16;
    for _ in 0..MAX_CHUNKS {
        if skip_chunk(&mut tail).is_err() {
            return false;
        }
        if tail.rest().is_empty() {
            return true;
        }
    }
    false
}

fn skip_chunk(file: &mut Reader) -> MediaResult<()> {
    let _id: [u8; 4] = file.array()?;
    let length = file.u32()? as usize;
    file.skip(length)?;
    skip_padding(file, length);
    Ok(())
}

/// Skips the byte of padding that follows a chunk of odd length, unless its writer left that out.
fn skip_padding(file: &mut Reader, chunk_length: usize) {
    if chunk_length % 2 == 1 && !starts_with_known_id(file.rest()) {
        // The file may end here, which is no error.
        let _ = file.skip(1);
    }
}

fn starts_with_known_id(bytes: &[u8]) -> bool {
    bytes.first_chunk().is_some_and(|id| KNOWN_IDS.contains(&id))
}

/// Writes a little-endian WAV file of these chunks, each an id and a body.
pub(super) fn write(chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let mut file = b"RIFF\0\0\0\0WAVE".to_vec();
    for &(id, body) in chunks {
        file.extend(id);
        file.extend((body.len() as u32).to_le_bytes());
        file.extend(body);
        file.resize(file.len().next_multiple_of(2), 0);
    }
    // The file's length leaves out `RIFF` and the length itself.
    let length = file.len() as u32 - 8;
    file[4..8].copy_from_slice(&length.to_le_bytes());
    file
}
