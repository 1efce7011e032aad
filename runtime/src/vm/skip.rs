//! Skips: running frames that have already gone by, for their lasting state alone.
//!
//! Lasting state is the flags that the frames set and the hitboxes that they leave open.
//! `play … from` and `pass` both need it, since they join a subaction partway through. A *list* is
//! one of the subaction's timed scripts, and its *stamp* is the next frame that it runs on.

use super::lasting::SetterSet;
use super::machine::RunMode;
use super::{LastSetter, Machine, ScriptResult};
use crate::hitbox::set_bits;
use crate::program::Subaction;
use crate::work::SKIPPED_TURN_COST;

/// One list's turn to run on one frame. Turns compare in the order that they run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    frame: u32,
    list: usize,
}

impl Machine<'_> {
    /// Runs the lists in a mask from their beginnings up to the timeline's position.
    ///
    /// The lists start with every flag reset, and write to the real variables. Afterwards the
    /// variables and the random stream are put back, and so are the flags that `kept_setters` had
    /// set. The other flags stay as the skip left them.
    pub(super) fn skip(
        &mut self,
        mode: RunMode,
        subaction: &Subaction,
        list_mask: u32,
        kept_setters: SetterSet,
    ) -> ScriptResult {
        // The fields are saved and restored, several words at a time.
        self.spend_work(self.class.layout.list_cursors as u32 / 4)?;
        // The variables, the flags and the flags' setters all come before the list cursors.
        let fields = &self.memory[..self.class.layout.list_cursors];
        self.scratch.fields_before_skip.clear();
        self.scratch.fields_before_skip.extend_from_slice(fields);
        let random_before_skip = self.entity.random;

        self.reset_flags();
        let outer_mode = std::mem::replace(&mut self.mode, mode);
        let result = self.catch_up(subaction, list_mask);
        self.mode = outer_mode;

        self.restore_fields(kept_setters);
        self.entity.random = random_before_skip;
        result
    }

    /// Undoes a skip's writes to variables, and to the flags that `kept_setters` had set before it.
    fn restore_fields(&mut self, kept_setters: SetterSet) {
        let layout = self.class.layout;
        let saved = &mut self.scratch.fields_before_skip;
        // The flags that the skip decides are copied to the saved fields, which then go back whole.
        for (index, flag) in self.class.flags.iter().enumerate() {
            let old_setter = LastSetter::of_flag(&saved[layout.flag_setters..], index);
            if !kept_setters.contains(old_setter) {
                let new_setter = LastSetter::of_flag(&self.memory[layout.flag_setters..], index);
                new_setter.record_for_flag(&mut saved[layout.flag_setters..], index);
                saved[flag.addresses.clone()].copy_from_slice(&self.memory[flag.addresses.clone()]);
            }
        }
        self.memory[..layout.list_cursors].copy_from_slice(saved);
    }

    /// Runs every turn of the lists in a mask that has gone by, through whole laps of a loop.
    fn catch_up(&mut self, subaction: &Subaction, list_mask: u32) -> ScriptResult {
        let end_of_lap = Turn { frame: subaction.frames + 1, list: 0 };
        while subaction.looping && self.next_turn() > end_of_lap {
            self.run_turns_before(end_of_lap, subaction, list_mask)?;
            self.start_lap(subaction, list_mask);
            self.spend_work(SKIPPED_TURN_COST + self.class.flags.len() as u32)?;
        }
        self.run_turns_before(self.next_turn().min(end_of_lap), subaction, list_mask)
    }

    /// Gives the first turn that has not run.
    ///
    /// That turn is in mid-frame when a list's `goto` interrupts a frame and the new action's
    /// `enter` passes. Lists up to the interrupting one are then skipped through the frame, and
    /// later lists run it live. A held frame counts as having run for every list.
    fn next_turn(&self) -> Turn {
        let timeline = &self.entity.timeline;
        let list =
            if timeline.repeating_held_frame { usize::MAX } else { timeline.next_list.into() };
        Turn { frame: timeline.last_run_frame + 1, list }
    }

    /// Runs the lists in a mask, earliest turn first, until none has a turn before `end`.
    fn run_turns_before(
        &mut self,
        end: Turn,
        subaction: &Subaction,
        list_mask: u32,
    ) -> ScriptResult {
        loop {
            let lists = set_bits(list_mask).take_while(|&list| list < subaction.lists.len());
            let earliest = lists.map(|list| Turn { frame: self.stamp(list), list }).min();
            match earliest {
                Some(turn) if turn < end => self.run_list(turn.list)?,
                _ => return Ok(()),
            };
            self.spend_work(SKIPPED_TURN_COST + subaction.lists.len() as u32)?;
        }
    }
}
