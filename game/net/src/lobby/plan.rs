//! The plan of a match: the host makes one from the lobby, and every member builds the same match
//! from it.
//!
//! A *seat* is a member's slot in the lobby, and a *port* is a player's index in the match.

use passframe_runtime::Rules;
use passframe_runtime::fair::Clamps;
use passframe_session::{MatchOptions, MatchSetup, PlayerSetup, StageEntry};
use serde::{Deserialize, Serialize};

use super::lineup::LineupEntry;
use super::member::{MAX_PLAYERS, PlayerSelection};
use super::state::{LobbyState, StageChoice};
use crate::error::{Error, Result};
use crate::exchange::{AssetExchange, AssetRef, FighterRef};
use crate::rollback::{MatchParams, Participant};
use crate::text::sanitize;
use crate::transport::Seat;

/// Everything that defines a match, with each random choice already made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MatchPlan {
    /// The match's number within its lobby, counting from 1.
    pub(super) match_number: u32,
    /// The player on each port. They are in order of seat.
    pub(super) players: Vec<PlannedPlayer>,
    stage: StageChoice,
    pub(crate) options: MatchOptions,
    /// The limits on fighters' strength that the match enforces, if fair play is on.
    fair_play: Option<Clamps>,
    seed: u64,
    /// The match stops on this tick if it has not ended by then.
    tick_limit: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PlannedPlayer {
    pub(super) seat: Seat,
    /// The player's index among its member's players.
    index: usize,
    name: String,
    /// Whether the player is a CPU that fills a free place, and so wins nothing for its member.
    pub(super) is_filler: bool,
    /// The player's choices, which always have a fighter.
    choices: PlayerSelection,
}

impl MatchPlan {
    /// Plans a lobby's next match, if it is ready to start.
    pub(super) fn for_next_match(lobby: &LobbyState, tick_limit: u32) -> Option<MatchPlan> {
        if lobby.start_blocker().is_some() {
            return None;
        }
        Some(MatchPlan {
            match_number: lobby.matches_started + 1,
            players: plan_players(lobby)?,
            stage: lobby.stage.clone()?,
            options: lobby.rules,
            fair_play: lobby.fair_play.as_ref().map(|(_, rules)| rules.clamps()),
            seed: fastrand::u64(..),
            tick_limit,
        })
    }

    /// Makes a plan from a peer safe to show and to index with.
    pub(super) fn sanitize(&mut self) {
        self.players.truncate(MAX_PLAYERS);
        for player in &mut self.players {
            player.name = sanitize(&player.name);
            player.choices.sanitize();
        }
        self.stage.title = sanitize(&self.stage.title);
    }

    /// Lists the seats of the members who play, each once.
    pub(super) fn seats(&self) -> Vec<Seat> {
        let mut seats: Vec<_> = self.players.iter().map(|player| player.seat).collect();
        seats.dedup();
        seats
    }

    /// The member who sends the host the match's inputs, for the spectators. It is the host itself
    /// if that plays.
    pub(super) fn feeder(&self) -> Option<Seat> {
        self.players.first().map(|player| player.seat)
    }

    /// Lists what a member needs in order to play the match or to watch it.
    pub(super) fn assets(&self) -> Vec<AssetRef> {
        let fighters = self.players.iter().filter_map(|player| player.choices.fighter.as_ref());
        fighters.map(|fighter| fighter.package).chain([self.stage.asset]).collect()
    }

    pub(super) fn params(&self) -> MatchParams {
        let participant = |player: &PlannedPlayer| Participant {
            seat: player.seat,
            index: player.index,
            name: player.name.clone(),
        };
        MatchParams {
            match_number: self.match_number,
            participants: self.players.iter().map(participant).collect(),
            tick_limit: self.tick_limit,
        }
    }

    /// Sets the match up. With an honest host, a player never lacks a fighter or the stage.
    pub(super) fn setup(&self, exchange: &AssetExchange) -> Result<MatchSetup> {
        let players = self.player_setups(exchange).ok_or_else(Error::invalid_message)?;
        let stage = self.stage_entry(exchange).ok_or_else(Error::invalid_message)?;
        let mut setup = MatchSetup::new(&players, &stage, self.rules(), self.seed)?;
        setup.player_names = self.players.iter().map(|player| player.name.clone()).collect();
        Ok(setup)
    }

    fn player_setups<'e>(&self, exchange: &'e AssetExchange) -> Option<Vec<PlayerSetup<'e>>> {
        let mut setups = Vec::new();
        for (number, PlannedPlayer { choices, .. }) in (0..).zip(&self.players) {
            setups.push(PlayerSetup {
                fighter: exchange.fighter(choices.fighter.as_ref()?)?,
                number,
                costume: choices.costume,
                team: choices.team,
                cpu_level: choices.cpu_level,
            });
        }
        Some(setups)
    }

    fn stage_entry(&self, exchange: &AssetExchange) -> Option<StageEntry> {
        Some(StageEntry {
            name: self.stage.title.clone(),
            title: self.stage.title.clone(),
            stage: exchange.stage(self.stage.asset)?.clone(),
            movesets: Vec::new(),
            files: Vec::new(),
        })
    }

    fn rules(&self) -> Rules {
        let mut rules = self.options.to_rules();
        rules.fair_play = self.fair_play;
        // A match between CPUs alone needs no countdown.
        if self.players.iter().all(|player| player.choices.cpu_level.is_some()) {
            rules.countdown = 0;
        }
        rules
    }
}

/// Settles each player's fighter, costume and team. Returns `None` if a random fighter is needed
/// and none is eligible.
fn plan_players(lobby: &LobbyState) -> Option<Vec<PlannedPlayer>> {
    let eligible: Vec<_> = lobby.eligible_fighters().collect();
    let lineup = lobby.lineup();
    let mut players = Vec::new();
    for &entry in &lineup {
        let selected = entry.player();
        let random_fighter = fastrand::choice(&eligible).copied();
        let fighter = selected.fighter.as_ref().or(random_fighter)?;
        let choices = PlayerSelection {
            fighter: Some(fighter.clone()),
            costume: free_costume(&players, fighter, selected.costume),
            team: selected.team.or_else(|| free_team(&lineup, &players)),
            cpu_level: selected.cpu_level,
        };
        players.push(PlannedPlayer {
            seat: entry.member.seat,
            index: entry.index,
            name: entry.name(),
            is_filler: entry.member.selection.is_filler(entry.index),
            choices,
        });
    }
    Some(players)
}

/// Finds the first costume, from the preferred one on, that no earlier player wears on this
/// fighter. If all of those are taken, it gives costume 0.
fn free_costume(earlier: &[PlannedPlayer], fighter: &FighterRef, preferred: u8) -> u8 {
    let is_taken = |costume: u8| {
        let mut choices = earlier.iter().map(|player| &player.choices);
        choices.any(|other| other.fighter.as_ref() == Some(fighter) && other.costume == costume)
    };
    (preferred..=u8::MAX).find(|&costume| !is_taken(costume)).unwrap_or(0)
}

/// Finds a team for a player who chose none. Once anyone has a team, everyone needs one, so such a
/// player gets a colour that nobody else wears.
fn free_team(lineup: &[LineupEntry], earlier: &[PlannedPlayer]) -> Option<u8> {
    let chosen = lineup.iter().filter_map(|entry| entry.player().team);
    let assigned = earlier.iter().filter_map(|player| player.choices.team);
    let taken: Vec<u8> = chosen.chain(assigned).collect();
    if taken.is_empty() {
        return None;
    }
    (0..).find(|team| !taken.contains(team))
}
