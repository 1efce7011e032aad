//! The whole search for one fighter, cut into tasks that can run on any number of threads.
//!
//! Every task is deterministic and stops by its own count of work, so the report is the same on any
//! machine. `openings` finds how to land each move, and the rest carry a `line` on from those in each
//! situation. `cycles` finds what could be loops, and `loops` judges those by trying to `sustain` them.
//! `combos` finds combos, and `routes` tests the best, as `comparison` does for two versions of a
//! fighter. `task` has what they share, and `effort` says how
//! hard they look.

mod combos;
mod comparison;
mod cycles;
mod effort;
mod line;
mod loops;
mod openings;
mod routes;
mod sustain;
mod task;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use passframe_frames::{FormSummaries, form_summaries};
use passframe_runtime::sandbox::{TestStage, WALL_X};
use passframe_runtime::{Input, Kind, well_known};

pub use comparison::{Changes, compare};
pub use effort::{DEFAULT_DEPTH, DEPTHS, QUICK_DEPTH};

use crate::defence::Defence;
use crate::matchup::{Matchup, Victim};
use crate::move_table::MoveTable;
use crate::report::{Combo, Demonstration, Loop, LoopKind, Placement, Report, SearchExtent, Setup};
use crate::tracker::MoveId;
use combos::Sighting;
use cycles::Suspect;
use effort::Effort;
use loops::Verdict;
use openings::Opening;
use task::Task;

/// The most forms and preparations that a fighter is searched with, besides as it starts.
const MAX_VARIANTS: usize = 6;
/// Cycles of this many steps or more are judged together, and with the carries that do not repeat.
const LAST_ROUND: usize = 4;
/// The most loops that are reported although a victim can escape them.
const MAX_ESCAPABLE_LOOPS: usize = 8;

/// Runs a search's tasks.
pub trait Workers {
    /// Calls `task` with each index below `count`, in any order, and returns the results in order of
    /// index. `stage` says what the tasks are for, as in `loops`.
    fn run<T: Send>(&self, stage: &str, count: usize, task: impl Fn(usize) -> T + Sync) -> Vec<T>;
}

/// Runs every task on the calling thread.
pub struct OneThread;

impl Workers for OneThread {
    fn run<T: Send>(&self, _: &str, count: usize, task: impl Fn(usize) -> T + Sync) -> Vec<T> {
        (0..count).map(task).collect()
    }
}

/// What a search looks for.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Everything,
    Combos,
    Loops,
}

/// How the attacker starts, and on what stage.
struct Condition {
    stage: TestStage,
    form: Kind,
    has_full_meter: bool,
    /// What the attacker does before its first attack.
    inputs: Vec<Input>,
    /// The meter or the inputs in words.
    description: Option<String>,
    /// Whether the attacker starts as it does in a match. Other conditions have only the first victim.
    is_usual: bool,
}

/// One condition, victim and percent. The first two are indices.
#[derive(Clone, Copy, PartialEq)]
struct Situation {
    condition: usize,
    victim: usize,
    percent: u32,
}

/// What the tasks of a search share.
struct Search<'a> {
    matchup: &'a Matchup,
    effort: Effort,
    table: Arc<MoveTable>,
    victims: Vec<Victim>,
    /// Half of the victim's width, in pixels.
    victim_radius: f32,
    conditions: Vec<Condition>,
    /// The openings of each condition.
    openings: Vec<Vec<Opening>>,
    extent: Mutex<SearchExtent>,
}

/// Searches for a fighter's combos and loops. A `depth` is one of [`DEPTHS`].
pub fn search(matchup: &Matchup, scope: Scope, depth: u8, workers: &impl Workers) -> Report {
    let search = Search::start(matchup, scope, depth, workers);
    let loops = search.find_loops(workers);
    let combos = search.find_combos(workers);

    let mut starters: Vec<_> = search.openings.iter().flatten().map(|it| it.starter).collect();
    starters.sort();
    starters.dedup();
    let extent = SearchExtent {
        depth: search.effort.depth,
        victims: search.victims.iter().map(|victim| victim.name.clone()).collect(),
        combo_percents: if scope == Scope::Loops {
            Vec::new()
        } else {
            search.effort.combo_percents.to_vec()
        },
        loop_percents: if scope == Scope::Combos {
            Vec::new()
        } else {
            search.effort.loop_percents.to_vec()
        },
        starters: starters.len(),
        ..search.extent.into_inner().expect("no task has panicked")
    };
    Report {
        fighter: matchup.program.kind_name(matchup.fighter).into(),
        combos,
        loops,
        search: extent,
    }
}

