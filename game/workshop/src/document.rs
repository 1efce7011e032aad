//! A moveset that is open: what is on the disk, what has been changed, and the way back.
//!
//! The author's text editor has the same files open. What it saves is merged, line by line, with any
//! changes here. Where both have touched the same lines, nothing is written until the author has chosen.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use passframe_platform::Storage;
use passframe_session::load::{Source, bundled_name};
use serde::{Deserialize, Serialize};

use super::draft::{Draft, Edited};
use crate::error::Result;

/// Edits that can be undone.
const HISTORY: usize = 1000;

pub(super) struct Document {
    pub(super) storage: &'static dyn Storage,
    /// None for a bundled moveset.
    path: Option<PathBuf>,
    /// What goes before a file's name to make its path.
    pub(super) folder: String,
    pub(super) draft: Draft,
    /// The files as they were last read or written.
    disk: Draft,
    /// Each with the text that the disk has now, unless the file has gone.
    conflicts: Vec<(Arc<str>, Option<Arc<str>>)>,
    done: Vec<Step>,
    undone: Vec<Step>,
}

/// A file with edits that are not on the disk. It is stored in recovery files.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct UnsavedFile {
    name: String,
    /// The text that the edits started from, unless the file had gone from the disk.
    base: Option<String>,
    text: String,
}

struct Step {
    label: String,
    /// Edits of one drag have the same number, and are undone together.
    gesture: u64,
    before: Draft,
    after: Draft,
}

type Text<'a> = Option<&'a Arc<str>>;

/// Both sides' changes to a file. None if they clash, and `Some(None)` if the file has gone.
fn merge(base: Text, ours: Text, theirs: Text) -> Option<Option<Arc<str>>> {
    match () {
        () if ours == base || ours == theirs => Some(theirs.cloned()),
        () if theirs == base => Some(ours.cloned()),
        () => {
            let merged = similar::TextMerge::from_lines(&**base?, &**ours?, &**theirs?);
            (!merged.is_conflicted()).then(|| Some(merged.to_string().into()))
        }
    }
}

fn names(drafts: [&Draft; 2]) -> BTreeSet<Arc<str>> {
    drafts.into_iter().flat_map(Draft::texts).map(|file| file.0.clone()).collect()
}

impl Document {
    pub(super) fn open(storage: &'static dyn Storage, path: &Path) -> Result<Document> {
        let (path, Source { moveset, folder }) = match bundled_name(storage, path) {
            Some(name) => (None, Source::bundled(name)),
            None => (Some(path.to_owned()), Source::read(storage, path)?),
        };
        let (draft, (conflicts, done, undone)) = (Draft::of(moveset), Default::default());
        Ok(Document { storage, path, folder, disk: draft.clone(), draft, conflicts, done, undone })
    }

    pub(super) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(super) fn unsaved(&self) -> Vec<Arc<str>> {
        let changed = self.draft.texts().filter(|&(name, text)| self.disk.text(name) != Some(text));
        changed.map(|file| file.0.clone()).collect()
    }

    pub(super) fn unsaved_files(&self) -> Vec<UnsavedFile> {
        let unsaved = self.unsaved();
        let texts = self.draft.texts().filter(|(name, _)| unsaved.contains(name));
        let file = |(name, text): (&Arc<str>, &Arc<str>)| UnsavedFile {
            name: name.to_string(),
            base: self.disk.text(name).map(|base| base.to_string()),
            text: text.to_string(),
        };
        texts.map(file).collect()
    }

    /// Takes up an earlier workshop's unsaved edits, as one step to undo. They are merged with
    /// whatever has been saved since, as if that workshop had stayed open.
    pub(super) fn restore(&mut self, files: &[UnsavedFile]) {
        let on_disk = self.disk.clone();
        for file in files {
            self.disk.put(&file.name, file.base.as_deref().map(Arc::from));
            self.draft.put(&file.name, Some(file.text.as_str().into()));
        }
        self.merge_from(&on_disk);
        if !self.unsaved().is_empty() {
            let restored = std::mem::replace(&mut self.draft, on_disk);
            self.edit("Restore unsaved changes", 0, restored);
        }
    }

