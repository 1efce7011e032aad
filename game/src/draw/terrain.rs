//! The stage: rock with grass on it, wooden platforms, and blocks that crack.

use glam::{Vec2, vec2};
use passframe_runtime::collision::{Shape, overlap};
use passframe_runtime::stage::Surface;
use passframe_runtime::terrain::{FLOOR, Ground, Part};
use passframe_runtime::{Rect, Stage};

use super::Canvas;
use super::color::{Color, INK, rgb};

/// The width of the line round solid things, in art pixels.
pub(super) const OUTLINE: f32 = 0.9;

/// Fills overlap by this much, or their soft edges would show the ink between tiles.
const SEAM: f32 = 0.35;

/// The thickness of a band of rock.
const STRATUM: f32 = 24.0;

/// Draws the part of the stage that meets `area`.
pub(super) fn draw(canvas: &mut Canvas, stage: &Stage, ground: Ground, area: Rect) {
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
    let planks = || platforms.iter().flat_map(|part| part.floors());
    planks().for_each(|(from, to)| plank(canvas, from, to, OUTLINE + SEAM, INK));
    planks().for_each(|(from, to)| plank(canvas, from, to, SEAM, rgb(0xa8693f)));
    planks().for_each(|(from, to)| plank_grain(canvas, from, to));

    rock.iter().for_each(|part| canvas.polygon(&part.corners, OUTLINE + SEAM, INK));
    rock.iter().for_each(|part| strata(canvas, part));
    rock.iter().for_each(|part| stones(canvas, part));
    let lawns: Vec<_> = rock.iter().flat_map(|part| open_floors(part, ground)).collect();
    lawns.iter().for_each(|&(from, to)| tufts(canvas, from, to));
    for (top, bottom, color) in [(0.0, 6.0, 0x5fb86a), (0.0, 2.0, 0xa8e07c)] {
        lawns.iter().for_each(|&(from, to)| strip(canvas, from, to, (top, bottom), rgb(color)));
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

    /// The edges that can be stood on, each from left to right.
    fn floors(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        edges(&self.corners)
            .map(|(right, left)| (left, right))
            .filter(|&(left, right)| (right - left).normalize_or_zero().x >= FLOOR)
    }
}

fn edges(corners: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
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
        canvas.polygon(&below(&part.corners, top), SEAM, rgb(color));
    }
}

/// The part of a convex polygon that lies below a height.
fn below(corners: &[Vec2], height: f32) -> Vec<Vec2> {
    let mut kept = Vec::new();
    for (from, to) in edges(corners) {
        kept.extend((from.y <= height).then_some(from));
        if (from.y <= height) != (to.y <= height) {
            kept.push(from.lerp(to, (height - from.y) / (to.y - from.y)));
        }
    }
    kept
}

/// Pale flecks, about one for each square of this size, wherever one fits inside the part.
fn stones(canvas: &mut Canvas, part: &Drawn) {
    const SQUARE: f32 = 26.0;
    const MOST: f32 = 300.0;
    let Rect { min, max } = part.bounds();
    let mut random = random_at(min - part.travel);
    let inside = |spot: Vec2| {
        edges(&part.corners)
            .all(|(from, to)| (to - from).normalize_or_zero().perp_dot(spot - from) > 2.5)
    };
    let count = ((max - min).element_product() / (SQUARE * SQUARE) + random.f32()).min(MOST);
    for _ in 0..count as u16 {
        let from = min + (max - min) * vec2(random.f32(), random.f32());
        let to = from + vec2(2.0 + random.f32() * 6.0, 0.0);
        if inside(from) && inside(to) {
            canvas.line(from, to, 1.6, rgb(0xffe2c4).with_w(0.13));
        }
    }
}

/// A part's floors in short lengths, less those that more rock lies on.
fn open_floors(part: &Drawn, ground: Ground) -> Vec<(Vec2, Vec2)> {
    const LENGTH: f32 = 9.0;
    let mut lengths = Vec::new();
    for (from, to) in part.floors() {
        let count = (from.distance(to) / LENGTH).round().max(1.0);
        let at = |step: u16| from.lerp(to, f32::from(step) / count);
        lengths.extend((0..count as u16).map(|step| (at(step), at(step + 1))));
    }
    let probe = Shape::circle(vec2(0.0, 1.0), 0.25);
    lengths.retain(|&(from, to)| overlap(&probe, from.midpoint(to), &ground.solids()).is_none());
    lengths
}

fn tufts(canvas: &mut Canvas, from: Vec2, to: Vec2) {
    let radius = ((to.x - from.x) / 2.0).min(4.6);
    canvas.circle(from.midpoint(to) - vec2(0.0, 6.0), radius, rgb(0x3f8f5f));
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
