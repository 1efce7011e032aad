//! Leaving out the art that nothing can show.
//!
//! That is a rig that no entity wears, an animation that no subaction plays, a look or a sprite's
//! frame that no such animation chooses, and a particle or a slice that no code names.

use std::collections::{BTreeMap, BTreeSet};

use passframe_runtime::bytecode::Home;
use passframe_runtime::media::Media;
use passframe_runtime::rig::*;

use super::UsedAssets;
use crate::model::{AssetKind, Entity, Model, Subaction};
use crate::rig::Rig;

/// The frames of a sprite that can be shown, as ranges of the numbers that keys give.
#[derive(Clone, Default)]
pub(crate) struct ShownFrames(BTreeSet<(i32, i32)>);

impl ShownFrames {
    pub(crate) fn all() -> ShownFrames {
        ShownFrames([(1, i32::MAX)].into())
    }

    /// Their indexes in a sheet of `count` frames. Some may come twice.
    pub(crate) fn indexes(&self, count: usize) -> impl Iterator<Item = usize> {
        let numbers = self.0.iter().flat_map(move |&(first, last)| (first..=last).take(count));
        numbers.map(move |number| frame_index(number as f32, count))
    }

    /// A linear key counts through from the key before it, which for the first is the last.
    fn add_keys(&mut self, keys: &[Key]) {
        let earlier_keys = keys.last().into_iter().chain(keys);
        for (earlier, key) in earlier_keys.zip(keys) {
            let to = key.value.x;
            let from = if key.ease == Ease::Linear { earlier.value.x } else { to };
            self.0.insert((from.min(to).floor() as i32, from.max(to).ceil() as i32));
        }
    }
}

/// What the moveset's entities can show of its own rigs.
#[derive(Default)]
struct Shown<'m> {
    /// By the name of each rig that is worn, or is a base of one that is.
    rigs: BTreeMap<&'m str, ShownInRig<'m>>,
    /// By the index of each sheet.
    frames: BTreeMap<u32, ShownFrames>,
    /// The bones that have something on them, or that an animation moves.
    bones: BTreeSet<&'m str>,
}

#[derive(Default)]
struct ShownInRig<'m> {
    animations: BTreeSet<&'m str>,
    looks: BTreeSet<&'m str>,
}

/// A rig, and whether it is the moveset's own.
type Lineage<'m> = Vec<(&'m RigSource, bool)>;

/// Removes what cannot be shown, and gives the shown frames of each sheet that is left.
pub(crate) fn prune_unused_art(
    model: &Model,
    used: &UsedAssets,
    rigs: &mut Vec<RigSource>,
    media: &mut Media,
) -> Vec<ShownFrames> {
    let mut shown = Shown::find(model);
    rigs.retain(|rig| shown.rigs.contains_key(&rig.name[..]));
    for rig in rigs.iter_mut() {
        let ShownInRig { animations, looks } = &shown.rigs[&rig.name[..]];
        rig.animations.retain(|animation| animations.contains(&animation.name[..]));
        rig.bones.retain(|bone| {
            shown.bones.contains(&bone.name[..]) || used.contains(AssetKind::Bone, &bone.name)
        });
        for bone in &mut rig.bones {
            bone.looks.retain(|(look, _)| looks.contains(&look[..]));
        }
    }
    media.particles.retain(|name, _| used.contains(AssetKind::Particle, name));

    // The sheets that are left are numbered again, in the order that their sprites are met.
    let mut sheets = Vec::new();
    let mut frames = Vec::new();
    let mut keep = |part: &mut Part, if_not_keyed: ShownFrames| {
        if let Outline::Sprite(sprite) = &mut part.outline {
            sheets.push(media.sheets[sprite.sheet as usize].clone());
            frames.push(shown.frames.remove(&sprite.sheet).unwrap_or(if_not_keyed));
            sprite.sheet = sheets.len() as u32 - 1;
        }
    };
    for bone in rigs.iter_mut().flat_map(|rig| &mut rig.bones) {
        let of_looks = bone.looks.iter_mut().flat_map(|(_, parts)| parts);
        for part in bone.parts.iter_mut().chain(of_looks) {
            keep(part, ShownFrames::default());
        }
    }
    for part in media.particles.values_mut().flatten().flat_map(|burst| &mut burst.parts) {
        keep(part, ShownFrames::all());
    }
    media.sheets = sheets;
    frames
}

