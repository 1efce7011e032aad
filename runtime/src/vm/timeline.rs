//! Advances a subaction's position, and runs its lists frame by frame.
//!
//! A *list* is one of the subaction's timed scripts, and its *stamp* is the frame that it is
//! running or waiting for. A frame is *due* once the position has reached it, until every list has
//! run it.

use super::execute::StopReason;
use super::hitboxes::ALL_HITBOXES;
use super::machine::RunMode;
use super::{FaultCause, Machine, Pc, ScriptResult};
use crate::hitbox::set_bits;
use crate::limits;
use crate::program::{Subaction, SubactionIndex};

/// Positions and speeds are fixed-point numbers, with this many subframes in a frame. It divides by
/// every number up to 10 and by 1,000, so the speeds that people write are exact and never drift.
const SUBFRAMES: u32 = 504_000;

/// The size of a list's cursor, which is its stamp followed by the op at which it resumes.
pub(crate) const CURSOR_WORDS: usize = 2;

/// The stamp of a list that has ended. No frame reaches it.
pub(crate) const ENDED_STAMP: u32 = u32::MAX;

/// The mask of every list of a subaction.
pub(super) const ALL_LISTS: u32 = u32::MAX;

/// The playback state of an entity's subaction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Timeline {
    pub(crate) subaction: Option<SubactionIndex>,
    /// The whole part of the position. Frames after `last_run_frame` and up to this one are due.
    pub(super) position: u32,
    /// The fractional part of the position, in [`SUBFRAMES`].
    pub(super) fraction: u32,
    /// The playback speed, in [`SUBFRAMES`] a tick.
    speed: u32,
    /// The last frame that every list has run.
    pub(crate) last_run_frame: u32,
    /// The first list that has not had its turn on frame `last_run_frame + 1`. It is saved because
    /// a `goto` can interrupt a frame.
    pub(super) next_list: u8,
    /// A bit for each list that is suspended at a `hold`.
    pub(super) holding_lists: u32,
    /// Whether frame `last_run_frame + 1` has already run on an earlier tick, and is due again only
    /// for the lists that held it.
    pub(super) repeating_held_frame: bool,
    /// The target of a list's `pass`, which waits for the end of the frame, and the op that asked.
    pub(super) pending_pass: Option<(SubactionIndex, Pc)>,
    /// Whether the subaction has looped, and frame 1 of the new lap has not yet ended.
    just_looped: bool,
    /// Whether the position moved on this tick without reaching a new frame, as in slow motion.
    pub(crate) between_frames: bool,
    /// Whether a subaction that does not loop has run past its last frame.
    pub(crate) done: bool,
}

impl Timeline {
    /// Starts a subaction at speed 1, with frame `from` due.
    pub(super) fn new(subaction: SubactionIndex, from: u32) -> Timeline {
        Timeline {
            subaction: Some(subaction),
            position: from,
            speed: SUBFRAMES,
            last_run_frame: from - 1,
            ..Timeline::default()
        }
    }

    /// Takes the position and the speed of an earlier timeline, which has run the same frames. If this
    /// subaction is shorter, and so has ended or looped by then, it keeps its own position.
    pub(super) fn keep_position_of(&mut self, earlier: &Timeline) {
        self.speed = earlier.speed;
        if !self.done && self.last_run_frame == earlier.last_run_frame {
            self.position = earlier.position;
            self.fraction = earlier.fraction;
        }
    }

    fn has_due_frames(&self) -> bool {
        self.last_run_frame < self.position && !self.done
    }

    /// Gives the whole part of the position, up to the subaction's last frame.
    pub(crate) fn frame(&self, subaction: &Subaction) -> u32 {
        self.position.min(subaction.frames)
    }

    /// Gives the position with its fraction, for sampling a pose. A subaction that does not loop
    /// rests on its last frame.
    pub(crate) fn fractional_frame(&self, subaction: &Subaction) -> f32 {
        let frame = self.position as f32 + self.fraction as f32 / SUBFRAMES as f32;
        if subaction.looping { frame } else { frame.min(subaction.frames as f32) }
    }
}

