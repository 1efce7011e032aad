//! The character controller: an entity's box, and the casts and slides that move it through terrain.

use glam::{Vec2, vec2};

use super::clamp_speed;
use crate::Rect;
use crate::builtins::fields::{IGNORES_PLATFORMS, POSITION, SIZE};
use crate::bytecode::Word;
use crate::collision::{self, CastHit, Shape};
use crate::limits::BODY_SIZE;
use crate::stage::{Mount, Surface};
use crate::terrain::{MIN_FLOOR_NORMAL_Y, TerrainPart, TerrainView};

/// The skin width: the shape that is cast is smaller than the body by this many pixels all round. So
/// a body rests exactly on a surface, and yet slides along it without catching on seams.
pub(crate) const SKIN: f32 = 1.0 / 16.0;

/// An entity's box, in the terrain that it moves through.
#[derive(Clone, Copy)]
pub(super) struct Body<'a> {
    pub(super) terrain: TerrainView<'a>,
    /// The middle of the box's bottom edge.
    pub(super) position: Vec2,
    pub(super) size: Vec2,
    /// The box without its skin, relative to `position`.
    pub(super) shape: Shape,
    ignores_platforms: bool,
}

/// A surface that a body has hit.
#[derive(Clone, Copy, Debug)]
pub(super) struct SurfaceHit {
    pub(super) cast: CastHit,
    pub(super) surface: Surface,
    pub(super) mount: Mount,
}

impl SurfaceHit {
    pub(super) fn normal(&self) -> Vec2 {
        self.cast.normal
    }

    /// Returns the fraction of the body's motion that came before the hit.
    pub(super) fn fraction(&self) -> f32 {
        self.cast.fraction
    }

    pub(super) fn is_floor(&self) -> bool {
        self.normal().y >= MIN_FLOOR_NORMAL_Y
    }

    pub(super) fn is_ceiling(&self) -> bool {
        self.normal().y <= -MIN_FLOOR_NORMAL_Y
    }

    /// Whether this hit is sooner than another. At the same moment, a solid comes before a platform.
    fn comes_before(&self, other: &SurfaceHit) -> bool {
        (self.fraction(), self.surface) < (other.fraction(), other.surface)
    }
}

/// The parts of the terrain that a move collides with.
#[derive(Clone, Copy)]
pub(super) enum Obstacles {
    All,
    Solids,
    /// The solids and platforms that never move.
    Stationary,
}

impl Obstacles {
    #[inline]
    pub(super) fn include(self, part: &TerrainPart) -> bool {
        match self {
            Obstacles::All => true,
            Obstacles::Solids => part.is_solid(),
            Obstacles::Stationary => part.mount.route.is_none(),
        }
    }
}

/// What a sliding body does after it hits a surface.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SlideResponse {
    Continue,
    Stop,
}

fn clamped_size(memory: &[Word]) -> Vec2 {
    SIZE.get(memory).max(Vec2::ONE).min(Vec2::splat(BODY_SIZE))
}

/// Returns a box of this size whose feet are at the origin.
fn local_bounds(size: Vec2) -> Rect {
    Rect { min: vec2(-size.x / 2.0, 0.0), max: vec2(size.x / 2.0, size.y) }
}

/// Returns an entity's box, relative to its feet.
pub(crate) fn local_bounds_of(memory: &[Word]) -> Rect {
    local_bounds(clamped_size(memory))
}

/// Returns an entity's box on the stage.
pub(crate) fn bounds(memory: &[Word]) -> Rect {
    local_bounds_of(memory).translated(POSITION.get(memory))
}

/// Returns a point half a pixel inside the top of a box.
pub(super) fn head_point(bounds: Rect) -> Vec2 {
    vec2(bounds.centre().x, bounds.max.y - 0.5)
}

