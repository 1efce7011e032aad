//! The northern lights over an icy sea.
//!
//! Coordinates are in layer space, in which the window is 360 high, y is up, and x = 0 is the
//! middle. A `haze` is how far a thing's colours fade toward [`HAZE`], from 0 to 1.

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::shapes::{draw_mist, draw_pine, draw_ridge, draw_stars, draw_wide_gradient, skyline};
use crate::canvas::Canvas;
use crate::color::{Color, WHITE, WithAlpha, rgb};
use crate::scenery::parallax::{LAYER_BOTTOM, LAYER_HALF_WIDTH, Parallax};

/// The sky's gradient, from the top down.
pub(in crate::scenery) const SKY: [u32; 6] =
    [0x0c1238, 0x172a5e, 0x28578a, 0x559cb0, 0x8fcfcc, 0x8fcfcc];

const GREEN: Color = rgb(0x62f7b4);
const VIOLET: Color = rgb(0xa870f0);
/// The colour that distance fades things toward.
const HAZE: Color = rgb(0x5f9cb8);
/// The height of the far shore.
const SHORE_Y: f32 = 92.0;

/// The number of colours along one ray of the aurora.
const RAY_STOPS: usize = 5;
const SHOOTING_STAR_PERIOD_SECONDS: f32 = 11.0;
/// The depths of the corners along a mountain's slope, as fractions of its height.
const SLOPE_DEPTHS: [f32; 5] = [0.0, 0.2, 0.38, 0.66, 1.0];
/// The index of the corner of a slope at which the snow ends.
const SNOW_LINE: usize = 2;
/// The distance that a snowflake falls before it starts again.
const SNOWFALL_HEIGHT: f32 = 660.0;

pub(in crate::scenery) fn draw_thumbnail(canvas: &mut Canvas, half_width: f32) {
    let rng = &mut Rng::with_seed(2);
    let curtain_height = 216.0;
    let seconds = 0.0;
    draw_curtain(canvas, half_width, curtain_height, seconds, [GREEN, VIOLET]);
    let base_y = 50.0;
    let haze = 0.3;
    for (x, y) in [(-60.0, 140.0), (90.0, 120.0), (-230.0, 165.0), (230.0, 160.0)] {
        draw_mountain(canvas, rng, vec2(x, y), base_y, haze);
    }
    let sea_colors = [rgb(0x3f86a4), rgb(0x1c3a70)];
    canvas.gradient(vec2(-half_width, 52.0), vec2(half_width, 0.0), sea_colors);
}

/// Draws the layers from the farthest to the nearest. Each begins with the fraction of the camera's
/// movement by which it scrolls.
pub(in crate::scenery) fn draw_landscape(canvas: &mut Canvas, parallax: Parallax) {
    let rng = &mut Rng::with_seed(21);
    let seconds = parallax.seconds;

    parallax.begin_layer(canvas, 0.01);
    let star_count = 130;
    let lowest_star_y = 200.0;
    draw_stars(canvas, rng, star_count, lowest_star_y, seconds);
    draw_shooting_star(canvas, seconds);

    parallax.begin_layer(canvas, 0.02);
    let half_width = 480.0;
    // The higher curtain is fainter and slower, and out of step with the lower one.
    let faint_colors = [rgb(0x58c8f0).with_alpha(0.55), rgb(0xe070d0)];
    draw_curtain(canvas, half_width, 284.0, seconds * 0.7 + 31.0, faint_colors);
    draw_curtain(canvas, half_width, 240.0, seconds, [GREEN, VIOLET]);

    parallax.begin_layer(canvas, 0.04);
    draw_far_mountains(canvas, rng);

    parallax.begin_layer(canvas, 0.065);
    draw_near_mountains(canvas, rng);
    draw_sea(canvas, rng, seconds);
    draw_ice_floes(canvas, rng, parallax);

    parallax.begin_layer(canvas, 0.16);
    for side in [-1.0, 1.0] {
        draw_headland(canvas, rng, side);
    }

    parallax.begin_layer(canvas, 0.24);
    draw_snowfall(canvas, rng, parallax);
}

