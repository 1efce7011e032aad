//! One entity, borrowed for one phase.

use super::{Cause, Fault, Pc, ScriptResult, Source};
use crate::bytecode::Word;
use crate::hitbox::StoredHitbox;
use crate::input::Controller;
use crate::program::{Action, Class, Subaction};
use crate::simulation::{Scratch, Setup};
use crate::terrain::{BlockState, TerrainView};
use crate::world::{Entity, OptionalState, Slot};
use crate::{Event, EventKind, Handle, Program, World};

pub(crate) struct Machine<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) program: &'a Program,
    pub(crate) class: &'a Class,
    pub(crate) entity: &'a mut Entity,
    pub(crate) memory: &'a mut [Word],
    pub(crate) controller: &'a mut Controller,
    pub(crate) scratch: &'a mut Scratch,
    pub(super) hitboxes: &'a mut [StoredHitbox],
    pub(crate) annex: &'a mut OptionalState,
    pub(crate) slots: &'a mut [Slot],
    pub(super) blocks: &'a [BlockState],
    pub(crate) slot: usize,
    pub(crate) tick: u32,
    pub(super) mode: Mode,
    /// The list that is running, if one is.
    pub(super) list: Option<u8>,
    pub(super) in_exit: bool,
    /// An action has been entered since this was last cleared.
    pub(super) entered: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Live,
    /// Live, with each event noted for a trace.
    Traced,
    SkipForPlay,
    SkipForPass,
}

impl<'a> Machine<'a> {
    #[inline(always)]
    pub(crate) fn new(
        setup: &'a Setup,
        world: &'a mut World,
        scratch: &'a mut Scratch,
        slot: usize,
    ) -> Machine<'a> {
        let share = &setup.slot_layouts[slot];
        Machine {
            setup,
            program: &setup.program,
            class: setup.program.class(world.slots[slot].kind),
            entity: &mut world.entities[slot],
            memory: &mut world.memory[share.memory.clone()],
            controller: &mut world.participants[share.participant].controller,
            mode: if scratch.traced_slot == Some(slot) { Mode::Traced } else { Mode::Live },
            scratch,
            hitboxes: &mut world.hitboxes[share.hitboxes.clone()],
            slots: &mut world.slots,
            annex: &mut world.optional,
            blocks: &world.blocks,
            slot,
            tick: world.tick,
            list: None,
            in_exit: false,
            entered: false,
        }
    }

    /// Runs script, and contains any fault in it.
    #[inline]
    pub(crate) fn run_catching_faults(&mut self, script: impl FnOnce(&mut Self) -> ScriptResult) {
        if let Err(cause) = script(self) {
            self.recover(cause);
        }
    }

    /// Reports a fault at `pc` that no running instruction caused.
    pub(crate) fn raise_fault(&mut self, cause: Cause, pc: Pc) {
        self.blame(cause, pc);
        self.recover(cause);
    }

    /// Notes where a fault happened, before unwinding loses the list and the frame. The innermost
    /// note stands.
    #[cold]
    pub(super) fn blame(&mut self, cause: Cause, pc: Pc) -> Cause {
        if self.scratch.fault.is_none() {
            let origin = self.program.code.origins[pc as usize];
            let file = self.program.code.files[origin.file as usize].clone();
            self.scratch.fault = Some(Fault { file, line: origin.line, ..self.describe(cause) });
        }
        cause
    }

    fn describe(&self, cause: Cause) -> Fault {
        Fault {
            cause,
            file: String::new(),
            line: 0,
            entity: self.class.name.clone(),
            subaction: self.subaction().map(|s| self.program.move_name(s.value).to_owned()),
            frame: self.frame(),
        }
    }

    #[cold]
    fn recover(&mut self, cause: Cause) {
        let fault = self.scratch.fault.take().unwrap_or_else(|| self.describe(cause));
        self.announce(EventKind::Fault(Box::new(fault)));
        self.despawn();
        self.stop();
        self.entity.hitlag = 0;
        self.entity.release_ledge_and_holds();
        self.entity.entry = Some(super::EntryPoint::Start);
    }

    #[inline(always)]
    pub(crate) fn announce(&mut self, kind: EventKind) {
        let (entity, source) = (self.handle(), self.slots[self.slot].kind);
        self.scratch.events.push(Event { tick: self.tick, entity, source, kind });
    }

    pub(crate) fn handle(&self) -> Handle {
        self.slots[self.slot].handle(self.slot)
    }

    pub(crate) fn ground(&self) -> TerrainView<'a> {
        self.setup.terrain.at_tick(self.tick, self.blocks)
    }

    /// Counts work as instructions, so that no loop of it can hold up the match.
    pub(crate) fn spend(&mut self, instructions: u32) -> ScriptResult {
        let left = self.entity.instructions_left.checked_sub(instructions);
        self.entity.instructions_left = left.ok_or(Cause::OutOfInstructions)?;
        Ok(())
    }

    pub(crate) fn skipping(&self) -> bool {
        matches!(self.mode, Mode::SkipForPlay | Mode::SkipForPass)
    }

    pub(crate) fn action(&self) -> Option<&'a Action> {
        self.entity.action.map(|index| &self.class.actions[usize::from(index)])
    }

    pub(crate) fn subaction(&self) -> Option<&'a Subaction> {
        self.entity.timeline.subaction.map(|index| &self.class.subactions[usize::from(index)])
    }

    #[inline(always)]
    pub(super) fn fetch(&self, source: Source) -> Word {
        match source {
            Source::At(address) => self.memory[usize::from(address)],
            Source::Constant(word) => word,
        }
    }
}
