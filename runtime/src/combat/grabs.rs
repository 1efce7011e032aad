//! Grabs, holds and throws.
//!
//! A hold is two handles, one in each entity. A script can drop only its own handle, and the engine
//! then drops the other. So whatever ends a hold, neither entity is left in it.

use glam::Vec2;

use super::hit_records::{self, Target};
use super::{Attack, Combat, Hit, PendingHook};
use crate::builtins::Hook;
use crate::builtins::fields::{GRIPS, LAUNCH, POSITION, VELOCITY};
use crate::hitbox::Hitbox;
use crate::simulation::Tick;
use crate::{Handle, World, fair, movement};

/// A call of `throw` that is waiting for phase 5 of the tick, in which hits are applied.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Throw {
    pub(crate) holder: Handle,
    pub(crate) victim: Handle,
    pub(crate) hitbox: Hitbox,
}

/// Ends the hold of each holder whose script has run on this tick and has not kept `grips` set.
pub(crate) fn release_dropped_grips(tick: &mut Tick) {
    for slot in 0..tick.world.entities.len() {
        let entity = &tick.world.entities[slot];
        if entity.holding != Handle::NONE && !entity.is_paused() && !GRIPS.get(tick.memory(slot)) {
            tick.world.entities[slot].holding = Handle::NONE;
        }
    }
    clear_broken_holds(tick.world);
}

/// Drops each half of a hold whose other half is gone.
pub(crate) fn clear_broken_holds(world: &mut World) {
    for slot in 0..world.entities.len() {
        let handle = world.handle(slot);
        let entity = &world.entities[slot];
        let is_holding =
            world.entity(entity.holding).is_some_and(|victim| victim.held_by == handle);
        let is_held = world.entity(entity.held_by).is_some_and(|holder| holder.holding == handle);
        if !is_holding {
            world.entities[slot].holding = Handle::NONE;
        }
        if !is_held {
            world.entities[slot].held_by = Handle::NONE;
        }
    }
}

impl Combat {
    /// Turns each pending throw into a hit that cannot miss, keeping the hits in order of victim.
    pub(super) fn add_throws(&mut self, tick: &mut Tick) {
        for index in 0..tick.scratch.pending_throws.len() {
            let throw = tick.scratch.pending_throws[index];
            let Some(holder_slot) = throw.holder.resolve(&tick.world.slots) else { continue };
            let Some(victim_slot) = throw.victim.resolve(&tick.world.slots) else { continue };
            let attack = Attack::new(tick, holder_slot, throw.hitbox);
            attack.report_clamp(tick);
            self.throws.push(attack);
            let position = movement::bounds(tick.memory(victim_slot)).centre();
            let index = self.hits.partition_point(|hit| hit.victim_slot <= victim_slot);
            self.hits.insert(index, Hit::new(tick, attack, victim_slot, position));
        }
        tick.scratch.pending_throws.clear();
    }

    /// Starts a hold for each grab that succeeds. Among grabs that compete, the nearest wins, and an
    /// exact tie goes by spawn point.
    pub(super) fn apply_grabs(&mut self, tick: &mut Tick) {
        // The sort is stable, and the grabs arrive in order of slot, which is that of spawn point.
        self.grabs.sort_by(|a, b| distance_squared(tick, a).total_cmp(&distance_squared(tick, b)));
        for grab in &self.grabs {
            let details = grab.details;
            if self.can_take_hold(tick, grab)
                && fair::attack::allows_hold(tick, grab)
                && hit_records::try_record_hit(tick, &grab.attack, Target::Entity(details.victim))
            {
                start_hold(tick, grab);
                self.pending_hooks.push(PendingHook::new(details.attacker, Hook::Grab, details));
                self.pending_hooks.push(PendingHook::new(details.victim, Hook::Grabbed, details));
            }
        }
        self.grabs.clear();
    }

    /// Whether a grab succeeds. It is beaten by a launch of either entity, by a grab on the grabber,
    /// and by a wall between the two.
    fn can_take_hold(&self, tick: &Tick, grab: &Hit) -> bool {
        let grabber_slot = grab.attack.slot;
        let grabber = &tick.world.entities[grabber_slot];
        let victim = &tick.world.entities[grab.victim_slot];
        let is_available = |entity| tick.world.is_alive(entity) && !self.was_launched(entity);
        grabber.holding == Handle::NONE
            && !grabber.is_held()
            && !victim.is_held()
            && is_available(grab.details.attacker)
            && is_available(grab.details.victim)
            && self.grabs.iter().all(|other| other.victim_slot != grabber_slot)
            && !movement::is_wall_between(tick, grabber_slot, grab.victim_slot)
    }

    /// Whether the hits that have just been applied put an entity in hitstun.
    fn was_launched(&self, entity: Handle) -> bool {
        let mut hooks = self.pending_hooks.iter();
        hooks.any(|pending| pending.is_for(entity, Hook::Hurt) && pending.details.hitstun > 0)
    }
}

/// Returns the squared distance between the feet of a grab's two entities.
fn distance_squared(tick: &Tick, grab: &Hit) -> f32 {
    let grabber_position = POSITION.get(tick.memory(grab.attack.slot));
    grabber_position.distance_squared(POSITION.get(tick.memory(grab.victim_slot)))
}

fn start_hold(tick: &mut Tick, grab: &Hit) {
    let victim = &mut tick.world.entities[grab.victim_slot];
    victim.release_ledge_and_holds();
    victim.held_by = grab.details.attacker;
    tick.world.entities[grab.attack.slot].holding = grab.details.victim;

    let victim_memory = tick.memory_mut(grab.victim_slot);
    VELOCITY.set(victim_memory, Vec2::ZERO);
    LAUNCH.set(victim_memory, Vec2::ZERO);
}
