//! The interface between the game and the network. A [`Transport`] admits peers, gives each a
//! [`Seat`], and routes messages by seat, so the rest of the crate never sees a peer's address.
//!
//! `seat` has the lobby's player slots, `invite` and `address` tell a guest where and how to join,
//! and `quic` is the transport that the game uses.

mod address;
mod invite;
mod quic;
mod seat;

use std::time::Duration;

pub use address::Address;
pub use invite::Invite;
pub(crate) use quic::QuicTransport;
pub use seat::{MAX_SEATS, Seat};

/// The size limit of one message on a reliable channel.
const MAX_MESSAGE_BYTES: usize = 128 << 10;

/// Carries messages between the seats of one lobby. No method blocks. Dropping a transport tells
/// its peers that this player has quit.
pub(crate) trait Transport {
    /// Queues a message. A message for an empty seat is dropped.
    fn send(&self, to: Seat, channel: Channel, bytes: Vec<u8>);

    /// Takes the oldest event that is waiting.
    fn poll_event(&self) -> Option<TransportEvent>;

    /// Closes the connection to a peer, and tells the peer the reason.
    fn disconnect(&self, seat: Seat, reason: &str);

    /// The time that a packet takes to a directly connected peer and back.
    fn round_trip_time(&self, seat: Seat) -> Option<Duration>;
}

/// A class of traffic, with its own guarantees of delivery.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Channel {
    /// Reliable and ordered, between the host and a guest.
    Lobby,
    /// Like `Lobby`, but separate from it, so that a large file delays no other message.
    Files,
    /// Unreliable, between any two seats. A message may be lost, late or out of order.
    Inputs,
}

#[derive(Debug)]
pub(crate) enum TransportEvent {
    /// The host has admitted this player to the seat.
    Admitted(Seat),
    /// A guest has taken the seat. Only the host gets this event.
    GuestJoined(Seat),
    /// The seat has sent a message on a reliable channel.
    Message(Seat, Vec<u8>),
    /// The seat has sent a message on [`Channel::Inputs`].
    Inputs(Seat, Vec<u8>),
    /// The connection to the seat has ended. A guest gets this event only about the host, and may
    /// get it without ever having been admitted.
    Disconnected(Seat, DisconnectReason),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum DisconnectReason {
    /// One end closed the connection in the normal way.
    Quit,
    /// The connection timed out or broke.
    Lost,
    /// One end refused the other, or could not connect. The text is a whole clause for the player.
    Error(String),
}
