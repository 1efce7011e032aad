//! The state that the passes share while they build the model, and the matching of a call's
//! arguments to its parameters, which several passes need.

use std::collections::BTreeSet;

use crate::diagnostic::wording::{backticked, join_list, pluralize, suggest_choices};
use crate::diagnostic::{Code, Diagnostic};
use crate::media::MediaStore;
use crate::model::{Definition, Entity, Id, Model, NameRef, NamedType, Ty};
use crate::rig::Rig;
use crate::source::Span;
use crate::syntax::ast::{Argument, Expr, ExprKind, Name};

/// The name that stands in for a word being completed. The language server substitutes it and runs
/// the passes, and whichever pass meets it offers the completions.
pub(crate) const COMPLETION_MARKER: &str = "__cursor__";

/// The model being built, with the diagnostics and the notes for lints and editors.
pub(crate) struct Context {
    pub(crate) model: Model,
    pub(crate) media_store: MediaStore,
    pub(crate) diagnostics: Vec<Diagnostic>,
    /// Each name in the source that has been resolved, with its definition.
    pub(crate) name_refs: Vec<NameRef>,
    /// The definitions that could be written in place of [`COMPLETION_MARKER`].
    pub(crate) completions: Vec<Definition>,
    /// The span of the name that each `let` declares.
    pub(crate) let_name_spans: Vec<Span>,
    /// Every local variable: each `let`, parameter, loop counter and detail of a hook, which is a
    /// name in the brackets of an `on` handler.
    pub(crate) local_declarations: Vec<LocalDeclaration>,
    /// The names that a broken declaration may have declared. They are not reported as unknown.
    pub(crate) suppressed_names: BTreeSet<String>,
    /// Whether to report no name as unknown, because source that may declare anything was skipped.
    pub(crate) suppress_all_names: bool,
}

/// The declaration of a local variable.
pub(crate) struct LocalDeclaration {
    pub(crate) name: Name,
    pub(crate) ty: Ty,
    pub(crate) in_test: bool,
}

/// The name of a parameter, and whether it is required.
type ParameterSpec<'a> = (&'a str, bool);

impl Context {
    pub(crate) fn new(model: Model, media_store: MediaStore) -> Context {
        Context {
            model,
            media_store,
            diagnostics: Vec::new(),
            name_refs: Vec::new(),
            completions: Vec::new(),
            let_name_spans: Vec::new(),
            local_declarations: Vec::new(),
            suppressed_names: BTreeSet::new(),
            suppress_all_names: false,
        }
    }

    /// Records what the name at `span` refers to. Does nothing if `definition` is `None`.
    pub(crate) fn record_name_ref(
        &mut self,
        span: Span,
        definition: impl Into<Option<Definition>>,
    ) {
        if let Some(definition) = definition.into() {
            self.name_refs.push(NameRef { span, definition });
        }
    }

    /// Adds `candidates` to the completions, if `name` is the [`COMPLETION_MARKER`].
    pub(crate) fn offer_completions(
        &mut self,
        name: &str,
        candidates: impl FnOnce(&Model) -> Vec<Definition>,
    ) {
        if name == COMPLETION_MARKER {
            self.completions.extend(candidates(&self.model));
        }
    }

    /// Looks up an entity or an enum by name, and records the reference. Reports nothing.
    pub(crate) fn find_type(&mut self, name: &Name) -> Option<NamedType> {
        self.offer_completions(&name.text, |model| model.type_definitions().collect());
        let named_type = self.model.find_top_level(|top_level| &top_level.types, &name.text);
        self.record_name_ref(name.span, named_type.map(Definition::Type));
        named_type
    }

    /// Looks up a rig by name, and records the reference. Reports nothing.
    pub(crate) fn find_rig(&mut self, name: &str, span: Span) -> Option<Id<Rig>> {
        self.offer_completions(name, |model| model.rig_definitions().collect());
        let rig = self.model.find_top_level(|top_level| &top_level.rigs, name);
        self.record_name_ref(span, rig.map(Definition::Rig));
        rig
    }

    pub(crate) fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Whether an earlier error may be why a name is unknown, in which case it is not reported.
    /// `entity` is the entity whose members were searched, if any were.
    pub(crate) fn suppresses_unknown_name(&self, name: &str, entity: Option<Id<Entity>>) -> bool {
        self.suppress_all_names
            || self.suppressed_names.contains(name)
            || entity.is_some_and(|entity| self.model[entity].has_unresolved_base)
    }

