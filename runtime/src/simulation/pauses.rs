//! The ticks on which an entity stands still: in hitlag, in another's `freeze`, or in slow motion.

use super::Tick;
use crate::builtins::fields::{INTANGIBLE_TICKS, SHARES_HITLAG, TICK_RATE};
use crate::fair::{Culprit, Limit};
use crate::{fair, joints};

/// A call of `freeze` that waits for the end of its phase.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FreezeRequest {
    pub(crate) slot: usize,
    pub(crate) ticks: u8,
}

/// Decides which entities are paused on this tick, and counts down the others' `intangible_ticks`.
pub(super) fn begin_entity_ticks(tick: &mut Tick) {
    let world = &mut *tick.world;
    for (entity, layout) in world.entities.iter_mut().zip(&tick.setup.slot_layouts) {
        if !entity.active {
            continue;
        }
        let memory = &mut world.memory[layout.memory.clone()];
        entity.begin_tick();
        entity.update_pause(TICK_RATE.get(memory));
        if !entity.is_paused() {
            INTANGIBLE_TICKS.set(memory, INTANGIBLE_TICKS.get(memory).max(1) - 1);
        }
    }
}

/// Carries out the phase's calls of `freeze`. Entities that call it together all stay free, so that
/// none gains by running first.
pub(super) fn apply_freezes(tick: &mut Tick) {
    if tick.setup.config.rules.fair_play.is_some() {
        drop_frequent_freezes(tick);
    }
    let Tick { setup, world, scratch } = tick;
    let participant_of = |request: &FreezeRequest| setup.slot_layouts[request.slot].participant;
    let requests = &scratch.pending_freezes;
    let Some(ticks) = requests.iter().map(|request| request.ticks).max() else { return };
    for request in requests {
        world.participants[participant_of(request)].last_freeze_tick = Some(world.tick);
    }
    for slot in 0..world.entities.len() {
        let is_free = joints::ancestry(world, slot)
            .any(|ancestor| requests.iter().any(|request| request.slot == ancestor));
        let entity = &mut world.entities[slot];
        if entity.active && !is_free {
            entity.freeze_ticks = entity.freeze_ticks.max(ticks);
        }
    }
    scratch.pending_freezes.clear();
}

/// Drops each call of `freeze` that fair play finds too soon after its player's last.
fn drop_frequent_freezes(tick: &mut Tick) {
    for index in (0..tick.scratch.pending_freezes.len()).rev() {
        let slot = tick.scratch.pending_freezes[index].slot;
        let last_freeze = tick.world.participants[tick.setup.player_of_slot(slot)].last_freeze_tick;
        if !fair::allows_freeze(last_freeze, tick.world.tick) {
            tick.scratch.pending_freezes.remove(index);
            fair::report(tick, slot, Limit::Freeze, Culprit::Unknown);
        }
    }
}

/// Gives the same hitlag to each attached entity that `shares_hitlag`, and to its parent.
pub(super) fn share_hitlag(tick: &mut Tick) {
    let slots = 0..tick.world.optional.joints.len();
    // The longest hitlag of each group goes up to its top, and then down to all its members.
    for slot in slots.clone() {
        let top = top_of_hitlag_group(tick, slot);
        tick.apply_hitlag(top, tick.world.entities[slot].hitlag);
    }
    for slot in slots {
        let top = top_of_hitlag_group(tick, slot);
        tick.apply_hitlag(slot, tick.world.entities[top].hitlag);
    }
}

/// Returns the farthest ancestor with which an entity shares its hitlag, or else the entity itself.
/// Only active entities share, since the hitlag of one that is stowed or down never runs out.
fn top_of_hitlag_group(tick: &Tick, slot: usize) -> usize {
    let mut top = slot;
    for ancestor in joints::ancestry(tick.world, slot) {
        if !tick.world.entities[ancestor].active {
            break;
        }
        top = ancestor;
        if !SHARES_HITLAG.get(tick.memory(ancestor)) {
            break;
        }
    }
    top
}
