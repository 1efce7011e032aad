//! An evening above the clouds.

use glam::{Affine2, Vec2, vec2};

use super::land::{cloud, pine, ridge, skyline, stars};
use super::{Theme, View, WIDE, trim};
use crate::Canvas;
use crate::color::{Color, rgb};
use crate::shapes::clip;

pub(super) const THEME: Theme = Theme {
    name: "dusk",
    sky: [0x2f3a7c, 0x5f5fa8, 0xb985b4, 0xf7b3a2, 0xffdcae, 0xffe6bd],
    landscape,
    sketch,
    terrain: trim::turf::draw,
};

/// What distance fades things toward.
const HAZE: Color = rgb(0xf0b3ad);

fn sketch(canvas: &mut Canvas, half: f32) {
    canvas.glow(vec2(190.0, 160.0), 150.0, rgb(0xffe0a8).with_w(0.6));
    canvas.circle(vec2(190.0, 160.0), 40.0, rgb(0xfff3d2));
    islet(canvas, vec2(-280.0, 230.0), 1.1, 0.0);
    let peaks = skyline(half, 16, |x| 80.0 + 40.0 * (x * 0.05).sin());
    ridge(canvas, &peaks, 0.0, rgb(0xdda3b0));
    let clouds = skyline(half, 96, |x| 24.0 + 20.0 * (x * 0.035).sin().abs());
    ridge(canvas, &clouds, 0.0, rgb(0xa783b4));
}

fn landscape(canvas: &mut Canvas, view: View) {
    // The same seed gives the same landscape on every frame.
    let (mut random, seconds) = (fastrand::Rng::with_seed(11), view.seconds);

    view.layer(canvas, 0.01);
    heavens(canvas, &mut random, seconds);
    view.layer(canvas, 0.035);
    for (x, y, width) in [
        (-270.0, 236.0, 120.0),
        (-20.0, 282.0, 70.0),
        (250.0, 250.0, 100.0),
        (480.0, 215.0, 130.0),
        (-520.0, 270.0, 90.0),
    ] {
        let x = view.drifted(x, 1.2);
        let lit = rgb(0xe9aebb).lerp(rgb(0x9482bd), (y - 205.0) / 85.0);
        cloud(canvas, &mut random, vec2(x, y), width, [lit, lit.lerp(rgb(0x7a6db0), 0.3)]);
    }
    view.layer(canvas, 0.06);
    peaks(canvas, &mut random, 168.0, rgb(0xdda3b0));
    cloud_bank(canvas, &mut random, 104.0, 15.0, rgb(0xfbcdb6), seconds * 0.8);
    view.layer(canvas, 0.1);
    peaks(canvas, &mut random, 116.0, rgb(0xb083ab));
    for (at, size) in
        [(vec2(-228.0, 186.0), 0.8), (vec2(-118.0, 224.0), 0.36), (vec2(282.0, 200.0), 0.55)]
    {
        let bob = (seconds * 0.5 + at.x).sin() * 1.5;
        islet(canvas, at + vec2(0.0, bob), size, seconds);
    }
    cloud_bank(canvas, &mut random, 58.0, 19.0, rgb(0xe5aab6), seconds * 1.6);
    view.layer(canvas, 0.17);
    woods(canvas, &mut random, rgb(0x7c679f));
    view.layer(canvas, 0.24);
    cloud_bank(canvas, &mut random, 2.0, 24.0, rgb(0xa783b4), seconds * 3.0);
}

fn heavens(canvas: &mut Canvas, random: &mut fastrand::Rng, seconds: f32) {
    let sun = vec2(128.0, 166.0);
    canvas.glow(sun, 190.0, rgb(0xffe0a8).with_w(0.6));
    for (radius, alpha) in [(58.0, 0.12), (44.0, 0.2), (33.0, 0.9)] {
        canvas.circle(sun, radius, rgb(0xfff3d2).with_w(alpha));
    }
    stars(canvas, random, 70, 262.0, seconds);
}

/// Each has snow, and a face toward the sun.
fn peaks(canvas: &mut Canvas, random: &mut fastrand::Rng, height: f32, color: Color) {
    for place in [-5_i8, 5, -4, 4, -3, 3, -2, 2, -1, 1, 0] {
        let top = vec2(
            f32::from(place) * 112.0 + random.f32() * 60.0 - 30.0,
            height * (0.78 + random.f32() * 0.3),
        );
        let [left, right] =
            [-1.0, 1.0].map(|side| top + vec2(side * (170.0 + random.f32() * 70.0), -200.0));
        let toward = if top.x < 128.0 { right } else { left };
        let (whole, face) =
            ([top, left, right], [top, toward, top.lerp(toward, 0.08).with_y(left.y)]);
        let lit = color.lerp(rgb(0xffdcb8), 0.24);
        for (corners, color) in [(whole, color), (face, lit)] {
            canvas.polygon(&corners, 1.5, color);
            let snow = clip(&corners, |point| {
                top.y - 11.0 - (point.x - top.x) * (toward.x - top.x).signum() * 0.3 - point.y
            });
            canvas.polygon(&snow, 1.5, color.lerp(rgb(0xfff0dc), 0.32));
        }
    }
}

