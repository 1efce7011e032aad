//! Loads the fighter, the stage or the fair-play rules (a host's limits on fighters) that a
//! command-line argument names.
//!
//! An argument is a path, or a name that `passframe list` gives: that of something bundled, or of
//! something in the player's content folder.

use std::path::{Path, PathBuf};

use passframe_platform::{DISK, Folders};
use passframe_session::content::search::{self, ContentKind};
use passframe_session::fair::FairPlayRules;
use passframe_session::load::{ENTITY_OPTION_PHRASE, Loader, bundled_name, is_moveset_folder};
use passframe_session::{Fighter, StageEntry};

use crate::failure::{Failure, Result};

/// The index of a command's moveset among the packages that it links after the standard library.
pub(crate) const MOVESET_INDEX: usize = 0;

/// Returns the loader that commands use. It reads the disk, and prints diagnostics to the terminal.
pub(crate) fn loader() -> Loader<'static> {
    Loader::new(DISK)
}

/// Loads a fighter. `entity` chooses among several, and so does an argument like `moveset/Entity`.
pub(crate) fn find_fighter(argument: &Path, entity: Option<&String>) -> Result<Fighter> {
    let fighter = if let Some(path) = locate_moveset(argument) {
        Fighter::load(loader(), &path, entity)?
    } else if let Some((path, named_entity)) = split_entity(argument) {
        Fighter::load(loader(), &path, entity.or(Some(&named_entity)))?
    } else {
        // The loader says why there is nothing at this path.
        Fighter::load(loader(), argument, entity)?
    };
    Ok(Fighter { name: argument.display().to_string(), ..fighter })
}

/// Loads a fighter for each argument. A fighter that is named twice is compiled once.
pub(crate) fn find_fighters(arguments: &[PathBuf]) -> Result<Vec<Fighter>> {
    let mut fighters = Vec::<Fighter>::new();
    for (index, argument) in arguments.iter().enumerate() {
        let fighter = match arguments[..index].iter().position(|earlier| earlier == argument) {
            Some(earlier_index) => fighters[earlier_index].clone(),
            None => find_fighter(argument, None)
                .map_err(|failure| suggest_entity_path(failure, argument))?,
        };
        fighters.push(fighter);
    }
    Ok(fighters)
}

/// Loads a stage or a level. A file wins over a name in the content folder.
pub(crate) fn find_stage(argument: &Path) -> Result<StageEntry> {
    let content_path =
        if argument.is_file() { None } else { locate_content(argument, &ContentKind::Stage) };
    let path = content_path.as_deref().unwrap_or(argument);
    Ok(StageEntry::load(loader(), &argument.to_string_lossy(), path)?)
}

/// Loads the fair-play rules that `--rules` names, if that flag was given.
pub(crate) fn find_rules(argument: Option<&Path>) -> Result<Option<FairPlayRules>> {
    let Some(path) = argument else { return Ok(None) };
    Ok(Some(FairPlayRules::load(DISK, path)?))
}

/// Returns the path to give the loader, if an argument names a moveset.
fn locate_moveset(argument: &Path) -> Option<PathBuf> {
    if argument.exists() || bundled_name(DISK, argument).is_some() {
        return Some(argument.to_owned());
    }
    locate_content(argument, &ContentKind::Moveset)
}

/// Rewords a request to use `--entity`, for a command that takes a list of fighters and lacks that option.
fn suggest_entity_path(failure: Failure, argument: &Path) -> Failure {
    let Failure::Request(message) = failure else { return failure };
    let advice = format!("by writing `{}/NAME`", argument.display());
    Failure::Request(message.replace(ENTITY_OPTION_PHRASE, &advice))
}

/// Reads an argument as `moveset/Entity`, and returns the moveset's path and the entity's name.
fn split_entity(argument: &Path) -> Option<(PathBuf, String)> {
    let moveset = argument.parent()?;
    let entity = argument.file_name()?.to_string_lossy().into_owned();
    // In a folder that is not itself a moveset, the last part names a missing file and no entity.
    if moveset.is_dir() && !is_moveset_folder(DISK, moveset) {
        return None;
    }
    Some((locate_moveset(moveset)?, entity))
}

/// Finds an item in the player's content folder by its name, in any letter case.
fn locate_content(name: &Path, kind: &ContentKind) -> Option<PathBuf> {
    let items = search::find_items(DISK, &Folders::find().content);
    let is_named = |item_name: &str| name.as_os_str().eq_ignore_ascii_case(item_name);
    let item = items.into_iter().find(|item| item.kind == *kind && is_named(&item.name))?;
    Some(item.path)
}
