//! Decoded images and sounds that an editor keeps from one compilation to the next.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard};

use super::sprites::{LoadedSheet, SheetRequest};
use crate::Moveset;

/// What has been decoded from a moveset's files. An entry is used only while its files have the same
/// bytes, so the cache never changes what a moveset compiles to. Clones share their entries.
#[derive(Clone, Default)]
pub struct MediaCache(Arc<Mutex<Entries>>);

/// A file's path and bytes.
pub(super) type File = (String, Arc<[u8]>);

#[derive(Default)]
struct Entries {
    /// The last sheet that was read from each list of files, by the first file's path.
    sheets: HashMap<String, Arc<LoadedSheet>>,
    /// The bytes and the number of samples of each sound that has been decoded, by its path.
    sounds: HashMap<String, (Arc<[u8]>, usize)>,
}

impl MediaCache {
    fn entries(&self) -> MutexGuard<'_, Entries> {
        self.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    /// Drops the entries of files that a moveset no longer has.
    pub(super) fn retain_files_of(&self, moveset: &Moveset) {
        let mut entries = self.entries();
        entries.sheets.retain(|path, _| moveset.files.contains_key(path));
        entries.sounds.retain(|path, _| moveset.files.contains_key(path));
    }

    pub(super) fn sheet(&self, request: &SheetRequest) -> Option<Arc<LoadedSheet>> {
        let sheet = self.entries().sheets.get(request.first_path())?.clone();
        (sheet.request == *request).then_some(sheet)
    }

    pub(super) fn add_sheet(&self, sheet: &Arc<LoadedSheet>) {
        self.entries().sheets.insert(sheet.request.first_path().into(), sheet.clone());
    }

    pub(super) fn sample_count(&self, path: &str, bytes: &Arc<[u8]>) -> Option<usize> {
        let (cached_bytes, sample_count) = self.entries().sounds.get(path)?.clone();
        (cached_bytes == *bytes).then_some(sample_count)
    }

    pub(super) fn add_sample_count(&self, path: &str, bytes: &Arc<[u8]>, sample_count: usize) {
        self.entries().sounds.insert(path.into(), (bytes.clone(), sample_count));
    }
}

impl fmt::Debug for MediaCache {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("MediaCache")
    }
}

/// Two movesets with the same files are equal, whatever each has cached.
impl PartialEq for MediaCache {
    fn eq(&self, _: &MediaCache) -> bool {
        true
    }
}
