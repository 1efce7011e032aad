//! Colours, shapes and text that many screens draw.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use glam::{Vec2, vec2};
use passframe_render::{Canvas, Color, INK, TextStyle, WHITE, WithAlpha, draw_backdrop, rgb};
use passframe_runtime::TICKS_PER_SECOND;

use crate::context::GameContext;

/// The colour of a panel's background.
pub(crate) const PANEL: Color = rgb(0x2c2350);
/// The colour of secondary text.
pub(crate) const MUTED: Color = rgb(0xc9c3e6);
/// The colour of errors and warnings.
pub(crate) const ALERT: Color = rgb(0xff8a7a);
/// The colour of a good status, such as a low ping.
pub(crate) const SUCCESS: Color = rgb(0x8fe3a0);

/// Draws the landscape that drifts behind the menus, and leaves the canvas in UI space.
pub(crate) fn draw_menu_backdrop(canvas: &mut Canvas, context: &GameContext, darkness: f32) {
    // The viewpoint sways 500 art pixels to each side, and takes about 94 seconds there and back.
    let viewpoint = vec2((context.ticks as f32 / 900.0).sin() * 500.0, 40.0);
    draw_backdrop(canvas, "dusk", viewpoint, context.ticks);
    canvas.dim_window(darkness);
    canvas.begin_ui();
}

/// Starts a menu screen, by drawing the dimmed backdrop and a heading.
pub(crate) fn begin_menu_screen(canvas: &mut Canvas, context: &GameContext, heading: &str) {
    let darkness = 0.4;
    draw_menu_backdrop(canvas, context, darkness);
    draw_heading(canvas, heading);
}

pub(crate) fn draw_heading(canvas: &mut Canvas, heading: &str) {
    canvas.text(heading, vec2(50.0, 60.0), TextStyle::left(32.0, WHITE).bold_italic());
}

/// Draws a rectangle with rounded corners.
pub(crate) fn draw_panel(canvas: &mut Canvas, top_left: Vec2, size: Vec2, color: Color) {
    const RADIUS: f32 = 12.0;
    canvas.rectangle(top_left + RADIUS, top_left + size - RADIUS, RADIUS, color);
}

/// Draws a small outlined triangle that points along `direction`, whose length scales it.
pub(crate) fn draw_arrow(canvas: &mut Canvas, position: Vec2, direction: Vec2, color: Color) {
    let side = direction.perp() * 5.0;
    let back = direction * 3.0;
    let corners = [position + direction * 4.0, position + (side - back), position + (-side - back)];
    // The outline is the same triangle, grown by more.
    canvas.polygon(&corners, 2.6, INK);
    canvas.polygon(&corners, 1.0, color);
}

/// Draws the question mark that stands for a random or missing fighter or stage.
pub(crate) fn draw_question_mark(canvas: &mut Canvas, baseline: Vec2, size: f32) {
    canvas.text("?", baseline, TextStyle::centred(size, WHITE).bold_italic());
}

/// Draws one line about the selected row, just above the hints. Longer text is cut short.
pub(crate) fn draw_caption(canvas: &mut Canvas, text: &str, color: Color) {
    const MAX_LINES: usize = 1;
    const MAX_WIDTH: f32 = 1160.0;
    // The line is cut at a smaller size than it is drawn at, so that it shrinks a little before it
    // is cut.
    let lines =
        canvas.wrap_text(text, TextStyle::left(12.0, color).max_width(MAX_WIDTH), MAX_LINES);
    let Some(line) = lines.first() else { return };
    let width = canvas.text_width(line, 14.0).min(MAX_WIDTH);
    canvas.slanted_box(vec2(640.0, 648.0), vec2(width / 2.0 + 8.0, 8.0), 9.0, INK.with_alpha(0.75));
    canvas.text(line, vec2(640.0, 655.0), TextStyle::centred(14.0, color).max_width(MAX_WIDTH));
}

/// Draws a warning at the top right, where a short one hides no heading.
pub(crate) fn draw_notice(canvas: &mut Canvas, message: &str) {
    const MAX_LINES: usize = 5;
    const MAX_WIDTH: f32 = 940.0;
    canvas.begin_ui();
    let style = TextStyle::left(14.0, WHITE).max_width(MAX_WIDTH);
    let lines = canvas.wrap_text(message, style, MAX_LINES);
    let width = lines.iter().map(|line| canvas.text_width(line, style.size)).fold(0.0, f32::max);
    let size = vec2(width.min(MAX_WIDTH) + 60.0, 30.0 + 24.0 * lines.len() as f32);
    let top_left = vec2(1250.0 - size.x, 14.0);
    draw_panel(canvas, top_left - 3.0, size + 6.0, ALERT);
    draw_panel(canvas, top_left, size, INK);
    canvas.paragraph(&lines, top_left + vec2(30.0, 34.0), style);
}

/// Cuts the end off text that would otherwise have to shrink by more than a quarter to fit its style.
pub(crate) fn shorten_to_fit(canvas: &mut Canvas, text: &str, style: TextStyle) -> String {
    let smallest_size = style.size * 0.75;
    let mut fits = |text: &str| canvas.text_width(text, smallest_size) <= style.max_width;
    if fits(text) {
        return text.into();
    }
    let ends: Vec<_> = text.char_indices().map(|(offset, _)| offset).collect();
    let cut_at = |end: usize| format!("{}...", &text[..end]);
    let fitting_count = ends.partition_point(|&end| fits(&cut_at(end)));
    cut_at(ends[fitting_count.saturating_sub(1)])
}

/// Says at the top right how much of the content folder is still loading, if any is.
pub(crate) fn draw_loading_progress(canvas: &mut Canvas, context: &GameContext) {
    let loading_count = context.content.loading_count();
    if loading_count > 0 {
        let total = context.content.custom_items.len();
        let text = format!("Loading custom content: {} of {total}", total - loading_count);
        canvas.text(&text, vec2(1230.0, 30.0), TextStyle::right(13.0, MUTED));
    }
}

/// Wraps each paragraph to at most `max_lines` lines, and puts a blank line after it.
pub(crate) fn wrap_paragraphs(
    canvas: &mut Canvas,
    paragraphs: &[String],
    style: TextStyle,
    max_lines: usize,
) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in paragraphs {
        lines.extend(canvas.wrap_text(paragraph, style, max_lines));
        lines.push(String::new());
    }
    lines
}

/// Formats a duration as minutes and seconds, such as "1:05".
pub(crate) fn format_time(ticks: u32) -> String {
    let seconds = ticks / TICKS_PER_SECOND;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// Spells a move's name as words: `ForwardTilt` is "Forward tilt", `Jab1` is "Jab" and `Jab2` is "Jab 2".
pub(crate) fn display_name(name: &str) -> String {
    let mut words = String::new();
    let mut previous = ' ';
    for letter in name.strip_suffix('1').unwrap_or(name).chars() {
        let starts_number = letter.is_ascii_digit() && !previous.is_ascii_digit();
        if (letter.is_uppercase() || starts_number) && !words.is_empty() {
            words.push(' ');
            words.extend(letter.to_lowercase());
        } else {
            words.push(letter);
        }
        previous = letter;
    }
    words
}
