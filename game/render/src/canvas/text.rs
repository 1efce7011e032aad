//! Draws, measures and wraps text.
//!
//! Glyphs are measured in *font units*, in which a capital is [`CAP_HEIGHT`] high and y is up.

use glam::{Affine2, Mat2, Vec2, vec2};

use super::{Canvas, Material};
use crate::color::{Color, INK, WithAlpha};
use crate::font::{
    CAP_HEIGHT, MAX_FIELD_DISTANCE, Purpose, STROKE_RADIUS, TextLayout, is_in_typeface,
};

/// How far italic text and slanted boxes lean to the right, for each unit of height.
pub(crate) const SLANT: f32 = 0.16;

/// Half the thickness of a stroke together with its dark outline, in font units.
const OUTLINE_RADIUS: f32 = 2.35;
/// What bold text adds to both radii.
const BOLD_EXTRA_RADIUS: f32 = 0.2;
/// The offset of bold text's drop shadow, in font units with y up.
const SHADOW_OFFSET: Vec2 = vec2(0.5, -0.9);
/// The distance between the baselines of a paragraph, as a multiple of the text's size.
const LINE_SPACING: f32 = 1.72;

/// How a line of text looks, and how it is aligned on its position.
#[derive(Clone, Copy)]
pub struct TextStyle {
    /// The height of a capital, in local space.
    pub size: f32,
    color: Color,
    /// The fraction of the text's width that lies to the left of its position: 0, a half or 1.
    anchor: f32,
    is_bold_italic: bool,
    /// Wider text shrinks to fit.
    pub max_width: f32,
}

impl TextStyle {
    pub fn left(size: f32, color: Color) -> TextStyle {
        TextStyle { size, color, anchor: 0.0, is_bold_italic: false, max_width: f32::MAX }
    }

    pub fn centred(size: f32, color: Color) -> TextStyle {
        TextStyle { anchor: 0.5, ..TextStyle::left(size, color) }
    }

    pub fn right(size: f32, color: Color) -> TextStyle {
        TextStyle { anchor: 1.0, ..TextStyle::left(size, color) }
    }

    /// Makes the text bold and italic, and gives it a drop shadow.
    pub fn bold_italic(self) -> TextStyle {
        TextStyle { is_bold_italic: true, ..self }
    }

    /// Sets the width that [`Canvas::text`] shrinks a line to, and that [`Canvas::wrap_text`] wraps at.
    pub fn max_width(self, max_width: f32) -> TextStyle {
        TextStyle { max_width, ..self }
    }
}

impl Canvas {
    pub fn text_width(&mut self, text: &str, size: f32) -> f32 {
        self.font.lay_out(text, Purpose::Measuring).width() * size / CAP_HEIGHT
    }

    /// Draws one line of outlined text. `position` is on the baseline, in a local space with y down.
    pub fn text(&mut self, text: &str, position: Vec2, style: TextStyle) {
        #[cfg(any(test, feature = "testing"))]
        self.drawn_text.push(text.into());
        let layout = self.font.lay_out(text, Purpose::Drawing);
        let scale = (style.size / CAP_HEIGHT).min(style.max_width / layout.width().max(1.0));
        let slant = if style.is_bold_italic { SLANT } else { 0.0 };
        let axes = Mat2::from_cols(Vec2::X, vec2(slant, -1.0)) * scale;
        let origin = position - Vec2::X * layout.width() * scale * style.anchor;
        let saved_transform = self.transform;
        self.transform *= Affine2::from_mat2_translation(axes, origin);

        let outline_color = INK.with_alpha(style.color.w);
        let extra_radius = if style.is_bold_italic { BOLD_EXTRA_RADIUS } else { 0.0 };
        if style.is_bold_italic {
            self.draw_glyphs(&layout, SHADOW_OFFSET, OUTLINE_RADIUS + extra_radius, outline_color);
        }
        self.draw_glyphs(&layout, Vec2::ZERO, OUTLINE_RADIUS + extra_radius, outline_color);
        self.draw_glyphs(&layout, Vec2::ZERO, STROKE_RADIUS + extra_radius, style.color);
        self.transform = saved_transform;
    }

    /// Draws a line's glyphs once, with strokes of the given radius. Local space must be font units.
    fn draw_glyphs(&mut self, layout: &TextLayout, offset: Vec2, radius: f32, color: Color) {
        // The shader takes the radius as a fraction of the distance field's range, and that range
        // in window pixels.
        let params = vec2(radius / MAX_FIELD_DISTANCE, self.zoom() * MAX_FIELD_DISTANCE);
        for placed in &layout.cells {
            let area = placed.bounds.translated(offset);
            self.textured_quad(Material::Text, area, placed.cell.uv_bounds(), params, color);
        }
    }

    /// Breaks text between words into lines that fit the style's maximum width. Whatever does not fit
    /// in `max_lines` is replaced by an ellipsis.
    pub fn wrap_text(&mut self, text: &str, style: TextStyle, max_lines: usize) -> Vec<String> {
        let mut lines = Vec::<String>::new();
        for (separator, word) in text.split_whitespace().flat_map(split_unspaced) {
            let is_on_last_line = lines.len() == max_lines;
            let Some(line) = lines.last_mut() else {
                lines.push(word.into());
                continue;
            };
            let extended = format!("{line}{separator}{word}");
            if self.text_width(&extended, style.size) <= style.max_width {
                *line = extended;
            } else if is_on_last_line {
                *line += "...";
                break;
            } else {
                lines.push(word.into());
            }
        }
        lines
    }

    /// Draws lines of text one below another. `position` is on the first line's baseline.
    pub fn paragraph(&mut self, lines: &[String], position: Vec2, style: TextStyle) {
        for (index, line) in lines.iter().enumerate() {
            self.text(line, position + Vec2::Y * style.size * LINE_SPACING * index as f32, style);
        }
    }
}

/// Splits text that has no spaces wherever its script allows a new line, as Chinese and Japanese do
/// between most letters. Each piece comes with what separates it from the text before it.
fn split_unspaced(text: &str) -> Vec<(&'static str, &str)> {
    if is_in_typeface(text) {
        return vec![(" ", text)];
    }
    let mut pieces = Vec::new();
    let mut start = 0;
    for (end, _) in unicode_linebreak::linebreaks(text) {
        pieces.push((if start == 0 { " " } else { "" }, &text[start..end]));
        start = end;
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_with_no_spaces_wraps_between_letters_but_not_before_a_full_stop() {
        let narrow = TextStyle::left(10.0, INK).max_width(1.0);
        let max_lines = 9;
        let lines = Canvas::default().wrap_text("one-two 侍の剣。", narrow, max_lines);
        assert_eq!(lines, ["one-two", "侍", "の", "剣。"]);
    }
}
