//! The abstract domain of the stamp analysis: a set of evenly spaced frames, and the locals whose
//! values are known.
//!
//! A list's stamp is the frame that it is on. [`Stamps`] holds those that are possible: `first`,
//! `first + step` and so on, up to `last` or without end. A single frame has a `step` of 0.

use std::collections::BTreeMap;

use passframe_runtime::bytecode::{Stamps, Word};

use crate::model::tree::LocalId;

/// What is known at one point in a list. Unreachable code has no state, which is written `None`.
#[derive(Clone, PartialEq)]
pub(super) struct State {
    /// The frames that the list can be on.
    pub(super) stamps: Stamps,
    /// The one-word locals that have the same known value on every path to this point.
    pub(super) known_locals: BTreeMap<LocalId, Word>,
}

impl State {
    /// Returns the state in which every list starts, on frame 1.
    pub(super) fn initial() -> State {
        State { stamps: single_frame(1), known_locals: BTreeMap::new() }
    }
}

/// Merges the states of two paths where they meet.
pub(super) fn join(a: Option<State>, b: Option<State>) -> Option<State> {
    match (a, b) {
        (Some(mut a), Some(b)) => {
            a.stamps = union(a.stamps, b.stamps);
            a.known_locals.retain(|local, value| b.known_locals.get(local) == Some(value));
            Some(a)
        }
        (a, b) => a.or(b),
    }
}

/// Merges the states before and after one iteration of a loop. A last frame that has grown becomes
/// unbounded, so that iterating reaches a fixed point.
pub(super) fn widen(before: &Option<State>, after: Option<State>) -> Option<State> {
    let mut joined = join(before.clone(), after)?;
    if let Some(before) = before
        && joined.stamps.last != before.stamps.last
    {
        joined.stamps.last = None;
    }
    Some(joined)
}

fn single_frame(frame: u32) -> Stamps {
    Stamps { first: frame, last: Some(frame), step: 0 }
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Returns the smallest evenly spaced set that contains both sets.
pub(super) fn union(a: Stamps, b: Stamps) -> Stamps {
    let last = match (a.last, b.last) {
        (Some(a), Some(b)) => Some(a.max(b)),
        _ => None,
    };
    // The step must divide both steps, and the gap between the two first frames.
    let step = gcd(gcd(a.step, b.step), a.first.abs_diff(b.first));
    Stamps { first: a.first.min(b.first), last, step }
}

/// Returns the stamps after `wait frames`, which delays every one of them.
pub(super) fn after_wait(stamps: Stamps, frames: u32) -> Stamps {
    let delay = |frame: u32| frame.saturating_add(frames);
    Stamps { first: delay(stamps.first), last: stamps.last.map(delay), ..stamps }
}

/// Returns the stamps after `at frame`. Earlier stamps become `frame`, and later ones are
/// unchanged.
pub(super) fn after_at(stamps: Stamps, frame: u32) -> Stamps {
    if stamps.first >= frame {
        return stamps;
    }
    if stamps.last.is_some_and(|last| last <= frame) {
        return single_frame(frame);
    }
    // Some stamps are later than `frame`, and the first of them is a whole number of steps on.
    let distance = (frame - stamps.first + 1).next_multiple_of(stamps.step.max(1));
    let first_later = stamps.first.saturating_add(distance);
    let step = if stamps.last == Some(first_later) { 0 } else { stamps.step };
    let later = Stamps { first: first_later, last: stamps.last, step };
    union(single_frame(frame), later)
}

/// Returns the stamps after a timer whose value is known only at run time: any frame from the
/// first.
pub(super) fn after_unknown_timer(stamps: Stamps) -> Stamps {
    Stamps { first: stamps.first, last: None, step: 1 }
}
