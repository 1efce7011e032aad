//! A search for a fighter's combos and loops (infinites), played out in the real simulation.
//!
//! A `duel` steps an attacker and a victim, whose `defence` fights back, and a `tracker` follows the combo
//! between them. `links` finds the ways of landing one more move from the fighter's `move_table`. `search`
//! chains those into a `report` on a `matchup`, and `follow_ups` offers them to CPU players.
//!
//! A `playthrough` plays a result again, as `verify` does before any is reported. `text` puts results in
//! words, and `test_block` turns one into a test.
//!
//! Nothing here is a stable interface, apart from the JSON of a [`Report`].

#![deny(clippy::print_stdout, clippy::print_stderr)]

mod defence;
mod duel;
mod follow_ups;
mod links;
mod matchup;
mod move_table;
mod playthrough;
mod report;
mod search;
mod test_block;
mod text;
mod tracker;
mod verify;

pub use follow_ups::FollowUpFinder;
pub use matchup::Matchup;
pub use playthrough::Playthrough;
pub use report::{
    Combo, Demonstration, HeldButtons, Loop, LoopKind, PercentRange, Placement, Report,
    SearchExtent, Setup, VictimPercents,
};
pub use search::{
    Changes, DEFAULT_DEPTH, DEPTHS, OneThread, QUICK_DEPTH, Scope, Workers, compare, search,
};
pub use text::Finding;
