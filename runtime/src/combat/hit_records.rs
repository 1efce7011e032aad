//! The record of what each swing of a hitbox group has hit, so that a swing hits each target once.
//!
//! A *swing* is one use of a group. It ends when the group forgets its victims, as at
//! `clear_hitboxes`.

use super::Attack;
use crate::simulation::Tick;
use crate::{Handle, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Entity(Handle),
    /// An index into the stage's blocks.
    Block(u16),
}

/// A target that one swing of one hitbox group has hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HitRecord {
    attacker: Handle,
    target: Target,
    group: u8,
    swing: u16,
    /// The ticks until the swing may hit the target again, or 0 if it never may.
    rehit_ticks: u8,
}

/// Whether an attack's swing has already hit a target.
pub(super) fn has_hit(world: &World, attack: &Attack, target: Target) -> bool {
    let attacker = world.handle(attack.slot);
    world.hit_records.iter().any(|record| {
        record.attacker == attacker
            && record.target == target
            && record.group == attack.hitbox.group
            && record.swing == attack.hitbox.swing
    })
}

/// Records that an attack's swing has hit a target. Returns false if that is already recorded, or if
/// the pool of records is full. In either case the hit must miss.
pub(super) fn try_record_hit(tick: &mut Tick, attack: &Attack, target: Target) -> bool {
    if !has_room(tick, attack.slot) || has_hit(tick.world, attack, target) {
        return false;
    }
    tick.world.hit_records.push(HitRecord {
        attacker: tick.world.handle(attack.slot),
        target,
        group: attack.hitbox.group,
        swing: attack.hitbox.swing,
        rehit_ticks: attack.hitbox.rehit,
    });
    true
}

/// Whether the pool has room for another record of an entity's. Half of the pool is kept in equal
/// shares for the participants, so that nobody can make an opponent's hits miss by filling it.
fn has_room(tick: &Tick, slot: usize) -> bool {
    let records = &tick.world.hit_records;
    let capacity = tick.setup.max_hit_records();
    if records.len() < capacity / 2 || !tick.setup.config.revision.players_share_a_work_budget() {
        return records.len() < capacity;
    }
    let participant = tick.setup.player_of_slot(slot);
    let own_records = records
        .iter()
        .filter(|record| tick.setup.player_of_slot(record.attacker.next_slot() - 1) == participant);
    own_records.count() < capacity / 2 / tick.setup.participants.len()
}

/// Drops all of an attacker's records, so that it can hit the same targets again.
pub(crate) fn forget_attacker(world: &mut World, attacker: Handle) {
    world.hit_records.retain(|record| record.attacker != attacker);
}

/// Counts down the rehit timers, and drops the records whose time is up. A timer stops while its
/// attacker is paused, as in hitlag.
pub(super) fn count_down_rehits(world: &mut World) {
    world.hit_records.retain_mut(|record| {
        let Some(slot) = record.attacker.resolve(&world.slots) else { return true };
        if record.rehit_ticks == 0 || world.entities[slot].is_paused() {
            return true;
        }
        record.rehit_ticks -= 1;
        record.rehit_ticks > 0
    });
}

/// Drops the records whose swing is over, and those whose attacker or target is gone.
pub(super) fn forget_finished_swings(world: &mut World) {
    world.hit_records.retain(|record| {
        let Some(slot) = record.attacker.resolve(&world.slots) else { return false };
        let current_swing = world.entities[slot].hitboxes.swings[usize::from(record.group)];
        let target_exists = match record.target {
            Target::Entity(victim) => victim.resolve(&world.slots).is_some(),
            Target::Block(block) => world.blocks[usize::from(block)].health() > 0,
        };
        current_swing == record.swing && target_exists
    });
}
