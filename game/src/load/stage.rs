//! From what a user names on the command line to a stage.

use std::io::Write;
use std::path::Path;

use passframe_runtime::Stage;

use super::Reporting;
use crate::failure::{Failure, Outcome, pluralize, tell};

/// A bundled stage's name counts only if nothing on disk has that name.
fn bundled(path: &Path) -> Option<&'static str> {
    passframe_stages::names()
        .chain(passframe_stages::levels())
        .find(|known| path.as_os_str().eq_ignore_ascii_case(known) && !path.exists())
}

fn is_file_ending_in(path: &Path, endings: &[&str]) -> bool {
    let found = path.extension().unwrap_or_default();
    endings.iter().any(|ending| found.eq_ignore_ascii_case(ending)) && !path.is_dir()
}

/// Whether a file has an ending that only Tiled uses.
pub(crate) fn has_tiled_ending(path: &Path) -> bool {
    is_file_ending_in(path, &["tmx", "tmj", "tsx", "tsj", "tx", "tj"])
}

/// Whether a path that could be a moveset's is a stage's, or a Tiled file taken for one. Tiled also
/// saves as `.json` and `.xml`.
pub(crate) fn names_a_stage(path: &Path) -> bool {
    bundled(path).is_some() || has_tiled_ending(path) || is_file_ending_in(path, &["json", "xml"])
}

pub(crate) fn load_stage(path: &Path) -> Outcome<Stage> {
    load_stage_reporting(path, Reporting::default()).map(|read| read.0)
}

/// The stage, and how many warnings it has. Those have no names, so only `all` reaches them.
pub(crate) fn load_stage_reporting(path: &Path, reporting: Reporting) -> Outcome<(Stage, usize)> {
    if let Some(stage) = bundled(path).and_then(passframe_stages::bundled) {
        return Ok((stage, 0));
    }
    let name = path.display();
    if !path.is_file() {
        let known = passframe_stages::names().collect::<Vec<_>>().join(", ");
        return Err(Failure::Call(format!(
            "there is no stage file {name}; give a .tmx or .tmj file, or one of {known}"
        )));
    }
    let [allowed, denied] =
        [reporting.allow, reporting.deny].map(|names| names.iter().any(|name| name == "all"));
    let mut reading = passframe_stages::read(path);
    reading.problems.retain(|problem| problem.is_error() || !allowed);
    for problem in &reading.problems {
        let message = problem.to_string().split_once(": ").map(|text| text.1.to_owned());
        if let Some(kept) = reporting.kept {
            kept.borrow_mut().extend(message.filter(|_| problem.is_error()));
        } else if reporting.json {
            let severity = if problem.is_error() || denied { "error" } else { "warning" };
            let record = serde_json::json!({ "severity": severity, "message": message, "file": name.to_string() });
            writeln!(std::io::stdout(), "{record}")?;
        } else {
            tell(problem);
        }
    }
    let errors = reading.problems.iter().filter(|problem| problem.is_error() || denied).count();
    match reading.stage.filter(|_| errors == 0) {
        Some(stage) => Ok((stage, reading.problems.len())),
        None => Err(Failure::Content(format!("{name} has {}", pluralize(errors, "error")))),
    }
}
