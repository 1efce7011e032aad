//! Shapes that more than one landscape has.

use fastrand::Rng;
use glam::{Vec2, vec2};

use crate::Canvas;
use crate::canvas::Material;
use crate::color::{Color, WHITE};

/// Four corners, each with its colour. Its edges are hard, so it is cheap and meets others exactly.
pub(super) fn patch(canvas: &mut Canvas, corners: [(Vec2, Color); 4]) {
    let vertices = corners
        .map(|(corner, color)| canvas.vertex(canvas.transform.transform_point2(corner), color));
    canvas.quad(Material::Shape, vertices);
}

/// All between a skyline, from left to right, and the height `bottom`.
pub(super) fn ridge(canvas: &mut Canvas, skyline: &[Vec2], bottom: f32, color: Color) {
    let (pixel, clear) = (1.0 / canvas.zoom(), color.with_w(0.0));
    for pair in skyline.windows(2) {
        let (a, b) = (pair[0], pair[1]);
        patch(canvas, [a, b, b.with_y(bottom), a.with_y(bottom)].map(|corner| (corner, color)));
        let out = (b - a).perp().normalize_or_zero() * pixel;
        patch(canvas, [(a, color), (b, color), (b + out, clear), (a + out, clear)]);
    }
}

/// A skyline of `steps` lengths between `-half` and `half`, with a height for each x.
pub(super) fn skyline(half: f32, steps: u8, mut height: impl FnMut(f32) -> f32) -> Vec<Vec2> {
    let across = (0..=steps).map(|step| half * (2.0 * f32::from(step) / f32::from(steps) - 1.0));
    across.map(|x| vec2(x, height(x))).collect()
}

/// Haze that is clear at the height `top` and thickest at `bottom`.
pub(super) fn mist(canvas: &mut Canvas, half: f32, top: f32, bottom: f32, color: Color) {
    canvas.gradient(vec2(-half, top), vec2(half, bottom), [color.with_w(0.0), color]);
}

/// They fade toward the height `lowest`.
pub(super) fn stars(canvas: &mut Canvas, random: &mut Rng, count: u8, lowest: f32, seconds: f32) {
    for _ in 0..count {
        let height = random.f32();
        let star = vec2(random.f32() * 920.0 - 460.0, lowest + height * (372.0 - lowest));
        let twinkle = 0.75 + 0.25 * (seconds * 1.5 + star.x).sin();
        let color = WHITE.with_w((0.05 + 0.73 * height) * twinkle);
        canvas.circle(star, 0.4 + random.f32() * 0.5, color);
    }
}

pub(super) fn pine(canvas: &mut Canvas, foot: Vec2, height: f32, color: Color) {
    for tier in [0.0, 0.25, 0.5] {
        let (base, half) =
            (foot + vec2(0.0, height * tier), vec2(height * (0.3 - tier * 0.24), 0.0));
        canvas.polygon(&[base - half, base + half, base + vec2(0.0, height * 0.5)], 0.4, color);
    }
}

/// Billows on a flat base. The second colour covers all but a rim of the first, at the bottom.
pub(super) fn cloud(
    canvas: &mut Canvas,
    random: &mut Rng,
    at: Vec2,
    width: f32,
    colors: [Color; 2],
) {
    let billows = [-0.28, -0.1, 0.1, 0.27].map(|place: f32| {
        let radius = width * (0.15 - place.abs() * 0.24) * (0.8 + random.f32() * 0.4);
        (at + vec2(place * width, radius - 3.0), radius)
    });
    for (lift, color) in [0.0, 2.5].into_iter().zip(colors) {
        let (half, lift) = (vec2(width / 2.0 - lift * 2.0, 0.0), vec2(-lift, lift));
        canvas.line(at - half + lift, at + half + lift, 4.0, color);
        billows.iter().for_each(|&(centre, radius)| canvas.circle(centre + lift, radius, color));
    }
}

/// Two rails that are `width` apart, with a zigzag between them.
pub(super) fn truss(canvas: &mut Canvas, from: Vec2, to: Vec2, width: f32, color: Color) {
    let side = (to - from).normalize().perp() * width / 2.0;
    let mut bar = |a: Vec2, b: Vec2, radius: f32| {
        let half = (b - a).normalize().perp() * radius;
        canvas.polygon(&[a - half, b - half, b + half, a + half], 0.0, color);
    };
    bar(from + side, to + side, width * 0.11);
    bar(from - side, to - side, width * 0.11);
    let count = (from.distance(to) / width).round();
    let joint = |index: u8| {
        from.lerp(to, f32::from(index) / count) + side * [1.0, -1.0][usize::from(index % 2)]
    };
    (0..count as u8).for_each(|index| bar(joint(index), joint(index + 1), width * 0.07));
}

/// A saguaro with two arms.
pub(super) fn cactus(canvas: &mut Canvas, foot: Vec2, height: f32, color: Color) {
    let at = |x: f32, y: f32| foot + vec2(x, y) * height;
    canvas.line(foot, at(0.0, 0.9), height * 0.1, color);
    for (side, elbow, tip) in [(-0.25, 0.36, 0.62), (0.25, 0.5, 0.76)] {
        canvas.line(at(0.0, elbow - 0.03), at(side, elbow), height * 0.07, color);
        canvas.line(at(side, elbow), at(side, tip), height * 0.07, color);
    }
}
