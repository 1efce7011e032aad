//! The font's atlas and the layout of a line of text.
//!
//! Each glyph is stored as a distance field: every texel holds the distance to the middle of the
//! nearest stroke. So one small image gives a sharp edge and an outline at any size.
//!
//! Glyphs are measured in *font units*, in which a capital is [`CAP_HEIGHT`] high.

mod glyphs;

use std::collections::BTreeMap;

use glam::{UVec2, Vec2, uvec2, vec2};
pub(crate) use glyphs::CAP_HEIGHT;
use passframe_media::Image;
use passframe_runtime::Rect;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The size of the font's atlas in texels, which is enough for every glyph of the typeface.
pub(crate) const FONT_ATLAS_SIZE: UVec2 = uvec2(1024, 1024);
/// The size of each glyph's cell in the atlas, in texels.
const CELL_SIZE: UVec2 = uvec2(80, 88);
/// The area round a glyph's origin that its cell covers, in font units. A unit is 4 texels.
const CELL_BOUNDS: Rect = Rect { min: vec2(-5.0, -7.0), max: vec2(15.0, 15.0) };
/// The greatest distance that the field can store, in font units.
pub(crate) const MAX_FIELD_DISTANCE: f32 = 4.0;

/// The most characters that are laid out in one line. More could not be read, and a name or a
/// comment may be of any length.
const MAX_LINE_CHARACTERS: usize = 400;
/// The distance between the strokes of neighbouring glyphs, from middle to middle, in font units.
const LETTER_SPACING: f32 = 3.45;
/// The width of a glyph that has no strokes, in font units.
const SPACE_WIDTH: f32 = 0.6;
/// How much higher an accent sits on a capital than on a small letter, in font units.
const CAPITAL_ACCENT_RISE: f32 = 3.0;
/// The one accent that hangs below its letter.
const COMBINING_CEDILLA: char = '\u{327}';

/// The glyphs that have been used so far. Each is rasterized into the atlas on its first use.
#[derive(Default)]
pub(crate) struct Font {
    atlas: Image,
    glyphs: BTreeMap<char, Glyph>,
}

#[derive(Clone, Copy)]
struct Glyph {
    /// The corner of the glyph's cell in the atlas, in texels.
    cell: UVec2,
    /// The width in font units.
    width: f32,
}

/// A line of text that has been laid out, in font units with y up.
pub(crate) struct TextLayout {
    pub(crate) glyphs: Vec<PositionedGlyph>,
    pub(crate) width: f32,
}

pub(crate) struct PositionedGlyph {
    cell: UVec2,
    position: Vec2,
}

impl PositionedGlyph {
    /// Returns the area that the glyph's quad covers, when the glyph is moved by `offset`.
    pub(crate) fn bounds(&self, offset: Vec2) -> Rect {
        CELL_BOUNDS.translated(self.position + offset)
    }

    /// Returns the texture coordinates of the glyph's cell, from 0 to 1.
    pub(crate) fn uv_bounds(&self) -> Rect {
        let to_uv = |texel: UVec2| texel.as_vec2() / FONT_ATLAS_SIZE.as_vec2();
        Rect { min: to_uv(self.cell), max: to_uv(self.cell + CELL_SIZE) }
    }
}

impl Font {
    /// Counts the glyphs in the atlas. The atlas changes only when this count does.
    pub(crate) fn glyph_count(&self) -> usize {
        self.glyphs.len()
    }

    pub(crate) fn atlas(&self) -> &Image {
        &self.atlas
    }

    /// Lays out one line. An accented letter is drawn as the plain letter and a combining accent,
    /// and an accent that the typeface lacks is left out.
    pub(crate) fn lay_out(&mut self, text: &str) -> TextLayout {
        let mut positioned = Vec::new();
        let mut cursor_x = 0.0;
        let mut accent_position = Vec2::ZERO;
        // NFD is the Unicode form in which each accent is a character of its own.
        for character in text.nfd().take(MAX_LINE_CHARACTERS) {
            let Glyph { cell, width } = self.glyph(character);
            if !is_combining_mark(character) {
                positioned.push(PositionedGlyph { cell, position: vec2(cursor_x, 0.0) });
                let rise = if character.is_uppercase() { CAPITAL_ACCENT_RISE } else { 0.0 };
                accent_position = vec2(cursor_x + width / 2.0, rise);
                cursor_x += width + LETTER_SPACING;
            } else if character == COMBINING_CEDILLA {
                positioned.push(PositionedGlyph { cell, position: accent_position.with_y(0.0) });
            } else if glyphs::or_replacement(character) == character {
                positioned.push(PositionedGlyph { cell, position: accent_position });
            }
        }
        TextLayout { glyphs: positioned, width: cursor_x - LETTER_SPACING }
    }

    fn glyph(&mut self, character: char) -> Glyph {
        let character = glyphs::or_replacement(character);
        match self.glyphs.get(&character) {
            Some(&glyph) => glyph,
            None => self.add_glyph(character),
        }
    }

    fn add_glyph(&mut self, character: char) -> Glyph {
        // The atlas is made on first use, with every texel as far from a stroke as it can say.
        if self.glyphs.is_empty() {
            let pixels = vec![[255; 4]; FONT_ATLAS_SIZE.element_product() as usize];
            self.atlas = Image { size: FONT_ATLAS_SIZE, pixels };
        }
        let index = self.glyphs.len() as u32;
        let columns = FONT_ATLAS_SIZE.x / CELL_SIZE.x;
        let cell = uvec2(index % columns, index / columns) * CELL_SIZE;
        let segments = glyphs::segments(character);
        self.atlas.paste(&distance_field(&segments), cell);

        let right_edges = segments.iter().map(|(from, to)| from.x.max(to.x));
        let glyph = Glyph { cell, width: right_edges.reduce(f32::max).unwrap_or(SPACE_WIDTH) };
        self.glyphs.insert(character, glyph);
        glyph
    }
}

/// Rasterizes one cell of the atlas, in which 255 stands for [`MAX_FIELD_DISTANCE`] or more.
fn distance_field(segments: &[(Vec2, Vec2)]) -> Image {
    Image::new(CELL_SIZE, |texel| {
        let fraction = (texel.as_vec2() + 0.5) / CELL_SIZE.as_vec2();
        let point = CELL_BOUNDS.min + fraction * CELL_BOUNDS.size();
        let distances = segments.iter().map(|&(from, to)| distance_to_segment(point, from, to));
        let nearest = distances.fold(MAX_FIELD_DISTANCE, f32::min);
        [(nearest / MAX_FIELD_DISTANCE * 255.0).round() as u8; 4]
    })
}

fn distance_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = (point - from).dot(to - from) / from.distance_squared(to);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_glyph_has_a_cell_and_an_accent_adds_no_width() {
        let mut font = Font::default();
        font.lay_out(&('\0'..'\u{3000}').collect::<String>());
        let cell_count = (FONT_ATLAS_SIZE / CELL_SIZE).element_product() as usize;
        assert!((90..=cell_count).contains(&font.glyph_count()));
        assert_eq!(font.lay_out("Zoë").width, font.lay_out("Zoe").width);
    }
}
