//! One player's part in a lobby and in its matches. The host is a player too, and handles the same
//! messages as a guest, but without their passing through the transport.

use std::net::SocketAddr;
use std::rc::Rc;

use passframe_runtime::Stage;
use passframe_session::{Fighter, MatchSetup};

use super::host::{LobbyHost, LobbySettings};
use super::message::{Message, engine_id};
use super::plan::MatchPlan;
use super::state::{LobbyState, PlayerSelection};
use crate::error::{Error, Result};
use crate::exchange::{AssetCache, AssetExchange, AssetRef, FighterRef, PreparedFighter};
use crate::rollback::{EndReason, MatchParams, OnlineMatch};
use crate::text::sanitize;
use crate::transport::{
    Address, DisconnectReason, Invite, QuicTransport, Seat, Transport, TransportEvent,
};

/// A limit on the work of one poll, so that a flood of messages cannot freeze the game.
const MAX_EVENTS_PER_POLL: usize = 1024;
/// What the player is told when a peer breaks the protocol.
const INVALID_MESSAGE: &str = "a message made no sense";

/// One player's membership of a lobby, as its host or as a guest. Dropping it leaves the lobby.
pub struct OnlineSession {
    transport: Rc<dyn Transport>,
    exchange: AssetExchange,
    /// The part that makes the lobby's decisions. Only the host's session has one.
    lobby_host: Option<LobbyHost>,
    /// This player's slot in the lobby, once the host has admitted them.
    pub seat: Option<Seat>,
    /// The latest state that the host has sent.
    pub lobby: LobbyState,
    /// This player's choices. The next poll sends any change to the host.
    pub selection: PlayerSelection,
    last_sent_selection: Option<PlayerSelection>,
    /// How many ticks this player's inputs are delayed by. A change applies from the next match.
    pub input_delay: u8,
    /// The match, from its start until [`OnlineSession::take_ended_match`] takes it.
    pub current_match: Option<OnlineMatch>,
    /// Clauses to show to the player, which the caller drains.
    pub notices: Vec<String>,
    /// How many bytes of the required assets were here when the current run of downloads began.
    /// Progress is measured from there.
    download_baseline: Option<usize>,
}

impl OnlineSession {
    /// Opens a lobby with `seat_count` seats, including the host's. The invite leads to
    /// `public_address`, or else to this machine's address on its own network.
    pub fn host(
        bind: SocketAddr,
        public_address: Option<Address>,
        seat_count: usize,
        cache: AssetCache,
    ) -> Result<(OnlineSession, Invite)> {
        let (transport, invite) =
            QuicTransport::host(bind, public_address, seat_count, engine_id())?;
        Ok((OnlineSession::new_host(Rc::new(transport), cache), invite))
    }

    /// Starts joining a lobby. If the host refuses or cannot be reached, a later poll says so.
    pub fn join(invite: Invite, cache: AssetCache) -> Result<OnlineSession> {
        let transport = QuicTransport::join(invite, engine_id())?;
        Ok(OnlineSession::new_guest(Rc::new(transport), cache))
    }

    pub(crate) fn new_host(transport: Rc<dyn Transport>, cache: AssetCache) -> OnlineSession {
        OnlineSession {
            lobby_host: Some(LobbyHost::new()),
            seat: Some(Seat::HOST),
            ..OnlineSession::new_guest(transport, cache)
        }
    }

    pub(crate) fn new_guest(transport: Rc<dyn Transport>, cache: AssetCache) -> OnlineSession {
        OnlineSession {
            transport,
            exchange: AssetExchange::new(cache),
            lobby_host: None,
            seat: None,
            lobby: LobbyState::default(),
            selection: PlayerSelection::default(),
            last_sent_selection: None,
            input_delay: 0,
            current_match: None,
            notices: Vec::new(),
            download_baseline: None,
        }
    }

    /// Changes the lobby's settings. It does nothing for a guest.
    pub fn apply_settings(&mut self, settings: &LobbySettings) -> Result {
        match &mut self.lobby_host {
            Some(host) => host.apply_settings(&mut self.exchange, settings),
            None => Ok(()),
        }
    }

    /// Makes one of this player's own fighters selectable. No peer learns of it until it is
    /// selected or added to the roster.
    pub fn register_fighter(&mut self, fighter: &Fighter) -> Result<FighterRef> {
        Ok(self.register_prepared(PreparedFighter::new(fighter)?))
    }

    /// Does what [`OnlineSession::register_fighter`] does, with the slow part done already.
    pub fn register_prepared(&mut self, fighter: PreparedFighter) -> FighterRef {
        self.exchange.register_fighter(fighter)
    }

    /// Shares a registered fighter without selecting it, so that a random selection may draw it. It
    /// does nothing for a guest.
    pub fn add_to_roster(&mut self, fighter: &FighterRef) {
        if let Some(host) = &mut self.lobby_host {
            host.state.add_to_roster(fighter);
        }
    }

    /// Looks up a fighter that has been registered or downloaded.
    pub fn fighter(&self, fighter: &FighterRef) -> Option<&Fighter> {
        self.exchange.fighter(fighter)
    }

