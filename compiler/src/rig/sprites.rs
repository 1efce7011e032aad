//! Sprites: loading their files, and finding the rig's colours in them.
//!
//! A *sheet* is all of a sprite's frames, and a *cel* is one of them. An Aseprite file can also
//! name animations (*tags*) and points (*slices*).

use std::collections::BTreeSet;

use glam::{UVec2, Vec2, vec2};
use passframe_media::{SpriteSheet, Tag};
use passframe_runtime::rig::{Outline, Paint, Part, SheetSource, Sprite};

use super::builder::RigBuilder;
use super::colors::WHITE;
use super::parameters;
use super::settings::Settings;
use crate::source::Span;
use crate::syntax::ast::{Name, RigNode};
use crate::{limits, media};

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
        let paint = match settings.argument("color") {
            Some(color) => self.read_paint(color),
            None => Paint::Fixed(WHITE),
        };

        let file = file?;
        let (sheet_index, sheet) = self.add_sheet(&file, cell_size)?;
        let origin = origin.unwrap_or(self.default_origin(&sheet));
        // The linker fills in `unit`, which says which package has the sheet.
        let sprite = Sprite { unit: 0, sheet: sheet_index, origin, scale, smooth };

        let arguments_end = node.arguments.last().map_or(file.span, |last| last.value.span).after();
        self.bone_sprites.push(LoadedSprite {
            declaration: SpriteDeclaration { file, prefix, arguments_end },
            look: None,
            cel_count: sheet.frames.len() as u32,
            slices: slices_in_bone_space(&sheet, &sprite),
            tags: sheet.tags,
        });
        let outline = Outline::Sprite(Box::new(sprite));
        Some(Part { outline, paint, layer, inked: false, shaded: false, additive })
    }

    /// Loads a sprite's sheet, adds it to the moveset's media, and returns it with its index there.
    fn add_sheet(&mut self, file: &Name, cell_size: Option<UVec2>) -> Option<(u32, SpriteSheet)> {
        let (paths, sheet) =
            match media::load_sprite(self.context, &file.text, cell_size, file.span) {
                Ok(loaded) => loaded,
                Err(error) => {
                    // The file's tags and slices are unknown, so it may have had any animation or
                    // bone.
                    self.rig.is_incomplete = true;
                    self.context.report(error);
                    return None;
                }
            };
        let index = self.context.media_store.media.sheets.len();
        if index == limits::MEMBERS {
            self.report_too_many(file.span, limits::MEMBERS, "sprites in one moveset");
        }
        let source = SheetSource { files: paths, cell: cell_size, colors: self.colors_in(&sheet) };
        self.context.media_store.media.sheets.push(source);
        Some((index as u32, sheet))
    }

    /// Returns the centre of a cel for a particle, and the middle of its bottom edge for a bone, in
    /// pixels from the top left.
    fn default_origin(&self, sheet: &SpriteSheet) -> Vec2 {
        let size = sheet.size().as_vec2();
        if self.is_particle { size / 2.0 } else { vec2(size.x / 2.0, size.y) }
    }

    /// Lists the rig's colours that appear among a sheet's pixels, so that palettes can change
    /// them.
    ///
    /// Only the colours that this rig declares itself count. An inherited one, such as the white of
    /// a shirt, would take over pixels that were never meant for it.
    fn colors_in(&self, sheet: &SpriteSheet) -> Vec<([u8; 3], String)> {
        let colors = &self.rig.source.colors;
        let mut absent: BTreeSet<_> = colors.iter().map(|(_, color)| color.rgb).collect();
        for &[red, green, blue, _] in sheet.frames.iter().flat_map(|frame| &frame.pixels) {
            absent.remove(&[red, green, blue]);
        }
        let present = colors.iter().filter(|(_, color)| !absent.contains(&color.rgb));
        present.map(|(name, color)| (color.rgb, name.clone())).collect()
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
