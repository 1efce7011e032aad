//! What the passes that build the model share.

use std::collections::BTreeSet;

use crate::diagnostic::wording::{backticked, join_list, pluralize, suggest_choices};
use crate::diagnostic::{Code, Diagnostic};
use crate::media::MediaStore;
use crate::model::{Definition, Entity, Id, Model, NameRef, NamedType, Ty};
use crate::rig::Rig;
use crate::source::Span;
use crate::syntax::ast::{Argument, Expr, ExprKind, Name};

/// To complete a word, an editor puts this in its place and sees what the passes offer for it.
pub(crate) const COMPLETION_MARKER: &str = "__cursor__";

pub(crate) struct Context {
    pub(crate) model: Model,
    pub(crate) media_store: MediaStore,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Each name that is known, with what it stands for.
    pub(crate) mentions: Vec<NameRef>,
    /// What could stand where [`CURSOR`] does.
    pub(crate) completions: Vec<Definition>,
    /// The name of each `let`.
    pub(crate) let_name_spans: Vec<Span>,
    /// Every local: each `let`, parameter, counter and detail of a hook.
    pub(crate) local_declarations: Vec<LocalDeclaration>,
    /// Names that a broken declaration may have declared.
    pub(crate) suppressed_names: BTreeSet<String>,
    /// A whole file could not be read, so it may have declared anything.
    pub(crate) suppress_all_names: bool,
}

/// The declaration of a local.
pub(crate) struct LocalDeclaration {
    pub(crate) name: Name,
    pub(crate) ty: Ty,
    pub(crate) in_test: bool,
}

impl Context {
    pub(crate) fn new(model: Model, shelf: MediaStore) -> Context {
        let (diagnostics, mentions, offered, locals, unsure) = Default::default();
        Context {
            model,
            media_store: shelf,
            diagnostics,
            mentions,
            completions: offered,
            let_name_spans: locals,
            local_declarations: Vec::new(),
            suppressed_names: unsure,
            suppress_all_names: false,
        }
    }

    pub(crate) fn record_mention(&mut self, span: Span, target: impl Into<Option<Definition>>) {
        self.mentions.extend(target.into().map(|target| NameRef { span, definition: target }));
    }

    pub(crate) fn offer_completions(
        &mut self,
        name: &str,
        choices: impl FnOnce(&Model) -> Vec<Definition>,
    ) {
        if name == COMPLETION_MARKER {
            self.completions.extend(choices(&self.model));
        }
    }

    pub(crate) fn find_type(&mut self, name: &Name) -> Option<NamedType> {
        self.offer_completions(&name.text, |model| model.type_definitions().collect());
        let found = self.model.find_top_level(|top| &top.types, &name.text);
        self.record_mention(name.span, found.map(Definition::Type));
        found
    }

    pub(crate) fn find_rig(&mut self, name: &str, span: Span) -> Option<Id<Rig>> {
        self.offer_completions(name, |model| model.rig_definitions().collect());
        let found = self.model.find_top_level(|top| &top.rigs, name);
        self.record_mention(span, found.map(Definition::Rig));
        found
    }

    pub(crate) fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Whether an earlier mistake may be why a name is missing. If so, it is not reported.
    pub(crate) fn suppresses_unknown_name(&self, name: &str, entity: Option<Id<Entity>>) -> bool {
        self.suppress_all_names
            || self.suppressed_names.contains(name)
            || entity.is_some_and(|entity| self.model[entity].has_unresolved_base)
    }

    /// As [`Context::match_call`], for what has settings and not parameters.
    pub(crate) fn match_settings<'a>(
        &mut self,
        callee: &Name,
        settings: &[(&str, bool)],
        arguments: &'a [Argument],
    ) -> (Vec<(usize, &'a Expr)>, bool) {
        self.match_call(callee, settings, arguments, |place| {
            Definition::Setting(settings[place].0.into())
        })
    }

    fn note_names(
        &mut self,
        parameters: &[(&str, bool)],
        arguments: &[Argument],
        target: impl Fn(usize) -> Definition,
    ) {
        let place_of =
            |name: &Name| parameters.iter().position(|parameter| parameter.0 == name.text);
        let taken =
            |(place, argument): (usize, &Argument)| match (&argument.name, &argument.value.kind) {
                (None, ExprKind::Name(word)) if word == COMPLETION_MARKER => None,
                (name, _) => name.as_ref().map_or(Some(place), place_of),
            };
        for Argument { name, value } in arguments {
            let word = match (name, &value.kind) {
                (Some(Name { text, .. }), _) | (None, ExprKind::Name(text)) => text,
                _ => continue,
            };
            self.offer_completions(word, |_| {
                let taken: Vec<_> = arguments.iter().enumerate().filter_map(taken).collect();
                (0..parameters.len()).filter(|place| !taken.contains(place)).map(&target).collect()
            });
            name.iter()
                .for_each(|name| self.record_mention(name.span, place_of(name).map(&target)));
        }
    }

    /// Pairs a call's arguments with the places of their parameters, in the order written. Each
    /// parameter is a name and whether it is required. Also tells whether all was well.
    pub(crate) fn match_call<'a>(
        &mut self,
        callee: &Name,
        parameters: &[(&str, bool)],
        arguments: &'a [Argument],
        target: impl Fn(usize) -> Definition,
    ) -> (Vec<(usize, &'a Expr)>, bool) {
        self.note_names(parameters, arguments, target);
        let mut given: Vec<Option<Span>> = vec![None; parameters.len()];
        let (mut matched, mut named, mut sound) = (Vec::new(), false, true);
        for (place, Argument { name, value }) in arguments.iter().enumerate() {
            let span = name.as_ref().map_or(value.span, |name| name.span);
            let wrong = |message: String| Diagnostic::new(Code::WrongArgument, span, message);
            let place = match name {
                Some(name) => parameters.iter().position(|p| p.0 == name.text).ok_or_else(|| {
                    wrong(format!("`{}` has no argument `{}`", callee.text, name.text))
                        .maybe_hint(suggest_choices(&name.text, parameters.iter().map(|p| p.0)))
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
                    .secondary_label(first, "first here")),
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
            let message = format!(
                "`{}` needs {}",
                callee.text,
                join_list(missing.iter().map(backticked), "and")
            );
            let error = Diagnostic::new(Code::MissingArgument, callee.span, message);
            self.report(error.hint(format!("add it between the brackets, as `{first}: …`")));
        }
        (matched, sound && missing.is_empty())
    }
}

fn too_many(callee: &Name, parameters: &[(&str, bool)], given: usize, span: Span) -> Diagnostic {
    let takes = pluralize(parameters.len(), "argument");
    let names = join_list(parameters.iter().map(|parameter| backticked(parameter.0)), "and");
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
