//! Phase 5: damage, launch and hitlag.

use glam::Vec2;

use super::{Combat, Hit, Touch};
use crate::EventKind;
use crate::builtins::fields::{ARMOR, FACING, ON_GROUND, PERCENT, VELOCITY, WEIGHT};
use crate::simulation::Tick;

const MAX_PERCENT: f32 = 999.0;

impl Combat {
    pub(super) fn apply_touches(&mut self, tick: &mut Tick) {
        self.hurts.clear();
        for touches in self.touches.chunk_by_mut(|a, b| a.victim == b.victim) {
            self.hurts.push((touches[0].victim, hurt(tick, touches)));
        }
    }
}

/// Applies all of this tick's hits on one victim: damage adds up, and the strongest launches.
fn hurt(tick: &mut Tick, touches: &mut [Touch]) -> Hit {
    let (rules, victim) = (&tick.setup.config.rules, touches[0].victim);
    let memory = tick.memory(victim);
    let (percent, weight) = (PERCENT.get(memory).max(0.0), WEIGHT.get(memory).max(0.0));
    let armor = ARMOR.get(memory).max(0.0);

    for Touch { strike, position, hit, .. } in touches.iter_mut() {
        hit.knockback = (rules.knockback(&strike.hitbox, percent, weight) - armor).max(0.0);
        let absorbed = armor > 0.0 && hit.knockback == 0.0;
        hit.hitstun = if absorbed { 0 } else { rules.hitstun(hit.knockback) };
        for slot in [victim, strike.slot] {
            let entity = &mut tick.world.entities[slot];
            entity.hitlag = entity.hitlag.max(rules.hitlag(&strike.hitbox));
        }
        let Hit { attacker, damage, knockback, .. } = *hit;
        let event = EventKind::Hit { attacker, position: *position, damage, knockback };
        tick.machine(victim).announce(event);
    }

    // Touches are in order of spawn point, and the first wins a tie.
    let stronger = |a: Touch, b: Touch| if b.hit.knockback > a.hit.knockback { b } else { a };
    let strongest = touches.iter().copied().fold(touches[0], stronger);
    let damage: f32 = touches.iter().map(|touch| touch.hit.damage).sum();
    let facing = FACING.get(tick.memory(strongest.strike.slot));
    let memory = tick.memory(victim);
    PERCENT.set(memory, (percent + damage).min(MAX_PERCENT));
    if strongest.hit.hitstun > 0 {
        let (angle, grounded) = (strongest.strike.hitbox.angle, ON_GROUND.get(memory));
        let launch = rules.launch(strongest.hit.knockback, angle, grounded);
        VELOCITY.set(memory, Vec2::ZERO);
        tick.world.entities[victim].launch = launch * Vec2::new(facing, 1.0);
    }
    Hit { damage: damage.min(MAX_PERCENT), ..strongest.hit }
}
