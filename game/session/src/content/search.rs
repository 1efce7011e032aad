//! Finding the movesets, stages and rules in the content folder, however its owner has arranged them.

use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};
use std::path::{Path, PathBuf};

use passframe_platform::{Depth, Entry, EntryKind, Storage};

use super::stamp::StampBuilder;
use crate::load::is_moveset_folder;

/// The most files and folders that a search looks at. A sprite fighter has about 200.
const MAX_ENTRIES: usize = 250_000;

#[derive(Clone, PartialEq)]
pub enum ContentKind {
    /// A source file, a folder of them, or a package, which is a compiled moveset.
    Moveset,
    /// The map of a stage or of a level.
    Stage,
    /// A file of fair play rules, which limit how strong a fighter may be.
    Rules,
    /// Something that the player should hear about, such as an archive, with the reason that it cannot
    /// be loaded.
    Unusable(String),
}

/// A file or a folder that a search has found, and has not opened.
#[derive(Clone)]
pub struct ContentItem {
    pub path: PathBuf,
    /// What commands call the item: its folder's name, or its file's without the extension. If a
    /// bundled or an earlier item of its kind has that name, the whole path is used instead.
    pub name: String,
    pub kind: ContentKind,
    /// A moveset's own files, as the search saw them.
    files: StampBuilder,
}

impl ContentItem {
    /// Returns a moveset's files, followed by those that it imports as they are now.
    pub(super) fn stamp_with_imports(
        &self,
        storage: &'static dyn Storage,
        imported_paths: &[PathBuf],
    ) -> StampBuilder {
        let mut files = self.files.clone();
        for path in imported_paths {
            files.add_all(storage, path);
        }
        files
    }
}

/// Lists the items in a folder and its subfolders, in order of path.
pub fn find_items(storage: &'static dyn Storage, folder: &Path) -> Vec<ContentItem> {
    let mut search =
        Search { storage, items: Vec::new(), used_names: HashSet::new(), open_moveset: None };
    let mut walk = storage.walk(folder, Depth::Recursive);
    for entry in walk.by_ref().take(MAX_ENTRIES) {
        match entry {
            Ok(entry) => search.visit(&entry),
            // A player who has added nothing may have no content folder.
            Err(error) if error.path == folder => {}
            Err(error) => {
                let reason = format!("it cannot be read: {}", error.source.kind());
                search.add(&error.path, ContentKind::Unusable(reason));
            }
        }
    }
    if walk.next().is_some() {
        let reason = format!(
            "the folder holds more than {MAX_ENTRIES} files, and the rest were not looked at"
        );
        search.add(folder, ContentKind::Unusable(reason));
    }
    search.items
}

/// The state of one walk through the content folder.
struct Search {
    storage: &'static dyn Storage,
    items: Vec<ContentItem>,
    /// The names that items of each kind have so far, in lower case.
    used_names: HashSet<(Discriminant<ContentKind>, String)>,
    /// The index in `items` of the moveset whose folder the walk is inside, if any.
    open_moveset: Option<usize>,
}

impl Search {
    fn visit(&mut self, entry: &Entry) {
        let path = &entry.path;
        // The walk visits a folder's contents straight after it, so a path outside has left it for
        // good.
        self.open_moveset.take_if(|&mut index| !path.starts_with(&self.items[index].path));
        if let Some(index) = self.open_moveset {
            self.items[index].files.add(path, &entry.metadata);
        }
        let kind = match lowercase_extension(path).as_str() {
            "tmx" | "tmj" if entry.metadata.kind == EntryKind::File => ContentKind::Stage,
            "toml" if inner_extension(path) == "rules" => ContentKind::Rules,
            // A moveset's folder may hold a stage or rules to go with it. Anything else there, even a
            // package, is part of that moveset.
            _ if self.open_moveset.is_some() => return,
            _ if entry.metadata.kind == EntryKind::Folder
                && is_moveset_folder(self.storage, path) =>
            {
                self.open_moveset = Some(self.items.len());
                ContentKind::Moveset
            }
            "moves" | "pfpack" => ContentKind::Moveset,
            "zip" | "rar" | "7z" => {
                ContentKind::Unusable("it is an archive; unpack it into this folder".into())
            }
            "txt" if inner_extension(path) == "moves" => {
                ContentKind::Unusable("its name ends in `.txt`; take that off".into())
            }
            _ => return,
        };
        self.add(path, kind).files.add(path, &entry.metadata);
    }

    fn add(&mut self, path: &Path, kind: ContentKind) -> &mut ContentItem {
        let name = self.claim_name(path, &kind);
        self.items.push(ContentItem { path: path.into(), name, kind, files: StampBuilder::new() });
        self.items.last_mut().expect("an item has just been added")
    }

    /// Chooses an item's name, and keeps later items of its kind from having it.
    fn claim_name(&mut self, path: &Path, kind: &ContentKind) -> String {
        let stem = if self.storage.is_folder(path) { path.file_name() } else { path.file_stem() };
        let stem = stem.unwrap_or_default().to_string_lossy();
        let is_free = !is_bundled_name(&stem, kind)
            && self.used_names.insert((discriminant(kind), stem.to_ascii_lowercase()));
        if is_free { stem.into() } else { path.display().to_string() }
    }
}

fn is_bundled_name(name: &str, kind: &ContentKind) -> bool {
    let is_same = |bundled_name: &str| bundled_name.eq_ignore_ascii_case(name);
    match kind {
        ContentKind::Stage => {
            passframe_stages::names().chain(passframe_stages::levels()).any(is_same)
        }
        _ => passframe_movesets::names().any(is_same),
    }
}

fn lowercase_extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Returns the extension before the last, in lower case: `rules` for `friday.rules.toml`.
fn inner_extension(path: &Path) -> String {
    lowercase_extension(&path.with_extension(""))
}
