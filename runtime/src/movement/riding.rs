//! Being carried, pushed and squeezed by the parts of the stage that move.
//!
//! Within a tick, each piece and the body all move in straight lines. Each piece that the body would
//! meet gives a plane that it must end the tick outside of. The body takes the nearest place that is
//! outside all the planes, and the way there is swept again until it meets nothing. So the body
//! passes through no piece, however many close on it at once. If no place is left, it is squeezed.

use glam::Vec2;

use super::body::{Body, Bump, SKIN, is_solid};
use crate::limits::ROUTE_SPEED;
use crate::terrain::{MIN_FLOOR_NORMAL_Y, TerrainPart, TerrainView};

/// A body that meets more surfaces than this in one tick is squeezed.
const MOST_PLANES: usize = 8;
/// A closing wedge can push a body out at up to this many pixels a tick, and otherwise squeezes it.
const FASTEST_PUSH: f32 = 2.0 * ROUTE_SPEED;
/// A squeezed body slips aside by up to this many pixels, if that saves it.
const SLIP: u8 = 8;

/// The body must end the tick where `normal.dot(position) >= level`.
#[derive(Clone, Copy, Default)]
struct Plane {
    normal: Vec2,
    level: f32,
}

impl Plane {
    /// Half of the skin may be given up, so that rounding never squeezes a body that just fits.
    fn allows(self, position: Vec2) -> bool {
        self.normal.dot(position) >= self.level - SKIN / 2.0
    }

    /// A floor pushes straight up, or a body would creep down its slope.
    fn push_out(self, position: Vec2) -> Vec2 {
        let depth = self.level - self.normal.dot(position);
        let direction =
            if self.normal.y >= MIN_FLOOR_NORMAL_Y { Vec2::Y / self.normal.y } else { self.normal };
        position + direction * depth
    }

    /// The result is not finite if the planes are parallel.
    fn intersection(self, other: Plane) -> Vec2 {
        let scaled = self.normal.perp() * other.level - other.normal.perp() * self.level;
        scaled / self.normal.perp_dot(other.normal)
    }
}

/// Gives the nearest place to `target` that all the planes allow. It lies on one of them or on two.
fn nearest_allowed(planes: &[Plane], target: Vec2) -> Option<Vec2> {
    let on_one = planes.iter().map(|plane| plane.push_out(target));
    let on_two = planes.iter().enumerate().flat_map(|(index, first)| {
        planes[..index].iter().map(|&second| first.intersection(second))
    });
    on_one
        .chain(on_two)
        .filter(|place| place.distance(target) <= FASTEST_PUSH)
        .filter(|&place| planes.iter().all(|plane| plane.allows(place)))
        .min_by(|a, b| a.distance_squared(target).total_cmp(&b.distance_squared(target)))
}

impl<'a> Body<'a> {
    /// Takes the body from the last tick's terrain into `now`. `route` is that of the floor or ledge
    /// that carries it. Gives false, and leaves the body where it was, if the terrain crushes it.
    pub(super) fn ride_into(&mut self, now: TerrainView<'a>, route: Option<u16>) -> bool {
        if now.has_routes() {
            let carried = now.travel(route);
            // A platform lets a body through rather than squeeze it.
            let end = (self.end_of_ride(now, carried, |_| true))
                .or_else(|| self.end_of_ride(now, carried, is_solid))
                .or_else(|| self.end_of_slip(now, carried));
            let Some(end) = end else { return false };
            self.position = end;
        }
        self.ground = now;
        true
    }

    /// Gives where the `wanted` parts leave the body at the end of the tick, unless they squeeze it.
    fn end_of_ride(
        &self,
        now: TerrainView,
        carried: Vec2,
        wanted: fn(&TerrainPart) -> bool,
    ) -> Option<Vec2> {
        let target = self.position + carried;
        let mut planes = [Plane::default(); MOST_PLANES];
        let mut count = 0;
        let mut motion = carried;
        while let Some(bump) = self.sweep(now, motion, wanted) {
            let normal = bump.normal();
            let level = self.resting_level(&bump) + normal.dot(now.travel(bump.mount.route));
            *planes.get_mut(count)? = Plane { normal, level };
            count += 1;
            motion = nearest_allowed(&planes[..count], target)? - self.position;
        }
        Some(self.position + motion)
    }

    /// Tries the ride from a little to each side, for a body that only a corner has caught.
    fn end_of_slip(&self, now: TerrainView, carried: Vec2) -> Option<Vec2> {
        for pixels in 1..=SLIP {
            for direction in [Vec2::Y, Vec2::NEG_X, Vec2::X, Vec2::NEG_Y] {
                let mut slipped = *self;
                slipped.position += direction * f32::from(pixels);
                if self.can_pass(self.position, slipped.position)
                    && let Some(end) = slipped.end_of_ride(now, carried, is_solid)
                {
                    return Some(end);
                }
            }
        }
        None
    }

    /// Gives the first part that the body meets if it goes by `motion` while the terrain goes to `now`.
    fn sweep(
        &self,
        now: TerrainView,
        motion: Vec2,
        wanted: fn(&TerrainPart) -> bool,
    ) -> Option<Bump> {
        let mut first: Option<Bump> = None;
        self.ground.visit_parts(self.bounds().swept(motion), |part| {
            // Seen from the part, only the body moves.
            let relative = motion - now.travel(part.mount.route);
            if relative != Vec2::ZERO
                && wanted(&part)
                && let Some(bump) = self.cast_at(relative, part)
                && first.is_none_or(|first| bump.impact.fraction < first.impact.fraction)
            {
                first = Some(bump);
            }
        });
        first
    }
}
