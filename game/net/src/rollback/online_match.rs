//! One online match: its GGRS session, its two worlds, and how it ends.
//!
//! A match ends in two steps. It first *stops* locally, and reports the reason to the host. It has
//! *ended* once the reason is final, which is usually when the host announces one for everyone.
//!
//! A *port* is a player's index in the match, and a *seat* is their machine's slot in the lobby, by
//! which the transport addresses it.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use ggrs::{
    DesyncDetection, GgrsError, GgrsEvent, GgrsRequest, P2PSession, PlayerType, SessionBuilder,
    SessionState,
};
use passframe_platform::clock::Instant;
use passframe_runtime::{Input, TICKS_PER_SECOND, WorldView};
use passframe_session::{
    MAX_PREDICTED_TICKS, MatchSession, MatchSetup, RESULTS_DELAY_TICKS, RollbackEvent, winner,
};

use super::local_players::LocalPlayers;
use super::params::MatchParams;
use super::prediction::{GgrsConfig, Prediction};
use super::report::{EndReason, FeedChunk, MatchReport};
use super::socket::InputSocket;
use crate::error::{Error, Result};
use crate::transport::{OUTAGE_TIMEOUT, Seat, Transport};

pub const MAX_INPUT_DELAY_TICKS: u8 = 10;
/// The match ends if no tick is confirmed for this long. That also limits the wait for the host to
/// announce how a stopped match has ended. The first tick may take twice as long.
const PROGRESS_TIMEOUT: Duration = OUTAGE_TIMEOUT.saturating_add(Duration::from_secs(5));
/// How many ticks' hashes a report has. That is ample, as a desync is noticed within a few ticks.
const HASH_HISTORY_TICKS: usize = 1200;
/// A player who is ahead of the others skips one tick in this many, which is too few to notice.
const TIME_SYNC_INTERVAL_TICKS: u32 = 6;
/// The peers compare their worlds' hashes on every tick.
const CHECKSUM_INTERVAL_TICKS: u32 = 1;
/// The confirmed inputs are gathered into chunks of this many ticks for the spectators.
const FEED_CHUNK_TICKS: usize = 6;

/// A match that is being played with rollback.
pub struct OnlineMatch {
    pub params: MatchParams,
    local_players: LocalPlayers,
    ggrs: P2PSession<GgrsConfig>,
    socket: InputSocket,
    prediction: Prediction,
    /// The match as far as every player's inputs are known. It records the replay.
    pub confirmed: MatchSession,
    /// The confirmed world's hash after each of the most recent ticks.
    hash_history: VecDeque<u64>,
    /// The tick on which the match stops: the tick limit, or a little after the match is decided.
    final_tick: u32,
    /// The confirmed inputs that have not been taken for the spectators.
    feed: Vec<Input>,
    /// For this many more calls of `tick`, this player slows down to let the others catch up.
    time_sync_ticks_left: u32,
    /// When the latest tick was confirmed, or else when the match began.
    last_progress: Instant,
    /// The peers from whom nothing has arrived for a moment.
    pub interrupted_peers: Vec<Seat>,
    /// Why the match has stopped, as far as this player can tell.
    stop_reason: Option<EndReason>,
    is_reported: bool,
    /// Why the match has ended, once that is final.
    pub(crate) end_reason: Option<EndReason>,
}

impl OnlineMatch {
    /// Starts a match on the machine in `seat`. `input_delay` is in ticks, and is for all of its players.
    pub(crate) fn new(
        transport: Rc<dyn Transport>,
        setup: MatchSetup,
        params: MatchParams,
        seat: Seat,
        input_delay: u8,
    ) -> Result<OnlineMatch> {
        let socket = InputSocket::new(transport, params.match_number);
        let ggrs = start_ggrs_session(socket.clone(), &params, seat, input_delay)
            .map_err(|error| Error::Content(format!("the match cannot begin: {error}")))?;
        let prediction = Prediction::new(setup.simulation());
        Ok(OnlineMatch {
            local_players: LocalPlayers::new(params.ports_of(seat), &setup, prediction.view()),
            ggrs,
            socket,
            prediction,
            confirmed: MatchSession::new(setup),
            hash_history: VecDeque::new(),
            final_tick: params.tick_limit,
            feed: Vec::new(),
            params,
            time_sync_ticks_left: 0,
            last_progress: Instant::now(),
            interrupted_peers: Vec::new(),
            stop_reason: None,
            is_reported: false,
            end_reason: None,
        })
    }

