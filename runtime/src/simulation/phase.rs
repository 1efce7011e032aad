//! A phase: every entity runs on the same view of the others, and then their deeds land.

use super::{Scratch, Setup};
use crate::World;
use crate::bytecode::Word;
use crate::script::{Machine, Setter};
use crate::world::Entity;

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
        &mut self.world.memory[self.setup.shares[slot].memory.clone()]
    }

    /// Runs each wanted entity that is not in hitlag.
    #[inline]
    pub(crate) fn each_awake(
        &mut self,
        wanted: impl Fn(&Entity) -> bool,
        mut run: impl FnMut(&mut Machine),
    ) {
        let Tick { setup, world, scratch } = self;
        for slot in 0..world.entities.len() {
            let entity = &world.entities[slot];
            if wanted(entity) && entity.present && !entity.frozen {
                run(&mut Machine::new(setup, world, scratch, slot));
            }
        }
    }

    /// Runs a phase that comes before the hit test. What it spawns runs its frame 1 at once.
    #[inline]
    pub(crate) fn phase(&mut self, run: impl FnOnce(&mut Self)) {
        self.take_snapshot();
        run(self);
        self.finish_phase(|machine| machine.guard(Machine::advance));
    }

    /// Runs a phase that comes after the hit test. What it spawns has frame 1 on the next tick.
    pub(crate) fn late_phase(&mut self, run: impl FnOnce(&mut Self)) {
        self.take_snapshot();
        run(self);
        self.finish_phase(|machine| machine.guard(Machine::enter));
    }

    fn take_snapshot(&mut self) {
        if !self.setup.reads_others {
            return;
        }
        for (slot, share) in self.world.slots.iter().zip(&self.setup.shares) {
            if slot.taken {
                let words = self.setup.program.class(slot.kind).fields.len();
                let fields = share.memory.start..share.memory.start + words;
                self.scratch.snapshot[fields.clone()].copy_from_slice(&self.world.memory[fields]);
            }
        }
    }

    /// Newborn entities start as a little phase of their own, and may spawn in turn. Slots are
    /// freed only after the last of those, so the chain ends.
    fn finish_phase(&mut self, start: fn(&mut Machine)) {
        loop {
            let born = self.scratch.births.len();
            for &slot in &self.scratch.births {
                self.setup.settle(self.world, slot, &self.scratch.snapshot);
            }
            self.land_writes();
            if born == 0 {
                break;
            }
            self.take_snapshot();
            for index in 0..born {
                start(&mut self.machine(self.scratch.births[index]));
            }
            self.scratch.births.drain(..born);
        }
        for slot in self.scratch.removals.drain(..) {
            self.world.remove(slot);
            self.scratch.afterimages.retain(|afterimage| afterimage.slot != slot);
        }
    }

    fn land_writes(&mut self) {
        let mut at_fault = None;
        for index in 0..self.scratch.writes.len() {
            let write = self.scratch.writes[index];
            // A writer's writes lie together, and those after its fault never happened.
            if at_fault == Some(write.writer) {
                continue;
            }
            let class = self.setup.program.class(self.world.slots[write.target].kind);
            let memory = self.memory(write.target);
            match write
                .op
                .map_or(Ok(write.value), |op| op.apply(memory[write.address], write.value))
            {
                Ok(value) => {
                    memory[write.address] = value;
                    if let Some(flag) = write.flag {
                        memory[class.layout.setters + usize::from(flag)] = Setter::BLOCK.into();
                    }
                }
                Err(error) => {
                    at_fault = Some(write.writer);
                    self.machine(write.writer).fail(error.into(), write.pc);
                }
            }
        }
        self.scratch.writes.clear();
    }
}
