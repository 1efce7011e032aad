//! Loading the content folder in the background.
//!
//! A scan first reports all that is quick to load: stages, rules, and the movesets whose stamps show
//! that they are unchanged. Then it reads the other movesets, and compiles those that the cache lacks.
//! Last come the items that depend on other movesets.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SendError, Sender};

use passframe_platform::task::{Task, pause};

use super::build::{MovesetSummary, read_and_build};
use super::index::{Index, Record};
use super::search::{ContentItem, ContentKind, find_items};
use super::{Content, CustomItem, FighterEntry, ItemContent, ItemResult, Update};
use crate::error::{Error, Result};
use crate::fair::{FairPlayRules, rules_title};
use crate::fighter::name_in_moveset;
use crate::load::cache::{CacheKey, PackageCache};
use crate::load::{self, ErrorList, LoadedStage, Loader};
use crate::stage_entry::StageEntry;

/// A scan that is under way. Dropping it stops the scan.
pub struct ContentScan {
    task: Task<()>,
    /// Each message is a list of updates that the menus should see together.
    updates: Receiver<Vec<Update>>,
}

impl ContentScan {
    /// Starts a scan that compiles up to `parallel_builds` movesets at a time.
    pub fn start(folder: &Path, cache: &PackageCache, parallel_builds: usize) -> ContentScan {
        let (sender, updates) = mpsc::channel();
        let folder = folder.to_owned();
        let cache = cache.clone();
        let scan = async move || {
            let mut scanner = Scanner::new(folder, cache, sender);
            // An error means that nobody wants the results any more.
            _ = scanner.run(parallel_builds.max(1)).await;
        };
        ContentScan { task: Task::spawn_async(scan), updates }
    }

    /// Adds to `content` what has been loaded since the last call, and returns whether the scan is over.
    /// The first results take the place of all that an earlier scan has added.
    pub fn poll(&self, content: &mut Content) -> bool {
        let is_finished = self.task.is_finished();
        for update in self.updates.try_iter().flatten() {
            content.apply(update);
        }
        is_finished
    }

    /// Waits for the first results, which are all that is quick to load, and adds them to `content`.
    #[cfg(not(target_family = "wasm"))]
    pub fn wait_for_first_results(&self, content: &mut Content) {
        for update in self.updates.recv().unwrap_or_default() {
            content.apply(update);
        }
    }

    /// Waits for all the results, and adds them to `content`.
    #[cfg(not(target_family = "wasm"))]
    pub fn finish(self, content: &mut Content) {
        for update in self.updates.iter().flatten() {
            content.apply(update);
        }
    }
}

/// An item that can be loaded only once every moveset has been.
enum DependentItem {
    /// A level that has a moveset beside its map.
    Level(Box<LoadedStage>),
    /// A moveset with no fighter is an error, unless something uses it.
    MovesetWithoutFighter { enemy_names: Vec<String> },
}

/// The state of one scan. An `index` is that of an item in `items`.
struct Scanner {
    folder: PathBuf,
    cache: PackageCache,
    items: Vec<ContentItem>,
    old_index: Index,
    new_index: Index,
    /// The entries that the cache had at the start.
    cached_keys: BTreeSet<CacheKey>,
    dependent_items: Vec<(usize, DependentItem)>,
    /// The errors of each moveset that could not be loaded, by its path.
    broken_movesets: Vec<(PathBuf, Vec<String>)>,
    unsent_updates: Vec<Update>,
    sender: Sender<Vec<Update>>,
}

type SendResult = Result<(), SendError<Vec<Update>>>;

impl Scanner {
    fn new(folder: PathBuf, cache: PackageCache, sender: Sender<Vec<Update>>) -> Scanner {
        Scanner {
            items: find_items(cache.storage, &folder),
            old_index: Index::read(&cache),
            new_index: Index::default(),
            cached_keys: cache.keys(),
            dependent_items: Vec::new(),
            broken_movesets: Vec::new(),
            unsent_updates: Vec::new(),
            folder,
            cache,
            sender,
        }
    }

