//! Getting a body out of solids that a script has put it in, by setting its `position` or `size`,
//! and out of solid entities that have appeared over it.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec2, vec2};

use super::body::{Body, SKIN};
use crate::Rect;
use crate::collision::{self, Shape};

/// A tiny box just above a body's position. The probe tells which side of each wall the body is on,
/// since it stays put when the body grows. It has an area so that it cannot lie in a seam of tiles.
const FEET_PROBE: Rect = Rect { min: vec2(-0.25, 0.25), max: vec2(0.25, 0.75) };

/// A body whose feet are outside solids is never moved more than this many pixels to make it fit.
const MAX_DISTANCE: f32 = 256.0;

/// The directions in which to look for free space. The diagonals lead out of corners.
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

/// How fast a body leaves a solid entity that it is inside, in pixels a tick.
const EASE_OUT_SPEED: f32 = 6.0;

impl Body<'_> {
    /// Moves the body a little toward the nearest way out of any solid entities that it is inside.
    /// A way out counts only if the stage leaves it open.
    pub(super) fn ease_out_of_entities(&mut self) {
        let start = self.position;
        let solids = self.terrain.solids_and_solid_entities();
        if collision::overlap(&self.shape, start, &solids).is_none() {
            return;
        }
        let exits = [Vec2::Y, Vec2::NEG_X, Vec2::X, Vec2::NEG_Y].map(|direction| {
            let distance = collision::separation_distance(
                &self.shape,
                start,
                direction,
                &solids,
                MAX_DISTANCE,
            );
            direction * (distance + SKIN / 2.0)
        });
        let open_exits = exits.into_iter().filter(|&exit| self.can_pass(start, start + exit));
        if let Some(exit) = open_exits.min_by(|a, b| a.length().total_cmp(&b.length())) {
            self.position += exit.clamp_length_max(EASE_OUT_SPEED);
        }
    }

    /// Moves the body to the nearest position where it fits, and that its feet can reach without
    /// crossing a solid. Returns false, and leaves the body where it was, if there is none.
    pub(super) fn depenetrate(&mut self) -> bool {
        if self.fits_at(self.position) {
            return true;
        }
        let start = self.position;
        let solids = self.terrain.solids();
        let feet = Shape::rect(FEET_PROBE);
        let nearest = self.nearest_free_position(start);
        // Feet that are inside a solid are on neither side of it, so any way out will do.
        if collision::overlap(&feet, start, &solids).is_some() {
            self.position = nearest;
            return true;
        }

        let exits = DIRECTIONS.map(|direction| {
            let distance = collision::separation_distance(
                &self.shape,
                start,
                direction,
                &solids,
                MAX_DISTANCE,
            );
            start + direction * (distance + SKIN / 2.0)
        });
        let best = std::iter::once(nearest)
            .chain(exits)
            .filter(|exit| exit.distance(start) <= MAX_DISTANCE)
            .filter(|&exit| collision::cast(&feet, start, exit - start, &solids).is_none())
            .min_by(|a, b| a.distance_squared(start).total_cmp(&b.distance_squared(start)));
        self.position = best.unwrap_or(start);
        best.is_some()
    }
}
