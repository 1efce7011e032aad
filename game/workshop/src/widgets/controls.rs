//! Small controls: labels, list rows, drop-downs, prompts and the colour picker.
//!
//! A control that returns an `Option` returns a value only on the frame on which the author gives it.

use std::hash::Hash;

use egui::text::{CCursor, CCursorRange};
use egui::{ComboBox, Key, Label, Response, RichText, ScrollArea, TextEdit, Ui};

use super::theme::{FAINT, GOLD, HEADING_FONT_SIZE, TEXT};

/// The height in points past which a menu scrolls.
pub(crate) const MAX_MENU_HEIGHT: f32 = 400.0;

pub(crate) fn heading(ui: &mut Ui, text: impl Into<String>) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).color(GOLD).size(HEADING_FONT_SIZE));
}

/// Shows a faint paragraph that wraps.
pub(crate) fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.vertical(|ui| ui.add(Label::new(RichText::new(text).color(FAINT)).wrap()));
}

pub(crate) fn faint_label(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).color(FAINT))
}

/// Shows a row of a list, and returns whether it was clicked. An inherited item's row is faint.
pub(crate) fn list_row(ui: &mut Ui, name: &str, is_selected: bool, is_own: bool) -> bool {
    let color = if is_own || is_selected { TEXT } else { FAINT };
    let row = ui.selectable_label(is_selected, RichText::new(name).color(color));
    if is_selected {
        // A row is scrolled into view only once, when it becomes selected.
        let id = ui.id().with("revealed row");
        let revealed_name = ui.data(|data| data.get_temp::<String>(id));
        if revealed_name.as_deref() != Some(name) {
            ui.data_mut(|data| data.insert_temp(id, name.to_owned()));
            row.scroll_to_me(None);
        }
    }
    row.clicked()
}

/// Shows a drop-down list, and returns the option that was picked unless it is the current one.
pub(crate) fn dropdown(
    ui: &mut Ui,
    id: impl Hash,
    current: &str,
    options: &[String],
) -> Option<String> {
    let mut picked = None;
    let combo_box = ComboBox::from_id_salt(id).selected_text(current);
    combo_box.width(0.0).height(MAX_MENU_HEIGHT).show_ui(ui, |ui| {
        for option in options {
            if ui.selectable_label(option == current, option).clicked() && option != current {
                picked = Some(option.clone());
            }
        }
    });
    picked
}

/// Shows a button that opens a menu, and returns the option that was picked. The button is disabled
/// if there are no options.
pub(crate) fn option_menu<T: AsRef<str> + Clone>(
    ui: &mut Ui,
    button_text: &str,
    options: &[T],
) -> Option<T> {
    let mut picked = None;
    ui.add_enabled_ui(!options.is_empty(), |ui| {
        ui.menu_button(button_text, |ui| {
            ScrollArea::vertical().max_height(MAX_MENU_HEIGHT).show(ui, |ui| {
                for option in options {
                    if ui.button(option.as_ref()).clicked() {
                        picked = Some(option.clone());
                    }
                }
            });
            if picked.is_some() {
                ui.close_menu();
            }
        });
    });
    picked
}

/// What a [`text_prompt`] keeps between frames.
#[derive(Clone)]
struct PromptState {
    /// The egui pass on which the prompt was last shown. A gap means that its menu has been closed.
    last_pass: u64,
    text: String,
}

/// Shows a text field inside a menu. Enter closes the menu and returns the text, trimmed.
pub(crate) fn text_prompt(ui: &mut Ui, initial_text: &str) -> Option<String> {
    let id = ui.id().with("prompt");
    let pass = ui.ctx().cumulative_pass_nr();
    let state = ui.data(|data| data.get_temp::<PromptState>(id));
    let (mut text, has_just_opened) = match state {
        Some(state) if state.last_pass + 1 >= pass => (state.text, false),
        _ => (initial_text.to_owned(), true),
    };

    let field = TextEdit::singleline(&mut text).desired_width(200.0);
    let mut output = field.hint_text("Type a name and press Enter").show(ui);
    let is_submitted = ui.input(|input| input.key_pressed(Key::Enter));
    if has_just_opened || (!output.response.has_focus() && !is_submitted) {
        // The initial text is selected, so that typing replaces it.
        output.response.request_focus();
        let end = CCursor::new(initial_text.chars().count());
        output.state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), end)));
        output.state.store(ui.ctx(), output.response.id);
    }
    ui.data_mut(|data| data.insert_temp(id, PromptState { last_pass: pass, text: text.clone() }));

    if !is_submitted {
        return None;
    }
    ui.close_menu();
    Some(text.trim().into())
}

/// Shows a button that asks for a name, and returns the name that was entered.
pub(crate) fn name_prompt(ui: &mut Ui, button_text: &str, initial_name: &str) -> Option<String> {
    ui.menu_button(button_text, |ui| text_prompt(ui, initial_name)).inner.flatten()
}

/// Shows a swatch that opens a colour picker, and returns a new colour as a string literal.
pub(crate) fn color_picker(ui: &mut Ui, current_rgb: [u8; 3]) -> Option<String> {
    let mut rgb = current_rgb;
    let has_changed = ui.color_edit_button_srgb(&mut rgb).changed() && rgb != current_rgb;
    let [red, green, blue] = rgb;
    has_changed.then(|| format!("\"#{red:02x}{green:02x}{blue:02x}\""))
}
