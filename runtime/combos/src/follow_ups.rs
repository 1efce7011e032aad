//! The search for one more hit, as a CPU player uses it in the middle of a match.

use std::sync::Arc;

use passframe_frames::FormSummaries;
use passframe_runtime::{Input, Simulation, World};

use crate::duel::{Duel, State};
use crate::links::{Link, LinkFinder, Rules};
use crate::move_table::MoveTable;
use crate::tracker::Tracker;

/// The most ticks for which the victim may be able to act before a hit. Few players react sooner.
const MAX_GAP: u32 = 3;
/// How many times each move is tried. A second try costs time in the middle of a frame, and wins no more matches.
const ATTEMPTS: usize = 1;

/// The most hits that are offered for one position, and after each throw. A CPU plays each again to score it.
const MAX_LINKS: usize = 7;
const MAX_LINKS_AFTER_THROW: usize = 2;

/// Finds the inputs with which one player can hit another who is stunned or held.
pub struct FollowUpFinder {
    duel: Duel,
    table: Arc<MoveTable>,
    finder: LinkFinder,
}

impl FollowUpFinder {
    /// `simulation` is the finder's own copy of the match, in which nobody may run out of stocks.
    pub fn new(simulation: Simulation, port: usize, summaries: &FormSummaries) -> FollowUpFinder {
        let program = simulation.program().clone();
        let table = Arc::new(MoveTable::new(&program, summaries));
        let mut duel = Duel::new(simulation);
        duel.attacker_port = port;
        FollowUpFinder { duel, finder: LinkFinder::new(table.clone()), table }
    }

    /// Returns the work of every search so far, in script instructions.
    pub fn work_done(&self) -> u64 {
        self.duel.simulation.work_done()
    }

    /// Lists ways to hit a victim before it can get away, as the input on each tick up to the hit. A throw is
    /// also listed with the best hits that can follow it. The other players press nothing.
    ///
    /// The search stops after `max_work` script instructions.
    pub fn find(&mut self, world: &World, victim_port: usize, max_work: u64) -> Vec<Vec<Input>> {
        self.duel.victim_port = victim_port;
        self.duel.work_limit = self.work_done() + max_work;
        let mut state = State::new(world.clone());
        state.tracker = Tracker::mid_combo(self.duel.attacker(&state));
        let is_holding = self.duel.victim(&state).held_by().is_some();
        let held = self.duel.simulation.input(world, self.duel.attacker_port);

        let mut routes = Vec::new();
        for link in self.find_links(&state, held) {
            let is_throw = is_holding && self.duel.victim(&link.state).held_by().is_none();
            if is_throw {
                let follow_ups = self.find_links(&link.state, Input::default());
                for next in follow_ups.into_iter().take(MAX_LINKS_AFTER_THROW) {
                    routes.push([&link.inputs[..], &next.inputs[..]].concat());
                }
            }
            routes.push(link.inputs);
        }
        if self.duel.is_out_of_work() {
            // What the finder has learned from ticks that were never played is wrong.
            self.finder = LinkFinder::new(self.table.clone());
        }
        routes
    }

    /// Finds the quickest link to each move, and lists those that do the most damage first.
    fn find_links(&mut self, state: &State, held: Input) -> Vec<Link> {
        let rules = Rules { allows_getaways: true, ..Rules::new(MAX_GAP, ATTEMPTS) };
        let mut links = self.finder.find(&mut self.duel, state, held, &rules).links;
        links.sort_by_key(|link| (link.step.id, link.inputs.len()));
        links.dedup_by_key(|link| link.step.id);
        let percent = |link: &Link| self.duel.victim(&link.state).percent();
        links.sort_by(|a, b| percent(b).total_cmp(&percent(a)));
        links.truncate(MAX_LINKS);
        links
    }
}
