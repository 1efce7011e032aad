//! Rock with grass and plants on it, wooden platforms with lanterns, and sandstone blocks.
//!
//! Lengths are in art pixels, the stage's unit, with y up. Floors and ceilings come cut into short
//! pieces, each with its own fixed random numbers.

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::decorations::{draw_stalactites, wind};
use super::surfaces::{
    BlockColors, PlatformColors, RockColors, draw_block, draw_floor_cover, draw_platforms,
    draw_rock, draw_scallops, draw_stones, support_points,
};
use crate::canvas::Canvas;
use crate::color::{Color, INK, WithAlpha, rgb};
use crate::figure::OUTLINE_WIDTH;
use crate::scenery::terrain_mesh::{Edge, TerrainMesh};

const ROCK: RockColors = RockColors {
    upper: [rgb(0x93706a), rgb(0x8a6662)],
    middle: rgb(0x735260),
    lower: [rgb(0x543c55), rgb(0x5a4159)],
};
const PLATFORM: PlatformColors = PlatformColors { side: rgb(0xa8693f), top: rgb(0xe8b272) };
const BLOCK: BlockColors =
    BlockColors { bevel: rgb(0xb9803f), face: rgb(0xe6b563), crack: rgb(0x6e4230) };

const DARK_FOLIAGE: Color = rgb(0x4d7c7c);
const LIGHT_FOLIAGE: Color = rgb(0x62997f);
const PETAL_COLORS: [Color; 2] = [rgb(0xfff3dc), rgb(0xffb0c0)];
/// The angle between a flower's five petals.
const PETAL_RADIANS: f32 = 1.257;

pub(in crate::scenery) fn draw(canvas: &mut Canvas, mesh: &TerrainMesh) {
    draw_wooden_platforms(canvas, &mesh.platforms);

    draw_stalactites(canvas, &mesh.ceilings, rgb(0x65507f), rgb(0x7c6290));
    for ceiling in &mesh.ceilings {
        maybe_draw_vine(canvas, ceiling, mesh.tick);
    }
    for floor in &mesh.floors {
        maybe_draw_bush(canvas, mesh, floor);
    }
    for floor in &mesh.floors {
        maybe_draw_small_plant(canvas, floor, mesh.tick);
    }

    draw_rock(canvas, &mesh.rock, &ROCK);
    for solid in &mesh.rock {
        draw_stones(canvas, solid);
    }
    draw_grass_cover(canvas, &mesh.floors);
    for block in &mesh.blocks {
        draw_block(canvas, block, &BLOCK);
    }
}

/// Draws the grass on floors from the bottom up, starting with its shadow on the rock. Each layer
/// has a depth and a colour.
fn draw_grass_cover(canvas: &mut Canvas, floors: &[Edge]) {
    draw_scallops(canvas, floors, 8.2, rgb(0x5e4358));
    draw_scallops(canvas, floors, 6.0, rgb(0x3f8f62));
    draw_floor_cover(canvas, floors, 5.5, rgb(0x62bd6b));
    draw_floor_cover(canvas, floors, 1.9, rgb(0xb9e97f));
}

fn draw_wooden_platforms(canvas: &mut Canvas, platforms: &[Edge]) {
    for platform in platforms {
        draw_beam(canvas, platform);
    }
    draw_platforms(canvas, platforms, &PLATFORM);
    for joint in platforms.iter().flat_map(|platform| platform.joints(16.0)) {
        canvas.line(joint - vec2(0.0, 2.8), joint - vec2(0.0, 5.6), 0.35, rgb(0x6e4230));
    }
}

/// Draws a beam under a long platform, with a lantern at each end.
fn draw_beam(canvas: &mut Canvas, platform: &Edge) {
    let inset = 12.0;
    let Some([left, right]) = support_points(platform, inset) else { return };
    let left = left - vec2(0.0, 7.5);
    let right = right - vec2(0.0, 7.5);
    canvas.line(left, right, 1.8 + OUTLINE_WIDTH, INK);
    canvas.line(left, right, 1.8, rgb(0x74443a));
    draw_lantern(canvas, left);
    draw_lantern(canvas, right);
}

