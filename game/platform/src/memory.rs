//! [`Storage`] in memory. A web page fills one from the browser's database, and watches it to write
//! each change back.

use std::collections::BTreeMap;
use std::io;
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::storage::{Depth, Entry, EntryKind, Guard, Metadata, Storage, Walk, is_hidden};

/// A tree of files that lasts as long as the program. A folder exists while a file is in it. There
/// is no working folder and there are no links, so each file has one spelling.
#[derive(Default)]
pub struct MemoryStorage {
    /// Paths compare part by part, so a folder's files are together, in the order of a walk.
    files: Mutex<BTreeMap<PathBuf, Vec<u8>>>,
    watches: Mutex<Vec<Weak<Watch>>>,
}

struct Watch {
    folders: Vec<(PathBuf, Depth)>,
    on_change: Mutex<OnChange>,
}

type OnChange = Box<dyn Fn(&Path) + Send>;

impl Watch {
    fn covers(&self, path: &Path) -> bool {
        self.folders.iter().any(|(folder, depth)| match depth {
            Depth::Children => path.parent() == Some(folder),
            Depth::Recursive => path.starts_with(folder),
        })
    }
}

/// No lock is held across code that can panic, so none is ever poisoned half-way through a change.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn untimed_metadata(kind: EntryKind, size: usize) -> Metadata {
    Metadata { kind, bytes: size as u64, modified: None, changed: None }
}

/// Resolves each `..`, as a map needs for a tileset in another folder.
fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = normal.pop(),
            _ => normal.push(part),
        }
    }
    normal
}

impl MemoryStorage {
    /// Lists the path and the size of the files under a folder at any depth, up to a number of them.
    fn files_under(&self, folder: &Path, max_count: usize) -> Vec<(PathBuf, usize)> {
        let files = lock(&self.files);
        let later_files = files.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        let inside = later_files.take_while(|(path, _)| path.starts_with(folder));
        inside.take(max_count).map(|(path, bytes)| (path.clone(), bytes.len())).collect()
    }

    fn is_folder(&self, path: &Path) -> bool {
        !self.files_under(path, 1).is_empty()
    }

    fn notify(&self, path: &Path) {
        let watches: Vec<_> = lock(&self.watches).iter().filter_map(Weak::upgrade).collect();
        for watch in watches.iter().filter(|watch| watch.covers(path)) {
            lock(&watch.on_change)(path);
        }
    }
}

