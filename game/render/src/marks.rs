//! What is drawn round an entity to tell the player about it: its shadow, its shield and its boxes.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::collision::{Shape, cast};
use passframe_runtime::terrain::{MIN_FLOOR_NORMAL_Y, TerrainView};
use passframe_runtime::{Capsule, EntityView, WorldView};

use super::Canvas;
use super::color::{self, Color, INK, WHITE, rgb};
use crate::ColorScheme;

pub(super) const HURTBOX: Color = Color::new(0.133, 1.0, 0.333, 0.26);

/// A spot on the floor below an entity, which shows where it will land.
pub(super) fn shadow(canvas: &mut Canvas, ground: TerrainView, entity: EntityView) {
    const REACH: f32 = 120.0;
    if entity.hidden() || entity.hurtboxes().next().is_none() {
        return;
    }
    // Where a ray from a little above the feet, and to one side of them, meets a floor.
    let floor = |aside: f32| {
        let (start, fall) = (entity.position() + vec2(aside, 8.0), vec2(0.0, -REACH));
        let impact = cast(&Shape::point(start), Vec2::ZERO, fall, &ground)?;
        (impact.normal.y >= MIN_FLOOR_NORMAL_Y && impact.fraction > 0.0)
            .then(|| (start + fall * impact.fraction, impact))
    };
    let Some((spot, impact)) = floor(0.0) else { return };
    let nearness = 1.0 - impact.fraction;
    let mut width = 5.0 + 7.0 * nearness;
    let overhangs =
        |aside| floor(aside).is_none_or(|(end, _)| (end - spot).dot(impact.normal).abs() > 2.0);
    while width > 2.0 && (overhangs(-width) || overhangs(width)) {
        width -= 1.5;
    }
    let view = canvas.transform;
    canvas.transform = view * Affine2::from_cols(-impact.normal.perp(), impact.normal, spot);
    canvas.ellipse(vec2(0.0, -1.6), vec2(width, 1.5), INK.with_w(0.35 * nearness));
    canvas.transform = view;
}

/// A bubble in the player's colour.
pub(super) fn shield(canvas: &mut Canvas, entity: EntityView) {
    let Some(Capsule { from: centre, radius, .. }) = entity.shield() else { return };
    let color = color::player_color(ColorScheme::on(entity).color);
    canvas.circle(centre, radius, color.lerp(WHITE, 0.5).with_w(0.4));
    canvas.circle(centre, radius * 0.9, color.with_w(0.35));
    canvas.ellipse(
        centre + vec2(-0.35, 0.55) * radius,
        vec2(0.24, 0.14) * radius,
        WHITE.with_w(0.6),
    );
}

/// Hurtboxes in green and hitboxes in red.
pub(super) fn boxes(canvas: &mut Canvas, now: WorldView, hurtboxes: bool) {
    let tangible = now.entities().filter(|entity| hurtboxes && !entity.intangible());
    let hurtboxes =
        tangible.flat_map(|entity| entity.hurtboxes()).map(|capsule| (capsule, HURTBOX));
    let hitboxes =
        now.simulation.tested_hitboxes().map(|capsule| (capsule, rgb(0xff1420).with_w(0.65)));
    for (Capsule { from, to, radius, .. }, color) in hurtboxes.chain(hitboxes) {
        canvas.line(from, to, radius, color);
    }
}
