//! Pictures as files: PNG contact sheets, GIFs and screenshots.

mod gif;
mod png;

use std::path::PathBuf;

use glam::{UVec2, uvec2};
use passframe_media::Image;

pub(crate) use self::gif::{Still, animation};
pub(crate) use self::png::{is_own_png, to_png};
use crate::disk::save_numbered;
use crate::failure::Outcome;

/// Pixels between the cells of a sheet.
const GAP: u32 = 2;

/// Cells of one size, left to right and then down. Each run of them starts a new row.
pub(crate) fn contact_sheet(runs: &[Vec<Image>], columns: usize) -> Image {
    let rows: Vec<_> = runs.iter().flat_map(|run| run.chunks(columns)).collect();
    let step = rows[0][0].size + GAP;
    let grid = uvec2(rows.iter().map(|row| row.len()).max().unwrap_or(1) as u32, rows.len() as u32);
    let mut sheet = Image::new(grid * step - UVec2::splat(GAP), |_| [0x1b, 0x14, 0x30, 0xff]);
    for (y, row) in (0..).zip(rows) {
        (0..).zip(row).for_each(|(x, cell)| sheet.paste(cell, uvec2(x, y) * step));
    }
    sheet
}

/// Saves in the working folder, under the first number that is free, and gives the file's name.
pub(crate) fn screenshot(image: &Image) -> Outcome<PathBuf> {
    save_numbered(|number| format!("passframe-{number}.png").into(), &to_png(image))
}
