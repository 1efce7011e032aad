//! Phase 5: damage, launch and hitlag.

use glam::Vec2;

use super::strikes::MAX_DAMAGE;
use super::{Combat, Touch, grabs, staling};
use crate::builtins::fields::*;
use crate::builtins::{Hook, HookDetails};
use crate::modes::versus;
use crate::simulation::Tick;
use crate::{EventKind, movement};

impl Combat {
    /// Touches are in order of victim.
    pub(super) fn apply_touches(&mut self, tick: &mut Tick) {
        if self.touches.is_empty() {
            return;
        }
        // Every launch is worked out before any is applied, since a drag reads its attacker's speed.
        self.touches.iter_mut().for_each(|touch| weigh(tick, touch));
        for touch in &self.touches {
            let HookDetails { attacker, damage, knockback, hitstun, .. } = touch.details;
            let (position, rules) = (touch.position, &tick.setup.config.rules);
            let hitlag = rules.hitlag(damage, touch.strike.hitbox.hitlag);
            tick.freeze(touch.victim, hitlag);
            if super::is_alive(tick, attacker) {
                tick.freeze(touch.strike.slot, hitlag);
            }
            if touch.shielded {
                tick.announce(touch.victim, EventKind::Shielded { attacker, position, damage });
                self.news.push((attacker, Hook::ShieldHit, touch.details));
            } else {
                staling::note_landed(tick, touch.strike.slot);
                versus::note_hit(tick, touch.strike.slot, touch.victim, damage);
                tick.announce(
                    touch.victim,
                    EventKind::Hit { attacker, position, damage, knockback, hitstun },
                );
                self.news.push((attacker, Hook::Hit, touch.details));
            }
        }
        for touches in self.touches.chunk_by(|a, b| a.victim == b.victim) {
            if let Some(all) = as_one(touches.iter().filter(|touch| touch.shielded)) {
                self.news.push((all.victim, Hook::ShieldHurt, all));
            }
            if let Some(all) = as_one(touches.iter().filter(|touch| !touch.shielded)) {
                hurt(tick, touches[0].victim, &all);
                self.news.push((all.victim, Hook::Hurt, all));
            }
        }
        self.touches.clear();
        grabs::reconcile(tick);
    }
}

/// Fills in a touch's knockback and hitstun, and its launch as `speed`.
fn weigh(tick: &Tick, Touch { strike, victim, shielded, details, .. }: &mut Touch) {
    // A holder's own hits only do damage, so that a pummel keeps the hold.
    let (entities, hitbox) = (&tick.world.entities, &strike.hitbox);
    if *shielded || entities[strike.slot].holding == details.victim {
        return;
    }
    let (rules, memory) = (&tick.setup.config.rules, tick.fields(*victim));
    let (percent, weight) = (PERCENT.get(memory).max(0.0), WEIGHT.get(memory).max(0.0));
    let weight = rules.fair_play.map_or(weight, |clamps| clamps.weight.clamp(weight));
    let armor = ARMOR.get(memory).max(0.0);
    let knockback = rules.knockback(hitbox, details.damage, percent, weight);
    let scaled = (knockback * KNOCKBACK_SCALE.get(memory).max(0.0)).min(rules.max_knockback);
    details.knockback = (scaled - armor).max(0.0);
    if armor > 0.0 && details.knockback == 0.0 {
        return;
    }
    details.hitstun = rules.hitstun(details.knockback);

    let (attacker, middle) = (tick.fields(strike.slot), movement::bounds(memory).centre());
    details.velocity = if hitbox.drag {
        let pull = (strike.centre - middle).clamp_length_max(MAX_PULL) * rules.drag;
        let speed =
            flip_by_facing(attacker, VELOCITY.get(attacker)).clamp_length_max(MAX_PULL) + pull;
        if ON_GROUND.get(memory) { speed.with_y(speed.y.max(0.0)) } else { speed }
    } else {
        let apart = middle.x - POSITION.get(attacker).x;
        let side =
            if hitbox.outward && apart != 0.0 { apart.signum() } else { FACING.get(attacker) };
        rules.launch(details.knockback, hitbox.angle, ON_GROUND.get(memory)) * Vec2::new(side, 1.0)
    };
}

/// Pixels. It keeps a drag finite, whatever a script has done.
const MAX_PULL: f32 = 256.0;

/// Damage adds up, and the strongest hit speaks for all. Of equals, that is the first by spawn point.
fn as_one<'a>(touches: impl Iterator<Item = &'a Touch>) -> Option<HookDetails> {
    touches.map(|touch| touch.details).reduce(|a, b| {
        let stronger = if (b.knockback, b.hitstun) > (a.knockback, a.hitstun) { b } else { a };
        HookDetails { damage: (a.damage + b.damage).min(MAX_DAMAGE), ..stronger }
    })
}

fn hurt(tick: &mut Tick, victim: usize, hit: &HookDetails) {
    let memory = tick.memory(victim);
    PERCENT.set(memory, (PERCENT.get(memory).max(0.0) + hit.damage).min(MAX_DAMAGE));
    if hit.hitstun > 0 {
        VELOCITY.set(memory, Vec2::ZERO);
        LAUNCH.set(memory, flip_by_facing(memory, hit.velocity) + 0.0);
        tick.world.entities[victim].release_ledge_and_holds();
    }
}
