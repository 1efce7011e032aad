//! The report of what could not be converted.

use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::rc::Rc;

use crate::text::{comment, one_line};

/// The report's name in the new folder.
pub const REPORT_FILE: &str = "import-report.txt";

/// A file of the character, and perhaps a line of it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub(crate) file: Rc<str>,
    pub(crate) line: Option<u32>,
}

impl Place {
    pub(crate) fn whole_file(file: &str) -> Place {
        Place { file: file.into(), line: None }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.file)?;
        self.line.map_or(Ok(()), |line| write!(formatter, ":{line}"))
    }
}

/// Something that was not converted exactly.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Issue {
    pub(crate) place: Place,
    /// A clause, in lower case.
    pub(crate) message: String,
}

impl Issue {
    pub(crate) fn new(place: &Place, message: impl Into<String>) -> Issue {
        Issue { place: place.clone(), message: message.into() }
    }
}

impl fmt::Display for Issue {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&one_line(&format!("{}: {}", self.place, self.message)))
    }
}

#[derive(Default)]
pub(crate) struct Report {
    /// What is marked in the source, under the name of the move or other part that it concerns.
    todos: Vec<(String, Vec<Issue>)>,
    scripts: BTreeSet<Issue>,
    settings: BTreeSet<Issue>,
    files: BTreeSet<Issue>,
}

impl Report {
    /// Lists what the author should finish, and returns the comments that mark it in the source.
    pub(crate) fn add_todos(&mut self, subject: &str, mut issues: Vec<Issue>) -> String {
        issues.sort();
        issues.dedup();
        let comments = issues.iter().map(|issue| comment("//", &format!("TODO: {issue}")));
        let comments = comments.collect();
        if !issues.is_empty() {
            self.todos.push((subject.into(), issues));
        }
        comments
    }

    pub(crate) fn add_script(&mut self, issue: Issue) {
        self.scripts.insert(issue);
    }

    pub(crate) fn add_setting(&mut self, issue: Issue) {
        self.settings.insert(issue);
    }

    pub(crate) fn add_file(&mut self, file: &str, message: impl Into<String>) {
        self.files.insert(Issue::new(&Place::whole_file(file), message));
    }

    pub(crate) fn todo_count(&self) -> usize {
        self.todos.iter().map(|(_, issues)| issues.len()).sum()
    }

    pub(crate) fn to_text(&self, fighter: &str) -> String {
        let mut text = format!(
            "{fighter}: what the import could not convert\n\n\
             Each line starts with a file of the Rivals character, and the line in that file.\n\
             Delete this report when you have no more use for it.\n"
        );
        if !self.todos.is_empty() {
            write_heading(&mut text, "To finish (each is marked TODO in the source)");
        }
        for (subject, issues) in &self.todos {
            _ = writeln!(text, "\n{subject}");
            for issue in issues {
                _ = writeln!(text, "  {issue}");
            }
        }
        let sections = [
            ("Code that was not converted", &self.scripts),
            ("Settings that have no equivalent", &self.settings),
            ("Files that could not be used", &self.files),
        ];
        for (heading, issues) in sections {
            if !issues.is_empty() {
                write_heading(&mut text, heading);
                text.push('\n');
            }
            for issue in issues {
                _ = writeln!(text, "  {issue}");
            }
        }
        text
    }
}

fn write_heading(text: &mut String, heading: &str) {
    _ = writeln!(text, "\n\n{heading}\n{}", "=".repeat(heading.len()));
}
