//! Rigs: bones, the shapes and hurtboxes on them, colours and animations.
//!
//! A [`RigSource`] is what a package stores, and may build on a rig of the library. Linking turns
//! it into a [`Rig`], which stands alone and is shared by every entity that wears it.
//!
//! `source` has the stored types, and `verify` checks them. `animation` samples keyframes, from
//! which `pose` places the bones and `appearance` colours them. A *look* is one of a bone's
//! alternative drawings.

mod animation;
mod appearance;
mod pose;
mod source;
pub(crate) mod verify;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;

use crate::{Program, Symbol, well_known};
use appearance::decode_name;

pub use animation::Animation;
pub(crate) use animation::{Subanimation, Track};
pub use appearance::{Appearance, BoneAppearance};
pub use pose::{Pose, frame_index};
pub use source::{
    AnimationSource, BoneSource, CelSource, Channel, Color, Ease, Hurtbox, Key, Outline, Paint,
    PaletteSource, Part, RigSource, ShadeRange, SheetColor, SheetLayout, SheetSource, Sprite,
    SubanimationSource, Timing, TrackSource,
};

/// The name of the bone that every rig has, at the entity's feet.
pub const ROOT: &str = "root";

/// The name of the look and of the palette that are shown when no other is asked for.
pub const PLAIN: &str = "plain";

/// In the name of a fitted rig, this follows the name of the rig that it builds on.
const FITTED_TO: &str = " fitted to ";

/// Names the rig that the compiler makes to fit `rig` to the moves that `entity` inherits.
pub fn fitted_name(rig: &str, entity: &str) -> String {
    format!("{rig}{FITTED_TO}{entity}")
}

/// Parses a colour that is written as `#rrggbb`.
pub fn parse_color(text: &str) -> Option<[u8; 3]> {
    let digits = text.strip_prefix('#')?;
    // `from_str_radix` would accept a leading plus sign.
    if digits.len() != 6 || digits.starts_with('+') {
        return None;
    }
    let [_, rgb @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(rgb)
}

/// A linked rig, with everything that it inherits resolved. Each inherited colour and animation has
/// the same index as in the base rig.
#[derive(Clone, Debug)]
pub struct Rig {
    pub name: String,
    /// The unit that declares the rig: 0 for the library, and then each linked package (compiled
    /// moveset).
    pub unit: usize,
    /// The root comes first, and each parent comes before its children.
    pub bones: Vec<Bone>,
    pub colors: Vec<(String, Color)>,
    pub palettes: BTreeMap<String, Arc<PaletteSource>>,
    pub animations: Vec<Arc<Animation>>,
}

/// A bone of a linked rig.
#[derive(Clone, Debug)]
pub struct Bone {
    pub name: Symbol,
    /// An index into [`Rig::bones`]. The root is its own parent.
    pub parent: usize,
    /// The position of the bone's joint at rest, in its parent's space.
    pub rest_position: Vec2,
    /// The bone's rotation at rest, in degrees counter-clockwise.
    pub rest_angle: f32,
    /// For a slice of a sprite, the offset from `rest_position` on each of the parent's frames.
    pub(crate) frame_offsets: Arc<[Vec2]>,
    /// The parts that are drawn in every look.
    pub(crate) parts: Arc<[Part]>,
    /// The further parts of each look. The key `None` is the plain look.
    pub(crate) looks: BTreeMap<Option<Symbol>, Arc<[Part]>>,
    /// The hurtboxes that the bone has in every look.
    pub(crate) hurtboxes: Vec<Hurtbox>,
    /// The further hurtboxes on each frame of a look's sprite. The key `None` is the plain look.
    pub(crate) cel_hurtboxes: BTreeMap<Option<Symbol>, Arc<[Vec<Hurtbox>]>>,
}

impl Bone {
    /// Makes an empty bone whose parent is the root.
    pub(crate) fn new(name: Symbol) -> Bone {
        Bone {
            name,
            parent: 0,
            rest_position: Vec2::ZERO,
            rest_angle: 0.0,
            frame_offsets: Arc::default(),
            parts: Arc::default(),
            looks: BTreeMap::new(),
            hurtboxes: Vec::new(),
            cel_hurtboxes: BTreeMap::new(),
        }
    }

    /// Lists the parts that are drawn in the plain look and the plain costume.
    pub fn plain_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().chain(self.looks.get(&None).into_iter().flat_map(|parts| parts.iter()))
    }

    /// Lists the parts that are drawn in a look. A look that the bone lacks counts as the plain look.
    ///
    /// `costume` is a costume's full name, such as `costume_gold`. The bone's look of that name then
    /// replaces its own parts, and its look `costume_gold_angry` replaces the look `angry`.
    pub fn parts(
        &self,
        program: &Program,
        look: Option<Symbol>,
        costume: Option<&str>,
    ) -> impl Iterator<Item = &Part> {
        let look = look.filter(|&name| self.looks.contains_key(&Some(name)));
        let look_name = look.map_or(PLAIN, |name| program.name(name));
        let mut own_parts: &[Part] = &self.parts;
        let mut look_parts: &[Part] = self.looks.get(&look).map_or(&[], |parts| parts);
        for (name, parts) in &self.looks {
            let (Some(name), Some(costume)) = (name, costume) else { continue };
            let Some(suffix) = program.name(*name).strip_prefix(costume) else { continue };
            if suffix.is_empty() {
                own_parts = parts;
            } else if suffix.strip_prefix('_') == Some(look_name) {
                look_parts = parts;
            }
        }
        own_parts.iter().chain(look_parts)
    }
}

