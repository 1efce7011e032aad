//! The host's part in ending a match: it collects each player's report, and decides on one reason
//! for everyone.

use passframe_platform::clock::Instant;

use crate::lobby::message::ToMember;
use crate::rollback::{EndReason, MatchReport};
use crate::transport::{OUTAGE_TIMEOUT, Seat};

/// The reports on one match.
pub(super) struct ReportCollector {
    match_number: u32,
    /// The players who have yet to report.
    pending_seats: Vec<Seat>,
    reports: Vec<MatchReport>,
    first_report_time: Option<Instant>,
    has_sent_stop: bool,
}

impl ReportCollector {
    pub(super) fn new(match_number: u32, seats: Vec<Seat>) -> ReportCollector {
        ReportCollector {
            match_number,
            pending_seats: seats,
            reports: Vec::new(),
            first_report_time: None,
            has_sent_stop: false,
        }
    }

    /// Records a report, unless it is on another match or no report is due from its sender.
    pub(super) fn add_report(&mut self, from: Seat, report: MatchReport) {
        if report.match_number == self.match_number && self.pending_seats.contains(&from) {
            self.pending_seats.retain(|&seat| seat != from);
            self.reports.push(report);
            self.first_report_time.get_or_insert_with(Instant::now);
        }
    }

    /// Reports on behalf of a player who has left. If they had reported already, their leaving does
    /// not affect the match.
    pub(super) fn player_left(&mut self, seat: Seat, end_reason: EndReason) {
        let match_number = self.match_number;
        let report = MatchReport {
            match_number,
            end_reason,
            last_tick: 0,
            hashes: Vec::new(),
            ranks: Vec::new(),
        };
        self.add_report(seat, report);
    }

    /// Returns the message that is due to be broadcast, if there is one.
    ///
    /// The match ends when everyone has reported, someone has left or stalled, or the wait has
    /// timed out. Until then, a reported desync stops the other players, so that they report too.
    pub(super) fn poll(&mut self) -> Option<ToMember> {
        let match_number = self.match_number;
        let has_timed_out = self.first_report_time?.elapsed() > OUTAGE_TIMEOUT;
        if self.pending_seats.is_empty() || self.reported_dropout().is_some() || has_timed_out {
            return Some(ToMember::EndMatch { match_number, reason: self.decide_end_reason() });
        }
        if self.reported_desync().is_some() && !self.has_sent_stop {
            self.has_sent_stop = true;
            return Some(ToMember::StopMatch { match_number });
        }
        None
    }

    /// Each port's rank, if the match had a winner and every report has the same ranks.
    pub(super) fn agreed_ranks(&self) -> &[usize] {
        match self.reports.split_first() {
            Some((first, rest)) if rest.iter().all(|report| report.ranks == first.ranks) => {
                &first.ranks
            }
            _ => &[],
        }
    }

    /// Picks the reason that says the most: hashes that differ, then a reported desync, then a
    /// reported dropout, and then a player who never reported.
    fn decide_end_reason(&self) -> EndReason {
        if let Some(tick) = self.first_desync_tick() {
            EndReason::Desync(tick)
        } else if let Some(reason) = self.reported_desync().or(self.reported_dropout()) {
            reason
        } else if let Some(&silent_seat) = self.pending_seats.first() {
            EndReason::Stalled(Some(silent_seat))
        } else {
            EndReason::Finished
        }
    }

    /// Finds the earliest tick for which any two reports have different hashes.
    fn first_desync_tick(&self) -> Option<u32> {
        let mut ticks = Vec::new();
        for report in &self.reports {
            ticks.extend(self.reports.iter().filter_map(|other| report.first_desync_tick(other)));
        }
        ticks.into_iter().min()
    }

    fn reported_desync(&self) -> Option<EndReason> {
        self.reported_reasons().find(|reason| reason.is_desync())
    }

    /// The first report that a player has left or stalled.
    fn reported_dropout(&self) -> Option<EndReason> {
        self.reported_reasons()
            .find(|reason| matches!(reason, EndReason::Left(_) | EndReason::Stalled(_)))
    }

    fn reported_reasons(&self) -> impl Iterator<Item = EndReason> {
        self.reports.iter().map(|report| report.end_reason)
    }
}
