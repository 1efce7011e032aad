//! Which of a moveset's entities a command means.

use passframe_runtime::{Entrance, Kind, Program};

use super::LoadedMoveset;
use crate::error::{Error, Result};
use crate::text::quoted;

/// The entity of a package that `--entity` names.
pub fn find_entity(program: &Program, package: usize, name: &str) -> Result<Kind> {
    program.kinds(package).find(|&kind| program.kind_name(kind) == name).ok_or_else(|| {
        let known = quoted(program.kinds(package).map(|kind| program.kind_name(kind)));
        let known = if known.is_empty() { "none".into() } else { known };
        Error::Request(format!("the moveset has no entity `{name}`; it has {known}"))
    })
}

/// Of several entities that would do, those that are not just a base or a spawn of another.
fn main_entities(program: &Program, mut kinds: Vec<Kind>) -> Vec<Kind> {
    let serves: [fn(&Program, Kind, Kind) -> bool; 2] = [Program::spawns, Program::is_a];
    for serves in serves {
        let is_main = |kind: &Kind| {
            kinds.iter().all(|&other| other == *kind || !serves(program, other, *kind))
        };
        let main: Vec<_> = kinds.iter().copied().filter(is_main).collect();
        if !main.is_empty() {
            kinds = main;
        }
    }
    kinds
}

fn only(program: &Program, kinds: Vec<Kind>) -> Result<Kind> {
    match kinds[..] {
        [only] => Ok(only),
        _ => {
            let names = quoted(kinds.iter().map(|&kind| program.kind_name(kind)));
            Err(Error::Request(format!("choose one of {names} with --entity")))
        }
    }
}

pub fn fighter_kinds(program: &Program, package: usize) -> Vec<Kind> {
    // A moveset may have a `Fighter` of its own, as the library does.
    let own = program.kinds(package).find(|&kind| program.kind_name(kind) == "Fighter");
    let is_fighter = |&kind: &Kind| {
        own.into_iter().chain(program.library_kind("Fighter")).any(|base| program.is_a(kind, base))
    };
    program.kinds(package).filter(is_fighter).collect()
}

pub fn choose_fighter(
    program: &Program,
    package: usize,
    loaded: &LoadedMoveset,
    named: Option<&String>,
) -> Result<Kind> {
    match named {
        Some(name) => find_entity(program, package, name),
        None => only(program, main_fighter_kinds(program, package, loaded)?),
    }
}

/// There is at least one.
pub fn main_fighter_kinds(
    program: &Program,
    package: usize,
    loaded: &LoadedMoveset,
) -> Result<Vec<Kind>> {
    let fighters = fighter_kinds(program, package);
    if fighters.is_empty() {
        return Err(Error::Content(format!(
            "{} has no fighter; declare one with `entity Name: Fighter {{ … }}`",
            loaded.name
        )));
    }
    Ok(main_entities(program, fighters))
}

/// The entity of the first package that has a move.
pub fn find_entity_with_move(
    program: &Program,
    named: Option<&str>,
    entrance: Entrance,
) -> Result<Kind> {
    let kinds = match named {
        Some(name) => vec![find_entity(program, 0, name)?],
        None => program.kinds(0).collect(),
    };
    let (sort, name) = match entrance {
        Entrance::Action(name) => ("action", name),
        Entrance::Subaction(name, _) => ("subaction", name),
        _ => ("move", ""),
    };
    let moves = |kind| match entrance {
        Entrance::Action(_) => program.action_names(kind).collect::<Vec<_>>(),
        _ => program.subaction_names(kind).collect(),
    };
    let having: Vec<_> =
        kinds.iter().copied().filter(|&kind| moves(kind).contains(&name)).collect();
    if !having.is_empty() {
        return only(program, main_entities(program, having));
    }
    let mut known: Vec<_> = kinds.into_iter().flat_map(moves).collect();
    known.sort_unstable();
    known.dedup();
    let known = if known.is_empty() { "none".into() } else { quoted(known) };
    Err(Error::Request(format!("there is no {sort} `{name}`; there are {known}")))
}
