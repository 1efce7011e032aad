//! The box near the top of the screen that shows a caption or a notice for a few seconds.

use glam::{Vec2, vec2};
use passframe_stages::CAPTION_LINES;

use crate::canvas::{Canvas, SLANT, TextStyle};
use crate::color::{INK, WHITE, WithAlpha};

const NOTICE_TICKS: u32 = 130;
const CAPTION_TICKS: u32 = 260;
/// A caption stays up this much longer for each line after its first.
const CAPTION_TICKS_PER_EXTRA_LINE: u32 = 90;
const FADE_OUT_TICKS: f32 = 20.0;

// These sizes are in HUD space, which covers the window and has y down.
const CENTRE_Y: f32 = 168.0;
const MAX_LINE_WIDTH: f32 = 1100.0;
const LINE_HEIGHT: f32 = 32.0;

/// Shows one message at a time. A new message replaces the current one.
#[derive(Clone, Default)]
pub(crate) struct MessageBox {
    text: String,
    ticks_left: u32,
    last_caption: String,
}

impl MessageBox {
    /// Shows an author's caption, unless it is the same as the caption before.
    pub(crate) fn show_caption(&mut self, caption: &str) {
        if caption == self.last_caption {
            return;
        }
        let extra_lines = caption.lines().take(CAPTION_LINES).skip(1).count() as u32;
        self.last_caption = caption.into();
        self.text = caption.into();
        self.ticks_left = CAPTION_TICKS + CAPTION_TICKS_PER_EXTRA_LINE * extra_lines;
    }

    /// Briefly shows one of the game's own short messages.
    pub(crate) fn show_notice(&mut self, notice: &str) {
        self.text = notice.into();
        self.ticks_left = NOTICE_TICKS;
    }

    pub(super) fn update(&mut self) {
        self.ticks_left = self.ticks_left.saturating_sub(1);
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, hud_size: Vec2) {
        if self.ticks_left > 0 {
            let alpha = (self.ticks_left as f32 / FADE_OUT_TICKS).min(1.0);
            draw_message(canvas, &self.text, vec2(hud_size.x / 2.0, CENTRE_Y), alpha);
        }
    }
}

/// Draws a message on a dark box that is sized to fit it.
fn draw_message(canvas: &mut Canvas, message: &str, centre: Vec2, alpha: f32) {
    let style = TextStyle::centred(19.0, WHITE.with_alpha(alpha)).max_width(MAX_LINE_WIDTH);
    let lines = break_lines(canvas, message, style);
    let line_widths = lines.iter().map(|line| canvas.text_width(line, style.size));
    let width = line_widths.fold(0.0, f32::max).min(MAX_LINE_WIDTH);
    let extra_half_height = LINE_HEIGHT * lines.len().saturating_sub(1) as f32 / 2.0;
    // The box leans, so a taller one must be wider to hold its first and last lines.
    let half_size = vec2(width / 2.0 + 14.0 + extra_half_height * SLANT, 13.0 + extra_half_height);
    canvas.slanted_box(centre, half_size, 10.0, INK.with_alpha(0.75 * alpha));
    for (index, line) in lines.iter().enumerate() {
        let baseline = 9.0 - extra_half_height + LINE_HEIGHT * index as f32;
        canvas.text(line, centre + Vec2::Y * baseline, style);
    }
}

/// Breaks a message where its author did, and again wherever a line is too wide. Whatever is past
/// [`CAPTION_LINES`] lines is replaced by an ellipsis.
fn break_lines(canvas: &mut Canvas, message: &str, style: TextStyle) -> Vec<String> {
    let mut lines = Vec::new();
    for source_line in message.lines().take(CAPTION_LINES + 1) {
        let wrapped = canvas.wrap_text(source_line, style, CAPTION_LINES);
        if wrapped.is_empty() {
            lines.push(String::new());
        }
        lines.extend(wrapped);
    }
    if lines.len() > CAPTION_LINES {
        lines.truncate(CAPTION_LINES);
        lines[CAPTION_LINES - 1] += "...";
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn_lines(message: &str) -> Vec<String> {
        let mut canvas = Canvas::default();
        draw_message(&mut canvas, message, Vec2::ZERO, 1.0);
        canvas.drawn_text
    }

    #[test]
    fn a_caption_keeps_its_lines_and_a_long_line_is_wrapped() {
        assert_eq!(
            drawn_lines("The old mill\r\n\nMind the sails"),
            ["The old mill", "", "Mind the sails"]
        );

        let long_line = ["Mind the sails"; 12].join(" ");
        let wrapped = drawn_lines(&long_line);
        assert!(wrapped.len() > 1);
        assert_eq!(wrapped.join(" "), long_line);

        assert_eq!(drawn_lines("1\n2\n3\n4\n5\n6"), ["1", "2", "3", "4", "5", "6"]);
        assert_eq!(drawn_lines("1\n2\n3\n4\n5\n6\n7"), ["1", "2", "3", "4", "5", "6..."]);
    }
}
