//! The cache's index, which lets a scan skip reading the movesets whose files are unchanged.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::build::MovesetSummary;
use super::stamp::Stamp;
use crate::load::cache::{COMPILER_ID, CacheKey, PackageCache, encode_head, read_head};

const FILE_NAME: &str = "index";

/// What a scan has learnt of each moveset, by its path.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Index(BTreeMap<String, Record>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    /// The stamp of the moveset's files and then of its imports. Without one, they must be read again.
    pub(super) stamp: Option<Stamp>,
    pub(super) imported_paths: Vec<PathBuf>,
    pub(super) key: CacheKey,
    /// What the moveset offers, or else a line for each of its errors.
    pub(super) outcome: Result<MovesetSummary, Vec<String>>,
}

impl Index {
    /// Reads the index. It is empty if it is missing, is damaged or is from another build of the game.
    pub(super) fn read(cache: &PackageCache) -> Index {
        let stored: Option<(String, Index)> =
            read_head(cache.storage, &cache.folder.join(FILE_NAME));
        match stored {
            Some((compiler_id, index)) if compiler_id == COMPILER_ID => index,
            _ => Index::default(),
        }
    }

    /// Saves the index. If that fails, the next scan only takes longer.
    pub(super) fn save(&self, cache: &PackageCache) {
        let bytes = encode_head(&(COMPILER_ID, self));
        _ = cache.storage.save_with_folder(&cache.folder.join(FILE_NAME), &bytes);
    }

    pub(super) fn get(&self, moveset: &Path) -> Option<&Record> {
        self.0.get(&*moveset.to_string_lossy())
    }

    pub(super) fn insert(&mut self, moveset: &Path, record: Record) {
        self.0.insert(moveset.to_string_lossy().into(), record);
    }

    pub(super) fn records(&self) -> impl Iterator<Item = &Record> {
        self.0.values()
    }
}
