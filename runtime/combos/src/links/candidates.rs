//! Listing the attacks that could be pressed along the paths, and choosing which to simulate.

use std::collections::BTreeMap;

use passframe_frames::{Stance, Trigger};
use passframe_runtime::{Input, Kind};

use super::aiming::{Aim, Start, aim};
use super::menu::Choice;
use super::path::Path;
use super::{GOOD_SPACING, LinkFinder, Rules};
use crate::duel::Duel;
use crate::move_table::KnownMove;
use crate::tracker::MoveId;

/// An attack to try on some tick of some path.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) path_index: usize,
    pub(super) tick: usize,
    /// The input of the move's first frame.
    pub(super) press: Input,
    pub(super) faces_left: bool,
    /// The move's index in the table, if the table has it.
    pub(super) move_index: Option<usize>,
    /// Whether the move's command must be entered before the press.
    pub(super) is_command: bool,
    /// `None` if the frame data cannot say whether the attack would land.
    aim: Option<Aim>,
}

/// The candidates for each move, by its first subaction and its index in the table.
pub(super) type Candidates = BTreeMap<(MoveId, Option<usize>), Vec<Candidate>>;

impl LinkFinder {
    /// Adds the attacks that could land from a path. On a path with no movement, each attack is also
    /// added at its first chance whatever its frame data says, since it may home in or have changed.
    pub(super) fn add_candidates(
        &mut self,
        duel: &mut Duel,
        path_index: usize,
        path: &Path,
        rules: &Rules,
        is_still: bool,
        candidates: &mut Candidates,
    ) {
        let mut seen = Vec::new();
        for tick in path.branch_tick..path.frames.len() {
            let frame = &path.frames[tick];
            if frame.tick.queries.is_empty() {
                continue;
            }
            let state = self.paths.before(frame);
            let choices = self.menus.choices(duel, state, frame);
            let attacker = duel.attacker(state);
            let facing = attacker.facing();
            let mut start = Start {
                tick,
                feet: attacker.position(),
                speed: attacker.velocity().x,
                facing,
                is_grounded: attacker.on_ground(),
                first_frame: 1,
            };

            let mut offers = Vec::new();
            for choice in choices.iter() {
                self.add_offers(choice, start.is_grounded, &mut offers);
            }
            if frame.tick.queries.commands {
                self.add_command_offers(attacker.kind(), facing, start.is_grounded, &mut offers);
            }
            for Offer { choice, id, move_index, is_command } in offers {
                let known = move_index.map(|index| &self.table.moves[index]);
                if !rules.allows_any(known.map_or(&[id], |known| &known.plays)) {
                    continue;
                }
                start.facing = if choice.turns_round { -facing } else { facing };
                start.first_frame = choice.first_frame;
                let aim = known.and_then(|known| aim(known, &start, &path.frames));
                let faces_victim =
                    (frame.victim_bounds.centre().x - start.feet.x) * start.facing >= 0.0;
                let lead_ticks =
                    known.filter(|_| is_command).map_or(0, |it| command_steps(it).len());
                let key = (id, move_index, choice.turns_round);
                let is_first_chance = is_still
                    && (faces_victim || !choice.turns_round)
                    && (tick >= lead_ticks || tick + 1 == path.frames.len())
                    && !seen.contains(&key);
                if is_first_chance {
                    seen.push(key);
                }
                if aim.is_some() || is_first_chance {
                    candidates.entry((id, move_index)).or_default().push(Candidate {
                        path_index,
                        tick,
                        press: choice.input,
                        faces_left: start.facing < 0.0,
                        move_index,
                        is_command,
                        aim,
                    });
                }
            }
        }
    }

    /// Adds the attacks that a choice starts: the tapped move, and each version for which it is held.
    fn add_offers(&self, choice: &Choice, is_grounded: bool, offers: &mut Vec<Offer>) {
        let Some(id) = choice.starts else { return };
        let indices = self.table.starting_with(id);
        let offer = |move_index| Offer { choice: *choice, id, move_index, is_command: false };
        if indices.is_empty() && self.table.is_original(id) {
            offers.push(offer(None));
        }
        // A move that differs in the air is in the table twice.
        let suits_footing = |&index: &usize| self.table.moves[index].is_airborne() != is_grounded;
        let has_suitable = indices.iter().any(suits_footing);
        for index in indices {
            let can_hit = self.table.moves[*index].summary.strength.radius > 0.0
                || self.table.moves[*index].summary.stance == Stance::Holding;
            if can_hit && (suits_footing(index) || !has_suitable) {
                offers.push(offer(Some(*index)));
            }
        }
    }

    fn add_command_offers(
        &self,
        kind: Kind,
        facing: f32,
        is_grounded: bool,
        offers: &mut Vec<Offer>,
    ) {
        for (index, known) in self.table.moves.iter().enumerate() {
            let id = known.plays[0];
            let may_be_airborne = known.is_airborne() || known.summary.trigger == Trigger::Command;
            if id.kind == kind
                && !known.summary.command.is_empty()
                && (is_grounded || may_be_airborne)
            {
                let press = known.summary.press();
                let input = if facing < 0.0 { press.mirrored() } else { press };
                let choice = Choice { input, starts: Some(id), first_frame: 1, turns_round: false };
                offers.push(Offer { choice, id, move_index: Some(index), is_command: true });
            }
        }
    }
}

/// An attack that a tick allows.
struct Offer {
    choice: Choice,
    id: MoveId,
    move_index: Option<usize>,
    is_command: bool,
}

/// Returns the inputs of a move's command that come before its last.
pub(super) fn command_steps(known: &KnownMove) -> &[Input] {
    let (_, steps) = known.summary.command.split_last().unwrap_or((&Input::default(), &[]));
    steps
}

/// Puts one move's candidates in the order in which to try them. Several measures take turns to choose,
/// so that the first few differ in the ways that matter to the next link.
pub(super) fn order(mut candidates: Vec<Candidate>, count: usize) -> Vec<Candidate> {
    let measures: [fn(&Aim) -> f32; 4] = [
        // The soonest sure hit.
        |aim| aim.hit_tick as f32 + (aim.miss + 3.0).max(0.0) * 2.0,
        // The hit from the best spacing, and from nearest to the floor.
        |aim| {
            (aim.distance - GOOD_SPACING).abs() + aim.height / 2.0 + (aim.miss + 3.0).max(0.0) * 4.0
        },
        // The latest sure hit.
        |aim| (aim.miss + 3.0).max(0.0) * 2.0 - aim.hit_tick as f32,
        // The surest hit.
        |aim| aim.miss,
    ];
    let mut ordered: Vec<Candidate> = Vec::new();
    let (unaimed, aimed) = candidates.drain(..).partition(|candidate| candidate.aim.is_none());
    candidates = aimed;
    for measure in measures.iter().cycle().take(count) {
        let score = |candidate: &Candidate| {
            // A candidate that is much like one already chosen goes to the back.
            let is_alike = ordered.iter().any(|other| {
                other.path_index == candidate.path_index && other.tick.abs_diff(candidate.tick) <= 1
            });
            candidate.aim.as_ref().map_or(0.0, measure) + if is_alike { 6.0 } else { 0.0 }
        };
        let scores = candidates.iter().map(score).enumerate();
        let Some((index, _)) = scores.min_by(|(_, a), (_, b)| a.total_cmp(b)) else { break };
        ordered.push(candidates.remove(index));
    }
    let unaimed: Vec<Candidate> = unaimed;
    ordered.extend(unaimed);
    ordered
}
