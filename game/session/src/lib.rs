//! Everything about playing a match that needs no screen: loading fighters and stages, setting a
//! match up, running it with its CPU players, replays, training and fair play.
//!
//! The modules build on each other in this order: `load` turns files into packages and stages,
//! `fighter` and `stage_entry` make those into things to pick, `match_setup` combines picks into a
//! match, and `match_session` plays that match and records its `replay`. `training` plays a match
//! in its own way, so that it can rewind.
//!
//! Beside those, `content` lists all that can be picked, `fair` checks a fighter against a host's
//! rules, `profile` stores a player's progress, and `watch` notices when a file is saved.

// Tests may use the disk and the clock directly.
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types))]

pub mod content;
mod error;
pub mod fair;
mod fighter;
mod level_entities;
pub mod load;
pub mod logs;
mod match_options;
mod match_session;
mod match_setup;
pub mod mode;
pub mod profile;
pub mod replay;
mod rollback;
mod script_faults;
mod stage_entry;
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
pub use watch::FileWatcher;
