//! How a session starts and ends the match that the lobby's state has, as a player or as a spectator.

use passframe_session::MatchSession;

use super::OnlineSession;
use crate::error::Result;
use crate::lobby::message::ToHost;
use crate::rollback::{EndReason, MatchParams, OnlineMatch};
use crate::spectate::SpectatedMatch;
use crate::transport::{Link, Seat};

/// A match that this member has played or watched to its end.
pub struct EndedMatch {
    /// The match up to the last tick for which every player's input is known.
    pub confirmed: MatchSession,
    pub reason: EndReason,
    /// A clause that says what went wrong, unless the match was played to its end.
    pub error: Option<String>,
    /// How many times this machine has rolled the match back.
    pub rollbacks: u32,
}

impl EndedMatch {
    fn new(confirmed: MatchSession, params: &MatchParams, reason: EndReason) -> EndedMatch {
        EndedMatch { confirmed, reason, error: reason.error_message(params), rollbacks: 0 }
    }
}

impl OnlineSession {
    /// Takes the match if it has ended. Call it straight after [`OnlineSession::poll`], which sends
    /// the match's report to the host.
    pub fn take_ended_match(&mut self) -> Option<EndedMatch> {
        if let Some(reason) = self.current_match.as_ref().and_then(|current| current.end_reason) {
            let played = self.current_match.take()?;
            let rollbacks = played.rollbacks();
            return Some(EndedMatch {
                rollbacks,
                ..EndedMatch::new(played.confirmed, &played.params, reason)
            });
        }
        let reason = self.spectated_match.as_ref()?.end_reason()?;
        let spectated = self.spectated_match.take()?;
        Some(EndedMatch::new(spectated.session, &spectated.params, reason))
    }

    /// The path to the host. For the host, it is the worst of the paths to the players.
    pub fn link(&self) -> Option<Link> {
        let mut seats = vec![Seat::HOST];
        seats.extend(self.lobby.running_match.iter().flat_map(|plan| plan.seats()));
        let links = seats.into_iter().filter_map(|seat| self.transport.link(seat));
        links.max_by_key(|link| (link.is_relayed, link.ping_ms))
    }

    /// Starts the lobby's match if that is new. A spectator's starts once its assets are here.
    pub(super) fn start_due_match(&mut self) -> Result {
        let (Some(plan), Some(seat)) = (&self.lobby.running_match, self.seat) else {
            return Ok(());
        };
        if plan.match_number <= self.latest_match_number {
            return Ok(());
        }
        if plan.seats().contains(&seat) {
            let setup = plan.setup(&self.exchange)?;
            let transport = self.transport.clone();
            let started =
                OnlineMatch::new(transport, setup, plan.params(), seat, self.input_delay)?;
            self.current_match = Some(started);
            self.spectated_match = None;
        } else if plan.assets().into_iter().all(|asset| self.exchange.has(asset)) {
            let setup = plan.setup(&self.exchange)?;
            self.spectated_match = Some(SpectatedMatch::new(setup, plan.params()));
        } else {
            // The host has dropped the feed of any earlier match.
            self.spectated_match = None;
            return Ok(());
        }
        self.latest_match_number = plan.match_number;
        Ok(())
    }

    /// Queues what the host is due to hear of the match. The feed goes before the report, so that the
    /// host has all of it when the match ends.
    pub(super) fn queue_match_messages(&mut self) {
        let feeder = self.lobby.running_match.as_ref().and_then(|plan| plan.feeder());
        if let Some(current_match) = &mut self.current_match {
            let chunk = current_match.take_feed().filter(|_| feeder == self.seat);
            self.outbox.extend(chunk.map(ToHost::Feed));
            self.outbox.extend(current_match.take_report().map(ToHost::Report));
        }
        if let Some(spectated) = &mut self.spectated_match {
            self.outbox.extend(spectated.take_request().map(ToHost::FeedRequest));
        }
    }

    pub(super) fn end_matches_without_host(&mut self) {
        if let Some(current_match) = &mut self.current_match {
            current_match.end(EndReason::Left(Seat::HOST));
        }
        if let Some(spectated) = &mut self.spectated_match {
            spectated.cut_feed(EndReason::Left(Seat::HOST));
        }
    }

    /// The match that this member plays, if it is the one that a message is about.
    pub(super) fn match_with_number(&mut self, match_number: u32) -> Option<&mut OnlineMatch> {
        self.current_match.as_mut().filter(|current| current.params.match_number == match_number)
    }
}
