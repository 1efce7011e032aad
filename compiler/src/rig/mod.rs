//! Compiling `rig` and `particle` declarations into what a package, the compiled moveset, stores.
//! A rig is a skeleton with its art and animations, and a particle is a visual effect.
//!
//! Both are written as trees of [`RigNode`](crate::syntax::ast::RigNode)s. A `RigBuilder` reads one
//! declaration.
//!
//! - `declare` and `particles` are the entry points, and `builder` has the `RigBuilder`.
//! - `colors`, `bones`, `shapes`, `sprites`, `sprite_folder`, `poses`, `animations`, `subanimations`
//!   and `fallbacks` each give it the methods for one kind of node.
//! - `parameters` lists each node's parameters, and `settings` reads its arguments.
//! - `aseprite` imports the animations and points that a sprite's file names, and `cels` times and
//!   checks the frames of sprites.
//! - `mentions` records what each name refers to.
//! - `fit` adapts a rig to the moves that its wearer inherits.

mod animations;
mod aseprite;
mod bones;
mod builder;
mod cels;
mod colors;
mod declare;
mod fallbacks;
mod fit;
mod mentions;
pub mod parameters;
mod particles;
mod poses;
mod settings;
mod shapes;
mod sprite_folder;
mod sprites;
mod subanimations;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Vec2, Vec4};
use passframe_runtime::bytecode::Home;
use passframe_runtime::rig::{AnimationSource, Ease, Key, PLAIN, ROOT, RigSource};

pub use animations::EASES;
pub(crate) use cels::check_cels;
pub(crate) use declare::declare_rigs;
pub(crate) use fit::fit_to_moves;
pub(crate) use particles::declare_particles;

use crate::model::{AssetKind, DeclarationSpans, Entity, Id, Model, NameMap};
use crate::source::Span;
use crate::syntax::ast::Name;
use bones::Bone;
use cels::CelUse;
use fallbacks::Fallback;
use poses::Pose;
use sprite_folder::SpriteAnimation;

/// The index of the root among any rig's bones.
const ROOT_INDEX: usize = 0;

/// A rig as the compiler knows it. Every field but `source` includes what the rig inherits.
#[derive(Clone, Debug)]
pub(crate) struct Rig {
    pub(crate) name: Name,
    base: Option<Id<Rig>>,
    /// Whether the compiler generated this rig, to fit its base to an entity's inherited moves.
    pub(crate) is_fitted: bool,
    /// Whether an error, such as a missing base or sprite, may have lost some of the rig's
    /// contents. If so, names that the rig lacks are not reported.
    pub(crate) is_incomplete: bool,
    /// The length of each animation, in frames.
    pub(crate) animation_lengths: NameMap<u32>,
    /// The names of the animations that loop.
    pub(crate) looping_animations: BTreeSet<String>,
    /// What the package stores, which is only what this rig adds to its base or changes.
    pub(crate) source: RigSource,
    /// The bones, with each parent before its children.
    bones: Vec<Bone>,
    colors: BTreeSet<String>,
    pub(crate) palettes: BTreeSet<String>,
    poses: NameMap<Pose>,
    /// For each animation, the other animations that it plays as subanimations.
    nested_animations: NameMap<Vec<Name>>,
    /// For each animation, the `frame:` settings in its keys, which each pick a sprite's frame.
    cel_uses: NameMap<Arc<[CelUse]>>,
    /// The animations that `sprites` blocks have made.
    pub(crate) sprite_animations: NameMap<SpriteAnimation>,
    /// The one of those whose first cel is the rest pose.
    resting_sprite_animation: Option<String>,
    /// What another rig shows in place of each of this one's animations, if it lacks that.
    fallbacks: NameMap<Arc<Fallback>>,
    /// Where the source declares each bone, colour, palette, pose and animation.
    pub(crate) declarations: BTreeMap<(AssetKind, String), DeclarationSpans>,
    /// The last `hurtbox` that was read, for diagnostics about the hurtboxes as a whole.
    pub(crate) last_hurtbox: Option<Span>,
}

