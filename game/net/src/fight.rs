//! One online match, by rollback.
//!
//! Two worlds run. The one that is shown guesses what the others are pressing, and GGRS takes it back
//! when a guess was wrong. A [`Bout`] follows behind on confirmed inputs, and makes the replay.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use ggrs::{DesyncDetection, GgrsEvent, P2PSession, PlayerType, SessionBuilder, SessionState};
use passframe_platform::clock::Instant;
use passframe_runtime::{Input, TICKS_PER_SECOND, WorldView};
use passframe_session::{
    MAX_PREDICTED_TICKS, MatchSession, MatchSetup, RESULTS_DELAY_TICKS, RollbackEvent,
};

use super::guess::{Brawl, Guess};
use super::link::{Lane, Link, Seat};
use super::message::{EndReason, Plan, Report};
use super::screening::screen;
use crate::error::{Error, Result};

pub const MAX_INPUT_DELAY_TICKS: u8 = 10;
/// With nothing from a peer, after which they have stalled.
const SILENCE: Duration = Duration::from_secs(4);
/// With no tick confirmed, or no word from the host on how it ended. The first tick may take twice this.
const PATIENCE: Duration = Duration::from_secs(10);
/// Hashes that a report has. A desync is noticed within a few ticks.
const REPORTED: usize = 1200;
/// A player who is ahead of the rest sits out one tick in this many, which is not seen.
const EASING: u32 = 6;

struct Socket {
    link: Rc<dyn Link>,
    round: u32,
    inbox: Inbox,
}

type Inbox = Rc<RefCell<Vec<(Seat, ggrs::Message)>>>;

pub struct OnlineMatch {
    pub(super) round: u32,
    pub local_port: usize,
    /// In order of port.
    seats: Vec<Seat>,
    session: P2PSession<Brawl>,
    inbox: Inbox,
    guess: Guess,
    pub confirmed: MatchSession,
    hashes: VecDeque<u64>,
    last_tick: u32,
    /// This player's input, and the tick that it was given on.
    input: Option<(u32, Input)>,
    ticks_to_sit_out: u32,
    /// When a tick was last confirmed.
    moved: Instant,
    /// Those from whom nothing has come for a moment.
    pub interrupted_peers: Vec<Seat>,
    /// How it has ended as far as this player can tell, and whether the host has been told.
    stopped: Option<(EndReason, bool)>,
    /// Once it is settled.
    pub(super) ending: Option<EndReason>,
}

impl ggrs::NonBlockingSocket<Seat> for Socket {
    fn send_to(&mut self, message: &ggrs::Message, to: &Seat) {
        let bytes =
            postcard::to_allocvec(&(self.round, message)).expect("plain data always encodes");
        self.link.send(*to, Lane::Inputs, bytes);
    }

    fn receive_all_messages(&mut self) -> Vec<(Seat, ggrs::Message)> {
        self.inbox.take()
    }
}

impl OnlineMatch {
    pub(super) fn new(
        link: Rc<dyn Link>,
        plan: &Plan,
        port: usize,
        lineup: MatchSetup,
        delay: u8,
    ) -> Result<OnlineMatch> {
        let (seats, inbox): (Vec<_>, _) =
            (plan.entries.iter().map(|it| it.seat).collect(), Inbox::default());
        let start = || {
            let mut builder = SessionBuilder::<Brawl>::new()
                .with_num_players(seats.len())?
                .with_fps(TICKS_PER_SECOND as usize)?
                .with_max_prediction_window(MAX_PREDICTED_TICKS)
                .with_input_delay(delay.min(MAX_INPUT_DELAY_TICKS).into())
                .with_disconnect_timeout(SILENCE)
                .with_desync_detection_mode(DesyncDetection::On { interval: 1 });
            for (other, &seat) in seats.iter().enumerate() {
                let player =
                    if other == port { PlayerType::Local } else { PlayerType::Remote(seat) };
                builder = builder.add_player(player, other)?;
            }
            builder.start_p2p_session(Socket { link, round: plan.round, inbox: inbox.clone() })
        };
        let session =
            start().map_err(|error| Error::Content(format!("the match cannot begin: {error}")))?;
        Ok(OnlineMatch {
            round: plan.round,
            local_port: port,
            seats,
            session,
            inbox,
            guess: Guess::new(lineup.simulation()),
            confirmed: MatchSession::new(lineup),
            hashes: VecDeque::new(),
            last_tick: plan.ticks,
            input: None,
            ticks_to_sit_out: 0,
            moved: Instant::now(),
            interrupted_peers: Vec::new(),
            stopped: None,
            ending: None,
        })
    }

