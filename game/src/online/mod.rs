//! Online play, with or without a window. Nothing that a peer sends is trusted.
//!
//! A [`Session`] is one player's part in a lobby. It talks through a `link`, gets what it lacks by the
//! `exchange`, and plays each match as a [`Fight`]. The host's also has a `steward`, which decides
//! everything and tells the rest in a [`Room`].

mod cache;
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

pub(crate) use fight::{Fight, MOST_DELAY};
pub(crate) use guess::{MAX_PREDICTED_TICKS, RollbackEvent};
pub(crate) use invite::{Address, Invite};
pub(crate) use link::{SEATS, Seat};
pub(crate) use message::Ending;
pub(crate) use room::{Member, Pick};
pub(crate) use session::Session;
pub(crate) use steward::Terms;

/// A peer's text, made fit for a terminal and a screen.
fn tidy(text: &str) -> String {
    crate::failure::printable(text).chars().take(300).collect()
}
