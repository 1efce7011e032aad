//! Finding a fighter's moves by playing them.
//!
//! The standard slots are pressed first. From then on the scripts lead the way: the engine reports
//! which inputs they ask about on each tick, and each of those is tried there. A try that reaches a
//! subaction which no known move plays has found a move, and that move is explored in its turn.
//!
//! `openers` finds the moves that start from a stance, `holds` what a held button leads to,
//! `follow_ups` what other inputs during a move lead to, and `contacts` what landing, hitting and
//! being hit lead to. `preparations` finds the moves that need something done first. `survey` plays
//! one try, and `unreached` lists what was never found.

mod contacts;
mod follow_ups;
mod holds;
mod openers;
mod preparations;
mod survey;
mod unreached;

use std::collections::BTreeSet;
use std::sync::Arc;

use passframe_runtime::bytecode::DocTopic;
use passframe_runtime::{Fault, Input, Kind, Program};

use crate::harness::{Harness, MoveStart};
use crate::one_line;
use crate::slots::Stance;
use crate::summary::{MoveSummary, Preparation, Trigger};
use crate::whiff::Whiff;
use follow_ups::FollowUps;
pub(crate) use preparations::has_meter;
use unreached::Candidate;

/// The most moves that are listed for one form. A bundled fighter has under 40.
const MAX_MOVES: usize = 200;
/// The work of setting up the sandboxes for one form, in instructions.
const SETUP_WORK: u64 = 2_000_000;

/// The work at which parts of an exploration stop, in instructions.
#[derive(Clone, Copy)]
pub(crate) struct WorkLimits {
    /// The limit for playing the standard slots of every form.
    pub(crate) slots: u64,
    /// The limit for everything.
    pub(crate) total: u64,
}

/// All that has been found out about a fighter.
pub(crate) struct Exploration {
    /// The fighter itself, and then each form that it can take.
    pub(crate) forms: Vec<Form>,
    /// The first fault in a move that would have been listed.
    pub(crate) fault: Option<Box<Fault>>,
    pub(crate) has_every_slot: bool,
}

/// The moves of one form, in the order of a move list.
pub(crate) struct Form {
    pub(crate) kind: Kind,
    pub(crate) moves: Vec<FoundMove>,
    pub(crate) preparations: Vec<Preparation>,
    /// Every subaction that any try has played, with the kind of the entity that played it.
    reached: BTreeSet<(Kind, String)>,
}

/// A move, with what is needed to play it again.
pub(crate) struct FoundMove {
    pub(crate) summary: MoveSummary,
    pub(crate) tapped: Performance,
    pub(crate) charged: Option<Performance>,
    /// The inputs that come before the move's stance, if another move must be used first.
    pub(crate) preparation: Vec<Input>,
    /// The index of the move that this one is listed under.
    parent: Option<usize>,
}

/// One way of doing a move, and what it does when it misses.
pub(crate) struct Performance {
    pub(crate) start: MoveStart,
    pub(crate) whiff: Whiff,
}

/// How a move has been reached.
#[derive(Clone)]
struct Route {
    /// What a player presses, in words.
    input: String,
    trigger: Trigger,
    /// The inputs of the command that is the last thing pressed, if a command is.
    command: Vec<Input>,
    /// The state from which the inputs start.
    stance: Stance,
    /// The index of the move that this one comes out of, or is a version of.
    parent: Option<usize>,
    /// The inputs that come before the stance. They are empty for a move that needs only meter.
    preparation: Option<Vec<Input>>,
}

/// The search for one form's moves.
struct Explorer<'a> {
    program: &'a Program,
    harness: Harness,
    form: Form,
    /// The subactions that the listed moves play.
    listed_subactions: BTreeSet<String>,
    /// The moveset's subactions that could be moves of their own.
    candidates: Vec<Candidate>,
    /// How many of the listed moves have been through [`Self::explore_new_moves`].
    explored_moves: usize,
    fault: Option<Box<Fault>>,
    /// The harness's total of work at which the search stops.
    work_limit: u64,
    /// The name of a move at which the search stops.
    wanted: Option<&'a str>,
}

