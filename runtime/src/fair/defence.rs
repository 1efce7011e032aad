//! Limits on how a fighter avoids harm: protection, resistance and healing.
//!
//! *Protection* is time in which the fighter cannot be hit, grabbed or launched. *Resistance* is
//! cancelling or weakening a hit that has touched it, as a counter or armor does.

use glam::Vec2;

use super::attack::Rivals;
use super::{Culprit, Limit, report};
use crate::builtins::HookDetails;
use crate::builtins::fields::{ARMOR, GRABBABLE, KNOCKBACK_SCALE, PERCENT};
use crate::collision::Shape;
use crate::combat::Hit;
use crate::simulation::Tick;
use crate::{Button, Capsule, EntityView, joints};

/// A fighter with this much armor, or with this `knockback_scale` or less, counts as protected.
const PROTECTING_ARMOR: f32 = 80.0;
const PROTECTING_KNOCKBACK_SCALE: f32 = 0.5;
/// The share of a tick of protection that a shield alone counts for, since a grab still beats it.
const SHIELD_PROTECTION: f32 = 0.8;
/// Protection counts this many times over while the fighter is in no move, and so free to attack.
const IDLE_PROTECTION: f32 = 2.0;
/// A hurtbox that is more than this many pixels from the fighter's body does not count.
const HURTBOX_MARGIN: f32 = 8.0;

/// Resisting a whole hit costs its knockback, within this range.
const LEAST_RESISTANCE_COST: f32 = 50.0;
const MOST_RESISTANCE_COST: f32 = 100.0;
/// Resistance costs this many times as much when the fighter has risked no move of its own for it.
const PASSIVE_FACTOR: f32 = 4.0;
/// A reflector or an absorber may be held for as long as shots keep coming, so shots cost little.
const PROJECTILE_FACTOR: f32 = 0.1;
/// Hits that are resisted within this many ticks of the first cost only as much as the dearest.
const RESISTANCE_TICKS: u8 = 30;
/// This much of each hit's knockback is free to resist, so that a heavyweight can shrug off jabs.
const FREE_ARMOR: f32 = 20.0;
/// This share of a hit's knockback is free to resist while the player holds down, as in a crouch cancel.
const CROUCH_SHARE: f32 = 0.35;
/// Each point of damage of a cancelled projectile gives back this much healing, for absorbers.
const ABSORBED_HEALING: f32 = 2.0;

/// Counts this tick against each fighter that is protected, and exposes those that have no time left.
pub(crate) fn limit_protection(tick: &mut Tick) {
    let Some(limits) = &tick.setup.outcome_limits else { return };
    for (player, participant) in tick.setup.players().iter().enumerate() {
        let slot = participant.fighter_slot;
        let state = &tick.world.optional.fair_play;
        // A rival's status or `freeze` may be what keeps the fighter protected.
        let is_free = state.fighters[player].respawn_grace_ticks > 0
            || state.is_under_status(player)
            || tick.view(slot).is_frozen();
        let is_charged = tick.world.entities[slot].active && !is_free;
        let charge = if is_charged { protection(tick.view(slot)) } else { 0.0 };
        let fighter = &mut tick.world.optional.fair_play.fighters[player];
        fighter.is_exposed =
            charge > 0.0 && !fighter.protection.take_all(limits.protection, charge);
        if fighter.is_exposed {
            report(tick, slot, Limit::Protection, Culprit::Unknown);
        }
    }
}

/// Returns how many ticks of protection this tick counts for.
fn protection(fighter: EntityView) -> f32 {
    let memory = fighter.memory();
    let is_protected = ARMOR.get(memory) >= PROTECTING_ARMOR
        || KNOCKBACK_SCALE.get(memory) <= PROTECTING_KNOCKBACK_SCALE
        || !fighter.hurtboxes().any(|hurtbox| is_on_body(hurtbox, fighter));
    match fighter.shield() {
        _ if is_protected && !is_in_move(fighter) => IDLE_PROTECTION,
        _ if is_protected || !GRABBABLE.get(memory) => 1.0,
        Some(_) => SHIELD_PROTECTION,
        None => 0.0,
    }
}

/// Whether a fighter is playing a subaction that ends, unlike standing, running or falling.
fn is_in_move(fighter: EntityView) -> bool {
    fighter.current_subaction().is_some_and(|subaction| !subaction.looping)
}

/// Whether a hurtbox is where opponents can expect to find it.
fn is_on_body(hurtbox: Capsule, fighter: EntityView) -> bool {
    let body = Shape::rect(fighter.bounds().expanded(HURTBOX_MARGIN));
    hurtbox.shape().contact(Vec2::ZERO, &body).is_some()
}

/// Whether the entity in a slot is a fighter whose protection is ignored on this tick.
pub(crate) fn is_exposed(tick: &Tick, slot: usize) -> bool {
    let fighters = &tick.world.optional.fair_play.fighters;
    !fighters.is_empty()
        && tick.setup.player_of_fighter(slot).is_some_and(|player| fighters[player].is_exposed)
}

/// Returns the factor on the cost of resisting a hit. This must be asked before the victim's
/// `incoming` hook runs, since the hook may start a move.
pub(crate) fn resistance_factor(tick: &Tick, attacker_slot: usize, victim_slot: usize) -> f32 {
    if is_projectile(tick, attacker_slot) {
        return PROJECTILE_FACTOR;
    }
    let is_in_own_move = tick.view(victim_slot).current_subaction().is_some_and(|subaction| {
        !subaction.looping && tick.setup.program.class(subaction.declared_in).package.is_some()
    });
    if is_in_own_move { 1.0 } else { PASSIVE_FACTOR }
}

