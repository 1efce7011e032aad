//! What is there on every tab: the bar at the top, the errors, and the two questions.

use egui::{Align, Button, Context, Id, Layout, Modal, RichText, ScrollArea, Ui};
use passframe_session::text::pluralize;

use super::style::{self, FAINT, GOLD, GREEN, RED};
use super::{Command, TABS, Workshop};

/// For which a notice stays up.
const SECONDS: u64 = 8;

fn report(ui: &mut Ui, text: &str, height: f32) {
    ScrollArea::both().max_height(height).show(ui, |ui| {
        ui.add(egui::Label::new(RichText::new(text.trim_end()).monospace()).extend());
    });
}

/// Gives the place of the answer that has just been clicked.
fn question(context: &Context, title: &str, text: &str, answers: &[&str]) -> Option<usize> {
    let modal = Modal::new(Id::new("question")).show(context, |ui| {
        ui.set_width(440.0);
        style::heading(ui, title);
        ui.label(text);
        ui.add_space(10.0);
        ui.horizontal(|ui| (0..answers.len()).filter(|&at| ui.button(answers[at]).clicked()).max())
            .inner
    });
    modal.inner
}

impl Workshop {
    pub(super) fn top_bar(&mut self, context: &Context) {
        egui::TopBottomPanel::top("bar").exact_height(32.0).show(context, |ui| {
            ui.horizontal_centered(|ui| {
                for (index, (tab, name)) in TABS.into_iter().enumerate() {
                    let button =
                        ui.selectable_label(self.focus.tab == tab, RichText::new(name).size(14.0));
                    if button.on_hover_text(format!("Key {}", index + 1)).clicked() {
                        self.turn_to(tab);
                    }
                }
                ui.separator();
                self.buttons(ui);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.status(ui));
            });
        });
    }

    fn buttons(&mut self, ui: &mut Ui) {
        let ([undo, redo], unsaved) =
            (self.document.next_steps(), self.document.unsaved().join(", "));
        let save =
            Some(&unsaved[..]).filter(|names| !names.is_empty() && self.document.path().is_some());
        let buttons = [
            ("Undo", "Ctrl+Z", undo, Command::Undo),
            ("Redo", "Ctrl+Y", redo, Command::Redo),
            ("Save", "Ctrl+S", save, Command::Save),
        ];
        let clicked = buttons.map(|(name, keys, what, command)| {
            let text = RichText::new(name).color(if command == Command::Save && what.is_some() {
                GOLD
            } else {
                style::TEXT
            });
            let button = ui.add_enabled(what.is_some(), Button::new(text));
            button
                .on_hover_text(format!("{} ({keys})", what.unwrap_or_default()))
                .clicked()
                .then_some(command)
        });
        clicked.into_iter().flatten().for_each(|command| self.obey(command));
    }

    fn status(&self, ui: &mut Ui) {
        if let Some((warnings @ 1.., text)) = self.built.as_ref().map(|built| &built.warnings) {
            let label = RichText::new(pluralize(*warnings, "warning")).color(GOLD);
            ui.menu_button(label, |ui| {
                ui.set_max_width(800.0);
                report(ui, text, 420.0);
            });
        }
        let (text, color) =
            match self.notice.as_ref().filter(|notice| notice.0.elapsed().as_secs() < SECONDS) {
                Some((_, Ok(done))) => (done.clone(), GREEN),
                Some((_, Err(why))) => (why.clone(), RED),
                None => match self.document.path() {
                    Some(path) => (path.display().to_string(), FAINT),
                    None => ("Bundled: try anything, but it cannot be saved".into(), FAINT),
                },
            };
        ui.add(egui::Label::new(RichText::new(text).color(color)).truncate());
    }

    pub(super) fn dialogs(&mut self, context: &Context) {
        if let Some(errors) = &self.errors {
            let title = match self.built {
                Some(_) => "The source has errors. This is the last good version.",
                None => "The source has errors. Mend them, and save.",
            };
            let window =
                egui::Window::new(RichText::new(title).color(RED).size(14.0)).id(Id::new("errors"));
            window.default_pos([style::LEFT + 20.0, 80.0]).default_width(720.0).show(
                context,
                |ui| {
                    report(ui, &errors.report, 300.0);
                },
            );
        }
        if let Some(name) = self.document.conflict() {
            let text = "It has been saved or removed elsewhere, and that clashes with your unsaved changes here.";
            let answers =
                ["Take the disk's version", "Keep the workshop's, and write over it when I save"];
            if let Some(answer) =
                question(context, &format!("{name} has changed on the disk"), text, &answers)
            {
                self.document.settle(answer == 1, self.gesture);
                self.rebuild();
            }
        } else if self.is_leaving {
            let text =
                format!("There are unsaved changes to {}.", self.document.unsaved().join(", "));
            let answers = ["Save and close", "Close without saving", "Cancel"];
            let cancels = context.input(|input| input.key_pressed(egui::Key::Escape)).then_some(2);
            if let Some(answer) =
                question(context, "Save before closing?", &text, &answers).or(cancels)
            {
                self.is_leaving = false;
                self.is_over = answer == 1 || answer == 0 && self.save();
            }
        }
    }
}
