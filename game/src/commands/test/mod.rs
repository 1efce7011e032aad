//! `passframe test`: runs a moveset's `test` blocks, and compares the moveset with its snapshots.
//!
//! `snapshots` compares and updates the saved listing and frame data, and `results` counts and
//! prints the outcomes.

mod results;
mod snapshots;

use std::path::Path;

use clap::Args;
use passframe_compiler::Compilation;
use passframe_platform::DISK;
use passframe_platform::console::stdout_has_color;
use passframe_session::StandardTestHost;
use passframe_session::text::pluralize;
use results::TestResults;
use snapshots::Snapshots;

use super::args::MovesetArg;
use crate::failure::{Failure, Result};
use crate::lookup::loader;
use crate::workers::search_on_all_cores;

pub(super) const AFTER_HELP: &str = "\
Snapshots are saved copies of the `disasm` listing and the frame data, so that no
change goes unseen. They are kept in snapshots/ inside a moveset's folder, or
beside a moveset that is a single file.

Examples:
  passframe test my_fighter/
  passframe test my_fighter/ --only 'up smash'
  passframe test my_fighter/ --update";

#[derive(Args)]
pub(super) struct TestArgs {
    #[command(flatten)]
    moveset: MovesetArg,

    /// Create or update the snapshots to match the moveset
    #[arg(long)]
    update: bool,

    /// Run only the tests with this text in their title, and skip the snapshots
    #[arg(long, value_name = "TEXT", conflicts_with = "update")]
    only: Option<String>,
}

impl TestArgs {
    pub(super) fn run(self) -> Result {
        let path = &self.moveset.path;
        if self.update && !path.exists() {
            return Err(Failure::Request(format!(
                "--update needs a moveset on the disk, and `{}` is not one",
                path.display()
            )));
        }
        let compiled = loader().compile(path)?;
        let diagnostics = compiled.compilation.diagnostics();
        let has_errors = diagnostics.iter().any(|diagnostic| diagnostic.is_error());
        let mut snapshots = Snapshots::new(path);
        // A moveset with errors gets no snapshots, and so no folder for them.
        if self.update && !has_errors {
            snapshots.claim_for_update(path)?;
        }

        let mut results = TestResults::default();
        self.run_tests(&compiled.compilation, &compiled.folder, &mut results);
        let listing = compiled.compilation.listing().unwrap_or_default();
        let moveset = compiled.into_loaded()?;
        // A bundled moveset has no path, and so no snapshots.
        if self.only.is_none() && path.exists() {
            if self.update || snapshots.exist() {
                snapshots.check(&moveset, &listing, &mut results)?;
            } else {
                results.print("      no snapshots yet; --update starts them");
            }
        }
        self.finish(results, &moveset.name)
    }

    /// Runs each `test` block that `--only` allows, and prints its result and its logs.
    fn run_tests(&self, compilation: &Compilation, folder: &str, results: &mut TestResults) {
        let filter = self.only.as_deref().unwrap_or_default().to_lowercase();
        let host = StandardTestHost {
            storage: DISK,
            folder: Path::new(folder),
            search: search_on_all_cores,
        };
        for test in compilation.tests() {
            if !test.title().to_lowercase().contains(&filter) {
                continue;
            }
            let title = format!("{}: {}", test.entity(), test.title());
            let outcome = test.run_with_host(&host, folder, stdout_has_color());
            match &outcome.failure {
                Some(details) => results.fail(&title, details),
                None => results.pass(&title),
            }
            for log in &outcome.logs {
                results.print(&format!("        {log}"));
            }
        }
    }

    /// Prints the summary, and decides the exit code. A failed test outranks an error in printing.
    fn finish(&self, mut results: TestResults, moveset_name: &str) -> Result {
        results.print_summary();
        if results.failed_count() > 0 {
            let failures = pluralize(results.failed_count(), "failure");
            return Err(Failure::Content(format!("{moveset_name} has {failures}")));
        }
        if let Some(error) = results.print_error {
            return Err(error.into());
        }
        if let Some(filter) = &self.only
            && results.passed_count == 0
        {
            return Err(Failure::Request(format!("no test has `{filter}` in its title")));
        }
        Ok(())
    }
}
