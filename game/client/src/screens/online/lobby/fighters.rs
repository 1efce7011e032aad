//! The fighters of a lobby that this machine has: its own, and those that it has downloaded.
//!
//! The session refers to a fighter by the hash of its package. The lobby's roster lists the fighters
//! that have been shared with it, which anyone may pick.

use std::sync::Arc;

use passframe_net::{FighterRef, OnlineSession};
use passframe_session::Fighter;
use passframe_session::content::FighterEntry;
use passframe_session::keep::{keep_fighter, may_be_kept};

use crate::context::GameContext;
use crate::error::Result;

#[derive(Default)]
pub(super) struct LobbyFighters {
    /// The fighters that the session has, each with how it refers to them.
    known: Vec<KnownFighter>,
    /// The fighter that the command line has named, unless the menus have it already.
    unlisted: Option<Arc<FighterEntry>>,
}

struct KnownFighter {
    entry: Arc<FighterEntry>,
    fighter_ref: FighterRef,
    /// Only a downloaded fighter has this.
    keeping: Option<Keeping>,
}

/// Whether a downloaded fighter can be added to the content folder.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keeping {
    Allowed,
    Forbidden,
    Kept,
}

impl LobbyFighters {
    /// Registers the bundled fighters. They are on the roster from the start, so that a random pick can
    /// fall on them.
    pub(super) fn new(context: &GameContext, session: &mut OnlineSession) -> Result<LobbyFighters> {
        let mut fighters = LobbyFighters::default();
        for entry in context.content.fighters.iter().filter(|entry| entry.path().is_none()) {
            let fighter_ref = session.register_fighter(&entry.load(&context.cache)?)?;
            session.add_to_roster(&fighter_ref);
            fighters.add_own(entry.clone(), fighter_ref);
        }
        Ok(fighters)
    }

    /// Registers a fighter that the command line has named.
    pub(super) fn add_unlisted(
        &mut self,
        session: &mut OnlineSession,
        fighter: Fighter,
    ) -> Result<Arc<FighterEntry>> {
        let fighter_ref = session.register_fighter(&fighter)?;
        if let Some(known) = self.get(&fighter_ref) {
            return Ok(known.clone());
        }
        let entry = Arc::new(FighterEntry::from(fighter));
        self.add_own(entry.clone(), fighter_ref);
        Ok(self.unlisted.insert(entry).clone())
    }

    pub(super) fn add_own(&mut self, entry: Arc<FighterEntry>, fighter_ref: FighterRef) {
        self.known.push(KnownFighter { entry, fighter_ref, keeping: None });
    }

    /// Adds the fighters that have finished downloading.
    pub(super) fn add_downloads(&mut self, session: &OnlineSession) {
        for shared in &session.lobby.roster {
            if self.get(&shared.fighter).is_none()
                && let Some(fighter) = session.fighter(&shared.fighter)
            {
                let keeping =
                    if may_be_kept(fighter) { Keeping::Allowed } else { Keeping::Forbidden };
                self.known.push(KnownFighter {
                    entry: Arc::new(fighter.clone().into()),
                    fighter_ref: shared.fighter.clone(),
                    keeping: Some(keeping),
                });
            }
        }
    }

    /// Finds a fighter that someone has picked, unless it is still being downloaded.
    pub(super) fn get(&self, fighter_ref: &FighterRef) -> Option<&Arc<FighterEntry>> {
        let known = self.known.iter().find(|known| known.fighter_ref == *fighter_ref)?;
        Some(&known.entry)
    }

    /// Finds how the session refers to a fighter, if it has been given that one.
    pub(super) fn reference_to(&self, entry: &FighterEntry) -> Option<&FighterRef> {
        let known = self.known.iter().find(|known| known.entry.is_same_version(entry))?;
        Some(&known.fighter_ref)
    }

    /// Lists the player's own fighters, and then the other players' that are still on the roster.
    pub(super) fn choices(
        &self,
        context: &GameContext,
        session: &OnlineSession,
    ) -> Vec<Arc<FighterEntry>> {
        let mut choices = context.content.fighters.clone();
        if let Some(unlisted) = &self.unlisted {
            match choices.iter_mut().find(|listed| *listed == unlisted) {
                Some(listed) => *listed = unlisted.clone(),
                None => choices.push(unlisted.clone()),
            }
        }
        for known in self.known.iter().filter(|known| known.keeping.is_some()) {
            if session.lobby.roster_entry(&known.fighter_ref).is_some() {
                choices.push(known.entry.clone());
            }
        }
        choices
    }

    /// Lists the downloaded fighters' titles, in the order of their arrival.
    pub(super) fn downloads(&self) -> impl Iterator<Item = (&str, Keeping)> {
        self.known.iter().filter_map(|known| Some((known.entry.title.as_str(), known.keeping?)))
    }

    /// Adds one of the downloads to the content folder, if its author allows that.
    pub(super) fn keep(&mut self, context: &mut GameContext, download_index: usize) -> Result {
        let download =
            self.known.iter_mut().filter(|known| known.keeping.is_some()).nth(download_index);
        if let Some(known) = download.filter(|known| known.keeping == Some(Keeping::Allowed)) {
            let fighter = known.entry.load(&context.cache)?;
            keep_fighter(context.storage, &context.folders.content, &fighter)?;
            known.keeping = Some(Keeping::Kept);
            context.is_content_stale = true;
        }
        Ok(())
    }
}
