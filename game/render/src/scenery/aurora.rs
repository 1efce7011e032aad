//! The northern lights over a frozen sound.

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::land::{mist, patch, pine, ridge, skyline, stars};
use super::{BOTTOM, Theme, View, WIDE, trim};
use crate::Canvas;
use crate::color::{Color, WHITE, rgb};

pub(super) const THEME: Theme = Theme {
    name: "aurora",
    sky: [0x0c1238, 0x172a5e, 0x28578a, 0x559cb0, 0x8fcfcc, 0x8fcfcc],
    landscape,
    sketch,
    terrain: trim::ice::draw,
};

const GREEN: Color = rgb(0x62f7b4);
const VIOLET: Color = rgb(0xa870f0);
/// What distance fades things toward.
const HAZE: Color = rgb(0x5f9cb8);
/// The height of the far shore.
const SHORE: f32 = 92.0;

fn sketch(canvas: &mut Canvas, half: f32) {
    let mut random = Rng::with_seed(2);
    curtain(canvas, half, 216.0, 0.0, [GREEN, VIOLET]);
    for (x, top) in [(-60.0, 140.0), (90.0, 120.0), (-230.0, 165.0), (230.0, 160.0)] {
        mountain(canvas, &mut random, vec2(x, top), 50.0, 0.3);
    }
    canvas.gradient(vec2(-half, 52.0), vec2(half, 0.0), [rgb(0x3f86a4), rgb(0x1c3a70)]);
}

fn landscape(canvas: &mut Canvas, view: View) {
    let (mut random, seconds) = (Rng::with_seed(21), view.seconds);
    view.layer(canvas, 0.01);
    stars(canvas, &mut random, 130, 200.0, seconds);
    shooting_star(canvas, seconds);
    view.layer(canvas, 0.02);
    curtain(
        canvas,
        480.0,
        284.0,
        seconds * 0.7 + 31.0,
        [rgb(0x58c8f0).with_w(0.55), rgb(0xe070d0)],
    );
    curtain(canvas, 480.0, 240.0, seconds, [GREEN, VIOLET]);

    view.layer(canvas, 0.04);
    for place in [-4_i8, 4, -2, 2, 0, -3, 3, -1, 1] {
        let x = f32::from(place) * 104.0 + random.f32() * 44.0 - 22.0;
        let top = vec2(x, 168.0 + random.f32() * 22.0 + x.abs() * 0.08);
        mountain(canvas, &mut random, top, SHORE - 30.0, 0.55);
    }
    mist(canvas, WIDE, 160.0, SHORE - 30.0, rgb(0x84c4cc));
    view.layer(canvas, 0.065);
    for (x, top) in [
        (-440.0, 200.0),
        (450.0, 214.0),
        (-292.0, 226.0),
        (300.0, 208.0),
        (-190.0, 150.0),
        (196.0, 142.0),
    ] {
        mountain(canvas, &mut random, vec2(x, top), SHORE - 2.0, 0.15);
    }
    mist(canvas, WIDE, SHORE + 34.0, SHORE, rgb(0x9ad8d8).with_w(0.6));
    sea(canvas, &mut random, view);

    view.layer(canvas, 0.16);
    [-1.0, 1.0].into_iter().for_each(|side| headland(canvas, &mut random, side));
    view.layer(canvas, 0.24);
    for _ in 0..80 {
        let (x, start, size) =
            (random.f32() * 2.0 * WIDE, random.f32() * 660.0, 0.5 + random.f32() * 0.7);
        let y = (start - seconds * size * 16.0).rem_euclid(660.0) - 70.0;
        let x = view.drifted(x, -5.0) + (seconds * 0.8 + start).sin() * 5.0;
        canvas.circle(vec2(x, y), size, WHITE.with_w(0.55));
    }
}

/// A ribbon of rays, with a bright hem at about `height`, that fades upward into its second colour.
fn curtain(canvas: &mut Canvas, half: f32, height: f32, seconds: f32, [hem, crown]: [Color; 2]) {
    let rays = skyline(half, 160, |x| {
        height
            + 24.0 * (x * 0.0095 + seconds * 0.11 + 2.2).sin()
            + 9.0 * (x * 0.027 - seconds * 0.19).sin()
    });
    let ray = |foot: Vec2| {
        let shimmer =
            (foot.x * 0.19 + seconds * 0.6).sin() * (foot.x * 0.071 - seconds * 0.37).sin();
        let swell = 0.62 + 0.3 * (foot.x * 0.013 - seconds * 0.23 + 1.0).sin();
        let (alpha, length) = (hem.w * swell * (0.85 + 0.15 * shimmer), 88.0 + 16.0 * shimmer);
        // They lean toward a point overhead, but the last stand upright to meet the edge.
        let lean = -foot.x * 0.05 * (1.0 - (foot.x / half).powi(8));
        let at = |share: f32| foot + vec2(lean, length) * share;
        [
            (foot - vec2(0.0, 7.0), hem.with_w(0.0)),
            (foot, hem.lerp(WHITE, 0.15).with_w(alpha * 0.85)),
            (at(0.22), hem.with_w(alpha * 0.48)),
            (at(0.55), hem.lerp(crown, 0.75).with_w(alpha * 0.3)),
            (at(1.0), crown.with_w(0.0)),
        ]
    };
    let rays: Vec<_> = rays.into_iter().map(ray).collect();
    for pair in rays.windows(2) {
        for level in 0..4 {
            patch(canvas, [pair[0][level], pair[1][level], pair[1][level + 1], pair[0][level + 1]]);
        }
    }
}

