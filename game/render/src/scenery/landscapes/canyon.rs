//! Noon over a canyon that is being quarried.
//!
//! Coordinates are in layer space, in which the window is 360 high, y is up, and x = 0 is the
//! middle. A `haze` is how far a thing's colours fade toward [`HAZE`], from 0 to 1.

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::shapes::{
    draw_cactus, draw_cloud, draw_mist, draw_ridge, draw_truss, draw_wide_gradient, skyline,
};
use crate::canvas::Canvas;
use crate::color::{Color, WHITE, WithAlpha, rgb};
use crate::polygon::clip;
use crate::scenery::parallax::{LAYER_BOTTOM, LAYER_HALF_WIDTH, Parallax};

/// The sky's gradient, from the top down.
pub(in crate::scenery) const SKY: [u32; 6] =
    [0x3d8edc, 0x69b6ec, 0xaadef2, 0xf2f0d8, 0xfbe2b8, 0xfbe2b8];

/// The colour that distance fades things toward.
const HAZE: Color = rgb(0xdfdde0);
const DISTANT_SAND: Color = rgb(0xf0d6b8);
/// The colours of a quarry wall's terraces, from the top down.
const TERRACE_COLORS: [u32; 4] = [0xd98550, 0xc87349, 0xb96648, 0xa65a4a];
const TERRACE_HEIGHT: f32 = 30.0;
const QUARRY_SHADOW: u32 = 0x8a4a54;

pub(in crate::scenery) fn draw_thumbnail(canvas: &mut Canvas, half_width: f32) {
    let rng = &mut Rng::with_seed(3);
    draw_sun(canvas, vec2(-250.0, 280.0));
    draw_cloud(canvas, rng, vec2(230.0, 295.0), 130.0, [rgb(0xcfe6f6), WHITE]);
    let haze = 0.4;
    for (x, top_radius, top) in [(-90.0, 36.0, 232.0), (130.0, 12.0, 220.0), (226.0, 28.0, 236.0)] {
        draw_mesa(canvas, rng, vec2(x, 20.0), top_radius, top, haze);
    }
    let dunes = skyline(half_width, 32, |x| 40.0 + 9.0 * (x * 0.02).sin());
    draw_ridge(canvas, &dunes, 0.0, rgb(0xefc08e));
}

/// Draws the layers from the farthest to the nearest. Each begins with the fraction of the camera's
/// movement by which it scrolls.
pub(in crate::scenery) fn draw_landscape(canvas: &mut Canvas, parallax: Parallax) {
    let rng = &mut Rng::with_seed(5);
    let seconds = parallax.seconds;

    parallax.begin_layer(canvas, 0.01);
    draw_sun(canvas, vec2(-196.0, 300.0));

    parallax.begin_layer(canvas, 0.025);
    draw_clouds(canvas, rng, parallax);
    let balloon_y = 262.0 + (seconds * 0.3).sin() * 5.0;
    draw_balloon(canvas, vec2(parallax.drifted_x(70.0, 0.9), balloon_y));

    parallax.begin_layer(canvas, 0.04);
    draw_far_desert(canvas, rng);

    parallax.begin_layer(canvas, 0.075);
    draw_near_desert(canvas, rng);
    draw_river(canvas, seconds);
    draw_birds(canvas, vec2(-110.0, 282.0), seconds);

    parallax.begin_layer(canvas, 0.12);
    let far_rim = vec2(194.0, 118.0);
    let far_haze = 0.5;
    draw_quarry_walls(canvas, rng, far_rim.x, far_rim.y, far_haze);

    parallax.begin_layer(canvas, 0.18);
    draw_crane(canvas, vec2(322.0, 100.0), seconds);
    let near_rim = vec2(284.0, 104.0);
    let near_haze = 0.34;
    draw_quarry_walls(canvas, rng, near_rim.x, near_rim.y, near_haze);
}

fn draw_sun(canvas: &mut Canvas, centre: Vec2) {
    canvas.glow(centre, 76.0, rgb(0xfffbe0).with_alpha(0.55));
    canvas.circle(centre, 24.0, WHITE.with_alpha(0.25));
    canvas.circle(centre, 17.0, rgb(0xfffdf0));
}