fn cloud_bank(
    canvas: &mut Canvas,
    random: &mut fastrand::Rng,
    height: f32,
    size: f32,
    color: Color,
    drift: f32,
) {
    let count = (2.0 * WIDE / (size * 1.25)) as u8;
    let billows: Vec<_> = (0..count)
        .map(|index| {
            let x = (f32::from(index) * 2.0 * WIDE / f32::from(count) + drift)
                .rem_euclid(2.0 * WIDE)
                - WIDE;
            let radius = size * (0.7 + random.f32() * 0.7);
            (vec2(x, height - radius * 0.55 + (f32::from(index) * 0.8).sin() * size * 0.22), radius)
        })
        .collect();
    for (sink, color) in [(0.0, color.lerp(rgb(0xffe9cf), 0.35)), (size * 0.14, color)] {
        for &(centre, radius) in &billows {
            canvas.ellipse(centre - Vec2::splat(sink), vec2(radius * 1.25, radius * 0.8), color);
        }
    }
    canvas.gradient(
        vec2(-2.0 * WIDE, height - size * 0.6),
        vec2(2.0 * WIDE, height - 130.0),
        [color; 2],
    );
}

/// A far-off rock with a windmill.
fn islet(canvas: &mut Canvas, at: Vec2, size: f32, seconds: f32) {
    let layer = canvas.transform;
    canvas.transform *= Affine2::from_scale_angle_translation(Vec2::splat(size), 0.0, at);
    let hazy = |color: u32| rgb(color).lerp(HAZE.lerp(rgb(0xb985b4), 0.6), 0.78 - size * 0.42);
    let (dark, light) = (hazy(0x6d5c9c), hazy(0xb58ab0));
    for (x, width, depth) in [(-22.0, 18.0, 26.0), (24.0, 16.0, 22.0), (0.0, 30.0, 48.0)] {
        let (left, right, tip) =
            (vec2(x - width, 0.0), vec2(x + width, 0.0), vec2(x + 3.0, -depth));
        canvas.polygon(&[left, right, tip], 2.0, dark);
        canvas.polygon(&[right - vec2(width * 0.7, 0.0), right, tip], 2.0, light);
    }
    [(-29.0, 20.0), (-19.0, 14.0), (31.0, 13.0)]
        .into_iter()
        .for_each(|(x, height)| pine(canvas, vec2(x, 0.0), height, dark));
    canvas.polygon(
        &[vec2(-1.0, 0.0), vec2(15.0, 0.0), vec2(11.0, 28.0), vec2(3.0, 28.0)],
        0.5,
        hazy(0xe8c0bd),
    );
    canvas.polygon(&[vec2(1.0, 28.0), vec2(13.0, 28.0), vec2(7.0, 36.0)], 0.8, dark);
    canvas.line(vec2(7.0, 10.0), vec2(7.0, 13.0), 1.6, rgb(0xffe6a8));
    canvas.line(vec2(-41.0, 1.0), vec2(41.0, 1.0), 3.0, hazy(0x7f94a8));
    for sail in 0_u8..4 {
        let (hub, way) = (
            vec2(7.0, 27.0),
            Vec2::from_angle(seconds * 0.4 + at.x + f32::from(sail) * std::f32::consts::FRAC_PI_2),
        );
        canvas.polygon(
            &[
                hub,
                hub + way * 21.0,
                hub + way * 21.0 + way.perp() * 5.0,
                hub + way * 6.0 + way.perp() * 3.5,
            ],
            0.3,
            dark,
        );
    }
    canvas.transform = layer;
}

/// Hills to either side, which leave the middle clear for the fight.
fn woods(canvas: &mut Canvas, random: &mut fastrand::Rng, color: Color) {
    for (centre, radii) in
        [(vec2(-330.0, -45.0), vec2(215.0, 112.0)), (vec2(350.0, -50.0), vec2(205.0, 108.0))]
    {
        canvas.ellipse(centre, radii, color);
        for tree in -15_i8..=15 {
            let across = (f32::from(tree) + random.f32() * 0.7) / 17.0;
            let foot =
                centre + radii * vec2(across, (1.0 - across * across).sqrt()) - vec2(0.0, 4.0);
            pine(canvas, foot, 17.0 + random.f32() * 17.0, color);
        }
    }
}
