//! The looks of terrain, one for each backdrop, and what they share. All the ink goes under all the
//! colour, so that parts that touch share one outline.

pub(super) mod ice;
pub(super) mod sandstone;
pub(super) mod steel;
pub(super) mod turf;

use glam::{Vec2, vec2};
use passframe_runtime::Rect;

use crate::Canvas;
use crate::color::{Color, INK, rgb};
use crate::figure::OUTLINE;
use crate::shapes::{clip, edges};
use crate::terrain::{Drawn, Edge, Parts, random_at};

/// Fills overlap by this much, or their soft edges would show the ink between tiles.
const SEAM: f32 = 0.35;
/// The thickness of a band of rock.
const STRATUM: f32 = 24.0;
/// The thickness of a platform.
const PLANK: f32 = 6.0;

/// Outlined rock in bands. Two `colors` take turns down to the first band under the height where the
/// fighters start, the third comes next, and the last two take turns below that.
fn rock(canvas: &mut Canvas, parts: &Parts, colors: [u32; 5]) {
    parts.rock.iter().for_each(|part| canvas.polygon(&part.corners, OUTLINE + SEAM, INK));
    for part in &parts.rock {
        for band in bands(part, STRATUM).rev() {
            let color = match band {
                -1.. => colors[band.rem_euclid(2) as usize],
                -2 => colors[2],
                _ => colors[3 + band.rem_euclid(2) as usize],
            };
            let top = (band + 1) as f32 * STRATUM + part.travel.y;
            canvas.polygon(&clip(&part.corners, |point| point.y - top), SEAM, rgb(color));
        }
    }
}

/// The level bands of this thickness that a part lies in, counted up from height 0.
fn bands(part: &Drawn, thickness: f32) -> std::ops::Range<i32> {
    let Rect { min, max } = part.bounds().translated(-part.travel);
    (min.y / thickness).floor() as i32..(max.y / thickness).ceil() as i32
}

/// The cells of a grid that a part meets, each with its column and row. The grid moves with the part,
/// and carries on across parts that touch. A part with too many to draw has none.
fn cells(part: &Drawn, size: Vec2) -> impl Iterator<Item = ([i32; 2], Rect)> {
    const MOST: f32 = 600.0;
    let Rect { min, max } = part.bounds().translated(-part.travel);
    let (first, end) = ((min / size + 0.001).floor(), (max / size - 0.001).ceil());
    let end = if (end - first).element_product() > MOST { first } else { end };
    (first.y as i32..end.y as i32).flat_map(move |row| {
        (first.x as i32..end.x as i32).map(move |column| {
            let min = vec2(column as f32, row as f32) * size + part.travel;
            ([column, row], Rect { min, max: min + size })
        })
    })
}

/// Paints what lies inside a part of a convex shape.
fn inlay(canvas: &mut Canvas, part: &Drawn, shape: &[Vec2], color: Color) {
    let inside = edges(&part.corners).fold(shape.to_vec(), |shape, (from, to)| {
        clip(&shape, |point| (point - from).perp_dot(to - from))
    });
    canvas.polygon(&inside, 0.0, color);
}

/// Stones, about one for each square of this size, wherever one fits inside the part.
fn stones(canvas: &mut Canvas, part: &Drawn) {
    const SQUARE: f32 = 19.0;
    const MOST: f32 = 300.0;
    let Rect { min, max } = part.bounds();
    let mut random = random_at(min - part.travel);
    let count = ((max - min).element_product() / (SQUARE * SQUARE) + random.f32()).min(MOST);
    for _ in 0..count as u16 {
        let (at, size) = (
            min + (max - min) * vec2(random.f32(), random.f32()),
            1.6 + random.f32().powi(2) * 3.4,
        );
        let half = vec2(size * (0.3 + random.f32()), 0.0);
        if [-1.0, 1.0].into_iter().all(|side| {
            [-size, size]
                .into_iter()
                .all(|y| part.holds(at + (half + size) * vec2(side, 0.0) + vec2(0.0, y), 2.5))
        }) {
            let shadow = at - vec2(0.5, 1.1);
            canvas.line(shadow - half, shadow + half, size, INK.with_w(0.16));
            canvas.line(at - half, at + half, size, rgb(0xffd9c0).with_w(0.15));
        }
    }
}

