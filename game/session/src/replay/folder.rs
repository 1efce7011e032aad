//! Saving and listing the files in the player's folder of replays.

use std::path::{Path, PathBuf};

use passframe_platform::{Storage, clock};

use super::Replay;
use crate::error::Result;
use crate::match_setup::MatchSetup;

const EXTENSION: &str = "pfreplay";
/// The most characters of a fighter's title that go into a file's name.
const MAX_TITLE_CHARACTERS: usize = 16;

/// Saves a replay as a new file, and returns its path. The name has the time first, so that names sort
/// by age, then the fighters, and then a number if it would otherwise be taken.
pub fn save_to_folder(
    storage: &'static dyn Storage,
    replay: &Replay,
    folder: &Path,
) -> Result<PathBuf> {
    let stem = format!("{} {}", clock::file_timestamp(), fighter_list(&replay.setup));
    let path_for = |number| match number {
        1 => folder.join(format!("{stem}.{EXTENSION}")),
        _ => folder.join(format!("{stem} {number}.{EXTENSION}")),
    };
    // If this fails, so does the save, whose error names the file.
    _ = storage.create_folder(folder);
    Ok(storage.save_numbered(path_for, &replay.to_bytes())?)
}

/// Names a match's fighters, as in "Mallet v Wick", with only characters that any file name can have.
fn fighter_list(setup: &MatchSetup) -> String {
    let mut titles = Vec::<String>::new();
    for port in 0..setup.player_count() {
        let characters = setup.fighter_title(port).chars().filter(char::is_ascii_alphanumeric);
        titles.push(characters.take(MAX_TITLE_CHARACTERS).collect());
    }
    titles.join(" v ")
}

/// Lists the replays in a folder in reverse order of name, which puts the newest first.
pub fn list_saved(storage: &'static dyn Storage, folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        storage.list(folder).filter(|path| has_replay_extension(path)).collect();
    paths.sort_unstable_by(|a, b| b.cmp(a));
    paths
}

fn has_replay_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}
