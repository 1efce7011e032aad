//! A rig as a package stores it. These types are part of the file format: see [`crate::bytecode`].

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::bytecode::Home;
use crate::bytecode::verify::{Verdict, label, require};
use crate::limits;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RigSource {
    pub name: String,
    pub base: Option<(Home, String)>,
    /// New bones, and inherited ones written again.
    pub bones: Vec<BoneSource>,
    pub animations: Vec<AnimationSource>,
}

/// In an inherited bone, whatever is left out stays as it was.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BoneSource {
    pub name: String,
    pub parent: Option<String>,
    pub at: Option<Vec2>,
    pub angle: Option<f32>,
    pub parts: Vec<Part>,
    pub hurtboxes: Vec<Hurtbox>,
}

/// A drawn shape, in its bone's space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub outline: Outline,
    /// sRGB.
    pub color: [u8; 3],
    /// Higher layers are drawn later.
    pub layer: i32,
    /// Whether a dark line is drawn round it.
    pub inked: bool,
    /// Whether it takes its player's colour.
    pub team: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outline {
    Capsule {
        from: Vec2,
        to: Vec2,
        radius: f32,
        end_radius: f32,
    },
    Ellipse {
        at: Vec2,
        radii: Vec2,
    },
    /// Convex. `round` grows it all round, which blunts its corners.
    Polygon {
        points: Vec<Vec2>,
        round: f32,
    },
}

/// A capsule that can be hit, in its bone's space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hurtbox {
    pub from: Vec2,
    pub to: Vec2,
    pub radius: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AnimationSource {
    pub name: String,
    pub frames: u32,
    pub looping: bool,
    pub tracks: Vec<TrackSource>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrackSource {
    pub bone: String,
    pub channel: Channel,
    pub keys: Vec<Key>,
}

/// What a track changes, on top of its bone's rest pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Channel {
    /// Degrees counter-clockwise, in `x`.
    Turn,
    Move,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    pub frame: u32,
    pub value: Vec2,
    /// How the value gets here from the key before.
    pub ease: Ease,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ease {
    Linear,
    Smooth,
    SlowStart,
    SlowEnd,
    Snap,
}

fn numbers(values: impl IntoIterator<Item = f32>) -> Verdict {
    let sane = values.into_iter().all(|value| value.abs() <= limits::RIG_NUMBER);
    require(sane, "a number in a rig is out of range")
}

fn points(values: impl IntoIterator<Item = Vec2>) -> Verdict {
    numbers(values.into_iter().flat_map(|point| point.to_array()))
}

pub(crate) fn verify(rigs: &[RigSource]) -> Verdict {
    require(rigs.len() <= limits::ENTITIES, "it has too many rigs")?;
    for rig in rigs {
        label(&rig.name)?;
        rig.base.iter().try_for_each(|base| label(&base.1))?;
        require(rig.bones.len() <= limits::BONES, "a rig has too many bones")?;
        require(rig.animations.len() <= limits::MEMBERS, "a rig has too many animations")?;
        rig.bones.iter().try_for_each(verify_bone)?;
        rig.animations.iter().try_for_each(verify_animation)?;
    }
    Ok(())
}

fn verify_bone(bone: &BoneSource) -> Verdict {
    bone.parent.iter().chain([&bone.name]).try_for_each(|name| label(name))?;
    points(bone.at).and(numbers(bone.angle))?;
    let most = bone.parts.len().max(bone.hurtboxes.len());
    require(most <= limits::PARTS_PER_BONE, "a bone has too many parts")?;
    for Hurtbox { from, to, radius } in &bone.hurtboxes {
        points([*from, *to]).and(numbers([*radius]))?;
    }
    bone.parts.iter().try_for_each(|part| match &part.outline {
        Outline::Capsule { from, to, radius, end_radius } => {
            points([*from, *to]).and(numbers([*radius, *end_radius]))
        }
        Outline::Ellipse { at, radii } => points([*at, *radii]),
        Outline::Polygon { points: corners, round } => {
            let count = (3..=limits::POLYGON_POINTS).contains(&corners.len());
            require(count, "a polygon has too few or too many points")?;
            points(corners.iter().copied()).and(numbers([*round]))
        }
    })
}

fn verify_animation(animation: &AnimationSource) -> Verdict {
    label(&animation.name)?;
    require((1..=limits::FRAMES).contains(&animation.frames), "a length is out of range")?;
    require(animation.tracks.len() <= 3 * limits::BONES, "an animation has too many tracks")?;
    animation.tracks.iter().try_for_each(|TrackSource { bone, keys, .. }| {
        let inside = keys.iter().all(|key| (1..=animation.frames).contains(&key.frame));
        let ordered = keys.is_sorted_by(|a, b| a.frame < b.frame);
        require(!keys.is_empty() && inside && ordered, "an animation's keys are out of order")?;
        label(bone).and(points(keys.iter().map(|key| key.value)))
    })
}
