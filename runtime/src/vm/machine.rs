//! The interpreter's execution context, and its recovery from faults.

use super::{EntryPoint, Fault, FaultCause, Pc, ScriptResult, ValueSource};
use crate::bytecode::Word;
use crate::hitbox::StoredHitbox;
use crate::input::Controller;
use crate::program::{Action, Class, Subaction};
use crate::simulation::{Scratch, Setup};
use crate::terrain::{BlockState, SolidEntity, TerrainMeter, TerrainView};
use crate::world::{Entity, OptionalState, Slot};
use crate::{Event, EventKind, Handle, Program, Revision, World};

/// Everything that one entity's script can reach, borrowed from the world for one phase.
pub(crate) struct Machine<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) program: &'a Program,
    pub(crate) class: &'a Class,
    pub(crate) entity: &'a mut Entity,
    /// The entity's own part of the world's memory.
    pub(crate) memory: &'a mut [Word],
    /// The entity's own controller, or else that of the player or the level that owns its slot.
    pub(crate) controller: &'a mut Controller,
    pub(crate) scratch: &'a mut Scratch,
    /// The entity's own part of the world's hitboxes.
    pub(super) hitboxes: &'a mut [StoredHitbox],
    /// The world's state for joints, pathfinding and levels, which only some matches use.
    pub(crate) optional: &'a mut OptionalState,
    pub(crate) slots: &'a mut [Slot],
    /// The state of the stage's breakable blocks.
    terrain_blocks: &'a [BlockState],
    solid_entities: &'a [SolidEntity],
    /// The index of the entity's slot, which is its place in the world's pools.
    pub(crate) slot: usize,
    /// The index of the player or the level that owns the slot.
    pub(crate) participant: usize,
    pub(crate) tick: u32,
    pub(super) work_account: usize,
    pub(super) revision: Revision,
    pub(super) mode: RunMode,
    /// The index of the running list among the subaction's timed scripts, or `None` in a block (an
    /// action's or a hook's script).
    pub(super) running_list: Option<u8>,
    /// Whether an action's `exit` is running, in which case `goto` is a fault.
    pub(super) in_exit_block: bool,
    /// Whether an action has been entered since this was last cleared. The callers of a block read
    /// this to learn that the block ran a `goto`.
    pub(super) entered_action: bool,
}

