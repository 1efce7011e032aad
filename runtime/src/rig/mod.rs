//! Rigs: bones, the shapes and hurtboxes on them, colours and animations.
//!
//! A [`RigSource`] is what a package stores, and may build on a rig of the library. Linking turns
//! it into a [`Rig`], which stands alone and is shared by every entity that wears it.

mod animation;
mod appearance;
mod pose;
mod source;
pub(crate) mod verify;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;

use crate::Symbol;

pub use animation::Animation;
pub(crate) use animation::{Subanimation, Track};
pub use appearance::{Appearance, BoneAppearance};
pub use pose::{Pose, frame_index};
pub use source::*;

/// The bone that every rig has, at the entity's feet.
pub const ROOT: &str = "root";

/// The look and the palette that are shown when no other is asked for.
pub const PLAIN: &str = "plain";

/// In the name of a fitted rig, this follows the name of the rig that it builds on.
const FITTED_TO: &str = " fitted to ";

/// The name of the rig that the compiler makes to fit `rig` to the moves that `entity` inherits.
pub fn fitted_name(rig: &str, entity: &str) -> String {
    format!("{rig}{FITTED_TO}{entity}")
}

/// Reads `#rrggbb`.
pub fn parse_color(text: &str) -> Option<[u8; 3]> {
    let digits = text.strip_prefix('#').filter(|rest| rest.len() == 6 && !rest.starts_with('+'))?;
    let [_, rgb @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(rgb)
}

#[derive(Clone, Debug)]
pub struct Rig {
    pub name: String,
    /// The package that declares it: 0 is the library.
    pub unit: usize,
    /// The root comes first, and each parent before its children.
    pub bones: Vec<Bone>,
    /// An heir keeps its base's in the same places. So it does with the animations.
    pub colors: Vec<(String, Color)>,
    pub palettes: BTreeMap<String, Arc<PaletteSource>>,
    pub animations: Vec<Arc<Animation>>,
}

#[derive(Clone, Debug)]
pub struct Bone {
    pub name: Symbol,
    /// An index into [`Rig::bones`]. The root is its own parent.
    pub parent: usize,
    /// Its joint at rest, in its parent's space.
    pub rest_position: Vec2,
    /// Its turn at rest, in degrees counter-clockwise.
    pub rest_angle: f32,
    pub(crate) frame_offsets: Arc<[Vec2]>,
    pub(crate) parts: Arc<[Part]>,
    /// `None` is the plain one.
    pub(crate) looks: BTreeMap<Option<Symbol>, Arc<[Part]>>,
    pub hurtboxes: Vec<Hurtbox>,
}

impl Bone {
    /// An empty bone on the root.
    pub(crate) fn new(name: Symbol) -> Bone {
        let (follows, parts, looks, hurtboxes) = Default::default();
        Bone {
            name,
            parent: 0,
            rest_position: Vec2::ZERO,
            rest_angle: 0.0,
            frame_offsets: follows,
            parts,
            looks,
            hurtboxes,
        }
    }

    /// What is drawn in a look. One that it lacks is the plain one.
    pub fn parts(&self, look: Option<Symbol>) -> impl Iterator<Item = &Part> {
        let look = self.looks.get(&look).or_else(|| self.looks.get(&None));
        self.parts.iter().chain(look.into_iter().flat_map(|parts| &**parts))
    }
}

impl Rig {
    /// A rig with nothing but its root.
    pub(crate) fn root_only(root: Symbol) -> Rig {
        let (name, unit, colors, palettes, animations) = Default::default();
        Rig { name, unit, bones: vec![Bone::new(root)], colors, palettes, animations }
    }

    /// The rig's name in the source. A [fitted](fitted_name) rig has that of the rig that it builds on.
    pub fn source_name(&self) -> &str {
        self.name.split_once(FITTED_TO).map_or(&self.name, |(written, _)| written)
    }

    pub fn bone_index(&self, name: Symbol) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name == name)
    }

    pub fn color_index(&self, name: &str) -> Option<usize> {
        self.colors.iter().position(|color| color.0 == name)
    }

    pub fn animation_index(&self, name: &str) -> Option<usize> {
        self.animations.iter().position(|animation| animation.name == name)
    }

    /// To a bit for each of some bones, adds one for each that hangs from them.
    pub fn with_descendants(&self, bones: u64) -> u64 {
        let all = self.bones.iter().enumerate();
        all.fold(bones, |limbs, (index, bone)| limbs | (limbs >> bone.parent & 1) << index)
    }
}
