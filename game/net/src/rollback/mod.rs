//! Playing an online match with rollback, by way of GGRS.
//!
//! Two worlds run. The predicted world is the one that is shown: it assumes that each remote player
//! repeats their last input, and GGRS rolls it back and resimulates it when that proves wrong. The
//! confirmed world follows behind on inputs that are final, and records the replay.
//!
//! `online_match` runs both worlds, `prediction` has the predicted one, and `report` says how a
//! match ended. `params` says who plays, and `local_players` reads the inputs of those on this machine.
//! `socket` joins GGRS to the transport, and `screening` validates what peers send it.
//!
//! GGRS calls a tick a frame. It calls a port, which is a player's index in the match, a player
//! handle.

mod local_players;
mod online_match;
mod params;
pub(crate) mod prediction;
mod report;
mod screening;
mod socket;

pub use online_match::{MAX_INPUT_DELAY_TICKS, OnlineMatch};
pub use params::{MatchParams, Participant};
pub use report::EndReason;
pub(crate) use report::{FeedChunk, MatchReport};
