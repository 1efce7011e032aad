//! Looking through the content folder, however its owner has arranged it.

use std::collections::HashSet;
use std::mem::discriminant;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::disk::is_hidden;

/// Files and folders that are looked at.
const ENTRIES: usize = 50_000;

#[derive(PartialEq)]
pub(super) enum Sort {
    Moveset,
    Stage,
    Rules,
    Unusable(String),
}

pub(super) struct Item {
    pub(super) path: PathBuf,
    /// Its file's name with no ending, or its whole path if another has that.
    pub(super) name: String,
    pub(super) sort: Sort,
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A folder with a source file directly in it.
pub(super) fn is_moveset(folder: &Path) -> bool {
    let mut files = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    files.any(|file| ending(&file) == "moves" && !is_hidden(&file))
}

pub(super) fn items(folder: &Path) -> Vec<Item> {
    let (mut items, mut inside) = (Vec::<Item>::new(), None::<PathBuf>);
    let mut taken = HashSet::new();
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().min_depth(1);
    let mut walk = walk.into_iter().filter_entry(|entry| !is_hidden(entry.path()));
    let mut add = |path: &Path, sort: Sort| {
        let stem = if path.is_dir() { path.file_name() } else { path.file_stem() }
            .unwrap_or_default()
            .to_string_lossy();
        let bundled: Vec<_> = if sort == Sort::Stage {
            passframe_stages::names().chain(passframe_stages::levels()).collect()
        } else {
            passframe_movesets::names().collect()
        };
        let is_taken = bundled.iter().any(|name| name.eq_ignore_ascii_case(&stem))
            || !taken.insert((discriminant(&sort), stem.to_ascii_lowercase()));
        items.push(Item {
            path: path.into(),
            name: if is_taken { path.display().to_string() } else { stem.into() },
            sort,
        });
    };
    for entry in walk.by_ref().take(ENTRIES) {
        let path = match entry {
            Ok(entry) => entry.into_path(),
            Err(error) => {
                let unreadable = error
                    .path()
                    .zip(error.io_error())
                    .filter(|(path, _)| error.depth() > 0 && !is_hidden(path));
                unreadable.into_iter().for_each(|(path, why)| {
                    add(path, Sort::Unusable(format!("it cannot be read: {}", why.kind())))
                });
                continue;
            }
        };
        // A moveset's folder may hold a stage to go with it, and a package of itself.
        inside = inside.filter(|moveset| path.starts_with(moveset));
        match &ending(&path)[..] {
            "tmx" | "tmj" if path.is_file() => add(&path, Sort::Stage),
            "toml" if ending(&path.with_extension("")) == "rules" => add(&path, Sort::Rules),
            _ if inside.is_some() => {}
            _ if path.is_dir() && is_moveset(&path) => add(inside.insert(path), Sort::Moveset),
            "moves" | "pfpack" => add(&path, Sort::Moveset),
            "zip" | "rar" | "7z" => {
                add(&path, Sort::Unusable("it is an archive; unpack it into this folder".into()))
            }
            "txt" if ending(&path.with_extension("")) == "moves" => {
                add(&path, Sort::Unusable("its name ends in `.txt`; take that off".into()))
            }
            _ => {}
        }
    }
    if walk.next().is_some() {
        add(
            folder,
            Sort::Unusable(format!(
                "the folder holds more than {ENTRIES} files, and the rest were not looked at"
            )),
        );
    }
    items
}