/// Selects what happens to the side effects of the running code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RunMode {
    /// Ordinary play, in which every effect applies.
    Live,
    /// Ordinary play, with each call also recorded for a trace.
    Traced,
    /// The skipped frames of a `play … from`, in which one-off builtins such as `sound` are
    /// dropped, as are `play`, `pass` and `goto`.
    SkipForPlay,
    /// The skipped frames of a `pass`, which also keep the speed and each group's victims.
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
        let slot_layout = &setup.slot_layouts[slot];
        let controller = match world.entities[slot].own_controller {
            Some(index) => &mut world.delayed_controllers[usize::from(index)],
            None => &mut world.participants[slot_layout.participant].controller,
        };
        Machine {
            setup,
            program: &setup.program,
            class: setup.program.class(world.slots[slot].kind),
            entity: &mut world.entities[slot],
            memory: &mut world.memory[slot_layout.memory.clone()],
            controller,
            mode: if scratch.traced_slot == Some(slot) { RunMode::Traced } else { RunMode::Live },
            scratch,
            hitboxes: &mut world.hitboxes[slot_layout.hitboxes.clone()],
            slots: &mut world.slots,
            optional: &mut world.optional,
            terrain_blocks: &world.blocks,
            solid_entities: &world.solids,
            slot,
            participant: slot_layout.participant,
            tick: world.tick,
            work_account: slot_layout.work_account,
            revision: setup.config.revision,
            running_list: None,
            in_exit_block: false,
            entered_action: false,
        }
    }

    /// Runs `script`. If it faults, this reports the fault and stops the entity's script.
    #[inline]
    pub(crate) fn run_catching_faults(&mut self, script: impl FnOnce(&mut Self) -> ScriptResult) {
        if let Err(cause) = script(self) {
            self.recover_from_fault(cause);
        }
    }

    /// Faults the entity at `pc` while its script is not running, as when a queued write fails.
    pub(crate) fn raise_fault(&mut self, cause: FaultCause, pc: Pc) {
        self.locate_fault(cause, pc);
        self.recover_from_fault(cause);
    }

    /// Saves where a fault happened, before unwinding loses the list and the frame, and gives
    /// `cause` back. Only the first call for a fault counts, since that is the innermost.
    #[cold]
    pub(super) fn locate_fault(&mut self, cause: FaultCause, pc: Pc) -> FaultCause {
        if self.scratch.fault.is_none() {
            let location = self.program.code.locations[pc as usize];
            let file = self.program.code.files[location.file as usize].clone();
            let fault = Fault { file, line: location.line, ..self.fault_without_location(cause) };
            self.scratch.fault = Some(fault);
        }
        cause
    }

    fn fault_without_location(&self, cause: FaultCause) -> Fault {
        Fault {
            cause,
            file: String::new(),
            line: 0,
            entity: self.class.name.clone(),
            subaction: self.subaction_name().map(str::to_owned),
            frame: self.frame(),
        }
    }

    /// Reports a fault and stops the script. A spawned entity is removed, and any other enters its
    /// `start` action on the next tick.
    #[cold]
    fn recover_from_fault(&mut self, cause: FaultCause) {
        let fault = self.scratch.fault.take().unwrap_or_else(|| self.fault_without_location(cause));
        self.emit_event(EventKind::Fault(Box::new(fault)));
        if cause == FaultCause::OutOfWork {
            self.scratch.work.grant_grace(self.work_account);
        }
        self.despawn();
        self.abort_script();
        self.entity.hitlag = 0;
        self.entity.release_ledge_and_holds();
        self.entity.entry = Some(EntryPoint::Start);
    }

    /// Adds an event from this entity to the tick's events.
    #[inline(always)]
    pub(crate) fn emit_event(&mut self, kind: EventKind) {
        let entity = self.handle();
        let source = self.slots[self.slot].kind;
        self.scratch.events.push(Event { tick: self.tick, entity, source, kind });
    }

    pub(crate) fn handle(&self) -> Handle {
        self.slots[self.slot].handle(self.slot)
    }

    pub(crate) fn terrain(&self) -> TerrainView<'a> {
        self.terrain_at(self.tick)
    }

    /// Gives the terrain that the bodies stand in. Until they move in phase 3, it is the last tick's.
    pub(crate) fn terrain_under_bodies(&self) -> TerrainView<'a> {
        self.terrain_at(self.scratch.terrain_tick)
    }

    fn terrain_at(&self, tick: u32) -> TerrainView<'a> {
        let stage = self.setup.terrain.at_tick(tick, self.terrain_blocks);
        stage.as_met_by(self.memory, self.solid_entities)
    }

    /// Charges work to the tick's budget. A builtin may call this only if it `has_variable_cost`,
    /// since running code otherwise counts in its program counter.
    pub(crate) fn spend_work(&mut self, cost: u32) -> ScriptResult {
        let is_paid = self.scratch.work.spend(self.work_account, self.revision.price(cost));
        if is_paid { Ok(()) } else { Err(FaultCause::OutOfWork) }
    }

    /// Runs something that queries the terrain through a meter, and charges for that as
    /// [`spend_work`](Self::spend_work) does.
    pub(crate) fn run_metered<T>(
        &mut self,
        run: impl FnOnce(&mut Self, &TerrainMeter) -> T,
    ) -> ScriptResult<T> {
        if !self.revision.players_share_a_work_budget() {
            return Ok(run(self, &TerrainMeter::default()));
        }
        let meter = TerrainMeter::new(self.scratch.work.left(self.work_account));
        let result = run(self, &meter);
        self.spend_work(meter.work())?;
        Ok(result)
    }

    pub(crate) fn is_skipping(&self) -> bool {
        matches!(self.mode, RunMode::SkipForPlay | RunMode::SkipForPass)
    }

    /// Gives the running action.
    pub(crate) fn action(&self) -> Option<&'a Action> {
        self.entity.action.map(|index| &self.class.actions[usize::from(index)])
    }

    /// Gives the subaction that is playing.
    pub(crate) fn subaction(&self) -> Option<&'a Subaction> {
        self.entity.timeline.subaction.map(|index| &self.class.subactions[usize::from(index)])
    }

    pub(super) fn subaction_name(&self) -> Option<&'a str> {
        self.subaction().map(|subaction| self.program.move_name(subaction.value))
    }

    /// Reads an operand.
    #[inline(always)]
    pub(super) fn fetch(&self, source: ValueSource) -> Word {
        match source {
            ValueSource::Memory(address) => self.memory[usize::from(address)],
            ValueSource::Constant(word) => word,
        }
    }
}
