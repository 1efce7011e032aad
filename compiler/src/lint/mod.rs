//! Warnings about code that is legal, but unlikely to be what its author meant.
//!
//! The lints run only on a moveset with no errors, so they can rely on every name being resolved.
//!
//! - `shadowing` finds names that hide others, and `unused` finds names that nothing uses.
//! - `timing` and `passes` check when the events of moves happen.
//! - `pointless` finds code that its constants make useless.
//! - `entities` checks statuses and transformations.
//! - `allow` applies the comments that turn warnings off.

mod allow;
mod entities;
mod passes;
mod pointless;
mod shadowing;
mod timing;
mod unused;

use std::collections::BTreeMap;

use crate::context::Context;
use crate::flow::{Timeline, compute_timeline};
use crate::model::{Id, Model, Routine};
use crate::rig;

pub(crate) use allow::apply_allow_comments;

/// Runs every lint. A library's declarations are for others to use, so they are never called
/// unused.
pub(crate) fn check(context: &mut Context, is_library: bool) {
    // These are reported first, since `unused` passes over any name that already has a warning.
    let shadowing_warnings = shadowing::check(context);
    context.diagnostics.extend(shadowing_warnings);

    let mut timelines = TimelineCache { model: &context.model, by_list: BTreeMap::new() };
    let mut warnings = timing::check(&mut timelines);
    warnings.extend(passes::check(&mut timelines));
    warnings.extend(pointless::check(&context.model));
    warnings.extend(entities::check(&context.model));
    warnings.extend(rig::check_cels(&context.model));
    if !is_library {
        warnings.extend(unused::check(context));
    }
    context.diagnostics.extend(warnings);
}

/// The timelines of the model's lists. A *list* is one of a move's scripts, and its timeline says
/// on which frames its events can happen. Each is computed once, when it is first needed.
struct TimelineCache<'m> {
    model: &'m Model,
    by_list: BTreeMap<Id<Routine>, Timeline>,
}

impl TimelineCache<'_> {
    fn get(&mut self, list: Id<Routine>) -> &Timeline {
        self.by_list.entry(list).or_insert_with(|| compute_timeline(self.model, list))
    }
}