impl Machine<'_> {
    /// Runs phase 1 of a tick: moves the position on, and runs the frames that this makes due.
    #[inline(always)]
    pub(crate) fn advance_timeline(&mut self) -> ScriptResult {
        let timeline = &mut self.entity.timeline;
        if self.entity.entry.is_some() {
            self.run_entry_point()?;
        } else if timeline.has_due_frames() {
            // A hook made frames due after the last hit test. The position stays where it is, so
            // that those frames get this tick's hit test to themselves.
        } else if timeline.holding_lists != 0 {
            // The held frame runs again, for the holding lists alone: only they still have its
            // stamp.
            timeline.holding_lists = 0;
            timeline.last_run_frame -= 1;
            timeline.repeating_held_frame = true;
        } else if !timeline.done && timeline.speed == SUBFRAMES {
            timeline.position += 1;
        } else if !timeline.done {
            let subframes = timeline.fraction + timeline.speed;
            timeline.position += subframes / SUBFRAMES;
            timeline.fraction = subframes % SUBFRAMES;
            timeline.between_frames = timeline.speed > 0 && subframes < SUBFRAMES;
        }
        self.run_due_frames_inlined()
    }

    /// Runs each frame up to the position that has not run yet.
    pub(super) fn run_due_frames(&mut self) -> ScriptResult {
        self.run_due_frames_inlined()
    }

    /// The body of [`Self::run_due_frames`]. Phase 1 inlines its own copy, because every entity
    /// runs that phase on every tick.
    #[inline(always)]
    fn run_due_frames_inlined(&mut self) -> ScriptResult {
        while self.entity.timeline.has_due_frames()
            && let Some(subaction) = self.subaction()
        {
            if self.entity.timeline.last_run_frame < subaction.frames {
                self.run_frame(subaction)?;
            } else {
                self.loop_or_finish(subaction);
            }
        }
        Ok(())
    }

    /// Gives each list its turn on the next frame.
    ///
    /// This returns early after a `play` or a `goto`, since either may change the subaction. If the
    /// subaction is still the same, the next call resumes the frame.
    #[inline(always)]
    fn run_frame(&mut self, subaction: &Subaction) -> ScriptResult {
        let frame = self.entity.timeline.last_run_frame + 1;
        let first_cursor = self.cursor_address(0);
        for list in usize::from(self.entity.timeline.next_list)..subaction.lists.len() {
            let stamp = self.memory[first_cursor + CURSOR_WORDS * list];
            if stamp == frame {
                self.entity.timeline.next_list = list as u8 + 1;
                match self.run_list(list)? {
                    StopReason::End | StopReason::Waiting => {}
                    StopReason::Played => {
                        std::hint::cold_path();
                        return Ok(());
                    }
                    StopReason::Goto => return self.change_action(),
                }
            }
        }
        self.finish_frame(frame)
    }

    /// Ends a frame that every list has run, and carries out any `pass` that a list asked for.
    #[inline(always)]
    fn finish_frame(&mut self, frame: u32) -> ScriptResult {
        let timeline = &mut self.entity.timeline;
        timeline.last_run_frame = frame;
        timeline.next_list = 0;
        timeline.repeating_held_frame = false;
        timeline.between_frames = false;
        // A hitbox that is open at the end of a frame is tested, even if a later frame closes it.
        let hitboxes = &mut self.entity.hitboxes;
        hitboxes.must_test |= std::mem::take(&mut hitboxes.untested);
        // A group that is open again on frame 1 of a new lap goes on remembering its victims.
        if std::mem::take(&mut timeline.just_looped) {
            self.forget_victims_of_closed_groups();
        }
        match self.entity.timeline.pending_pass.take() {
            Some((target, pc)) => self.pass(target).map_err(|cause| self.locate_fault(cause, pc)),
            None => Ok(()),
        }
    }

    /// Resumes a list, and runs it until it is suspended or ends.
    #[inline(always)]
    pub(super) fn run_list(&mut self, list: usize) -> ScriptResult<StopReason> {
        let cursor = self.cursor_address(list);
        let outer_list = self.running_list.replace(list as u8);
        let result = self.execute(self.memory[cursor + 1]);
        self.running_list = outer_list;
        if matches!(result, Ok(StopReason::End | StopReason::Goto)) {
            std::hint::cold_path();
            self.memory[cursor] = ENDED_STAMP;
        }
        result
    }

    /// Starts the next lap or marks the subaction as done, if every frame has run and the position
    /// is past the last.
    pub(super) fn loop_or_finish(&mut self, subaction: &Subaction) {
        let Timeline { last_run_frame, position, .. } = self.entity.timeline;
        if last_run_frame < subaction.frames || position <= subaction.frames {
            return;
        }
        if subaction.looping {
            self.start_lap(subaction, ALL_LISTS);
            self.entity.timeline.just_looped = true;
        } else {
            self.close_hitboxes(ALL_HITBOXES);
            let timeline = &mut self.entity.timeline;
            timeline.last_run_frame = subaction.frames;
            timeline.position = subaction.frames + 1;
            timeline.fraction = 0;
            timeline.next_list = 0;
            timeline.repeating_held_frame = false;
            timeline.done = true;
        }
    }

    /// Winds a looping subaction back by one lap, resets its flags and hitboxes, and restarts the
    /// lists in a mask.
    pub(super) fn start_lap(&mut self, subaction: &Subaction, list_mask: u32) {
        self.close_hitboxes(ALL_HITBOXES);
        self.reset_flags();
        self.restart_lists(subaction, list_mask);
        self.entity.timeline.last_run_frame -= subaction.frames;
        self.entity.timeline.position -= subaction.frames;
    }

    /// Puts each list in a mask at its first op, with a stamp of 1.
    pub(super) fn restart_lists(&mut self, subaction: &Subaction, list_mask: u32) {
        for index in set_bits(list_mask) {
            let Some(list) = subaction.lists.get(index) else { break };
            let cursor = self.cursor_address(index);
            self.memory[cursor..cursor + CURSOR_WORDS].copy_from_slice(&[1, list.start]);
        }
    }

    /// Gives the address of a list's stamp. The next word is the op at which the list resumes.
    fn cursor_address(&self, list: usize) -> usize {
        self.class.layout.list_cursors + CURSOR_WORDS * list
    }

    /// Gives the frame on which a list is running, or will next run.
    pub(super) fn stamp(&self, list: usize) -> u32 {
        self.memory[self.cursor_address(list)]
    }

    /// Gives the index of the running list. A timer in a block is a fault.
    fn require_running_list(&self) -> ScriptResult<usize> {
        self.running_list.map(usize::from).ok_or(FaultCause::TimerOutsideList)
    }

    /// Runs a timer, which maps the list's stamp to the frame that it waits for. Gives whether the
    /// list is now suspended: if that frame is not in the future, the list carries on.
    #[inline(always)]
    pub(super) fn suspend_list(
        &mut self,
        resume_at: Pc,
        timer: impl FnOnce(i64) -> i64,
    ) -> ScriptResult<bool> {
        let cursor = self.cursor_address(self.require_running_list()?);
        let stamp = i64::from(self.memory[cursor]);
        let new_stamp = timer(stamp);
        let suspends = new_stamp > stamp;
        if suspends {
            // A running list's stamp is a frame, so adding any `int` to it fits in a word.
            self.memory[cursor] = new_stamp as u32;
            self.memory[cursor + 1] = resume_at;
        }
        Ok(suspends)
    }

    /// Suspends the running list until the next tick, and pulls the position back to its frame.
    pub(super) fn hold(&mut self, resume_at: Pc) -> ScriptResult {
        let list = self.require_running_list()?;
        let cursor = self.cursor_address(list);
        self.memory[cursor + 1] = resume_at;
        let timeline = &mut self.entity.timeline;
        timeline.holding_lists |= 1 << list;
        timeline.position = self.memory[cursor];
        timeline.fraction = 0;
        Ok(())
    }

    /// Gives the value of the `frame` builtin: a list's stamp or, in a block, the subaction's
    /// frame.
    pub(crate) fn frame(&self) -> u32 {
        match self.running_list {
            Some(list) => self.stamp(list.into()),
            None => self.subaction().map_or(0, |subaction| self.entity.timeline.frame(subaction)),
        }
    }

    /// Sets the playback speed, in frames a tick. A `pass` keeps the speed, so its skip cannot set
    /// it.
    pub(crate) fn set_speed(&mut self, speed: f32) {
        if self.mode != RunMode::SkipForPass && self.entity.timeline.subaction.is_some() {
            let speed = f64::from(speed).clamp(0.0, limits::PLAYBACK_SPEED.into());
            self.entity.timeline.speed = (speed * f64::from(SUBFRAMES)).round() as u32;
        }
    }
}
