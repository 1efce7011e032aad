//! Retargeting: sampling how bones move in one rig, and baking that into tracks for another.

use std::collections::BTreeSet;

use glam::{Affine2, Vec2, Vec4, Vec4Swizzles};
use passframe_runtime::rig::{BoneSource, Channel, Ease, Key, TrackSource};

use super::skeleton::{Proportions, Skeleton};
use crate::rig::{ROOT_INDEX, scalar_value, vec2_value};

/// The channels that make up a bone's transform.
const TRANSFORM_CHANNELS: [Channel; 4] =
    [Channel::Turn, Channel::Move, Channel::Scale, Channel::Skew];

/// How far a sample can be from its channel's rest value and still count as at rest.
const REST_TOLERANCE: f32 = 1e-4;

/// An affine transform, broken down into the values that a pose has for a bone.
struct DecomposedTransform {
    translation: Vec2,
    /// The rotation, in degrees counter-clockwise.
    rotation: f32,
    scale: Vec2,
    /// The degrees by which `y` leans toward `x`. A turned bone gets this from a squashed parent.
    skew: f32,
}

impl DecomposedTransform {
    fn new(transform: Affine2) -> DecomposedTransform {
        let x_axis = transform.matrix2.x_axis;
        let y_axis = transform.matrix2.y_axis;
        // The `y` axis is measured across and along `x`, which gives its scale and its skew.
        let forward = x_axis.normalize_or(Vec2::X);
        let scale = Vec2::new(x_axis.length(), forward.perp_dot(y_axis));
        DecomposedTransform {
            translation: transform.translation,
            rotation: forward.to_angle().to_degrees(),
            scale,
            skew: Vec2::new(scale.x, forward.dot(y_axis)).to_angle().to_degrees(),
        }
    }
}

/// Makes an invisible bone on the root, which rests where the bone of that name does in `original`.
pub(super) fn stand_in_bone(
    original: &Skeleton,
    name: &str,
    proportions: Proportions,
) -> BoneSource {
    let rest = DecomposedTransform::new(original.rest_transform(name));
    BoneSource {
        name: name.into(),
        at: Some(proportions.convert(rest.translation)),
        angle: Some(rest.rotation),
        ..BoneSource::default()
    }
}

/// Bakes the tracks that take a bone on a motionless root along the path that it has in `original`.
pub(super) fn path_tracks(
    original: &Skeleton,
    animation_name: &str,
    bone: &str,
    frames: u32,
    proportions: Proportions,
) -> Vec<TrackSource> {
    let animation = original.animation(animation_name);
    let rest = DecomposedTransform::new(original.rest_transform(bone));
    let mut turns = Vec::new();
    let mut moves = Vec::new();
    let mut scales = Vec::new();
    let mut skews = Vec::new();
    let mut turn = 0.0;
    for frame in 1..=frames {
        let posed = DecomposedTransform::new(original.transform(bone, animation, frame));
        // The angle is unwrapped, so that interpolating between two frames turns the short way
        // round.
        let change = posed.rotation - rest.rotation - turn;
        turn += change - 360.0 * (change / 360.0).round();
        turns.push(scalar_value(turn));
        moves.push(vec2_value(
            proportions.convert(posed.translation) - proportions.convert(rest.translation),
        ));
        scales.push(vec2_value(posed.scale));
        skews.push(scalar_value(posed.skew));
    }
    let channels = TRANSFORM_CHANNELS.into_iter().zip([turns, moves, scales, skews]);
    channels.filter_map(|(channel, samples)| bake_track(bone, channel, &samples)).collect()
}

/// Bakes the original's movement of each bone that the worn rig's animation has no keys for.
///
/// The root carries the sprites, so it stays still, and its children take on its movement. `worn`
/// must inherit from `original`, which gives their bones the same indexes.
pub(super) fn inherited_tracks(
    original: &Skeleton,
    worn: &Skeleton,
    animation_name: &str,
    frames: u32,
) -> Vec<TrackSource> {
    let Some(animation) = original.animation(animation_name) else { return Vec::new() };
    let mut keyed_bones = BTreeSet::new();
    if let Some(worn_animation) = worn.animation(animation_name) {
        keyed_bones.extend(worn_animation.tracks().map(|(bone_index, ..)| bone_index));
    }
    let mut tracks = Vec::new();
    for (index, bone) in original.bone_names().enumerate() {
        if index == ROOT_INDEX || keyed_bones.contains(&index) {
            continue;
        }
        if original.rig().bones[index].parent == ROOT_INDEX {
            tracks.extend(path_tracks(original, animation_name, bone, frames, Proportions::SAME));
            continue;
        }
        for channel in TRANSFORM_CHANNELS {
            let samples: Vec<_> = (1..=frames)
                .map(|frame| animation.sample_channel(original.rig(), index, channel, frame as f32))
                .collect();
            tracks.extend(bake_track(bone, channel, &samples));
        }
    }
    tracks
}

/// Makes a track from a sample for each frame, starting at frame 1. A channel that stays at rest
/// needs no track, and a sample that equals both of its neighbours needs no key.
fn bake_track(bone: &str, channel: Channel, samples: &[Vec4]) -> Option<TrackSource> {
    let rest = channel.rest_value().xy();
    if samples.iter().all(|sample| sample.xy().abs_diff_eq(rest, REST_TOLERANCE)) {
        return None;
    }
    let mut keys = Vec::new();
    for (index, &value) in samples.iter().enumerate() {
        let is_redundant =
            index > 0 && samples[index - 1] == value && samples.get(index + 1) == Some(&value);
        if !is_redundant {
            keys.push(Key { frame: index as u32 + 1, value, ease: Ease::Linear });
        }
    }
    Some(TrackSource { bone: bone.into(), channel, keys })
}
