//! The fighters and stages that can be picked: the bundled ones, and those in the content folder.

pub mod search;

use std::path::Path;

use passframe_platform::Storage;
use passframe_runtime::modes::Mode;
use search::{Item, Sort};

use crate::error::{Error, Result};
use crate::fair::FairRules;
use crate::fighter::Fighter;
use crate::load::{ErrorList, LoadedMoveset, Loader, link};
use crate::stage_entry::StageEntry;
use crate::{fair, level_entities, load};

/// One thing in the content folder.
pub struct Custom {
    /// From that folder.
    pub file: String,
    /// What it adds to the menus, or why it cannot.
    pub verdict: Result<String, Vec<String>>,
}

#[derive(Default)]
pub struct Content {
    pub fighters: Vec<Fighter>,
    pub stages: Vec<StageEntry>,
    /// The adventure's come first.
    pub levels: Vec<StageEntry>,
    pub enemies: Vec<String>,
    /// Rules of fair play, by title.
    pub rulebooks: Vec<(String, FairRules)>,
    pub custom: Vec<Custom>,
}

impl Content {
    pub fn gather(storage: &'static dyn Storage, folder: &Path) -> Content {
        let mut content = Content::default();
        for name in passframe_movesets::fighters() {
            let fighters = load::load_bundled(name).and_then(Fighter::all_in);
            content.fighters.extend(fighters.expect("the bundled fighters are tested"));
        }
        for name in passframe_stages::names().chain(passframe_stages::levels()) {
            content.add_arena(StageEntry::bundled(name).expect("the bundled stages are tested"));
        }
        content.rulebooks.push(("Standard".into(), FairRules::standard()));
        content.enemies = level_entities::bundled_enemies();
        for item in search::items(storage, folder) {
            let errors = ErrorList::default();
            let added = content.add(&item, Loader::new(storage).reporting_to(&errors));
            let verdict = added.map_err(|error| {
                let prefix = folder.join("").display().to_string();
                errors.explain(&error).iter().map(|line| line.replace(&prefix, "")).collect()
            });
            let file = item.path.strip_prefix(folder).unwrap_or(&item.path).display().to_string();
            content.custom.push(Custom { file, verdict });
        }
        content
    }

    fn add(&mut self, item: &Item, loader: Loader) -> Result<String> {
        match &item.sort {
            Sort::Moveset => {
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
                    (has_map || !enemies.is_empty()) && load::fighters(&program, 0).is_empty();
                let fighters = if is_for_levels { Vec::new() } else { Fighter::all_in(loaded)? };
                let titles: Vec<_> = fighters.iter().map(|fighter| &fighter.title[..]).collect();
                let added = if is_for_levels {
                    format!("For levels: {}", enemies.join(", "))
                } else {
                    format!("Fighter: {}", titles.join(", "))
                };
                self.fighters.extend(fighters);
                self.enemies.extend(enemies);
                Ok(added)
            }
            Sort::Stage => Ok(self.add_arena(StageEntry::load(loader, &item.name, &item.path)?)),
            Sort::Rules => {
                let title = fair::title(&item.path);
                self.rulebooks.push((title.clone(), FairRules::find(loader.storage, &item.path)?));
                Ok(format!("Fair play: {title}"))
            }
            Sort::Unusable(why) => Err(Error::Content(why.clone())),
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

    pub fn broken(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.custom
            .iter()
            .filter_map(|custom| Some((&custom.file[..], &custom.verdict.as_ref().err()?[..])))
    }
}
