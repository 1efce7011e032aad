//! The shapes that more than one landscape has.
//!
//! Coordinates are in layer space, in which the window is 360 high, y is up, and x = 0 is the
//! middle.

use fastrand::Rng;
use glam::{Vec2, vec2};

use crate::canvas::Canvas;
use crate::color::{Color, WHITE, WithAlpha};
use crate::scenery::parallax::LAYER_HALF_WIDTH;

/// The height of the highest stars, which is a little above the window.
const STAR_FIELD_TOP: f32 = 372.0;

/// Samples a height at evenly spaced values of x, from `-half_width` to `half_width`.
pub(super) fn skyline(half_width: f32, segments: u8, height: impl Fn(f32) -> f32) -> Vec<Vec2> {
    let x_at = |index: u8| half_width * (2.0 * f32::from(index) / f32::from(segments) - 1.0);
    (0..=segments).map(x_at).map(|x| vec2(x, height(x))).collect()
}

/// Fills the area between a skyline, which runs from left to right, and the height `bottom`. The top
/// edge is anti-aliased.
pub(super) fn draw_ridge(canvas: &mut Canvas, skyline: &[Vec2], bottom: f32, color: Color) {
    let pixel_size = 1.0 / canvas.zoom();
    let transparent = color.with_alpha(0.0);
    for pair in skyline.windows(2) {
        let left = pair[0];
        let right = pair[1];
        let column = [left, right, right.with_y(bottom), left.with_y(bottom)];
        canvas.quad(column.map(|corner| (corner, color)));
        let fringe = (right - left).perp().normalize_or_zero() * pixel_size;
        canvas.quad([
            (left, color),
            (right, color),
            (right + fringe, transparent),
            (left + fringe, transparent),
        ]);
    }
}

/// Draws a vertical gradient right across the layer, between two heights.
pub(super) fn draw_wide_gradient(canvas: &mut Canvas, top: f32, bottom: f32, colors: [Color; 2]) {
    canvas.gradient(vec2(-LAYER_HALF_WIDTH, top), vec2(LAYER_HALF_WIDTH, bottom), colors);
}

/// Draws mist right across the layer, which is clear at the height `top` and thickest at `bottom`.
pub(super) fn draw_mist(canvas: &mut Canvas, top: f32, bottom: f32, color: Color) {
    draw_wide_gradient(canvas, top, bottom, [color.with_alpha(0.0), color]);
}

/// Scatters twinkling stars over the sky, which grow fainter toward the height `bottom`.
pub(super) fn draw_stars(canvas: &mut Canvas, rng: &mut Rng, count: u8, bottom: f32, seconds: f32) {
    for _ in 0..count {
        let altitude = rng.f32();
        let x = rng.f32() * 920.0 - 460.0;
        let y = bottom + altitude * (STAR_FIELD_TOP - bottom);
        let twinkle = 0.75 + 0.25 * (seconds * 1.5 + x).sin();
        let color = WHITE.with_alpha((0.05 + 0.73 * altitude) * twinkle);
        canvas.circle(vec2(x, y), 0.4 + rng.f32() * 0.5, color);
    }
}

/// Draws a pine as three tiers of triangles.
pub(super) fn draw_pine(canvas: &mut Canvas, base: Vec2, height: f32, color: Color) {
    for height_fraction in [0.0, 0.25, 0.5] {
        let tier_base = base + vec2(0.0, height * height_fraction);
        let half_width = vec2(height * (0.3 - height_fraction * 0.24), 0.0);
        let tip = tier_base + vec2(0.0, height * 0.5);
        canvas.polygon(&[tier_base - half_width, tier_base + half_width, tip], 0.4, color);
    }
}

/// Draws a cloud as billows on a flat base. The body's colour covers all but a rim at the bottom.
pub(super) fn draw_cloud(
    canvas: &mut Canvas,
    rng: &mut Rng,
    base: Vec2,
    width: f32,
    [rim_color, body_color]: [Color; 2],
) {
    let billows = [-0.28, -0.1, 0.1, 0.27].map(|width_fraction: f32| {
        let radius = width * (0.15 - width_fraction.abs() * 0.24) * (0.8 + rng.f32() * 0.4);
        (base + vec2(width_fraction * width, radius - 3.0), radius)
    });
    for (inset, color) in [(0.0, rim_color), (2.5, body_color)] {
        let half_width = vec2(width / 2.0 - inset * 2.0, 0.0);
        let offset = vec2(-inset, inset);
        canvas.line(base - half_width + offset, base + half_width + offset, 4.0, color);
        for (centre, radius) in billows {
            canvas.circle(centre + offset, radius, color);
        }
    }
}

/// Draws two rails that are `width` apart, with a zigzag of struts between them.
pub(super) fn draw_truss(canvas: &mut Canvas, from: Vec2, to: Vec2, width: f32, color: Color) {
    let to_rail = (to - from).normalize().perp() * width / 2.0;
    draw_bar(canvas, from + to_rail, to + to_rail, width * 0.11, color);
    draw_bar(canvas, from - to_rail, to - to_rail, width * 0.11, color);

    let strut_count = (from.distance(to) / width).round();
    let joint = |index: u8| {
        let on_axis = from.lerp(to, f32::from(index) / strut_count);
        if index.is_multiple_of(2) { on_axis + to_rail } else { on_axis - to_rail }
    };
    for index in 0..strut_count as u8 {
        draw_bar(canvas, joint(index), joint(index + 1), width * 0.07, color);
    }
}

/// Draws a line with square ends.
fn draw_bar(canvas: &mut Canvas, from: Vec2, to: Vec2, half_thickness: f32, color: Color) {
    let side = (to - from).normalize().perp() * half_thickness;
    canvas.polygon(&[from - side, to - side, to + side, from + side], 0.0, color);
}

/// Draws a saguaro cactus with two arms.
pub(in crate::scenery) fn draw_cactus(canvas: &mut Canvas, base: Vec2, height: f32, color: Color) {
    let point = |x: f32, y: f32| base + vec2(x, y) * height;
    canvas.line(base, point(0.0, 0.9), height * 0.1, color);
    for (arm_x, elbow_y, tip_y) in [(-0.25, 0.36, 0.62), (0.25, 0.5, 0.76)] {
        let elbow = point(arm_x, elbow_y);
        canvas.line(point(0.0, elbow_y - 0.03), elbow, height * 0.07, color);
        canvas.line(elbow, point(arm_x, tip_y), height * 0.07, color);
    }
}
