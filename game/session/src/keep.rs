//! Keeping a fighter that was met online, which its author allows with `may_be_kept = true`.

use std::path::{Path, PathBuf};

use passframe_platform::{Storage, WriteError};
use passframe_runtime::well_known;

use crate::error::Result;
use crate::fighter::Fighter;
use crate::load::{FIRST_PACKAGE, LoadedMoveset, link, main_fighter_kinds};

/// How much of a fighter's title goes in the name of its file.
const MAX_STEM_CHARS: usize = 40;

/// Whether a fighter's package may be kept. All of its main fighters must allow that, since it holds
/// them all.
pub fn may_be_kept(fighter: &Fighter) -> bool {
    let moveset = LoadedMoveset::from_package(&fighter.name, fighter.package.clone());
    let Ok(program) = link(&[&moveset]) else { return false };
    let Ok(kinds) = main_fighter_kinds(&program, FIRST_PACKAGE, &moveset) else { return false };
    let allows = |&kind| program.starts_true(kind, well_known::MAY_BE_KEPT);
    kinds.iter().all(allows)
}

/// Saves a fighter's package in the content folder, and returns its path. It replaces no file, and adds
/// none if the fighter has been kept before.
pub fn keep_fighter(
    storage: &'static dyn Storage,
    content_folder: &Path,
    fighter: &Fighter,
) -> Result<PathBuf> {
    // The title is a peer's text. The prefix keeps it from being a name that Windows reserves.
    let letters = fighter.title.chars().filter(char::is_ascii_alphanumeric);
    let stem = format!("kept_{}", letters.take(MAX_STEM_CHARS).collect::<String>()).to_lowercase();
    let path_for = |number: u32| match number {
        1 => content_folder.join(format!("{stem}.pfpack")),
        _ => content_folder.join(format!("{stem}_{number}.pfpack")),
    };

    let bytes = fighter.package.to_bytes();
    let mut existing = (1..).map(path_for).take_while(|path| storage.exists(path));
    let is_copy =
        |path: &PathBuf| storage.read(path, bytes.len()).is_ok_and(|saved| saved == bytes);
    if let Some(path) = existing.find(is_copy) {
        return Ok(path);
    }
    storage
        .create_folder(content_folder)
        .map_err(|error| WriteError::new(content_folder, &error))?;
    Ok(storage.save_numbered(path_for, &bytes)?)
}
