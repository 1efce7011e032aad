//! An open moveset: its draft (the source with any unsaved edits), its files on disk, and its undo
//! history.
//!
//! The author's text editor has the same files open. Whatever that editor saves is merged into the
//! draft, line by line. If both have changed the same lines, nothing is written until the author has
//! resolved the conflict.

use std::collections::BTreeSet;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use passframe_platform::Storage;
use passframe_session::load::{Source, bundled_name};
use serde::{Deserialize, Serialize};
use similar::TextMerge;

use crate::draft::{Draft, EditResult};
use crate::error::Result;

/// The gesture id of an edit that no press or command made. The workshop's gestures count from 1.
const NO_GESTURE_ID: u64 = 0;
const MAX_UNDO_STEPS: usize = 1000;

pub(crate) struct Document {
    pub(crate) storage: &'static dyn Storage,
    /// The moveset's file or folder, or `None` for a bundled moveset.
    path: Option<PathBuf>,
    /// The prefix that turns a file's name into its path.
    pub(crate) folder: String,
    pub(crate) draft: Draft,
    /// The files as they were last read or written, which is the base of each merge.
    saved: Draft,
    conflicts: Vec<Conflict>,
    undo_stack: Vec<UndoStep>,
    redo_stack: Vec<UndoStep>,
}

/// A file with edits that have not been saved. The field names are keys in recovery files.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct UnsavedFile {
    name: String,
    /// The text that the edits started from, or `None` if the file had been deleted.
    base: Option<String>,
    text: String,
}

/// A file whose changes on disk cannot be merged with those in the draft.
struct Conflict {
    file_name: Arc<str>,
    /// The text that is now on disk, or `None` if the file has been deleted.
    disk_text: Option<Arc<str>>,
}

/// The version of a file that the author chooses in a conflict.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Resolution {
    UseDisk,
    KeepDraft,
}

struct UndoStep {
    label: String,
    /// The number of the mouse press or the command that made the edit. All the edits of one drag
    /// have the same gesture id, and are undone together.
    gesture_id: u64,
    before: Draft,
    after: Draft,
}

#[derive(Clone, Copy)]
pub(crate) enum HistoryDirection {
    Undo,
    Redo,
}

impl Document {
    /// Opens a moveset's file or folder, or a bundled moveset by its name.
    pub(crate) fn open(storage: &'static dyn Storage, path: &Path) -> Result<Document> {
        let (path, source) = match bundled_name(storage, path) {
            Some(name) => (None, Source::bundled(name)),
            None => (Some(path.to_owned()), Source::read(storage, path)?),
        };
        let draft = Draft::from_moveset(source.moveset);
        Ok(Document {
            storage,
            path,
            folder: source.folder,
            saved: draft.clone(),
            draft,
            conflicts: Vec::new(),
            undo_stack: Vec::new(),
            redo_stack: Vec::new(),
        })
    }

    /// Returns the moveset's file or folder, or `None` for a bundled moveset.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Lists the name and the text of each file that has unsaved edits.
    fn unsaved_texts(&self) -> impl Iterator<Item = (&Arc<str>, &Arc<str>)> {
        self.draft.texts().filter(|&(name, text)| self.saved.text(name) != Some(text))
    }

    pub(crate) fn unsaved_names(&self) -> Vec<Arc<str>> {
        self.unsaved_texts().map(|(name, _)| name.clone()).collect()
    }

    pub(crate) fn unsaved_files(&self) -> Vec<UnsavedFile> {
        let files = self.unsaved_texts().map(|(name, text)| UnsavedFile {
            name: name.to_string(),
            base: self.saved.text(name).map(|base| base.to_string()),
            text: text.to_string(),
        });
        files.collect()
    }

    /// Restores an earlier workshop's unsaved edits, as one undo step. They are merged with whatever
    /// has been saved since, as if that workshop had stayed open.
    pub(crate) fn restore(&mut self, files: &[UnsavedFile]) {
        // The earlier workshop's base and draft are put back, and today's files are merged into
        // them.
        let on_disk = self.saved.clone();
        for file in files {
            self.saved.set_text(&file.name, file.base.as_deref().map(Arc::from));
            self.draft.set_text(&file.name, Some(file.text.as_str().into()));
        }
        self.merge_from_disk(&on_disk);
        if !self.unsaved_names().is_empty() {
            // The step starts from the files on disk, so that undoing it returns to them.
            let restored = mem::replace(&mut self.draft, on_disk);
            self.commit("Restore unsaved changes", NO_GESTURE_ID, restored);
        }
    }

    /// Replaces the draft with an edited one, and records an undo step. An edit joins the last step
    /// if it has the same label and gesture id.
    pub(crate) fn commit(&mut self, label: &str, gesture_id: u64, after: Draft) {
        let before = mem::replace(&mut self.draft, after.clone());
        self.redo_stack.clear();
        match self.undo_stack.last_mut() {
            Some(last) if last.label == label && last.gesture_id == gesture_id => {
                last.after = after
            }
            _ => self.undo_stack.push(UndoStep { label: label.into(), gesture_id, before, after }),
        }
        let excess = self.undo_stack.len().saturating_sub(MAX_UNDO_STEPS);
        self.undo_stack.drain(..excess);
    }

