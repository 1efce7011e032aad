//! Events that never happen, or not when they seem to.

use passframe_runtime::bytecode::Timing;

use super::Timelines;
use crate::diagnostic::wording::pluralize;
use crate::diagnostic::{Code, Diagnostic};
use crate::flow::{EventKind, Timeline};
use crate::model::{Model, Subaction};

pub(super) fn check(timelines: &mut Timelines) -> Vec<Diagnostic> {
    let (model, mut found) = (timelines.model, Vec::new());
    for (id, subaction) in
        model.all::<Subaction>().filter(|each| model.is_in_moveset(each.1.name.span))
    {
        found.extend(length_differs(model, subaction));
        let Some(length) = model.subaction_length(subaction.entity, id) else { continue };
        for &list in &subaction.lists {
            let timeline = timelines.of(list);
            found.extend(late_ats(timeline).chain(unused_hitboxes(timeline)));
            found.extend(after_the_end(timeline, subaction, length));
        }
    }
    found
}

fn late_ats(timeline: &Timeline) -> impl Iterator<Item = Diagnostic> {
    timeline.at_timers.iter().filter_map(|(&span, late)| {
        let (frame, reached) = (*late)?;
        let message =
            format!("frame {frame} has already passed: the list is on frame {reached} by now");
        let hint = format!(
            "`at` counts from the start of the move, so put these in order; to go on {} from here, \
             write `wait {frame}`",
            pluralize(frame as usize, "frame"),
        );
        let label = format!("what follows runs on frame {reached}");
        Some(Diagnostic::new(Code::LateAt, span, message).label(label).hint(hint))
    })
}

fn unused_hitboxes(timeline: &Timeline) -> impl Iterator<Item = Diagnostic> {
    timeline.unused_hitboxes.iter().map(|(&opened, &(closed, frame))| {
        let message = format!("this hitbox opens and closes on frame {frame}, so it can never hit");
        let warning =
            Diagnostic::new(Code::HitboxNeverHits, opened, message).label("it opens here");
        let warning = if closed == opened {
            warning
        } else {
            warning.secondary_label(closed, "and is gone here")
        };
        warning.hint(
            "hits are found at the end of a frame; put a timer between the two, such as `wait 3`",
        )
    })
}

/// Only the first is reported, since all that follows is lost for the same reason.
fn after_the_end(timeline: &Timeline, subaction: &Subaction, length: u32) -> Option<Diagnostic> {
    let runs = |span| {
        timeline.events.iter().any(|event| event.span == span && event.stamps.first <= length)
    };
    let harmless =
        |kind: &EventKind, frame| matches!(kind, EventKind::ClearHitboxes) && frame == length + 1;
    let mut late = timeline.events.iter().filter(|event| event.stamps.first > length);
    let mut last_tried = None;
    let event = late.find(|event| {
        let is_new = last_tried.replace(event.span) != Some(event.span);
        is_new && !harmless(&event.kind, event.stamps.first) && !runs(event.span)
    })?;
    let (name, frame) = (&subaction.name, event.stamps.first);
    let message = format!("this is on frame {frame}, but `{}` ends on frame {length}", name.text);
    let warning = Diagnostic::new(Code::AfterTheEnd, event.span, message).label("it never runs");
    Some(warning.hint(format!("move it earlier, or make the move at least {frame} frames long")))
}

/// A looping animation can fill any length, but a looping subaction would cut one off.
fn length_differs(model: &Model, subaction: &Subaction) -> Option<Diagnostic> {
    let (Some(Timing::Fixed { frames, looping }), Some(name)) =
        (subaction.timing, &subaction.animation)
    else {
        return None;
    };
    let rig = &model[model.written_rig(subaction.entity)?];
    let (drawn, repeats) =
        (*rig.animation_lengths.get(name)?, rig.looping_animations.contains(name));
    let outcome = match (repeats, looping) {
        _ if drawn == frames => return None,
        (true, false) => return None,
        (true, true) if frames % drawn == 0 => return None,
        (true, true) => "the animation will jump each time that the move loops".into(),
        _ if frames < drawn => {
            format!("the last {} will not be seen", pluralize((drawn - frames) as usize, "frame"))
        }
        _ => format!("it will stand still from frame {drawn}"),
    };
    let message = format!(
        "`{}` has {}, but its animation `{name}` has {drawn}",
        subaction.name.text,
        pluralize(frames as usize, "frame")
    );
    let warning = Diagnostic::new(Code::LengthDiffers, subaction.name.span, message).label(outcome);
    Some(
        warning.hint(
            "leave `frames` out to use the animation's length, or change one to match the other",
        ),
    )
}
