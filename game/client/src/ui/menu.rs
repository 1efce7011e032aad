//! A vertical menu: a list of rows with a cursor.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use std::ops::Range;

use glam::{Vec2, vec2};
use passframe_audio::MenuSound;
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE, WithAlpha};

use super::widgets::{MUTED, PANEL, draw_arrow};
use crate::context::GameContext;
use crate::input::{UiCommand, UiPress};

/// How far a turn of the page moves the cursor of a long menu.
const ROWS_PER_PAGE: usize = 12;

/// One row of a menu.
pub(crate) struct Row {
    label: String,
    /// The value that left and right change. A button has none.
    value: Option<String>,
    /// Further facts, which share the right half of a button.
    columns: Vec<String>,
}

impl Row {
    pub(crate) fn with_columns(label: impl ToString, columns: Vec<String>) -> Row {
        Row { columns, ..Row::button(label) }
    }

    pub(crate) fn button(label: impl ToString) -> Row {
        Row { label: label.to_string(), value: None, columns: Vec::new() }
    }

    /// Makes a row with a value that left and right change.
    pub(crate) fn selector(label: impl ToString, value: impl ToString) -> Row {
        Row { label: label.to_string(), value: Some(value.to_string()), columns: Vec::new() }
    }

    pub(crate) fn toggle(label: &str, is_on: bool) -> Row {
        Row::selector(label, if is_on { "On" } else { "Off" })
    }
}

/// A move to the neighbouring value in a list that wraps round at its ends.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Step {
    Previous,
    Next,
}

impl Step {
    /// Returns the way in which a direction or a turn of the page goes through a list.
    pub(crate) fn of(command: UiCommand) -> Step {
        match command {
            UiCommand::Up | UiCommand::Left | UiCommand::PreviousPage => Step::Previous,
            _ => Step::Next,
        }
    }

    /// Steps an index in `0..count`.
    pub(crate) fn cycle_index(self, index: usize, count: usize) -> usize {
        match self {
            Step::Previous => (index + count - 1) % count,
            Step::Next => (index + 1) % count,
        }
    }

    /// Steps a number in `0..=max`.
    pub(crate) fn cycle_number(self, number: u8, max: u8) -> u8 {
        self.cycle_index(number.into(), usize::from(max) + 1) as u8
    }

    /// Steps through some choices. A value that is not among them counts as the first.
    pub(crate) fn cycle<T: Copy + PartialEq>(self, value: T, choices: &[T]) -> T {
        let index = choices.iter().position(|&choice| choice == value).unwrap_or(0);
        choices[self.cycle_index(index, choices.len())]
    }

    /// Steps through `None` and then some numbers.
    pub(crate) fn cycle_optional(
        self,
        value: Option<u8>,
        numbers: impl Iterator<Item = u8>,
    ) -> Option<u8> {
        let mut choices = vec![None];
        choices.extend(numbers.map(Some));
        self.cycle(value, &choices)
    }
}

/// What the player did to the row under a menu's cursor.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MenuAction {
    Confirm,
    /// The player pressed left or right on a row that has a value.
    Adjust(Step),
    Back,
}

impl MenuAction {
    /// Returns the way in which this changes a row's value. Confirming a row steps it forward.
    pub(crate) fn step(self) -> Step {
        match self {
            MenuAction::Adjust(step) => step,
            MenuAction::Confirm | MenuAction::Back => Step::Next,
        }
    }
}

/// Where a menu is drawn.
#[derive(Clone, Copy)]
pub(crate) struct MenuLayout {
    pub(crate) top_left: Vec2,
    /// The size of one row, including the gap between rows.
    pub(crate) row_size: Vec2,
    /// A menu with more rows than this scrolls.
    pub(crate) visible_rows: usize,
}

/// A menu's state. Its screen builds the rows afresh for each call, so they always show current
/// values.
#[derive(Default)]
pub(crate) struct Menu {
    /// The index of the selected row.
    pub(crate) cursor: usize,
}

