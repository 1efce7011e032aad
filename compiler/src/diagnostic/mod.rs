//! Errors and warnings, as data. Each message is written beside the check that reports it.
//!
//! `code` has their codes, and `explanations` the long text for each. `render` writes them for a
//! terminal, and `record` for other programs. `wording`, `foreign_names` and `decimal_commas` help
//! with messages and hints, and `fair_play` reports the breaches of an online host's rules.

mod code;
mod decimal_commas;
mod explanations;
pub(crate) mod fair_play;
mod foreign_names;
mod record;
mod render;
pub(crate) mod wording;

pub(crate) use code::Code;
pub use code::{CODES, warning_names};
pub(crate) use decimal_commas::hint_decimal_commas;
pub use explanations::explain;
pub(crate) use foreign_names::foreign_name_hint;
pub use record::{Note, Place, Record};
pub(crate) use render::render;

use crate::source::Span;

/// An error or a warning about a moveset.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub(crate) code: Code,
    pub(crate) message: String,
    /// The spans to point at, each with its text. The primary label always exists and comes first.
    pub(crate) labels: Vec<(Span, String)>,
    pub(crate) hint: Option<String>,
    /// A span and the text to replace it with. The box keeps diagnostics small to return.
    fix: Option<Box<(Span, String)>>,
    /// Whether this is a warning that has been turned into an error.
    pub(crate) denied: bool,
}

impl Diagnostic {
    /// Returns the diagnostic's code, such as `E201`. A code never changes its meaning.
    pub fn code(&self) -> &'static str {
        self.code.as_str()
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    /// Whether this is an error, which stops the build. Anything else is a warning or a note.
    pub fn is_error(&self) -> bool {
        self.denied || self.code().starts_with('E')
    }

    /// Whether this is a note, which points out nothing wrong.
    pub fn is_note(&self) -> bool {
        self.code().starts_with('N')
    }

    /// Returns the name by which a warning is allowed or denied, such as `unused`.
    pub fn name(&self) -> Option<&'static str> {
        self.code.warning_name()
    }

    /// Whether this is a warning with the given name. The name `all` matches every warning.
    pub(crate) fn matches_warning_name(&self, name: &str) -> bool {
        self.name().is_some_and(|warning_name| warning_name == name || name == "all")
    }

    /// Returns the span of the primary label.
    pub(crate) fn span(&self) -> Span {
        let (span, _) = self.labels[0];
        span
    }

    pub(crate) fn new(code: Code, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            code,
            message: message.into(),
            labels: vec![(span, "here".into())],
            hint: None,
            fix: None,
            denied: false,
        }
    }

    /// Builds the error for passing a limit. `things` is a plural with its scope, such as "lists in
    /// one subaction".
    pub(crate) fn too_many(span: Span, limit: usize, things: &str) -> Diagnostic {
        Diagnostic::new(Code::Limit, span, format!("there can be at most {limit} {things}"))
            .label("this goes past the limit")
    }

    /// Builds the error for a name that is declared twice. `kind` has its article, as in "a bone".
    pub(crate) fn duplicate(kind: &str, name: &str, second: Span, first: Span) -> Diagnostic {
        Diagnostic::new(Code::Duplicate, second, format!("there is already {kind} `{name}`"))
            .label("written again here")
            .secondary_label(first, "first written here")
            .hint("remove one of them, or give it another name")
    }

    /// Sets the text of the primary label, which is otherwise "here".
    pub(crate) fn label(mut self, text: impl Into<String>) -> Diagnostic {
        self.labels[0] = (self.span(), text.into());
        self
    }

    /// Adds a label on a related span.
    pub(crate) fn secondary_label(mut self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.labels.push((span, text.into()));
        self
    }

    /// Sets the hint, which says how to correct the mistake.
    pub(crate) fn hint(self, text: impl Into<String>) -> Diagnostic {
        self.maybe_hint(Some(text.into()))
    }

    /// Sets the hint if one is given, and otherwise keeps the current one.
    pub(crate) fn maybe_hint(self, hint: Option<String>) -> Diagnostic {
        Diagnostic { hint: hint.or(self.hint), ..self }
    }

    /// Sets a replacement for `span` that corrects the mistake, for an editor to offer as a quick fix.
    pub(crate) fn fix(self, span: Span, replacement: impl Into<String>) -> Diagnostic {
        Diagnostic { fix: Some(Box::new((span, replacement.into()))), ..self }
    }
}
