//! Changes to another entity's variables that last one tick, which is how a status cleans up.
//!
//! Each tick starts by undoing the last tick's changes, and then runs every `modify` hook, which
//! makes them again. So a change ends with whatever made it, and several on one variable stack.

use super::Tick;
use crate::builtins::{Hook, HookDetails};
use crate::bytecode::Word;
use crate::vm::QueuedWrite;
use crate::{Handle, limits};

/// One word that a `modify` hook has changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Modification {
    pub(crate) target: Handle,
    pub(crate) address: u16,
    /// The participant whose entity made the change.
    participant: u16,
    pub(crate) original: Word,
    modified: Word,
}

pub(super) fn renew(tick: &mut Tick) {
    if !tick.setup.features.modifiers {
        return;
    }
    undo_all(tick);
    tick.run_late_phase(|tick| {
        for slot in 0..tick.world.entities.len() {
            let class = tick.setup.program.class(tick.world.slots[slot].kind);
            if tick.world.entities[slot].active && class.features.modifiers {
                tick.run_hook(slot, Hook::Modify, HookDetails::default());
            }
        }
        // What a hook gives to an entity that it has just spawned is that entity's starting value.
        let spawns = &tick.scratch.pending_spawns;
        for write in &mut tick.scratch.pending_writes {
            write.is_temporary = spawns.iter().all(|&(slot, _)| slot != write.target_slot);
        }
    });
}

/// Undoes the changes, the latest first. A word that has been written since keeps that value.
fn undo_all(tick: &mut Tick) {
    while let Some(change) = tick.world.modifications.pop() {
        let Some(slot) = change.target.resolve(&tick.world.slots) else { continue };
        let word = &mut tick.memory_mut(slot)[usize::from(change.address)];
        if *word == change.modified {
            *word = change.original;
        }
    }
}

/// Writes a word until the next tick. Each participant has its own share of such changes, and any
/// beyond that share is dropped.
pub(super) fn apply(tick: &mut Tick, write: &QueuedWrite, value: Word) {
    let participant = tick.setup.slot_layouts[write.writer_slot].participant as u16;
    let earlier =
        tick.world.modifications.iter().filter(|change| change.participant == participant);
    if earlier.count() >= limits::MODIFIED_WORDS {
        return;
    }
    let original = std::mem::replace(&mut tick.memory_mut(write.target_slot)[write.address], value);
    tick.world.modifications.push(Modification {
        target: tick.world.handle(write.target_slot),
        address: write.address as u16,
        participant,
        original,
        modified: value,
    });
}
