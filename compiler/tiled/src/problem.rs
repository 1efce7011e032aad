//! Errors and warnings about a map, and the words that say where each one is.

use std::fmt;
use std::path::Path;

use crate::limits;

/// An error or a warning about a map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    is_error: bool,
    /// Where the problem is, such as "object 7 `lift` in layer `Platforms`". This is empty for the
    /// map as a whole.
    location: String,
    message: String,
}

impl Problem {
    pub(crate) fn error(location: &str, message: impl fmt::Display) -> Problem {
        Problem { is_error: true, location: location.to_owned(), message: message.to_string() }
    }

    /// Whether this is an error, which means that there is no stage. Anything else is a warning.
    pub fn is_error(&self) -> bool {
        self.is_error
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let severity = if self.is_error { "error" } else { "warning" };
        let colon = if self.location.is_empty() { "" } else { ": " };
        let text = format!("{severity}: {}{colon}{}", self.location, self.message);
        // Control characters are escaped, so that a map cannot send commands to a terminal.
        for character in text.chars() {
            if character.is_control() {
                write!(f, "{}", character.escape_default())?;
            } else {
                write!(f, "{character}")?;
            }
        }
        Ok(())
    }
}

/// The problems that have been found so far.
#[derive(Default)]
pub(crate) struct Problems {
    errors: Vec<Problem>,
    warnings: Vec<Problem>,
}

impl Problems {
    /// Adds a problem, unless it is a repeat or there are already [`limits::PROBLEMS`] of its
    /// severity.
    pub(crate) fn add(&mut self, problem: Problem) {
        let list = if problem.is_error { &mut self.errors } else { &mut self.warnings };
        if list.len() < limits::PROBLEMS && !list.contains(&problem) {
            list.push(problem);
        }
    }

    /// Adds an error. An empty `location` means the map as a whole.
    pub(crate) fn error(&mut self, location: &str, message: impl fmt::Display) {
        self.add(Problem::error(location, message));
    }

    pub(crate) fn warn(&mut self, location: &str, message: impl fmt::Display) {
        self.add(Problem { is_error: false, ..Problem::error(location, message) });
    }

    /// Returns a result's value, or reports its error at `location`.
    pub(crate) fn ok_or_report<T>(
        &mut self,
        location: &str,
        result: Result<T, String>,
    ) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(message) => {
                self.error(location, message);
                None
            }
        }
    }

    pub(crate) fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    /// Whether there are so many errors that reading should stop.
    pub(crate) fn is_full(&self) -> bool {
        self.errors.len() == limits::PROBLEMS
    }

    /// Lists the problems with the warnings first, since a warning often explains an error.
    pub(crate) fn into_vec(self) -> Vec<Problem> {
        [self.warnings, self.errors].concat()
    }
}

/// Quotes an author's text for a message, and cuts it short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    const MAX_CHARACTERS: usize = 60;
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}

pub(crate) fn file_location(path: &Path) -> String {
    format!("file `{}`", path.display())
}

pub(crate) fn layer_location(name: &str) -> String {
    format!("layer {}", quoted(name))
}

/// Names an object for a message. `parent` is the location of its layer or its tile.
pub(crate) fn object_location(id: &str, name: &str, parent: &str) -> String {
    // A template's object has no id.
    let mut location = format!("object {id}").trim_end().to_owned();
    if !name.is_empty() {
        location += &format!(" {}", quoted(name));
    }
    if !parent.is_empty() {
        location += &format!(" in {parent}");
    }
    location
}