impl<'a> Body<'a> {
    pub(super) fn new(terrain: TerrainView<'a>, memory: &[Word]) -> Body<'a> {
        let size = clamped_size(memory);
        Body {
            terrain,
            position: POSITION.get(memory),
            size,
            shape: Shape::rect(local_bounds(size).expanded(-SKIN)),
            ignores_platforms: IGNORES_PLATFORMS.get(memory),
        }
    }

    pub(super) fn bounds(&self) -> Rect {
        local_bounds(self.size).translated(self.position)
    }

    /// Returns the first surface that the body would hit if it moved by `motion`.
    pub(super) fn cast(&self, motion: Vec2) -> Option<SurfaceHit> {
        self.cast_against(motion, Obstacles::All)
    }

    fn cast_against(&self, motion: Vec2, obstacles: Obstacles) -> Option<SurfaceHit> {
        let mut earliest: Option<SurfaceHit> = None;
        self.terrain.visit_parts(self.bounds().swept(motion), |part| {
            if obstacles.include(&part)
                && let Some(hit) = self.cast_against_part(motion, part)
                && earliest.is_none_or(|earliest| hit.comes_before(&earliest))
            {
                earliest = Some(hit);
            }
        });
        earliest
    }

    /// Casts the body against one part. A platform only stops a body that lands on it from outside,
    /// and a solid entity does not stop a body that is already inside it.
    pub(super) fn cast_against_part(&self, motion: Vec2, part: TerrainPart) -> Option<SurfaceHit> {
        let offset = self.position - part.offset;
        let cast = self.shape.cast(offset, motion, part.shape)?.translated(part.offset);
        let hit = SurfaceHit { cast, surface: part.surface, mount: part.mount };
        let is_stopped = match part.surface {
            Surface::Solid => !part.is_entity || self.shape.contact(offset, part.shape).is_none(),
            Surface::Platform => {
                !self.ignores_platforms
                    && hit.is_floor()
                    && self.shape.contact(offset, part.shape).is_none()
            }
        };
        is_stopped.then_some(hit)
    }

    /// Returns the value of `normal.dot(position)` at which the whole box just touches a surface.
    pub(super) fn resting_offset(&self, hit: &SurfaceHit) -> f32 {
        let CastHit { normal, plane_offset, .. } = hit.cast;
        plane_offset + normal.x.abs() * self.size.x / 2.0 - normal.y.min(0.0) * self.size.y
    }

    /// Places the box exactly against a surface. Only `y` changes at a floor or a ceiling, or the
    /// body would creep downhill, and only `x` changes at a wall.
    pub(super) fn rest_against(&mut self, hit: &SurfaceHit) {
        let normal = hit.normal();
        let offset = self.resting_offset(hit);
        // Adding 0 turns -0 into 0, since traces and hashes tell the two apart.
        if hit.is_floor() || hit.is_ceiling() {
            self.position.y = (offset - normal.x * self.position.x) / normal.y + 0.0;
        } else {
            self.position.x = (offset - normal.y * self.position.y) / normal.x + 0.0;
        }
    }

    /// Places the box exactly against two surfaces at once, unless they are nearly parallel.
    pub(super) fn rest_in_corner(&mut self, first: &SurfaceHit, second: &SurfaceHit) {
        const MIN_SINE: f32 = 0.01;
        let sine = first.normal().perp_dot(second.normal());
        if sine.abs() > MIN_SINE {
            // The position is where the two resting lines cross, by Cramer's rule. Adding 0 turns
            // -0 into 0.
            let scaled = first.normal().perp() * self.resting_offset(second)
                - second.normal().perp() * self.resting_offset(first);
            self.position = scaled / sine + 0.0;
        }
    }

    /// Moves by `motion`, sliding along each surface in the way.
    pub(super) fn slide(&mut self, motion: Vec2, obstacles: Obstacles) {
        self.slide_with(motion, obstacles, |_| SlideResponse::Continue);
    }

    /// Does the same as [`slide`](Self::slide), and asks `on_hit` at each surface whether to go on.
    pub(super) fn slide_with(
        &mut self,
        mut motion: Vec2,
        obstacles: Obstacles,
        mut on_hit: impl FnMut(&SurfaceHit) -> SlideResponse,
    ) {
        /// After this many surfaces in one slide, the rest of the motion is lost.
        const MAX_SURFACES: usize = 4;
        /// Motion back into the previous surface of no more than this many pixels is only rounding.
        const TOLERANCE: f32 = 1e-4;

        let mut previous_hit: Option<SurfaceHit> = None;
        for _ in 0..MAX_SURFACES {
            let Some(hit) = self.cast_against(motion, obstacles) else {
                self.position += motion;
                return;
            };
            self.position += motion * hit.fraction();
            motion = (motion * (1.0 - hit.fraction())).reject_from_normalized(hit.normal());

            // If the slide leads back into the previous surface, the body is in a corner.
            if let Some(previous) = previous_hit
                && motion.dot(previous.normal()) < -TOLERANCE
            {
                self.rest_in_corner(&previous, &hit);
                on_hit(&hit);
                return;
            }
            self.rest_against(&hit);
            if on_hit(&hit) == SlideResponse::Stop {
                return;
            }
            previous_hit = Some(hit);
        }
    }

    /// Whether the box would be clear of solids at `position`.
    pub(super) fn fits_at(&self, position: Vec2) -> bool {
        collision::overlap(&self.shape, position, &self.terrain.solids()).is_none()
    }

    /// Whether the box can go straight from one position to another without hitting a solid.
    pub(super) fn can_pass(&self, from: Vec2, to: Vec2) -> bool {
        collision::cast(&self.shape, from, to - from, &self.terrain.solids()).is_none()
    }

    /// Moves to `target` in a straight line or round one corner. If solids block those routes, the
    /// body slides as near as it can. Returns whether the body has arrived.
    pub(super) fn move_to(&mut self, target: Vec2) -> bool {
        /// A slide that ends within this many pixels has only met a bump in a wall.
        const ARRIVAL_DISTANCE: f32 = 4.0;
        let start = self.position;
        for corner in [start, vec2(start.x, target.y), vec2(target.x, start.y)] {
            if self.can_pass(start, corner) && self.can_pass(corner, target) {
                self.position = target;
                return true;
            }
        }
        self.slide(clamp_speed(target - start), Obstacles::Solids);
        self.position.distance(target) <= ARRIVAL_DISTANCE
    }

    /// Returns the nearest position to `position` where the box is clear of solids. The result may be
    /// on the far side of a wall.
    pub(super) fn nearest_free_position(&self, position: Vec2) -> Vec2 {
        match collision::depenetration(&self.shape, position, &self.terrain.solids()) {
            Some(contact) => position + contact.normal * (contact.depth + SKIN / 2.0),
            None => position,
        }
    }
}
