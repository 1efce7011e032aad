//! Hitboxes that meet each other, shots that are sent back, and blocks that are hit.

use glam::Vec2;

use super::memory::Target;
use super::{Combat, Strike, is_alive};
use crate::EventKind;
use crate::builtins::fields::{CLANKS_IN_AIR, DAMAGE_SCALE, FACING, ON_GROUND, OWNER, VELOCITY};
use crate::builtins::{Hook, HookDetails};
use crate::simulation::Tick;

fn clanks(tick: &Tick, strike: &Strike) -> bool {
    let memory = tick.fields(strike.slot);
    strike.hitbox.clank
        && !strike.hitbox.grab
        && (ON_GROUND.get(memory) || CLANKS_IN_AIR.get(memory))
}

impl Combat {
    /// A group that is stopped counts as having hit the other's entity, and so does not hit it.
    pub(super) fn clank(&mut self, tick: &mut Tick) {
        let strikes = &self.strikes;
        self.meetings.sort_by_key(|&(a, b)| {
            i64::from(strikes[a].hitbox.id) + i64::from(strikes[b].hitbox.id)
        });
        for (a, b) in self.meetings.iter().map(|&(a, b)| (&strikes[a], &strikes[b])) {
            let owner = |tick: &Tick, strike: &Strike| tick.world.handle(strike.slot);
            let spent = |tick: &Tick, x, y| tick.remembers(x, Target::Entity(owner(tick, y)));
            let able =
                clanks(tick, a) && clanks(tick, b) && !spent(tick, a, b) && !spent(tick, b, a);
            if !able || a.shape().contact(Vec2::ZERO, &b.shape()).is_none() {
                continue;
            }
            let rules = &tick.setup.config.rules;
            for (own, other) in [(a, b), (b, a)] {
                let (attacker, damage) = (owner(tick, other), other.hitbox.damage);
                if own.hitbox.damage - damage < rules.clank_margin {
                    tick.remember(own, Target::Entity(attacker));
                    tick.freeze(own.slot, rules.hitlag(damage, 1.0));
                    let details = HookDetails {
                        attacker,
                        damage,
                        hitbox_id: own.hitbox.id,
                        ..HookDetails::default()
                    };
                    self.news.push((owner(tick, own), Hook::Clank, details));
                }
            }
            tick.announce(a.slot, EventKind::Clank { position: a.centre.midpoint(b.centre) });
        }
    }

    /// Carries out each `reflect` of `on incoming`. Of two on one shot, the first counts.
    pub(super) fn reflect(&mut self, tick: &mut Tick) {
        for touch in &self.touches {
            let HookDetails { attacker, victim, reflect_damage_scale: Some(scale), .. } =
                touch.details
            else {
                continue;
            };
            let done = self.news.iter().any(|news| news.0 == attacker && news.1 == Hook::Reflected);
            if done || !is_alive(tick, attacker) || !is_alive(tick, victim) {
                continue;
            }
            let (shot, memory) = (touch.strike.slot, tick.memory(touch.strike.slot));
            FACING.set(memory, -FACING.get(memory));
            VELOCITY.set(memory, VELOCITY.get(memory) * Vec2::new(1.0, -1.0) + 0.0);
            DAMAGE_SCALE.set(memory, (DAMAGE_SCALE.get(memory) * scale).clamp(0.0, 1000.0));
            OWNER.set(memory, victim);
            tick.world.entities[shot].side = tick.world.entities[touch.victim].side;
            tick.world.struck.retain(|struck| struck.attacker != attacker);
            self.news.push((attacker, Hook::Reflected, HookDetails::default()));
            tick.announce(touch.victim, EventKind::Clank { position: touch.position });
        }
    }

    pub(super) fn break_blocks(&mut self, tick: &mut Tick) {
        let blocks = &tick.setup.config.stage.blocks;
        if blocks.is_empty() {
            return;
        }
        self.meetings.clear();
        for (index, strike) in self.strikes.iter().enumerate().filter(|s| !s.1.hitbox.grab) {
            let shape = strike.shape();
            tick.ground().pieces(shape.bounds(), |part| {
                let touches = |_: &u16| shape.contact(-part.offset, part.shape).is_some();
                self.meetings.extend(part.mount.block.filter(touches).map(|b| (index, b.into())));
            });
        }
        let strikes = &self.strikes;
        self.meetings.sort_by_key(|&(i, block)| (block, strikes[i].slot, strikes[i].hitbox.id));
        for &(strike, index) in &self.meetings {
            let (strike, block) = (&strikes[strike], index as u16);
            let health = tick.ground().block_health(block);
            // What breaks need not be remembered, so one swing can clear any number of blocks.
            let breaks = strike.hitbox.damage.ceil() >= health.into();
            let new = match breaks {
                true => health > 0 && !tick.remembers(strike, Target::Block(block)),
                false => tick.remember(strike, Target::Block(block)),
            };
            if new {
                tick.world.blocks[index].take(strike.hitbox.damage, &blocks[index]);
                let bounds = tick.ground().block_bounds(block);
                tick.announce(strike.slot, EventKind::BlockHit { bounds, broken: breaks });
            }
        }
    }
}
