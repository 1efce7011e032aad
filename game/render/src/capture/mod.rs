//! Turns rendered images into files: screenshots, contact sheets and animated GIFs.

mod gif;
mod png;

use glam::{UVec2, uvec2};
use passframe_media::Image;

pub use self::gif::{GifFrame, encode_gif};
pub use self::png::{encode_png, is_passframe_png};
use crate::color::{INK, to_bytes};

/// The space between the cells of a contact sheet, in pixels.
const CELL_GAP: u32 = 2;

/// Arranges images in a grid, from left to right and then down. Each sequence starts a new row. There
/// must be at least one image, and all must have the same size.
pub fn contact_sheet(sequences: &[Vec<Image>], max_columns: usize) -> Image {
    let rows: Vec<_> = sequences.iter().flat_map(|images| images.chunks(max_columns)).collect();
    let columns = rows.iter().map(|row| row.len()).max().unwrap_or(1);
    let cell_pitch = rows[0][0].size + CELL_GAP;
    let size = uvec2(columns as u32, rows.len() as u32) * cell_pitch - UVec2::splat(CELL_GAP);
    let background = to_bytes(INK);
    let mut sheet = Image::new(size, |_| background);
    for (y, row) in (0..).zip(rows) {
        for (x, image) in (0..).zip(row) {
            sheet.paste(image, uvec2(x, y) * cell_pitch);
        }
    }
    sheet
}