    /// Returns the label of the step that would be undone or redone next.
    pub(crate) fn next_step_label(&self, direction: HistoryDirection) -> Option<&str> {
        let stack = match direction {
            HistoryDirection::Undo => &self.undo_stack,
            HistoryDirection::Redo => &self.redo_stack,
        };
        stack.last().map(|step| step.label.as_str())
    }

    /// Undoes or redoes one step, and keeps whatever the text editor has saved since. A step that
    /// conflicts with such a save is dropped from the history.
    pub(crate) fn step_history(&mut self, direction: HistoryDirection) -> EditResult {
        let (from_stack, to_stack) = match direction {
            HistoryDirection::Undo => (&mut self.undo_stack, &mut self.redo_stack),
            HistoryDirection::Redo => (&mut self.redo_stack, &mut self.undo_stack),
        };
        let Some(step) = from_stack.pop() else { return Ok(()) };
        let (base, target) = match direction {
            HistoryDirection::Undo => (&step.after, &step.before),
            HistoryDirection::Redo => (&step.before, &step.after),
        };

        let mut merged = self.draft.clone();
        for name in file_names(base, target) {
            let Merge::Clean(text) = merge_file(&name, base, &self.draft, target) else {
                let label = &step.label;
                return Err(format!("Skipped \"{label}\": those lines of {name} changed on disk"));
            };
            merged.set_text(&name, text);
        }
        self.draft = merged;
        to_stack.push(step);
        Ok(())
    }

    /// Reads the files again, and merges any changes into the draft.
    pub(crate) fn reload(&mut self) -> Result {
        let Some(path) = &self.path else { return Ok(()) };
        let on_disk = Draft::from_moveset(Source::read(self.storage, path)?.moveset);
        self.merge_from_disk(&on_disk);
        Ok(())
    }

    /// Merges the files on disk into the draft. A file with a conflict keeps its draft and its base.
    fn merge_from_disk(&mut self, on_disk: &Draft) {
        let mut draft = on_disk.clone();
        let mut saved = on_disk.clone();
        self.conflicts.clear();
        for name in file_names(&self.draft, on_disk) {
            match merge_file(&name, &self.saved, &self.draft, on_disk) {
                Merge::Clean(text) => draft.set_text(&name, text),
                Merge::Conflict => {
                    draft.set_text(&name, self.draft.text(&name).cloned());
                    saved.set_text(&name, self.saved.text(&name).cloned());
                    let disk_text = on_disk.text(&name).cloned();
                    self.conflicts.push(Conflict { file_name: name, disk_text });
                }
            }
        }
        self.draft = draft;
        self.saved = saved;
    }

    /// Returns the name of the next file with a conflict to resolve.
    pub(crate) fn conflicted_file(&self) -> Option<&str> {
        self.conflicts.last().map(|conflict| &*conflict.file_name)
    }

    /// Resolves the next conflict. Choosing the version on disk is a step that can be undone.
    pub(crate) fn resolve_conflict(&mut self, resolution: Resolution, gesture_id: u64) {
        let Some(Conflict { file_name, disk_text }) = self.conflicts.pop() else { return };
        self.saved.set_text(&file_name, disk_text.clone());
        if resolution == Resolution::UseDisk {
            let mut after = self.draft.clone();
            after.set_text(&file_name, disk_text);
            self.commit("Use the version on disk", gesture_id, after);
        }
    }

    /// Writes the files that have unsaved edits, and returns their names. If any file has a
    /// conflict, nothing is written.
    pub(crate) fn save(&mut self) -> Result<Vec<Arc<str>>, String> {
        if self.path.is_none() {
            return Err("A bundled moveset cannot be saved".into());
        }
        self.reload().map_err(|error| error.to_string())?;
        if let Some(name) = self.conflicted_file() {
            return Err(format!("Not saved: {name} has changed on disk"));
        }

        let unsaved_names = self.unsaved_names();
        for (name, text) in self.draft.texts() {
            if unsaved_names.contains(name) {
                let path = PathBuf::from(format!("{}{name}", self.folder));
                let written = self.storage.save_with_folder(&path, text.as_bytes());
                written.map_err(|error| error.to_string())?;
                self.saved.set_text(name, Some(text.clone()));
            }
        }
        Ok(unsaved_names)
    }
}

enum Merge {
    /// The text with both sides' changes, or `None` if the file has been deleted.
    Clean(Option<Arc<str>>),
    Conflict,
}

/// Makes a three-way merge of one file, line by line.
fn merge_file(name: &str, base: &Draft, ours: &Draft, theirs: &Draft) -> Merge {
    let base = base.text(name);
    let ours = ours.text(name);
    let theirs = theirs.text(name);
    if ours == base || ours == theirs {
        return Merge::Clean(theirs.cloned());
    }
    if theirs == base {
        return Merge::Clean(ours.cloned());
    }
    // Both sides have changed the file. There are no lines to merge if either added or deleted it.
    let (Some(base), Some(ours), Some(theirs)) = (base, ours, theirs) else {
        return Merge::Conflict;
    };
    let merged = TextMerge::from_lines(&**base, &**ours, &**theirs);
    if merged.is_conflicted() {
        return Merge::Conflict;
    }
    Merge::Clean(Some(merged.to_string().into()))
}

/// Collects the names of the source files that are in either of two drafts.
fn file_names(first: &Draft, second: &Draft) -> BTreeSet<Arc<str>> {
    first.texts().chain(second.texts()).map(|(name, _)| name.clone()).collect()
}
