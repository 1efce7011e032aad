//! The debug overlays: hitboxes, hurtboxes, and what scripted AI is doing.
//!
//! Boxes and paths are drawn in stage space, which is in art pixels with y up.

mod behaviour_trees;

pub(crate) use behaviour_trees::draw_behaviour_trees;
use glam::{Vec2, vec2};
use passframe_runtime::collision::Shape;
use passframe_runtime::pathfinding::{PathSegment, Traversal};
use passframe_runtime::{EntityView, WorldView};

use crate::canvas::Canvas;
use crate::color::{Color, GOLD, WHITE};

pub(crate) const HURTBOX_COLOR: Color = Color::new(0.133, 1.0, 0.333, 0.26);
const HITBOX_COLOR: Color = Color::new(1.0, 0.078, 0.125, 0.65);
const WIND_COLOR: Color = Color::new(0.25, 0.75, 1.0, 0.4);

/// Paths are drawn this many art pixels above the feet, so that they stand clear of the floor.
const PATH_HEIGHT: f32 = 3.0;
const LINES_PER_PATH_SEGMENT: u8 = 10;

/// Draws the hurtboxes of tangible entities in green.
pub(crate) fn draw_hurtboxes(canvas: &mut Canvas, view: WorldView) {
    for entity in view.entities().filter(|entity| !entity.intangible()) {
        for hurtbox in entity.hurtboxes() {
            canvas.line(hurtbox.from, hurtbox.to, hurtbox.radius, HURTBOX_COLOR);
        }
    }
}

/// Draws the hitboxes that the last tick tested: blue for wind, and red for the rest.
pub(crate) fn draw_hitboxes(canvas: &mut Canvas, view: WorldView) {
    for hitbox in view.simulation.swept_hitboxes() {
        let color = if hitbox.is_wind { WIND_COLOR } else { HITBOX_COLOR };
        draw_shape(canvas, &hitbox.shape, color);
    }
}

pub(crate) fn draw_shape(canvas: &mut Canvas, shape: &Shape, color: Color) {
    match *shape.corners() {
        [centre] => canvas.circle(centre, shape.radius(), color),
        [from, to] => canvas.line(from, to, shape.radius(), color),
        ref corners => canvas.polygon(corners, shape.radius(), color),
    }
}

/// Marks the four corners of an entity's body.
pub(crate) fn draw_selection(canvas: &mut Canvas, entity: EntityView) {
    let bounds = entity.bounds().expanded(4.0);
    for outward in [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)] {
        let corner = bounds.centre() + outward * bounds.size() / 2.0;
        canvas.line(corner, corner - outward * Vec2::X * 3.0, 0.6, GOLD);
        canvas.line(corner, corner - outward * Vec2::Y * 3.0, 0.6, GOLD);
    }
}

/// Draws the path that each entity is following. Walking and flying are white, and the rest is gold.
pub(crate) fn draw_paths(canvas: &mut Canvas, view: WorldView) {
    for segment in view.entities().flat_map(|entity| entity.path()) {
        draw_path_segment(canvas, segment);
    }
}

fn draw_path_segment(canvas: &mut Canvas, segment: &PathSegment) {
    let from = segment.from + Vec2::Y * PATH_HEIGHT;
    let to = segment.to + Vec2::Y * PATH_HEIGHT;
    let color = match segment.traversal {
        Traversal::Walk | Traversal::Fly => WHITE,
        _ => GOLD,
    };
    // A jump or a fall is a parabola, whose middle is a quarter of this above the straight line.
    let bulge = match segment.traversal {
        Traversal::Jump => 90.0 + (to.y - from.y).abs(),
        Traversal::Fall => from.y - to.y,
        _ => 0.0,
    };
    let step_count = f32::from(LINES_PER_PATH_SEGMENT);
    let point = |step: u8| {
        let parabola = f32::from(step * (LINES_PER_PATH_SEGMENT - step));
        from.lerp(to, f32::from(step) / step_count)
            + Vec2::Y * bulge * parabola / (step_count * step_count)
    };
    for step in 0..LINES_PER_PATH_SEGMENT {
        canvas.line(point(step), point(step + 1), 0.7, color);
    }
    canvas.circle(to, 2.0, color);
}
