//! The whole editor without its window: it keeps the document, the build and the tabs in step, and
//! carries out commands and edits.
//!
//! The document holds the draft, which is the source with any unsaved edits, and the build is that
//! draft compiled. `top_bar` and `dialogs` show what all the tabs have in common.

mod dialogs;
mod top_bar;

use std::path::Path;

use egui::Context;
use passframe_audio::Mixer;
use passframe_platform::Storage;
use passframe_platform::clock::Instant;
use passframe_platform::console::{eprint_line, print_line};
use passframe_render::Canvas;
use passframe_session::FileWatcher;

use crate::build::{Build, BuildErrors};
use crate::command::{Command, TabKind};
use crate::document::{Document, HistoryDirection};
use crate::draft::EditResult;
use crate::error::Result;
use crate::recovery::RecoveryFile;
use crate::tab_context::{EditRequest, Selection, TabContext};
use crate::tabs::Tabs;

/// The editor for one moveset, which `open_window` runs.
pub struct Workshop {
    pub(crate) document: Document,
    /// The watcher that reports saves of the moveset's files, or `None` for a bundled moveset.
    watcher: Option<FileWatcher>,
    /// The backup of the unsaved edits, which `recover_from` opens. It is `None` for a bundled
    /// moveset, and once the workshop has closed.
    recovery_file: Option<RecoveryFile>,
    /// The last version of the draft that compiled.
    pub(crate) build: Option<Build>,
    /// The errors in the draft as it is now.
    pub(crate) errors: Option<BuildErrors>,
    pub(crate) selection: Selection,
    pub(crate) tabs: Tabs,
    pub(crate) mixer: Option<Mixer>,
    /// The command that the active tab gets on the next frame.
    tab_command: Option<Command>,
    /// The number of mouse presses and commands so far. Edits under one number can share an undo
    /// step, so that a whole drag is undone at once.
    gesture_id: u64,
    notice: Option<Notice>,
    /// Whether the dialog about unsaved changes is open.
    is_confirming_quit: bool,
    /// Whether the author has quit, after saving or discarding any changes.
    pub(crate) has_quit: bool,
}

/// The latest message in the top bar.
struct Notice {
    posted_at: Instant,
    /// What was done, or else why it could not be done.
    message: Result<String, String>,
}

impl Workshop {
    /// Opens a moveset's file or folder, or a bundled moveset by its name. A moveset with compile
    /// errors opens too, and shows them.
    pub fn open(storage: &'static dyn Storage, path: &Path) -> Result<Workshop> {
        let document = Document::open(storage, path)?;
        let watcher = match document.path() {
            Some(path) => Some(FileWatcher::new(storage, [path])?),
            None => None,
        };
        let mut workshop = Workshop {
            document,
            watcher,
            recovery_file: None,
            build: None,
            errors: None,
            selection: Selection::default(),
            tabs: Tabs::default(),
            mixer: None,
            tab_command: None,
            gesture_id: 0,
            notice: None,
            is_confirming_quit: false,
            has_quit: false,
        };
        workshop.rebuild();
        Ok(workshop)
    }

    /// Restores any edits that an earlier workshop left unsaved in `folder`, and backs up this
    /// workshop's edits there from now on.
    pub fn recover_from(&mut self, folder: &Path) {
        let Some(moveset_path) = self.document.path() else { return };
        let recovery_file = match RecoveryFile::open(self.document.storage, folder, moveset_path) {
            Ok(recovery_file) => recovery_file,
            Err(error) => {
                let folder = folder.display();
                self.notify(Err(format!("Cannot back up unsaved changes in {folder}: {error}")));
                return;
            }
        };
        self.document.restore(recovery_file.contents());
        self.recovery_file = Some(recovery_file);

        let restored_names = self.document.unsaved_names();
        if !restored_names.is_empty() {
            self.rebuild();
            self.notify(Ok(format!("Restored unsaved changes to {}", restored_names.join(", "))));
        }
    }

    /// Selects the entity and the subaction that the Moves tab starts with. An unknown name is an
    /// error, but only if the moveset compiles.
    pub fn start_with(&mut self, entity: Option<String>, subaction: Option<String>) -> Result {
        self.tabs.moves.select_move(self.build.as_ref(), entity, subaction)
    }

    /// Shows one frame: egui's panels in `context`, and the picture below them in `canvas`.
    pub(crate) fn show(&mut self, context: &Context, canvas: &mut Canvas) {
        self.reload_if_saved();
        self.show_top_bar(context);
        if let Some(build) = &self.build {
            let mut tab = TabContext::new(build, &mut self.selection, self.tab_command.take());
            self.tabs.show(context, canvas, &mut tab, self.mixer.as_mut());
            let move_to_open = tab.move_to_open.take();
            if let Some(request) = tab.into_request() {
                match (self.try_edit(request), move_to_open) {
                    (Err(reason), _) => self.notify(Err(reason)),
                    (Ok(()), Some(choice)) => {
                        self.tabs.moves.open(choice);
                        self.select_tab(TabKind::Moves);
                    }
                    (Ok(()), None) => {}
                }
            }
        }
        self.show_dialogs(context);
        // A drag edits on every frame, so the backup waits for its end.
        if !context.input(|input| input.pointer.any_down()) {
            self.update_recovery_file();
        }
    }

    /// Makes the next edit start a new undo step.
    pub(crate) fn begin_gesture(&mut self) {
        self.gesture_id += 1;
    }