fn draw_lantern(canvas: &mut Canvas, hook: Vec2) {
    let centre = hook - vec2(0.0, 8.5);
    let radii = vec2(2.7, 3.2);
    canvas.glow(centre, 15.0, rgb(0xffd98a).with_alpha(0.4));
    canvas.line(hook, centre, 0.45, INK);
    canvas.ellipse(centre, radii + 0.7, INK);
    canvas.ellipse(centre, radii, rgb(0xffb35c));
    canvas.ellipse(centre, vec2(1.4, 2.7), rgb(0xfff0b8));
}

/// Hangs a swaying vine from one in six pieces of ceiling.
fn maybe_draw_vine(canvas: &mut Canvas, ceiling: &Edge, tick: u32) {
    let mut rng = ceiling.rng();
    if rng.u8(..12) < 10 {
        return;
    }
    let root = ceiling.middle();
    let mut start = root;
    for segment in 0..rng.u8(3..8) {
        let side = if segment % 2 == 0 { 1.0 } else { -1.0 };
        let depth = f32::from(segment);
        let sway = wind(root + depth * 9.0, tick) * 0.14 * depth;
        let end = start + vec2(side * 0.5 + sway, -4.2);
        let leaf_tip = end + vec2(side * 2.2, -0.8);
        canvas.line(start, end, 0.5, DARK_FOLIAGE);
        canvas.capsule((end, 0.4), (leaf_tip, 1.15), LIGHT_FOLIAGE);
        start = end;
    }
}

/// Puts a bush on one in eight pieces of floor, where the floor is wide enough.
fn maybe_draw_bush(canvas: &mut Canvas, mesh: &TerrainMesh, floor: &Edge) {
    let mut rng = floor.rng();
    let base = floor.middle();
    if rng.u8(..8) > 0 || !mesh.floor_extends(base, 16.0) {
        return;
    }
    let scale = 0.75 + rng.f32() * 0.5;
    let clumps = [(vec2(-8.0, 1.5), 5.0), (vec2(8.0, 1.5), 5.5), (vec2(0.0, 4.5), 7.5)];
    for (inset, color) in [(0.0, DARK_FOLIAGE), (1.3, LIGHT_FOLIAGE)] {
        let toward_light = vec2(0.5, 0.7) * inset;
        for (offset, radius) in clumps {
            canvas.circle(base + (offset + toward_light) * scale, (radius - inset) * scale, color);
        }
    }
}

/// Puts a tuft of grass on two in seven pieces of floor, and a flower on one.
fn maybe_draw_small_plant(canvas: &mut Canvas, floor: &Edge, tick: u32) {
    let mut rng = floor.rng();
    let base = floor.middle() - vec2(0.0, 1.0);
    let sway = vec2(wind(floor.middle(), tick), 0.0);
    // A smaller range could give the same odds, but would move the plants.
    match rng.u32(..21) % 7 {
        0 | 1 => {
            for blade in [vec2(-2.6, 4.4), vec2(0.0, 6.2), vec2(2.6, 4.0)] {
                canvas.capsule((base, 1.0), (base + blade + sway, 0.15), rgb(0x7ccb74));
            }
        }
        2 => draw_flower(canvas, &mut rng, base, sway),
        _ => {}
    }
}

fn draw_flower(canvas: &mut Canvas, rng: &mut Rng, base: Vec2, sway: Vec2) {
    let head = base + vec2(0.0, 5.5 + rng.f32() * 2.5) + sway;
    canvas.line(base, head, 0.4, rgb(0x4f9d68));
    let petal_color = PETAL_COLORS[rng.u64(..PETAL_COLORS.len() as u64) as usize];
    for petal in 0_u8..5 {
        let direction = Vec2::from_angle(f32::from(petal) * PETAL_RADIANS);
        canvas.circle(head + direction * 1.3, 0.95, petal_color);
    }
    canvas.circle(head, 0.8, rgb(0xffc53d));
}
