//! The lobby's text chat: its recent lines, and the line that is being typed.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use std::collections::VecDeque;

use glam::{Vec2, vec2};
use passframe_net::{ChatLine, MAX_CHAT_CHARS, OnlineSession};
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE, WithAlpha};
use passframe_runtime::{Rect, TICKS_PER_SECOND};

use crate::context::GameContext;
use crate::input::InputFrame;
use crate::ui::text_prompt::{PromptAnswer, TextPrompt};
use crate::ui::widgets::{MUTED, PANEL, draw_panel};

/// The most rows of text that are ever shown, and so the most lines that are kept.
const MAX_ROWS: usize = 7;
const TEXT_SIZE: f32 = 11.0;
const ROW_PITCH: f32 = 19.0;
const LABEL_GAP: f32 = 7.0;
/// How long a new line is shown over a match or its results.
const RECENT_TICKS: u32 = 8 * TICKS_PER_SECOND;
const OVERLAY_TOP_LEFT: Vec2 = vec2(16.0, 120.0);
const OVERLAY_WIDTH: f32 = 400.0;
/// What a player who has only a gamepad can say.
const SUGGESTION: &str = "Good game!";

#[derive(Default)]
pub(super) struct Chat {
    /// The latest lines, oldest first, each with the tick on which it arrived.
    lines: VecDeque<(u32, ChatLine)>,
    prompt: Option<TextPrompt>,
}

impl Chat {
    /// Takes the lines that have arrived.
    pub(super) fn receive(&mut self, context: &GameContext, session: &mut OnlineSession) {
        self.lines.extend(session.chat.drain(..).map(|line| (context.ticks, line)));
        self.lines.drain(..self.lines.len().saturating_sub(MAX_ROWS));
    }

    pub(super) fn is_typing(&self) -> bool {
        self.prompt.is_some()
    }

    pub(super) fn start_typing(&mut self) {
        self.prompt = Some(TextPrompt::new("Say:", SUGGESTION.into(), MAX_CHAT_CHARS));
    }

    pub(super) fn stop_typing(&mut self) {
        self.prompt = None;
    }

    /// Applies a tick's typing, and sends the line once it is accepted.
    pub(super) fn handle_input(&mut self, input: &InputFrame, session: &mut OnlineSession) {
        let Some(answer) = self.prompt.as_mut().and_then(|prompt| prompt.handle_input(input))
        else {
            return;
        };
        if let PromptAnswer::Accepted(text) = answer {
            session.say(&text);
        }
        self.stop_typing();
    }

    /// Draws the latest lines in a panel of the lobby.
    pub(super) fn draw_log(&self, canvas: &mut Canvas, area: Rect) {
        draw_panel(canvas, area.min, area.max - area.min, INK.with_alpha(0.85));
        let width = area.max.x - area.min.x - 28.0;
        let rows = self.rows_since(canvas, 0, width);
        if rows.is_empty() {
            let centre = area.centre() + vec2(0.0, 6.0);
            canvas.text("Nobody has said anything yet.", centre, TextStyle::centred(12.0, MUTED));
        }
        draw_rows(canvas, &rows, area.min, width);
    }

    /// Draws the lines that have just arrived, over a match or its results.
    pub(super) fn draw_recent(&self, canvas: &mut Canvas, context: &GameContext) {
        let width = OVERLAY_WIDTH - 28.0;
        let rows = self.rows_since(canvas, context.ticks.saturating_sub(RECENT_TICKS), width);
        if !rows.is_empty() {
            let size = vec2(OVERLAY_WIDTH, 20.0 + ROW_PITCH * rows.len() as f32);
            draw_panel(canvas, OVERLAY_TOP_LEFT, size, INK.with_alpha(0.7));
            draw_rows(canvas, &rows, OVERLAY_TOP_LEFT, width);
        }
    }

    /// Draws the line that is being typed, if there is one.
    pub(super) fn draw_prompt(&self, canvas: &mut Canvas, context: &GameContext) {
        let Some(prompt) = &self.prompt else { return };
        draw_panel(canvas, vec2(37.0, 623.0), vec2(1206.0, 46.0), GOLD);
        draw_panel(canvas, vec2(40.0, 626.0), vec2(1200.0, 40.0), PANEL);
        prompt.draw_line(canvas, context, vec2(56.0, 653.0), 1160.0, "Send");
    }

    /// Wraps the lines that have arrived since a tick, and returns the last rows.
    fn rows_since(&self, canvas: &mut Canvas, tick: u32, width: f32) -> Vec<TextRow> {
        let style = TextStyle::left(TEXT_SIZE, WHITE).max_width(width);
        let mut rows = Vec::new();
        for (_, line) in self.lines.iter().filter(|&&(arrival, _)| arrival >= tick) {
            let label = format!("{}:", line.sender);
            let wrapped = canvas.wrap_text(&format!("{label} {}", line.text), style, MAX_ROWS);
            for (index, text) in wrapped.into_iter().enumerate() {
                // Only a line's own label has colour, so that no text can pass for another's line.
                let label_bytes =
                    if index == 0 && text.starts_with(&label) { label.len() } else { 0 };
                rows.push(TextRow { text, label_bytes });
            }
        }
        rows.split_off(rows.len().saturating_sub(MAX_ROWS))
    }
}

struct TextRow {
    text: String,
    /// How much of the text's start names the sender.
    label_bytes: usize,
}

fn draw_rows(canvas: &mut Canvas, rows: &[TextRow], panel_top_left: Vec2, width: f32) {
    for (index, row) in rows.iter().enumerate() {
        let baseline = panel_top_left + vec2(14.0, 25.0 + ROW_PITCH * index as f32);
        let (label, text) = row.text.split_at(row.label_bytes);
        let gap = if label.is_empty() { 0.0 } else { LABEL_GAP };
        let label_width = canvas.text_width(label, TEXT_SIZE) + gap;
        canvas.text(label, baseline, TextStyle::left(TEXT_SIZE, GOLD).max_width(width));
        let style = TextStyle::left(TEXT_SIZE, WHITE).max_width(width - label_width);
        canvas.text(text.trim_start(), baseline + vec2(label_width, 0.0), style);
    }
}
