//! A list of rows with a cursor.

use glam::{Vec2, vec2};
use passframe_audio::MenuSound;
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE};

use super::GameContext;
use super::widgets::{PALE, PANEL, arrow};
use crate::input::{Cue, Press};

pub(super) struct Row {
    label: String,
    /// With one, left and right change it.
    value: Option<String>,
}

impl Row {
    pub(super) fn button(label: impl ToString) -> Row {
        Row { label: label.to_string(), value: None }
    }

    pub(super) fn dial(label: impl ToString, value: impl ToString) -> Row {
        Row { label: label.to_string(), value: Some(value.to_string()) }
    }

    pub(super) fn switch(label: &str, is_on: bool) -> Row {
        Row::dial(label, if is_on { "On" } else { "Off" })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Act {
    Choose,
    /// -1 for left, and 1 for right.
    Turn(i32),
    Back,
}

impl Act {
    /// One of `count` values, moved on or back. It goes round at the ends.
    pub(super) fn turned(self, value: impl Into<usize>, count: usize) -> usize {
        (value.into() + if self == Act::Turn(-1) { count - 1 } else { 1 }) % count
    }

    /// The same, for one of a list.
    pub(super) fn next<T: Copy + PartialEq>(self, value: T, all: &[T]) -> T {
        all[self.turned(all.iter().position(|&known| known == value).unwrap_or(0), all.len())]
    }
}

#[derive(Default)]
pub(super) struct Menu {
    pub(super) at: usize,
}

/// Where a menu goes on the page.
#[derive(Clone, Copy)]
pub(super) struct Column {
    /// The top left corner.
    pub(super) corner: Vec2,
    /// Of one row, with the gap below it.
    pub(super) row: Vec2,
    /// With more rows than this, it scrolls.
    pub(super) most: usize,
}

impl Menu {
    /// Moves the cursor, up to the first press that asks something of the row that it is on.
    pub(super) fn steer(
        &mut self,
        game: &mut GameContext,
        presses: &[Press],
        rows: &[Row],
    ) -> Option<Act> {
        for press in presses {
            let is_dial = rows.get(self.at).is_some_and(|row| row.value.is_some());
            let (blip, act) = match press.cue {
                Cue::Back => (MenuSound::Back, Some(Act::Back)),
                _ if rows.is_empty() => continue,
                Cue::Up | Cue::Down => {
                    self.at = Act::Turn(if press.cue == Cue::Up { -1 } else { 1 })
                        .turned(self.at, rows.len());
                    (MenuSound::Move, None)
                }
                Cue::Left if is_dial => (MenuSound::Move, Some(Act::Turn(-1))),
                Cue::Right if is_dial => (MenuSound::Move, Some(Act::Turn(1))),
                Cue::Confirm | Cue::Start => (MenuSound::Confirm, Some(Act::Choose)),
                _ => continue,
            };
            game.blip(blip);
            if act.is_some() {
                return act;
            }
        }
        None
    }

    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        rows: &[Row],
        Column { corner, row: size, most }: Column,
    ) {
        let first = self.at.saturating_sub(most / 2).min(rows.len().saturating_sub(most));
        let (half, letters) = (vec2(size.x / 2.0 - 8.0, size.y / 2.0 - 10.0), size.y * 0.38);
        let shown = || (0_u8..).zip(rows.iter().enumerate().skip(first).take(most));
        let middle = |place: u8| corner + size * vec2(0.5, f32::from(place) + 0.5);
        for (place, (index, _)) in shown() {
            if index == self.at {
                canvas.slanted_box(middle(place), half, 9.0, GOLD);
            }
            canvas.slanted_box(
                middle(place),
                half,
                6.5,
                if index == self.at { PANEL.lerp(GOLD, 0.2) } else { INK.with_w(0.82) },
            );
        }
        for (place, (index, Row { label, value })) in shown() {
            let (base, is_at) = (middle(place) + vec2(0.0, letters / 2.0), index == self.at);
            let room = if value.is_some() { half.x - 20.0 } else { half.x * 2.0 - 28.0 };
            canvas.text(
                label,
                base - vec2(half.x - 14.0, 0.0),
                TextStyle::left(letters, if is_at { WHITE } else { PALE }).max_width(room),
            );
            let Some(value) = value else { continue };
            let centre = vec2(half.x / 2.0, 0.0);
            canvas.text(
                value,
                base + centre,
                TextStyle::centred(letters, if is_at { GOLD } else { WHITE })
                    .max_width(half.x - 56.0),
            );
            for side in [-1.0, 1.0].into_iter().filter(|_| is_at) {
                arrow(
                    canvas,
                    middle(place) + centre + vec2(side * (half.x / 2.0 - 16.0), 0.0),
                    Vec2::X * side,
                    GOLD,
                );
            }
        }
        for (has_more, place, way) in
            [(first > 0, 0.0, -1.0), (first + most < rows.len(), most as f32, 1.0)]
        {
            if has_more {
                arrow(
                    canvas,
                    corner + size * vec2(0.5, place) + vec2(0.0, way * 8.0),
                    Vec2::Y * way,
                    GOLD,
                );
            }
        }
    }
}
