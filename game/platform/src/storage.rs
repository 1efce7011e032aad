//! The interface to files, and the helpers that are built on it.

use std::any::Any;
use std::io;
use std::path::{Path, PathBuf};

use crate::clock::SystemTime;

/// The largest settings, profile or rules file. Real ones have a few kilobytes.
const MAX_TEXT_BYTES: usize = 1 << 20;

/// A tree of files. On a desktop it is the `DISK`, and in a web page a
/// [`MemoryStorage`](crate::MemoryStorage).
///
/// A program has one for its whole life, so it is passed round as `&'static dyn Storage`.
pub trait Storage: Sync {
    /// Describes what is at a path, following links.
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;

    /// Reads a file, but no more than `limit + 1` bytes of it. The extra byte shows the caller that
    /// the file is too large.
    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>>;

    /// Visits what is in a folder, in order of name, with each folder before its contents. It follows
    /// links, and skips whatever [`is_hidden`].
    fn walk(&self, folder: &Path, depth: Depth) -> Walk;

    /// Writes a file. If that fails, any old file at the path is left whole.
    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    /// Writes a new file. It fails with `AlreadyExists` rather than replace one.
    fn create(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    /// Makes a folder and its parents, unless they exist.
    fn create_folder(&self, path: &Path) -> io::Result<()>;

    fn remove(&self, file: &Path) -> io::Result<()>;

    /// Sets a file's time of modification to now.
    fn touch(&self, file: &Path) -> io::Result<()>;

    /// Returns the one absolute spelling of an existing path.
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf>;

    /// Locks a file against other running copies of the game, or returns `None` if one of them holds
    /// the lock. The lock ends with the guard or with the process, however that ends.
    fn try_lock(&self, file: &Path) -> io::Result<Option<Guard>>;

    /// Calls `on_change`, from any thread, with each path that changes in the folders, until the guard
    /// is dropped. If a folder is listed twice, the later depth counts.
    fn watch(
        &self,
        folders: &[(&Path, Depth)],
        on_change: Box<dyn Fn(&Path) + Send>,
    ) -> io::Result<Guard>;
}

/// Keeps a lock or a watch alive until it is dropped.
pub type Guard = Box<dyn Any>;

pub type Walk = Box<dyn Iterator<Item = Result<Entry, WalkError>>>;

/// How far into a folder to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Only what is directly in the folder.
    Children,
    Recursive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    /// A pipe or a device. Opening one could wait for ever.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    pub kind: EntryKind,
    pub bytes: u64,
    pub modified: Option<SystemTime>,
    /// A second time, which shows that a file has been replaced even by a tool that keeps `modified`.
    /// On Unix it is that of the last change of any kind, and elsewhere that of the file's creation.
    pub changed: Option<SystemTime>,
}

/// Something that [`Storage::walk`] found.
#[derive(Clone, Debug)]
pub struct Entry {
    pub path: PathBuf,
    pub metadata: Metadata,
}

/// Something that [`Storage::walk`] could not look at. The walk goes on past it.
#[derive(Debug, thiserror::Error)]
#[error("`{}`: {source}", path.display())]
pub struct WalkError {
    pub path: PathBuf,
    pub source: io::Error,
}

/// A file could not be saved.
#[derive(Debug, thiserror::Error)]
#[error("cannot write `{}`: {kind}", path.display())]
pub struct WriteError {
    path: PathBuf,
    kind: io::ErrorKind,
}

impl WriteError {
    pub fn new(path: &Path, error: &io::Error) -> WriteError {
        WriteError { path: path.into(), kind: error.kind() }
    }
}

/// Whether a file is one that editors and archivers leave behind, such as `.#jab.moves`,
/// `._jab.moves` or `~$jab.moves`.
pub fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(b".") || name.starts_with(b"~$")
}

impl dyn Storage {
    pub fn exists(&self, path: &Path) -> bool {
        self.metadata(path).is_ok()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|metadata| metadata.kind == EntryKind::File)
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|metadata| metadata.kind == EntryKind::Folder)
    }

    /// Lists the paths directly in a folder. What is hidden or cannot be read is left out.
    pub fn list(&self, folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
        self.walk(folder, Depth::Children).flatten().map(|entry| entry.path)
    }

    /// Reads a small text file that a player may have edited, or returns `None` if there is no file.
    /// The error is a clause to put after the file's name.
    pub fn read_text(&self, path: &Path) -> Result<Option<String>, String> {
        let metadata = match self.metadata(path) {
            Ok(metadata) => metadata,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(error.to_string()),
        };
        if metadata.kind != EntryKind::File || metadata.bytes > MAX_TEXT_BYTES as u64 {
            return Err("it is not a file of at most 1 MB".into());
        }
        let bytes = self.read(path, MAX_TEXT_BYTES).map_err(|error| error.to_string())?;
        match String::from_utf8(bytes) {
            // UTF-16 can pass for UTF-8, but then every other byte is a zero.
            Ok(text) if !text.contains('\0') => Ok(Some(text)),
            _ => Err("it is not UTF-8 text; save it as UTF-8".into()),
        }
    }

    /// Saves a file in a folder that exists, replacing whatever is at the path.
    pub fn save(&self, path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
        self.replace(path, bytes).map_err(|error| WriteError::new(path, &error))
    }

    /// Saves a file, and first makes its folder if that is missing.
    pub fn save_with_folder(&self, path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
        if let Some(folder) = path.parent() {
            // If this fails, so does the save, whose error names the file.
            _ = self.create_folder(folder);
        }
        self.save(path, bytes)
    }

    /// Saves a new file at the first of `path_for(1)`, `path_for(2)` and so on that is free, even if
    /// another process is doing the same.
    pub fn save_numbered(
        &self,
        path_for: impl Fn(u32) -> PathBuf,
        bytes: &[u8],
    ) -> Result<PathBuf, WriteError> {
        let mut number = 1;
        loop {
            let path = path_for(number);
            match self.create(&path, bytes) {
                Ok(()) => return Ok(path),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
                Err(error) => return Err(WriteError::new(&path, &error)),
            }
        }
    }
}
