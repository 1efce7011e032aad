//! Telling that files are unchanged from their names, sizes and times, without reading them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::time::Duration;

use passframe_platform::clock::SystemTime;
use passframe_platform::{Depth, EntryKind, Metadata, Storage};
use serde::{Deserialize, Serialize};

/// The coarsest file times, which are FAT's, are this far apart.
const TIME_RESOLUTION: Duration = Duration::from_secs(2);

/// A hash of some files' paths, sizes and times.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Stamp(u64);

/// The files that have been seen so far of a moveset.
#[derive(Clone)]
pub(super) struct StampBuilder {
    hasher: DefaultHasher,
    /// Whether every file has a time. None has in a web page.
    has_times: bool,
    /// The latest of the files' times, but for those after `horizon`.
    newest_time: SystemTime,
    /// A later time than this comes from a wrong clock, and not from a recent save.
    horizon: SystemTime,
}

impl StampBuilder {
    pub(super) fn new() -> StampBuilder {
        StampBuilder {
            hasher: DefaultHasher::new(),
            has_times: true,
            newest_time: SystemTime::UNIX_EPOCH,
            horizon: SystemTime::UNIX_EPOCH,
        }
    }

    /// Adds something that a walk has found. A folder counts only by the files in it.
    pub(super) fn add(&mut self, path: &Path, metadata: &Metadata) {
        if metadata.kind == EntryKind::Folder {
            return;
        }
        path.as_os_str().hash(&mut self.hasher);
        metadata.bytes.hash(&mut self.hasher);
        self.has_times &= metadata.modified.is_some();
        for time in [metadata.modified, metadata.changed].into_iter().flatten() {
            time.hash(&mut self.hasher);
            if time > self.horizon {
                self.horizon = SystemTime::now() + TIME_RESOLUTION;
            }
            if time <= self.horizon {
                self.newest_time = self.newest_time.max(time);
            }
        }
    }

    /// Adds a file, or all that is in a folder.
    pub(super) fn add_all(&mut self, storage: &'static dyn Storage, path: &Path) {
        let Ok(metadata) = storage.metadata(path) else { return };
        self.add(path, &metadata);
        for entry in storage.walk(path, Depth::Recursive).flatten() {
            self.add(&entry.path, &entry.metadata);
        }
    }

    pub(super) fn stamp(&self) -> Option<Stamp> {
        self.has_times.then(|| Stamp(self.hasher.finish()))
    }

    /// Returns the stamp to keep for what was read from the files at `read_time`. There is none if a
    /// file had only just been saved, since another save might then get the same time.
    pub(super) fn stamp_to_keep(&self, read_time: SystemTime) -> Option<Stamp> {
        self.stamp().filter(|_| self.newest_time + TIME_RESOLUTION < read_time)
    }
}
