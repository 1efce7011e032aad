//! The limit on resistance, which is cancelling or weakening a hit that has touched a fighter, as a
//! counter or armor does. Its cost is in knockback.

use super::attack::Rivals;
use super::defence::{is_exposed, is_in_move};
use super::{Culprit, Limit, report};
use crate::builtins::HookDetails;
use crate::builtins::fields::{ARMOR, KNOCKBACK_SCALE};
use crate::combat::Hit;
use crate::simulation::Tick;
use crate::{Button, Simulation, World, joints};

/// Resisting a whole hit costs its knockback, within this range.
const LEAST_COST: f32 = 50.0;
const MOST_COST: f32 = 100.0;
/// A reflector or an absorber may be held for as long as shots keep coming, so shots cost little.
const PROJECTILE_FACTOR: f32 = 0.1;
/// Hits that are resisted within this many ticks of the first cost only as much as the dearest.
const SHARED_COST_TICKS: u8 = 30;
/// This much of each hit's knockback is free to resist, so that a heavyweight can shrug off jabs.
const FREE_ARMOR: f32 = 20.0;
/// Passive armor costs this many times over, since halving a strong hit saves a stock as surely as
/// cancelling it.
const PASSIVE_ARMOR_FACTOR: f32 = 2.5;
/// This share of a hit's knockback is free to resist while the player holds down, as in a crouch cancel.
const CROUCH_SHARE: f32 = 0.35;
/// Each point of damage of a cancelled projectile gives back this much healing, for absorbers.
const ABSORBED_HEALING: f32 = 2.0;

/// The variables with which a script can keep a launched fighter from flying.
pub(super) const ESCAPE_CAUSES: &[&str] =
    &["launch", "position", "velocity", "tick_rate", "gravity", "fall_speed", "solid", "one_way"];

/// The circumstances in which a hit is resisted, which decide what that costs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Resistance {
    /// The fighter has committed to a move, which a rival could have baited out and punished.
    InMove,
    /// The fighter has risked nothing, so a second and smaller allowance is used too.
    Passive,
    OfProjectile,
}

impl Resistance {
    /// Returns how a victim's `incoming` hook would resist a hit. This must be asked before the hook runs,
    /// since the hook may start a move.
    pub(crate) fn of_hook(tick: &Tick, attacker_slot: usize, victim_slot: usize) -> Resistance {
        let is_projectile = tick.setup.player_of_fighter(attacker_slot).is_none()
            && !joints::is_attached(tick.world, attacker_slot);
        if is_projectile {
            return Resistance::OfProjectile;
        }
        let is_in_own_move = tick.view(victim_slot).current_subaction().is_some_and(|subaction| {
            !subaction.looping && tick.setup.program.class(subaction.declared_in).package.is_some()
        });
        if is_in_own_move { Resistance::InMove } else { Resistance::Passive }
    }
}

impl Simulation {
    /// Returns how much of a player's allowance of passive resistance is used up, in knockback.
    #[doc(hidden)]
    pub fn passive_resistance_used(&self, world: &World, port: usize) -> f32 {
        let fighters = &world.optional.fair_play.fighters;
        let player = self.setup.players().iter().position(|player| player.port == port);
        let fighter = player.and_then(|player| fighters.get(player));
        fighter.map_or(0.0, |fighter| fighter.passive_resistance.used())
    }
}

/// Notes which fighters have armor outside their moves. Such armor stays passive during a move.
pub(crate) fn note_passive_armor(tick: &mut Tick) {
    if tick.setup.outcome_limits.is_none() {
        return;
    }
    for (player, participant) in tick.setup.players().iter().enumerate() {
        let fighter = tick.view(participant.fighter_slot);
        // A crouch and a rival's status give armor that is not the fighter's own.
        if is_in_move(fighter)
            || holds_down(tick, player)
            || tick.world.optional.fair_play.is_under_status(player)
        {
            continue;
        }
        let memory = fighter.memory();
        let has_armor = ARMOR.get(memory) > FREE_ARMOR || KNOCKBACK_SCALE.get(memory) < 1.0;
        tick.world.optional.fair_play.fighters[player].has_passive_armor = has_armor;
    }
}

fn holds_down(tick: &Tick, player: usize) -> bool {
    tick.world.participants[player].controller.input.holds(Button::Down)
}

