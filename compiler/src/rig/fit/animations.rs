//! Generating a fitted rig's bones and animations.
//!
//! The *worn rig* is the one that an entity's source gives it, and the *fitted rig* builds on that.
//! The *original* of a bone is the rig that the code which names it was written for. A bone that
//! the worn rig lacks gets a *stand-in*: an invisible bone of that name on the root, which follows
//! the path that the bone has in the original.

use std::collections::{BTreeMap, BTreeSet};

use passframe_runtime::rig::{
    AnimationSource, Channel, ROOT, RigSource, SubanimationSource, Timing,
};

use super::requirements::{BoneOriginals, Requirements};
use super::retarget::{inherited_tracks, path_tracks, stand_in_bone};
use super::skeleton::Skeleton;
use super::{Fitting, LimitExceeded, WorkBudget};
use crate::model::{Id, Model};
use crate::rig::{Rig, snap_key};

/// The steps of the budget that sampling one bone on one frame costs. The figure bounds the keys
/// that fitting adds to a package to a few megabytes.
const STEPS_PER_SAMPLE: usize = 100;

/// Adds to `fitted` the bones and animations that the moves require and the worn rig does not have.
pub(super) fn add_bones_and_animations(
    model: &Model,
    fitting: &Fitting,
    fitted: &mut RigSource,
    budget: &mut WorkBudget,
) -> Result<(), LimitExceeded> {
    let requirements = &fitting.requirements;
    let skeletons = link_skeletons(model, fitting, budget)?;
    for (bone, original) in &requirements.missing_bones {
        let proportions = skeletons[&fitting.worn_rig].proportions_to(&skeletons[original]);
        fitted.bones.push(stand_in_bone(&skeletons[original], bone, proportions));
    }

    let fitter = AnimationFitter { model, worn_rig: fitting.worn_rig, requirements, skeletons };
    let animation_names: BTreeSet<_> =
        requirements.lengths.keys().chain(requirements.inherited_bones.keys()).collect();
    for name in animation_names {
        if let Some(animation) = fitter.fit(name, budget)? {
            fitted.animations.push(animation);
        }
    }
    Ok(())
}

/// Links the original of each required bone and, if there are any, the worn rig.
fn link_skeletons(
    model: &Model,
    fitting: &Fitting,
    budget: &mut WorkBudget,
) -> Result<BTreeMap<Id<Rig>, Skeleton>, LimitExceeded> {
    let Requirements { missing_bones, inherited_bones, .. } = &fitting.requirements;
    let mut rigs: BTreeSet<Id<Rig>> = missing_bones.values().copied().collect();
    for bones in inherited_bones.values() {
        rigs.extend(bones.values());
    }
    if !rigs.is_empty() {
        rigs.insert(fitting.worn_rig);
    }
    let mut skeletons = BTreeMap::new();
    for rig in rigs {
        let heir = None;
        skeletons.insert(rig, Skeleton::link(model, rig, heir, budget)?);
    }
    Ok(skeletons)
}

struct AnimationFitter<'a> {
    model: &'a Model,
    worn_rig: Id<Rig>,
    requirements: &'a Requirements,
    skeletons: BTreeMap<Id<Rig>, Skeleton>,
}

