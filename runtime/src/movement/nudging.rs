//! Corner correction: small nudges for a player who clearly meant to get past an edge.

use glam::{Vec2, vec2};

use super::body::{Body, SurfaceHit};
use super::walking::FLOOR_SNAP_DISTANCE;
use crate::Revision;

/// How many pixels a body is slipped into a gap. That is enough to stand on, and too few to see.
const GAP_INSET: f32 = 2.0;
/// A body that moves sideways at this many pixels a tick or more is never nudged the other way.
const DELIBERATE_SPEED: f32 = 0.5;

impl Body<'_> {
    /// Moves a rising body round a corner that its head would clip by at most `max_pixels`, and then
    /// up. The way that it faces is tried first. Returns the motion that is left.
    pub(super) fn nudge_round_corner(&mut self, motion: Vec2, max_pixels: u8, facing: f32) -> Vec2 {
        if !self.cast(motion).is_some_and(|hit| hit.is_ceiling()) {
            return motion;
        }
        let rise = motion.with_x(0.0);
        for pixels in 1..=max_pixels {
            for direction in [facing, -facing] {
                let nudge = direction * f32::from(pixels);
                let is_allowed = motion.x * nudge.signum() > -DELIBERATE_SPEED;
                if is_allowed && self.try_nudge_and_rise(nudge, rise) {
                    return motion - rise;
                }
            }
        }
        motion
    }

    /// Moves sideways and then up, if both moves are clear. Returns whether they were.
    fn try_nudge_and_rise(&mut self, nudge: f32, rise: Vec2) -> bool {
        if self.cast(vec2(nudge, 0.0)).is_some() {
            return false;
        }
        let start = self.position;
        self.position.x += nudge;
        if self.cast(rise).is_some() {
            self.position = start;
            return false;
        }
        self.position += rise;
        true
    }

    /// Stands a falling body in the highest gap in a wall that it has passed since it was at
    /// `start_height`. `direction` is 1 for a wall on the right, and -1 for one on the left. Returns
    /// the floor of the gap.
    pub(super) fn slip_into_gap(
        &mut self,
        start_height: f32,
        direction: f32,
        revision: Revision,
    ) -> Option<SurfaceHit> {
        let start = self.position;
        let inset_x = start.x + direction * GAP_INSET;
        let inset_bounds = self.bounds().translated(vec2(direction * GAP_INSET, 0.0));
        let mut highest_floor: Option<f32> = None;
        self.terrain.visit_parts(inset_bounds.swept(vec2(0.0, start_height - start.y)), |part| {
            let top = part.shape.bounds().max.y + part.offset.y;
            if part.is_solid()
                && (start.y..=start_height).contains(&top)
                && highest_floor.is_none_or(|highest| top > highest)
                && self.fits_at(vec2(inset_x, top))
                && (self.can_pass(start, vec2(start.x, top)) || !revision.terrain_is_impassable())
            {
                highest_floor = Some(top);
            }
        });
        self.position = vec2(inset_x, highest_floor?);
        let floor = self.snap_to_floor(FLOOR_SNAP_DISTANCE);
        if floor.is_none() {
            self.position = start;
        }
        floor
    }
}
