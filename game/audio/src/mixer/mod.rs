//! The mixer, which plays the sounds of matches and menus, and the music.
//!
//! `cues` chooses the sound of each event, `music_player` loops the tunes, `recent_sounds` deals
//! with rollbacks, `fades` has the length of each fade, and `output` leads to the speaker. A `unit` is
//! the index of the standard library or of a moveset in the program, and decides whose sound a name
//! means.

mod cues;
mod fades;
mod music_player;
mod output;
mod recent_sounds;

use std::rc::Rc;
use std::time::Duration;

use cues::Cue;
pub use cues::{Announcement, MenuSound};
use fades::tween;
use glam::Vec2;
use kira::backend::Backend;
use kira::effect::compressor::CompressorBuilder;
use kira::sound::PlaybackState;
use kira::sound::static_sound::StaticSoundHandle;
use kira::track::{MainTrackBuilder, TrackBuilder};
use kira::{AudioManager, AudioManagerSettings, Decibels};
use music_player::MusicPlayer;
pub use music_player::RENDER_TUNE;
use output::SpeakerBackend;
use passframe_runtime::{Event, Handle, Symbol, WorldView, well_known};
use recent_sounds::RecentSounds;

use crate::bank::{LIBRARY_UNIT, SoundBank};
use crate::music::{NO_MUSIC, RESULTS_MUSIC};
use crate::volumes::Volumes;

/// How far a sound at the edge of the view is panned. Any more is tiring on headphones.
const STEREO_WIDTH: f32 = 0.6;
const MAX_NEW_SOUNDS_PER_TICK: usize = 12;
/// A cue may make a sound at most twice as strong, and move it by at most two octaves.
const MAX_CUE_VOLUME: f32 = 2.0;
const MIN_CUE_PITCH: f32 = 0.25;
const MAX_CUE_PITCH: f32 = 4.0;

/// The game's audio output. Tests give it a backend that records in place of a sound device.
pub struct Mixer<B: Backend = SpeakerBackend> {
    manager: AudioManager<B>,
    bank: Rc<SoundBank>,
    volumes: Volumes,
    is_paused: bool,
    looping_sounds: Vec<LoopingSound>,
    recent_sounds: RecentSounds,
    /// The phase that was announced last.
    announcement: Announcement,
    music_player: MusicPlayer,
    /// The winner's own theme, which plays once before the music of the results.
    victory_theme: Option<StaticSoundHandle>,
}

/// A sound that repeats for as long as an entity asks for it.
struct LoopingSound {
    entity: Handle,
    name: Symbol,
    handle: StaticSoundHandle,
}

impl Mixer {
    /// Starts playing on the platform's speaker. Returns `None` if the build has none.
    pub fn open() -> Option<Mixer> {
        Mixer::new(SoundBank::default())
    }
}

impl<B: Backend<Settings: Default>> Mixer<B> {
    pub(crate) fn new(bank: SoundBank) -> Option<Mixer<B>> {
        let main_track_builder = MainTrackBuilder::new().with_effect(limiter());
        let settings = AudioManagerSettings { main_track_builder, ..Default::default() };
        let mut manager = AudioManager::new(settings).ok()?;
        let music_track = manager.add_sub_track(TrackBuilder::new()).ok()?;
        Some(Mixer {
            manager,
            bank: Rc::new(bank),
            volumes: Volumes::default(),
            is_paused: false,
            looping_sounds: Vec::new(),
            recent_sounds: RecentSounds::default(),
            announcement: Announcement::None,
            music_player: MusicPlayer::new(music_track),
            victory_theme: None,
        })
    }

    pub fn set_sound_bank(&mut self, bank: &Rc<SoundBank>) {
        self.bank = bank.clone();
    }

    /// Changes the volumes. Sound effects that have already started keep theirs.
    pub fn set_volumes(&mut self, volumes: Volumes) {
        if self.volumes != volumes {
            self.volumes = volumes;
            self.music_player.set_gain(volumes.music_gain());
        }
    }