    async fn run(&mut self, parallel_builds: usize) -> SendResult {
        let listed = self.items.iter().map(|item| CustomItem::loading(item, &self.folder));
        self.unsent_updates.push(Update::Found(listed.collect()));
        let mut changed_movesets = Vec::new();
        for index in 0..self.items.len() {
            if !self.load_if_quick(index) {
                changed_movesets.push(index);
            }
            pause().await;
        }
        self.send_updates()?;

        self.build_movesets(changed_movesets, parallel_builds).await?;
        for (index, item) in std::mem::take(&mut self.dependent_items) {
            let result = self.load_dependent_item(index, item);
            self.report(index, result);
            pause().await;
        }
        self.tidy_cache();
        self.send_updates()
    }

    fn report(&mut self, index: usize, result: ItemResult) {
        self.unsent_updates.push(Update::Loaded(index, result));
    }

    fn send_updates(&mut self) -> SendResult {
        self.sender.send(std::mem::take(&mut self.unsent_updates))
    }

    /// Runs `load`, and turns a failure into lines that name files from the content folder.
    fn try_loading<T>(&self, load: impl FnOnce(Loader) -> Result<T>) -> Result<T, Vec<String>> {
        let errors = ErrorList::default();
        let result = load(Loader::cached(&self.cache).reporting_to(&errors));
        result.map_err(|error| errors.explain_within(&error, &self.folder))
    }

    /// Deals with an item and returns true, unless it is a moveset that must be read.
    fn load_if_quick(&mut self, index: usize) -> bool {
        let item = &self.items[index];
        let result = match &item.kind {
            ContentKind::Moveset => {
                let Some(record) = self.record_if_unchanged(item) else { return false };
                self.add_moveset(index, Ok(record));
                return true;
            }
            ContentKind::Stage => match self.try_loading(|loader| loader.stage(&item.path)) {
                Ok(loaded) if loaded.stage.level.is_some() && self.is_beside_source(item) => {
                    self.dependent_items.push((index, DependentItem::Level(Box::new(loaded))));
                    return true;
                }
                loaded => loaded.and_then(|loaded| self.load_stage(item, loaded)),
            },
            ContentKind::Rules => self
                .try_loading(|loader| FairPlayRules::load(loader.storage, &item.path))
                .map(|rules| ItemContent::Rules(rules_title(&item.path), Box::new(rules))),
            ContentKind::Unusable(reason) => Err(vec![reason.clone()]),
        };
        self.report(index, result);
        true
    }

    fn is_beside_source(&self, item: &ContentItem) -> bool {
        item.path.parent().is_some_and(|folder| load::is_moveset_folder(self.cache.storage, folder))
    }

    fn record_if_unchanged(&self, item: &ContentItem) -> Option<Record> {
        let record = self.old_index.get(&item.path)?;
        let stamp = item.stamp_with_imports(self.cache.storage, &record.imported_paths).stamp()?;
        let is_unchanged = record.stamp == Some(stamp) && self.cached_keys.contains(&record.key);
        is_unchanged.then(|| record.clone())
    }

    /// Reads and compiles movesets, several at a time, and reports each as it is done.
    async fn build_movesets(&mut self, indices: Vec<usize>, parallel_builds: usize) -> SendResult {
        let mut waiting = indices.into_iter();
        let mut running = VecDeque::new();
        loop {
            for index in waiting.by_ref().take(parallel_builds - running.len()) {
                running.push_back((index, self.start_build(index)));
            }
            let Some((index, task)) = running.pop_front() else { return Ok(()) };
            let crashed = || Err(Error::Content("Passframe has crashed while loading it".into()));
            let record = task.result().await.unwrap_or_else(crashed);
            self.add_moveset(index, record);
            self.send_updates()?;
            pause().await;
        }
    }

    fn start_build(&self, index: usize) -> Task<Result<Record>> {
        let cache = self.cache.clone();
        let item = self.items[index].clone();
        let earlier = self.old_index.get(&item.path).cloned();
        Task::spawn_async(async move || read_and_build(&cache, &item, earlier).await)
    }

