//! Moving the victim of a grab along with its holder.

use glam::Vec2;

use super::body::{Body, Obstacles, head_point};
use super::{GroundContact, bounds, clamp_speed};
use crate::builtins::fields::{COLLIDES, GRIP_BONE, GRIP_OFFSET, POSITION};
use crate::simulation::{Mover, Tick};
use crate::{Handle, joints};

/// Moves a holder's victim, if it has one, toward its grip. The hold ends if a wall has come between
/// the two.
pub(super) fn carry_victim(tick: &mut Tick, holder_slot: usize) {
    let victim = tick.world.entities[holder_slot].holding;
    let Some(victim_slot) = victim.resolve(&tick.world.slots) else { return };
    let revision = tick.setup.config.revision;
    let target = held_position(tick, holder_slot, victim_slot);

    let Mover { terrain, entity, memory } = tick.mover(victim_slot);
    let mut body = Body::new(terrain, memory);
    let start = body.position;
    if revision.terrain_is_impassable() {
        body.move_to(target);
        entity.displacement += body.position - start;
    } else {
        body.position = target;
        entity.displacement = target - start;
    }
    POSITION.set(memory, body.position);
    entity.ground_contact = GroundContact::snap_to_floor(terrain, memory);

    if body.position != target && is_wall_between(tick, holder_slot, victim_slot) {
        tick.world.entities[holder_slot].holding = Handle::NONE;
        tick.world.entities[victim_slot].held_by = Handle::NONE;
    }
}

/// Returns where the victim should be: centred on the grip, or short of any terrain that lies
/// between the holder and the grip.
fn held_position(tick: &Tick, holder_slot: usize, victim_slot: usize) -> Vec2 {
    let holder = tick.view(holder_slot);
    let grip_bone = holder.bone_transform(&holder.pose(), GRIP_BONE.get(holder.memory()));
    let grip = grip_bone.transform_point2(GRIP_OFFSET.get(holder.memory()));

    let mut body = Body::new(tick.terrain(), tick.memory(victim_slot));
    body.position = body.nearest_free_position(holder.position());
    body.slide(clamp_speed(grip - body.bounds().centre()), Obstacles::All);
    body.position
}

/// Whether solid terrain rules out a hold, by lying both between the two entities' centres and
/// between their heads. Walls never count for a holder that itself passes through terrain.
pub(crate) fn is_wall_between(tick: &Tick, holder_slot: usize, victim_slot: usize) -> bool {
    let holder_collides =
        COLLIDES.get(tick.memory(holder_slot)) && !joints::is_attached(tick.world, holder_slot);
    if !holder_collides || !tick.setup.config.revision.terrain_is_impassable() {
        return false;
    }
    let terrain = tick.terrain();
    let holder = bounds(tick.memory(holder_slot));
    let victim = bounds(tick.memory(victim_slot));
    terrain.has_solid_between(holder.centre(), victim.centre())
        && terrain.has_solid_between(head_point(holder), head_point(victim))
}