    pub(crate) fn run_command(&mut self, command: Command) {
        self.begin_gesture();
        let is_dialog_open = self.is_confirming_quit || self.document.conflicted_file().is_some();
        match command {
            Command::Save => _ = self.save(),
            Command::Quit => self.request_quit(),
            _ if is_dialog_open => {}
            Command::Undo => self.step_history(HistoryDirection::Undo),
            Command::Redo => self.step_history(HistoryDirection::Redo),
            Command::SelectTab(kind) => self.select_tab(kind),
            _ => self.tab_command = Some(command),
        }
    }

    /// Applies an edit to a copy of the draft, and commits the copy if it compiles. So no edit can
    /// break a moveset.
    pub(crate) fn try_edit(&mut self, request: EditRequest) -> EditResult {
        if self.errors.is_some() {
            return Err("Fix the errors first".into());
        }
        let mut draft = self.document.draft.clone();
        (request.apply)(&mut draft)?;
        if draft.texts().eq(self.document.draft.texts()) {
            return Ok(());
        }
        let build = Build::new(&draft, &self.document.folder, self.build.as_ref())
            .map_err(|errors| format!("That edit would cause an error: {}", errors.summary))?;
        self.build = Some(build);
        self.document.commit(&request.label, self.gesture_id, draft);
        Ok(())
    }

    /// Saves the unsaved edits, and returns whether that succeeded.
    pub(crate) fn save(&mut self) -> bool {
        let message = match self.document.save() {
            Ok(names) if names.is_empty() => Ok("Nothing to save".into()),
            Ok(names) => Ok(format!("Saved {}", names.join(", "))),
            Err(reason) => Err(reason),
        };
        let has_succeeded = message.is_ok();
        // Saving first merges in any changes on disk.
        self.rebuild();
        self.notify(message);
        has_succeeded
    }

    /// Updates the recovery file for the last time. Unsaved edits are kept for the next workshop,
    /// unless the author chose to discard them.
    pub(crate) fn close(&mut self) {
        let Some(mut recovery_file) = self.recovery_file.take() else { return };
        // An author who quit has saved or discarded the edits. Otherwise a signal is closing the
        // window.
        let unsaved = if self.has_quit { Vec::new() } else { self.document.unsaved_files() };
        match recovery_file.update(&unsaved) {
            Ok(()) if unsaved.is_empty() => {}
            Ok(()) => eprint_line(
                "your unsaved changes are backed up; open the workshop again to restore them",
            ),
            Err(error) => {
                eprint_line(format_args!("error: cannot back up the latest changes: {error}"));
            }
        }
    }

    pub(crate) fn select_tab(&mut self, kind: TabKind) {
        self.tabs.activate(kind, self.build.as_ref(), &mut self.selection);
        if let Some(mixer) = &mut self.mixer {
            mixer.stop_match_sounds();
        }
    }

    /// Whether there are edits that saving would write. Edits of a bundled moveset do not count.
    fn can_save(&self) -> bool {
        self.document.path().is_some() && !self.document.unsaved_names().is_empty()
    }

    /// Quits, or asks first if there are changes to save.
    fn request_quit(&mut self) {
        self.is_confirming_quit = self.can_save();
        self.has_quit = !self.is_confirming_quit;
    }

    fn step_history(&mut self, direction: HistoryDirection) {
        let Some(label) = self.document.next_step_label(direction) else { return };
        let message = match direction {
            HistoryDirection::Undo => format!("Undone: {label}"),
            HistoryDirection::Redo => format!("Redone: {label}"),
        };
        let result = self.document.step_history(direction);
        self.rebuild();
        self.notify(result.map(|()| message));
    }

    /// Compiles the draft. If that fails, the previous build stays.
    fn rebuild(&mut self) {
        match Build::new(&self.document.draft, &self.document.folder, self.build.as_ref()) {
            Ok(build) => {
                self.build = Some(build);
                self.errors = None;
            }
            Err(errors) => self.errors = Some(errors),
        }
    }

    /// Merges in and compiles any files that have just been saved. A save that changes nothing, such
    /// as the workshop's own, passes without a notice.
    fn reload_if_saved(&mut self) {
        let Some(saved_at) = self.watcher.as_mut().and_then(FileWatcher::poll) else { return };
        match self.document.reload() {
            Ok(()) if self.is_build_up_to_date() => return,
            Ok(()) => self.rebuild(),
            Err(error) => self.errors = Some(BuildErrors::from_error(error)),
        }
        let message = match &self.errors {
            Some(errors) => Err(format!("Reload failed: {}", errors.summary)),
            None => Ok(format!("Reloaded in {} ms", saved_at.elapsed().as_millis())),
        };
        self.notify(message);
    }

    fn is_build_up_to_date(&self) -> bool {
        let Some(build) = &self.build else { return false };
        self.errors.is_none() && build.draft.to_moveset() == self.document.draft.to_moveset()
    }

    fn update_recovery_file(&mut self) {
        let Some(recovery_file) = &mut self.recovery_file else { return };
        if let Err(error) = recovery_file.update(&self.document.unsaved_files()) {
            self.notify(Err(format!("Cannot back up unsaved changes: {error}")));
        }
    }

    /// Shows a message in the top bar, and prints it. A failure can recur on every frame of a drag, so
    /// it is not printed again while it is the latest message.
    fn notify(&mut self, message: Result<String, String>) {
        let is_repeat = self.notice.as_ref().is_some_and(|notice| notice.message == message);
        match &message {
            Err(_) if is_repeat => {}
            Ok(text) | Err(text) => print_line(text),
        }
        self.notice = Some(Notice { posted_at: Instant::now(), message });
    }
}