/// Finds the moves of a fighter and of its other forms. With a `wanted` move, which is named as frame
/// data names it, the search stops as soon as that is found.
pub(crate) fn explore(
    program: &Arc<Program>,
    fighter: Kind,
    limits: WorkLimits,
    wanted: Option<&str>,
) -> Exploration {
    let mut exploration = Exploration { forms: Vec::new(), fault: None, has_every_slot: true };
    let other_forms = program.forms_of(fighter).into_iter().filter(|&form| form != fighter);
    let mut explorers = Vec::new();
    let mut work = 0;
    for kind in std::iter::once(fighter).chain(other_forms) {
        let prefix = form_prefix(program, fighter, kind);
        let wanted_here = wanted.and_then(|name| name.strip_prefix(&prefix));
        if wanted.is_some() && wanted_here.is_none_or(|name| name.contains('.')) {
            continue;
        }
        work += SETUP_WORK;
        if work > limits.slots {
            break;
        }
        match Explorer::new(program, kind, wanted_here) {
            Ok(mut explorer) => {
                work += explorer.run_within(limits.slots - work, Explorer::add_slots);
                explorers.push(explorer);
            }
            Err(fault) => _ = exploration.fault.get_or_insert(fault),
        }
    }
    exploration.has_every_slot = work <= limits.slots;

    for mut explorer in explorers {
        work += explorer.run_within(limits.total.saturating_sub(work), Explorer::add_other_moves);
        exploration.fault = exploration.fault.or(explorer.fault);
        explorer.form.sort_moves();
        exploration.forms.push(explorer.form);
    }
    exploration
}

/// Returns what comes before the names of a form's moves, which is nothing for the fighter itself.
pub(crate) fn form_prefix(program: &Program, fighter: Kind, form: Kind) -> String {
    if form == fighter { String::new() } else { format!("{}.", program.kind_name(form)) }
}

