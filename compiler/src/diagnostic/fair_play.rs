//! Showing in the source what breaks a host's rules, which are judged on the package alone.

use super::{Code, Diagnostic};
use crate::model::{Entity, Model, NamedType};
use crate::source::{FileId, Span};

/// A place as a package knows it.
#[derive(Clone, Debug, PartialEq)]
pub enum Spot {
    /// `word` is what to point at, if the line has it.
    Line {
        file: String,
        line: u32,
        word: &'static str,
    },
    /// Where the fighter, or a base of it, gives a variable its starting value.
    Value(&'static str),
    Hurtboxes,
    Fighter,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Offence {
    PastLimit,
    /// Only the match can tell the value, so it is held to the limit there.
    Clamped,
    OverBudget,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Breach {
    pub offence: Offence,
    pub spot: Spot,
    pub message: String,
    pub hint: String,
}

impl Offence {
    fn kind(self) -> Code {
        match self {
            Offence::PastLimit => Code::PastLimit,
            Offence::Clamped => Code::Clamped,
            Offence::OverBudget => Code::OverBudget,
        }
    }

    pub fn code(self) -> &'static str {
        self.kind().text()
    }
}

/// What is the library's doing is shown at the fighter's name.
pub(crate) fn diagnose(model: &Model, fighter: &str, breach: &Breach) -> Option<Diagnostic> {
    let &NamedType::Entity(id) = model.own.types.get(fighter)? else { return None };
    let found = place(model, &model[id], &breach.spot).filter(|&span| model.is_own(span));
    let span = found.unwrap_or(model[id].name.span);
    let label = if found.is_some() { "here" } else { "in this fighter" };
    Some(
        Diagnostic::new(breach.offence.kind(), span, &breach.message)
            .label(label)
            .hint(&breach.hint),
    )
}

fn place(model: &Model, fighter: &Entity, spot: &Spot) -> Option<Span> {
    match spot {
        Spot::Line { file, line, word } => {
            let (sources, line) = (&model.sources, *line as usize);
            let mut own = (sources.first_own..sources.len()).map(FileId);
            let id = own.find(|&id| sources.file(id).name == *file)?;
            let file = Some(sources.file(id)).filter(|file| (1..=file.lines()).contains(&line))?;
            let text = file.line_text(line);
            let marked = if text.contains(word) { word } else { text.trim() };
            let start = file.line_start(line) + text.find(marked)?;
            Some(Span::new(id, start..start + marked.len()))
        }
        Spot::Value(name) => {
            let line = std::iter::successors(Some(fighter), |heir| Some(&model[heir.base?]));
            let mut values = line.flat_map(|entity| &entity.values);
            values.find(|value| model[value.0].name == *name).map(|value| value.2)
        }
        Spot::Hurtboxes => model[fighter.rig?].last_hurtbox,
        Spot::Fighter => None,
    }
}
