//! The lobby as everyone sees it. The host sends the whole of it whenever it changes.

use passframe_session::MatchOptions;
use passframe_session::fair::FairPlayRules;
use passframe_session::text::pluralize;
use serde::{Deserialize, Serialize};

use super::link::{MAX_SEATS, Seat};
use super::parcel::Parcel;
use super::tidy;

/// Fighters on offer at once. Past it, the oldest that nobody has picked goes.
pub(super) const OFFERS: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LobbyState {
    pub members: [Option<LobbyMember>; MAX_SEATS],
    /// How many a match waits for.
    pub players_needed: u8,
    /// Every fighter that has been brought, and that anyone may pick.
    pub roster: Vec<RosterEntry>,
    pub stage: Option<StageChoice>,
    pub rules: MatchOptions,
    /// With its name.
    pub fair_play: Option<(String, FairPlayRules)>,
    /// It goes up whenever there is another parcel to fetch.
    pub(super) edition: u32,
    /// Matches that have begun.
    pub(super) rounds: u32,
    pub is_playing: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LobbyMember {
    pub selection: PlayerSelection,
    /// To the host and back, in milliseconds.
    pub ping_ms: u16,
    /// The percent of their fighter that the host has, while it is on its way.
    pub upload_percent: Option<u8>,
}

/// All that a player decides.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerSelection {
    /// None for a random one.
    pub fighter: Option<FighterRef>,
    pub costume: u8,
    pub team: Option<u8>,
    pub is_cpu: bool,
    /// The round that they are ready for, so that a late message cannot start the one after.
    pub(super) ready_for: u32,
    /// The latest edition of which they have every parcel.
    pub(super) edition: u32,
    /// The percent of what they lack that has come, while they are fetching.
    pub download_percent: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FighterRef {
    pub(super) parcel: Parcel,
    /// The name of its entity.
    pub title: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RosterEntry {
    pub fighter: FighterRef,
    /// None while fair play is off, and until the host has judged.
    pub verdict: Option<FairPlayVerdict>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FairPlayVerdict {
    pub cost: f32,
    /// The first way in which it breaks the rules.
    pub objection: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StageChoice {
    pub(super) parcel: Parcel,
    pub title: String,
    pub(super) spawn_points: usize,
    /// The host has drawn it already, so that it can be fetched, but the lobby keeps it a surprise.
    pub is_random: bool,
}

impl PlayerSelection {
    /// It makes what a peer sent safe to show and to index with.
    pub(super) fn tidy(&mut self) {
        self.team.take_if(|team| usize::from(*team) >= MAX_SEATS);
        self.fighter.iter_mut().for_each(|pick| pick.title = tidy(&pick.title));
    }
}

impl LobbyState {
    /// As [`Wish::tidy`].
    pub(super) fn tidy(&mut self) {
        self.roster.truncate(OFFERS);
        self.members.iter_mut().flatten().for_each(|member| member.selection.tidy());
        let offers =
            self.roster.iter_mut().flat_map(|RosterEntry { fighter: pick, verdict: standing }| {
                standing.iter_mut().flat_map(|it| &mut it.objection).chain([&mut pick.title])
            });
        let titles = self.stage.iter_mut().map(|venue| &mut venue.title);
        let texts = offers.chain(titles).chain(self.fair_play.iter_mut().map(|it| &mut it.0));
        texts.for_each(|text| *text = tidy(text));
    }

    pub fn seated_members(&self) -> impl Iterator<Item = (Seat, &LobbyMember)> + Clone {
        Seat::ALL.into_iter().zip(&self.members).filter_map(|(seat, it)| Some((seat, it.as_ref()?)))
    }

    pub fn roster_entry(&self, pick: &FighterRef) -> Option<&RosterEntry> {
        self.roster.iter().find(|offer| offer.fighter == *pick)
    }

    pub fn objection(&self, pick: &FighterRef) -> Option<&str> {
        self.roster_entry(pick)?.verdict.as_ref()?.objection.as_deref()
    }

    pub fn is_ready(&self, wish: &PlayerSelection) -> bool {
        wish.ready_for > self.rounds
    }

    /// Those that may play.
    pub(super) fn allowed(&self) -> impl Iterator<Item = &FighterRef> {
        let passes =
            |offer: &RosterEntry| offer.verdict.as_ref().is_some_and(|it| it.objection.is_none());
        self.roster
            .iter()
            .filter(move |it| self.fair_play.is_none() || passes(it))
            .map(|it| &it.fighter)
    }

    /// What everyone must have before a match.
    pub(super) fn parcels(&self) -> impl Iterator<Item = Parcel> {
        self.stage.iter().map(|it| it.parcel).chain(self.roster.iter().map(|it| it.fighter.parcel))
    }

    /// Why the next match cannot begin yet.
    pub fn start_blocker(&self) -> Option<String> {
        let (players, mut teams) =
            (self.seated_members().count(), self.seated_members().map(|it| it.1.selection.team));
        let first_who = |fits: &dyn Fn(&PlayerSelection) -> bool| {
            self.seated_members().find(|it| fits(&it.1.selection)).map(|it| it.0)
        };
        let is_barred = |wish: &PlayerSelection| {
            wish.fighter.as_ref().is_some_and(|it| self.objection(it).is_some())
        };
        let is_unseen = |wish: &PlayerSelection| {
            !self.allowed().any(|it| wish.fighter.as_ref().is_none_or(|pick| pick == it))
        };
        let small = self.stage.as_ref().filter(|venue| venue.spawn_points < players);
        if self.is_playing {
            Some("A match is being played".into())
        } else if let missing @ 1.. = usize::from(self.players_needed).saturating_sub(players) {
            Some(format!("Waiting for {} to join", pluralize(missing, "friend")))
        } else if let Some(seat) = first_who(&is_barred) {
            Some(format!("{seat}'s fighter breaks the rules of fair play"))
        } else if let Some(venue) = small {
            Some(format!(
                "{} has room for only {}",
                venue.title,
                pluralize(venue.spawn_points, "player")
            ))
        } else if teams.next().flatten().is_some_and(|first| teams.all(|team| team == Some(first)))
        {
            Some("All are on one team".into())
        } else if let Some(seat) = first_who(&|wish| !self.is_ready(wish)) {
            Some(format!("Waiting for {seat} to be ready"))
        } else if let Some(seat) = first_who(&is_unseen) {
            Some(format!("Waiting for {seat}'s fighter"))
        } else {
            first_who(&|wish| wish.edition != self.edition)
                .map(|seat| format!("{seat} is fetching"))
        }
    }
}
