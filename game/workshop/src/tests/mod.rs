//! The workshop with no window. `game/tests/window.rs` drives the real one.

mod edits;
mod files;
mod recovery;

use std::fs;

use glam::vec2;
use tempfile::TempDir;

use super::*;

pub(super) struct Bench {
    pub(super) workshop: Workshop,
    folder: TempDir,
    context: Context,
}

impl Bench {
    pub(super) fn with(files: &[(&str, impl AsRef<[u8]>)]) -> Bench {
        let folder = TempDir::new().unwrap();
        for (name, bytes) in files {
            passframe_platform::DISK
                .save_with_folder(&folder.path().join(name), bytes.as_ref())
                .unwrap();
        }
        let workshop = Workshop::open(passframe_platform::DISK, folder.path()).unwrap();
        assert_eq!(workshop.errors.as_ref().map(|errors| &errors.report), None);
        Bench { workshop, folder, context: Context::default() }
    }

    pub(super) fn built(&self) -> &Built {
        self.workshop.built.as_ref().unwrap()
    }

    pub(super) fn edit(&mut self, edit: impl FnOnce(&mut Draft) -> Edited + 'static) -> Edited {
        self.workshop.gesture += 1;
        self.workshop.commit("An edit", Box::new(edit))
    }

    pub(super) fn text(&self, name: &str) -> String {
        self.workshop.document.draft.text(name).unwrap().to_string()
    }

    fn on_disk(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    /// As a text editor would, by renaming.
    fn write(&self, name: &str, text: &str) {
        passframe_platform::DISK.save(&self.folder.path().join(name), text.as_bytes()).unwrap();
    }

    /// Draws a frame, and gives the words in it.
    fn screen(&mut self) -> String {
        let screen_rect =
            Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0)));
        let mut canvas = Canvas::default();
        let output =
            self.context.run(egui::RawInput { screen_rect, ..<_>::default() }, |context| {
                canvas.begin(vec2(1280.0, 720.0));
                self.workshop.show(context, &mut canvas);
            });
        let words = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
            egui::Shape::Text(text) => Some(text.galley.text()),
            _ => None,
        });
        words.collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn until(&mut self, words: &str) {
        let is_there = |_: &u32| {
            std::thread::sleep(std::time::Duration::from_millis(5));
            self.screen().contains(words)
        };
        assert!((0..4000).find(is_there).is_some(), "`{words}` is not in: {}", self.screen());
    }
}

#[test]
fn the_animation_follows_the_move_but_a_choice_outlasts_a_look_at_the_same_move() {
    let mut bench = Bench::with(&[("a.moves", "entity Rook: Fighter {}")]);
    let visit = |bench: &mut Bench, subaction: &str| {
        bench.workshop.start_with(None, Some(subaction.into())).unwrap();
        bench.workshop.turn_to(Tab::Moves);
        bench.screen();
        bench.workshop.turn_to(Tab::Animations);
        bench.workshop.focus.animation.clone()
    };
    assert_eq!(visit(&mut bench, "Jab1"), "jab1");
    bench.workshop.focus.animation = "dizzy".into();
    assert_eq!(visit(&mut bench, "Jab1"), "dizzy");
    assert_eq!(visit(&mut bench, "ForwardTilt"), "forward_tilt");
}
