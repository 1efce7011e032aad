//! Control-flow analysis of checked code.
//!
//! `calls` checks the call graph, and `paths` checks the paths through each routine. `stamps` works
//! out the frames on which each event of a list can run, and `timeline` holds its result. A list is
//! a script that runs along a subaction's frames, and pauses at each timer: a `wait` or an `at`.

mod calls;
mod paths;
mod stamps;
mod timeline;

use crate::context::Context;
use crate::model::tree::Callee;
use crate::model::{Entity, Id, Model, Routine};

pub(crate) use stamps::{compute_timeline, compute_timeline_for};
pub(crate) use timeline::{EventKind, StampTable, Timeline, stamp_frames};

/// Reports recursion, misplaced timers and `goto`s, loops that never wait, and missing returns.
pub(crate) fn check(context: &mut Context) {
    context.diagnostics.extend(calls::check(&context.model));
    context.diagnostics.extend(paths::check(&context.model));
}

/// Returns the routine that a call in `caller` runs, given the overrides of `entity`. It is `None`
/// for a `super()` that has nothing to run.
pub(crate) fn call_target(
    model: &Model,
    entity: Option<Id<Entity>>,
    caller: Id<Routine>,
    callee: Callee,
) -> Option<Id<Routine>> {
    match callee {
        Callee::Function(function) => Some(model.resolve_function(entity, function).routine),
        Callee::Super => model[caller].overridden,
    }
}
