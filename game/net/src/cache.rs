//! The parcels that have been fetched before. A file's name is its digest, and never a peer's word.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use passframe_platform::{EntryKind, Storage};

use super::parcel::{Digest, Parcel};

/// Past this size, the files that were used longest ago are deleted.
const MAX_BYTES: u64 = 256 << 20;

/// A folder of the packages and stages that peers have sent.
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
    pub(super) fn find(&self, parcel: Parcel) -> Option<Vec<u8>> {
        let path = self.folder.join(parcel.digest.to_string());
        let metadata = self.storage.metadata(&path).ok()?;
        if metadata.kind != EntryKind::File || metadata.bytes != parcel.bytes as u64 {
            return None;
        }
        _ = self.storage.touch(&path);
        let bytes = self.storage.read(&path, parcel.bytes).ok()?;
        (Digest::of(&bytes) == parcel.digest).then_some(bytes)
    }

    /// Adds a file. If that fails, the file is only downloaded again next time.
    pub(super) fn keep(&self, parcel: Parcel, bytes: &[u8]) {
        _ = self.storage.save_with_folder(&self.folder.join(parcel.digest.to_string()), bytes);
        self.prune(MAX_BYTES);
    }

    /// Keeps the most recently used files that fit in `capacity` bytes, and deletes the rest.
    fn prune(&self, mut capacity: u64) {
        let mut files = Vec::new();
        for path in self.storage.list(&self.folder).filter(|path| is_named_by_digest(path)) {
            if let Ok(metadata) = self.storage.metadata(&path) {
                files.push((path, metadata));
            }
        }
        files.sort_by_key(|(_, metadata)| Reverse(metadata.modified));
        for (path, metadata) in files {
            match capacity.checked_sub(metadata.bytes) {
                Some(remaining) => capacity = remaining,
                None => _ = self.storage.remove(&path),
            }
        }
    }
}

/// Any other file in the folder is the player's, and is never deleted.
fn is_named_by_digest(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.len() == 64 && name.iter().all(u8::is_ascii_hexdigit)
}

#[cfg(test)]
mod tests {
    use std::fs::{self, File};
    use std::time::SystemTime;

    use super::*;
    use crate::parcel::Sort;

    #[test]
    fn what_was_used_longest_ago_goes_first_and_other_files_stay() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, parcels) =
            (folder.path(), [b"a", b"b", b"c"].map(|it| Parcel::of(Sort::Stage, it)));
        let cache = AssetCache::new(passframe_platform::DISK, folder.into());
        fs::write(folder.join("notes.txt"), "mine").unwrap();
        for (parcel, bytes) in parcels.into_iter().zip([b"a", b"b", b"c"]) {
            cache.keep(parcel, bytes);
            let file = File::options().append(true).open(folder.join(parcel.digest.to_string()));
            file.unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        }
        assert!(cache.find(parcels[1]).is_some());
        cache.prune(1);
        assert_eq!(parcels.map(|it| cache.find(it).is_some()), [false, true, false]);
        fs::write(folder.join(parcels[1].digest.to_string()), "x").unwrap();
        assert!(cache.find(parcels[1]).is_none() && folder.join("notes.txt").exists());
    }
}
