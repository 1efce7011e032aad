//! What can be told from how code runs: where it may wait, how it ends, and on which frames.

mod calls;
mod paths;
mod stamps;
mod timeline;

use crate::context::Context;
use crate::model::tree::Callee;
use crate::model::{Entity, Id, Model, Routine};

pub(crate) use stamps::{StampTable, compute_timeline, compute_timeline_for};
pub(crate) use timeline::{EventKind, Timeline, stamp_frames};

pub(crate) fn check(context: &mut Context) {
    let found = [calls::check(&context.model), paths::check(&context.model)];
    context.diagnostics.extend(found.into_iter().flatten());
}

/// What a call in `caller` runs when `entity` makes it.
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
