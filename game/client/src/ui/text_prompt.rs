//! A prompt that asks for one line of text.
//!
//! Coordinates are in UI space, which is 1280 by 720 with y down.

use glam::{Vec2, vec2};
use passframe_render::{Canvas, GOLD, INK, TextStyle, WHITE, WithAlpha};
use passframe_runtime::TICKS_PER_SECOND;

use super::hints::draw_hints;
use super::widgets::{MUTED, PANEL, draw_panel};
use crate::context::GameContext;
use crate::input::{InputFrame, TextEdit, UiCommand};

pub(crate) struct TextPrompt {
    question: &'static str,
    /// The answer that counts until another is typed, so that a gamepad is enough.
    suggestion: String,
    typed: String,
    max_characters: usize,
}

pub(crate) enum PromptAnswer {
    Accepted(String),
    Cancelled,
}

impl TextPrompt {
    pub(crate) fn new(
        question: &'static str,
        suggestion: String,
        max_characters: usize,
    ) -> TextPrompt {
        TextPrompt { question, suggestion, typed: String::new(), max_characters }
    }

    fn text(&self) -> &str {
        if self.typed.is_empty() { &self.suggestion } else { &self.typed }
    }

    fn edit(&mut self, edit: TextEdit) {
        match edit {
            TextEdit::Backspace => _ = self.typed.pop(),
            TextEdit::Insert(' ') if self.typed.is_empty() => {}
            TextEdit::Insert(_) if self.typed.chars().count() == self.max_characters => {}
            TextEdit::Insert(character) => self.typed.push(character),
        }
    }

    /// Applies a tick's typing, and returns the answer if one has been given.
    pub(crate) fn handle_input(&mut self, input: &InputFrame) -> Option<PromptAnswer> {
        for &edit in &input.text_edits {
            self.edit(edit);
        }
        // The letter keys that work other menus are for typing here.
        let presses = input.presses.iter();
        let mut presses =
            presses.filter(|press| press.is_shared_key || !press.device.is_keyboard());
        presses.find_map(|press| match press.command {
            UiCommand::Back => Some(PromptAnswer::Cancelled),
            UiCommand::Confirm | UiCommand::Start => {
                Some(PromptAnswer::Accepted(self.text().into()))
            }
            _ => None,
        })
    }

    /// Draws the panel and its hints. `verb` says what accepting does.
    pub(crate) fn draw(&self, canvas: &mut Canvas, context: &GameContext, verb: &str) {
        draw_panel(canvas, vec2(300.0, 230.0), vec2(680.0, 240.0), INK.with_alpha(0.88));
        canvas.text(self.question, vec2(640.0, 290.0), TextStyle::centred(21.0, WHITE));
        draw_panel(canvas, vec2(340.0, 325.0), vec2(600.0, 96.0), PANEL);

        self.draw_text(canvas, context, vec2(372.0, 391.0), 36.0, 540.0);
        draw_hints(canvas, context, &[(UiCommand::Confirm, verb), (UiCommand::Back, "Cancel")]);
    }

    /// Draws the question and the text on one line with no panel, and the hints.
    pub(crate) fn draw_line(
        &self,
        canvas: &mut Canvas,
        context: &GameContext,
        baseline: Vec2,
        width: f32,
        verb: &str,
    ) {
        let size = 14.0;
        canvas.text(self.question, baseline, TextStyle::left(size, WHITE));
        let indent = canvas.text_width(self.question, size) + size;
        self.draw_text(canvas, context, baseline + vec2(indent, 0.0), size, width - indent);
        draw_hints(canvas, context, &[(UiCommand::Confirm, verb), (UiCommand::Back, "Cancel")]);
    }

    /// Draws what has been typed, or else the suggestion, and the caret.
    fn draw_text(
        &self,
        canvas: &mut Canvas,
        context: &GameContext,
        baseline: Vec2,
        size: f32,
        max_width: f32,
    ) {
        let color = if self.typed.is_empty() { MUTED.with_alpha(0.55) } else { GOLD };
        canvas.text(self.text(), baseline, TextStyle::left(size, color).max_width(max_width));
        let is_caret_lit = context.ticks % TICKS_PER_SECOND < TICKS_PER_SECOND / 2;
        if is_caret_lit {
            let gap = size * 0.3;
            let typed_width = canvas.text_width(&self.typed, size).min(max_width);
            let x = if self.typed.is_empty() { -gap } else { typed_width + gap };
            let top = baseline + vec2(x, -size * 1.2);
            canvas.rectangle(top, baseline + vec2(x, size * 0.2), 1.5, WHITE);
        }
    }
}
