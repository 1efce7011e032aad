//! Where the diagnostics of a load go.

use std::cell::RefCell;
use std::io;
use std::path::Path;

use passframe_compiler::Compilation;
use passframe_platform::console::{eprint_line, stderr_has_color};
use passframe_stages::Problem;

/// Receives the warnings and errors of whatever is loaded.
pub trait Reporter {
    /// Reports a moveset's diagnostics. `folder` goes before a file's name to make its path.
    fn report_compilation(&self, compilation: &Compilation, folder: &str) -> io::Result<()>;

    /// Reports one problem of a map. `is_error` is also true of a warning that has been denied.
    fn report_map_problem(&self, map: &Path, problem: &Problem, is_error: bool) -> io::Result<()>;
}

/// Prints diagnostics to standard error, with their source lines.
pub struct ConsoleReporter;

impl Reporter for ConsoleReporter {
    fn report_compilation(&self, compilation: &Compilation, folder: &str) -> io::Result<()> {
        if !compilation.diagnostics().is_empty() {
            let report = compilation.report(folder, stderr_has_color());
            eprint_line(format_args!("{}\n", report.trim_end()));
        }
        Ok(())
    }

    fn report_map_problem(&self, _: &Path, problem: &Problem, _: bool) -> io::Result<()> {
        eprint_line(problem);
        Ok(())
    }
}

/// Keeps each error as one line of text, for a screen to show. Warnings are dropped.
#[derive(Default)]
pub struct ErrorList {
    lines: RefCell<Vec<String>>,
}

impl ErrorList {
    /// Returns the lines that explain a failed load: the diagnostics, or else the error itself.
    pub fn explain(self, error: &impl ToString) -> Vec<String> {
        let lines = self.lines.into_inner();
        if lines.is_empty() { vec![error.to_string()] } else { lines }
    }

    /// Does what [`ErrorList::explain`] does, with each path made relative to a folder.
    pub fn explain_within(self, error: &impl ToString, folder: &Path) -> Vec<String> {
        relative_to(&self.explain(error), folder)
    }
}

/// Makes each path in some lines of text relative to a folder.
pub(crate) fn relative_to(lines: &[String], folder: &Path) -> Vec<String> {
    // Joining nothing adds a separator.
    let prefix = folder.join("").display().to_string();
    lines.iter().map(|line| line.replace(&prefix, "")).collect()
}

impl Reporter for ErrorList {
    fn report_compilation(&self, compilation: &Compilation, folder: &str) -> io::Result<()> {
        for record in compilation.records(folder).filter(|record| record.severity == "error") {
            let place = format!("{}, line {}", record.place.file, record.place.line);
            let mut line = format!("{place}: {} ({}).", record.message, record.code);
            if let Some(hint) = record.hint {
                line += &format!(" Hint: {hint}");
            }
            self.lines.borrow_mut().push(line);
        }
        Ok(())
    }

    fn report_map_problem(&self, _: &Path, problem: &Problem, _: bool) -> io::Result<()> {
        if problem.is_error() {
            self.lines.borrow_mut().push(problem_message(problem));
        }
        Ok(())
    }
}

/// Returns a map's problem as text, without the `error: ` or `warning: ` before it.
pub fn problem_message(problem: &Problem) -> String {
    let text = problem.to_string();
    match text.split_once(": ") {
        Some((_severity, message)) => message.into(),
        None => text,
    }
}
