//! Phase 5 of a tick: applying the damage, launch and hitlag of each hit.
//!
//! *Hitlag* briefly freezes both entities, and *hitstun* keeps a launched victim from acting. A
//! hitbox with `drag` launches nobody away: it pulls its victim in, and carries them along with the
//! attacker. *Wind* adds to its victim's launch, and does nothing else. A *slot* is an entity's
//! index in the world's pools.

use glam::Vec2;

use super::{Attack, Combat, Hit, MAX_DAMAGE, PendingHook, grabs, staling};
use crate::builtins::fields::{
    ARMOR, FACING, KNOCKBACK_SCALE, LAUNCH, ON_GROUND, PERCENT, POSITION, VELOCITY, WEIGHT,
    flip_by_facing,
};
use crate::builtins::{Hook, HookDetails};
use crate::bytecode::Word;
use crate::fair::{self, Culprit, Limit, attack, resistance};
use crate::hitbox::Multiplier;
use crate::modes::versus;
use crate::simulation::Tick;
use crate::{EventKind, Rules, movement};

/// The cap on each of a drag's two terms: the distance to the hitbox, in pixels, and the attacker's
/// velocity, in pixels a tick. The limit keeps a drag finite, whatever a script has done.
const MAX_DRAG_LENGTH: f32 = 256.0;

impl Combat {
    /// Applies the hits, which must be in order of victim, and queues their hooks.
    pub(super) fn apply_hits(&mut self, tick: &mut Tick) {
        if self.hits.is_empty() {
            return;
        }
        self.hits
            .retain_mut(|hit| attack::allows_hold(tick, hit) && attack::limit_damage(tick, hit));
        // Every launch is worked out before any is applied, since a drag reads its attacker's velocity.
        for hit in &mut self.hits {
            compute_launch(tick, hit, Armor::Counts);
            if !resistance::allows_armor(tick, hit) {
                compute_launch(tick, hit, Armor::Ignored);
            }
            attack::limit_launch(tick, hit);
            report_clamped_weight(tick, hit);
        }
        for hit in &self.hits {
            if hit.attack.hitbox.wind {
                versus::score_hit(tick, hit.attack.slot, hit.victim_slot, 0.0);
            } else {
                apply_hitlag(tick, hit);
                report_hit(tick, hit);
            }
            let hook = if hit.is_shielded { Hook::ShieldHit } else { Hook::Hit };
            self.pending_hooks.push(PendingHook::new(hit.details.attacker, hook, hit.details));
        }
        for hits in self.hits.chunk_by(|a, b| a.victim_slot == b.victim_slot) {
            if let Some(total) = merge_hits(hits.iter().filter(|hit| hit.is_shielded)) {
                self.pending_hooks.push(PendingHook::new(total.victim, Hook::ShieldHurt, total));
            }
            if let Some(total) = merge_hits(hits.iter().filter(|hit| !hit.is_shielded)) {
                damage_and_launch(tick, hits[0].victim_slot, &total);
                self.pending_hooks.push(PendingHook::new(total.victim, Hook::Hurt, total));
            }
            for hit in hits.iter().filter(|hit| hit.attack.hitbox.wind) {
                push_by_wind(tick, hit.victim_slot, hit.details.velocity);
            }
        }
        for hit in self.hits.drain(..) {
            attack::note_hit(tick, &hit);
        }
        // A launched entity has let go of any grab, so the other entity must now let go too.
        grabs::clear_broken_holds(tick.world);
    }
}

/// Whether a victim's `armor` and `knockback_scale` may weaken a hit.
#[derive(Clone, Copy)]
pub(super) enum Armor {
    Counts,
    Ignored,
}

impl Hit {
    /// Whether the hit could launch its victim. A hit on a shield launches nobody. Nor does a hit on
    /// the victim that the attacker has grabbed, so that a pummel keeps the hold.
    pub(crate) fn can_launch(&self, tick: &Tick) -> bool {
        let hitbox = &self.attack.hitbox;
        !self.is_shielded
            && tick.world.entities[self.attack.slot].holding != self.details.victim
            && (hitbox.wind || hitbox.multipliers.hitstun.get() > 0.0)
    }

