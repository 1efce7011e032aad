//! What the rules can limit.

use serde::{Deserialize, Serialize};

/// The names are those of a rules file's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stat {
    Damage,
    Knockback,
    HitboxSize,
    Startup,
    HurtboxSize,
    Speed,
    Weight,
}

impl Stat {
    pub(super) const ALL: [Stat; 7] = {
        use Stat::*;
        [Damage, Knockback, HitboxSize, Startup, HurtboxSize, Speed, Weight]
    };

    pub fn label(self) -> &'static str {
        ["damage", "knockback", "hitbox size", "startup", "hurtbox size", "speed", "weight"]
            [self as usize]
    }

    /// The word of a line that most likely sets it.
    pub(super) fn parameter(self) -> &'static str {
        ["damage", "base", "radius", "hitbox", "radius", "velocity", "weight"][self as usize]
    }

    /// About the mean of the bundled fighters. Every rules file's costs rest on these, so they stay.
    pub fn usual_value(self) -> f32 {
        [9.0, 63.0, 11.0, 10.0, 30.0, 4.0, 100.0][self as usize]
    }

    /// How many times better than the usual a value is.
    pub(super) fn worth(self, value: f32) -> f32 {
        match self {
            Stat::Startup | Stat::HurtboxSize => self.usual_value() / value.max(1.0),
            _ => value / self.usual_value(),
        }
    }

    /// `way` is "lower" or "raise".
    pub(super) fn advice(self, way: &str) -> String {
        match (self, way) {
            (Stat::Damage, _) => format!("{way} `damage`"),
            (Stat::Knockback, _) => {
                format!("that is on a middleweight at 0 percent; {way} `base` or `growth`")
            }
            (Stat::HitboxSize, _) => format!("{way} `radius`"),
            (Stat::Startup, "raise") => "open its first hitbox later".into(),
            (Stat::Startup, _) => "open its first hitbox sooner".into(),
            (Stat::HurtboxSize, _) => format!(
                "that is the side of a square as large as all its hurtboxes; {way} their `radius`"
            ),
            (Stat::Speed | Stat::Weight, _) => format!("{way} it"),
        }
    }
}
