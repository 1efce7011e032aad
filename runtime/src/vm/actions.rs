//! Runs actions and hooks, which are the blocks that decide which subaction plays.

use super::execute::StopReason;
use super::recording::Change;
use super::{FaultCause, Machine, Pc, ScriptResult, Timeline, ValueSource};
use crate::builtins::Hook;
use crate::bytecode::Word;
use crate::program::{ActionIndex, Hooks, SubactionIndex};

/// Where an entity's script starts, when the entity is new or has faulted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EntryPoint {
    /// The class's `start` action, if it has one.
    Start,
    Action(ActionIndex),
    /// A subaction, played from frame `from` with no action running.
    Subaction {
        index: SubactionIndex,
        from: u16,
    },
}

impl Machine<'_> {
    /// Starts the script at the entity's pending [`EntryPoint`], if it has one. The caller must run
    /// any frames that this makes due.
    pub(crate) fn run_entry_point(&mut self) -> ScriptResult {
        let action = match self.entity.entry.take() {
            None => None,
            Some(EntryPoint::Start) => self.class.start_action,
            Some(EntryPoint::Action(action)) => Some(action),
            Some(EntryPoint::Subaction { index, from }) => return self.play(index, from.into()),
        };
        let Some(action) = action else { return Ok(()) };
        self.scratch.next_action = action;
        self.scratch.next_action_arguments.clear();
        self.change_action()
    }

    /// Abandons the running action and subaction, without running the action's `exit`.
    pub(super) fn abort_script(&mut self) {
        self.running_list = None;
        self.in_exit_block = false;
        self.reset_lasting_state();
        self.entity.action = None;
        self.entity.timeline = Timeline::default();
    }

    /// Runs phase 2 of a tick: the action's `step`, and then the `tick` hook. If `step` changes
    /// action, the new action steps too, so that no tick is lost.
    pub(crate) fn step_action(&mut self) -> ScriptResult {
        loop {
            self.entered_action = false;
            if let Some(step) = self.action().and_then(|action| action.step) {
                self.run_block(step)?;
                self.run_due_frames()?;
            }
            if !self.entered_action {
                break;
            }
        }
        let handles_tick = |hooks: &Hooks| !hooks[Hook::Tick as usize].is_empty();
        if handles_tick(&self.class.hooks)
            || self.action().is_some_and(|action| handles_tick(&action.hooks))
        {
            self.run_hook(Hook::Tick)?;
        }
        Ok(())
    }

    /// Runs the action's blocks for a hook, and then the entity's. An entity whose script has not
    /// started runs none.
    pub(crate) fn run_hook(&mut self, hook: Hook) -> ScriptResult {
        if self.entity.entry.is_some() {
            return Ok(());
        }
        self.entered_action = false;
        if let Some(action) = self.action() {
            for &block in &action.hooks[hook as usize] {
                self.run_hook_block(hook, block)?;
                // After a `goto`, the memory of this action's variables belongs to the new action.
                if self.entered_action {
                    break;
                }
            }
        }
        for &block in &self.class.hooks[hook as usize] {
            self.run_hook_block(hook, block)?;
        }
        Ok(())
    }

    fn run_hook_block(&mut self, hook: Hook, block: Pc) -> ScriptResult {
        self.run_block(block)?;
        if hook.precedes_hit_test() {
            self.run_due_frames()?;
        }
        Ok(())
    }

    /// Runs a block, and changes action if the block ends in a `goto`.
    fn run_block(&mut self, block: Pc) -> ScriptResult {
        if self.execute(block)? == StopReason::Goto {
            self.change_action()?;
        }
        Ok(())
    }

    /// Checks a `goto` statement, and saves its target and arguments for [`Self::change_action`].
    ///
    /// The arguments wait in the scratch space, because the old action's `exit` still needs the
    /// memory that they will take over.
    pub(super) fn request_goto(&mut self, target: Word, arguments: &[ValueSource]) -> ScriptResult {
        if self.in_exit_block {
            return Err(FaultCause::GotoInExit);
        }
        let index = *self.class.action_by_value.get(&target).ok_or(FaultCause::NoSuchAction)?;
        if self.class.actions[usize::from(index)].parameter_words != arguments.len() {
            return Err(FaultCause::NoSuchAction);
        }
        self.scratch.next_action = index;
        self.count_change()?;
        self.record_change(Change::Goto, target);
        self.scratch.next_action_arguments.clear();
        for &argument in arguments {
            self.scratch.next_action_arguments.push(self.fetch(argument));
        }
        Ok(())
    }

    /// Exits the running action and enters `scratch.next_action`. This repeats for as long as
    /// entering an action runs another `goto`.
    pub(super) fn change_action(&mut self) -> ScriptResult {
        loop {
            self.exit_action()?;
            if self.enter_next_action()? != StopReason::Goto {
                return Ok(());
            }
        }
    }

    fn exit_action(&mut self) -> ScriptResult {
        if let Some(exit) = self.action().and_then(|action| action.exit) {
            self.in_exit_block = true;
            self.execute(exit)?;
            self.in_exit_block = false;
        }
        Ok(())
    }

    /// Makes `scratch.next_action` the running action, and runs its entry blocks up to any `goto`.
    fn enter_next_action(&mut self) -> ScriptResult<StopReason> {
        let index = self.scratch.next_action;
        let arguments = &self.scratch.next_action_arguments;
        let layout = self.class.layout;
        let variables = &mut self.memory[layout.action_variables..layout.flag_setters];
        variables.fill(0);
        variables[..arguments.len()].copy_from_slice(arguments);
        self.entity.action = Some(index);
        self.entered_action = true;

        for &block in &self.class.actions[usize::from(index)].entry_blocks {
            if self.execute(block)? == StopReason::Goto {
                return Ok(StopReason::Goto);
            }
        }
        Ok(StopReason::End)
    }
}
