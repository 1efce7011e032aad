//! The workshop: a moveset's moves through the real simulation, and editors for its art.
//!
//! There is no model but the source. Every edit changes a few bytes of a `Draft`, which is compiled
//! at once, and what is shown is what came of that. So nothing can be shown that the game would not show.

// Tests may use the disk and the clock directly.
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types))]

mod animate;
mod bar;
mod bones;
mod built;
mod colors;
mod document;
mod draft;
mod error;
mod inspector;
mod moves;
mod particles;
mod recovery;
mod ruler;
mod style;
#[cfg(test)]
mod tests;
mod transport;
mod view;
mod window;

use std::path::Path;

use built::{Built, Errors};
use document::Document;
use draft::{Draft, Edited};
use egui::Context;
pub use error::{Error, Result};
use passframe_audio::Mixer;
use passframe_compiler::editing::SourceEdit;
use passframe_platform::Storage;
use passframe_platform::clock::Instant;
use passframe_platform::console::{eprint_line, print_line};
use passframe_render::Canvas;
use passframe_session::FileWatcher;
use recovery::Recovery;
pub use window::open_window;

/// What a key asks for.
#[derive(Clone, Copy, PartialEq)]
enum Command {
    Save,
    Quit,
    Undo,
    Redo,
    Tab(usize),
    Play,
    Step(i32),
    Fit,
    Key,
    Copy,
    Paste,
    Delete,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Moves,
    Animations,
    Bones,
    Colors,
    Particles,
}

const TABS: [(Tab, &str); 5] = [
    (Tab::Moves, "Moves"),
    (Tab::Animations, "Animations"),
    (Tab::Bones, "Bones"),
    (Tab::Colors, "Colours"),
    (Tab::Particles, "Particles"),
];

/// What is chosen, by name, so that it outlasts a new version and carries from tab to tab.
#[derive(Default)]
struct Focus {
    tab: Tab,
    rig: String,
    animation: String,
    /// Or a subanimation.
    bone: String,
}

type Edit = Box<dyn FnOnce(&mut Draft) -> Edited>;

/// What a tab works with for one frame.
struct Desk<'d> {
    built: &'d Built,
    focus: &'d mut Focus,
    command: Option<Command>,
    /// Each with what the undo button calls it.
    edits: Vec<(String, Edit)>,
}

impl Desk<'_> {
    fn edit(
        &mut self,
        label: impl Into<String>,
        edit: impl FnOnce(&mut Draft) -> Edited + 'static,
    ) {
        self.edits.push((label.into(), Box::new(edit)));
    }

    fn change(&mut self, label: impl Into<String>, changes: Vec<SourceEdit>) {
        if !changes.is_empty() {
            self.edit(label, |draft| draft.apply(changes));
        }
    }

    fn refuse_unless(&mut self, is_possible: bool, why: &'static str) -> Option<()> {
        if !is_possible {
            self.edit("", move |_| Err(why.into()));
        }
        is_possible.then_some(())
    }
}

#[derive(Default)]
struct Tabs {
    moves: moves::Moves,
    animations: animate::Animations,
    bones: bones::Bones,
    colors: colors::Colors,
    particles: particles::Particles,
}

pub struct Workshop {
    document: Document,
    watch: Option<FileWatcher>,
    /// `None` for a bundled moveset, and once the workshop has closed.
    recovery: Option<Recovery>,
    /// The last good version, and what is wrong with any later one.
    built: Option<Built>,
    errors: Option<Errors>,
    focus: Focus,
    tabs: Tabs,
    speaker: Option<Mixer>,
    /// The one for the tab, on this frame.
    command: Option<Command>,
    /// It goes up with each press, so that one drag is one step to undo.
    gesture: u64,
    /// What was last done, or why it could not be.
    notice: Option<(Instant, Result<String, String>)>,
    is_leaving: bool,
    is_over: bool,
}

impl Workshop {
    pub fn open(storage: &'static dyn Storage, path: &Path) -> Result<Workshop> {
        let document = Document::open(storage, path)?;
        let watch = document.path().map(|path| FileWatcher::new(storage, [path])).transpose()?;
        let (built, errors, focus, tabs, speaker, command, gesture, notice) = Default::default();
        let mut workshop = Workshop {
            document,
            watch,
            recovery: None,
            built,
            errors,
            focus,
            tabs,
            speaker,
            command,
            gesture,
            notice,
            is_leaving: false,
            is_over: false,
        };
        workshop.rebuild();
        Ok(workshop)
    }

    /// Restores any edits that an earlier workshop left unsaved in `folder`, and keeps a copy of this
    /// one's there.
    pub fn recover_from(&mut self, folder: &Path) {
        let Some(moveset) = self.document.path() else { return };
        let recovery = match Recovery::open(self.document.storage, folder, moveset) {
            Ok(recovery) => self.recovery.insert(recovery),
            Err(error) => {
                let why = format!("No copy of unsaved changes can be kept in {}", folder.display());
                return self.announce(Err(format!("{why}: {error}")));
            }
        };
        self.document.restore(recovery.kept());
        let unsaved = self.document.unsaved();
        if !unsaved.is_empty() {
            self.rebuild();
            self.announce(Ok(format!("Restored unsaved changes to {}", unsaved.join(", "))));
        }
    }

    /// Brings the copy of the unsaved edits up to date.
    fn back_up(&mut self) {
        let Some(recovery) = &mut self.recovery else { return };
        if let Err(failure) = recovery.keep(&self.document.unsaved_files()) {
            self.announce(Err(format!("No copy of unsaved changes is kept: {failure}")));
        }
    }

