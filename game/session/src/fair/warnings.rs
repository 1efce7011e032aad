//! What the judge says of each limit that it has seen act in a match.

use passframe_runtime::TICKS_PER_SECOND;
use passframe_runtime::fair::{Allowance, Limit, OutcomeLimits};

/// A warning's text.
pub(super) struct Wording {
    /// What the fighter does, to follow its name or "this line".
    pub(super) action: &'static str,
    /// What the match does about it.
    pub(super) hint: String,
}

pub(super) fn wording(limit: Limit, limits: &OutcomeLimits) -> Wording {
    let (action, outcome): (_, String) = match limit {
        Limit::HitDamage => ("gives a hit damage outside the limits", "clamps it".into()),
        Limit::HitKnockback => ("gives a hit knockback outside the limits", "clamps it".into()),
        Limit::HitboxSize => ("gives a hitbox a size outside the limits", "clamps it".into()),
        Limit::Multiplier => (
            "multiplies hitstun, hitlag, shield damage or shield stun by too much",
            "clamps hitlag to 40 ticks, and the others to 2".into(),
        ),
        Limit::HurtboxSize => {
            ("has hurtboxes that are too small at times", "adds a round one".into())
        }
        Limit::BodySize => {
            ("sets a `size` that is too large", format!("clamps it to {}", limits.reach.gap))
        }
        Limit::Speed => ("goes sideways too fast", "clamps `velocity.x`".into()),
        Limit::Weight => ("sets a weight outside the limits", "clamps it".into()),
        Limit::Freeze => {
            ("freezes the others too often", "allows one `freeze` in 600 ticks".into())
        }
        Limit::Damage => (
            "deals too much damage in a short time",
            format!("counts one tick's hits as one, and allows {}", amounts(limits.damage, "%")),
        ),
        Limit::StatusDamage => (
            "adds too much to a rival's `percent`, or adds to it with no recent hit",
            format!("allows {}, for 10 seconds after a hit", amounts(limits.status_damage, "%")),
        ),
        Limit::Knockback => (
            "launches, carries or pushes a rival too much in a short time",
            format!("allows {}", amounts(limits.knockback, " knockback")),
        ),
        Limit::Hold => (
            "keeps a rival grabbed or stunned for too long",
            format!("frees them after {}", longest_run(limits.hold)),
        ),
        Limit::Status => (
            "keeps a rival under a status for too long, or with no recent hit",
            format!(
                "allows {} at a stretch, within 10 seconds of a hit",
                longest_run(limits.status)
            ),
        ),
        Limit::StatusStrength => (
            "changes a rival's variable more than a status may",
            "lets a status at most double a number, halve one such as `weight` or `tick_rate`, and never move its victim".into(),
        ),
        Limit::RivalVariable => (
            "changes a rival's variable for good",
            "ignores that; change it in a status's `modify` instead".into(),
        ),
        Limit::Protection => (
            "cannot be hit, grabbed or launched for too long",
            format!("ignores its protection after {} of dodging, and sooner while it attacks or is free to", longest_run(limits.protection)),
        ),
        Limit::Resistance => (
            "cancels or resists too many hits",
            format!(
                "lets it avoid {}; without a move, that is only {} and {}",
                amounts(limits.resistance, " knockback"),
                limits.passive_resistance.burst,
                limits.passive_resistance.per_second
            ),
        ),
        Limit::Healing => ("heals too much", format!("allows {}", amounts(limits.healing, "%"))),
        Limit::Distance => (
            "moves too far in a short time",
            format!("allows {}", amounts(limits.distance, " pixels")),
        ),
        Limit::AirTime => (
            "stays in the air for too long",
            format!("brings it down after {} ticks", limits.air_time.burst),
        ),
        Limit::Reach => (
            "reaches too far",
            format!(
                "ignores a hitbox or a solid entity that starts over {} pixels away, or hits over {} away",
                limits.reach.gap, limits.reach.max
            ),
        ),
    };
    Wording { action, hint: format!("under these rules the match {outcome}") }
}

fn amounts(allowance: Allowance, unit: &str) -> String {
    format!("{}{unit} at once, and then {}{unit} a second", allowance.burst, allowance.per_second)
}

/// Says how long an allowance of ticks lasts when it is used on every tick.
fn longest_run(allowance: Allowance) -> String {
    let loss_per_tick = 1.0 - allowance.per_second / TICKS_PER_SECOND as f32;
    format!("{:.0} ticks", allowance.burst / loss_per_tick)
}
