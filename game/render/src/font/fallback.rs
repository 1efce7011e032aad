//! Text in a system font, made to look like the typeface. Each run is drawn whole by the text library,
//! turned into a distance field, and cut into cells of the atlas.

use std::collections::HashMap;

use glam::{UVec2, uvec2};
use sdf_glyph_renderer::BitmapGlyph;

use super::atlas::{
    Atlas, CELL_BORDER, CELL_BOUNDS, CELL_COUNT, CELL_SIZE, Cell, MAX_FIELD_DISTANCE,
    TEXELS_PER_UNIT, texel_centre,
};
use super::glyphs::{MAX_GLYPHS, STROKE_RADIUS};
use super::system;

/// The size of a system font in font units. Its capitals are then about as high as the typeface's.
const EM_SIZE: f32 = 15.5;
/// The cells that system text may take. The rest are kept for the typeface.
const MAX_CELLS: usize = CELL_COUNT - MAX_GLYPHS;
/// The most widths that are remembered. Wrapping measures every start of a line, on every frame.
const MAX_CACHED_WIDTHS: usize = 8192;

#[derive(Default)]
pub(super) struct Fallback {
    widths: HashMap<String, Option<f32>>,
    drawn_runs: HashMap<String, DrawnRun>,
    frame: u64,
}

struct DrawnRun {
    /// The run's slices, from left to right.
    cells: Vec<Cell>,
    last_used_frame: u64,
}

impl Fallback {
    pub(super) fn begin_frame(&mut self) {
        self.frame += 1;
    }

    /// Returns how far a run advances in font units, or `None` if the system has no fonts.
    pub(super) fn width(&mut self, run: &str) -> Option<f32> {
        if let Some(&width) = self.widths.get(run) {
            return width;
        }
        if self.widths.len() == MAX_CACHED_WIDTHS {
            self.widths.clear();
        }
        let width = system::measure(run, EM_SIZE * TEXELS_PER_UNIT);
        let width = width.map(|texels| texels / TEXELS_PER_UNIT);
        self.widths.insert(run.into(), width);
        width
    }

    /// Returns the cells that show a run of a known width, side by side from its origin. A run that
    /// would overfill the atlas has none.
    pub(super) fn cells(&mut self, atlas: &mut Atlas, run: &str, width: f32) -> &[Cell] {
        if !self.drawn_runs.contains_key(run) {
            // The first cell starts left of the origin, and the last must reach as far past the end.
            let margin = -CELL_BOUNDS.min.x;
            let cell_count = ((width + 2.0 * margin) / CELL_BOUNDS.size().x).ceil() as usize;
            if !self.make_room(atlas, cell_count) {
                return &[];
            }
            let cells = rasterize(atlas, run, cell_count as u32);
            self.drawn_runs.insert(run.into(), DrawnRun { cells, last_used_frame: 0 });
        }
        let drawn = self.drawn_runs.get_mut(run).expect("the run has been drawn");
        drawn.last_used_frame = self.frame;
        &drawn.cells
    }

    /// Frees the runs that are no longer on screen if that is needed, and returns whether there is room.
    fn make_room(&mut self, atlas: &mut Atlas, cell_count: usize) -> bool {
        if self.used_cells() + cell_count > MAX_CELLS {
            // A run from the last frame may still be drawn later in this one.
            let stale = self.drawn_runs.extract_if(|_, run| run.last_used_frame + 1 < self.frame);
            for (_, run) in stale {
                atlas.free(&run.cells);
            }
        }
        self.used_cells() + cell_count <= MAX_CELLS
    }

    fn used_cells(&self) -> usize {
        self.drawn_runs.values().map(|run| run.cells.len()).sum()
    }
}

fn rasterize(atlas: &mut Atlas, run: &str, cell_count: u32) -> Vec<Cell> {
    // Neighbouring slices overlap by their borders.
    let slice_width = CELL_SIZE.x - 2 * CELL_BORDER;
    let size = uvec2(cell_count * slice_width + 2 * CELL_BORDER, CELL_SIZE.y);
    // The typeface's baseline runs through the middle of its strokes, so its ink stands lower.
    let first_texel = texel_centre(UVec2::ZERO);
    let origin_x = -first_texel.x * TEXELS_PER_UNIT;
    let baseline_height = (-STROKE_RADIUS - first_texel.y) * TEXELS_PER_UNIT;
    let origin = uvec2(origin_x as u32, size.y - baseline_height as u32);
    let coverage = system::draw(run, EM_SIZE * TEXELS_PER_UNIT, size, origin);

    let padding = 0;
    let Ok(bitmap) = BitmapGlyph::new(coverage, size.x as usize, size.y as usize, padding) else {
        return Vec::new();
    };
    // This field runs from -1 deep inside the ink to 1 far outside it, with its rows from the top.
    let field = bitmap.render_sdf((MAX_FIELD_DISTANCE * TEXELS_PER_UNIT) as usize);
    let mut cells = Vec::new();
    for slice in 0..cell_count {
        cells.push(atlas.add(|texel| {
            let index = (size.y - 1 - texel.y) * size.x + slice * slice_width + texel.x;
            // The edge of the ink gets the distance that the edge of a stroke has.
            field[index as usize] as f32 * MAX_FIELD_DISTANCE + STROKE_RADIUS
        }));
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_has_left_the_screen_makes_room_for_more() {
        let mut atlas = Atlas::default();
        let mut fallback = Fallback::default();
        // Two runs of this width cannot be in the atlas together.
        let width = MAX_CELLS as f32 * 0.6 * CELL_BOUNDS.size().x;

        assert!(!fallback.cells(&mut atlas, "а", width).is_empty());
        fallback.begin_frame();
        assert!(fallback.cells(&mut atlas, "б", width).is_empty());
        fallback.begin_frame();
        assert!(!fallback.cells(&mut atlas, "б", width).is_empty());
        assert!(atlas.images.len() <= MAX_CELLS);
    }
}
