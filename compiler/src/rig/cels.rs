//! The `frame` channel. A sprite's frames are called *cels* here, to tell them from an animation's.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec4;
use passframe_runtime::rig::{Ease, Key};

use super::Rig;
use crate::diagnostic::wording::pluralize;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Entity, Model};
use crate::source::Span;

/// A `frame:` that an animation shows.
#[derive(Clone, Debug)]
pub(super) struct CelUse {
    pub(super) span: Span,
    /// Cels count from 1.
    pub(super) cel: u32,
    /// An index into the rig's bones.
    pub(super) bone: usize,
    /// With none, the animation does not say which look is shown.
    pub(super) look: Option<String>,
}

/// Makes each cel of a `linear` run last as long as the others, by giving it a key of its own.
///
/// The runtime rounds down as it counts from key to key. That is even for a forward run whose last
/// cel is then held, so such a run is left as it is. It is uneven backward, and where the last cel
/// has only its key's frame, because the animation ends there or the next key follows at once.
pub(super) fn even_out(keys: &[Key], frames: u32, looping: bool) -> Vec<Key> {
    let mut evened: BTreeMap<u32, Key> = keys.iter().map(|key| (key.frame, *key)).collect();
    for (index, to) in keys.iter().enumerate() {
        let from = match index.checked_sub(1) {
            Some(before) => &keys[before],
            None if looping => &keys[keys.len() - 1],
            None => continue,
        };
        let steps = (to.value.x - from.value.x).abs() as u32;
        // A looping animation's first key is reached from its last, round the end.
        let distance =
            if index == 0 { to.frame + frames - from.frame } else { to.frame - from.frame };
        // With as many cels as frames, counting through already shows each for one frame at most.
        if to.ease != Ease::Linear || steps == 0 || steps >= distance {
            continue;
        }
        let is_last_cel_brief = match keys.get(index + 1) {
            Some(next) => next.frame == to.frame + 1 && next.value != to.value,
            None => to.frame == frames,
        };
        // Keys that list the cels one by one say just when each comes.
        let is_run = steps > 1 || keys.len() == 2;
        let shares_with_last = is_last_cel_brief && is_run && index > 0;
        let is_forward = to.value.x > from.value.x;
        if is_forward && !shares_with_last {
            continue;
        }

        let cels = steps + u32::from(shares_with_last);
        let length = distance + u32::from(shares_with_last);
        let direction = if is_forward { 1.0 } else { -1.0 };
        evened.insert(to.frame, Key { ease: Ease::Snap, ..*to });
        for step in 1..=steps {
            let frame = (from.frame - 1 + (step * length).div_ceil(cels)) % frames + 1;
            let value = Vec4::X * (from.value.x + direction * step as f32);
            evened.insert(frame, Key { frame, value, ease: Ease::Snap });
        }
    }
    evened.into_values().collect()
}

/// Warns of each `frame:` that its bone's sprites do not have.
///
/// An heir can change a bone's sprites, so each is checked in every rig that shows it. A rig that
/// is only a base for others is not shown.
pub(crate) fn missing_cels(model: &Model) -> Vec<Diagnostic> {
    let bases: BTreeSet<_> = model.all::<Rig>().filter_map(|(_, rig)| rig.base).collect();
    let worn: BTreeSet<_> =
        model.all::<Entity>().filter_map(|(id, _)| model.written_rig(id)).collect();
    let mut past_the_end = BTreeMap::new();
    let mut without_sprite = BTreeMap::new();
    let mut with_sprite = BTreeSet::new();
    for &id in model.own.rigs.values() {
        let rig = &model[id];
        let is_shown = worn.contains(&id) || !bases.contains(&id);
        for used in rig.cel_uses.values().flat_map(|uses| uses.iter()) {
            let bone = &rig.bones[used.bone];
            if bone.cels(None) > 0 {
                with_sprite.insert(used.span);
            }
            let cels = bone.cels(used.look.as_deref());
            if !is_shown || !model.is_in_moveset(used.span) || used.cel <= cels.max(1) {
                continue;
            }
            if cels > 0 {
                past_the_end.entry(used.span).or_insert_with(|| past_last_cel(rig, used, cels));
            } else {
                without_sprite.entry(used.span).or_insert_with(|| no_sprite(rig, used));
            }
        }
    }
    without_sprite.retain(|span, _| !with_sprite.contains(span));
    past_the_end.into_values().chain(without_sprite.into_values()).collect()
}

fn past_last_cel(rig: &Rig, used: &CelUse, cels: u32) -> Diagnostic {
    let message = format!(
        "the sprite on `{}` in the rig `{}` has {}, so it has no frame {}",
        rig.bones[used.bone].name,
        rig.name.text,
        pluralize(cels as usize, "frame"),
        used.cel
    );
    let hint = match cels {
        1 => "to cut a sheet into frames, give the sprite a `cell`, as in `cell: (16, 16)`".into(),
        _ => format!("choose a frame from 1 to {cels}, or check the sprite's `cell`"),
    };
    Diagnostic::new(Code::MissingFrame, used.span, message)
        .label(format!("this shows frame {}", (used.cel - 1) % cels + 1))
        .hint(hint)
}

fn no_sprite(rig: &Rig, used: &CelUse) -> Diagnostic {
    let bone = &rig.bones[used.bone].name;
    let message = format!("the bone `{bone}` has no sprite, so it has no frame {}", used.cel);
    Diagnostic::new(Code::MissingFrame, used.span, message)
        .label("this changes nothing")
        .hint("`frame` does not reach a bone's children; name the bone that has the sprite")
}
