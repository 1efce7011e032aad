//! A menu at the left of the screen, with a panel beside it about the selected row.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use glam::vec2;
use passframe_render::{Canvas, Color, GOLD, INK, TextStyle, WHITE, WithAlpha};
use passframe_session::text::pluralize;

use super::MenuLayout;
use super::widgets::{ALERT, MUTED, draw_panel, wrap_paragraphs};

pub(crate) const MENU_LAYOUT: MenuLayout =
    MenuLayout { top_left: vec2(40.0, 96.0), row_size: vec2(420.0, 42.0), visible_rows: 13 };

/// How many lines of text fit in the panel.
const MAX_LINES: usize = 18;
const MAX_LINES_PER_PARAGRAPH: usize = 6;

pub(crate) fn draw_details(canvas: &mut Canvas, heading: &str, paragraphs: &[String]) {
    draw(canvas, heading, GOLD, paragraphs);
}

pub(crate) fn draw_errors(canvas: &mut Canvas, errors: &[String]) {
    draw(canvas, &pluralize(errors.len(), "error"), ALERT, errors);
}

/// Draws the panel, with as many of the paragraphs as fit.
fn draw(canvas: &mut Canvas, heading: &str, heading_color: Color, paragraphs: &[String]) {
    draw_panel(canvas, vec2(484.0, 98.0), vec2(756.0, 526.0), INK.with_alpha(0.88));
    let heading_style = TextStyle::left(21.0, heading_color).bold_italic().max_width(700.0);
    canvas.text(heading, vec2(512.0, 142.0), heading_style);

    let style = TextStyle::left(13.0, WHITE).max_width(700.0);
    // Each paragraph takes at least a line, so there is no need to wrap more of them than that.
    let paragraphs = &paragraphs[..paragraphs.len().min(MAX_LINES)];
    let mut lines = wrap_paragraphs(canvas, paragraphs, style, MAX_LINES_PER_PARAGRAPH);
    // The last line is blank, so it need not fit.
    if lines.len() > MAX_LINES + 1 {
        lines.truncate(MAX_LINES);
        canvas.text(
            "There are more. Fix these to see them.",
            vec2(512.0, 604.0),
            TextStyle::left(13.0, MUTED),
        );
    }
    canvas.paragraph(&lines, vec2(512.0, 184.0), style);
}
