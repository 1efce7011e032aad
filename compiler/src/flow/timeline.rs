//! The result of interpreting a list abstractly: what it does, and on which frames.
//!
//! A list is a script that runs along a subaction's frames. Its stamps at some point are the frames
//! that it can be on there.

use std::collections::{BTreeMap, BTreeSet};

use passframe_runtime::builtins::Builtin;
use passframe_runtime::bytecode::Stamps;

use crate::model::{Field, Id, Subaction};
use crate::source::Span;

/// The frames on which each reachable timer, `play`, `pass`, `goto`, assignment and call of a list
/// can run.
pub(crate) type StampTable = BTreeMap<Span, Stamps>;

/// What one list does over time. Anything that happens in a called function is given the span of
/// the call in the list, except in `at_timers`.
#[derive(Default)]
pub(crate) struct Timeline {
    pub(crate) stamps: StampTable,
    /// Each `at` in the moveset that the list reaches. The value is `None` unless the `at` is
    /// always late, and is then the frame that it names and the later one on which it was first
    /// reached.
    pub(crate) at_timers: BTreeMap<Span, Option<(u32, u32)>>,
    /// Everything that has a side effect, in the order that the interpreter met it.
    pub(crate) events: Vec<Event>,
    /// Each hitbox that is closed on the frame that it opens, with what closes it and that frame.
    pub(crate) unused_hitboxes: BTreeMap<Span, (Span, u32)>,
    pub(crate) written_fields: BTreeSet<Id<Field>>,
    /// The fields that conditions, loop bounds and timers read, each with its first such read.
    pub(crate) control_reads: BTreeMap<Id<Field>, Span>,
    /// The number of steps that the interpreter took, which callers charge to their own budgets.
    pub(crate) steps: usize,
}

/// A side effect of a list, with the frames on which it can happen.
pub(crate) struct Event {
    pub(crate) span: Span,
    pub(crate) stamps: Stamps,
    pub(crate) kind: EventKind,
    /// The builtin that is called, if the event is such a call.
    pub(crate) builtin: Option<&'static Builtin>,
}

pub(crate) enum EventKind {
    /// A call of a once-builtin: one that is dropped when frames are skipped. The text is its name,
    /// with its first argument if that is a constant name or integer, as in `spawn(Bolt)`.
    Once(String),
    /// A `pass` to a constant subaction.
    Pass(Id<Subaction>),
    /// A `play`, a `goto`, or a `pass` to a subaction that is known only at run time.
    Change,
    /// An assignment to one of the entity's variables or flags.
    Write(Id<Field>),
    /// A call that closes hitboxes, as the end of the subaction also does.
    ClearHitboxes,
    Other,
}

/// Lists the frames of a set of stamps, up to `length`. Returns `None` if the set is unbounded and
/// has every frame, as it does after a timer whose length is known only at run time.
pub(crate) fn stamp_frames(stamps: Stamps, length: u32) -> Option<impl Iterator<Item = u32>> {
    let last = match stamps.last {
        Some(last) => last.min(length),
        None if stamps.step > 1 => length,
        None => return None,
    };
    Some((stamps.first..=last).step_by(stamps.step.max(1) as usize))
}
