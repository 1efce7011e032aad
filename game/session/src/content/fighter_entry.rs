//! A fighter as the menus list it, which is loaded only when it is needed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use passframe_runtime::Package;

use super::build::{EntryHead, FighterSummary};
use crate::error::{Error, Result};
use crate::fighter::Fighter;
use crate::load::cache::{CacheKey, PackageCache};
use crate::load::{ErrorList, LoadedMoveset, Loader};

/// What the menus show of a fighter in words, and where to get the rest.
pub struct FighterEntry {
    /// What commands call the fighter, such as `mallet`.
    pub name: String,
    /// The entity's name, which players see.
    pub title: String,
    /// The entity's doc comment.
    pub description: Option<String>,
    /// The costumes' names, starting with the plain colours.
    pub costumes: Vec<String>,
    origin: Origin,
}

enum Origin {
    /// The fighter is in memory, as a bundled or a downloaded one is.
    Loaded(Fighter),
    /// The fighter is in the content folder. The key is of its files as they were when scanned.
    Custom { path: PathBuf, key: CacheKey },
}

/// Two entries are the same fighter if they name the same entity in the same place, even if one is from
/// an earlier scan. A fighter with no place is only itself.
impl PartialEq for FighterEntry {
    fn eq(&self, other: &FighterEntry) -> bool {
        match self.path() {
            Some(path) => self.title == other.title && other.path() == Some(path),
            None => std::ptr::eq(self, other),
        }
    }
}

impl From<Fighter> for FighterEntry {
    fn from(fighter: Fighter) -> FighterEntry {
        let Fighter { name, title, description, costumes, .. } = fighter.clone();
        FighterEntry { name, title, description, costumes, origin: Origin::Loaded(fighter) }
    }
}

impl FighterEntry {
    pub(super) fn custom(
        name: String,
        summary: &FighterSummary,
        path: &Path,
        key: CacheKey,
    ) -> FighterEntry {
        let FighterSummary { title, description, costumes } = summary.clone();
        let origin = Origin::Custom { path: path.into(), key };
        FighterEntry { name, title, description, costumes, origin }
    }

    /// Returns the moveset's file or folder. A bundled or downloaded fighter has none.
    pub fn path(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Loaded(fighter) => fighter.path.as_deref(),
            Origin::Custom { path, .. } => Some(path),
        }
    }

    /// Whether two entries are the same fighter, made from the same files.
    pub fn is_same_version(&self, other: &FighterEntry) -> bool {
        match (&self.origin, &other.origin) {
            (Origin::Custom { key, .. }, Origin::Custom { key: other_key, .. }) => {
                self == other && key == other_key
            }
            _ => std::ptr::eq(self, other),
        }
    }

    /// Loads the fighter as its files are now. They are compiled only if the cache lacks them.
    pub fn load(&self, cache: &PackageCache) -> Result<Fighter> {
        let path = match &self.origin {
            Origin::Loaded(fighter) => return Ok(fighter.clone()),
            Origin::Custom { path, .. } => path,
        };
        if !cache.storage.exists(path) {
            let title = &self.title;
            return Err(Error::Content(format!("{title} has been moved or deleted; choose again")));
        }
        let errors = ErrorList::default();
        let loader = Loader::cached(cache).reporting_to(&errors);
        match Fighter::load_by_title(loader, path, &self.title) {
            Ok(fighter) => Ok(Fighter { name: self.name.clone(), ..fighter }),
            Err(error) => {
                let lines = errors.explain_within(&error, path.parent().unwrap_or(path));
                Err(Error::Content(format!("{} cannot be loaded: {}", self.title, lines[0])))
            }
        }
    }

    /// Loads a moveset that is good for showing the fighter in a menu, and for nothing else.
    pub fn load_preview(&self, cache: &PackageCache) -> Result<LoadedMoveset> {
        let package = match self.cached_preview(cache) {
            Some(package) => Arc::new(package),
            None => self.load(cache)?.package,
        };
        Ok(LoadedMoveset::from_package(&self.name, package))
    }

    fn cached_preview(&self, cache: &PackageCache) -> Option<Package> {
        let Origin::Custom { key, .. } = self.origin else { return None };
        let head: EntryHead = cache.head(key)?;
        Package::from_bytes(&head.preview_package).ok()
    }
}
