//! The inspector's row for one argument: a menu under its name, and a control for each literal.

use std::ops::Range;

use egui::menu::menu_custom_button;
use egui::{Button, DragValue, RichText, Ui};
use passframe_compiler::editing::parameters::MOTION;
use passframe_compiler::editing::{
    SourceEdit, SourceNode, ValueToken, format_number, value_tokens,
};
use passframe_runtime::rig::parse_color;

use super::schema::{DragSettings, WHITE_LITERAL};
use crate::widgets::controls;
use crate::widgets::theme::FAINT;

/// The width of the column of names, in points.
const NAME_COLUMN_WIDTH: f32 = 92.0;
/// The distance that the pointer moves to change a number by one step, in points.
const POINTS_PER_STEP: f64 = 3.0;

/// A token of a value, with its range in the file.
type Token<'s> = (ValueToken<'s>, Range<usize>);

pub(super) struct ArgumentRow<'a> {
    pub(super) node: &'a SourceNode,
    /// All of the node's parameters.
    pub(super) parameters: &'a [&'a str],
    pub(super) name: &'a str,
    /// The range of the argument's value in the file.
    pub(super) value: &'a Range<usize>,
    /// The names or strings that the value can be picked from, if there is a fixed set.
    pub(super) choices: Vec<String>,
}

