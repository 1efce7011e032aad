//! Online play, with or without a window. Nothing that a peer sends is trusted.
//!
//! An [`OnlineSession`] is one player's part in a lobby, and is the way into this crate.
//!
//! - `transport` admits the peers who have an [`Invite`], and carries bytes between their seats,
//!   which are the lobby's player slots.
//! - `exchange` transfers, validates and caches the fighters and stages that players share.
//! - `rollback` plays an [`OnlineMatch`] with GGRS, a rollback library in the style of GGPO.
//! - `lobby` joins those three together. Its host decides everything, and sends the other players
//!   the resulting [`LobbyState`].
//! - `digest` hashes bytes, `text` sanitises what peers write, and `error` has the crate's error.

// Tests may use the disk and the clock directly.
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types))]

mod digest;
mod error;
mod exchange;
mod lobby;
mod rollback;
#[cfg(test)]
mod tests;
mod text;
mod transport;

pub use error::{Error, Result};
pub use exchange::{AssetCache, FighterRef, PreparedFighter};
pub use lobby::{
    FairPlayVerdict, LobbyMember, LobbySettings, LobbyState, OnlineSession, PlayerSelection,
    RosterEntry, StageChoice,
};
pub use rollback::{EndReason, MAX_INPUT_DELAY_TICKS, OnlineMatch};
pub use transport::{Address, Invite, MAX_SEATS, Seat};
