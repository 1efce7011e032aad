//! Where the game keeps a player's files, and writing a file whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use directories::ProjectDirs;

use crate::failure::{Failure, Outcome};

#[derive(Clone)]
pub(crate) struct Folders {
    pub(crate) settings: PathBuf,
    pub(crate) content: PathBuf,
    pub(crate) replays: PathBuf,
    pub(crate) profile: PathBuf,
    /// What friends have sent.
    pub(crate) downloads: PathBuf,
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

/// A link is followed, and not replaced.
pub(crate) fn save(path: &Path, bytes: &[u8]) -> Outcome {
    replace(&fs::canonicalize(path).unwrap_or(path.into()), bytes).map_err(|error| {
        Failure::Call(format!("cannot write `{}`: {}", path.display(), error.kind()))
    })
}

/// It never replaces a file, and leaves nothing if it fails.
pub(crate) fn save_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let written = fs::File::create_new(path)?.write_all(bytes);
    written.inspect_err(|_| _ = fs::remove_file(path))
}

/// Leaves either the old file or the whole new one. A device or a pipe is simply written to.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    // Unlike tempfile's own files, this one gets the user's usual permissions.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(old) = path.metadata() {
        if old.permissions().readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_players_file_has_1_mb() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let [at, past] = [1 << 20, (1 << 20) + 1].map(|bytes| {
            fs::write(&file, " ".repeat(bytes)).unwrap();
            read_text(file.path()).map(|text| text.unwrap().len())
        });
        assert!(at == Ok(1 << 20) && past.unwrap_err().contains("1 MB"));
    }
}
