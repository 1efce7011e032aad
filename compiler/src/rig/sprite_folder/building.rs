//! Turning one loaded animation into a look, its hurtboxes, and the keys that play it.

use glam::{Vec2, vec2};
use passframe_runtime::TICKS_PER_SECOND;
use passframe_runtime::rig::{
    AnimationSource, Channel, Ease, Hurtbox, Key, Outline, Paint, Part, Sprite, TrackSource,
};

use super::loading::LoadedAnimation;
use super::measuring::striking_cel;
use super::settings::FolderSettings;
use super::{SPRITE_BONE, is_picture};
use crate::diagnostic::wording::pluralize;
use crate::diagnostic::{Code, Diagnostic};
use crate::editing::{CelLayout, SpriteAnimationLayout};
use crate::limits;
use crate::media::{ChosenCel, SheetUse};
use crate::rig::animations::intern_name;
use crate::rig::builder::RigBuilder;
use crate::rig::colors::WHITE;
use crate::rig::{snap_key, vec2_value};

/// How long a cel of a PNG lasts by default. It is a tenth of a second, as in Aseprite.
const USUAL_TICKS: f32 = 6.0;

/// Fitted hurtboxes are rounded to this many steps in a pixel, so that they are short to write out.
const HURTBOX_STEPS: f32 = 10.0;

/// An animation with its place on the bone.
pub(super) struct PlacedAnimation<'s> {
    pub(super) loaded: LoadedAnimation<'s>,
    pub(super) folder: &'s FolderSettings,
    /// The point of a frame that is at the figure's feet, in pixels from the top left.
    pub(super) origin: Vec2,
}

/// When each cel of an animation is shown.
pub(super) struct CelTiming {
    /// The frame on which each cel starts, and then the one after the animation's last.
    starts: Vec<u32>,
}

impl CelTiming {
    pub(super) fn frames(&self) -> u32 {
        self.starts[self.starts.len() - 1] - 1
    }

    /// Makes a key for each cel that lasts for at least one frame.
    fn keys(&self, value_of_cel: impl Fn(usize) -> glam::Vec4) -> Vec<Key> {
        let mut keys = Vec::new();
        for (index, pair) in self.starts.windows(2).enumerate() {
            if pair[0] < pair[1] {
                keys.push(Key { frame: pair[0], value: value_of_cel(index), ease: Ease::Snap });
            }
        }
        keys
    }
}

