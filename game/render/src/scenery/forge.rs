//! An ironworks at night, lit from below by a river of metal.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::land::{mist, ridge, skyline, stars, truss};
use super::{BOTTOM, Theme, View, WIDE, trim};
use crate::Canvas;
use crate::color::{Color, rgb};

pub(super) const THEME: Theme = Theme {
    name: "forge",
    sky: [0x1f1729, 0x3d2639, 0x7a4146, 0xc26c48, 0xe8924e, 0xf0a052],
    landscape,
    sketch,
    terrain: trim::steel::draw,
};

const FIRE: Color = rgb(0xff9a3c);
const WHITE_HOT: Color = rgb(0xffe49a);
/// The works, from the farthest to the nearest.
const FAR: Color = rgb(0x955048);
const MIDDLE: Color = rgb(0x683a44);
const NEAR: Color = rgb(0x40283a);

fn sketch(canvas: &mut Canvas, half: f32) {
    for (x, top) in [(-180.0, 230.0), (-135.0, 190.0), (150.0, 210.0)] {
        chimney(canvas, vec2(x, 2.0), top, FAR, 0.0);
    }
    gear(canvas, vec2(-275.0, 110.0), 70.0, 0.0, MIDDLE);
    furnace(canvas, vec2(270.0, 10.0), 0.0);
    ridge(canvas, &skyline(half, 32, |x| 62.0 + x.rem_euclid(90.0) * 0.25), 0.0, MIDDLE);
    canvas.gradient(vec2(-half, 34.0), vec2(half, 0.0), [WHITE_HOT, FIRE]);
}

fn landscape(canvas: &mut Canvas, view: View) {
    let (mut random, seconds) = (Rng::with_seed(8), view.seconds);
    view.layer(canvas, 0.01);
    stars(canvas, &mut random, 36, 290.0, seconds);
    canvas.glow(vec2(112.0, 300.0), 62.0, rgb(0xf6c8a8).with_w(0.22));
    canvas.circle(vec2(112.0, 300.0), 18.0, rgb(0xe8c0a8));
    for (x, y, radius) in [(106.0, 305.0, 4.2), (118.0, 293.0, 3.0), (119.0, 307.0, 1.8)] {
        canvas.circle(vec2(x, y), radius, rgb(0xd6a898));
    }

    view.layer(canvas, 0.04);
    for (x, top) in [
        (-410.0, 230.0),
        (-128.0, 246.0),
        (-98.0, 222.0),
        (48.0, 214.0),
        (150.0, 232.0),
        (400.0, 240.0),
    ] {
        chimney(canvas, vec2(x, 130.0), top, FAR, seconds);
    }
    sheds(canvas, &mut random, 158.0, FAR);
    mist(canvas, WIDE, 160.0, 60.0, rgb(0xe08650));

    view.layer(canvas, 0.085);
    let turn = seconds * 0.12;
    gear(canvas, vec2(-246.0, 176.0), 60.0, turn, MIDDLE);
    gear(canvas, vec2(-318.0, 236.0), 40.0, 0.13 - turn * 1.5, MIDDLE);
    gear(canvas, vec2(-180.0, 122.0), 30.0, 0.2 - turn * 2.0, MIDDLE);
    [236.0, 318.0, -440.0]
        .into_iter()
        .for_each(|x| furnace(canvas, vec2(x, 78.0 - (x - 236.0_f32).abs().min(26.0)), seconds));
    sheds(canvas, &mut random, 84.0, MIDDLE);
    mist(canvas, WIDE, 92.0, 30.0, rgb(0xe2743c).with_w(0.85));
    melt(canvas, &mut random, view);

    view.layer(canvas, 0.16);
    for side in [-1.0, 1.0] {
        truss(canvas, vec2(side * 352.0, BOTTOM), vec2(side * 352.0, 330.0), 20.0, NEAR);
        ladle(canvas, side, seconds);
    }
    truss(canvas, vec2(-WIDE, 340.0), vec2(WIDE, 340.0), 20.0, rgb(0x4a2f42));
    view.layer(canvas, 0.22);
    embers(canvas, &mut random, seconds);
}

