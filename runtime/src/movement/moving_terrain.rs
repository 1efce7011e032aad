//! Being carried, pushed and crushed by the parts of the stage that move.
//!
//! Within a tick, each piece and the body all move in straight lines. Each piece that the body would
//! hit gives a plane that the body must end the tick outside of. The body takes the nearest position
//! that is outside all the planes, and the move there is swept again until it hits nothing. So the
//! body passes through no piece, however many close on it at once. If no position is left, the body
//! is squeezed, and it is crushed unless it can slip aside. An entity that is terrain never crushes:
//! it moves over the squeezed body, which is eased out of it once there is room.

use glam::Vec2;

use super::body::{Body, Obstacles, SKIN, SurfaceHit};
use crate::builtins::fields::{COLLIDES, POSITION};
use crate::limits::ROUTE_SPEED;
use crate::simulation::{Mover, Tick};
use crate::terrain::{MIN_FLOOR_NORMAL_Y, TerrainView};

/// A body that hits more surfaces than this in one tick is squeezed.
const MAX_PLANES: usize = 8;
/// A closing wedge can push a body out at up to this many pixels a tick, and otherwise squeezes it.
const MAX_PUSH_SPEED: f32 = 2.0 * ROUTE_SPEED;
/// A squeezed body slips aside by up to this many pixels, if that saves it.
const MAX_SLIP: u8 = 8;

/// Brings an entity from the last tick's terrain into this tick's, and records if that crushes it.
pub(super) fn follow_terrain(tick: &mut Tick, slot: usize) {
    let ledges = &tick.setup.config.stage.ledges;
    let joint = tick.world.optional.joints.get_mut(slot);
    let carrier_position = joint.and_then(|joint| joint.carrier_position.take());
    let Mover { terrain, entity, memory } = tick.mover(slot);
    if !COLLIDES.get(memory) {
        return;
    }

    let mut body = Body::new(terrain.previous_tick(), memory);
    // An entity that has just come off a bone is cast from its carrier to where it was dropped.
    if let Some(carrier_position) = carrier_position {
        let dropped_position = body.nearest_free_position(body.position);
        body.position = carrier_position;
        if body.depenetrate() {
            body.move_to(dropped_position);
        }
    }
    let route = match entity.ledge {
        Some(index) => ledges[usize::from(index)].mount.route,
        None => entity.ground_contact.route,
    };
    let has_space = body.depenetrate() && body.ride_into(terrain, route);
    entity.crushed = !has_space;
    if terrain.has_entities() && !entity.is_pinned() {
        body.ease_out_of_entities();
    }
    POSITION.set(memory, body.position);
}

/// A constraint that the body must end the tick where `normal.dot(position) >= offset`.
#[derive(Clone, Copy, Default)]
struct Plane {
    normal: Vec2,
    offset: f32,
}

impl Plane {
    /// Whether a position meets the constraint. Half of the skin may be given up, so that rounding
    /// never squeezes a body that just fits.
    fn allows(self, position: Vec2) -> bool {
        self.normal.dot(position) >= self.offset - SKIN / 2.0
    }

    /// Moves a position onto the plane. A floor pushes straight up, or a body would creep downhill.
    fn project(self, position: Vec2) -> Vec2 {
        let depth = self.offset - self.normal.dot(position);
        let is_floor = self.normal.y >= MIN_FLOOR_NORMAL_Y;
        let direction = if is_floor { Vec2::Y / self.normal.y } else { self.normal };
        position + direction * depth
    }

    /// Returns the point that is on both planes, which is not finite if they are parallel.
    fn intersection(self, other: Plane) -> Vec2 {
        let scaled = self.normal.perp() * other.offset - other.normal.perp() * self.offset;
        scaled / self.normal.perp_dot(other.normal)
    }
}

