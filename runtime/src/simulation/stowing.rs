//! `stow` and `unstow`, which take an entity out of play and put it back.
//!
//! A stowed entity keeps its slot and its memory, but is not active. It is attached to its keeper, so
//! it goes when the keeper does, and nobody else can take it.

use glam::Vec2;

use super::Tick;
use crate::builtins::fields::{FACING, LAUNCH, ON_GROUND, OWNER, POSITION, flip_by_facing};
use crate::builtins::{Hook, HookDetails};
use crate::fair::reach;
use crate::{Handle, combat, joints, limits, movement};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Stowing {
    Take,
    /// `offset` is forward and up from the keeper's feet.
    PutBack {
        offset: Vec2,
    },
}

/// A call of `stow` or `unstow` that waits for the end of its phase.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StowRequest {
    pub(crate) keeper_slot: usize,
    pub(crate) target: Handle,
    pub(crate) stowing: Stowing,
}

/// Carries out the requests so far. Of two keepers who take one entity together, the one with the
/// earlier spawn point gets it. The hooks that this runs may queue more requests.
pub(super) fn apply_requests(tick: &mut Tick) {
    let count = tick.scratch.pending_stows.len();
    for index in 0..count {
        let StowRequest { keeper_slot, target, stowing } = tick.scratch.pending_stows[index];
        let Some(slot) = target.resolve(&tick.world.slots) else { continue };
        match stowing {
            Stowing::Take => take(tick, keeper_slot, slot),
            Stowing::PutBack { offset } => put_back(tick, keeper_slot, slot, offset),
        }
    }
    tick.scratch.pending_stows.drain(..count);
}

fn take(tick: &mut Tick, keeper_slot: usize, slot: usize) {
    let keepers_chain = || joints::ancestry(tick.world, keeper_slot);
    let is_possible = !joints::is_attached(tick.world, slot)
        && keepers_chain().all(|ancestor| ancestor != slot)
        && keepers_chain().count() < limits::CHAIN_DEPTH;
    if !is_possible || !reach::allows_touch(tick, keeper_slot, slot) {
        return;
    }
    let keeper = tick.world.handle(keeper_slot);
    let joint = &mut tick.world.optional.joints[slot];
    joint.parent = keeper;
    joint.is_stowed = true;
    tick.world.entities[slot].release_ledge_and_holds();
    update_family(tick, slot, keeper_slot);
}

fn put_back(tick: &mut Tick, keeper_slot: usize, slot: usize, offset: Vec2) {
    let keeper = tick.world.handle(keeper_slot);
    let joint = &mut tick.world.optional.joints[slot];
    if !joint.is_stowed || joint.parent != keeper {
        return;
    }
    joint.parent = Handle::NONE;
    joint.is_stowed = false;
    joint.carrier_position = None;
    update_family(tick, slot, keeper_slot);
    reach::inherit_anchor(&mut tick.world.optional, slot, keeper_slot);
    combat::forget_attacker(tick.world, tick.world.handle(slot));

    let keeper_memory = tick.memory(keeper_slot);
    let position = POSITION.get(keeper_memory);
    let facing = FACING.get(keeper_memory);
    let offset = flip_by_facing(keeper_memory, offset);
    let revision = tick.setup.config.revision;
    let mover = tick.mover(slot);
    POSITION.set(mover.memory, position);
    FACING.set(mover.memory, facing);
    LAUNCH.set(mover.memory, Vec2::ZERO);
    ON_GROUND.set(mover.memory, false);
    OWNER.set(mover.memory, keeper);
    mover.entity.ground_contact = Default::default();
    mover.entity.displacement = Vec2::ZERO;
    mover.entity.hitlag = 0;
    tick.run_charged_move(slot, |tick| {
        let mover = tick.mover(slot);
        movement::place_spawned(mover.terrain, mover.memory, offset, revision);
    });

    tick.take_snapshot();
    tick.run_hook(slot, Hook::Reflected, HookDetails::default());
}

/// Moves an entity and all that is attached to it to the keeper's side, and in or out of play.
fn update_family(tick: &mut Tick, top_slot: usize, keeper_slot: usize) {
    let side = tick.world.entities[keeper_slot].side;
    for slot in 0..tick.world.entities.len() {
        if joints::ancestry(tick.world, slot).any(|ancestor| ancestor == top_slot) {
            let is_stowed = joints::is_stowed(tick.world, slot);
            let entity = &mut tick.world.entities[slot];
            entity.active = !is_stowed;
            entity.side = side;
            tick.scratch.lingering_hitboxes.retain(|hitbox| hitbox.slot != slot);
        }
    }
}
