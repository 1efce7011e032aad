//! Removes from a package the art that nothing can show.
//!
//! That is a rig that no entity uses, an animation that no subaction plays, a look or a sprite's
//! frame that no such animation selects, and a particle or a sprite's slice that no code names.
//!
//! A *subaction* is a move's timeline, a *look* is one of a bone's alternative sets of shapes, and
//! a *slice* is a point in an Aseprite file, which the rig has as a bone.

use std::collections::{BTreeMap, BTreeSet};

use passframe_runtime::bytecode::{Code, Home};
use passframe_runtime::media::Media;
use passframe_runtime::rig::{
    AnimationSource, BoneSource, Channel, Ease, Key, Outline, PLAIN, Part, RigSource, frame_index,
};
use passframe_runtime::well_known::{COSTUME_PREFIX, PICTURES};

use super::{PackageSections, UsedAssets};
use crate::model::{AssetKind, Entity, Id, Model, Subaction};
use crate::rig::Rig;

/// The frames of a sprite sheet that can be shown.
#[derive(Clone, Default)]
pub(crate) struct ShownFrames {
    /// Inclusive ranges of frame numbers, which count from 1 as they do in keys.
    ranges: BTreeSet<(i32, i32)>,
}

/// A sprite sheet that stays in the package.
pub(crate) struct KeptSheet {
    /// The sheet's index before pruning.
    pub(crate) old_index: usize,
    pub(crate) frames: ShownFrames,
}

impl KeptSheet {
    pub(crate) fn whole(old_index: usize) -> KeptSheet {
        KeptSheet { old_index, frames: ShownFrames::all() }
    }
}

impl ShownFrames {
    fn all() -> ShownFrames {
        ShownFrames { ranges: BTreeSet::from([(1, i32::MAX)]) }
    }

    /// Lists the indexes of the frames in a sheet of `frame_count` frames. An index may be
    /// repeated.
    pub(crate) fn indexes(&self, frame_count: usize) -> impl Iterator<Item = usize> {
        self.ranges
            .iter()
            // Frame numbers wrap round the sheet, so `frame_count` of them in a row cover it all.
            .flat_map(move |&(first, last)| (first..=last).take(frame_count))
            .map(move |number| frame_index(number as f32, frame_count))
    }

    /// Adds the frames that a track selects. A linear key also passes through every frame since the
    /// previous key, which for the first key is the last.
    fn add_keys(&mut self, keys: &[Key]) {
        let Some(mut previous) = keys.last() else { return };
        for key in keys {
            let to = key.value.x;
            let from = if key.ease == Ease::Linear { previous.value.x } else { to };
            self.ranges.insert((from.min(to).floor() as i32, from.max(to).ceil() as i32));
            previous = key;
        }
    }
}

/// The parts of the moveset's rigs that its entities can show.
#[derive(Default)]
struct ReachableArt<'m> {
    /// The rigs that an entity uses, and their bases, by name.
    rigs: BTreeMap<&'m str, ReachableInRig<'m>>,
    /// The frames of each sprite sheet, by the sheet's index before pruning.
    frames: BTreeMap<u32, ShownFrames>,
    /// The bones that have something on them, or that an animation moves.
    bones: BTreeSet<&'m str>,
}

#[derive(Default)]
struct ReachableInRig<'m> {
    animations: BTreeSet<&'m str>,
    looks: BTreeSet<&'m str>,
}

/// One rig in a chain of bases.
#[derive(Clone, Copy)]
struct ChainedRig<'m> {
    source: &'m RigSource,
    is_in_moveset: bool,
}

/// Every rig, by its name and by whether it is in the moveset. A rig of the moveset can have the
/// same name as one of the library.
type RigIndex<'m> = BTreeMap<(&'m str, bool), &'m RigSource>;

/// Removes the art that cannot be shown, and returns the sheets that are left.
pub(crate) fn prune_unused_art(
    model: &Model,
    used: &UsedAssets,
    sections: &mut PackageSections,
    media: &mut Media,
) -> Vec<KeptSheet> {
    let reachable = ReachableArt::find(model, &sections.code);
    let rigs = &mut sections.rigs;
    rigs.retain(|rig| reachable.rigs.contains_key(rig.name.as_str()));
    for rig in rigs.iter_mut() {
        let ReachableInRig { animations, looks } = &reachable.rigs[rig.name.as_str()];
        rig.animations.retain(|animation| animations.contains(animation.name.as_str()));
        rig.bones.retain(|bone| {
            reachable.bones.contains(bone.name.as_str())
                || used.contains(AssetKind::Bone, &bone.name)
        });
        for bone in &mut rig.bones {
            bone.looks.retain(|(look, _)| {
                looks.contains(look.as_str()) || look.starts_with(COSTUME_PREFIX)
            });
            bone.cel_hurtboxes.retain(|(look, _)| looks.contains(look.as_str()));
        }
    }
    media.particles.retain(|name, _| used.contains(AssetKind::Particle, name));
    renumber_sheets(rigs, media, reachable.frames)
}

