//! The `sprite` shape, and the loading of any sprite's files.
//!
//! A *sheet* is all of a sprite's frames, and a *cel* is one of them. An Aseprite file can also
//! name animations (*tags*) and points (*slices*).

use std::sync::Arc;

use glam::{Vec2, vec2};
use passframe_media::{Cells, SheetOptions, SpriteSheet, Tag};
use passframe_runtime::rig::{Outline, Paint, Part, Sprite};

use super::builder::RigBuilder;
use super::colors::WHITE;
use super::parameters;
use super::settings::Settings;
use crate::diagnostic::wording::did_you_mean;
use crate::diagnostic::{Code, Diagnostic};
use crate::media::{self, LoadedSheet, SheetRequest, SheetUse};
use crate::source::{Span, resolve_path};
use crate::syntax::ast::{Name, RigNode};

/// What a sprite's file contributes to its bone, which is held until the whole bone has been read.
pub(super) struct LoadedSprite {
    pub(super) declaration: SpriteDeclaration,
    /// The look that the sprite is in, or `None` if it is drawn in every look.
    pub(super) look: Option<String>,
    pub(super) cel_count: u32,
    pub(super) tags: Vec<Tag>,
    /// The name of each Aseprite slice, with its position in the bone's space on each cel.
    pub(super) slices: Vec<(String, Vec<Vec2>)>,
}

/// The parts of a `sprite(…)` node that bear on the names of its tags and slices.
#[derive(Clone)]
pub(super) struct SpriteDeclaration {
    /// The file's path as it is written.
    pub(super) file: Name,
    pub(super) prefix: Option<String>,
    /// The empty span after the last argument, where a fix can add another.
    pub(super) arguments_end: Span,
}

impl RigBuilder<'_> {
    /// Reads a `sprite` node, and adds it to `bone_sprites`.
    pub(super) fn read_sprite(&mut self, node: &RigNode) -> Option<Part> {
        let mut settings = Settings::new(self.context, node, parameters::SPRITE);
        let file = settings.string("file");
        let origin = settings.point("origin");
        let cell_size = settings.pair("cell").map(|size| size.as_uvec2());
        let scale = settings.non_negative("scale").unwrap_or(1.0);
        let smooth = settings.bool("smooth").unwrap_or(false);
        let layer = settings.layer().unwrap_or(0);
        let additive = settings.is_additive();
        let prefix = settings.name("prefix").map(|prefix| prefix.text);
        let hidden_layers = settings.strings("hide").unwrap_or_default();
        let paint = match settings.argument("color") {
            Some(color) => self.read_paint(color),
            None => Paint::Fixed(WHITE),
        };

        let file = file?;
        let cells = cell_size.map_or(Cells::Whole, Cells::OfSize);
        let loaded = self.load_sprite(&file, cells, hidden_layers)?;
        let sheet = &loaded.sheet;
        let sheet_index = self.add_sheet(SheetUse::whole(&loaded), file.span);
        let origin = origin.unwrap_or(self.default_origin(sheet));
        // The linker fills in `unit`, which says which package has the sheet.
        let sprite = Sprite { unit: 0, sheet: sheet_index, origin, scale, smooth };

        let arguments_end = node.arguments.last().map_or(file.span, |last| last.value.span).after();
        self.bone_sprites.push(LoadedSprite {
            declaration: SpriteDeclaration { file, prefix, arguments_end },
            look: None,
            cel_count: sheet.frames.len() as u32,
            slices: slices_in_bone_space(sheet, &sprite),
            tags: sheet.tags.clone(),
        });
        let outline = Outline::Sprite(Box::new(sprite));
        Some(Part { outline, paint, layer, inked: false, shaded: false, additive })
    }

    fn load_sprite(
        &mut self,
        file: &Name,
        cells: Cells,
        hidden_layers: Vec<Name>,
    ) -> Option<Arc<LoadedSheet>> {
        let paths = self.find_images(&self.resolve_path(file), file.span)?;
        let options = SheetOptions {
            cells,
            hidden_layers: hidden_layers.iter().map(|layer| layer.text.clone()).collect(),
            reads_mask_layers: false,
        };
        let request = SheetRequest::new(&self.context.media_store, &paths, options);
        let loaded = self.load_sheet(request, file.span)?;
        self.check_layers_exist(&hidden_layers, &loaded.sheet.layer_names);
        Some(loaded)
    }

    /// Converts a path that is written in source to one that is relative to the moveset's folder.
    pub(super) fn resolve_path(&self, path: &Name) -> String {
        resolve_path(&self.context.model.sources.file(path.span.file).name, &path.text)
    }

    /// Finds the images that a path or a pattern names, or reports that there are none.
    pub(super) fn find_images(&mut self, pattern: &str, span: Span) -> Option<Vec<String>> {
        match self.context.media_store.find_images(pattern, span) {
            Ok(paths) => Some(paths),
            Err(error) => {
                self.rig.is_incomplete = true;
                self.context.report(error);
                None
            }
        }
    }

    pub(super) fn load_sheet(
        &mut self,
        request: SheetRequest,
        span: Span,
    ) -> Option<Arc<LoadedSheet>> {
        let loaded = media::load_sheet(self.context, request, span);
        // A file that cannot be read may have had any tag or slice, and so any animation or bone.
        self.rig.is_incomplete |= loaded.is_none();
        loaded
    }

    /// Adds a sheet to the moveset's media, and returns its index there.
    ///
    /// Only the colours that this rig declares itself can change its pixels. An inherited one, such
    /// as the white of a shirt, would take over pixels that were never meant for it.
    pub(super) fn add_sheet(&mut self, sheet_use: SheetUse, span: Span) -> u32 {
        media::add_sheet(self.context, sheet_use, self.sheet_colors.clone(), span)
    }

    /// Warns of each name in a `hide` that is no layer's.
    pub(super) fn check_layers_exist(&mut self, hidden_layers: &[Name], layer_names: &[String]) {
        for Name { text, span } in hidden_layers {
            if !layer_names.iter().any(|layer| layer.to_lowercase() == text.to_lowercase()) {
                let message =
                    format!("there is no Aseprite layer `{}` to hide", text.escape_debug());
                let hint = did_you_mean(text, layer_names.iter().map(String::as_str));
                let warning = Diagnostic::new(Code::Unused, *span, message).label("not found");
                self.context.report(warning.maybe_hint(hint));
            }
        }
    }

    /// Returns the centre of a cel for a particle, and the middle of its bottom edge for a bone, in
    /// pixels from the top left.
    fn default_origin(&self, sheet: &SpriteSheet) -> Vec2 {
        let size = sheet.size.as_vec2();
        if self.is_particle { size / 2.0 } else { vec2(size.x / 2.0, size.y) }
    }
}

/// Converts a sheet's slices from its pixels, where `y` points down, to the space of the sprite's
/// bone.
fn slices_in_bone_space(sheet: &SpriteSheet, sprite: &Sprite) -> Vec<(String, Vec<Vec2>)> {
    let to_bone_space = |point: &Vec2| (point - sprite.origin) * vec2(sprite.scale, -sprite.scale);
    let slices = sheet.slices.iter();
    slices
        .map(|slice| (slice.name.clone(), slice.points.iter().map(to_bone_space).collect()))
        .collect()
}
