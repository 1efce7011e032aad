//! One task of a search: a part that runs on one thread, with its own simulation and allowance of work.

use std::collections::BTreeMap;
use std::rc::Rc;

use passframe_runtime::Input;

use super::line::{Line, rank};
use super::{Search, Situation};
use crate::defence::Defence;
use crate::duel::{Duel, State};
use crate::links::{Link, LinkFinder, Rules};
use crate::tracker::MoveId;

/// A step is given up after this many times its width of lines have been tried.
const TRIES_PER_WIDTH: usize = 2;

/// How many lines are carried on from each step, when a route is followed.
const ROUTE_WIDTH: usize = 2;

pub(super) struct Task<'a> {
    pub(super) search: &'a Search<'a>,
    pub(super) duel: Duel,
    pub(super) finder: LinkFinder,
    pub(super) longest_combo: u32,
    /// What the victim could have done in a gap, the last time that this cost the attacker a link.
    pub(super) getaway: Option<&'static str>,
    /// The defences in the order of trying. One that has worked moves to the front of its list.
    defences: [Vec<Defence>; 2],
}

impl<'a> Task<'a> {
    pub(super) fn new(search: &'a Search<'a>, duel: Duel) -> Task<'a> {
        Task {
            search,
            duel,
            finder: LinkFinder::new(search.table.clone()),
            longest_combo: 0,
            getaway: None,
            defences: [Defence::SIMPLE.to_vec(), Defence::COMBINED.to_vec()],
        }
    }

    pub(super) fn is_out_of_work(&self) -> bool {
        self.duel.work_done() > self.search.effort.task_work
    }

    /// Plays an opening in a situation. Returns `None` if it does not land there.
    pub(super) fn open(&mut self, situation: Situation, index: usize) -> Option<Rc<Line>> {
        let opening = &self.search.openings[situation.condition][index];
        let (_, start) =
            self.search.matchup.start(&self.search.setup(situation, opening.distance))?;
        let mut line = None;
        let mut inputs = opening.inputs.as_slice();
        while !inputs.is_empty() {
            let state = line.as_ref().map_or(&start, |line: &Rc<Line>| &line.state);
            let link = self.play_link(state, inputs, 0)?;
            inputs = &inputs[link.inputs.len()..];
            line = Some(Line::new(&self.duel, line.as_ref(), index, link));
        }
        line
    }

    /// Lists the line of each opening that lands in a situation.
    pub(super) fn open_all(&mut self, situation: Situation) -> Vec<Rc<Line>> {
        let count = self.search.openings[situation.condition].len();
        (0..count).filter_map(|index| self.open(situation, index)).collect()
    }

    /// Plays inputs up to the first step that they land, unless the victim can get away from it.
    pub(super) fn play_link(
        &mut self,
        start: &State,
        inputs: &[Input],
        max_gap: u32,
    ) -> Option<Link> {
        let mut state = start.clone();
        let mut next = start.clone();
        for (index, &input) in inputs.iter().enumerate() {
            let tick = self.duel.step(&state, &mut next, input);
            std::mem::swap(&mut state, &mut next);
            if let Some(step) = tick.step {
                let inputs = inputs[..=index].to_vec();
                let is_true = step.gap == 0
                    || (step.gap <= max_gap
                        && self.duel.find_getaway(start, &inputs, step.gap).is_none());
                return is_true.then_some(Link { inputs, step, state });
            }
            if tick.is_over || state.tracker.gap > max_gap {
                break;
            }
        }
        None
    }

    /// Lists the lines that are one step longer than a line.
    pub(super) fn extend(&mut self, line: &Rc<Line>, rules: &Rules) -> Vec<Rc<Line>> {
        if self.is_out_of_work() {
            return Vec::new();
        }
        let found = self.finder.find(&mut self.duel, &line.state, line.press, rules);
        self.getaway = found.getaway.or(self.getaway);
        if !found.links.is_empty() {
            self.longest_combo = self.longest_combo.max(line.length + 1);
        }
        let to_line = |link| Line::new(&self.duel, Some(line), line.opening, link);
        found.links.into_iter().map(to_line).collect()
    }

    /// Extends lines in order until `width` of them have led to a line that `is_wanted`.
    pub(super) fn extend_best(
        &mut self,
        lines: &[Rc<Line>],
        width: usize,
        rules: &Rules,
        is_wanted: impl Fn(&Line) -> bool,
    ) -> Vec<Rc<Line>> {
        let mut longer = Vec::new();
        let mut successes = 0;
        for line in lines.iter().take(width * TRIES_PER_WIDTH + 1) {
            let mut children = self.extend(line, rules);
            children.retain(|child| is_wanted(child));
            successes += usize::from(!children.is_empty());
            longer.append(&mut children);
            if successes == width {
                break;
            }
        }
        longer
    }

    /// Lists lines that go on from `start` by the rest of a route, whose first steps are those of `start`.
    pub(super) fn follow_moves(
        &mut self,
        start: Rc<Line>,
        route: &[MoveId],
        max_gap: u32,
    ) -> Vec<Rc<Line>> {
        let first = start.length as usize;
        let mut lines = vec![start];
        for next in first..route.len() {
            // A projectile may have to land while the move after it is starting up.
            let moves = &route[next..route.len().min(next + 2)];
            let attempts = self.search.effort.attempts + 2;
            let rules = Rules { moves: Some(moves), ..Rules::new(max_gap, attempts) };
            self.getaway = None;
            lines =
                self.extend_best(&lines, ROUTE_WIDTH, &rules, |line| line.step.id == route[next]);
            rank(&mut lines);
            if lines.is_empty() {
                break;
            }
        }
        lines
    }

    /// Finds a defence against which `succeeds` is false, and names it. `succeeds` is given `start` with
    /// the victim set to defend.
    pub(super) fn find_escape(
        &mut self,
        start: &Rc<Line>,
        mut succeeds: impl FnMut(&mut Task, Rc<Line>) -> bool,
    ) -> Option<String> {
        for list in 0..self.defences.len() {
            for index in 0..self.defences[list].len() {
                let defence = self.defences[list][index];
                self.getaway = None;
                if !succeeds(self, start.with_defence(defence)) {
                    self.defences[list][..=index].rotate_right(1);
                    let then = self.getaway.map(|getaway| format!(", then {getaway}"));
                    return Some(format!("{}{}", defence.name(), then.unwrap_or_default()));
                }
            }
        }
        None
    }
}

/// Adds an escape to a list, unless the list has the same defence.
pub(super) fn note_escape(escapes: &mut Vec<String>, escape: String) {
    let defence_of = |escape: &str| escape.split(", then").next().map(str::to_owned);
    if escapes.iter().all(|other| defence_of(other) != defence_of(&escape)) {
        escapes.push(escape);
    }
}

/// Groups lines by their latest moves, with each group ranked.
pub(super) fn group_by_move(lines: Vec<Rc<Line>>) -> BTreeMap<MoveId, Vec<Rc<Line>>> {
    let mut groups = BTreeMap::<MoveId, Vec<Rc<Line>>>::new();
    for line in lines {
        groups.entry(line.step.id).or_default().push(line);
    }
    for group in groups.values_mut() {
        rank(group);
    }
    groups
}
