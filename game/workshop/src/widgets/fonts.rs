//! Gives egui a system font for each character that its own fonts lack, such as in a Japanese name.

use std::collections::BTreeSet;

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Context, FontData, FontFamily, FontId, Shape};
use passframe_render::{FontFile, find_system_font};

/// The characters that a font has been looked for.
#[derive(Default)]
pub(crate) struct SystemFonts {
    checked: BTreeSet<char>,
}

impl SystemFonts {
    /// Adds fonts for the text that has been painted in this frame. They show from the next one.
    pub(crate) fn cover_shown_text(&mut self, context: &Context) {
        for character in shown_characters(context) {
            let is_new = self.checked.insert(character);
            if is_new
                && !context.fonts(|fonts| fonts.has_glyph(&FontId::default(), character))
                && let Some(font) = find_system_font(character)
            {
                add_fallback(context, font);
            }
        }
    }
}

/// Lists the characters beyond ASCII that the frame shows.
fn shown_characters(context: &Context) -> Vec<char> {
    let layers: Vec<_> = context.memory(|memory| memory.layer_ids().collect());
    let mut characters = Vec::new();
    context.graphics(|graphics| {
        for entry in layers
            .iter()
            .filter_map(|&layer| graphics.get(layer))
            .flat_map(|list| list.all_entries())
        {
            if let Shape::Text(text) = &entry.shape {
                characters
                    .extend(text.galley.text().chars().filter(|character| !character.is_ascii()));
            }
        }
    });
    characters
}

/// egui ignores a font whose name it has already.
fn add_fallback(context: &Context, FontFile { name, bytes, index }: FontFile) {
    let families = [FontFamily::Proportional, FontFamily::Monospace]
        .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
    let data = FontData { index, ..FontData::from_owned(bytes) };
    context.add_font(FontInsert::new(&name, data, families.into()));
}
