//! The tables of a rules file that limit outcomes in a match. These apply under any rules, so a line
//! that a file leaves out has its standard value.

use passframe_runtime::fair::{Allowance, OutcomeLimits, Reach};
use serde::{Deserialize, Serialize};

/// The `[over_time]` table. The field names are its keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct OverTimeTable {
    damage: AllowanceLine,
    status_damage: AllowanceLine,
    knockback: AllowanceLine,
    hold: AllowanceLine,
    status: AllowanceLine,
    protection: AllowanceLine,
    resistance: AllowanceLine,
    passive_resistance: AllowanceLine,
    healing: AllowanceLine,
    distance: AllowanceLine,
    air_time: AllowanceLine,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with `burst` or `per_second`")]
struct AllowanceLine {
    burst: Option<f32>,
    per_second: Option<f32>,
}

/// The `[reach]` table. The field names are its keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table with `max`, `gap` or `projectile_speed`"
)]
pub(super) struct ReachTable {
    max: Option<f32>,
    gap: Option<f32>,
    projectile_speed: Option<f32>,
}

/// How many times the standard `max` a file allows, of the stats that have an allowance. The standard
/// allowances grow to match, so that they never undercut what the file says.
#[derive(Clone, Copy)]
pub(super) struct Leniency {
    pub(super) damage: f32,
    pub(super) knockback: f32,
    pub(super) speed: f32,
}

impl AllowanceLine {
    /// Fills in what the line leaves out from the standard line, times a factor.
    fn or(self, standard: AllowanceLine, factor: f32) -> Allowance {
        let pick = |own: Option<f32>, standard| own.unwrap_or(factor * standard_number(standard));
        Allowance {
            burst: pick(self.burst, standard.burst),
            per_second: pick(self.per_second, standard.per_second),
        }
    }
}

impl OverTimeTable {
    pub(super) fn numbers(self) -> impl Iterator<Item = f32> {
        let lines = [
            self.damage,
            self.status_damage,
            self.knockback,
            self.hold,
            self.status,
            self.protection,
            self.resistance,
            self.passive_resistance,
            self.healing,
            self.distance,
            self.air_time,
        ];
        lines.into_iter().flat_map(|line| [line.burst, line.per_second]).flatten()
    }

    /// Returns the limits, with the standard table's values for the lines that this one leaves out.
    pub(super) fn or(
        self,
        standard: OverTimeTable,
        leniency: Leniency,
        reach: Reach,
    ) -> OutcomeLimits {
        OutcomeLimits {
            damage: self.damage.or(standard.damage, leniency.damage),
            status_damage: self.status_damage.or(standard.status_damage, leniency.damage),
            knockback: self.knockback.or(standard.knockback, leniency.knockback),
            hold: self.hold.or(standard.hold, 1.0),
            status: self.status.or(standard.status, 1.0),
            protection: self.protection.or(standard.protection, 1.0),
            resistance: self.resistance.or(standard.resistance, 1.0),
            passive_resistance: self.passive_resistance.or(standard.passive_resistance, 1.0),
            healing: self.healing.or(standard.healing, 1.0),
            distance: self.distance.or(standard.distance, leniency.speed),
            air_time: self.air_time.or(standard.air_time, 1.0),
            reach,
        }
    }
}

impl ReachTable {
    pub(super) fn numbers(self) -> impl Iterator<Item = f32> {
        [self.max, self.gap, self.projectile_speed].into_iter().flatten()
    }

    /// Returns the limits, with the standard table's values for the lines that this one leaves out.
    pub(super) fn or(self, standard: ReachTable) -> Reach {
        Reach {
            max: standard_number(self.max.or(standard.max)),
            gap: standard_number(self.gap.or(standard.gap)),
            projectile_speed: standard_number(self.projectile_speed.or(standard.projectile_speed)),
        }
    }
}

fn standard_number(number: Option<f32>) -> f32 {
    number.expect("the standard rules have every line")
}
