//! The folder in which every match is kept.

use std::path::{Path, PathBuf};

use super::Replay;
use crate::disk::{is_hidden, save_numbered};
use crate::failure::Outcome;

const ENDING: &str = "pfreplay";

/// Its name has the time first, so that names sort by age, and then who fought.
pub(crate) fn save_to_folder(replay: &Replay, folder: &Path) -> Outcome<PathBuf> {
    let safe = |port| {
        replay.setup.title(port).chars().filter(char::is_ascii_alphanumeric).take(16).collect()
    };
    let titles: Vec<String> = (0..replay.setup.cpu_levels.len()).map(safe).collect();
    let name = format!(
        "{} {}",
        jiff::ZonedDateTime::now().strftime("%Y-%m-%d %H.%M.%S"),
        titles.join(" v ")
    );
    let path = |copy| match copy {
        1 => folder.join(format!("{name}.{ENDING}")),
        _ => folder.join(format!("{name} {copy}.{ENDING}")),
    };
    // If that fails, so does the saving, which says why.
    _ = std::fs::create_dir_all(folder);
    save_numbered(path, &replay.to_bytes())
}

/// The newest first.
pub(crate) fn list_saved(folder: &Path) -> Vec<PathBuf> {
    let files = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = files
        .filter(|file| !is_hidden(file))
        .filter(|file| file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(ENDING)))
        .collect();
    files.sort_unstable_by(|a, b| b.cmp(a));
    files
}
