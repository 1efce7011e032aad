//! Listing the subactions with a hitbox that no try has reached.

use std::collections::BTreeSet;

use passframe_runtime::{Kind, Program, well_known};

use super::{Exploration, Explorer, form_prefix};

/// A subaction of the moveset's that could be a move of its own.
pub(super) struct Candidate {
    name: String,
    can_hit: bool,
}

impl Candidate {
    pub(super) fn list(program: &Program, kind: Kind) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for name in program.subaction_names(kind) {
            let can_hit = || !program.attacking_lists(kind, name).is_empty();
            if !program.is_library_subaction(kind, name)
                && !well_known::FIGHTER_SUBACTIONS.contains(&name)
                && (program.is_original_subaction(name) || can_hit())
            {
                candidates.push(Candidate { name: name.to_owned(), can_hit: can_hit() });
            }
        }
        candidates
    }
}

impl Explorer<'_> {
    /// Whether a subaction that can hit is in no listed move, or any other candidate has never played.
    pub(super) fn is_missing_subactions(&self) -> bool {
        self.candidates.iter().any(|Candidate { name, can_hit }| {
            if *can_hit {
                !self.listed_subactions.contains(name)
            } else {
                !self.form.reached.contains(&(self.form.kind, name.clone()))
            }
        })
    }
}

impl Exploration {
    /// Names the moveset's subactions that can hit and were never played, in the fighter, its forms and
    /// whatever those spawn. One that an entity inherits counts if any entity has played it.
    pub(crate) fn unreached(&self, program: &Program, fighter: Kind) -> Vec<String> {
        let mut reached = BTreeSet::new();
        for (kind, subaction) in self.forms.iter().flat_map(|form| &form.reached) {
            reached.extend(program.attacking_lists(*kind, subaction));
        }
        let mut names = Vec::new();
        for kind in kinds_in_play(program, fighter) {
            for subaction in program.subaction_names(kind) {
                let mut is_unreached = false;
                for list in program.attacking_lists(kind, subaction) {
                    is_unreached |= reached.insert(list);
                }
                if is_unreached && !program.is_library_subaction(kind, subaction) {
                    names.push(format!("{}{subaction}", form_prefix(program, fighter, kind)));
                }
            }
        }
        names
    }
}

/// Lists a fighter, and then every kind that it can become or spawn, at any remove.
fn kinds_in_play(program: &Program, fighter: Kind) -> Vec<Kind> {
    let mut kinds = vec![fighter];
    let mut next = 0;
    while let Some(&kind) = kinds.get(next) {
        for other in program.forms_of(kind).into_iter().chain(program.spawnable_kinds(kind)) {
            if !kinds.contains(&other) {
                kinds.push(other);
            }
        }
        next += 1;
    }
    kinds
}
