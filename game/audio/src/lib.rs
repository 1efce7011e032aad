//! Sound: a match in, a mix out. Nothing here can affect play.

// Tests may use the disk and the clock directly.
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types))]

mod bank;
mod effects;
mod error;
mod jukebox;
mod music;
mod synth;
#[cfg(test)]
mod tests;
mod voices;
mod volumes;

use std::rc::Rc;
use std::time::Duration;

pub use bank::SoundBank;
pub use error::Error;
use glam::Vec2;
use jukebox::Jukebox;
use kira::backend::Backend;
use kira::effect::compressor::CompressorBuilder;
use kira::sound::static_sound::StaticSoundHandle;
use kira::track::{MainTrackBuilder, TrackBuilder};
use kira::{AudioManager, AudioManagerSettings, Decibels, DefaultBackend, Tween};
use passframe_platform::console::eprint_line;
use passframe_runtime::{Event, EventKind, Handle, Symbol, WorldView};
use voices::Voices;
pub use volumes::{MAX_VOLUME, Volumes};

/// How far to the side a sound at the edge of the view is. Any more is tiring on headphones.
const WIDTH: f32 = 0.6;
/// From this knockback a hit sounds heavy.
const HEAVY: f32 = 80.0;
/// Sounds that can start on one tick.
const AT_ONCE: usize = 12;

/// The tune after a match.
pub const RESULTS_MUSIC: &str = "lantern";

/// The phase of a match, which decides what the announcer says and whether the music plays.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Announcement {
    #[default]
    None,
    /// Holds the seconds that are left.
    Countdown(u32),
    Go,
    SuddenDeath,
    End,
}

/// The sounds of the menus.
#[derive(Clone, Copy)]
pub enum MenuSound {
    Move,
    Confirm,
    Back,
}

pub struct Mixer<B: Backend = DefaultBackend> {
    manager: AudioManager<B>,
    bank: Rc<SoundBank>,
    volumes: Volumes,
    is_paused: bool,
    loops: Vec<((Handle, Symbol), StaticSoundHandle)>,
    voices: Voices,
    announcement: Announcement,
    jukebox: Jukebox,
}

/// Each step down is a few decibels, and the last is silence.
fn level(volume: u8) -> Decibels {
    Decibels((30.0 * (f32::from(volume) / f32::from(MAX_VOLUME)).log10()).max(Decibels::SILENCE.0))
}

fn side(across: f32) -> f32 {
    across.clamp(-1.0, 1.0) * WIDTH
}

fn over(milliseconds: u64) -> Tween {
    Tween { duration: Duration::from_millis(milliseconds), ..Tween::default() }
}

impl Mixer {
    /// With no sound device, it says so and gives none.
    pub fn open() -> Option<Mixer> {
        // ALSA would print eight lines of its own about a missing device.
        #[cfg(all(target_os = "linux", feature = "sound"))]
        let _unread = alsa::Output::local_error_handler();
        let speaker = Mixer::new(SoundBank::default()).filter(|_| cfg!(feature = "sound"));
        if speaker.is_none() {
            let why = if cfg!(feature = "sound") {
                "there is no sound device"
            } else {
                "this build has no sound"
            };
            eprint_line(format_args!("note: {why}, so the game is silent"));
        }
        speaker
    }
}

impl<B: Backend<Settings: Default>> Mixer<B> {
    fn new(bank: SoundBank) -> Option<Mixer<B>> {
        // It holds the sum of many loud sounds under full scale.
        let limiter = (CompressorBuilder::new().threshold(-9.0).ratio(20.0))
            .attack_duration(Duration::from_micros(50))
            .release_duration(Duration::from_millis(120));
        let main_track_builder = MainTrackBuilder::new().with_effect(limiter);
        let mut manager =
            AudioManager::new(AudioManagerSettings { main_track_builder, ..<_>::default() })
                .ok()?;
        let jukebox = Jukebox::new(manager.add_sub_track(TrackBuilder::new()).ok()?);
        let (volumes, is_paused, loops, voices, announcement) = Default::default();
        Some(Mixer {
            manager,
            bank: Rc::new(bank),
            volumes,
            is_paused,
            loops,
            voices,
            announcement,
            jukebox,
        })
    }

    /// Fades out the music, paused or not, and loops a tune of `game.toml` as soon as that is made.
    /// It never waits, and does nothing if that is the tune already. Any other name is silence.
    pub fn play_music(&mut self, name: &str) {
        self.jukebox.play(name);
    }

    /// Counts down, calls the end, and keeps the right tune playing. `music` is the stage's.
    pub fn announce(&mut self, announcement: Announcement, music: &str) {
        let (call, tune) = match announcement {
            Announcement::Countdown(_) => ("count", "none"),
            Announcement::Go => ("go", music),
            Announcement::SuddenDeath => ("game", music),
            Announcement::None => ("", music),
            Announcement::End => ("game", "none"),
        };
        if std::mem::replace(&mut self.announcement, announcement) != announcement {
            self.play(0, call, [1.0, 1.0, 0.0]);
        }
        [music, RESULTS_MUSIC].into_iter().for_each(|name| self.jukebox.prepare(name));
        self.play_music(tune);
    }

    pub fn set_sound_bank(&mut self, bank: &Rc<SoundBank>) {
        self.bank = bank.clone();
    }

