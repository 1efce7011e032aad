//! The `play` and `pass` statements, which change the subaction.
//!
//! A subaction is an animation with timed scripts, which are its *lists*. A *block* is an action's
//! or a hook's script. A *skip* runs frames that have gone by for their *lasting state* alone,
//! which is the flags that they set and the hitboxes that they leave open.

use super::execute::StopReason;
use super::lasting::SetterSet;
use super::machine::RunMode;
use super::recording::Change;
use super::timeline::ALL_LISTS;
use super::{FaultCause, Machine, Pc, ScriptResult, Timeline};
use crate::bytecode::Word;
use crate::combat::Staleness;
use crate::limits;
use crate::program::{Subaction, SubactionIndex};
use crate::work::CHANGE_COST;

impl Machine<'_> {
    /// Counts one `play`, `pass`, `goto` or `become` against the tick's limit, and faults beyond that limit.
    pub(super) fn spend_change(&mut self) -> ScriptResult {
        self.entity.changes_this_tick = self.entity.changes_this_tick.saturating_add(1);
        if self.entity.changes_this_tick > limits::CHANGES_PER_TICK {
            return Err(FaultCause::TooManyChanges);
        }
        Ok(())
    }

    /// Counts a `play`, `pass` or `goto` against the tick's limit, and charges for its work.
    pub(super) fn spend_change_of_move(&mut self) -> ScriptResult {
        const COST_PER_FLAG: u32 = 4;
        self.spend_change()?;
        self.spend_work(CHANGE_COST + COST_PER_FLAG * self.class.flags.len() as u32)
    }

    /// Finds this entity's version of the subaction that a script's word stands for.
    fn resolve_subaction(&self, value: Word) -> ScriptResult<SubactionIndex> {
        self.class.subaction_by_value.get(&value).copied().ok_or(FaultCause::NoSuchSubaction)
    }

    /// Runs a `play` statement. A list stops there, while a block carries on.
    pub(super) fn request_play(
        &mut self,
        target: Word,
        from: i32,
    ) -> ScriptResult<Option<StopReason>> {
        let subaction = self.resolve_subaction(target)?;
        let from = from.max(1).cast_unsigned();
        if from > limits::FRAMES {
            return Err(FaultCause::FromTooLate);
        }
        self.spend_change_of_move()?;
        self.record_change(Change::Play { from }, target);
        self.play(subaction, from)?;
        if self.running_list.is_some() { Ok(Some(StopReason::Played)) } else { Ok(None) }
    }

    /// Runs a `pass` statement. A block passes at once, but a list's `pass` waits until every list
    /// has finished the frame.
    pub(super) fn request_pass(&mut self, target: Word, pc: Pc) -> ScriptResult {
        let subaction = self.resolve_subaction(target)?;
        if self.entity.timeline.subaction != Some(subaction) {
            self.record_change(Change::Pass, target);
        }
        if self.running_list.is_some() {
            self.entity.timeline.pending_pass = Some((subaction, pc));
            Ok(())
        } else {
            self.entity.timeline.pending_pass = None;
            self.pass(subaction)
        }
    }

    /// Starts a subaction afresh at frame `from`, and skips the frames before it.
    pub(super) fn play(&mut self, index: SubactionIndex, from: u32) -> ScriptResult {
        let subaction = &self.class.subactions[usize::from(index)];
        self.reset_flags_and_hitboxes();
        self.entity.timeline = Timeline::new(index, from);
        self.entity.staleness = Staleness::new(index);
        self.restart_lists(subaction, ALL_LISTS);
        if from > 1 {
            self.skip(RunMode::SkipForPlay, subaction, ALL_LISTS, SetterSet::EMPTY)?;
            self.loop_or_finish(subaction);
        }
        Ok(())
    }

    /// Changes to another subaction, and keeps the frame and the speed.
    ///
    /// Lists that the two subactions share keep running, and the new subaction's other lists are
    /// skipped up to the present. Lasting state that a shared list or a block has set is laid over
    /// the result.
    pub(crate) fn pass(&mut self, index: SubactionIndex) -> ScriptResult {
        if self.entity.timeline.subaction == Some(index) {
            return Ok(());
        }
        self.spend_change_of_move()?;
        // With no subaction playing, there is no frame to keep, so this plays from frame 1.
        let Some(old) = self.subaction() else { return self.play(index, 1) };
        let new = &self.class.subactions[usize::from(index)];
        let shared_lists = shared_list_mask(old, new);
        let arriving_lists = !shared_lists;

        let timeline = &mut self.entity.timeline;
        timeline.subaction = Some(index);
        timeline.holding_lists &= shared_lists;
        timeline.done = false;

        let kept_setters = SetterSet::lists_and_blocks(shared_lists);
        let saved_hitboxes = self.set_hitboxes_aside(kept_setters);
        self.restart_lists(new, arriving_lists);
        self.skip(RunMode::SkipForPass, new, arriving_lists, kept_setters)?;
        self.restore_hitboxes(&saved_hitboxes)?;
        self.forget_victims_of_closed_groups();
        self.loop_or_finish(new);
        Ok(())
    }
}

/// Gives a bit for each list index at which both subactions have the same code.
fn shared_list_mask(old: &Subaction, new: &Subaction) -> u32 {
    let mut mask = 0;
    for (index, (old_list, new_list)) in old.lists.iter().zip(&new.lists).enumerate() {
        if old_list.start == new_list.start {
            mask |= 1 << index;
        }
    }
    mask
}
