//! The folder in which every match is kept.

use std::path::{Path, PathBuf};

use passframe_platform::{Storage, clock};

use super::Replay;
use crate::error::Result;

const ENDING: &str = "pfreplay";

/// Its name has the time first, so that names sort by age, and then who fought.
pub fn save_to_folder(
    storage: &'static dyn Storage,
    replay: &Replay,
    folder: &Path,
) -> Result<PathBuf> {
    let safe = |port| {
        replay
            .setup
            .fighter_title(port)
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .take(16)
            .collect()
    };
    let titles: Vec<String> = (0..replay.setup.cpu_levels.len()).map(safe).collect();
    let name = format!("{} {}", clock::file_timestamp(), titles.join(" v "));
    let path = |copy| match copy {
        1 => folder.join(format!("{name}.{ENDING}")),
        _ => folder.join(format!("{name} {copy}.{ENDING}")),
    };
    // If that fails, so does the saving, which says why.
    _ = storage.create_folder(folder);
    Ok(storage.save_numbered(path, &replay.to_bytes())?)
}

/// The newest first.
pub fn list_saved(storage: &'static dyn Storage, folder: &Path) -> Vec<PathBuf> {
    let files = storage.list(folder);
    let mut files: Vec<_> = files
        .filter(|file| file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(ENDING)))
        .collect();
    files.sort_unstable_by(|a, b| b.cmp(a));
    files
}
