//! Actions and hooks: the blocks that decide which subaction plays.

use super::execute::Stop;
use super::{Cause, Machine, Pc, ScriptResult, Source, Timeline};
use crate::builtins::Hook;
use crate::bytecode::Word;
use crate::program::{ActionIndex, Hooks, SubactionIndex};

/// How an entity begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EntryPoint {
    Start,
    Action(ActionIndex),
    /// With no action running.
    Subaction {
        index: SubactionIndex,
        from: u16,
    },
}

impl Machine<'_> {
    /// Carries out the entity's [`Entry`]. The frames that it makes due are the caller's to run.
    pub(crate) fn run_entry_point(&mut self) -> ScriptResult {
        let action = match self.entity.entry.take() {
            None => None,
            Some(EntryPoint::Start) => self.class.start,
            Some(EntryPoint::Action(action)) => Some(action),
            Some(EntryPoint::Subaction { index, from }) => return self.play(index, from.into()),
        };
        let Some(action) = action else { return Ok(()) };
        self.scratch.next_action = action;
        self.scratch.next_action_arguments.clear();
        self.change_action()
    }

    /// Drops the action and the subaction where they stand, with no `exit`.
    pub(super) fn stop(&mut self) {
        (self.list, self.in_exit) = (None, false);
        self.reset_lasting_state();
        self.entity.action = None;
        self.entity.timeline = Timeline::default();
    }

    /// Phase 2 of a tick. An action that is entered here steps too, so that no tick is lost.
    pub(crate) fn step_action(&mut self) -> ScriptResult {
        self.entered = true;
        while std::mem::take(&mut self.entered) {
            if let Some(step) = self.action().and_then(|action| action.step) {
                self.run_block(step)?;
                self.run_due_frames()?;
            }
        }
        let answers = |hooks: &Hooks| !hooks[Hook::Tick as usize].is_empty();
        if answers(&self.class.hooks) || self.action().is_some_and(|action| answers(&action.hooks))
        {
            self.run_hook(Hook::Tick)?;
        }
        Ok(())
    }

    /// Runs the action's answer to a hook, and then the entity's.
    pub(crate) fn run_hook(&mut self, hook: Hook) -> ScriptResult {
        if self.entity.entry.is_some() {
            return Ok(());
        }
        self.entered = false;
        for &block in self.action().map_or(&[][..], |action| &action.hooks[hook as usize]) {
            // Once the action has been left, its variables are another's.
            if !self.entered {
                self.run_hook_block(hook, block)?;
            }
        }
        self.class.hooks[hook as usize].iter().try_for_each(|&b| self.run_hook_block(hook, b))
    }

    fn run_hook_block(&mut self, hook: Hook, block: Pc) -> ScriptResult {
        self.run_block(block)?;
        if hook.precedes_hit_test() { self.run_due_frames() } else { Ok(()) }
    }

    fn run_block(&mut self, block: Pc) -> ScriptResult {
        if self.execute(block)? == Stop::Goto { self.change_action() } else { Ok(()) }
    }

    /// The `goto` statement. The arguments wait in the scratch space, because the old action's
    /// `exit` still needs the memory that they will take over.
    pub(super) fn ask_goto(&mut self, value: Word, arguments: &[Source]) -> ScriptResult {
        if self.in_exit {
            return Err(Cause::GotoInExit);
        }
        let fits = |&index: &ActionIndex| {
            self.class.actions[usize::from(index)].parameter_words == arguments.len()
        };
        let action = self.class.action_index.get(&value).copied().filter(fits);
        self.scratch.next_action = action.ok_or(Cause::NoSuchAction)?;
        self.count_change()?;
        self.record_change("goto", value, None);
        self.scratch.next_action_arguments.clear();
        for &argument in arguments {
            self.scratch.next_action_arguments.push(self.fetch(argument));
        }
        Ok(())
    }

    /// Exits the action and enters the next, again and again while `enter` itself says `goto`.
    pub(super) fn change_action(&mut self) -> ScriptResult {
        'change: loop {
            if let Some(exit) = self.action().and_then(|action| action.exit) {
                self.in_exit = true;
                self.execute(exit)?;
                self.in_exit = false;
            }
            let (layout, arguments) = (self.class.layout, &self.scratch.next_action_arguments);
            let variables = &mut self.memory[layout.action..layout.flag_setters];
            variables.fill(0);
            variables[..arguments.len()].copy_from_slice(arguments);
            self.entity.action = Some(self.scratch.next_action);
            self.entered = true;

            for &block in &self.class.actions[usize::from(self.scratch.next_action)].entry {
                if self.execute(block)? == Stop::Goto {
                    continue 'change;
                }
            }
            return Ok(());
        }
    }
}
