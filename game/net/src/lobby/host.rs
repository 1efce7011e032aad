//! The host's authority over a lobby: it collects the members' fighters, has them checked, chooses
//! the stage, and starts and ends each match.

use std::time::Duration;

use passframe_platform::clock::Instant;
use passframe_session::fair::FairPlayRules;
use passframe_session::{MatchOptions, StageEntry};

use super::fair_play::FairPlayChecks;
use super::message::Message;
use super::plan::MatchPlan;
use super::report_collector::ReportCollector;
use super::state::{LobbyMember, LobbyState, PlayerSelection, StageChoice};
use crate::error::Result;
use crate::exchange::{AssetExchange, FighterRef};
use crate::rollback::{EndReason, MatchReport};
use crate::text::sanitize;
use crate::transport::{MAX_SEATS, Seat, Transport};

/// A member's own fighter is shared only once it has stayed selected for this long, so that
/// scrolling past it in the menu does not share it.
const SELECTION_DEBOUNCE: Duration = Duration::from_millis(600);
const PING_UPDATE_INTERVAL: Duration = Duration::from_secs(1);
/// A longer ping is shown as this.
const MAX_PING_MS: u128 = 9999;

/// What the hosting player chooses for the lobby.
#[derive(Clone)]
pub struct LobbySettings {
    /// The stages to play on. If there are several, each match draws one at random.
    pub stages: Vec<StageEntry>,
    pub rules: MatchOptions,
    /// The title and the rules of fair play, which limit how strong a fighter may be. They are
    /// `None` if fair play is off.
    pub fair_play: Option<(String, FairPlayRules)>,
    /// How many players a match waits for.
    pub players: u8,
    /// A match stops on this tick if it has not ended by then.
    pub tick_limit: u32,
}

/// The part of a lobby that runs only on the host.
pub(super) struct LobbyHost {
    /// The true state of the lobby, of which every player gets a copy.
    pub(super) state: LobbyState,
    /// The stages from which `state.stage` is chosen.
    stage_pool: Vec<StageChoice>,
    tick_limit: u32,
    /// When each seat last selected a different fighter.
    fighter_change_times: [Instant; MAX_SEATS],
    last_ping_update: Instant,
    fair_play_checks: FairPlayChecks,
    /// Collects the players' reports of how the match ended. It exists only during a match.
    report_collector: Option<ReportCollector>,
}

impl LobbyHost {
    /// Opens a lobby whose only member is the host.
    pub(super) fn new() -> LobbyHost {
        let now = Instant::now();
        let mut host = LobbyHost {
            state: LobbyState::default(),
            stage_pool: Vec::new(),
            tick_limit: 0,
            fighter_change_times: [now; MAX_SEATS],
            last_ping_update: now,
            fair_play_checks: FairPlayChecks::default(),
            report_collector: None,
        };
        host.add_member(Seat::HOST);
        host
    }

    /// Changes the settings. If a stage is too large to send, the old settings stay.
    pub(super) fn apply_settings(
        &mut self,
        exchange: &mut AssetExchange,
        settings: &LobbySettings,
    ) -> Result {
        self.stage_pool = register_stages(exchange, &settings.stages)?;
        // A stage that has left the pool is dropped, so that the next tick chooses another.
        self.state.stage.take_if(|stage| !self.stage_pool.contains(stage));

        if self.state.fair_play != settings.fair_play {
            self.state.fair_play.clone_from(&settings.fair_play);
            for entry in &mut self.state.roster {
                entry.verdict = None;
            }
            self.fair_play_checks.clear();
        }

        self.state.rules = settings.rules;
        self.state.players_needed = settings.players;
        self.tick_limit = settings.tick_limit;
        Ok(())
    }

    pub(super) fn add_member(&mut self, seat: Seat) {
        self.state.members[seat.index()] = Some(LobbyMember::default());
    }

    /// Empties a seat, and returns whether it was occupied. If its player is in a match, that ends
    /// with `end_reason`.
    pub(super) fn remove_member(&mut self, seat: Seat, end_reason: EndReason) -> bool {
        if let Some(collector) = &mut self.report_collector {
            collector.player_left(seat, end_reason);
        }
        self.state.members[seat.index()].take().is_some()
    }

    pub(super) fn receive_selection(&mut self, from: Seat, mut selection: PlayerSelection) {
        let Some(member) = &mut self.state.members[from.index()] else { return };
        selection.sanitize();
        if member.selection.fighter != selection.fighter {
            self.fighter_change_times[from.index()] = Instant::now();
        }
        member.selection = selection;
    }

    pub(super) fn receive_report(&mut self, from: Seat, report: MatchReport) {
        if let Some(collector) = &mut self.report_collector {
            collector.add_report(from, report);
        }
    }

