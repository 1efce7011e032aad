//! Moving along the ground, and staying on it over slopes and small steps.

use glam::{Vec2, vec2};

use super::body::{Body, SKIN, SurfaceHit};
use crate::collision::{self, Shape};
use crate::terrain::MIN_FLOOR_NORMAL_Y;

/// A body looks for the floor after at most this many pixels, so that it follows every slope.
const MAX_STRIDE: f32 = 4.0;
/// A step up or down of this many pixels is just part of the floor.
const STEP_HEIGHT: f32 = 3.0;
/// The rise of the steepest floor, for each pixel across.
const MAX_GRADIENT: f32 = 1.2;
/// Feet that are this many pixels above a floor stand on it.
pub(super) const FLOOR_SNAP_DISTANCE: f32 = 0.25;

/// What a body does when it gets to the end of its floor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EdgePolicy {
    WalkOff,
    Stop,
}

/// How a walk ended.
#[derive(Default)]
pub(super) struct WalkResult {
    pub(super) floor: Option<SurfaceHit>,
    pub(super) wall: Option<SurfaceHit>,
    pub(super) stopped_at_edge: bool,
    /// The distance that was still to go when the floor ran out.
    pub(super) remaining_distance: f32,
}

/// The sloping floor under the centre of a body.
pub(super) struct Slope {
    /// The floor's angle, counter-clockwise from level.
    pub(super) degrees: f32,
    /// How many pixels below the body's position the floor is.
    pub(super) depth: f32,
}

impl Body<'_> {
    /// Walks `distance` pixels to the right, or to the left if that is negative. The distance is
    /// measured horizontally, so a slope neither slows a body nor speeds it up.
    pub(super) fn walk(&mut self, distance: f32, at_edges: EdgePolicy) -> WalkResult {
        let stride_count = (distance.abs() / MAX_STRIDE).ceil().max(1.0);
        let stride = distance / stride_count;
        let mut walk = WalkResult::default();
        for strides_taken in 1..=stride_count as u32 {
            let stride_start = self.position;
            walk.wall = self.take_stride(stride);
            walk.floor = self.snap_to_floor(STEP_HEIGHT + stride.abs() * MAX_GRADIENT);
            if walk.floor.is_none() && at_edges == EdgePolicy::Stop {
                walk.floor = self.try_return_to_floor(stride_start);
                walk.stopped_at_edge = walk.floor.is_some();
            }
            if walk.floor.is_none() {
                walk.remaining_distance = distance - stride * strides_taken as f32;
                break;
            }
            if walk.wall.is_some() || walk.stopped_at_edge {
                break;
            }
        }
        walk
    }

    /// Goes back to an earlier position, but only if there is a floor under it. Returns that floor.
    fn try_return_to_floor(&mut self, earlier_position: Vec2) -> Option<SurfaceHit> {
        let current_position = self.position;
        self.position = earlier_position;
        let floor = self.snap_to_floor(STEP_HEIGHT);
        if floor.is_none() {
            self.position = current_position;
        }
        floor
    }

    /// Moves sideways, going up any slope or step on the way. Returns the wall that stops the body.
    fn take_stride(&mut self, distance: f32) -> Option<SurfaceHit> {
        /// After this many slopes in one stride, the rest of the distance is lost.
        const MAX_SLOPES: usize = 4;
        if distance == 0.0 {
            return None;
        }
        let mut motion = vec2(distance, 0.0);
        for _ in 0..MAX_SLOPES {
            let start = self.position;
            let Some(hit) = self.cast(motion) else {
                self.position += motion;
                return None;
            };
            self.position += motion * hit.fraction();
            let remaining = motion.x * (1.0 - hit.fraction());
            if hit.is_floor() {
                self.rest_against(&hit);
                motion = vec2(remaining, -remaining * hit.normal().x / hit.normal().y);
                continue;
            }
            if self.try_step_up(remaining) {
                return None;
            }
            if hit.is_ceiling() {
                // Resting against a low ceiling would press the body into the floor.
                self.position = start;
            } else {
                self.rest_against(&hit);
            }
            return Some(hit);
        }
        None
    }

    /// Climbs a step and goes on by `distance`. Returns false, and leaves the body where it was, if
    /// the way is blocked or leads to no higher floor.
    fn try_step_up(&mut self, distance: f32) -> bool {
        let start = self.position;
        let has_climbed = self.try_move(vec2(0.0, STEP_HEIGHT))
            && self.try_move(vec2(distance, 0.0))
            && self.snap_to_floor(STEP_HEIGHT).is_some()
            && self.position.y > start.y + SKIN;
        if !has_climbed {
            self.position = start;
        }
        has_climbed
    }

    /// Moves by `motion` if nothing is in the way. Returns whether the body moved.
    fn try_move(&mut self, motion: Vec2) -> bool {
        let is_clear = self.cast(motion).is_none();
        if is_clear {
            self.position += motion;
        }
        is_clear
    }

    /// Stands the body on any floor within `depth` pixels below it, and returns that floor.
    ///
    /// A body that is wedged between two walls stands too. It would otherwise fall for ever, and be
    /// unable to jump.
    pub(super) fn snap_to_floor(&mut self, depth: f32) -> Option<SurfaceHit> {
        let down = vec2(0.0, -depth - SKIN);
        let first = self.cast(down)?;
        if first.is_floor() {
            self.rest_against(&first);
            return Some(first);
        }

        // The surface is too steep to stand on, so look a pixel down it for a floor or a facing wall.
        let start = self.position;
        self.position += down * first.fraction();
        self.rest_against(&first);
        let downhill = Vec2::NEG_Y.reject_from_normalized(first.normal()).normalize_or_zero();
        match self.cast(downhill) {
            // Two walls face each other if the `x` of their normals differ in sign.
            Some(second) if second.is_floor() || second.normal().x * first.normal().x < 0.0 => {
                self.rest_in_corner(&first, &second);
                Some(second)
            }
            _ => {
                self.position = start;
                None
            }
        }
    }

    /// Measures the floor under the centre of a standing body, if that floor slopes. A box stands on
    /// a slope by one corner, which leaves its centre in the air.
    pub(super) fn slope_under_centre(&self) -> Option<Slope> {
        // The ray reaches a pixel past the steepest floor that a corner of the box could stand on.
        let down = vec2(0.0, -self.size.x / 2.0 * MAX_GRADIENT - 1.0);
        let origin = Shape::point(self.position + vec2(0.0, SKIN));
        let hit = collision::cast(&origin, Vec2::ZERO, down, &self.terrain)?;
        let is_slope = hit.normal.y >= MIN_FLOOR_NORMAL_Y && hit.normal.x != 0.0;
        is_slope.then(|| Slope {
            degrees: (-hit.normal.perp()).to_angle().to_degrees(),
            depth: -down.y * hit.fraction - SKIN,
        })
    }
}
