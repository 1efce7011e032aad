//! Cues: which sound each of a match's events, announcements and menu actions plays, and how.

use glam::Vec2;
use passframe_runtime::{Event, EventKind, WorldView};

/// A hit with this much knockback or more sounds heavy.
const HEAVY_KNOCKBACK: f32 = 80.0;

/// A request to play one sound. A script may have computed the numbers, so they can be anything.
#[derive(Clone, Copy)]
pub(super) struct Cue<'a> {
    pub(super) name: &'a str,
    /// The factor by which the amplitude is multiplied.
    pub(super) volume: f32,
    /// The playback rate, where 2 is an octave up.
    pub(super) pitch: f32,
    /// The stereo position, from -1 for left to 1 for right.
    pub(super) pan: f32,
}

impl<'a> Cue<'a> {
    /// Plays a sound unaltered, in the centre.
    fn new(name: &'a str) -> Cue<'a> {
        Cue { name, volume: 1.0, pitch: 1.0, pan: 0.0 }
    }

    /// The sound of an event, if it has one, and the position in the world that it comes from.
    pub(super) fn of_event(view: WorldView<'a>, event: &Event) -> Option<(Cue<'a>, Vec2)> {
        // Varying the pitch by up to 6% keeps a flurry of hits from sounding like a machine.
        let varied_pitch = 0.94 + 0.03 * (event.tick % 5) as f32;
        let varied = |name| Cue { pitch: varied_pitch, ..Cue::new(name) };
        let cue_and_position = match event.kind {
            EventKind::Sound { name, position, volume, pitch, pan, .. } => {
                (Cue { name: view.name(name), volume, pitch, pan }, position)
            }
            EventKind::Hit { position, sound: Some(name), .. } => {
                (varied(view.name(name)), position)
            }
            EventKind::Hit { damage: 0.0, hitstun: 0, .. } => return None,
            EventKind::Hit { position, knockback, .. } if knockback < HEAVY_KNOCKBACK => {
                // A stronger hit is louder and lower. Even the weakest must stand out from the music.
                let volume = 0.9 + 0.1 * knockback / HEAVY_KNOCKBACK;
                let pitch = varied_pitch * (1.15 - 0.25 * knockback / HEAVY_KNOCKBACK);
                (Cue { volume, pitch, ..Cue::new("hit") }, position)
            }
            EventKind::Hit { position, .. } => (varied("hit_heavy"), position),
            EventKind::Shielded { position, .. } => (varied("shield_hit"), position),
            EventKind::Clank { position, .. } => (varied("clank"), position),
            EventKind::BlockHit { bounds, broken: true, .. } => {
                (varied("crumble"), bounds.centre())
            }
            EventKind::BlockHit { bounds, broken: false, .. } => {
                (Cue { volume: 0.5, pitch: 1.6, ..Cue::new("crumble") }, bounds.centre())
            }
            EventKind::FinishingBlow { position, .. } => (Cue::new("finish"), position),
            EventKind::Knockout { position, .. } => (Cue::new("knockout"), position),
            _ => return None,
        };
        Some(cue_and_position)
    }
}

/// The phase of a match, which decides the announcer's sound and whether the music plays.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Announcement {
    #[default]
    None,
    /// The countdown has this many seconds left.
    Countdown(u32),
    Go,
    SuddenDeath,
    End,
}

impl Announcement {
    /// The sound that marks the start of this phase.
    pub(super) fn cue(self) -> Option<Cue<'static>> {
        match self {
            Announcement::None => None,
            Announcement::Countdown(_) => Some(Cue::new("count")),
            Announcement::Go => Some(Cue::new("go")),
            Announcement::SuddenDeath | Announcement::End => Some(Cue::new("game")),
        }
    }

    pub(super) fn has_music(self) -> bool {
        !matches!(self, Announcement::Countdown(_) | Announcement::End)
    }
}

/// The feedback for an action in a menu.
#[derive(Clone, Copy)]
pub enum MenuSound {
    Move,
    Confirm,
    Back,
}

impl MenuSound {
    /// Every menu sound is the countdown's beep, quieter and higher.
    pub(super) fn cue(self) -> Cue<'static> {
        let beep = Cue::new("count");
        match self {
            MenuSound::Move => Cue { volume: 0.25, pitch: 2.0, ..beep },
            MenuSound::Confirm => Cue { volume: 0.4, pitch: 3.0, ..beep },
            MenuSound::Back => Cue { volume: 0.3, pitch: 1.5, ..beep },
        }
    }
}
