//! Looking through the content folder, however its owner has arranged it.

use std::collections::HashSet;
use std::mem::discriminant;
use std::path::{Path, PathBuf};

use passframe_platform::{Depth, EntryKind, Storage};

use crate::load::is_moveset_folder;

/// Files and folders that are looked at.
const ENTRIES: usize = 50_000;

#[derive(PartialEq)]
pub enum ContentKind {
    Moveset,
    Stage,
    Rules,
    Unusable(String),
}

pub struct ContentItem {
    pub path: PathBuf,
    /// Its file's name with no ending, or its whole path if another has that.
    pub name: String,
    pub kind: ContentKind,
}

fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn find_items(storage: &'static dyn Storage, folder: &Path) -> Vec<ContentItem> {
    let (mut items, mut inside) = (Vec::<ContentItem>::new(), None::<PathBuf>);
    let mut taken = HashSet::new();
    let mut walk = storage.walk(folder, Depth::Recursive);
    let mut add = |path: &Path, sort: ContentKind| {
        let stem = if storage.is_folder(path) { path.file_name() } else { path.file_stem() }
            .unwrap_or_default()
            .to_string_lossy();
        let bundled: Vec<_> = if sort == ContentKind::Stage {
            passframe_stages::names().chain(passframe_stages::levels()).collect()
        } else {
            passframe_movesets::names().collect()
        };
        let is_taken = bundled.iter().any(|name| name.eq_ignore_ascii_case(&stem))
            || !taken.insert((discriminant(&sort), stem.to_ascii_lowercase()));
        items.push(ContentItem {
            path: path.into(),
            name: if is_taken { path.display().to_string() } else { stem.into() },
            kind: sort,
        });
    };
    for entry in walk.by_ref().take(ENTRIES) {
        let (path, kind) = match entry {
            Ok(entry) => (entry.path, entry.kind),
            // A player who has added nothing may have no folder.
            Err(error) if error.path == folder => continue,
            Err(error) => {
                let why = format!("it cannot be read: {}", error.source.kind());
                add(&error.path, ContentKind::Unusable(why));
                continue;
            }
        };
        // A moveset's folder may hold a stage to go with it, and a package of itself.
        inside = inside.filter(|moveset| path.starts_with(moveset));
        match &ending(&path)[..] {
            "tmx" | "tmj" if kind == EntryKind::File => add(&path, ContentKind::Stage),
            "toml" if ending(&path.with_extension("")) == "rules" => add(&path, ContentKind::Rules),
            _ if inside.is_some() => {}
            _ if kind == EntryKind::Folder && is_moveset_folder(storage, &path) => {
                add(inside.insert(path), ContentKind::Moveset)
            }
            "moves" | "pfpack" => add(&path, ContentKind::Moveset),
            "zip" | "rar" | "7z" => add(
                &path,
                ContentKind::Unusable("it is an archive; unpack it into this folder".into()),
            ),
            "txt" if ending(&path.with_extension("")) == "moves" => {
                add(&path, ContentKind::Unusable("its name ends in `.txt`; take that off".into()))
            }
            _ => {}
        }
    }
    if walk.next().is_some() {
        add(
            folder,
            ContentKind::Unusable(format!(
                "the folder holds more than {ENTRIES} files, and the rest were not looked at"
            )),
        );
    }
    items
}
