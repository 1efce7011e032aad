//! Riveted plates with warning stripes, girders on jets, and copper crates.

use glam::{Vec2, vec2};
use passframe_runtime::Rect;

use super::{PLANK, STRATUM, block, cells, fixings, inlay, joints, planks, rock, strip, topping};
use crate::Canvas;
use crate::color::{INK, WHITE, rgb};
use crate::figure::OUTLINE;
use crate::terrain::{Drawn, Edge, Parts};

const YELLOW: u32 = 0xf2bd3c;
const SOOT: u32 = 0x2b2a3c;

pub(in crate::scenery) fn draw(canvas: &mut Canvas, parts: &Parts) {
    let seconds = parts.tick as f32 / 60.0;
    for at in parts.planks.iter().filter_map(|edge| fixings(edge, 15.0)).flatten() {
        jet(canvas, at - vec2(0.0, PLANK), seconds);
    }
    planks(canvas, parts, YELLOW, 0xe4ecf2);
    for joint in parts.planks.iter().flat_map(|edge| joints(edge, 9.0)) {
        stripe(canvas, joint, Vec2::X, (2.8, PLANK + 0.3));
    }

    parts.roofs.iter().for_each(|edge| plumbing(canvas, edge, seconds));
    rock(canvas, parts, [0x687a96, 0x62738f, 0x4b5774, 0x363c58, 0x3b425e]);
    parts.rock.iter().for_each(|part| plates(canvas, part, seconds));
    for edge in &parts.roofs {
        strip(canvas, edge, (-1.6, 0.0), 0.2, rgb(0xd9764a));
    }
    topping(canvas, &parts.floors, &[(8.6, SOOT), (7.4, YELLOW), (2.6, 0xe4ecf2)]);
    for edge in &parts.floors {
        stripe(canvas, edge.middle(), (edge.to - edge.from).normalize_or_zero(), (3.0, 8.0));
    }
    parts.blocks.iter().for_each(|part| block(canvas, part, [0x96502f, 0xd68a4e, 0x4d2a26]));
}

/// One slanted bar of a warning band, between two depths under a floor that runs `along`.
fn stripe(canvas: &mut Canvas, at: Vec2, along: Vec2, (top, bottom): (f32, f32)) {
    let corners = [(-0.6, top), (3.8, top), (0.6, bottom), (-3.8, bottom)];
    canvas.polygon(&corners.map(|(x, depth)| at + along * x - vec2(0.0, depth)), 0.0, rgb(SOOT));
}

/// Seams and rivets. Some plates have a grate with a fire behind it.
fn plates(canvas: &mut Canvas, part: &Drawn, seconds: f32) {
    for ([column, row], cell) in cells(part, vec2(2.0 * STRATUM, STRATUM)) {
        let Rect { min, max } = cell;
        let seams = [
            (Rect { min, max: max.with_x(min.x + 0.9) }, INK.with_w(0.45)),
            (Rect { min, max: max.with_y(min.y + 0.9) }, INK.with_w(0.45)),
            (Rect { min: min.with_y(max.y - 0.9), max }, WHITE.with_w(0.12)),
        ];
        seams.into_iter().for_each(|(seam, color)| inlay(canvas, part, &seam.corners(), color));
        for rivet in cell.expanded(-4.0).corners().into_iter().filter(|&at| part.holds(at, 2.0)) {
            canvas.circle(rivet, 1.0, rgb(0xc4d2e4).with_w(0.45));
        }

        // Mirrored about the middle of the stage.
        let (out, middle) = (column.max(-1 - column), cell.centre());
        let grate = Rect { min: middle - vec2(14.0, 5.0), max: middle + vec2(14.0, 5.0) };
        if row.rem_euclid(3) == 1
            && out % 2 == 0
            && grate.corners().iter().all(|&at| part.holds(at, 3.0))
        {
            let heat = 0.5 + 0.5 * (seconds * 1.6 + out as f32).sin();
            canvas.glow(middle, 24.0, rgb(0xff8a3c).with_w(0.25 + 0.15 * heat));
            canvas.rectangle(grate.min, grate.max, 1.8, rgb(SOOT));
            for slot in [-11.0, -5.5, 0.0, 5.5, 11.0] {
                let [low, high] = [-3.0, 3.0].map(|y| middle + vec2(slot, y));
                canvas.line(low, high, 1.6, rgb(0xff7f32).lerp(rgb(0xffd070), heat));
            }
        }
    }
}

/// A nozzle and its flame, which hold a girder up.
fn jet(canvas: &mut Canvas, at: Vec2, seconds: f32) {
    let (mouth, length) = (at - vec2(0.0, 5.0), 7.5 + (seconds * 19.0).sin() * 1.2);
    canvas.glow(mouth - vec2(0.0, 3.0), 12.0, rgb(0x6fd8ff).with_w(0.35));
    canvas.capsule((mouth, 2.5), (mouth - vec2(0.0, length), 0.3), rgb(0x6fd8ff).with_w(0.85));
    canvas.capsule((mouth, 1.4), (mouth - vec2(0.0, length * 0.6), 0.3), WHITE);
    let nozzle =
        [vec2(-5.0, 0.0), vec2(-3.0, -4.5), vec2(3.0, -4.5), vec2(5.0, 0.0)].map(|c| at + c);
    canvas.polygon(&nozzle, OUTLINE, INK);
    canvas.polygon(&nozzle, 0.0, rgb(0x8798b2));
}

/// Now and then a loop of pipe or a swinging chain, farther back than the deck.
fn plumbing(canvas: &mut Canvas, edge: &Edge, seconds: f32) {
    let (mut random, at, color) = (edge.random(), edge.middle(), rgb(0x46334a));
    let is_level = (edge.to.y - edge.from.y).abs() < 0.1;
    match random.u32(..49) % 7 {
        0 if is_level => {
            let drop = 7.0 + random.f32() * 10.0;
            let bends = [(-11.0, 8.0), (-11.0, -drop), (11.0, -drop), (11.0, 8.0)]
                .map(|(x, y)| at + vec2(x, y));
            bends.windows(2).for_each(|pipe| canvas.line(pipe[0], pipe[1], 2.6, color));
            canvas.line(at - vec2(0.0, drop + 2.4), at - vec2(0.0, drop - 2.4), 1.6, rgb(0x6b4450));
        }
        1 => {
            let way = Vec2::from_angle((seconds * 1.3 + at.x - edge.travel.x).sin() * 0.07)
                .rotate(-Vec2::Y);
            for link in 0..random.u8(4..9) {
                let top = at + way * 3.8 * f32::from(link);
                canvas.line(top, top + way * 2.4, [1.5, 0.7][usize::from(link % 2)], color);
            }
        }
        _ => {}
    }
}
