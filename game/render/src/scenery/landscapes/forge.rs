//! An ironworks at night, lit from below by a river of molten metal.
//!
//! Coordinates are in layer space, in which the window is 360 high, y is up, and x = 0 is the
//! middle.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::shapes::{draw_mist, draw_ridge, draw_stars, draw_truss, draw_wide_gradient, skyline};
use crate::canvas::Canvas;
use crate::color::{Color, WithAlpha, rgb};
use crate::scenery::parallax::{LAYER_BOTTOM, LAYER_HALF_WIDTH, Parallax};

/// The sky's gradient, from the top down.
pub(in crate::scenery) const SKY: [u32; 6] =
    [0x1f1729, 0x3d2639, 0x7a4146, 0xc26c48, 0xe8924e, 0xf0a052];

const FIRE: Color = rgb(0xff9a3c);
const WHITE_HOT: Color = rgb(0xffe49a);
// The buildings and machines are darker the nearer they are.
const FAR_IRON: Color = rgb(0x955048);
const MIDDLE_IRON: Color = rgb(0x683a44);
const NEAR_IRON: Color = rgb(0x40283a);

/// The width of one bay of a shed, which has one tooth of the roof and at most one window.
const BAY_WIDTH: f32 = 16.0;

pub(in crate::scenery) fn draw_thumbnail(canvas: &mut Canvas, half_width: f32) {
    let seconds = 0.0;
    let radians = 0.0;
    for (x, top) in [(-180.0, 230.0), (-135.0, 190.0), (150.0, 210.0)] {
        draw_chimney(canvas, vec2(x, 2.0), top, seconds);
    }
    draw_gear(canvas, vec2(-275.0, 110.0), 70.0, radians);
    draw_furnace(canvas, vec2(270.0, 10.0), seconds);
    let roofs = skyline(half_width, 32, |x| 62.0 + x.rem_euclid(90.0) * 0.25);
    draw_ridge(canvas, &roofs, 0.0, MIDDLE_IRON);
    canvas.gradient(vec2(-half_width, 34.0), vec2(half_width, 0.0), [WHITE_HOT, FIRE]);
}

/// Draws the layers from the farthest to the nearest. Each begins with the fraction of the camera's
/// movement by which it scrolls.
pub(in crate::scenery) fn draw_landscape(canvas: &mut Canvas, parallax: Parallax) {
    let rng = &mut Rng::with_seed(8);
    let seconds = parallax.seconds;

    parallax.begin_layer(canvas, 0.01);
    let star_count = 36;
    let lowest_star_y = 290.0;
    draw_stars(canvas, rng, star_count, lowest_star_y, seconds);
    draw_moon(canvas);

    parallax.begin_layer(canvas, 0.04);
    for (x, top) in [
        (-410.0, 230.0),
        (-128.0, 246.0),
        (-98.0, 222.0),
        (48.0, 214.0),
        (150.0, 232.0),
        (400.0, 240.0),
    ] {
        draw_chimney(canvas, vec2(x, 130.0), top, seconds);
    }
    draw_sheds(canvas, rng, 158.0, FAR_IRON);
    draw_mist(canvas, 160.0, 60.0, rgb(0xe08650));

    parallax.begin_layer(canvas, 0.085);
    // The smaller gears mesh with the large one, so they turn faster and the other way.
    let radians = seconds * 0.12;
    draw_gear(canvas, vec2(-246.0, 176.0), 60.0, radians);
    draw_gear(canvas, vec2(-318.0, 236.0), 40.0, 0.13 - radians * 1.5);
    draw_gear(canvas, vec2(-180.0, 122.0), 30.0, 0.2 - radians * 2.0);
    for base in [vec2(236.0, 78.0), vec2(318.0, 52.0), vec2(-440.0, 52.0)] {
        draw_furnace(canvas, base, seconds);
    }
    draw_sheds(canvas, rng, 84.0, MIDDLE_IRON);
    draw_mist(canvas, 92.0, 30.0, rgb(0xe2743c).with_alpha(0.85));
    draw_molten_river(canvas, rng, parallax);

    parallax.begin_layer(canvas, 0.16);
    draw_gantry(canvas, seconds);

    parallax.begin_layer(canvas, 0.22);
    draw_embers(canvas, rng, seconds);
}

