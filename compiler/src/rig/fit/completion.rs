//! Completing a rig: giving it the animations that it borrows, and pacing its sprites to the moves
//! that its wearer inherits.
//!
//! The *worn rig* is the one that an entity's source gives it, and an animation's *original* is the
//! rig that the move which names it was written for. An animation's *strike* is the frame on which
//! its move first hits, or on which its art seems to.

use std::collections::BTreeSet;

use glam::Vec2;
use passframe_runtime::rig::{
    AnimationSource, Channel, Ease, Key, ROOT, SubanimationSource, Timing, TrackSource,
};

use super::borrowing::{ShownAnimation, find_substitute, shown_animations};
use super::skeleton::Skeleton;
use super::{LimitExceeded, WorkBudget};
use crate::flow::compute_timeline_for;
use crate::model::{Entity, Id, Model, NameMap, Subaction};
use crate::rig::{ROOT_INDEX, Rig, scalar_value, snap_key};

/// The builtins that an attack's art should be in time with.
const STRIKING_BUILTINS: [&str; 3] = ["hitbox", "throw", "spawn"];

/// How an animation is timed.
#[derive(Clone, Copy)]
struct Pace {
    frames: u32,
    looping: bool,
    strike: Option<u32>,
}

/// An animation that an inherited move plays, as that move was written.
#[derive(Clone, Copy)]
struct Standard {
    original: Id<Rig>,
    strike: Option<u32>,
}

/// Generates the animations that an entity's rig needs for every move to have art in time with it.
pub(super) fn completing_animations(
    model: &Model,
    entity: Id<Entity>,
    worn_rig: Id<Rig>,
    budget: &mut WorkBudget,
) -> Result<Vec<AnimationSource>, LimitExceeded> {
    let worn = &model[worn_rig];
    let mut standards = NameMap::new();
    let mut own_moves = BTreeSet::new();
    for ShownAnimation { subaction, name, original } in shown_animations(model, entity, worn) {
        let is_missing = !worn.animation_lengths.contains_key(name);
        let is_untimed = worn.sprite_animations.get(name).is_some_and(|sprite| !sprite.is_timed);
        let author_rig = model.unfitted_rig(model[subaction].entity);
        if author_rig.is_some_and(|rig| model[rig].sprite_animations.contains_key(name)) {
            // The move was written for this art, so the art stays as it is.
            own_moves.insert(name);
        } else if is_missing || is_untimed {
            let strike = strike_frame(model, entity, subaction, budget)?;
            let standard =
                standards.entry(name.to_owned()).or_insert(Standard { original, strike });
            standard.strike = standard.strike.or(strike);
        }
    }
    standards.retain(|name, _| !own_moves.contains(name.as_str()));
    if standards.is_empty() {
        return Ok(Vec::new());
    }

    let heir = None;
    let skeleton = Skeleton::link(model, worn_rig, heir, budget)?;
    let mut size_ratios = Vec::new();
    for original in BTreeSet::from_iter(standards.values().map(|standard| standard.original)) {
        let original_skeleton = Skeleton::link(model, original, heir, budget)?;
        size_ratios.push((original, skeleton.proportions_to(&original_skeleton).scale));
    }
    let mut completer = Completer {
        model,
        worn,
        standards: &standards,
        figure_bones: figure_bones(&skeleton),
        size_ratios,
        paces: NameMap::new(),
        animations: Vec::new(),
    };
    for (name, standard) in &standards {
        completer.complete(name, standard.original);
    }
    Ok(completer.animations)
}

/// Returns the first frame on which a subaction attacks.
fn strike_frame(
    model: &Model,
    entity: Id<Entity>,
    subaction: Id<Subaction>,
    budget: &mut WorkBudget,
) -> Result<Option<u32>, LimitExceeded> {
    let mut frames = Vec::new();
    for list in model.subaction_lists(entity, subaction) {
        let timeline = compute_timeline_for(model, Some(entity), list);
        budget.spend(timeline.steps)?;
        for event in &timeline.events {
            if event.builtin.is_some_and(|builtin| STRIKING_BUILTINS.contains(&builtin.name)) {
                frames.push(event.stamps.first);
            }
        }
    }
    Ok(frames.into_iter().min())
}

/// Lists the bones that a fallback's motion moves: the root's children that rest at the feet. The
/// root itself stays still, since hitboxes are placed on it.
fn figure_bones(skeleton: &Skeleton) -> Vec<String> {
    let bones = skeleton.rig().bones.iter().zip(skeleton.bone_names()).skip(1);
    let at_feet = bones.filter(|(bone, _)| {
        bone.parent == ROOT_INDEX && bone.rest_position == Vec2::ZERO && bone.rest_angle == 0.0
    });
    at_feet.map(|(_, name)| name.into()).collect()
}

struct Completer<'m> {
    model: &'m Model,
    worn: &'m Rig,
    standards: &'m NameMap<Standard>,
    figure_bones: Vec<String>,
    /// How many times as tall as each original the worn rig's figure is.
    size_ratios: Vec<(Id<Rig>, f32)>,
    /// The pace of each animation that has been completed.
    paces: NameMap<Pace>,
    animations: Vec<AnimationSource>,
}

