//! Noticing that a moveset or a stage has been saved.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use passframe_compiler::Moveset;

use crate::failure::{Failure, Outcome};
use crate::load::names_a_stage;

/// An editor's save is often several writes, which come within this of each other.
const SETTLE: Duration = Duration::from_millis(20);

pub(crate) struct FileWatcher {
    _watcher: RecommendedWatcher,
    changes: Receiver<Instant>,
    latest: Option<Instant>,
}

impl FileWatcher {
    /// Each path is a moveset's file or folder, or a stage's file.
    pub(crate) fn new<'p>(paths: impl IntoIterator<Item = &'p Path>) -> Outcome<FileWatcher> {
        let failed = |path: &Path, why: &dyn std::fmt::Display| {
            Failure::Call(format!("cannot watch `{}`: {why}", path.display()))
        };
        let whole = |path: &Path| path.canonicalize().map_err(|error| failed(path, &error.kind()));
        let mut paths = paths.into_iter().map(whole).collect::<Outcome<Vec<_>>>()?;
        // Where a folder is watched in both ways, the later counts.
        paths.sort_by_key(|path| path.is_dir());
        let (watched, (sender, changes)) = (paths.clone(), mpsc::channel());
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // Reading the files is an event too, which must not start another reading.
            let events = event.iter().filter(|event| !matches!(event.kind, EventKind::Access(_)));
            let mut changed = events.flat_map(|event| &event.paths);
            if changed.any(|changed| watched.iter().any(|path| matters(path, changed))) {
                _ = sender.send(Instant::now());
            }
        })
        .map_err(|error| Failure::Call(format!("cannot watch for changes: {error}")))?;
        for path in &paths {
            // A file's folder is watched, since many editors save by putting a new file in the old one's place.
            let (folder, mode) = match path.parent().filter(|_| path.is_file()) {
                Some(parent) => (parent, RecursiveMode::NonRecursive),
                None => (&**path, RecursiveMode::Recursive),
            };
            watcher.watch(folder, mode).map_err(|error| failed(path, &error))?;
        }
        Ok(FileWatcher { _watcher: watcher, changes, latest: None })
    }

    /// When the files were last written, once after each save. It does not wait.
    pub(crate) fn saved(&mut self) -> Option<Instant> {
        self.latest = self.changes.try_iter().last().or(self.latest);
        self.latest.take_if(|latest| latest.elapsed() >= SETTLE)
    }

    /// Waits for a save. False if none can come.
    pub(crate) fn wait(&self) -> bool {
        let has_come = self.changes.recv().is_ok();
        while self.changes.recv_timeout(SETTLE).is_ok() {}
        has_come
    }
}

/// Whether a change to a file can change what is read from the path that is watched.
fn matters(watched: &Path, changed: &Path) -> bool {
    let name = changed.file_name().unwrap_or_default().to_string_lossy();
    let is_inside =
        changed.starts_with(watched) && (Moveset::uses(&name) || changed.extension().is_none());
    changed == watched
        || !name.starts_with('.') && (is_inside || names_a_stage(watched) && names_a_stage(changed))
}
