//! Where the game keeps a player's files, and writing a file whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use directories::ProjectDirs;
use tempfile::NamedTempFile;

use crate::failure::{Failure, Outcome};

#[derive(Clone)]
pub(crate) struct Folders {
    pub(crate) settings: PathBuf,
    pub(crate) content: PathBuf,
    pub(crate) replays: PathBuf,
    pub(crate) profile: PathBuf,
    /// What friends have sent.
    pub(crate) downloads: PathBuf,
    /// The workshop's unsaved edits.
    pub(crate) recovery: PathBuf,
}

impl Folders {
    /// The platform's usual ones, unless `PASSFRAME_HOME` names one folder for all.
    pub(crate) fn find() -> Folders {
        let home = std::env::var_os("PASSFRAME_HOME").filter(|home| !home.is_empty());
        match (home, ProjectDirs::from("", "", "Passframe")) {
            (None, Some(usual)) => Folders {
                settings: usual.config_dir().join("settings.toml"),
                ..Folders::within(usual.data_dir())
            },
            (home, _) => Folders::within(Path::new(&home.unwrap_or(".passframe".into()))),
        }
    }

    pub(crate) fn within(home: &Path) -> Folders {
        Folders {
            settings: home.join("settings.toml"),
            content: home.join("content"),
            replays: home.join("replays"),
            profile: home.join("profile.txt"),
            downloads: home.join("downloads"),
            recovery: home.join("recovery"),
        }
    }
}

/// Editors and archivers leave such files as `.#jab.moves`, `._jab.moves` and `~$jab.moves`.
pub(crate) fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(b".") || name.starts_with(b"~$")
}

/// A small file that a player may have edited, or `None` if there is none. The error is a clause.
pub(crate) fn read_text(path: &Path) -> Result<Option<String>, String> {
    const BYTES: u64 = 1 << 20;
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Ok(found) if !found.is_file() || found.len() > BYTES => {
            Err("it is not a file of at most 1 MB".into())
        }
        _ => {
            let text = String::from_utf8(fs::read(path).map_err(|error| error.to_string())?);
            // UTF-16 can pass for UTF-8, but then every other byte is a zero.
            let text = text.ok().filter(|text| !text.contains('\0'));
            text.map(Some).ok_or("it is not UTF-8 text; save it as UTF-8".into())
        }
    }
}

pub(crate) fn save_with_folder(path: &Path, bytes: &[u8]) -> Outcome {
    // If that fails, so does the saving, which says why.
    _ = path.parent().map(fs::create_dir_all);
    save(path, bytes)
}

/// Replaces whatever is at a path, so a path from the user goes through [`crate::output`] instead.
/// A link is followed, and a device or a pipe is simply written to.
pub(crate) fn save(path: &Path, bytes: &[u8]) -> Outcome {
    let saved =
        if is_stream(path) { fs::write(path, bytes) } else { replace(&follow_links(path), bytes) };
    saved.map_err(|error| cannot_write(path, &error))
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::Call(format!("cannot write `{}`: {}", path.display(), error.kind()))
}

/// It never replaces a file, and leaves nothing if it fails.
pub(crate) fn save_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let written = fs::File::create_new(path)?.write_all(bytes);
    written.inspect_err(|_| _ = fs::remove_file(path))
}

/// Saves a new file at the first of `path(1)`, `path(2)` and so on that is free, even if another
/// process is doing the same.
pub(crate) fn save_numbered(path: impl Fn(u32) -> PathBuf, bytes: &[u8]) -> Outcome<PathBuf> {
    let mut number = 1;
    loop {
        let path = path(number);
        match save_new(&path, bytes) {
            Ok(()) => return Ok(path),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(cannot_write(&path, &error)),
        }
    }
}

/// Whether a path is a pipe or a device, where writing replaces nothing.
pub(crate) fn is_stream(path: &Path) -> bool {
    // Windows keeps these, such as `NUL`, in a namespace where they have no metadata of their own.
    let is_windows_device = cfg!(windows)
        && std::path::absolute(path).is_ok_and(|it| it.to_string_lossy().starts_with(r"\\.\"));
    is_windows_device || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// The canonical path of the file that writing to a path would change or make.
pub(crate) fn follow_links(path: &Path) -> PathBuf {
    /// Linux gives up after as many.
    const MOST_LINKS: usize = 40;
    if let Ok(existing) = fs::canonicalize(path) {
        return existing;
    }
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = folder_of(&path).join(target);
    }
    match (fs::canonicalize(folder_of(&path)), path.file_name()) {
        (Ok(folder), Some(name)) if !names_a_folder(&path) => folder.join(name),
        _ => path,
    }
}

/// Whether a path is a folder, or is spelt as one, such as `out/`.
fn names_a_folder(path: &Path) -> bool {
    let spelling = path.as_os_str().as_encoded_bytes();
    let ends_in_name = path.file_name().is_some_and(|it| spelling.ends_with(it.as_encoded_bytes()));
    !ends_in_name || path.is_dir()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Fails as saving to a file would, short of a full disk. It leaves nothing behind.
pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    replacement_for(path).map(drop)
}

/// An empty temporary file that can be renamed over a path.
fn replacement_for(path: &Path) -> io::Result<NamedTempFile> {
    if names_a_folder(path) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // Unlike tempfile's own files, this one gets the user's usual permissions.
    let create = |path: &Path| fs::File::create_new(path);
    let file = tempfile::Builder::new().make_in(folder_of(path), create)?;
    if let Ok(old) = path.metadata() {
        if old.permissions().readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(file)
}

/// Leaves either the old file or the whole new one.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = replacement_for(path)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_players_file_has_1_mb() {
        let file = NamedTempFile::new().unwrap();
        let [at, past] = [1 << 20, (1 << 20) + 1].map(|bytes| {
            fs::write(&file, " ".repeat(bytes)).unwrap();
            read_text(file.path()).map(|text| text.unwrap().len())
        });
        assert!(at == Ok(1 << 20) && past.unwrap_err().contains("1 MB"));
    }
}