impl PlacedAnimation<'_> {
    pub(super) fn name(&self) -> &str {
        &self.loaded.settings.name.text
    }

    fn scale(&self) -> f32 {
        self.loaded.settings.art.scale.or(self.folder.defaults.scale).unwrap_or(1.0)
    }

    /// Returns the origin of the cel at an index, which may differ from the animation's.
    fn cel_origin(&self, index: usize) -> Vec2 {
        let settings = self.loaded.settings.cels.get(&(index + 1));
        settings.and_then(|cel| cel.origin).unwrap_or(self.origin)
    }

    /// Converts a point in the pixels of the cel at an index, where `y` points down, to the bone's space.
    fn to_bone_space(&self, index: usize, point: Vec2) -> Vec2 {
        (point - self.cel_origin(index)) * vec2(self.scale(), -self.scale())
    }

    /// Whether the source says nothing about the animation's hurtboxes.
    pub(super) fn has_default_hurtboxes(&self) -> bool {
        let LoadedAnimation { settings, art, mask, .. } = &self.loaded;
        let is_silent = [&settings.art, &self.folder.defaults]
            .iter()
            .all(|art| art.hurtbox_count.is_none() && art.hurtboxes.is_empty());
        let has_cel_hurtboxes = settings.cels.values().any(|cel| cel.hurtboxes.is_some());
        is_silent && !has_cel_hurtboxes && mask.is_none() && !art.has_masks
    }

    /// Lists the hurtboxes of each cel. The nearest source of them counts: the cel's own, the
    /// animation's, a mask, the folder's, and last the art.
    pub(super) fn hurtboxes(&self) -> Vec<Vec<Hurtbox>> {
        let LoadedAnimation { settings, art, mask, steps } = &self.loaded;
        let is_fitted = mask.is_some() || art.has_masks || settings.art.hurtbox_count.is_some();
        let mut hurtboxes = Vec::new();
        for index in 0..steps.len() {
            let own = settings.cels.get(&(index + 1)).and_then(|cel| cel.hurtboxes.clone());
            hurtboxes.push(match own {
                Some(own) => own,
                None if is_picture(self.name()) => Vec::new(),
                None if !settings.art.hurtboxes.is_empty() => settings.art.hurtboxes.clone(),
                None if is_fitted || self.folder.defaults.hurtboxes.is_empty() => {
                    self.fitted_hurtboxes(index)
                }
                None => self.folder.defaults.hurtboxes.clone(),
            });
        }
        hurtboxes
    }

    fn fitted_hurtboxes(&self, index: usize) -> Vec<Hurtbox> {
        let LoadedAnimation { art, mask, steps, .. } = &self.loaded;
        let source = mask.as_ref().unwrap_or(art);
        // A mask may be larger than its art, and may have one cel for all of the art's.
        let art_pixels = art.sheet.size.x as f32 / source.sheet.size.x as f32;
        let frame_index = steps[index].frame_index % source.sheet.frames.len();
        let round = |number: f32| (number * HURTBOX_STEPS).round() / HURTBOX_STEPS + 0.0;
        let convert = |point: Vec2| self.to_bone_space(index, point * art_pixels).map(round);
        let capsules = source.hurtboxes(frame_index).iter();
        capsules
            .map(|capsule| Hurtbox {
                from: convert(capsule.from),
                to: convert(capsule.to),
                radius: round(capsule.radius * art_pixels * self.scale()),
            })
            .collect()
    }

    pub(super) fn layout(&self, timing: &CelTiming) -> SpriteAnimationLayout {
        let mut cels = Vec::new();
        for (index, hurtboxes) in self.hurtboxes().into_iter().enumerate() {
            cels.push(CelLayout {
                start: timing.starts[index],
                origin: self.cel_origin(index),
                hurtboxes,
            });
        }
        SpriteAnimationLayout {
            name: self.name().into(),
            folder: self.folder.folder.text.clone(),
            file: self.loaded.art.request.first_path().into(),
            origin: self.origin,
            scale: self.scale(),
            frames: timing.frames(),
            cels,
        }
    }

    /// Returns the frame on which the art seems to strike.
    pub(super) fn strike_frame(&self, timing: &CelTiming) -> Option<u32> {
        let cels: Vec<_> = self.loaded.steps.iter().map(|&step| self.loaded.cel(step)).collect();
        Some(timing.starts[striking_cel(&cels)?].min(timing.frames()))
    }

    /// Lists each slice of an Aseprite file, with its position in the bone's space on each cel.
    pub(super) fn slices(&self) -> Vec<(&str, Vec<Vec2>)> {
        let mut slices = Vec::new();
        for slice in &self.loaded.art.sheet.slices {
            let steps = self.loaded.steps.iter().enumerate();
            let points = steps
                .map(|(index, step)| self.to_bone_space(index, slice.points[step.frame_index]));
            slices.push((slice.name.as_str(), points.collect()));
        }
        slices
    }

    /// Makes the animation that shows the look of its name, and counts through the cels.
    pub(super) fn to_source(&self, timing: &CelTiming, looping: bool) -> AnimationSource {
        let mut names = Vec::new();
        let look_number = intern_name(&mut names, self.name());
        let track = |channel, keys| TrackSource { bone: SPRITE_BONE.into(), channel, keys };
        let cel_keys = timing.keys(|index| crate::rig::scalar_value(index as f32 + 1.0));
        AnimationSource {
            name: self.name().into(),
            frames: timing.frames(),
            looping,
            names,
            subanimations: Vec::new(),
            tracks: vec![
                track(Channel::Frame, cel_keys),
                track(Channel::Look, vec![snap_key(1, look_number as f32)]),
            ],
        }
    }
}

/// Makes the track that takes a slice's bone from where it rests to its place on each cel.
pub(super) fn slice_track(
    bone: &str,
    rest: Vec2,
    points: &[Vec2],
    timing: &CelTiming,
) -> TrackSource {
    let keys = timing.keys(|index| vec2_value(points[index] - rest));
    TrackSource { bone: bone.into(), channel: Channel::Move, keys }
}

