//! Reading a moveset's source together with the other movesets that it imports.

use std::path::{Path, PathBuf};

use passframe_compiler::{Import, Moveset};
use passframe_platform::Storage;

use super::bundled::bundled_moveset;
use super::files::{self, MovesetFile, Source};
use crate::error::{Error, Result};
use crate::text::quoted;

impl Source {
    /// Reads a source file, or a folder of them.
    pub fn read(storage: &'static dyn Storage, path: &Path) -> Result<Source> {
        if storage.exists(path)
            && let MovesetFile::Source(source) = MovesetFile::read(storage, path)?
        {
            return Ok(source);
        }
        let path = path.display();
        Err(Error::Request(format!("`{path}` is not a source file, or a folder of them")))
    }
}

impl MovesetFile {
    /// Reads a package, or a moveset's source with all that it imports.
    pub(crate) fn read(storage: &'static dyn Storage, path: &Path) -> Result<MovesetFile> {
        let mut file = files::read_without_imports(storage, path)?;
        if let MovesetFile::Source(Source { moveset, folder, imported_paths }) = &mut file {
            *imported_paths = load_imports(storage, moveset, Path::new(folder));
        }
        Ok(file)
    }
}

/// Loads the imports of the moveset in `folder`, and returns the paths of those that are on storage.
pub fn load_imports(
    storage: &'static dyn Storage,
    moveset: &mut Moveset,
    folder: &Path,
) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    moveset.load_imports(|import| {
        let Import::Path(relative_path) = import else { return load_bundled(import) };
        let path = folder.join(relative_path);
        if !storage.exists(&path) {
            return Err("there is no such folder or file".into());
        }
        paths.push(path.clone());
        match files::read_without_imports(storage, &path).map_err(|error| error.to_string())? {
            MovesetFile::Source(source) => Ok(source.moveset),
            MovesetFile::Package(_) => Err("that is a package; import its source".into()),
        }
    });
    paths
}

/// Loads the imports of a moveset that has no folder, and so can import only bundled fighters.
pub fn load_bundled_imports(moveset: &mut Moveset) {
    moveset.load_imports(load_bundled);
}

pub(super) fn load_bundled(import: &Import) -> std::result::Result<Moveset, String> {
    let Import::Bundled(name) = import else {
        return Err("only a moveset that is saved in a folder can import another".into());
    };
    let importable =
        || passframe_movesets::names().filter(|&name| name != passframe_movesets::LIBRARY);
    match importable().find(|bundled| bundled == name) {
        Some(name) => Ok(bundled_moveset(name)),
        None => Err(format!("the bundled movesets are {}", quoted(importable()))),
    }
}
