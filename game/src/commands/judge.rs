//! `passframe check --rules`: a fighter's breaches, and the table of its costs.

use std::io::Write;

use passframe_compiler::{Violation, ViolationKind, ViolationSite};
use passframe_platform::console::eprint_line;
use passframe_session::Fighter;
use passframe_session::fair::{FairPlayReport, FairPlayRules};
use serde_json::json;

use crate::failure::Result;

/// For a package, which has no source to quote.
pub(super) fn tell_breach(
    Violation { kind: offence, site: spot, message, hint }: &Violation,
    is_json: bool,
) -> Result {
    let severity = if *offence == ViolationKind::Clamped { "warning" } else { "error" };
    let (code, place) = (
        offence.code(),
        if let ViolationSite::Line { file, line, .. } = spot { Some((file, line)) } else { None },
    );
    if is_json {
        let (file, line) = place.unzip();
        let record = json!({ "severity": severity, "code": code, "message": message, "hint": hint, "file": file, "line": line });
        return Ok(writeln!(std::io::stdout(), "{record}")?);
    }
    let place = place.map(|(file, line)| format!("   at {}:{line}\n", file.escape_debug()));
    eprint_line(format_args!(
        "{severity}[{code}]: {message}\n{}   Help: {hint}\n",
        place.unwrap_or_default()
    ));
    Ok(())
}

pub(super) fn print_costs(
    fighter: &Fighter,
    verdict: &FairPlayReport,
    rules: &FairPlayRules,
    is_json: bool,
) -> Result {
    let (mut out, is_fair) = (std::io::stdout(), verdict.disqualifications().next().is_none());
    if is_json {
        let record = json!({ "fighter": fighter.title, "fair": is_fair, "cost": verdict.total_cost(), "budget": rules.budget, "costs": verdict.costs });
        return Ok(writeln!(out, "{record}")?);
    }
    if !verdict.costs.is_empty() {
        writeln!(out, "{:14}    has  usual   cost", fighter.title)?;
    }
    for cost in &verdict.costs {
        let (thing, usual) = (cost.thing.label(), cost.thing.usual_value());
        writeln!(out, "  {thing:12} {:6.1} {usual:6.1} {:6.1}", cost.value, cost.cost)?;
    }
    let budget = rules.budget.map(|budget| format!(" of a budget of {budget}")).unwrap_or_default();
    let standing = if is_fair { "keeps to the rules" } else { "breaks the rules" };
    Ok(writeln!(out, "{} costs {}{budget}, and {standing}.", fighter.title, verdict.total_cost())?)
}