    /// The world that is shown.
    pub fn view(&self) -> WorldView<'_> {
        self.guess.now()
    }

    pub fn rollbacks(&self) -> u32 {
        self.guess.rollbacks
    }

    /// To the farthest player and back, in milliseconds.
    pub fn ping_ms(&self) -> Option<u128> {
        let others = (0..self.seats.len()).filter(|&port| port != self.local_port);
        others.filter_map(|port| Some(self.session.network_stats(port).ok()?.ping)).max()
    }

    /// Whether the players have yet to find each other.
    pub fn is_synchronizing(&self) -> bool {
        self.session.current_state() == SessionState::Synchronizing
    }

    /// What is left over from another round, or is junk, is dropped.
    pub(super) fn receive(&mut self, from: Seat, datagram: &[u8]) {
        let ours = postcard::take_from_bytes::<u32>(datagram).ok().filter(|it| it.0 == self.round);
        let message = ours.and_then(|(_, bytes)| screen(bytes, self.session.current_frame()));
        self.inbox.borrow_mut().extend(message.map(|message| (from, message)));
    }

    /// Call it 60 times a second. `input` is asked once for each tick of the match, and so not while it waits.
    pub fn tick(
        &mut self,
        input: impl FnOnce(WorldView) -> Input,
        mut watch: impl FnMut(RollbackEvent),
    ) {
        // Even once it is over here, the others may need inputs again.
        self.session.poll_remote_clients();
        self.heed_events();
        if self.moved.elapsed() > PATIENCE * if self.hashes.is_empty() { 2 } else { 1 } {
            self.end(self.stopped.map_or(EndReason::Stalled(None), |stopped| stopped.0));
        }
        self.ticks_to_sit_out = self.ticks_to_sit_out.saturating_sub(1);
        if self.stopped.is_some() || self.is_synchronizing() || self.ticks_to_sit_out % EASING == 1
        {
            return;
        }
        let tick = self.view().world.tick();
        let given = self.input.filter(|given| given.0 == tick);
        let given = *self.input.insert(given.unwrap_or_else(|| (tick, input(self.guess.now()))));
        let added = self.session.add_local_input(self.local_port, given.1);
        let Ok(requests) = added.and_then(|()| self.session.advance_frame()) else {
            return self.end(EndReason::Stalled(None));
        };
        requests.into_iter().for_each(|request| self.guess.obey(request, &mut watch));
        // GGRS makes up inputs for one who has gone, and those must not be confirmed.
        self.heed_events();
        if self.ending.is_none() {
            self.confirm(&mut watch);
        }
    }

    fn heed_events(&mut self) {
        for event in self.session.events().collect::<Vec<_>>() {
            match event {
                GgrsEvent::NetworkInterrupted { addr, .. } => self.interrupted_peers.push(addr),
                GgrsEvent::NetworkResumed { addr } => {
                    self.interrupted_peers.retain(|&seat| seat != addr)
                }
                GgrsEvent::WaitRecommendation { skip_frames } => {
                    self.ticks_to_sit_out = skip_frames.min(MAX_PREDICTED_TICKS as u32) * EASING
                }
                GgrsEvent::DesyncDetected { frame, .. } => {
                    self.stop(EndReason::Desync(frame.cast_unsigned()))
                }
                GgrsEvent::Disconnected { addr } if self.stopped.is_none() => {
                    self.end(EndReason::Stalled(Some(addr)))
                }
                _ => {}
            }
        }
    }

    fn confirm(&mut self, watch: &mut impl FnMut(RollbackEvent)) {
        let shown = self.view().world.tick();
        let sure = shown.min((self.session.confirmed_frame() + 1).cast_unsigned());
        while self.confirmed.view().world.tick() < sure.min(self.last_tick) {
            self.confirmed
                .step_with_inputs(self.guess.inputs_after(self.confirmed.view().world.tick()));
            let now = self.confirmed.view();
            self.hashes.drain(..self.hashes.len().saturating_sub(REPORTED - 1));
            self.hashes.push_back(now.simulation.sync_hash(now.world));
            if now.world.outcome().is_some() {
                self.last_tick = self.last_tick.min(now.world.tick() + RESULTS_DELAY_TICKS);
            }
            self.moved = Instant::now();
            watch(RollbackEvent::Confirmed(now, &self.confirmed.events));
        }
        if self.confirmed.view().world.tick() == self.last_tick {
            self.stop(EndReason::Finished);
        }
    }

    /// The host will say how it ended.
    fn stop(&mut self, ending: EndReason) {
        self.stopped.get_or_insert((ending, false));
    }

    pub(super) fn halt(&mut self) {
        self.stop(EndReason::Desync(self.confirmed.view().world.tick()));
    }

    /// A match that this player has seen to its end stays finished, whoever goes after that.
    pub fn end(&mut self, ending: EndReason) {
        self.stop(ending);
        let has_finished = self.stopped.is_some_and(|stopped| stopped.0 == EndReason::Finished);
        let stands = has_finished && !matches!(ending, EndReason::Desync(_));
        self.ending.get_or_insert(if stands { EndReason::Finished } else { ending });
    }

    /// It gives one, once the match has stopped.
    pub(super) fn report(&mut self) -> Option<Report> {
        let (ending, is_told) = self.stopped.as_mut().filter(|stopped| !stopped.1)?;
        *is_told = true;
        let (tick, hashes) = (self.confirmed.view().world.tick(), self.hashes.clone().into());
        Some(Report { round: self.round, ending: *ending, tick, hashes })
    }
}
