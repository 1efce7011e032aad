//! Online play, with or without a window. Nothing that a peer sends is trusted.
//!
//! A [`Session`] is one player's part in a lobby. It talks through a `link`, gets what it lacks by the
//! `exchange`, and plays each match as a [`Fight`]. The host's also has a `steward`, which decides
//! everything and tells the rest in a [`Room`].

// Tests may use the disk and the clock directly.
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types))]

mod cache;
mod error;
mod exchange;
mod fight;
mod guess;
mod invite;
mod link;
mod message;
mod parcel;
mod quic;
mod referee;
mod room;
mod screening;
mod session;
mod steward;
#[cfg(test)]
mod tests;

pub use cache::AssetCache;
pub use error::{Error, Result};
pub use fight::{MAX_INPUT_DELAY_TICKS, OnlineMatch};
pub use invite::{Address, Invite};
pub use link::{MAX_SEATS, Seat};
pub use message::EndReason;
pub use room::{FighterRef, LobbyMember};
pub use session::OnlineSession;
pub use steward::LobbySettings;

/// A peer's text, made fit for a terminal and a screen.
fn tidy(text: &str) -> String {
    passframe_session::text::printable(text).chars().take(300).collect()
}
