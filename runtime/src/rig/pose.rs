//! Where a rig's bones are at a moment of an animation.

use glam::{Affine2, Mat2, Vec2, Vec4, Vec4Swizzles, vec2};

use super::{Animation, Channel, Rig};
use crate::limits::BONES;

/// The transform of each bone, from its own space to the stage's.
#[derive(Clone, Debug)]
pub struct Pose {
    bones: [Affine2; BONES],
}

/// The channels up to this one move bones.
const LAST: Channel = Channel::Frame;

impl Pose {
    /// `placement` puts the entity on the stage. `frame` counts from 1, and may have a fraction.
    pub fn new(rig: &Rig, animation: Option<&Animation>, frame: f32, placement: Affine2) -> Pose {
        let mut values = [[Vec2::ZERO, Vec2::ZERO, Vec2::ONE, Vec2::ZERO, Vec2::ONE]; BONES];
        if let Some(animation) = animation {
            animation.play(rig, frame, &mut |sample| {
                if sample.channel <= LAST {
                    let value = &mut values[sample.bone][sample.channel as usize];
                    *value = sample.over(Vec4::from((*value, Vec2::ZERO))).xy();
                }
            });
        }
        // The root is its own parent, so it starts from `placement`.
        let mut bones = [placement; BONES];
        for (index, bone) in rig.bones.iter().enumerate() {
            let [turn, shift, scale, skew, _] = values[index];
            let shown = frame_index(values[bone.parent][LAST as usize].x, bone.frame_offsets.len());
            let joint = bone.rest_position
                + shift
                + bone.frame_offsets.get(shown).copied().unwrap_or_default();
            let angle = (bone.rest_angle + turn.x).to_radians();
            let mut local = Affine2::from_scale_angle_translation(scale, angle, joint);
            if skew != Vec2::ZERO {
                let lean = |degrees: f32| libm::tanf(degrees.clamp(-85.0, 85.0).to_radians());
                local.matrix2 *= Mat2::from_cols(vec2(1.0, lean(skew.y)), vec2(lean(skew.x), 1.0));
            }
            bones[index] = bones[bone.parent] * local;
        }
        Pose { bones }
    }

    /// `index` is into [`Rig::bones`].
    pub fn bone(&self, index: usize) -> Affine2 {
        self.bones[index]
    }
}

/// Frames count from 1, and go round again past the last.
pub fn frame_index(frame: f32, count: usize) -> usize {
    (frame as i64 - 1).rem_euclid(count.max(1) as i64) as usize
}
