//! A box that moves through the terrain.

use glam::{Vec2, vec2};

use super::limit;
use crate::Rect;
use crate::builtins::fields::{IGNORES_PLATFORMS, POSITION, SIZE};
use crate::bytecode::Word;
use crate::collision::{self, CastHit, Shape};
use crate::limits::BODY_SIZE;
use crate::stage::{Mount, Surface};
use crate::terrain::{MIN_FLOOR_NORMAL_Y, TerrainPart, TerrainView};

/// What is cast is smaller than the body by this many pixels all round. So a body rests exactly on
/// a surface, and yet slides along it without catching on the seams between pieces.
pub(crate) const SKIN: f32 = 1.0 / 16.0;

#[derive(Clone, Copy)]
pub(super) struct Body<'a> {
    pub(super) ground: TerrainView<'a>,
    /// The middle of its bottom edge.
    pub(super) position: Vec2,
    pub(super) size: Vec2,
    /// The box without its skin, standing on the origin.
    pub(super) core: Shape,
    ignores_platforms: bool,
}

/// A surface that a body has met.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bump {
    pub(super) impact: CastHit,
    pub(super) surface: Surface,
    pub(super) mount: Mount,
}

impl Bump {
    pub(super) fn normal(&self) -> Vec2 {
        self.impact.normal
    }

    pub(super) fn is_floor(&self) -> bool {
        self.normal().y >= MIN_FLOOR_NORMAL_Y
    }
}

pub(super) fn is_solid(part: &TerrainPart) -> bool {
    part.surface == Surface::Solid
}

fn size(memory: &[Word]) -> Vec2 {
    SIZE.get(memory).max(Vec2::ONE).min(Vec2::splat(BODY_SIZE))
}

fn standing(size: Vec2) -> Rect {
    Rect { min: vec2(-size.x / 2.0, 0.0), max: vec2(size.x / 2.0, size.y) }
}

/// An entity's box on the stage.
pub(crate) fn bounds(memory: &[Word]) -> Rect {
    standing(size(memory)).translated(POSITION.get(memory))
}

/// A point just inside the top of a box.
pub(super) fn head(bounds: Rect) -> Vec2 {
    vec2(bounds.centre().x, bounds.max.y - 0.5)
}