    /// Pauses or resumes the music and the looping sounds. Other sounds play to their ends.
    pub fn set_paused(&mut self, is_paused: bool) {
        if self.is_paused == is_paused {
            return;
        }
        self.is_paused = is_paused;
        self.music_player.set_paused(is_paused);
        for sound in &mut self.looping_sounds {
            if is_paused {
                sound.handle.pause(tween(fades::PAUSE_MS));
            } else {
                sound.handle.resume(tween(fades::PAUSE_MS));
            }
        }
    }

    /// Fades out the music, paused or not, and loops a tune that `movesets/game.toml` lists, as soon
    /// as that has been rendered. Any other name means silence.
    ///
    /// This call never blocks, and does nothing if that tune is the current one.
    pub fn play_music(&mut self, name: &str) {
        if let Some(mut theme) = self.victory_theme.take() {
            theme.stop(tween(fades::LOOP_STOP_MS));
        }
        self.music_player.play(name);
    }

    /// Starts the victory theme of one of the last match's units, if it has one, at the music's volume.
    pub fn play_victory_theme(&mut self, unit: usize) {
        let Some(theme) = self.bank.find(unit, well_known::VICTORY_THEME) else { return };
        let theme = theme.volume(self.volumes.music_gain());
        self.play_music(NO_MUSIC);
        self.victory_theme = self.manager.play(theme).ok();
    }

    /// Plays the music of the results, once any victory theme has ended. Call it on every tick.
    pub fn play_results_music(&mut self) {
        if self.victory_theme.as_ref().is_none_or(|theme| theme.state() == PlaybackState::Stopped) {
            self.play_music(RESULTS_MUSIC);
        }
    }

    pub fn play_menu_sound(&mut self, sound: MenuSound) {
        self.play_cue(LIBRARY_UNIT, sound.cue());
    }

    /// Plays the announcer's sound if the match's phase has changed, and keeps the right music
    /// playing. Call it on every tick.
    pub fn announce(&mut self, announcement: Announcement, stage_music: &str) {
        if self.announcement != announcement {
            self.announcement = announcement;
            if let Some(cue) = announcement.cue() {
                self.play_cue(LIBRARY_UNIT, cue);
            }
        }
        self.music_player.preload(stage_music);
        self.music_player.preload(RESULTS_MUSIC);
        self.play_music(if announcement.has_music() { stage_music } else { NO_MUSIC });
    }

    /// Stops the looping sounds of a match that has been left, and forgets that match.
    pub fn stop_match_sounds(&mut self) {
        for mut sound in self.looping_sounds.drain(..) {
            sound.handle.stop(tween(fades::LOOP_STOP_MS));
        }
        self.announcement = Announcement::None;
        self.recent_sounds = RecentSounds::default();
    }

    /// Plays the sounds of a tick that has just been simulated.
    ///
    /// `screen_x` maps a position in the world to the view, from -1 at its left to 1 at its right.
    pub fn update(&mut self, view: WorldView, events: &[Event], screen_x: impl Fn(Vec2) -> f32) {
        self.play_events(view, events, &screen_x);
        self.reconcile(view, screen_x);
    }

    /// Notes that the match has been rolled back to just after a tick. A sound of a later tick is
    /// not restarted if its event happens again, and is cut off by [`Mixer::reconcile`] if it does
    /// not.
    pub fn roll_back_to(&mut self, tick: u32) {
        self.recent_sounds.roll_back_to(tick);
    }

    /// Starts the sounds of one tick's events. This is the first half of [`Mixer::update`]. With
    /// rollback, call it for each tick that is simulated.
    pub fn play_events(
        &mut self,
        view: WorldView,
        events: &[Event],
        screen_x: impl Fn(Vec2) -> f32,
    ) {
        let mut started = Vec::new();
        for event in events {
            let Some((mut cue, position)) = Cue::of_event(view, event) else { continue };
            let unit = view.unit(event);
            // The same sound twice at once would only be twice as loud.
            let identity = (unit, cue.name, cue.pitch);
            if started.len() == MAX_NEW_SOUNDS_PER_TICK || started.contains(&identity) {
                continue;
            }
            started.push(identity);
            if self.recent_sounds.try_reclaim(event, cue.name) {
                continue;
            }
            cue.pan += pan_at(screen_x(position));
            if let Some(handle) = self.play_cue(unit, cue) {
                self.recent_sounds.add(event, cue.name, handle);
            }
        }
    }

