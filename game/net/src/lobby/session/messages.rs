//! A session's handling of the events and messages that arrive.

use super::OnlineSession;
use crate::error::{Error, Result};
use crate::lobby::chat::ChatLine;
use crate::lobby::message::{Message, ToMember};
use crate::text::sanitize;
use crate::transport::{DisconnectReason, Seat, TransportEvent};

const RELAY_DOWN: &str =
    "no relay answers, so only friends on your own network, or through a forwarded port, can join";

impl OnlineSession {
    pub(super) fn handle_event(&mut self, event: TransportEvent) -> Result {
        match event {
            TransportEvent::Invite(invite) => self.invite = Some(invite),
            TransportEvent::RelayDown => self.notices.push(RELAY_DOWN.into()),
            TransportEvent::Admitted(seat) => self.seat = Some(seat),
            TransportEvent::GuestJoined(seat) => {
                if let Some(host) = &mut self.lobby_host {
                    host.admit(seat);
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

    pub(super) fn handle_message(&mut self, from: Seat, message: Message) -> Result {
        match message {
            Message::AssetRequest(asset) => self.exchange.start_upload(from, asset),
            Message::AssetChunk(asset, chunk) => self.exchange.receive_chunk(from, asset, &chunk),
            Message::ToHost(message) => self.handle_message_to_host(from, message)?,
            Message::ToMember(message) if from == Seat::HOST => {
                self.handle_hosts_message(message)?
            }
            Message::ToMember(_) => self.handle_invalid_message(from)?,
        }
        Ok(())
    }

    fn handle_hosts_message(&mut self, message: ToMember) -> Result {
        match message {
            ToMember::State(state) => {
                self.lobby = *state;
                self.lobby.sanitize();
                // The match must exist before a later message of this poll can end it.
                self.start_due_match()?;
            }
            ToMember::StopMatch { match_number } => {
                if let Some(current_match) = self.match_with_number(match_number) {
                    current_match.stop_for_desync();
                }
            }
            ToMember::EndMatch { match_number, reason } => {
                if let Some(current_match) = self.match_with_number(match_number) {
                    current_match.end(reason);
                }
            }
            ToMember::Feed(chunk) => {
                if let Some(spectated) = &mut self.spectated_match {
                    spectated.receive(chunk);
                }
            }
            ToMember::Chat(line) => self.chat.push(ChatLine::new(&line.sender, &line.text)),
            ToMember::Notice(text) => self.notices.push(sanitize(&text)),
        }
        Ok(())
    }

    pub(super) fn handle_invalid_message(&mut self, from: Seat) -> Result {
        self.remove_peer(from, DisconnectReason::Error(Error::invalid_message().to_string()))
    }

    /// Removes a peer who has disconnected or is at fault. If the peer is the host, the lobby is over
    /// and this returns the reason as an error.
    pub(super) fn remove_peer(&mut self, seat: Seat, reason: DisconnectReason) -> Result {
        if seat != Seat::HOST {
            return self.remove_guest(seat, &reason);
        }
        Err(Error::Connection(match reason {
            DisconnectReason::Quit => "the host has closed the lobby".into(),
            DisconnectReason::Lost => "the connection to the host is lost".into(),
            DisconnectReason::Error(message) => message,
        }))
    }
}
