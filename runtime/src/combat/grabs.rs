//! Grabs, holds and throws.
//!
//! A hold is two handles, one in each entity. A script can only drop its own, and the engine then
//! drops the other. So whatever ends a hold, nobody is left in it.

use glam::Vec2;

use super::memory::Target;
use super::{Combat, Strike, Touch, is_alive};
use crate::builtins::Hook;
use crate::builtins::fields::{GRIPS, LAUNCH, POSITION, VELOCITY};
use crate::hitbox::Hitbox;
use crate::simulation::Tick;
use crate::{Handle, movement};

/// A `throw` that is waiting for phase 5.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Throw {
    pub(crate) holder: Handle,
    pub(crate) victim: Handle,
    pub(crate) hitbox: Hitbox,
}

/// Ends the holds of those whose scripts, having run on this tick, have not kept `grips` set.
pub(crate) fn loosen(tick: &mut Tick) {
    for slot in 0..tick.world.entities.len() {
        let entity = &tick.world.entities[slot];
        if entity.holding != Handle::NONE && !entity.frozen && !GRIPS.get(tick.fields(slot)) {
            tick.world.entities[slot].holding = Handle::NONE;
        }
    }
    reconcile(tick);
}

/// Drops each half of a hold whose other half is gone.
pub(crate) fn reconcile(tick: &mut Tick) {
    let world = &mut *tick.world;
    for slot in 0..world.entities.len() {
        let (own, entity) = (world.handle(slot), &world.entities[slot]);
        let other = |handle: Handle| handle.resolve(&world.slots).map(|slot| &world.entities[slot]);
        let holds = other(entity.holding).is_some_and(|victim| victim.held_by == own);
        let is_held = other(entity.held_by).is_some_and(|holder| holder.holding == own);
        if !holds {
            world.entities[slot].holding = Handle::NONE;
        }
        if !is_held {
            world.entities[slot].held_by = Handle::NONE;
        }
    }
}

impl Combat {
    /// A throw is a hit that cannot miss.
    pub(super) fn add_throws(&mut self, tick: &mut Tick) {
        for &Throw { holder, victim, hitbox } in &tick.scratch.pending_throws {
            let slots = &tick.world.slots;
            if let (Some(holder), Some(victim)) = (holder.resolve(slots), victim.resolve(slots)) {
                let position = movement::bounds(tick.fields(victim)).centre();
                let touch = Touch::new(tick, Strike::new(tick, holder, hitbox), victim, position);
                let place = self.touches.partition_point(|other| other.victim <= victim);
                self.touches.insert(place, touch);
            }
        }
        tick.scratch.pending_throws.clear();
    }

    /// A hit on either party beats a grab, and so does a grab on the grabber, and a wall
    /// between the two. Of the rest, the nearest takes hold, and a true tie goes by spawn point.
    pub(super) fn apply_grabs(&mut self, tick: &mut Tick) {
        let distance = |grab: &Touch| {
            let [a, b] =
                [grab.strike.slot, grab.victim].map(|slot| POSITION.get(tick.fields(slot)));
            a.distance_squared(b)
        };
        self.grabs.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        for &Touch { strike, victim, details, .. } in &self.grabs {
            let launched = |handle: Handle| {
                self.news.iter().any(|n| n.0 == handle && n.1 == Hook::Hurt && n.2.hitstun > 0)
            };
            let [holder, prey] = [strike.slot, victim].map(|slot| &tick.world.entities[slot]);
            let free = [holder.holding, holder.held_by, prey.held_by] == [Handle::NONE; 3]
                && [details.attacker, details.victim]
                    .iter()
                    .all(|&h| is_alive(tick, h) && !launched(h))
                && self.grabs.iter().all(|other| other.victim != strike.slot)
                && !movement::are_walled_apart(tick, strike.slot, victim);
            if free && tick.remember(&strike, Target::Entity(details.victim)) {
                let prey = &mut tick.world.entities[victim];
                prey.release_ledge_and_holds();
                prey.held_by = details.attacker;
                tick.world.entities[strike.slot].holding = details.victim;
                VELOCITY.set(tick.memory(victim), Vec2::ZERO);
                LAUNCH.set(tick.memory(victim), Vec2::ZERO);
                self.news.push((details.attacker, Hook::Grab, details));
                self.news.push((details.victim, Hook::Grabbed, details));
            }
        }
        self.grabs.clear();
    }
}
