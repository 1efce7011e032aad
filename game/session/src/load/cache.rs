//! The folder of packages that have been compiled before.
//!
//! Each entry is named by a hash of all that it was made from, so a changed moveset cannot find an old
//! one. Anything missing or damaged counts as not cached, so the folder is safe to delete at any time.
//!
//! An entry's file is a *head*, which has the little that menus need, and then the package. A head is
//! its length and its CRC-32, as little-endian `u32`s, and then postcard.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use data_encoding::HEXLOWER;
use passframe_platform::Storage;
use passframe_platform::task::pause;
use passframe_runtime::Package;
use passframe_runtime::limits::PACKAGE_BYTES;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A hash of the code that compiles and describes movesets, which `build.rs` works out. Another build
/// of the game may compile the same files differently.
pub(crate) const COMPILER_ID: &str = env!("COMPILER_ID");

const ENTRY_EXTENSION: &str = "compiled";
/// A browser hashes this much in about a millisecond.
const HASHED_BYTES_PER_STEP: usize = 128 << 10;
/// The bytes of a head's length and checksum.
const HEAD_PREFIX_BYTES: usize = 8;
/// A head holds a smaller copy of the package, and a few names.
const MAX_HEAD_BYTES: usize = 2 * PACKAGE_BYTES;

/// Identifies a moveset by the contents of its files and its imports, and by the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct CacheKey([u8; 32]);

impl CacheKey {
    /// Hashes a moveset that has been [encoded](super::MovesetFile::encode).
    pub(crate) fn of(encoded_moveset: &[u8]) -> CacheKey {
        let hasher = Sha256::new_with_prefix(COMPILER_ID).chain_update(encoded_moveset);
        CacheKey(hasher.finalize().into())
    }

    /// Does what [`CacheKey::of`] does, from within a task.
    pub(crate) async fn of_in_steps(encoded_moveset: &[u8]) -> CacheKey {
        let mut hasher = Sha256::new_with_prefix(COMPILER_ID);
        for chunk in encoded_moveset.chunks(HASHED_BYTES_PER_STEP) {
            hasher.update(chunk);
            pause().await;
        }
        CacheKey(hasher.finalize().into())
    }

    fn from_path(path: &Path) -> Option<CacheKey> {
        if path.extension()? != ENTRY_EXTENSION {
            return None;
        }
        let bytes = HEXLOWER.decode(path.file_stem()?.as_encoded_bytes()).ok()?;
        bytes.try_into().ok().map(CacheKey)
    }
}

/// The cache's folder. Cloning this is cheap.
#[derive(Clone)]
pub struct PackageCache {
    pub(crate) storage: &'static dyn Storage,
    pub(crate) folder: PathBuf,
}

impl PackageCache {
    pub fn new(storage: &'static dyn Storage, folder: PathBuf) -> PackageCache {
        PackageCache { storage, folder }
    }

    fn entry_path(&self, key: CacheKey) -> PathBuf {
        self.folder.join(HEXLOWER.encode(&key.0)).with_extension(ENTRY_EXTENSION)
    }

    pub(crate) fn keys(&self) -> BTreeSet<CacheKey> {
        self.storage.list(&self.folder).filter_map(|path| CacheKey::from_path(&path)).collect()
    }

    /// Saves an entry. If that fails, the moveset is compiled again when it is next needed.
    pub(crate) fn insert(&self, key: CacheKey, head: &impl Serialize, package: &[u8]) {
        let mut bytes = encode_head(head);
        bytes.extend_from_slice(package);
        _ = self.storage.save_with_folder(&self.entry_path(key), &bytes);
    }

    pub(crate) fn remove(&self, key: CacheKey) {
        _ = self.storage.remove(&self.entry_path(key));
    }

    /// Reads an entry's head, and none of its package.
    pub(crate) fn head<Head: DeserializeOwned>(&self, key: CacheKey) -> Option<Head> {
        let head = read_head(self.storage, &self.entry_path(key));
        self.remove_if_damaged(key, head)
    }

    pub(crate) fn package(&self, key: CacheKey) -> Option<Package> {
        let limit = HEAD_PREFIX_BYTES + MAX_HEAD_BYTES + PACKAGE_BYTES;
        let bytes = self.storage.read(&self.entry_path(key), limit).ok()?;
        let package_bytes = head_end(&bytes).and_then(|end| bytes.get(end..));
        let package = package_bytes.and_then(|bytes| Package::from_bytes(bytes).ok());
        self.remove_if_damaged(key, package)
    }

    /// Removes an entry from which nothing could be decoded, so that the next scan makes it again.
    fn remove_if_damaged<T>(&self, key: CacheKey, decoded: Option<T>) -> Option<T> {
        if decoded.is_none() {
            self.remove(key);
        }
        decoded
    }
}

/// Encodes a value so that [`read_head`] notices any damage to it.
pub(crate) fn encode_head(value: &impl Serialize) -> Vec<u8> {
    let body = postcard::to_allocvec(value).expect("plain data always encodes");
    let length = body.len() as u32;
    [&length.to_le_bytes()[..], &crc32fast::hash(&body).to_le_bytes(), &body].concat()
}

/// Reads the value at the start of a file, unless it is missing or damaged.
pub(crate) fn read_head<Head: DeserializeOwned>(
    storage: &'static dyn Storage,
    path: &Path,
) -> Option<Head> {
    // Opening anything else could wait for ever.
    if !storage.is_file(path) {
        return None;
    }
    let end = head_end(&storage.read(path, HEAD_PREFIX_BYTES).ok()?)?;
    let bytes = storage.read(path, end).ok()?;
    let (prefix, body) = bytes.get(..end)?.split_at(HEAD_PREFIX_BYTES);
    let is_intact = prefix.ends_with(&crc32fast::hash(body).to_le_bytes());
    if is_intact { postcard::from_bytes(body).ok() } else { None }
}

/// Returns the offset just past the head that some bytes start with.
fn head_end(bytes: &[u8]) -> Option<usize> {
    let length = u32::from_le_bytes(*bytes.first_chunk()?) as usize;
    (length <= MAX_HEAD_BYTES).then(|| HEAD_PREFIX_BYTES + length)
}
