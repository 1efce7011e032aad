//! What the netcode needs to know about a match, besides its setup.

use crate::transport::Seat;

pub struct MatchParams {
    /// The match's number within its lobby, counting from 1.
    pub match_number: u32,
    /// The player on each port. A port is a player's index in the match.
    pub participants: Vec<Participant>,
    /// The match stops on this tick if it has not ended by then.
    pub(crate) tick_limit: u32,
}

/// One player of a match.
pub struct Participant {
    /// The seat of the machine on which the player is.
    pub seat: Seat,
    /// The player's index among that machine's players in the lobby.
    pub index: usize,
    pub name: String,
}

impl MatchParams {
    /// Lists the ports of one machine's players.
    pub fn ports_of(&self, seat: Seat) -> impl Iterator<Item = usize> {
        (0..self.participants.len()).filter(move |&port| self.participants[port].seat == seat)
    }

    /// Names a machine after its first player. It may have none, if it is the host's or has only watched.
    pub fn name_of(&self, seat: Seat) -> &str {
        match self.ports_of(seat).next() {
            Some(port) => &self.participants[port].name,
            None if seat == Seat::HOST => "the host",
            None => "a spectator",
        }
    }
}
