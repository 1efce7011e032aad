//! The stage's parts as they are now, sorted for the trim of its backdrop to draw.

use glam::{Vec2, vec2};
use passframe_runtime::collision::{Shape, overlap};
use passframe_runtime::stage::Surface;
use passframe_runtime::terrain::{MIN_FLOOR_NORMAL_Y, TerrainPart, TerrainView};
use passframe_runtime::{Rect, Stage, WorldView};

use super::Canvas;
use super::scenery::Theme;
use super::shapes::edges;

pub(super) struct Parts<'a> {
    /// The top of each platform.
    pub(super) planks: Vec<Edge>,
    pub(super) rock: Vec<Drawn>,
    pub(super) blocks: Vec<Drawn>,
    /// The rock's open floors and ceilings, in short lengths.
    pub(super) floors: Vec<Edge>,
    pub(super) roofs: Vec<Edge>,
    pub(super) tick: u32,
    ground: TerrainView<'a>,
}

impl Parts<'_> {
    pub(super) fn is_solid(&self, point: Vec2) -> bool {
        overlap(&Shape::circle(Vec2::ZERO, 0.25), point, &self.ground.solids()).is_some()
    }

    /// Whether a floor goes on for `reach` to each side of a place on it.
    pub(super) fn has_room(&self, at: Vec2, reach: f32) -> bool {
        [-reach, reach].into_iter().all(|aside| self.is_solid(at + vec2(aside, -1.0)))
    }
}

/// Draws the part of the stage that meets `area`.
pub(super) fn draw(canvas: &mut Canvas, stage: &Stage, ground: TerrainView, area: Rect, tick: u32) {
    let (mut planks, mut rock, mut blocks) = (Vec::new(), Vec::new(), Vec::new());
    ground.visit_parts(area, |part| {
        let (surface, block) = (part.surface, part.mount.block);
        let drawn @ Drawn { travel, .. } = Drawn::new(part, stage, ground);
        match (surface, block) {
            (Surface::Platform, _) => {
                planks.extend(drawn.facing(1.0).map(|(from, to)| Edge { from, to, travel }))
            }
            (Surface::Solid, None) => rock.push(drawn),
            (Surface::Solid, Some(_)) => blocks.push(drawn),
        }
    });
    let [floors, roofs] =
        [1.0, -1.0].map(|up| rock.iter().flat_map(|part| open_edges(part, ground, up)).collect());
    let parts = Parts { planks, rock, blocks, floors, roofs, tick, ground };
    (Theme::named(&stage.scenery.backdrop).terrain)(canvas, &parts);
}

/// A rectangle of rock that stops nothing. With `is_trimmed`, its open floors look like any other.
pub(super) fn draw_scenery(canvas: &mut Canvas, now: WorldView, area: Rect, is_trimmed: bool) {
    let (rock, ground) = (
        Drawn { corners: area.corners().into(), travel: Vec2::ZERO, wear: 0.0 },
        now.simulation.terrain(now.world),
    );
    let [floors, roofs] =
        [1.0, -1.0].map(|up| if is_trimmed { open_edges(&rock, ground, up) } else { Vec::new() });
    let parts = Parts {
        planks: Vec::new(),
        rock: vec![rock],
        blocks: Vec::new(),
        floors,
        roofs,
        tick: now.world.tick(),
        ground,
    };
    (Theme::named(&now.simulation.config().stage.scenery.backdrop).terrain)(canvas, &parts);
}

/// A convex part, where it is now.
pub(super) struct Drawn {
    /// Counter-clockwise.
    pub(super) corners: Vec<Vec2>,
    /// How far its route has taken it. Markings are laid out without this, so they move with it.
    pub(super) travel: Vec2,
    /// From 0 for a whole block to 1 for a broken one.
    pub(super) wear: f32,
}

impl Drawn {
    fn new(part: TerrainPart, stage: &Stage, ground: TerrainView) -> Drawn {
        let wear = part.mount.block.map_or(0.0, |block| {
            let whole = stage.blocks[usize::from(block)].health;
            1.0 - f32::from(ground.block_health(block).min(whole)) / f32::from(whole)
        });
        let corners = part.shape.corners().iter().map(|&corner| corner + part.offset).collect();
        Drawn { corners, travel: ground.route_offset(part.mount.route), wear }
    }

    pub(super) fn bounds(&self) -> Rect {
        Rect::from_points(self.corners.iter().copied())
    }

    pub(super) fn middle(&self) -> Vec2 {
        self.corners.iter().sum::<Vec2>() / self.corners.len() as f32
    }

    /// Whether a point is farther inside it than `margin`.
    pub(super) fn holds(&self, point: Vec2, margin: f32) -> bool {
        edges(&self.corners)
            .all(|(from, to)| (to - from).normalize_or_zero().perp_dot(point - from) > margin)
    }

    /// Its floors if `up` is 1 and its ceilings if it is -1, each from left to right.
    fn facing(&self, up: f32) -> impl Iterator<Item = (Vec2, Vec2)> {
        edges(&self.corners)
            .map(move |(from, to)| if up > 0.0 { (to, from) } else { (from, to) })
            .filter(|&(left, right)| (right - left).normalize_or_zero().x >= MIN_FLOOR_NORMAL_Y)
    }
}

/// The same place gives the same numbers on every frame.
pub(super) fn random_at(place: Vec2) -> fastrand::Rng {
    let [x, y] = place.round().as_ivec2().to_array().map(|n| u64::from(n.cast_unsigned()));
    fastrand::Rng::with_seed(x << 32 | y)
}

/// A length of a floor or a ceiling, from left to right.
pub(super) struct Edge {
    pub(super) from: Vec2,
    pub(super) to: Vec2,
    pub(super) travel: Vec2,
}

impl Edge {
    pub(super) fn middle(&self) -> Vec2 {
        self.from.midpoint(self.to)
    }

    pub(super) fn random(&self) -> fastrand::Rng {
        random_at(self.middle() - self.travel)
    }
}

/// A part's floors if `up` is 1 and its ceilings if it is -1, less those that more rock lies against.
fn open_edges(part: &Drawn, ground: TerrainView, up: f32) -> Vec<Edge> {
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
