//! Unpacking a tile layer, in any of Tiled's encodings.

use std::fmt::Display;
use std::io::Read;

use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, Engine, GeneralPurpose, GeneralPurposeConfig};
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use crate::problem::quoted;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Returns the global tile ids (gids) of a layer or a chunk that should have `count` of them. At
/// most one more is ever unpacked.
pub(super) fn unpack(
    text: &str,
    encoding: &str,
    compression: &str,
    count: usize,
) -> Result<Vec<u32>, String> {
    let gids = match encoding {
        "base64" => from_base64(text, compression, count)?,
        "csv" => from_csv(text, count)?,
        // With no encoding each tile is an element, which the parser has listed as CSV. The empty
        // ones at the end may be left out.
        "" => {
            let mut gids = from_csv(text, count)?;
            gids.resize(count.max(gids.len()), 0);
            gids
        }
        other => return Err(format!("{} is no encoding of Tiled's", quoted(other))),
    };
    match gids.len() {
        actual if actual < count => Err(format!("it should have {count} tiles, and has {actual}")),
        actual if actual > count => Err(format!("it should have {count} tiles, and has more")),
        _ => Ok(gids),
    }
}

fn damaged_error(error: impl Display) -> String {
    format!("its tiles are damaged: {error}")
}

fn from_base64(text: &str, compression: &str, count: usize) -> Result<Vec<u32>, String> {
    let base64: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let packed = &BASE64.decode(base64).map_err(damaged_error)?[..];
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        // Tiled takes either of these two under either name.
        "gzip" | "zlib" if packed.starts_with(&GZIP_MAGIC) => Box::new(GzDecoder::new(packed)),
        "gzip" | "zlib" => Box::new(ZlibDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed).map_err(damaged_error)?),
        other => return Err(format!("{} is no compression of Tiled's", quoted(other))),
    };
    let mut bytes = Vec::new();
    // One gid more than is due is enough to tell that there are too many.
    let max_bytes = (count as u64 + 1) * size_of::<u32>() as u64;
    reader.take(max_bytes).read_to_end(&mut bytes).map_err(damaged_error)?;
    let (words, _) = bytes.as_chunks();
    Ok(words.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

fn from_csv(text: &str, count: usize) -> Result<Vec<u32>, String> {
    let fields = text.trim().split_terminator(',').map(str::trim);
    // A blank field is an empty cell if the count needs it to be, and otherwise a stray comma.
    let blanks_are_cells = fields.clone().count() == count;
    let parse = |field: &str| match field {
        "" => Ok(0),
        _ => field.parse().map_err(|_| damaged_error(quoted(field))),
    };
    let cells = fields.filter(|field| blanks_are_cells || !field.is_empty());
    cells.take(count + 1).map(parse).collect()
}
