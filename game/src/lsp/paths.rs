//! Where things are: a file's moveset, the library's copy on the disk, and URIs.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use lsp_types::Uri;
use passframe_compiler::Moveset;
use passframe_movesets::LIBRARY;
use url::Url;

pub(super) fn path_of(uri: &Uri) -> Option<PathBuf> {
    Url::parse(uri.as_str()).ok()?.to_file_path().ok()
}

pub(super) fn uri_of(path: &Path) -> Option<Uri> {
    // These are legal in a URL's path, and not in a URI's.
    let url = Url::from_file_path(path).ok()?.to_string();
    url.replace('[', "%5B").replace(']', "%5D").replace('^', "%5E").replace('|', "%7C").parse().ok()
}

/// The nearest folder above a file whose own files declare a fighter, or else the file's own folder.
pub(super) fn moveset_of(file: &Path) -> &Path {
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
            fs::write(folder.join(name), bytes)?;
            let mut permissions = fs::metadata(folder.join(name))?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(folder.join(name), permissions)?;
        }
        Ok(())
    });
    folder
}
