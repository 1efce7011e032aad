//! A script's access to other entities: reading and writing their fields, spawning and despawning.
//!
//! No entity may gain from running first. So a script reads the others from a snapshot taken as the
//! phase began, and its writes, spawns and removals are queued until the phase ends.
//!
//! A *slot* is an entity's fixed place in the world's pools. Each belongs to one *participant*,
//! which is a player or the level.

use std::ops::Range;

use glam::Vec2;

use super::{Address, FaultCause, FieldWrite, Machine, Pc, ScriptResult};
use crate::builtins::fields::{FACING, OWNER, POSITION, flip_by_facing};
use crate::bytecode::{BinaryOp, Word};
use crate::fair::reach;
use crate::joints::Joint;
use crate::modes::ModeCommand;
use crate::simulation::{FreezeRequest, StowRequest, Stowing};
use crate::terrain::TerrainMeter;
use crate::work::QUEUED_WORD_COST;
use crate::world::Participant;
use crate::{Handle, Kind, limits, movement, terrain};

/// One word of a write to another entity, which waits for the end of the phase.
#[derive(Clone, Copy, Debug)]
pub(crate) struct QueuedWrite {
    pub(crate) target_slot: usize,
    /// The address in the target's memory.
    pub(crate) address: usize,
    /// The field's index among the target's flags, if it is a flag.
    pub(crate) flag: Option<u16>,
    /// The operator of a compound assignment such as `+=`. It is applied when the write lands, so
    /// that two entities that add to one variable both count.
    pub(crate) op: Option<BinaryOp>,
    pub(crate) value: Word,
    /// Whether a `modify` hook made the write, which is then undone on the next tick.
    pub(crate) is_temporary: bool,
    /// The entity that faults if `op` fails.
    pub(crate) writer_slot: usize,
    /// The op at which that fault is reported.
    pub(crate) pc: Pc,
}

impl<'a> Machine<'a> {
    /// Finds the slot of a handle's entity, if that is alive and is of `kind`, if one is given.
    pub(super) fn resolve_handle(&self, handle: Handle, kind: Option<Kind>) -> Option<usize> {
        let slot = handle.resolve(self.slots)?;
        let is_of_kind = kind.is_none_or(|kind| self.program.is_a(self.slots[slot].kind, kind));
        is_of_kind.then_some(slot)
    }

    /// Gives an entity's variables and flags as this script sees them: its own as they are now, and
    /// any other's as the phase began.
    pub(crate) fn fields_of(&self, handle: Handle) -> ScriptResult<&[Word]> {
        let slot = handle.resolve(self.slots).ok_or(FaultCause::NoEntity)?;
        Ok(if slot == self.slot { self.memory } else { self.snapshot_of(slot) })
    }

    /// Gives the fields that a slot's entity had as the phase began.
    pub(crate) fn snapshot_of(&self, slot: usize) -> &[Word] {
        &self.scratch.snapshot[self.setup.slot_layouts[slot].memory.clone()]
    }

    /// Copies words from the entity in `slot` to this entity's memory.
    pub(super) fn read_field(&mut self, slot: usize, from: Range<usize>, to: Address) {
        if slot == self.slot {
            self.memory.copy_within(from, to.into());
        } else {
            let snapshot = &self.scratch.snapshot[self.setup.slot_layouts[slot].memory.start..];
            let value = &snapshot[from];
            self.memory[to.into()..][..value.len()].copy_from_slice(value);
        }
    }

    /// Writes to `addresses` through a handle. A write to this entity applies at once, and a write
    /// to another is queued, or dropped if the frame is being skipped. A handle that is `none` does
    /// nothing.
    pub(super) fn write_field(
        &mut self,
        write: &FieldWrite,
        addresses: Range<usize>,
        pc: Pc,
    ) -> ScriptResult {
        let handle = Handle(self.fetch(write.handle));
        let Some(target_slot) = self.resolve_handle(handle, write.kind) else { return Ok(()) };
        if target_slot == self.slot {
            return self.write_own_field(write, addresses);
        }
        if self.is_skipping() {
            return Ok(());
        }
        for (address, &source) in addresses.zip(&write.from) {
            self.spend_work(QUEUED_WORD_COST)?;
            self.scratch.pending_writes.push(QueuedWrite {
                target_slot,
                address,
                flag: write.flag,
                op: write.op,
                value: self.fetch(source),
                is_temporary: false,
                writer_slot: self.slot,
                pc,
            });
        }
        Ok(())
    }

    fn write_own_field(&mut self, write: &FieldWrite, addresses: Range<usize>) -> ScriptResult {
        for (address, &source) in addresses.zip(&write.from) {
            let value = self.fetch(source);
            self.memory[address] = match write.op {
                Some(op) => op.apply(self.memory[address], value)?,
                None => value,
            };
        }
        if let Some(flag) = write.flag {
            self.note_flag_write(flag.into());
        }
        Ok(())
    }

