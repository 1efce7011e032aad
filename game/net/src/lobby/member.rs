//! A member of a lobby, which is one machine, and the choices of its players.

use passframe_cpu::LEVELS;
use serde::{Deserialize, Serialize};

use crate::exchange::FighterRef;
use crate::text::{MAX_NAME_CHARS, sanitize, sanitize_typed};
use crate::transport::{Link, Seat};

/// The most players in a match. There are as many teams.
pub const MAX_PLAYERS: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LobbyMember {
    pub seat: Seat,
    /// The name that is shown. It is the member's own choice, made different from everyone else's.
    pub name: String,
    pub selection: Selection,
    /// The path between the member and the host, once it has been measured. The host has none.
    pub link: Option<Link>,
    /// How much of a fighter has reached the host, while the member is uploading one.
    pub upload_percent: Option<u8>,
    /// How many matches the member's players have won in this lobby.
    pub wins: u32,
}

/// Everything that a member tells the host in the lobby: its choices, and its readiness.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    /// The name that the member asks for. If it is empty, the member is named after its seat.
    pub name: String,
    /// The people and CPUs who play on the member's machine. A spectator has none.
    pub players: Vec<PlayerSelection>,
    /// The number of the match that the member is ready for. With a plain flag, a late message
    /// could start the match after that one.
    pub(crate) ready_for_match: u32,
    /// The latest version of the lobby's assets of which the member has every one.
    pub(crate) assets_version: u32,
    /// How much of what the member lacked has arrived, while it is downloading.
    pub download_percent: Option<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerSelection {
    /// The selected fighter, or `None` for a random one.
    pub fighter: Option<FighterRef>,
    pub costume: u8,
    pub team: Option<u8>,
    /// The level of the CPU that plays, or `None` for a person.
    pub cpu_level: Option<u8>,
}

impl LobbyMember {
    pub(crate) fn new(seat: Seat) -> LobbyMember {
        LobbyMember {
            seat,
            name: seat.to_string(),
            selection: Selection::default(),
            link: None,
            upload_percent: None,
            wins: 0,
        }
    }

    pub(super) fn sanitize(&mut self) {
        self.name = sanitize_typed(&self.name, MAX_NAME_CHARS);
        self.selection.sanitize();
    }

    /// The round-trip time between the member and the host.
    pub(super) fn ping_ms(&self) -> u32 {
        self.link.map_or(0, |link| link.ping_ms.into())
    }
}

impl Selection {
    /// Makes a selection from a peer safe to show and to index with.
    pub(crate) fn sanitize(&mut self) {
        self.name = sanitize_typed(&self.name, MAX_NAME_CHARS);
        self.players.truncate(MAX_PLAYERS);
        for player in &mut self.players {
            player.sanitize();
        }
    }

    /// Whether a player is a CPU that only fills a free place. A member's first player stands for the
    /// member, even if it is a CPU.
    pub(super) fn is_filler(&self, player_index: usize) -> bool {
        player_index > 0 && self.players[player_index].cpu_level.is_some()
    }

    /// How many places of a match the member needs.
    pub(super) fn places_needed(&self) -> usize {
        (0..self.players.len()).filter(|&index| !self.is_filler(index)).count()
    }

    pub(super) fn fighters(&self) -> impl Iterator<Item = &FighterRef> {
        self.players.iter().filter_map(|player| player.fighter.as_ref())
    }
}

impl PlayerSelection {
    pub(super) fn sanitize(&mut self) {
        self.team = self.team.filter(|&team| usize::from(team) < MAX_PLAYERS);
        self.cpu_level = self.cpu_level.map(|level| level.clamp(*LEVELS.start(), *LEVELS.end()));
        if let Some(fighter) = &mut self.fighter {
            fighter.title = sanitize(&fighter.title);
        }
    }
}
