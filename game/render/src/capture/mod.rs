//! Pictures as files: PNG contact sheets, GIFs and screenshots.

mod gif;
mod png;

use glam::{UVec2, uvec2};
use passframe_media::Image;

pub use self::gif::{GifFrame, encode_gif};
pub use self::png::{encode_png, is_passframe_png};

/// Pixels between the cells of a sheet.
const GAP: u32 = 2;

/// Cells of one size, left to right and then down. Each run of them starts a new row.
pub fn contact_sheet(runs: &[Vec<Image>], columns: usize) -> Image {
    let rows: Vec<_> = runs.iter().flat_map(|run| run.chunks(columns)).collect();
    let step = rows[0][0].size + GAP;
    let grid = uvec2(rows.iter().map(|row| row.len()).max().unwrap_or(1) as u32, rows.len() as u32);
    let mut sheet = Image::new(grid * step - UVec2::splat(GAP), |_| [0x1b, 0x14, 0x30, 0xff]);
    for (y, row) in (0..).zip(rows) {
        (0..).zip(row).for_each(|(x, cell)| sheet.paste(cell, uvec2(x, y) * step));
    }
    sheet
}
