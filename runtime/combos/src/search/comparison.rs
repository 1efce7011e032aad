//! Finding the combos and the loops that an edit has made or broken.
//!
//! A search reports only each starter's best few combos, and a small edit can change which those are. So
//! every route that either version reports is tested on both, in the same way.

use super::combos::Sighting;
use super::task::Task;
use super::{Scope, Search, Situation, Workers};
use crate::matchup::Matchup;
use crate::report::{Combo, Loop, LoopKind};
use crate::tracker::MoveId;

/// How two versions of a fighter differ in their combos and loops.
#[derive(Default)]
pub struct Changes {
    pub made_loops: Vec<Loop>,
    pub mended_loops: Vec<Loop>,
    pub made_combos: Vec<Combo>,
    pub broken_combos: Vec<Combo>,
    /// The combos that work at other percents, each as it was and as it is.
    pub moved_combos: Vec<(Combo, Combo)>,
}

/// Searches two versions of a fighter, and lists what differs.
pub fn compare(old: &Matchup, new: &Matchup, depth: u8, workers: &impl Workers) -> Changes {
    let searches =
        [old, new].map(|matchup| Search::start(matchup, Scope::Everything, depth, workers));
    let [old_loops, new_loops] = searches.each_ref().map(|search| search.find_loops(workers));
    let mut routes: Vec<Combo> = Vec::new();
    for combo in searches.iter().flat_map(|search| search.find_combos(workers)) {
        if routes.iter().all(|other| other.title() != combo.title() || other.ko != combo.ko) {
            routes.push(combo);
        }
    }

    let mut changes = Changes {
        made_loops: loops_missing_from(&old_loops, &new_loops),
        mended_loops: loops_missing_from(&new_loops, &old_loops),
        ..Changes::default()
    };
    let [old_combos, new_combos] =
        searches.each_ref().map(|search| search.retest(workers, &routes));
    for pair in old_combos.into_iter().zip(new_combos) {
        match pair {
            (None, Some(made)) => changes.made_combos.push(made),
            (Some(broken), None) => changes.broken_combos.push(broken),
            (Some(old), Some(new)) if old.percents != new.percents => {
                changes.moved_combos.push((old, new))
            }
            _ => {}
        }
    }
    changes
}

/// Lists those of `loops` that `others` lacks, or has only in a form that is less of a fault.
fn loops_missing_from(others: &[Loop], loops: &[Loop]) -> Vec<Loop> {
    let is_matched = |found: &Loop| {
        others.iter().any(|other| {
            let is_another_carry = other.kind == LoopKind::Carry && found.kind == LoopKind::Carry;
            let is_alike = other.explains(&found.moves, found.kind == LoopKind::Wall)
                || (is_another_carry && found.escapable);
            is_alike && (found.escapable || !other.escapable)
        })
    };
    loops.iter().filter(|found| !is_matched(found)).cloned().collect()
}

impl Search<'_> {
    /// Tests the route of each combo, which may have been found for another version of the fighter.
    fn retest(&self, workers: &impl Workers, combos: &[Combo]) -> Vec<Option<Combo>> {
        // The first condition is on the plain stage, as every combo is.
        self.run(workers, "changes", combos, |_| 0, |task, combo| task.retest(combo))
    }
}

impl Task<'_> {
    fn retest(&mut self, combo: &Combo) -> Option<Combo> {
        let search = self.search;
        let setup = &combo.demonstration.setup;
        let condition = search.conditions.iter().position(|condition| {
            condition.stage == setup.stage && condition.description == setup.preparation
        })?;
        let victim = search.victims.iter().position(|victim| victim.name == setup.victim_name)?;
        let form = search.conditions[condition].form;
        let to_id = |name: &String| MoveId::named(&search.matchup.program, form, name);
        let route: Vec<_> = combo.moves.iter().map(to_id).collect::<Option<_>>()?;

        let situation = Situation { condition, victim, percent: setup.percent() as u32 };
        for opener in self.open_all(situation) {
            let is_start = opener.step.id.name(&search.matchup.program) == combo.starter
                && route.starts_with(&opener.route());
            let sighting = Sighting {
                situation,
                opening: opener.opening,
                route: route.clone(),
                inputs: combo.demonstration.attacker_inputs().collect(),
                damage: combo.damage,
                is_knockout: combo.ko,
            };
            if is_start && let Some(tested) = self.test_combo(&sighting) {
                return Some(tested);
            }
        }
        None
    }
}
