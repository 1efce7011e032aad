//! Fair play's limits on outcomes, under the standard rules.
//!
//! `unfair` holds each kind of cheat to its limit, `honest` checks that ordinary play touches none, and
//! `judge` checks what `passframe check --rules` says.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests may use the disk")]

mod honest;
mod judge;
mod unfair;

use std::collections::BTreeSet;

use passframe_runtime::fair::Limit;
use passframe_runtime::{EventKind, Rules};
use passframe_session::fair::FairPlayRules;
use passframe_tests::Scene;

/// Turns on the standard rules, in a match that never ends.
fn standard(rules: &mut Rules) {
    rules.stocks = 0;
    rules.fair_play = Some(FairPlayRules::standard().clamps());
}

/// Lists each port and limit that has been reported in a scene.
fn limits_reported(scene: &Scene) -> BTreeSet<(usize, Limit)> {
    let reports = scene.filter_map_events(|event| match *event {
        EventKind::Limited { port, limit, .. } => Some((port, limit)),
        _ => None,
    });
    reports.into_iter().collect()
}