impl ArgumentRow<'_> {
    /// Shows the row, and returns the changes that the author has made in it.
    pub(super) fn show(&self, ui: &mut Ui) -> Vec<SourceEdit> {
        let row = ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let left = ui.cursor().left();
            let name = RichText::new(format!("{} ⏷", self.name)).color(FAINT);
            let menu =
                menu_custom_button(ui, Button::new(name).frame(false), |ui| self.show_menu(ui));
            ui.add_space((left + NAME_COLUMN_WIDTH - ui.cursor().left()).max(0.0));

            let mut changes = menu.inner.unwrap_or_default();
            changes.extend(self.show_value(ui));
            changes
        });
        row.inner
    }

    /// Shows the menu for what the controls cannot do: typing any value, changing the value's form,
    /// and removing the argument.
    fn show_menu(&self, ui: &mut Ui) -> Vec<SourceEdit> {
        let mut new_value = controls::text_prompt(ui, self.node.text(self.value));
        for (label, converted) in self.conversions() {
            if ui.button(label).clicked() {
                new_value = Some(converted);
            }
        }
        let mut changes = Vec::new();
        if let Some(new_value) = new_value {
            changes.push(self.node.replace(self.value, new_value));
        }

        // An optional parameter is listed with a `?` after its name, so only a required one
        // matches.
        let is_required = self.parameters.contains(&self.name);
        if !is_required && ui.button("Remove").clicked() {
            changes.extend(self.node.remove_argument(self.parameters, self.name));
        }
        if !changes.is_empty() {
            ui.close_menu();
        }
        changes
    }

    /// Lists the other forms that the value can take, each as a menu label and the new source.
    fn conversions(&self) -> Vec<(&'static str, String)> {
        let text = self.node.text(self.value);
        let mut conversions = Vec::new();
        if self.name == "color" {
            if text.starts_with('"') {
                let color_name = self.choices.last().cloned().unwrap_or_default();
                conversions.push(("Use a named colour", color_name));
            } else {
                conversions.push(("Use a hex colour", WHITE_LITERAL.into()));
            }
        }
        // A particle's motion and timing can be random, but not its `drag`, which is air
        // resistance.
        let is_motion = self.parameters == MOTION && self.name != "drag";
        let accepts_range = is_motion || matches!(self.name, "life" | "delay");
        if accepts_range && !text.starts_with('[') {
            conversions.push(("Use a random range", format!("[{text}, {text}]")));
        }
        if matches!(self.name, "scale" | "skew") && self.node.number_literal(self.value).is_some() {
            conversions.push(("Use separate x and y", format!("({text}, {text})")));
        }
        conversions
    }

    fn show_value(&self, ui: &mut Ui) -> Vec<SourceEdit> {
        let tokens = value_tokens(&self.node.source, self.value.clone());
        let mut changes = Vec::new();
        for (index, (_, range)) in tokens.iter().enumerate() {
            if let Some(new_text) = self.show_token(ui, &tokens, index) {
                changes.push(self.node.replace(range, new_text));
            }
        }

        let is_list = self.node.text(self.value).starts_with('[');
        if is_list
            && !self.choices.is_empty()
            && let Some(element) = controls::option_menu(ui, "+", &self.choices)
        {
            changes.push(self.append_to_list(&tokens, &element));
        }
        changes
    }

    /// Shows the control that suits one token, and returns the token's new source if it was changed.
    fn show_token(&self, ui: &mut Ui, tokens: &[Token], index: usize) -> Option<String> {
        let (token, range) = &tokens[index];
        let text = self.node.text(range);
        match *token {
            ValueToken::Number(number) => {
                let settings = DragSettings::choose(self.node.first_word(), self.name, text);
                drag_number(ui, number, settings)
            }
            ValueToken::Name(name @ ("true" | "false")) => {
                let mut is_checked = name == "true";
                ui.checkbox(&mut is_checked, "").changed().then(|| is_checked.to_string())
            }
            ValueToken::Str(contents) if let Some(rgb) = parse_color(contents) => {
                controls::color_picker(ui, rgb)
            }
            ValueToken::Name(_) | ValueToken::Str(_) if !self.choices.is_empty() => {
                controls::dropdown(ui, index, text, &self.choices)
            }
            // Brackets and commas are hidden, unless they are part of a formula.
            ValueToken::Punct(symbol) if !has_operator(tokens) => {
                if symbol == "," {
                    self.show_comma(ui, tokens, index);
                }
                None
            }
            _ => {
                ui.monospace(text);
                None
            }
        }
    }

    /// Shows the comma between the ends of a random range as "to", and one between points as a gap.
    fn show_comma(&self, ui: &mut Ui, tokens: &[Token], index: usize) {
        let follows_point = matches!(tokens[..index], [.., (ValueToken::Punct(")"), _)]);
        let is_list = matches!(tokens, [(ValueToken::Punct("["), _), ..]);
        // Any other list is of names, which have choices, or of a polygon's points.
        let is_range = is_list && self.choices.is_empty() && self.name != "points";
        // A range of two numbers, `[a, b]`, has five tokens.
        if is_range && (follows_point || tokens.len() == 5) {
            controls::faint_label(ui, "to");
        } else if follows_point {
            ui.add_space(8.0);
        }
    }

    /// Returns the change that adds an element to a list, before any trailing comma.
    fn append_to_list(&self, tokens: &[Token], element: &str) -> SourceEdit {
        let last = tokens.iter().rfind(|(token, _)| !matches!(token, ValueToken::Punct("]" | ",")));
        let end = last.map_or(0, |(_, range)| range.end);
        // An empty list has two tokens.
        let separator = if tokens.len() > 2 { ", " } else { "" };
        self.node.replace(&(end..end), format!("{separator}{element}"))
    }
}

fn has_operator(tokens: &[Token]) -> bool {
    tokens
        .iter()
        .any(|(token, _)| matches!(token, ValueToken::Punct(symbol) if !"()[],".contains(symbol)))
}

/// Shows a number that can be dragged or typed, and returns its new source if it was changed.
fn drag_number(ui: &mut Ui, current: f32, settings: DragSettings) -> Option<String> {
    let DragSettings { step, range } = settings;
    let mut number = f64::from(current);
    let response = ui.add(
        DragValue::new(&mut number)
            .speed(step / POINTS_PER_STEP)
            .range(range)
            .clamp_existing_to_range(false)
            .custom_formatter(|number, _| format_number(number as f32))
            .update_while_editing(false),
    );
    if response.dragged() {
        number = (number / step).round() * step;
    }
    let number = number as f32;
    (response.changed() && number != current).then(|| format_number(number))
}
