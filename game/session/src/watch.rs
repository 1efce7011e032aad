//! Noticing that a moveset or a stage has been saved.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use passframe_compiler::Moveset;
use passframe_platform::clock::Instant;
use passframe_platform::{Depth, Guard, Storage};

use crate::error::{Error, Result};
use crate::load::{Source, names_a_stage};

/// An editor's save is often several writes. Writes that are this close together count as one save.
const DEBOUNCE: Duration = Duration::from_millis(20);

/// Watches movesets and stages for saves.
pub struct FileWatcher {
    _watch: Guard,
    /// Receives the time of each write that matters.
    writes: Receiver<Instant>,
    /// The time of the latest write of a save that has not yet been reported.
    latest_write: Option<Instant>,
}

impl FileWatcher {
    /// Starts watching. Each path is a moveset's file or folder, or a stage's file. What a moveset
    /// imports now is watched too.
    pub fn new<'p>(
        storage: &'static dyn Storage,
        paths: impl IntoIterator<Item = &'p Path>,
    ) -> Result<FileWatcher> {
        let mut watched = Vec::<PathBuf>::new();
        for path in paths {
            let canonical = storage.canonicalize(path).map_err(|error| {
                Error::Request(format!("cannot watch `{}`: {}", path.display(), error.kind()))
            })?;
            watched.push(canonical);
            let imported_paths = Source::read(storage, path).map(|source| source.imported_paths);
            let imported_paths = imported_paths.unwrap_or_default();
            watched
                .extend(imported_paths.iter().filter_map(|path| storage.canonicalize(path).ok()));
        }

        let mut folders = Vec::new();
        for path in &watched {
            match path.parent() {
                // Many editors save by putting a new file in the old one's place, which only a watch
                // on the folder sees.
                Some(parent) if storage.is_file(path) => folders.push((parent, Depth::Children)),
                _ => folders.push((path, Depth::Recursive)),
            }
        }
        // If a folder is watched at both depths, the later one counts.
        folders.sort_by_key(|&(_, depth)| depth == Depth::Recursive);

        let (sender, writes) = mpsc::channel();
        let paths = watched.clone();
        let on_change = move |changed: &Path| {
            if paths.iter().any(|path| affects(storage, changed, path)) {
                _ = sender.send(Instant::now());
            }
        };
        let watch = storage
            .watch(&folders, Box::new(on_change))
            .map_err(|error| Error::Request(format!("cannot watch for changes: {error}")))?;
        Ok(FileWatcher { _watch: watch, writes, latest_write: None })
    }

    /// Returns the time of a save, once, when its writes have stopped. This never blocks.
    pub fn poll(&mut self) -> Option<Instant> {
        if let Some(write) = self.writes.try_iter().last() {
            self.latest_write = Some(write);
        }
        self.latest_write.take_if(|write| write.elapsed() >= DEBOUNCE)
    }

    /// Waits for a save. Returns false if the watch has ended, so that none can come.
    pub fn wait(&self) -> bool {
        let has_write = self.writes.recv().is_ok();
        while self.writes.recv_timeout(DEBOUNCE).is_ok() {}
        has_write
    }
}

/// Whether a change to a file can change what is loaded from a watched path.
fn affects(storage: &'static dyn Storage, changed: &Path, watched: &Path) -> bool {
    if changed == watched {
        return true;
    }
    let name = changed.file_name().unwrap_or_default().to_string_lossy();
    if name.starts_with('.') {
        return false;
    }
    // A path with no extension may be a folder that was renamed or removed.
    let is_in_moveset =
        changed.starts_with(watched) && (Moveset::uses(&name) || changed.extension().is_none());
    // A map's tilesets and templates are usually beside it.
    is_in_moveset || names_a_stage(storage, watched) && names_a_stage(storage, changed)
}
