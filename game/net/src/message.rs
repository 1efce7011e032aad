//! What is said on the reliable lanes, in postcard. Only equal engines talk, so it has no version.

use passframe_runtime::fair::Clamps;
use passframe_runtime::{Revision, Rules};
use passframe_session::MatchOptions;
use passframe_session::load::LIBRARY;
use serde::{Deserialize, Serialize};

use super::link::{Lane, Link, Seat};
use super::parcel::{Digest, Parcel};
use super::room::{FighterRef, LobbyState, PlayerSelection, StageChoice};

/// Raise it with any change to these messages, or to how a match is set up from them.
const PROTOCOL: u8 = 2;

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Message {
    // From a guest
    Wish(PlayerSelection),
    Report(Report),

    // From the host
    Room(Box<LobbyState>),
    Begin(Box<Plan>),
    /// Someone has seen a desync in this round, so everyone is to report.
    Halt(u32),
    Over(u32, EndReason),
    Notice(String),

    // From either
    Want(Parcel),
    Piece(Parcel, Vec<u8>),
}

/// A match, with every random pick made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Plan {
    pub(super) round: u32,
    /// In order of port.
    pub(super) entries: Vec<Entry>,
    pub(super) venue: StageChoice,
    pub(super) rules: MatchOptions,
    pub(super) fair_play: Option<Clamps>,
    pub(super) has_countdown: bool,
    pub(super) seed: u64,
    /// The last tick, if it has not ended by then.
    pub(super) ticks: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) seat: Seat,
    pub(super) pick: FighterRef,
    pub(super) costume: u8,
    pub(super) team: Option<u8>,
}

/// How a match ended for one player.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Report {
    pub(super) round: u32,
    pub(super) ending: EndReason,
    /// The last that is confirmed.
    pub(super) tick: u32,
    /// Of the ticks up to that one.
    pub(super) hashes: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum EndReason {
    Finished,
    /// With the first tick after which two worlds differed.
    Desync(u32),
    Left(Seat),
    /// With whose fault it was, if that is known.
    Stalled(Option<Seat>),
}

impl Message {
    pub(super) fn send(&self, link: &dyn Link, to: Seat) {
        let lane = if matches!(self, Message::Piece(..)) { Lane::Files } else { Lane::Lobby };
        link.send(to, lane, postcard::to_allocvec(self).expect("plain data always encodes"));
    }
}

impl EndReason {
    /// A clause, unless the match was played to its end.
    pub fn error_message(self) -> Option<String> {
        Some(match self {
            EndReason::Finished => return None,
            EndReason::Desync(tick) => {
                format!("the match went out of step: tick {tick} is the first that differs")
            }
            EndReason::Left(seat) => format!("{seat} has left the match"),
            EndReason::Stalled(Some(seat)) => format!("{seat} has stopped responding"),
            EndReason::Stalled(None) => "the match has stalled".into(),
        })
    }
}

/// What two players must share. The library, the rules and their revision count, since a build from between
/// two releases may differ in those and not in its number.
pub(super) fn engine() -> String {
    let rules = serde_json::json!([Rules::default(), Revision::LATEST]).to_string();
    let parts = [&[PROTOCOL][..], rules.as_bytes(), &LIBRARY.package().to_bytes()].concat();
    format!("Passframe {} (build {:.8})", env!("CARGO_PKG_VERSION"), Digest::of(&parts).to_string())
}