    /// Gives the participant that a slot belongs to.
    fn participant_of(&self, slot: usize) -> &'a Participant {
        &self.setup.participants[self.setup.slot_layouts[slot].participant]
    }

    /// Claims one of the participant's free slots for a new entity, which comes to life when the
    /// phase ends. Gives [`Handle::NONE`] if no slot is free. `offset` is forward and up from the
    /// spawner's feet, and `meter` counts the work of placing the entity there.
    pub(crate) fn spawn(
        &mut self,
        kind: Option<Kind>,
        offset: Vec2,
        meter: &TerrainMeter,
    ) -> Handle {
        let participant = self.participant_of(self.slot);
        let Some(kind) = kind.filter(|kind| participant.spawnable_kinds.contains(kind)) else {
            return Handle::NONE;
        };
        let mut spawn_slots = participant.spawn_slots.clone();
        let Some(index) = spawn_slots.find(|&slot| !self.slots[slot].occupied) else {
            return Handle::NONE;
        };
        let owner = self.handle();
        let terrain = self.terrain_under_bodies().metered(meter);
        let slot = &mut self.slots[index];
        slot.occupied = true;
        slot.generation = slot.generation.wrapping_add(1);
        slot.kind = kind;

        // The new entity's fields wait in the snapshot, where its spawner can already read them.
        let initial_fields = &self.program.class(kind).initial_fields;
        let child = &mut self.scratch.snapshot[self.setup.slot_layouts[index].memory.clone()];
        child[..initial_fields.len()].copy_from_slice(initial_fields);
        POSITION.set(child, POSITION.get(self.memory));
        let revision = self.setup.config.revision;
        let terrain = if terrain::is_terrain(child) { terrain.without_entities() } else { terrain };
        movement::place_spawned(terrain, child, flip_by_facing(self.memory, offset), revision);
        FACING.set(child, FACING.get(self.memory));
        OWNER.set(child, owner);
        self.scratch.pending_spawns.push((index, self.entity.side));
        reach::inherit_anchor(self.optional, index, self.slot);
        slot.handle(index)
    }

    /// Spawns an entity that is attached to a victim's feet.
    pub(crate) fn inflict(&mut self, victim: Handle, kind: Option<Kind>) -> Handle {
        let Ok(victim_position) = self.fields_of(victim).map(|fields| POSITION.get(fields)) else {
            return Handle::NONE;
        };
        // The entity is about to be moved to its victim, so no work is spent on placing it.
        let status = self.spawn(kind, Vec2::ZERO, &TerrainMeter::new(0));
        if let Some(slot) = status.resolve(self.slots) {
            POSITION
                .set(&mut self.scratch.snapshot[self.setup.memory_range(slot)], victim_position);
            self.optional.joints[slot] = Joint::on_feet_of(victim);
        }
        status
    }

    /// Gives the fighter of the player that this entity fights for, if there is one in the match.
    pub(crate) fn own_fighter(&self) -> Handle {
        let slot = self.setup.participants[usize::from(self.entity.side)].fighter_slot;
        match self.slots.get(slot) {
            Some(fighter) if fighter.occupied => fighter.handle(slot),
            _ => Handle::NONE,
        }
    }

    /// Asks for every other entity to be frozen when the phase ends. A later call replaces this one.
    pub(crate) fn freeze_others(&mut self, ticks: i32) {
        let ticks = ticks.clamp(0, limits::FREEZE_TICKS.into()) as u8;
        self.scratch.pending_freezes.retain(|request| request.slot != self.slot);
        self.scratch.pending_freezes.push(FreezeRequest { slot: self.slot, ticks });
    }

    /// Checks that an entity is alive and is not a player's fighter.
    pub(crate) fn is_spawned(&self, handle: Handle) -> bool {
        let Some(slot) = handle.resolve(self.slots) else { return false };
        self.participant_of(slot).fighter_slot != slot
    }

    /// Checks that an entity is alive, was spawned by a script, and is not attached to a bone.
    pub(crate) fn is_projectile(&self, handle: Handle) -> bool {
        let Some(slot) = handle.resolve(self.slots) else { return false };
        self.participant_of(slot).spawn_slots.contains(&slot)
            && self.optional.joints.get(slot).is_none_or(|joint| joint.parent == Handle::NONE)
    }

    /// Asks to stow or unstow another entity when the phase ends.
    pub(crate) fn queue_stowing(&mut self, target: Handle, stowing: Stowing) -> ScriptResult {
        self.spend_change()?;
        self.scratch.pending_stows.push(StowRequest { keeper_slot: self.slot, target, stowing });
        Ok(())
    }

    /// Queues a command for the mode to carry out when the tick ends.
    pub(crate) fn queue_mode_command(&mut self, command: ModeCommand) -> ScriptResult {
        self.scratch.mode_commands.push(command);
        Ok(())
    }

    /// Removes this entity when the phase ends, unless it is a player's fighter.
    pub(crate) fn despawn(&mut self) {
        if self.is_spawned(self.handle()) && !self.scratch.pending_removals.contains(&self.slot) {
            self.scratch.pending_removals.push(self.slot);
        }
    }
}
