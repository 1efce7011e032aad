//! What the passes that build the model share.

use std::collections::BTreeSet;

use crate::diagnostic::wording::{choices, code, count, list};
use crate::diagnostic::{Code, Diagnostic};
use crate::media::Shelf;
use crate::model::{Entity, Id, Model};
use crate::source::Span;
use crate::syntax::ast::{Argument, Expr, Name};

pub(crate) struct Context {
    pub(crate) model: Model,
    pub(crate) shelf: Shelf,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// The name in each declaration that code has used.
    pub(crate) uses: BTreeSet<Span>,
    /// The name of each `let`.
    pub(crate) locals: Vec<Span>,
    /// Names that a broken declaration may have declared.
    pub(crate) unsure: BTreeSet<String>,
    /// A whole file could not be read, so it may have declared anything.
    pub(crate) unsure_of_all: bool,
}

impl Context {
    pub(crate) fn new(model: Model, shelf: Shelf) -> Context {
        let (diagnostics, uses, locals, unsure) = Default::default();
        Context { model, shelf, diagnostics, uses, locals, unsure, unsure_of_all: false }
    }

    pub(crate) fn note_use(&mut self, declared: impl Into<Option<Span>>) {
        self.uses.extend(declared.into());
    }

    pub(crate) fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Whether an earlier mistake may be why a name is missing. If so, it is not reported.
    pub(crate) fn excuses(&self, name: &str, entity: Option<Id<Entity>>) -> bool {
        self.unsure_of_all
            || self.unsure.contains(name)
            || entity.is_some_and(|entity| self.model[entity].incomplete)
    }

    /// Pairs a call's arguments with the places of their parameters, in the order written. Each
    /// parameter is a name and whether it is required. Also tells whether all was well.
    pub(crate) fn match_arguments<'a>(
        &mut self,
        callee: &Name,
        parameters: &[(&str, bool)],
        arguments: &'a [Argument],
    ) -> (Vec<(usize, &'a Expr)>, bool) {
        let mut given: Vec<Option<Span>> = vec![None; parameters.len()];
        let (mut matched, mut named, mut sound) = (Vec::new(), false, true);
        for (place, Argument { name, value }) in arguments.iter().enumerate() {
            let span = name.as_ref().map_or(value.span, |name| name.span);
            let wrong = |message: String| Diagnostic::new(Code::WrongArgument, span, message);
            let place = match name {
                Some(name) => parameters.iter().position(|p| p.0 == name.text).ok_or_else(|| {
                    wrong(format!("`{}` has no argument `{}`", callee.text, name.text))
                        .maybe_hint(choices(&name.text, parameters.iter().map(|p| p.0)))
                }),
                None if named => Err(wrong("this argument needs a name".into())
                    .hint("once one argument is named, those after it must be too")),
                None if place >= parameters.len() => {
                    self.report(too_many(callee, parameters, arguments.len(), span));
                    // Which of them was meant for which parameter is now anyone's guess.
                    return (Vec::new(), false);
                }
                None => Ok(place),
            };
            named |= name.is_some();
            let place = place.and_then(|place| match given[place].replace(span) {
                None => Ok(place),
                Some(first) => Err(wrong(format!("`{}` is given twice", parameters[place].0))
                    .label("again here")
                    .also(first, "first here")),
            });
            match place {
                Ok(place) => matched.push((place, value)),
                Err(error) => {
                    self.report(error);
                    sound = false;
                }
            }
        }

        let missing = parameters.iter().zip(given).filter(|(p, given)| p.1 && given.is_none());
        let missing: Vec<_> = missing.map(|(parameter, _)| parameter.0).collect();
        if sound && let Some(first) = missing.first() {
            let message =
                format!("`{}` needs {}", callee.text, list(missing.iter().map(code), "and"));
            let error = Diagnostic::new(Code::MissingArgument, callee.span, message);
            self.report(error.hint(format!("add it between the brackets, as `{first}: …`")));
        }
        (matched, sound && missing.is_empty())
    }
}

fn too_many(callee: &Name, parameters: &[(&str, bool)], given: usize, span: Span) -> Diagnostic {
    let takes = count(parameters.len(), "argument");
    let names = list(parameters.iter().map(|parameter| code(parameter.0)), "and");
    Diagnostic::new(
        Code::WrongArgument,
        span,
        format!("`{}` takes {takes}, not {given}", callee.text),
    )
    .label("one too many")
    .maybe_hint(
        (!parameters.is_empty()).then(|| {
            format!("it takes {names}; a `vec` has brackets of its own, as in `((3, 0))`")
        }),
    )
}
