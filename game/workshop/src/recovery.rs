//! A copy of the unsaved edits, kept apart from the author's files.
//!
//! It is written after each edit, so it outlives a signal, a crash or a lost display. The next workshop
//! on the same moveset restores it.

use std::io;
use std::path::{Path, PathBuf};

use passframe_platform::console::eprint_line;
use passframe_platform::{Guard, Storage};
use serde::{Deserialize, Serialize};

use super::document::UnsavedFile;
use crate::error::Result;

const VERSION: u32 = 1;
/// Workshops that can have one moveset open at once, each with a copy of its own.
const SLOTS: usize = 16;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// The moveset's path, for a person who looks in the folder.
    moveset: String,
    files: Vec<UnsavedFile>,
}

pub(super) struct Recovery {
    storage: &'static dyn Storage,
    file: PathBuf,
    moveset: PathBuf,
    /// This lock keeps other workshops out of this slot. The system frees it however the process ends.
    _lock: Guard,
    /// What the file holds.
    kept: Vec<UnsavedFile>,
}

impl Recovery {
    /// Takes a slot that no running workshop has, and prefers one that was left with edits in it.
    pub(super) fn open(
        storage: &'static dyn Storage,
        folder: &Path,
        moveset: &Path,
    ) -> io::Result<Recovery> {
        let moveset = storage.canonicalize(moveset)?;
        storage.create_folder(folder)?;
        let name = slot_name(&moveset);
        let mut files: Vec<_> =
            (1..=SLOTS).map(|slot| folder.join(format!("{name}-{slot}.json"))).collect();
        files.sort_by_key(|file| !storage.exists(file));
        for file in files {
            let Some(lock) = storage.try_lock(&file.with_extension("lock"))? else { continue };
            match read(storage, &file) {
                Ok(kept) => return Ok(Recovery { storage, file, moveset, _lock: lock, kept }),
                Err(why) => eprint_line(format_args!(
                    "warning: the unsaved edits in `{}` cannot be read, and are left there: {why}",
                    file.display()
                )),
            }
        }
        Err(io::Error::other(format!("all {SLOTS} copies for this moveset are in use")))
    }

    pub(super) fn kept(&self) -> &[UnsavedFile] {
        &self.kept
    }

    /// Replaces the copy, or deletes it if there are no edits.
    pub(super) fn keep(&mut self, files: &[UnsavedFile]) -> Result {
        if files == self.kept {
            return Ok(());
        }
        if files.is_empty() {
            _ = self.storage.remove(&self.file);
        } else {
            let moveset = self.moveset.display().to_string();
            let stored = Stored { version: VERSION, moveset, files: files.to_vec() };
            let json = serde_json::to_vec_pretty(&stored).expect("plain data always encodes");
            self.storage.save_with_folder(&self.file, &json)?;
        }
        self.kept = files.to_vec();
        Ok(())
    }
}

/// A digest of the path, which is the same in every release.
fn slot_name(moveset: &Path) -> String {
    let digest = ring::digest::digest(&ring::digest::SHA256, moveset.to_string_lossy().as_bytes());
    data_encoding::HEXLOWER.encode(&digest.as_ref()[..8])
}

fn read(storage: &'static dyn Storage, file: &Path) -> io::Result<Vec<UnsavedFile>> {
    if !storage.exists(file) {
        return Ok(Vec::new());
    }
    let stored: Stored = serde_json::from_slice(&storage.read(file, usize::MAX)?)?;
    if stored.version > VERSION {
        return Err(io::Error::other("they are from a later Passframe"));
    }
    Ok(stored.files)
}
