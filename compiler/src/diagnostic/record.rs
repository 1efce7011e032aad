//! Diagnostics as data for other programs.

use serde::Serialize;

use super::Diagnostic;
use crate::source::{SourceMap, Span};

/// Its fields are those of `passframe check --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// `error` or `warning`.
    pub severity: &'static str,
    pub code: &'static str,
    /// What a warning is allowed by.
    pub name: Option<&'static str>,
    pub message: String,
    #[serde(flatten)]
    pub place: Place,
    pub hint: Option<String>,
    /// Other places that bear on it.
    pub related: Vec<Note>,
    /// The text to put in a place, where it is clear what was meant.
    pub fix: Option<Note>,
}

/// Lines and columns count from 1, and columns in characters. The end is just past the last.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Note {
    pub text: String,
    #[serde(flatten)]
    pub place: Place,
}

impl Diagnostic {
    pub(crate) fn record(&self, sources: &SourceMap, folder: &str) -> Record {
        let place = |span: Span| {
            let file = sources.file(span.file);
            let [(line, column), (end_line, end_column)] = [span.start, span.end]
                .map(|at| (file.line_number(at), file.line_up_to(at).chars().count() + 1));
            Place {
                file: sources.display_path(span.file, folder),
                line,
                column,
                end_line,
                end_column,
            }
        };
        let note = |(span, text): &(Span, String)| Note { text: text.clone(), place: place(*span) };
        Record {
            severity: if self.is_error() { "error" } else { "warning" },
            code: self.code(),
            name: self.name(),
            message: self.message.clone(),
            place: place(self.span()),
            hint: self.hint.clone(),
            related: self.labels[1..].iter().map(note).collect(),
            fix: self.suggested_fix(sources).as_ref().map(note),
        }
    }

    pub(crate) fn suggested_fix(&self, sources: &SourceMap) -> Option<(Span, String)> {
        self.fix.as_deref().cloned().or_else(|| self.respelling(sources))
    }

    /// The fix for a name that was nearly right.
    fn respelling(&self, sources: &SourceMap) -> Option<(Span, String)> {
        let meant = self.hint.as_ref()?.strip_prefix("did you mean `")?.strip_suffix("`?")?;
        let written = sources.text(self.span());
        let is_word = written.chars().all(|c| c.is_alphanumeric() || c == '_');
        // An image's hint is a path from the top of the moveset, which is not what goes in the quotes.
        let is_text = written.starts_with('"') && !meant.contains('/');
        Some((self.span(), if is_text { format!("{meant:?}") } else { meant.into() }))
            .filter(|_| is_word || is_text)
    }
}