impl AnimationFitter<'_> {
    /// Generates the fitted version of an animation, unless the worn rig's own will do.
    fn fit(
        &self,
        name: &str,
        budget: &mut WorkBudget,
    ) -> Result<Option<AnimationSource>, LimitExceeded> {
        let Some(mut animation) = self.wrap_worn(name).or_else(|| self.empty_like_original(name))
        else {
            return Ok(None);
        };
        if let Some(bones) = self.requirements.inherited_bones.get(name) {
            self.add_tracks(&mut animation, bones, budget)?;
        }
        let is_needed =
            self.requirements.lengths.contains_key(name) || !animation.tracks.is_empty();
        Ok(is_needed.then_some(animation))
    }

    /// Makes an animation that plays the worn rig's, if it has one, for as long as the moves
    /// require.
    fn wrap_worn(&self, name: &str) -> Option<AnimationSource> {
        let worn_rig = &self.model[self.worn_rig];
        let worn_frames = *worn_rig.animation_lengths.get(name)?;
        let mut frames = worn_frames;
        let mut looping = worn_rig.looping_animations.contains(name);
        // The worn animation starts on its own frame 1, at normal speed and full weight.
        let mut speed = vec![snap_key(1, 1.0)];
        if let Some(required) = self.requirements.lengths.get(name) {
            frames = required.frames;
            looping = required.looping;
            // An Aseprite tag loops by default, but in a move that plays once it holds its last
            // frame.
            if !looping {
                speed.retain(|key| key.frame < worn_frames);
                speed.push(snap_key(worn_frames, 0.0));
            }
        }
        let worn_animation = SubanimationSource {
            animation: name.into(),
            bones: vec![ROOT.into()],
            timing: Timing { time: vec![snap_key(1, 1.0)], speed, weight: vec![snap_key(1, 1.0)] },
        };
        Some(AnimationSource {
            name: name.into(),
            frames,
            looping,
            subanimations: vec![worn_animation],
            ..AnimationSource::default()
        })
    }

    /// Makes an animation with no tracks that is as long as the one of its name in an original.
    fn empty_like_original(&self, name: &str) -> Option<AnimationSource> {
        let mut originals = self.requirements.inherited_bones.get(name)?.values();
        let original = originals.find_map(|rig| self.skeletons[rig].animation(name))?;
        Some(AnimationSource {
            name: name.into(),
            frames: original.frames,
            looping: original.looping,
            ..AnimationSource::default()
        })
    }

    /// Adds the tracks that move `bones` as their originals do, where the worn rig does not.
    fn add_tracks(
        &self,
        animation: &mut AnimationSource,
        bones: &BoneOriginals,
        budget: &mut WorkBudget,
    ) -> Result<(), LimitExceeded> {
        let AnimationSource { name, frames, tracks, .. } = animation;
        let steps_per_bone = *frames as usize * STEPS_PER_SAMPLE;
        let mut original_to_restore = None;
        for (bone, original) in bones {
            if self.requirements.missing_bones.contains_key(bone) {
                budget.spend(steps_per_bone)?;
                let original = &self.skeletons[original];
                let proportions = self.skeletons[&self.worn_rig].proportions_to(original);
                tracks.extend(path_tracks(original, name, bone, *frames, proportions));
            } else if self.is_left_at_rest_by_sprites(name, bone, *original, budget)? {
                original_to_restore = Some(original);
            }
        }
        // One bone that is left at rest brings back the movement of every bone that has no keys.
        if let Some(original) = original_to_restore {
            let original = &self.skeletons[original];
            budget.spend(steps_per_bone * original.rig().bones.len())?;
            tracks.extend(inherited_tracks(
                original,
                &self.skeletons[&self.worn_rig],
                name,
                *frames,
            ));
        }
        Ok(())
    }

    /// Whether the worn rig inherits a bone from `original`, but has replaced the animation that
    /// moved it with one of sprite frames, such as a tag, which leaves the bone at rest.
    ///
    /// This is never so if the wearer's own code uses bones in that animation, since its author has
    /// then put the bones where they are wanted.
    fn is_left_at_rest_by_sprites(
        &self,
        animation_name: &str,
        bone: &str,
        original: Id<Rig>,
        budget: &mut WorkBudget,
    ) -> Result<bool, LimitExceeded> {
        let worn = &self.skeletons[&self.worn_rig];
        let Some(animation) = worn.animation(animation_name) else { return Ok(false) };
        let shows_cels = animation.tracks().any(|(_, channel, _)| channel == Channel::Frame)
            || self.model[self.worn_rig].sprite_animations.contains_key(animation_name);
        let is_inherited =
            self.model.rig_inheritance_chain(self.worn_rig).any(|base| base == original);
        let has_own_bones = self.requirements.animations_with_own_bones.contains(animation_name);
        if !shows_cels || !is_inherited || has_own_bones {
            return Ok(false);
        }
        budget.spend(animation.frames as usize * STEPS_PER_SAMPLE)?;
        let rest = worn.rest_transform(bone);
        Ok((1..=animation.frames).all(|frame| worn.transform(bone, Some(animation), frame) == rest))
    }
}
