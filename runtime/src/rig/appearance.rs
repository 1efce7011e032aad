//! The animation channels that change how a rig is drawn. Play reads only the look and the frame,
//! which choose a sprite's hurtboxes.
//!
//! A *look* is one of a bone's alternative drawings. The *plain* look and palette are the defaults.

use glam::{Vec4, Vec4Swizzles};

use super::{Animation, Channel, Rig};
use crate::Symbol;

/// The tints, looks and palettes of a rig on one frame of an animation.
#[derive(Clone, Debug)]
pub struct Appearance {
    /// How each bone is drawn, in the order of [`Rig::bones`].
    pub bones: Vec<BoneAppearance>,
    /// Two palettes, and the fraction of the way from the first to the second. `None` is the plain
    /// palette.
    pub palettes: ([Option<Symbol>; 2], f32),
    /// The number of places by which the palette's cycling colours have moved.
    pub cycle: f32,
}

/// How one bone is drawn. The tint and the layer include what the bone inherits from its ancestors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoneAppearance {
    /// The factors for red, green, blue and alpha. A hidden bone has an alpha of 0.
    pub tint: Vec4,
    pub layer: i32,
    /// The frame of the bone's sprites, counting from 1.
    pub frame: f32,
    /// The look that is drawn, or `None` for the plain look.
    pub look: Option<Symbol>,
}

/// One bone's own values for the channels that affect drawing.
#[derive(Clone, Copy)]
struct DrawChannels {
    frame: Vec4,
    tint: Vec4,
    alpha: Vec4,
    visible: Vec4,
    layer: Vec4,
    look: Vec4,
    cycle: Vec4,
}

impl DrawChannels {
    fn at_rest() -> DrawChannels {
        DrawChannels {
            frame: Channel::Frame.rest_value(),
            tint: Channel::Tint.rest_value(),
            alpha: Channel::Alpha.rest_value(),
            visible: Channel::Visible.rest_value(),
            layer: Channel::Layer.rest_value(),
            look: Channel::Look.rest_value(),
            cycle: Channel::Cycle.rest_value(),
        }
    }

    fn get_mut(&mut self, channel: Channel) -> Option<&mut Vec4> {
        match channel {
            Channel::Frame => Some(&mut self.frame),
            Channel::Tint => Some(&mut self.tint),
            Channel::Alpha => Some(&mut self.alpha),
            Channel::Visible => Some(&mut self.visible),
            Channel::Layer => Some(&mut self.layer),
            Channel::Look => Some(&mut self.look),
            Channel::Cycle => Some(&mut self.cycle),
            Channel::Turn | Channel::Move | Channel::Scale | Channel::Skew | Channel::Palette => {
                None
            }
        }
    }

    /// Combines these values with the appearance of the bone's parent. The root has no parent.
    fn resolve(&self, parent: Option<&BoneAppearance>) -> BoneAppearance {
        let tint =
            self.tint.xyz().extend(self.alpha.x * self.visible.x).clamp(Vec4::ZERO, Vec4::ONE);
        BoneAppearance {
            tint: tint * parent.map_or(Vec4::ONE, |parent| parent.tint),
            layer: self.layer.x as i32 + parent.map_or(0, |parent| parent.layer),
            frame: self.frame.x,
            look: decode_name(self.look),
        }
    }
}

/// Reads the value of a channel that takes names: a symbol plus 1, or 0 for `plain`.
pub(super) fn decode_name(value: Vec4) -> Option<Symbol> {
    (value.x as u32).checked_sub(1).map(Symbol)
}

impl Appearance {
    /// Samples an animation on a frame, which counts from 1. With no animation, the rig is at rest.
    pub fn new(rig: &Rig, animation: Option<&Animation>, frame: f32) -> Appearance {
        let mut channels = vec![DrawChannels::at_rest(); rig.bones.len()];
        let mut palettes = ([None; 2], 0.0);
        if let Some(animation) = animation {
            animation.sample(rig, frame, &mut |sample| {
                if let Some(value) = channels[sample.bone].get_mut(sample.channel) {
                    *value = sample.blend_over(*value);
                } else if sample.channel == Channel::Palette && sample.replaces_discrete_value() {
                    let keys = sample.keys;
                    palettes = ([decode_name(keys.from), decode_name(keys.to)], keys.progress);
                }
            });
        }
        let mut bones = Vec::new();
        for (bone, bone_channels) in rig.bones.iter().zip(&channels) {
            // Parents come first. The root is its own parent and is not yet in `bones`, so it gets
            // `None`.
            bones.push(bone_channels.resolve(bones.get(bone.parent)));
        }
        // The whole rig's `cycle` track is kept on the root, which is bone 0.
        Appearance { bones, palettes, cycle: channels[0].cycle.x }
    }
}
