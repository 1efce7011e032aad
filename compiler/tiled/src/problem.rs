//! What is wrong with a map, and where.

use std::fmt;
use std::path::Path;

use crate::limits;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    error: bool,
    /// Such as "object 7 `lift` in layer `Platforms`". Empty for the map as a whole.
    place: String,
    message: String,
}

impl Problem {
    pub(crate) fn error(place: &str, message: impl fmt::Display) -> Problem {
        Problem { error: true, place: place.to_owned(), message: message.to_string() }
    }

    /// An error means that there is no stage. Anything else is a warning.
    pub fn is_error(&self) -> bool {
        self.error
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let severity = if self.error { "error" } else { "warning" };
        let colon = if self.place.is_empty() { "" } else { ": " };
        let text = format!("{severity}: {}{colon}{}", self.place, self.message);
        // Escaped, so that a map cannot send commands to a terminal.
        text.chars().try_for_each(|c| match c.is_control() {
            true => write!(f, "{}", c.escape_default()),
            false => write!(f, "{c}"),
        })
    }
}

#[derive(Default)]
pub(crate) struct Problems {
    errors: Vec<Problem>,
    warnings: Vec<Problem>,
}

impl Problems {
    pub(crate) fn add(&mut self, problem: Problem) {
        let list = if problem.error { &mut self.errors } else { &mut self.warnings };
        if list.len() < limits::PROBLEMS && !list.contains(&problem) {
            list.push(problem);
        }
    }

    pub(crate) fn error(&mut self, place: &str, message: impl fmt::Display) {
        self.add(Problem::error(place, message));
    }

    pub(crate) fn warn(&mut self, place: &str, message: impl fmt::Display) {
        self.add(Problem { error: false, ..Problem::error(place, message) });
    }

    /// Notes an error, if there is one.
    pub(crate) fn note<T>(&mut self, place: &str, result: Result<T, String>) -> Option<T> {
        result.map_err(|message| self.error(place, message)).ok()
    }

    pub(crate) fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// Whether there are so many errors that reading should stop.
    pub(crate) fn is_full(&self) -> bool {
        self.errors.len() == limits::PROBLEMS
    }

    /// Warnings first, since one often explains an error.
    pub(crate) fn into_vec(self) -> Vec<Problem> {
        [self.warnings, self.errors].concat()
    }
}

/// An author's text in a message, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let cut = text.char_indices().nth(LONGEST).map(|(end, _)| format!("`{}…`", &text[..end]));
    cut.unwrap_or_else(|| format!("`{text}`"))
}

pub(crate) fn file_place(path: &Path) -> String {
    format!("file `{}`", path.display())
}

pub(crate) fn layer_place(name: &str) -> String {
    format!("layer {}", quoted(name))
}

/// `within` is the place of its layer or tile.
pub(crate) fn object_place(id: impl fmt::Display, name: &str, within: &str) -> String {
    let name = if name.is_empty() { String::new() } else { format!(" {}", quoted(name)) };
    let within = if within.is_empty() { String::new() } else { format!(" in {within}") };
    // A template's object has no id.
    format!("{}{name}{within}", format!("object {id}").trim_end())
}
