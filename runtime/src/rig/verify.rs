//! Checking a package's rigs, which need not be trusted.

use glam::Vec2;

use super::source::*;
use crate::bytecode::verify::{VerifyResult, require, verify_label};
use crate::limits;

pub(crate) fn check_numbers(values: impl IntoIterator<Item = f32>) -> VerifyResult {
    let sane = values.into_iter().all(|value| value.abs() <= limits::RIG_MAGNITUDE);
    require(sane, "a number in a rig is out of range")
}

pub(crate) fn check_points(values: impl IntoIterator<Item = Vec2>) -> VerifyResult {
    check_numbers(values.into_iter().flat_map(|point| point.to_array()))
}

fn labels<'a>(names: impl IntoIterator<Item = &'a String>) -> VerifyResult {
    names.into_iter().try_for_each(|name| verify_label(name))
}

/// `sheets` is how many the package has.
pub(crate) fn check_rigs(rigs: &[RigSource], sheets: usize) -> VerifyResult {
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

fn bone(bone: &BoneSource, sheets: usize) -> VerifyResult {
    labels(bone.looks.iter().map(|look| &look.0).chain(&bone.parent).chain([&bone.name]))?;
    check_points(bone.follows.iter().copied().chain(bone.at)).and(check_numbers(bone.angle))?;
    require(bone.hurtboxes.len() <= limits::PARTS_PER_BONE, "a bone has too many parts")?;
    require(bone.looks.len() <= limits::LOOKS, "a bone has too many looks")?;
    for Hurtbox { from, to, radius } in &bone.hurtboxes {
        check_points([*from, *to]).and(check_numbers([*radius]))?;
    }
    let mut all = bone.looks.iter().map(|look| &look.1).chain([&bone.parts]);
    all.try_for_each(|each| check_parts(each, sheets))
}

pub(crate) fn check_parts(parts: &[Part], sheets: usize) -> VerifyResult {
    require(parts.len() <= limits::PARTS_PER_BONE, "a bone has too many parts")?;
    parts.iter().try_for_each(|part| {
        check_numbers([part.layer as f32])?;
        if let Paint::Named(name) = &part.paint {
            verify_label(name)?;
        }
        match &part.outline {
            Outline::Capsule { from, to, radius, end_radius } => {
                check_points([*from, *to]).and(check_numbers([*radius, *end_radius]))
            }
            Outline::Ellipse { at, radii } => check_points([*at, *radii]),
            Outline::Polygon { points: corners, round } => {
                let count = (3..=limits::POLYGON_POINTS).contains(&corners.len());
                require(count, "a polygon has too few or too many points")?;
                check_points(corners.iter().copied()).and(check_numbers([*round]))
            }
            Outline::Sprite(sprite) => {
                require((sprite.sheet as usize) < sheets, "a sprite has no image")?;
                check_points([sprite.origin]).and(check_numbers([sprite.scale]))
            }
        }
    })
}

fn animation(animation: &AnimationSource) -> VerifyResult {
    let AnimationSource { name, frames, names, subanimations, tracks, .. } = animation;
    labels(names.iter().chain([name]))?;
    require((1..=limits::FRAMES).contains(frames), "a length is out of range")?;
    require(tracks.len() <= Channel::COUNT * limits::BONES, "an animation has too many tracks")?;
    require(subanimations.len() <= limits::SUBANIMATIONS, "too many subanimations")?;
    let sound = |keys: &[Key]| {
        let inside = keys.iter().all(|key| (1..=*frames).contains(&key.frame));
        let ordered = keys.is_sorted_by(|a, b| a.frame < b.frame);
        require(!keys.is_empty() && inside && ordered, "an animation's keys are out of order")?;
        check_numbers(keys.iter().flat_map(|key| key.value.to_array()))
    };
    for SubanimationSource { animation, bones, timing } in subanimations {
        require(bones.len() <= limits::BONES, "a subanimation has too many bones")?;
        require(timing.speed.len() <= limits::SPEED_KEYS, "too many changes of speed")?;
        labels(bones.iter().chain([animation]))?;
        [&timing.time, &timing.speed, &timing.weight].into_iter().try_for_each(|k| sound(k))?;
    }
    tracks.iter().try_for_each(|TrackSource { bone, keys, .. }| verify_label(bone).and(sound(keys)))
}
