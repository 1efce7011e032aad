//! Working out which of a moveset's entities a command means.
//!
//! A moveset often declares helpers beside its fighter, such as a base or a projectile. The entities
//! that are not helpers are its *main* ones. A command needs `--entity` only if there are several.
//!
//! A program is linked from *packages*, which are compiled movesets, and a [`Kind`] identifies one
//! of its entity declarations.

use passframe_runtime::{Entrance, Kind, Program};

use super::{FIRST_PACKAGE, LoadedMoveset};
use crate::error::{Error, Result};
use crate::text::quoted;

/// The end of the message that asks for one of several entities.
pub const ENTITY_OPTION_PHRASE: &str = "with --entity";

/// Returns a package's entity of this name, if it has one.
pub fn kind_named(program: &Program, package_index: usize, name: &str) -> Option<Kind> {
    program.kinds(package_index).find(|&kind| program.kind_name(kind) == name)
}

/// Returns the entity that `--entity` names. The error lists the entities that the package has.
pub fn find_entity(program: &Program, package_index: usize, name: &str) -> Result<Kind> {
    kind_named(program, package_index, name).ok_or_else(|| {
        let names = program.kinds(package_index).map(|kind| program.kind_name(kind));
        let names = quoted_or_none(names);
        Error::Request(format!("the moveset has no entity `{name}`; it has {names}"))
    })
}

/// Lists a package's entities that are built on `Fighter`, helpers included.
pub fn fighter_kinds(program: &Program, package_index: usize) -> Vec<Kind> {
    // A moveset may declare a `Fighter` of its own, as the library does.
    let bases = [kind_named(program, package_index, "Fighter"), program.library_kind("Fighter")];
    let is_fighter = |kind| bases.iter().flatten().any(|&base| program.is_a(kind, base));
    program.kinds(package_index).filter(|&kind| is_fighter(kind)).collect()
}

/// Lists a package's main fighters, or fails if it has no fighter.
pub(crate) fn main_fighter_kinds(
    program: &Program,
    package_index: usize,
    moveset: &LoadedMoveset,
) -> Result<Vec<Kind>> {
    let fighters = fighter_kinds(program, package_index);
    if fighters.is_empty() {
        return Err(no_fighter(&moveset.name));
    }
    Ok(main_entities(program, fighters))
}

pub(crate) fn no_fighter(moveset_name: &str) -> Error {
    Error::Content(format!(
        "{moveset_name} has no fighter; declare one with `entity Name: Fighter {{ … }}`"
    ))
}

/// Returns the named entity, or else the package's only main fighter.
pub fn choose_fighter(
    program: &Program,
    package_index: usize,
    moveset: &LoadedMoveset,
    entity_name: Option<&String>,
) -> Result<Kind> {
    match entity_name {
        Some(name) => find_entity(program, package_index, name),
        None => require_one(program, &main_fighter_kinds(program, package_index, moveset)?),
    }
}

/// Returns the entity of the first package that has the move which `entrance` names: the named
/// entity, or else the only main one among those that have the move. A move is an action, which is
/// a state of an entity, or a subaction, which is a timeline that an action plays.
pub fn find_entity_with_move(
    program: &Program,
    entity_name: Option<&str>,
    entrance: Entrance,
) -> Result<Kind> {
    let candidates = match entity_name {
        Some(name) => vec![find_entity(program, FIRST_PACKAGE, name)?],
        None => program.kinds(FIRST_PACKAGE).collect(),
    };
    let (noun, move_name) = match entrance {
        Entrance::Action(name) => ("action", name),
        Entrance::Subaction(name, _) => ("subaction", name),
        _ => ("move", ""),
    };
    let move_names = |kind| -> Vec<&str> {
        match entrance {
            Entrance::Action(_) => program.action_names(kind).collect(),
            _ => program.subaction_names(kind).collect(),
        }
    };

    let owners: Vec<_> =
        candidates.iter().copied().filter(|&kind| move_names(kind).contains(&move_name)).collect();
    if owners.is_empty() {
        let mut names: Vec<_> = candidates.into_iter().flat_map(move_names).collect();
        names.sort_unstable();
        names.dedup();
        let names = quoted_or_none(names);
        return Err(Error::Request(format!("there is no {noun} `{move_name}`; there are {names}")));
    }
    require_one(program, &main_entities(program, owners))
}

/// Drops the entities that are imported, then those that another in the list spawns or becomes, and
/// then those that are another's base. Of forms that become each other, the first declared stays.
fn main_entities(program: &Program, kinds: Vec<Kind>) -> Vec<Kind> {
    let is_form_of = |user: Kind, form: Kind| {
        let goes_back = program.forms_of(form).contains(&user);
        program.forms_of(user).contains(&form) && (!goes_back || user < form)
    };
    let kinds = without_helpers(kinds, |_, helper| program.is_imported(helper));
    let kinds = without_helpers(kinds, |user, helper| program.spawns(user, helper));
    let kinds = without_helpers(kinds, is_form_of);
    without_helpers(kinds, |user, helper| program.is_a(user, helper))
}

/// Drops each entity that another in the list uses, unless that would leave none.
fn without_helpers(kinds: Vec<Kind>, uses: impl Fn(Kind, Kind) -> bool) -> Vec<Kind> {
    let is_helper = |kind| kinds.iter().any(|&other| other != kind && uses(other, kind));
    let remaining: Vec<_> = kinds.iter().copied().filter(|&kind| !is_helper(kind)).collect();
    if remaining.is_empty() { kinds } else { remaining }
}

/// Returns the only entity in a list, or an error that asks the user to choose.
fn require_one(program: &Program, kinds: &[Kind]) -> Result<Kind> {
    if let [kind] = *kinds {
        return Ok(kind);
    }
    let names = quoted(kinds.iter().map(|&kind| program.kind_name(kind)));
    Err(Error::Request(format!("choose one of {names} {ENTITY_OPTION_PHRASE}")))
}

fn quoted_or_none<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let list = quoted(names);
    if list.is_empty() { "none".into() } else { list }
}