    /// Ends the session. Unsaved edits are kept for the next, unless the author chose to drop them.
    fn close(&mut self) {
        let Some(mut recovery) = self.recovery.take() else { return };
        let unsaved = if self.is_over { Vec::new() } else { self.document.unsaved_files() };
        match recovery.keep(&unsaved) {
            Ok(()) if unsaved.is_empty() => {}
            Ok(()) => eprint_line(
                "your unsaved changes are kept; open the workshop again to restore them",
            ),
            Err(failure) => {
                eprint_line(format_args!("error: the latest changes are not kept: {failure}"))
            }
        }
    }

    /// The names are checked if the moveset compiles.
    pub fn start_with(&mut self, entity: Option<String>, subaction: Option<String>) -> Result {
        self.tabs.moves.start_with(self.built.as_ref(), entity, subaction)
    }

    fn rebuild(&mut self) {
        let built = Built::new(&self.document.draft, &self.document.folder, self.built.as_ref());
        self.errors = built.map(|built| self.built = Some(built)).err();
    }

    /// It tells the terminal too.
    fn announce(&mut self, notice: Result<String, String>) {
        if self.notice.as_ref().is_none_or(|last| notice.is_ok() || last.1 != notice) {
            print_line(notice.as_ref().unwrap_or_else(|why| why));
        }
        self.notice = Some((Instant::now(), notice));
    }

    fn follow_disk(&mut self) {
        let Some(saved) = self.watch.as_mut().and_then(FileWatcher::poll) else { return };
        let before = self.built.as_ref().map(|built| built.draft.moveset());
        match self.document.refresh() {
            Ok(()) if self.errors.is_none() && before == Some(self.document.draft.moveset()) => {
                return;
            }
            Ok(()) => self.rebuild(),
            Err(failure) => self.errors = Some(Errors::of(failure)),
        }
        self.announce(match &self.errors {
            Some(errors) => Err(format!("Not reloaded: {}", errors.first)),
            None => Ok(format!("Reloaded in {} ms", saved.elapsed().as_millis())),
        });
    }

    /// An edit that would not compile is refused, so the workshop cannot break a moveset.
    fn commit(&mut self, label: &str, edit: Edit) -> Edited {
        if self.errors.is_some() {
            return Err("Mend the errors first".into());
        }
        let mut draft = self.document.draft.clone();
        edit(&mut draft)?;
        if !draft.texts().eq(self.document.draft.texts()) {
            let built = Built::new(&draft, &self.document.folder, self.built.as_ref());
            self.built = Some(built.map_err(|errors| {
                format!("Not done, as it would cause an error: {}", errors.first)
            })?);
            self.document.edit(label, self.gesture, draft);
        }
        Ok(())
    }

    fn save(&mut self) -> bool {
        let saved = self.document.save().map(|names| match names.is_empty() {
            true => "Nothing to save".into(),
            false => format!("Saved {}", names.join(", ")),
        });
        let is_saved = saved.is_ok();
        self.rebuild();
        self.announce(saved);
        is_saved
    }

    fn obey(&mut self, command: Command) {
        self.gesture += 1;
        match command {
            Command::Save => _ = self.save(),
            Command::Quit => {
                self.is_leaving =
                    self.document.path().is_some() && !self.document.unsaved().is_empty();
                self.is_over = !self.is_leaving;
            }
            _ if self.is_leaving || self.document.conflict().is_some() => {}
            Command::Undo | Command::Redo => {
                let is_undo = command == Command::Undo;
                let Some(label) = self.document.next_steps()[usize::from(!is_undo)] else { return };
                let done = format!("{}: {label}", if is_undo { "Undone" } else { "Redone" });
                let retraced = self.document.retrace(is_undo);
                self.rebuild();
                self.announce(retraced.map(|()| done));
            }
            Command::Tab(index) => self.turn_to(TABS[index].0),
            _ => self.command = Some(command),
        }
    }

    /// From a move, the other tabs open on its rig, its animation and its frame.
    fn turn_to(&mut self, tab: Tab) {
        if let (Tab::Moves, Some(built)) =
            (std::mem::replace(&mut self.focus.tab, tab), &self.built)
            && let Some(frame) = self.tabs.moves.point_out(built, &mut self.focus)
        {
            self.tabs.animations.transport.stop_at(frame);
        }
        self.speaker.iter_mut().for_each(Mixer::stop_match_sounds);
    }

    fn show(&mut self, context: &Context, canvas: &mut Canvas) {
        self.follow_disk();
        self.top_bar(context);
        if let Some(built) = &self.built {
            let (Tabs { moves, animations, bones, colors, particles }, tab) =
                (&mut self.tabs, self.focus.tab);
            let mut desk = Desk {
                built,
                focus: &mut self.focus,
                command: self.command.take(),
                edits: Vec::new(),
            };
            match tab {
                Tab::Moves => moves.show(context, canvas, &mut desk, self.speaker.as_mut()),
                Tab::Particles => particles.show(context, canvas, &mut desk),
                _ => match (bones::chosen_rig(context, &mut desk), tab) {
                    (None, _) => {}
                    (Some(rig), Tab::Animations) => {
                        animations.show(context, canvas, &mut desk, rig)
                    }
                    (Some(rig), Tab::Bones) => bones.show(context, canvas, &mut desk, rig),
                    (Some(rig), _) => colors.show(context, canvas, &mut desk, rig),
                },
            }
            // Each was worked out from this frame's source, so a second would be out of date.
            if let Some((label, edit)) = desk.edits.into_iter().next() {
                self.commit(&label, edit).unwrap_or_else(|why| self.announce(Err(why)));
            }
        }
        self.dialogs(context);
        // A drag edits on every frame, so the copy waits for its end.
        if !context.input(|input| input.pointer.any_down()) {
            self.back_up();
        }
    }
}
