//! The surfaces that every terrain style draws in its own colours: rock, floors, platforms and blocks.
//!
//! Lengths are in art pixels, the stage's unit, with y up.

use std::ops::Range;

use glam::{IVec2, Vec2, ivec2, vec2};
use passframe_runtime::Rect;

use crate::canvas::Canvas;
use crate::color::{Color, INK, WithAlpha, rgb};
use crate::figure::OUTLINE_WIDTH;
use crate::polygon::{clip, edges};
use crate::scenery::terrain_mesh::{Edge, Solid};

/// Fills overlap by this much, or their soft edges would show the outline between tiles.
const SEAM_OVERLAP: f32 = 0.35;
/// The thickness of one horizontal band of rock.
pub(super) const STRATUM_HEIGHT: f32 = 24.0;
pub(super) const PLATFORM_THICKNESS: f32 = 6.0;
/// The thickness of the lighter surface of a platform.
const PLATFORM_TOP_THICKNESS: f32 = 2.4;
/// A platform that is shorter than this has no supports under it.
const MIN_SUPPORTED_PLATFORM_LENGTH: f32 = 48.0;
const BLOCK_BEVEL_WIDTH: f32 = 2.1;
/// A solid that meets more cells of a grid than this gets no pattern, which would cost too much.
const MAX_GRID_CELLS: f32 = 600.0;
/// Rock has about one stone for each square of this size.
const STONE_SPACING: f32 = 19.0;
const MAX_STONES_PER_SOLID: f32 = 300.0;

/// The colours of the strata of rock. The fighters usually start at height 0.
pub(super) struct RockColors {
    /// The two colours that alternate from the top down to the first stratum under height 0.
    pub(super) upper: [Color; 2],
    /// The colour of the second stratum under height 0.
    pub(super) middle: Color,
    /// The two colours that alternate in all the deeper strata.
    pub(super) lower: [Color; 2],
}

pub(super) struct PlatformColors {
    pub(super) side: Color,
    pub(super) top: Color,
}

pub(super) struct BlockColors {
    pub(super) bevel: Color,
    pub(super) face: Color,
    pub(super) crack: Color,
}

/// Draws outlined rock in horizontal strata.
pub(super) fn draw_rock(canvas: &mut Canvas, rock: &[Solid], colors: &RockColors) {
    for solid in rock {
        canvas.polygon(&solid.corners, OUTLINE_WIDTH + SEAM_OVERLAP, INK);
    }
    for solid in rock {
        // Each stratum fills all of the solid below its top, and the next one down paints over it.
        for stratum in strata(solid).rev() {
            let parity = stratum.rem_euclid(2) as usize;
            let color = match stratum {
                -1.. => colors.upper[parity],
                -2 => colors.middle,
                _ => colors.lower[parity],
            };
            let top = (stratum + 1) as f32 * STRATUM_HEIGHT + solid.route_offset.y;
            canvas.polygon(&clip(&solid.corners, |point| point.y - top), SEAM_OVERLAP, color);
        }
    }
}

/// Returns the indices of the strata that a solid lies in. Stratum 0 is the first above height 0.
fn strata(solid: &Solid) -> Range<i32> {
    let Rect { min, max } = solid.bounds().translated(-solid.route_offset);
    (min.y / STRATUM_HEIGHT).floor() as i32..(max.y / STRATUM_HEIGHT).ceil() as i32
}

pub(super) struct GridCell {
    /// The column and the row, which count from the stage's origin.
    pub(super) index: IVec2,
    pub(super) bounds: Rect,
}

/// Lists the cells of a grid that meet a solid's bounds. The grid moves with the solid, and carries on
/// across solids that touch.
pub(super) fn grid_cells(solid: &Solid, cell_size: Vec2) -> impl Iterator<Item = GridCell> {
    /// A cell that the solid enters by less than this fraction is left out.
    const TOLERANCE: f32 = 0.001;
    let Rect { min, max } = solid.bounds().translated(-solid.route_offset);
    let first = (min / cell_size + TOLERANCE).floor();
    let mut end = (max / cell_size - TOLERANCE).ceil();
    if (end - first).element_product() > MAX_GRID_CELLS {
        end = first;
    }
    (first.y as i32..end.y as i32).flat_map(move |row| {
        (first.x as i32..end.x as i32).map(move |column| {
            let index = ivec2(column, row);
            let min = index.as_vec2() * cell_size + solid.route_offset;
            GridCell { index, bounds: Rect { min, max: min + cell_size } }
        })
    })
}

/// Draws the part of a convex shape that lies inside a solid.
pub(super) fn draw_inside(canvas: &mut Canvas, solid: &Solid, shape: &[Vec2], color: Color) {
    let mut inside = shape.to_vec();
    for (from, to) in edges(&solid.corners) {
        // The corners go counter-clockwise, so this keeps what is to the left of each edge.
        inside = clip(&inside, |point| (point - from).perp_dot(to - from));
    }
    canvas.polygon(&inside, 0.0, color);
}

