//! The channels that only change how a rig is drawn. Nothing in play reads them.

use glam::{Vec4, Vec4Swizzles};

use super::{Animation, Channel, Rig};
use crate::Symbol;

#[derive(Clone, Debug)]
pub struct Appearance {
    /// In the order of [`Rig::bones`].
    pub bones: Vec<BoneAppearance>,
    /// Two palettes, and the share of the way from the first to the second. `None` is the plain one.
    pub palettes: ([Option<Symbol>; 2], f32),
    /// By how many places the cycling colours have moved.
    pub cycle: f32,
}

/// With what it takes from the bones that it hangs from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoneAppearance {
    /// Red, green, blue and alpha. A hidden bone has no alpha.
    pub tint: Vec4,
    pub layer: i32,
    /// From 1.
    pub frame: f32,
    pub look: Option<Symbol>,
}

/// A key holds a symbol plus 1, which leaves 0 for `plain`.
fn symbol(value: Vec4) -> Option<Symbol> {
    (value.x as u32).checked_sub(1).map(Symbol)
}

impl Appearance {
    pub fn new(rig: &Rig, animation: Option<&Animation>, frame: f32) -> Appearance {
        use Channel::*;
        const CHANNELS: [Channel; 7] = [Frame, Tint, Alpha, Visible, Layer, Look, Cycle];
        let mut values = vec![CHANNELS.map(Channel::rest_value); rig.bones.len()];
        let mut palettes = ([None; 2], 0.0);
        if let Some(animation) = animation {
            animation.play(rig, frame, &mut |sample| {
                if let Some(place) = CHANNELS.iter().position(|&channel| channel == sample.channel)
                {
                    values[sample.bone][place] = sample.over(values[sample.bone][place]);
                } else if sample.channel == Palette && sample.weight >= 0.5 {
                    palettes = ([sample.keys.from, sample.keys.to].map(symbol), sample.keys.share);
                }
            });
        }
        let mut bones: Vec<BoneAppearance> = Vec::new();
        for (bone, &[frame, tint, alpha, visible, layer, look, _]) in rig.bones.iter().zip(&values)
        {
            let parent = bones.get(bone.parent).map_or((Vec4::ONE, 0), |up| (up.tint, up.layer));
            let tint =
                tint.xyz().extend(alpha.x * visible.x).clamp(Vec4::ZERO, Vec4::ONE) * parent.0;
            let (layer, look) = (layer.x as i32 + parent.1, symbol(look));
            bones.push(BoneAppearance { tint, layer, frame: frame.x, look });
        }
        Appearance { bones, palettes, cycle: values[0][CHANNELS.len() - 1].x }
    }
}