    /// Does the work of [`Context::match_call`] for the settings of a subaction or a rig's line.
    pub(crate) fn match_settings<'a>(
        &mut self,
        callee: &Name,
        settings: &[ParameterSpec],
        arguments: &'a [Argument],
    ) -> (Vec<(usize, &'a Expr)>, bool) {
        self.match_call(callee, settings, arguments, |index| {
            let (name, _) = settings[index];
            Definition::Setting(name.into())
        })
    }

    /// Matches a call's arguments to its parameters, and reports any that are wrong or missing.
    /// `definition_of` takes the index of a parameter.
    ///
    /// Returns each valid argument's parameter index and value, in the order written, and whether
    /// the call is free of errors.
    pub(crate) fn match_call<'a>(
        &mut self,
        callee: &Name,
        parameters: &[ParameterSpec],
        arguments: &'a [Argument],
        definition_of: impl Fn(usize) -> Definition,
    ) -> (Vec<(usize, &'a Expr)>, bool) {
        self.record_argument_names(parameters, arguments, definition_of);
        let mut given_at: Vec<Option<Span>> = vec![None; parameters.len()];
        let mut matched = Vec::new();
        let mut follows_named = false;
        for (position, Argument { name, value }) in arguments.iter().enumerate() {
            let span = name.as_ref().map_or(value.span, |name| name.span);
            let index = match name {
                Some(name) => {
                    follows_named = true;
                    let Some(index) = parameter_index(parameters, name) else {
                        self.report(unknown_argument_error(callee, parameters, name));
                        continue;
                    };
                    index
                }
                None if follows_named => {
                    self.report(unnamed_argument_error(span));
                    continue;
                }
                None if position >= parameters.len() => {
                    self.report(extra_argument_error(callee, parameters, arguments.len(), span));
                    // There is no telling which argument was meant for which parameter.
                    return (Vec::new(), false);
                }
                None => position,
            };
            // A parameter that already has a span has been given twice.
            match given_at[index].replace(span) {
                None => matched.push((index, value)),
                Some(earlier) => {
                    self.report(repeated_argument_error(parameters[index], span, earlier));
                }
            }
        }
        // A wrong argument may have been meant for a missing one, so only it is reported.
        if matched.len() < arguments.len() {
            return (matched, false);
        }

        let mut missing = Vec::new();
        for (&(name, is_required), span) in parameters.iter().zip(given_at) {
            if is_required && span.is_none() {
                missing.push(name);
            }
        }
        if !missing.is_empty() {
            self.report(missing_arguments_error(callee, &missing));
        }
        (matched, missing.is_empty())
    }

    /// Records which parameter each named argument refers to. If an argument is being completed,
    /// offers the parameters that have no argument yet.
    fn record_argument_names(
        &mut self,
        parameters: &[ParameterSpec],
        arguments: &[Argument],
        definition_of: impl Fn(usize) -> Definition,
    ) {
        for Argument { name, value } in arguments {
            // A bare name may be the start of `name: value`.
            let word = match (name, &value.kind) {
                (Some(Name { text, .. }), _) | (None, ExprKind::Name(text)) => text,
                _ => continue,
            };
            self.offer_completions(word, |_| {
                unfilled_parameters(parameters, arguments).into_iter().map(&definition_of).collect()
            });
            if let Some(name) = name {
                let definition = parameter_index(parameters, name).map(&definition_of);
                self.record_name_ref(name.span, definition);
            }
        }
    }
}

fn parameter_index(parameters: &[ParameterSpec], name: &Name) -> Option<usize> {
    parameters.iter().position(|&(parameter, _)| parameter == name.text)
}

/// Lists the indexes of the parameters that have no argument, or only the one being completed.
fn unfilled_parameters(parameters: &[ParameterSpec], arguments: &[Argument]) -> Vec<usize> {
    let mut unfilled: Vec<_> = (0..parameters.len()).collect();
    for (position, argument) in arguments.iter().enumerate() {
        let filled = match (&argument.name, &argument.value.kind) {
            (Some(name), _) => parameter_index(parameters, name),
            (None, ExprKind::Name(word)) if word == COMPLETION_MARKER => None,
            (None, _) => Some(position),
        };
        unfilled.retain(|&index| Some(index) != filled);
    }
    unfilled
}

fn unknown_argument_error(callee: &Name, parameters: &[ParameterSpec], name: &Name) -> Diagnostic {
    let message = format!("`{}` has no argument `{}`", callee.text, name.text);
    let hint = suggest_choices(&name.text, parameters.iter().map(|&(parameter, _)| parameter));
    Diagnostic::new(Code::WrongArgument, name.span, message).maybe_hint(hint)
}

fn unnamed_argument_error(span: Span) -> Diagnostic {
    Diagnostic::new(Code::WrongArgument, span, "this argument needs a name")
        .hint("once one argument is named, those after it must be too")
}

fn repeated_argument_error((name, _): ParameterSpec, span: Span, earlier: Span) -> Diagnostic {
    Diagnostic::new(Code::WrongArgument, span, format!("`{name}` is given twice"))
        .label("again here")
        .secondary_label(earlier, "first here")
}

fn extra_argument_error(
    callee: &Name,
    parameters: &[ParameterSpec],
    argument_count: usize,
    span: Span,
) -> Diagnostic {
    let expected = pluralize(parameters.len(), "argument");
    let message = format!("`{}` takes {expected}, not {argument_count}", callee.text);
    let error = Diagnostic::new(Code::WrongArgument, span, message).label("one too many");
    if parameters.is_empty() {
        return error;
    }
    let names = join_list(parameters.iter().map(|(name, _)| backticked(name)), "and");
    error.hint(format!("it takes {names}; a `vec` has brackets of its own, as in `((3, 0))`"))
}

/// Builds the error for a call that lacks required arguments. `missing` must not be empty.
fn missing_arguments_error(callee: &Name, missing: &[&str]) -> Diagnostic {
    let names = join_list(missing.iter().map(backticked), "and");
    Diagnostic::new(Code::MissingArgument, callee.span, format!("`{}` needs {names}", callee.text))
        .hint(format!("add it between the brackets, as `{}: …`", missing[0]))
}
