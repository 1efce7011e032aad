//! Keeps one tune going round. Each is made once, on a thread of its own, and that thread starts it
//! if it is still wanted, so nothing has to wait or ask again.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::TrackHandle;

use super::{bank, music, over};

#[derive(Clone)]
pub(super) struct Jukebox(Arc<Mutex<Deck>>);

struct Deck {
    track: TrackHandle,
    /// Every name that has been asked for, with its tune once that is made.
    tunes: BTreeMap<String, Option<StaticSoundData>>,
    wanted: String,
    /// It is always the wanted tune.
    playing: Option<StaticSoundHandle>,
    paused: bool,
}

impl Jukebox {
    pub(super) fn new(track: TrackHandle) -> Jukebox {
        let (tunes, wanted, playing, paused) = Default::default();
        Jukebox(Arc::new(Mutex::new(Deck { track, tunes, wanted, playing, paused })))
    }

    /// It is never held while a tune is being made.
    fn deck(&self) -> MutexGuard<'_, Deck> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts making a tune, so that it can come in on time.
    pub(super) fn prepare(&self, name: &str) {
        let mut deck = self.deck();
        if deck.tunes.contains_key(name) {
            return;
        }
        deck.tunes.insert(name.into(), None);
        let (jukebox, name) = (self.clone(), name.to_owned());
        // With no thread to spare, the game goes on without this tune.
        passframe_platform::Task::spawn(move || {
            let data = music::tune(&name).map(bank::data);
            let mut deck = jukebox.deck();
            deck.tunes.insert(name, data);
            deck.start();
        });
    }

    pub(super) fn play(&self, name: &str) {
        self.prepare(name);
        let mut deck = self.deck();
        if deck.wanted != name {
            if let Some(mut old) = deck.playing.take() {
                old.stop(over(300));
            }
            (deck.wanted, deck.paused) = (name.into(), false);
            deck.start();
        }
    }

    pub(super) fn set_volume(&self, volume: kira::Decibels) {
        self.deck().track.set_volume(volume, over(60));
    }

    pub(super) fn set_paused(&self, paused: bool) {
        let mut deck = self.deck();
        deck.paused = paused;
        match &mut deck.playing {
            Some(playing) if paused => playing.pause(over(120)),
            Some(playing) => playing.resume(over(120)),
            None => deck.start(),
        }
    }

    #[cfg(test)]
    pub(super) fn is_ready(&self, name: &str) -> bool {
        self.deck().tunes.get(name).is_some_and(Option::is_some)
    }
}

impl Deck {
    /// Starts the wanted tune, if it is made and has yet to start.
    fn start(&mut self) {
        if let Some(Some(data)) = self.tunes.get(&self.wanted)
            && self.playing.is_none()
            && !self.paused
        {
            self.playing = self.track.play(data.loop_region(..)).ok();
        }
    }
}