    pub fn set_volumes(&mut self, volumes: Volumes) {
        if std::mem::replace(&mut self.volumes, volumes) != volumes {
            self.jukebox.set_volume(level(volumes.music));
        }
    }

    pub fn play_menu_sound(&mut self, blip: MenuSound) {
        self.play(0, "count", [[0.25, 2.0, 0.0], [0.4, 3.0, 0.0], [0.3, 1.5, 0.0]][blip as usize]);
    }

    /// Ends the sounds of a match that has been left.
    pub fn stop_match_sounds(&mut self) {
        self.loops.drain(..).for_each(|mut looping| looping.1.stop(over(30)));
        (self.announcement, self.voices) = Default::default();
    }

    pub fn set_paused(&mut self, paused: bool) {
        if std::mem::replace(&mut self.is_paused, paused) == paused {
            return;
        }
        self.jukebox.set_paused(paused);
        for handle in self.loops.iter_mut().map(|looping| &mut looping.1) {
            if paused { handle.pause(over(120)) } else { handle.resume(over(120)) }
        }
    }

    /// Takes in a tick that has just been played. `across` places a sound, from -1 for left to 1.
    pub fn update(&mut self, now: WorldView, events: &[Event], across: impl Fn(Vec2) -> f32) {
        self.play_events(now, events, &across);
        self.reconcile(now, across);
    }

    /// The match has gone back to just after a tick. What has sounded since is not started again if it
    /// happens again, and is cut off by `settle` if it does not.
    pub fn roll_back_to(&mut self, tick: u32) {
        self.voices.doubt_after(tick);
    }

    /// The first half of `follow`, which may be done for several ticks.
    pub fn play_events(&mut self, now: WorldView, events: &[Event], across: impl Fn(Vec2) -> f32) {
        let mut started = Vec::new();
        for event in events {
            // A little variety keeps a flurry of hits from sounding like a machine.
            let vary = 0.94 + 0.03 * (event.tick % 5) as f32;
            let (name, position, [volume, pitch, pan]) = match event.kind {
                EventKind::Sound { name, position, volume, pitch, pan, .. } => {
                    (now.name(name), position, [volume, pitch, pan])
                }
                EventKind::Hit { position, knockback, .. } if knockback < HEAVY => (
                    "hit",
                    position,
                    [0.7 + 0.3 * knockback / HEAVY, vary * (1.15 - 0.25 * knockback / HEAVY), 0.0],
                ),
                EventKind::Hit { position, .. } => ("hit_heavy", position, [1.0, vary, 0.0]),
                EventKind::Shielded { position, .. } => ("shield_hit", position, [1.0, vary, 0.0]),
                EventKind::Clank { position, .. } => ("clank", position, [1.0, vary, 0.0]),
                EventKind::BlockHit { bounds, broken, .. } => (
                    "crumble",
                    bounds.centre(),
                    if broken { [1.0, vary, 0.0] } else { [0.5, 1.6, 0.0] },
                ),
                EventKind::Knockout { position, .. } => ("knockout", position, [1.0, 1.0, 0.0]),
                _ => continue,
            };
            // The same sound twice at once would only be twice as loud.
            let sound = (now.unit(event), name, pitch);
            if started.len() < AT_ONCE && !started.contains(&sound) {
                started.push(sound);
                if !self.voices.is_sounding(event, name) {
                    let handle =
                        self.play(sound.0, name, [volume, pitch, pan + side(across(position))]);
                    handle.into_iter().for_each(|handle| self.voices.add(event, name, handle));
                }
            }
        }
    }

    /// The second half, for the tick that is shown.
    pub fn reconcile(&mut self, now: WorldView, across: impl Fn(Vec2) -> f32) {
        self.voices.settle(now.world.tick()).for_each(|mut withdrawn| withdrawn.stop(over(15)));
        let wanted = || {
            now.entities()
                .filter_map(|entity| Some(((entity.handle(), entity.looping_sound()?), entity)))
        };
        for (_, mut ended) in
            self.loops.extract_if(.., |looping| wanted().all(|(key, _)| key != looping.0))
        {
            ended.stop(over(30));
        }
        for (key, entity) in wanted() {
            let pan = side(across(entity.position()));
            if let Some((_, handle)) = self.loops.iter_mut().find(|looping| looping.0 == key) {
                handle.set_panning(pan, over(16));
            } else if let Some(data) =
                self.bank.find(now.simulation.program().unit_index(entity.kind()), now.name(key.1))
            {
                let handle = self.manager.play(
                    data.loop_region(..)
                        .volume(level(self.volumes.effects))
                        .panning(pan)
                        .fade_in_tween(over(8)),
                );
                self.loops.extend(handle.ok().map(|handle| (key, handle)));
            }
        }
    }

    /// A script worked the numbers out, so they may be out of range.
    fn play(
        &mut self,
        unit: usize,
        name: &str,
        [volume, pitch, pan]: [f32; 3],
    ) -> Option<StaticSoundHandle> {
        let data =
            self.bank.find(unit, name).filter(|_| volume > 0.0 && (pitch + pan).is_finite())?;
        let data = data
            .volume(Decibels(20.0 * volume.min(2.0).log10()) + level(self.volumes.effects))
            .panning(pan.clamp(-1.0, 1.0));
        // With every voice in use, one more would not be heard anyway.
        self.manager.play(data.playback_rate(f64::from(pitch.clamp(0.25, 4.0)))).ok()
    }
}
