//! The lobby, in which friends choose their fighters and from which matches start.
//!
//! A *member* is one machine in the lobby. It has up to four *players*, who are people or CPUs, and a
//! member with none is a spectator.
//!
//! The host has authority. Each member sends the host its [`Selection`], and the host sends everyone
//! the whole [`LobbyState`] whenever it changes. Every member has an [`OnlineSession`], and the host's
//! also has a `LobbyHost`, which makes the decisions.
//!
//! `session` and `host` have those two, and `message` is what they send. `member` and `state` have what
//! is shared, `lineup` says who plays next and when, and `plan` defines a match. `chat` is the text chat.

mod chat;
mod host;
mod lineup;
mod member;
pub(crate) mod message;
mod plan;
mod session;
mod state;

pub use chat::ChatLine;
pub use host::{CHECK_FAIR_PLAY, LobbySettings};
pub use lineup::LineupEntry;
pub use member::{LobbyMember, MAX_PLAYERS, PlayerSelection, Selection};
pub use session::{EndedMatch, OnlineSession};
pub use state::{FairPlayVerdict, LobbyState, RosterEntry, StageChoice};
