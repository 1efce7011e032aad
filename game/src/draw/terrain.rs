//! The stage: rock with grass on it, wooden platforms, and blocks that crack.

use glam::{Vec2, vec2};
use passframe_runtime::collision::{Shape, overlap};
use passframe_runtime::stage::Surface;
use passframe_runtime::terrain::{FLOOR, Ground, Part};
use passframe_runtime::{Rect, Stage};

use super::Canvas;
use super::color::{Color, INK, rgb};
use super::figure::OUTLINE;
use super::greenery;
use super::shapes::{clip, edges};

/// Fills overlap by this much, or their soft edges would show the ink between tiles.
const SEAM: f32 = 0.35;

/// The thickness of a band of rock.
const STRATUM: f32 = 24.0;

/// Draws the part of the stage that meets `area`.
pub(super) fn draw(canvas: &mut Canvas, stage: &Stage, ground: Ground, area: Rect, tick: u32) {
    let (mut platforms, mut rock, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
    ground.parts(area, |part| {
        let list = match (part.surface, part.mount.block) {
            (Surface::Platform, _) => &mut platforms,
            (Surface::Solid, None) => &mut rock,
            (Surface::Solid, Some(_)) => &mut blocks,
        };
        list.push(Drawn::new(part, stage, ground));
    });

    // All the ink goes under all the colour, so that parts that touch share one outline.
    let planks = || platforms.iter().flat_map(|part| part.facing(1.0));
    planks().for_each(|(from, to)| brace(canvas, from, to));
    planks().for_each(|(from, to)| plank(canvas, from, to, OUTLINE + SEAM, INK));
    planks().for_each(|(from, to)| plank(canvas, from, to, SEAM, rgb(0xa8693f)));
    planks().for_each(|(from, to)| plank_grain(canvas, from, to));

    let lawns: Vec<_> = rock.iter().flat_map(|part| open_edges(part, ground, 1.0)).collect();
    let roofs: Vec<_> = rock.iter().flat_map(|part| open_edges(part, ground, -1.0)).collect();
    roofs.iter().for_each(|edge| greenery::crag(canvas, edge.middle(), &mut edge.random()));
    roofs.iter().for_each(|edge| greenery::vine(canvas, edge.middle(), &mut edge.random(), tick));
    lawns.iter().for_each(|edge| {
        greenery::bush(canvas, edge.middle(), &mut edge.random(), |aside| {
            overlap(&Shape::circle(vec2(aside, -1.0), 0.25), edge.middle(), &ground.solids())
                .is_some()
        })
    });
    lawns.iter().for_each(|edge| greenery::sprigs(canvas, edge.middle(), &mut edge.random(), tick));

    rock.iter().for_each(|part| canvas.polygon(&part.corners, OUTLINE + SEAM, INK));
    rock.iter().for_each(|part| strata(canvas, part));
    rock.iter().for_each(|part| stones(canvas, part));
    for (depth, color) in [(8.2, 0x5e4358), (6.0, 0x3f8f62)] {
        lawns.iter().for_each(|edge| tuft(canvas, edge, depth, rgb(color)));
    }
    for (bottom, color) in [(5.5, 0x62bd6b), (1.9, 0xb9e97f)] {
        lawns.iter().for_each(|edge| strip(canvas, edge.from, edge.to, (0.0, bottom), rgb(color)));
    }

    blocks.iter().for_each(|part| block(canvas, part));
}

/// A convex part, where it is now.
struct Drawn {
    /// Counter-clockwise.
    corners: Vec<Vec2>,
    /// How far its route has taken it. Markings are laid out without this, so they move with it.
    travel: Vec2,
    /// From 0 for a whole block to 1 for a broken one.
    wear: f32,
}

impl Drawn {
    fn new(part: Part, stage: &Stage, ground: Ground) -> Drawn {
        let wear = part.mount.block.map_or(0.0, |block| {
            let whole = stage.blocks[usize::from(block)].health;
            1.0 - f32::from(ground.health(block).min(whole)) / f32::from(whole)
        });
        let corners = part.shape.corners().iter().map(|&corner| corner + part.offset).collect();
        Drawn { corners, travel: ground.offset(part.mount.route), wear }
    }

    fn bounds(&self) -> Rect {
        Rect::around(self.corners.iter().copied())
    }

    /// Its floors if `up` is 1 and its ceilings if it is -1, each from left to right.
    fn facing(&self, up: f32) -> impl Iterator<Item = (Vec2, Vec2)> {
        edges(&self.corners)
            .map(move |(from, to)| if up > 0.0 { (to, from) } else { (from, to) })
            .filter(|&(left, right)| (right - left).normalize_or_zero().x >= FLOOR)
    }
}

/// The same place gives the same numbers on every frame.
fn random_at(place: Vec2) -> fastrand::Rng {
    let [x, y] = place.round().as_ivec2().to_array().map(|n| u64::from(n.cast_unsigned()));
    fastrand::Rng::with_seed(x << 32 | y)
}

/// Bands of rock, which darken below the height where the fighters start.
fn strata(canvas: &mut Canvas, part: &Drawn) {
    let bounds = part.bounds().moved(-part.travel);
    for band in
        ((bounds.min.y / STRATUM).floor() as i32..(bounds.max.y / STRATUM).ceil() as i32).rev()
    {
        let color = match band {
            -1.. => [0x93706a, 0x8a6662][band.rem_euclid(2) as usize],
            -2 => 0x735260,
            _ => [0x543c55, 0x5a4159][band.rem_euclid(2) as usize],
        };
        let top = (band + 1) as f32 * STRATUM + part.travel.y;
        canvas.polygon(&clip(&part.corners, |point| point.y - top), SEAM, rgb(color));
    }
}

/// Stones, about one for each square of this size, wherever one fits inside the part.
fn stones(canvas: &mut Canvas, part: &Drawn) {
    const SQUARE: f32 = 19.0;
    const MOST: f32 = 300.0;
    let Rect { min, max } = part.bounds();
    let mut random = random_at(min - part.travel);
    let inside = |spot: Vec2| {
        edges(&part.corners)
            .all(|(from, to)| (to - from).normalize_or_zero().perp_dot(spot - from) > 2.5)
    };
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
                .all(|y| inside(at + (half + size) * vec2(side, 0.0) + vec2(0.0, y)))
        }) {
            let shadow = at - vec2(0.5, 1.1);
            canvas.line(shadow - half, shadow + half, size, INK.with_w(0.16));
            canvas.line(at - half, at + half, size, rgb(0xffd9c0).with_w(0.15));
        }
    }
}