impl<'m> Shown<'m> {
    fn find(model: &'m Model) -> Shown<'m> {
        let mut animations_of: BTreeMap<_, BTreeSet<&str>> = BTreeMap::new();
        for (_, subaction) in model.all::<Subaction>() {
            animations_of
                .entry(subaction.entity)
                .or_default()
                .extend(subaction.animation.as_deref());
        }
        let mut played_on: BTreeMap<_, BTreeSet<&str>> = BTreeMap::new();
        for (id, entity) in model.all::<Entity>() {
            if let Some(rig) = entity.rig.filter(|&rig| model.is_in_moveset(model[rig].name.span)) {
                let played = model.inheritance_chain(id).filter_map(|id| animations_of.get(&id));
                played_on.entry(rig).or_default().extend(played.flatten());
            }
        }
        let rigs = model.all::<Rig>().map(|(_, rig)| rig);
        let rigs =
            rigs.map(|it| ((&it.source.name[..], model.is_in_moveset(it.name.span)), &it.source));
        let rigs = rigs.collect();
        let mut shown = Shown::default();
        for (rig, played) in played_on {
            shown.add_worn_rig(&lineage(&rigs, &model[rig].source), played);
        }
        shown
    }

    fn add_worn_rig(&mut self, lineage: &Lineage<'m>, played: BTreeSet<&'m str>) {
        let animations = with_subanimations(lineage, played);
        let mut looks = BTreeSet::from([PLAIN]);
        let mut frames_of: BTreeMap<&str, ShownFrames> = BTreeMap::new();
        for animation in &animations {
            looks.extend(animation.names.iter().map(String::as_str));
            let driven = animation.subanimations.iter().flat_map(|inner| &inner.bones);
            self.bones.extend(driven.map(String::as_str));
            for track in &animation.tracks {
                self.bones.insert(&track.bone);
                if track.channel == Channel::Frame {
                    frames_of.entry(&track.bone).or_default().add_keys(&track.keys);
                }
            }
        }

        // An heir's shapes take the place of its base's, for each bone and each look.
        let mut replaced = BTreeSet::new();
        for &(rig, is_own) in lineage {
            for bone in &rig.bones {
                self.bones.extend(bone.parent.as_deref());
                if !is_bare_slice(bone) {
                    self.bones.insert(&bone.name);
                }
                let always = Some((None, &bone.parts)).filter(|_| !bone.parts.is_empty());
                let by_look = bone.looks.iter().map(|(look, parts)| (Some(look), parts));
                for (look, parts) in by_look.chain(always) {
                    if replaced.insert((&bone.name, look)) && is_own {
                        self.add_sprites(parts, frames_of.get(&bone.name[..]));
                    }
                }
            }
            if is_own {
                let kept = self.rigs.entry(&rig.name).or_default();
                kept.animations.extend(animations.iter().map(|animation| &animation.name[..]));
                kept.looks.extend(&looks);
            }
        }
    }

    fn add_sprites(&mut self, parts: &[Part], keyed: Option<&ShownFrames>) {
        for part in parts {
            if let Outline::Sprite(sprite) = &part.outline {
                let ShownFrames(frames) = self.frames.entry(sprite.sheet).or_default();
                // The first frame is shown wherever no key chooses another.
                frames.insert((1, 1));
                frames.extend(keyed.into_iter().flat_map(|keyed| &keyed.0));
            }
        }
    }
}

/// One of the moveset's rigs, and then each of its bases. `rigs` has them all, by name and by whether
/// they are the moveset's own.
fn lineage<'m>(rigs: &BTreeMap<(&'m str, bool), &'m RigSource>, rig: &'m RigSource) -> Lineage<'m> {
    let base_of = |&(rig, is_own): &(&'m RigSource, bool)| {
        let (home, name) = rig.base.as_ref()?;
        let is_own = is_own && *home == Home::Own;
        Some((*rigs.get(&(&name[..], is_own))?, is_own))
    };
    std::iter::successors(Some((rig, true)), base_of).collect()
}

/// Every version of the animations with these names, and of those that they play inside them.
fn with_subanimations<'m>(
    lineage: &Lineage<'m>,
    names: BTreeSet<&'m str>,
) -> Vec<&'m AnimationSource> {
    let mut unreached: BTreeMap<&str, Vec<&AnimationSource>> = BTreeMap::new();
    for animation in lineage.iter().flat_map(|(rig, _)| &rig.animations) {
        unreached.entry(&animation.name).or_default().push(animation);
    }
    let mut waiting = Vec::from_iter(names);
    let mut reached = Vec::new();
    while let Some(name) = waiting.pop() {
        for animation in unreached.remove(name).unwrap_or_default() {
            waiting.extend(animation.subanimations.iter().map(|inner| &inner.animation[..]));
            reached.push(animation);
        }
    }
    reached
}

/// Whether a bone comes from a sprite's slice, and has been given nothing of its own.
fn is_bare_slice(bone: &BoneSource) -> bool {
    !bone.follows.is_empty()
        && bone.parts.is_empty()
        && bone.looks.is_empty()
        && bone.hurtboxes.is_empty()
}
