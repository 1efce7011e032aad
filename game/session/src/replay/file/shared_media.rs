//! Keeping large fighters' art and sound once, for all the replays in a folder.
//!
//! Each image or sound is a file in the folder's [`MEDIA_FOLDER`], named after its SHA-256 hash. The
//! replay's own copy of the package has an empty file in its place. Art and sound never affect play, so
//! a replay whose shared files are gone still plays and verifies.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use data_encoding::HEXLOWER;
use passframe_platform::{Storage, WriteError};
use passframe_runtime::limits::PACKAGE_BYTES;
use passframe_runtime::media::Media;
use passframe_runtime::rig::SheetLayout;
use passframe_runtime::{Package, PackageError};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const MEDIA_FOLDER: &str = "media";

/// A package with no more art and sound than this keeps them in each replay. Every bundled moveset
/// does, so a replay of those is whole wherever it is copied.
const MAX_EMBEDDED_BYTES: usize = 256 << 10;

type Hash = [u8; 32];

/// One of a package's images or sounds that is kept outside the replay.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SharedFile {
    /// The package's index in the replay.
    pub(super) package: usize,
    /// The file's name in that package.
    pub(super) name: String,
    pub(super) hash: Hash,
}

/// The places where shared files are kept.
#[derive(Clone, Copy)]
pub(super) struct MediaStore<'a> {
    pub(super) storage: &'static dyn Storage,
    /// The folders of replays whose shared files are searched. Files are saved in the first.
    pub(super) folders: &'a [&'a Path],
}

fn path_in(replay_folder: &Path, hash: &Hash) -> PathBuf {
    replay_folder.join(MEDIA_FOLDER).join(HEXLOWER.encode(hash))
}

impl MediaStore<'_> {
    /// Reads a shared file of at most `limit` bytes. One that has been damaged counts as missing.
    fn read(self, hash: &Hash, limit: usize) -> Option<Vec<u8>> {
        let paths = self.folders.iter().map(|folder| path_in(folder, hash));
        // Opening a pipe or a device could wait for ever.
        let files = paths.filter(|path| self.storage.is_file(path));
        let mut contents = files.filter_map(|path| self.storage.read(&path, limit).ok());
        contents.find(|bytes| bytes.len() <= limit && Sha256::digest(bytes)[..] == *hash)
    }

    /// Saves a file unless it is there already, and returns its hash.
    fn save(self, bytes: &[u8]) -> Result<Hash, WriteError> {
        let hash = Sha256::digest(bytes).into();
        let path = path_in(self.folders[0], &hash);
        let is_saved = self.storage.is_file(&path)
            && self.storage.read(&path, bytes.len()).is_ok_and(|saved| saved == bytes);
        if !is_saved {
            let folder = self.storage.create_folder(&self.folders[0].join(MEDIA_FOLDER));
            let saved = folder.and_then(|()| self.storage.replace(&path, bytes));
            saved.map_err(|error| WriteError::new(&path, &error))?;
        }
        Ok(hash)
    }

    /// Encodes the package at an index. If it has much art and sound, those are saved in the store
    /// instead, and are added to `shared_files`.
    pub(super) fn encode_package(
        self,
        package: &Package,
        index: usize,
        shared_files: &mut Vec<SharedFile>,
    ) -> Result<Vec<u8>, WriteError> {
        let Media { files, sheets, particles } = &**package.media();
        if files.values().map(Vec::len).sum::<usize>() <= MAX_EMBEDDED_BYTES {
            return Ok(package.to_bytes());
        }
        for (name, bytes) in files {
            shared_files.push(SharedFile {
                package: index,
                name: name.clone(),
                hash: self.save(bytes)?,
            });
        }
        let files = files.keys().map(|name| (name.clone(), Vec::new())).collect();
        let media = Media { files, sheets: sheets.clone(), particles: particles.clone() };
        let emptied = package.clone().with_media(media).expect("the files keep their names");
        Ok(emptied.to_bytes())
    }
}

/// Puts a package's shared files back in it. Returns the package, and how many files were not found.
pub(super) fn restore_media(
    package: Package,
    shared_files: &[&SharedFile],
    store: Option<MediaStore>,
) -> Result<(Package, usize), PackageError> {
    if shared_files.is_empty() {
        return Ok((package, 0));
    }
    let mut media = Media::clone(package.media());
    let mut missing_names = BTreeSet::new();
    // A replay could name one large file many times.
    let mut bytes_left = PACKAGE_BYTES;
    for SharedFile { name, hash, .. } in shared_files {
        let Some(file) = media.files.get_mut(name) else { continue };
        match store.and_then(|store| store.read(hash, bytes_left)) {
            Some(bytes) => {
                bytes_left -= bytes.len();
                *file = bytes;
            }
            None => {
                media.files.remove(name);
                missing_names.insert(name);
            }
        }
    }
    for sheet in &mut media.sheets {
        if sheet.files.iter().any(|file| missing_names.contains(file)) {
            sheet.files.clear();
            sheet.layout = SheetLayout::Trimmed { cels: vec![None] };
        }
    }
    Ok((package.with_media(media)?, missing_names.len()))
}
