//! Judging the suspects of one cycle or carry: whether it lasts, and whether a victim can escape it.

use std::rc::Rc;

use super::cycles::Suspect;
use super::line::Line;
use super::sustain::{Goal, steps_since};
use super::task::{Task, note_escape};
use crate::report::{Loop, LoopKind};
use crate::tracker::{MAX_GAP, MoveId};

/// The most ways into a loop that are tried, since the spacing of its first hit can decide it.
const MAX_ENTRIES: usize = 4;
/// The most ways in that are tried for a demonstration of a loop that can be escaped.
const MAX_DEMONSTRATION_TRIES: usize = 4;

/// What the test of some suspects has shown.
#[derive(Default)]
pub(super) enum Verdict {
    /// The moves do not last, even on a victim who does nothing.
    #[default]
    Ends,
    Lasts(Box<Loop>),
    /// The test ran out of work while the moves might still have been inescapable.
    Undecided,
}

impl Task<'_> {
    /// Tests suspects with the same moves in turn, until one has a way in after which no defence ends it.
    pub(super) fn judge(&mut self, suspects: &[Suspect]) -> Verdict {
        let mut escapable = Vec::new();
        for suspect in suspects {
            let is_needed = suspect.was_defended || escapable.len() < MAX_DEMONSTRATION_TRIES;
            for entry in if is_needed { self.list_entries(suspect) } else { Vec::new() } {
                let moves = moves_from(suspect, &entry);
                // The attacker may answer a defence with any move of a cycle. With a free choice among all
                // of a carry's moves, though, it would be no more than the fighter's combos at large.
                let goal = Goal { moves: &moves, is_in_order: !suspect.is_periodic };
                let escape =
                    self.find_escape(&entry, |task, start| task.sustain(&start, goal).is_some());
                // Without the work to go on, any defence would seem to succeed.
                if self.is_out_of_work() {
                    return Verdict::Undecided;
                }
                match escape {
                    Some(escape) => escapable.push((suspect, entry, escape)),
                    None if let Some(found) = self.demonstrate(suspect, &entry) => {
                        return Verdict::Lasts(Box::new(found));
                    }
                    None => {}
                }
            }
        }

        if self.is_out_of_work() {
            return Verdict::Undecided;
        }

        let mut escapes = Vec::new();
        for (_, _, escape) in &escapable {
            note_escape(&mut escapes, escape.clone());
        }
        // The tries are spread over the suspects, each of which has several entries.
        let stride = escapable.len().div_ceil(MAX_DEMONSTRATION_TRIES).max(1);
        let mut tries = escapable.iter().step_by(stride);
        match tries.find_map(|(suspect, entry, _)| self.demonstrate(suspect, entry)) {
            Some(found) => Verdict::Lasts(Box::new(Loop { escapable: true, escapes, ..found })),
            None => Verdict::Ends,
        }
    }

    /// Lists lines that have just landed one of a suspect's moves, on a victim who has done nothing.
    fn list_entries(&mut self, suspect: &Suspect) -> Vec<Rc<Line>> {
        let first_moves =
            if suspect.is_periodic { &suspect.moves[..] } else { &suspect.moves[..1] };
        let mut entries = Vec::new();
        for opener in self.open_all(suspect.situation) {
            if opener.opening == suspect.opening && opener.length as usize <= suspect.lead_in.len()
            {
                let seen = self.follow_moves(opener, &suspect.lead_in, MAX_GAP);
                // The way in that was seen comes first, unless it needs other moves before it.
                let index = if suspect.lead_in.len() == 1 { 0 } else { entries.len().min(1) };
                entries.splice(index..index, seen.into_iter().take(1));
            } else {
                entries.extend(
                    opener
                        .ancestry()
                        .filter(|it| first_moves.contains(&it.step.id))
                        .last()
                        .cloned(),
                );
            }
        }
        entries.truncate(MAX_ENTRIES);
        entries
    }

    /// Keeps a suspect's moves going on a victim who does nothing, and reports that as inescapable.
    fn demonstrate(&mut self, suspect: &Suspect, entry: &Rc<Line>) -> Option<Loop> {
        let mut moves = moves_from(suspect, entry);
        let goal = Goal { moves: &moves, is_in_order: true };
        let mut end = self.sustain(entry, goal)?;
        if suspect.is_periodic {
            end = self.lengthen(entry, end, goal);
        }
        let kind = if self.duel.has_wall {
            LoopKind::Wall
        } else if !goal.is_endless(entry, &end) {
            LoopKind::Carry
        } else if end.ancestry().take(moves.len()).any(|line| line.position.is_victim_held) {
            LoopKind::ChainGrab
        } else {
            LoopKind::Loop
        };
        // A carry may be over before all of its moves have been needed.
        moves.truncate(steps_since(entry, &end) as usize);
        let found = Loop {
            moves: self.search.names(&moves),
            kind,
            escapable: false,
            escapes: Vec::new(),
            steps: end.length,
            demonstration: self.search.demonstration(
                suspect.situation,
                end.opening,
                &end.all_inputs(),
            ),
        };
        found.plays_as_reported(self.search.matchup).then_some(found)
    }
}

/// Returns a suspect's moves, starting from the one that a line has just landed.
fn moves_from(suspect: &Suspect, entry: &Line) -> Vec<MoveId> {
    let mut moves = suspect.moves.clone();
    let first = moves.iter().position(|&id| id == entry.step.id).unwrap_or(0);
    moves.rotate_left(first);
    moves
}
