//! Red rock under sand, scaffold boards, and blocks of cut granite.

use glam::vec2;

use super::{PLANK, block, cells, fixings, joints, planks, rock, stones, topping, tuft};
use crate::color::{INK, rgb};
use crate::figure::OUTLINE;
use crate::scenery::land::cactus;
use crate::terrain::{Drawn, Edge, Parts, random_at};
use crate::{Canvas, greenery};

pub(in crate::scenery) fn draw(canvas: &mut Canvas, parts: &Parts) {
    parts.planks.iter().for_each(|edge| stays(canvas, edge));
    planks(canvas, parts, 0x7d5138, 0xd9a866);
    for joint in parts.planks.iter().flat_map(|edge| joints(edge, 11.0)) {
        canvas.circle(joint - vec2(0.0, 4.3), 0.7, rgb(0xd8d2c4));
    }

    for edge in &parts.roofs {
        greenery::crag(canvas, edge.middle(), &mut edge.random(), [0x8f4c42, 0xaa5f4b]);
    }
    parts.floors.iter().for_each(|edge| scrub(canvas, parts, edge));
    rock(canvas, parts, [0xd9814a, 0xc96d42, 0xad553b, 0x7d3b36, 0x8f4538]);
    parts.rock.iter().for_each(|part| veins(canvas, parts, part));
    parts.rock.iter().for_each(|part| stones(canvas, part));
    parts.floors.iter().for_each(|edge| tuft(canvas, edge, 5.4, rgb(0xa85238)));
    topping(canvas, &parts.floors, &[(5.5, 0xf0be72), (2.0, 0xffe9b0)]);
    parts.blocks.iter().for_each(|part| block(canvas, part, [0x8c8a9c, 0xcfcbd0, 0x4a4458]));
}

/// Streaks of paler and darker sediment. The part that holds the middle of one draws it all, so that
/// it has no joins where it crosses tiles.
fn veins(canvas: &mut Canvas, parts: &Parts, part: &Drawn) {
    for (_, cell) in cells(part, vec2(60.0, 12.0)) {
        let mut random = random_at(cell.min - part.travel);
        let middle = cell.centre() + (vec2(random.f32(), random.f32()) - 0.5) * vec2(24.0, 6.0);
        let half = vec2(7.0 + random.f32() * 10.0, 0.0);
        let is_buried = |along: f32| {
            [-3.0, 3.0].into_iter().all(|y| parts.is_solid(middle + half * along + vec2(0.0, y)))
        };
        if part.holds(middle, 0.0) && [-1.3, 0.0, 1.3].into_iter().all(is_buried) {
            let color = if random.bool() { rgb(0xffd9a0).with_w(0.2) } else { INK.with_w(0.13) };
            canvas.line(middle - half, middle + half, 0.9, color);
        }
    }
}

/// Now and then a cactus, a boulder or some dry grass.
fn scrub(canvas: &mut Canvas, parts: &Parts, edge: &Edge) {
    let (mut random, foot) = (edge.random(), edge.middle() - vec2(0.0, 1.0));
    match random.u32(..91) % 13 {
        0 if parts.has_room(edge.middle(), 8.0) => {
            let height = 15.0 + random.f32() * 8.0;
            cactus(canvas, foot, height, rgb(0x5f9c6a));
            canvas.circle(foot + vec2(0.0, height), 1.4, rgb(0xff8fa0));
        }
        1 if parts.has_room(edge.middle(), 8.0) => {
            canvas.ellipse(foot, vec2(6.0, 5.0), rgb(0xb9765a));
            canvas.ellipse(foot + vec2(-1.0, 0.9), vec2(4.4, 3.6), rgb(0xd99a72));
        }
        2..5 => {
            let sway = vec2(greenery::wind(foot, parts.tick), 0.0);
            for tip in [vec2(-3.6, 4.4), vec2(-1.0, 7.0), vec2(1.6, 6.0), vec2(3.8, 3.8)] {
                canvas.capsule((foot, 0.8), (foot + tip + sway, 0.15), rgb(0xb5a548));
            }
        }
        _ => {}
    }
}

/// Iron rods and a post that stiffen a long board.
fn stays(canvas: &mut Canvas, edge: &Edge) {
    let Some(ends) = fixings(edge, 6.0) else { return };
    let (top, foot) = (edge.middle() - vec2(0.0, PLANK), edge.middle() - vec2(0.0, PLANK + 7.0));
    ends.into_iter().for_each(|end| canvas.line(end - vec2(0.0, PLANK), foot, 0.7, rgb(0x4a4458)));
    canvas.line(top, foot, 1.5 + OUTLINE, INK);
    canvas.line(top, foot, 1.5, rgb(0x7d5138));
}
