//! The sounds that the last few ticks started, which a rollback may have to account for.

use kira::sound::static_sound::StaticSoundHandle;
use passframe_runtime::{Event, Handle};

/// In ticks. It is more than a match goes back.
const MEMORY: u32 = 30;

#[derive(Default)]
pub(super) struct Voices(Vec<Voice>);

struct Voice {
    tick: u32,
    entity: Handle,
    name: String,
    handle: StaticSoundHandle,
    /// Its tick has been taken back, and nothing has called for it since.
    is_in_doubt: bool,
}

impl Voices {
    pub(super) fn add(
        &mut self,
        &Event { tick, entity, .. }: &Event,
        name: &str,
        handle: StaticSoundHandle,
    ) {
        self.0.push(Voice { tick, entity, name: name.into(), handle, is_in_doubt: false });
    }

    pub(super) fn doubt_after(&mut self, tick: u32) {
        self.0.iter_mut().for_each(|voice| voice.is_in_doubt |= voice.tick > tick);
    }

    /// Whether a sound in doubt will do for an event. It need not be of the same tick: a hit that
    /// turns out to have come a frame later is still one hit.
    pub(super) fn is_sounding(&mut self, event: &Event, name: &str) -> bool {
        let same = |it: &&mut Voice| it.is_in_doubt && it.entity == event.entity && it.name == name;
        let found = self.0.iter_mut().find(same);
        found.map(|voice| (voice.tick, voice.is_in_doubt) = (event.tick, false)).is_some()
    }

    /// Gives those that never happened.
    pub(super) fn settle(&mut self, now: u32) -> impl Iterator<Item = StaticSoundHandle> {
        self.0.retain(|voice| voice.is_in_doubt || now.wrapping_sub(voice.tick) < MEMORY);
        self.0.extract_if(.., |voice| voice.is_in_doubt).map(|voice| voice.handle)
    }
}
