//! What is shown over any tab: the window of compile errors, and the dialogs about a conflict and
//! about unsaved changes.

use egui::{Context, Id, Key, Label, Modal, RichText, ScrollArea, Ui, Window};

use super::Workshop;
use crate::document::Resolution;
use crate::widgets::controls;
use crate::widgets::layout::LEFT_PANEL_WIDTH;
use crate::widgets::theme::{HEADING_FONT_SIZE, RED};

/// The height in points past which the window of errors scrolls.
const MAX_ERRORS_HEIGHT: f32 = 300.0;

#[derive(Clone, Copy)]
enum QuitAnswer {
    Save,
    Discard,
    Cancel,
}

impl Workshop {
    pub(super) fn show_dialogs(&mut self, context: &Context) {
        self.show_errors(context);
        if let Some(file_name) = self.document.conflicted_file() {
            if let Some(resolution) = ask_about_conflict(context, file_name) {
                self.document.resolve_conflict(resolution, self.gesture_id);
                self.rebuild();
            }
        } else if self.is_confirming_quit {
            self.show_quit_dialog(context);
        }
    }

    fn show_errors(&self, context: &Context) {
        let Some(errors) = &self.errors else { return };
        let title = match self.build {
            Some(_) => "The source has errors. Showing the last working version.",
            None => "The source has errors. Fix them and save.",
        };
        Window::new(RichText::new(title).color(RED).size(HEADING_FONT_SIZE))
            .id(Id::new("errors"))
            .default_pos([LEFT_PANEL_WIDTH + 20.0, 80.0])
            .default_width(720.0)
            .show(context, |ui| show_report(ui, &errors.report, MAX_ERRORS_HEIGHT));
    }

    fn show_quit_dialog(&mut self, context: &Context) {
        let file_names = self.document.unsaved_names().join(", ");
        let text = format!("There are unsaved changes to {file_names}.");
        let answers = [
            ("Save and close", QuitAnswer::Save),
            ("Close without saving", QuitAnswer::Discard),
            ("Cancel", QuitAnswer::Cancel),
        ];
        let is_escape_pressed = context.input(|input| input.key_pressed(Key::Escape));
        let answer = match ask(context, "Save before closing?", &text, &answers) {
            Some(answer) => answer,
            None if is_escape_pressed => QuitAnswer::Cancel,
            None => return,
        };
        self.is_confirming_quit = false;
        self.has_quit = match answer {
            QuitAnswer::Save => self.save(),
            QuitAnswer::Discard => true,
            QuitAnswer::Cancel => false,
        };
    }
}

fn ask_about_conflict(context: &Context, file_name: &str) -> Option<Resolution> {
    let title = format!("{file_name} has changed on disk");
    let text =
        "Another program saved or deleted it, which conflicts with your unsaved changes here.";
    let answers = [
        ("Use the version on disk", Resolution::UseDisk),
        ("Keep mine and overwrite on save", Resolution::KeepDraft),
    ];
    ask(context, &title, text, &answers)
}

/// Shows a modal dialog with a button for each answer, and returns the answer that was clicked.
fn ask<T: Copy>(context: &Context, title: &str, text: &str, answers: &[(&str, T)]) -> Option<T> {
    let mut clicked = None;
    Modal::new(Id::new("question")).show(context, |ui| {
        ui.set_width(440.0);
        controls::heading(ui, title);
        ui.label(text);
        ui.add_space(10.0);
        ui.horizontal(|ui| {
            for &(button_text, answer) in answers {
                if ui.button(button_text).clicked() {
                    clicked = Some(answer);
                }
            }
        });
    });
    clicked
}

/// Shows the compiler's diagnostics as the terminal would, in an area that scrolls.
pub(super) fn show_report(ui: &mut Ui, report: &str, max_height: f32) {
    ScrollArea::both().max_height(max_height).show(ui, |ui| {
        ui.add(Label::new(RichText::new(report.trim_end()).monospace()).extend());
    });
}
