//! Catching a ledge, and hanging from it.

use glam::Vec2;

use super::body::{Body, head_point};
use super::{bounds, clamp_speed};
use crate::Revision;
use crate::builtins::fields::{
    COLLIDES, FACING, GRABS_LEDGE, LAUNCH, LEDGE_OFFSET, ON_GROUND, POSITION, SHARES_LEDGE,
    VELOCITY, flip_by_facing,
};
use crate::bytecode::Word;
use crate::simulation::{Mover, Tick};
use crate::stage::Ledge;
use crate::terrain::TerrainView;
use crate::world::Entity;

/// A ledge below this fraction of a body's height is too near its feet to be caught.
const MIN_CATCH_HEIGHT: f32 = 0.4;
/// A body that moves away from a ledge faster than this, in pixels a tick, does not catch it.
const MAX_LEAVING_SPEED: f32 = 0.5;

/// An entity that could catch a ledge on this tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct LedgeCandidate {
    distance: f32,
    slot: usize,
    ledge_index: u16,
    hanging_position: Vec2,
}

/// Whether an entity that hangs from `ledge` still wants to, and the ledge is still there. A
/// paused entity has not run its script, so it counts as wanting to.
pub(super) fn keeps_hold(
    terrain: TerrainView,
    ledge: &Ledge,
    entity: &Entity,
    memory: &[Word],
) -> bool {
    terrain.is_intact(ledge.mount) && (entity.is_paused() || GRABS_LEDGE.get(memory))
}

/// Keeps an entity on its ledge, unless it has let go or the terrain has parted it from the ledge.
pub(super) fn update_hanging(tick: &mut Tick, slot: usize) {
    let config = &tick.setup.config;
    let Mover { terrain, entity, memory } = tick.mover(slot);
    let Some(index) = entity.ledge else { return };
    let ledge = &config.stage.ledges[usize::from(index)];
    if keeps_hold(terrain, ledge, entity, memory)
        && let Some(position) = hanging_position(terrain, ledge, memory, config.revision)
    {
        POSITION.set(memory, position);
    } else {
        entity.ledge = None;
        entity.ground_contact.route = ledge.mount.route;
    }
}

/// Returns where an entity would hang from `ledge`: at its `ledge_offset`, or as near to that as the
/// walls allow. Returns `None` if terrain keeps the entity from getting there.
fn hanging_position(
    terrain: TerrainView,
    ledge: &Ledge,
    memory: &[Word],
    revision: Revision,
) -> Option<Vec2> {
    // A script chose the offset, so it is bounded like any move, and then turned to the stage's
    // axes.
    let offset = clamp_speed(LEDGE_OFFSET.get(memory)) * Vec2::new(ledge.facing, 1.0);
    let mut body = Body::new(terrain, memory);
    let target = body.nearest_free_position(ledge_position(terrain, ledge) + offset);
    if !COLLIDES.get(memory) || !revision.terrain_is_impassable() {
        return Some(target);
    }
    let has_arrived = body.move_to(target);
    has_arrived.then_some(body.position)
}

/// Returns where a ledge is on this tick.
pub(super) fn ledge_position(terrain: TerrainView, ledge: &Ledge) -> Vec2 {
    ledge.position + terrain.route_offset(ledge.mount.route)
}

/// Gives each free ledge to the nearest entity that wants it, and calls `on_catch` with that entity's
/// slot. An exact tie goes by spawn point. `candidates` is scratch space.
pub(super) fn catch_ledges(
    tick: &mut Tick,
    candidates: &mut Vec<LedgeCandidate>,
    mut on_catch: impl FnMut(usize),
) {
    candidates.clear();
    for slot in tick.world.active_slots() {
        add_candidates(tick, slot, candidates);
    }
    candidates.sort_unstable_by(|a, b| {
        // Slots are in order of spawn point.
        let tie_break = (a.slot, a.ledge_index).cmp(&(b.slot, b.ledge_index));
        a.distance.total_cmp(&b.distance).then(tie_break)
    });
    for candidate in candidates {
        let is_hanging = tick.world.entities[candidate.slot].ledge.is_some();
        if !is_hanging && is_free(tick, candidate.ledge_index) {
            start_hanging(tick, candidate);
            on_catch(candidate.slot);
        }
    }
}

/// Whether every entity that hangs from a ledge shares it.
fn is_free(tick: &Tick, ledge_index: u16) -> bool {
    let mut entities = tick.world.entities.iter().enumerate();
    entities.all(|(slot, entity)| {
        entity.ledge != Some(ledge_index) || SHARES_LEDGE.get(tick.memory(slot))
    })
}

/// Adds a candidate for each ledge that one entity could catch.
fn add_candidates(tick: &Tick, slot: usize, candidates: &mut Vec<LedgeCandidate>) {
    let config = &tick.setup.config;
    let memory = tick.memory(slot);
    if !GRABS_LEDGE.get(memory) || ON_GROUND.get(memory) || tick.world.entities[slot].is_pinned() {
        return;
    }
    for (ledge_index, ledge) in (0..).zip(&config.stage.ledges) {
        if let Some(distance) = catch_distance(tick, memory, ledge)
            && let Some(hanging_position) =
                hanging_position(tick.terrain(), ledge, memory, config.revision)
        {
            candidates.push(LedgeCandidate { distance, slot, ledge_index, hanging_position });
        }
    }
}

/// Returns how far a ledge is from the top of a body, if the body is able to catch it.
fn catch_distance(tick: &Tick, memory: &[Word], ledge: &Ledge) -> Option<f32> {
    let terrain = tick.terrain();
    let reach = tick.setup.config.rules.ledge_reach;
    let body = bounds(memory);
    let size = body.size();
    let corner = ledge_position(terrain, ledge);
    let from_feet = corner - POSITION.get(memory);

    let is_in_reach = (0.0..=size.x / 2.0 + reach.x).contains(&(from_feet.x * ledge.facing))
        && (size.y * MIN_CATCH_HEIGHT..=size.y + reach.y).contains(&from_feet.y);
    let speed_toward_stage = flip_by_facing(memory, VELOCITY.get(memory)).x * ledge.facing;
    if !is_in_reach || speed_toward_stage < -MAX_LEAVING_SPEED || !terrain.is_intact(ledge.mount) {
        return None;
    }

    // The handhold is a pixel out from the corner and a pixel above it, and so in open air.
    let handhold = corner + Vec2::new(-ledge.facing, 1.0);
    let collides = COLLIDES.get(memory) && tick.setup.config.revision.terrain_is_impassable();
    if collides && terrain.has_solid_between(head_point(body), handhold) {
        return None;
    }
    let from_top = from_feet - size.with_x(0.0);
    Some(from_top.length())
}

fn start_hanging(tick: &mut Tick, candidate: &LedgeCandidate) {
    let ledge = &tick.setup.config.stage.ledges[usize::from(candidate.ledge_index)];
    let Mover { entity, memory, .. } = tick.mover(candidate.slot);
    entity.ledge = Some(candidate.ledge_index);
    FACING.set(memory, ledge.facing.signum());
    VELOCITY.set(memory, Vec2::ZERO);
    LAUNCH.set(memory, Vec2::ZERO);
    POSITION.set(memory, candidate.hanging_position);
}
