//! Counts and prints the results of `passframe test`.

use std::io::{self, ErrorKind, Write};

/// The results so far. Each is printed as it is added.
#[derive(Default)]
pub(super) struct TestResults {
    pub(super) passed_count: usize,
    /// The details of each failed test, which the summary prints.
    failure_reports: Vec<String>,
    /// The first error in printing, other than a closed pipe.
    pub(super) print_error: Option<io::Error>,
}

impl TestResults {
    pub(super) fn pass(&mut self, title: &str) {
        self.print(&format!("ok    {}", hide_control_characters(title)));
        self.passed_count += 1;
    }

    pub(super) fn fail(&mut self, title: &str, details: &str) {
        let title = hide_control_characters(title);
        self.print(&format!("FAIL  {title}"));
        self.failure_reports.push(format!("\n--- {title}\n{}", details.trim_end()));
    }

    pub(super) fn failed_count(&self) -> usize {
        self.failure_reports.len()
    }

    /// Prints the details of each failure, and then the totals.
    pub(super) fn print_summary(&mut self) {
        let mut lines = self.failure_reports.clone();
        lines.push(format!("\n{} passed, {} failed", self.passed_count, self.failed_count()));
        self.print(&lines.join("\n"));
    }

    /// Prints a line on standard output. An error does not stop the run, because a reader that stops
    /// early, as `head` does, must not turn a failure into a pass.
    pub(super) fn print(&mut self, line: &str) {
        if let Err(error) = writeln!(io::stdout(), "{line}")
            && error.kind() != ErrorKind::BrokenPipe
        {
            self.print_error.get_or_insert(error);
        }
    }
}

/// Replaces the characters in an author's text that a terminal would obey.
pub(super) fn hide_control_characters(text: &str) -> String {
    text.replace(char::is_control, "?")
}
