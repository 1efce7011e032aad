//! A tick in progress, and the running of its phases.
//!
//! Within a phase, every entity reads the others from one snapshot. Their writes to each other,
//! their spawns and their removals are applied when the phase ends, so none gains by running first.
//!
//! A *slot* is an entity's index in the world's pools.

use super::{Scratch, Setup, modifiers, pauses, stowing};
use crate::builtins::fields::POSITION;
use crate::builtins::{Hook, HookDetails};
use crate::bytecode::{ArithmeticError, Word};
use crate::program::Class;
use crate::terrain::{TerrainMeter, TerrainView};
use crate::vm::{FaultCause, LastSetter, Machine, QueuedWrite, ScriptResult};
use crate::work::{LEAST_FIGHTER_MOVE_WORK, OPEN_HITBOX_COST};
use crate::world::Entity;
use crate::{EntityView, Event, EventKind, World, fair};

/// Everything that the systems of a tick read and write.
pub(crate) struct Tick<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) world: &'a mut World,
    pub(crate) scratch: &'a mut Scratch,
}

/// An entity and its memory, borrowed together with the terrain that the entity moves through.
pub(crate) struct Mover<'a> {
    pub(crate) terrain: TerrainView<'a>,
    pub(crate) entity: &'a mut Entity,
    pub(crate) memory: &'a mut [Word],
}