/// A row of buildings right across, some with toothed roofs, and a few lit windows.
fn sheds(canvas: &mut Canvas, random: &mut Rng, height: f32, color: Color) {
    let (mut roofs, mut windows, mut x) = (Vec::new(), Vec::new(), -WIDE);
    while x < WIDE {
        let (bays, eaves) = (random.u8(2..5), height + random.f32() * 26.0 - 13.0);
        let rise = if random.bool() { 9.0 } else { 0.0 };
        for _ in 0..bays {
            roofs.extend([vec2(x, eaves), vec2(x + 16.0, eaves + rise)]);
            windows.extend((random.u8(..5) < 2).then_some(vec2(x + 5.0, eaves - 7.0)));
            x += 16.0;
        }
    }
    ridge(canvas, &roofs, height - 130.0, color);
    for at in windows {
        canvas.gradient(at, at + vec2(6.0, -4.0), [color.lerp(rgb(0xffc070), 0.5); 2]);
    }
}

/// Its smoke rises, spreads and thins.
fn chimney(canvas: &mut Canvas, foot: Vec2, top: f32, color: Color, seconds: f32) {
    let mouth = foot.with_y(top);
    for puff in (0_u8..7).map(f32::from) {
        let age = (puff / 7.0 + seconds * 0.045 + foot.x * 0.013).rem_euclid(1.0);
        let at = mouth + vec2(age * age * 52.0 + (puff * 2.3).sin() * age * 6.0, age * 70.0);
        let alpha = 0.3 * (1.0 - age) * (age * 12.0).min(1.0);
        canvas.circle(at, 5.0 + age * 17.0, rgb(0xb07468).with_w(alpha));
    }
    let (wide, narrow) = (vec2(9.0, 0.0), vec2(5.0, 0.0));
    canvas.polygon(&[foot - wide, foot + wide, mouth + narrow, mouth - narrow], 0.0, color);
    canvas.rectangle(mouth - vec2(6.5, 4.0), mouth + vec2(6.5, 0.0), 0.4, color);
    canvas.rectangle(mouth - vec2(5.5, 18.0), mouth + vec2(5.5, -13.0), 0.0, color.lerp(FIRE, 0.2));
}

/// Its teeth are one size, whatever its radius. `turn` is in radians.
fn gear(canvas: &mut Canvas, centre: Vec2, radius: f32, turn: f32, color: Color) {
    let teeth = (radius * 0.3).round();
    for tooth in 0..teeth as u8 {
        let way = Vec2::from_angle(turn + TAU * f32::from(tooth) / teeth);
        let corners = [(-10.0, -5.5), (2.0, -3.0), (2.0, 3.0), (-10.0, 5.5)];
        canvas.polygon(
            &corners.map(|(out, aside)| centre + way.rotate(vec2(radius + out, aside))),
            0.5,
            color,
        );
    }
    canvas.circle(centre, radius - 6.0, color);
    canvas.circle(centre, (radius - 6.0) * 0.78, color.lerp(NEAR, 0.55));
    for spoke in [0.0, 1.0, 2.0] {
        let way = Vec2::from_angle(turn + spoke * TAU / 6.0) * (radius - 6.0) * 0.8;
        canvas.line(centre - way, centre + way, radius * 0.07, color);
    }
    canvas.circle(centre, radius * 0.22, color);
    canvas.circle(centre, radius * 0.09, color.lerp(FIRE, 0.3));
}

/// A blast furnace, with a flare on top.
fn furnace(canvas: &mut Canvas, foot: Vec2, seconds: f32) {
    let at = |x: f32, y: f32| foot + vec2(x, y);
    let (lit, flicker) =
        (MIDDLE.lerp(FIRE, 0.16), (seconds * 5.0 + foot.x).sin() * (seconds * 1.9).cos());
    canvas.glow(at(0.0, 186.0), 34.0, FIRE.with_w(0.3));
    canvas.capsule(
        (at(0.0, 180.0), 4.5),
        (at(flicker * 2.0, 197.0 + flicker * 3.0), 0.5),
        FIRE.with_w(0.85),
    );
    canvas.capsule((at(0.0, 179.0), 2.4), (at(flicker, 188.0), 0.4), WHITE_HOT);
    for pipe in [at(0.0, 150.0), at(-26.0, 150.0), at(-46.0, 124.0), at(-46.0, 0.0)].windows(2) {
        canvas.line(pipe[0], pipe[1], 4.5, MIDDLE);
    }
    canvas.rectangle(at(-6.0, 130.0), at(6.0, 177.0), 0.5, MIDDLE);
    let body =
        [(-30.0, 0.0), (30.0, 0.0), (30.0, 88.0), (15.0, 136.0), (-15.0, 136.0), (-30.0, 88.0)];
    canvas.polygon(&body.map(|(x, y)| at(x, y)), 1.0, MIDDLE);
    for (y, half) in [(40.0, 32.0), (88.0, 32.0), (112.0, 24.0), (136.0, 17.0)] {
        canvas.line(at(-half, y), at(half, y), 1.8, lit);
    }
    for x in [-14.0, 0.0, 14.0] {
        canvas.line(at(x, 57.0), at(x, 71.0), 3.2, MIDDLE.lerp(FIRE, 0.68 + 0.08 * flicker));
    }
}

