//! A point on a bone, which particles and trails can follow.

use glam::Vec2;
use passframe_runtime::{EntityView, Symbol};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct BoneAnchor {
    pub(super) bone: Symbol,
    /// The point in the bone's own space.
    pub(super) offset: Vec2,
}

impl BoneAnchor {
    /// Returns the anchor's position on the stage, in the entity's current pose.
    pub(super) fn position(self, entity: EntityView) -> Vec2 {
        self.position_on_frame(entity, entity.fractional_frame())
    }

    /// Returns the anchor's position on the stage, in the pose of a frame of the animation that the
    /// entity is playing. A bone that the entity lacks counts as the root, which is bone 0.
    pub(super) fn position_on_frame(self, entity: EntityView, frame: f32) -> Vec2 {
        let bone_index = entity.rig().bone_index(self.bone).unwrap_or(0);
        entity.pose_at(frame).bone(bone_index).transform_point2(self.offset)
    }
}
