//! The subactions, or timelines of moves, that the Moves tab offers.

use passframe_runtime::Kind;

use crate::build::Build;

pub(crate) struct SubactionEntry<'a> {
    pub(crate) name: &'a str,
    /// Whether the moveset declares or changes the subaction, rather than taking the library's as it is.
    pub(crate) is_own: bool,
}

/// Lists an entity's subactions by name, with the moveset's own before the standard library's.
pub(crate) fn subactions(build: &Build, entity: Kind) -> Vec<SubactionEntry<'_>> {
    let mut entries = Vec::new();
    for name in build.program.subaction_names(entity) {
        let is_own = !build.program.is_library_subaction(entity, name);
        entries.push(SubactionEntry { name, is_own });
    }
    entries.sort_by_key(|entry| (!entry.is_own, entry.name));
    entries
}

/// Returns the subaction to show first: the moveset's own jab, or else the first in the list.
pub(super) fn default_subaction<'a>(entries: &[SubactionEntry<'a>]) -> Option<&'a str> {
    let jab = entries.iter().find(|entry| entry.is_own && entry.name == "Jab1");
    jab.or(entries.first()).map(|entry| entry.name)
}