    /// The predicted world, which is the one to show.
    pub fn view(&self) -> WorldView<'_> {
        self.prediction.view()
    }

    /// How many times the match has been rolled back.
    pub(crate) fn rollbacks(&self) -> u32 {
        self.prediction.rollback_count
    }

    /// The round-trip time to the most distant player, once one has been measured.
    pub fn ping_ms(&self) -> Option<u128> {
        let remote_ports = self.ports().filter(|&port| !self.local_players.has_port(port));
        let stats = remote_ports.filter_map(|port| self.ggrs.network_stats(port).ok());
        stats.map(|stats| stats.ping).max()
    }

    /// Whether the players are still making first contact, before the first tick.
    pub fn is_synchronizing(&self) -> bool {
        self.ggrs.current_state() == SessionState::Synchronizing
    }

    fn ports(&self) -> Range<usize> {
        0..self.params.participants.len()
    }

    fn confirmed_tick(&self) -> u32 {
        self.confirmed.view().world.tick()
    }

    /// Takes a datagram from the channel for inputs.
    pub(crate) fn receive_inputs(&mut self, from: Seat, datagram: &[u8]) {
        let player_count = self.params.ports_of(from).count();
        self.socket.deliver(from, player_count, datagram, self.ggrs.current_frame());
    }

    /// Exchanges inputs with the peers, and advances the match if it can. Call it 60 times a
    /// second.
    ///
    /// `read_input` is called with each local person's port, once for each tick of the match and so not
    /// while the match waits.
    /// `on_event` is told of each rollback, and of each tick that is simulated or confirmed.
    pub fn tick(
        &mut self,
        read_input: impl FnMut(usize, WorldView) -> Input,
        mut on_event: impl FnMut(RollbackEvent),
    ) {
        // Even after the match has stopped here, the peers may need inputs to be sent again.
        self.ggrs.poll_remote_clients();
        self.handle_ggrs_events();
        if self.has_timed_out() {
            self.end(self.stop_reason.unwrap_or(EndReason::Stalled(None)));
        }

        self.time_sync_ticks_left = self.time_sync_ticks_left.saturating_sub(1);
        // The count rests at 0, so a remainder of 0 would skip every tick.
        let skips_tick = self.time_sync_ticks_left % TIME_SYNC_INTERVAL_TICKS == 1;
        if self.stop_reason.is_some() || self.is_synchronizing() || skips_tick {
            return;
        }

        let Ok(requests) = self.advance_ggrs(read_input) else {
            self.end(EndReason::Stalled(None));
            return;
        };
        for request in requests {
            self.prediction.handle_request(request, &mut on_event);
        }

        // GGRS makes up inputs for a peer who has disconnected, and those must not be confirmed.
        self.handle_ggrs_events();
        if self.end_reason.is_none() {
            self.advance_confirmed(&mut on_event);
        }
    }

    fn has_timed_out(&self) -> bool {
        let awaits_first_tick = self.hash_history.is_empty();
        let timeout = if awaits_first_tick { 2 * PROGRESS_TIMEOUT } else { PROGRESS_TIMEOUT };
        self.last_progress.elapsed() > timeout
    }

    fn advance_ggrs(
        &mut self,
        read_input: impl FnMut(usize, WorldView) -> Input,
    ) -> Result<Vec<GgrsRequest<GgrsConfig>>, GgrsError> {
        for (port, input) in self.local_players.inputs(self.prediction.view(), read_input) {
            self.ggrs.add_local_input(port, input)?;
        }
        self.ggrs.advance_frame()
    }

    fn handle_ggrs_events(&mut self) {
        let events: Vec<_> = self.ggrs.events().collect();
        for event in events {
            match event {
                GgrsEvent::NetworkInterrupted { addr: seat, .. } => {
                    self.interrupted_peers.push(seat);
                }
                GgrsEvent::NetworkResumed { addr: seat } => {
                    self.interrupted_peers.retain(|&peer| peer != seat);
                }
                GgrsEvent::WaitRecommendation { skip_frames } => {
                    let ticks_to_skip = skip_frames.min(MAX_PREDICTED_TICKS as u32);
                    self.time_sync_ticks_left = ticks_to_skip * TIME_SYNC_INTERVAL_TICKS;
                }
                GgrsEvent::DesyncDetected { frame, .. } => {
                    self.stop(EndReason::Desync(frame.cast_unsigned()));
                }
                GgrsEvent::Disconnected { addr: seat } if self.stop_reason.is_none() => {
                    self.end(EndReason::Stalled(Some(seat)));
                }
                _ => {}
            }
        }
    }

    /// Steps the confirmed world through the ticks whose inputs have become final.
    fn advance_confirmed(&mut self, on_event: &mut impl FnMut(RollbackEvent)) {
        // The inputs of GGRS's frame N lead to tick N + 1. Its confirmed frame starts at -1.
        let last_known_tick = (self.ggrs.confirmed_frame() + 1).cast_unsigned();
        // The inputs come from the prediction's history, so the confirmed world cannot pass it.
        let target_tick = last_known_tick.min(self.prediction.tick());
        while self.confirmed_tick() < target_tick.min(self.final_tick) {
            let inputs = self.prediction.inputs_after(self.confirmed_tick());
            self.confirmed.step_with_inputs(inputs);
            self.feed.extend_from_slice(inputs);
            let view = self.confirmed.view();
            if self.hash_history.len() == HASH_HISTORY_TICKS {
                self.hash_history.pop_front();
            }
            self.hash_history.push_back(view.simulation.sync_hash(view.world));
            if view.world.outcome().is_some() {
                self.final_tick = self.final_tick.min(view.world.tick() + RESULTS_DELAY_TICKS);
            }
            self.last_progress = Instant::now();
            on_event(RollbackEvent::Confirmed(view, &self.confirmed.events));
        }
        if self.confirmed_tick() == self.final_tick {
            self.stop(EndReason::Finished);
        }
    }

    /// Stops advancing, and waits for the host to announce the end. The first reason is kept.
    fn stop(&mut self, reason: EndReason) {
        self.stop_reason.get_or_insert(reason);
    }

    /// Stops because another player has detected a desync, so that this player reports too.
    pub(crate) fn stop_for_desync(&mut self) {
        self.stop(EndReason::Desync(self.confirmed_tick()));
    }

    /// Ends the match, unless it has ended already. A match that this player has played to its end
    /// counts as finished whoever leaves afterwards, and only a desync overrides that.
    pub fn end(&mut self, reason: EndReason) {
        self.stop(reason);
        let stays_finished = self.stop_reason == Some(EndReason::Finished) && !reason.is_desync();
        self.end_reason.get_or_insert(if stays_finished { EndReason::Finished } else { reason });
    }

    /// Takes the newly confirmed inputs, once there are enough of them or the match has stopped.
    pub(crate) fn take_feed(&mut self) -> Option<FeedChunk> {
        let is_full = self.feed.len() >= FEED_CHUNK_TICKS * self.ports().len();
        let is_last = self.stop_reason.is_some() && !self.feed.is_empty();
        (is_full || is_last).then(|| FeedChunk {
            match_number: self.params.match_number,
            inputs: std::mem::take(&mut self.feed),
            end: None,
        })
    }

    /// Returns the report for the host, once, after the match has stopped.
    pub(crate) fn take_report(&mut self) -> Option<MatchReport> {
        let end_reason = self.stop_reason?;
        if self.is_reported {
            return None;
        }
        self.is_reported = true;
        let has_winner = winner(self.confirmed.view().world).is_some();
        let ranked_ports = self.ports().filter(|_| has_winner);
        Some(MatchReport {
            match_number: self.params.match_number,
            ranks: ranked_ports.map(|port| self.confirmed.rank(port)).collect(),
            end_reason,
            last_tick: self.confirmed_tick(),
            hashes: self.hash_history.clone().into(),
        })
    }
}

fn start_ggrs_session(
    socket: InputSocket,
    params: &MatchParams,
    local_seat: Seat,
    input_delay: u8,
) -> Result<P2PSession<GgrsConfig>, GgrsError> {
    let mut builder = SessionBuilder::<GgrsConfig>::new()
        .with_num_players(params.participants.len())?
        .with_fps(TICKS_PER_SECOND as usize)?
        .with_max_prediction_window(MAX_PREDICTED_TICKS)
        .with_input_delay(input_delay.min(MAX_INPUT_DELAY_TICKS).into())
        .with_disconnect_timeout(OUTAGE_TIMEOUT)
        .with_desync_detection_mode(DesyncDetection::On { interval: CHECKSUM_INTERVAL_TICKS });
    for (port, participant) in params.participants.iter().enumerate() {
        let seat = participant.seat;
        let player = if seat == local_seat { PlayerType::Local } else { PlayerType::Remote(seat) };
        builder = builder.add_player(player, port)?;
    }
    builder.start_p2p_session(socket)
}