fn draw_clouds(canvas: &mut Canvas, rng: &mut Rng, parallax: Parallax) {
    for (start_x, y, width) in
        [(-330.0, 268.0, 110.0), (-70.0, 246.0, 76.0), (170.0, 292.0, 130.0), (430.0, 250.0, 90.0)]
    {
        let base = vec2(parallax.drifted_x(start_x, 1.8), y);
        draw_cloud(canvas, rng, base, width, [rgb(0xc8e4f6), rgb(0xf8fcff)]);
    }
}

fn draw_far_desert(canvas: &mut Canvas, rng: &mut Rng) {
    let haze = 0.72;
    let horizon = 132.0;
    for (x, top_radius, top) in [
        (-420.0, 50.0, 190.0),
        (-250.0, 34.0, 186.0),
        (-112.0, 46.0, 180.0),
        (-44.0, 6.0, 192.0),
        (48.0, 26.0, 176.0),
        (150.0, 52.0, 186.0),
        (380.0, 44.0, 194.0),
    ] {
        draw_mesa(canvas, rng, vec2(x, 120.0), top_radius, top, haze);
    }
    draw_wide_gradient(canvas, horizon, LAYER_BOTTOM, [DISTANT_SAND, rgb(0xdf9a68)]);
    draw_mist(canvas, 165.0, horizon, DISTANT_SAND.with_alpha(0.8));
}

fn draw_near_desert(canvas: &mut Canvas, rng: &mut Rng) {
    let haze = 0.42;
    for (x, top_radius, top) in [
        (-440.0, 44.0, 226.0),
        (-200.0, 30.0, 222.0),
        (-152.0, 7.0, 206.0),
        (182.0, 9.0, 236.0),
        (226.0, 20.0, 220.0),
        (450.0, 50.0, 212.0),
    ] {
        draw_mesa(canvas, rng, vec2(x, 92.0), top_radius, top, haze);
    }
    let dunes =
        skyline(LAYER_HALF_WIDTH, 62, |x| 100.0 + 4.0 * (x * 0.021).sin() + 2.0 * (x * 0.05).sin());
    draw_ridge(canvas, &dunes, LAYER_BOTTOM, rgb(0xebbd92));
}

/// Draws a flat-topped cliff on a heap of its own rubble, lit from the left.
fn draw_mesa(canvas: &mut Canvas, rng: &mut Rng, base: Vec2, top_radius: f32, top: f32, haze: f32) {
    let hazy = |hex: u32| rgb(hex).lerp(HAZE, haze);
    let cliff_color = hazy(0xd97a4c);
    let shadow_color = hazy(0x9a5560);
    let height = top - base.y;
    let point = |x: f32, height_fraction: f32| base + vec2(x, height_fraction * height);
    let waist_radius = top_radius + height * 0.05;
    let base_radius = top_radius + height * 0.46;

    let cap_left = -top_radius * 0.7;
    let cap_right = top_radius * (0.2 + rng.f32() * 0.4);
    let caprock = [
        point(cap_left, 1.0),
        point(cap_right, 1.0),
        point(cap_right - 2.0, 1.05),
        point(cap_left + 2.0, 1.05),
    ];
    canvas.polygon(&caprock, 1.0, cliff_color);

    let waist_right = point(waist_radius, 0.45);
    let top_right = point(top_radius, 1.0);
    let cliff = [point(-waist_radius, 0.45), waist_right, top_right, point(-top_radius, 1.0)];
    canvas.polygon(&cliff, 1.0, cliff_color);
    for (low, high) in [(0.6, 0.64), (0.76, 0.84), (0.92, 0.94)] {
        let below_top = clip(&cliff, |corner| corner.y - point(0.0, high).y);
        let stratum = clip(&below_top, |corner| point(0.0, low).y - corner.y);
        canvas.polygon(&stratum, 0.6, hazy(0xefa468));
    }
    let shadow_x = top_radius * (0.3 + rng.f32() * 0.2);
    let cliff_shadow = [point(shadow_x - 3.0, 0.45), waist_right, top_right, point(shadow_x, 1.0)];
    canvas.polygon(&cliff_shadow, 1.0, shadow_color.with_alpha(0.55));

    let base_right = point(base_radius, 0.0);
    let heap_right = point(waist_radius + 3.0, 0.5);
    let heap = [point(-base_radius, 0.0), base_right, heap_right, point(-waist_radius - 3.0, 0.5)];
    let heap_shadow =
        [point(shadow_x + height * 0.14, 0.0), base_right, heap_right, point(shadow_x - 3.0, 0.5)];
    canvas.polygon(&heap, 1.0, hazy(0xe29660));
    canvas.polygon(&heap_shadow, 1.0, shadow_color.with_alpha(0.4));
}

