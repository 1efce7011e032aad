//! Dealings with other entities.
//!
//! No entity may gain from running first. So a script reads the others as the phase began, and its
//! writes, spawns and removals wait for the phase to end.

use std::ops::Range;

use glam::Vec2;

use super::{Address, Cause, Machine, Pc, ScriptResult, Source};
use crate::builtins::fields::{FACING, OWNER, POSITION, flip_by_facing};
use crate::bytecode::{BinaryOp, Word};
use crate::modes::adventure::LevelCommand;
use crate::{Handle, Kind, movement};

/// One word of a write to another entity. `+=` and its like stay operations, so that two entities
/// that add to one variable both count.
#[derive(Clone, Copy, Debug)]
pub(crate) struct QueuedWrite {
    pub(crate) target_slot: usize,
    pub(crate) address: usize,
    pub(crate) flag: Option<u16>,
    pub(crate) op: Option<BinaryOp>,
    pub(crate) value: Word,
    /// Who is at fault, and where, if the operation fails.
    pub(crate) writer_slot: usize,
    pub(crate) pc: Pc,
}

impl Machine<'_> {
    /// The slot of a handle's entity, if it is alive and of that kind.
    pub(super) fn find(&self, handle: Word, kind: Option<Kind>) -> Option<usize> {
        let slot = Handle(handle).resolve(self.slots)?;
        kind.is_none_or(|kind| self.program.is_a(self.slots[slot].kind, kind)).then_some(slot)
    }

    /// An entity's variables and flags as this one sees them.
    pub(crate) fn fields_of(&self, handle: Handle) -> ScriptResult<&[Word]> {
        let slot = handle.resolve(self.slots).ok_or(Cause::NoEntity)?;
        let snapshot = &self.scratch.snapshot[self.setup.slot_layouts[slot].memory.clone()];
        Ok(if slot == self.slot { self.memory } else { snapshot })
    }

    pub(super) fn read_from(&mut self, slot: usize, from: Range<usize>, to: Address) {
        if slot == self.slot {
            self.memory.copy_within(from, to.into());
        } else {
            let value = &self.scratch.snapshot[self.setup.slot_layouts[slot].memory.start..][from];
            self.memory[to.into()..][..value.len()].copy_from_slice(value);
        }
    }

    pub(super) fn write_to(
        &mut self,
        target: usize,
        to: Address,
        flag: Option<u16>,
        op: Option<BinaryOp>,
        from: &[Source],
        pc: Pc,
    ) -> ScriptResult {
        for (address, &source) in (usize::from(to)..).zip(from) {
            let value = self.fetch(source);
            if target == self.slot {
                let old = self.memory[address];
                self.memory[address] = op.map_or(Ok(value), |op| op.apply(old, value))?;
            } else if !self.skipping() {
                // Each queued word counts as an instruction, which bounds the queue.
                self.spend(1)?;
                let writer = self.slot;
                let write = QueuedWrite {
                    target_slot: target,
                    address,
                    flag,
                    op,
                    value,
                    writer_slot: writer,
                    pc,
                };
                self.scratch.pending_writes.push(write);
            }
        }
        if let Some(flag) = flag.filter(|_| target == self.slot) {
            self.wrote_flag(flag.into());
        }
        Ok(())
    }

    /// Claims one of the player's slots, if any is free.
    pub(crate) fn spawn(&mut self, kind: Kind, offset: Vec2) -> Handle {
        let seat = &self.setup.participants[self.setup.slot_layouts[self.slot].participant];
        // Slots are sized for what the code names, and for nothing else.
        let free = seat.spawn_slots.clone().find(|&slot| !self.slots[slot].occupied);
        let Some(index) = free.filter(|_| self.class.spawnable_kinds.contains(&kind)) else {
            return Handle::NONE;
        };
        let owner = self.handle();
        let slot = &mut self.slots[index];
        (slot.occupied, slot.generation, slot.kind) = (true, slot.generation.wrapping_add(1), kind);

        let fields = &self.program.class(kind).initial_fields;
        let child = &mut self.scratch.snapshot[self.setup.slot_layouts[index].memory.clone()];
        child[..fields.len()].copy_from_slice(fields);
        POSITION.set(child, POSITION.get(self.memory));
        let ground = self.setup.terrain.at_tick(self.scratch.terrain_tick, self.blocks);
        let revision = self.setup.config.revision;
        movement::place_spawned(ground, child, flip_by_facing(self.memory, offset), revision);
        FACING.set(child, FACING.get(self.memory));
        OWNER.set(child, owner);
        self.scratch.pending_spawns.push((index, self.entity.side));
        slot.handle(index)
    }

    /// Whether it is alive, and not a player's fighter.
    pub(crate) fn is_spawned(&self, handle: Handle) -> bool {
        let seat =
            |slot: usize| &self.setup.participants[self.setup.slot_layouts[slot].participant];
        handle.resolve(self.slots).is_some_and(|slot| seat(slot).fighter_slot != slot)
    }

    /// Whether a script spawned it, and no bone carries it.
    pub(crate) fn is_shot(&self, handle: Handle) -> bool {
        handle.resolve(self.slots).is_some_and(|slot| {
            self.setup.participants[self.setup.slot_layouts[slot].participant]
                .spawn_slots
                .contains(&slot)
                && self.annex.joints.get(slot).is_none_or(|joint| joint.parent == Handle::NONE)
        })
    }

    pub(crate) fn ask_level(&mut self, deed: LevelCommand) -> ScriptResult {
        self.scratch.level_commands.push(deed);
        self.spend(100)
    }

    pub(crate) fn despawn(&mut self) {
        if self.is_spawned(self.handle()) && !self.scratch.pending_removals.contains(&self.slot) {
            self.scratch.pending_removals.push(self.slot);
        }
    }
}
