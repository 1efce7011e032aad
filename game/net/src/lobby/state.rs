//! The state of a lobby, as every player sees it.
//!
//! A *seat* is a player's slot in the lobby. *Fair play* is the host's optional limits on how
//! strong a fighter may be.

use passframe_session::MatchOptions;
use passframe_session::fair::FairPlayRules;
use passframe_session::text::pluralize;
use serde::{Deserialize, Serialize};

use crate::exchange::{AssetRef, FighterRef};
use crate::text::sanitize;
use crate::transport::{MAX_SEATS, Seat};

/// Once the roster has this many fighters, a new one replaces the oldest that nobody has selected.
const MAX_ROSTER_ENTRIES: usize = 32;

/// The lobby's members, fighters, stage and rules. The host's copy is the true one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LobbyState {
    /// The member in each seat.
    pub members: [Option<LobbyMember>; MAX_SEATS],
    /// How many players a match waits for.
    pub(crate) players_needed: u8,
    /// The fighters that have been shared with the lobby, oldest first. Anyone may select them.
    pub roster: Vec<RosterEntry>,
    pub stage: Option<StageChoice>,
    pub rules: MatchOptions,
    /// The title and the rules of fair play, if it is on.
    pub fair_play: Option<(String, FairPlayRules)>,
    /// A counter that goes up whenever there is a new asset for the members to download.
    pub(crate) assets_version: u32,
    pub(crate) matches_started: u32,
    pub(crate) is_playing: bool,
}

/// A player in a seat.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LobbyMember {
    pub selection: PlayerSelection,
    /// The round-trip time between the member and the host.
    pub ping_ms: u16,
    /// How much of the member's fighter has reached the host, while it is being uploaded.
    pub upload_percent: Option<u8>,
}

/// Everything that a player tells the host in the lobby: their choices, and their readiness.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerSelection {
    /// The selected fighter, or `None` for a random one.
    pub fighter: Option<FighterRef>,
    pub costume: u8,
    pub team: Option<u8>,
    pub is_cpu: bool,
    /// The number of the match that the player is ready for. With a plain flag, a late message
    /// could start the match after that one.
    pub(crate) ready_for_match: u32,
    /// The latest [`LobbyState::assets_version`] for which the player has every asset.
    pub(crate) assets_version: u32,
    /// How much of what the player lacked has arrived, while they are downloading.
    pub download_percent: Option<u8>,
}

/// A fighter that has been shared with the lobby.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RosterEntry {
    pub fighter: FighterRef,
    /// The result of the host's check of the fighter. There is none while fair play is off, or
    /// until the check has finished.
    pub verdict: Option<FairPlayVerdict>,
}

/// The result of checking a fighter against the rules of fair play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FairPlayVerdict {
    /// How much of the rules' budget the fighter spends.
    pub cost: f32,
    /// The first way in which the fighter breaks the rules, if it does.
    pub objection: Option<String>,
}

/// The stage of the next match.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StageChoice {
    pub(crate) asset: AssetRef,
    pub title: String,
    /// How many players the stage has spawn points for.
    pub(crate) capacity: usize,
    /// Whether the stage was drawn at random. The host draws it early so that it can be downloaded,
    /// and the lobby's screen keeps it a surprise.
    pub is_random: bool,
}

impl PlayerSelection {
    /// Makes a selection from a peer safe to show and to index with.
    pub(super) fn sanitize(&mut self) {
        // There are as many teams as seats.
        if self.team.is_some_and(|team| usize::from(team) >= MAX_SEATS) {
            self.team = None;
        }
        if let Some(fighter) = &mut self.fighter {
            fighter.title = sanitize(&fighter.title);
        }
    }
}

impl RosterEntry {
    fn sanitize(&mut self) {
        self.fighter.title = sanitize(&self.fighter.title);
        if let Some(verdict) = &mut self.verdict {
            verdict.objection = verdict.objection.as_deref().map(sanitize);
        }
    }

    fn has_passed_fair_play(&self) -> bool {
        self.verdict.as_ref().is_some_and(|verdict| verdict.objection.is_none())
    }
}

impl LobbyState {
    /// Makes a state from a peer safe to show and to index with.
    pub(super) fn sanitize(&mut self) {
        for member in self.members.iter_mut().flatten() {
            member.selection.sanitize();
        }
        self.roster.truncate(MAX_ROSTER_ENTRIES);
        for entry in &mut self.roster {
            entry.sanitize();
        }
        if let Some(stage) = &mut self.stage {
            stage.title = sanitize(&stage.title);
        }
        if let Some((title, _)) = &mut self.fair_play {
            *title = sanitize(title);
        }
    }