/// A band that follows a floor, between two depths below it.
fn strip(canvas: &mut Canvas, edge: &Edge, (top, bottom): (f32, f32), grown: f32, color: Color) {
    let [top, bottom] = [top, bottom].map(|depth| vec2(0.0, -depth));
    let Edge { from, to, .. } = *edge;
    canvas.polygon(&[from + bottom, to + bottom, to + top, from + top], grown, color);
}

/// Bands along floors, each from the top down to its depth, the deepest first.
fn topping(canvas: &mut Canvas, floors: &[Edge], layers: &[(f32, u32)]) {
    for &(depth, color) in layers {
        floors.iter().for_each(|edge| strip(canvas, edge, (0.0, depth), SEAM, rgb(color)));
    }
}

/// A lobe that hangs from a floor's topping.
fn tuft(canvas: &mut Canvas, edge: &Edge, depth: f32, color: Color) {
    let along = edge.to - edge.from;
    // It must not stick up through the floor, even on a slope.
    let radius = (along.x / 2.0).min(4.7).min((depth - 1.0) * along.normalize_or_zero().x);
    let top = edge.middle() - vec2(0.0, depth - 1.0);
    canvas.capsule(
        (top, radius),
        (top - vec2(0.0, 1.0 + 4.0 * edge.random().f32().powi(2)), radius * 0.7),
        color,
    );
}

/// Outlined platforms, with a lighter top.
fn planks(canvas: &mut Canvas, parts: &Parts, side: u32, top: u32) {
    parts.planks.iter().for_each(|edge| strip(canvas, edge, (0.0, PLANK), OUTLINE + SEAM, INK));
    topping(canvas, &parts.planks, &[(PLANK, side), (2.4, top)]);
}

/// The places that cut a floor into equal lengths of about `length`, less its ends.
fn joints(edge: &Edge, length: f32) -> impl Iterator<Item = Vec2> {
    let count = (edge.from.distance(edge.to) / length).round().clamp(1.0, 1000.0);
    (1..count as u16).map(move |joint| edge.from.lerp(edge.to, f32::from(joint) / count))
}

/// Two places `inset` from the ends of a platform, if it is long enough to carry something there.
fn fixings(edge: &Edge, inset: f32) -> Option<[Vec2; 2]> {
    let Edge { from, to, .. } = *edge;
    (from.distance(to) >= 48.0)
        .then(|| [from.move_towards(to, inset), to.move_towards(from, inset)])
}

/// A bevelled block, with more cracks the more damage it has taken.
fn block(canvas: &mut Canvas, part: &Drawn, [rim, face, crack]: [u32; 3]) {
    const BEVEL: f32 = 2.1;
    let inner = edges(&part.corners).fold(part.corners.clone(), |inner, (from, to)| {
        clip(&inner, |point| (point - from).perp_dot((to - from).normalize_or_zero()) + BEVEL)
    });
    canvas.polygon(&part.corners, OUTLINE, INK);
    canvas.polygon(&part.corners, 0.0, rgb(rim));
    canvas.polygon(&inner, 0.0, rgb(face));

    let middle = part.middle();
    let mut random = random_at(middle - part.travel);
    let cracks = (part.wear * inner.len() as f32).ceil() as usize;
    for (from, to) in edges(&inner).take(cracks) {
        let end = from.lerp(to, 0.2 + 0.6 * random.f32());
        let bend = end.midpoint(middle) + (to - from) * (random.f32() - 0.5) * 0.3;
        canvas.line(end, bend, 0.5, rgb(crack));
        canvas.line(bend, middle, 0.5, rgb(crack));
    }
}
