//! The state of a lobby, as every member sees it.
//!
//! A *seat* is a member's slot in the lobby. *Fair play* is the host's optional limits on how
//! strong a fighter may be.

use passframe_session::MatchOptions;
use passframe_session::fair::FairPlayRules;
use serde::{Deserialize, Serialize};

use super::member::{LobbyMember, MAX_PLAYERS, Selection};
use super::plan::MatchPlan;
use crate::exchange::{AssetRef, FighterRef};
use crate::text::sanitize;
use crate::transport::{MAX_SEATS, Seat};

/// Once the roster has this many fighters, a new one replaces the oldest that nobody has selected.
/// There is room for every player's.
const MAX_ROSTER_ENTRIES: usize = MAX_SEATS * MAX_PLAYERS;

/// The lobby's members, fighters, stage and rules. The host's copy is the true one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LobbyState {
    /// The members, in the order of the queue for the next match.
    pub members: Vec<LobbyMember>,
    /// How many players each match has, if the host has fixed that.
    pub(crate) exact_players: Option<u8>,
    /// The fighters that have been shared with the lobby, oldest first. Anyone may select them.
    pub roster: Vec<RosterEntry>,
    pub stage: Option<StageChoice>,
    /// Whether only the host may choose the stage.
    pub is_stage_locked: bool,
    /// Whether a guest's stage is on its way to the host.
    pub(crate) is_stage_uploading: bool,
    pub rules: MatchOptions,
    /// The title and the rules of fair play, if it is on.
    pub fair_play: Option<(String, FairPlayRules)>,
    /// A counter that goes up whenever there is a new asset for the members to download.
    pub(crate) assets_version: u32,
    pub(crate) matches_started: u32,
    /// The match that is being played.
    pub(crate) running_match: Option<MatchPlan>,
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
        self.members.truncate(MAX_SEATS);
        for member in &mut self.members {
            member.sanitize();
        }
        if let Some(plan) = &mut self.running_match {
            plan.sanitize();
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

    pub fn member(&self, seat: Seat) -> Option<&LobbyMember> {
        self.members.iter().find(|member| member.seat == seat)
    }

    pub(super) fn member_mut(&mut self, seat: Seat) -> Option<&mut LobbyMember> {
        self.members.iter_mut().find(|member| member.seat == seat)
    }

    pub(super) fn name_of(&self, seat: Seat) -> String {
        self.member(seat).map_or_else(|| seat.to_string(), |member| member.name.clone())
    }

    /// Whether a newcomer's players can be added without passing an exact number of players.
    pub(super) fn has_room_for(&self, newcomer: &Selection) -> bool {
        let taken: usize = self.members.iter().map(|member| member.selection.places_needed()).sum();
        let fits = |limit: u8| newcomer.places_needed() <= usize::from(limit).saturating_sub(taken);
        self.exact_players.is_none_or(fits)
    }

    pub fn is_playing(&self) -> bool {
        self.running_match.is_some()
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
        self.roster.iter().position(|entry| !self.is_selected(&entry.fighter))
    }

    pub(super) fn is_selected(&self, fighter: &FighterRef) -> bool {
        let mut selected = self.members.iter().flat_map(|member| member.selection.fighters());
        selected.any(|other| other == fighter)
    }

    /// How a fighter breaks the rules of fair play, if the host has found that it does.
    pub fn objection(&self, fighter: &FighterRef) -> Option<&str> {
        self.roster_entry(fighter)?.verdict.as_ref()?.objection.as_deref()
    }

    /// Whether a member is ready for the next match.
    pub fn is_ready(&self, selection: &Selection) -> bool {
        selection.ready_for_match > self.matches_started
    }

    /// Lists the fighters that may play: the whole roster, or those that have passed fair play.
    pub(super) fn eligible_fighters(&self) -> impl Iterator<Item = &FighterRef> {
        self.roster
            .iter()
            .filter(|entry| self.fair_play.is_none() || entry.has_passed_fair_play())
            .map(|entry| &entry.fighter)
    }

    /// Lists the assets that a member needs now. During a match, those are only that match's.
    pub(super) fn required_assets(&self) -> Vec<AssetRef> {
        if let Some(plan) = &self.running_match {
            return plan.assets();
        }
        let mut assets = Vec::from_iter(self.stage.as_ref().map(|stage| stage.asset));
        assets.extend(self.roster.iter().map(|entry| entry.fighter.package));
        assets
    }
}
