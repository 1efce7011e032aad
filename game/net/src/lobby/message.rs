//! The messages of the reliable channels, and the engine ID that guards their format.
//!
//! Messages are in postcard, which identifies fields and variants by their order. They carry no
//! version, because the handshake admits only a guest with the host's engine ID.

use passframe_runtime::{Revision, Rules};
use passframe_session::load::LIBRARY_PACKAGE;
use serde::{Deserialize, Serialize};

use super::chat::ChatLine;
use super::member::Selection;
use super::state::{LobbyState, StageChoice};
use crate::digest::Digest;
use crate::exchange::AssetRef;
use crate::rollback::{EndReason, FeedChunk, MatchReport};
use crate::spectate::FeedRequest;
use crate::transport::{Channel, Seat, Transport};

/// Raise this with any change to the messages, or to how a match is set up from them.
const PROTOCOL_VERSION: u8 = 3;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Message {
    ToHost(ToHost),
    /// Only the host may send this.
    ToMember(ToMember),
    AssetRequest(AssetRef),
    /// The next bytes of a requested asset. An empty chunk ends it.
    AssetChunk(AssetRef, Vec<u8>),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ToHost {
    Selection(Selection),
    PickStage(StageChoice),
    Say(String),
    Report(MatchReport),
    /// The inputs that a player has confirmed since its last chunk.
    Feed(FeedChunk),
    FeedRequest(FeedRequest),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum ToMember {
    /// The lobby has changed. A new plan in it starts a match.
    State(Box<LobbyState>),
    /// A player has detected a desync, so everyone is to stop and report.
    StopMatch {
        match_number: u32,
    },
    EndMatch {
        match_number: u32,
        reason: EndReason,
    },
    /// The answer to a spectator's request.
    Feed(FeedChunk),
    Chat(ChatLine),
    /// A clause to show to the player.
    Notice(String),
}

impl From<ToHost> for Message {
    fn from(message: ToHost) -> Message {
        Message::ToHost(message)
    }
}

impl From<ToMember> for Message {
    fn from(message: ToMember) -> Message {
        Message::ToMember(message)
    }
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
