//! Noon over a canyon that is being quarried.

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::land::{cactus, cloud, mist, ridge, skyline, truss};
use super::{BOTTOM, Theme, View, WIDE, trim};
use crate::Canvas;
use crate::color::{Color, WHITE, rgb};
use crate::shapes::clip;

pub(super) const THEME: Theme = Theme {
    name: "canyon",
    sky: [0x3d8edc, 0x69b6ec, 0xaadef2, 0xf2f0d8, 0xfbe2b8, 0xfbe2b8],
    landscape,
    sketch,
    terrain: trim::sandstone::draw,
};

/// What distance fades things toward.
const HAZE: Color = rgb(0xdfdde0);

fn sketch(canvas: &mut Canvas, half: f32) {
    let mut random = Rng::with_seed(3);
    sun(canvas, vec2(-250.0, 280.0));
    cloud(canvas, &mut random, vec2(230.0, 295.0), 130.0, [rgb(0xcfe6f6), WHITE]);
    for (x, width, top) in [(-90.0, 36.0, 232.0), (130.0, 12.0, 220.0), (226.0, 28.0, 236.0)] {
        mesa(canvas, &mut random, vec2(x, 20.0), width, top, 0.4);
    }
    ridge(canvas, &skyline(half, 32, |x| 40.0 + 9.0 * (x * 0.02).sin()), 0.0, rgb(0xefc08e));
}

fn landscape(canvas: &mut Canvas, view: View) {
    let (mut random, seconds) = (Rng::with_seed(5), view.seconds);
    view.layer(canvas, 0.01);
    sun(canvas, vec2(-196.0, 300.0));
    view.layer(canvas, 0.025);
    for (x, y, width) in
        [(-330.0, 268.0, 110.0), (-70.0, 246.0, 76.0), (170.0, 292.0, 130.0), (430.0, 250.0, 90.0)]
    {
        cloud(
            canvas,
            &mut random,
            vec2(view.drifted(x, 1.8), y),
            width,
            [rgb(0xc8e4f6), rgb(0xf8fcff)],
        );
    }
    balloon(canvas, vec2(view.drifted(70.0, 0.9), 262.0 + (seconds * 0.3).sin() * 5.0));

    view.layer(canvas, 0.04);
    for (x, width, top) in [
        (-420.0, 50.0, 190.0),
        (-250.0, 34.0, 186.0),
        (-112.0, 46.0, 180.0),
        (-44.0, 6.0, 192.0),
        (48.0, 26.0, 176.0),
        (150.0, 52.0, 186.0),
        (380.0, 44.0, 194.0),
    ] {
        mesa(canvas, &mut random, vec2(x, 120.0), width, top, 0.72);
    }
    canvas.gradient(vec2(-WIDE, 132.0), vec2(WIDE, BOTTOM), [rgb(0xf0d6b8), rgb(0xdf9a68)]);
    mist(canvas, WIDE, 165.0, 132.0, rgb(0xf0d6b8).with_w(0.8));

    view.layer(canvas, 0.075);
    for (x, width, top) in [
        (-440.0, 44.0, 226.0),
        (-200.0, 30.0, 222.0),
        (-152.0, 7.0, 206.0),
        (182.0, 9.0, 236.0),
        (226.0, 20.0, 220.0),
        (450.0, 50.0, 212.0),
    ] {
        mesa(canvas, &mut random, vec2(x, 92.0), width, top, 0.42);
    }
    let dunes = skyline(WIDE, 62, |x| 100.0 + 4.0 * (x * 0.021).sin() + 2.0 * (x * 0.05).sin());
    ridge(canvas, &dunes, BOTTOM, rgb(0xebbd92));
    river(canvas, seconds);
    birds(canvas, vec2(-110.0, 282.0), seconds);

    view.layer(canvas, 0.12);
    gorge(canvas, &mut random, 110.0, 118.0, 0.5);
    view.layer(canvas, 0.18);
    derrick(canvas, vec2(322.0, 100.0), seconds);
    gorge(canvas, &mut random, 200.0, 104.0, 0.34);
}

