//! The `frame` channel. A sprite's frames are called *cels* here, to tell them from an animation's.

use std::collections::{BTreeMap, BTreeSet};

use passframe_runtime::rig::{Channel, Ease, Key};

use super::{Rig, snap_key};
use crate::diagnostic::wording::pluralize;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::{Entity, Id, Model};
use crate::source::Span;

/// A `frame:` setting in one of an animation's keys.
#[derive(Clone, Debug)]
pub(super) struct CelUse {
    pub(super) span: Span,
    /// The cel that is shown, counting from 1.
    pub(super) cel: u32,
    /// An index into the rig's bones.
    pub(super) bone: usize,
    /// The look that the bone has on that key, if the animation has set one.
    pub(super) look: Option<String>,
}

/// Makes every cel of a `linear` run last equally long, by giving each cel a key of its own.
///
/// The runtime rounds down as it counts from key to key. That is even for a forward run whose last
/// cel is then held, so such a run is left as it is. It is uneven backward, and where the last cel
/// has only its key's frame, because the animation ends there or the next key follows at once.
pub(super) fn even_out_cels(keys: &[Key], frames: u32, looping: bool) -> Vec<Key> {
    let mut keys_by_frame: BTreeMap<u32, Key> = keys.iter().map(|key| (key.frame, *key)).collect();
    for (index, key) in keys.iter().enumerate() {
        let Some(run) = uneven_run(keys, index, frames, looping) else { continue };
        keys_by_frame.insert(key.frame, Key { ease: Ease::Snap, ..*key });
        for step in 1..=run.steps {
            // Frames count from 1, and a run can wrap round the end of a looping animation.
            let offset = (step * run.shared_frames).div_ceil(run.sharing_cels);
            let frame = (run.start.frame - 1 + offset) % frames + 1;
            let cel = run.start.value.x + run.direction * step as f32;
            keys_by_frame.insert(frame, snap_key(frame, cel));
        }
    }
    keys_by_frame.into_values().collect()
}

/// The cels that are counted through between two keys.
struct CelRun {
    start: Key,
    /// How often the cel changes.
    steps: u32,
    /// 1 for a run that counts up, and -1 for one that counts down.
    direction: f32,
    /// The frames that are divided among the cels.
    shared_frames: u32,
    /// The number of cels that share those frames.
    sharing_cels: u32,
}

/// Returns the run that ends at `keys[index]`, if the runtime would show its cels unevenly.
fn uneven_run(keys: &[Key], index: usize, frames: u32, looping: bool) -> Option<CelRun> {
    let end = keys[index];
    let (start, distance) = if index > 0 {
        let previous = keys[index - 1];
        (previous, end.frame - previous.frame)
    } else if looping {
        // A looping animation's first key is reached from its last, round the end.
        let last = keys[keys.len() - 1];
        (last, end.frame + frames - last.frame)
    } else {
        return None;
    };
    let steps = (end.value.x - start.value.x).abs() as u32;
    // With as many cels as frames, counting through already shows each for one frame at most.
    if end.ease != Ease::Linear || steps == 0 || steps >= distance {
        return None;
    }

    let is_last_cel_brief = match keys.get(index + 1) {
        Some(next) => next.frame == end.frame + 1 && next.value != end.value,
        None => end.frame == frames,
    };
    // An author who gives each cel its own key has said exactly when each one comes. A track of
    // only two keys is still taken as a run to share out.
    let is_keyed_cel_by_cel = steps == 1 && keys.len() != 2;
    let is_forward = end.value.x > start.value.x;
    let direction = if is_forward { 1.0 } else { -1.0 };
    if is_last_cel_brief && !is_keyed_cel_by_cel && index > 0 {
        // The last cel, and the one frame that it has, join in the sharing.
        Some(CelRun {
            start,
            steps,
            direction,
            shared_frames: distance + 1,
            sharing_cels: steps + 1,
        })
    } else if is_forward {
        None
    } else {
        Some(CelRun { start, steps, direction, shared_frames: distance, sharing_cels: steps })
    }
}

impl Model {
    /// Maps each cel that an animation shows to the first frame on which it does.
    pub(crate) fn cel_starts(&self, rig: Id<Rig>, animation: &str) -> BTreeMap<i32, u32> {
        let mut versions: Vec<_> =
            self.rig_inheritance_chain(rig).flat_map(|rig| &self[rig].source.animations).collect();
        let mut name = animation;
        for _ in 0..=limits::SUBANIMATIONS {
            let Some(index) = versions.iter().position(|version| version.name == name) else {
                break;
            };
            let source = versions.remove(index);
            if let Some(track) = source.tracks.iter().find(|track| track.channel == Channel::Frame)
            {
                return first_frames_of_cels(&track.keys);
            }
            // An animation may only add keys to one that it plays at its own pace.
            let is_in_step = |keys: &[Key]| keys == [snap_key(1, 1.0)];
            let mut subanimations = source.subanimations.iter();
            let inner = subanimations
                .find(|inner| is_in_step(&inner.timing.time) && is_in_step(&inner.timing.speed));
            let Some(inner) = inner else { break };
            name = &inner.animation;
        }
        BTreeMap::new()
    }
}

