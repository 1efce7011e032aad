//! `play` and `pass`.

use super::execute::Stop;
use super::lasting::Kept;
use super::machine::Mode;
use super::{Cause, Machine, Pc, ScriptResult, Timeline};
use crate::bytecode::Word;
use crate::combat::Staleness;
use crate::limits;
use crate::program::SubactionIndex;

impl Machine<'_> {
    pub(super) fn count_change(&mut self) -> ScriptResult {
        self.entity.changes_this_tick = self.entity.changes_this_tick.saturating_add(1);
        if self.entity.changes_this_tick > limits::CHANGES_PER_TICK {
            return Err(Cause::TooManyChanges);
        }
        Ok(())
    }

    fn own_subaction(&self, value: Word) -> ScriptResult<SubactionIndex> {
        self.class.subaction_index.get(&value).copied().ok_or(Cause::NoSuchSubaction)
    }

    /// The `play` statement. It ends a list, while a block carries on.
    pub(super) fn ask_play(&mut self, value: Word, from: i32) -> ScriptResult<Option<Stop>> {
        let subaction = self.own_subaction(value)?;
        let from = from.max(1).cast_unsigned();
        if from > limits::FRAMES {
            return Err(Cause::FromTooLate);
        }
        self.count_change()?;
        self.record_change("play", value, Some(from));
        self.play(subaction, from)?;
        Ok(self.list.map(|_| Stop::Played))
    }

    /// The `pass` statement. From a list it waits for the end of the frame.
    pub(super) fn ask_pass(&mut self, value: Word, pc: Pc) -> ScriptResult {
        let subaction = self.own_subaction(value)?;
        if self.entity.timeline.subaction != Some(subaction) {
            self.record_change("pass", value, None);
        }
        self.entity.timeline.next = self.list.map(|_| (subaction, pc));
        if self.list.is_some() { Ok(()) } else { self.pass(subaction) }
    }

    pub(super) fn play(&mut self, index: SubactionIndex, from: u32) -> ScriptResult {
        let subaction = &self.class.subactions[usize::from(index)];
        self.reset_lasting_state();
        self.entity.timeline = Timeline::new(index, from);
        self.entity.staleness = Staleness::new(index);
        self.start_lists(subaction, u32::MAX);
        if from > 1 {
            self.skip(Mode::SkipForPlay, subaction, u32::MAX, Kept::NOTHING)?;
            self.reach_end(subaction);
        }
        Ok(())
    }

    pub(crate) fn pass(&mut self, index: SubactionIndex) -> ScriptResult {
        if self.entity.timeline.subaction == Some(index) {
            return Ok(());
        }
        self.count_change()?;
        let Some(old) = self.subaction() else { return self.play(index, 1) };
        let new = &self.class.subactions[usize::from(index)];
        let pairs = old.lists.iter().zip(&new.lists).enumerate();
        let shared = pairs.fold(0, |mask, (i, (a, b))| mask | u32::from(a.start == b.start) << i);

        let timeline = &mut self.entity.timeline;
        timeline.subaction = Some(index);
        timeline.holding &= shared;
        timeline.done = false;

        let kept = Kept::by_lists_and_blocks(shared);
        let lifted = self.lift_hitboxes(kept);
        self.start_lists(new, !shared);
        self.skip(Mode::SkipForPass, new, !shared, kept)?;
        self.lay_hitboxes_over(&lifted)?;
        self.forget_closed_groups();
        self.reach_end(new);
        Ok(())
    }
}
