//! `passframe check --rules`: reports each fighter's violations of fair play, and what its stats cost.
//!
//! Fair play is a host's limits on fighters, with a budget that their stats are charged against.
//! `docs/fair-play.md` describes the rules. A package is a compiled moveset.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use passframe_compiler::{Violation, ViolationSite};
use passframe_platform::console::eprint_line;
use passframe_runtime::Package;
use passframe_session::Fighter;
use passframe_session::fair::{FairPlayReport, FairPlayRules, check_fighter};
use passframe_session::load::{LoadedMoveset, Loader};
use passframe_session::text::pluralize;
use serde_json::json;

use crate::failure::{Failure, Result};
use crate::json::print_json;

/// A check of one moveset against a set of fair-play rules.
pub(super) struct FairPlayCheck<'a> {
    pub(super) path: &'a Path,
    pub(super) rules: FairPlayRules,
    pub(super) is_json: bool,
}

struct CheckedFighter {
    title: String,
    report: FairPlayReport,
}

impl FairPlayCheck<'_> {
    /// Loads and checks the moveset, and returns the number of warnings.
    pub(super) fn run(&self, loader: Loader) -> Result<usize> {
        let mut fighters = Vec::new();
        // For source, the violations join the compiler's diagnostics, which quote their lines.
        let load_result = loader.moveset_with(self.path, |compilation| {
            if let Some(package) = compilation.package() {
                fighters = self.check_package(package)?;
            }
            for fighter in &fighters {
                compilation.add_fair_play_diagnostics(&fighter.title, &fighter.report.violations);
            }
            Ok(())
        });
        // A built package is not compiled, so its fighters are still unchecked.
        if let Ok(moveset) = &load_result
            && fighters.is_empty()
        {
            fighters = self.check_package(&moveset.package)?;
            for violation in fighters.iter().flat_map(|fighter| &fighter.report.violations) {
                self.print_violation(violation)?;
            }
        }
        // The costs are printed even if a violation has made the load fail.
        for fighter in &fighters {
            self.print_costs(fighter)?;
        }

        let warning_count = load_result?.warnings;
        let error_count =
            fighters.iter().flat_map(|fighter| fighter.report.disqualifications()).count();
        if error_count > 0 {
            let errors = pluralize(error_count, "error");
            return Err(Failure::Content(format!("{} has {errors}", self.path.display())));
        }
        Ok(warning_count)
    }

    /// Checks each fighter that a package adds to the menus. It fails if there is none.
    fn check_package(&self, package: &Package) -> passframe_session::Result<Vec<CheckedFighter>> {
        let moveset = LoadedMoveset {
            name: self.path.display().to_string(),
            package: Arc::new(package.clone()),
            warnings: 0,
            path: None,
        };
        let mut fighters = Vec::new();
        for fighter in Fighter::list_main(moveset)? {
            let report = check_fighter(&fighter, &self.rules)?;
            fighters.push(CheckedFighter { title: fighter.title, report });
        }
        Ok(fighters)
    }

    /// Prints a violation in a built package, which has no source to quote.
    fn print_violation(&self, violation: &Violation) -> io::Result<()> {
        let Violation { kind, site, message, hint } = violation;
        // A value that the match will clamp to its limit does not disqualify the fighter.
        let severity = if kind.is_warning() { "warning" } else { "error" };
        let code = kind.code();
        let location = match site {
            ViolationSite::Line { file, line, .. } => Some((file, line)),
            _ => None,
        };
        if self.is_json {
            let (file, line) = location.unzip();
            return print_json(&json!({
                "severity": severity,
                "code": code,
                "message": message,
                "hint": hint,
                "file": file,
                "line": line,
            }));
        }
        let mut text = format!("{severity}[{code}]: {message}\n");
        if let Some((file, line)) = location {
            text += &format!("   at {}:{line}\n", file.escape_debug());
        }
        eprint_line(format_args!("{text}   Help: {hint}\n"));
        Ok(())
    }

    /// Prints the cost of each stat, and then the total and the verdict.
    fn print_costs(&self, fighter: &CheckedFighter) -> io::Result<()> {
        let CheckedFighter { title, report } = fighter;
        let is_fair = report.disqualifications().next().is_none();
        if self.is_json {
            return print_json(&json!({
                "fighter": title,
                "fair": is_fair,
                "cost": report.total_cost(),
                "budget": self.rules.budget,
                "costs": report.costs,
            }));
        }

        let mut out = io::stdout();
        if !report.costs.is_empty() {
            writeln!(out, "{title:14}    has  usual   cost")?;
        }
        for cost in &report.costs {
            let label = cost.stat.label();
            let usual = cost.stat.usual_value();
            writeln!(out, "  {label:12} {:6.1} {usual:6.1} {:6.1}", cost.value, cost.cost)?;
        }
        let budget = match self.rules.budget {
            Some(budget) => format!(" of a budget of {budget}"),
            None => String::new(),
        };
        let verdict = if is_fair { "keeps to the rules" } else { "breaks the rules" };
        writeln!(out, "{title} costs {}{budget}, and {verdict}.", report.total_cost())
    }
}
