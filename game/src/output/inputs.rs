//! Finds the files on the disk that a command has read.

use std::path::{Path, PathBuf};

use passframe_compiler::Moveset;
use passframe_platform::{DISK, Depth};
use passframe_session::load::names_a_stage;

use super::has_extension;

/// Lists a moveset folder's sources, images and sounds, or else just the one file. The path must
/// have loaded already: the walk has no limit of its own, and relies on the loader's.
pub(super) fn input_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() { moveset_files(path) } else { vec![path.into()] }
}

/// Whether a path is named as a map, a tileset or a template of Tiled, the map editor. Tiled also
/// saves each as `.xml`.
pub(super) fn is_tiled_file(path: &Path) -> bool {
    names_a_stage(DISK, path) || has_extension(path, "xml")
}

fn moveset_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in DISK.walk(folder, Depth::Recursive).flatten() {
        let name = entry.path.file_name().unwrap_or_default().to_string_lossy();
        if Moveset::uses(&name) {
            files.push(entry.path);
        }
    }
    files
}