impl Tick<'_> {
    pub(crate) fn machine(&mut self, slot: usize) -> Machine<'_> {
        Machine::new(self.setup, self.world, self.scratch, slot)
    }

    pub(crate) fn view(&self, slot: usize) -> EntityView<'_> {
        EntityView::new(self.setup, self.world, slot)
    }

    pub(crate) fn memory(&self, slot: usize) -> &[Word] {
        &self.world.memory[self.setup.memory_range(slot)]
    }

    pub(crate) fn memory_mut(&mut self, slot: usize) -> &mut [Word] {
        &mut self.world.memory[self.setup.memory_range(slot)]
    }

    pub(crate) fn terrain(&self) -> TerrainView<'_> {
        self.setup.terrain.at_tick(self.world.tick, &self.world.blocks).with(&self.world.solids)
    }

    pub(crate) fn mover(&mut self, slot: usize) -> Mover<'_> {
        let memory = &mut self.world.memory[self.setup.memory_range(slot)];
        let terrain = self.setup.terrain.at_tick(self.world.tick, &self.world.blocks);
        Mover {
            terrain: terrain
                .as_met_by(memory, &self.world.solids)
                .metered(&self.scratch.terrain_meter),
            entity: &mut self.world.entities[slot],
            memory,
        }
    }

    /// Whether a slot has an active entity that has left the blast zone or has been crushed.
    pub(crate) fn is_out_of_bounds(&self, slot: usize) -> bool {
        let entity = &self.world.entities[slot];
        let blast_zone = self.setup.config.stage.blast_zone;
        entity.active && (entity.crushed || !blast_zone.contains(POSITION.get(self.memory(slot))))
    }

    /// Puts an entity in hitlag for at least this many ticks.
    pub(crate) fn apply_hitlag(&mut self, slot: usize, ticks: u16) {
        let entity = &mut self.world.entities[slot];
        entity.hitlag = entity.hitlag.max(ticks);
    }

    /// Reports an event about the entity in a slot.
    pub(crate) fn emit(&mut self, slot: usize, kind: EventKind) {
        self.scratch.events.push(Event {
            tick: self.world.tick,
            entity: self.world.handle(slot),
            source: self.world.slots[slot].kind,
            kind,
        });
    }

    /// Runs one of an entity's hooks, and returns `details` with any changes that the hook made.
    pub(crate) fn run_hook(
        &mut self,
        slot: usize,
        hook: Hook,
        details: HookDetails,
    ) -> HookDetails {
        self.scratch.hook_details = details;
        self.machine(slot).run_catching_faults(|machine| machine.run_hook(hook));
        std::mem::take(&mut self.scratch.hook_details)
    }

    /// Calls `prepare` on each active entity, and then runs `script` on it if that returned true.
    #[inline]
    pub(crate) fn run_entities(
        &mut self,
        prepare: impl Fn(&mut Entity, &Class) -> bool,
        script: impl Fn(&mut Machine) -> ScriptResult,
    ) {
        let Tick { setup, world, scratch } = self;
        for slot in 0..world.entities.len() {
            let entity = &mut world.entities[slot];
            if entity.active && prepare(entity, setup.program.class(world.slots[slot].kind)) {
                Machine::new(setup, world, scratch, slot).run_catching_faults(&script);
            }
        }
    }

    /// Charges each player for their live entities and open hitboxes. An entity that its player
    /// cannot pay for has a fault.
    pub(super) fn charge_upkeep(&mut self) {
        if !self.setup.config.revision.players_share_a_work_budget() {
            return;
        }
        for slot in 0..self.setup.first_placement_slot {
            let entity = &self.world.entities[slot];
            if !entity.active {
                continue;
            }
            let class = self.setup.program.class(self.world.slots[slot].kind);
            let cost = class.upkeep + OPEN_HITBOX_COST * entity.hitboxes.open.count_ones();
            if !self.scratch.work.spend(self.setup.slot_layouts[slot].work_account, cost) {
                self.machine(slot).run_catching_faults(|_| Err(FaultCause::OutOfWork));
            }
        }
    }

    /// Runs something that moves an entity through the terrain, and charges its player for that. If the
    /// player cannot pay, the entity stays where it was and has a fault.
    pub(crate) fn run_charged_move(&mut self, slot: usize, run: impl FnOnce(&mut Self)) {
        let is_players = slot < self.setup.first_placement_slot;
        if !is_players || !self.setup.config.revision.players_share_a_work_budget() {
            return run(self);
        }
        let account = self.setup.slot_layouts[slot].work_account;
        let mut limit = self.scratch.work.left_for_moves(account);
        if slot == account {
            limit = limit.max(LEAST_FIGHTER_MOVE_WORK);
        }
        let start = POSITION.get(self.memory(slot));

        self.scratch.terrain_meter = TerrainMeter::new(limit);
        run(self);
        let meter = std::mem::take(&mut self.scratch.terrain_meter);

        self.scratch.work.spend_on_move(account, meter.work());
        if meter.is_over_limit() {
            POSITION.set(self.memory_mut(slot), start);
            self.machine(slot).run_catching_faults(|_| Err(FaultCause::OutOfWork));
        }
    }

    /// Runs a phase that comes before the hit test. An entity that it spawns runs frame 1 at once.
    #[inline]
    pub(crate) fn run_phase(&mut self, phase: impl FnOnce(&mut Self)) {
        self.begin_phase();
        phase(self);
        self.finish_phase(|machine| machine.run_catching_faults(Machine::advance_timeline));
    }

    /// Runs a phase that comes after the hit test. An entity that it spawns runs frame 1 on the
    /// next tick.
    pub(crate) fn run_late_phase(&mut self, phase: impl FnOnce(&mut Self)) {
        self.begin_phase();
        phase(self);
        self.finish_phase(|machine| machine.run_catching_faults(Machine::run_entry_point));
    }

    fn begin_phase(&mut self) {
        self.take_snapshot();
        if self.setup.outcome_limits.is_some() {
            fair::defence::note_percents(self);
        }
    }

    /// Copies every entity's variables and flags, unless no script of the match reads another's.
    pub(super) fn take_snapshot(&mut self) {
        if !self.setup.features.reads_other_entities {
            return;
        }
        if self.setup.features.lists_entities {
            self.scratch.snapshot_entities.clear();
            for slot in self.world.active_slots() {
                self.scratch.snapshot_entities.push((slot, self.world.entities[slot].side));
            }
        }
        for (slot, layout) in self.world.slots.iter().zip(&self.setup.slot_layouts) {
            if slot.occupied {
                let field_words = self.setup.program.class(slot.kind).initial_fields.len();
                let fields = layout.memory.start..layout.memory.start + field_words;
                self.scratch.snapshot[fields.clone()].copy_from_slice(&self.world.memory[fields]);
            }
        }
    }

    /// Applies the spawns, writes, transformations, stowings, freezes and removals that a phase has queued.
    ///
    /// The spawned entities run `start_script` as a small phase of their own, and may spawn in turn.
    /// Slots are freed only after the last of those phases, so the chain must run out of slots.
    /// Transformed entities start in the same way. The limit on changes in a tick ends their chain, and
    /// that of unstowed entities.
    fn finish_phase(&mut self, start_script: fn(&mut Machine)) {
        loop {
            let Scratch { pending_spawns, snapshot, terrain_tick, work, .. } = &mut *self.scratch;
            let spawn_count = pending_spawns.len();
            for &(slot, side) in &*pending_spawns {
                self.setup.init_entity(self.world, slot, side, snapshot, *terrain_tick);
                if self.setup.slot_layouts[slot].work_account == slot {
                    work.refill(slot);
                }
            }
            self.apply_pending_writes();
            if spawn_count == 0 {
                if !self.scratch.pending_forms.is_empty() {
                    self.change_forms(start_script);
                } else if !self.scratch.pending_stows.is_empty() {
                    stowing::apply_requests(self);
                } else {
                    break;
                }
                continue;
            }
            self.take_snapshot();
            for index in 0..spawn_count {
                let (slot, _) = self.scratch.pending_spawns[index];
                start_script(&mut self.machine(slot));
            }
            self.scratch.pending_spawns.drain(..spawn_count);
        }
        fair::defence::limit_healing(self);
        if !self.scratch.pending_freezes.is_empty() {
            pauses::apply_freezes(self);
        }
        self.apply_removals();
    }

    /// Removes the entities that are queued for it, except those whose throw has yet to land.
    pub(super) fn apply_removals(&mut self) {
        let Scratch { pending_removals, pending_throws, lingering_hitboxes, .. } = self.scratch;
        let waits_for_throws = self.setup.config.revision.throws_land_before_removal();
        pending_removals.retain(|&slot| {
            let entity = self.world.handle(slot);
            if waits_for_throws && pending_throws.iter().any(|throw| throw.holder == entity) {
                return true;
            }
            self.world.remove(slot);
            lingering_hitboxes.retain(|hitbox| hitbox.slot != slot);
            false
        });
    }

    /// Takes the entities that have called `become` one step further: either those whose move cannot
    /// carry on leave it, or all of them transform. An `exit` block may queue writes and spawns that
    /// name the old form's variables, so the caller applies those between the two steps.
    fn change_forms(&mut self, start_script: fn(&mut Machine)) {
        self.take_snapshot();
        let mut has_left_a_move = false;
        for index in 0..self.scratch.pending_forms.len() {
            let (slot, kind) = self.scratch.pending_forms[index];
            has_left_a_move |= self.machine(slot).leave_move_unless_shared_with(kind);
        }
        if has_left_a_move {
            return;
        }
        self.scratch.transformed_slots.clear();
        for index in 0..self.scratch.pending_forms.len() {
            let (slot, kind) = self.scratch.pending_forms[index];
            let kept_words = self.machine(slot).take_form(kind);
            let handle = self.world.handle(slot);
            self.world.modifications.retain(|change| {
                change.target != handle || usize::from(change.address) < kept_words
            });
            self.scratch.transformed_slots.push(slot);
        }
        self.scratch.pending_forms.clear();
        self.take_snapshot();
        for index in 0..self.scratch.transformed_slots.len() {
            let slot = self.scratch.transformed_slots[index];
            let mut machine = self.machine(slot);
            if machine.entity.entry.is_some() {
                start_script(&mut machine);
            } else {
                machine.run_catching_faults(Machine::rebuild_timeline);
            }
            self.run_hook(slot, Hook::Transformed, HookDetails::default());
        }
    }

    fn apply_pending_writes(&mut self) {
        let mut faulted_writer = None;
        for index in 0..self.scratch.pending_writes.len() {
            let write = self.scratch.pending_writes[index];
            // One entity's writes are adjacent in the queue, and those after its fault are dropped.
            if faulted_writer == Some(write.writer_slot) {
                continue;
            }
            if let Err(error) = self.apply_write(&write) {
                faulted_writer = Some(write.writer_slot);
                self.machine(write.writer_slot).raise_fault(error.into(), write.pc);
            }
        }
        self.scratch.pending_writes.clear();
    }

    /// Applies one entity's write to another, as far as fair play (the host's limits on movesets)
    /// allows.
    fn apply_write(&mut self, write: &QueuedWrite) -> Result<(), ArithmeticError> {
        let setup = self.setup;
        let value = match write.op {
            Some(op) => op.apply(self.memory(write.target_slot)[write.address], write.value)?,
            None => write.value,
        };
        let Some(value) = fair::writes::limit_write(self, write, value) else { return Ok(()) };

        if write.is_temporary {
            modifiers::apply(self, write, value);
            return Ok(());
        }
        let memory = &mut self.world.memory[setup.memory_range(write.target_slot)];
        memory[write.address] = value;
        // A flag that another entity has set survives a `pass`, as one that an action has set does.
        if let Some(flag) = write.flag {
            let class = setup.program.class(self.world.slots[write.target_slot].kind);
            LastSetter::BLOCK
                .record_for_flag(&mut memory[class.layout.flag_setters..], flag.into());
        }
        Ok(())
    }
}
