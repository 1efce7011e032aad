//! The host's part in ending a match: it hears each player's report, and gives one ending for all.

use std::time::Duration;

use passframe_platform::clock::Instant;

use super::link::Seat;
use super::message::{EndReason, Message, Report};

/// After the first report, for which the rest are awaited.
const PATIENCE: Duration = Duration::from_secs(6);

pub(super) struct Referee {
    round: u32,
    /// Those who have yet to report.
    awaited: Vec<Seat>,
    reports: Vec<Report>,
    since: Option<Instant>,
    has_halted: bool,
}

impl Referee {
    pub(super) fn new(round: u32, players: Vec<Seat>) -> Referee {
        Referee { round, awaited: players, reports: Vec::new(), since: None, has_halted: false }
    }

    pub(super) fn hear(&mut self, from: Seat, report: Report) {
        if report.round == self.round && self.awaited.contains(&from) {
            self.awaited.retain(|&seat| seat != from);
            self.reports.push(report);
            self.since.get_or_insert_with(Instant::now);
        }
    }

    /// One who has reported already spoils nothing by going.
    pub(super) fn miss(&mut self, seat: Seat, ending: EndReason) {
        self.hear(seat, Report { round: self.round, ending, tick: 0, hashes: Vec::new() });
    }

    /// What to tell the players now, if anything.
    pub(super) fn call(&mut self) -> Option<Message> {
        let mut endings = self.reports.iter().map(|report| report.ending);
        let suspected = endings.clone().find(|ending| matches!(ending, EndReason::Desync(_)));
        let spoiled =
            endings.find(|ending| matches!(ending, EndReason::Left(_) | EndReason::Stalled(_)));
        let is_late = self.since?.elapsed() > PATIENCE;
        if spoiled.is_none() && !self.awaited.is_empty() && !is_late {
            let halts = suspected.is_some() && !std::mem::replace(&mut self.has_halted, true);
            return halts.then_some(Message::Halt(self.round));
        }
        let pairs = self.reports.iter().flat_map(|a| self.reports.iter().map(move |b| (a, b)));
        let desync = pairs.filter_map(|(a, b)| first_difference(a, b)).min().map(EndReason::Desync);
        let silent = self.awaited.first().map(|&seat| EndReason::Stalled(Some(seat)));
        let ending = desync.or(suspected).or(spoiled).or(silent).unwrap_or(EndReason::Finished);
        Some(Message::Over(self.round, ending))
    }
}

/// GGRS sends its checksums as datagrams, so the first that it finds wrong may not be the first.
fn first_difference(a: &Report, b: &Report) -> Option<u32> {
    let last = a.tick.min(b.tick);
    let [a, b] = [a, b].map(|it| it.hashes.iter().rev().skip((it.tick - last) as usize));
    (0..=last).rev().zip(a.zip(b)).filter(|(_, (a, b))| a != b).map(|found| found.0).last()
}