impl Rig {
    /// Makes a rig that has only a root bone.
    fn new(name: Name) -> Rig {
        Rig {
            name,
            base: None,
            is_fitted: false,
            is_incomplete: false,
            animation_lengths: NameMap::new(),
            looping_animations: BTreeSet::new(),
            source: RigSource::default(),
            bones: vec![Bone::new(ROOT)],
            colors: BTreeSet::new(),
            palettes: BTreeSet::new(),
            poses: NameMap::new(),
            nested_animations: NameMap::new(),
            cel_uses: NameMap::new(),
            sprite_animations: NameMap::new(),
            resting_sprite_animation: None,
            fallbacks: NameMap::new(),
            declarations: BTreeMap::new(),
            last_hurtbox: None,
        }
    }

    /// Makes a nameless placeholder for a rig that could not be found.
    pub(crate) fn unknown(span: Span) -> Rig {
        Rig { is_incomplete: true, ..Rig::new(Name { text: String::new(), span }) }
    }

    /// Lists the names of the bones, in order of index.
    pub(crate) fn bone_names(&self) -> impl Iterator<Item = &str> {
        self.bones.iter().map(|bone| bone.name.as_str())
    }

    fn bone_index(&self, name: &str) -> Option<usize> {
        self.bone_names().position(|bone| bone == name)
    }

    /// Records which of this rig's own animations loop. The set starts as a copy of the base rig's,
    /// so an animation that replaces a looping one may have to be taken out of it.
    fn update_looping_animations(&mut self) {
        for AnimationSource { name, looping, .. } in &self.source.animations {
            if *looping {
                self.looping_animations.insert(name.clone());
            } else {
                self.looping_animations.remove(name);
            }
        }
    }

    fn has_sprites(&self) -> bool {
        self.bones.iter().any(|bone| bone.cel_count(None) > 0)
    }

    fn has_bone(&self, name: &str) -> bool {
        self.bone_index(name).is_some()
    }

    /// Lists the rig's names for one kind of asset.
    fn asset_names(&self, kind: AssetKind) -> Vec<&str> {
        match kind {
            AssetKind::Bone => self.bone_names().collect(),
            AssetKind::Color => self.colors.iter().map(String::as_str).collect(),
            AssetKind::Palette => self.palettes.iter().map(String::as_str).chain([PLAIN]).collect(),
            AssetKind::Pose => self.poses.keys().map(String::as_str).collect(),
            AssetKind::Animation => self.animation_lengths.keys().map(String::as_str).collect(),
            AssetKind::Particle | AssetKind::Sound | AssetKind::Grade => Vec::new(),
        }
    }
}

impl Model {
    /// Returns the rig that the source gives an entity, as it was before any fitting.
    pub(crate) fn unfitted_rig(&self, entity: Id<Entity>) -> Option<Id<Rig>> {
        self.rig_inheritance_chain(self[entity].rig?).find(|&rig| !self[rig].is_fitted)
    }

    /// Lists a rig and then each of its bases.
    fn rig_inheritance_chain(&self, rig: Id<Rig>) -> impl Iterator<Item = Id<Rig>> {
        std::iter::successors(Some(rig), |&rig| self[rig].base)
    }

    /// Returns how a package names a rig as the base of another.
    fn rig_reference(&self, rig: Id<Rig>) -> (Home, String) {
        let name = &self[rig].name;
        let home = if self.is_in_moveset(name.span) { Home::Own } else { Home::Library };
        (home, name.text.clone())
    }
}

/// Encodes one number as a key's value, which holds it in `x`.
fn scalar_value(number: f32) -> Vec4 {
    Vec4::X * number
}

/// Encodes two numbers as a key's value, which holds them in `x` and `y`.
fn vec2_value(pair: Vec2) -> Vec4 {
    Vec4::from((pair, Vec2::ZERO))
}

/// Makes a key that jumps to a number on its frame, with no easing.
fn snap_key(frame: u32, number: f32) -> Key {
    Key { frame, value: scalar_value(number), ease: Ease::Snap }
}