fn sun(canvas: &mut Canvas, at: Vec2) {
    canvas.glow(at, 76.0, rgb(0xfffbe0).with_w(0.55));
    canvas.circle(at, 24.0, WHITE.with_w(0.25));
    canvas.circle(at, 17.0, rgb(0xfffdf0));
}

/// A flat-topped cliff on a heap of its own rubble, lit from the left. `width` is half its top.
fn mesa(canvas: &mut Canvas, random: &mut Rng, foot: Vec2, width: f32, top: f32, haze: f32) {
    let hazy = |color: u32| rgb(color).lerp(HAZE, haze);
    let (height, shade) = (top - foot.y, hazy(0x9a5560));
    let at = |x: f32, share: f32| foot + vec2(x, share * height);
    let (waist, skirt) = (width + height * 0.05, width + height * 0.46);
    let cliff = [at(-waist, 0.45), at(waist, 0.45), at(width, 1.0), at(-width, 1.0)];
    let heap = [at(-skirt, 0.0), at(skirt, 0.0), at(waist + 3.0, 0.5), at(-waist - 3.0, 0.5)];
    let step = width * (0.2 + random.f32() * 0.4);
    canvas.polygon(
        &[at(-width * 0.7, 1.0), at(step, 1.0), at(step - 2.0, 1.05), at(2.0 - width * 0.7, 1.05)],
        1.0,
        hazy(0xd97a4c),
    );
    canvas.polygon(&cliff, 1.0, hazy(0xd97a4c));
    for (low, high) in [(0.6, 0.64), (0.76, 0.84), (0.92, 0.94)] {
        let band = clip(&clip(&cliff, |p| p.y - at(0.0, high).y), |p| at(0.0, low).y - p.y);
        canvas.polygon(&band, 0.6, hazy(0xefa468));
    }
    let split = width * (0.3 + random.f32() * 0.2);
    let face = [at(split - 3.0, 0.45), cliff[1], cliff[2], at(split, 1.0)];
    canvas.polygon(&face, 1.0, shade.with_w(0.55));
    canvas.polygon(&heap, 1.0, hazy(0xe29660));
    canvas.polygon(
        &[at(split + height * 0.14, 0.0), heap[1], heap[2], at(split - 3.0, 0.5)],
        1.0,
        shade.with_w(0.4),
    );
}

/// It winds toward the viewer, and glitters.
fn river(canvas: &mut Canvas, seconds: f32) {
    let bank = |y: f32, side: f32| {
        let near = (98.0 - y) / 98.0;
        vec2((near.sqrt() * 8.0).sin() * (12.0 + near * 34.0) + side * (2.0 + near * 34.0), y)
    };
    for (spread, color) in [(1.45, 0xb4bd80), (1.0, 0x6cc4cc)] {
        for step in 0_u8..26 {
            let [far, near] = [step, step + 1].map(|step| 97.0 - f32::from(step).powf(1.5));
            let reach =
                [bank(far, -spread), bank(far, spread), bank(near, spread), bank(near, -spread)];
            canvas.polygon(&reach, 0.3, rgb(color));
        }
    }
    for glint in (0_u8..12).map(f32::from) {
        let at = bank(86.0 - glint * 8.0, (glint * 2.4).sin() * 0.6);
        let (half, alpha) =
            (vec2(1.0 + glint * 0.5, 0.0), 0.35 + 0.3 * (seconds * 2.0 + glint * 1.7).sin());
        canvas.line(at - half, at + half, 0.5, WHITE.with_w(alpha));
    }
}

