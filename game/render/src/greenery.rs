//! What grows on the rock and hangs under it. None of it has an outline, which is kept for what a
//! fighter can touch.

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::Canvas;
use super::color::rgb;

/// How far the wind bends things at a place, from -1 to 1.
pub(super) fn wind(at: Vec2, tick: u32) -> f32 {
    (tick as f32 * 0.045 - at.x * 0.03).sin()
}

/// Now and then. `has_room` tells whether the floor is wide enough.
pub(super) fn bush(canvas: &mut Canvas, at: Vec2, random: &mut Rng, has_room: impl Fn() -> bool) {
    if random.u8(..8) > 0 || !has_room() {
        return;
    }
    let size = 0.75 + random.f32() * 0.5;
    let leaves = [(-8.0, 1.5, 5.0), (8.0, 1.5, 5.5), (0.0, 4.5, 7.5)];
    for (shrink, color) in [(0.0, 0x4d7c7c), (1.3, 0x62997f)] {
        for (x, y, radius) in leaves {
            canvas.circle(
                at + vec2(x + shrink * 0.5, y + shrink * 0.7) * size,
                (radius - shrink) * size,
                rgb(color),
            );
        }
    }
}

pub(super) fn sprigs(canvas: &mut Canvas, at: Vec2, random: &mut Rng, tick: u32) {
    let (sort, foot) = (random.u32(..21) % 7, at - vec2(0.0, 1.0));
    let sway = vec2(wind(at, tick), 0.0);
    match sort {
        0 | 1 => {
            for tip in [vec2(-2.6, 4.4), vec2(0.0, 6.2), vec2(2.6, 4.0)] {
                canvas.capsule((foot, 1.0), (foot + tip + sway, 0.15), rgb(0x7ccb74));
            }
        }
        2 => {
            let head = foot + vec2(0.0, 5.5 + random.f32() * 2.5) + sway;
            canvas.line(foot, head, 0.4, rgb(0x4f9d68));
            let color = rgb([0xfff3dc, 0xffb0c0][random.usize(..2)]);
            (0_u8..5).for_each(|petal| {
                canvas.circle(head + Vec2::from_angle(f32::from(petal) * 1.257) * 1.3, 0.95, color)
            });
            canvas.circle(head, 0.8, rgb(0xffc53d));
        }
        _ => {}
    }
}

/// Rock that is farther back, and so hazier.
pub(super) fn crag(canvas: &mut Canvas, at: Vec2, random: &mut Rng, [dark, lit]: [u32; 2]) {
    if random.u8(..3) == 0 {
        let (top, half, depth) =
            (at + vec2(0.0, 9.0), vec2(7.0 + random.f32() * 4.0, 0.0), 17.0 + random.f32() * 20.0);
        let tip = top + vec2(random.f32() * 4.0 - 2.0, -depth);
        canvas.polygon(&[top - half, top + half, tip], 1.5, rgb(dark));
        canvas.polygon(&[top + half * 0.3, top + half, tip], 1.5, rgb(lit));
    }
}

pub(super) fn vine(canvas: &mut Canvas, at: Vec2, random: &mut Rng, tick: u32) {
    if random.u8(..12) < 10 {
        return;
    }
    let mut end = at;
    for joint in 0..random.u8(3..8) {
        let (side, lower) = ([1.0, -1.0][usize::from(joint % 2)], f32::from(joint));
        let next = end + vec2(side * 0.5 + wind(at + lower * 9.0, tick) * 0.14 * lower, -4.2);
        canvas.line(end, next, 0.5, rgb(0x4d7c7c));
        canvas.capsule((next, 0.4), (next + vec2(side * 2.2, -0.8), 1.15), rgb(0x62997f));
        end = next;
    }
}
