//! Sprites, with the bones and the animations that an Aseprite file brings.

use std::collections::BTreeSet;

use glam::{Vec2, Vec4, vec2};
use passframe_media::{Sheet, Tag};
use passframe_runtime::TICKS_PER_SECOND;
use passframe_runtime::rig::*;

use super::Builder;
use super::parameters;
use super::settings::Settings;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;
use crate::syntax::ast::{Name, Node};
use crate::{limits, media};

/// What a sprite adds to the bone that it is on, once that is declared.
pub(super) struct Extras {
    span: Span,
    pub(super) look: Option<String>,
    tags: Vec<Tag>,
    /// Each slice's place on every frame, in the bone's space.
    slices: Vec<(String, Vec<Vec2>)>,
}

/// `Run Fast` is `run_fast`, as a rig would name it.
fn tidy(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

impl Builder<'_> {
    pub(super) fn sprite(&mut self, node: &Node) -> Option<Part> {
        let mut settings = Settings::new(self.context, node, parameters::SPRITE);
        let (file, origin) = (settings.text("file"), settings.point("origin"));
        let cell = settings.pair("cell").map(|cell| cell.as_uvec2());
        let (scale, smooth) = (settings.size("scale").unwrap_or(1.0), settings.switch("smooth"));
        let (layer, additive) = (settings.layer().unwrap_or(0), settings.is_additive());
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
        if self.context.shelf.media.sheets.len() == limits::MEMBERS {
            let things = "sprites in one moveset";
            self.context.report(Diagnostic::too_many(span, limits::MEMBERS, things));
        }
        let sheets = &mut self.context.shelf.media.sheets;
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
            .map(|slice| (tidy(&slice.name), slice.points.iter().map(place).collect()));
        self.extras.push(Extras { span, look: None, slices: slices.collect(), tags: sheet.tags });
        let outline = Outline::Sprite(Box::new(sprite));
        Some(Part { outline, paint, layer, inked: false, shaded: false, additive })
    }

    /// Only the colours that this rig declares itself count: an inherited one, such as a white
    /// shirt, would take over pixels that were never meant for it.
    fn colors_in(&self, sheet: &Sheet) -> Vec<([u8; 3], String)> {
        let mut unseen: BTreeSet<_> =
            self.rig.source.colors.iter().map(|color| color.1.rgb).collect();
        for &[red, green, blue, _] in sheet.frames.iter().flat_map(|frame| &frame.pixels) {
            unseen.remove(&[red, green, blue]);
        }
        let seen = self.rig.source.colors.iter().filter(|color| !unseen.contains(&color.1.rgb));
        seen.map(|(name, color)| (color.rgb, name.clone())).collect()
    }

    /// Makes a bone of each slice and an animation of each tag, for the sprites of one bone.
    pub(super) fn add_extras(&mut self, bone: usize) {
        for Extras { span, look, tags, slices } in std::mem::take(&mut self.extras) {
            for (text, follows) in slices.into_iter().filter(|slice| !slice.0.is_empty()) {
                let parent = Name { text: self.rig.bones[bone].name.clone(), span };
                let (at, angle) = (Some(Vec2::ZERO), Some(0.0));
                let source = BoneSource { at, angle, follows, ..BoneSource::default() };
                self.add_bone(&Name { text, span }, Some(&parent), source);
            }
            tags.iter().for_each(|tag| self.add_tag(bone, look.as_deref(), tag, span));
        }
    }

    /// Sprites that have a tag of the same name share one animation.
    fn add_tag(&mut self, bone: usize, look: Option<&str>, tag: &Tag, span: Span) {
        let (name, bone) = (tidy(&tag.name), &self.rig.bones[bone].name);
        let key =
            |frame, value: usize| Key { frame, value: Vec4::X * value as f32, ease: Ease::Snap };
        let ticks = |milliseconds: u64| (milliseconds * u64::from(TICKS_PER_SECOND) + 500) / 1000;
        let (mut keys, mut elapsed) = (Vec::new(), 0);
        for &(index, milliseconds) in &tag.steps {
            let start = ticks(elapsed);
            elapsed += u64::from(milliseconds);
            // A step that falls between two ticks is never seen.
            if keys.is_empty() && start == 0 || ticks(elapsed) > start {
                keys.pop_if(|last: &mut Key| u64::from(last.frame) == start + 1);
                keys.push(key(start as u32 + 1, index + 1));
            }
        }
        if ticks(elapsed) > limits::FRAMES.into() {
            let message =
                format!("the tag `{}` lasts more than {} frames", tag.name, limits::FRAMES);
            return self.context.report(Diagnostic::new(Code::BadFile, span, message));
        }

        let animation =
            self.tagged.entry(name.clone()).or_insert(AnimationSource { name, ..<_>::default() });
        animation.frames = animation.frames.max(ticks(elapsed) as u32).max(1);
        animation.looping = tag.looping;
        animation.tracks.retain(|track| track.bone != *bone);
        animation.tracks.push(TrackSource { bone: bone.clone(), channel: Channel::Frame, keys });
        if let Some(look) = look {
            let keys = vec![key(1, super::animations::number_of(&mut animation.names, look))];
            animation.tracks.push(TrackSource { bone: bone.clone(), channel: Channel::Look, keys });
        }
        self.rig.animations.insert(animation.name.clone(), animation.frames);
    }
}
