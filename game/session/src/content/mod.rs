//! The fighters and stages that can be picked: the bundled ones, and those in the content folder.

pub mod search;

use std::path::Path;

use passframe_platform::Storage;
use passframe_runtime::modes::Mode;
use search::{ContentItem, ContentKind};

use crate::error::{Error, Result};
use crate::fair::FairPlayRules;
use crate::fighter::Fighter;
use crate::load::{ErrorList, LoadedMoveset, Loader, link};
use crate::stage_entry::StageEntry;
use crate::{fair, level_entities, load};

/// One thing in the content folder.
pub struct CustomItem {
    /// From that folder.
    pub relative_path: String,
    /// What it adds to the menus, or why it cannot.
    pub status: Result<String, Vec<String>>,
}

#[derive(Default)]
pub struct Content {
    pub fighters: Vec<Fighter>,
    pub stages: Vec<StageEntry>,
    /// The adventure's come first.
    pub levels: Vec<StageEntry>,
    pub enemy_names: Vec<String>,
    /// Rules of fair play, by title.
    pub rule_sets: Vec<(String, FairPlayRules)>,
    pub custom_items: Vec<CustomItem>,
}

impl Content {
    pub fn scan(storage: &'static dyn Storage, folder: &Path) -> Content {
        let mut content = Content::default();
        for name in passframe_movesets::fighters() {
            let fighters = load::load_bundled(name).and_then(Fighter::list_main);
            content.fighters.extend(fighters.expect("the bundled fighters are tested"));
        }
        for name in passframe_stages::names().chain(passframe_stages::levels()) {
            content.add_arena(StageEntry::bundled(name).expect("the bundled stages are tested"));
        }
        content.rule_sets.push(("Standard".into(), FairPlayRules::standard()));
        content.enemy_names = level_entities::bundled_enemies();
        for item in search::find_items(storage, folder) {
            let errors = ErrorList::default();
            let added = content.add(&item, Loader::new(storage).reporting_to(&errors));
            let verdict = added.map_err(|error| {
                let prefix = folder.join("").display().to_string();
                errors.explain(&error).iter().map(|line| line.replace(&prefix, "")).collect()
            });
            let file = item.path.strip_prefix(folder).unwrap_or(&item.path).display().to_string();
            content.custom_items.push(CustomItem { relative_path: file, status: verdict });
        }
        content
    }

    fn add(&mut self, item: &ContentItem, loader: Loader) -> Result<String> {
        match &item.kind {
            ContentKind::Moveset => {
                let loaded =
                    LoadedMoveset { name: item.name.clone(), ..loader.moveset(&item.path)? };
                let program = link(&[&loaded])?;
                load::verify_media(&program)?;
                let enemies = level_entities::enemies(&loaded)?;
                // One that is beside a level need have no fighter.
                let has_map = loader
                    .storage
                    .list(&item.path)
                    .any(|file| load::has_tiled_extension(loader.storage, &file));
                let is_for_levels =
                    (has_map || !enemies.is_empty()) && load::fighter_kinds(&program, 0).is_empty();
                let fighters = if is_for_levels { Vec::new() } else { Fighter::list_main(loaded)? };
                let titles: Vec<_> = fighters.iter().map(|fighter| &fighter.title[..]).collect();
                let added = if is_for_levels {
                    format!("For levels: {}", enemies.join(", "))
                } else {
                    format!("Fighter: {}", titles.join(", "))
                };
                self.fighters.extend(fighters);
                self.enemy_names.extend(enemies);
                Ok(added)
            }
            ContentKind::Stage => {
                Ok(self.add_arena(StageEntry::load(loader, &item.name, &item.path)?))
            }
            ContentKind::Rules => {
                let title = fair::rules_title(&item.path);
                self.rule_sets
                    .push((title.clone(), FairPlayRules::load(loader.storage, &item.path)?));
                Ok(format!("Fair play: {title}"))
            }
            ContentKind::Unusable(why) => Err(Error::Content(why.clone())),
        }
    }

    /// Says what it has added.
    fn add_arena(&mut self, arena: StageEntry) -> String {
        let (sort, list) = if arena.stage.mode() == Mode::Adventure {
            ("Level", &mut self.levels)
        } else {
            ("Stage", &mut self.stages)
        };
        let added = format!("{sort}: {}", arena.title);
        list.push(arena);
        added
    }

    pub fn broken_items(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.custom_items.iter().filter_map(|custom| {
            Some((&custom.relative_path[..], &custom.status.as_ref().err()?[..]))
        })
    }
}
