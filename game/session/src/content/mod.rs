//! The fighters, stages, levels and rules that can be picked: the bundled ones, and those in the
//! player's content folder.
//!
//! `search` finds the folder's items, and this module loads them.

pub mod search;

use std::path::{Path, PathBuf};

use passframe_platform::Storage;
use passframe_runtime::modes::Mode;
use search::{ContentItem, ContentKind};

use crate::error::{Error, Result};
use crate::fair::{FairPlayRules, rules_title};
use crate::fighter::Fighter;
use crate::level_entities;
use crate::load::{self, ErrorList, FIRST_PACKAGE, LoadedMoveset, Loader, link};
use crate::stage_entry::StageEntry;

/// The result of loading one file or folder from the content folder.
pub struct CustomItem {
    pub path: PathBuf,
    /// Whether the item is a moveset's source, which its owner can edit.
    pub is_source: bool,
    /// The item's path from the content folder.
    pub relative_path: String,
    /// What the item adds to the menus, such as "Stage: Pier", or else a line for each of its errors.
    pub status: Result<String, Vec<String>>,
}

/// Everything that can be picked. In each list, the bundled entries come first.
#[derive(Default)]
pub struct Content {
    pub fighters: Vec<Fighter>,
    pub stages: Vec<StageEntry>,
    pub levels: Vec<StageEntry>,
    /// The names of the enemies that a level can place.
    pub enemy_names: Vec<String>,
    /// Each set of fair play rules, which limit how strong a fighter may be, with its title.
    pub rule_sets: Vec<(String, FairPlayRules)>,
    /// Every item in the content folder, whether or not it could be loaded.
    pub custom_items: Vec<CustomItem>,
}

impl Content {
    /// Loads the bundled content, and then all that is in the content folder.
    pub fn scan(storage: &'static dyn Storage, folder: &Path) -> Content {
        let mut content = Content::bundled();
        let items = search::find_items(storage, folder);
        let moveset_items = items.iter().filter(|item| item.kind == ContentKind::Moveset);
        let movesets: Vec<_> = moveset_items.map(|item| item.path.clone()).collect();
        for item in items {
            let errors = ErrorList::default();
            let status = content
                .add_item(&item, &movesets, Loader::new(storage).reporting_to(&errors))
                .map_err(|error| errors.explain_within(&error, folder));
            let path = item.path.strip_prefix(folder).unwrap_or(&item.path);
            let relative_path = path.display().to_string();
            let is_package = path.extension().unwrap_or_default().eq_ignore_ascii_case("pfpack");
            let is_source = item.kind == ContentKind::Moveset && !is_package;
            content.custom_items.push(CustomItem {
                path: item.path,
                is_source,
                relative_path,
                status,
            });
        }
        content
    }

    /// Lists the path and the errors of each item that could not be loaded.
    pub fn broken_items(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.custom_items.iter().filter_map(|item| match &item.status {
            Ok(_) => None,
            Err(errors) => Some((item.relative_path.as_str(), errors.as_slice())),
        })
    }

    fn bundled() -> Content {
        let mut content = Content::default();
        for name in passframe_movesets::fighters() {
            let fighters = Fighter::list_main(load::load_bundled(name));
            content.fighters.extend(fighters.expect("the bundled fighters are tested"));
        }
        for name in passframe_stages::names().chain(passframe_stages::levels()) {
            content.add_stage(StageEntry::bundled(name).expect("the bundled stages are tested"));
        }
        content.rule_sets.push(("Standard".into(), FairPlayRules::standard()));
        content.enemy_names = level_entities::bundled_enemy_names();
        content
    }

    /// Loads an item into the list that it belongs in, and returns a summary of what it has added.
    /// `movesets` has the path of every moveset in the content folder.
    fn add_item(
        &mut self,
        item: &ContentItem,
        movesets: &[PathBuf],
        loader: Loader,
    ) -> Result<String> {
        match &item.kind {
            ContentKind::Moveset => {
                self.add_moveset(item, loader, || is_imported(loader.storage, &item.path, movesets))
            }
            ContentKind::Stage => {
                let stage_entry = StageEntry::load(loader, &item.name, &item.path)?;
                Ok(self.add_stage(stage_entry))
            }
            ContentKind::Rules => {
                let title = rules_title(&item.path);
                let rules = FairPlayRules::load(loader.storage, &item.path)?;
                self.rule_sets.push((title.clone(), rules));
                Ok(format!("Fair play: {title}"))
            }
            ContentKind::Unusable(reason) => Err(Error::Content(reason.clone())),
        }
    }

    /// Adds a moveset's fighters and enemies, and returns a summary of them.
    fn add_moveset(
        &mut self,
        item: &ContentItem,
        loader: Loader,
        is_imported: impl Fn() -> bool,
    ) -> Result<String> {
        let moveset = LoadedMoveset { name: item.name.clone(), ..loader.moveset(&item.path)? };
        let program = link(&[&moveset])?;
        load::verify_media(&program)?;
        let enemy_names = level_entities::enemy_names(&moveset)?;

        // Having no fighter is an error, unless the moveset is there for levels or imports to use.
        let is_for_levels = contains_map(loader.storage, &item.path) || !enemy_names.is_empty();
        let summary = if is_for_levels && load::fighter_kinds(&program, FIRST_PACKAGE).is_empty() {
            format!("For levels: {}", enemy_names.join(", "))
        } else if load::fighter_kinds(&program, FIRST_PACKAGE).is_empty() && is_imported() {
            "For other movesets to import".into()
        } else {
            let fighters = Fighter::list_main(moveset)?;
            let titles: Vec<_> = fighters.iter().map(|fighter| fighter.title.clone()).collect();
            self.fighters.extend(fighters);
            format!("Fighter: {}", titles.join(", "))
        };
        self.enemy_names.extend(enemy_names);
        Ok(summary)
    }

    /// Adds a stage or a level, and returns a summary of it.
    fn add_stage(&mut self, stage_entry: StageEntry) -> String {
        let (noun, list) = match stage_entry.stage.mode() {
            Mode::Adventure => ("Level", &mut self.levels),
            Mode::Versus | Mode::Training => ("Stage", &mut self.stages),
        };
        let summary = format!("{noun}: {}", stage_entry.title);
        list.push(stage_entry);
        summary
    }
}

/// Whether a folder has a file of Tiled, the map editor, directly in it.
fn contains_map(storage: &'static dyn Storage, folder: &Path) -> bool {
    storage.list(folder).any(|file| load::has_tiled_extension(storage, &file))
}

/// Whether any of `movesets` imports the moveset at `path`.
fn is_imported(storage: &'static dyn Storage, path: &Path, movesets: &[PathBuf]) -> bool {
    let Ok(path) = storage.canonicalize(path) else { return false };
    let sources = movesets.iter().filter_map(|moveset| load::Source::read(storage, moveset).ok());
    let mut imported_paths = sources.flat_map(|source| source.imported_paths);
    imported_paths.any(|imported| storage.canonicalize(&imported).is_ok_and(|it| it == path))
}
