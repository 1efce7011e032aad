//! A tile grid as a collider. Its shapes are found by arithmetic on cells, with no search.

use glam::{Vec2, vec2};

use super::{Collider, Rect, Shape};

/// A grid of cells, each of which is empty or holds the shapes of one tile.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The bottom left corner of the first cell.
    origin: Vec2,
    cell_size: Vec2,
    columns: usize,
    /// The cells, row by row from the bottom. Each is an index into `tiles` plus 1, or 0 if empty.
    cells: Vec<u16>,
    /// The shapes of each tile, measured from the bottom left of its cell.
    tiles: Vec<Vec<Shape>>,
    /// The bounds of a cell and of every tile, measured likewise. A tile may overhang its cell.
    tile_bounds: Rect,
}

impl Grid {
    pub fn new(
        origin: Vec2,
        cell_size: Vec2,
        columns: usize,
        cells: Vec<u16>,
        tiles: Vec<Vec<Shape>>,
    ) -> Grid {
        let shape_bounds = tiles.iter().flatten().map(Shape::bounds);
        let tile_bounds = shape_bounds.fold(Rect { min: Vec2::ZERO, max: cell_size }, Rect::union);
        Grid { origin, cell_size, columns: columns.max(1), cells, tiles, tile_bounds }
    }

    fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    /// Returns the bottom left corner of a cell.
    fn cell_origin(&self, column: usize, row: usize) -> Vec2 {
        self.origin + vec2(column as f32, row as f32) * self.cell_size
    }

    fn shapes_in_cell(&self, column: usize, row: usize) -> &[Shape] {
        // An empty cell's 0 wraps to an index that no tile has.
        let tile = usize::from(self.cells[row * self.columns + column]).wrapping_sub(1);
        self.tiles.get(tile).map_or(&[], Vec::as_slice)
    }
}

impl Collider for Grid {
    fn bounds(&self) -> Rect {
        let last_cell = self.cell_origin(self.columns - 1, self.rows().saturating_sub(1));
        Rect { min: self.origin + self.tile_bounds.min, max: last_cell + self.tile_bounds.max }
    }

    fn visit(&self, area: Rect, visitor: &mut impl FnMut(&Shape, Vec2)) {
        let first = ((area.min - self.tile_bounds.max - self.origin) / self.cell_size).floor();
        let end = ((area.max - self.tile_bounds.min - self.origin) / self.cell_size).floor() + 1.0;
        // Casts to `usize` saturate, so a column left of the grid or a row below it becomes 0.
        for row in first.y as usize..self.rows().min(end.y as usize) {
            for column in first.x as usize..self.columns.min(end.x as usize) {
                let offset = self.cell_origin(column, row);
                for shape in self.shapes_in_cell(column, row) {
                    if shape.bounds().translated(offset).intersects(area) {
                        visitor(shape, offset);
                    }
                }
            }
        }
    }
}