impl<'a> Body<'a> {
    pub(super) fn new(ground: TerrainView<'a>, memory: &[Word]) -> Body<'a> {
        let (position, size) = (POSITION.get(memory), size(memory));
        let core = Shape::rect(standing(size).expanded(-SKIN));
        Body { ground, position, size, core, ignores_platforms: IGNORES_PLATFORMS.get(memory) }
    }

    pub(super) fn bounds(&self) -> Rect {
        standing(self.size).translated(self.position)
    }

    /// The first thing in the way.
    pub(super) fn cast(&self, motion: Vec2) -> Option<Bump> {
        self.cast_among(motion, |_| true)
    }

    pub(super) fn cast_among(
        &self,
        motion: Vec2,
        wanted: impl Fn(&TerrainPart) -> bool,
    ) -> Option<Bump> {
        let mut first: Option<Bump> = None;
        self.ground.visit_parts(self.bounds().swept(motion), |part| {
            let order = |bump: Bump| (bump.impact.fraction, bump.surface);
            if wanted(&part)
                && let Some(new) = self.cast_at(motion, part)
                && first.is_none_or(|old| order(new) < order(old))
            {
                first = Some(new);
            }
        });
        first
    }

    pub(super) fn cast_at(&self, motion: Vec2, part: TerrainPart) -> Option<Bump> {
        let shift = self.position - part.offset;
        let impact = self.core.cast(shift, motion, part.shape)?;
        let impact = CastHit {
            plane_offset: impact.plane_offset + impact.normal.dot(part.offset),
            ..impact
        };
        let bump = Bump { impact, surface: part.surface, mount: part.mount };
        let from_above = || bump.is_floor() && self.core.contact(shift, part.shape).is_none();
        (part.surface == Surface::Solid || !self.ignores_platforms && from_above()).then_some(bump)
    }

    /// What `normal.dot(position)` is when the whole box just touches a surface.
    pub(super) fn resting_level(&self, bump: &Bump) -> f32 {
        let CastHit { normal, plane_offset: reach, .. } = bump.impact;
        reach + normal.x.abs() * self.size.x / 2.0 - normal.y.min(0.0) * self.size.y
    }

    /// Lays the box against a surface. Only its height changes on a floor, or it would creep
    /// downhill, and only its `x` at a wall.
    pub(super) fn rest(&mut self, bump: &Bump) {
        let (normal, level) = (bump.normal(), self.resting_level(bump));
        if normal.y.abs() >= MIN_FLOOR_NORMAL_Y {
            self.position.y = (level - normal.x * self.position.x) / normal.y + 0.0;
        } else {
            self.position.x = (level - normal.y * self.position.y) / normal.x + 0.0;
        }
    }

    /// Lays the box against two surfaces at once.
    pub(super) fn rest_in_corner(&mut self, first: &Bump, second: &Bump) {
        let (a, b) = (first.normal(), second.normal());
        if a.perp_dot(b).abs() > 0.01 {
            let levels = (self.resting_level(first), self.resting_level(second));
            self.position = (a.perp() * levels.1 - b.perp() * levels.0) / a.perp_dot(b) + 0.0;
        }
    }

    /// Moves as far as it can, and on along what it meets for as long as `meet` says so.
    pub(super) fn slide(
        &mut self,
        mut motion: Vec2,
        wanted: impl Fn(&TerrainPart) -> bool,
        mut meet: impl FnMut(&Bump) -> bool,
    ) {
        /// More surfaces than this in one tick take the rest of the motion.
        const TURNS: usize = 4;
        let mut last: Option<Bump> = None;
        for _ in 0..TURNS {
            let Some(bump) = self.cast_among(motion, &wanted) else {
                return self.position += motion;
            };
            self.position += motion * bump.impact.fraction;
            motion = (motion * (1.0 - bump.impact.fraction)).reject_from_normalized(bump.normal());
            let cornered = last.filter(|last| motion.dot(last.normal()) < -1e-4);
            match cornered {
                Some(last) => self.rest_in_corner(&last, &bump),
                None => self.rest(&bump),
            }
            if !meet(&bump) || cornered.is_some() {
                return;
            }
            last = Some(bump);
        }
    }

    pub(super) fn fits_at(&self, position: Vec2) -> bool {
        collision::overlap(&self.core, position, &self.ground.solids()).is_none()
    }

    /// Whether the box can go straight from one place to another without meeting a solid.
    pub(super) fn can_pass(&self, from: Vec2, to: Vec2) -> bool {
        collision::cast(&self.core, from, to - from, &self.ground.solids()).is_none()
    }

    /// Goes to `target` in a straight line or round one corner. If solids bar those ways, it slides
    /// as near as it can. Gives whether it has arrived.
    pub(super) fn go_to(&mut self, target: Vec2) -> bool {
        /// A slide that ends within this many pixels has only met a bump in a wall.
        const NEAR: f32 = 4.0;
        let start = self.position;
        for corner in [start, vec2(start.x, target.y), vec2(target.x, start.y)] {
            if self.can_pass(start, corner) && self.can_pass(corner, target) {
                self.position = target;
                return true;
            }
        }
        self.slide(limit(target - start), is_solid, |_| true);
        self.position.distance(target) <= NEAR
    }

    /// Gives the nearest place to `position` where the box is clear of solids. That place may be
    /// beyond a wall.
    pub(super) fn free_place_near(&self, position: Vec2) -> Vec2 {
        match collision::depenetration(&self.core, position, &self.ground.solids()) {
            Some(out) => position + out.normal * (out.depth + SKIN / 2.0),
            None => position,
        }
    }
}
