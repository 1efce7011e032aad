//! One member's part in a lobby and in its matches. The host is a member too, and handles the same
//! messages as a guest, but without their passing through the transport.
//!
//! This file has what a screen calls. `messages` handles what arrives, `hosting` has what only the
//! host does, `transfers` moves assets, and `matches` starts and ends matches.

mod hosting;
mod matches;
mod messages;
mod transfers;

use std::rc::Rc;

pub use matches::EndedMatch;
use passframe_runtime::Stage;
use passframe_session::{Fighter, StageEntry};

use super::chat::ChatLine;
use super::host::LobbyHost;
use super::member::{PlayerSelection, Selection};
use super::message::{Message, ToHost, engine_id};
use super::state::{LobbyState, StageChoice};
use crate::error::Result;
use crate::exchange::{AssetCache, AssetExchange, FighterRef, PreparedFighter};
use crate::rollback::OnlineMatch;
use crate::spectate::SpectatedMatch;
use crate::text::{MAX_CHAT_CHARS, sanitize, sanitize_typed};
use crate::transport::{HostOptions, Invite, P2pTransport, Seat, Transport};

/// A limit on the work of one poll, so that a flood of messages cannot freeze the game.
const MAX_EVENTS_PER_POLL: usize = 1024;

/// One machine's membership of a lobby, as its host or as a guest. Dropping it leaves the lobby.
pub struct OnlineSession {
    transport: Rc<dyn Transport>,
    exchange: AssetExchange,
    /// The part that makes the lobby's decisions. Only the host's session has one.
    lobby_host: Option<LobbyHost>,
    /// The host's invite, once the lobby is open. It changes when the host removes a member.
    pub invite: Option<Invite>,
    /// This member's slot in the lobby, once the host has admitted it.
    pub seat: Option<Seat>,
    /// The latest state that the host has sent.
    pub lobby: LobbyState,
    /// This member's choices, which start with one person. The next poll sends any change to the host.
    pub selection: Selection,
    last_sent_selection: Option<Selection>,
    /// The messages that the next poll sends to the host, after the selection.
    outbox: Vec<ToHost>,
    /// How many ticks this member's inputs are delayed by. A change applies from the next match.
    pub input_delay: u8,
    /// The match that this member plays, until [`OnlineSession::take_ended_match`] takes it.
    pub current_match: Option<OnlineMatch>,
    /// The match that this member watches, until [`OnlineSession::take_ended_match`] takes it.
    pub spectated_match: Option<SpectatedMatch>,
    /// The number of the latest match that this member has begun to play or to watch.
    latest_match_number: u32,
    /// Clauses to show to the player, which the caller drains.
    pub notices: Vec<String>,
    /// The lines of chat that have arrived, which the caller drains.
    pub chat: Vec<ChatLine>,
    /// How many bytes of the required assets were here when the current run of downloads began.
    /// Progress is measured from there.
    download_baseline: Option<usize>,
}

impl OnlineSession {
    /// Starts opening a lobby. A later poll sets [`OnlineSession::invite`], or says what is wrong.
    pub fn host(options: HostOptions, cache: AssetCache) -> Result<OnlineSession> {
        let transport = P2pTransport::host(options, engine_id())?;
        Ok(OnlineSession::new_host(Rc::new(transport), cache))
    }

