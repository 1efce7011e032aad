//! Small corrections for a player who clearly meant to get past.

use glam::{Vec2, vec2};

use super::MIN_FLOOR_NORMAL_Y;
use super::body::{Body, Bump};
use super::walking::FOOTING;
use crate::Revision;
use crate::stage::Surface;

/// How many pixels a body is slipped into a gap: enough to stand, and too few to see.
const INSET: f32 = 2.0;
/// Pixels a tick. Moving sideways faster than this shows which way the player means to go.
const INTENT: f32 = 0.5;

impl Body<'_> {
    /// If its head would clip a corner by at most `reach` pixels, goes round it and rises. Gives the
    /// motion that is left.
    pub(super) fn round_corner(&mut self, motion: Vec2, reach: u8, facing: f32) -> Vec2 {
        if self.cast(motion).is_none_or(|bump| bump.normal().y > -MIN_FLOOR_NORMAL_Y) {
            return motion;
        }
        let (start, rise) = (self.position, motion.with_x(0.0));
        let shifts =
            (1..=reach).flat_map(|pixels| [facing, -facing].map(|s| s * f32::from(pixels)));
        for shift in shifts.filter(|shift| motion.x * shift.signum() > -INTENT) {
            if self.cast(vec2(shift, 0.0)).is_none() {
                self.position.x += shift;
                if self.cast(rise).is_none() {
                    self.position += rise;
                    return motion - rise;
                }
                self.position = start;
            }
        }
        motion
    }

    /// Having fallen from a height, stands in the first gap that it has passed on that side.
    pub(super) fn slip_into_gap(
        &mut self,
        fell_from: f32,
        side: f32,
        revision: Revision,
    ) -> Option<Bump> {
        let (start, inside) = (self.position, self.position.x + side * INSET);
        let passed = self.bounds().translated(vec2(side * INSET, 0.0));
        let mut highest: Option<f32> = None;
        self.ground.visit_parts(passed.swept(vec2(0.0, fell_from - start.y)), |part| {
            let top = part.shape.bounds().max.y + part.offset.y;
            if part.surface == Surface::Solid
                && (start.y..=fell_from).contains(&top)
                && highest.is_none_or(|highest| top > highest)
                && self.fits_at(vec2(inside, top))
                && (self.can_pass(start, vec2(start.x, top)) || !revision.terrain_is_impassable())
            {
                highest = Some(top);
            }
        });
        self.position = vec2(inside, highest?);
        let floor = self.find_floor(FOOTING);
        if floor.is_none() {
            self.position = start;
        }
        floor
    }
}
