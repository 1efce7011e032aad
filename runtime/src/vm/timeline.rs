//! A subaction's position, and the running of its lists frame by frame.

use super::execute::Stop;
use super::machine::Mode;
use super::{Cause, Machine, Pc, ScriptResult};
use crate::hitbox::set_bits;
use crate::limits;
use crate::program::{Subaction, SubactionIndex};

/// Positions and speeds count in these parts of a frame. It divides by every number up to 10, and
/// by 1,000, so the speeds that people write are exact and never drift.
const PARTS: u32 = 504_000;

/// The stamp of a list that has ended. No frame reaches it.
const ENDED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Timeline {
    pub(crate) subaction: Option<SubactionIndex>,
    /// The whole part of the position. Frames after `ran` and up to this one are due.
    pub(super) position: u32,
    /// The rest of the position, in [`PARTS`].
    pub(super) fraction: u32,
    /// In [`PARTS`] a tick.
    speed: u32,
    /// The last frame that every list has run.
    pub(crate) last_run_frame: u32,
    /// How many lists have had their turn on frame `ran + 1`. A `goto` can interrupt a frame.
    pub(super) turns: u8,
    /// A bit for each list that is at a `hold`.
    pub(super) holding: u32,
    /// Frame `ran + 1` ran on an earlier tick, and is open again only for the lists that held it.
    pub(super) asking_again: bool,
    /// The `pass` that a list has asked for, and where.
    pub(super) next: Option<(SubactionIndex, Pc)>,
    /// It has looped, and frame 1 has not yet ended.
    new_lap: bool,
    /// On this tick it moved, but reached no new frame.
    pub(crate) between_frames: bool,
    pub(crate) done: bool,
}

impl Timeline {
    /// At speed 1, with frame `from` due.
    pub(super) fn new(subaction: SubactionIndex, from: u32) -> Timeline {
        let subaction = Some(subaction);
        Timeline {
            subaction,
            position: from,
            speed: PARTS,
            last_run_frame: from - 1,
            ..Timeline::default()
        }
    }

    fn has_due_frames(&self) -> bool {
        self.last_run_frame < self.position && !self.done
    }

    /// The whole part of the position, at most the subaction's last frame.
    pub(crate) fn frame(&self, subaction: &Subaction) -> u32 {
        self.position.min(subaction.frames)
    }

    /// The position as a pose needs it. A subaction that does not loop rests on its last frame.
    pub(crate) fn fractional_frame(&self, subaction: &Subaction) -> f32 {
        let moment = self.position as f32 + self.fraction as f32 / PARTS as f32;
        if subaction.looping { moment } else { moment.min(subaction.frames as f32) }
    }
}

