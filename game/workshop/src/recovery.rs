//! The recovery file, which holds a backup of the unsaved edits apart from the author's files.
//!
//! The file is written after each edit, so it outlives a signal, a crash or a lost display. The next
//! workshop that opens the same moveset restores the edits.

use std::io;
use std::path::{Path, PathBuf};

use data_encoding::HEXLOWER;
use passframe_platform::console::eprint_line;
use passframe_platform::{Guard, Storage};
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

use crate::document::UnsavedFile;
use crate::error::Result;

const FORMAT_VERSION: u32 = 1;
/// The number of workshops that can have one moveset open at once. Each takes a slot, which is a
/// numbered recovery file with a lock.
const MAX_SLOTS: usize = 16;
/// How many bytes of the digest of a moveset's path go into a file's name.
const PREFIX_BYTES: usize = 8;

/// The JSON in a recovery file. The field names are its keys.
#[derive(Serialize, Deserialize)]
struct RecoveryJson {
    version: u32,
    /// The moveset's path, for a person who looks in the folder.
    moveset: String,
    files: Vec<UnsavedFile>,
}

pub(crate) struct RecoveryFile {
    storage: &'static dyn Storage,
    path: PathBuf,
    moveset_path: PathBuf,
    /// This lock keeps other workshops out of this slot. The system frees it however the process ends.
    _lock: Guard,
    /// The edits that are in the file now.
    contents: Vec<UnsavedFile>,
}

impl RecoveryFile {
    /// Locks a slot in `folder` that no running workshop has, and reads its file. Slots that were
    /// left with edits in them are tried first.
    pub(crate) fn open(
        storage: &'static dyn Storage,
        folder: &Path,
        moveset_path: &Path,
    ) -> io::Result<RecoveryFile> {
        let moveset_path = storage.canonicalize(moveset_path)?;
        storage.create_folder(folder)?;
        let prefix = file_prefix(&moveset_path);
        let mut slot_paths: Vec<_> =
            (1..=MAX_SLOTS).map(|slot| folder.join(format!("{prefix}-{slot}.json"))).collect();
        slot_paths.sort_by_key(|path| !storage.exists(path));

        for path in slot_paths {
            let Some(lock) = storage.try_lock(&path.with_extension("lock"))? else { continue };
            match read_contents(storage, &path) {
                Ok(contents) => {
                    return Ok(RecoveryFile { storage, path, moveset_path, _lock: lock, contents });
                }
                Err(error) => eprint_line(format_args!(
                    "warning: the unsaved edits in `{}` cannot be read, and are left there: {error}",
                    path.display()
                )),
            }
        }
        Err(io::Error::other(format!("all {MAX_SLOTS} backups for this moveset are in use")))
    }

    pub(crate) fn contents(&self) -> &[UnsavedFile] {
        &self.contents
    }

    /// Writes the file if the edits have changed, or deletes it if there are none.
    pub(crate) fn update(&mut self, files: &[UnsavedFile]) -> Result {
        if files == self.contents {
            return Ok(());
        }
        if files.is_empty() {
            _ = self.storage.remove(&self.path);
        } else {
            let moveset = self.moveset_path.display().to_string();
            let json = RecoveryJson { version: FORMAT_VERSION, moveset, files: files.to_vec() };
            let bytes = serde_json::to_vec_pretty(&json).expect("plain data always encodes");
            self.storage.save_with_folder(&self.path, &bytes)?;
        }
        self.contents = files.to_vec();
        Ok(())
    }
}

/// Returns the start of the names of a moveset's recovery files. The prefix is a digest of the
/// moveset's path, and must be the same in every release.
fn file_prefix(moveset_path: &Path) -> String {
    let path_digest = digest(&SHA256, moveset_path.to_string_lossy().as_bytes());
    HEXLOWER.encode(&path_digest.as_ref()[..PREFIX_BYTES])
}

/// Reads the edits in a recovery file. A missing file has none.
fn read_contents(storage: &'static dyn Storage, path: &Path) -> io::Result<Vec<UnsavedFile>> {
    if !storage.exists(path) {
        return Ok(Vec::new());
    }
    let max_bytes = usize::MAX;
    let json: RecoveryJson = serde_json::from_slice(&storage.read(path, max_bytes)?)?;
    if json.version > FORMAT_VERSION {
        return Err(io::Error::other("they are from a newer version of Passframe"));
    }
    Ok(json.files)
}
