//! Unpacking a tile layer, in any of Tiled's encodings.

use std::io::Read;

use base64::prelude::*;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use crate::problem::quoted;

/// The numbers of a layer or a chunk that should have `count`. No more than that is ever unpacked.
pub(crate) fn unpack(
    text: &str,
    encoding: &str,
    compression: &str,
    count: usize,
) -> Result<Vec<u32>, String> {
    let damaged = |error: &dyn std::fmt::Display| format!("its tiles are damaged: {error}");
    let cells: Vec<u32> = match encoding {
        "base64" => {
            let packed: Vec<_> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
            let packed = &BASE64_STANDARD.decode(packed).map_err(|error| damaged(&error))?[..];
            let reader: Box<dyn Read> = match compression {
                "" => Box::new(packed),
                "zlib" => Box::new(ZlibDecoder::new(packed)),
                "gzip" => Box::new(GzDecoder::new(packed)),
                "zstd" => Box::new(StreamingDecoder::new(packed).map_err(|e| damaged(&e))?),
                other => return Err(format!("{} is no compression of Tiled's", quoted(other))),
            };
            let mut bytes = Vec::new();
            reader.take(4 * count as u64 + 4).read_to_end(&mut bytes).map_err(|e| damaged(&e))?;
            bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
        }
        // With no encoding, each tile is an element, and the screen has listed their numbers.
        "csv" | "" => {
            let numbers = text.split(',').map(str::trim).filter(|number| !number.is_empty());
            let parse = |number: &str| number.parse().map_err(|_| damaged(&quoted(number)));
            numbers.take(count + 1).map(parse).collect::<Result<_, _>>()?
        }
        other => return Err(format!("{} is no encoding of Tiled's", quoted(other))),
    };
    match cells.len() {
        found if found < count => Err(format!("it should have {count} tiles, and has {found}")),
        found if found > count => Err(format!("it should have {count} tiles, and has more")),
        _ => Ok(cells),
    }
}
