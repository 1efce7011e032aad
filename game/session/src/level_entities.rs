//! Finding the entities that a level places, in the bundled adventure moveset and in the level's own.
//!
//! Each moveset is compiled to a *package*, and a [`Kind`] identifies an entity declaration in the
//! program that the packages are linked into.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use passframe_runtime::modes::adventure::Level;
use passframe_runtime::{Kind, Program, Stage};
use strsim::osa_distance;

use crate::error::{Error, Result};
use crate::load::{FIRST_PACKAGE, LoadedMoveset, Loader, is_moveset_folder, link, load_bundled};

/// A name is suggested for a misspelt one if it takes at most one edit for this many letters.
const LETTERS_PER_TYPO: usize = 3;

/// The bundled entities that every level can place.
static ADVENTURE_MOVESET: LazyLock<LoadedMoveset> =
    LazyLock::new(|| load_bundled(passframe_movesets::ADVENTURE));

/// Loads the folder of a level's map as a moveset, if it has source files in it.
pub(crate) fn load_moveset_beside(
    loader: Loader,
    stage: &Stage,
    map: &Path,
) -> Result<Option<LoadedMoveset>> {
    let folder = match map.parent() {
        Some(folder) if folder != Path::new("") => folder,
        _ => Path::new("."),
    };
    if stage.level.is_none() || !is_moveset_folder(loader.storage, folder) {
        return Ok(None);
    }
    loader.moveset(folder).map(Some)
}

/// Lists the movesets that a stage's entities come from: the bundled one, and then the level's own.
/// Fails if the stage places an entity that neither declares.
pub(crate) fn movesets_for(
    stage: &Stage,
    own_moveset: Option<LoadedMoveset>,
) -> Result<Vec<LoadedMoveset>> {
    let Some(level) = &stage.level else { return Ok(Vec::new()) };
    let mut movesets = vec![ADVENTURE_MOVESET.clone()];
    if let Some(moveset) = own_moveset {
        movesets.push(moveset);
    }
    let program = link(&movesets.iter().collect::<Vec<_>>())?;
    resolve_placements(level, &program, 0..movesets.len())?;
    Ok(movesets)
}

/// Maps the name of each entity that a level places to its kind, and checks the variables that the
/// level sets. An entity of a later package hides one of an earlier package, or of the library.
pub(crate) fn resolve_placements(
    level: &Level,
    program: &Program,
    package_indices: Range<usize>,
) -> Result<BTreeMap<String, Kind>> {
    let mut declared = BTreeMap::new();
    for kind in package_indices.flat_map(|index| program.kinds(index)) {
        declared.insert(program.kind_name(kind), kind);
    }

    let mut placed = BTreeMap::new();
    for placement in &level.placements {
        let name = placement.entity.as_str();
        let Some(kind) = declared.get(name).copied().or_else(|| program.library_kind(name)) else {
            return Err(unknown_entity(name, &declared));
        };
        for (variable, _) in &placement.values {
            if !has_scalar_variable(program, kind, variable) {
                return Err(Error::Content(format!(
                    "the level sets `{variable}` of a `{name}`, which has no such number or `bool`"
                )));
            }
        }
        placed.insert(name.into(), kind);
    }
    Ok(placed)
}

/// Whether an entity has a variable of this name that takes one word of memory, as a number or a
/// `bool` does.
fn has_scalar_variable(program: &Program, kind: Kind, name: &str) -> bool {
    program.find_variable(Some(kind), name).is_some_and(|(_, addresses)| addresses.len() == 1)
}

fn unknown_entity(name: &str, declared: &BTreeMap<&str, Kind>) -> Error {
    let max_distance = name.len().div_ceil(LETTERS_PER_TYPO);
    let hint = match declared.keys().min_by_key(|candidate| osa_distance(candidate, name)) {
        Some(nearest) if osa_distance(nearest, name) <= max_distance => {
            format!("did you mean `{nearest}`?")
        }
        _ => "declare it in a .moves file beside the map".into(),
    };
    Error::Content(format!("the level places `{name}`, and there is no such entity; {hint}"))
}

/// Lists the names of a moveset's enemies that are worth placing in a level.
pub(crate) fn enemy_names(moveset: &LoadedMoveset) -> Result<Vec<String>> {
    let program = link(&[moveset])?;
    let enemies = program.kinds(FIRST_PACKAGE).filter(|&kind| is_placeable_enemy(&program, kind));
    Ok(enemies.map(|kind| program.kind_name(kind).into()).collect())
}

pub(crate) fn bundled_enemy_names() -> Vec<String> {
    enemy_names(&ADVENTURE_MOVESET).unwrap_or_default()
}

/// Whether an entity is built on `Enemy`, and is neither a base with no hurtboxes nor a `Part` of
/// another entity.
fn is_placeable_enemy(program: &Program, kind: Kind) -> bool {
    let is_built_on =
        |base| program.library_kind(base).is_some_and(|base| program.is_a(kind, base));
    if !is_built_on("Enemy") {
        return false;
    }
    let has_hurtboxes = program.rig(kind).has_hurtboxes();
    let is_part_of_another = is_built_on("Part") && is_used_by_another(program, kind);
    has_hurtboxes && !is_part_of_another
}

/// Whether another entity of the first package spawns this one, or is built on it.
fn is_used_by_another(program: &Program, kind: Kind) -> bool {
    let mut others = program.kinds(FIRST_PACKAGE).filter(|&other| other != kind);
    others.any(|other| program.spawns(other, kind) || program.is_a(other, kind))
}
