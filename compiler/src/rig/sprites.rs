//! Sprites: reading their files, and finding the rig's colours in them.

use std::collections::BTreeSet;

use glam::{Vec2, vec2};
use passframe_media::SpriteSheet;
use passframe_runtime::rig::*;

use super::Builder;
use super::parameters;
use super::settings::Settings;
use super::tags::{Extras, SpriteLine};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{Name, RigNode};
use crate::{limits, media};

impl Builder<'_> {
    pub(super) fn sprite(&mut self, node: &RigNode) -> Option<Part> {
        let mut settings = Settings::new(self.context, node, parameters::SPRITE);
        let (file, origin) = (settings.text("file"), settings.point("origin"));
        let cell = settings.pair("cell").map(|cell| cell.as_uvec2());
        let (scale, smooth) = (settings.size("scale").unwrap_or(1.0), settings.switch("smooth"));
        let (layer, additive) = (settings.layer().unwrap_or(0), settings.is_additive());
        let prefix = settings.word("prefix").map(|prefix| prefix.text);
        let white = Paint::Fixed(Color { rgb: [0xff; 3], team: false });
        let paint = settings.written("color").map_or(white, |paint| self.paint(paint));

        let Name { text, span } = file?;
        let (files, sheet) = (media::sheet(self.context, &text, cell, span))
            .map_err(|error| {
                // Its tags and slices are unknown, so any animation or bone may be meant.
                self.rig.incomplete = true;
                self.context.report(error);
            })
            .ok()?;
        let colors = self.colors_in(&sheet);
        if self.context.media_store.media.sheets.len() == limits::MEMBERS {
            let things = "sprites in one moveset";
            self.context.report(Diagnostic::too_many(span, limits::MEMBERS, things));
        }
        let sheets = &mut self.context.media_store.media.sheets;
        sheets.push(SheetSource { files, cell, colors });

        let size = sheet.size().as_vec2();
        let origin =
            origin.unwrap_or(if self.is_particle { size / 2.0 } else { size.with_x(size.x / 2.0) });
        let sprite = Sprite {
            unit: 0,
            sheet: sheets.len() as u32 - 1,
            origin,
            scale,
            smooth: smooth == Some(true),
        };
        let place = |point: &Vec2| (point - origin) * vec2(scale, -scale);
        let slices = sheet
            .slices
            .iter()
            .map(|slice| (slice.name.clone(), slice.points.iter().map(place).collect()));
        let end = node.arguments.last().map_or(span, |last| last.value.span).after();
        self.extras.push(Extras {
            sprite: SpriteLine { file: Name { text, span }, prefix, end },
            look: None,
            cels: sheet.frames.len() as u32,
            slices: slices.collect(),
            tags: sheet.tags,
        });
        let outline = Outline::Sprite(Box::new(sprite));
        Some(Part { outline, paint, layer, inked: false, shaded: false, additive })
    }

    /// Only the colours that this rig declares itself count: an inherited one, such as a white
    /// shirt, would take over pixels that were never meant for it.
    fn colors_in(&self, sheet: &SpriteSheet) -> Vec<([u8; 3], String)> {
        let mut unseen: BTreeSet<_> =
            self.rig.source.colors.iter().map(|color| color.1.rgb).collect();
        for &[red, green, blue, _] in sheet.frames.iter().flat_map(|frame| &frame.pixels) {
            unseen.remove(&[red, green, blue]);
        }
        let seen = self.rig.source.colors.iter().filter(|color| !unseen.contains(&color.1.rgb));
        seen.map(|(name, color)| (color.rgb, name.clone())).collect()
    }
}
