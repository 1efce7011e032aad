//! Faceted blue ice under snow, with icicles. Blocks are clear ice with no snow, so they stand out.

use glam::{Vec2, vec2};

use super::{PLANK, block, cells, inlay, joints, planks, rock, topping, tuft};
use crate::color::{INK, WHITE, rgb};
use crate::terrain::{Drawn, Edge, Parts, random_at};
use crate::{Canvas, greenery};

pub(in crate::scenery) fn draw(canvas: &mut Canvas, parts: &Parts) {
    for edge in &parts.planks {
        let mut random = edge.random();
        for joint in joints(edge, 7.0) {
            icicle(canvas, joint - vec2(0.0, PLANK), 2.5 + random.f32().powi(3) * 9.0);
        }
    }
    planks(canvas, parts, 0x6db4e6, 0xf6fbff);
    for joint in parts.planks.iter().flat_map(|edge| joints(edge, 10.0)) {
        canvas.ellipse(joint - vec2(0.0, 2.3), vec2(3.8, 1.7), rgb(0xf6fbff));
    }

    for edge in &parts.roofs {
        greenery::crag(canvas, edge.middle(), &mut edge.random(), [0x2f5596, 0x4575b4]);
    }
    for edge in &parts.roofs {
        icicle(canvas, edge.middle(), 3.0 + edge.random().f32().powi(2) * 15.0);
    }
    parts.floors.iter().for_each(|edge| crystals(canvas, parts, edge));
    rock(canvas, parts, [0x5fa2dc, 0x5697d4, 0x4581c4, 0x33589f, 0x3a6ab2]);
    parts.rock.iter().for_each(|part| facets(canvas, part));
    for (depth, color) in [(7.8, 0x3d6fb4), (5.7, 0xc9e0f6)] {
        parts.floors.iter().for_each(|edge| tuft(canvas, edge, depth, rgb(color)));
    }
    topping(canvas, &parts.floors, &[(5.5, 0xdcecfb), (2.8, 0xffffff)]);
    for part in &parts.blocks {
        block(canvas, part, [0xd8fff8, 0x62dcd8, 0x1f6684]);
        gleam(canvas, part, parts.tick);
    }
}

fn icicle(canvas: &mut Canvas, at: Vec2, length: f32) {
    let (top, half) = (at + vec2(0.0, 2.0), vec2(1.4 + length * 0.1, 0.0));
    canvas.polygon(&[top - half, top + half, at - vec2(0.0, length)], 0.2, rgb(0xb4e2f8));
}

/// A lighter and a darker triangle in each cell of a grid.
fn facets(canvas: &mut Canvas, part: &Drawn) {
    for (_, cell) in cells(part, vec2(38.0, 32.0)) {
        let mut random = random_at(cell.min - part.travel);
        let hub = cell.centre() + (vec2(random.f32(), random.f32()) - 0.5) * cell.size() * 0.8;
        let corners = cell.corners();
        for (side, color) in [(random.usize(..2), INK), (2 + random.usize(..2), WHITE)] {
            let facet = [corners[side], corners[(side + 1) % 4], hub];
            inlay(canvas, part, &facet, color.with_w(0.05 + 0.07 * random.f32()));
        }
    }
}

/// Now and then, a cluster that grows from a floor.
fn crystals(canvas: &mut Canvas, parts: &Parts, edge: &Edge) {
    let (mut random, foot) = (edge.random(), edge.middle() - vec2(0.0, 2.0));
    if random.u32(..36) % 6 > 0 || !parts.has_room(edge.middle(), 5.0) {
        return;
    }
    let size = 0.7 + random.f32() * 0.5;
    for tip in [vec2(-6.0, 8.0), vec2(6.0, 9.0), vec2(0.5, 14.0)] {
        let (tip, half) = (tip * size, tip.perp().normalize() * 2.2 * size);
        let shoulder = foot + tip * 0.7;
        canvas.polygon(&[foot, shoulder + half, foot + tip, shoulder - half], 0.3, rgb(0x9fa8f0));
        canvas.polygon(&[foot, foot + tip, shoulder - half], 0.3, rgb(0xd4dcff));
    }
}

/// Slanted streaks of light, which waver.
fn gleam(canvas: &mut Canvas, part: &Drawn, tick: u32) {
    let (middle, size) = (part.middle(), part.bounds().size());
    let (slant, shift) = (vec2(0.6, 1.0) * size.y, (tick as f32 * 0.02).sin() * 2.0);
    for (place, width) in [(-0.16, 0.08), (-0.04, 0.025), (0.2, 0.04)] {
        let [left, right] = [place, place + width].map(|x| middle + vec2(x * size.x + shift, 0.0));
        let streak = [left - slant, right - slant, right + slant, left + slant];
        inlay(canvas, part, &streak, WHITE.with_w(0.4));
    }
}
