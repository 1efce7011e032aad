//! The host's authority over a lobby.
//!
//! `members` admits and names them, and keeps the queue and the score. `uploads` collects their
//! fighters and stages, `fair_play` checks the fighters, and `stages` chooses the stage.
//! `report_collector` decides how a match has ended.

mod fair_play;
mod members;
mod report_collector;
mod stages;
mod uploads;

use std::collections::BTreeMap;

pub use fair_play::CHECK_FAIR_PLAY;
use fair_play::FairPlayChecks;
use members::Connection;
use passframe_platform::clock::Instant;
use passframe_session::MatchOptions;
use passframe_session::fair::FairPlayRules;
use report_collector::ReportCollector;

use super::message::ToMember;
use super::plan::MatchPlan;
use super::state::{LobbyState, StageChoice};
use crate::exchange::AssetExchange;
use crate::rollback::{FeedChunk, MatchReport};
use crate::spectate::FeedServer;
use crate::transport::{Seat, Transport};

/// What the hosting player chooses for the lobby.
#[derive(Clone)]
pub struct LobbySettings {
    pub rules: MatchOptions,
    /// The title and the rules of fair play, which limit how strong a fighter may be. They are
    /// `None` if fair play is off.
    pub fair_play: Option<(String, FairPlayRules)>,
    /// The exact number of players. A guest who would make more is refused, unless it only watches.
    /// Without one, a match has two to four players and the rest queue.
    pub exact_players: Option<u8>,
    /// Whether only the host may choose the stage.
    pub is_stage_locked: bool,
    /// A match stops on this tick if it has not ended by then.
    pub tick_limit: u32,
}

/// The part of a lobby that runs only on the host.
pub(super) struct LobbyHost {
    /// The true state of the lobby, of which every member gets a copy.
    pub(super) state: LobbyState,
    /// Each seat that has been admitted. It becomes a member with its first selection.
    connections: BTreeMap<Seat, Connection>,
    last_link_update: Instant,
    /// The stages from which `state.stage` is chosen.
    stage_pool: Vec<StageChoice>,
    /// A stage that a guest has picked, until it is here.
    guest_stage: Option<(Seat, StageChoice)>,
    tick_limit: u32,
    fair_play_checks: FairPlayChecks,
    /// Collects the players' reports of how the match ended. It exists only during a match.
    report_collector: Option<ReportCollector>,
    /// The inputs of the latest match, which spectators may still be watching after it has ended.
    pub(super) feed: FeedServer,
}

impl LobbyHost {
    /// Opens a lobby to which only the host is admitted.
    pub(super) fn new() -> LobbyHost {
        let mut host = LobbyHost {
            state: LobbyState::default(),
            connections: BTreeMap::new(),
            last_link_update: Instant::now(),
            stage_pool: Vec::new(),
            guest_stage: None,
            tick_limit: 0,
            fair_play_checks: FairPlayChecks::default(),
            report_collector: None,
            feed: FeedServer::default(),
        };
        host.admit(Seat::HOST);
        host
    }

    pub(super) fn apply_settings(&mut self, settings: &LobbySettings) {
        if self.state.fair_play != settings.fair_play {
            self.state.fair_play.clone_from(&settings.fair_play);
            for entry in &mut self.state.roster {
                entry.verdict = None;
            }
            self.fair_play_checks.clear();
        }
        self.state.rules = settings.rules;
        self.state.exact_players = settings.exact_players;
        self.state.is_stage_locked = settings.is_stage_locked;
        self.tick_limit = settings.tick_limit;
    }

    pub(super) fn receive_report(&mut self, from: Seat, report: MatchReport) {
        if let Some(collector) = &mut self.report_collector {
            collector.add_report(from, report);
        }
    }

    /// Takes confirmed inputs for the spectators, if their sender is the one who is to feed them.
    pub(super) fn receive_feed(&mut self, from: Seat, chunk: &FeedChunk) {
        if self.state.running_match.as_ref().and_then(MatchPlan::feeder) == Some(from) {
            self.feed.append(chunk);
        }
    }

    /// Advances the lobby. Returns a message that stops or ends a match, if one is due.
    pub(super) fn tick(
        &mut self,
        transport: &dyn Transport,
        exchange: &AssetExchange,
    ) -> Option<ToMember> {
        self.update_links(transport);
        if self.state.is_playing() {
            return self.tick_match();
        }
        self.choose_stage();
        self.fair_play_checks.update(&mut self.state, exchange);
        if let Some(plan) = MatchPlan::for_next_match(&self.state, self.tick_limit) {
            self.start_match(plan);
        }
        None
    }

    fn start_match(&mut self, plan: MatchPlan) {
        self.state.matches_started = plan.match_number;
        self.report_collector = Some(ReportCollector::new(plan.match_number, plan.seats()));
        self.feed = FeedServer::new(plan.match_number, plan.players.len());
        self.state.running_match = Some(plan);
    }

    /// Returns to the lobby once the match has ended, and draws a new stage if its was a random one.
    fn tick_match(&mut self) -> Option<ToMember> {
        let message = self.report_collector.as_mut()?.poll()?;
        if let ToMember::EndMatch { reason, .. } = message {
            let collector = self.report_collector.take()?;
            let plan = self.state.running_match.take()?;
            self.feed.end(reason);
            self.record_result(&plan, collector.agreed_ranks());
            self.state.stage.take_if(|stage| stage.is_random);
            self.choose_stage();
        }
        Some(message)
    }
}