    /// Downloads a member's selected fighter, and adds it to the roster once it is here. Call it on
    /// every tick. The error is a reason to disconnect the member.
    pub(super) fn collect_fighter(
        &mut self,
        transport: &dyn Transport,
        exchange: &mut AssetExchange,
        seat: Seat,
    ) -> Result<(), String> {
        exchange.poll_download(seat)?;
        let mut upload_percent = None;
        if let Some(fighter) = self.fighter_to_share(seat).cloned() {
            let package = fighter.package;
            if !exchange.has(package) {
                let send_request = || Message::AssetRequest(package).send(transport, seat);
                exchange.download(seat, package, send_request);
                // The size is the member's claim, and may be 0.
                let percent = exchange.received_bytes(package) * 100 / package.size.max(1);
                upload_percent = Some(percent as u8);
            } else if exchange.fighter(&fighter).is_some() {
                self.state.add_to_roster(&fighter);
            } else {
                return Err(format!("{seat}'s package has no such fighter"));
            }
        }
        if let Some(member) = &mut self.state.members[seat.index()] {
            member.upload_percent = upload_percent;
        }
        Ok(())
    }

    /// The fighter that a member has selected, once it is time to share it with the lobby.
    fn fighter_to_share(&self, seat: Seat) -> Option<&FighterRef> {
        let selection = &self.state.members[seat.index()].as_ref()?.selection;
        // A member who is ready has stopped scrolling, so there is no need to wait.
        let has_settled = self.fighter_change_times[seat.index()].elapsed() > SELECTION_DEBOUNCE
            || self.state.is_ready(selection);
        // During a match, the bandwidth is kept for inputs.
        if !has_settled || self.state.is_playing {
            return None;
        }
        selection.fighter.as_ref()
    }

    /// Advances the lobby. Returns a message that starts, stops or ends a match, if one is due.
    /// That must be broadcast after any change to the state.
    pub(super) fn tick(
        &mut self,
        transport: &dyn Transport,
        exchange: &AssetExchange,
    ) -> Option<Message> {
        self.update_pings(transport);
        if let Some(collector) = &mut self.report_collector {
            let message = collector.poll()?;
            if matches!(message, Message::EndMatch { .. }) {
                self.end_match();
            }
            return Some(message);
        }
        self.choose_stage();
        self.update_verdicts(exchange);
        self.start_match_if_ready()
    }

    fn update_pings(&mut self, transport: &dyn Transport) {
        if self.last_ping_update.elapsed() <= PING_UPDATE_INTERVAL {
            return;
        }
        self.last_ping_update = Instant::now();
        for seat in Seat::ALL {
            if let Some(member) = &mut self.state.members[seat.index()] {
                let round_trip = transport.round_trip_time(seat).unwrap_or_default();
                member.ping_ms = round_trip.as_millis().min(MAX_PING_MS) as u16;
            }
        }
    }

    /// Picks at random among the stages that have spawn points for the most members, unless the
    /// current stage is one of those.
    fn choose_stage(&mut self) {
        let player_count = self.state.seated_members().count();
        let fit = |stage: &StageChoice| stage.capacity.min(player_count);
        let best_fit = self.stage_pool.iter().map(fit).max();
        if self.state.stage.as_ref().map(fit) == best_fit {
            return;
        }
        let candidates: Vec<_> =
            self.stage_pool.iter().filter(|stage| Some(fit(stage)) == best_fit).collect();
        self.state.stage = fastrand::choice(candidates).cloned();
        self.state.assets_version += 1;
    }

    fn update_verdicts(&mut self, exchange: &AssetExchange) {
        let Some((_, rules)) = self.state.fair_play else { return };
        for entry in &mut self.state.roster {
            if entry.verdict.is_none() {
                entry.verdict = self.fair_play_checks.poll(&entry.fighter, rules, exchange);
            }
        }
    }

    fn start_match_if_ready(&mut self) -> Option<Message> {
        let plan = MatchPlan::for_next_match(&self.state, self.tick_limit)?;
        self.state.matches_started = plan.match_number;
        self.state.is_playing = true;
        self.report_collector = Some(ReportCollector::new(plan.match_number, plan.seats()));
        Some(Message::StartMatch(Box::new(plan)))
    }

    /// Returns to the lobby, and draws a new stage if the last was a random one.
    fn end_match(&mut self) {
        self.report_collector = None;
        self.state.is_playing = false;
        self.state.stage.take_if(|stage| stage.is_random);
        self.choose_stage();
    }
}

/// Makes each stage available to the guests.
fn register_stages(
    exchange: &mut AssetExchange,
    entries: &[StageEntry],
) -> Result<Vec<StageChoice>> {
    let mut stages = Vec::new();
    for entry in entries {
        stages.push(StageChoice {
            asset: exchange.register_stage(&entry.title, &entry.stage)?,
            title: sanitize(&entry.title),
            capacity: entry.stage.spawn_points.len(),
            is_random: entries.len() > 1,
        });
    }
    Ok(stages)
}
