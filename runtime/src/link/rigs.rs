//! Laying a rig over the one that it builds on.

use std::sync::Arc;

use super::names::{Names, Symbols};
use super::{Linked, ROOT_BONE, UnitId, at_most, require};
use crate::limits;
use crate::rig::*;

pub(super) fn link(
    names: &Names,
    unit: UnitId,
    source: &RigSource,
    linked: &[Rig],
    symbols: &mut Symbols,
) -> Linked<Rig> {
    let mut rig = match &source.base {
        Some((home, name)) => linked[names.rig(unit, *home, name)?].clone(),
        None => Rig::root_only(ROOT_BONE),
    };
    (rig.name, rig.unit) = (source.name.clone(), unit);
    for color in &source.colors {
        match rig.color_index(&color.0) {
            Some(index) => rig.colors[index] = color.clone(),
            None => rig.colors.push(color.clone()),
        }
    }
    rig.palettes.extend(source.palettes.iter().map(|p| (p.name.clone(), Arc::new(p.clone()))));
    at_most(rig.colors.len().max(rig.palettes.len()), limits::COLORS, "colours or palettes")?;
    for bone in &source.bones {
        add_bone(&mut rig, bone, unit, symbols)?;
    }
    add_animations(&mut rig, &source.animations, symbols)?;
    Ok(rig)
}

fn find_bone(rig: &Rig, name: &str, symbols: &mut Symbols) -> Linked<usize> {
    rig.bone_index(symbols.intern(name)).ok_or_else(|| format!("it has no bone `{name}`"))
}

fn add_bone(rig: &mut Rig, source: &BoneSource, unit: UnitId, symbols: &mut Symbols) -> Linked {
    let name = symbols.intern(&source.name);
    let index = rig.bone_index(name).unwrap_or_else(|| {
        rig.bones.push(Bone::new(name));
        rig.bones.len() - 1
    });
    at_most(rig.bones.len(), limits::BONES, "bones")?;
    let parent = source.parent.as_ref().map(|name| find_bone(rig, name, symbols)).transpose()?;
    require(parent.is_none_or(|parent| parent < index), || {
        format!("the bone `{}` comes before its parent", source.name)
    })?;

    let bone = &mut rig.bones[index];
    bone.parent = parent.unwrap_or(bone.parent);
    bone.rest_position = source.at.unwrap_or(bone.rest_position);
    bone.rest_angle = source.angle.unwrap_or(bone.rest_angle);
    if !source.follows.is_empty() {
        bone.frame_offsets = source.follows[..].into();
    }
    if !source.parts.is_empty() {
        bone.parts = placed(&source.parts, unit);
    }
    for (name, parts) in &source.looks {
        bone.looks.insert((name != PLAIN).then(|| symbols.intern(name)), placed(parts, unit));
    }
    if !source.hurtboxes.is_empty() {
        bone.hurtboxes.clone_from(&source.hurtboxes);
    }
    Ok(())
}

/// Tells each sprite whose files it uses, since an heir may be in another package.
fn placed(parts: &[Part], unit: UnitId) -> Arc<[Part]> {
    let place = |mut part: Part| {
        if let Outline::Sprite(sprite) = &mut part.outline {
            sprite.unit = unit;
        }
        part
    };
    parts.iter().cloned().map(place).collect()
}

fn add_animations(rig: &mut Rig, sources: &[AnimationSource], symbols: &mut Symbols) -> Linked {
    // Each gets its place first, so that one can play another that is written after it.
    let mut places = Vec::new();
    for AnimationSource { name, frames, looping, subanimations: inner, .. } in sources {
        let (frames, looping, subanimations, tracks) = (*frames, *looping, Vec::new(), Vec::new());
        let empty =
            Arc::new(Animation { name: name.clone(), frames, looping, subanimations, tracks });
        let (end, mut inherited) = (rig.animations.len(), None);
        let place = rig.animation_index(name).unwrap_or(end);
        if place == end {
            rig.animations.push(empty);
        } else {
            let old = std::mem::replace(&mut rig.animations[place], empty);
            if inner.iter().any(|inner| inner.animation == *name) {
                rig.animations.push(Arc::new(Animation { name: String::new(), ..(*old).clone() }));
                inherited = Some(end);
            }
        }
        places.push((place, inherited));
        at_most(rig.animations.len(), 2 * limits::MEMBERS, "animations")?;
    }
    for (source, (place, inherited)) in sources.iter().zip(places) {
        let inner = source.subanimations.iter().map(|inner| {
            let found = if inner.animation == source.name {
                inherited
            } else {
                rig.animation_index(&inner.animation)
            };
            let animation =
                found.ok_or_else(|| format!("it has no animation `{}`", inner.animation))?;
            let bits = inner.bones.iter().map(|bone| Ok(1 << find_bone(rig, bone, symbols)?));
            let bones =
                bits.collect::<Linked<Vec<u64>>>()?.into_iter().fold(0, |all, bit| all | bit);
            Ok(Subanimation { animation, bones, timing: inner.timing.clone() })
        });
        let subanimations = inner.collect::<Linked<_>>()?;
        let tracks = source.tracks.iter().map(|each| track(rig, each, &source.names, symbols));
        let tracks = tracks.collect::<Linked<_>>()?;
        let animation = Arc::make_mut(&mut rig.animations[place]);
        (animation.subanimations, animation.tracks) = (subanimations, tracks);
    }
    rig.animations.iter().try_for_each(|animation| {
        let mut room = limits::SUBANIMATIONS;
        require(fits(rig, animation, &mut room), || {
            format!(
                "`{}` has more than {} subanimations in all",
                animation.name,
                limits::SUBANIMATIONS
            )
        })
    })
}

/// Counts nested ones too, so it also finds a circle.
fn fits(rig: &Rig, animation: &Animation, room: &mut usize) -> bool {
    animation.subanimations.iter().all(|inner| {
        room.checked_sub(1).map(|left| *room = left).is_some()
            && fits(rig, &rig.animations[inner.animation], room)
    })
}

fn track(
    rig: &Rig,
    source: &TrackSource,
    names: &[String],
    symbols: &mut Symbols,
) -> Linked<Track> {
    let mut keys = source.keys.clone();
    for key in keys.iter_mut().filter(|_| source.channel.takes_names()) {
        let name = (key.value.x as usize).checked_sub(1).and_then(|index| names.get(index));
        key.value.x = name.map_or(0, |name| symbols.intern(name).0 + 1) as f32;
    }
    Ok(Track { bone: find_bone(rig, &source.bone, symbols)?, channel: source.channel, keys })
}
