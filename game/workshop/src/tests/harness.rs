//! A workshop on a temporary folder, and the fixtures that several tests share.

use std::time::Duration;
use std::{fs, thread};

use egui::{Context, Pos2, RawInput, Rect, Shape};
use glam::vec2;
use passframe_compiler::editing::SourceNode;
use passframe_platform::DISK;
use passframe_render::Canvas;
use tempfile::TempDir;

use crate::build::Build;
use crate::draft::{Draft, EditResult};
use crate::edits::colors::ColorChange;
use crate::tab_context::EditRequest;
use crate::workshop::Workshop;

/// A rig whose two colours are far enough apart for changes to both to merge.
pub(super) const TWO_COLOR_RIG: &str =
    "rig R {\n    color a = \"#000001\"\n\n    // Between.\n\n    color b = \"#000002\"\n}\n";

const POLL_INTERVAL: Duration = Duration::from_millis(5);
const MAX_POLLS: usize = 4000;

/// Returns [`TWO_COLOR_RIG`] with other hex digits for its first colour.
pub(super) fn rig_with_first_color(hex: &str) -> String {
    TWO_COLOR_RIG.replace("000001", hex)
}

pub(super) fn color_change(name: &str, hex: &str) -> ColorChange {
    ColorChange { name: name.into(), literal: format!("\"#{hex}\""), is_team: false }
}

/// Lists a draft's rigs and particles, and every node inside them.
pub(super) fn all_art_nodes(draft: &Draft) -> Vec<&SourceNode> {
    let mut pending: Vec<_> =
        draft.declarations("rig").chain(draft.declarations("particle")).collect();
    let mut nodes = Vec::new();
    while let Some(node) = pending.pop() {
        pending.extend(&node.children);
        nodes.push(node);
    }
    nodes
}

pub(super) struct Harness {
    pub(super) workshop: Workshop,
    pub(super) folder: TempDir,
    context: Context,
}

impl Harness {
    /// Writes files to a new folder, and opens it as a moveset, which must compile.
    pub(super) fn with_files(files: &[(&str, impl AsRef<[u8]>)]) -> Harness {
        let folder = TempDir::new().unwrap();
        for (name, bytes) in files {
            DISK.save_with_folder(&folder.path().join(name), bytes.as_ref()).unwrap();
        }
        let workshop = Workshop::open(DISK, folder.path()).unwrap();
        assert_eq!(workshop.errors.as_ref().map(|errors| &errors.report), None);
        Harness { workshop, folder, context: Context::default() }
    }

    pub(super) fn build(&self) -> &Build {
        self.workshop.build.as_ref().unwrap()
    }

    /// Tries an edit, as an undo step of its own.
    pub(super) fn edit(
        &mut self,
        apply: impl FnOnce(&mut Draft) -> EditResult + 'static,
    ) -> EditResult {
        self.workshop.begin_gesture();
        self.workshop.try_edit(EditRequest { label: "An edit".into(), apply: Box::new(apply) })
    }

    /// Edits the first colour of [`TWO_COLOR_RIG`].
    pub(super) fn set_first_color(&mut self, hex: &str) {
        let change = color_change("a", hex);
        self.edit(move |draft| change.apply(draft, "R", "plain")).unwrap();
    }

    pub(super) fn draft_text(&self, name: &str) -> String {
        self.workshop.document.draft.text(name).unwrap().to_string()
    }

    pub(super) fn disk_text(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    /// Saves a file as a text editor would, by renaming a new file over it.
    pub(super) fn save_externally(&self, name: &str, text: &str) {
        DISK.save(&self.folder.path().join(name), text.as_bytes()).unwrap();
    }

    /// Shows one frame, and returns all the text in it.
    pub(super) fn show_frame(&mut self) -> String {
        let size = vec2(1280.0, 720.0);
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, size.to_array().into()));
        let mut canvas = Canvas::default();
        let output = self.context.run(RawInput { screen_rect, ..RawInput::default() }, |context| {
            canvas.begin(size);
            self.workshop.show(context, &mut canvas);
        });

        let mut texts = Vec::new();
        for clipped in &output.shapes {
            if let Shape::Text(text) = &clipped.shape {
                texts.push(text.galley.text());
            }
        }
        texts.join(" ")
    }

    /// Shows frames until one has some text in it.
    #[track_caller]
    pub(super) fn wait_for_text(&mut self, text: &str) {
        for _ in 0..MAX_POLLS {
            thread::sleep(POLL_INTERVAL);
            if self.show_frame().contains(text) {
                return;
            }
        }
        panic!("`{text}` is not in: {}", self.show_frame());
    }
}
