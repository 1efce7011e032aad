//! Rigs: bones, the shapes and hurtboxes on them, and animations.
//!
//! A [`RigSource`] is what a package stores, and may build on a rig of the library. Linking turns
//! it into a [`Rig`], which stands alone and is shared by every entity that wears it.

mod pose;
mod source;

use std::sync::Arc;

use glam::Vec2;

use crate::Symbol;

pub use pose::Pose;
pub(crate) use source::verify;
pub use source::{
    AnimationSource, BoneSource, Channel, Ease, Hurtbox, Key, Outline, Part, RigSource, TrackSource,
};

/// The bone that every rig has, at the entity's feet.
pub const ROOT: &str = "root";

#[derive(Clone, Debug)]
pub struct Rig {
    /// The root comes first, and each parent before its children.
    pub bones: Vec<Bone>,
    /// Those that it inherits are shared with its base.
    pub animations: Vec<Arc<Animation>>,
}

#[derive(Clone, Debug)]
pub struct Bone {
    pub name: Symbol,
    /// An index into [`Rig::bones`]. The root is its own parent.
    pub parent: usize,
    /// Its joint at rest, in its parent's space.
    pub at: Vec2,
    /// Its turn at rest, in degrees counter-clockwise.
    pub angle: f32,
    pub parts: Vec<Part>,
    pub hurtboxes: Vec<Hurtbox>,
}

#[derive(Clone, Debug)]
pub struct Animation {
    pub name: String,
    pub frames: u32,
    pub looping: bool,
    pub tracks: Vec<Track>,
}

#[derive(Clone, Debug)]
pub struct Track {
    pub bone: usize,
    pub channel: Channel,
    /// Never empty, and in order of frame.
    pub keys: Vec<Key>,
}

impl Bone {
    /// An empty bone on the root.
    pub(crate) fn new(name: Symbol) -> Bone {
        let (parts, hurtboxes) = Default::default();
        Bone { name, parent: 0, at: Vec2::ZERO, angle: 0.0, parts, hurtboxes }
    }
}

impl Rig {
    /// A rig with nothing but its root.
    pub(crate) fn bare(root: Symbol) -> Rig {
        Rig { bones: vec![Bone::new(root)], animations: Vec::new() }
    }

    pub fn bone(&self, name: Symbol) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name == name)
    }

    pub fn animation(&self, name: &str) -> Option<usize> {
        self.animations.iter().position(|animation| animation.name == name)
    }
}
