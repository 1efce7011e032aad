//! The people and CPUs who play on this machine, with their picks and their devices.
//!
//! The session must be given the whole of any fighter that is picked, so one from the content folder is
//! loaded only once the pick has rested on it.

use std::sync::Arc;

use passframe_net::{OnlineSession, PlayerSelection, PreparedFighter};
use passframe_platform::Task;
use passframe_runtime::TICKS_PER_SECOND;
use passframe_session::content::FighterEntry;

use super::fighters::LobbyFighters;
use crate::context::GameContext;
use crate::error::{Error, Result};
use crate::input::Device;
use crate::ui::Step;

/// How long a pick must rest on a fighter before it is loaded.
const REST_TICKS: u32 = TICKS_PER_SECOND / 2;

/// What the session does not hold about its selection's players. The two lists are in the same order.
pub(super) struct LocalPlayers {
    players: Vec<LocalPlayer>,
}

#[derive(Default)]
struct LocalPlayer {
    /// The pick, where `None` is random. The session's selection lags behind it while it is `pending`.
    fighter: Option<Arc<FighterEntry>>,
    pending: Option<PendingPick>,
    /// The device of a person other than the first, who has all the devices that are left.
    device: Option<Device>,
}

enum PendingPick {
    Resting { since_tick: u32 },
    Loading(Task<Result<PreparedFighter>>),
}

impl LocalPlayers {
    /// Starts with one person, as a session does.
    pub(super) fn new() -> LocalPlayers {
        LocalPlayers { players: vec![LocalPlayer::default()] }
    }

    /// Adds a CPU of some level, or else a person, with a random fighter. Returns the player's index.
    pub(super) fn add(
        &mut self,
        context: &GameContext,
        session: &mut OnlineSession,
        cpu_level: Option<u8>,
    ) -> usize {
        let needs_device = cpu_level.is_none() && !self.players.is_empty();
        let is_free = |&device: &Device| device != context.last_device && !self.is_taken(device);
        let device = Device::BINDABLE.iter().copied().find(is_free).filter(|_| needs_device);
        self.players.push(LocalPlayer { device, ..LocalPlayer::default() });
        session.selection.players.push(PlayerSelection { cpu_level, ..PlayerSelection::default() });
        self.players.len() - 1
    }

    pub(super) fn remove(&mut self, session: &mut OnlineSession, index: usize) {
        self.players.remove(index);
        session.selection.players.remove(index);
    }

    /// Removes everyone, which makes this machine a spectator.
    pub(super) fn clear(&mut self, session: &mut OnlineSession) {
        self.players.clear();
        session.selection.players.clear();
    }

    pub(super) fn fighter(&self, index: usize) -> Option<&Arc<FighterEntry>> {
        self.players.get(index)?.fighter.as_ref()
    }

    pub(super) fn fighters(&self) -> impl Iterator<Item = &Arc<FighterEntry>> {
        self.players.iter().filter_map(|player| player.fighter.as_ref())
    }

    /// Whether the session has yet to hear of a player's pick.
    pub(super) fn is_pending(&self, index: usize) -> bool {
        self.players.get(index).is_some_and(|player| player.pending.is_some())
    }

    pub(super) fn is_any_pending(&self) -> bool {
        self.players.iter().any(|player| player.pending.is_some())
    }

    pub(super) fn device(&self, index: usize) -> Option<Device> {
        self.players.get(index)?.device
    }

    fn is_taken(&self, device: Device) -> bool {
        self.players.iter().any(|player| player.device == Some(device))
    }

    /// Gives a person the next device that nobody else has chosen.
    pub(super) fn step_device(&mut self, index: usize, step: Step) {
        let Some(current) = self.device(index) else { return };
        let mut choices = Device::BINDABLE.to_vec();
        choices.retain(|&device| device == current || !self.is_taken(device));
        self.players[index].device = Some(step.cycle(current, &choices));
    }

    /// Lists the devices that control a player, with the one to read first at the front.
    pub(super) fn devices(&self, context: &GameContext, index: usize) -> Vec<Device> {
        if index > 0 {
            return Vec::from_iter(self.device(index));
        }
        let mut devices = Device::ALL.to_vec();
        devices.retain(|&device| !self.is_taken(device));
        devices.sort_by_key(|&device| device != context.last_device);
        devices
    }

    /// Changes a player's pick, where `None` is random.
    pub(super) fn pick(
        &mut self,
        context: &GameContext,
        session: &mut OnlineSession,
        fighters: &LobbyFighters,
        index: usize,
        entry: Option<Arc<FighterEntry>>,
    ) {
        let player = &mut self.players[index];
        let selection = &mut session.selection.players[index];
        selection.costume = 0;
        player.pending = None;
        match entry.as_ref().map(|entry| fighters.reference_to(entry)) {
            None => selection.fighter = None,
            Some(Some(known)) => selection.fighter = Some(known.clone()),
            Some(None) => player.pending = Some(PendingPick::Resting { since_tick: context.ticks }),
        }
        player.fighter = entry;
    }

    /// Goes on loading the picks. One that fails goes back to what it was.
    pub(super) fn update(
        &mut self,
        context: &GameContext,
        session: &mut OnlineSession,
        fighters: &mut LobbyFighters,
    ) -> Result {
        for (index, player) in self.players.iter_mut().enumerate() {
            let Some(entry) = player.fighter.clone() else { continue };
            match player.poll_load(context, &entry) {
                None => {}
                Some(Ok(prepared)) => {
                    let fighter_ref = session.register_prepared(prepared);
                    session.selection.players[index].fighter = Some(fighter_ref.clone());
                    fighters.add_own(entry, fighter_ref);
                }
                Some(Err(error)) => {
                    let selection = &mut session.selection.players[index];
                    let previous = selection.fighter.as_ref();
                    player.fighter = previous.and_then(|previous| fighters.get(previous)).cloned();
                    selection.costume = 0;
                    return Err(error);
                }
            }
        }
        Ok(())
    }
}

impl LocalPlayer {
    /// Starts loading a pick that has rested, and returns the outcome once there is one.
    fn poll_load(
        &mut self,
        context: &GameContext,
        entry: &Arc<FighterEntry>,
    ) -> Option<Result<PreparedFighter>> {
        match self.pending.take()? {
            PendingPick::Resting { since_tick } if context.ticks - since_tick >= REST_TICKS => {
                let cache = context.cache.clone();
                let entry = entry.clone();
                let load = move || Ok(PreparedFighter::new(&entry.load(&cache)?)?);
                self.pending = Some(PendingPick::Loading(Task::spawn(load)));
            }
            PendingPick::Loading(task) if task.is_finished() => {
                let crashed = || Err(Error::Request(format!("{} cannot be loaded", entry.title)));
                return Some(task.join().unwrap_or_else(crashed));
            }
            pending => self.pending = Some(pending),
        }
        None
    }
}