fn draw_moon(canvas: &mut Canvas) {
    let centre = vec2(112.0, 300.0);
    canvas.glow(centre, 62.0, rgb(0xf6c8a8).with_alpha(0.22));
    canvas.circle(centre, 18.0, rgb(0xe8c0a8));
    let craters = [(vec2(106.0, 305.0), 4.2), (vec2(118.0, 293.0), 3.0), (vec2(119.0, 307.0), 1.8)];
    for (position, radius) in craters {
        canvas.circle(position, radius, rgb(0xd6a898));
    }
}

/// Draws a row of buildings right across the layer. Some have sawtooth roofs, and a few windows are lit.
fn draw_sheds(canvas: &mut Canvas, rng: &mut Rng, height: f32, color: Color) {
    let mut roof_line = Vec::new();
    let mut windows = Vec::new();
    let mut x = -LAYER_HALF_WIDTH;
    while x < LAYER_HALF_WIDTH {
        let bay_count = rng.u8(2..5);
        let eaves = height + rng.f32() * 26.0 - 13.0;
        let roof_rise = if rng.bool() { 9.0 } else { 0.0 };
        for _ in 0..bay_count {
            roof_line.extend([vec2(x, eaves), vec2(x + BAY_WIDTH, eaves + roof_rise)]);
            if rng.u8(..5) < 2 {
                windows.push(vec2(x + 5.0, eaves - 7.0));
            }
            x += BAY_WIDTH;
        }
    }
    draw_ridge(canvas, &roof_line, height - 130.0, color);
    let window_color = color.lerp(rgb(0xffc070), 0.5);
    for top_left in windows {
        canvas.gradient(top_left, top_left + vec2(6.0, -4.0), [window_color; 2]);
    }
}

/// Draws a distant chimney, whose smoke rises, spreads and thins.
fn draw_chimney(canvas: &mut Canvas, base: Vec2, top: f32, seconds: f32) {
    const PUFF_COUNT: u8 = 7;
    let mouth = base.with_y(top);
    for puff in (0..PUFF_COUNT).map(f32::from) {
        // A puff's age goes from 0 to 1, and then starts again.
        let age = (puff / f32::from(PUFF_COUNT) + seconds * 0.045 + base.x * 0.013).rem_euclid(1.0);
        let drift = age * age * 52.0 + (puff * 2.3).sin() * age * 6.0;
        let alpha = 0.3 * (1.0 - age) * (age * 12.0).min(1.0);
        let centre = mouth + vec2(drift, age * 70.0);
        canvas.circle(centre, 5.0 + age * 17.0, rgb(0xb07468).with_alpha(alpha));
    }

    let base_radius = vec2(9.0, 0.0);
    let mouth_radius = vec2(5.0, 0.0);
    let stack =
        [base - base_radius, base + base_radius, mouth + mouth_radius, mouth - mouth_radius];
    let band_color = FAR_IRON.lerp(FIRE, 0.2);
    canvas.polygon(&stack, 0.0, FAR_IRON);
    canvas.rectangle(mouth - vec2(6.5, 4.0), mouth + vec2(6.5, 0.0), 0.4, FAR_IRON);
    canvas.rectangle(mouth - vec2(5.5, 18.0), mouth + vec2(5.5, -13.0), 0.0, band_color);
}

