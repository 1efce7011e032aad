//! Finding, in one situation, the sequences of moves that could be loops.
//!
//! Ordinary combos end, because knockback grows and the victim steers away. So the search carries on a
//! few lines that end in each move, step after step, for as long as any lives. Whenever a line comes back
//! to a move in much the same position, the moves between are a *cycle*.
//!
//! The victim defends throughout, which soon ends all but the loops that matter. A shorter search against
//! a victim who does nothing finds the loops that a good player escapes.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Situation;
use super::line::{Line, rank};
use super::sustain::{CARRY_DISTANCE, Goal, MIN_LOOP_STEPS};
use super::task::{Task, group_by_move};
use crate::defence::Defence;
use crate::links::Rules;
use crate::tracker::{MAX_GAP, MoveId};

/// The most steps for which lines are carried on, which bounds the length of a cycle.
const MAX_STEPS: u32 = 40;
/// The most steps for which lines are carried on against a victim who does nothing.
const MAX_UNDEFENDED_STEPS: u32 = 3;
/// After this many steps, half as many lines are carried on.
const WIDE_STEPS: u32 = 3;
/// A line is dropped once more than this many of its steps have repeated a move, since its cycles have
/// been tried by then. One repeat leaves room for a cycle that has some move twice.
const MAX_REPEATS: usize = 1;
/// Two hits of a move are in much the same position if the fighters are within this many pixels of it.
const SAME_POSITION: f32 = 30.0;
/// How many times one cycle is tried from different lines.
const MAX_TRIES_PER_CYCLE: u32 = 3;
/// The most suspects that one situation gives.
const MAX_SUSPECTS: usize = 24;

/// Moves that could be a loop, and where they were seen.
#[derive(Clone)]
pub(super) struct Suspect {
    pub(super) situation: Situation,
    pub(super) opening: usize,
    /// The moves from the opening's up to the first of `moves`.
    pub(super) lead_in: Vec<MoveId>,
    /// One time round, or the whole of a carry that does not repeat.
    pub(super) moves: Vec<MoveId>,
    pub(super) is_periodic: bool,
    /// Whether the victim was defending. If not, the moves are not worth testing against every defence.
    pub(super) was_defended: bool,
}

impl Suspect {
    /// Returns the moves in a form that is the same wherever in the cycle it was entered.
    pub(super) fn key(&self) -> Vec<MoveId> {
        if self.is_periodic { least_rotation(&self.moves) } else { self.moves.clone() }
    }
}

/// The progress of the search in one situation.
struct Progress {
    situation: Situation,
    /// How often each cycle has been tried.
    tries: BTreeMap<Vec<MoveId>, u32>,
    suspects: Vec<Suspect>,
}

impl Progress {
    fn add(&mut self, entry: &Rc<Line>, moves: &[MoveId], is_periodic: bool) {
        self.suspects.push(Suspect {
            situation: self.situation,
            opening: entry.opening,
            lead_in: entry.route(),
            moves: moves.to_vec(),
            is_periodic,
            was_defended: entry.state.defender.defence != Defence::Nothing,
        });
    }
}