/// Whether a victim's `incoming` hook may cancel or weaken a hit as its `answer` asks.
pub(crate) fn allows_answer(tick: &mut Tick, hit: &Hit, answer: &HookDetails) -> bool {
    let Some(rivals) = Rivals::of_hit(tick, hit) else { return true };
    rivals.note_contact(tick);
    let rules = &tick.setup.config.rules;
    let before = &hit.attack.hitbox;
    let after = &answer.hitbox;
    let share = if answer.vetoed {
        1.0
    } else {
        let reference = rules.reference_knockback(before.damage, before.knockback_params());
        let weakened = rules.reference_knockback(after.damage, after.knockback_params());
        lost_share(before.damage, after.damage).max(lost_share(reference, weakened))
    };
    let cost = share * full_cost(hit.knockback_before_defence(tick));
    if !resist(tick, rivals.victim, hit.resistance, cost, &["veto", "reflect", "scale_hit"]) {
        return false;
    }
    if answer.vetoed && hit.resistance == Resistance::OfProjectile {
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
    let state = &tick.world.optional.fair_play;
    let victim = tick.memory(hit.victim_slot);
    let has_armor = ARMOR.get(victim) > 0.0 || KNOCKBACK_SCALE.get(victim) < 1.0;
    // The armor of a buried or frozen fighter is the rival's doing.
    if !has_armor || !hit.can_launch(tick) || state.is_under_status(rivals.victim) {
        return true;
    }
    let knockback = hit.knockback_before_defence(tick);
    let crouch_share = if holds_down(tick, rivals.victim) { CROUCH_SHARE } else { 0.0 };
    let lost = (lost_share(knockback, hit.details.knockback) - crouch_share) * knockback;
    // Armor does not stop damage, so it is enough that the fighter is in any move, even an inherited one.
    let is_passive =
        state.fighters[rivals.victim].has_passive_armor || !is_in_move(tick.view(hit.victim_slot));
    let (resistance, factor) = if is_passive {
        (Resistance::Passive, PASSIVE_ARMOR_FACTOR)
    } else {
        (Resistance::InMove, 1.0)
    };
    let cost = (factor * (lost - FREE_ARMOR)).min(MOST_COST);
    resist(tick, rivals.victim, resistance, cost, &["armor", "knockback_scale"])
}

/// Whether a fighter may break out of a launch.
pub(super) fn allows_escape(tick: &mut Tick, player: usize) -> bool {
    resist(tick, player, Resistance::Passive, MOST_COST, ESCAPE_CAUSES)
}

#[expect(
    clippy::manual_clamp,
    reason = "`clamp` would let a knockback that is not a number through"
)]
fn full_cost(knockback: f32) -> f32 {
    knockback.max(LEAST_COST).min(MOST_COST)
}

/// Returns the fraction of `before` that `after` has lost, from 0 to 1.
fn lost_share(before: f32, after: f32) -> f32 {
    if after < before { (1.0 - after / before).min(1.0) } else { 0.0 }
}

/// Pays for resisting a hit, and returns whether the fighter could. If not, this reports the limit,
/// and blames the code that has used one of `causes`.
fn resist(
    tick: &mut Tick,
    player: usize,
    resistance: Resistance,
    cost: f32,
    causes: &'static [&'static str],
) -> bool {
    let Some(limits) = &tick.setup.outcome_limits else { return true };
    let cost = if resistance == Resistance::OfProjectile { PROJECTILE_FACTOR * cost } else { cost };
    let fighter = &mut tick.world.optional.fair_play.fighters[player];
    let paid = if fighter.resistance_ticks > 0 { fighter.resistance_paid } else { 0.0 };
    if cost <= paid {
        return true;
    }
    let due = cost - paid;
    let has_passive_allowance = resistance != Resistance::Passive
        || fighter.passive_resistance.take_all(limits.passive_resistance, due);
    if has_passive_allowance && fighter.resistance.take_all(limits.resistance, due) {
        if fighter.resistance_ticks == 0 {
            fighter.resistance_ticks = SHARED_COST_TICKS;
        }
        fighter.resistance_paid = cost;
        return true;
    }
    let slot = tick.setup.participants[player].fighter_slot;
    report(tick, slot, Limit::Resistance, Culprit::UserOf(causes));
    false
}