impl Storage for MemoryStorage {
    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let path = normalize(path);
        let size = lock(&self.files).get(&path).map(Vec::len);
        match size {
            Some(size) => Ok(untimed_metadata(EntryKind::File, size)),
            None if self.is_folder(&path) => Ok(untimed_metadata(EntryKind::Folder, 0)),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let files = lock(&self.files);
        let bytes = files.get(&normalize(path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(bytes[..bytes.len().min(limit.saturating_add(1))].to_vec())
    }

    fn walk(&self, folder: &Path, depth: Depth) -> Walk {
        let normal_folder = normalize(folder);
        let mut entries = Vec::<Entry>::new();
        for (file, size) in self.files_under(&normal_folder, usize::MAX) {
            let parts: Vec<_> = file.iter().skip(normal_folder.iter().count()).collect();
            let mut path = folder.to_owned();
            for (index, part) in parts.iter().enumerate() {
                path.push(part);
                if is_hidden(&path) || (depth == Depth::Children && index > 0) {
                    break;
                }
                // A folder has been visited if the last entry is that folder, or is inside it.
                if entries.last().is_none_or(|last| !last.path.starts_with(&path)) {
                    let is_file = index + 1 == parts.len();
                    let metadata = if is_file {
                        untimed_metadata(EntryKind::File, size)
                    } else {
                        untimed_metadata(EntryKind::Folder, 0)
                    };
                    entries.push(Entry { path: path.clone(), metadata });
                }
            }
        }
        Box::new(entries.into_iter().map(Ok))
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let path = normalize(path);
        if self.is_folder(&path) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let mut files = lock(&self.files);
        if path.ancestors().skip(1).any(|folder| files.contains_key(folder)) {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        files.insert(path.clone(), bytes.into());
        drop(files);
        self.notify(&path);
        Ok(())
    }

    fn create(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if self.metadata(path).is_ok() {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        self.replace(path, bytes)
    }

    fn create_folder(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }

    fn remove(&self, file: &Path) -> io::Result<()> {
        let file = normalize(file);
        lock(&self.files).remove(&file).ok_or(io::ErrorKind::NotFound)?;
        self.notify(&file);
        Ok(())
    }

    /// Files here have no time of modification.
    fn touch(&self, file: &Path) -> io::Result<()> {
        self.metadata(file).map(drop)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.metadata(path)?;
        Ok(normalize(path))
    }

    /// No other copy of the game can see these files.
    fn try_lock(&self, _: &Path) -> io::Result<Option<Guard>> {
        Ok(Some(Box::new(())))
    }

    fn watch(&self, folders: &[(&Path, Depth)], on_change: OnChange) -> io::Result<Guard> {
        let folders = folders.iter().map(|&(folder, depth)| (normalize(folder), depth)).collect();
        let watch = Arc::new(Watch { folders, on_change: Mutex::new(on_change) });
        let mut watches = lock(&self.watches);
        watches.retain(|watch| watch.strong_count() > 0);
        watches.push(Arc::downgrade(&watch));
        Ok(Box::new(watch))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;
    use crate::disk::DISK;

    fn empty_storage() -> &'static dyn Storage {
        Box::leak(Box::new(MemoryStorage::default()))
    }

    /// Uses a storage in many ways, and describes each answer.
    fn exercise(storage: &'static dyn Storage, root: &Path) -> Vec<String> {
        for name in
            ["b/c/d.png", "b/c.moves", "b.moves", "a", ".git/config", "b/~$c", "e/.f", "b c"]
        {
            storage.save_with_folder(&root.join(name), name.as_bytes()).unwrap();
        }
        storage.remove(&root.join("a")).unwrap();

        let mut answers = Vec::new();
        for (folder, depth) in
            [("", Depth::Recursive), ("", Depth::Children), ("b", Depth::Children)]
        {
            for entry in storage.walk(&root.join(folder), depth).map(Result::unwrap) {
                let parts: Vec<_> = entry.path.strip_prefix(root).unwrap().iter().collect();
                answers.push(format!("{parts:?} {:?}", entry.metadata.kind));
            }
        }
        for name in ["a", "b", "b.moves", "b/c/../c.moves", "b/nothing"] {
            let path = root.join(name);
            let kind = storage.metadata(&path).map(|metadata| metadata.kind);
            answers.push(format!("{:?}", kind.map_err(|error| error.kind())));
            answers.push(format!("{:?}", storage.read(&path, 3).ok()));
            answers.push(format!("{}", storage.create(&path, b"").is_ok()));
        }
        for name in ["b", "b.moves/inside"] {
            answers.push(format!("{}", storage.replace(&root.join(name), b"").is_ok()));
        }
        answers
    }

    #[test]
    fn memory_answers_as_the_disk_does() {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(exercise(empty_storage(), Path::new("home")), exercise(DISK, folder.path()));
    }

    #[test]
    fn a_watch_hears_of_changes_in_its_folders_until_it_is_dropped() {
        let storage = empty_storage();
        let (sender, changes) = mpsc::channel();
        let folders = [(Path::new("a"), Depth::Children), (Path::new("b"), Depth::Recursive)];
        let on_change = move |path: &Path| sender.send(path.to_owned()).unwrap();
        let watch = storage.watch(&folders, Box::new(on_change)).unwrap();

        for name in ["a/1", "a/deep/2", "b/deep/3", "c/4"] {
            storage.save(Path::new(name), b"").unwrap();
        }
        storage.remove(Path::new("a/1")).unwrap();
        drop(watch);
        storage.save(Path::new("a/5"), b"").unwrap();

        assert_eq!(changes.iter().collect::<Vec<_>>(), ["a/1", "b/deep/3", "a/1"].map(Path::new));
    }
}
