//! The cache of downloaded assets. Each file is named after its digest, so no text from a peer ever
//! becomes a path.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use passframe_platform::{EntryKind, Storage};

use super::asset::AssetRef;
use crate::digest::Digest;

/// Past this total size, the least recently used files are deleted.
const MAX_CACHE_BYTES: u64 = 256 << 20;

/// A folder of the compiled movesets and the stages that peers have sent.
#[derive(Clone)]
pub struct AssetCache {
    storage: &'static dyn Storage,
    folder: PathBuf,
}

impl AssetCache {
    pub fn new(storage: &'static dyn Storage, folder: PathBuf) -> AssetCache {
        AssetCache { storage, folder }
    }

    /// Reads a cached file, and marks it as just used. A damaged file counts as missing.
    pub(super) fn read(&self, asset: AssetRef) -> Option<Vec<u8>> {
        let path = self.path_of(asset);
        let metadata = self.storage.metadata(&path).ok()?;
        if metadata.kind != EntryKind::File || metadata.bytes != asset.size as u64 {
            return None;
        }
        _ = self.storage.touch(&path);
        let bytes = self.storage.read(&path, asset.size).ok()?;
        (Digest::of(&bytes) == asset.digest).then_some(bytes)
    }

    /// Adds a file. A failure is ignored, as it only means downloading the asset again next time.
    pub(super) fn insert(&self, asset: AssetRef, bytes: &[u8]) {
        _ = self.storage.save_with_folder(&self.path_of(asset), bytes);
        self.evict_to_fit(MAX_CACHE_BYTES);
    }

    fn path_of(&self, asset: AssetRef) -> PathBuf {
        self.folder.join(asset.digest.to_string())
    }

    /// Keeps the most recently used files that fit in `capacity` bytes, and deletes the rest.
    fn evict_to_fit(&self, mut capacity: u64) {
        let mut files = Vec::new();
        for path in self.storage.list(&self.folder).filter(|path| is_named_by_digest(path)) {
            if let Ok(metadata) = self.storage.metadata(&path) {
                files.push((path, metadata));
            }
        }
        files.sort_by_key(|(_, metadata)| Reverse(metadata.modified));
        for (path, metadata) in files {
            if metadata.bytes <= capacity {
                capacity -= metadata.bytes;
            } else {
                _ = self.storage.remove(&path);
            }
        }
    }
}

/// Whether a file belongs to the cache. Any other file in the folder is the player's, and is never
/// deleted.
fn is_named_by_digest(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    // A digest is written with two hexadecimal digits for each byte.
    name.len() == 2 * Digest::BYTES && name.iter().all(u8::is_ascii_hexdigit)
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};
    use std::time::SystemTime;

    use passframe_platform::DISK;

    use super::*;
    use crate::exchange::asset::AssetKind;

    #[test]
    fn the_least_recently_used_files_are_evicted_and_other_files_stay() {
        let folder = tempfile::tempdir().unwrap();
        let cache = AssetCache::new(DISK, folder.path().into());
        let notes_path = folder.path().join("notes.txt");
        fs::write(&notes_path, "mine").unwrap();

        let mut assets = Vec::new();
        for bytes in [b"a", b"b", b"c"] {
            let asset = AssetRef::of(AssetKind::Stage, bytes);
            cache.insert(asset, bytes);
            let file = File::options().append(true).open(cache.path_of(asset)).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
            assets.push(asset);
        }
        // Reading the second file makes it the most recently used, and one byte has room for it
        // alone.
        assert!(cache.read(assets[1]).is_some());
        cache.evict_to_fit(1);
        let are_cached: Vec<_> = assets.iter().map(|&asset| cache.read(asset).is_some()).collect();
        assert_eq!(are_cached, [false, true, false]);

        fs::write(cache.path_of(assets[1]), "x").unwrap();
        assert!(cache.read(assets[1]).is_none());
        assert!(notes_path.exists());
    }
}
