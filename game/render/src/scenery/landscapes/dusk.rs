//! An evening above the clouds.
//!
//! Coordinates are in layer space, in which the window is 360 high, y is up, and x = 0 is the
//! middle.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::shapes::{draw_cloud, draw_pine, draw_ridge, draw_stars, skyline};
use crate::canvas::Canvas;
use crate::color::{Color, WithAlpha, rgb};
use crate::polygon::clip;
use crate::scenery::parallax::{LAYER_HALF_WIDTH, Parallax};

/// The sky's gradient, from the top down.
pub(in crate::scenery) const SKY: [u32; 6] =
    [0x2f3a7c, 0x5f5fa8, 0xb985b4, 0xf7b3a2, 0xffdcae, 0xffe6bd];

/// The colour that distance fades things toward.
const HAZE: Color = rgb(0xf0b3ad);
const SUN_COLOR: Color = rgb(0xfff3d2);
const SUN_GLOW: Color = rgb(0xffe0a8);
const FAR_PEAKS: Color = rgb(0xdda3b0);
const NEAR_CLOUDS: Color = rgb(0xa783b4);
const SUN_POSITION: Vec2 = vec2(128.0, 166.0);

pub(in crate::scenery) fn draw_thumbnail(canvas: &mut Canvas, half_width: f32) {
    let sun = vec2(190.0, 160.0);
    canvas.glow(sun, 150.0, SUN_GLOW.with_alpha(0.6));
    canvas.circle(sun, 40.0, SUN_COLOR);
    let island_scale = 1.1;
    let seconds = 0.0;
    draw_floating_island(canvas, vec2(-280.0, 230.0), island_scale, seconds);
    let peaks = skyline(half_width, 16, |x| 80.0 + 40.0 * (x * 0.05).sin());
    draw_ridge(canvas, &peaks, 0.0, FAR_PEAKS);
    let clouds = skyline(half_width, 96, |x| 24.0 + 20.0 * (x * 0.035).sin().abs());
    draw_ridge(canvas, &clouds, 0.0, NEAR_CLOUDS);
}

/// Draws the layers from the farthest to the nearest. Each begins with the fraction of the camera's
/// movement by which it scrolls.
pub(in crate::scenery) fn draw_landscape(canvas: &mut Canvas, parallax: Parallax) {
    let rng = &mut Rng::with_seed(11);
    let seconds = parallax.seconds;

    parallax.begin_layer(canvas, 0.01);
    draw_sun(canvas);
    let star_count = 70;
    let lowest_star_y = 262.0;
    draw_stars(canvas, rng, star_count, lowest_star_y, seconds);

    parallax.begin_layer(canvas, 0.035);
    draw_high_clouds(canvas, rng, parallax);

    parallax.begin_layer(canvas, 0.06);
    draw_peaks(canvas, rng, 168.0, FAR_PEAKS);
    // Each bank of cloud is lower, has larger billows and drifts faster than the one behind it.
    draw_cloud_bank(canvas, rng, 104.0, 15.0, rgb(0xfbcdb6), seconds * 0.8);

    parallax.begin_layer(canvas, 0.1);
    draw_peaks(canvas, rng, 116.0, rgb(0xb083ab));
    let islands =
        [(vec2(-228.0, 186.0), 0.8), (vec2(-118.0, 224.0), 0.36), (vec2(282.0, 200.0), 0.55)];
    for (position, scale) in islands {
        let bob = (seconds * 0.5 + position.x).sin() * 1.5;
        draw_floating_island(canvas, position + vec2(0.0, bob), scale, seconds);
    }
    draw_cloud_bank(canvas, rng, 58.0, 19.0, rgb(0xe5aab6), seconds * 1.6);

    parallax.begin_layer(canvas, 0.17);
    draw_wooded_hills(canvas, rng, rgb(0x7c679f));

    parallax.begin_layer(canvas, 0.24);
    draw_cloud_bank(canvas, rng, 2.0, 24.0, NEAR_CLOUDS, seconds * 3.0);
}

fn draw_sun(canvas: &mut Canvas) {
    canvas.glow(SUN_POSITION, 190.0, SUN_GLOW.with_alpha(0.6));
    for (radius, alpha) in [(58.0, 0.12), (44.0, 0.2), (33.0, 0.9)] {
        canvas.circle(SUN_POSITION, radius, SUN_COLOR.with_alpha(alpha));
    }
}

/// Draws drifting clouds, which are darker the higher they are.
fn draw_high_clouds(canvas: &mut Canvas, rng: &mut Rng, parallax: Parallax) {
    for (start_x, y, width) in [
        (-270.0, 236.0, 120.0),
        (-20.0, 282.0, 70.0),
        (250.0, 250.0, 100.0),
        (480.0, 215.0, 130.0),
        (-520.0, 270.0, 90.0),
    ] {
        let base = vec2(parallax.drifted_x(start_x, 1.2), y);
        let lit_rim = rgb(0xe9aebb).lerp(rgb(0x9482bd), (y - 205.0) / 85.0);
        let body = lit_rim.lerp(rgb(0x7a6db0), 0.3);
        draw_cloud(canvas, rng, base, width, [lit_rim, body]);
    }
}

