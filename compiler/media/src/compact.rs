//! Writing an image as a small PNG file that holds its pixels and nothing else.
//!
//! These files go in packages (compiled movesets), which must have the same bytes on every machine.
//! The `png` crate compresses with whichever backend a build's other crates select, so the image
//! data is made here.

use std::collections::HashMap;

use png::{BitDepth, ColorType};

use crate::Image;

/// This is zlib's usual level. Higher ones take several times as long, and gain little.
const COMPRESSION_LEVEL: u8 = 6;

/// PNG's filter types, which start each row.
const NO_FILTER: u8 = 0;
const SUB_FILTER: u8 = 1;
const UP_FILTER: u8 = 2;
const PAETH_FILTER: u8 = 4;

impl Image {
    /// Encodes the image with a palette if it can, and otherwise without alpha if it is opaque.
    /// Neither of its sides may be 0.
    pub(crate) fn to_compact_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size.x, self.size.y);
        encoder.set_depth(BitDepth::Eight);
        let rows = if let Some(Indexed { palette, rows }) = self.indexed() {
            let colors = palette.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]);
            encoder.set_color(ColorType::Indexed);
            encoder.set_palette(colors.collect::<Vec<_>>());
            encoder.set_trns(palette.iter().map(|color| color[3]).collect::<Vec<_>>());
            rows
        } else if self.pixels.iter().all(|pixel| pixel[3] == u8::MAX) {
            encoder.set_color(ColorType::Rgb);
            self.filtered_rows(ColorType::Rgb.samples())
        } else {
            encoder.set_color(ColorType::Rgba);
            self.filtered_rows(ColorType::Rgba.samples())
        };
        let data = miniz_oxide::deflate::compress_to_vec_zlib(&rows, COMPRESSION_LEVEL);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_chunk(png::chunk::IDAT, &data)?;
            writer.finish()
        });
        written.expect("an image with pixels can be written to memory");
        bytes
    }

    /// Converts the image to a palette and indexes, unless it has more than 256 colours.
    fn indexed(&self) -> Option<Indexed> {
        let mut indexed = Indexed::default();
        let mut indexes = HashMap::new();
        for row in self.pixels.chunks(self.size.x as usize) {
            indexed.rows.push(NO_FILTER);
            for run in row.chunk_by(|a, b| a == b) {
                let color = run[0];
                let index = *indexes.entry(color).or_insert_with(|| {
                    indexed.palette.push(color);
                    indexed.palette.len() - 1
                });
                let index = u8::try_from(index).ok()?;
                indexed.rows.extend(std::iter::repeat_n(index, run.len()));
            }
        }
        Some(indexed)
    }

    /// Returns the image data for the first `channels` of each pixel. Each row gets the filter that
    /// leaves the smallest differences, as the specification suggests.
    fn filtered_rows(&self, channels: usize) -> Vec<u8> {
        let mut rows = Vec::new();
        let mut above = vec![0; self.size.x as usize * channels];
        for pixels in self.pixels.chunks(self.size.x as usize) {
            let row: Vec<u8> =
                pixels.iter().flat_map(|pixel| &pixel[..channels]).copied().collect();
            let candidates = [NO_FILTER, SUB_FILTER, UP_FILTER, PAETH_FILTER]
                .map(|filter| filtered(filter, &row, &above, channels));
            // The first byte is the filter's type, and the rest are signed differences.
            let cost = |bytes: &Vec<u8>| -> u64 {
                bytes[1..].iter().map(|byte| u64::from(byte.cast_signed().unsigned_abs())).sum()
            };
            rows.extend(candidates.into_iter().min_by_key(cost).unwrap_or_default());
            above = row;
        }
        rows
    }
}

/// An image as a palette and indexes into it.
#[derive(Default)]
struct Indexed {
    /// The colours, in the order that they first appear.
    palette: Vec<[u8; 4]>,
    /// For each row, a filter type and then an index for each pixel.
    rows: Vec<u8>,
}

/// Returns the filter's type, and then how each byte of the row differs from that filter's
/// prediction.
fn filtered(filter: u8, row: &[u8], above: &[u8], channels: usize) -> Vec<u8> {
    let differences = (0..row.len()).map(|index| {
        let left_in = |bytes: &[u8]| index.checked_sub(channels).map_or(0, |left| bytes[left]);
        let predicted = match filter {
            SUB_FILTER => left_in(row),
            UP_FILTER => above[index],
            PAETH_FILTER => paeth(left_in(row), above[index], left_in(above)),
            _ => 0,
        };
        row[index].wrapping_sub(predicted)
    });
    std::iter::once(filter).chain(differences).collect()
}

/// Returns whichever neighbour is nearest to a straight gradient through all three. The first wins
/// a tie.
fn paeth(left: u8, above: u8, above_left: u8) -> u8 {
    let estimate = i16::from(left) + i16::from(above) - i16::from(above_left);
    let distance = |neighbour: &u8| estimate.abs_diff(i16::from(*neighbour));
    std::cmp::min_by_key(std::cmp::min_by_key(left, above, distance), above_left, distance)
}