/// Terraces to either side, from `gap` outward, which leave the middle clear for the fight.
/// They need plenty of `haze`, or they look like somewhere to land.
fn gorge(canvas: &mut Canvas, random: &mut Rng, gap: f32, top: f32, haze: f32) {
    let hazy = |color: u32| rgb(color).lerp(HAZE, haze);
    for side in [-1.0, 1.0] {
        let mut edge = gap + 84.0;
        for (terrace, color) in (0_u8..).zip([0xd98550, 0xc87349, 0xb96648, 0xa65a4a]) {
            let high = top - f32::from(terrace) * 30.0;
            let low = if terrace == 3 { BOTTOM } else { high - 31.0 };
            let at = |x: f32, y: f32| vec2(side * x, y);
            let (far, foot) = (WIDE + 20.0, edge - (high - low) * 0.22);
            for _ in 0..if terrace == 0 { 5 } else { 0 } {
                let foot = at(edge + 8.0 + random.f32() * 230.0, high);
                cactus(canvas, foot, 10.0 + random.f32() * 10.0, hazy(0x5f8f68));
            }
            canvas.polygon(
                &[at(edge, high), at(far, high), at(far, low), at(foot, low)],
                1.0,
                hazy(color),
            );
            let end = [at(edge, high), at(edge + 20.0, high), at(foot + 12.0, low), at(foot, low)];
            canvas.polygon(
                &end,
                1.0,
                hazy(if side < 0.0 { 0x8a4a54 } else { 0xf4b070 }).with_w(0.5),
            );
            canvas.line(at(edge, high), at(far, high), 1.6, hazy(0xf6c688));
            for _ in 0..5 {
                let crack = at(edge + 30.0 + random.f32() * 260.0, high - 2.0);
                let tip = crack - vec2(0.0, 10.0 + random.f32() * 16.0);
                canvas.polygon(
                    &[crack, crack + vec2(5.0, 0.0), tip],
                    0.0,
                    hazy(0x8a4a54).with_w(0.35),
                );
            }
            edge -= 18.0 + random.f32() * 18.0;
        }
    }
}

/// A crane that lifts and lowers a block of stone.
fn derrick(canvas: &mut Canvas, foot: Vec2, seconds: f32) {
    let color = rgb(0x94665c);
    let (head, tip) = (foot + vec2(0.0, 104.0), foot + vec2(-70.0, 122.0));
    truss(canvas, foot, head, 9.0, color);
    truss(canvas, foot + vec2(-3.0, 30.0), tip, 6.0, color);
    let load = tip + vec2((seconds * 0.9).sin() * 1.5, -58.0 + (seconds * 0.25).sin() * 22.0);
    for (from, to) in [(head, tip), (head, foot + vec2(56.0, 0.0)), (tip, load)] {
        canvas.line(from, to, 0.45, color);
    }
    canvas.circle(tip, 3.5, color);
    canvas.rectangle(load - vec2(8.0, 11.0), load + vec2(8.0, 0.0), 0.8, rgb(0xcfc4c0));
    canvas.rectangle(load + vec2(3.0, -11.0), load + vec2(8.0, 0.0), 0.8, rgb(0xaa9ea8));
}

fn balloon(canvas: &mut Canvas, at: Vec2) {
    let (red, cream) = (rgb(0xe0909a), rgb(0xf8f0e0));
    canvas.polygon(&[at + vec2(-7.6, -6.0), at + vec2(7.6, -6.0), at + vec2(0.0, -15.0)], 0.5, red);
    for (width, color) in [(10.0, red), (6.6, cream), (2.6, red)] {
        canvas.ellipse(at, vec2(width, 10.5), color);
    }
    canvas.rectangle(at + vec2(-1.5, -20.0), at + vec2(1.5, -17.5), 0.4, rgb(0x9a8088));
}

/// They wheel round a place.
fn birds(canvas: &mut Canvas, centre: Vec2, seconds: f32) {
    for bird in [0.0, 1.7, 4.0] {
        let at = centre + Vec2::from_angle(seconds * 0.22 + bird) * vec2(46.0 + bird * 6.0, 12.0);
        let beat = (seconds * 3.0 + bird * 2.0).sin() * 1.3;
        for side in [-1.0, 1.0] {
            canvas.capsule((at, 0.8), (at + vec2(side * 5.0, 1.6 + beat), 0.3), rgb(0x54739f));
        }
    }
}
