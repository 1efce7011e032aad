//! A versus stage or an adventure level that can be picked.

use std::path::{Path, PathBuf};

use passframe_runtime::Stage;

use crate::error::Result;
use crate::level_entities;
use crate::load::{LoadedMoveset, LoadedStage, Loader};
use crate::text::title_case;

/// A stage, with its names and whatever else a match on it needs.
#[derive(Clone)]
pub struct StageEntry {
    /// What commands and the profile call the stage, such as `windmill_way`.
    pub name: String,
    /// What players see, such as "Windmill way".
    pub title: String,
    pub stage: Stage,
    /// The movesets that declare the entities which the stage places. Only a level has any.
    pub movesets: Vec<LoadedMoveset>,
    /// The map's file, and then the files that it names. A bundled or downloaded stage has none.
    pub files: Vec<PathBuf>,
}

impl StageEntry {
    /// Wraps a stage that has been read, and loads its movesets.
    pub fn new(loader: Loader, name: &str, loaded: LoadedStage) -> Result<StageEntry> {
        let own_moveset = match loaded.files.first() {
            Some(map) => level_entities::load_moveset_beside(loader, &loaded.stage, map)?,
            None => None,
        };
        let entry = StageEntry::with_moveset(name, loaded.stage, own_moveset)?;
        Ok(StageEntry { files: loaded.files, ..entry })
    }

    /// Loads a map, or the bundled stage or level that the path names.
    pub fn load(loader: Loader, name: &str, path: &Path) -> Result<StageEntry> {
        StageEntry::new(loader, name, loader.stage(path)?)
    }

    /// Returns a stage or a level that comes with the game.
    pub fn bundled(name: &str) -> Option<StageEntry> {
        StageEntry::with_moveset(name, passframe_stages::bundled(name)?, None).ok()
    }

    /// Makes an entry with no files. `own_moveset` is the one beside a level's map, if there is
    /// one.
    fn with_moveset(
        name: &str,
        stage: Stage,
        own_moveset: Option<LoadedMoveset>,
    ) -> Result<StageEntry> {
        let movesets = level_entities::movesets_for(&stage, own_moveset)?;
        let file_name = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let title = title_case(file_name.trim_end_matches(".tmx").trim_end_matches(".tmj"));
        Ok(StageEntry { name: name.into(), title, stage, movesets, files: Vec::new() })
    }

    /// Loads the stage again from its file.
    pub fn reloaded(&self, loader: Loader) -> Result<StageEntry> {
        match self.files.first() {
            Some(path) => StageEntry::load(loader, &self.name, path),
            None => Ok(self.clone()),
        }
    }
}
