//! Limits on protection, which is time in which a fighter cannot be hit, grabbed or launched, and on
//! healing.

use glam::Vec2;

use super::{Culprit, Limit, report};
use crate::builtins::fields::{ARMOR, GRABBABLE, KNOCKBACK_SCALE, PERCENT};
use crate::collision::Shape;
use crate::simulation::Tick;
use crate::{Capsule, EntityView};

/// A fighter with this much armor, or with this `knockback_scale` or less, counts as protected.
const PROTECTING_ARMOR: f32 = 80.0;
const PROTECTING_KNOCKBACK_SCALE: f32 = 0.5;
/// The share of a tick of protection that a shield alone counts for, since a grab still beats it.
const SHIELD_PROTECTION: f32 = 0.8;
/// Protection counts this many times over while the fighter is attacking, or in no move and so free to.
const OFFENSIVE_PROTECTION: f32 = 2.0;
/// A hurtbox that is more than this many pixels from the fighter's body does not count.
const HURTBOX_MARGIN: f32 = 8.0;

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
        let is_attacking = track_attack(tick, player, slot);
        let protection = if is_charged { protection(tick.view(slot), is_attacking) } else { None };

        let fighter = &mut tick.world.optional.fair_play.fighters[player];
        fighter.is_exposed = false;
        if let Some(Protection { ticks, causes }) = protection
            && !fighter.protection.take_all(limits.protection, ticks)
        {
            fighter.is_exposed = true;
            report(tick, slot, Limit::Protection, Culprit::UserOf(causes));
        }
    }
}

/// Returns whether a fighter's subaction has opened a hitbox, on this tick or an earlier one.
fn track_attack(tick: &mut Tick, player: usize, slot: usize) -> bool {
    let entity = &tick.world.entities[slot];
    let attack = &mut tick.world.optional.fair_play.fighters[player].attack;
    if entity.hitboxes.open != 0 {
        *attack = entity.timeline.subaction;
    } else if *attack != entity.timeline.subaction {
        *attack = None;
    }
    attack.is_some()
}

/// What protects a fighter on one tick.
struct Protection {
    /// How many ticks of protection this one counts for.
    ticks: f32,
    /// The variables and the builtins that can give such protection.
    causes: &'static [&'static str],
}

fn protection(fighter: EntityView, is_attacking: bool) -> Option<Protection> {
    let memory = fighter.memory();
    let full = if is_attacking || !is_in_move(fighter) { OFFENSIVE_PROTECTION } else { 1.0 };
    let (ticks, causes): (f32, &[&str]) = if ARMOR.get(memory) >= PROTECTING_ARMOR {
        (full, &["armor"])
    } else if KNOCKBACK_SCALE.get(memory) <= PROTECTING_KNOCKBACK_SCALE {
        (full, &["knockback_scale"])
    } else if !fighter.hurtboxes().any(|hurtbox| is_on_body(hurtbox, fighter)) {
        // A fighter that stops its own clock keeps whatever intangibility it has.
        (full, &["intangible", "intangible_ticks", "intangible_bone", "bend", "tick_rate"])
    } else if !GRABBABLE.get(memory) {
        (1.0, &["grabbable"])
    } else if fighter.shield().is_some() {
        (SHIELD_PROTECTION, &["shield_radius", "shield_health"])
    } else {
        return None;
    };
    Some(Protection { ticks, causes })
}

/// Whether a fighter is playing a subaction that ends, unlike standing, running or falling.
pub(super) fn is_in_move(fighter: EntityView) -> bool {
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