impl<'m> Completer<'m> {
    /// Makes sure that an animation exists and has its final pace, and returns that pace.
    fn complete(&mut self, name: &'m str, original: Id<Rig>) -> Option<Pace> {
        if let Some(&pace) = self.paces.get(name) {
            return Some(pace);
        }
        let pace = match self.worn_pace(name) {
            Some(worn_pace) => self.retime(name, worn_pace),
            None => self.borrow(name, original)?,
        };
        self.paces.insert(name.into(), pace);
        Some(pace)
    }

    fn worn_pace(&self, name: &str) -> Option<Pace> {
        Some(Pace {
            frames: *self.worn.animation_lengths.get(name)?,
            looping: self.worn.looping_animations.contains(name),
            strike: self.worn.sprite_animations.get(name).and_then(|sprite| sprite.strike_frame),
        })
    }

    fn standard_pace(&self, name: &str, original: Id<Rig>) -> Option<Pace> {
        let original = &self.model[original];
        Some(Pace {
            frames: *original.animation_lengths.get(name)?,
            looping: original.looping_animations.contains(name),
            strike: self.standards.get(name).and_then(|standard| standard.strike),
        })
    }

    /// Stretches one of the worn rig's animations to its move, unless that loops and so can have any
    /// length.
    fn retime(&mut self, name: &str, worn_pace: Pace) -> Pace {
        let standard = self.standards.get(name);
        let pace = standard.and_then(|standard| self.standard_pace(name, standard.original));
        let Some(pace) = pace.filter(|pace| !pace.looping) else { return worn_pace };
        self.add_animation(name, pace, name, stretched(worn_pace, pace), Vec::new());
        pace
    }

    fn borrow(&mut self, name: &'m str, original: Id<Rig>) -> Option<Pace> {
        let substitute = find_substitute(self.worn, &self.model[original], name)?;
        let source = self.complete(substitute.animation, original)?;
        let mut pace = self.standard_pace(name, original).unwrap_or(source);
        let timing = if !source.looping && !pace.looping {
            stretched(source, pace)
        } else if !source.looping {
            // A loop that borrows from a move which plays once shows how that move ends.
            steady(source.frames as f32, 0.0)
        } else if pace.looping && substitute.motion.is_empty() {
            pace.frames = source.frames;
            steady(1.0, 1.0)
        } else if pace.looping {
            // The loop's motion sets its length, and the art goes round a whole number of times.
            let cycles = (pace.frames as f32 / source.frames as f32).round();
            steady(1.0, cycles * source.frames as f32 / pace.frames as f32)
        } else {
            steady(1.0, 1.0)
        };
        let tracks = self.figure_tracks(substitute.motion, original);
        self.add_animation(name, pace, substitute.animation, timing, tracks);
        Some(pace)
    }

    /// Moves a fallback's tracks from the root to the figure, and scales them to its size.
    fn figure_tracks(&self, motion: &[TrackSource], original: Id<Rig>) -> Vec<TrackSource> {
        let ratio = self.size_ratios.iter().find(|&&(rig, _)| rig == original);
        let scale = ratio.map_or(1.0, |&(_, ratio)| ratio);
        let mut tracks = Vec::new();
        for bone in &self.figure_bones {
            for track in motion {
                let mut track = TrackSource { bone: bone.clone(), ..track.clone() };
                if track.channel == Channel::Move {
                    for key in &mut track.keys {
                        key.value *= scale;
                    }
                }
                tracks.push(track);
            }
        }
        tracks
    }

    fn add_animation(
        &mut self,
        name: &str,
        pace: Pace,
        source: &str,
        timing: Timing,
        tracks: Vec<TrackSource>,
    ) {
        let subanimation =
            SubanimationSource { animation: source.into(), bones: vec![ROOT.into()], timing };
        self.animations.push(AnimationSource {
            name: name.into(),
            frames: pace.frames,
            looping: pace.looping,
            names: Vec::new(),
            subanimations: vec![subanimation],
            tracks,
        });
    }
}

/// Plays a subanimation from one of its frames, at a constant speed.
fn steady(start: f32, speed: f32) -> Timing {
    Timing {
        time: vec![snap_key(1, start)],
        speed: vec![snap_key(1, speed)],
        weight: vec![snap_key(1, 1.0)],
    }
}

/// Plays all of `source` in the time of `target`, so that their strikes come together.
fn stretched(source: Pace, target: Pace) -> Timing {
    let key = |frame, time: f32| Key { frame, value: scalar_value(time), ease: Ease::Linear };
    let mut time = vec![key(1, 1.0)];
    let mut start = (1, 1);
    if let Some(strikes @ (2.., _)) =
        target.strike.filter(|&frame| frame <= target.frames).zip(source.strike)
    {
        start = strikes;
        time.push(key(strikes.0, strikes.1 as f32));
    }
    let (target_start, source_start) = start;
    // Each frame lasts until the next begins, so the last one ends at its number plus 1.
    let speed =
        (source.frames + 1 - source_start) as f32 / (target.frames + 1 - target_start) as f32;
    if target_start < target.frames {
        let last_time = source_start as f32 + speed * (target.frames - target_start) as f32;
        // A state such as a crouch holds its last frame, which must show the last cel.
        time.push(key(target.frames, last_time.max(source.frames as f32)));
    }
    Timing { time, ..steady(1.0, 0.0) }
}