/// Draws a glittering river between green banks, which winds toward the viewer.
fn draw_river(canvas: &mut Canvas, seconds: f32) {
    let bank_color = rgb(0xb4bd80);
    let water_color = rgb(0x6cc4cc);
    let step_y = |step: u8| 97.0 - f32::from(step).powf(1.5);
    for (spread, color) in [(1.45, bank_color), (1.0, water_color)] {
        for step in 0..26 {
            let far_y = step_y(step);
            let near_y = step_y(step + 1);
            let stretch = [
                river_point(far_y, -spread),
                river_point(far_y, spread),
                river_point(near_y, spread),
                river_point(near_y, -spread),
            ];
            canvas.polygon(&stretch, 0.3, color);
        }
    }
    for glint in (0_u8..12).map(f32::from) {
        let centre = river_point(86.0 - glint * 8.0, (glint * 2.4).sin() * 0.6);
        let half_length = vec2(1.0 + glint * 0.5, 0.0);
        let alpha = 0.35 + 0.3 * (seconds * 2.0 + glint * 1.7).sin();
        canvas.line(centre - half_length, centre + half_length, 0.5, WHITE.with_alpha(alpha));
    }
}

/// Returns a point of the river at the height `y`. `across` is -1 and 1 at the edges of the water.
fn river_point(y: f32, across: f32) -> Vec2 {
    let nearness = (98.0 - y) / 98.0;
    let middle_x = (nearness.sqrt() * 8.0).sin() * (12.0 + nearness * 34.0);
    let half_width = 2.0 + nearness * 34.0;
    vec2(middle_x + across * half_width, y)
}

/// Draws terraces that step down from `rim_x` on each side, and leave the middle clear for the fight.
/// The walls need plenty of `haze`, or they look like somewhere to land.
fn draw_quarry_walls(canvas: &mut Canvas, rng: &mut Rng, rim_x: f32, rim_y: f32, haze: f32) {
    let hazy = |hex: u32| rgb(hex).lerp(HAZE, haze);
    for side in [-1.0, 1.0] {
        for _ in 0..5 {
            let base = vec2(side * (rim_x + 8.0 + rng.f32() * 230.0), rim_y);
            draw_cactus(canvas, base, 10.0 + rng.f32() * 10.0, hazy(0x5f8f68));
        }
        let mut edge_x = rim_x;
        for (index, color) in TERRACE_COLORS.into_iter().enumerate() {
            let top = rim_y - index as f32 * TERRACE_HEIGHT;
            let is_lowest = index == TERRACE_COLORS.len() - 1;
            let bottom = if is_lowest { LAYER_BOTTOM } else { top - (TERRACE_HEIGHT + 1.0) };
            Terrace { side, edge_x, top, bottom, color, haze }.draw(canvas, rng);
            edge_x -= 18.0 + rng.f32() * 18.0;
        }
    }
}

/// One step of a quarry wall.
struct Terrace {
    /// The wall that the terrace is part of: -1 for the left and 1 for the right.
    side: f32,
    /// The distance from the middle of the layer to the terrace's inner edge.
    edge_x: f32,
    top: f32,
    bottom: f32,
    color: u32,
    haze: f32,
}