impl Menu {
    /// Moves the cursor and plays the menu's sounds. It stops at the first press that is an action,
    /// and returns that.
    pub(crate) fn handle_input(
        &mut self,
        context: &mut GameContext,
        presses: &[UiPress],
        rows: &[Row],
    ) -> Option<MenuAction> {
        for press in presses {
            let has_value = rows.get(self.cursor).is_some_and(|row| row.value.is_some());
            let (sound, action) = match press.command {
                UiCommand::Back => (MenuSound::Back, MenuAction::Back),
                _ if rows.is_empty() => continue,
                UiCommand::Up | UiCommand::Down => {
                    self.cursor = Step::of(press.command).cycle_index(self.cursor, rows.len());
                    context.play_menu_sound(MenuSound::Move);
                    continue;
                }
                UiCommand::PreviousPage | UiCommand::NextPage if rows.len() > ROWS_PER_PAGE => {
                    self.cursor = match Step::of(press.command) {
                        Step::Previous => self.cursor.saturating_sub(ROWS_PER_PAGE),
                        Step::Next => (self.cursor + ROWS_PER_PAGE).min(rows.len() - 1),
                    };
                    context.play_menu_sound(MenuSound::Move);
                    continue;
                }
                UiCommand::Left if has_value => {
                    (MenuSound::Move, MenuAction::Adjust(Step::Previous))
                }
                UiCommand::Right if has_value => (MenuSound::Move, MenuAction::Adjust(Step::Next)),
                UiCommand::Confirm | UiCommand::Start => (MenuSound::Confirm, MenuAction::Confirm),
                _ => continue,
            };
            context.play_menu_sound(sound);
            return Some(action);
        }
        None
    }

    /// Returns the indices of the rows that are shown, with the cursor as near the middle as it can be.
    pub(crate) fn visible_range(&self, row_count: usize, layout: MenuLayout) -> Range<usize> {
        let max_first = row_count.saturating_sub(layout.visible_rows);
        let first = self.cursor.saturating_sub(layout.visible_rows / 2).min(max_first);
        first..(first + layout.visible_rows).min(row_count)
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, rows: &[Row], layout: MenuLayout) {
        let MenuLayout { top_left, row_size, visible_rows } = layout;
        let Range { start: first, end } = self.visible_range(rows.len(), layout);
        let row_box = |index: usize| RowBox {
            centre: top_left + row_size * vec2(0.5, (index - first) as f32 + 0.5),
            half_size: vec2(row_size.x / 2.0 - 8.0, row_size.y / 2.0 - 10.0),
            text_size: row_size.y * 0.38,
            is_selected: index == self.cursor,
        };
        for index in first..end {
            row_box(index).draw_background(canvas);
        }
        for (index, row) in (first..end).zip(&rows[first..end]) {
            row_box(index).draw_text(canvas, row);
        }

        if first > 0 {
            let top = top_left + row_size * vec2(0.5, 0.0);
            draw_arrow(canvas, top - vec2(0.0, 8.0), Vec2::NEG_Y, GOLD);
        }
        if end < rows.len() {
            let bottom = top_left + row_size * vec2(0.5, visible_rows as f32);
            draw_arrow(canvas, bottom + vec2(0.0, 8.0), Vec2::Y, GOLD);
        }
    }
}

/// Where and how one row is drawn.
struct RowBox {
    centre: Vec2,
    half_size: Vec2,
    text_size: f32,
    is_selected: bool,
}

impl RowBox {
    fn draw_background(&self, canvas: &mut Canvas) {
        if self.is_selected {
            canvas.slanted_box(self.centre, self.half_size, 9.0, GOLD);
            canvas.slanted_box(self.centre, self.half_size, 6.5, PANEL.lerp(GOLD, 0.2));
        } else {
            canvas.slanted_box(self.centre, self.half_size, 6.5, INK.with_alpha(0.82));
        }
    }

    /// Draws the label at the left. A value takes the right half, between arrows if the row is
    /// selected.
    fn draw_text(&self, canvas: &mut Canvas, row: &Row) {
        let half_width = self.half_size.x;
        let baseline = self.centre + vec2(0.0, self.text_size / 2.0);
        let label_width = if row.value.is_some() || !row.columns.is_empty() {
            half_width - 20.0
        } else {
            half_width * 2.0 - 28.0
        };
        let label_color = if self.is_selected { WHITE } else { MUTED };
        let label_style = TextStyle::left(self.text_size, label_color).max_width(label_width);
        canvas.text(&row.label, baseline - vec2(half_width - 14.0, 0.0), label_style);

        let column_width = half_width / row.columns.len().max(1) as f32;
        for (index, text) in row.columns.iter().enumerate() {
            let style = label_style.max_width(column_width - 20.0);
            canvas.text(text, baseline + vec2(column_width * index as f32, 0.0), style);
        }

        let Some(value) = &row.value else { return };
        let value_offset = vec2(half_width / 2.0, 0.0);
        let value_color = if self.is_selected { GOLD } else { WHITE };
        let value_style =
            TextStyle::centred(self.text_size, value_color).max_width(half_width - 56.0);
        canvas.text(value, baseline + value_offset, value_style);
        if self.is_selected {
            let value_centre = self.centre + value_offset;
            let arrow_offset = vec2(half_width / 2.0 - 16.0, 0.0);
            draw_arrow(canvas, value_centre - arrow_offset, Vec2::NEG_X, GOLD);
            draw_arrow(canvas, value_centre + arrow_offset, Vec2::X, GOLD);
        }
    }
}
