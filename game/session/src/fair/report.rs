//! The result of checking a fighter against fair play rules, which limit its stats and give each a
//! cost that counts against a budget.

use passframe_compiler::Violation;
use serde::Serialize;

use super::Stat;

/// The rules that a fighter breaks, and what it takes from the budget.
pub struct FairPlayReport {
    pub violations: Vec<Violation>,
    /// The cost of each stat that the rules charge for, in the order of [`Stat`].
    pub costs: Vec<StatCost>,
}

/// What one of a fighter's stats takes from the budget. `passframe check --json` prints this.
#[derive(Serialize)]
pub struct StatCost {
    #[serde(rename = "thing")]
    pub stat: Stat,
    /// The fighter's value, clamped to the limits. A stat of moves has the mean over the moves.
    pub value: f32,
    pub cost: f32,
}

impl FairPlayReport {
    /// Returns the sum of the costs, rounded to a whole number.
    pub fn total_cost(&self) -> f32 {
        let sum: f32 = self.costs.iter().map(|stat_cost| stat_cost.cost).sum();
        // The sum of no floats is -0, which would be printed with its sign. Adding 0 removes that.
        sum.round() + 0.0
    }

    /// Lists the violations that keep the fighter out of a match. The others are only warnings,
    /// since the match holds the fighter to those limits.
    pub fn disqualifications(&self) -> impl Iterator<Item = &Violation> {
        self.violations.iter().filter(|violation| !violation.kind.is_warning())
    }
}