    /// Returns the hit's knockback for its victim's percent and weight alone.
    pub(crate) fn knockback_before_defence(&self, tick: &Tick) -> f32 {
        let rules = &tick.setup.config.rules;
        let victim = tick.memory(self.victim_slot);
        let percent = PERCENT.get(victim).max(0.0);
        let weight = clamped_weight(rules, victim);
        rules.knockback(&self.attack.hitbox, self.details.damage, percent, weight)
    }
}

/// Returns an entity's weight, within the limits of fair play if that is on.
fn clamped_weight(rules: &Rules, memory: &[Word]) -> f32 {
    let weight = WEIGHT.get(memory).max(0.0);
    rules.fair_play.as_ref().map_or(weight, |clamps| clamps.weight.clamp(weight))
}

fn report_clamped_weight(tick: &mut Tick, hit: &Hit) {
    let victim = tick.memory(hit.victim_slot);
    if tick.setup.fighter_clamps(hit.victim_slot).is_some()
        && clamped_weight(&tick.setup.config.rules, victim) != WEIGHT.get(victim)
    {
        fair::report(tick, hit.victim_slot, Limit::Weight, Culprit::Unknown);
    }
}

/// Fills in the knockback, the hitstun and the launch velocity of a hit's details. The velocity is
/// to the right and up. All three stay 0 for a hit that does not launch.
pub(super) fn compute_launch(tick: &Tick, hit: &mut Hit, armor: Armor) {
    if !hit.can_launch(tick) {
        return;
    }
    let rules = &tick.setup.config.rules;
    let victim = tick.memory(hit.victim_slot);
    let scale = KNOCKBACK_SCALE.get(victim).max(0.0);
    let (scale, armor) = match armor {
        Armor::Counts => (scale, ARMOR.get(victim).max(0.0)),
        Armor::Ignored => (scale.max(1.0), 0.0),
    };
    let scaled_knockback = (hit.knockback_before_defence(tick) * scale).min(rules.max_knockback);
    let Hit { attack, details, .. } = hit;
    details.knockback = (scaled_knockback - armor).max(0.0);
    // Armor that absorbs all the knockback prevents hitstun. Otherwise even 0 knockback gives a
    // tick.
    if armor > 0.0 && details.knockback == 0.0 {
        return;
    }
    if !attack.hitbox.wind {
        details.hitstun =
            rules.hitstun(details.knockback * attack.hitbox.multipliers.hitstun.get());
    }

    let attacker = tick.memory(attack.slot);
    details.velocity = if attack.hitbox.drag {
        drag_velocity(rules, attack, attacker, victim)
    } else {
        let forward = rules.launch(details.knockback, attack.hitbox.angle, ON_GROUND.get(victim));
        forward * Vec2::new(launch_direction(attack, attacker, victim), 1.0)
    };
}

/// Returns the velocity that pulls a victim toward a dragging hitbox and along with its attacker,
/// in pixels a tick to the right and up. A grounded victim is never pulled into the floor.
fn drag_velocity(rules: &Rules, attack: &Attack, attacker: &[Word], victim: &[Word]) -> Vec2 {
    let to_hitbox = attack.centre - movement::bounds(victim).centre();
    let pull = to_hitbox.clamp_length_max(MAX_DRAG_LENGTH) * rules.drag;
    let attacker_velocity = flip_by_facing(attacker, VELOCITY.get(attacker));
    let velocity = attacker_velocity.clamp_length_max(MAX_DRAG_LENGTH) + pull;
    if ON_GROUND.get(victim) { velocity.with_y(velocity.y.max(0.0)) } else { velocity }
}

/// Returns the way that a launch at angle 0 goes: 1 for right, and -1 for left. That is the way
/// that the attacker faces or, for an `outward` hitbox, the side that the victim is on.
fn launch_direction(attack: &Attack, attacker: &[Word], victim: &[Word]) -> f32 {
    let offset = movement::bounds(victim).centre().x - POSITION.get(attacker).x;
    if attack.hitbox.outward && offset != 0.0 { offset.signum() } else { FACING.get(attacker) }
}

