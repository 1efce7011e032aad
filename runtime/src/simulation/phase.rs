//! A phase: every entity runs on the same view of the others, and then their deeds land.

use super::{Scratch, Setup};
use crate::builtins::fields::POSITION;
use crate::builtins::{Hook, HookDetails};
use crate::bytecode::Word;
use crate::program::Class;
use crate::terrain::TerrainView;
use crate::vm::{LastSetter, Machine, ScriptResult};
use crate::world::Entity;
use crate::{Event, EventKind, World};

/// A tick in progress.
pub(crate) struct Tick<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) world: &'a mut World,
    pub(crate) scratch: &'a mut Scratch,
}

impl Tick<'_> {
    pub(crate) fn machine(&mut self, slot: usize) -> Machine<'_> {
        Machine::new(self.setup, self.world, self.scratch, slot)
    }

    pub(crate) fn memory(&mut self, slot: usize) -> &mut [Word] {
        &mut self.world.memory[self.setup.slot_layouts[slot].memory.clone()]
    }

    pub(crate) fn fields(&self, slot: usize) -> &[Word] {
        &self.world.memory[self.setup.slot_layouts[slot].memory.clone()]
    }

    /// The slots of the live entities.
    pub(crate) fn present(&self) -> impl Iterator<Item = usize> {
        (0..self.world.entities.len()).filter(|&slot| self.world.entities[slot].present)
    }

    /// Whether a live entity has left the blast zone or has been crushed.
    pub(crate) fn is_out(&self, slot: usize) -> bool {
        let entity = &self.world.entities[slot];
        let zone = self.setup.config.stage.blast_zone;
        entity.present && (entity.crushed || !zone.contains(POSITION.get(self.fields(slot))))
    }

    pub(crate) fn ground(&self) -> TerrainView<'_> {
        self.setup.terrain.at_tick(self.world.tick, &self.world.blocks)
    }

    /// The ground, and an entity with its memory to move over it.
    pub(crate) fn mover(&mut self, slot: usize) -> (TerrainView<'_>, &mut Entity, &mut [Word]) {
        let World { tick, blocks, entities, memory, .. } = self.world;
        let memory = &mut memory[self.setup.slot_layouts[slot].memory.clone()];
        (self.setup.terrain.at_tick(*tick, blocks), &mut entities[slot], memory)
    }

    /// Puts an entity in hitlag for at least this many ticks.
    pub(crate) fn freeze(&mut self, slot: usize, ticks: u16) {
        let entity = &mut self.world.entities[slot];
        entity.hitlag = entity.hitlag.max(ticks);
    }

    pub(crate) fn announce(&mut self, slot: usize, kind: EventKind) {
        let (tick, entity) = (self.world.tick, self.world.handle(slot));
        self.scratch.events.push(Event { tick, entity, source: self.world.slots[slot].kind, kind });
    }

    /// Runs a hook, and gives the details back with its answer.
    pub(crate) fn tell(&mut self, slot: usize, hook: Hook, details: HookDetails) -> HookDetails {
        self.scratch.hook_details = details;
        self.machine(slot).run_catching_faults(|machine| machine.run_hook(hook));
        std::mem::take(&mut self.scratch.hook_details)
    }

    /// Runs each live entity that `is_awake`.
    #[inline]
    pub(crate) fn each(
        &mut self,
        is_awake: impl Fn(&mut Entity, &Class) -> bool,
        run: impl Fn(&mut Machine) -> ScriptResult,
    ) {
        let Tick { setup, world, scratch } = self;
        for slot in 0..world.entities.len() {
            let entity = &mut world.entities[slot];
            if entity.present && is_awake(entity, setup.program.class(world.slots[slot].kind)) {
                Machine::new(setup, world, scratch, slot).run_catching_faults(&run);
            }
        }
    }

    /// Runs a phase that comes before the hit test. What it spawns runs its frame 1 at once.
    #[inline]
    pub(crate) fn phase(&mut self, run: impl FnOnce(&mut Self)) {
        self.take_snapshot();
        run(self);
        self.finish_phase(|machine| machine.run_catching_faults(Machine::advance_timeline));
    }

    /// Runs a phase that comes after the hit test. What it spawns has frame 1 on the next tick.
    pub(crate) fn late_phase(&mut self, run: impl FnOnce(&mut Self)) {
        self.take_snapshot();
        run(self);
        self.finish_phase(|machine| machine.run_catching_faults(Machine::run_entry_point));
    }

    fn take_snapshot(&mut self) {
        if !self.setup.uses.reads_other_entities {
            return;
        }
        if self.setup.uses.nearest {
            let present =
                self.world.entities.iter().enumerate().filter(|(_, entity)| entity.present);
            self.scratch.snapshot_entities.clear();
            self.scratch
                .snapshot_entities
                .extend(present.map(|(slot, entity)| (slot, entity.side)));
        }
        for (slot, share) in self.world.slots.iter().zip(&self.setup.slot_layouts) {
            if slot.occupied {
                let words = self.setup.program.class(slot.kind).initial_fields.len();
                let fields = share.memory.start..share.memory.start + words;
                self.scratch.snapshot[fields.clone()].copy_from_slice(&self.world.memory[fields]);
            }
        }
    }

    /// Newborn entities start as a little phase of their own, and may spawn in turn. Slots are
    /// freed only after the last of those, so the chain ends.
    fn finish_phase(&mut self, start: fn(&mut Machine)) {
        loop {
            let born = self.scratch.pending_spawns.len();
            for &(slot, side) in &self.scratch.pending_spawns {
                let Scratch { snapshot, terrain_tick, .. } = &*self.scratch;
                self.setup.settle(self.world, slot, side, snapshot, *terrain_tick);
            }
            self.land_writes();
            if born == 0 {
                break;
            }
            self.take_snapshot();
            for index in 0..born {
                start(&mut self.machine(self.scratch.pending_spawns[index].0));
            }
            self.scratch.pending_spawns.drain(..born);
        }
        for slot in self.scratch.pending_removals.drain(..) {
            self.world.remove(slot);
            self.scratch.lingering_hitboxes.retain(|afterimage| afterimage.slot != slot);
        }
    }

    fn land_writes(&mut self) {
        let mut at_fault = None;
        for index in 0..self.scratch.pending_writes.len() {
            let write = self.scratch.pending_writes[index];
            // A writer's writes lie together, and those after its fault never happened.
            if at_fault == Some(write.writer_slot) {
                continue;
            }
            let class = self.setup.program.class(self.world.slots[write.target_slot].kind);
            let (shares, setup) = (&self.setup.slot_layouts, self.setup);
            let is_rival =
                shares[write.writer_slot].participant != shares[write.target_slot].participant;
            let before = &self.scratch.snapshot[shares[write.target_slot].memory.clone()];
            let memory = &mut self.world.memory[shares[write.target_slot].memory.clone()];
            match write
                .op
                .map_or(Ok(write.value), |op| op.apply(memory[write.address], write.value))
            {
                Ok(value) => {
                    let clamps = setup.clamps_on(write.target_slot).filter(|_| is_rival);
                    let allowed =
                        clamps.map_or(Some(value), |it| it.meddle(write.address, value, before));
                    let Some(value) = allowed else { continue };
                    memory[write.address] = value;
                    if let Some(flag) = write.flag {
                        LastSetter::BLOCK
                            .record_for_flag(&mut memory[class.layout.flag_setters..], flag.into());
                    }
                }
                Err(error) => {
                    at_fault = Some(write.writer_slot);
                    self.machine(write.writer_slot).raise_fault(error.into(), write.pc);
                }
            }
        }
        self.scratch.pending_writes.clear();
    }
}