/// The river, with plates of crust adrift on it.
fn melt(canvas: &mut Canvas, random: &mut Rng, view: View) {
    canvas.gradient(vec2(-WIDE, 34.0), vec2(WIDE, 12.0), [rgb(0xffd078), rgb(0xf88c36)]);
    canvas.gradient(vec2(-WIDE, 12.0), vec2(WIDE, BOTTOM), [rgb(0xf88c36), rgb(0xb8382c)]);
    for _ in 0..44 {
        let near = random.f32();
        let at =
            vec2(view.drifted(random.f32() * 2.0 * WIDE, 3.0 + near * 6.0), 29.0 - near * 50.0);
        let (half, color) =
            (vec2(5.0 + near * 18.0, 0.0), if random.bool() { rgb(0xc2502e) } else { WHITE_HOT });
        canvas.line(at - half, at + half, 0.6 + near * 1.6, color.with_w(0.55));
    }
}

/// A ladle on a stand at one side, which pours into a trough.
fn ladle(canvas: &mut Canvas, side: f32, seconds: f32) {
    let at = |x: f32, y: f32| vec2(side * x, y + side * 10.0);
    let (lip, pool) = (at(268.0, 92.0), at(262.0, 14.0));
    canvas.glow(lip, 44.0, FIRE.with_w(0.4));
    canvas.capsule((lip, 3.6), (pool, 2.4), FIRE);
    canvas.capsule((lip, 1.9), (pool, 1.0), WHITE_HOT);
    for spark in (0_u8..7).map(f32::from) {
        let age = (seconds * 1.1 + spark * 0.37).fract();
        let flight = vec2((spark - 3.0) * 7.0 * age, 4.0 + 60.0 * age * (1.0 - age));
        canvas.circle(pool + flight, 1.0, WHITE_HOT.with_w(1.0 - age));
    }
    canvas.polygon(
        &[at(271.0, 90.0), at(306.0, 70.0), at(330.0, 100.0), at(292.0, 130.0)],
        3.0,
        NEAR,
    );
    canvas.line(at(269.0, 92.0), at(289.0, 130.0), 2.0, FIRE);
    canvas.line(at(302.0, 98.0), at(352.0, 98.0), 4.0, NEAR);
    canvas.circle(at(302.0, 98.0), 5.0, MIDDLE);
    canvas.line(at(240.0, 17.0), at(288.0, 17.0), 2.0, WHITE_HOT);
    canvas.polygon(
        &[at(232.0, 15.0), at(WIDE, 15.0), at(WIDE, BOTTOM), at(268.0, BOTTOM)],
        1.0,
        NEAR,
    );
    canvas.line(at(232.0, 14.0), at(WIDE, 14.0), 1.5, MIDDLE);
}

fn embers(canvas: &mut Canvas, random: &mut Rng, seconds: f32) {
    for _ in 0..56 {
        let (x, start, pace) =
            (random.f32() * 1100.0 - 550.0, random.f32(), 0.04 + random.f32() * 0.05);
        let age = (start + seconds * pace).fract();
        let at = vec2(x + age * 40.0 + (age * 9.0 + x).sin() * 7.0, age * 380.0 - 60.0);
        let alpha = 0.9 * (1.0 - age) * (age * 10.0).min(1.0);
        canvas.circle(at, 0.4 + pace * 8.0, WHITE_HOT.lerp(FIRE, age).with_w(alpha));
    }
}
