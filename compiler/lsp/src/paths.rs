//! Paths on the disk: finding the moveset of a source file, and unpacking a copy of the library.

use std::ffi::{OsStr, OsString};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

use directories::ProjectDirs;
use passframe_compiler::Moveset;
use passframe_movesets::LIBRARY;

use crate::uri;

/// How many of the folders above a file are tried as its moveset's root, counting its own. A file
/// in `art/effects/` finds the root at the third.
const MAX_ROOT_DISTANCE: usize = 4;

/// The path of a source file, split into its moveset's root folder and its name in that moveset.
pub(crate) struct SourcePath {
    /// The root, which is the same by whatever link, drive letter or case it was reached.
    pub(crate) canonical_root: PathBuf,
    /// The root's URI in the client's spelling, from which the URIs of unopened files are made.
    pub(crate) root_uri: String,
    /// The file's path relative to the root, with `/` between its parts.
    pub(crate) name: String,
}

impl SourcePath {
    /// Returns `None` unless the URI is that of a source file on this machine.
    pub(crate) fn from_uri(uri: &str) -> Option<SourcePath> {
        let path = uri::file_path(uri).filter(|path| is_source(path))?;
        let root = find_moveset_root(&path);
        let root_uri = match uri::folder_uri_within(uri, root) {
            Some(prefix) => prefix.into(),
            None => uri::folder_uri(root)?,
        };
        let canonical_root = fs::canonicalize(root).unwrap_or(root.into());
        let name = name_as_listed(root, path.strip_prefix(root).ok()?);
        Some(SourcePath { canonical_root, root_uri, name })
    }

    pub(crate) fn full_path(&self) -> PathBuf {
        self.canonical_root.join(&self.name)
    }

    /// The file's name relative to another canonical folder, if the file is inside that folder.
    pub(crate) fn name_relative_to(&self, folder: &Path) -> Option<String> {
        let path = self.full_path();
        let relative = path.strip_prefix(folder).ok()?;
        let parts: Vec<_> = relative.iter().map(OsStr::to_string_lossy).collect();
        Some(parts.join("/"))
    }
}

fn is_source(path: &Path) -> bool {
    Moveset::is_source(&path.to_string_lossy())
}

/// Lists the names in a folder. One that cannot be read counts as empty.
fn list_folder(folder: &Path) -> Vec<OsString> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    entries.flatten().map(|entry| entry.file_name()).collect()
}

/// Spells a path within `root` as its folders list it. Windows and macOS also open a file by
/// another letter case, and a moveset must not get the same file under both names.
fn name_as_listed(root: &Path, relative: &Path) -> String {
    let mut folder = root.to_owned();
    let mut parts = Vec::new();
    for part in relative {
        let listed_name = other_listed_name(&folder, part);
        parts.push(listed_name.as_deref().unwrap_or(part).to_string_lossy().into_owned());
        folder.push(part);
    }
    parts.join("/")
}

/// Finds the name under which a folder lists the entry that `name` opens, if that is another name.
fn other_listed_name(folder: &Path, name: &OsStr) -> Option<OsString> {
    let path = folder.join(name);
    let entries = list_folder(folder);
    if !path.exists() || entries.iter().any(|entry| entry == name) {
        return None;
    }
    let canonical_path = fs::canonicalize(&path).ok();
    entries.into_iter().find(|entry| fs::canonicalize(folder.join(entry)).ok() == canonical_path)
}

/// Finds the nearest folder above a file whose own files declare a fighter, or else returns the
/// file's own folder.
fn find_moveset_root(file: &Path) -> &Path {
    let mut folders = file.ancestors().skip(1).take(MAX_ROOT_DISTANCE);
    folders.find(|folder| contains_fighter(folder)).or(file.parent()).unwrap_or(file)
}

/// Whether a source file that is directly in a folder declares a fighter.
fn contains_fighter(folder: &Path) -> bool {
    for name in list_folder(folder) {
        let path = folder.join(name);
        if path.is_file()
            && is_source(&path)
            && let Ok(text) = fs::read_to_string(&path)
            && text.lines().any(is_fighter_header)
        {
            return true;
        }
    }
    false
}

/// Whether a line starts an entity and has the word `Fighter`, as in `entity Ash: Fighter {`.
fn is_fighter_header(line: &str) -> bool {
    const BYTE_ORDER_MARK: char = '\u{feff}';
    let line = line.trim_start_matches(BYTE_ORDER_MARK).trim();
    let Some(header) = line.strip_prefix("entity ") else { return false };
    header.split(|character: char| !character.is_alphanumeric()).any(|word| word == "Fighter")
}

/// Writes the library into the user's cache, so that the client can open its files, and returns its
/// folder. Each version of the library has a folder of its own.
pub(crate) fn unpack_library() -> PathBuf {
    let mut hasher = DefaultHasher::new();
    for file in passframe_movesets::names().flat_map(passframe_movesets::files) {
        file.hash(&mut hasher);
    }
    // The two empty arguments are the qualifier and the organisation.
    let cache = match ProjectDirs::from("", "", "passframe") {
        Some(folders) => folders.cache_dir().to_owned(),
        None => std::env::temp_dir(),
    };
    let folder = cache.join(format!("{:016x}", hasher.finish())).join(LIBRARY);
    // If this fails, everything still works except going to a definition in the library.
    _ = write_missing_sources(&folder, LIBRARY);
    // The compiler names the files of an imported bundled fighter as if they were in this folder.
    for fighter in passframe_movesets::fighters() {
        _ = write_missing_sources(&folder.join(format!("@{fighter}")), fighter);
    }
    folder
}

fn write_missing_sources(folder: &Path, moveset: &str) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    for (name, bytes) in passframe_movesets::files(moveset) {
        if Moveset::is_source(name) && !folder.join(name).exists() {
            write_read_only(folder, name, bytes)?;
        }
    }
    Ok(())
}

/// Creates a read-only file. It appears whole or not at all, since another server may be unpacking
/// the library at the same time.
fn write_read_only(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    let temporary_path = folder.join(format!("{name}.{}.tmp", std::process::id()));
    if let Err(error) = fs::write(&temporary_path, bytes) {
        _ = fs::remove_file(&temporary_path);
        return Err(error);
    }
    let path = folder.join(name);
    fs::rename(temporary_path, &path)?;
    let mut permissions = fs::metadata(&path)?.permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions)
}
