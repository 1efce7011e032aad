//! Writing a fitted rig's bones and animations.
//!
//! A bone that the worn rig lacks gets a *stand-in*: an unseen bone of that name on the root, which
//! goes where the original goes in the rig that the move was written for.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine2, Vec2, Vec4, Vec4Swizzles};
use passframe_runtime::rig::{
    AnimationSource, BoneSource, Channel, Ease, Key, ROOT, RigSource, SubanimationSource, Timing,
    TrackSource,
};

use super::needs::Needs;
use super::skeleton::Skeleton;
use super::{Budget, PastLimit};
use crate::model::{Id, Model};
use crate::rig::Rig;

/// The steps of the budget that one bone costs on one frame. It bounds the keys that fitting adds
/// to a package to a few megabytes.
const STEPS_PER_SAMPLE: usize = 100;

struct Writer<'a> {
    model: &'a Model,
    worn: Id<Rig>,
    needs: &'a Needs,
    /// The worn rig, and each that a move was written for.
    skeletons: BTreeMap<Id<Rig>, Skeleton>,
}

/// Adds to `fitted` what the moves need and the worn rig does not have.
pub(super) fn add_needs(
    model: &Model,
    worn: Id<Rig>,
    needs: &Needs,
    fitted: &mut RigSource,
    budget: &mut Budget,
) -> Result<(), PastLimit> {
    let mut rigs = BTreeSet::new();
    for bones in needs.inherited_bones.values().chain([&needs.missing_bones]) {
        rigs.extend(bones.values().flat_map(|&written_for| [written_for, worn]));
    }
    let mut writer = Writer { model, worn, needs, skeletons: BTreeMap::new() };
    for rig in rigs {
        writer.skeletons.insert(rig, Skeleton::link(model, rig, None, budget)?);
    }

    for (name, written_for) in &needs.missing_bones {
        let rest = Placement::of(writer.skeletons[written_for].transform(name, None, 1));
        fitted.bones.push(BoneSource {
            name: name.clone(),
            at: Some(rest.at),
            angle: Some(rest.degrees),
            ..BoneSource::default()
        });
    }
    let names = BTreeSet::from_iter(needs.lengths.keys().chain(needs.inherited_bones.keys()));
    for name in names {
        fitted.animations.extend(writer.animation(name, budget)?);
    }
    Ok(())
}

impl Writer<'_> {
    /// The fitted version of an animation, unless the worn rig's will do.
    fn animation(
        &self,
        name: &str,
        budget: &mut Budget,
    ) -> Result<Option<AnimationSource>, PastLimit> {
        let Some(mut animation) = self.untracked_animation(name) else { return Ok(None) };
        let frames = animation.frames;
        let mut unposed_rig = None;
        for (bone, &written_for) in self.needs.inherited_bones.get(name).into_iter().flatten() {
            if self.needs.missing_bones.contains_key(bone) {
                budget.spend(frames as usize * STEPS_PER_SAMPLE)?;
                let tracks = path_tracks(&self.skeletons[&written_for], name, bone, frames);
                animation.tracks.extend(tracks);
            } else if self.cels_leave_at_rest(name, bone, written_for, budget)? {
                unposed_rig = Some(written_for);
            }
        }
        if let Some(written_for) = unposed_rig {
            let original = &self.skeletons[&written_for];
            budget.spend(frames as usize * original.rig().bones.len() * STEPS_PER_SAMPLE)?;
            let tracks = inherited_tracks(original, &self.skeletons[&self.worn], name, frames);
            animation.tracks.extend(tracks);
        }
        let is_needed = self.needs.lengths.contains_key(name) || !animation.tracks.is_empty();
        Ok(is_needed.then_some(animation))
    }

    /// An animation that plays the worn rig's for as long as the moves need. If the worn rig has
    /// none, it is empty and as long as the original.
    fn untracked_animation(&self, name: &str) -> Option<AnimationSource> {
        let worn = &self.model[self.worn];
        let mut animation = AnimationSource { name: name.into(), ..AnimationSource::default() };
        let Some(&drawn) = worn.animation_lengths.get(name) else {
            let mut originals = self.needs.inherited_bones.get(name)?.values();
            let original = originals.find_map(|rig| self.skeletons[rig].animation(name))?;
            animation.frames = original.frames;
            animation.looping = original.looping;
            return Some(animation);
        };

        let needed = self.needs.lengths.get(name);
        animation.frames = needed.map_or(drawn, |length| length.frames);
        animation.looping =
            needed.map_or(worn.looping_animations.contains(name), |length| length.looping);
        let key = |frame, value: f32| Key { frame, value: Vec4::X * value, ease: Ease::Snap };
        let mut speed = vec![key(1, 1.0)];
        // An Aseprite tag loops unless it is told not to, but a move that plays once should not.
        if needed.is_some() && !animation.looping {
            speed.retain(|start| start.frame < drawn);
            speed.push(key(drawn, 0.0));
        }
        animation.subanimations.push(SubanimationSource {
            animation: name.into(),
            bones: vec![ROOT.into()],
            timing: Timing { time: vec![key(1, 1.0)], speed, weight: vec![key(1, 1.0)] },
        });
        Some(animation)
    }

    /// Whether an animation of sprite frames, such as a tag, has replaced the one that swung an
    /// inherited bone. Where the wearer's own code rides on the bones, they are as it wants them.
    fn cels_leave_at_rest(
        &self,
        name: &str,
        bone: &str,
        written_for: Id<Rig>,
        budget: &mut Budget,
    ) -> Result<bool, PastLimit> {
        let worn = &self.skeletons[&self.worn];
        let Some(animation) = worn.animation(name) else { return Ok(false) };
        let shows_cels = animation.tracks().any(|(_, channel, _)| channel == Channel::Frame);
        let is_inherited = self.model.rig_lineage(self.worn).any(|base| base == written_for);
        if !shows_cels || !is_inherited || self.needs.with_own_bones.contains(name) {
            return Ok(false);
        }
        budget.spend(animation.frames as usize * STEPS_PER_SAMPLE)?;
        let rest = worn.transform(bone, None, 1);
        Ok((1..=animation.frames).all(|frame| worn.transform(bone, Some(animation), frame) == rest))
    }
}

