//! The layout of a line of text.
//!
//! `glyphs` is our typeface. `runs` finds the parts of a line that the typeface lacks, which `fallback`
//! draws with a `system` font. Both kinds of text go into the `atlas`.
//!
//! Text is measured in *font units*, in which a capital is [`CAP_HEIGHT`] high.

mod atlas;
mod fallback;
mod glyphs;
mod runs;
mod system;

use std::collections::BTreeMap;
use std::rc::Rc;

use atlas::{Atlas, CELL_BOUNDS, texel_centre};
pub(crate) use atlas::{Cell, FONT_ATLAS_SIZE, MAX_FIELD_DISTANCE};
use fallback::Fallback;
use glam::{Vec2, vec2};
pub(crate) use glyphs::{CAP_HEIGHT, STROKE_RADIUS};
use passframe_media::Image;
use passframe_runtime::Rect;
use runs::Run;
pub(crate) use runs::is_in_typeface;
#[cfg(not(target_family = "wasm"))]
pub use system::{FontFile, find_system_font};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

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

/// The text that has been used so far. Each glyph is rasterized into the atlas on its first use.
#[derive(Default)]
pub(crate) struct Font {
    atlas: Atlas,
    glyphs: BTreeMap<char, Glyph>,
    fallback: Fallback,
}

#[derive(Clone, Copy)]
struct Glyph {
    cell: Cell,
    /// The width in font units.
    width: f32,
}

/// A line of text that has been laid out, in font units with y up.
#[derive(Default)]
pub(crate) struct TextLayout {
    pub(crate) cells: Vec<PositionedCell>,
    /// Where the next glyph would go.
    cursor_x: f32,
}

impl TextLayout {
    pub(crate) fn width(&self) -> f32 {
        self.cursor_x - LETTER_SPACING
    }

    fn place(&mut self, cell: Cell, position: Vec2) {
        self.cells.push(PositionedCell { cell, bounds: CELL_BOUNDS.translated(position) });
    }
}

pub(crate) struct PositionedCell {
    pub(crate) cell: Cell,
    /// The area that the cell's quad covers.
    pub(crate) bounds: Rect,
}

/// Why a line is laid out. System text that is only measured takes no room in the atlas.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Measuring,
    Drawing,
}

impl Font {
    pub(crate) fn begin_frame(&mut self) {
        self.fallback.begin_frame();
    }

    /// Lists the image of each [`Cell`] that has been used, in order.
    pub(crate) fn cell_images(&self) -> &[Rc<Image>] {
        &self.atlas.images
    }

    pub(crate) fn lay_out(&mut self, text: &str, purpose: Purpose) -> TextLayout {
        let end = text.char_indices().nth(MAX_LINE_CHARACTERS).map_or(text.len(), |(end, _)| end);
        let mut layout = TextLayout::default();
        for run in runs::split(&text[..end]) {
            match run {
                Run::Typeface(run) => self.add_typeface_run(&mut layout, run),
                Run::System(run) => self.add_system_run(&mut layout, run, purpose),
            }
        }
        layout
    }

    /// Adds text in the typeface. An accented letter is drawn as the plain letter and a combining
    /// accent. A letter that the typeface lacks is a box, and such an accent is left out.
    fn add_typeface_run(&mut self, layout: &mut TextLayout, run: &str) {
        let mut accent_position = vec2(layout.cursor_x, 0.0);
        for character in run.nfd() {
            let Glyph { cell, width } = self.glyph(character);
            if !is_combining_mark(character) {
                layout.place(cell, vec2(layout.cursor_x, 0.0));
                let rise = if character.is_uppercase() { CAPITAL_ACCENT_RISE } else { 0.0 };
                accent_position = vec2(layout.cursor_x + width / 2.0, rise);
                layout.cursor_x += width + LETTER_SPACING;
            } else if character == COMBINING_CEDILLA {
                layout.place(cell, accent_position.with_y(0.0));
            } else if glyphs::has(character) {
                layout.place(cell, accent_position);
            }
        }
    }

    fn add_system_run(&mut self, layout: &mut TextLayout, run: &str, purpose: Purpose) {
        let Some(width) = self.fallback.width(run) else {
            return self.add_typeface_run(layout, run);
        };
        if purpose == Purpose::Drawing {
            // A system font's letters have their spacing on both sides of them.
            let mut x = layout.cursor_x - LETTER_SPACING / 2.0;
            for &cell in self.fallback.cells(&mut self.atlas, run, width) {
                layout.place(cell, vec2(x, 0.0));
                x += CELL_BOUNDS.size().x;
            }
        }
        layout.cursor_x += width;
    }

    fn glyph(&mut self, character: char) -> Glyph {
        let character =
            if glyphs::has(character) { character } else { char::REPLACEMENT_CHARACTER };
        *self.glyphs.entry(character).or_insert_with(|| rasterize(&mut self.atlas, character))
    }
}

fn rasterize(atlas: &mut Atlas, character: char) -> Glyph {
    let segments = glyphs::segments(character);
    let cell = atlas.add(|texel| {
        let point = texel_centre(texel);
        let distances = segments.iter().map(|&(from, to)| distance_to_segment(point, from, to));
        distances.fold(MAX_FIELD_DISTANCE, f32::min)
    });
    let right_edges = segments.iter().map(|(from, to)| from.x.max(to.x));
    Glyph { cell, width: right_edges.reduce(f32::max).unwrap_or(SPACE_WIDTH) }
}

fn distance_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = (point - from).dot(to - from) / from.distance_squared(to);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_typeface_fits_the_cells_that_are_kept_for_it() {
        let count = ('\0'..=char::MAX).filter(|&character| glyphs::has(character)).count();
        // The box for a missing glyph takes one more.
        assert!((90..glyphs::MAX_GLYPHS).contains(&count), "{count}");
    }

    #[test]
    fn an_accent_adds_no_width() {
        let mut font = Font::default();
        let mut width = |text| font.lay_out(text, Purpose::Measuring).width();
        assert_eq!(width("Zoë"), width("Zoe"));
    }

    #[test]
    fn any_text_can_be_laid_out() {
        let mut characters: Vec<_> = "aZ1 .(\n\r\0\u{85}\u{2029}侍مرحباשלन्दŁ😀".chars().collect();
        // These are accents, joiners, and marks that change the direction.
        characters.extend(['\u{301}', '\u{323}', '\u{200d}', '\u{202e}', '\u{2067}', '\u{2069}']);
        let mut random = fastrand::Rng::with_seed(1);
        let mut font = Font::default();
        for _ in 0..60 {
            let text: String = (0..8).filter_map(|_| random.choice(&characters)).collect();
            font.begin_frame();
            let drawn_width = font.lay_out(&text, Purpose::Drawing).width();
            assert_eq!(drawn_width, font.lay_out(&text, Purpose::Measuring).width(), "{text:?}");
        }
    }
}
