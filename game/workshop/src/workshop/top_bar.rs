//! The bar at the top of every tab: the tabs' titles, Undo, Redo and Save, and the status.

use egui::{Align, Button, Color32, Context, Label, Layout, RichText, TopBottomPanel, Ui};
use passframe_session::text::pluralize;
use passframe_window::KeyEvent;

use super::Workshop;
use super::dialogs::show_report;
use crate::command::{Command, TabKind};
use crate::document::HistoryDirection;
use crate::widgets::theme::{FAINT, GOLD, GREEN, HEADING_FONT_SIZE, RED, TEXT};

/// The time for which a notice is shown.
const NOTICE_SECONDS: u64 = 8;
/// The height in points past which the menu of warnings scrolls.
const MAX_WARNINGS_HEIGHT: f32 = 420.0;

impl Workshop {
    pub(super) fn show_top_bar(&mut self, context: &Context) {
        TopBottomPanel::top("bar").exact_height(32.0).show(context, |ui| {
            ui.horizontal_centered(|ui| {
                self.show_tab_titles(ui);
                ui.separator();
                if let Some(command) = self.show_command_buttons(ui) {
                    self.run_command(command);
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    self.show_warnings_menu(ui);
                    let (text, color) = self.status();
                    ui.add(Label::new(RichText::new(text).color(color)).truncate());
                });
            });
        });
    }

    fn show_tab_titles(&mut self, ui: &mut Ui) {
        for (index, kind) in TabKind::ALL.into_iter().enumerate() {
            let title = RichText::new(kind.title()).size(HEADING_FONT_SIZE);
            let button = ui.selectable_label(self.tabs.active == kind, title);
            if button.on_hover_text(format!("Shortcut: {}", index + 1)).clicked() {
                self.select_tab(kind);
            }
        }
    }

    /// Shows Undo, Redo and Save, and returns the command of the one that was clicked. Each is enabled
    /// only if it has something to act on, which its tooltip names.
    fn show_command_buttons(&self, ui: &mut Ui) -> Option<Command> {
        let undo_step = self.document.next_step_label(HistoryDirection::Undo);
        let redo_step = self.document.next_step_label(HistoryDirection::Redo);
        let files_to_save = self.can_save().then(|| self.document.unsaved_names().join(", "));
        let buttons = [
            ("Undo", "Z", undo_step, Command::Undo),
            ("Redo", "Y", redo_step, Command::Redo),
            ("Save", "S", files_to_save.as_deref(), Command::Save),
        ];

        let mut clicked = None;
        for (text, key, target, command) in buttons {
            let is_enabled = target.is_some();
            let color = if is_enabled && command == Command::Save { GOLD } else { TEXT };
            let button = ui.add_enabled(is_enabled, Button::new(RichText::new(text).color(color)));
            let tooltip =
                format!("{} ({}+{key})", target.unwrap_or_default(), KeyEvent::SHORTCUT_MODIFIER);
            if button.on_hover_text(tooltip).clicked() {
                clicked = Some(command);
            }
        }
        clicked
    }

    fn show_warnings_menu(&self, ui: &mut Ui) {
        let Some(build) = &self.build else { return };
        if build.warning_count > 0 {
            let title = RichText::new(pluralize(build.warning_count, "warning")).color(GOLD);
            ui.menu_button(title, |ui| {
                ui.set_max_width(800.0);
                show_report(ui, &build.warning_report, MAX_WARNINGS_HEIGHT);
            });
        }
    }

    /// Returns the text and the colour of the status: a recent notice, or else the moveset's path.
    fn status(&self) -> (String, Color32) {
        if let Some(notice) = &self.notice
            && notice.posted_at.elapsed().as_secs() < NOTICE_SECONDS
        {
            return match &notice.message {
                Ok(text) => (text.clone(), GREEN),
                Err(text) => (text.clone(), RED),
            };
        }
        match self.document.path() {
            Some(path) => (path.display().to_string(), FAINT),
            None => ("Bundled moveset: changes cannot be saved".into(), FAINT),
        }
    }
}
