//! Entities, from the shapes on their bones.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::collision::{Shape, cast};
use passframe_runtime::rig::{Outline, Part};
use passframe_runtime::terrain::{FLOOR, Ground};
use passframe_runtime::{Capsule, EntityView, Simulation, World};

use super::Canvas;
use super::color::{self, Color, INK, WHITE, rgb};
use super::terrain::OUTLINE;

pub(super) fn draw(canvas: &mut Canvas, entity: EntityView, tick: u32) {
    if entity.hidden() {
        return;
    }
    // Whoever has just been hit trembles and flashes until the hitlag is over.
    let reeling = entity.hitlag() > 0 && entity.launch() != Vec2::ZERO;
    let tremble = if reeling { [1.3, -1.3][entity.hitlag() as usize % 2] } else { 0.0 };
    let glow = match (reeling, entity.intangible()) {
        (true, _) => 0.55,
        (_, true) => 0.35 + 0.2 * (tick as f32 * 0.4).sin(),
        _ => 0.0,
    };

    let (view, pose) = (canvas.transform, entity.pose());
    let placed = view * Affine2::from_translation(vec2(tremble, 0.0));
    let bones = entity.rig().bones.iter().enumerate();
    let mut parts: Vec<_> =
        bones.flat_map(|(index, bone)| bone.parts.iter().map(move |part| (index, part))).collect();
    parts.sort_by_key(|(_, part)| part.layer);
    // All of a layer's ink goes under all of its colour, so its shapes share one outline.
    for layer in parts.chunk_by(|a, b| a.1.layer == b.1.layer) {
        let inks = layer
            .iter()
            .filter(|(_, part)| part.inked)
            .map(|&(bone, part)| (bone, part, OUTLINE, INK));
        let fills = layer
            .iter()
            .map(|&(bone, part)| (bone, part, 0.0, paint(part, entity.port()).lerp(WHITE, glow)));
        for (bone, part, grown, color) in inks.chain(fills) {
            canvas.transform = placed * pose.bone(bone);
            shape(canvas, &part.outline, grown, color);
        }
    }
    canvas.transform = view;
}

fn paint(part: &Part, port: usize) -> Color {
    let [red, green, blue] = part.color;
    rgb(u32::from_be_bytes([0, red, green, blue]))
        * if part.team { color::player(port) } else { WHITE }
}

fn shape(canvas: &mut Canvas, outline: &Outline, grown: f32, color: Color) {
    match *outline {
        Outline::Capsule { from, to, radius, end_radius } => {
            canvas.capsule((from, radius + grown), (to, end_radius + grown), color)
        }
        Outline::Ellipse { at, radii } => canvas.ellipse(at, radii + grown, color),
        Outline::Polygon { ref points, round } => canvas.polygon(points, round + grown, color),
    }
}

/// A spot on the floor below an entity, which shows where it will land.
pub(super) fn shadow(canvas: &mut Canvas, ground: Ground, entity: EntityView) {
    const REACH: f32 = 120.0;
    if entity.hidden() || entity.hurtboxes().next().is_none() {
        return;
    }
    // Where a ray from a little above the feet, and to one side of them, meets a floor.
    let floor = |aside: f32| {
        let (start, fall) = (entity.position() + vec2(aside, 8.0), vec2(0.0, -REACH));
        let impact = cast(&Shape::point(start), Vec2::ZERO, fall, &ground)?;
        (impact.normal.y >= FLOOR && impact.time > 0.0)
            .then(|| (start + fall * impact.time, impact))
    };
    let Some((spot, impact)) = floor(0.0) else { return };
    let nearness = 1.0 - impact.time;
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
    let color = color::player(entity.port());
    canvas.circle(centre, radius, color.lerp(WHITE, 0.5).with_w(0.4));
    canvas.circle(centre, radius * 0.9, color.with_w(0.35));
    canvas.ellipse(
        centre + vec2(-0.35, 0.55) * radius,
        vec2(0.24, 0.14) * radius,
        WHITE.with_w(0.6),
    );
}

/// Hurtboxes in green and hitboxes in red.
pub(super) fn boxes(canvas: &mut Canvas, simulation: &Simulation, world: &World) {
    let tangible = simulation.entities(world).filter(|entity| !entity.intangible());
    let hurtboxes = tangible
        .flat_map(|entity| entity.hurtboxes())
        .map(|capsule| (capsule, rgb(0x22ff55).with_w(0.45)));
    let hitboxes =
        simulation.tested_hitboxes().map(|capsule| (capsule, rgb(0xff1420).with_w(0.65)));
    for (Capsule { from, to, radius, .. }, color) in hurtboxes.chain(hitboxes) {
        canvas.line(from, to, radius, color);
    }
}
