//! Checking that the rigs of a package, which need not be trusted, are within the limits.

use glam::Vec2;

use super::{
    AnimationSource, BoneSource, Channel, Hurtbox, Key, Outline, Paint, PaletteSource, Part,
    RigSource, SubanimationSource,
};
use crate::bytecode::verify::{VerifyResult, require, verify_label};
use crate::limits;

/// Checks that each number is finite, and no larger than the limit for rigs.
pub(crate) fn check_numbers(values: impl IntoIterator<Item = f32>) -> VerifyResult {
    let are_in_range = values.into_iter().all(|value| value.abs() <= limits::RIG_MAGNITUDE);
    require(are_in_range, "a number in a rig is out of range")
}

pub(crate) fn check_points(points: impl IntoIterator<Item = Vec2>) -> VerifyResult {
    check_numbers(points.into_iter().flat_map(|point| point.to_array()))
}

fn check_names<'a>(names: impl IntoIterator<Item = &'a String>) -> VerifyResult {
    for name in names {
        verify_label(name)?;
    }
    Ok(())
}

/// Checks all the rigs of a package that has `sheet_count` sprite sheets.
pub(crate) fn check_rigs(rigs: &[RigSource], sheet_count: usize) -> VerifyResult {
    require(rigs.len() <= limits::ENTITIES, "it has too many rigs")?;
    for rig in rigs {
        check_rig(rig, sheet_count)?;
    }
    Ok(())
}

fn check_rig(rig: &RigSource, sheet_count: usize) -> VerifyResult {
    if let Some((_, base_name)) = &rig.base {
        verify_label(base_name)?;
    }
    verify_label(&rig.name)?;
    // This bound is loose, as two entries may name one bone. The linker checks the exact limit.
    require(rig.bones.len() <= 2 * limits::BONES, "a rig has too many bones")?;
    require(rig.animations.len() <= limits::MEMBERS, "a rig has too many animations")?;
    require(rig.colors.len().max(rig.palettes.len()) <= limits::COLORS, "too many colours")?;
    check_names(rig.colors.iter().map(|(name, _)| name))?;
    for palette in &rig.palettes {
        check_palette(palette)?;
    }
    for bone in &rig.bones {
        check_bone(bone, sheet_count)?;
    }
    for animation in &rig.animations {
        check_animation(animation)?;
    }
    Ok(())
}

fn check_palette(palette: &PaletteSource) -> VerifyResult {
    require(palette.colors.len().max(palette.cycle.len()) <= limits::COLORS, "too many colours")?;
    check_names(palette.colors.iter().map(|(name, _)| name))?;
    check_names(&palette.cycle)?;
    verify_label(&palette.name)
}

fn check_bone(bone: &BoneSource, sheet_count: usize) -> VerifyResult {
    check_names(bone.looks.iter().map(|(name, _)| name))?;
    if let Some(parent) = &bone.parent {
        verify_label(parent)?;
    }
    verify_label(&bone.name)?;
    check_points(bone.follows.iter().copied())?;
    check_points([bone.at.unwrap_or_default()])?;
    check_numbers([bone.angle.unwrap_or_default()])?;
    let look_count = bone.looks.len().max(bone.cel_hurtboxes.len());
    require(look_count <= limits::LOOKS, "a bone has too many looks")?;
    check_hurtboxes(&bone.hurtboxes)?;
    for (look, cels) in &bone.cel_hurtboxes {
        verify_label(look)?;
        require(!cels.is_empty(), "a look has hurtboxes for no frame")?;
        for hurtboxes in cels {
            check_hurtboxes(hurtboxes)?;
        }
    }
    for (_, parts) in &bone.looks {
        check_parts(parts, sheet_count)?;
    }
    check_parts(&bone.parts, sheet_count)
}

fn check_hurtboxes(hurtboxes: &[Hurtbox]) -> VerifyResult {
    require(hurtboxes.len() <= limits::PARTS_PER_BONE, "a bone has too many parts")?;
    for hurtbox in hurtboxes {
        check_points([hurtbox.from, hurtbox.to])?;
        check_numbers([hurtbox.radius])?;
    }
    Ok(())
}

/// Checks the parts that are drawn together on one bone, or in one burst of particles.
pub(crate) fn check_parts(parts: &[Part], sheet_count: usize) -> VerifyResult {
    require(parts.len() <= limits::PARTS_PER_BONE, "a bone has too many parts")?;
    for part in parts {
        check_numbers([part.layer as f32])?;
        if let Paint::Named(name) = &part.paint {
            verify_label(name)?;
        }
        check_outline(&part.outline, sheet_count)?;
    }
    Ok(())
}

fn check_outline(outline: &Outline, sheet_count: usize) -> VerifyResult {
    match outline {
        Outline::Capsule { from, to, radius, end_radius } => {
            check_points([*from, *to])?;
            check_numbers([*radius, *end_radius])
        }
        Outline::Ellipse { at, radii } => check_points([*at, *radii]),
        Outline::Polygon { points, round } => {
            let is_count_valid = (3..=limits::POLYGON_POINTS).contains(&points.len());
            require(is_count_valid, "a polygon has too few or too many points")?;
            check_points(points.iter().copied())?;
            check_numbers([*round])
        }
        Outline::Sprite(sprite) => {
            require((sprite.sheet as usize) < sheet_count, "a sprite has no image")?;
            check_points([sprite.origin])?;
            check_numbers([sprite.scale])
        }
    }
}

fn check_animation(animation: &AnimationSource) -> VerifyResult {
    let AnimationSource { name, frames, names, subanimations, tracks, .. } = animation;
    check_names(names)?;
    verify_label(name)?;
    require((1..=limits::FRAMES).contains(frames), "a length is out of range")?;
    require(tracks.len() <= Channel::COUNT * limits::BONES, "an animation has too many tracks")?;
    require(subanimations.len() <= limits::SUBANIMATIONS, "too many subanimations")?;
    for subanimation in subanimations {
        check_subanimation(subanimation, *frames)?;
    }
    for track in tracks {
        verify_label(&track.bone)?;
        check_keys(&track.keys, *frames)?;
    }
    Ok(())
}

fn check_subanimation(subanimation: &SubanimationSource, parent_frames: u32) -> VerifyResult {
    let SubanimationSource { animation, bones, timing } = subanimation;
    require(bones.len() <= limits::BONES, "a subanimation has too many bones")?;
    require(timing.speed.len() <= limits::SPEED_KEYS, "too many changes of speed")?;
    check_names(bones)?;
    verify_label(animation)?;
    check_keys(&timing.time, parent_frames)?;
    check_keys(&timing.speed, parent_frames)?;
    check_keys(&timing.weight, parent_frames)
}

/// Checks that there is at least one key, and that the keys are in order within `frames` frames.
fn check_keys(keys: &[Key], frames: u32) -> VerifyResult {
    let are_in_range = keys.iter().all(|key| (1..=frames).contains(&key.frame));
    let are_sorted = keys.is_sorted_by(|a, b| a.frame < b.frame);
    require(
        !keys.is_empty() && are_in_range && are_sorted,
        "an animation's keys are out of order",
    )?;
    check_numbers(keys.iter().flat_map(|key| key.value.to_array()))
}
