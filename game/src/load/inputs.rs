//! Which files on the disk a moveset or a stage is made from.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use passframe_compiler::Moveset;
use walkdir::WalkDir;

use super::names_a_stage;
use crate::disk::is_hidden;

/// Lists a folder's sources, images and sounds; or a map with its tilesets and templates; or else the
/// one file. The path must have loaded already, which shows that it is within the limits.
pub(crate) fn input_files(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        moveset_files(path)
    } else if is_tiled_file(path) && path.is_file() {
        stage_files(path)
    } else {
        vec![path.into()]
    }
}

/// Whether a path is named as a map, a tileset or a template. Tiled also saves each as `.xml`.
pub(crate) fn is_tiled_file(path: &Path) -> bool {
    names_a_stage(path) || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("xml"))
}

fn moveset_files(folder: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).follow_links(true).min_depth(1).into_iter();
    let entries = walk.filter_entry(|entry| !is_hidden(entry.path())).flatten();
    let used = entries.filter(|entry| Moveset::uses(&entry.file_name().to_string_lossy()));
    used.map(|entry| entry.into_path()).collect()
}

fn stage_files(map: &Path) -> Vec<PathBuf> {
    let opened = RefCell::new(Vec::new());
    passframe_stages::read_with(map, &|file| {
        // Opening a pipe or a device could wait for ever.
        if !file.is_file() {
            return Err(std::io::ErrorKind::NotFound.into());
        }
        opened.borrow_mut().push(file.to_owned());
        fs::read(file)
    });
    opened.into_inner()
}
