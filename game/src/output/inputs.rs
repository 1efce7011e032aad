//! Which files on the disk a moveset is made from.

use std::path::{Path, PathBuf};

use passframe_compiler::Moveset;
use passframe_platform::{DISK, Depth};
use passframe_session::load::names_a_stage;

/// Lists a moveset folder's sources, images and sounds, or else just the one file. The path must have
/// loaded already, which shows that it is within the limits.
pub(crate) fn input_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() { moveset_files(path) } else { vec![path.into()] }
}

/// Whether a path is named as a map, a tileset or a template. Tiled also saves each as `.xml`.
pub(crate) fn is_tiled_file(path: &Path) -> bool {
    names_a_stage(DISK, path) || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("xml"))
}

fn moveset_files(folder: &Path) -> Vec<PathBuf> {
    let paths = DISK.walk(folder, Depth::Recursive).flatten().map(|entry| entry.path);
    paths
        .filter(|path| Moveset::uses(&path.file_name().unwrap_or_default().to_string_lossy()))
        .collect()
}