/// Draws a spoked gear. Its teeth are the same size whatever its radius, so that any two gears mesh.
fn draw_gear(canvas: &mut Canvas, centre: Vec2, radius: f32, radians: f32) {
    let tooth_count = (radius * 0.3).round();
    let tooth = [
        vec2(radius - 10.0, -5.5),
        vec2(radius + 2.0, -3.0),
        vec2(radius + 2.0, 3.0),
        vec2(radius - 10.0, 5.5),
    ];
    for index in 0..tooth_count as u8 {
        let rotation = Vec2::from_angle(radians + TAU * f32::from(index) / tooth_count);
        canvas.polygon(&tooth.map(|corner| centre + rotation.rotate(corner)), 0.5, MIDDLE_IRON);
    }

    let rim_radius = radius - 6.0;
    canvas.circle(centre, rim_radius, MIDDLE_IRON);
    canvas.circle(centre, rim_radius * 0.78, MIDDLE_IRON.lerp(NEAR_IRON, 0.55));
    for spoke_pair in [0.0, 1.0, 2.0] {
        let spoke = Vec2::from_angle(radians + spoke_pair * TAU / 6.0) * rim_radius * 0.8;
        canvas.line(centre - spoke, centre + spoke, radius * 0.07, MIDDLE_IRON);
    }
    canvas.circle(centre, radius * 0.22, MIDDLE_IRON);
    canvas.circle(centre, radius * 0.09, MIDDLE_IRON.lerp(FIRE, 0.3));
}

/// Draws a blast furnace, with a flickering flare on top.
fn draw_furnace(canvas: &mut Canvas, base: Vec2, seconds: f32) {
    let point = |x: f32, y: f32| base + vec2(x, y);
    let flicker = (seconds * 5.0 + base.x).sin() * (seconds * 1.9).cos();

    let flare_tip = point(flicker * 2.0, 197.0 + flicker * 3.0);
    canvas.glow(point(0.0, 186.0), 34.0, FIRE.with_alpha(0.3));
    canvas.capsule((point(0.0, 180.0), 4.5), (flare_tip, 0.5), FIRE.with_alpha(0.85));
    canvas.capsule((point(0.0, 179.0), 2.4), (point(flicker, 188.0), 0.4), WHITE_HOT);

    let pipe = [point(0.0, 150.0), point(-26.0, 150.0), point(-46.0, 124.0), point(-46.0, 0.0)];
    for pair in pipe.windows(2) {
        canvas.line(pair[0], pair[1], 4.5, MIDDLE_IRON);
    }
    canvas.rectangle(point(-6.0, 130.0), point(6.0, 177.0), 0.5, MIDDLE_IRON);
    let body =
        [(-30.0, 0.0), (30.0, 0.0), (30.0, 88.0), (15.0, 136.0), (-15.0, 136.0), (-30.0, 88.0)];
    canvas.polygon(&body.map(|(x, y)| point(x, y)), 1.0, MIDDLE_IRON);

    let hoop_color = MIDDLE_IRON.lerp(FIRE, 0.16);
    for (y, half_width) in [(40.0, 32.0), (88.0, 32.0), (112.0, 24.0), (136.0, 17.0)] {
        canvas.line(point(-half_width, y), point(half_width, y), 1.8, hoop_color);
    }
    let vent_color = MIDDLE_IRON.lerp(FIRE, 0.68 + 0.08 * flicker);
    for x in [-14.0, 0.0, 14.0] {
        canvas.line(point(x, 57.0), point(x, 71.0), 3.2, vent_color);
    }
}

/// Draws the river, with plates of crust adrift on it. Nearer plates are lower, larger and faster.
fn draw_molten_river(canvas: &mut Canvas, rng: &mut Rng, parallax: Parallax) {
    draw_wide_gradient(canvas, 34.0, 12.0, [rgb(0xffd078), rgb(0xf88c36)]);
    draw_wide_gradient(canvas, 12.0, LAYER_BOTTOM, [rgb(0xf88c36), rgb(0xb8382c)]);
    for _ in 0..44 {
        let nearness = rng.f32();
        let start_x = rng.f32() * 2.0 * LAYER_HALF_WIDTH;
        let x = parallax.drifted_x(start_x, 3.0 + nearness * 6.0);
        let centre = vec2(x, 29.0 - nearness * 50.0);
        let half_length = vec2(5.0 + nearness * 18.0, 0.0);
        let color = if rng.bool() { rgb(0xc2502e) } else { WHITE_HOT };
        let radius = 0.6 + nearness * 1.6;
        canvas.line(centre - half_length, centre + half_length, radius, color.with_alpha(0.55));
    }
}

