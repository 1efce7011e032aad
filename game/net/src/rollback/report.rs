//! How a match ends, and what each player tells the host about it.

use passframe_runtime::Input;
use serde::{Deserialize, Serialize};

use super::params::MatchParams;
use crate::transport::Seat;

/// Why an online match ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum EndReason {
    /// The match was played to its end.
    Finished,
    /// Two players' worlds differ, from this tick on.
    Desync(u32),
    /// The player in this seat left.
    Left(Seat),
    /// The match stopped advancing. The seat is that of the player at fault, if that is known.
    Stalled(Option<Seat>),
}

impl EndReason {
    /// A clause that tells the player what went wrong, unless the match was played to its end.
    pub(crate) fn error_message(self, params: &MatchParams) -> Option<String> {
        let message = match self {
            EndReason::Finished => return None,
            EndReason::Desync(tick) => {
                format!("the match went out of step: tick {tick} is the first that differs")
            }
            EndReason::Left(seat) => format!("{} has left the match", params.name_of(seat)),
            EndReason::Stalled(Some(seat)) => {
                format!("{} has stopped responding", params.name_of(seat))
            }
            EndReason::Stalled(None) => "the match has stalled".into(),
        };
        Some(message)
    }

    pub(crate) fn is_desync(self) -> bool {
        matches!(self, EndReason::Desync(_))
    }
}

/// The confirmed inputs of consecutive ticks, which spectators play.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct FeedChunk {
    pub(crate) match_number: u32,
    /// Each tick's inputs, in order of port.
    pub(crate) inputs: Vec<Input>,
    /// How the match ended, if these are its last ticks. Only the host knows that.
    pub(crate) end: Option<EndReason>,
}

/// One player's account of how a match ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MatchReport {
    pub(crate) match_number: u32,
    pub(crate) end_reason: EndReason,
    /// The player's last confirmed tick.
    pub(crate) last_tick: u32,
    /// The world's hash after each of the most recent ticks, ending with `last_tick`.
    pub(crate) hashes: Vec<u64>,
    /// Each port's rank, which is 1 for the winners. It is empty if the match had no winner.
    pub(crate) ranks: Vec<usize>,
}

impl MatchReport {
    /// Finds the earliest tick for which two reports have different hashes.
    ///
    /// GGRS detects desyncs too, but it sends its checksums as datagrams that may be lost, so the
    /// first mismatch that it sees may not be the earliest.
    pub(crate) fn first_desync_tick(&self, other: &MatchReport) -> Option<u32> {
        let last_common_tick = self.last_tick.min(other.last_tick);
        let hash_pairs =
            self.hashes_back_from(last_common_tick).zip(other.hashes_back_from(last_common_tick));
        // The loop runs back in time, so the last mismatch that it meets is the earliest.
        let mut earliest = None;
        for (tick, (hash, other_hash)) in (0..=last_common_tick).rev().zip(hash_pairs) {
            if hash != other_hash {
                earliest = Some(tick);
            }
        }
        earliest
    }

    /// Lists the hashes from a tick backwards. The tick must not be after `last_tick`.
    fn hashes_back_from(&self, tick: u32) -> impl Iterator<Item = &u64> {
        self.hashes.iter().rev().skip((self.last_tick - tick) as usize)
    }
}