/// A short length of a floor or a ceiling, from left to right.
struct Edge {
    from: Vec2,
    to: Vec2,
    travel: Vec2,
}

impl Edge {
    fn middle(&self) -> Vec2 {
        self.from.midpoint(self.to)
    }

    fn random(&self) -> fastrand::Rng {
        random_at(self.middle() - self.travel)
    }
}

/// A part's floors if `up` is 1 and its ceilings if it is -1, less those that more rock lies against.
fn open_edges(part: &Drawn, ground: Ground, up: f32) -> Vec<Edge> {
    const LENGTH: f32 = 9.0;
    let mut lengths = Vec::new();
    for (from, to) in part.facing(up) {
        let count = (from.distance(to) / LENGTH).round().clamp(1.0, 1000.0);
        let at = |step: u16| from.lerp(to, f32::from(step) / count);
        lengths.extend((0..count as u16).map(|step| Edge {
            from: at(step),
            to: at(step + 1),
            travel: part.travel,
        }));
    }
    let probe = Shape::circle(vec2(0.0, up), 0.25);
    lengths.retain(|edge| overlap(&probe, edge.middle(), &ground.solids()).is_none());
    lengths
}

fn tuft(canvas: &mut Canvas, edge: &Edge, depth: f32, color: Color) {
    let radius = ((edge.to.x - edge.from.x) / 2.0).min(4.7);
    let top = edge.middle() - vec2(0.0, depth - 1.0);
    canvas.capsule(
        (top, radius),
        (top - vec2(0.0, 1.0 + 4.0 * edge.random().f32().powi(2)), radius * 0.7),
        color,
    );
}

/// A band that follows a floor, between two depths below it.
fn strip(canvas: &mut Canvas, from: Vec2, to: Vec2, (top, bottom): (f32, f32), color: Color) {
    let [top, bottom] = [top, bottom].map(|depth| vec2(0.0, -depth));
    canvas.polygon(&[from + bottom, to + bottom, to + top, from + top], SEAM, color);
}

fn plank(canvas: &mut Canvas, from: Vec2, to: Vec2, grown: f32, color: Color) {
    let depth = vec2(0.0, -6.0);
    canvas.polygon(&[from + depth, to + depth, to, from], grown, color);
}

/// A beam under a long plank, with a lantern at each end.
fn brace(canvas: &mut Canvas, from: Vec2, to: Vec2) {
    if from.distance(to) < 48.0 {
        return;
    }
    let ends =
        [from.move_towards(to, 12.0), to.move_towards(from, 12.0)].map(|end| end - vec2(0.0, 7.5));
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

fn plank_grain(canvas: &mut Canvas, from: Vec2, to: Vec2) {
    strip(canvas, from, to, (0.0, 2.4), rgb(0xe8b272));
    let boards = (from.distance(to) / 16.0).round().max(1.0);
    for board in 1..boards as u16 {
        let joint = from.lerp(to, f32::from(board) / boards);
        canvas.line(joint - vec2(0.0, 2.8), joint - vec2(0.0, 5.6), 0.35, rgb(0x6e4230));
    }
}

/// Sandstone, with more cracks the more damage it has taken.
fn block(canvas: &mut Canvas, part: &Drawn) {
    let middle = part.corners.iter().sum::<Vec2>() / part.corners.len() as f32;
    let face: Vec<_> =
        part.corners.iter().map(|&corner| corner.move_towards(middle, 3.0)).collect();
    canvas.polygon(&part.corners, OUTLINE, INK);
    canvas.polygon(&part.corners, 0.0, rgb(0xb9803f));
    canvas.polygon(&face, 0.0, rgb(0xe6b563));

    let mut random = random_at(middle - part.travel);
    let cracks = (part.wear * face.len() as f32).ceil() as usize;
    for (from, to) in edges(&face).take(cracks) {
        let end = from.lerp(to, 0.2 + 0.6 * random.f32());
        let bend = end.midpoint(middle) + (to - from) * (random.f32() - 0.5) * 0.3;
        canvas.line(end, bend, 0.5, rgb(0x6e4230));
        canvas.line(bend, middle, 0.5, rgb(0x6e4230));
    }
}