impl<'a> Explorer<'a> {
    fn new(
        program: &'a Arc<Program>,
        kind: Kind,
        wanted: Option<&'a str>,
    ) -> Result<Explorer<'a>, Box<Fault>> {
        Ok(Explorer {
            program,
            harness: Harness::new(program, kind)?,
            form: Form {
                kind,
                moves: Vec::new(),
                preparations: Vec::new(),
                reached: BTreeSet::new(),
            },
            listed_subactions: BTreeSet::new(),
            candidates: Candidate::list(program, kind),
            explored_moves: 0,
            fault: None,
            work_limit: 0,
            wanted,
        })
    }

    /// Runs one part of the search with an allowance of work, and returns the work that it did.
    fn run_within(&mut self, allowance: u64, part: fn(&mut Self)) -> u64 {
        let work_before = self.harness.tall.work_done();
        self.work_limit = work_before.saturating_add(allowance);
        part(self);
        self.harness.tall.work_done() - work_before
    }

    fn should_stop(&self) -> bool {
        self.harness.tall.work_done() > self.work_limit
            || self.form.moves.len() >= MAX_MOVES
            || self.wanted.is_some_and(|name| self.index_of(name).is_some())
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.form.moves.iter().position(|found| found.summary.name == name)
    }

    /// Finds every move that is in no standard slot. Those that start from a stance come first, so that
    /// a cancel into one of them is not taken for a move of its own.
    fn add_other_moves(&mut self) {
        let base = self.harness.initial_state.clone();
        let unlisted_versions = self.add_openers(&base, None);
        self.explore_new_moves();
        self.add_prepared_moves();
        self.explore_new_moves();

        // The remaining tries cost the most, and can only find a subaction that is still missing. That is
        // most often a special's, and the specials are late in the list.
        for (start, route) in unlisted_versions {
            if self.is_missing_subactions() {
                self.add_follow_ups(&start, &route, FollowUps::Any);
                self.add_landings(&start, &route);
            }
        }
        let mut unsearched: Vec<usize> = Vec::new();
        let mut queued = 0;
        while self.is_missing_subactions() && !self.should_stop() {
            self.explore_new_moves();
            unsearched.extend(queued..self.form.moves.len());
            queued = self.form.moves.len();
            let Some(index) = unsearched.pop() else { break };
            let start = self.form.moves[index].tapped.start.clone();
            let route = self.route_from(index);
            self.add_follow_ups(&start, &route, FollowUps::Any);
            self.add_landings(&start, &route);
            self.add_moves_on_hit(index, &route);
        }
        self.explore_new_moves();
    }

    /// Finds the charges, counters and plain follow-ups of each move that has not had that done.
    fn explore_new_moves(&mut self) {
        while self.explored_moves < self.form.moves.len() && !self.should_stop() {
            let index = self.explored_moves;
            let start = self.form.moves[index].tapped.start.clone();
            let route = self.route_from(index);
            self.add_holds(index, &route);
            self.add_follow_ups(&start, &route, FollowUps::BeforeActionable);
            self.add_counters(index, &route);
            self.explored_moves += 1;
        }
    }

    /// Returns the route of a listed move, with that move as the parent of whatever is found from it.
    fn route_from(&self, index: usize) -> Route {
        let FoundMove { summary, preparation, .. } = &self.form.moves[index];
        Route {
            input: summary.input.clone(),
            trigger: summary.trigger,
            command: summary.command.clone(),
            stance: summary.stance,
            parent: Some(index),
            preparation: summary.needs_preparation.then(|| preparation.clone()),
        }
    }

    /// Records a move as it misses. A fault is kept for the report.
    fn perform(&mut self, start: MoveStart) -> Option<Performance> {
        match Whiff::record(&mut self.harness.tall, &start) {
            Ok(whiff) => {
                let whiff = whiff?;
                let own = whiff.subactions.iter().map(|name| (self.form.kind, name.clone()));
                self.form.reached.extend(own.chain(whiff.spawned_subactions.iter().cloned()));
                Some(Performance { start, whiff })
            }
            Err(fault) => {
                self.fault.get_or_insert(fault);
                None
            }
        }
    }

    /// Lists a move under the name of a new subaction that it plays, unless it is only another look for
    /// a listed move.
    fn add_new_move(&mut self, subaction: String, start: MoveStart, route: Route) {
        let Some(performance) = self.perform(start) else { return };
        let is_name_taken = self.index_of(&subaction).is_some();
        if is_name_taken || self.is_another_look(&subaction, &performance.whiff) {
            self.listed_subactions.insert(subaction);
        } else {
            self.add_move(subaction, performance, route);
        }
    }

    /// Whether a subaction shares a script with a listed move, and hits just as that move does.
    fn is_another_look(&self, subaction: &str, whiff: &Whiff) -> bool {
        let lists = self.program.subaction_lists(self.form.kind, subaction);
        let shares_a_list = |other: &String| {
            let other_lists = self.program.subaction_lists(self.form.kind, other);
            other_lists.iter().any(|list| lists.contains(list))
        };
        self.form.moves.iter().map(|found| &found.tapped.whiff).any(|other| {
            other.hitboxes.listing == whiff.hitboxes.listing
                && other.subactions.iter().any(shares_a_list)
        })
    }

    fn add_move(&mut self, name: String, tapped: Performance, route: Route) {
        self.listed_subactions.extend(tapped.whiff.subactions.iter().cloned());
        self.form.moves.push(FoundMove {
            summary: self.summarize(name, &tapped, &route),
            tapped,
            charged: None,
            parent: route.parent,
            preparation: route.preparation.unwrap_or_default(),
        });
    }

    fn summarize(&self, name: String, performance: &Performance, route: &Route) -> MoveSummary {
        let Performance { start, whiff } = performance;
        let is_version = matches!(route.trigger, Trigger::Press | Trigger::Command);
        let followed = route.parent.filter(|_| !is_version);
        let has_hint = |name: &String| self.program.has_cpu_hint(self.form.kind, name);
        MoveSummary {
            input: route.input.clone(),
            description: self.describe(&name, whiff),
            trigger: route.trigger,
            follows: followed.map(|index| self.form.moves[index].summary.name.clone()),
            needs_preparation: route.preparation.is_some(),
            stance: route.stance,
            lead_in: start.lead_in.clone(),
            command: route.command.clone(),
            inputs: start.inputs.clone(),
            subaction: whiff.main_subaction(&name),
            subactions: whiff.subactions.clone(),
            first_actionable: whiff.first_actionable,
            coverage: whiff.hitboxes.coverage(),
            areas: whiff.hitboxes.areas.clone(),
            strength: whiff.hitboxes.strength,
            charged: None,
            counter: Vec::new(),
            has_cpu_hint: whiff.subactions.iter().any(has_hint),
            name,
        }
    }

    /// Finds a move's doc comment, on its subaction or, for a special, on its action.
    fn describe(&self, name: &str, whiff: &Whiff) -> Option<String> {
        let mut topics = Vec::new();
        if let Some(subaction) = whiff.main_subaction(name) {
            topics.push(DocTopic::Subaction(subaction));
        }
        // Other actions are shared by many moves, so their comments say nothing of this one.
        if name.ends_with("Special") && whiff.action.as_deref() == Some(name) {
            topics.push(DocTopic::Action(name.to_owned()));
        }
        self.program.doc(self.form.kind, &topics).map(one_line)
    }
}

impl Form {
    /// Puts each move after the one that it was found from. Parents' indices mean nothing after this.
    fn sort_moves(&mut self) {
        // A move's path is the indices of its ancestors and then its own. A parent is always listed first.
        let mut paths: Vec<Vec<usize>> = Vec::new();
        for (index, found) in self.moves.iter().enumerate() {
            let mut path = found.parent.map(|parent| paths[parent].clone()).unwrap_or_default();
            path.push(index);
            paths.push(path);
        }
        let mut moves: Vec<_> = paths.into_iter().zip(self.moves.drain(..)).collect();
        moves.sort_by(|(a, _), (b, _)| a.cmp(b));
        self.moves = moves.into_iter().map(|(_, found)| found).collect();
    }
}
