//! What each swing of a hitbox group has already hit.

use super::Strike;
use crate::Handle;
use crate::simulation::Tick;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Entity(Handle),
    Block(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Struck {
    pub(super) attacker: Handle,
    target: Target,
    group: u8,
    swing: u16,
    /// Ticks until it may hit again, or 0 for never.
    rehit: u8,
}

impl Tick<'_> {
    pub(super) fn remembers(&self, strike: &Strike, target: Target) -> bool {
        let key =
            (self.world.handle(strike.slot), target, strike.hitbox.group, strike.hitbox.swing);
        self.world.struck.iter().any(|s| (s.attacker, s.target, s.group, s.swing) == key)
    }

    /// False if it was known already, or if there is no room. Then the hit must miss.
    pub(super) fn remember(&mut self, strike: &Strike, target: Target) -> bool {
        let room = self.world.struck.len() < self.setup.struck_capacity();
        let new = room && !self.remembers(strike, target);
        let (attacker, hitbox) = (self.world.handle(strike.slot), &strike.hitbox);
        let (group, swing, rehit) = (hitbox.group, hitbox.swing, hitbox.rehit);
        self.world.struck.extend(new.then_some(Struck { attacker, target, group, swing, rehit }));
        new
    }
}

/// A rehit rate does not count the attacker's hitlag.
pub(super) fn count_down(tick: &mut Tick) {
    let world = &mut *tick.world;
    world.struck.retain_mut(|struck| {
        let attacker = struck.attacker.resolve(&world.slots).map(|slot| &world.entities[slot]);
        let counts = struck.rehit > 0 && attacker.is_some_and(|attacker| !attacker.frozen);
        struck.rehit -= u8::from(counts);
        !counts || struck.rehit > 0
    });
}

pub(super) fn forget_finished_swings(tick: &mut Tick) {
    let world = &mut *tick.world;
    world.struck.retain(|struck| {
        let attacker = struck.attacker.resolve(&world.slots).map(|slot| &world.entities[slot]);
        attacker.is_some_and(|a| a.hitboxes.swings[usize::from(struck.group)] == struck.swing)
            && match struck.target {
                Target::Entity(victim) => victim.resolve(&world.slots).is_some(),
                Target::Block(block) => world.blocks[usize::from(block)].health() > 0,
            }
    });
}
