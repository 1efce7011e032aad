//! Diagnostics as serialisable records for other programs, and the fixes that they suggest.

use serde::Serialize;

use super::Diagnostic;
use crate::source::{SourceFile, SourceMap, Span};

/// A diagnostic with the fields that `passframe check --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// `error`, `warning` or `note`.
    pub severity: &'static str,
    pub code: &'static str,
    /// The name by which a warning is allowed or denied.
    pub name: Option<&'static str>,
    pub message: String,
    #[serde(flatten)]
    pub place: Place,
    pub hint: Option<String>,
    /// The secondary labels, which point at related source.
    pub related: Vec<Note>,
    /// A place and the text to replace it with, where it is clear what was meant.
    pub fix: Option<Note>,
}

/// A range of a source file. Lines and columns count from 1, columns count characters, and the end
/// is exclusive.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

/// A place with some text: a label for it, or a replacement.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Note {
    pub text: String,
    #[serde(flatten)]
    pub place: Place,
}

impl Place {
    fn new(span: Span, sources: &SourceMap, folder: &str) -> Place {
        let file = sources.file(span.file);
        Place {
            file: sources.display_path(span.file, folder),
            line: file.line_number(span.start),
            column: column_number(file, span.start),
            end_line: file.line_number(span.end),
            end_column: column_number(file, span.end),
        }
    }
}

fn column_number(file: &SourceFile, offset: usize) -> usize {
    file.line_up_to(offset).chars().count() + 1
}

impl Diagnostic {
    /// Returns `error`, `warning` or `note`.
    pub(super) fn severity(&self) -> &'static str {
        if self.is_error() {
            "error"
        } else if self.is_note() {
            "note"
        } else {
            "warning"
        }
    }

    /// Converts the diagnostic to a record. `folder` goes before the names of the moveset's files.
    pub(crate) fn to_record(&self, sources: &SourceMap, folder: &str) -> Record {
        let to_note = |(span, text): &(Span, String)| Note {
            text: text.clone(),
            place: Place::new(*span, sources, folder),
        };
        Record {
            severity: self.severity(),
            code: self.code(),
            name: self.name(),
            message: self.message.clone(),
            place: Place::new(self.span(), sources, folder),
            hint: self.hint.clone(),
            related: self.labels[1..].iter().map(to_note).collect(),
            fix: self.suggested_fix(sources).as_ref().map(to_note),
        }
    }

    /// Returns a span and the text to replace it with: the diagnostic's own fix, or else the spelling
    /// that its hint suggests.
    pub(crate) fn suggested_fix(&self, sources: &SourceMap) -> Option<(Span, String)> {
        self.fix.as_deref().cloned().or_else(|| self.spelling_fix(sources))
    }

    /// Makes a fix from a "did you mean" hint, if the diagnostic points at just a name or a string.
    fn spelling_fix(&self, sources: &SourceMap) -> Option<(Span, String)> {
        let suggestion = self.hint.as_ref()?.strip_prefix("did you mean `")?.strip_suffix("`?")?;
        let written = sources.text(self.span());
        if written.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return Some((self.span(), suggestion.into()));
        }
        // An image's hint is a path from the top of the moveset, which is not what goes in the quotes.
        if written.starts_with('"') && !suggestion.contains('/') {
            return Some((self.span(), format!("{suggestion:?}")));
        }
        None
    }
}
