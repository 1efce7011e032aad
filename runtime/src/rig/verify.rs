//! Checking a package's rigs, which need not be trusted.

use glam::Vec2;

use super::source::*;
use crate::bytecode::verify::{Verdict, label, require};
use crate::limits;

pub(crate) fn numbers(values: impl IntoIterator<Item = f32>) -> Verdict {
    let sane = values.into_iter().all(|value| value.abs() <= limits::RIG_NUMBER);
    require(sane, "a number in a rig is out of range")
}

pub(crate) fn points(values: impl IntoIterator<Item = Vec2>) -> Verdict {
    numbers(values.into_iter().flat_map(|point| point.to_array()))
}

fn labels<'a>(names: impl IntoIterator<Item = &'a String>) -> Verdict {
    names.into_iter().try_for_each(|name| label(name))
}

/// `sheets` is how many the package has.
pub(crate) fn rigs(rigs: &[RigSource], sheets: usize) -> Verdict {
    require(rigs.len() <= limits::ENTITIES, "it has too many rigs")?;
    for rig in rigs {
        labels(rig.base.iter().map(|base| &base.1).chain([&rig.name]))?;
        require(rig.bones.len() <= 2 * limits::BONES, "a rig has too many bones")?;
        require(rig.animations.len() <= limits::MEMBERS, "a rig has too many animations")?;
        require(rig.colors.len().max(rig.palettes.len()) <= limits::COLORS, "too many colours")?;
        labels(rig.colors.iter().map(|color| &color.0))?;
        for PaletteSource { name, colors, cycle } in &rig.palettes {
            require(colors.len().max(cycle.len()) <= limits::COLORS, "too many colours")?;
            labels(colors.iter().map(|color| &color.0).chain(cycle).chain([name]))?;
        }
        rig.bones.iter().try_for_each(|each| bone(each, sheets))?;
        rig.animations.iter().try_for_each(animation)?;
    }
    Ok(())
}

fn bone(bone: &BoneSource, sheets: usize) -> Verdict {
    labels(bone.looks.iter().map(|look| &look.0).chain(&bone.parent).chain([&bone.name]))?;
    points(bone.follows.iter().copied().chain(bone.at)).and(numbers(bone.angle))?;
    require(bone.hurtboxes.len() <= limits::PARTS_PER_BONE, "a bone has too many parts")?;
    require(bone.looks.len() <= limits::LOOKS, "a bone has too many looks")?;
    for Hurtbox { from, to, radius } in &bone.hurtboxes {
        points([*from, *to]).and(numbers([*radius]))?;
    }
    let mut all = bone.looks.iter().map(|look| &look.1).chain([&bone.parts]);
    all.try_for_each(|each| parts(each, sheets))
}

pub(crate) fn parts(parts: &[Part], sheets: usize) -> Verdict {
    require(parts.len() <= limits::PARTS_PER_BONE, "a bone has too many parts")?;
    parts.iter().try_for_each(|part| {
        numbers([part.layer as f32])?;
        if let Paint::Named(name) = &part.paint {
            label(name)?;
        }
        match &part.outline {
            Outline::Capsule { from, to, radius, end_radius } => {
                points([*from, *to]).and(numbers([*radius, *end_radius]))
            }
            Outline::Ellipse { at, radii } => points([*at, *radii]),
            Outline::Polygon { points: corners, round } => {
                let count = (3..=limits::POLYGON_POINTS).contains(&corners.len());
                require(count, "a polygon has too few or too many points")?;
                points(corners.iter().copied()).and(numbers([*round]))
            }
            Outline::Sprite(sprite) => {
                require((sprite.sheet as usize) < sheets, "a sprite has no image")?;
                points([sprite.origin]).and(numbers([sprite.scale]))
            }
        }
    })
}

fn animation(animation: &AnimationSource) -> Verdict {
    let AnimationSource { name, frames, names, subanimations, tracks, .. } = animation;
    labels(names.iter().chain([name]))?;
    require((1..=limits::FRAMES).contains(frames), "a length is out of range")?;
    require(tracks.len() <= Channel::COUNT * limits::BONES, "an animation has too many tracks")?;
    require(subanimations.len() <= limits::SUBANIMATIONS, "too many subanimations")?;
    let sound = |keys: &[Key]| {
        let inside = keys.iter().all(|key| (1..=*frames).contains(&key.frame));
        let ordered = keys.is_sorted_by(|a, b| a.frame < b.frame);
        require(!keys.is_empty() && inside && ordered, "an animation's keys are out of order")?;
        numbers(keys.iter().flat_map(|key| key.value.to_array()))
    };
    for SubanimationSource { animation, bones, timing } in subanimations {
        require(bones.len() <= limits::BONES, "a subanimation has too many bones")?;
        require(timing.speed.len() <= limits::SPEED_KEYS, "too many changes of speed")?;
        labels(bones.iter().chain([animation]))?;
        [&timing.time, &timing.speed, &timing.weight].into_iter().try_for_each(|k| sound(k))?;
    }
    tracks.iter().try_for_each(|TrackSource { bone, keys, .. }| label(bone).and(sound(keys)))
}
