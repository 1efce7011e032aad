//! The seam between the game and the network. A transport admits peers, gives each a seat, and finds
//! the way to it. The game never sees an address.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub const MAX_SEATS: usize = 4;
/// Of one message on a reliable lane.
pub(super) const MESSAGE_BYTES: usize = 128 << 10;

/// A place in the lobby. It is always below [`SEATS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Seat(u8);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lane {
    /// Reliable and in order, between the host and a guest.
    Lobby,
    /// The same, but apart, so that a large file holds nothing else up.
    Files,
    /// Between any two seats. It may be lost, late or out of order.
    Inputs,
}

#[derive(Debug)]
pub(super) enum News {
    /// This player has been let in.
    Seated(Seat),
    /// Only the host hears of it.
    Arrived(Seat),
    Message(Seat, Vec<u8>),
    Inputs(Seat, Vec<u8>),
    /// A guest hears only of the host. That may be before it was ever seated.
    Gone(Seat, Parting),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Parting {
    Quit,
    Silent,
    /// A whole clause.
    Because(String),
}

/// No method waits. Dropping it tells the others.
pub(super) trait Link {
    /// What is for an empty seat is dropped.
    fn send(&self, to: Seat, lane: Lane, bytes: Vec<u8>);

    fn news(&self) -> Option<News>;

    /// Ends the connection with a peer, and tells them why.
    fn dismiss(&self, seat: Seat, why: &str);

    /// There and back.
    fn ping(&self, seat: Seat) -> Option<Duration>;
}

impl Seat {
    pub const HOST: Seat = Seat(0);
    pub const ALL: [Seat; MAX_SEATS] = [Seat(0), Seat(1), Seat(2), Seat(3)];

    pub fn index(self) -> usize {
        self.0.into()
    }

    /// From 0 for "P1".
    pub fn number(self) -> u8 {
        self.0
    }
}

impl TryFrom<u8> for Seat {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Seat, &'static str> {
        Seat::ALL.get(usize::from(number)).copied().ok_or("there is no such seat")
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "P{}", self.0 + 1)
    }
}
