//! Showing in the source what breaks a host's rules, which are judged on the package alone.

use super::{Code, Diagnostic};
use crate::model::{Entity, Model, NamedType};
use crate::source::{FileId, Span};

/// A place as a package knows it.
#[derive(Clone, Debug, PartialEq)]
pub enum ViolationSite {
    /// `word` is what to point at, if the line has it.
    Line {
        file: String,
        line: u32,
        highlight: &'static str,
    },
    /// Where the fighter, or a base of it, gives a variable its starting value.
    StartingValue(&'static str),
    Hurtboxes,
    Fighter,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ViolationKind {
    PastLimit,
    /// Only the match can tell the value, so it is held to the limit there.
    Clamped,
    OverBudget,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    pub kind: ViolationKind,
    pub site: ViolationSite,
    pub message: String,
    pub hint: String,
}

impl ViolationKind {
    fn kind(self) -> Code {
        match self {
            ViolationKind::PastLimit => Code::PastLimit,
            ViolationKind::Clamped => Code::Clamped,
            ViolationKind::OverBudget => Code::OverBudget,
        }
    }

    pub fn code(self) -> &'static str {
        self.kind().as_str()
    }
}

/// What is the library's doing is shown at the fighter's name.
pub(crate) fn diagnose(model: &Model, fighter: &str, breach: &Violation) -> Option<Diagnostic> {
    let &NamedType::Entity(id) = model.own.types.get(fighter)? else { return None };
    let found = place(model, &model[id], &breach.site).filter(|&span| model.is_in_moveset(span));
    let span = found.unwrap_or(model[id].name.span);
    let label = if found.is_some() { "here" } else { "in this fighter" };
    Some(Diagnostic::new(breach.kind.kind(), span, &breach.message).label(label).hint(&breach.hint))
}

fn place(model: &Model, fighter: &Entity, spot: &ViolationSite) -> Option<Span> {
    match spot {
        ViolationSite::Line { file, line, highlight: word } => {
            let (sources, line) = (&model.sources, *line as usize);
            let mut own = (sources.library_file_count..sources.file_count()).map(FileId);
            let id = own.find(|&id| sources.file(id).name == *file)?;
            let file =
                Some(sources.file(id)).filter(|file| (1..=file.line_count()).contains(&line))?;
            let text = file.line_text(line);
            let marked = if text.contains(word) { word } else { text.trim() };
            let start = file.line_start(line) + text.find(marked)?;
            Some(Span::new(id, start..start + marked.len()))
        }
        ViolationSite::StartingValue(name) => {
            let line = std::iter::successors(Some(fighter), |heir| Some(&model[heir.base?]));
            let mut values = line.flat_map(|entity| &entity.initial_values);
            values.find(|value| model[value.0].name == *name).map(|value| value.2)
        }
        ViolationSite::Hurtboxes => model[fighter.rig?].last_hurtbox,
        ViolationSite::Fighter => None,
    }
}