    /// Cuts off the sounds that a rollback has undone, and updates the looping sounds. This is the
    /// second half of [`Mixer::update`]. With rollback, call it only for the tick that is shown.
    pub fn reconcile(&mut self, view: WorldView, screen_x: impl Fn(Vec2) -> f32) {
        self.recent_sounds.reconcile(view.world.tick());
        self.stop_ended_loops(view);
        self.update_loops(view, screen_x);
    }

    fn stop_ended_loops(&mut self, view: WorldView) {
        let has_ended = |sound: &mut LoopingSound| {
            view.find(sound.entity).is_none_or(|entity| entity.looping_sound() != Some(sound.name))
        };
        for mut sound in self.looping_sounds.extract_if(.., has_ended) {
            sound.handle.stop(tween(fades::LOOP_STOP_MS));
        }
    }

    /// Starts each entity's looping sound, or pans it to follow the entity if it is playing.
    fn update_loops(&mut self, view: WorldView, screen_x: impl Fn(Vec2) -> f32) {
        for entity in view.entities() {
            let Some(name) = entity.looping_sound() else { continue };
            let pan = pan_at(screen_x(entity.position()));
            let playing = self
                .looping_sounds
                .iter_mut()
                .find(|sound| sound.entity == entity.handle() && sound.name == name);
            if let Some(sound) = playing {
                sound.handle.set_panning(pan, tween(fades::LOOP_PAN_MS));
                continue;
            }
            let unit = view.simulation.program().unit_index(entity.kind());
            if let Some(handle) = self.start_loop(unit, view.name(name), pan) {
                self.looping_sounds.push(LoopingSound { entity: entity.handle(), name, handle });
            }
        }
    }

    fn start_loop(&mut self, unit: usize, name: &str, pan: f32) -> Option<StaticSoundHandle> {
        let sound = self.bank.find(unit, name)?;
        let sound = sound
            .loop_region(..)
            .volume(self.volumes.effects_gain())
            .panning(pan)
            .fade_in_tween(tween(fades::LOOP_START_MS));
        self.manager.play(sound).ok()
    }

    /// Plays one of a unit's sounds once, with the cue's numbers clamped to their ranges.
    fn play_cue(&mut self, unit: usize, cue: Cue) -> Option<StaticSoundHandle> {
        let sound = self.bank.find(unit, cue.name)?;
        // Only a positive volume has a level in decibels. The sum is finite only if both numbers
        // are.
        let is_playable = cue.volume > 0.0 && (cue.pitch + cue.pan).is_finite();
        if !is_playable {
            return None;
        }
        let cue_gain = Decibels(20.0 * cue.volume.min(MAX_CUE_VOLUME).log10());
        let sound = sound
            .volume(cue_gain + self.volumes.effects_gain())
            .panning(cue.pan.clamp(-1.0, 1.0))
            .playback_rate(f64::from(cue.pitch.clamp(MIN_CUE_PITCH, MAX_CUE_PITCH)));
        // Playing fails when every voice is in use, and then one more would not be heard anyway.
        self.manager.play(sound).ok()
    }

    #[cfg(test)]
    pub(crate) fn backend_mut(&mut self) -> &mut B {
        self.manager.backend_mut()
    }

    #[cfg(test)]
    pub(crate) fn has_rendered_tune(&self, name: &str) -> bool {
        self.music_player.is_rendered(name)
    }
}

/// A compressor that acts as a limiter, and keeps the sum of many loud sounds under full scale. A lower
/// threshold would flatten a heavy hit to the level of a light one.
fn limiter() -> CompressorBuilder {
    CompressorBuilder::new()
        .threshold(-5.0)
        .ratio(20.0)
        .attack_duration(Duration::from_micros(50))
        .release_duration(Duration::from_millis(120))
}

/// The panning of a sound at a horizontal position in the view, which runs from -1 to 1.
fn pan_at(screen_x: f32) -> f32 {
    screen_x.clamp(-1.0, 1.0) * STEREO_WIDTH
}
