//! The plan of a match: the host makes one from the lobby, and every player builds the same match
//! from it.
//!
//! A *seat* is a player's slot in the lobby, and a *port* is their index in the match. The two
//! differ when a seat is empty.

use passframe_runtime::Rules;
use passframe_runtime::fair::Clamps;
use passframe_session::{MatchOptions, PlayerSetup, StageEntry};
use serde::{Deserialize, Serialize};

use super::state::{LobbyState, StageChoice};
use crate::exchange::{AssetExchange, FighterRef};
use crate::text::sanitize;
use crate::transport::Seat;

/// Everything that defines a match, with each random choice already made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MatchPlan {
    /// The match's number within its lobby, counting from 1.
    pub(super) match_number: u32,
    /// The player on each port. They are in order of seat.
    players: Vec<PlannedPlayer>,
    stage: StageChoice,
    pub(crate) options: MatchOptions,
    /// The limits on fighters' strength that the match enforces, if fair play is on.
    fair_play: Option<Clamps>,
    /// Whether the match opens with a countdown. A match between CPUs alone does not.
    has_countdown: bool,
    pub(super) seed: u64,
    /// The match stops on this tick if it has not ended by then.
    pub(super) tick_limit: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct PlannedPlayer {
    seat: Seat,
    fighter: FighterRef,
    costume: u8,
    team: Option<u8>,
}

impl MatchPlan {
    /// Plans a lobby's next match, if it is ready to start.
    pub(super) fn for_next_match(lobby: &LobbyState, tick_limit: u32) -> Option<MatchPlan> {
        if lobby.start_blocker().is_some() {
            return None;
        }
        let stage = lobby.stage.clone()?;
        let players = plan_players(lobby)?;
        Some(MatchPlan {
            match_number: lobby.matches_started + 1,
            players,
            stage,
            options: lobby.rules,
            fair_play: lobby.fair_play.as_ref().map(|(_, rules)| rules.clamps()),
            has_countdown: lobby.seated_members().any(|(_, member)| !member.selection.is_cpu),
            seed: fastrand::u64(..),
            tick_limit,
        })
    }

    /// The seat of the player on each port.
    pub(super) fn seats(&self) -> Vec<Seat> {
        self.players.iter().map(|player| player.seat).collect()
    }

    /// Looks up each player's fighter. Returns `None` if one is missing, or if the seats are
    /// repeated or out of order. Neither happens with an honest host.
    pub(super) fn player_setups<'e>(
        &self,
        exchange: &'e AssetExchange,
    ) -> Option<Vec<PlayerSetup<'e>>> {
        if !self.players.is_sorted_by(|earlier, later| earlier.seat < later.seat) {
            return None;
        }
        let mut setups = Vec::new();
        for player in &self.players {
            setups.push(PlayerSetup {
                fighter: exchange.fighter(&player.fighter)?,
                number: player.seat.number(),
                costume: player.costume,
                team: player.team,
                cpu_level: None,
            });
        }
        Some(setups)
    }

    /// Looks up the stage. With an honest host, it is never missing.
    pub(super) fn stage_entry(&self, exchange: &AssetExchange) -> Option<StageEntry> {
        let stage = exchange.stage(self.stage.asset)?.clone();
        let title = sanitize(&self.stage.title);
        Some(StageEntry {
            name: title.clone(),
            title,
            stage,
            movesets: Vec::new(),
            files: Vec::new(),
        })
    }

    pub(super) fn rules(&self) -> Rules {
        let mut rules = self.options.to_rules();
        rules.fair_play = self.fair_play;
        if !self.has_countdown {
            rules.countdown = 0;
        }
        rules
    }
}

/// Settles each member's fighter, costume and team. Returns `None` if a random fighter is needed
/// and none is eligible.
fn plan_players(lobby: &LobbyState) -> Option<Vec<PlannedPlayer>> {
    let eligible: Vec<_> = lobby.eligible_fighters().collect();
    let mut players = Vec::new();
    for (seat, member) in lobby.seated_members() {
        let selection = &member.selection;
        let random_fighter = fastrand::choice(&eligible).copied();
        let fighter = selection.fighter.as_ref().or(random_fighter)?.clone();
        let costume = free_costume(&players, &fighter, selection.costume);
        let team = selection.team.or_else(|| free_team(lobby, &players));
        players.push(PlannedPlayer { seat, fighter, costume, team });
    }
    Some(players)
}

/// Finds the first costume, from the preferred one on, that no earlier player wears on this
/// fighter. If all of those are taken, it gives costume 0.
fn free_costume(earlier: &[PlannedPlayer], fighter: &FighterRef, preferred: u8) -> u8 {
    let is_taken = |costume: u8| {
        earlier.iter().any(|player| player.fighter == *fighter && player.costume == costume)
    };
    (preferred..=u8::MAX).find(|&costume| !is_taken(costume)).unwrap_or(0)
}

/// Finds a team for a player who chose none. Once anyone has a team, everyone needs one, so such a
/// player gets a colour that nobody else wears.
fn free_team(lobby: &LobbyState, earlier: &[PlannedPlayer]) -> Option<u8> {
    let chosen = lobby.seated_members().filter_map(|(_, member)| member.selection.team);
    let assigned = earlier.iter().filter_map(|player| player.team);
    let taken: Vec<u8> = chosen.chain(assigned).collect();
    if taken.is_empty() {
        return None;
    }
    (0..).find(|team| !taken.contains(team))
}
