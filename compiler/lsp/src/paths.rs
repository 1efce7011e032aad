//! Where things are: a file's moveset, and the library's copy on the disk.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use passframe_compiler::Moveset;
use passframe_movesets::LIBRARY;

use super::uri;

/// Where a source file is in its moveset.
pub(super) struct Place {
    /// The moveset's folder, which is the same by whatever link, drive letter or case it was reached.
    pub(super) canonical_root: PathBuf,
    /// That folder's URI in the editor's spelling, for the files in it that are not open.
    pub(super) root_uri: String,
    /// From that folder, with `/` between its parts.
    pub(super) name: String,
}

impl Place {
    /// Gives `None` unless the URI is that of a source file on this machine.
    pub(super) fn of(uri: &str) -> Option<Place> {
        let path = uri::file_path(uri).filter(|it| Moveset::is_source(&it.to_string_lossy()))?;
        let root = moveset_of(&path);
        let root_uri = match uri::folder_uri_within(uri, root) {
            Some(spelt) => spelt.into(),
            None => uri::folder_uri(root)?,
        };
        let canonical_root = fs::canonicalize(root).unwrap_or(root.into());
        let name = name_as_listed(root, path.strip_prefix(root).ok()?);
        Some(Place { canonical_root, root_uri, name })
    }

    pub(super) fn file(&self) -> PathBuf {
        self.canonical_root.join(&self.name)
    }

    /// Gives the file's path from a canonical folder, if the file is inside it.
    pub(super) fn name_from(&self, folder: &Path) -> Option<String> {
        let file = self.file();
        let parts = file.strip_prefix(folder).ok()?.iter().map(|part| part.to_string_lossy());
        Some(parts.collect::<Vec<_>>().join("/"))
    }
}

/// Spells a path within `root` as its folders list it. Windows and macOS also open a file by another
/// letter case, and a moveset must not get the same file under both names.
fn name_as_listed(root: &Path, relative: &Path) -> String {
    let mut folder = root.to_owned();
    let mut parts = Vec::new();
    for part in relative {
        let path = folder.join(part);
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let listed: Vec<_> = entries.map(|entry| entry.file_name()).collect();
        let mut name = part;
        if path.exists() && !listed.iter().any(|entry| entry == part) {
            let real = fs::canonicalize(&path).ok();
            let same = listed.iter().find(|it| fs::canonicalize(folder.join(it)).ok() == real);
            name = same.map_or(part, |entry| entry);
        }
        parts.push(name.to_string_lossy().into_owned());
        folder = path;
    }
    parts.join("/")
}

/// The nearest folder above a file whose own files declare a fighter, or else the file's own folder.
fn moveset_of(file: &Path) -> &Path {
    /// Folders to look through, such as `art/effects/`.
    const DEPTH: usize = 4;
    let declares_a_fighter = |text: String| {
        let headers = text
            .lines()
            .filter_map(|line| line.trim_start_matches('\u{feff}').trim().strip_prefix("entity "));
        headers
            .flat_map(|header| header.split(|c: char| !c.is_alphanumeric()))
            .any(|word| word == "Fighter")
    };
    let holds_a_fighter = |folder: &&Path| {
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let sources =
            files.filter(|path| path.is_file() && Moveset::is_source(&path.to_string_lossy()));
        sources.filter_map(|path| fs::read_to_string(path).ok()).any(declares_a_fighter)
    };
    file.ancestors().skip(1).take(DEPTH).find(holds_a_fighter).or(file.parent()).unwrap_or(file)
}

/// Writes the library into the user's cache, read-only, so that an editor can open it.
pub(super) fn unpack_library() -> PathBuf {
    let mut version = DefaultHasher::new();
    passframe_movesets::files(LIBRARY).for_each(|file| file.hash(&mut version));
    let cache = directories::ProjectDirs::from("", "", "passframe")
        .map(|folders| folders.cache_dir().to_owned());
    let folder = cache
        .unwrap_or_else(std::env::temp_dir)
        .join(format!("{:016x}", version.finish()))
        .join(LIBRARY);
    // If that fails, all but going to a definition in the library still works.
    _ = fs::create_dir_all(&folder).and_then(|()| {
        for (name, bytes) in
            passframe_movesets::files(LIBRARY).filter(|file| !folder.join(file.0).exists())
        {
            // Another server may be unpacking too, so each file appears whole or not at all.
            let partial = folder.join(format!("{name}.{}.tmp", std::process::id()));
            fs::write(&partial, bytes).inspect_err(|_| _ = fs::remove_file(&partial))?;
            fs::rename(partial, folder.join(name))?;
            let mut permissions = fs::metadata(folder.join(name))?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(folder.join(name), permissions)?;
        }
        Ok(())
    });
    folder
}