/// Keeps only the sheets of the sprites that are left, numbered in the order that those are met.
fn renumber_sheets(
    rigs: &mut [RigSource],
    media: &mut Media,
    mut frames_by_old_index: BTreeMap<u32, ShownFrames>,
) -> Vec<KeptSheet> {
    let mut sheets = Vec::new();
    let mut kept = Vec::new();
    let mut keep_sheet = |part: &mut Part, default_frames: ShownFrames| {
        if let Outline::Sprite(sprite) = &mut part.outline {
            sheets.push(media.sheets[sprite.sheet as usize].clone());
            let frames = frames_by_old_index.remove(&sprite.sheet).unwrap_or(default_frames);
            kept.push(KeptSheet { old_index: sprite.sheet as usize, frames });
            sprite.sheet = sheets.len() as u32 - 1;
        }
    };
    for bone in rigs.iter_mut().flat_map(|rig| &mut rig.bones) {
        let look_parts = bone.looks.iter_mut().flat_map(|(_, parts)| parts);
        for part in bone.parts.iter_mut().chain(look_parts) {
            keep_sheet(part, ShownFrames::default());
        }
    }
    // A particle's sprite has no keys, so all of its frames are kept.
    for burst in media.particles.values_mut().flatten() {
        for part in &mut burst.parts {
            keep_sheet(part, ShownFrames::all());
        }
    }
    media.sheets = sheets;
    kept
}

