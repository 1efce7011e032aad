//! The fighters of a lobby: those that the local player can pick, and the one that they have.
//!
//! The session refers to a fighter by the hash of its package, so it must be given the whole of any
//! fighter that is picked. One from the content folder is loaded only once the pick has rested on it.
//! The lobby's roster lists the fighters that have been shared with it, which anyone may pick.

use std::sync::Arc;

use passframe_net::{FighterRef, OnlineSession, PreparedFighter};
use passframe_platform::Task;
use passframe_runtime::TICKS_PER_SECOND;
use passframe_session::Fighter;
use passframe_session::content::FighterEntry;

use crate::context::GameContext;
use crate::error::{Error, Result};

/// How long a pick must rest on a fighter before it is loaded.
const REST_TICKS: u32 = TICKS_PER_SECOND / 2;

#[derive(Default)]
pub(super) struct LobbyFighters {
    /// The fighters that the session has, each with how it refers to them.
    known: Vec<KnownFighter>,
    /// The fighter that the command line has named, unless the menus have it already.
    extra: Option<Arc<FighterEntry>>,
    /// The local player's pick, where `None` is random. The session's selection lags behind it while
    /// it is `pending`.
    picked: Option<Arc<FighterEntry>>,
    pending: Option<PendingPick>,
}

struct KnownFighter {
    entry: Arc<FighterEntry>,
    fighter_ref: FighterRef,
    is_downloaded: bool,
}

enum PendingPick {
    Resting { since_tick: u32 },
    Loading(Task<Result<PreparedFighter>>),
}

impl LobbyFighters {
    /// Registers the bundled fighters, and picks `initial` or else the first of those.
    pub(super) fn new(
        context: &GameContext,
        session: &mut OnlineSession,
        initial: Option<Fighter>,
    ) -> Result<LobbyFighters> {
        let mut fighters = LobbyFighters::default();
        // The bundled fighters, which have no path, are on the roster from the start, so that a random
        // pick can fall on them.
        for entry in context.content.fighters.iter().filter(|entry| entry.path().is_none()) {
            let fighter_ref = session.register_fighter(&entry.load(&context.cache)?)?;
            session.add_to_roster(&fighter_ref);
            fighters.add_own(entry.clone(), fighter_ref);
        }
        let mut picked = context.content.fighters.first().cloned();
        if let Some(fighter) = initial {
            let fighter_ref = session.register_fighter(&fighter)?;
            if fighters.get(&fighter_ref).is_none() {
                let entry = Arc::new(FighterEntry::from(fighter));
                fighters.add_own(entry.clone(), fighter_ref.clone());
                fighters.extra = Some(entry);
            }
            picked = fighters.get(&fighter_ref).cloned();
        }
        fighters.pick(context, session, picked);
        Ok(fighters)
    }

    fn add_own(&mut self, entry: Arc<FighterEntry>, fighter_ref: FighterRef) {
        self.known.push(KnownFighter { entry, fighter_ref, is_downloaded: false });
    }

    /// Finds a fighter that someone has picked, unless it is still being downloaded.
    pub(super) fn get(&self, fighter_ref: &FighterRef) -> Option<&Arc<FighterEntry>> {
        let known = self.known.iter().find(|known| known.fighter_ref == *fighter_ref)?;
        Some(&known.entry)
    }

    pub(super) fn picked(&self) -> Option<&Arc<FighterEntry>> {
        self.picked.as_ref()
    }

    /// Whether the session has yet to hear of the local player's pick.
    pub(super) fn is_pick_pending(&self) -> bool {
        self.pending.is_some()
    }

    /// Lists the player's own fighters, and then the other players' that are still on the roster.
    pub(super) fn choices(
        &self,
        context: &GameContext,
        session: &OnlineSession,
    ) -> Vec<Arc<FighterEntry>> {
        let mut choices = context.content.fighters.clone();
        if let Some(extra) = &self.extra {
            match choices.iter_mut().find(|listed| *listed == extra) {
                Some(listed) => *listed = extra.clone(),
                None => choices.push(extra.clone()),
            }
        }
        for known in self.known.iter().filter(|known| known.is_downloaded) {
            if session.lobby.roster_entry(&known.fighter_ref).is_some() {
                choices.push(known.entry.clone());
            }
        }
        choices
    }

    /// Changes the local player's pick, where `None` is random.
    pub(super) fn pick(
        &mut self,
        context: &GameContext,
        session: &mut OnlineSession,
        entry: Option<Arc<FighterEntry>>,
    ) {
        session.selection.costume = 0;
        self.picked = entry;
        self.pending = None;
        let Some(entry) = &self.picked else {
            session.selection.fighter = None;
            return;
        };
        match self.known.iter().find(|known| known.entry.is_same_version(entry)) {
            Some(known) => session.selection.fighter = Some(known.fighter_ref.clone()),
            None => self.pending = Some(PendingPick::Resting { since_tick: context.ticks }),
        }
    }

    /// Adds the fighters that have finished downloading, and goes on loading the pick. If that fails,
    /// the pick goes back to what it was.
    pub(super) fn update(&mut self, context: &GameContext, session: &mut OnlineSession) -> Result {
        for shared in &session.lobby.roster {
            if self.get(&shared.fighter).is_none()
                && let Some(fighter) = session.fighter(&shared.fighter)
            {
                let entry = Arc::new(fighter.clone().into());
                let fighter_ref = shared.fighter.clone();
                self.known.push(KnownFighter { entry, fighter_ref, is_downloaded: true });
            }
        }

        let Some(entry) = self.picked.clone() else { return Ok(()) };
        match self.pending.take() {
            Some(PendingPick::Resting { since_tick })
                if context.ticks - since_tick >= REST_TICKS =>
            {
                let cache = context.cache.clone();
                let load = move || Ok(PreparedFighter::new(&entry.load(&cache)?)?);
                self.pending = Some(PendingPick::Loading(Task::spawn(load)));
            }
            Some(PendingPick::Loading(task)) if task.is_finished() => {
                let crashed = || Err(Error::Request(format!("{} cannot be loaded", entry.title)));
                let prepared = task.join().unwrap_or_else(crashed);
                return self.finish_pick(session, entry, prepared);
            }
            pending => self.pending = pending,
        }
        Ok(())
    }

    fn finish_pick(
        &mut self,
        session: &mut OnlineSession,
        entry: Arc<FighterEntry>,
        prepared: Result<PreparedFighter>,
    ) -> Result {
        match prepared {
            Ok(prepared) => {
                let fighter_ref = session.register_prepared(prepared);
                session.selection.fighter = Some(fighter_ref.clone());
                self.add_own(entry, fighter_ref);
                Ok(())
            }
            Err(error) => {
                let previous = session.selection.fighter.as_ref();
                self.picked = previous.and_then(|fighter_ref| self.get(fighter_ref)).cloned();
                session.selection.costume = 0;
                Err(error)
            }
        }
    }
}
