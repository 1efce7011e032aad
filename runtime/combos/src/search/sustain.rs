//! Keeping some moves going for long enough to count as a loop or a carry.

use std::rc::Rc;

use passframe_runtime::sandbox::LEDGE_X;

use super::line::Line;
use super::task::{Task, group_by_move};
use crate::links::Rules;
use crate::tracker::{MAX_GAP, MoveId};

/// A cycle is a loop once it has landed this many steps, or has done [`LOOP_DAMAGE`] in at least
/// [`MIN_LOOP_STEPS`]. Either way it must have gone round [`MIN_ROUNDS`] times. A string that growing
/// knockback ends before then is only a long combo.
const LOOP_STEPS: u32 = 40;
const LOOP_DAMAGE: f32 = 100.0;
pub(super) const MIN_LOOP_STEPS: u32 = 12;
const MIN_ROUNDS: u32 = 3;
/// A combo is a carry once it has taken both fighters this many pixels, which is four fifths of the test
/// stage, in at least [`MIN_CARRY_STEPS`] steps.
pub(super) const CARRY_DISTANCE: f32 = 1.6 * LEDGE_X;
const MIN_CARRY_STEPS: u32 = 4;

/// How many lines are carried on from each step, where one is not enough.
const WIDE: usize = 4;

/// The moves that the attacker must keep going.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    pub(super) moves: &'a [MoveId],
    /// Whether the moves must come in order, starting again after the last. If not, any will do.
    pub(super) is_in_order: bool,
}

impl Goal<'_> {
    /// Whether a line has gone on for long enough since `entry` to be a loop.
    pub(super) fn is_endless(&self, entry: &Line, line: &Line) -> bool {
        let steps = steps_since(entry, line);
        let least_steps = MIN_LOOP_STEPS.max(MIN_ROUNDS * self.moves.len() as u32);
        steps >= least_steps && (steps >= LOOP_STEPS || line.percent - entry.percent >= LOOP_DAMAGE)
    }
}

/// Counts the steps from `entry` to `line`, with both of them.
pub(super) fn steps_since(entry: &Line, line: &Line) -> u32 {
    line.length - entry.length + 1
}

