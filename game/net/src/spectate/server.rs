//! The host's copy of a match's confirmed inputs, from which it answers the spectators.

use std::collections::BTreeMap;

use passframe_runtime::{Input, TICKS_PER_SECOND};

use super::FeedRequest;
use crate::rollback::{EndReason, FeedChunk};
use crate::transport::Seat;

/// A spectator who is catching up gets this many ticks at a time, which is at most 5 kB.
const MAX_CHUNK_TICKS: usize = 300;
/// A feed ignores what comes after this many ticks, which is ten hours.
const MAX_FEED_TICKS: usize = 10 * 3600 * TICKS_PER_SECOND as usize;

#[derive(Default)]
pub(crate) struct FeedServer {
    match_number: u32,
    player_count: usize,
    /// Each tick's inputs, in order of port.
    inputs: Vec<Input>,
    end: Option<EndReason>,
    /// For each spectator who awaits an answer, how many inputs it has had.
    requests: BTreeMap<Seat, usize>,
}

impl FeedServer {
    pub(crate) fn new(match_number: u32, player_count: usize) -> FeedServer {
        FeedServer { match_number, player_count, ..FeedServer::default() }
    }

    pub(crate) fn append(&mut self, chunk: &FeedChunk) {
        let has_room = self.inputs.len() < MAX_FEED_TICKS * self.player_count;
        if chunk.match_number == self.match_number && has_room {
            self.inputs.extend_from_slice(&chunk.inputs);
        }
    }

    pub(crate) fn end(&mut self, reason: EndReason) {
        self.end = Some(reason);
    }

    pub(crate) fn receive_request(&mut self, from: Seat, request: FeedRequest) {
        if request.match_number == self.match_number {
            self.requests.insert(from, request.received);
        }
    }

    pub(crate) fn remove_spectator(&mut self, seat: Seat) {
        self.requests.remove(&seat);
    }

    /// Answers each request for which there is something new.
    pub(crate) fn take_answers(&mut self) -> Vec<(Seat, FeedChunk)> {
        let has_news =
            |_: &Seat, received: &mut usize| *received < self.inputs.len() || self.end.is_some();
        let mut answers = Vec::new();
        for (seat, received) in self.requests.extract_if(.., has_news) {
            let unsent = self.inputs.get(received..).unwrap_or_default();
            let count = unsent.len().min(MAX_CHUNK_TICKS * self.player_count);
            let chunk = FeedChunk {
                match_number: self.match_number,
                inputs: unsent[..count].to_vec(),
                end: self.end.filter(|_| count == unsent.len()),
            };
            answers.push((seat, chunk));
        }
        answers
    }
}
