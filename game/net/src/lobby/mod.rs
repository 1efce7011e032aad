//! The lobby, in which players choose their fighters and from which matches start.
//!
//! The host has authority. Each player sends the host only their [`PlayerSelection`], and the host
//! sends everyone the whole [`LobbyState`] whenever it changes. Every player has an
//! [`OnlineSession`], and the host's also has a `LobbyHost`, which makes the decisions.
//!
//! `session` and `host` have those two, `state` has what the players share, and `message` is what
//! they send. The host checks fighters against its limits in `fair_play`, starts a match by sending
//! a `plan`, and decides how the match ended in `report_collector`.

mod fair_play;
mod host;
pub(crate) mod message;
mod plan;
mod report_collector;
mod session;
mod state;

pub use host::LobbySettings;
pub use session::OnlineSession;
pub use state::{
    FairPlayVerdict, LobbyMember, LobbyState, PlayerSelection, RosterEntry, StageChoice,
};
