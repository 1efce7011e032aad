//! A spectator's copy of a match, which runs a little behind the players'.

use std::collections::VecDeque;
use std::time::Duration;

use passframe_platform::clock::Instant;
use passframe_runtime::{Event, Input, WorldView};
use passframe_session::{MatchSession, MatchSetup};

use super::FeedRequest;
use crate::rollback::{EndReason, FeedChunk, MatchParams};

/// How many ticks are gathered before they are played, since the feed arrives in bursts.
const BUFFER_TICKS: usize = 40;
/// With more ticks than this unplayed, the match is fast-forwarded until only the buffer is left.
const MAX_BACKLOG_TICKS: usize = 150;
/// No more of the feed is asked for while this many ticks are unplayed.
const MAX_QUEUED_TICKS: usize = 3600;
/// How much of a frame is spent on fast-forwarding.
const CATCH_UP_TIME: Duration = Duration::from_millis(8);

pub struct SpectatedMatch {
    pub params: MatchParams,
    /// The match as far as it has been shown. It records the replay.
    pub session: MatchSession,
    /// The inputs that have arrived but have not been played, in order of tick and then of port.
    unplayed: VecDeque<Input>,
    /// How many inputs have arrived in all.
    received: usize,
    is_request_due: bool,
    pace: Pace,
    /// How the match ended, once the last of the feed has arrived.
    feed_end: Option<EndReason>,
}

#[derive(Clone, Copy, PartialEq)]
enum Pace {
    Buffering,
    Playing,
    CatchingUp,
}

/// A tick that a spectator's match has just played.
pub struct SpectatedTick<'a> {
    pub view: WorldView<'a>,
    pub events: &'a [Event],
    /// While the match is fast-forwarded, how many more ticks are to be skipped.
    pub ticks_to_skip: Option<usize>,
}

impl SpectatedMatch {
    pub(crate) fn new(setup: MatchSetup, params: MatchParams) -> SpectatedMatch {
        SpectatedMatch {
            params,
            session: MatchSession::new(setup),
            unplayed: VecDeque::new(),
            received: 0,
            is_request_due: true,
            pace: Pace::Buffering,
            feed_end: None,
        }
    }

    /// Whether the match is being fast-forwarded to the present.
    pub fn is_catching_up(&self) -> bool {
        self.pace == Pace::CatchingUp
    }

    /// Advances the match if it can. Call it 60 times a second.
    pub fn tick(&mut self, mut on_tick: impl FnMut(SpectatedTick)) {
        self.pace = self.next_pace();
        match self.pace {
            Pace::Buffering => {}
            Pace::Playing => self.step(None, &mut on_tick),
            Pace::CatchingUp => {
                let start = Instant::now();
                while self.backlog_ticks() > BUFFER_TICKS && start.elapsed() < CATCH_UP_TIME {
                    self.step(Some(self.backlog_ticks() - BUFFER_TICKS - 1), &mut on_tick);
                }
                if self.backlog_ticks() == BUFFER_TICKS {
                    self.pace = Pace::Playing;
                }
            }
        }
    }

    fn next_pace(&self) -> Pace {
        let backlog = self.backlog_ticks();
        let is_buffer_full = backlog >= BUFFER_TICKS || self.feed_end.is_some();
        match self.pace {
            _ if backlog == 0 => Pace::Buffering,
            _ if backlog > MAX_BACKLOG_TICKS => Pace::CatchingUp,
            Pace::Buffering if is_buffer_full => Pace::Playing,
            pace => pace,
        }
    }

    fn step(&mut self, ticks_to_skip: Option<usize>, on_tick: &mut impl FnMut(SpectatedTick)) {
        let inputs: Vec<_> = self.unplayed.drain(..self.params.participants.len()).collect();
        self.session.step_with_inputs(&inputs);
        let view = self.session.view();
        on_tick(SpectatedTick { view, events: &self.session.events, ticks_to_skip });
    }

    fn backlog_ticks(&self) -> usize {
        // A match always has a player.
        self.unplayed.len() / self.params.participants.len()
    }

    /// Returns a request for the host, if one is due.
    pub(crate) fn take_request(&mut self) -> Option<FeedRequest> {
        if !self.is_request_due || self.backlog_ticks() > MAX_QUEUED_TICKS {
            return None;
        }
        self.is_request_due = false;
        Some(FeedRequest { match_number: self.params.match_number, received: self.received })
    }

    /// Takes the answer to a request. A chunk that was not asked for is dropped.
    pub(crate) fn receive(&mut self, chunk: FeedChunk) {
        let is_awaited = !self.is_request_due && self.feed_end.is_none();
        if chunk.match_number == self.params.match_number && is_awaited {
            self.received += chunk.inputs.len();
            self.unplayed.extend(chunk.inputs);
            self.feed_end = chunk.end;
            self.is_request_due = chunk.end.is_none();
        }
    }

    /// Ends the match where it stands.
    pub fn end(&mut self, reason: EndReason) {
        self.unplayed.clear();
        self.feed_end = Some(reason);
    }

    /// Says that no more of the feed will come. What has arrived is still played.
    pub(crate) fn cut_feed(&mut self, reason: EndReason) {
        self.feed_end.get_or_insert(reason);
    }

    /// Why the match has ended, once all of it has been played.
    pub(crate) fn end_reason(&self) -> Option<EndReason> {
        self.feed_end.filter(|_| self.backlog_ticks() == 0)
    }
}
