//! The sky, and the stage that floats in it.

use glam::{Affine2, Vec2, vec2};
use passframe_runtime::{Platform, Stage};

use super::Canvas;
use super::color::{INK, rgb};

/// The width of the line round solid things, in art pixels.
pub(super) const OUTLINE: f32 = 0.9;

/// An evening over mountains. Farther layers follow the camera less.
pub(super) fn backdrop(canvas: &mut Canvas, camera: Vec2) {
    let size = canvas.size();
    let sky = [rgb(0x35407f), rgb(0x7c6fb0), rgb(0xe79aa0), rgb(0xffd9a3)];
    for (band, colors) in (0_u8..).map(f32::from).zip(sky.windows(2)) {
        let [top, bottom] = [band, band + 1.0].map(|edge| size.y * edge / 3.0);
        canvas.gradient(vec2(0.0, top), vec2(size.x, bottom), [colors[0], colors[1]]);
    }

    // In each layer the window is 360 high, with 0 at its bottom middle and y up.
    let scale = (size.y / 360.0).max(size.x / 900.0);
    let layer = |depth: f32| {
        Affine2::from_scale_angle_translation(vec2(scale, -scale), 0.0, vec2(size.x / 2.0, size.y))
            * Affine2::from_translation(-camera * depth)
    };
    canvas.transform = layer(0.02);
    for (radius, alpha) in [(78.0, 0.1), (58.0, 0.16), (42.0, 0.95)] {
        canvas.circle(vec2(150.0, 132.0), radius, rgb(0xfff1c9).with_w(alpha));
    }
    // The same seed gives the same landscape on every frame.
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..50 {
        let star = vec2(random.f32() * 920.0 - 460.0, 255.0 + random.f32() * 120.0);
        canvas.circle(
            star,
            0.45 + random.f32() * 0.5,
            rgb(0xffffff).with_w((star.y - 245.0) / 170.0),
        );
    }
    canvas.transform = layer(0.05);
    for (x, y, width) in [
        (-250.0, 205.0, 90.0),
        (-40.0, 158.0, 60.0),
        (215.0, 188.0, 110.0),
        (-400.0, 150.0, 70.0),
        (400.0, 235.0, 60.0),
    ] {
        let cloud = rgb(0xe9b4c0).lerp(rgb(0x9d86bb), (y - 140.0) / 110.0);
        canvas.line(vec2(x - width / 2.0, y), vec2(x + width / 2.0, y), 5.0, cloud);
        canvas.line(vec2(x - width / 3.0, y + 7.0), vec2(x + width / 8.0, y + 7.0), 6.0, cloud);
    }
    for (depth, height, color) in
        [(0.08, 118.0, 0xc58aa8), (0.13, 80.0, 0x94709f), (0.2, 42.0, 0x62548c)]
    {
        canvas.transform = layer(depth);
        for peak in -6_i8..=6 {
            let top = vec2(
                f32::from(peak) * 95.0 + random.f32() * 60.0,
                height * (0.75 + random.f32() * 0.45),
            );
            canvas.polygon(
                &[top, top + vec2(-230.0, -190.0), top + vec2(230.0, -190.0)],
                6.0,
                rgb(color),
            );
        }
    }
}

pub(super) fn stage(canvas: &mut Canvas, stage: &Stage) {
    stage.platforms.iter().for_each(|each| platform(canvas, each));
    stage.solids.iter().for_each(|corners| solid(canvas, corners));
}

/// Rock that darkens downward, with grass on each edge that can be stood on.
fn solid(canvas: &mut Canvas, corners: &[Vec2]) {
    canvas.polygon(corners, OUTLINE, INK);
    let top = corners.iter().map(|corner| corner.y).fold(f32::MIN, f32::max);
    for (depth, color) in [(0.0, 0x8a6662), (24.0, 0x735260), (48.0, 0x5a4159)] {
        canvas.polygon(&below(corners, top - depth), 0.0, rgb(color));
    }

    let middle = corners.iter().sum::<Vec2>() / corners.len() as f32;
    let mut random = fastrand::Rng::with_seed(5);
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let along = (to - from).normalize_or_zero();
        if along.y.abs() > 0.7 || from.midpoint(to).y < middle.y {
            continue;
        }
        let spots = |gap: f32| {
            (1..(from.distance(to) / gap) as u16)
                .map(move |step| from + along * f32::from(step) * gap)
        };
        for spot in spots(21.0) {
            let stone = spot.lerp(middle, random.f32() * 0.35)
                - vec2(
                    0.0,
                    13.0 + random.f32()
                        * 26.0
                        * (1.0 - (spot.x - middle.x).abs() / from.distance(to) * 1.6),
                );
            canvas.line(
                stone,
                stone + along * (2.0 + random.f32() * 6.0),
                1.6,
                rgb(0xffe2c4).with_w(0.13),
            );
        }
        for spot in spots(9.0) {
            canvas.circle(spot - vec2(0.0, 5.0 + random.f32() * 2.0), 4.6, rgb(0x3f8f5f));
        }
        let sunk = vec2(0.0, -3.0);
        canvas.line(from + sunk + along * 2.0, to + sunk - along * 2.0, 3.0, rgb(0x5fb86a));
        canvas.line(from + sunk / 3.0 + along, to + sunk / 3.0 - along, 1.0, rgb(0xa8e07c));
    }
}

/// The part of a convex polygon that lies below a height.
fn below(corners: &[Vec2], height: f32) -> Vec<Vec2> {
    let mut kept = Vec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        kept.extend((from.y <= height).then_some(from));
        if (from.y <= height) != (to.y <= height) {
            kept.push(from.lerp(to, (height - from.y) / (to.y - from.y)));
        }
    }
    kept
}

fn platform(canvas: &mut Canvas, &Platform { left, right, height, .. }: &Platform) {
    let (from, to) = (vec2(left + 1.5, height - 4.5), vec2(right - 1.5, height - 1.5));
    canvas.rectangle(from, to, 1.5 + OUTLINE, INK);
    canvas.rectangle(from, to, 1.5, rgb(0xa8693f));
    canvas.line(from.with_y(height - 1.2), to.with_y(height - 1.2), 1.2, rgb(0xe8b272));
    let planks = ((right - left) / 16.0).round().max(1.0);
    for plank in 1..planks as u16 {
        let x = left + (right - left) * f32::from(plank) / planks;
        canvas.line(vec2(x, height - 2.8), vec2(x, height - 5.6), 0.35, rgb(0x6e4230));
    }
}