/// One every eleven seconds, each in a new place.
fn shooting_star(canvas: &mut Canvas, seconds: f32) {
    let (round, age) = ((seconds / 11.0).floor(), (seconds % 11.0 - 6.0) / 0.7);
    if (0.0..1.0).contains(&age) {
        let way = vec2(-90.0, -34.0);
        let head = vec2((round * 2.4).sin() * 240.0 + 60.0, 346.0) + way * age;
        canvas.capsule((head, 0.8), (head - way * 0.3, 0.1), WHITE.with_w(3.0 * age * (1.0 - age)));
    }
}

/// A snowy peak, with a crooked spine between its lit and its dark side.
fn mountain(canvas: &mut Canvas, random: &mut Rng, top: Vec2, foot: f32, haze: f32) {
    let (height, hazy) = (top.y - foot, |color: u32| rgb(color).lerp(HAZE, haze));
    let mut slope = |spread: f32, jitter: f32| {
        [0.0, 0.2, 0.38, 0.66, 1.0].map(|down: f32| {
            let aside = (random.f32() - 0.5) * jitter * down.sqrt();
            top + vec2(spread * down + aside, -down) * height
        })
    };
    let (left, spine, right) = (slope(-0.95, 0.26), slope(0.12, 0.5), slope(0.95, 0.26));
    for (outer, rock, snow) in [(left, 0x5480b4, 0xc2e6ee), (right, 0x345494, 0x7ca4d4)] {
        for step in (0..4).rev() {
            let color = hazy(if step < 2 { snow } else { rock });
            canvas.polygon(&[outer[step], outer[step + 1], spine[step + 1]], 0.4, color);
            if step > 0 {
                canvas.polygon(&[outer[step], spine[step + 1], spine[step]], 0.4, color);
            }
        }
        // Tongues of snow run down the gullies.
        for (from, to, reach) in [(0.0, 0.45, 0.1), (0.4, 0.75, 0.2), (0.7, 1.0, 0.08)] {
            let [a, b] = [from, to].map(|share| outer[2].lerp(spine[2], share));
            let tip = a.midpoint(b) + (a.midpoint(b) - top).normalize() * height * reach;
            canvas.polygon(&[a, b, tip], 0.4, hazy(snow));
        }
    }
}

/// Dark water with the lights in it, and drifting ice.
fn sea(canvas: &mut Canvas, random: &mut Rng, view: View) {
    canvas.gradient(vec2(-WIDE, SHORE), vec2(WIDE, 30.0), [rgb(0x4a9cb0), rgb(0x234c80)]);
    canvas.gradient(vec2(-WIDE, 30.0), vec2(WIDE, BOTTOM), [rgb(0x234c80), rgb(0x101c4c)]);
    for _ in 0..46 {
        let (near, x) = (random.f32(), random.f32() * 900.0 - 450.0);
        let wave = (view.seconds * 0.7 + x).sin();
        let (at, half) =
            (vec2(x + wave * 4.0, SHORE - 3.0 - near * 100.0), vec2(8.0 + near * 22.0, 0.0));
        canvas.line(at - half, at + half, 0.4 + near * 0.7, GREEN.with_w(0.2 + 0.1 * wave));
    }
    for floe in (0_u8..16).map(f32::from) {
        let size = 7.0 + floe * 1.2;
        let water = vec2(view.drifted(floe * 473.0, 0.5 + floe * 0.1), SHORE - 6.0 - floe * 5.5);
        let peak = if random.u8(..3) == 0 { 1.1 } else { 0.2 };
        let at = |x: f32, y: f32| water + vec2(x, y) * size;
        let (left, right, summit) = (at(-1.0, 0.0), at(1.0, 0.0), at(-0.15, peak));
        canvas.polygon(&[left, right, at(0.0, -peak * 0.6)], 0.5, rgb(0x8fc8e0).with_w(0.22));
        canvas.polygon(
            &[left, right, at(0.6, peak * 0.6), summit, at(-0.7, peak * 0.55)],
            0.4,
            rgb(0xa8d4e8),
        );
        canvas.polygon(&[at(0.15, 0.0), right, at(0.6, peak * 0.6), summit], 0.4, rgb(0x6c9ccc));
    }
}

/// A wooded bank of snow at one side. The right one has a hut with a lit window.
fn headland(canvas: &mut Canvas, random: &mut Rng, side: f32) {
    let height = |out: f32| 150.0 * (1.0 - (-(out - 190.0) / 70.0).exp()) + BOTTOM + 16.0;
    for tree in (0_u8..20).map(f32::from) {
        let out = 262.0 + tree * 15.0 + random.f32() * 9.0;
        pine(
            canvas,
            vec2(side * out, height(out) - 5.0),
            24.0 + random.f32() * 26.0,
            rgb(0x1f3c6c),
        );
    }
    if side > 0.0 {
        let at = |x: f32, y: f32| vec2(300.0 + x, height(300.0) + y);
        canvas.rectangle(at(-11.0, -8.0), at(11.0, 12.0), 0.0, rgb(0x4c3c68));
        canvas.polygon(&[at(-14.0, 12.0), at(14.0, 12.0), at(0.0, 22.0)], 1.2, rgb(0xa8c8e8));
        canvas.glow(at(-3.0, 6.0), 18.0, rgb(0xffc870).with_w(0.4));
        canvas.rectangle(at(-5.5, 3.5), at(-0.5, 8.5), 0.3, rgb(0xffd98a));
    }
    for (sink, color) in [(0.0, 0x8ab4dc), (7.0, 0x5a82bc)] {
        let mut bank = skyline(220.0, 40, |x| height(410.0 + side * x) - sink);
        bank.iter_mut().for_each(|point| point.x += side * 410.0);
        ridge(canvas, &bank, BOTTOM, rgb(color));
    }
}