impl Rig {
    /// Makes a rig with nothing but a root bone.
    pub(crate) fn root_only(root: Symbol) -> Rig {
        Rig {
            name: String::new(),
            unit: 0,
            bones: vec![Bone::new(root)],
            colors: Vec::new(),
            palettes: BTreeMap::new(),
            animations: Vec::new(),
        }
    }

    /// Returns the rig's name in the source. For a [fitted](fitted_name) rig, that is the name of the
    /// rig that it builds on.
    pub fn source_name(&self) -> &str {
        self.name.split_once(FITTED_TO).map_or(&self.name, |(base_name, _)| base_name)
    }

    /// Lists a bone's hurtboxes, in its own space, on a frame of an animation or else at rest.
    pub fn hurtboxes(
        &self,
        bone_index: usize,
        animation: Option<&Animation>,
        frame: f32,
    ) -> impl Iterator<Item = &Hurtbox> + use<'_> {
        let bone = &self.bones[bone_index];
        let mut on_cel: &[Hurtbox] = &[];
        if !bone.cel_hurtboxes.is_empty() {
            let sample = |channel: Channel| match animation {
                Some(animation) => animation.sample_channel(self, bone_index, channel, frame),
                None => channel.rest_value(),
            };
            if let Some(cels) = bone.cel_hurtboxes.get(&decode_name(sample(Channel::Look))) {
                on_cel = &cels[frame_index(sample(Channel::Frame).x, cels.len())];
            }
        }
        bone.hurtboxes.iter().chain(on_cel)
    }

    /// Whether any hurtbox depends on which of a sprite's frames is shown.
    pub fn has_cel_hurtboxes(&self) -> bool {
        self.bones.iter().any(|bone| !bone.cel_hurtboxes.is_empty())
    }

    /// Returns a bound on how many hurtboxes the rig has on any one frame.
    pub(crate) fn most_hurtboxes(&self) -> usize {
        let most_on_bone = |bone: &Bone| {
            let cels = bone.cel_hurtboxes.values().flat_map(|cels| cels.iter());
            bone.hurtboxes.len() + cels.map(Vec::len).max().unwrap_or(0)
        };
        self.bones.iter().map(most_on_bone).sum()
    }

    /// Whether the rig can be hit in its rest pose.
    pub fn has_hurtboxes(&self) -> bool {
        (0..self.bones.len()).any(|bone| self.hurtboxes(bone, None, 1.0).next().is_some())
    }

    /// Lists the palettes that are costumes, in order of name. Each name is in full, such as
    /// `costume_gold`.
    pub fn costumes(&self) -> impl Iterator<Item = &str> {
        let names = self.palettes.keys().map(String::as_str);
        names.filter(|name| name.starts_with(well_known::COSTUME_PREFIX))
    }

    pub fn bone_index(&self, name: Symbol) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name == name)
    }

    pub fn color_index(&self, name: &str) -> Option<usize> {
        self.colors.iter().position(|(color_name, _)| color_name == name)
    }

    pub fn animation_index(&self, name: &str) -> Option<usize> {
        self.animations.iter().position(|animation| animation.name == name)
    }

    /// Takes a mask with a bit for each of some bones, and adds the bits of all their descendants.
    pub fn with_descendants(&self, mut bone_mask: u64) -> u64 {
        // Parents come before their children, so one sweep reaches every descendant.
        for (index, bone) in self.bones.iter().enumerate() {
            let parent_bit = bone_mask >> bone.parent & 1;
            bone_mask |= parent_bit << index;
        }
        bone_mask
    }
}