/// Draws a tower with a ladle to each side, and a beam across the top.
fn draw_gantry(canvas: &mut Canvas, seconds: f32) {
    for side in [-1.0, 1.0] {
        let x = side * 352.0;
        draw_truss(canvas, vec2(x, LAYER_BOTTOM), vec2(x, 330.0), 20.0, NEAR_IRON);
        draw_ladle(canvas, side, seconds);
    }
    let left_end = vec2(-LAYER_HALF_WIDTH, 340.0);
    draw_truss(canvas, left_end, vec2(LAYER_HALF_WIDTH, 340.0), 20.0, rgb(0x4a2f42));
}

/// Draws a ladle that pours into a trough. `side` is -1 for the left and 1 for the right.
fn draw_ladle(canvas: &mut Canvas, side: f32, seconds: f32) {
    let point = |x: f32, y: f32| vec2(side * x, y + side * 10.0);

    let lip = point(268.0, 92.0);
    let splash = point(262.0, 14.0);
    canvas.glow(lip, 44.0, FIRE.with_alpha(0.4));
    canvas.capsule((lip, 3.6), (splash, 2.4), FIRE);
    canvas.capsule((lip, 1.9), (splash, 1.0), WHITE_HOT);
    for spark in (0_u8..7).map(f32::from) {
        let age = (seconds * 1.1 + spark * 0.37).fract();
        let flight = vec2((spark - 3.0) * 7.0 * age, 4.0 + 60.0 * age * (1.0 - age));
        canvas.circle(splash + flight, 1.0, WHITE_HOT.with_alpha(1.0 - age));
    }

    let bucket = [point(271.0, 90.0), point(306.0, 70.0), point(330.0, 100.0), point(292.0, 130.0)];
    let pivot = point(302.0, 98.0);
    canvas.polygon(&bucket, 3.0, NEAR_IRON);
    canvas.line(point(269.0, 92.0), point(289.0, 130.0), 2.0, FIRE);
    canvas.line(pivot, point(352.0, 98.0), 4.0, NEAR_IRON);
    canvas.circle(pivot, 5.0, MIDDLE_IRON);

    let trough = [
        point(232.0, 15.0),
        point(LAYER_HALF_WIDTH, 15.0),
        point(LAYER_HALF_WIDTH, LAYER_BOTTOM),
        point(268.0, LAYER_BOTTOM),
    ];
    canvas.line(point(240.0, 17.0), point(288.0, 17.0), 2.0, WHITE_HOT);
    canvas.polygon(&trough, 1.0, NEAR_IRON);
    canvas.line(point(232.0, 14.0), point(LAYER_HALF_WIDTH, 14.0), 1.5, MIDDLE_IRON);
}

/// Draws embers that weave upward, cooling and fading as they rise.
fn draw_embers(canvas: &mut Canvas, rng: &mut Rng, seconds: f32) {
    for _ in 0..56 {
        let start_x = rng.f32() * 1100.0 - 550.0;
        let start_age = rng.f32();
        let speed = 0.04 + rng.f32() * 0.05;
        let age = (start_age + seconds * speed).fract();
        let x = start_x + age * 40.0 + (age * 9.0 + start_x).sin() * 7.0;
        let alpha = 0.9 * (1.0 - age) * (age * 10.0).min(1.0);
        let color = WHITE_HOT.lerp(FIRE, age).with_alpha(alpha);
        canvas.circle(vec2(x, age * 380.0 - 60.0), 0.4 + speed * 8.0, color);
    }
}
