//! Diagnostics as data. Each message is written beside the check that gives it.

mod code;
mod commas;
mod elsewhere;
pub(crate) mod fair_play;
mod pages;
mod record;
mod render;
pub(crate) mod wording;

pub use code::{CODES, warning_names};
pub(crate) use code::{Code, WARNINGS};
pub(crate) use commas::name_decimal_commas;
pub(crate) use elsewhere::foreign_name_hint;
pub use pages::explain;
pub use record::{Note, Place, Record};
pub(crate) use render::render;

use crate::source::Span;

/// An error or a warning about a moveset.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub(crate) code: Code,
    pub(crate) message: String,
    /// The first is the mistake itself. There is always one.
    pub(crate) labels: Vec<(Span, String)>,
    pub(crate) hint: Option<String>,
    fix: Option<Box<(Span, String)>>,
    /// It is a warning that has been made an error.
    pub(crate) denied: bool,
}

impl Diagnostic {
    /// Such as `E201`. A code never changes its meaning.
    pub fn code(&self) -> &'static str {
        self.code.as_str()
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    /// An error stops the build. Anything else is a warning.
    pub fn is_error(&self) -> bool {
        self.denied || self.code().starts_with('E')
    }

    /// What a warning is allowed by, such as `unused`.
    pub fn name(&self) -> Option<&'static str> {
        WARNINGS.iter().find(|warning| warning.0 == self.code).map(|warning| warning.1)
    }

    pub(crate) fn matches_warning_name(&self, name: &str) -> bool {
        self.name().is_some_and(|own| own == name || name == "all")
    }

    /// Text that mends it, for an editor to offer.
    pub(crate) fn fix(self, span: Span, text: impl Into<String>) -> Diagnostic {
        Diagnostic { fix: Some(Box::new((span, text.into()))), ..self }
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

    /// Says what is wrong at the mistake itself.
    pub(crate) fn label(mut self, text: impl Into<String>) -> Diagnostic {
        self.labels[0].1 = text.into();
        self
    }

    /// Points to another place that bears on it.
    pub(crate) fn secondary_label(mut self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.labels.push((span, text.into()));
        self
    }

    pub(crate) fn hint(self, text: impl Into<String>) -> Diagnostic {
        self.maybe_hint(Some(text.into()))
    }

    pub(crate) fn maybe_hint(self, hint: Option<String>) -> Diagnostic {
        Diagnostic { hint: hint.or(self.hint), ..self }
    }

    pub(crate) fn span(&self) -> Span {
        self.labels[0].0
    }

    /// `things` is a plural, with where they are: "lists in one subaction".
    pub(crate) fn too_many(span: Span, limit: usize, things: &str) -> Diagnostic {
        Diagnostic::new(Code::Limit, span, format!("there can be at most {limit} {things}"))
            .label("this goes past the limit")
    }

    /// `what` is a sort of thing, with its article.
    pub(crate) fn duplicate(what: &str, name: &str, again: Span, first: Span) -> Diagnostic {
        Diagnostic::new(Code::Duplicate, again, format!("there is already {what} `{name}`"))
            .label("written again here")
            .secondary_label(first, "first written here")
            .hint("remove one of them, or give it another name")
    }
}
