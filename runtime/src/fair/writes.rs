//! Limits on what a script can change in another player's entities.
//!
//! Of a rival's fighter, a script can add to the damage, and a status can change some variables for a
//! time. Both need a recent hit. A rival's spawned entities can be changed from nearby.

use super::attack::Rivals;
use super::{Clamps, Culprit, Limit, reach, report};
use crate::builtins::fields::{
    ARMOR, DAMAGE_SCALE, ENGINE_WORDS, FALL_SPEED, GRABBABLE, GRAVITY, GRAVITY_SCALE, HIDDEN,
    INPUT_DELAY, INTANGIBLE, INTANGIBLE_TICKS, KNOCKBACK_SCALE, MAX_TILT, PERCENT, PUSHES,
    REVERSES_INPUT, TICK_RATE, WEIGHT,
};
use crate::bytecode::{Type, Word};
use crate::simulation::Tick;
use crate::vm::QueuedWrite;

/// A status may multiply a number by at most this, and may divide one of the engine's by at most this.
const STATUS_FACTOR: f32 = 2.0;
/// The most ticks that a status may add to its victim's `input_delay`.
const MAX_ADDED_INPUT_DELAY: i32 = 10;

/// Returns the value that a queued write may store, or `None` if the write is refused.
pub(crate) fn limit_write(tick: &mut Tick, write: &QueuedWrite, value: Word) -> Option<Word> {
    let setup = tick.setup;
    let Some(clamps) = &setup.config.rules.fair_play else { return Some(value) };
    if setup.player_of_slot(write.writer_slot) == setup.player_of_slot(write.target_slot) {
        return Some(value);
    }
    let Some(limits) = &setup.outcome_limits else {
        return clamp_write(tick, clamps, write, value);
    };
    let culprit = Culprit::Op(write.pc);
    let Some(rivals) = Rivals::of(tick, write.writer_slot, write.target_slot) else {
        let max_gap = limits.reach.max;
        let is_near =
            reach::allows_gap(tick, write.writer_slot, write.target_slot, max_gap, culprit);
        return is_near.then_some(value);
    };

    let current = tick.memory(write.target_slot)[write.address];
    let (allowed, limit) = if PERCENT.is_at(write.address) {
        let percent = limit_percent(tick, rivals, f32::from_bits(current), f32::from_bits(value));
        (percent.to_bits(), Limit::StatusDamage)
    } else if is_hand_over(tick, write, value) {
        return Some(value);
    } else if !write.is_temporary {
        (current, Limit::RivalVariable)
    } else if !allows_status(tick, rivals) {
        (current, Limit::Status)
    } else {
        (limit_status_strength(tick, write, value), Limit::StatusStrength)
    };
    if allowed != value {
        report(tick, write.writer_slot, limit, culprit);
    }
    (allowed == value || allowed != current).then_some(allowed)
}

/// Limits a write where outcomes are not limited: in a level, or in a replay from the first release. Of
/// a fighter, only the percent can be changed for good, and it can rise by one hit's damage in a phase.
fn clamp_write(tick: &Tick, clamps: &Clamps, write: &QueuedWrite, value: Word) -> Option<Word> {
    if tick.setup.player_of_fighter(write.target_slot).is_none() || write.is_temporary {
        return Some(value);
    }
    if !PERCENT.is_at(write.address) {
        return None;
    }
    let snapshot = &tick.scratch.snapshot[tick.setup.memory_range(write.target_slot)];
    let max_percent = PERCENT.get(snapshot) + clamps.damage.max.unwrap_or(f32::MAX);
    Some(f32::from_bits(value).min(max_percent).to_bits())
}

/// Whether an entity stores its own handle in a fighter who already refers to it, as an item does that
/// the fighter has reached for.
fn is_hand_over(tick: &Tick, write: &QueuedWrite, value: Word) -> bool {
    let kind = tick.world.slots[write.target_slot].kind;
    let field_words = tick.setup.program.class(kind).initial_fields.len();
    value == tick.world.handle(write.writer_slot).word()
        && variable_type(tick, write.target_slot, write.address) == Some(Type::Entity)
        && tick.memory(write.target_slot)[..field_words].contains(&value)
}

