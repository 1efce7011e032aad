//! Seats: the slots of a lobby, by which its members are addressed. Each machine has one, however
//! many players it has.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The most machines in a lobby, counting the host's.
pub(crate) const MAX_SEATS: usize = 16;

/// A member's slot in a lobby. Its number is always below [`MAX_SEATS`], even if a peer sent it.
///
/// It is displayed as "P1", "P2" and so on, which is the name of a member who gives none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Seat(u8);

impl Seat {
    pub const HOST: Seat = Seat(0);

    /// Lists every seat but the host's, in order.
    pub(crate) fn guests() -> impl Iterator<Item = Seat> {
        (1..MAX_SEATS as u8).map(Seat)
    }

    /// The seat's number as an index into an array of [`MAX_SEATS`] items.
    pub(crate) fn index(self) -> usize {
        self.number().into()
    }

    /// The seat's number, which is 0 for the host.
    pub(crate) fn number(self) -> u8 {
        self.0
    }
}

impl TryFrom<u8> for Seat {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Seat, &'static str> {
        let exists = usize::from(number) < MAX_SEATS;
        exists.then_some(Seat(number)).ok_or("there is no such seat")
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "P{}", self.number() + 1)
    }
}
