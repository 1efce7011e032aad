//! Forward kinematics: where a rig's bones are on a frame of an animation.

use glam::{Affine2, Mat2, Vec2, Vec4, Vec4Swizzles, vec2};

use super::{Animation, Channel, Rig};
use crate::limits::BONES;

/// A skew is clamped to this many degrees, since its tangent has no limit near 90.
const MAX_SKEW: f32 = 85.0;

/// One bone's values for the channels that move bones, indexed by [`Channel`]: turn, move, scale, skew
/// and frame. The frame is among them because a slice of a sprite follows its parent's frames.
type PoseChannels = [Vec2; Channel::Frame as usize + 1];

const CHANNELS_AT_REST: PoseChannels = [Vec2::ZERO, Vec2::ZERO, Vec2::ONE, Vec2::ZERO, Vec2::ONE];

/// The transform of each bone, from its own space to the stage's.
#[derive(Clone, Debug)]
pub struct Pose {
    bones: [Affine2; BONES],
}

impl Pose {
    /// Poses a rig on a frame, which counts from 1 and may have a fraction. With no animation, the rig
    /// is at rest. `entity_transform` puts the entity on the stage.
    pub fn new(
        rig: &Rig,
        animation: Option<&Animation>,
        frame: f32,
        entity_transform: Affine2,
    ) -> Pose {
        let mut channels = [CHANNELS_AT_REST; BONES];
        if let Some(animation) = animation {
            animation.sample(rig, frame, &mut |sample| {
                if let Some(value) = channels[sample.bone].get_mut(sample.channel as usize) {
                    *value = sample.blend_over(Vec4::from((*value, Vec2::ZERO))).xy();
                }
            });
        }
        // The root is its own parent, so its parent's transform is `entity_transform`.
        let mut bones = [entity_transform; BONES];
        for (index, bone) in rig.bones.iter().enumerate() {
            let [turn, translation, scale, skew, _] = channels[index];
            let parent_frame = channels[bone.parent][Channel::Frame as usize].x;
            let frame_offset =
                bone.frame_offsets.get(frame_index(parent_frame, bone.frame_offsets.len()));
            let position =
                bone.rest_position + translation + frame_offset.copied().unwrap_or_default();
            let angle = (bone.rest_angle + turn.x).to_radians();
            let mut local = Affine2::from_scale_angle_translation(scale, angle, position);
            if skew != Vec2::ZERO {
                local.matrix2 *= skew_matrix(skew);
            }
            bones[index] = bones[bone.parent] * local;
        }
        Pose { bones }
    }

    /// Returns the transform of the bone at an index into [`Rig::bones`].
    pub fn bone(&self, index: usize) -> Affine2 {
        self.bones[index]
    }
}

/// Converts the value of [`Channel::Skew`] to a shear.
fn skew_matrix(skew: Vec2) -> Mat2 {
    let shear = |degrees: f32| libm::tanf(degrees.clamp(-MAX_SKEW, MAX_SKEW).to_radians());
    Mat2::from_cols(vec2(1.0, shear(skew.y)), vec2(shear(skew.x), 1.0))
}

/// Converts a sprite's frame number to an index below `frame_count`. Frames count from 1, and wrap
/// round after the last.
pub fn frame_index(frame: f32, frame_count: usize) -> usize {
    (frame as i64 - 1).rem_euclid(frame_count.max(1) as i64) as usize
}
