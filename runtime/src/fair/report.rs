//! Telling players and authors that a limit has acted.

use serde::Serialize;

use crate::EventKind;
use crate::simulation::Tick;
use crate::vm::Pc;

/// A limit that can act during a match. In snake case, each name is a value in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    /// The damage of one hit.
    HitDamage,
    /// The knockback of one hit.
    HitKnockback,
    HitboxSize,
    /// A hitbox's multiplier of hitstun, hitlag, shield damage or shield stun.
    Multiplier,
    HurtboxSize,
    BodySize,
    Speed,
    Weight,
    Freeze,
    Damage,
    StatusDamage,
    Knockback,
    Hold,
    Status,
    /// How far a status may change a variable, and which variables it may change.
    StatusStrength,
    /// A lasting change to a variable of a rival's fighter.
    RivalVariable,
    Protection,
    Resistance,
    Healing,
    Distance,
    AirTime,
    Reach,
}

impl Limit {
    /// Returns what the HUD and messages call the limit.
    pub fn label(self) -> &'static str {
        match self {
            Limit::HitDamage | Limit::Damage => "damage",
            Limit::HitKnockback | Limit::Knockback => "knockback",
            Limit::HitboxSize => "hitbox size",
            Limit::Multiplier => "stun",
            Limit::HurtboxSize => "hurtbox size",
            Limit::BodySize => "body size",
            Limit::Speed => "speed",
            Limit::Weight => "weight",
            Limit::Freeze => "freeze",
            Limit::StatusDamage => "status damage",
            Limit::Hold => "hold",
            Limit::Status => "status",
            Limit::StatusStrength => "status strength",
            Limit::RivalVariable => "changing a rival",
            Limit::Protection => "protection",
            Limit::Resistance => "resistance",
            Limit::Healing => "healing",
            Limit::Distance => "distance",
            Limit::AirTime => "air time",
            Limit::Reach => "reach",
        }
    }
}

/// The code that ran into a limit, if the engine knows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Culprit {
    #[default]
    Unknown,
    Op(Pc),
    /// An index into the program's call sites.
    Call(u32),
    /// Code that has used one of these variables or builtins.
    UserOf(&'static [&'static str]),
}

/// Emits an event for a limit that has acted on an entity, unless that limit has already been reported
/// for the entity's player on this tick.
pub(crate) fn report(tick: &mut Tick, slot: usize, limit: Limit, culprit: Culprit) {
    let player = tick.setup.player_of_slot(slot);
    let reported = &mut tick.scratch.fair_play.0[player].reported_limits;
    let bit = 1 << limit as u32;
    if *reported & bit == 0 {
        *reported |= bit;
        let port = tick.setup.participants[player].port;
        tick.emit(slot, EventKind::Limited { port, limit, culprit });
    }
}