/// Draws one curtain of the aurora: a rippling row of rays, whose bright lower edge is at about
/// `height`. The rays fade upward from the first colour into the second.
fn draw_curtain(
    canvas: &mut Canvas,
    half_width: f32,
    height: f32,
    seconds: f32,
    colors: [Color; 2],
) {
    let lower_edge = skyline(half_width, 160, |x| {
        let swell = 24.0 * (x * 0.0095 + seconds * 0.11 + 2.2).sin();
        let ripple = 9.0 * (x * 0.027 - seconds * 0.19).sin();
        height + swell + ripple
    });
    let rays: Vec<_> =
        lower_edge.into_iter().map(|base| ray_stops(base, half_width, seconds, colors)).collect();
    for pair in rays.windows(2) {
        let left = &pair[0];
        let right = &pair[1];
        for stop in 0..RAY_STOPS - 1 {
            canvas.quad([left[stop], right[stop], right[stop + 1], left[stop + 1]]);
        }
    }
}

/// Returns the points along one ray of a curtain, from the bottom up, each with its colour.
fn ray_stops(
    base: Vec2,
    curtain_half_width: f32,
    seconds: f32,
    [lower, upper]: [Color; 2],
) -> [(Vec2, Color); RAY_STOPS] {
    let shimmer = (base.x * 0.19 + seconds * 0.6).sin() * (base.x * 0.071 - seconds * 0.37).sin();
    let brightness = 0.62 + 0.3 * (base.x * 0.013 - seconds * 0.23 + 1.0).sin();
    let alpha = lower.w * brightness * (0.85 + 0.15 * shimmer);
    let length = 88.0 + 16.0 * shimmer;
    // Rays lean toward a point overhead, but the outermost stand upright to meet the curtain's ends.
    let lean = -base.x * 0.05 * (1.0 - (base.x / curtain_half_width).powi(8));
    let point = |fraction: f32| base + vec2(lean, length) * fraction;
    [
        (base - vec2(0.0, 7.0), lower.with_alpha(0.0)),
        (base, lower.lerp(WHITE, 0.15).with_alpha(alpha * 0.85)),
        (point(0.22), lower.with_alpha(alpha * 0.48)),
        (point(0.55), lower.lerp(upper, 0.75).with_alpha(alpha * 0.3)),
        (point(1.0), upper.with_alpha(0.0)),
    ]
}

/// Draws a shooting star for a moment in each period, and in a new place each time.
fn draw_shooting_star(canvas: &mut Canvas, seconds: f32) {
    let period_index = (seconds / SHOOTING_STAR_PERIOD_SECONDS).floor();
    // The star appears 6 seconds into the period, and lasts for 0.7 of a second.
    let progress = (seconds % SHOOTING_STAR_PERIOD_SECONDS - 6.0) / 0.7;
    if !(0.0..1.0).contains(&progress) {
        return;
    }
    let start = vec2((period_index * 2.4).sin() * 240.0 + 60.0, 346.0);
    let path = vec2(-90.0, -34.0);
    let head = start + path * progress;
    let alpha = 3.0 * progress * (1.0 - progress);
    canvas.capsule((head, 0.8), (head - path * 0.3, 0.1), WHITE.with_alpha(alpha));
}

fn draw_far_mountains(canvas: &mut Canvas, rng: &mut Rng) {
    let base_y = SHORE_Y - 30.0;
    let haze = 0.55;
    // The columns are shuffled, so that the mountains overlap irregularly.
    for column in [-4_i8, 4, -2, 2, 0, -3, 3, -1, 1] {
        let x = f32::from(column) * 104.0 + rng.f32() * 44.0 - 22.0;
        let summit = vec2(x, 168.0 + rng.f32() * 22.0 + x.abs() * 0.08);
        draw_mountain(canvas, rng, summit, base_y, haze);
    }
    draw_mist(canvas, 160.0, base_y, rgb(0x84c4cc));
}