impl Machine<'_> {
    /// Phase 1 of a tick.
    #[inline(always)]
    pub(crate) fn advance_timeline(&mut self) -> ScriptResult {
        let timeline = &mut self.entity.timeline;
        if self.entity.entry.is_some() {
            self.run_entry_point()?;
        } else if timeline.has_due_frames() {
            // A hook made them due after the last hit test. They get this tick to themselves.
        } else if timeline.holding != 0 {
            // Only the lists that hold are still stamped with this frame, so only they run.
            timeline.holding = 0;
            timeline.last_run_frame -= 1;
            timeline.asking_again = true;
        } else if !timeline.done && timeline.speed == PARTS {
            timeline.position += 1;
        } else if !timeline.done {
            let parts = timeline.fraction + timeline.speed;
            timeline.position += parts / PARTS;
            timeline.fraction = parts % PARTS;
            timeline.between_frames = timeline.speed > 0 && parts < PARTS;
        }
        self.run_frames()
    }

    pub(crate) fn run_due_frames(&mut self) -> ScriptResult {
        self.run_frames()
    }

    /// Phase 1 has a copy of its own, since every entity comes here on every tick.
    #[inline(always)]
    fn run_frames(&mut self) -> ScriptResult {
        while self.entity.timeline.has_due_frames()
            && let Some(subaction) = self.subaction()
        {
            if self.entity.timeline.last_run_frame < subaction.frames {
                self.run_frame(subaction)?;
            } else {
                self.reach_end(subaction);
            }
        }
        Ok(())
    }

    /// Gives each list its turn on the next frame. It returns early after a `play` or a `goto`,
    /// since the subaction may then be another; if it is not, the next call takes up the frame.
    #[inline(always)]
    fn run_frame(&mut self, subaction: &Subaction) -> ScriptResult {
        let frame = self.entity.timeline.last_run_frame + 1;
        let cursors = self.cursor(0);
        for list in usize::from(self.entity.timeline.turns)..subaction.lists.len() {
            if self.memory[cursors + 2 * list] == frame {
                self.entity.timeline.turns = list as u8 + 1;
                match self.run_list(list)? {
                    Stop::End | Stop::Waiting => {}
                    Stop::Played => {
                        std::hint::cold_path();
                        return Ok(());
                    }
                    Stop::Goto => return self.change_action(),
                }
            }
        }

        let timeline = &mut self.entity.timeline;
        (timeline.last_run_frame, timeline.turns) = (frame, 0);
        (timeline.asking_again, timeline.between_frames) = (false, false);
        let hitboxes = &mut self.entity.hitboxes;
        hitboxes.must_test |= std::mem::take(&mut hitboxes.untested);
        if std::mem::take(&mut timeline.new_lap) {
            self.forget_closed_groups();
        }
        match self.entity.timeline.next.take() {
            Some((next, pc)) => self.pass(next).map_err(|cause| self.blame(cause, pc)),
            None => Ok(()),
        }
    }

    /// Runs a list to its next timer.
    #[inline(always)]
    pub(super) fn run_list(&mut self, list: usize) -> ScriptResult<Stop> {
        let cursor = self.cursor(list);
        let outer = self.list.replace(list as u8);
        let stop = self.execute(self.memory[cursor + 1]);
        self.list = outer;
        if matches!(stop, Ok(Stop::End | Stop::Goto)) {
            std::hint::cold_path();
            self.memory[cursor] = ENDED;
        }
        stop
    }

    /// Loops or finishes, if every frame has run and the position is past them.
    pub(super) fn reach_end(&mut self, subaction: &Subaction) {
        let Timeline { last_run_frame: ran, position, .. } = self.entity.timeline;
        if ran < subaction.frames || position <= subaction.frames {
            return;
        }
        if subaction.looping {
            self.start_lap(subaction, u32::MAX);
            self.entity.timeline.new_lap = true;
        } else {
            self.close_hitboxes(u16::MAX);
            let timeline = &mut self.entity.timeline;
            (timeline.last_run_frame, timeline.position) = (subaction.frames, subaction.frames + 1);
            (timeline.fraction, timeline.turns) = (0, 0);
            (timeline.asking_again, timeline.done) = (false, true);
        }
    }

    pub(super) fn start_lap(&mut self, subaction: &Subaction, lists: u32) {
        self.close_hitboxes(u16::MAX);
        self.reset_flags();
        self.start_lists(subaction, lists);
        self.entity.timeline.last_run_frame -= subaction.frames;
        self.entity.timeline.position -= subaction.frames;
    }

    /// Puts the lists in a mask at their beginnings.
    pub(super) fn start_lists(&mut self, subaction: &Subaction, lists: u32) {
        for (index, list) in set_bits(lists).map_while(|i| Some((i, subaction.lists.get(i)?))) {
            let cursor = self.cursor(index);
            self.memory[cursor..cursor + 2].copy_from_slice(&[1, list.start]);
        }
    }

    /// The address of a list's stamp. The next word is where it resumes.
    fn cursor(&self, list: usize) -> usize {
        self.class.layout.list_cursors + 2 * list
    }

    pub(super) fn stamp(&self, list: usize) -> u32 {
        self.memory[self.cursor(list)]
    }

    fn running_list(&self) -> ScriptResult<usize> {
        self.list.map(usize::from).ok_or(Cause::TimerOutsideList)
    }

    /// Runs a timer. False if the stamp would not move forward, so that the list carries on.
    #[inline(always)]
    pub(super) fn suspend(
        &mut self,
        resume: Pc,
        timer: impl FnOnce(i64) -> i64,
    ) -> ScriptResult<bool> {
        let cursor = self.cursor(self.running_list()?);
        let stamp = i64::from(self.memory[cursor]);
        let until = timer(stamp);
        if until > stamp {
            // A running list's stamp is a frame, so adding any `int` to it fits.
            (self.memory[cursor], self.memory[cursor + 1]) = (until as u32, resume);
        }
        Ok(until > stamp)
    }

    pub(super) fn hold(&mut self, again: Pc) -> ScriptResult {
        let list = self.running_list()?;
        let cursor = self.cursor(list);
        self.memory[cursor + 1] = again;
        let timeline = &mut self.entity.timeline;
        timeline.holding |= 1 << list;
        (timeline.position, timeline.fraction) = (self.memory[cursor], 0);
        Ok(())
    }

    /// What `frame` reads.
    pub(crate) fn frame(&self) -> u32 {
        match self.list {
            Some(list) => self.stamp(list.into()),
            None => self.subaction().map_or(0, |subaction| self.entity.timeline.frame(subaction)),
        }
    }

    /// A `pass` keeps the speed, so its skip may not set one.
    pub(crate) fn set_speed(&mut self, speed: f32) {
        if self.mode != Mode::SkipForPass && self.entity.timeline.subaction.is_some() {
            let speed = f64::from(speed).clamp(0.0, limits::PLAYBACK_SPEED.into());
            self.entity.timeline.speed = (speed * f64::from(PARTS)).round() as u32;
        }
    }
}