    fn add_moveset(&mut self, index: usize, record: Result<Record>) {
        let record = match record {
            Ok(record) => record,
            Err(error) => return self.add_broken_moveset(index, &[error.to_string()]),
        };
        match &record.outcome {
            Ok(summary) => self.add_summary(index, summary, record.key),
            Err(errors) => self.add_broken_moveset(index, errors),
        }
        self.new_index.insert(&self.items[index].path, record);
    }

    fn add_broken_moveset(&mut self, index: usize, errors: &[String]) {
        let mut errors = errors.to_vec();
        if let Some(file) = load::stray_source_file(self.cache.storage, &self.items[index].path) {
            errors.truncate(1);
            errors.insert(0, format!(
                "`{}` makes its folder one moveset, together with all the fighters in that folder. \
                 If they are separate, move that file into a folder of its own.",
                file.display()
            ));
        }
        let errors = load::relative_to(&errors, &self.folder);
        self.broken_movesets.push((self.items[index].path.clone(), errors.clone()));
        self.report(index, Err(errors));
    }

    fn add_summary(&mut self, index: usize, summary: &MovesetSummary, key: CacheKey) {
        let enemy_names = summary.enemy_names.clone();
        if summary.fighters.is_empty() {
            self.dependent_items
                .push((index, DependentItem::MovesetWithoutFighter { enemy_names }));
            return;
        }
        let item = &self.items[index];
        let mut fighters = Vec::new();
        for fighter in &summary.fighters {
            let name = name_in_moveset(&item.name, &fighter.title, summary.fighters.len());
            fighters.push(FighterEntry::custom(name, fighter, &item.path, key));
        }
        self.report(index, Ok(ItemContent::Fighters { fighters, enemy_names }));
    }

    fn load_stage(&self, item: &ContentItem, loaded: LoadedStage) -> ItemResult {
        let entry = self.try_loading(|loader| StageEntry::new(loader, &item.name, loaded))?;
        Ok(ItemContent::Stage(Box::new(entry)))
    }

    fn load_dependent_item(&self, index: usize, dependent: DependentItem) -> ItemResult {
        let item = &self.items[index];
        match dependent {
            DependentItem::Level(loaded) => {
                let mut broken = self.broken_movesets.iter();
                match broken.find(|(folder, _)| item.path.parent() == Some(folder)) {
                    Some((_, errors)) => Err(errors.clone()),
                    None => self.load_stage(item, *loaded),
                }
            }
            DependentItem::MovesetWithoutFighter { enemy_names } => {
                if !enemy_names.is_empty() || self.contains_map(&item.path) {
                    Ok(ItemContent::ForLevels { enemy_names })
                } else if self.is_imported(&item.path) {
                    Ok(ItemContent::ForImports)
                } else {
                    Err(vec![load::no_fighter(&item.name).to_string()])
                }
            }
        }
    }

    /// Whether a folder has a file of Tiled, the map editor, directly in it.
    fn contains_map(&self, folder: &Path) -> bool {
        let storage = self.cache.storage;
        storage.list(folder).any(|file| load::has_tiled_extension(storage, &file))
    }

    /// Whether any moveset in the content folder imports the one at `path`.
    fn is_imported(&self, path: &Path) -> bool {
        let storage = self.cache.storage;
        let Ok(path) = storage.canonicalize(path) else { return false };
        let mut imported_paths = self.new_index.records().flat_map(|record| &record.imported_paths);
        imported_paths.any(|imported| storage.canonicalize(imported).is_ok_and(|it| it == path))
    }

    /// Saves the index, and removes the entries of movesets that have changed or gone.
    fn tidy_cache(&self) {
        if self.new_index != self.old_index {
            self.new_index.save(&self.cache);
        }
        let used_keys = self.new_index.records().map(|record| record.key).collect();
        for &key in self.cached_keys.difference(&used_keys) {
            self.cache.remove(key);
        }
    }
}
