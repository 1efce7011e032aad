//! Everything about playing a match that needs no screen and no network: loading fighters and
//! stages, setting a match up, running it with its CPU players, replays and training.
//!
//! A *moveset* is source in Passframe's language, with its art and sounds, and a *package* is a
//! compiled moveset. A *port* is a player's index in a match.
//!
//! These modules build on each other, in this order:
//!
//! - `load` turns files into packages and stages.
//! - `fighter` and `stage_entry` make those into things to pick. `level_entities` finds the enemies
//!   and props that an adventure level places.
//! - `match_setup` combines picks into a match, under the players' `match_options` and the
//!   requirements of its `mode`.
//! - `match_session` plays that match and records its `replay`. `training` plays a match in its own
//!   way, so that it can rewind.
//!
//! The others stand beside them:
//!
//! - `content` lists all that can be picked, and `watch` notices when one of its files is saved.
//! - `combos` runs the combo search on loaded fighters, and makes matches of its results.
//! - `move_metrics` puts a move's frame data in words, for every format that shows it.
//! - `fair` checks a fighter against fair play rules, which limit how strong it may be.
//! - `new_fighter` makes the files that an author starts from, and `import` makes them from a
//!   character of another game.
//! - `profile` stores a player's progress in the adventure.
//! - `logs` and `script_faults` print what scripts log, and their run-time errors.
//! - `rollback` has only the events by which a screen follows a match that is rolled back. Online
//!   play itself is in the `passframe-net` crate.
//! - `text`, `toml` and `error` are small helpers.

// Tests may use the disk and the clock directly.
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types))]

pub mod combos;
pub mod content;
mod error;
pub mod fair;
mod fighter;
pub mod import;
pub mod keep;
mod level_entities;
pub mod load;
pub mod logs;
mod match_options;
mod match_session;
mod match_setup;
pub mod mode;
pub mod move_metrics;
pub mod new_fighter;
pub mod profile;
pub mod replay;
mod rollback;
mod script_faults;
mod stage_entry;
mod test_host;
pub mod text;
pub mod toml;
pub mod training;
mod watch;

pub use error::{Error, Result};
pub use fighter::{Fighter, LinkedFighters};
pub use match_options::{MAX_MINUTES, MAX_STOCKS, MatchOptions};
pub use match_session::{MatchSession, RESULTS_DELAY_TICKS, winner};
pub use match_setup::{MatchSetup, PlayerSetup};
pub use rollback::{MAX_PREDICTED_TICKS, RollbackEvent};
pub use script_faults::{FaultReporter, faults};
pub use stage_entry::StageEntry;
pub use test_host::StandardTestHost;
pub use watch::FileWatcher;