fn draw_near_mountains(canvas: &mut Canvas, rng: &mut Rng) {
    let haze = 0.15;
    for summit in [
        vec2(-440.0, 200.0),
        vec2(450.0, 214.0),
        vec2(-292.0, 226.0),
        vec2(300.0, 208.0),
        vec2(-190.0, 150.0),
        vec2(196.0, 142.0),
    ] {
        draw_mountain(canvas, rng, summit, SHORE_Y - 2.0, haze);
    }
    draw_mist(canvas, SHORE_Y + 34.0, SHORE_Y, rgb(0x9ad8d8).with_alpha(0.6));
}

/// Draws a snowy peak, with a crooked spine between its lit left face and its dark right face.
fn draw_mountain(canvas: &mut Canvas, rng: &mut Rng, summit: Vec2, base_y: f32, haze: f32) {
    let hazy = |hex: u32| rgb(hex).lerp(HAZE, haze);
    let height = summit.y - base_y;
    // `spread` is how far sideways a slope's foot is, and `roughness` is how far its corners may
    // stray. Both are fractions of the height.
    let mut random_slope = |spread: f32, roughness: f32| {
        SLOPE_DEPTHS.map(|depth| {
            let jitter = (rng.f32() - 0.5) * roughness * depth.sqrt();
            summit + vec2(spread * depth + jitter, -depth) * height
        })
    };
    let left_slope = random_slope(-0.95, 0.26);
    let spine = random_slope(0.12, 0.5);
    let right_slope = random_slope(0.95, 0.26);

    for (slope, rock_color, snow_color) in [
        (left_slope, hazy(0x5480b4), hazy(0xc2e6ee)),
        (right_slope, hazy(0x345494), hazy(0x7ca4d4)),
    ] {
        // Each band of the face is two triangles, except for the one at the summit.
        for band in (0..SLOPE_DEPTHS.len() - 1).rev() {
            let color = if band < SNOW_LINE { snow_color } else { rock_color };
            canvas.polygon(&[slope[band], slope[band + 1], spine[band + 1]], 0.4, color);
            if band > 0 {
                canvas.polygon(&[slope[band], spine[band + 1], spine[band]], 0.4, color);
            }
        }
        // Tongues of snow run down the gullies from the snow line.
        for (from, to, length) in [(0.0, 0.45, 0.1), (0.4, 0.75, 0.2), (0.7, 1.0, 0.08)] {
            let start = slope[SNOW_LINE].lerp(spine[SNOW_LINE], from);
            let end = slope[SNOW_LINE].lerp(spine[SNOW_LINE], to);
            let middle = start.midpoint(end);
            let tip = middle + (middle - summit).normalize() * height * length;
            canvas.polygon(&[start, end, tip], 0.4, snow_color);
        }
    }
}

/// Draws dark water, with the aurora reflected in its ripples.
fn draw_sea(canvas: &mut Canvas, rng: &mut Rng, seconds: f32) {
    draw_wide_gradient(canvas, SHORE_Y, 30.0, [rgb(0x4a9cb0), rgb(0x234c80)]);
    draw_wide_gradient(canvas, 30.0, LAYER_BOTTOM, [rgb(0x234c80), rgb(0x101c4c)]);
    for _ in 0..46 {
        let nearness = rng.f32();
        let x = rng.f32() * 900.0 - 450.0;
        let wave = (seconds * 0.7 + x).sin();
        let centre = vec2(x + wave * 4.0, SHORE_Y - 3.0 - nearness * 100.0);
        let half_length = vec2(8.0 + nearness * 22.0, 0.0);
        let color = GREEN.with_alpha(0.2 + 0.1 * wave);
        canvas.line(centre - half_length, centre + half_length, 0.4 + nearness * 0.7, color);
    }
}

