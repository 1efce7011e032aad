//! The quantities of a fighter that fair play rules can limit, and can charge for against a budget.

use serde::{Deserialize, Serialize};

/// The speed variable that [`Stat::Speed`] is charged on.
pub(super) const RUN_SPEED: &str = "run_speed";
/// A fighter's other speed variables. They cost nothing, and only the `max` of the rules applies.
pub(super) const OTHER_SPEEDS: [&str; 3] = ["dash_speed", "walk_speed", "air_speed"];

/// A quantity of a fighter or of its moves. In snake case, each name is a table of a rules file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stat {
    /// The damage of one hit or throw, in percent.
    Damage,
    /// The knockback of one hit or throw, on a middleweight at 0 percent.
    Knockback,
    /// A hitbox's radius, in pixels.
    HitboxSize,
    /// A move's first active frame.
    Startup,
    /// The side of a square with the area of a standing fighter's hurtboxes, in pixels.
    HurtboxSize,
    /// Sideways speed, in pixels a tick.
    Speed,
    Weight,
}

/// Which way a value must change to come within a limit.
#[derive(Clone, Copy)]
pub(super) enum Correction {
    Lower,
    Raise,
}

impl Stat {
    pub(super) const ALL: [Stat; 7] = [
        Stat::Damage,
        Stat::Knockback,
        Stat::HitboxSize,
        Stat::Startup,
        Stat::HurtboxSize,
        Stat::Speed,
        Stat::Weight,
    ];

    /// Returns what messages call the stat.
    pub fn label(self) -> &'static str {
        match self {
            Stat::Damage => "damage",
            Stat::Knockback => "knockback",
            Stat::HitboxSize => "hitbox size",
            Stat::Startup => "startup",
            Stat::HurtboxSize => "hurtbox size",
            Stat::Speed => "speed",
            Stat::Weight => "weight",
        }
    }

    /// Returns the word that a diagnostic points at, in a source line that sets the stat.
    pub(super) fn source_word(self) -> &'static str {
        match self {
            Stat::Damage => "damage",
            Stat::Knockback => "base",
            Stat::HitboxSize | Stat::HurtboxSize => "radius",
            Stat::Startup => "hitbox",
            Stat::Speed => "velocity",
            Stat::Weight => "weight",
        }
    }

    /// Returns the value that costs exactly the `cost` of a rules file, which is about the mean of the
    /// bundled fighters. Changing one would change what every rules file means.
    pub fn usual_value(self) -> f32 {
        match self {
            Stat::Damage => 9.0,
            Stat::Knockback => 63.0,
            Stat::HitboxSize => 11.0,
            Stat::Startup => 10.0,
            Stat::HurtboxSize => 30.0,
            Stat::Speed => 4.0,
            Stat::Weight => 100.0,
        }
    }

    /// Returns how many times better a value is than the usual one.
    pub(super) fn cost_multiplier(self, value: f32) -> f32 {
        match self {
            // Less of these is better. The floor of 1 avoids a division by 0.
            Stat::Startup | Stat::HurtboxSize => self.usual_value() / value.max(1.0),
            _ => value / self.usual_value(),
        }
    }

    /// Returns a diagnostic's hint on how to bring the stat within a limit.
    pub(super) fn hint(self, correction: Correction) -> String {
        let verb = match correction {
            Correction::Lower => "lower",
            Correction::Raise => "raise",
        };
        match self {
            Stat::Damage => format!("{verb} `damage`"),
            Stat::Knockback => {
                format!("that is on a middleweight at 0 percent; {verb} `base` or `growth`")
            }
            Stat::HitboxSize => format!("{verb} `radius`"),
            Stat::Startup => match correction {
                Correction::Lower => "open its first hitbox sooner".into(),
                Correction::Raise => "open its first hitbox later".into(),
            },
            Stat::HurtboxSize => format!(
                "that is the side of a square as large as all its hurtboxes; {verb} their `radius`"
            ),
            Stat::Speed | Stat::Weight => format!("{verb} it"),
        }
    }
}