fn is_projectile(tick: &Tick, slot: usize) -> bool {
    tick.setup.player_of_fighter(slot).is_none() && !joints::is_attached(tick.world, slot)
}

/// Whether a victim's `incoming` hook may cancel or weaken a hit as its `answer` asks.
pub(crate) fn allows_answer(tick: &mut Tick, hit: &Hit, answer: &HookDetails) -> bool {
    let Some(rivals) = Rivals::of_hit(tick, hit) else { return true };
    rivals.note_contact(tick);
    let rules = &tick.setup.config.rules;
    let before = &hit.attack.hitbox;
    let after = &answer.hitbox;
    let knockback = hit.knockback_before_defence(tick);
    let share = if answer.vetoed {
        1.0
    } else {
        let reference = rules.reference_knockback(before.damage, before.knockback_params());
        let weakened = rules.reference_knockback(after.damage, after.knockback_params());
        lost_share(before.damage, after.damage).max(lost_share(reference, weakened))
    };
    if !resist(tick, rivals.victim, hit.resistance_factor * share * full_cost(knockback)) {
        return false;
    }
    if answer.vetoed && is_projectile(tick, hit.attack.slot) {
        let fighter = &mut tick.world.optional.fair_play.fighters[rivals.victim];
        fighter.healing.give_back(ABSORBED_HEALING * hit.details.damage);
    }
    true
}

/// Whether a victim's `armor` and `knockback_scale` may weaken a hit, whose launch has been worked out.
pub(crate) fn allows_armor(tick: &mut Tick, hit: &Hit) -> bool {
    let Some(rivals) = Rivals::of_hit(tick, hit) else { return true };
    if is_exposed(tick, hit.victim_slot) {
        return false;
    }
    let victim = tick.memory(hit.victim_slot);
    let has_armor = ARMOR.get(victim) > 0.0 || KNOCKBACK_SCALE.get(victim) < 1.0;
    // The armor of a buried or frozen fighter is the rival's doing.
    if !has_armor
        || !hit.can_launch(tick)
        || tick.world.optional.fair_play.is_under_status(rivals.victim)
    {
        return true;
    }
    let knockback = hit.knockback_before_defence(tick);
    let input = tick.world.participants[rivals.victim].controller.input;
    let crouch_share = if input.holds(Button::Down) { CROUCH_SHARE } else { 0.0 };
    let lost = (lost_share(knockback, hit.details.knockback) - crouch_share) * knockback;
    // Armor does not stop damage, so it is enough that the fighter is in any move, even an inherited one.
    let factor = if is_in_move(tick.view(hit.victim_slot)) { 1.0 } else { PASSIVE_FACTOR };
    resist(tick, rivals.victim, factor * (lost - FREE_ARMOR).min(MOST_RESISTANCE_COST))
}

/// Whether a fighter may break out of a launch.
pub(super) fn allows_escape(tick: &mut Tick, player: usize) -> bool {
    resist(tick, player, PASSIVE_FACTOR * MOST_RESISTANCE_COST)
}

#[expect(
    clippy::manual_clamp,
    reason = "`clamp` would let a knockback that is not a number through"
)]
fn full_cost(knockback: f32) -> f32 {
    knockback.max(LEAST_RESISTANCE_COST).min(MOST_RESISTANCE_COST)
}

/// Returns the fraction of `before` that `after` has lost, from 0 to 1.
fn lost_share(before: f32, after: f32) -> f32 {
    if after < before { (1.0 - after / before).min(1.0) } else { 0.0 }
}

/// Pays for resisting a hit, and returns whether the fighter could. If not, this reports the limit.
fn resist(tick: &mut Tick, player: usize, cost: f32) -> bool {
    let Some(limits) = &tick.setup.outcome_limits else { return true };
    let fighter = &mut tick.world.optional.fair_play.fighters[player];
    let paid = if fighter.resistance_ticks > 0 { fighter.resistance_paid } else { 0.0 };
    if cost <= paid {
        return true;
    }
    if fighter.resistance.take_all(limits.resistance, cost - paid) {
        if fighter.resistance_ticks == 0 {
            fighter.resistance_ticks = RESISTANCE_TICKS;
        }
        fighter.resistance_paid = cost;
        return true;
    }
    report(tick, tick.setup.participants[player].fighter_slot, Limit::Resistance, Culprit::Unknown);
    false
}

/// Notes each fighter's damage before a phase in which scripts run.
pub(crate) fn note_percents(tick: &mut Tick) {
    for (player, participant) in tick.setup.players().iter().enumerate() {
        tick.scratch.fair_play.0[player].percent =
            PERCENT.get(tick.memory(participant.fighter_slot));
    }
}

/// Gives back any damage that a fighter has lost in this phase, beyond the healing that it has left.
pub(crate) fn limit_healing(tick: &mut Tick) {
    let Some(limits) = &tick.setup.outcome_limits else { return };
    for (player, participant) in tick.setup.players().iter().enumerate() {
        let slot = participant.fighter_slot;
        // A hit treats a percent below 0 as 0.
        let before = tick.scratch.fair_play.0[player].percent.max(0.0);
        let healed = before - PERCENT.get(tick.memory(slot)).max(0.0);
        if healed <= 0.0 {
            continue;
        }
        let fighter = &mut tick.world.optional.fair_play.fighters[player];
        let allowed = fighter.healing.take(limits.healing, healed);
        if allowed < healed {
            PERCENT.set(tick.memory_mut(slot), before - allowed);
            report(tick, slot, Limit::Healing, Culprit::Unknown);
        }
    }
}