fn apply_hitlag(tick: &mut Tick, hit: &Hit) {
    let ticks = tick.setup.config.rules.hitlag(hit.details.damage, hit.attack.hitbox.hitlag);
    tick.apply_hitlag(hit.victim_slot, ticks);
    // The attacker may have been removed since the hit was found, as by an `incoming` hook.
    if tick.world.is_alive(hit.details.attacker) {
        tick.apply_hitlag(hit.attack.slot, ticks);
    }
}

/// Emits a hit's event. A hit that was not shielded also counts toward the score, and toward
/// staling, which weakens a move that lands often.
fn report_hit(tick: &mut Tick, hit: &Hit) {
    let HookDetails { attacker, damage, knockback, hitstun, .. } = hit.details;
    let position = hit.details.point;
    let event = if hit.is_shielded {
        EventKind::Shielded { attacker, position, damage }
    } else {
        staling::record_landed_move(tick, hit.attack.slot);
        versus::score_hit(tick, hit.attack.slot, hit.victim_slot, damage);
        EventKind::Hit {
            attacker,
            position,
            damage,
            knockback,
            hitstun,
            attacker_kind: tick.world.slots[hit.attack.slot].kind,
            sound: hit.attack.hitbox.effects.sound.if_named(),
            particle: hit.attack.hitbox.effects.particle.if_named(),
        }
    };
    tick.emit(hit.victim_slot, event);
}

/// Merges the hits on one victim. Their damage adds up, and everything else comes from the strongest.
///
/// Among equally strong hits, the first counts. [`Combat::keep_new_hits`] sorted them by the
/// attacker's slot, and slots are in order of spawn point, so the earliest spawn point wins. Throws
/// come last.
fn merge_hits<'a>(hits: impl Iterator<Item = &'a Hit>) -> Option<HookDetails> {
    hits.map(|hit| hit.details).reduce(|a, b| {
        // Wind counts as weaker than any hit.
        let strength = |hit: &HookDetails| (!hit.hitbox.wind, hit.knockback, hit.hitstun);
        let stronger = if strength(&b) > strength(&a) { b } else { a };
        let mut total = HookDetails { damage: (a.damage + b.damage).min(MAX_DAMAGE), ..stronger };
        // Each hit wears a shield by its own multiplier, so the total's is their weighted mean.
        let wear = |hit: &HookDetails| hit.damage * hit.hitbox.multipliers.shield_damage.get();
        if total.damage > 0.0 {
            let mean = (wear(&a) + wear(&b)) / (a.damage + b.damage);
            total.hitbox.multipliers.shield_damage = Multiplier::new(mean);
        }
        total
    })
}

/// Adds a hit's damage to its victim, and launches the victim if the hit has any hitstun.
fn damage_and_launch(tick: &mut Tick, victim_slot: usize, details: &HookDetails) {
    let memory = tick.memory_mut(victim_slot);
    PERCENT.set(memory, (PERCENT.get(memory).max(0.0) + details.damage).min(MAX_DAMAGE));
    if details.hitstun > 0 {
        VELOCITY.set(memory, Vec2::ZERO);
        // Adding 0 turns -0 into 0, since traces and hashes tell the two apart.
        LAUNCH.set(memory, flip_by_facing(memory, details.velocity) + 0.0);
        tick.world.entities[victim_slot].release_ledge_and_holds();
    }
}

/// Speeds a victim up along the wind, but to no more than the wind's own speed, so that a windbox
/// that hits on every tick gives a steady push. `wind` is in pixels a tick, to the right and up.
fn push_by_wind(tick: &mut Tick, victim_slot: usize, wind: Vec2) {
    let victim = &tick.world.entities[victim_slot];
    // Neither of these moves, so the push would be stored up until it lets go.
    if victim.ledge.is_some() || victim.is_held() {
        return;
    }
    let memory = tick.memory_mut(victim_slot);
    let launch = flip_by_facing(memory, LAUNCH.get(memory));
    let direction = wind.normalize_or_zero();
    let shortfall = (wind.length() - launch.dot(direction)).max(0.0).min(wind.length());
    // Adding 0 turns -0 into 0, since traces and hashes tell the two apart.
    LAUNCH.set(memory, flip_by_facing(memory, launch + direction * shortfall) + 0.0);
}
