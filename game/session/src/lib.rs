//! Everything about playing a match that needs no screen: loading fighters and stages, setting a
//! match up, running it with its CPU players, replays, training and fair play.
//!
//! The modules build on each other in this order: `load` turns files into packages and stages,
//! `fighter` and `stage_entry` make those into things to pick, `match_setup` combines picks into a
//! match, and `match_session` plays that match and records its `replay`.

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
mod stage_entry;
pub mod text;
pub mod toml;
pub mod training;
mod watch;

pub use error::{Error, Result};
pub use fighter::{Fighter, link_fighters};
pub use match_options::{MAX_MINUTES, MAX_STOCKS, MatchOptions};
pub use match_session::{FaultReporter, MatchSession, RESULTS_DELAY_TICKS, faults, winner};
pub use match_setup::{MatchSetup, PlayerSetup};
pub use rollback::{MAX_PREDICTED_TICKS, RollbackEvent};
pub use stage_entry::StageEntry;
pub use watch::FileWatcher;
