//! What only the host's session does. In a guest's, the public methods here do nothing.

use super::OnlineSession;
use crate::error::Result;
use crate::exchange::FighterRef;
use crate::lobby::host::LobbySettings;
use crate::lobby::message::{Message, ToHost, ToMember};
use crate::rollback::EndReason;
use crate::transport::{DisconnectReason, Seat};

impl OnlineSession {
    pub fn is_host(&self) -> bool {
        self.lobby_host.is_some()
    }

    pub fn apply_settings(&mut self, settings: &LobbySettings) {
        if let Some(host) = &mut self.lobby_host {
            host.apply_settings(settings);
        }
    }

    /// Shares a registered fighter without selecting it, so that a random selection may draw it.
    pub fn add_to_roster(&mut self, fighter: &FighterRef) {
        if let Some(host) = &mut self.lobby_host {
            host.state.add_to_roster(fighter);
        }
    }

    /// Removes a guest, and replaces the invite so that they cannot come back with it.
    pub fn remove_member(&mut self, seat: Seat) -> Result {
        if !self.is_host() || seat == Seat::HOST {
            return Ok(());
        }
        self.transport.renew_invite();
        self.transport.disconnect(seat, "the host has removed you from the lobby");
        self.empty_seat(seat, EndReason::Left(seat), |name| format!("the host has removed {name}"))
    }

    pub(super) fn remove_guest(&mut self, seat: Seat, reason: &DisconnectReason) -> Result {
        let left = EndReason::Left(seat);
        match reason {
            DisconnectReason::Quit => {
                self.empty_seat(seat, left, |name| format!("{name} has left"))
            }
            DisconnectReason::Lost => {
                let stalled = EndReason::Stalled(Some(seat));
                self.empty_seat(seat, stalled, |name| format!("the connection to {name} is lost"))
            }
            DisconnectReason::Error(message) => {
                self.transport.disconnect(seat, message);
                self.empty_seat(seat, left, |name| format!("{name} is out: {message}"))
            }
        }
    }

    /// Forgets a seat. If it had a member, the others get the notice that is made from its name.
    fn empty_seat(
        &mut self,
        seat: Seat,
        end_reason: EndReason,
        notice: impl FnOnce(&str) -> String,
    ) -> Result {
        self.exchange.remove_peer(seat);
        match self.lobby_host.as_mut().and_then(|host| host.remove_member(seat, end_reason)) {
            Some(member) => self.broadcast(ToMember::Notice(notice(&member.name))),
            None => Ok(()),
        }
    }

    pub(super) fn handle_message_to_host(&mut self, from: Seat, message: ToHost) -> Result {
        let Some(host) = &mut self.lobby_host else { return self.handle_invalid_message(from) };
        match message {
            ToHost::Selection(selection) => {
                if let Err(reason) = host.receive_selection(from, selection) {
                    self.remove_peer(from, DisconnectReason::Error(reason.into()))?;
                }
            }
            // What a seat sent before it was refused or removed may still arrive.
            _ if host.state.member(from).is_none() => {}
            ToHost::PickStage(stage) => {
                if let Err(reason) = host.receive_stage(from, &stage) {
                    self.send(from, ToMember::Notice(reason.into()).into())?;
                }
            }
            ToHost::Say(text) => match host.receive_chat(from, &text) {
                Ok(line) => self.broadcast(ToMember::Chat(line))?,
                Err(reason) => self.send(from, ToMember::Notice(reason.into()).into())?,
            },
            ToHost::Report(report) => host.receive_report(from, report),
            ToHost::Feed(chunk) => host.receive_feed(from, &chunk),
            ToHost::FeedRequest(request) => host.feed.receive_request(from, request),
        }
        Ok(())
    }

    /// Advances the lobby, broadcasts what has changed, and feeds the spectators.
    pub(super) fn tick_lobby_host(&mut self) -> Result {
        let Some(host) = &mut self.lobby_host else { return Ok(()) };
        let match_message = host.tick(&*self.transport, &self.exchange);
        let feed_answers = host.feed.take_answers();
        if host.state != self.lobby {
            let state = Box::new(host.state.clone());
            self.broadcast(ToMember::State(state))?;
        }
        if let Some(message) = match_message {
            self.broadcast(message)?;
        }
        for (seat, chunk) in feed_answers {
            self.send(seat, ToMember::Feed(chunk).into())?;
        }
        Ok(())
    }

    /// Sends a message to every guest who is a member, and then handles it here too.
    fn broadcast(&mut self, message: ToMember) -> Result {
        let Some(host) = &self.lobby_host else { return Ok(()) };
        let message = Message::from(message);
        for member in host.state.members.iter().filter(|member| member.seat != Seat::HOST) {
            message.send(&*self.transport, member.seat);
        }
        self.handle_message(Seat::HOST, message)
    }
}
