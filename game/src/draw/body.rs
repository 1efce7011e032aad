//! Entities, from the shapes on their bones.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::rig::{Outline, Part};
use passframe_runtime::{Capsule, EntityView, Simulation, Stage, World};

use super::Canvas;
use super::color::{self, Color, INK, WHITE, rgb};
use super::scenery::OUTLINE;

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
pub(super) fn shadow(canvas: &mut Canvas, stage: &Stage, entity: EntityView) {
    const REACH: f32 = 120.0;
    let feet = entity.position();
    let platforms =
        stage.platforms.iter().map(|platform| (platform.left, platform.right, platform.height));
    let edges =
        stage.solids.iter().flat_map(|corners| corners.iter().zip(corners.iter().cycle().skip(1)));
    let level = edges.filter(|(a, b)| a.y == b.y).map(|(a, b)| (a.x.min(b.x), a.x.max(b.x), a.y));
    let below = platforms
        .chain(level)
        .filter(|&(left, right, y)| (left..=right).contains(&feet.x) && y <= feet.y + 1.0);
    if let Some((left, right, y)) = below
        .max_by(|a, b| a.2.total_cmp(&b.2))
        .filter(|_| !entity.hidden() && entity.hurtboxes().next().is_some())
    {
        let nearness = (1.0 - (feet.y - y) / REACH).max(0.0);
        let width = (5.0 + 7.0 * nearness).min(feet.x - left).min(right - feet.x);
        canvas.ellipse(vec2(feet.x, y - 1.6), vec2(width, 1.5), INK.with_w(0.35 * nearness));
    }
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
