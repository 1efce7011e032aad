//! Online play, with or without a window. Nothing that a peer sends is trusted.
//!
//! An [`OnlineSession`] is one machine's part in a lobby, and is the way into this crate.
//!
//! - `transport` admits the peers who have an [`Invite`], and carries bytes between their seats,
//!   which are the lobby's slots.
//! - `exchange` transfers, validates and caches the fighters and stages that players share.
//! - `rollback` plays an [`OnlineMatch`] with GGRS, a rollback library in the style of GGPO.
//! - `spectate` follows one as a [`SpectatedMatch`].
//! - `lobby` joins those four together. Its host decides everything, and sends the other members
//!   the resulting [`LobbyState`].
//! - `digest` hashes bytes, `text` sanitises what peers write, and `error` has the crate's error.

// Tests may use the disk and the clock directly.
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types))]

mod digest;
mod error;
mod exchange;
mod lobby;
mod rollback;
mod spectate;
#[cfg(test)]
mod tests;
mod text;
mod transport;

pub use error::{Error, Result};
pub use exchange::{AssetCache, FighterRef, PreparedFighter};
pub use lobby::{
    CHECK_FAIR_PLAY, ChatLine, EndedMatch, FairPlayVerdict, LineupEntry, LobbyMember,
    LobbySettings, LobbyState, MAX_PLAYERS, OnlineSession, PlayerSelection, RosterEntry, Selection,
    StageChoice,
};
pub use rollback::{EndReason, MAX_INPUT_DELAY_TICKS, MatchParams, OnlineMatch, Participant};
pub use spectate::{SpectatedMatch, SpectatedTick};
pub use text::{MAX_CHAT_CHARS, MAX_NAME_CHARS};
pub use transport::{Address, HostOptions, Invite, Link, Relay, RelayChoice, Seat, Site};