impl Task<'_> {
    /// Whether a line has crossed a stage since `entry`. Carries are left to the stage with no wall.
    pub(super) fn is_carry(&self, entry: &Line, line: &Line) -> bool {
        let victim_travel = (line.position.victim.x - entry.position.victim.x).abs();
        let attacker_travel = (line.position.attacker.x - entry.position.attacker.x).abs();
        !self.duel.has_wall
            && steps_since(entry, line) >= MIN_CARRY_STEPS
            && victim_travel.min(attacker_travel) >= CARRY_DISTANCE
    }

    /// Whether a cycle still goes round with most of the damage that it would do as a loop. This rules out
    /// at once the many strings that growing knockback ends. `line` has just been round it from `entry`.
    pub(super) fn survives_more_damage(&mut self, entry: &Line, line: &Line, goal: Goal) -> bool {
        const SHARE_OF_DAMAGE: f32 = 0.9;
        /// A move that is repeated comes to do this share of its damage.
        const STALE_SHARE: f32 = 0.55;
        const LEAST_STEPS: usize = 4;
        const WIDTH: usize = 2;

        let steps = steps_since(entry, line);
        let damage_per_step = STALE_SHARE * (line.percent - entry.percent) / (steps - 1) as f32;
        let damage = SHARE_OF_DAMAGE * LOOP_DAMAGE.min(damage_per_step * LOOP_STEPS as f32);
        let mut state = line.state.clone();
        let victim_port = self.duel.victim_port;
        self.duel.simulation.set_percent(&mut state.world, victim_port, entry.percent + damage);

        let mut lines = vec![line.with_state(state)];
        // The latest hit has had its knockback already, so a round takes one step more.
        for step in 0..LEAST_STEPS.max(goal.moves.len() + 1) {
            lines = self.next_lines(&lines, steps as usize + step, WIDTH, goal);
        }
        !lines.is_empty()
    }

    /// Goes on from the first step of a goal until it is a loop or a carry. One line at a time is enough
    /// for most steps. Where that fails, the search backs up a few steps and takes them again with several.
    pub(super) fn sustain(&mut self, entry: &Rc<Line>, goal: Goal) -> Option<Rc<Line>> {
        const BACKED_UP_STEPS: usize = 4;
        const STEPS_PAST_FAILURE: usize = 2;
        let mut history = vec![vec![entry.clone()]];
        let mut wide_until = 0;
        loop {
            let lines = history.last().expect("the entry is never dropped");
            let is_met =
                |line: &&Rc<Line>| goal.is_endless(entry, line) || self.is_carry(entry, line);
            if let Some(end) = lines.iter().find(is_met) {
                return Some(end.clone());
            }
            let is_wide = history.len() < wide_until;
            let longer =
                self.next_lines(lines, history.len(), if is_wide { WIDE } else { 1 }, goal);
            if !longer.is_empty() {
                history.push(longer);
            } else if is_wide {
                return None;
            } else {
                wide_until = history.len() + STEPS_PAST_FAILURE;
                history.truncate(history.len().saturating_sub(BACKED_UP_STEPS).max(1));
            }
        }
    }

    /// Lengthens a carry into a loop, if its cycle goes on for long enough.
    pub(super) fn lengthen(&mut self, entry: &Line, carry: Rc<Line>, goal: Goal) -> Rc<Line> {
        let mut lines = vec![carry.clone()];
        while let Some(line) = lines.first() {
            if goal.is_endless(entry, line) {
                return line.clone();
            }
            lines = self.next_lines(&lines, steps_since(entry, line) as usize, 1, goal);
        }
        carry
    }

    /// Takes lines that have landed some steps of a goal one step further.
    fn next_lines(
        &mut self,
        lines: &[Rc<Line>],
        steps: usize,
        width: usize,
        goal: Goal,
    ) -> Vec<Rc<Line>> {
        let period = goal.moves.len();
        let wanted = goal.moves[steps % period];
        self.getaway = None;
        if width == 1
            && let Some(line) = lines.first()
            && let Some(longer) = self.repeat_link(line, period)
            && goal.moves.contains(&longer.step.id)
        {
            return vec![longer];
        }
        let attempts = self.search.effort.attempts + 2 * width;
        let rules = Rules { moves: Some(goal.moves), ..Rules::new(MAX_GAP, attempts) };
        let is_wanted = |line: &Line| !goal.is_in_order || line.step.id == wanted;
        let longer = self.extend_best(lines, width, &rules, is_wanted);

        // The moves take turns, starting with the one that is next in the cycle.
        let mut turns = Vec::new();
        for (id, group) in group_by_move(longer) {
            for (turn, line) in spread_out(group).into_iter().enumerate() {
                turns.push(((turn, id != wanted), line));
            }
        }
        turns.sort_by_key(|&(order, _)| order);
        turns.into_iter().map(|(_, line)| line).collect()
    }

    /// Plays the inputs of one time round ago again, if they land the same move in the same position.
    fn repeat_link(&mut self, line: &Rc<Line>, period: usize) -> Option<Rc<Line>> {
        const SAME_POSITION: f32 = 1.5;
        let model = line.ancestry().nth(period - 1).filter(|model| model.parent.is_some())?;
        let link = self.play_link(&line.state, model.own_inputs(), MAX_GAP)?;
        let longer = Line::new(&self.duel, Some(line), line.opening, link);
        let is_same = longer.step.id == model.step.id
            && longer.position.difference(model.position) < SAME_POSITION;
        is_same.then_some(longer)
    }
}

/// Orders ranked lines so that each, after the best, is the least like those before it.
fn spread_out(mut lines: Vec<Rc<Line>>) -> Vec<Rc<Line>> {
    /// Lines that are this far apart, in pixels, are as unlike as they need to be.
    const FAR_ENOUGH: f32 = 6.0;
    for next in 1..lines.len() {
        let (chosen, rest) = lines.split_at_mut(next);
        let likeness = |line: &Rc<Line>| {
            let differences = chosen.iter().map(|other| other.position.difference(line.position));
            -differences.fold(FAR_ENOUGH, f32::min)
        };
        let best =
            (0..rest.len()).min_by(|&a, &b| likeness(&rest[a]).total_cmp(&likeness(&rest[b])));
        rest[..=best.unwrap_or(0)].rotate_right(1);
    }
    lines
}