impl Task<'_> {
    pub(super) fn find_suspects(&mut self, situation: Situation, defence: Defence) -> Vec<Suspect> {
        let effort = &self.search.effort;
        let rules = Rules::new(MAX_GAP, effort.attempts);
        let openers = self.open_all(situation);
        let mut lines: Vec<_> = openers.iter().map(|line| line.with_defence(defence)).collect();
        let mut progress = Progress { situation, tries: BTreeMap::new(), suspects: Vec::new() };
        let max_steps = if defence == Defence::Nothing { MAX_UNDEFENDED_STEPS } else { MAX_STEPS };
        for step in 0..max_steps {
            let width =
                if step < WIDE_STEPS { effort.loop_width } else { effort.loop_width.div_ceil(2) };
            let mut longer = Vec::new();
            for group in group_by_move(lines).into_values() {
                longer.extend(self.extend_best(&order_for_variety(group), width, &rules, |_| true));
            }
            rank(&mut longer);
            longer.retain(|line| !self.ends_in_suspect(line, &mut progress));

            // The line that has come farthest may repeat moves, since a carry often does.
            let farthest = longer.iter().max_by(|a, b| travel(a).total_cmp(&travel(b))).cloned();
            longer.retain(|line| count_repeats(line) <= MAX_REPEATS);
            longer.extend(
                farthest.filter(|line| count_repeats(line) > MAX_REPEATS && is_travelling(line)),
            );
            if longer.is_empty() || progress.suspects.len() >= MAX_SUSPECTS {
                break;
            }
            lines = longer;
        }
        progress.suspects
    }

    /// Tries each cycle that a line has just been round. Returns whether the line needs no more search,
    /// because it ends in a suspect.
    fn ends_in_suspect(&mut self, line: &Rc<Line>, progress: &mut Progress) -> bool {
        let route = line.route();
        for entry in line.ancestry().skip(1) {
            if entry.step.id != line.step.id
                || entry.position.difference(line.position) > SAME_POSITION
            {
                continue;
            }
            let cycle = shortest_period(&route[entry.length as usize - 1..route.len() - 1]);
            let key = least_rotation(cycle);
            if progress.suspects.iter().any(|suspect| suspect.key() == key) {
                return true;
            }
            let try_count = progress.tries.entry(key).or_default();
            *try_count += 1;
            let goal = Goal { moves: cycle, is_in_order: true };
            if *try_count <= MAX_TRIES_PER_CYCLE && self.survives_more_damage(entry, line, goal) {
                progress.add(entry, cycle, true);
                return true;
            }
        }

        let first = line.ancestry().last().expect("a line is in its own ancestry");
        let has_carried = self.is_carry(first, line);
        if has_carried && progress.suspects.iter().all(|suspect| suspect.is_periodic) {
            progress.add(first, shortest_period(&route), false);
        }
        has_carried
    }
}

/// Orders one move's lines so that the first few differ in the move before, and include the one that has
/// travelled farthest. They must be ranked already.
fn order_for_variety(lines: Vec<Rc<Line>>) -> Vec<Rc<Line>> {
    let mut counts = BTreeMap::new();
    let mut turns = Vec::new();
    for line in lines {
        let previous_move = line.parent.as_ref().map(|parent| parent.step.id);
        let turn = counts.entry(previous_move).or_insert(0);
        turns.push((*turn, line));
        *turn += 1;
    }
    turns.sort_by_key(|&(turn, _)| turn);
    let mut lines: Vec<_> = turns.into_iter().map(|(_, line)| line).collect();

    let farthest =
        (0..lines.len()).max_by(|&a, &b| travel(&lines[a]).total_cmp(&travel(&lines[b])));
    if let Some(index) = farthest.filter(|&index| index > 1 && is_travelling(&lines[index])) {
        lines[1..=index].rotate_right(1);
    }
    lines
}

/// Counts the steps of a line whose move has come before in it.
fn count_repeats(line: &Rc<Line>) -> usize {
    let mut moves = line.route();
    moves.sort();
    moves.dedup();
    line.length as usize - moves.len()
}

/// Returns how far the attacker has come from the middle, where it starts.
fn travel(line: &Line) -> f32 {
    line.position.attacker.x.abs()
}

/// Whether a line is moving along fast enough to become a carry before it could be a loop.
fn is_travelling(line: &Line) -> bool {
    travel(line) / line.length as f32 > CARRY_DISTANCE / MIN_LOOP_STEPS as f32
}

/// Returns the shortest start of some moves that gives them all when it is repeated.
fn shortest_period(moves: &[MoveId]) -> &[MoveId] {
    let repeats = |period: &usize| moves.chunks(*period).all(|chunk| chunk == &moves[..*period]);
    &moves[..(1..moves.len()).find(repeats).unwrap_or(moves.len())]
}

fn least_rotation(moves: &[MoveId]) -> Vec<MoveId> {
    let rotations = (0..moves.len()).map(|start| [&moves[start..], &moves[..start]].concat());
    rotations.min().unwrap_or_default()
}