/// Draws a range of mountains from the outside in. Each has a cap of snow, and a face toward the sun.
fn draw_peaks(canvas: &mut Canvas, rng: &mut Rng, height: f32, color: Color) {
    let lit_color = color.lerp(rgb(0xffdcb8), 0.24);
    for column in [-5_i8, 5, -4, 4, -3, 3, -2, 2, -1, 1, 0] {
        let x = f32::from(column) * 112.0 + rng.f32() * 60.0 - 30.0;
        let summit = vec2(x, height * (0.78 + rng.f32() * 0.3));
        let left_foot = summit + vec2(-(170.0 + rng.f32() * 70.0), -200.0);
        let right_foot = summit + vec2(170.0 + rng.f32() * 70.0, -200.0);
        let sunny_foot = if summit.x < SUN_POSITION.x { right_foot } else { left_foot };
        let sunny_side = (sunny_foot.x - summit.x).signum();

        let mountain = [summit, left_foot, right_foot];
        let lit_face = [summit, sunny_foot, summit.lerp(sunny_foot, 0.08).with_y(left_foot.y)];
        let snow_line = |x: f32| summit.y - 11.0 - (x - summit.x) * sunny_side * 0.3;
        for (corners, color) in [(mountain, color), (lit_face, lit_color)] {
            canvas.polygon(&corners, 1.5, color);
            let snow_cap = clip(&corners, |point| snow_line(point.x) - point.y);
            canvas.polygon(&snow_cap, 1.5, color.lerp(rgb(0xfff0dc), 0.32));
        }
    }
}

/// Draws a row of billows right across the layer, with solid cloud below. `drift` is how far the
/// billows have moved to the right.
fn draw_cloud_bank(
    canvas: &mut Canvas,
    rng: &mut Rng,
    height: f32,
    billow_size: f32,
    color: Color,
    drift: f32,
) {
    let layer_width = 2.0 * LAYER_HALF_WIDTH;
    let count = (layer_width / (billow_size * 1.25)) as u8;
    let mut billows = Vec::with_capacity(count.into());
    for index in (0..count).map(f32::from) {
        let start_x = index * layer_width / f32::from(count);
        let x = (start_x + drift).rem_euclid(layer_width) - LAYER_HALF_WIDTH;
        let radius = billow_size * (0.7 + rng.f32() * 0.7);
        let y = height - radius * 0.55 + (index * 0.8).sin() * billow_size * 0.22;
        billows.push((vec2(x, y), radius));
    }

    let lit_rim = color.lerp(rgb(0xffe9cf), 0.35);
    for (offset, color) in [(0.0, lit_rim), (billow_size * 0.14, color)] {
        for &(centre, radius) in &billows {
            canvas.ellipse(centre - offset, vec2(radius * 1.25, radius * 0.8), color);
        }
    }
    let top_left = vec2(-layer_width, height - billow_size * 0.6);
    canvas.gradient(top_left, vec2(layer_width, height - 130.0), [color; 2]);
}

/// Draws a floating rock with pines and a windmill. A smaller island is farther off, and so hazier.
fn draw_floating_island(canvas: &mut Canvas, position: Vec2, scale: f32, seconds: f32) {
    let haze = HAZE.lerp(rgb(0xb985b4), 0.6);
    let hazy = |hex: u32| rgb(hex).lerp(haze, 0.78 - scale * 0.42);
    let dark = hazy(0x6d5c9c);
    let light = hazy(0xb58ab0);
    canvas.with_origin(position, scale, |canvas| {
        let crags = [(-22.0, 18.0, 26.0), (24.0, 16.0, 22.0), (0.0, 30.0, 48.0)];
        for (x, half_width, depth) in crags {
            let left = vec2(x - half_width, 0.0);
            let right = vec2(x + half_width, 0.0);
            let tip = vec2(x + 3.0, -depth);
            canvas.polygon(&[left, right, tip], 2.0, dark);
            canvas.polygon(&[right - vec2(half_width * 0.7, 0.0), right, tip], 2.0, light);
        }
        for (x, height) in [(-29.0, 20.0), (-19.0, 14.0), (31.0, 13.0)] {
            draw_pine(canvas, vec2(x, 0.0), height, dark);
        }

        let tower = [vec2(-1.0, 0.0), vec2(15.0, 0.0), vec2(11.0, 28.0), vec2(3.0, 28.0)];
        let roof = [vec2(1.0, 28.0), vec2(13.0, 28.0), vec2(7.0, 36.0)];
        let window_color = rgb(0xffe6a8);
        let grass_color = hazy(0x7f94a8);
        canvas.polygon(&tower, 0.5, hazy(0xe8c0bd));
        canvas.polygon(&roof, 0.8, dark);
        canvas.line(vec2(7.0, 10.0), vec2(7.0, 13.0), 1.6, window_color);
        canvas.line(vec2(-41.0, 1.0), vec2(41.0, 1.0), 3.0, grass_color);
        draw_sails(canvas, vec2(7.0, 27.0), seconds * 0.4 + position.x, dark);
    });
}

fn draw_sails(canvas: &mut Canvas, hub: Vec2, radians: f32, color: Color) {
    for index in 0_u8..4 {
        let direction = Vec2::from_angle(radians + f32::from(index) * FRAC_PI_2);
        let tip = hub + direction * 21.0;
        let heel = hub + direction * 6.0 + direction.perp() * 3.5;
        canvas.polygon(&[hub, tip, tip + direction.perp() * 5.0, heel], 0.3, color);
    }
}

/// Draws a hill of pines to each side, and leaves the middle clear for the fight.
fn draw_wooded_hills(canvas: &mut Canvas, rng: &mut Rng, color: Color) {
    let hills =
        [(vec2(-330.0, -45.0), vec2(215.0, 112.0)), (vec2(350.0, -50.0), vec2(205.0, 108.0))];
    for (centre, radii) in hills {
        canvas.ellipse(centre, radii, color);
        for tree in -15_i8..=15 {
            let x = (f32::from(tree) + rng.f32() * 0.7) / 17.0;
            let on_unit_circle = vec2(x, (1.0 - x * x).sqrt());
            let base = centre + radii * on_unit_circle - vec2(0.0, 4.0);
            draw_pine(canvas, base, 17.0 + rng.f32() * 17.0, color);
        }
    }
}
