//! How bodies met moving terrain before [`Revision::terrain_is_impassable`](crate::Revision). Only
//! stored replays play this way, so nothing here may change.

use glam::Vec2;

use super::body::Body;
use super::ledges;
use crate::Handle;
use crate::builtins::fields::{COLLIDES, POSITION};
use crate::limits::ROUTE_SPEED;
use crate::simulation::Tick;
use crate::terrain::TerrainPart;

/// Pushes a body with whatever moves, and then takes the shortest way out of any solid, even if
/// that way is through a floor. A body that hangs or is held is left alone.
pub(super) fn follow_terrain(tick: &mut Tick, slot: usize) {
    let stage = &tick.setup.config.stage;
    let (ground, entity, memory) = tick.mover(slot);
    let ledge = entity.ledge.map(|index| &stage.ledges[usize::from(index)]);
    let hangs = ledge.is_some_and(|ledge| ledges::keeps_hold(ground, ledge, entity, memory));
    if hangs || entity.held_by != Handle::NONE || !COLLIDES.get(memory) {
        return;
    }
    let mut body = Body::new(ground, memory);
    if ground.has_routes() {
        ride(&mut body, ledge.map_or(entity.ground_contact.route, |ledge| ledge.mount.route));
    }
    POSITION.set(memory, body.free_place_near(body.position));
}

/// `underfoot` is the route of the floor that the body stood on.
fn ride(body: &mut Body, underfoot: Option<u16>) {
    let carried = body.ground.travel(underfoot);
    let mut motion = carried;
    body.ground.pieces(body.bounds().swept(carried).expanded(ROUTE_SPEED), |part| {
        if part.mount.route.is_none() || part.mount.route == underfoot {
            return;
        }
        // Seen from the piece, it is the body that moved.
        let travel = body.ground.travel(part.mount.route);
        let before = TerrainPart { offset: part.offset - travel, ..part };
        if let Some(bump) = body.cast_at(carried - travel, before) {
            let normal = bump.normal();
            let short = body.resting_level(&bump) + normal.dot(travel - body.position - motion);
            motion += short.max(0.0) * if bump.is_floor() { Vec2::Y / normal.y } else { normal };
        }
    });
    if motion != Vec2::ZERO {
        body.slide(motion, |part| part.mount.route.is_none(), |_| true);
    }
}