/// Draws drifting ice from the farthest to the nearest. One floe in three is a tall iceberg.
fn draw_ice_floes(canvas: &mut Canvas, rng: &mut Rng, parallax: Parallax) {
    for index in (0_u8..16).map(f32::from) {
        let scale = 7.0 + index * 1.2;
        let x = parallax.drifted_x(index * 473.0, 0.5 + index * 0.1);
        let waterline = vec2(x, SHORE_Y - 6.0 - index * 5.5);
        let height = if rng.u8(..3) == 0 { 1.1 } else { 0.2 };
        let point = |x: f32, y: f32| waterline + vec2(x, y) * scale;
        let left = point(-1.0, 0.0);
        let right = point(1.0, 0.0);
        let shoulder = point(0.6, height * 0.6);
        let summit = point(-0.15, height);

        let reflection = [left, right, point(0.0, -height * 0.6)];
        let ice = [left, right, shoulder, summit, point(-0.7, height * 0.55)];
        let shaded_face = [point(0.15, 0.0), right, shoulder, summit];
        canvas.polygon(&reflection, 0.5, rgb(0x8fc8e0).with_alpha(0.22));
        canvas.polygon(&ice, 0.4, rgb(0xa8d4e8));
        canvas.polygon(&shaded_face, 0.4, rgb(0x6c9ccc));
    }
}

/// Draws a wooded bank of snow. `side` is -1 for the left, and 1 for the right, which also has a hut.
fn draw_headland(canvas: &mut Canvas, rng: &mut Rng, side: f32) {
    for tree in (0_u8..20).map(f32::from) {
        let distance = 262.0 + tree * 15.0 + rng.f32() * 9.0;
        let base = vec2(side * distance, headland_height(distance) - 5.0);
        draw_pine(canvas, base, 24.0 + rng.f32() * 26.0, rgb(0x1f3c6c));
    }
    if side > 0.0 {
        draw_hut(canvas, vec2(300.0, headland_height(300.0)));
    }

    let bank_centre = 410.0;
    for (depth, color) in [(0.0, rgb(0x8ab4dc)), (7.0, rgb(0x5a82bc))] {
        let mut bank = skyline(220.0, 40, |x| headland_height(bank_centre + side * x) - depth);
        for point in &mut bank {
            point.x += side * bank_centre;
        }
        draw_ridge(canvas, &bank, LAYER_BOTTOM, color);
    }
}

/// Returns the height of a headland at a distance from the middle of the layer. It rises steeply at
/// first, and then levels off.
fn headland_height(distance: f32) -> f32 {
    150.0 * (1.0 - (-(distance - 190.0) / 70.0).exp()) + LAYER_BOTTOM + 16.0
}

/// Draws a hut with a snowy roof and a lit window.
fn draw_hut(canvas: &mut Canvas, base: Vec2) {
    let point = |x: f32, y: f32| base + vec2(x, y);
    let roof = [point(-14.0, 12.0), point(14.0, 12.0), point(0.0, 22.0)];
    canvas.rectangle(point(-11.0, -8.0), point(11.0, 12.0), 0.0, rgb(0x4c3c68));
    canvas.polygon(&roof, 1.2, rgb(0xa8c8e8));
    canvas.glow(point(-3.0, 6.0), 18.0, rgb(0xffc870).with_alpha(0.4));
    canvas.rectangle(point(-5.5, 3.5), point(-0.5, 8.5), 0.3, rgb(0xffd98a));
}

/// Draws snowflakes that flutter down and to the left. Larger flakes fall faster.
fn draw_snowfall(canvas: &mut Canvas, rng: &mut Rng, parallax: Parallax) {
    let seconds = parallax.seconds;
    for _ in 0..80 {
        let start_x = rng.f32() * 2.0 * LAYER_HALF_WIDTH;
        let start_y = rng.f32() * SNOWFALL_HEIGHT;
        let radius = 0.5 + rng.f32() * 0.7;
        let flutter = (seconds * 0.8 + start_y).sin() * 5.0;
        let x = parallax.drifted_x(start_x, -5.0) + flutter;
        let y = (start_y - seconds * radius * 16.0).rem_euclid(SNOWFALL_HEIGHT) - 70.0;
        canvas.circle(vec2(x, y), radius, WHITE.with_alpha(0.55));
    }
}