impl RigBuilder<'_> {
    /// Makes the sprite that shows an animation's first `cel_count` cels.
    pub(super) fn sprite_part(&mut self, animation: &PlacedAnimation, cel_count: usize) -> Part {
        let LoadedAnimation { settings, art, steps, .. } = &animation.loaded;
        let mut cels = Vec::new();
        for (index, step) in steps.iter().take(cel_count).enumerate() {
            let shift = animation.origin - animation.cel_origin(index);
            cels.push(ChosenCel { index: step.frame_index, shift });
        }
        let sheet = self.add_sheet(SheetUse { loaded: art.clone(), cels }, settings.name.span);
        let FolderSettings { smooth, layer, .. } = *animation.folder;
        // The linker fills in `unit`, which says which package has the sheet.
        let sprite =
            Sprite { unit: 0, sheet, origin: animation.origin, scale: animation.scale(), smooth };
        Part {
            outline: Outline::Sprite(Box::new(sprite)),
            paint: Paint::Fixed(WHITE),
            layer,
            inked: false,
            shaded: false,
            additive: false,
        }
    }

    /// Works out when each cel starts, or reports why that cannot be done.
    pub(super) fn cel_timing(&mut self, animation: &PlacedAnimation) -> Option<CelTiming> {
        let settings = animation.loaded.settings;
        let cel_count = animation.loaded.steps.len();
        for (number, cel) in settings.cels.range(cel_count + 1..) {
            let message = format!(
                "`{}` has {}, so it has no cel {number}",
                animation.name(),
                pluralize(cel_count, "cel")
            );
            self.context.report(Diagnostic::new(Code::OutOfRange, cel.span, message));
        }

        let ticks = self.cel_ticks(animation)?;
        let total: f64 = ticks.iter().sum();
        let is_timed = settings.art.ticks.is_some();
        let frames = match settings.frames {
            Some(frames) => f64::from(frames),
            // Thousands of cels play faster than is usual, so that they fit in one animation.
            None if !is_timed => total.clamp(1.0, f64::from(limits::FRAMES)),
            None => total,
        };
        if total == 0.0 || !(1.0..=f64::from(limits::FRAMES)).contains(&frames.round()) {
            let span = settings.art.ticks.as_ref().map_or(settings.name.span, |&(_, span)| span);
            let message = format!(
                "`{}` must last from 1 to {} frames in all",
                animation.name(),
                limits::FRAMES
            );
            self.context.report(Diagnostic::new(Code::OutOfRange, span, message));
            return None;
        }
        // The running total is rounded, and not each cel, so that fractions add up.
        let mut starts = vec![1];
        let mut elapsed = 0.0;
        for cel_ticks in ticks {
            elapsed += cel_ticks;
            starts.push((elapsed * frames / total).round() as u32 + 1);
        }
        Some(CelTiming { starts })
    }

    /// Returns how long each cel lasts. The animation's `ticks` comes first, then the durations in its
    /// file, and then the folder's `ticks`.
    fn cel_ticks(&mut self, animation: &PlacedAnimation) -> Option<Vec<f64>> {
        let LoadedAnimation { settings, steps, .. } = &animation.loaded;
        let Some((ticks, span)) = &settings.art.ticks else {
            let folder_ticks = animation.folder.defaults.ticks.as_ref().map(|(ticks, _)| ticks[0]);
            let ticks_of = |milliseconds: Option<u16>| match milliseconds {
                Some(milliseconds) => {
                    f64::from(milliseconds.max(1)) * f64::from(TICKS_PER_SECOND) / 1000.0
                }
                None => folder_ticks.unwrap_or(USUAL_TICKS).into(),
            };
            return Some(steps.iter().map(|step| ticks_of(step.milliseconds)).collect());
        };
        if ticks.len() == 1 || ticks.len() == steps.len() {
            return Some(
                ticks.iter().cycle().take(steps.len()).map(|&ticks| ticks.into()).collect(),
            );
        }
        let message = format!(
            "`{}` has {}, but its `ticks` has {}",
            animation.name(),
            pluralize(steps.len(), "cel"),
            pluralize(ticks.len(), "number")
        );
        let hint = "give one number for each cel, or one for all of them";
        self.context.report(Diagnostic::new(Code::BadRig, *span, message).hint(hint));
        None
    }
}
