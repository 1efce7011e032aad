//! Warnings about code that is legal, but unlikely to be what its author meant.
//!
//! They are looked for only in a moveset with no errors, where every name is known.

mod allow;
mod hiding;
mod passes;
mod pointless;
mod time;
mod unused;

use std::collections::BTreeMap;

use crate::context::Context;
use crate::flow::{Timeline, compute_timeline};
use crate::model::{Id, Model, Routine};

pub(crate) use allow::apply_allow_comments;

/// Each list is followed once, when it is first asked about.
struct Timelines<'m> {
    model: &'m Model,
    known: BTreeMap<Id<Routine>, Timeline>,
}

impl Timelines<'_> {
    fn of(&mut self, list: Id<Routine>) -> &Timeline {
        self.known.entry(list).or_insert_with(|| compute_timeline(self.model, list))
    }
}

/// What a library declares is for others to use, so none of it counts as unused.
pub(crate) fn check(context: &mut Context, is_library: bool) {
    // A declaration that hides another is not also called unused, so this comes first.
    let hidden = hiding::check(context);
    context.diagnostics.extend(hidden);

    let mut timelines = Timelines { model: &context.model, known: BTreeMap::new() };
    let mut found = time::check(&mut timelines);
    found.extend(passes::check(&mut timelines));
    found.extend(pointless::check(&context.model));
    found.extend(crate::rig::missing_cels(&context.model));
    if !is_library {
        found.extend(unused::check(context));
    }
    context.diagnostics.extend(found);
}