fn first_frames_of_cels(keys: &[Key]) -> BTreeMap<i32, u32> {
    let mut starts = BTreeMap::from([(keys[0].value.x as i32, 1)]);
    for pair in keys.windows(2) {
        let [previous, key] = [pair[0], pair[1]];
        if key.ease == Ease::Linear {
            // A linear key counts through the cels on the way to it.
            let change = (key.value.x - previous.value.x) as i32;
            let distance = (key.frame - previous.frame) as i32;
            for elapsed in 1..distance {
                let cel = previous.value.x as i32 + (change * elapsed).div_euclid(distance);
                starts.entry(cel).or_insert(previous.frame + elapsed as u32);
            }
        }
        starts.entry(key.value.x as i32).or_insert(key.frame);
    }
    starts
}

/// Warns of each `frame:` that names a cel which its bone's sprites do not have.
///
/// A rig that builds on another can change a bone's sprites, so each setting is checked in every
/// rig that shows it. A rig that is only a base for others is never shown.
pub(crate) fn check_cels(model: &Model) -> Vec<Diagnostic> {
    let base_rigs: BTreeSet<_> = model.all::<Rig>().filter_map(|(_, rig)| rig.base).collect();
    let worn_rigs: BTreeSet<_> =
        model.all::<Entity>().filter_map(|(id, _)| model.unfitted_rig(id)).collect();
    // The warnings are keyed by span, so that a setting which many rigs inherit gets only one.
    let mut out_of_range = BTreeMap::new();
    let mut without_sprite = BTreeMap::new();
    let mut spans_with_sprite = BTreeSet::new();
    for &id in model.moveset.rigs.values() {
        let rig = &model[id];
        let is_shown = worn_rigs.contains(&id) || !base_rigs.contains(&id);
        for cel_use in rig.cel_uses.values().flat_map(|uses| uses.iter()) {
            let span = cel_use.span;
            let bone = &rig.bones[cel_use.bone];
            if bone.cel_count(None) > 0 {
                spans_with_sprite.insert(span);
            }
            let cel_count = bone.cel_count(cel_use.look.as_deref());
            // Cel 1 is the rest value, so it is allowed even on a bone with no sprite.
            if !is_shown || !model.is_in_moveset(span) || cel_use.cel <= cel_count.max(1) {
                continue;
            }
            if cel_count > 0 {
                out_of_range
                    .entry(span)
                    .or_insert_with(|| out_of_range_warning(rig, cel_use, cel_count));
            } else {
                without_sprite.entry(span).or_insert_with(|| no_sprite_warning(rig, cel_use));
            }
        }
    }
    // A setting has a purpose if its bone has a sprite in any look of any rig.
    without_sprite.retain(|span, _| !spans_with_sprite.contains(span));
    out_of_range.into_values().chain(without_sprite.into_values()).collect()
}

fn out_of_range_warning(rig: &Rig, cel_use: &CelUse, cel_count: u32) -> Diagnostic {
    let message = format!(
        "the sprite on `{}` in the rig `{}` has {}, so it has no frame {}",
        rig.bones[cel_use.bone].name,
        rig.name.text,
        pluralize(cel_count as usize, "frame"),
        cel_use.cel
    );
    let hint = match cel_count {
        1 => "to cut a sheet into frames, give the sprite a `cell`, as in `cell: (16, 16)`".into(),
        _ => format!("choose a frame from 1 to {cel_count}, or check the sprite's `cell`"),
    };
    let wrapped_cel = (cel_use.cel - 1) % cel_count + 1;
    Diagnostic::new(Code::MissingFrame, cel_use.span, message)
        .label(format!("this shows frame {wrapped_cel}"))
        .hint(hint)
}

fn no_sprite_warning(rig: &Rig, cel_use: &CelUse) -> Diagnostic {
    let bone = &rig.bones[cel_use.bone].name;
    let message = format!("the bone `{bone}` has no sprite, so it has no frame {}", cel_use.cel);
    Diagnostic::new(Code::MissingFrame, cel_use.span, message)
        .label("this changes nothing")
        .hint("`frame` does not reach a bone's children; name the bone that has the sprite")
}