    /// Starts joining a lobby. If the host refuses or cannot be reached, a later poll says so.
    pub fn join(invite: Invite, cache: AssetCache) -> Result<OnlineSession> {
        let transport = P2pTransport::join(invite, engine_id())?;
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
            invite: None,
            seat: None,
            lobby: LobbyState::default(),
            selection: Selection {
                players: vec![PlayerSelection::default()],
                ..Selection::default()
            },
            last_sent_selection: None,
            outbox: Vec::new(),
            input_delay: 0,
            current_match: None,
            spectated_match: None,
            latest_match_number: 0,
            notices: Vec::new(),
            chat: Vec::new(),
            download_baseline: None,
        }
    }

    /// Makes one of this member's own fighters selectable. No peer learns of it until it is
    /// selected or added to the roster.
    pub fn register_fighter(&mut self, fighter: &Fighter) -> Result<FighterRef> {
        Ok(self.register_prepared(PreparedFighter::new(fighter)?))
    }

    /// Does what [`OnlineSession::register_fighter`] does, with the slow part done already.
    pub fn register_prepared(&mut self, fighter: PreparedFighter) -> FighterRef {
        self.exchange.register_fighter(fighter)
    }

    /// Looks up a fighter that has been registered or downloaded.
    pub fn fighter(&self, fighter: &FighterRef) -> Option<&Fighter> {
        self.exchange.fighter(fighter)
    }

    /// The stage of the next match, once it has been chosen and downloaded.
    pub fn stage(&self) -> Option<&Stage> {
        self.exchange.stage(self.lobby.stage.as_ref()?.asset)
    }

    /// Sets the lobby's stage to one of this member's. Given several, a host draws one for each match,
    /// and a guest draws one now.
    pub fn pick_stages(&mut self, entries: &[StageEntry]) -> Result {
        let mut stages = Vec::new();
        for entry in entries {
            stages.push(StageChoice {
                asset: self.exchange.register_stage(&entry.title, &entry.stage)?,
                title: sanitize(&entry.title),
                capacity: entry.stage.spawn_points.len(),
                is_random: entries.len() > 1,
            });
        }
        match &mut self.lobby_host {
            Some(host) => host.set_stage_pool(stages),
            None => self.outbox.extend(fastrand::choice(stages).map(ToHost::PickStage)),
        }
        Ok(())
    }

    /// Sends a line to the lobby's chat, unless it is blank.
    pub fn say(&mut self, text: &str) {
        let text = sanitize_typed(text, MAX_CHAT_CHARS);
        if !text.is_empty() {
            self.outbox.push(ToHost::Say(text));
        }
    }

    /// Sets whether this member is ready. Readiness lasts for the next match only.
    pub fn set_ready(&mut self, is_ready: bool) {
        let started = self.lobby.matches_started;
        self.selection.ready_for_match = if is_ready { started.saturating_add(1) } else { started };
    }

    /// Receives, downloads and sends whatever is due. Call it on every tick.
    ///
    /// After an error, the lobby is over for this member. A match that it plays has ended, and one that
    /// it watches ends when what has arrived of it has been played.
    pub fn poll(&mut self) -> Result {
        let result = self.try_poll();
        if let Err(error) = &result {
            self.end_matches_without_host();
            self.transport.disconnect(Seat::HOST, &error.to_string());
        }
        result
    }

    fn try_poll(&mut self) -> Result {
        // The host's own selection goes first, so that it heads the queue.
        self.send_selection()?;
        for _ in 0..MAX_EVENTS_PER_POLL {
            let Some(event) = self.transport.poll_event() else { break };
            self.handle_event(event)?;
        }
        self.transfer_assets()?;
        self.start_due_match()?;
        self.send_selection()?;
        self.queue_match_messages();
        if self.seat.is_some() {
            for message in std::mem::take(&mut self.outbox) {
                self.send(Seat::HOST, message.into())?;
            }
        }
        self.tick_lobby_host()
    }

    /// Sends this member's selection if it has changed.
    fn send_selection(&mut self) -> Result {
        if self.seat.is_none() || self.last_sent_selection.as_ref() == Some(&self.selection) {
            return Ok(());
        }
        self.last_sent_selection = Some(self.selection.clone());
        self.send(Seat::HOST, ToHost::Selection(self.selection.clone()).into())
    }

    /// Sends a message. One that the host sends to itself is handled at once.
    fn send(&mut self, to: Seat, message: Message) -> Result {
        if self.seat == Some(to) {
            return self.handle_message(to, message);
        }
        message.send(&*self.transport, to);
        Ok(())
    }
}
