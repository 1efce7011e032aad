//! Rock with grass on it, wooden platforms with lanterns, and sandstone blocks.

use glam::vec2;

use super::{block, fixings, joints, planks, rock, stones, topping, tuft};
use crate::color::{INK, rgb};
use crate::figure::OUTLINE;
use crate::terrain::{Edge, Parts};
use crate::{Canvas, greenery};

pub(in crate::scenery) fn draw(canvas: &mut Canvas, parts: &Parts) {
    let Parts { floors, roofs, tick, .. } = parts;
    parts.planks.iter().for_each(|edge| brace(canvas, edge));
    planks(canvas, parts, 0xa8693f, 0xe8b272);
    for joint in parts.planks.iter().flat_map(|edge| joints(edge, 16.0)) {
        canvas.line(joint - vec2(0.0, 2.8), joint - vec2(0.0, 5.6), 0.35, rgb(0x6e4230));
    }

    for edge in roofs {
        greenery::crag(canvas, edge.middle(), &mut edge.random(), [0x65507f, 0x7c6290]);
    }
    roofs.iter().for_each(|edge| greenery::vine(canvas, edge.middle(), &mut edge.random(), *tick));
    for edge in floors {
        let has_room = || parts.has_room(edge.middle(), 16.0);
        greenery::bush(canvas, edge.middle(), &mut edge.random(), has_room);
    }
    floors
        .iter()
        .for_each(|edge| greenery::sprigs(canvas, edge.middle(), &mut edge.random(), *tick));

    rock(canvas, parts, [0x93706a, 0x8a6662, 0x735260, 0x543c55, 0x5a4159]);
    parts.rock.iter().for_each(|part| stones(canvas, part));
    for (depth, color) in [(8.2, 0x5e4358), (6.0, 0x3f8f62)] {
        floors.iter().for_each(|edge| tuft(canvas, edge, depth, rgb(color)));
    }
    topping(canvas, floors, &[(5.5, 0x62bd6b), (1.9, 0xb9e97f)]);
    parts.blocks.iter().for_each(|part| block(canvas, part, [0xb9803f, 0xe6b563, 0x6e4230]));
}

/// A beam under a long plank, with a lantern at each end.
fn brace(canvas: &mut Canvas, edge: &Edge) {
    let Some(ends) = fixings(edge, 12.0) else { return };
    let ends = ends.map(|end| end - vec2(0.0, 7.5));
    canvas.line(ends[0], ends[1], 1.8 + OUTLINE, INK);
    canvas.line(ends[0], ends[1], 1.8, rgb(0x74443a));
    for end in ends {
        let lamp = end - vec2(0.0, 8.5);
        canvas.glow(lamp, 15.0, rgb(0xffd98a).with_w(0.4));
        canvas.line(end, lamp, 0.45, INK);
        canvas.ellipse(lamp, vec2(2.7, 3.2) + 0.7, INK);
        canvas.ellipse(lamp, vec2(2.7, 3.2), rgb(0xffb35c));
        canvas.ellipse(lamp, vec2(1.4, 2.7), rgb(0xfff0b8));
    }
}
