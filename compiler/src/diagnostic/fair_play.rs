//! Turns violations of a host's fair play rules into diagnostics.
//!
//! Fair play is the set of limits, and the budget of points, that the host of an online lobby can
//! put on custom fighters. It is judged from a compiled package alone, so each violation has to be
//! traced back to the source.

use super::{Code, Diagnostic};
use crate::model::{Entity, Model, NamedType};
use crate::source::{FileId, SourceMap, Span};

/// Where a violation is, as closely as a package can tell.
#[derive(Clone, Debug, PartialEq)]
pub enum ViolationSite {
    /// A line of code, counting from 1. If it contains `highlight`, only that word is pointed at.
    Line { file: String, line: u32, highlight: &'static str },
    /// The place where the fighter, or a base of it, gives this variable its starting value.
    StartingValue(&'static str),
    /// The hurtboxes of the fighter's rig.
    Hurtboxes,
    /// The fighter as a whole.
    Fighter,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ViolationKind {
    /// A value is outside the range that the rules allow.
    PastLimit,
    /// The match replaces a value with its limit, so the fighter may still play.
    Clamped,
    /// The match stops something that goes past a limit, so the fighter may still play.
    Limited,
    /// The fighter costs more in total than the rules' budget.
    OverBudget,
    /// The fighter does not lose the rules' test match.
    TooStrong,
}

/// One way in which a fighter breaks the rules of fair play.
#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    pub kind: ViolationKind,
    pub site: ViolationSite,
    pub message: String,
    pub hint: String,
}

impl ViolationKind {
    fn diagnostic_code(self) -> Code {
        match self {
            ViolationKind::PastLimit => Code::PastLimit,
            ViolationKind::Clamped => Code::Clamped,
            ViolationKind::Limited => Code::Limited,
            ViolationKind::OverBudget => Code::OverBudget,
            ViolationKind::TooStrong => Code::TooStrong,
        }
    }

    pub fn is_warning(self) -> bool {
        matches!(self, ViolationKind::Clamped | ViolationKind::Limited)
    }

    /// Returns the code of the diagnostic, such as `E801`.
    pub fn code(self) -> &'static str {
        self.diagnostic_code().as_str()
    }
}

impl Violation {
    /// Builds the diagnostic, or returns `None` if the moveset has no such fighter. A violation in
    /// the library's source, or with no known span, is shown at the fighter's name.
    pub(crate) fn to_diagnostic(&self, model: &Model, fighter_name: &str) -> Option<Diagnostic> {
        let &NamedType::Entity(id) = model.moveset.types.get(fighter_name)? else { return None };
        let fighter = &model[id];
        let (span, label) = match self.site.span(model, fighter) {
            Some(span) if model.is_in_moveset(span) => (span, "here"),
            _ => (fighter.name.span, "in this fighter"),
        };
        let diagnostic = Diagnostic::new(self.kind.diagnostic_code(), span, &self.message);
        Some(diagnostic.label(label).hint(&self.hint))
    }
}

impl ViolationSite {
    fn span(&self, model: &Model, fighter: &Entity) -> Option<Span> {
        match self {
            ViolationSite::Line { file, line, highlight } => {
                line_span(&model.sources, file, *line as usize, highlight)
            }
            ViolationSite::StartingValue(name) => starting_value_span(model, fighter, name),
            ViolationSite::Hurtboxes => model[fighter.rig?].last_hurtbox,
            ViolationSite::Fighter => None,
        }
    }
}

/// Returns the span of `highlight` on a line of one of the moveset's files, or else of the line.
fn line_span(sources: &SourceMap, file_name: &str, line: usize, highlight: &str) -> Option<Span> {
    let mut moveset_files = (sources.library_file_count..sources.file_count()).map(FileId);
    let id = moveset_files.find(|&id| sources.file(id).name == file_name)?;
    let file = sources.file(id);
    if !(1..=file.line_count()).contains(&line) {
        return None;
    }
    let text = file.line_text(line);
    let highlight =
        if !highlight.is_empty() && text.contains(highlight) { highlight } else { text.trim() };
    let start = file.line_start(line) + text.find(highlight)?;
    Some(Span::new(id, start..start + highlight.len()))
}

/// Returns the span that sets a variable's starting value, in the fighter or its nearest base.
fn starting_value_span(model: &Model, fighter: &Entity, variable: &str) -> Option<Span> {
    let mut entity = fighter;
    loop {
        for &(field, _, span) in &entity.initial_values {
            if model[field].name == variable {
                return Some(span);
            }
        }
        entity = &model[entity.base?];
    }
}
