//! The attacker's moves, as the search looks them up.

use std::collections::{BTreeMap, BTreeSet};

use passframe_frames::{FormSummaries, MoveSummary, Stance, Trigger};
use passframe_runtime::{Button, Kind, Program};

use crate::tracker::MoveId;

/// A move that has been found by playing, with the subactions that it plays.
pub(crate) struct KnownMove {
    pub(crate) summary: MoveSummary,
    /// The subactions in order. There is at least one.
    pub(crate) plays: Vec<MoveId>,
    /// Whether an input can lead from this move to another.
    pub(crate) has_follow_ups: bool,
}

impl KnownMove {
    pub(crate) fn is_airborne(&self) -> bool {
        self.summary.stance == Stance::Airborne
    }

    /// Whether the move is an ordinary aerial, in which the fighter falls and drifts as it would have.
    pub(crate) fn keeps_momentum(&self) -> bool {
        self.is_airborne()
            && self.summary.trigger == Trigger::Press
            && !self.summary.press().holds(Button::Special)
    }

    pub(crate) fn has_melee_hitbox(&self) -> bool {
        self.summary.areas.iter().any(|area| !area.is_projectile)
    }
}

/// The moves of a fighter and of its other forms.
#[derive(Default)]
pub(crate) struct MoveTable {
    /// Every move, and each charged version after its move.
    pub(crate) moves: Vec<KnownMove>,
    /// The indices of the moves that start with each subaction.
    by_first_subaction: BTreeMap<MoveId, Vec<usize>>,
    /// The subactions that are the moveset's own ideas, and not its versions of standard ones.
    original: BTreeSet<MoveId>,
}

impl MoveTable {
    pub(crate) fn new(program: &Program, summaries: &FormSummaries) -> MoveTable {
        let mut table = MoveTable::default();
        for (&kind, moves) in &summaries.moves {
            let names =
                program.subaction_names(kind).filter(|name| program.is_original_subaction(name));
            table.original.extend(names.filter_map(|name| MoveId::named(program, kind, name)));
            for summary in moves {
                let has_follow_ups = moves.iter().any(|other| {
                    other.trigger == Trigger::FollowUp
                        && other.follows.as_ref() == Some(&summary.name)
                });
                table.add(program, kind, summary, has_follow_ups);
                if let Some(charged) = &summary.charged {
                    table.add(program, kind, charged, has_follow_ups);
                }
            }
        }
        table
    }

    fn add(&mut self, program: &Program, kind: Kind, summary: &MoveSummary, has_follow_ups: bool) {
        let ids = summary.subactions.iter().filter_map(|name| MoveId::named(program, kind, name));
        let plays: Vec<_> = ids.collect();
        let Some(&first) = plays.first() else { return };
        self.by_first_subaction.entry(first).or_default().push(self.moves.len());
        self.moves.push(KnownMove { summary: summary.clone(), plays, has_follow_ups });
    }

    /// Whether a subaction hits in a way that the fighter cannot without another form or a preparation.
    pub(crate) fn is_exclusive(&self, program: &Program, fighter: Kind, id: MoveId) -> bool {
        let Some(known) = self.moves.iter().find(|known| known.plays.contains(&id)) else {
            return false;
        };
        let same_name = MoveId::named(program, fighter, id.name(program));
        !self.moves.iter().any(|other| {
            !other.summary.needs_preparation
                && same_name.is_some_and(|id| other.plays.contains(&id))
                && other.summary.strength == known.summary.strength
        })
    }

    pub(crate) fn is_original(&self, subaction: MoveId) -> bool {
        self.original.contains(&subaction)
    }

    /// Lists the indices of the moves that start with a subaction.
    pub(crate) fn starting_with(&self, subaction: MoveId) -> &[usize] {
        self.by_first_subaction.get(&subaction).map_or(&[], Vec::as_slice)
    }
}
