//! The latest changes of a player's buttons, and the search for a command among them.
//!
//! The search goes backward, from the command's last step to its first, and takes the latest match
//! of each. That gives the quickest way in which the command was entered. Other inputs may lie
//! between the steps.

use super::{Button, Command, CommandStep, DIRECTION_BITS, mirror_bits};

/// The number of changes that are remembered. That is a press and a release for each step of the
/// longest command, and few players make more within one window.
const CAPACITY: usize = 32;

/// A run of ticks on which the same buttons were held.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Run {
    /// When the run began, by the controller's clock, which stops in hitlag.
    start_time: u32,
    bits: u16,
    /// The run's length up to 255, with hitlag counted, since a charge goes on through hitlag.
    ticks: u8,
    /// Which way the fighter faced as the run began.
    faces_left: bool,
}

/// The latest runs of input, with the newest first. So a higher index is an earlier run.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct History {
    runs: [Run; CAPACITY],
}

impl History {
    pub(super) fn record(&mut self, bits: u16, time: u32, faces_left: bool) {
        if self.runs[0].bits == bits {
            self.runs[0].ticks = self.runs[0].ticks.saturating_add(1);
        } else {
            self.runs.copy_within(..CAPACITY - 1, 1);
            self.runs[0] = Run { start_time: time, bits, ticks: 1, faces_left };
        }
    }

    /// Counts the changes of input since a button last went down.
    pub(super) fn changes_since(&self, button: Button) -> usize {
        let is_press = |pair: &[Run]| pair[0].bits & !pair[1].bits & button.bit() != 0;
        self.runs.windows(2).position(is_press).unwrap_or(CAPACITY)
    }

    /// Returns when a command was last finished toward the right, and toward the left.
    pub(super) fn finishing_times(&self, command: &Command) -> [Option<u32>; 2] {
        self.finishing_runs(command).map(|index| Some(self.runs[index?].start_time))
    }

    pub(super) fn is_finished_on_this_tick(&self, command: &Command) -> bool {
        self.runs[0].ticks == 1 && self.finishing_runs(command).contains(&Some(0))
    }

    fn finishing_runs(&self, command: &Command) -> [Option<usize>; 2] {
        [false, true].map(|toward_left| Search { runs: &self.runs, toward_left }.find(command))
    }
}

/// A search for a command that is entered toward one side.
struct Search<'h> {
    runs: &'h [Run; CAPACITY],
    toward_left: bool,
}

/// The runs through which one step was held.
#[derive(Clone, Copy)]
struct Match {
    earliest_run: usize,
    latest_run: usize,
}

impl Search<'_> {
    /// Returns the run that finished the command, if its last step's latest match did so.
    fn find(&self, command: &Command) -> Option<usize> {
        let last_step = command.last_step();
        let last_match = self.find_step(last_step, 0)?;
        let finishing_run = last_match.earliest_run;
        let mut later_step = last_step;
        let mut first_run = finishing_run;
        let mut start_run = finishing_run;
        for &step in command.steps.iter().rev().skip(1) {
            // A button may come on the same tick as the direction before it.
            let shares_a_tick = later_step.direction_bits() == 0 && step.action_bits() == 0;
            let found =
                self.find_step(step, if shares_a_tick { first_run } else { first_run + 1 })?;
            // A direction may have been held for any time, so the window starts as it is let go.
            // That would turn a long run and a tap into a double tap, which is the exception.
            let counts_from_release =
                step.charge > 0 || (step.action_bits() == 0 && step != later_step);
            start_run = if counts_from_release {
                found.latest_run.saturating_sub(1).max(first_run)
            } else {
                found.earliest_run
            };
            first_run = found.earliest_run;
            later_step = step;
        }
        let start_run = start_run.max(self.start_of_chord(last_step, finishing_run));
        let ticks = self.runs[finishing_run].start_time - self.runs[start_run].start_time;
        let is_right_side =
            command.either_side || self.runs[first_run].faces_left == self.toward_left;
        (is_right_side && ticks <= command.window).then_some(finishing_run)
    }

    /// Finds the latest time that a step was held, no later than the run `from`.
    fn find_step(&self, step: CommandStep, mut from: usize) -> Option<Match> {
        loop {
            let latest_run = (from..CAPACITY).find(|&index| self.holds(index, step))?;
            let end = (latest_run..CAPACITY).find(|&index| !self.holds(index, step));
            let end = end.unwrap_or(CAPACITY);
            let ticks: u32 =
                self.runs[latest_run..end].iter().map(|run| u32::from(run.ticks)).sum();
            if ticks >= step.charge {
                return Some(Match { earliest_run: end - 1, latest_run });
            }
            from = end;
        }
    }

    /// Whether a run holds a step. A direction must be exact, except that a diagonal also charges.
    fn holds(&self, index: usize, step: CommandStep) -> bool {
        let bits = self.runs[index].bits;
        let bits = if self.toward_left { mirror_bits(bits) } else { bits };
        let is_direction_right = step.direction_bits() == 0
            || step.charge > 0
            || bits & DIRECTION_BITS == step.direction_bits();
        bits & step.bits == step.bits && is_direction_right
    }

    /// Returns the run in which the first of a step's buttons went down, given a run that has all.
    fn start_of_chord(&self, step: CommandStep, whole_run: usize) -> usize {
        let mut start = whole_run;
        let mut held_throughout = step.action_bits();
        for index in whole_run + 1..CAPACITY {
            held_throughout &= self.runs[index].bits;
            if held_throughout == 0 {
                break;
            }
            start = index;
        }
        start
    }
}