/// Returns the nearest position to `target` that all the planes allow. That position lies on one of
/// the planes, or on two.
fn nearest_allowed(planes: &[Plane], target: Vec2) -> Option<Vec2> {
    let projections = planes.iter().map(|plane| plane.project(target));
    let intersections = planes.iter().enumerate().flat_map(|(index, first)| {
        planes[..index].iter().map(|&second| first.intersection(second))
    });
    projections
        .chain(intersections)
        .filter(|position| position.distance(target) <= MAX_PUSH_SPEED)
        .filter(|&position| planes.iter().all(|plane| plane.allows(position)))
        .min_by(|a, b| a.distance_squared(target).total_cmp(&b.distance_squared(target)))
}

impl<'a> Body<'a> {
    /// Takes the body from the last tick's terrain into `next`. `route` is the loop of motion of
    /// the floor or ledge that carries the body. Returns false, and leaves the body where it was,
    /// if it is crushed.
    fn ride_into(&mut self, next: TerrainView<'a>, route: Option<u16>) -> bool {
        if next.has_routes() {
            let floor_motion = next.route_motion(route);
            let mut end = self.solve_ride_through_platforms(next, floor_motion);
            if end.is_none() && next.has_entities() {
                self.terrain = self.terrain.without_entities();
                let stage_motion = next.without_entities().route_motion(route);
                end = self.solve_ride_through_platforms(next, stage_motion);
            }
            let Some(end) = end else { return false };
            self.position = end;
        }
        self.terrain = next;
        true
    }

    /// Solves the ride with every obstacle. A platform lets a body through rather than squeeze it,
    /// so the later tries ignore platforms.
    fn solve_ride_through_platforms(&self, next: TerrainView, floor_motion: Vec2) -> Option<Vec2> {
        self.solve_ride(next, floor_motion, Obstacles::All)
            .or_else(|| self.solve_ride(next, floor_motion, Obstacles::Solids))
            .or_else(|| self.solve_ride_with_slip(next, floor_motion))
    }

    /// Returns where the obstacles leave the body at the end of the tick, unless they squeeze it.
    fn solve_ride(
        &self,
        next: TerrainView,
        floor_motion: Vec2,
        obstacles: Obstacles,
    ) -> Option<Vec2> {
        let target = self.position + floor_motion;
        let mut planes = [Plane::default(); MAX_PLANES];
        let mut plane_count = 0;
        let mut motion = floor_motion;
        while let Some(hit) = self.cast_in_moving_terrain(next, motion, obstacles) {
            if plane_count == MAX_PLANES {
                return None;
            }
            let normal = hit.normal();
            let offset = self.resting_offset(&hit) + normal.dot(next.route_motion(hit.mount.route));
            planes[plane_count] = Plane { normal, offset };
            plane_count += 1;
            motion = nearest_allowed(&planes[..plane_count], target)? - self.position;
        }
        Some(self.position + motion)
    }

    /// Tries the ride from a little to each side, which saves a body that only a corner has caught.
    fn solve_ride_with_slip(&self, next: TerrainView, floor_motion: Vec2) -> Option<Vec2> {
        for pixels in 1..=MAX_SLIP {
            for direction in [Vec2::Y, Vec2::NEG_X, Vec2::X, Vec2::NEG_Y] {
                let mut slipped = *self;
                slipped.position += direction * f32::from(pixels);
                if self.can_pass(self.position, slipped.position)
                    && let Some(end) = slipped.solve_ride(next, floor_motion, Obstacles::Solids)
                {
                    return Some(end);
                }
            }
        }
        None
    }

    /// Returns the first surface that the body hits as it moves by `motion`, while the terrain moves
    /// on to `next`.
    fn cast_in_moving_terrain(
        &self,
        next: TerrainView,
        motion: Vec2,
        obstacles: Obstacles,
    ) -> Option<SurfaceHit> {
        let mut earliest: Option<SurfaceHit> = None;
        self.terrain.visit_parts(self.bounds().swept(motion), |part| {
            // The cast is in the part's frame of reference, where only the body moves.
            let relative_motion = motion - next.route_motion(part.mount.route);
            if relative_motion != Vec2::ZERO
                && obstacles.include(&part)
                && let Some(hit) = self.cast_against_part(relative_motion, part)
                && earliest.is_none_or(|earliest| hit.fraction() < earliest.fraction())
            {
                earliest = Some(hit);
            }
        });
        earliest
    }
}
