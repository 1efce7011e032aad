//! Laying a rig over the one that it builds on.

use std::sync::Arc;

use super::names::{Names, Symbols};
use super::{Linked, ROOT_BONE, UnitId, at_most, require};
use crate::limits;
use crate::rig::{Animation, AnimationSource, Bone, BoneSource, Rig, RigSource, Track};

pub(super) fn link(
    names: &Names,
    unit: UnitId,
    source: &RigSource,
    linked: &[Rig],
    symbols: &mut Symbols,
) -> Linked<Rig> {
    let mut rig = match &source.base {
        Some((home, name)) => linked[names.rig(unit, *home, name)?].clone(),
        None => Rig::bare(ROOT_BONE),
    };
    for bone in &source.bones {
        add_bone(&mut rig, bone, symbols)?;
    }
    for animation in &source.animations {
        let animation = Arc::new(link_animation(&rig, animation, symbols)?);
        match rig.animation(&animation.name) {
            Some(index) => rig.animations[index] = animation,
            None => rig.animations.push(animation),
        }
        at_most(rig.animations.len(), limits::MEMBERS, "animations")?;
    }
    Ok(rig)
}

fn find_bone(rig: &Rig, name: &str, symbols: &mut Symbols) -> Linked<usize> {
    rig.bone(symbols.intern(name)).ok_or_else(|| format!("it has no bone `{name}`"))
}

fn add_bone(rig: &mut Rig, source: &BoneSource, symbols: &mut Symbols) -> Linked {
    let name = symbols.intern(&source.name);
    let index = rig.bone(name).unwrap_or_else(|| {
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
    bone.at = source.at.unwrap_or(bone.at);
    bone.angle = source.angle.unwrap_or(bone.angle);
    if !source.parts.is_empty() {
        bone.parts.clone_from(&source.parts);
    }
    if !source.hurtboxes.is_empty() {
        bone.hurtboxes.clone_from(&source.hurtboxes);
    }
    Ok(())
}

fn link_animation(rig: &Rig, source: &AnimationSource, symbols: &mut Symbols) -> Linked<Animation> {
    let tracks = source.tracks.iter().map(|track| {
        let bone = find_bone(rig, &track.bone, symbols)?;
        Ok(Track { bone, channel: track.channel, keys: track.keys.clone() })
    });
    let AnimationSource { name, frames, looping, .. } = source;
    let tracks = tracks.collect::<Linked<_>>()?;
    Ok(Animation { name: name.clone(), frames: *frames, looping: *looping, tracks })
}