impl<'a> Search<'a> {
    /// Prepares a search, and finds its openings.
    fn start(matchup: &'a Matchup, scope: Scope, depth: u8, workers: &impl Workers) -> Search<'a> {
        let mut search = Search::new(matchup, scope, depth);
        let conditions: Vec<_> = (0..search.conditions.len()).collect();
        search.openings = search.run(
            workers,
            "starters",
            &conditions,
            |&it| it,
            |task, &it| task.find_openings(it),
        );
        search
    }

    fn new(matchup: &'a Matchup, scope: Scope, depth: u8) -> Search<'a> {
        let program = &matchup.program;
        let effort = Effort::of_depth(depth);
        let summaries = form_summaries(program, matchup.fighter);
        let mut victims = matchup.victims();
        victims.truncate(effort.victims);
        let size = program.starting_value(matchup.victim_kind(), "size").unwrap_or(&[0]);
        let stages: &[TestStage] = match scope {
            Scope::Everything => &[TestStage::Plain, TestStage::LongFloor, TestStage::Wall],
            Scope::Combos => &[TestStage::Plain],
            Scope::Loops => &[TestStage::LongFloor, TestStage::Wall],
        };
        Search {
            matchup,
            effort,
            table: Arc::new(MoveTable::new(program, &summaries)),
            victims,
            victim_radius: f32::from_bits(size[0]).abs().min(100.0) / 2.0,
            conditions: stages
                .iter()
                .flat_map(|&it| list_conditions(matchup, &summaries, it))
                .collect(),
            openings: Vec::new(),
            extent: Mutex::default(),
        }
    }

    /// Runs a task for each item, on the stage of the item's condition, and adds up how far they went.
    fn run<I: Sync, T: Send + Default>(
        &self,
        workers: &impl Workers,
        stage: &str,
        items: &[I],
        condition_of: impl Fn(&I) -> usize + Sync,
        work: impl Fn(&mut Task, &I) -> T + Sync,
    ) -> Vec<T> {
        workers.run(stage, items.len(), |index| {
            let item = &items[index];
            let situation = Situation { condition: condition_of(item), victim: 0, percent: 0 };
            let Some((duel, _)) = self.matchup.start(&self.setup(situation, 0.0)) else {
                return T::default();
            };
            let mut task = Task::new(self, duel);
            let result = work(&mut task, item);
            let mut extent = self.extent.lock().expect("no task has panicked");
            extent.positions += task.finder.searches;
            extent.ticks += task.duel.ticks_played;
            extent.longest_combo = extent.longest_combo.max(task.longest_combo);
            extent.parts += 1;
            extent.parts_cut_short += usize::from(task.is_out_of_work());
            result
        })
    }

    /// Lists the situations of the conditions whose stage `is_wanted`.
    fn situations(
        &self,
        percents: &[u32],
        is_wanted: impl Fn(TestStage) -> bool,
    ) -> Vec<Situation> {
        let mut situations = Vec::new();
        for (index, condition) in self.conditions.iter().enumerate() {
            let victim_count = if condition.is_usual { self.victims.len() } else { 1 };
            // Every other percent is enough for an unusual start.
            let stride = if condition.is_usual { 1 } else { 2 };
            for victim in (0..victim_count).filter(|_| is_wanted(condition.stage)) {
                let percents = percents.iter().step_by(stride);
                situations.extend(percents.map(|&percent| Situation {
                    condition: index,
                    victim,
                    percent,
                }));
            }
        }
        situations
    }

    fn find_loops(&self, workers: &impl Workers) -> Vec<Loop> {
        let mut searches = Vec::new();
        for situation in
            self.situations(self.effort.loop_percents, |stage| stage != TestStage::Plain)
        {
            let condition = &self.conditions[situation.condition];
            searches.push((situation, Defence::strongest(condition.stage == TestStage::Wall)));
            let is_first =
                situation.victim == 0 && situation.percent == self.effort.loop_percents[0];
            if condition.is_usual && is_first && self.effort.depth > QUICK_DEPTH {
                searches.push((situation, Defence::Nothing));
            }
        }
        let suspects = self.run(
            workers,
            "loops",
            &searches,
            |(situation, _)| situation.condition,
            |task, &(situation, defence)| task.find_suspects(situation, defence),
        );
        // Short cycles are judged first, so that a longer one which only pads one of them can be left out.
        let mut rounds = BTreeMap::<_, BTreeMap<_, Vec<Suspect>>>::new();
        for suspect in suspects.into_iter().flatten() {
            let length = if suspect.is_periodic { suspect.moves.len() } else { usize::MAX };
            let round = rounds.entry(length.min(LAST_ROUND)).or_default();
            round.entry((self.is_at_wall(&suspect), suspect.key())).or_default().push(suspect);
        }

        let mut loops: Vec<Loop> = Vec::new();
        let mut undecided = Vec::new();
        for round in rounds.into_values() {
            let mut groups: Vec<_> = round.into_values().collect();
            groups.retain(|group| {
                let names = self.names(&group[0].moves);
                let is_at_wall = self.is_at_wall(&group[0]);
                !loops.iter().any(|known| !known.escapable && known.explains(&names, is_at_wall))
            });
            let condition_of = |group: &Vec<Suspect>| group[0].situation.condition;
            let judged =
                self.run(workers, "escapes", &groups, condition_of, |task, it| task.judge(it));
            for (group, verdict) in groups.iter().zip(judged) {
                match verdict {
                    Verdict::Lasts(found) => loops.push(*found),
                    Verdict::Ends => {}
                    Verdict::Undecided => undecided.push(self.names(&group[0].moves)),
                }
            }
        }
        undecided.sort();
        undecided.dedup();
        self.extent.lock().expect("no task has panicked").undecided = undecided;
        select_loops(loops)
    }

    fn is_at_wall(&self, suspect: &Suspect) -> bool {
        self.conditions[suspect.situation.condition].stage == TestStage::Wall
    }

    fn find_combos(&self, workers: &impl Workers) -> Vec<Combo> {
        let situations =
            self.situations(self.effort.combo_percents, |stage| stage == TestStage::Plain);
        let sightings = self.run(
            workers,
            "combos",
            &situations,
            |it| it.condition,
            |task, &it| task.find_combos(it),
        );
        let mut starters = BTreeMap::<_, Vec<Sighting>>::new();
        for sighting in sightings.into_iter().flatten().filter(|it| self.is_worth_reporting(it)) {
            let condition = sighting.situation.condition;
            let starter = self.openings[condition][sighting.opening].starter;
            let order = self.table.moves.iter().position(|known| known.plays.contains(&starter));
            starters.entry((order, starter, condition)).or_default().push(sighting);
        }
        let groups: Vec<_> = starters.into_values().collect();
        let condition_of = |group: &Vec<Sighting>| group[0].situation.condition;
        let combos =
            self.run(workers, "percents", &groups, condition_of, |task, it| task.choose_combos(it));
        combos.into_iter().flatten().collect()
    }

    /// Whether a combo is a usual one, or else has a move that only its form or its preparation gives.
    fn is_worth_reporting(&self, sighting: &Sighting) -> bool {
        let condition_index = sighting.situation.condition;
        let condition = &self.conditions[condition_index];
        // A combo that starts with another form's move is listed once, under that form.
        let starter = self.openings[condition_index][sighting.opening].starter;
        if starter.kind != condition.form && !self.table.starting_with(starter).is_empty() {
            return false;
        }
        let is_special =
            |&id: &MoveId| self.table.is_exclusive(&self.matchup.program, self.matchup.fighter, id);
        condition.is_usual || sighting.route.iter().any(is_special)
    }

    /// Describes a situation with the victim at some distance in front of the attacker.
    fn setup(&self, situation: Situation, distance: f32) -> Setup {
        let program = &self.matchup.program;
        let condition = &self.conditions[situation.condition];
        let victim = &self.victims[situation.victim];
        let victim_x = match condition.stage {
            TestStage::Wall => (WALL_X - self.victim_radius - 1.0).floor(),
            _ => distance,
        };
        let mut attacker_variables = BTreeMap::new();
        if condition.has_full_meter {
            attacker_variables.insert(well_known::METER.to_owned(), 1.0);
        }
        let mut victim_variables = victim.variables.clone();
        victim_variables.insert("percent".to_owned(), situation.percent as f32);
        Setup {
            stage: condition.stage,
            attacker: Placement {
                entity: program.kind_name(condition.form).to_owned(),
                x: victim_x - distance,
                variables: attacker_variables,
            },
            victim: Placement {
                entity: program.kind_name(self.matchup.victim_kind()).to_owned(),
                x: victim_x,
                variables: victim_variables,
            },
            victim_name: victim.name.clone(),
            preparation: condition.description.clone(),
        }
    }

    fn demonstration(
        &self,
        situation: Situation,
        opening: usize,
        inputs: &[Input],
    ) -> Demonstration {
        let distance = self.openings[situation.condition][opening].distance;
        Demonstration::new(self.setup(situation, distance), inputs)
    }

    fn names(&self, moves: &[MoveId]) -> Vec<String> {
        moves.iter().map(|id| id.name(&self.matchup.program).to_owned()).collect()
    }
}

/// Lists how the attacker can start on a stage: as usual, in each other form, with a full meter, and after
/// each move that leaves it changed.
fn list_conditions(
    matchup: &Matchup,
    summaries: &FormSummaries,
    stage: TestStage,
) -> Vec<Condition> {
    let program = &matchup.program;
    let fighter = matchup.fighter;
    let variant = |description: String| Condition {
        stage,
        form: fighter,
        has_full_meter: false,
        inputs: Vec::new(),
        description: Some(description),
        is_usual: false,
    };
    let mut conditions =
        vec![Condition { description: None, is_usual: true, ..variant(String::new()) }];
    for &form in summaries.moves.keys().filter(|&&form| form != fighter) {
        conditions.push(Condition { form, ..variant(format!("as {}", program.kind_name(form))) });
    }
    if summaries.has_meter {
        conditions.push(Condition { has_full_meter: true, ..variant("with a full meter".into()) });
    }
    // A held move that changes a fighter with a meter is taken to fill that meter.
    for preparation in
        summaries.preparations.iter().filter(|it| !(it.is_held && summaries.has_meter))
    {
        let inputs = preparation.inputs.clone();
        conditions.push(Condition { inputs, ..variant(format!("after {}", preparation.name)) });
    }
    conditions.truncate(1 + MAX_VARIANTS);
    conditions
}

impl Loop {
    /// Whether a loop of other moves only adds to this one, and so needs the same mend.
    fn explains(&self, moves: &[String], is_at_wall: bool) -> bool {
        self.moves.iter().all(|name| moves.contains(name))
            && (is_at_wall || self.kind != LoopKind::Wall)
    }
}

/// Puts the loops that cannot be escaped first, and drops those that add little to the ones before.
fn select_loops(mut loops: Vec<Loop>) -> Vec<Loop> {
    loops.sort_by_key(|found| (found.escapable, found.moves.len(), found.kind == LoopKind::Wall));
    let mut selected: Vec<Loop> = Vec::new();
    for found in loops {
        let is_at_wall = found.kind == LoopKind::Wall;
        let is_known = selected.iter().any(|known| {
            let is_another_carry = known.kind == LoopKind::Carry && found.kind == LoopKind::Carry;
            known.explains(&found.moves, is_at_wall) || (is_another_carry && found.escapable)
        });
        let escapable_count = selected.iter().filter(|known| known.escapable).count();
        if !is_known && escapable_count < MAX_ESCAPABLE_LOOPS {
            selected.push(found);
        }
    }
    selected
}
