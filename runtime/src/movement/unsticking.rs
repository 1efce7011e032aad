//! Getting a body out of solids that a script has put it in, by setting its `position` or `size`.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec2, vec2};

use super::body::{Body, SKIN};
use crate::Rect;
use crate::collision::{self, Shape};

/// A speck just above a body's position. It says which side of each wall the body is on, since it
/// stays put when the body grows. It has an area, so that it cannot lie in the seam of two tiles.
const FEET: Rect = Rect { min: vec2(-0.25, 0.25), max: vec2(0.25, 0.75) };

/// A body is not moved more than this many pixels to make room for it.
const FARTHEST: f32 = 256.0;

/// The diagonals lead out of corners.
const DIRECTIONS: [Vec2; 8] = [
    Vec2::Y,
    Vec2::NEG_X,
    Vec2::X,
    Vec2::NEG_Y,
    vec2(-FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    vec2(FRAC_1_SQRT_2, FRAC_1_SQRT_2),
    vec2(-FRAC_1_SQRT_2, -FRAC_1_SQRT_2),
    vec2(FRAC_1_SQRT_2, -FRAC_1_SQRT_2),
];

impl Body<'_> {
    /// Moves to a place nearby with room that its feet can reach without crossing a solid. Gives
    /// false, and leaves the body where it was, if there is none.
    pub(super) fn unstick(&mut self) -> bool {
        if self.fits_at(self.position) {
            return true;
        }
        let start = self.position;
        let solids = self.ground.solids();
        let feet = Shape::rect(FEET);
        let nearest = self.free_place_near(start);
        // Feet that are inside a solid are on neither side of it.
        if collision::overlap(&feet, start, &solids).is_some() {
            self.position = nearest;
            return true;
        }

        let ways_out = DIRECTIONS.map(|direction| {
            let distance = collision::distance_out(&self.core, start, direction, &solids, FARTHEST);
            start + direction * (distance + SKIN / 2.0)
        });
        let reachable = [nearest]
            .into_iter()
            .chain(ways_out)
            .filter(|place| place.distance(start) <= FARTHEST)
            .filter(|&place| collision::cast(&feet, start, place - start, &solids).is_none())
            .min_by(|a, b| a.distance_squared(start).total_cmp(&b.distance_squared(start)));
        self.position = reachable.unwrap_or(start);
        reachable.is_some()
    }
}
