//! Warnings for events that never happen or happen later than they seem to, and for subactions
//! whose length differs from their animation's.
//!
//! A *subaction* is a move's timeline, and its *lists* are the scripts that run side by side along
//! it. An event's *stamps* are the frames on which it can happen.

use passframe_runtime::bytecode::Timing;

use super::TimelineCache;
use crate::diagnostic::wording::pluralize;
use crate::diagnostic::{Code, Diagnostic};
use crate::flow::{EventKind, Timeline};
use crate::model::{Model, Subaction};
use crate::source::Span;

pub(super) fn check(timelines: &mut TimelineCache) -> Vec<Diagnostic> {
    let model = timelines.model;
    let mut warnings = Vec::new();
    for (id, subaction) in model.all::<Subaction>() {
        if !model.is_in_moveset(subaction.name.span) {
            continue;
        }
        warnings.extend(check_animation_length(model, subaction));
        let Some(length) = model.subaction_length(subaction.entity, id) else { continue };
        for &list in &subaction.lists {
            let timeline = timelines.get(list);
            for (&span, &lateness) in &timeline.at_timers {
                if let Some((target_frame, reached_frame)) = lateness {
                    warnings.push(late_at_warning(span, target_frame, reached_frame));
                }
            }
            for (&opened, &(closed, frame)) in &timeline.unused_hitboxes {
                warnings.push(unused_hitbox_warning(opened, closed, frame));
            }
            warnings.extend(check_events_after_end(timeline, subaction, length));
        }
    }
    warnings
}

/// Makes the warning for an `at target_frame` that its list does not get to until `reached_frame`.
fn late_at_warning(span: Span, target_frame: u32, reached_frame: u32) -> Diagnostic {
    let message = format!(
        "frame {target_frame} has already passed: the list is on frame {reached_frame} by now"
    );
    let hint = format!(
        "`at` counts from the start of the move, so put these in order; to go on {} from here, \
         write `wait {target_frame}`",
        pluralize(target_frame as usize, "frame"),
    );
    Diagnostic::new(Code::LateAt, span, message)
        .label(format!("what follows runs on frame {reached_frame}"))
        .hint(hint)
}

fn unused_hitbox_warning(opened: Span, closed: Span, frame: u32) -> Diagnostic {
    let message = format!("this hitbox opens and closes on frame {frame}, so it can never hit");
    let mut warning =
        Diagnostic::new(Code::HitboxNeverHits, opened, message).label("it opens here");
    if closed != opened {
        warning = warning.secondary_label(closed, "and is gone here");
    }
    warning
        .hint("hits are found at the end of a frame; put a timer between the two, such as `wait 3`")
}

/// Warns of the first event that can only come after its subaction has ended. The events that
/// follow it are lost for the same reason, so they get no warnings of their own.
fn check_events_after_end(
    timeline: &Timeline,
    subaction: &Subaction,
    length: u32,
) -> Option<Diagnostic> {
    // One statement can be several events, as in a loop, and the earlier ones may be in time.
    let ever_runs = |span| {
        timeline.events.iter().any(|event| event.span == span && event.stamps.first <= length)
    };
    let mut previous_span = None;
    for event in timeline.events.iter().filter(|event| event.stamps.first > length) {
        if previous_span == Some(event.span) {
            continue;
        }
        previous_span = Some(event.span);
        let frame = event.stamps.first;
        // The subaction's end clears the hitboxes at that very moment.
        let is_redundant = matches!(event.kind, EventKind::ClearHitboxes) && frame == length + 1;
        if is_redundant || ever_runs(event.span) {
            continue;
        }
        let name = &subaction.name.text;
        let message = format!("this is on frame {frame}, but `{name}` ends on frame {length}");
        let warning = Diagnostic::new(Code::AfterTheEnd, event.span, message)
            .label("it never runs")
            .hint(format!("move it earlier, or make the move at least {frame} frames long"));
        return Some(warning);
    }
    None
}

/// Warns if a subaction's own `frames` does not suit the length of its animation.
fn check_animation_length(model: &Model, subaction: &Subaction) -> Option<Diagnostic> {
    let Some(Timing::Fixed { frames, looping }) = subaction.timing else { return None };
    let animation = subaction.animation.as_ref()?;
    let rig = &model[model.unfitted_rig(subaction.entity)?];
    let animation_frames = *rig.animation_lengths.get(animation)?;
    if animation_frames == frames {
        return None;
    }
    let consequence = if rig.looping_animations.contains(animation) {
        // A looping animation can fill any length, unless the subaction loops in mid-cycle.
        if !looping || frames % animation_frames == 0 {
            return None;
        }
        "the animation will jump each time that the move loops".into()
    } else if frames < animation_frames {
        let unseen_frames = pluralize((animation_frames - frames) as usize, "frame");
        format!("the last {unseen_frames} will not be seen")
    } else {
        format!("it will stand still from frame {animation_frames}")
    };
    let message = format!(
        "`{}` has {}, but its animation `{animation}` has {animation_frames}",
        subaction.name.text,
        pluralize(frames as usize, "frame")
    );
    let warning = Diagnostic::new(Code::LengthDiffers, subaction.name.span, message)
        .label(consequence)
        .hint("leave `frames` out to use the animation's length, or change one to match the other");
    Some(warning)
}