/// A transform, in the terms that a pose has for a bone.
struct Placement {
    at: Vec2,
    degrees: f32,
    scale: Vec2,
    /// Degrees by which its `y` leans toward `x`. A turned bone gets this from a squashed parent.
    skew: f32,
}

impl Placement {
    fn of(transform: Affine2) -> Placement {
        let x_axis = transform.matrix2.x_axis;
        let forward = x_axis.normalize_or(Vec2::X);
        let y_axis = transform.matrix2.y_axis;
        let scale = Vec2::new(x_axis.length(), forward.perp_dot(y_axis));
        Placement {
            at: transform.translation,
            degrees: forward.to_angle().to_degrees(),
            scale,
            skew: Vec2::new(scale.x, forward.dot(y_axis)).to_angle().to_degrees(),
        }
    }
}

/// The tracks that take a bone on the root along the path that `bone` has in the original.
fn path_tracks(original: &Skeleton, name: &str, bone: &str, frames: u32) -> Vec<TrackSource> {
    let animation = original.animation(name);
    let rest = Placement::of(original.transform(bone, None, 1));
    let widen = |pair: Vec2| Vec4::from((pair, Vec2::ZERO));
    let mut values: BTreeMap<Channel, Vec<Vec4>> = BTreeMap::new();
    let mut turn = 0.0;
    for frame in 1..=frames {
        let placement = Placement::of(original.transform(bone, animation, frame));
        // The turn goes the short way from the last frame's, for the moments between the two.
        let change = placement.degrees - rest.degrees - turn;
        turn += change - 360.0 * (change / 360.0).round();
        for (channel, value) in [
            (Channel::Turn, Vec4::X * turn),
            (Channel::Move, widen(placement.at - rest.at)),
            (Channel::Scale, widen(placement.scale)),
            (Channel::Skew, Vec4::X * placement.skew),
        ] {
            values.entry(channel).or_default().push(value);
        }
    }
    values.iter().filter_map(|(&channel, values)| track(bone, channel, values)).collect()
}

/// The original's movement of each bone that the worn rig's animation has no keys for. The root
/// carries the sprites, so it stays still, and the bones on it take its movement.
fn inherited_tracks(
    original: &Skeleton,
    worn: &Skeleton,
    name: &str,
    frames: u32,
) -> Vec<TrackSource> {
    let Some(animation) = original.animation(name) else { return Vec::new() };
    let own_tracks = worn.animation(name).into_iter().flat_map(|own| own.tracks());
    let keyed: BTreeSet<usize> = own_tracks.map(|(bone, ..)| bone).collect();
    let mut tracks = Vec::new();
    // An heir keeps its base's bones in the same places.
    for (index, bone) in original.bone_names().enumerate().skip(1) {
        if keyed.contains(&index) {
            continue;
        }
        if original.rig().bones[index].parent == 0 {
            tracks.extend(path_tracks(original, name, bone, frames));
            continue;
        }
        for channel in [Channel::Turn, Channel::Move, Channel::Scale, Channel::Skew] {
            let value =
                |frame| animation.sample_channel(original.rig(), index, channel, frame as f32);
            tracks.extend(track(bone, channel, &Vec::from_iter((1..=frames).map(value))));
        }
    }
    tracks
}

/// A track with these values from frame 1 on, unless they are all at rest.
fn track(bone: &str, channel: Channel, values: &[Vec4]) -> Option<TrackSource> {
    const TOLERANCE: f32 = 1e-4;
    let is_rest = |value: &Vec4| value.xy().abs_diff_eq(channel.rest_value().xy(), TOLERANCE);
    if values.iter().all(is_rest) {
        return None;
    }
    let mut keys = Vec::new();
    for (index, &value) in values.iter().enumerate() {
        let is_held =
            index > 0 && values[index - 1] == value && values.get(index + 1) == Some(&value);
        if !is_held {
            keys.push(Key { frame: index as u32 + 1, value, ease: Ease::Linear });
        }
    }
    Some(TrackSource { bone: bone.into(), channel, keys })
}
