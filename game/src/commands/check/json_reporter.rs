//! Diagnostics as JSON, for `passframe check --json`.

use std::io;
use std::path::Path;

use passframe_compiler::Compilation;
use passframe_session::load::{Reporter, problem_message};
use passframe_stages::Problem;
use serde_json::json;

use crate::json::print_json;

/// Prints one JSON object for each diagnostic, a line each, on standard output.
pub(super) struct JsonReporter;

impl Reporter for JsonReporter {
    fn report_compilation(&self, compilation: &Compilation, folder: &str) -> io::Result<()> {
        for record in compilation.records(folder) {
            print_json(&json!(record))?;
        }
        Ok(())
    }

    fn report_map_problem(&self, map: &Path, problem: &Problem, is_error: bool) -> io::Result<()> {
        let record = json!({
            "severity": if is_error { "error" } else { "warning" },
            "message": problem_message(problem),
            "file": map.display().to_string(),
        });
        print_json(&record)
    }
}
