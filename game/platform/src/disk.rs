//! [`Storage`] on the computer's own file system.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use notify::{EventKind, RecursiveMode, Watcher};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

use crate::storage::{
    Depth, Entry, EntryKind, Guard, Metadata, Storage, Walk, WalkError, is_hidden,
};

struct Disk;

/// The computer's file system.
pub static DISK: &dyn Storage = &Disk;

impl Storage for Disk {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        Ok(convert_metadata(&fs::metadata(path)?))
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        // One byte past the limit shows the caller that the file is too large.
        File::open(path)?.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn walk(&self, folder: &Path, depth: Depth) -> Walk {
        let max_depth = match depth {
            Depth::Children => 1,
            Depth::Recursive => usize::MAX,
        };
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        // Depth 0 is the folder itself, which is left out.
        let entries = walk.min_depth(1).max_depth(max_depth).into_iter();
        let visible = entries.filter_entry(|entry| !is_hidden(entry.path()));
        Box::new(visible.filter_map(|entry| match entry.and_then(convert_entry) {
            Ok(entry) => Some(Ok(entry)),
            Err(error) => walk_error(error).map(Err),
        }))
    }

    /// Writes a temporary file and renames it over the old one. A link is followed, and a device or
    /// a pipe is simply written to.
    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if is_stream(path) {
            return fs::write(path, bytes);
        }
        let target = follow_links(path);
        let mut file = replacement_for(&target)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(target).map_err(|error| error.error)?;
        Ok(())
    }

    fn create(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let result = File::create_new(path)?.write_all(bytes);
        if result.is_err() {
            _ = fs::remove_file(path);
        }
        result
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    fn remove(&self, file: &Path) -> io::Result<()> {
        fs::remove_file(file)
    }

    fn touch(&self, file: &Path) -> io::Result<()> {
        File::options().append(true).open(file)?.set_modified(SystemTime::now())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    fn try_lock(&self, file: &Path) -> io::Result<Option<Guard>> {
        let lock = File::create(file)?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(Box::new(lock))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    fn watch(
        &self,
        folders: &[(&Path, Depth)],
        on_change: Box<dyn Fn(&Path) + Send>,
    ) -> io::Result<Guard> {
        let on_event = move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            // Reading a file is an event too, and must not set off another reading.
            if matches!(event.kind, EventKind::Access(_)) {
                return;
            }
            for path in &event.paths {
                on_change(path);
            }
        };
        let mut watcher = notify::recommended_watcher(on_event).map_err(io::Error::other)?;
        for &(folder, depth) in folders {
            let mode = match depth {
                Depth::Children => RecursiveMode::NonRecursive,
                Depth::Recursive => RecursiveMode::Recursive,
            };
            watcher.watch(folder, mode).map_err(io::Error::other)?;
        }
        Ok(Box::new(watcher))
    }
}

fn convert_entry(entry: walkdir::DirEntry) -> walkdir::Result<Entry> {
    // Windows lists this with the folder, so there it costs nothing.
    let metadata = convert_metadata(&entry.metadata()?);
    Ok(Entry { path: entry.into_path(), metadata })
}

fn convert_metadata(metadata: &fs::Metadata) -> Metadata {
    Metadata {
        kind: entry_kind(metadata.file_type()),
        bytes: metadata.len(),
        modified: metadata.modified().ok(),
        changed: change_time(metadata),
    }
}

#[cfg(unix)]
fn change_time(metadata: &fs::Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let seconds = metadata.ctime().try_into().ok()?;
    let nanoseconds = metadata.ctime_nsec().try_into().ok()?;
    SystemTime::UNIX_EPOCH.checked_add(std::time::Duration::new(seconds, nanoseconds))
}

#[cfg(not(unix))]
fn change_time(metadata: &fs::Metadata) -> Option<SystemTime> {
    metadata.created().ok()
}

fn entry_kind(file_type: fs::FileType) -> EntryKind {
    if file_type.is_file() {
        EntryKind::File
    } else if file_type.is_dir() {
        EntryKind::Folder
    } else {
        EntryKind::Other
    }
}

/// Converts an error of a walk. Returns `None` for what does not matter: a hidden file, or a link
/// back to a folder above it.
fn walk_error(error: walkdir::Error) -> Option<WalkError> {
    let path = error.path().map(Path::to_owned).unwrap_or_default();
    // Depth 0 is the walked folder itself, whose errors matter even if it is hidden.
    if error.depth() > 0 && is_hidden(&path) {
        return None;
    }
    // A loop of links is the only error that is not an I/O error.
    let source = error.into_io_error()?;
    Some(WalkError { path, source })
}

/// Whether a path is a pipe or a device, where writing replaces nothing.
pub fn is_stream(path: &Path) -> bool {
    // Windows keeps these, such as `NUL`, in a namespace where they have no metadata of their own.
    if cfg!(windows)
        && let Ok(absolute) = std::path::absolute(path)
        && absolute.to_string_lossy().starts_with(r"\\.\")
    {
        return true;
    }
    Disk.metadata(path).is_ok_and(|metadata| metadata.kind == EntryKind::Other)
}

/// Returns the canonical path of the file that writing to a path would change or make.
pub fn follow_links(path: &Path) -> PathBuf {
    /// Linux also gives up after this many links in a row.
    const MAX_LINKS: usize = 40;
    if let Ok(existing) = fs::canonicalize(path) {
        return existing;
    }
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = folder_of(&path).join(target);
    }
    match (fs::canonicalize(folder_of(&path)), path.file_name()) {
        (Ok(folder), Some(name)) if !names_a_folder(&path) => folder.join(name),
        _ => path,
    }
}

/// Whether a path is a folder, or is spelt as one, such as `out/`.
fn names_a_folder(path: &Path) -> bool {
    let spelling = path.as_os_str().as_encoded_bytes();
    let ends_in_name =
        path.file_name().is_some_and(|name| spelling.ends_with(name.as_encoded_bytes()));
    !ends_in_name || path.is_dir()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Fails as saving to a file would, short of a full disk. It leaves nothing behind.
pub fn check_writable(path: &Path) -> io::Result<()> {
    replacement_for(path).map(drop)
}

/// Makes an empty temporary file that can be renamed over a path.
fn replacement_for(path: &Path) -> io::Result<NamedTempFile> {
    if names_a_folder(path) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // Unlike tempfile's own files, this one gets the user's usual permissions.
    let create = |path: &Path| File::create_new(path);
    let file = tempfile::Builder::new().make_in(folder_of(path), create)?;
    if let Ok(old) = path.metadata() {
        if old.permissions().readonly() {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_players_text_file_may_have_1_mb() {
        let file = NamedTempFile::new().unwrap();

        fs::write(&file, " ".repeat(1 << 20)).unwrap();
        assert_eq!(DISK.read_text(file.path()).unwrap().unwrap().len(), 1 << 20);

        fs::write(&file, " ".repeat((1 << 20) + 1)).unwrap();
        assert!(DISK.read_text(file.path()).unwrap_err().contains("1 MB"));
    }

    #[test]
    fn a_walk_is_in_order_of_name_and_skips_hidden_files() {
        let root = tempfile::tempdir().unwrap();
        for name in ["b/c.moves", "a.moves", ".git/config", "b/~$c.moves"] {
            DISK.save_with_folder(&root.path().join(name), b"").unwrap();
        }
        let names = |depth| -> Vec<PathBuf> {
            let entries = DISK.walk(root.path(), depth).map(Result::unwrap);
            entries.map(|entry| entry.path.strip_prefix(&root).unwrap().into()).collect()
        };

        assert_eq!(names(Depth::Children), ["a.moves", "b"].map(Path::new));
        assert_eq!(names(Depth::Recursive), ["a.moves", "b", "b/c.moves"].map(Path::new));
    }
}
