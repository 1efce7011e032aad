//! Fair play: a host's limits on fighters, and checking a fighter against them. The check needs only
//! the fighter's package. `docs/fair-play.md` describes the rules.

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