impl Terrace {
    fn draw(self, canvas: &mut Canvas, rng: &mut Rng) {
        let Terrace { side, edge_x, top, bottom, color, haze } = self;
        let hazy = |hex: u32| rgb(hex).lerp(HAZE, haze);
        let point = |x: f32, y: f32| vec2(side * x, y);
        let outer_x = LAYER_HALF_WIDTH + 20.0;
        let foot_x = edge_x - (top - bottom) * 0.22;
        let edge = point(edge_x, top);
        let foot = point(foot_x, bottom);

        let wall = [edge, point(outer_x, top), point(outer_x, bottom), foot];
        canvas.polygon(&wall, 1.0, hazy(color));
        // The sun is on the left, so the end of the left wall is in shadow.
        let end_face = [edge, point(edge_x + 20.0, top), point(foot_x + 12.0, bottom), foot];
        let end_color = hazy(if side < 0.0 { QUARRY_SHADOW } else { 0xf4b070 });
        canvas.polygon(&end_face, 1.0, end_color.with_alpha(0.5));
        canvas.line(edge, point(outer_x, top), 1.6, hazy(0xf6c688));

        for _ in 0..5 {
            let start = point(edge_x + 30.0 + rng.f32() * 260.0, top - 2.0);
            let tip = start - vec2(0.0, 10.0 + rng.f32() * 16.0);
            let crack = [start, start + vec2(5.0, 0.0), tip];
            canvas.polygon(&crack, 0.0, hazy(QUARRY_SHADOW).with_alpha(0.35));
        }
    }
}

/// Draws a crane that lifts and lowers a block of stone.
fn draw_crane(canvas: &mut Canvas, base: Vec2, seconds: f32) {
    let color = rgb(0x94665c);
    let mast_top = base + vec2(0.0, 104.0);
    let jib_tip = base + vec2(-70.0, 122.0);
    draw_truss(canvas, base, mast_top, 9.0, color);
    draw_truss(canvas, base + vec2(-3.0, 30.0), jib_tip, 6.0, color);

    let anchor = base + vec2(56.0, 0.0);
    let hook = jib_tip + vec2((seconds * 0.9).sin() * 1.5, -58.0 + (seconds * 0.25).sin() * 22.0);
    let cables = [(mast_top, jib_tip), (mast_top, anchor), (jib_tip, hook)];
    for (from, to) in cables {
        canvas.line(from, to, 0.45, color);
    }
    canvas.circle(jib_tip, 3.5, color);

    let stone_top_right = hook + vec2(8.0, 0.0);
    canvas.rectangle(hook - vec2(8.0, 11.0), stone_top_right, 0.8, rgb(0xcfc4c0));
    canvas.rectangle(hook + vec2(3.0, -11.0), stone_top_right, 0.8, rgb(0xaa9ea8));
}

fn draw_balloon(canvas: &mut Canvas, centre: Vec2) {
    let red = rgb(0xe0909a);
    let cream = rgb(0xf8f0e0);
    let point = |x: f32, y: f32| centre + vec2(x, y);
    let neck = [point(-7.6, -6.0), point(7.6, -6.0), point(0.0, -15.0)];
    canvas.polygon(&neck, 0.5, red);
    for (half_width, color) in [(10.0, red), (6.6, cream), (2.6, red)] {
        canvas.ellipse(centre, vec2(half_width, 10.5), color);
    }
    let basket_color = rgb(0x9a8088);
    canvas.rectangle(point(-1.5, -20.0), point(1.5, -17.5), 0.4, basket_color);
}

/// Draws three birds that circle a point.
fn draw_birds(canvas: &mut Canvas, centre: Vec2, seconds: f32) {
    for phase in [0.0, 1.7, 4.0] {
        let orbit_radii = vec2(46.0 + phase * 6.0, 12.0);
        let body = centre + Vec2::from_angle(seconds * 0.22 + phase) * orbit_radii;
        let flap = (seconds * 3.0 + phase * 2.0).sin() * 1.3;
        for side in [-1.0, 1.0] {
            let wing_tip = body + vec2(side * 5.0, 1.6 + flap);
            canvas.capsule((body, 0.8), (wing_tip, 0.3), rgb(0x54739f));
        }
    }
}
