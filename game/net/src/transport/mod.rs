//! The interface between the game and the network. A [`Transport`] admits peers, gives each a
//! [`Seat`], and routes messages by seat, so the rest of the crate never sees a peer's address.
//!
//! `seat` has the lobby's slots, and `options` says how a host is reached. `invite`, `address`,
//! `relay` and `site` tell a guest where and how to join. `p2p` is the transport that the game uses.

mod address;
mod invite;
mod options;
mod p2p;
mod relay;
mod seat;
mod site;

use std::time::Duration;

pub use address::Address;
pub use invite::Invite;
pub use options::HostOptions;
pub(crate) use p2p::P2pTransport;
pub use relay::{Relay, RelayChoice};
pub(crate) use seat::MAX_SEATS;
pub use seat::Seat;
use serde::{Deserialize, Serialize};
pub use site::Site;

/// A peer from whom nothing arrives for this long is lost. After a shorter outage, play goes on.
pub(crate) const OUTAGE_TIMEOUT: Duration = Duration::from_secs(15);
/// A longer ping is shown as this.
const MAX_PING_MS: u128 = 9999;
/// The size limit of one message on a reliable channel.
const MAX_MESSAGE_BYTES: usize = 128 << 10;

/// Carries messages between the seats of one lobby. No method blocks. Dropping a transport tells
/// its peers that this player has quit.
pub(crate) trait Transport {
    /// Queues a message. A message for an empty seat is dropped.
    fn send(&self, to: Seat, channel: Channel, bytes: Vec<u8>);

    /// Whether little enough is waiting on [`Channel::Files`] that more should be sent.
    fn is_ready_for_files(&self, seat: Seat) -> bool;

    /// Takes the oldest event that is waiting.
    fn poll_event(&self) -> Option<TransportEvent>;

    /// Closes the connection to a peer, and tells the peer the reason.
    fn disconnect(&self, seat: Seat, reason: &str);

    /// How packets now travel between the host and a guest.
    fn link(&self, seat: Seat) -> Option<Link>;

    /// Makes a host's invite stop working. A new one arrives as [`TransportEvent::Invite`].
    fn renew_invite(&self);
}

/// The path between the host and a guest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// The round-trip time.
    pub ping_ms: u16,
    /// Whether packets pass through a relay, for want of a direct path.
    pub is_relayed: bool,
}

impl Link {
    fn new(round_trip: Duration, is_relayed: bool) -> Link {
        Link { ping_ms: round_trip.as_millis().min(MAX_PING_MS) as u16, is_relayed }
    }

    /// The kind of path, as "direct" or "relay".
    pub fn path(self) -> &'static str {
        if self.is_relayed { "relay" } else { "direct" }
    }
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
    /// The lobby is open to guests who have this invite. Only the host gets this event.
    Invite(Invite),
    /// No relay has answered the host, so only its address leads to it.
    RelayDown,
    /// The host has admitted this player to the seat.
    Admitted(Seat),
    /// A guest has taken the seat. Only the host gets this event.
    GuestJoined(Seat),
    /// The seat has sent a message on a reliable channel.
    Message(Seat, Vec<u8>),
    /// The seat has sent a message on [`Channel::Inputs`].
    Inputs(Seat, Vec<u8>),
    /// The connection to the seat has ended. If that is the host's seat, the lobby is over, or
    /// could never be opened or joined. A guest gets this event about no other seat.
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