    /// Lists the occupied seats in order, each with its member.
    pub fn seated_members(&self) -> impl Iterator<Item = (Seat, &LobbyMember)> + Clone {
        Seat::ALL.into_iter().filter_map(|seat| Some((seat, self.members[seat.index()].as_ref()?)))
    }

    pub fn roster_entry(&self, fighter: &FighterRef) -> Option<&RosterEntry> {
        self.roster.iter().find(|entry| entry.fighter == *fighter)
    }

    /// Adds a fighter to the roster, unless it is there already.
    pub(crate) fn add_to_roster(&mut self, fighter: &FighterRef) {
        if self.roster_entry(fighter).is_some() {
            return;
        }
        if self.roster.len() == MAX_ROSTER_ENTRIES
            && let Some(index) = self.oldest_unselected_entry()
        {
            self.roster.remove(index);
        }
        self.roster.push(RosterEntry { fighter: fighter.clone(), verdict: None });
        self.assets_version += 1;
    }

    fn oldest_unselected_entry(&self) -> Option<usize> {
        let is_selected = |fighter: &FighterRef| {
            self.find_seat(|selection| selection.fighter.as_ref() == Some(fighter)).is_some()
        };
        self.roster.iter().position(|entry| !is_selected(&entry.fighter))
    }

    /// How a fighter breaks the rules of fair play, if the host has found that it does.
    pub fn objection(&self, fighter: &FighterRef) -> Option<&str> {
        self.roster_entry(fighter)?.verdict.as_ref()?.objection.as_deref()
    }

    /// Whether a player is ready for the next match.
    pub fn is_ready(&self, selection: &PlayerSelection) -> bool {
        selection.ready_for_match > self.matches_started
    }

    /// Lists the fighters that may play: the whole roster, or those that have passed fair play.
    pub(super) fn eligible_fighters(&self) -> impl Iterator<Item = &FighterRef> {
        self.roster
            .iter()
            .filter(|entry| self.fair_play.is_none() || entry.has_passed_fair_play())
            .map(|entry| &entry.fighter)
    }

    /// Lists the assets that everyone must have before a match, starting with the stage.
    pub(super) fn required_assets(&self) -> Vec<AssetRef> {
        let mut assets = Vec::new();
        if let Some(stage) = &self.stage {
            assets.push(stage.asset);
        }
        assets.extend(self.roster.iter().map(|entry| entry.fighter.package));
        assets
    }

    /// Tells the players why the next match cannot start yet. Returns `None` if it can.
    pub fn start_blocker(&self) -> Option<String> {
        if self.is_playing {
            return Some("A match is being played".into());
        }
        let player_count = self.seated_members().count();
        let missing_count = usize::from(self.players_needed).saturating_sub(player_count);
        if missing_count > 0 {
            return Some(format!("Waiting for {} to join", pluralize(missing_count, "friend")));
        }
        if let Some(seat) = self.find_seat(|selection| self.breaks_fair_play(selection)) {
            return Some(format!("{seat}'s fighter breaks the rules of fair play"));
        }
        if let Some(stage) = &self.stage
            && stage.capacity < player_count
        {
            let capacity = pluralize(stage.capacity, "player");
            return Some(format!("{} has room for only {capacity}", stage.title));
        }
        if self.is_everyone_on_one_team() {
            return Some("Everyone is on one team".into());
        }
        if let Some(seat) = self.find_seat(|selection| !self.is_ready(selection)) {
            return Some(format!("Waiting for {seat} to be ready"));
        }
        if let Some(seat) = self.find_seat(|selection| !self.has_eligible_fighter(selection)) {
            return Some(format!("Waiting for {seat}'s fighter"));
        }
        let seat = self.find_seat(|selection| selection.assets_version != self.assets_version)?;
        Some(format!("{seat} is fetching"))
    }

    /// Finds the first member whose selection meets a condition.
    fn find_seat(&self, condition: impl Fn(&PlayerSelection) -> bool) -> Option<Seat> {
        let (seat, _) = self.seated_members().find(|(_, member)| condition(&member.selection))?;
        Some(seat)
    }

    fn breaks_fair_play(&self, selection: &PlayerSelection) -> bool {
        selection.fighter.as_ref().is_some_and(|fighter| self.objection(fighter).is_some())
    }

    /// Whether the selected fighter may play. A random selection needs any one fighter that may.
    fn has_eligible_fighter(&self, selection: &PlayerSelection) -> bool {
        match &selection.fighter {
            Some(selected) => self.eligible_fighters().any(|fighter| fighter == selected),
            None => self.eligible_fighters().next().is_some(),
        }
    }

    fn is_everyone_on_one_team(&self) -> bool {
        let mut teams = self.seated_members().map(|(_, member)| member.selection.team);
        let Some(Some(first_team)) = teams.next() else { return false };
        teams.all(|team| team == Some(first_team))
    }
}
