//! The fighters, stages, levels and rules that can be picked: the bundled ones, and those in the
//! player's content folder.
//!
//! `search` finds the folder's items, and `scan` loads them in the background. `build` compiles a
//! moveset into the cache, and `index` and `stamp` let a later scan skip it while it is unchanged. A
//! `fighter_entry` is all that stays in memory of a custom fighter, and `recent` lists the last picks.

mod build;
mod fighter_entry;
mod index;
mod recent;
mod scan;
pub mod search;
mod stamp;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use build::BUILD_MOVESET;
pub use fighter_entry::FighterEntry;
use passframe_runtime::modes::Mode;
pub use recent::RecentPicks;
pub use scan::ContentScan;
use search::{ContentItem, ContentKind};

use crate::fair::FairPlayRules;
use crate::fighter::Fighter;
use crate::stage_entry::StageEntry;
use crate::{level_entities, load};

/// How many sets of fair play rules come with the game.
const BUNDLED_RULE_SETS: usize = 1;

/// One file or folder from the content folder.
pub struct CustomItem {
    pub path: PathBuf,
    /// Whether the item is a moveset's source, which its owner can edit.
    pub is_source: bool,
    /// The item's path from the content folder.
    pub relative_path: String,
    pub status: ItemStatus,
    /// The names of the item's enemies, which a level can place.
    enemy_names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ItemStatus {
    Loading,
    /// What the item adds to the menus, such as "Stage: Pier".
    Loaded(String),
    /// A line for each of the item's errors.
    Broken(Vec<String>),
}

/// Everything that can be picked. In each list, the bundled entries come first, and the rest are in
/// order of path.
#[derive(Default)]
pub struct Content {
    pub fighters: Vec<Arc<FighterEntry>>,
    pub stages: Vec<StageEntry>,
    pub levels: Vec<StageEntry>,
    /// Each set of fair play rules, which limit how strong a fighter may be, with its title.
    pub rule_sets: Vec<(String, FairPlayRules)>,
    /// Every item in the content folder, whether or not it could be loaded.
    pub custom_items: Vec<CustomItem>,
}

/// One step of a scan's progress.
enum Update {
    /// These are all the items in the content folder.
    Found(Vec<CustomItem>),
    /// The item with this index is done.
    Loaded(usize, ItemResult),
}

/// What an item holds, or else a line for each of its errors.
type ItemResult = Result<ItemContent, Vec<String>>;

enum ItemContent {
    Fighters { fighters: Vec<FighterEntry>, enemy_names: Vec<String> },
    ForLevels { enemy_names: Vec<String> },
    ForImports,
    Stage(Box<StageEntry>),
    Rules(String, Box<FairPlayRules>),
}

impl CustomItem {
    pub fn is_broken(&self) -> bool {
        matches!(self.status, ItemStatus::Broken(_))
    }

    fn loading(item: &ContentItem, content_folder: &Path) -> CustomItem {
        let relative_path = item.path.strip_prefix(content_folder).unwrap_or(&item.path);
        let is_package = item.path.extension().unwrap_or_default().eq_ignore_ascii_case("pfpack");
        CustomItem {
            path: item.path.clone(),
            is_source: item.kind == ContentKind::Moveset && !is_package,
            relative_path: relative_path.display().to_string(),
            status: ItemStatus::Loading,
            enemy_names: Vec::new(),
        }
    }
}

impl Content {
    /// Loads what comes with the game. A [`ContentScan`] adds the rest.
    pub fn bundled() -> Content {
        let mut content = Content::default();
        for name in passframe_movesets::fighters() {
            let fighters = Fighter::list_main(load::load_bundled(name));
            for fighter in fighters.expect("the bundled fighters are tested") {
                content.add_fighter(Arc::new(fighter.into()));
            }
        }
        for name in passframe_stages::names().chain(passframe_stages::levels()) {
            content.add_stage(StageEntry::bundled(name).expect("the bundled stages are tested"));
        }
        content.rule_sets.push(("Standard".into(), FairPlayRules::standard()));
        content
    }

    /// Lists the path and the errors of each item that could not be loaded.
    pub fn broken_items(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.custom_items.iter().filter_map(|item| match &item.status {
            ItemStatus::Broken(errors) => Some((item.relative_path.as_str(), errors.as_slice())),
            _ => None,
        })
    }

    /// Counts the items that a scan has found and has yet to load.
    pub fn loading_count(&self) -> usize {
        self.custom_items.iter().filter(|item| item.status == ItemStatus::Loading).count()
    }

    /// Lists the names of the enemies that a level can place.
    pub fn enemy_names(&self) -> Vec<String> {
        let mut names = level_entities::bundled_enemy_names();
        for item in &self.custom_items {
            names.extend_from_slice(&item.enemy_names);
        }
        names
    }

    /// Returns the fighter that commands call by this name.
    pub fn fighter_named(&self, name: &str) -> Option<&Arc<FighterEntry>> {
        self.fighters.iter().find(|fighter| fighter.name == name)
    }

    pub fn add_fighter(&mut self, fighter: Arc<FighterEntry>) {
        // A bundled fighter has no path, and `None` sorts first.
        let index = self.fighters.partition_point(|other| other.path() <= fighter.path());
        self.fighters.insert(index, fighter);
    }

    /// Adds a stage or a level, and returns a summary of it.
    fn add_stage(&mut self, stage_entry: StageEntry) -> String {
        let (noun, list) = match stage_entry.stage.mode() {
            Mode::Adventure => ("Level", &mut self.levels),
            Mode::Versus | Mode::Training => ("Stage", &mut self.stages),
        };
        let summary = format!("{noun}: {}", stage_entry.title);
        // The first file is the map. A bundled stage has none, and `None` sorts first.
        let index = list.partition_point(|other| other.files.first() <= stage_entry.files.first());
        list.insert(index, stage_entry);
        summary
    }

    fn apply(&mut self, update: Update) {
        match update {
            Update::Found(items) => {
                self.fighters.retain(|fighter| fighter.path().is_none());
                self.stages.retain(|stage| stage.files.is_empty());
                self.levels.retain(|level| level.files.is_empty());
                self.rule_sets.truncate(BUNDLED_RULE_SETS);
                self.custom_items = items;
            }
            Update::Loaded(index, Ok(content)) => {
                let summary = self.add_item_content(index, content);
                self.custom_items[index].status = ItemStatus::Loaded(summary);
            }
            Update::Loaded(index, Err(errors)) => {
                self.custom_items[index].status = ItemStatus::Broken(errors);
            }
        }
    }

    /// Puts what an item holds in the lists, and returns a summary of it.
    fn add_item_content(&mut self, index: usize, content: ItemContent) -> String {
        match content {
            ItemContent::Fighters { fighters, enemy_names } => {
                self.custom_items[index].enemy_names = enemy_names;
                let mut titles = Vec::new();
                for fighter in fighters {
                    titles.push(fighter.title.clone());
                    self.add_fighter(Arc::new(fighter));
                }
                format!("Fighter: {}", titles.join(", "))
            }
            ItemContent::ForLevels { enemy_names } => {
                let summary = format!("For levels: {}", enemy_names.join(", "));
                self.custom_items[index].enemy_names = enemy_names;
                summary
            }
            ItemContent::ForImports => "For other movesets to import".into(),
            ItemContent::Stage(stage_entry) => self.add_stage(*stage_entry),
            ItemContent::Rules(title, rules) => {
                let summary = format!("Fair play: {title}");
                self.rule_sets.push((title, *rules));
                summary
            }
        }
    }
}
