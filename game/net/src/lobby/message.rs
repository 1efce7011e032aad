//! The messages of the reliable channels, and the engine ID that guards their format.
//!
//! Messages are in postcard, which identifies fields and variants by their order. They carry no
//! version, because the handshake admits only a guest with the host's engine ID.

use passframe_runtime::{Revision, Rules};
use passframe_session::load::LIBRARY_PACKAGE;
use serde::{Deserialize, Serialize};

use super::plan::MatchPlan;
use super::state::{LobbyState, PlayerSelection};
use crate::digest::Digest;
use crate::exchange::AssetRef;
use crate::rollback::{EndReason, MatchReport};
use crate::transport::{Channel, Seat, Transport};

/// Raise this with any change to the messages, or to how a match is set up from them.
const PROTOCOL_VERSION: u8 = 2;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Message {
    // From a player to the host.
    Selection(PlayerSelection),
    Report(MatchReport),

    // From the host to every player.
    State(Box<LobbyState>),
    StartMatch(Box<MatchPlan>),
    /// A player has detected a desync, so everyone is to stop and report.
    StopMatch {
        match_number: u32,
    },
    EndMatch {
        match_number: u32,
        reason: EndReason,
    },
    /// A clause to show to the player.
    Notice(String),

    // In either direction.
    AssetRequest(AssetRef),
    /// The next bytes of a requested asset. An empty chunk ends it.
    AssetChunk(AssetRef, Vec<u8>),
}

impl Message {
    /// Encodes the message and sends it on the channel for its kind.
    pub(crate) fn send(&self, transport: &dyn Transport, to: Seat) {
        let channel = match self {
            Message::AssetChunk(..) => Channel::Files,
            _ => Channel::Lobby,
        };
        let bytes = postcard::to_allocvec(self).expect("plain data always encodes");
        transport.send(to, channel, bytes);
    }
}

/// Describes this build, in words that two players must share to play together.
///
/// Two builds from between releases may have one version number and still differ, so the ID also
/// has a digest of the protocol's version, the default rules, their revision and the
/// moveset language's standard library.
pub(super) fn engine_id() -> String {
    let rules = serde_json::json!([Rules::default(), Revision::LATEST]).to_string();
    let library = LIBRARY_PACKAGE.to_bytes();
    let digest = Digest::of(&[&[PROTOCOL_VERSION][..], rules.as_bytes(), &library].concat());
    format!("Passframe {} (build {:.8})", env!("CARGO_PKG_VERSION"), digest.to_string())
}