    /// The stage of the next match, once it has been chosen and downloaded.
    pub fn stage(&self) -> Option<&Stage> {
        self.exchange.stage(self.lobby.stage.as_ref()?.asset)
    }

    /// Sets whether this player is ready. Readiness lasts for the next match only.
    pub fn set_ready(&mut self, is_ready: bool) {
        let started = self.lobby.matches_started;
        self.selection.ready_for_match = if is_ready { started.saturating_add(1) } else { started };
    }

    /// Receives, downloads and sends whatever is due. Call it on every tick.
    ///
    /// After an error, the lobby is over for this player and any current match has ended.
    pub fn poll(&mut self) -> Result {
        let result = self.try_poll();
        if let Err(error) = &result {
            if let Some(current_match) = &mut self.current_match {
                current_match.end(EndReason::Left(Seat::HOST));
            }
            self.transport.disconnect(Seat::HOST, &error.to_string());
        }
        result
    }

    /// Takes the current match if it has ended. Call it straight after [`OnlineSession::poll`],
    /// which sends the match's report to the host.
    pub fn take_ended_match(&mut self) -> Option<(OnlineMatch, EndReason)> {
        let end_reason = self.current_match.as_ref()?.end_reason?;
        Some((self.current_match.take()?, end_reason))
    }

    fn try_poll(&mut self) -> Result {
        for _ in 0..MAX_EVENTS_PER_POLL {
            let Some(event) = self.transport.poll_event() else { break };
            self.handle_event(event)?;
        }
        self.poll_downloads()?;
        self.download_missing_assets();
        self.send_updates_to_host()?;
        self.tick_lobby_host()
    }

    fn handle_event(&mut self, event: TransportEvent) -> Result {
        match event {
            TransportEvent::Admitted(seat) => self.seat = Some(seat),
            TransportEvent::GuestJoined(seat) => {
                if let Some(host) = &mut self.lobby_host {
                    host.add_member(seat);
                }
            }
            TransportEvent::Inputs(from, bytes) => {
                if let Some(current_match) = &mut self.current_match {
                    current_match.receive_inputs(from, &bytes);
                }
            }
            TransportEvent::Message(from, bytes) => match postcard::from_bytes(&bytes) {
                Ok(message) => self.handle_message(from, message)?,
                Err(_) => self.handle_invalid_message(from)?,
            },
            TransportEvent::Disconnected(seat, reason) => self.remove_peer(seat, reason)?,
        }
        Ok(())
    }

    fn handle_message(&mut self, from: Seat, message: Message) -> Result {
        match (message, &mut self.lobby_host) {
            (Message::AssetRequest(asset), _) => self.upload(from, asset),
            (Message::AssetChunk(asset, chunk), _) => {
                self.exchange.receive_chunk(from, asset, &chunk);
            }
            (Message::Selection(selection), Some(host)) => host.receive_selection(from, selection),
            (Message::Report(report), Some(host)) => host.receive_report(from, report),

            // A guest may send only the messages above.
            _ if from != Seat::HOST => self.handle_invalid_message(from)?,

            (Message::State(state), _) => {
                self.lobby = *state;
                self.lobby.sanitize();
            }
            (Message::StartMatch(plan), _) => self.start_match(&plan)?,
            (Message::StopMatch { match_number }, _) => {
                if let Some(current_match) = self.match_with_number(match_number) {
                    current_match.stop_for_desync();
                }
            }
            (Message::EndMatch { match_number, reason }, _) => {
                if let Some(current_match) = self.match_with_number(match_number) {
                    current_match.end(reason);
                }
            }
            (Message::Notice(text), _) => self.notices.push(sanitize(&text)),
            (Message::Selection(_) | Message::Report(_), None) => {
                return Err(invalid_message_error());
            }
        }
        Ok(())
    }

    fn handle_invalid_message(&mut self, from: Seat) -> Result {
        self.remove_peer(from, DisconnectReason::Error(INVALID_MESSAGE.into()))
    }

    /// The current match, if it is the one that a message is about.
    fn match_with_number(&mut self, match_number: u32) -> Option<&mut OnlineMatch> {
        self.current_match.as_mut().filter(|current| current.match_number == match_number)
    }

    fn upload(&mut self, to: Seat, asset: AssetRef) {
        self.exchange.upload(to, asset, |chunk| {
            Message::AssetChunk(asset, chunk.into()).send(&*self.transport, to);
        });
    }

    /// Removes a peer who has disconnected or is at fault, and tells the other members. If the peer
    /// is the host, the lobby is over and this returns the reason as an error.
    fn remove_peer(&mut self, seat: Seat, reason: DisconnectReason) -> Result {
        if seat == Seat::HOST {
            return Err(Error::Connection(match reason {
                DisconnectReason::Quit => "the host has closed the lobby".into(),
                DisconnectReason::Lost => "the connection to the host is lost".into(),
                DisconnectReason::Error(message) => message,
            }));
        }
        let (end_reason, notice) = match reason {
            DisconnectReason::Quit => (EndReason::Left(seat), format!("{seat} has left")),
            DisconnectReason::Lost => {
                (EndReason::Stalled(Some(seat)), format!("the connection to {seat} is lost"))
            }
            DisconnectReason::Error(message) => {
                self.transport.disconnect(seat, &message);
                (EndReason::Left(seat), format!("{seat} is out: {message}"))
            }
        };
        self.exchange.remove_peer(seat);
        if let Some(host) = &mut self.lobby_host
            && host.remove_member(seat, end_reason)
        {
            self.broadcast(Message::Notice(notice))?;
        }
        Ok(())
    }

