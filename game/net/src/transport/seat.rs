//! Seats: the player slots of a lobby, by which peers are addressed.

use std::fmt;

use serde::{Deserialize, Serialize};

pub const MAX_SEATS: usize = 4;

/// A player slot in a lobby, displayed as "P1" to "P4". Its number is always below [`MAX_SEATS`],
/// even if a peer sent it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Seat(u8);

impl Seat {
    pub const HOST: Seat = Seat(0);
    /// Every seat in order, starting with the host's.
    pub const ALL: [Seat; MAX_SEATS] = [Seat(0), Seat(1), Seat(2), Seat(3)];

    /// The seat's number as an index into an array of [`MAX_SEATS`] items.
    pub fn index(self) -> usize {
        self.number().into()
    }

    /// The seat's number, which is 0 for "P1".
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
        write!(f, "P{}", self.number() + 1)
    }
}
