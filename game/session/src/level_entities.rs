//! The movesets that a level's entities come from.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use passframe_runtime::modes::adventure::Level;
use passframe_runtime::{Kind, Program, Stage};

use crate::error::{Error, Result};
use crate::load;
use crate::load::{LoadedMoveset, Loader, is_moveset_folder, link};
use crate::text::quoted;

static ADVENTURE: LazyLock<LoadedMoveset> = LazyLock::new(|| {
    load::load_bundled(passframe_movesets::ADVENTURE).expect("the bundled movesets are tested")
});

/// Loads the folder of a level's map as a moveset, if it has source files in it.
pub(crate) fn moveset_beside(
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
/// It fails if the stage places an entity that neither declares.
pub(crate) fn movesets(stage: &Stage, own: Option<LoadedMoveset>) -> Result<Vec<LoadedMoveset>> {
    let Some(level) = &stage.level else { return Ok(Vec::new()) };
    let movesets: Vec<_> = [ADVENTURE.clone()].into_iter().chain(own).collect();
    resolve(level, &link(&movesets.iter().collect::<Vec<_>>())?, 0..movesets.len())?;
    Ok(movesets)
}

/// What each name in a level stands for. A later package's entity hides an earlier's, and the library's.
pub(crate) fn resolve(
    level: &Level,
    program: &Program,
    packages: std::ops::Range<usize>,
) -> Result<BTreeMap<String, Kind>> {
    let known: BTreeMap<_, _> = packages
        .flat_map(|package| program.kinds(package))
        .map(|kind| (program.kind_name(kind), kind))
        .collect();
    let entries = level.placements.iter().map(|placement| {
        let name = &placement.entity;
        let Some(kind) = known.get(&name[..]).copied().or_else(|| program.library_kind(name))
        else {
            let nearest = known
                .keys()
                .min_by_key(|known| strsim::osa_distance(known, name))
                .filter(|known| strsim::osa_distance(known, name) <= name.len().div_ceil(3));
            let hint = nearest
                .map_or("declare it in a .moves file beside the map".into(), |known| {
                    format!("did you mean `{known}`?")
                });
            return Err(Error::Content(format!(
                "the level places {}, and there is no such entity; {hint}",
                quoted([&name[..]])
            )));
        };
        match placement.values.iter().find(|value| {
            program.find_variable(Some(kind), &value.0).is_none_or(|found| found.1.len() != 1)
        }) {
            Some((variable, _)) => Err(Error::Content(format!(
                "the level sets `{variable}` of a `{name}`, which has no such number or `bool`"
            ))),
            None => Ok((name.clone(), kind)),
        }
    });
    entries.collect()
}

/// The names of a moveset's entities that are built on `Enemy`, and are worth placing. That leaves out
/// a base with no body, and the parts of others.
pub(crate) fn enemies(loaded: &LoadedMoveset) -> Result<Vec<String>> {
    let program = link(&[loaded])?;
    let is = |kind, base| program.library_kind(base).is_some_and(|base| program.is_a(kind, base));
    let has_body = |kind| program.rig(kind).bones.iter().any(|bone| !bone.hurtboxes.is_empty());
    let is_used = |kind| {
        let mut others = program.kinds(0).filter(|&other| other != kind);
        others.any(|other| program.spawns(other, kind) || program.is_a(other, kind))
    };
    Ok(program
        .kinds(0)
        .filter(|&kind| is(kind, "Enemy") && has_body(kind) && !(is(kind, "Part") && is_used(kind)))
        .map(|kind| program.kind_name(kind).into())
        .collect())
}

pub(crate) fn bundled_enemies() -> Vec<String> {
    enemies(&ADVENTURE).unwrap_or_default()
}