    pub(super) fn edit(&mut self, label: &str, gesture: u64, after: Draft) {
        let before = std::mem::replace(&mut self.draft, after.clone());
        self.undone.clear();
        match self
            .done
            .last_mut()
            .filter(|last| (&last.label[..], last.gesture) == (label, gesture))
        {
            Some(last) => last.after = after,
            None => self.done.push(Step { label: label.into(), gesture, before, after }),
        }
        self.done.drain(..self.done.len().saturating_sub(HISTORY));
    }

    /// What would be undone, and what would be redone.
    pub(super) fn next_steps(&self) -> [Option<&str>; 2] {
        [&self.done, &self.undone].map(|steps| steps.last().map(|step| &step.label[..]))
    }

    /// Undoes or redoes an edit, and keeps whatever the text editor has saved since.
    pub(super) fn retrace(&mut self, is_undo: bool) -> Edited {
        let Document { done, undone, draft, .. } = self;
        let (from, to) = if is_undo { (done, undone) } else { (undone, done) };
        let Some(step) = from.pop() else { return Ok(()) };
        let (was, wanted) =
            if is_undo { (&step.after, &step.before) } else { (&step.before, &step.after) };
        let mut merged = draft.clone();
        for name in names([was, wanted]) {
            let text = merge(was.text(&name), draft.text(&name), wanted.text(&name));
            let clash = || {
                format!(
                    "\"{}\" is passed over, since those lines of {name} have changed on the disk",
                    step.label
                )
            };
            merged.put(&name, text.ok_or_else(clash)?);
        }
        *draft = merged;
        to.push(step);
        Ok(())
    }

    /// Takes in what is on the disk now.
    pub(super) fn refresh(&mut self) -> Result {
        let Some(path) = &self.path else { return Ok(()) };
        let now = Draft::of(Source::read(self.storage, path)?.moveset);
        self.merge_from(&now);
        Ok(())
    }

    /// Merges the files as the disk now has them into the draft, and notes the conflicts.
    fn merge_from(&mut self, now: &Draft) {
        let mut draft = now.clone();
        let mut disk = now.clone();
        self.conflicts.clear();
        for name in names([&self.draft, now]) {
            let [base, ours, theirs] = [&self.disk, &self.draft, now].map(|it| it.text(&name));
            let merged = merge(base, ours, theirs).unwrap_or_else(|| {
                self.conflicts.push((name.clone(), theirs.cloned()));
                disk.put(&name, base.cloned());
                ours.cloned()
            });
            draft.put(&name, merged);
        }
        self.draft = draft;
        self.disk = disk;
    }

    /// A file whose changes here clash with those on the disk.
    pub(super) fn conflict(&self) -> Option<&str> {
        self.conflicts.last().map(|conflict| &*conflict.0)
    }

    /// To give up the changes here can be undone.
    pub(super) fn settle(&mut self, keeps_ours: bool, gesture: u64) {
        let Some((name, theirs)) = self.conflicts.pop() else { return };
        self.disk.put(&name, theirs.clone());
        if !keeps_ours {
            let mut after = self.draft.clone();
            after.put(&name, theirs);
            self.edit("Take the disk's version", gesture, after);
        }
    }

    /// Gives the files that it has written. With a conflict it writes none.
    pub(super) fn save(&mut self) -> Result<Vec<Arc<str>>, String> {
        self.path.as_ref().ok_or("A bundled moveset cannot be saved")?;
        self.refresh().map_err(|failure| failure.to_string())?;
        if let Some(name) = self.conflict() {
            return Err(format!("Nothing is saved, since {name} has changed on the disk"));
        }
        let unsaved = self.unsaved();
        for (name, text) in self.draft.texts().filter(|file| unsaved.contains(file.0)) {
            let path = PathBuf::from(format!("{}{name}", self.folder));
            self.storage
                .save_with_folder(&path, text.as_bytes())
                .map_err(|failure| failure.to_string())?;
            self.disk.put(name, Some(text.clone()));
        }
        Ok(unsaved)
    }
}
