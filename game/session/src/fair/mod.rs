//! Fair play: a host's limits on how strong a fighter may be, and checking a fighter against them.
//! The check needs only the fighter's compiled package, and not its source. `docs/fair-play.md`
//! describes the rules.
//!
//! `rules` reads a rules file, which limits each `stat` and gives it a cost, and limits `outcomes`.
//! `check` is the judge. It measures a fighter with the help of a `scan` of its bytecode, plays it in a
//! `trial` and in `sparring`, and makes a `report`, for which `warnings` has the words.

mod check;
mod outcomes;
mod report;
mod rules;
mod scan;
mod sparring;
mod stat;
#[cfg(test)]
mod tests;
mod trial;
mod warnings;

pub use check::check_fighter;
pub use report::{FairPlayReport, StatCost};
pub use rules::{FairPlayRules, rules_title};
pub use stat::Stat;
