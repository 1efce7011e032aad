//! Runs an entity's actions and hooks.
//!
//! An *action* is a state of the entity's state machine, such as running, and `goto` changes it. A
//! *hook* handles an event, such as landing. Both are made of *blocks*: pieces of script, such as
//! `enter` or `step`, that run to their end without waiting.
//!
//! Blocks choose the *subaction*, which is the animation that plays, with the timed scripts
//! (*lists*) that run along its frames. A frame is *due* when playback has reached it but its lists
//! have not yet run it. So a block that starts a subaction leaves a frame due, for its caller to
//! run.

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
    /// any frames that this makes due. An action that is entered in this way gets no arguments.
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

    /// Abandons the running action and subaction, without running the action's `exit`. This follows
    /// a fault, which may have unwound from the middle of a list or of an `exit`.
    pub(super) fn abort_script(&mut self) {
        self.running_list = None;
        self.in_exit_block = false;
        self.reset_flags_and_hitboxes();
        self.entity.action = None;
        self.entity.timeline = Timeline::default();
    }

    /// Runs phase 2 of a tick: the action's `step`, and then the `tick` hook. If `step` changes
    /// action, the new action steps too, so that no tick is lost. The limit on changes in a tick
    /// ends any circle of `goto`s. An entity in hitlag runs only its `hitlag` hook.
    pub(crate) fn step_action(&mut self) -> ScriptResult {
        if self.entity.is_paused() {
            return self.run_hook(Hook::Hitlag);
        }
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
    /// started, and so still has a pending [`EntryPoint`], runs none.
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
        // A frame may open hitboxes. Once this tick's hit test is over, due frames wait for the
        // next tick, so that their hitboxes are tested before a later frame can close them.
        if hook.runs_due_frames() {
            self.run_due_frames()?;
        }
        Ok(())
    }

    /// Runs the block that starts at op `block`, and changes action if the block ends in a `goto`.
    fn run_block(&mut self, block: Pc) -> ScriptResult {
        if self.execute(block)? == StopReason::Goto {
            self.change_action()?;
        }
        Ok(())
    }

    /// Checks a `goto` statement, and saves its target and arguments for [`Self::change_action`].
    /// `target` is the word that stands for the action in a script.
    ///
    /// The arguments wait in the scratch space, because the old action's `exit` still needs the
    /// memory that they will take over.
    pub(super) fn request_goto(&mut self, target: Word, arguments: &[ValueSource]) -> ScriptResult {
        if self.in_exit_block {
            return Err(FaultCause::GotoInExit);
        }
        let index = *self.class.action_by_value.get(&target).ok_or(FaultCause::NoSuchAction)?;
        // The target may be computed at run time, so its parameters are only checked here.
        if self.class.actions[usize::from(index)].parameter_words != arguments.len() {
            return Err(FaultCause::NoSuchAction);
        }
        self.scratch.next_action = index;
        // This faults if the entity has used up this tick's limit of `play`, `pass` and `goto`.
        self.spend_change_of_move()?;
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

    pub(super) fn exit_action(&mut self) -> ScriptResult {
        if let Some(exit) = self.action().and_then(|action| action.exit) {
            self.in_exit_block = true;
            self.execute(exit)?;
            self.in_exit_block = false;
        }
        Ok(())
    }

    /// Makes `scratch.next_action` the running action, and runs its variables' initialisers and its
    /// `enter`, up to any `goto`.
    fn enter_next_action(&mut self) -> ScriptResult<StopReason> {
        let index = self.scratch.next_action;
        let arguments = &self.scratch.next_action_arguments;
        // All actions share one region of memory, which holds the parameters and then the
        // variables.
        let variables = &mut self.memory[self.class.layout.action_variable_addresses()];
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