/// Scatters stones over a solid, and leaves out those that do not fit inside it.
pub(super) fn draw_stones(canvas: &mut Canvas, solid: &Solid) {
    let bounds = solid.bounds();
    let mut rng = solid.rng_at(bounds.min);
    let mean_count = bounds.size().element_product() / (STONE_SPACING * STONE_SPACING);
    let count = (mean_count + rng.f32()).min(MAX_STONES_PER_SOLID) as u16;
    for _ in 0..count {
        let centre = bounds.min + bounds.size() * vec2(rng.f32(), rng.f32());
        let radius = 1.6 + rng.f32().powi(2) * 3.4;
        let half_length = vec2(radius * (0.3 + rng.f32()), 0.0);

        let half_size = half_length + radius;
        let stone_bounds = Rect { min: centre - half_size, max: centre + half_size };
        if stone_bounds.corners().into_iter().all(|corner| solid.contains(corner, 2.5)) {
            let shadow = centre - vec2(0.5, 1.1);
            canvas.line(shadow - half_length, shadow + half_length, radius, INK.with_alpha(0.16));
            let color = rgb(0xffd9c0).with_alpha(0.15);
            canvas.line(centre - half_length, centre + half_length, radius, color);
        }
    }
}

/// Draws a band that follows an edge, between two depths below it, and grown by `rounding`.
pub(super) fn draw_band(
    canvas: &mut Canvas,
    edge: &Edge,
    depths: Range<f32>,
    rounding: f32,
    color: Color,
) {
    let top = vec2(0.0, -depths.start);
    let bottom = vec2(0.0, -depths.end);
    let corners = [edge.from + bottom, edge.to + bottom, edge.to + top, edge.from + top];
    canvas.polygon(&corners, rounding, color);
}

/// Covers floors, from their surface down to `depth`, with a layer such as grass or snow.
pub(super) fn draw_floor_cover(canvas: &mut Canvas, floors: &[Edge], depth: f32, color: Color) {
    for floor in floors {
        draw_band(canvas, floor, 0.0..depth, SEAM_OVERLAP, color);
    }
}

/// Hangs a lobe of random length under each piece of floor, to give its cover a scalloped underside.
pub(super) fn draw_scallops(canvas: &mut Canvas, floors: &[Edge], depth: f32, color: Color) {
    for floor in floors {
        let half_width = (floor.to.x - floor.from.x) / 2.0;
        // The lobe must not stick up through the floor, even on a slope.
        let distance_to_surface = (depth - 1.0) * floor.direction().x;
        let radius = half_width.min(4.7).min(distance_to_surface);
        let top = floor.middle() - vec2(0.0, depth - 1.0);
        let length = 1.0 + 4.0 * floor.rng().f32().powi(2);
        canvas.capsule((top, radius), (top - vec2(0.0, length), radius * 0.7), color);
    }
}

pub(super) fn draw_platforms(canvas: &mut Canvas, platforms: &[Edge], colors: &PlatformColors) {
    for platform in platforms {
        draw_band(canvas, platform, 0.0..PLATFORM_THICKNESS, OUTLINE_WIDTH + SEAM_OVERLAP, INK);
    }
    draw_floor_cover(canvas, platforms, PLATFORM_THICKNESS, colors.side);
    draw_floor_cover(canvas, platforms, PLATFORM_TOP_THICKNESS, colors.top);
}

/// Returns the points `inset` from each end of a platform, if it is long enough to have supports.
pub(super) fn support_points(platform: &Edge, inset: f32) -> Option<[Vec2; 2]> {
    let Edge { from, to, .. } = *platform;
    let is_long = from.distance(to) >= MIN_SUPPORTED_PLATFORM_LENGTH;
    is_long.then(|| [from.move_towards(to, inset), to.move_towards(from, inset)])
}

/// Draws a bevelled block, which has more cracks the more damage it has taken.
pub(super) fn draw_block(canvas: &mut Canvas, block: &Solid, colors: &BlockColors) {
    let mut face = block.corners.clone();
    for (from, to) in edges(&block.corners) {
        let direction = (to - from).normalize_or_zero();
        face = clip(&face, |point| (point - from).perp_dot(direction) + BLOCK_BEVEL_WIDTH);
    }
    canvas.polygon(&block.corners, OUTLINE_WIDTH, INK);
    canvas.polygon(&block.corners, 0.0, colors.bevel);
    canvas.polygon(&face, 0.0, colors.face);

    // Each crack runs from an edge of the face to the centre, with one bend on the way.
    let centre = block.centre();
    let mut rng = block.rng_at(centre);
    let crack_count = (block.damage * face.len() as f32).ceil() as usize;
    for (from, to) in edges(&face).take(crack_count) {
        let start = from.lerp(to, 0.2 + 0.6 * rng.f32());
        let bend = start.midpoint(centre) + (to - from) * (rng.f32() - 0.5) * 0.3;
        canvas.line(start, bend, 0.5, colors.crack);
        canvas.line(bend, centre, 0.5, colors.crack);
    }
}