/// Returns the percent that a rival's script may give a fighter. Lowering it counts as the fighter's
/// own healing.
fn limit_percent(tick: &mut Tick, rivals: Rivals, current: f32, wanted: f32) -> f32 {
    let damage = wanted - current;
    if damage <= 0.0 {
        return wanted;
    }
    let state = rivals.state(tick);
    if state.contact_ticks == 0 {
        return current;
    }
    let as_status = state.status_damage.take(rivals.limits.status_damage, damage);
    let allowed = rivals.take_damage(tick, as_status);
    // The fighter must not be able to hide its own healing behind this damage.
    tick.scratch.fair_play.0[rivals.victim].percent += allowed;
    if allowed >= damage { wanted } else { current + allowed }
}

/// Whether a player's statuses may change a fighter on this tick. A teammate's always may.
fn allows_status(tick: &mut Tick, rivals: Rivals) -> bool {
    let participants = &tick.setup.participants;
    if participants[rivals.attacker].team == participants[rivals.victim].team {
        return true;
    }
    let state = rivals.state(tick);
    if !state.has_status && state.contact_ticks > 0 {
        state.has_status = state.status.take_all(rivals.limits.status, 1.0);
    }
    state.has_status
}

/// Returns the nearest to `value` that a status may make a word of a fighter.
fn limit_status_strength(tick: &Tick, write: &QueuedWrite, value: Word) -> Word {
    let address = write.address;
    let current = tick.memory(write.target_slot)[address];
    // Statuses stack, so the limit is on the change from the fighter's own value.
    let target = tick.world.handle(write.target_slot);
    let mut changes = tick.world.modifications.iter();
    let first_change =
        changes.find(|change| change.target == target && usize::from(change.address) == address);
    let own = first_change.map_or(current, |change| change.original);
    let scaled_between = |least_factor: f32| {
        let ends = [least_factor, STATUS_FACTOR].map(|factor| f32::from_bits(own) * factor);
        f32::from_bits(value).min(ends[0].max(ends[1])).max(ends[0].min(ends[1])).to_bits()
    };

    if address < ENGINE_WORDS {
        let floats_to_scale =
            [WEIGHT, GRAVITY, FALL_SPEED, GRAVITY_SCALE, DAMAGE_SCALE, KNOCKBACK_SCALE, TICK_RATE];
        if floats_to_scale.iter().any(|field| field.is_at(address)) {
            return scaled_between(1.0 / STATUS_FACTOR);
        }
        if INPUT_DELAY.is_at(address) {
            let most = own.cast_signed().saturating_add(MAX_ADDED_INPUT_DELAY);
            return value.cast_signed().min(most).cast_unsigned();
        }
        let is_free = [ARMOR, MAX_TILT].iter().any(|field| field.is_at(address))
            || INTANGIBLE_TICKS.is_at(address)
            || [REVERSES_INPUT, HIDDEN, INTANGIBLE, GRABBABLE, PUSHES]
                .iter()
                .any(|field| field.is_at(address));
        // The other fields move the fighter, or change what it collides with.
        return if is_free { value } else { current };
    }
    match variable_type(tick, write.target_slot, address) {
        Some(Type::Float | Type::Vec) => scaled_between(0.0),
        Some(Type::Int) => {
            // The 1 lets a status add to a count that is 0.
            let most = own.cast_signed().saturating_mul(STATUS_FACTOR as i32).max(1);
            value.cast_signed().clamp(0, most).cast_unsigned()
        }
        _ => value,
    }
}

/// Returns the type of the variable that a script has declared at an address of an entity.
fn variable_type(tick: &Tick, slot: usize, address: usize) -> Option<Type> {
    let program = &tick.setup.program;
    let kinds = program.kind_and_bases(Some(tick.world.slots[slot].kind));
    let mut variables = kinds.flat_map(|kind| &program.class(kind).declared_variables);
    variables.find(|variable| variable.addresses.contains(&address)).map(|variable| variable.ty)
}
