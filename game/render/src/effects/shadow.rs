//! The blob shadow on the floor below an entity, which shows where the entity will land.
//!
//! Lengths are in art pixels, the stage's unit, with y up.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::EntityView;
use passframe_runtime::collision::{Shape, cast};
use passframe_runtime::terrain::{MIN_FLOOR_NORMAL_Y, TerrainView};

use crate::canvas::Canvas;
use crate::color::{INK, WithAlpha};

/// The rays that look for the floor start this many art pixels above the feet.
const RAY_START_HEIGHT: f32 = 8.0;
const RAY: Vec2 = vec2(0.0, -120.0);
/// The shadow narrows to stay on its floor, but only while its half width is above this.
const MIN_HALF_WIDTH: f32 = 2.0;
/// A floor counts as another one if it is more than this far from the plane of the shadow.
const MAX_FLOOR_STEP: f32 = 2.0;

/// Where a ray meets a floor.
struct FloorHit {
    point: Vec2,
    normal: Vec2,
    /// How far along the ray the floor is, from 0 to 1.
    fraction: f32,
}

/// Draws a shadow that is larger and darker the nearer the entity is to the floor. An entity without
/// hurtboxes casts none.
pub(super) fn draw_shadow(canvas: &mut Canvas, terrain: TerrainView, entity: EntityView) {
    if entity.hidden() || entity.hurtboxes().next().is_none() {
        return;
    }
    let floor_at = |x: f32| find_floor(terrain, entity.position() + vec2(x, RAY_START_HEIGHT));
    let Some(floor) = floor_at(0.0) else { return };
    let overhangs_at = |x: f32| {
        floor_at(x)
            .is_none_or(|hit| (hit.point - floor.point).dot(floor.normal).abs() > MAX_FLOOR_STEP)
    };

    let nearness = 1.0 - floor.fraction;
    let mut half_width = 5.0 + 7.0 * nearness;
    while half_width > MIN_HALF_WIDTH && (overhangs_at(-half_width) || overhangs_at(half_width)) {
        half_width -= 1.5;
    }

    let saved_transform = canvas.transform;
    // The shadow lies along the floor: x runs along it, and y is its normal.
    canvas.transform *= Affine2::from_cols(-floor.normal.perp(), floor.normal, floor.point);
    canvas.ellipse(vec2(0.0, -1.6), vec2(half_width, 1.5), INK.with_alpha(0.35 * nearness));
    canvas.transform = saved_transform;
}

/// Casts a ray downward. Finds nothing if the ray starts inside terrain, or meets a steep surface.
fn find_floor(terrain: TerrainView, start: Vec2) -> Option<FloorHit> {
    let offset = Vec2::ZERO;
    let impact = cast(&Shape::point(start), offset, RAY, &terrain)?;
    let is_floor = impact.normal.y >= MIN_FLOOR_NORMAL_Y && impact.fraction > 0.0;
    is_floor.then(|| FloorHit {
        point: start + RAY * impact.fraction,
        normal: impact.normal,
        fraction: impact.fraction,
    })
}
