//! Saving, listing, renaming, exporting and deleting the files in the player's folder of replays.

use std::path::{Path, PathBuf};

use passframe_platform::{Storage, WriteError, clock};

use super::Replay;
use super::file::read_file;
use crate::error::{Error, Result};
use crate::match_setup::MatchSetup;

const EXTENSION: &str = "pfreplay";
/// The most characters of a fighter's title that go into a file's name.
const MAX_TITLE_CHARACTERS: usize = 16;
/// The subfolder that exported replays go in.
const EXPORT_FOLDER: &str = "exported";
/// The form of the time that starts a replay's name, with 0 for each digit.
const TIME_PATTERN: &str = "0000-00-00 00.00.00 ";
/// The characters that Windows does not allow in a file's name.
const FORBIDDEN_CHARACTERS: &str = r#"\/:*?"<>|"#;

/// Saves a replay as a new file, and returns its path. The name has the time first, so that names sort
/// by age, then the fighters, and then a number if it would otherwise be taken.
pub fn save_to_folder(
    storage: &'static dyn Storage,
    replay: &Replay,
    folder: &Path,
) -> Result<PathBuf> {
    let stem = format!("{} {}", clock::file_timestamp(), fighter_list(&replay.setup));
    let bytes = replay.to_bytes_sharing_media(storage, folder)?;
    save_new(storage, folder, &stem, &bytes)
}

/// Saves a file whose name is `stem`, with a number after it if that is taken.
fn save_new(
    storage: &'static dyn Storage,
    folder: &Path,
    stem: &str,
    bytes: &[u8],
) -> Result<PathBuf> {
    let path_for = |number| match number {
        1 => folder.join(format!("{stem}.{EXTENSION}")),
        _ => folder.join(format!("{stem} {number}.{EXTENSION}")),
    };
    // If this fails, so does the save, whose error names the file.
    _ = storage.create_folder(folder);
    Ok(storage.save_numbered(path_for, bytes)?)
}

fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Splits a replay's name into the time that starts it, which may be empty, and its label.
fn split_name(stem: &str) -> (&str, &str) {
    let as_pattern = |time: &str| time.replace(|c: char| c.is_ascii_digit(), "0");
    let split = stem.split_at_checked(TIME_PATTERN.len());
    split.filter(|(time, _)| as_pattern(time) == TIME_PATTERN).unwrap_or(("", stem))
}

/// Returns the part of a replay's name that [`rename_saved`] changes.
pub fn label_of(path: &Path) -> String {
    split_name(&stem_of(path)).1.into()
}

/// Gives a replay another label, and returns its new path. Its name keeps its time, and so its place
/// in the list. No other replay is replaced.
pub fn rename_saved(storage: &'static dyn Storage, path: &Path, label: &str) -> Result<PathBuf> {
    let stem = stem_of(path);
    let (time, old_label) = split_name(&stem);
    if label == old_label {
        return Ok(path.into());
    }
    if label.contains(|c: char| c.is_control() || FORBIDDEN_CHARACTERS.contains(c)) {
        return Err(Error::Request(format!("a name cannot have any of {FORBIDDEN_CHARACTERS}")));
    }
    // Starting with a time also keeps a name from being hidden, or one that Windows reserves.
    let time = if time.is_empty() { clock::file_timestamp() + " " } else { time.into() };
    let folder = path.parent().unwrap_or(path);
    let new_path =
        save_new(storage, folder, &format!("{time}{}", label.trim()), &read_file(storage, path)?)?;
    delete_saved(storage, path)?;
    Ok(new_path)
}

/// Saves a copy of a replay that stands alone, and returns the folder that the copy is in.
pub fn export_saved(storage: &'static dyn Storage, path: &Path) -> Result<PathBuf> {
    let folder = path.with_file_name(EXPORT_FOLDER);
    save_new(storage, &folder, &stem_of(path), &Replay::export(storage, path, None)?)?;
    Ok(folder)
}

/// Deletes a replay. The art and sound that it shares stay, since a replay elsewhere may need them.
pub fn delete_saved(storage: &'static dyn Storage, path: &Path) -> Result {
    Ok(storage.remove(path).map_err(|error| WriteError::new(path, &error))?)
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
