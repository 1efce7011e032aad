//! Links a rig, by laying its bones, colours and animations over those of its base.
//!
//! A *unit* is the library or one compiled moveset, and a *look* is one of a bone's alternative
//! drawings.

use std::sync::Arc;

use super::resolver::Resolver;
use super::symbols::{ROOT_BONE, SymbolTable};
use super::{LinkResult, UnitId, check_limit, require};
use crate::rig::{
    Animation, AnimationSource, Bone, BoneSource, Outline, PLAIN, Part, Rig, RigSource,
    Subanimation, SubanimationSource, Track, TrackSource,
};
use crate::{Symbol, limits};

/// The most animations in a linked rig. Each may also keep the inherited version that it replaces.
const MAX_ANIMATIONS: usize = 2 * limits::MEMBERS;

/// Links a rig, whose base must be among `linked_rigs`.
pub(super) fn link(
    resolver: &Resolver,
    unit: UnitId,
    source: &RigSource,
    linked_rigs: &[Rig],
    symbols: &mut SymbolTable,
) -> LinkResult<Rig> {
    let mut rig = match &source.base {
        Some((home, name)) => linked_rigs[resolver.rig(unit, *home, name)?].clone(),
        None => Rig::root_only(ROOT_BONE),
    };
    rig.name = source.name.clone();
    rig.unit = unit;
    add_colors_and_palettes(&mut rig, source)?;
    for bone in &source.bones {
        add_bone(&mut rig, bone, unit, symbols)?;
    }
    add_animations(&mut rig, &source.animations, symbols)?;
    Ok(rig)
}

fn add_colors_and_palettes(rig: &mut Rig, source: &RigSource) -> LinkResult {
    for (name, color) in &source.colors {
        match rig.color_index(name) {
            Some(index) => rig.colors[index] = (name.clone(), *color),
            None => rig.colors.push((name.clone(), *color)),
        }
    }
    for palette in &source.palettes {
        rig.palettes.insert(palette.name.clone(), Arc::new(palette.clone()));
    }
    check_limit(rig.colors.len().max(rig.palettes.len()), limits::COLORS, "colours or palettes")
}

fn find_bone(rig: &Rig, name: &str, symbols: &mut SymbolTable) -> LinkResult<usize> {
    rig.bone_index(symbols.intern(name)).ok_or_else(|| format!("it has no bone `{name}`"))
}

/// Adds a bone, or changes the inherited bone of that name. Whatever `source` leaves out is kept.
fn add_bone(
    rig: &mut Rig,
    source: &BoneSource,
    unit: UnitId,
    symbols: &mut SymbolTable,
) -> LinkResult {
    let name = symbols.intern(&source.name);
    let index = match rig.bone_index(name) {
        Some(index) => index,
        None => {
            rig.bones.push(Bone::new(name));
            rig.bones.len() - 1
        }
    };
    check_limit(rig.bones.len(), limits::BONES, "bones")?;
    if let Some(parent_name) = &source.parent {
        let parent = find_bone(rig, parent_name, symbols)?;
        require(parent < index, || format!("the bone `{}` comes before its parent", source.name))?;
        rig.bones[index].parent = parent;
    }

    let bone = &mut rig.bones[index];
    bone.rest_position = source.at.unwrap_or(bone.rest_position);
    bone.rest_angle = source.angle.unwrap_or(bone.rest_angle);
    if !source.follows.is_empty() {
        bone.frame_offsets = source.follows.as_slice().into();
    }
    if !source.parts.is_empty() {
        bone.parts = link_parts(&source.parts, unit);
    }
    let mut look_key = |name: &str| (name != PLAIN).then(|| symbols.intern(name));
    for (look_name, parts) in &source.looks {
        let look = look_key(look_name);
        bone.looks.insert(look, link_parts(parts, unit));
        // An inherited look's hurtboxes were made for the art that has just been replaced.
        bone.cel_hurtboxes.remove(&look);
    }
    for (look_name, cels) in &source.cel_hurtboxes {
        bone.cel_hurtboxes.insert(look_key(look_name), cels.as_slice().into());
    }
    if !source.hurtboxes.is_empty() {
        bone.hurtboxes.clone_from(&source.hurtboxes);
    }
    Ok(())
}

/// Copies parts, and marks each sprite with the unit that holds its images. A rig in another
/// package may inherit the sprite.
fn link_parts(parts: &[Part], unit: UnitId) -> Arc<[Part]> {
    let mut parts = parts.to_vec();
    for part in &mut parts {
        if let Outline::Sprite(sprite) = &mut part.outline {
            sprite.unit = unit;
        }
    }
    parts.into()
}

