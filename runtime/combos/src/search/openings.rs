//! Openings: the ways of landing each move on a victim who stands still.

use std::rc::Rc;

use passframe_runtime::Input;
use passframe_runtime::sandbox::TestStage;

use super::Situation;
use super::line::Line;
use super::task::{Task, group_by_move};
use crate::links::{Link, Rules};
use crate::tracker::MoveId;

/// How far in front of the attacker the victim is put, in pixels. A victim at less than 0 is behind it.
const DISTANCES: [f32; 7] = [16.0, 27.0, 42.0, 64.0, 100.0, -18.0, -36.0];
/// The most attempts at each move from each distance.
const ATTEMPTS: usize = 4;
/// The most openings that are kept for one move.
const OPENINGS_PER_MOVE: usize = 3;

/// The inputs that land a first move, or a grab and then a throw.
pub(super) struct Opening {
    pub(super) distance: f32,
    pub(super) inputs: Vec<Input>,
    /// The move that lands last.
    pub(super) starter: MoveId,
}

impl Task<'_> {
    /// Finds a few openings for each move, with the most promising first.
    pub(super) fn find_openings(&mut self, condition: usize) -> Vec<Opening> {
        let rules = Rules::new(0, ATTEMPTS);
        let mut lines = Vec::new();
        for (index, distance) in DISTANCES.into_iter().enumerate() {
            // Nobody can stand between the victim and the wall.
            if distance > 0.0 || self.search.conditions[condition].stage != TestStage::Wall {
                lines.extend(self.open_at(condition, index, &rules));
            }
        }
        let mut openings = Vec::new();
        for group in group_by_move(lines).into_values() {
            let best = choose_varied(group);
            if best[0].position.is_victim_held {
                let throws = self.extend(&best[0], &rules);
                for throws in group_by_move(throws).into_values() {
                    openings.extend(
                        (!throws[0].position.is_victim_held).then(|| to_opening(&throws[0])),
                    );
                }
            }
            openings.extend(best.iter().map(to_opening));
        }
        openings
    }

    /// Lists the first hits on a victim at one of the [`DISTANCES`]. Each line has that index as its opening.
    fn open_at(&mut self, condition: usize, index: usize, rules: &Rules) -> Vec<Rc<Line>> {
        let situation = Situation { condition, victim: 0, percent: 0 };
        let setup = self.search.setup(situation, DISTANCES[index]);
        let Some((_, mut state)) = self.search.matchup.start(&setup) else { return Vec::new() };
        let preparation = &self.search.conditions[condition].inputs;
        let mut next = state.clone();
        for &input in preparation {
            let tick = self.duel.step(&state, &mut next, input);
            std::mem::swap(&mut state, &mut next);
            if tick.has_hit || tick.is_over || self.is_out_of_work() {
                return Vec::new();
            }
        }
        let links = self.finder.find(&mut self.duel, &state, Input::default(), rules).links;
        let to_line = |link: Link| {
            let inputs = [preparation.as_slice(), &link.inputs].concat();
            Line::new(&self.duel, None, index, Link { inputs, ..link })
        };
        links.into_iter().map(to_line).collect()
    }
}

/// Chooses the most promising lines that hit from different positions, and prefers the quick and simple.
fn choose_varied(mut lines: Vec<Rc<Line>>) -> Vec<Rc<Line>> {
    const LEAST_DIFFERENCE: f32 = 7.0;
    const COST_PER_TICK: f32 = 0.15;
    let merit = |line: &Line| line.promise - line.own_inputs().len() as f32 * COST_PER_TICK;
    lines.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    let mut chosen: Vec<Rc<Line>> = Vec::new();
    for line in lines {
        let is_new =
            chosen.iter().all(|it| it.position.difference(line.position) >= LEAST_DIFFERENCE);
        if is_new && chosen.len() < OPENINGS_PER_MOVE {
            chosen.push(line);
        }
    }
    chosen
}

fn to_opening(line: &Rc<Line>) -> Opening {
    Opening { distance: DISTANCES[line.opening], inputs: line.all_inputs(), starter: line.step.id }
}
