//! A stage or a level that can be picked.

use std::path::{Path, PathBuf};

use passframe_runtime::Stage;

use crate::error::Result;
use crate::level_entities;
use crate::load::{LoadedMoveset, Loader};
use crate::text::title_case;

/// A stage, with its names and whatever else a match on it needs.
#[derive(Clone)]
pub struct StageEntry {
    /// What commands and the profile call it, such as `windmill_way`.
    pub name: String,
    /// What players see, such as "Windmill way".
    pub title: String,
    pub stage: Stage,
    /// The movesets that declare the entities which the stage places. Only a level has any.
    pub movesets: Vec<LoadedMoveset>,
    /// The map's file. A bundled or downloaded stage has none.
    pub path: Option<PathBuf>,
}

impl StageEntry {
    /// Wraps a stage that was read from `file`, or that is bundled, and loads its movesets.
    pub fn new(
        loader: Loader,
        name: &str,
        stage: Stage,
        file: Option<&Path>,
    ) -> Result<StageEntry> {
        let own_moveset = match file {
            Some(file) => level_entities::moveset_beside(loader, &stage, file)?,
            None => None,
        };
        let entry = StageEntry::with_moveset(name, stage, own_moveset)?;
        Ok(StageEntry { path: file.map(Path::to_owned), ..entry })
    }

    /// Loads a map, or the bundled stage or level that the path names.
    pub fn load(loader: Loader, name: &str, path: &Path) -> Result<StageEntry> {
        let stage = loader.stage(path)?.stage;
        let file = loader.storage.is_file(path).then_some(path);
        StageEntry::new(loader, name, stage, file)
    }

    /// Returns a stage or a level that comes with the game.
    pub fn bundled(name: &str) -> Option<StageEntry> {
        StageEntry::with_moveset(name, passframe_stages::bundled(name)?, None).ok()
    }

    fn with_moveset(name: &str, stage: Stage, own: Option<LoadedMoveset>) -> Result<StageEntry> {
        let movesets = level_entities::movesets(&stage, own)?;
        let file_name = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let title = title_case(file_name.trim_end_matches(".tmx").trim_end_matches(".tmj"));
        Ok(StageEntry { name: name.into(), title, stage, movesets, path: None })
    }

    /// Loads the stage again from its file.
    pub fn reloaded(&self, loader: Loader) -> Result<StageEntry> {
        match &self.path {
            Some(path) => StageEntry::load(loader, &self.name, path),
            None => Ok(self.clone()),
        }
    }
}
