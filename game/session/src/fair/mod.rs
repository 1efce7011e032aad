//! Fair play: a host's limits on how strong a fighter may be, and checking a fighter against them.
//! The check needs only the fighter's compiled package, and not its source. `docs/fair-play.md`
//! describes the rules.
//!
//! `rules` reads a rules file, which limits each `stat` and gives it a cost. `check` measures a
//! fighter, with the help of a `scan` of its bytecode, and makes a `report`.

mod check;
mod report;
mod rules;
mod scan;
mod stat;
#[cfg(test)]
mod tests;

pub use check::check_fighter;
pub use report::{FairPlayReport, StatCost};
pub use rules::{FairPlayRules, rules_title};
pub use stat::Stat;
