//! Tile grids: many shapes that are found by arithmetic, with no search.

use glam::{Vec2, vec2};

use super::{Collider, Rect, Shape};

#[derive(Clone, Debug)]
pub struct Grid {
    /// The bottom left corner of the first cell.
    origin: Vec2,
    cell: Vec2,
    columns: usize,
    /// Row by row from the bottom: 0 for nothing, or an index into `tiles` plus 1.
    cells: Vec<u16>,
    /// The shapes of each tile, from the bottom left of its cell.
    tiles: Vec<Vec<Shape>>,
    /// What any tile covers. A tile may be larger than its cell.
    footprint: Rect,
}

impl Grid {
    pub fn new(
        origin: Vec2,
        cell: Vec2,
        columns: usize,
        cells: Vec<u16>,
        tiles: Vec<Vec<Shape>>,
    ) -> Grid {
        let shapes = tiles.iter().flatten().map(Shape::bounds);
        let footprint = shapes.fold(Rect { min: Vec2::ZERO, max: cell }, Rect::union);
        Grid { origin, cell, columns: columns.max(1), cells, tiles, footprint }
    }

    fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    fn corner(&self, column: usize, row: usize) -> Vec2 {
        self.origin + vec2(column as f32, row as f32) * self.cell
    }
}

impl Collider for Grid {
    fn bounds(&self) -> Rect {
        let last = self.corner(self.columns - 1, self.rows().saturating_sub(1));
        Rect { min: self.origin + self.footprint.min, max: last + self.footprint.max }
    }

    fn visit(&self, area: Rect, each: &mut impl FnMut(&Shape, Vec2)) {
        // The casts saturate, so whatever is left of the grid or below it comes to 0.
        let first = ((area.min - self.footprint.max - self.origin) / self.cell).floor();
        let end = ((area.max - self.footprint.min - self.origin) / self.cell).floor() + 1.0;
        for row in first.y as usize..self.rows().min(end.y as usize) {
            for column in first.x as usize..self.columns.min(end.x as usize) {
                let tile = usize::from(self.cells[row * self.columns + column]).wrapping_sub(1);
                let corner = self.corner(column, row);
                for shape in self.tiles.get(tile).into_iter().flatten() {
                    if shape.bounds().translated(corner).intersects(area) {
                        each(shape, corner);
                    }
                }
            }
        }
    }
}
