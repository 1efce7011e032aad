//! The font's texture, which is a grid of cells. Each holds a glyph, or a slice of system text.
//!
//! A cell is a distance field: every texel holds the distance to the middle of the nearest stroke. So
//! one small image gives a sharp edge and an outline at any size.

use std::rc::Rc;

use glam::{UVec2, Vec2, uvec2, vec2};
use passframe_media::Image;
use passframe_runtime::Rect;

/// The size of the atlas in texels. The typeface takes a fifth of it.
pub(crate) const FONT_ATLAS_SIZE: UVec2 = uvec2(2048, 2048);
/// The greatest distance that a field can store, in font units.
pub(crate) const MAX_FIELD_DISTANCE: f32 = 4.0;

pub(super) const TEXELS_PER_UNIT: f32 = 4.0;
/// The area round its origin that a cell shows, in font units.
pub(super) const CELL_BOUNDS: Rect = Rect { min: vec2(-5.0, -7.0), max: vec2(15.0, 15.0) };
/// A cell has a border of this many texels, so that filtering never reads its neighbour.
pub(super) const CELL_BORDER: u32 = 1;
/// The size of a cell with its border, in texels.
pub(super) const CELL_SIZE: UVec2 = uvec2(80 + 2 * CELL_BORDER, 88 + 2 * CELL_BORDER);

const COLUMNS: u32 = FONT_ATLAS_SIZE.x / CELL_SIZE.x;
pub(super) const CELL_COUNT: usize = (COLUMNS * (FONT_ATLAS_SIZE.y / CELL_SIZE.y)) as usize;

/// A cell's index in the atlas, row by row.
#[derive(Clone, Copy)]
pub(crate) struct Cell(pub(crate) usize);

impl Cell {
    /// Returns the texel at which the cell's image starts.
    pub(crate) fn corner(self) -> UVec2 {
        let index = self.0 as u32;
        uvec2(index % COLUMNS, index / COLUMNS) * CELL_SIZE
    }

    /// Returns the texture coordinates of what the cell shows, from 0 to 1.
    pub(crate) fn uv_bounds(self) -> Rect {
        let to_uv = |texel: UVec2| texel.as_vec2() / FONT_ATLAS_SIZE.as_vec2();
        let corner = self.corner();
        Rect { min: to_uv(corner + CELL_BORDER), max: to_uv(corner + CELL_SIZE - CELL_BORDER) }
    }
}

#[derive(Default)]
pub(super) struct Atlas {
    /// The image of each cell that has been used. A new `Rc` shows the GPU that a cell has changed.
    pub(super) images: Vec<Rc<Image>>,
    free_cells: Vec<Cell>,
}

impl Atlas {
    /// Fills a cell, given the distance at each of its texels. The caller must know that one is free.
    pub(super) fn add(&mut self, distance_at: impl Fn(UVec2) -> f32) -> Cell {
        let to_byte = |distance: f32| (distance / MAX_FIELD_DISTANCE * 255.0).round() as u8;
        let image = Rc::new(Image::new(CELL_SIZE, |texel| [to_byte(distance_at(texel)); 4]));
        if let Some(cell) = self.free_cells.pop() {
            self.images[cell.0] = image;
            return cell;
        }
        self.images.push(image);
        Cell(self.images.len() - 1)
    }

    pub(super) fn free(&mut self, cells: &[Cell]) {
        self.free_cells.extend(cells);
    }
}

/// Returns the middle of one of a cell's texels, in font units from the cell's origin.
pub(super) fn texel_centre(texel: UVec2) -> Vec2 {
    CELL_BOUNDS.min + (texel.as_vec2() + 0.5 - CELL_BORDER as f32) / TEXELS_PER_UNIT
}
