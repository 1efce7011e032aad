//! The sounds that the last few ticks started, which are kept for the sake of rollbacks.
//!
//! A sound that has started cannot be rolled back. Instead, a rollback marks the sounds of the
//! undone ticks. Each plays on if the resimulation repeats its event, and is cancelled if not.

use kira::sound::static_sound::StaticSoundHandle;
use passframe_runtime::{Event, Handle};

use super::fades::{self, tween};

/// How long a sound is remembered, which is longer than any rollback.
const HISTORY_TICKS: u32 = 30;

#[derive(Default)]
pub(super) struct RecentSounds {
    sounds: Vec<RecentSound>,
}

struct RecentSound {
    tick: u32,
    entity: Handle,
    name: String,
    handle: StaticSoundHandle,
    /// Whether the sound's tick has been undone, and no event has claimed the sound since.
    is_rolled_back: bool,
}

impl RecentSounds {
    /// Remembers the sound that an event has started.
    pub(super) fn add(&mut self, event: &Event, name: &str, handle: StaticSoundHandle) {
        self.sounds.push(RecentSound {
            tick: event.tick,
            entity: event.entity,
            name: name.into(),
            handle,
            is_rolled_back: false,
        });
    }

    /// Marks the sounds of every later tick as rolled back.
    pub(super) fn roll_back_to(&mut self, tick: u32) {
        for sound in &mut self.sounds {
            if sound.tick > tick {
                sound.is_rolled_back = true;
            }
        }
    }

    /// Gives an event a rolled-back sound of the same entity and name, and returns whether there
    /// was one. The ticks need not match: a hit that turns out to land a frame later is still one
    /// hit.
    pub(super) fn try_reclaim(&mut self, event: &Event, name: &str) -> bool {
        for sound in &mut self.sounds {
            if sound.is_rolled_back && sound.entity == event.entity && sound.name == name {
                sound.tick = event.tick;
                sound.is_rolled_back = false;
                return true;
            }
        }
        false
    }

    /// Cancels the sounds that are still rolled back, and forgets those that are too old to be.
    pub(super) fn reconcile(&mut self, current_tick: u32) {
        for mut sound in self.sounds.extract_if(.., |sound| sound.is_rolled_back) {
            sound.handle.stop(tween(fades::CANCEL_MS));
        }
        // The age of a sound from a later tick wraps round, so that sound is forgotten too.
        self.sounds.retain(|sound| current_tick.wrapping_sub(sound.tick) < HISTORY_TICKS);
    }
}
