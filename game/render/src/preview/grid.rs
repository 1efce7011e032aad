//! The workshop's backdrop: a plain wall with a grid on it, and a floor.
//!
//! The grid is drawn in stage space, which is in art pixels with y up.

use glam::Affine2;
use passframe_runtime::Rect;

use crate::canvas::Canvas;
use crate::color::{Color, INK, WHITE, WithAlpha, rgb};

const WALL_COLOR: Color = rgb(0x9a90ba);
/// The distance between the lines of the grid, in art pixels.
const FINE_SPACING: f32 = 10.0;
const COARSE_SPACING: f32 = 100.0;
/// The grid is coarse when an art pixel covers fewer window pixels than this.
const MIN_FINE_GRID_ZOOM: f32 = 1.5;
/// One line in this many is brighter than the rest.
const MAJOR_LINE_INTERVAL: i32 = 5;

/// Fills the window with the backdrop, and leaves the canvas in stage space.
pub fn draw_grid_backdrop(canvas: &mut Canvas, stage_to_window: Affine2, floor: Rect) {
    canvas.transform = stage_to_window;
    let visible_area = canvas.visible_area();
    canvas.gradient(visible_area.min, visible_area.max, [WALL_COLOR; 2]);
    draw_grid(canvas, visible_area);
    if floor.intersects(visible_area) {
        canvas.gradient(floor.min, floor.max, [WALL_COLOR.lerp(INK, 0.3); 2]);
    }
}

/// Draws lines that are one window pixel thick at any zoom.
fn draw_grid(canvas: &mut Canvas, area: Rect) {
    let half_thickness = 0.5 / canvas.zoom();
    let spacing = if canvas.zoom() < MIN_FINE_GRID_ZOOM { COARSE_SPACING } else { FINE_SPACING };
    for axis in 0..2 {
        let first = (area.min[axis] / spacing) as i32;
        let last = (area.max[axis] / spacing) as i32;
        for index in first..=last {
            let mut line = area;
            line.min[axis] = index as f32 * spacing - half_thickness;
            line.max[axis] = index as f32 * spacing + half_thickness;
            let alpha = if index % MAJOR_LINE_INTERVAL == 0 { 0.2 } else { 0.08 };
            canvas.gradient(line.min, line.max, [WHITE.with_alpha(alpha); 2]);
        }
    }
}