impl<'m> ReachableArt<'m> {
    fn find(model: &'m Model, code: &Code) -> ReachableArt<'m> {
        let mut index = RigIndex::new();
        for (_, rig) in model.all::<Rig>() {
            index.insert((&rig.source.name, model.is_in_moveset(rig.name.span)), &rig.source);
        }
        let mut reachable = ReachableArt::default();
        for (rig, played) in animations_played_on_each_rig(model, code) {
            reachable.add_used_rig(&inheritance_chain(&index, &model[rig].source), played);
        }
        reachable
    }

    /// Adds what an entity can show, given its rig's chain and the animations that it plays.
    fn add_used_rig(&mut self, chain: &[ChainedRig<'m>], played: BTreeSet<&'m str>) {
        let animations = with_subanimations(chain, played);
        let keyed_frames = self.add_animated_bones(&animations);
        self.add_bones_and_sprites(chain, &keyed_frames);

        let mut looks = BTreeSet::from([PLAIN]);
        for animation in &animations {
            looks.extend(animation.names.iter().map(String::as_str));
        }
        for rig in chain.iter().filter(|rig| rig.is_in_moveset) {
            let kept = self.rigs.entry(&rig.source.name).or_default();
            kept.animations.extend(animations.iter().map(|animation| animation.name.as_str()));
            kept.looks.extend(&looks);
        }
    }

    /// Adds the bones that some animations move, and returns the sprite frames that they select on
    /// each bone.
    fn add_animated_bones(
        &mut self,
        animations: &[&'m AnimationSource],
    ) -> BTreeMap<&'m str, ShownFrames> {
        let mut keyed_frames: BTreeMap<&str, ShownFrames> = BTreeMap::new();
        for animation in animations {
            for subanimation in &animation.subanimations {
                self.bones.extend(subanimation.bones.iter().map(String::as_str));
            }
            for track in &animation.tracks {
                self.bones.insert(&track.bone);
                if track.channel == Channel::Frame {
                    keyed_frames.entry(&track.bone).or_default().add_keys(&track.keys);
                }
            }
        }
        keyed_frames
    }

    /// Adds the bones that a chain of rigs needs, and the frames of the sprites on them.
    fn add_bones_and_sprites(
        &mut self,
        chain: &[ChainedRig<'m>],
        keyed_frames: &BTreeMap<&str, ShownFrames>,
    ) {
        // A rig's shapes replace those of its bases, for each bone and each look.
        let mut defined = BTreeSet::new();
        for rig in chain {
            for bone in &rig.source.bones {
                if let Some(parent) = &bone.parent {
                    self.bones.insert(parent);
                }
                if !is_bare_slice(bone) {
                    self.bones.insert(&bone.name);
                }
                for (look, parts) in parts_by_look(bone) {
                    let is_nearest = defined.insert((&bone.name, look));
                    if is_nearest && rig.is_in_moveset {
                        self.add_sprites(parts, keyed_frames.get(bone.name.as_str()));
                    }
                }
            }
        }
    }

    fn add_sprites(&mut self, parts: &[Part], keyed_frames: Option<&ShownFrames>) {
        for part in parts {
            if let Outline::Sprite(sprite) = &part.outline {
                let frames = self.frames.entry(sprite.sheet).or_default();
                // The first frame is shown wherever no key selects another.
                frames.ranges.insert((1, 1));
                if let Some(keyed_frames) = keyed_frames {
                    frames.ranges.extend(&keyed_frames.ranges);
                }
            }
        }
    }
}

/// Maps each rig of the moveset that an entity in `code` uses to the animations that are named by the
/// subactions of those entities, including inherited ones, or that menus show.
fn animations_played_on_each_rig<'m>(
    model: &'m Model,
    code: &Code,
) -> BTreeMap<Id<Rig>, BTreeSet<&'m str>> {
    let mut by_entity: BTreeMap<Id<Entity>, BTreeSet<&str>> = BTreeMap::new();
    for (_, subaction) in model.all::<Subaction>() {
        for animation in subaction.animation.iter().chain(&subaction.fallback) {
            by_entity.entry(subaction.entity).or_default().insert(animation);
        }
    }
    let mut by_rig: BTreeMap<Id<Rig>, BTreeSet<&str>> = BTreeMap::new();
    for (id, entity) in model.all::<Entity>() {
        if let Some(rig) = entity.rig
            && model.is_in_moveset(model[rig].name.span)
            && code.entities.iter().any(|emitted| emitted.name == entity.name.text)
        {
            let played = model.inheritance_chain(id).filter_map(|id| by_entity.get(&id));
            let shown = by_rig.entry(rig).or_default();
            shown.extend(played.flatten());
            shown.extend(PICTURES);
        }
    }
    by_rig
}

/// Returns one of the moveset's rigs and then each of its bases, nearest first.
fn inheritance_chain<'m>(index: &RigIndex<'m>, rig: &'m RigSource) -> Vec<ChainedRig<'m>> {
    let base_of = |rig: &ChainedRig<'m>| {
        let (home, name) = rig.source.base.as_ref()?;
        // In a rig of the library, `Home::Own` means the library.
        let is_in_moveset = rig.is_in_moveset && *home == Home::Own;
        let source = index.get(&(name.as_str(), is_in_moveset))?;
        Some(ChainedRig { source, is_in_moveset })
    };
    std::iter::successors(Some(ChainedRig { source: rig, is_in_moveset: true }), base_of).collect()
}

/// Returns every version in a chain of the named animations, and of the subanimations that those
/// play at any depth.
fn with_subanimations<'m>(
    chain: &[ChainedRig<'m>],
    names: BTreeSet<&'m str>,
) -> Vec<&'m AnimationSource> {
    let mut unvisited: BTreeMap<&str, Vec<&AnimationSource>> = BTreeMap::new();
    for animation in chain.iter().flat_map(|rig| &rig.source.animations) {
        unvisited.entry(&animation.name).or_default().push(animation);
    }
    let mut worklist = Vec::from_iter(names);
    let mut reached = Vec::new();
    while let Some(name) = worklist.pop() {
        for animation in unvisited.remove(name).unwrap_or_default() {
            worklist.extend(animation.subanimations.iter().map(|inner| inner.animation.as_str()));
            reached.push(animation);
        }
    }
    reached
}

/// Returns the shapes that a bone has for each look and, under `None`, any that it always shows.
fn parts_by_look(bone: &BoneSource) -> Vec<(Option<&String>, &Vec<Part>)> {
    let mut groups: Vec<_> = bone.looks.iter().map(|(look, parts)| (Some(look), parts)).collect();
    if !bone.parts.is_empty() {
        groups.push((None, &bone.parts));
    }
    groups
}

/// Returns whether a bone comes from a sprite's slice, and has been given nothing of its own.
fn is_bare_slice(bone: &BoneSource) -> bool {
    !bone.follows.is_empty()
        && bone.parts.is_empty()
        && bone.looks.is_empty()
        && bone.hurtboxes.is_empty()
}
