//! The music player, which loops one tune at a time.
//!
//! Each tune is rendered once, in the background. The job that renders it also starts it if it is
//! still the requested tune, so the game never has to wait or to ask again.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use kira::Decibels;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::TrackHandle;
use passframe_media::Sound;
use passframe_platform::job::{Job, JobResult};

use super::fades::{self, tween};
use crate::bank::to_sound_data;
use crate::music::render_tune;
use crate::synth::SAMPLE_RATE;

/// The job that renders a tune. Its input is the tune's name, and its output is the bytes of the
/// samples, or nothing if there is no such tune.
pub static RENDER_TUNE: Job = Job { name: "render tune", run: render_to_bytes };

fn render_to_bytes(name: &[u8]) -> Vec<u8> {
    match render_tune(&String::from_utf8_lossy(name)) {
        Some(sound) => bytemuck::cast_slice(&sound.samples).to_vec(),
        None => Vec::new(),
    }
}

fn tune_from_bytes(bytes: &[u8]) -> Option<StaticSoundData> {
    let samples = bytemuck::pod_collect_to_vec(bytes);
    (!bytes.is_empty()).then(|| to_sound_data(Sound { sample_rate: SAMPLE_RATE, samples }))
}

/// A handle to the music player, which the game's thread shares with the jobs that render tunes.
#[derive(Clone)]
pub(super) struct MusicPlayer {
    state: Arc<Mutex<PlayerState>>,
}

struct PlayerState {
    track: TrackHandle,
    /// The sound of every tune that has been asked for, by name. It is `None` while the tune is
    /// being rendered, or if there is no such tune.
    tunes: BTreeMap<String, Option<StaticSoundData>>,
    requested_tune: String,
    /// The requested tune, once it has started.
    playing: Option<StaticSoundHandle>,
    is_paused: bool,
}

impl MusicPlayer {
    pub(super) fn new(track: TrackHandle) -> MusicPlayer {
        let state = PlayerState {
            track,
            tunes: BTreeMap::new(),
            requested_tune: String::new(),
            playing: None,
            is_paused: false,
        };
        MusicPlayer { state: Arc::new(Mutex::new(state)) }
    }

    /// Locks the state. That is brief, since no job holds the lock while it renders.
    fn lock(&self) -> MutexGuard<'_, PlayerState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts rendering a tune, unless that has been done, so that it is ready when it is needed.
    pub(super) fn preload(&self, name: &str) {
        let mut state = self.lock();
        if state.tunes.contains_key(name) {
            return;
        }
        state.tunes.insert(name.into(), None);
        let player = self.clone();
        let name = name.to_owned();
        let input = name.as_bytes().to_vec();
        let on_done = move |result: JobResult| {
            // If the job fails, the game goes on without this tune.
            let Ok(bytes) = result else { return };
            let sound = tune_from_bytes(&bytes);
            let mut state = player.lock();
            state.tunes.insert(name, sound);
            state.start_if_ready();
        };
        RENDER_TUNE.spawn(input, Box::new(on_done));
    }

    /// Switches to a tune and unpauses, unless that tune is the requested one already.
    pub(super) fn play(&self, name: &str) {
        self.preload(name);
        let mut state = self.lock();
        if state.requested_tune == name {
            return;
        }
        if let Some(mut previous) = state.playing.take() {
            previous.stop(tween(fades::MUSIC_STOP_MS));
        }
        state.requested_tune = name.into();
        state.is_paused = false;
        state.start_if_ready();
    }

    pub(super) fn set_gain(&self, gain: Decibels) {
        self.lock().track.set_volume(gain, tween(fades::VOLUME_CHANGE_MS));
    }

    pub(super) fn set_paused(&self, is_paused: bool) {
        let mut state = self.lock();
        state.is_paused = is_paused;
        match &mut state.playing {
            Some(playing) if is_paused => playing.pause(tween(fades::PAUSE_MS)),
            Some(playing) => playing.resume(tween(fades::PAUSE_MS)),
            None => state.start_if_ready(),
        }
    }

    #[cfg(test)]
    pub(super) fn is_rendered(&self, name: &str) -> bool {
        self.lock().tunes.get(name).is_some_and(Option::is_some)
    }
}

impl PlayerState {
    /// Starts the requested tune, if it has been rendered and is neither playing nor paused.
    fn start_if_ready(&mut self) {
        if let Some(Some(sound)) = self.tunes.get(&self.requested_tune)
            && self.playing.is_none()
            && !self.is_paused
        {
            self.playing = self.track.play(sound.loop_region(..)).ok();
        }
    }
}
