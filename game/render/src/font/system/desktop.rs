//! The fonts that are installed on a desktop.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use cosmic_text::{
    Attrs, AttrsList, Color, FontSystem, Hinting, LayoutLine, ShapeLine, Shaping, SwashCache,
    Weight, Wrap,
};
use glam::{UVec2, ivec2};

/// Listing the fonts takes a while, so it waits until some text needs one.
static FONTS: LazyLock<Mutex<FontSystem>> = LazyLock::new(|| Mutex::new(FontSystem::new()));

/// The weight that is nearest to the typeface's.
const WEIGHT: Weight = Weight::BOLD;

fn lock_fonts() -> MutexGuard<'static, FontSystem> {
    FONTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn shape(fonts: &mut FontSystem, text: &str, em_size: f32, weight: Weight) -> Option<LayoutLine> {
    // The library panics if it has no font at all.
    if fonts.db().is_empty() {
        return None;
    }
    let attributes = AttrsList::new(&Attrs::new().weight(weight));
    let tab_width = 1;
    let line = ShapeLine::new(fonts, text, &attributes, Shaping::Advanced, tab_width);
    line.layout(em_size, None, Wrap::None, None, None, Hinting::Disabled).pop()
}

pub(crate) fn measure(text: &str, em_size: f32) -> Option<f32> {
    Some(shape(&mut lock_fonts(), text, em_size, WEIGHT)?.w)
}

pub(crate) fn draw(text: &str, em_size: f32, size: UVec2, origin: UVec2) -> Vec<u8> {
    let mut coverage = vec![0; size.element_product() as usize];
    let mut fonts = lock_fonts();
    let Some(line) = shape(&mut fonts, text, em_size, WEIGHT) else { return coverage };
    let mut rasterizer = SwashCache::new();
    for glyph in &line.glyphs {
        let scale = 1.0;
        let placed = glyph.physical(origin.as_vec2().into(), scale);
        rasterizer.with_pixels(&mut fonts, placed.cache_key, Color(u32::MAX), |x, y, color| {
            let pixel = ivec2(placed.x + x, placed.y + y);
            if pixel.min_element() >= 0 && pixel.cmplt(size.as_ivec2()).all() {
                let value = &mut coverage[pixel.y as usize * size.x as usize + pixel.x as usize];
                *value = value.saturating_add(color.a());
            }
        });
    }
    coverage
}

/// A system font, for a library that draws its own text.
pub struct FontFile {
    pub name: String,
    pub bytes: Vec<u8>,
    /// Which font it is, in a file that holds several.
    pub index: u32,
}

/// Finds the font that the system shows a character in.
pub fn find_system_font(character: char) -> Option<FontFile> {
    /// Every font gives this number to the glyph that it shows for a character that it lacks.
    const MISSING_GLYPH: u16 = 0;
    let mut fonts = lock_fonts();
    let em_size = 1.0;
    let line = shape(&mut fonts, &character.to_string(), em_size, Weight::NORMAL)?;
    let glyph = line.glyphs.iter().find(|glyph| glyph.glyph_id != MISSING_GLYPH)?;
    let name = fonts.db().face(glyph.font_id)?.post_script_name.clone();
    let copy = |bytes: &[u8], index| FontFile { name, bytes: bytes.into(), index };
    fonts.db().with_face_data(glyph.font_id, copy)
}
