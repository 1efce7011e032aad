//! Carrying the victim of a grab.

use glam::Vec2;

use super::body::{Body, head};
use super::{GroundContact, bounds, limit};
use crate::builtins::fields::{COLLIDES, GRIP_BONE, GRIP_OFFSET, POSITION};
use crate::simulation::Tick;
use crate::{EntityView, Handle, joints};

/// Takes whoever `holder` holds toward its grip. The hold ends if a wall has come between the two.
pub(super) fn carry_victim(tick: &mut Tick, holder: usize) {
    let Some(victim) = tick.world.entities[holder].holding.resolve(&tick.world.slots) else {
        return;
    };
    let revision = tick.setup.config.revision;
    let target = place_in_grip(tick, holder, victim);

    let (ground, entity, memory) = tick.mover(victim);
    let mut body = Body::new(ground, memory);
    let start = body.position;
    if revision.terrain_is_impassable() {
        body.go_to(target);
        entity.moved += body.position - start;
    } else {
        body.position = target;
        entity.moved = target - start;
    }
    POSITION.set(memory, body.position);
    entity.ground_contact = GroundContact::find(ground, memory);

    if body.position != target && are_walled_apart(tick, holder, victim) {
        tick.world.entities[holder].holding = Handle::NONE;
        tick.world.entities[victim].held_by = Handle::NONE;
    }
}

/// Gives where the holder wants its victim: at the grip, or short of any terrain on the way out to it.
fn place_in_grip(tick: &Tick, holder: usize, victim: usize) -> Vec2 {
    let view = EntityView::new(tick.setup, tick.world, holder);
    let memory = tick.fields(holder);
    let grip = view.point(&view.pose(), GRIP_BONE.get(memory), GRIP_OFFSET.get(memory));

    let mut body = Body::new(tick.ground(), tick.fields(victim));
    body.position = body.free_place_near(view.position());
    body.slide(limit(grip - body.bounds().centre()), |_| true, |_| true);
    body.position
}

/// Whether solid terrain keeps `holder` from holding `victim`. It does if it lies both between their
/// middles and between their heads. A holder that passes through terrain is kept from nobody.
pub(crate) fn are_walled_apart(tick: &Tick, holder: usize, victim: usize) -> bool {
    let meets_terrain =
        COLLIDES.get(tick.fields(holder)) && !joints::is_carried(tick.world, holder);
    if !meets_terrain || !tick.setup.config.revision.terrain_is_impassable() {
        return false;
    }
    let ground = tick.ground();
    let [from, to] = [holder, victim].map(|slot| bounds(tick.fields(slot)));
    ground.blocks_line(from.centre(), to.centre()) && ground.blocks_line(head(from), head(to))
}
