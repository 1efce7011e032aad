//! Finding each starter's strongest combos and KO confirms in one situation, by a beam search.

use std::rc::Rc;

use passframe_runtime::Input;

use super::Situation;
use super::line::Line;
use super::task::{Task, group_by_move};
use crate::links::{Ending, Rules};
use crate::tracker::MoveId;

/// The most steps in a combo. Whatever goes on for longer is left to the search for loops.
const MAX_STEPS: u32 = 7;
/// What each tick to spare is worth when lines are compared, in percent of damage.
const SPARE_TICK_WORTH: f32 = 0.6;
/// More spare ticks than this are no better.
const ENOUGH_SPARE_TICKS: usize = 16;

/// A combo that has worked in one situation.
#[derive(Clone)]
pub(super) struct Sighting {
    pub(super) situation: Situation,
    pub(super) opening: usize,
    pub(super) route: Vec<MoveId>,
    pub(super) inputs: Vec<Input>,
    pub(super) damage: f32,
    pub(super) is_knockout: bool,
}

impl Sighting {
    pub(super) fn new(situation: Situation, line: &Rc<Line>, ending: Ending) -> Sighting {
        Sighting {
            situation,
            opening: line.opening,
            route: line.route(),
            inputs: line.all_inputs(),
            damage: ending.percent - situation.percent as f32,
            is_knockout: ending.is_knockout,
        }
    }
}

impl Task<'_> {
    pub(super) fn find_combos(&mut self, situation: Situation) -> Vec<Sighting> {
        let mut openers = self.open_all(situation);
        // A grab's combos are those of its throws, which are openings too.
        let has_throws = openers.iter().any(|line| line.length > 1);
        openers.retain(|line| !(line.position.is_victim_held && has_throws));
        let mut sightings = Vec::new();
        for lines in group_by_move(openers).into_values() {
            self.follow_starter(situation, lines, &mut sightings);
        }
        sightings
    }

    fn follow_starter(
        &mut self,
        situation: Situation,
        mut lines: Vec<Rc<Line>>,
        found: &mut Vec<Sighting>,
    ) {
        let effort = &self.search.effort;
        let rules = Rules::new(0, effort.attempts);
        while lines.first().is_some_and(|line| line.length < MAX_STEPS) {
            // A pummel adds nothing that mashing does not take away.
            let is_pummel = |line: &Line| {
                let was_held = line.parent.as_ref().is_some_and(|it| it.position.is_victim_held);
                was_held && line.position.is_victim_held
            };
            let longer =
                self.extend_best(&lines, effort.combo_width, &rules, |line| !is_pummel(line));

            let mut scored = Vec::new();
            for group in group_by_move(longer).into_values() {
                for line in group.into_iter().take(effort.combo_width.div_ceil(2)) {
                    let ending = self.finder.play_out(&mut self.duel, &line.state);
                    if line.move_count >= 2 && !line.position.is_victim_held {
                        found.push(Sighting::new(situation, &line, ending));
                    }
                    if ending.spare_ticks > 0 && !ending.is_knockout {
                        scored.push((score(&line, ending), line));
                    }
                }
            }
            scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
            lines = scored.into_iter().map(|(_, line)| line).collect();
        }
    }
}

/// Guesses what a line is worth, with what may yet follow it.
fn score(line: &Line, ending: Ending) -> f32 {
    let spare_ticks = ending.spare_ticks.min(ENOUGH_SPARE_TICKS) as f32;
    let offset = line.position.victim - line.position.attacker;
    ending.percent + SPARE_TICK_WORTH * spare_ticks - offset.length() / 20.0
}
