//! How bodies met moving terrain before [`Revision::terrain_is_impassable`](crate::Revision). Only
//! stored replays play this way, so this behaviour must never change.
//!
//! A *route* is the loop that a moving piece of terrain follows.

use glam::Vec2;

use super::body::{Body, Obstacles};
use super::ledges;
use crate::builtins::fields::{COLLIDES, POSITION};
use crate::limits::ROUTE_SPEED;
use crate::simulation::{Mover, Tick};
use crate::terrain::TerrainPart;

/// Pushes a body with whatever moves, and then takes the shortest way out of any solid, even if
/// that way is through a floor. A body that hangs or is held is left alone.
pub(super) fn follow_terrain(tick: &mut Tick, slot: usize) {
    let stage = &tick.setup.config.stage;
    let Mover { terrain, entity, memory } = tick.mover(slot);
    let ledge = entity.ledge.map(|index| &stage.ledges[usize::from(index)]);
    let is_hanging = ledge.is_some_and(|ledge| ledges::keeps_hold(terrain, ledge, entity, memory));
    if is_hanging || entity.is_held() || !COLLIDES.get(memory) {
        return;
    }
    let mut body = Body::new(terrain, memory);
    if terrain.has_routes() {
        ride(&mut body, ledge.map_or(entity.ground_contact.route, |ledge| ledge.mount.route));
    }
    POSITION.set(memory, body.nearest_free_position(body.position));
}

/// Moves a body with the floor that it stood on, and out of the way of each other moving piece.
fn ride(body: &mut Body, floor_route: Option<u16>) {
    let floor_motion = body.terrain.route_motion(floor_route);
    let mut motion = floor_motion;
    body.terrain.visit_pieces(body.bounds().swept(floor_motion).expanded(ROUTE_SPEED), |part| {
        if part.mount.route.is_none() || part.mount.route == floor_route {
            return;
        }
        // The cast is in the piece's frame of reference, where only the body moves.
        let part_motion = body.terrain.route_motion(part.mount.route);
        let previous_part = TerrainPart { offset: part.offset - part_motion, ..part };
        if let Some(hit) = body.cast_against_part(floor_motion - part_motion, previous_part) {
            let normal = hit.normal();
            let depth =
                body.resting_offset(&hit) + normal.dot(part_motion - body.position - motion);
            let push_direction = if hit.is_floor() { Vec2::Y / normal.y } else { normal };
            motion += depth.max(0.0) * push_direction;
        }
    });
    if motion != Vec2::ZERO {
        body.slide(motion, Obstacles::Stationary);
    }
}
