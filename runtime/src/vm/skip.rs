//! Running frames that have already gone by, for their lasting state alone.

use super::lasting::Kept;
use super::machine::Mode;
use super::{Cause, LastSetter, Machine, ScriptResult};
use crate::hitbox::set_bits;
use crate::program::Subaction;

impl Machine<'_> {
    /// Brings the lists in a mask from their beginnings to where the timeline stands.
    ///
    /// They start from blank flags, and write to the real variables, which are then put back. Of
    /// the flags, those that are `kept` are put back too, and the rest stay as the skip left them.
    pub(super) fn skip(
        &mut self,
        mode: Mode,
        subaction: &Subaction,
        lists: u32,
        kept: Kept,
    ) -> ScriptResult {
        let layout = self.class.layout;
        self.scratch.fields_before_skip.clear();
        self.scratch.fields_before_skip.extend_from_slice(&self.memory[..layout.list_cursors]);
        let random = self.entity.random;

        self.reset_flags();
        let live = std::mem::replace(&mut self.mode, mode);
        let result = self.catch_up(subaction, lists);
        self.mode = live;

        let unskipped = &mut self.scratch.fields_before_skip;
        for (index, flag) in self.class.flags.iter().enumerate() {
            if !kept.keeps(LastSetter::of_flag(&unskipped[layout.flag_setters..], index)) {
                let setter = LastSetter::of_flag(&self.memory[layout.flag_setters..], index);
                setter.record_for_flag(&mut unskipped[layout.flag_setters..], index);
                unskipped[flag.addresses.clone()]
                    .copy_from_slice(&self.memory[flag.addresses.clone()]);
            }
        }
        self.memory[..layout.list_cursors].copy_from_slice(unskipped);
        self.entity.random = random;
        result
    }

    fn catch_up(&mut self, subaction: &Subaction, lists: u32) -> ScriptResult {
        // A place on the timeline is a frame and a list, in the order that they run.
        let end = (subaction.frames + 1, 0);
        while subaction.looping && self.next_turn() > end {
            self.skip_until(subaction, lists, end)?;
            self.start_lap(subaction, lists);
            let left = self.entity.instructions_left.checked_sub(1);
            self.entity.instructions_left = left.ok_or(Cause::OutOfInstructions)?;
        }
        self.skip_until(subaction, lists, self.next_turn().min(end))
    }

    /// The first place that has not run. When a `goto` interrupts a frame and its `enter` passes,
    /// that is in mid-frame: lists up to that one are skipped through it, and later ones run it.
    fn next_turn(&self) -> (u32, usize) {
        let timeline = &self.entity.timeline;
        (
            timeline.last_run_frame + 1,
            if timeline.asking_again { usize::MAX } else { timeline.turns.into() },
        )
    }

    fn skip_until(&mut self, subaction: &Subaction, lists: u32, end: (u32, usize)) -> ScriptResult {
        loop {
            let lists = set_bits(lists).take_while(|&list| list < subaction.lists.len());
            match lists.map(|list| (self.stamp(list), list)).min() {
                Some(turn) if turn < end => self.run_list(turn.1)?,
                _ => return Ok(()),
            };
        }
    }
}