/// The indexes into [`Rig::animations`] that one declared animation uses.
#[derive(Clone, Copy)]
struct AnimationSlot {
    index: usize,
    /// The inherited version, if the animation replaces one and also plays it as a subanimation.
    inherited_index: Option<usize>,
}

fn add_animations(
    rig: &mut Rig,
    sources: &[AnimationSource],
    symbols: &mut SymbolTable,
) -> LinkResult {
    // Every animation gets its slot first, so that one can play another that is written after it.
    let mut slots = Vec::new();
    for source in sources {
        slots.push(declare_animation(rig, source));
        check_limit(rig.animations.len(), MAX_ANIMATIONS, "animations")?;
    }
    for (source, slot) in sources.iter().zip(slots) {
        define_animation(rig, source, slot, symbols)?;
    }
    for animation in &rig.animations {
        let limit = limits::SUBANIMATIONS;
        let mut budget = limit;
        require(subanimations_fit(rig, animation, &mut budget), || {
            format!("`{}` has more than {limit} subanimations in all", animation.name)
        })?;
    }
    Ok(())
}

/// Adds an empty animation, which takes the index of any inherited animation of the same name.
fn declare_animation(rig: &mut Rig, source: &AnimationSource) -> AnimationSlot {
    let empty = Arc::new(Animation {
        name: source.name.clone(),
        frames: source.frames,
        looping: source.looping,
        subanimations: Vec::new(),
        tracks: Vec::new(),
    });
    let next_index = rig.animations.len();
    let Some(index) = rig.animation_index(&source.name) else {
        rig.animations.push(empty);
        return AnimationSlot { index: next_index, inherited_index: None };
    };
    let inherited = std::mem::replace(&mut rig.animations[index], empty);
    let plays_inherited = source.subanimations.iter().any(|inner| inner.animation == source.name);
    if !plays_inherited {
        return AnimationSlot { index, inherited_index: None };
    }
    // The inherited version loses its name, so that only its replacement can play it.
    rig.animations
        .push(Arc::new(Animation { name: String::new(), ..Animation::clone(&inherited) }));
    AnimationSlot { index, inherited_index: Some(next_index) }
}

/// Fills in the subanimations and tracks of a declared animation.
fn define_animation(
    rig: &mut Rig,
    source: &AnimationSource,
    slot: AnimationSlot,
    symbols: &mut SymbolTable,
) -> LinkResult {
    let mut subanimations = Vec::new();
    for inner in &source.subanimations {
        let index = if inner.animation == source.name {
            slot.inherited_index
        } else {
            rig.animation_index(&inner.animation)
        };
        let animation =
            index.ok_or_else(|| format!("it has no animation `{}`", inner.animation))?;
        let bones = bone_mask(rig, inner, symbols)?;
        subanimations.push(Subanimation { animation, bones, timing: inner.timing.clone() });
    }
    let mut tracks = Vec::new();
    for track in &source.tracks {
        tracks.push(link_track(rig, track, &source.names, symbols)?);
    }
    let animation = Arc::make_mut(&mut rig.animations[slot.index]);
    animation.subanimations = subanimations;
    animation.tracks = tracks;
    Ok(())
}

/// Gives a bit for each bone that a subanimation names.
fn bone_mask(rig: &Rig, source: &SubanimationSource, symbols: &mut SymbolTable) -> LinkResult<u64> {
    let mut mask = 0;
    for name in &source.bones {
        mask |= 1 << find_bone(rig, name, symbols)?;
    }
    Ok(mask)
}

/// Takes one from `budget` for each subanimation, nested ones included, and gives false if the
/// budget runs out. That also catches a cycle.
fn subanimations_fit(rig: &Rig, animation: &Animation, budget: &mut usize) -> bool {
    for inner in &animation.subanimations {
        if *budget == 0 {
            return false;
        }
        *budget -= 1;
        if !subanimations_fit(rig, &rig.animations[inner.animation], budget) {
            return false;
        }
    }
    true
}

/// Links a track. If its channel takes names, each key holds an index into `names` plus 1, and that
/// becomes the name's symbol plus 1. In both forms, 0 means `plain`.
fn link_track(
    rig: &Rig,
    source: &TrackSource,
    names: &[String],
    symbols: &mut SymbolTable,
) -> LinkResult<Track> {
    let mut keys = source.keys.clone();
    if source.channel.takes_names() {
        for key in &mut keys {
            let name = (key.value.x as usize).checked_sub(1).and_then(|index| names.get(index));
            key.value.x = match name.map(|name| symbols.intern(name)) {
                Some(Symbol(index)) => (index + 1) as f32,
                None => 0.0,
            };
        }
    }
    Ok(Track { bone: find_bone(rig, &source.bone, symbols)?, channel: source.channel, keys })
}
