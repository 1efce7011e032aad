//! What running a list in the abstract shows about it.

use std::collections::{BTreeMap, BTreeSet};

use passframe_runtime::builtins::Builtin;
use passframe_runtime::bytecode::Stamps;

use super::StampTable;
use crate::model::{Field, Id, Subaction};
use crate::source::Span;

/// A place in here is in the list itself: for what a function does, it is the call.
#[derive(Default)]
pub(crate) struct Timeline {
    pub(crate) stamps: StampTable,
    /// Each `at` with its frame and, if it is late every time, the first frame that reaches it.
    pub(crate) at_timers: BTreeMap<Span, Option<(u32, u32)>>,
    /// All that has an effect, in the order that it was met.
    pub(crate) events: Vec<Event>,
    /// A hitbox, what closes it on the very frame that it opens, and that frame.
    pub(crate) unused_hitboxes: BTreeMap<Span, (Span, u32)>,
    /// The variables that it writes, and those that its branches and timers read.
    pub(crate) written_fields: BTreeSet<Id<Field>>,
    pub(crate) control_reads: BTreeMap<Id<Field>, Span>,
    /// The work that it took to follow the list.
    pub(crate) steps: usize,
}

pub(crate) struct Event {
    pub(crate) span: Span,
    pub(crate) stamps: Stamps,
    pub(crate) kind: EventKind,
    /// The builtin that it calls, if it is such a call.
    pub(crate) builtin: Option<&'static Builtin>,
}

pub(crate) enum EventKind {
    /// Such as `spawn(Bolt)`: a builtin, with its first argument if that is a name.
    Once(String),
    Pass(Id<Subaction>),
    /// A `play`, a `goto`, or a `pass` to a subaction that only the match can tell.
    Change,
    /// An assignment to one of the entity's variables or flags.
    Write(Id<Field>),
    /// The subaction's end would do the same.
    ClearHitboxes,
    Other,
}

/// The frames of a set, up to `length`. None if a timer that only the match can tell comes first.
pub(crate) fn stamp_frames(stamps: Stamps, length: u32) -> Option<impl Iterator<Item = u32>> {
    let last = stamps.last.or((stamps.step > 1).then_some(length))?;
    Some((stamps.first..=last.min(length)).step_by(stamps.step.max(1) as usize))
}
