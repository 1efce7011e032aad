//! Lettering. Each letter is stored as distances from its middle line, so one small image gives a
//! sharp edge and an outline at any size.

mod glyphs;

use std::collections::BTreeMap;

use glam::{Affine2, Mat2, UVec2, Vec2, uvec2, vec2};
use glyphs::CAPITAL;
use passframe_media::Image;
use passframe_runtime::Rect;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::canvas::{Canvas, Material};
use super::color::{Color, INK};

/// Texels. It has room for every letter of the typeface.
pub(super) const SHEET: UVec2 = uvec2(1024, 1024);
const CELL: UVec2 = uvec2(80, 88);
/// What a cell covers, in the typeface's units. That is 4 texels to each.
const AREA: Rect = Rect { min: vec2(-5.0, -7.0), max: vec2(15.0, 15.0) };
/// The greatest distance that is stored.
const REACH: f32 = 4.0;
/// The radius of the pen, and of the dark line round it.
const PEN: f32 = 1.2;
const EDGE: f32 = 2.35;
/// In one line. More could not be read, and a name or a comment may be of any length.
const LETTERS: usize = 400;
/// From the middle line of one letter to that of the next.
const GAP: f32 = 3.45;

#[derive(Default)]
pub(super) struct Font {
    sheet: Image,
    /// The corner of each one's cell, and its width. A letter is made when it is first used.
    letters: BTreeMap<char, (UVec2, f32)>,
}

impl Font {
    pub(super) fn made(&self) -> usize {
        self.letters.len()
    }

    pub(super) fn sheet(&self) -> &Image {
        &self.sheet
    }

    fn letter(&mut self, letter: char) -> (UVec2, f32) {
        let (index, columns) = (self.letters.len() as u32, SHEET.x / CELL.x);
        *self.letters.entry(glyphs::stand_in(letter)).or_insert_with(|| {
            let segments = glyphs::segments(letter);
            let cell = Image::new(CELL, |at| {
                let point = AREA.min + (at.as_vec2() + 0.5) / CELL.as_vec2() * AREA.size();
                let distances = segments.iter().map(|&(from, to)| {
                    let along = (point - from).dot(to - from) / from.distance_squared(to);
                    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
                });
                [(distances.fold(REACH, f32::min) / REACH * 255.0).round() as u8; 4]
            });
            if index == 0 {
                self.sheet =
                    Image { size: SHEET, pixels: vec![[255; 4]; SHEET.element_product() as usize] };
            }
            let corner = uvec2(index % columns, index / columns) * CELL;
            self.sheet.paste(&cell, corner);
            (
                corner,
                segments.iter().map(|(from, to)| from.x.max(to.x)).reduce(f32::max).unwrap_or(0.6),
            )
        })
    }

    /// Each letter's cell and place, and the width of them all, in the typeface's units.
    fn lay_out(&mut self, text: &str) -> (Vec<(UVec2, Vec2)>, f32) {
        let (mut placed, mut pen, mut accent) = (Vec::new(), 0.0, Vec2::ZERO);
        for letter in text.nfd().take(LETTERS) {
            let (cell, width) = self.letter(letter);
            if is_combining_mark(letter) {
                let place = if letter == '\u{327}' { accent.with_y(0.0) } else { accent };
                placed.extend((glyphs::stand_in(letter) == letter).then_some((cell, place)));
            } else {
                placed.push((cell, vec2(pen, 0.0)));
                accent = vec2(pen + width / 2.0, if letter.is_uppercase() { 3.0 } else { 0.0 });
                pen += width + GAP;
            }
        }
        (placed, pen - GAP)
    }
}

#[derive(Clone, Copy)]
pub struct TextStyle {
    /// The height of a capital.
    pub size: f32,
    pub color: Color,
    /// How much of the text lies left of its place: 0, a half or 1.
    pub align: f32,
    /// It leans forward, and has a heavy shadow.
    pub is_bold_italic: bool,
    /// Wider text is made smaller.
    pub max_width: f32,
}

impl TextStyle {
    pub fn left(size: f32, color: Color) -> TextStyle {
        TextStyle { size, color, align: 0.0, is_bold_italic: false, max_width: f32::MAX }
    }

    pub fn centred(size: f32, color: Color) -> TextStyle {
        TextStyle { align: 0.5, ..TextStyle::left(size, color) }
    }

    pub fn right(size: f32, color: Color) -> TextStyle {
        TextStyle { align: 1.0, ..TextStyle::left(size, color) }
    }

    pub fn bold_italic(self) -> TextStyle {
        TextStyle { is_bold_italic: true, ..self }
    }

    pub fn max_width(self, room: f32) -> TextStyle {
        TextStyle { max_width: room, ..self }
    }
}

impl Canvas {
    pub fn text_width(&mut self, text: &str, size: f32) -> f32 {
        self.font.lay_out(text).1 * size / CAPITAL
    }

    /// Writes on a baseline, in a space with y down. The letters have an outline.
    pub fn text(&mut self, text: &str, at: Vec2, style: TextStyle) {
        #[cfg(any(test, feature = "testing"))]
        self.drawn_text.push(text.into());
        let ((letters, width), page) = (self.font.lay_out(text), self.transform);
        let unit = (style.size / CAPITAL).min(style.max_width / width.max(1.0));
        let axes =
            Mat2::from_cols(Vec2::X, vec2(if style.is_bold_italic { 0.16 } else { 0.0 }, -1.0))
                * unit;
        self.transform *=
            Affine2::from_mat2_translation(axes, at - Vec2::X * width * unit * style.align);
        let (ink, bold) = (INK.with_w(style.color.w), if style.is_bold_italic { 0.2 } else { 0.0 });
        let shadow = style.is_bold_italic.then_some((vec2(0.5, -0.9), EDGE, ink));
        for (shift, radius, color) in
            shadow.into_iter().chain([(Vec2::ZERO, EDGE, ink), (Vec2::ZERO, PEN, style.color)])
        {
            let settings = vec2((radius + bold) / REACH, self.zoom() * REACH);
            for &(cell, place) in &letters {
                let [min, max] =
                    [cell, cell + CELL].map(|corner| corner.as_vec2() / SHEET.as_vec2());
                self.stamp(
                    Material::Letter,
                    AREA.translated(place + shift),
                    Rect { min, max },
                    settings,
                    color,
                );
            }
        }
        self.transform = page;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_letter_has_a_cell_and_an_accent_takes_no_room() {
        let mut font = Font::default();
        font.lay_out(&('\0'..'\u{3000}').collect::<String>());
        assert!((90..=(SHEET / CELL).element_product() as usize).contains(&font.made()));
        assert_eq!(font.lay_out("Zoë").1, font.lay_out("Zoe").1);
    }
}
