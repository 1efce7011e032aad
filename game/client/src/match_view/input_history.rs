//! Drawing a player's recent inputs, in training and in a replay.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use glam::{Vec2, vec2};
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE, WithAlpha};
use passframe_runtime::{Button, Input};

use crate::ui::widgets::{MUTED, draw_arrow};

/// The largest count of frames that fits beside an input.
const MAX_SHOWN_HOLD_TICKS: u32 = 99;

/// Draws a column of inputs from the newest down, each with the ticks for which it was held. `top` is
/// the left end of the first.
pub(crate) fn draw_input_history(
    canvas: &mut Canvas,
    top: Vec2,
    history: impl IntoIterator<Item = (Input, u32)>,
) {
    for (index, (input, held_ticks)) in history.into_iter().enumerate() {
        draw_input(canvas, top + vec2(0.0, 27.0 * index as f32), input, held_ticks);
    }
}

/// Draws how long an input was held, its direction as an arrow, and its other buttons by name.
fn draw_input(canvas: &mut Canvas, left: Vec2, input: Input, held_ticks: u32) {
    let names: Vec<_> =
        input.buttons().filter(|&button| !is_direction(button)).map(Button::name).collect();
    let names = names.join(" + ");
    // Empty text measures less than 0.
    let width = 66.0 + canvas.text_width(&names, 12.0).max(0.0);
    canvas.rectangle(left + vec2(5.0, -6.0), left + vec2(width, 6.0), 6.0, INK.with_alpha(0.75));
    let count = held_ticks.min(MAX_SHOWN_HOLD_TICKS).to_string();
    canvas.text(&count, left + vec2(28.0, 5.0), TextStyle::right(11.0, MUTED));

    let arrow_centre = left + vec2(46.0, 0.0);
    // The arrow shows the direction buttons and not the analogue stick. Its y is flipped into UI
    // space.
    match Input::holding(input.buttons()).stick().try_normalize() {
        Some(direction) => draw_arrow(canvas, arrow_centre, direction * vec2(1.2, -1.2), WHITE),
        None => canvas.circle(arrow_centre, 2.5, MUTED),
    }
    canvas.text(&names, left + vec2(62.0, 5.0), TextStyle::left(12.0, GOLD));
}

fn is_direction(button: Button) -> bool {
    matches!(button, Button::Up | Button::Down | Button::Left | Button::Right)
}