    /// Advances the downloads: the host's from each member, or a guest's from the host.
    fn poll_downloads(&mut self) -> Result {
        if self.lobby_host.is_none() {
            return self.exchange.poll_download(Seat::HOST).map_err(Error::Content);
        }
        for seat in Seat::ALL {
            if let Some(host) = &mut self.lobby_host
                && let Err(message) =
                    host.collect_fighter(&*self.transport, &mut self.exchange, seat)
            {
                self.remove_peer(seat, DisconnectReason::Error(message))?;
            }
        }
        Ok(())
    }

    /// Asks the host for the next asset that this player lacks, and notes the progress in this
    /// player's selection.
    fn download_missing_assets(&mut self) {
        let required = self.lobby.required_assets();
        let Some(&missing) = required.iter().find(|&&asset| !self.exchange.has(asset)) else {
            self.selection.assets_version = self.lobby.assets_version;
            self.selection.download_percent = None;
            self.download_baseline = None;
            return;
        };
        self.update_download_percent(&required);
        // During a match, the bandwidth is kept for inputs.
        if !self.lobby.is_playing {
            let send_request = || Message::AssetRequest(missing).send(&*self.transport, Seat::HOST);
            self.exchange.download(Seat::HOST, missing, send_request);
        }
    }

    fn update_download_percent(&mut self, required: &[AssetRef]) {
        let received: usize =
            required.iter().map(|&asset| self.exchange.received_bytes(asset)).sum();
        // The sizes are the host's claims, so their sum could overflow.
        let total = required.iter().map(|asset| asset.size).fold(0, usize::saturating_add);
        // The received bytes can fall below the baseline, when an asset stops being required.
        let baseline = received.min(*self.download_baseline.get_or_insert(received));
        let fraction = (received - baseline) as f32 / (total - baseline) as f32;
        self.selection.download_percent = Some((fraction * 100.0) as u8);
    }

    /// Sends this player's selection if it has changed, and the match's report if that is due.
    fn send_updates_to_host(&mut self) -> Result {
        if self.seat.is_some() && self.last_sent_selection.as_ref() != Some(&self.selection) {
            self.last_sent_selection = Some(self.selection.clone());
            self.send_to_host(Message::Selection(self.selection.clone()))?;
        }
        if let Some(report) = self.current_match.as_mut().and_then(OnlineMatch::take_report) {
            self.send_to_host(Message::Report(report))?;
        }
        Ok(())
    }

    fn send_to_host(&mut self, message: Message) -> Result {
        if self.lobby_host.is_some() {
            return self.handle_message(Seat::HOST, message);
        }
        message.send(&*self.transport, Seat::HOST);
        Ok(())
    }

    /// On the host, advances the lobby and broadcasts what has changed.
    fn tick_lobby_host(&mut self) -> Result {
        let Some(host) = &mut self.lobby_host else { return Ok(()) };
        let match_message = host.tick(&*self.transport, &self.exchange);
        if host.state != self.lobby {
            let state = Box::new(host.state.clone());
            self.broadcast(Message::State(state))?;
        }
        if let Some(message) = match_message {
            self.broadcast(message)?;
        }
        Ok(())
    }

    /// Sends a message from the host to every guest, and then handles it here too.
    fn broadcast(&mut self, message: Message) -> Result {
        // The first seat is the host's.
        for &guest_seat in &Seat::ALL[1..] {
            message.send(&*self.transport, guest_seat);
        }
        self.handle_message(Seat::HOST, message)
    }

    /// Starts the match that the host has planned. A player who joined too late to be in the plan
    /// stays in the lobby.
    fn start_match(&mut self, plan: &MatchPlan) -> Result {
        let seats = plan.seats();
        // A port is a player's index in the match, which leaves out the empty seats.
        let Some(local_port) = seats.iter().position(|&seat| Some(seat) == self.seat) else {
            return Ok(());
        };
        let players = plan.player_setups(&self.exchange).ok_or_else(invalid_message_error)?;
        let stage = plan.stage_entry(&self.exchange).ok_or_else(invalid_message_error)?;
        let setup = MatchSetup::new(&players, &stage, plan.rules(), plan.seed)?;
        let params = MatchParams {
            match_number: plan.match_number,
            seats,
            local_port,
            tick_limit: plan.tick_limit,
            input_delay: self.input_delay,
        };
        self.current_match = Some(OnlineMatch::new(self.transport.clone(), setup, &params)?);
        Ok(())
    }
}

fn invalid_message_error() -> Error {
    Error::Content(INVALID_MESSAGE.into())
}
