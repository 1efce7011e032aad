//! Checks calls of functions, of builtins and of `super`.
//!
//! A builtin is a function that the engine provides. `super()` runs the routine that the current
//! one overrides.

use passframe_runtime::builtins::{self, Builtin, SETUP_BUILTINS};
use passframe_runtime::bytecode::{Type, Word};

use super::operators::constant_words;
use super::presets::PRESET;
use super::{Scope, not_constant_error};
use crate::diagnostic::wording::{backticked, did_you_mean};
use crate::diagnostic::{Code, Diagnostic, foreign_name_hint};
use crate::model::tree::{Arguments, Callee, ControlEffectKind, Expr, ExprKind, LocalId};
use crate::model::{Definition, Function, Id, RoutineKind, Signature, Ty};
use crate::source::Span;
use crate::syntax::RESERVED_WORDS;
use crate::syntax::ast::{self, Argument, Name};

/// What the name in a call resolves to.
#[derive(Clone, Copy)]
pub(super) enum Callable {
    Function(Id<Function>),
    Builtin(&'static Builtin),
}

impl From<Callable> for Definition {
    fn from(callable: Callable) -> Definition {
        match callable {
            Callable::Function(id) => Definition::Function(id),
            Callable::Builtin(builtin) => Definition::Builtin(builtin),
        }
    }
}

impl Scope<'_, '_, '_> {
    /// Resolves the name in a call. The order of search is test functions and test builtins (in a
    /// test only), the moveset's functions, the library's functions, and then builtins.
    pub(super) fn find_callable(&self, name: &str) -> Option<Callable> {
        if self.in_test()
            && let Some(callable) = self.find_test_callable(name)
        {
            return Some(callable);
        }
        let model = self.model();
        let innermost_first = [
            self.entity_members().and_then(|members| members.functions.get(name)).copied(),
            model.find_top_level(|top| &top.functions, name),
        ];
        let mut functions = innermost_first.into_iter().flatten();
        let in_moveset = functions.clone().find(|&id| model.is_in_moveset(model[id].name.span));
        if let Some(function) = in_moveset.or(functions.next()) {
            return Some(Callable::Function(function));
        }
        builtins::find(name).filter(|builtin| !builtin.is_property).map(Callable::Builtin)
    }

    pub(super) fn check_call(&mut self, name: &Name, arguments: &[Argument], span: Span) -> Expr {
        if name.text == "super" {
            return self.check_super_call(name, arguments, span);
        }
        self.offer_completions(&name.text, |scope| scope.value_completions(None));
        let Some(callable) = self.find_callable(&name.text) else {
            self.check_orphaned_arguments(arguments);
            if self.suppresses_unknown_name(&name.text) {
                return Expr::broken(span);
            }
            return self.fail(self.unknown_function_error(name));
        };
        self.record_name_ref(name.span, Definition::from(callable));
        if let Some(error) = self.call_in_test_error(callable, name, span) {
            self.report(error);
            self.check_orphaned_arguments(arguments);
            return Expr::broken(span);
        }
        match callable {
            Callable::Builtin(builtin) => self.check_builtin_call(builtin, name, arguments, span),
            Callable::Function(id) => {
                self.check_function_call(Callee::Function(id), id, name, arguments, span)
            }
        }
    }

    /// Reports the errors inside the arguments of a call whose parameters are unknown.
    pub(super) fn check_orphaned_arguments(&mut self, arguments: &[Argument]) {
        for argument in arguments {
            self.check_expression(&argument.value, Some(&Ty::Unknown));
        }
    }

    /// Checks the arguments of a function or an action, and appends the defaults of those that were
    /// left out. Returns `None` if the arguments do not match the parameters.
    pub(super) fn check_arguments(
        &mut self,
        callee: &Name,
        signature: &Signature,
        arguments: &[Argument],
    ) -> Option<Arguments> {
        let parameters = &signature.parameters;
        let requirements: Vec<_> = parameters
            .iter()
            .map(|parameter| (parameter.name.text.as_str(), parameter.default.is_none()))
            .collect();
        let (matched, all_matched) =
            self.checker.context.match_call(callee, &requirements, arguments, |index| {
                Definition::Parameter(parameters[index].name.span, parameters[index].ty.clone())
            });

        let mut checked = Arguments::new();
        for (index, value) in matched {
            checked.push((index, self.check_as(value, &parameters[index].ty)));
        }
        for (index, parameter) in parameters.iter().enumerate() {
            if let Some(default) = &parameter.default
                && checked.iter().all(|&(given, _)| given != index)
            {
                let kind = ExprKind::Constant(default.clone());
                checked.push((index, Expr::new(kind, parameter.ty.clone(), callee.span)));
            }
        }
        all_matched.then_some(checked)
    }

    /// Checks a call against the signature of `function`, which for `super` is the overridden one.
    fn check_function_call(
        &mut self,
        callee: Callee,
        function: Id<Function>,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Expr {
        if let Some(description) = self.constant_context {
            return self.fail(not_constant_error(description, span));
        }
        let Some(signature) = self.model()[function].signature.clone() else {
            self.check_orphaned_arguments(arguments);
            return Expr::broken(span);
        };
        let arguments = if callee == Callee::Super && arguments.is_empty() {
            Some(forwarded_parameters(&signature, span))
        } else {
            self.check_arguments(name, &signature, arguments)
        };
        self.record_control_effect(ControlEffectKind::Call(callee), span);
        let Some(arguments) = arguments else { return Expr::broken(span) };
        Expr::new(ExprKind::Call(callee, arguments), signature.result.clone(), span)
    }

    fn check_super_call(&mut self, name: &Name, arguments: &[Argument], span: Span) -> Expr {
        let routine = self.routine.map(|id| &self.model()[id]);
        let Some(routine) = routine.filter(|routine| routine.allows_super) else {
            let error =
                Diagnostic::new(Code::NoSuper, name.span, "`super()` has nothing to run here")
                    .hint("it runs what an `override` has replaced, so it belongs in one");
            return self.fail(error);
        };
        if let RoutineKind::Function(function) = routine.kind {
            // An `override` with nothing to override has already been reported.
            let Some(overridden) = self.model()[function].overridden else {
                return Expr::broken(span);
            };
            return self.check_function_call(Callee::Super, overridden, name, arguments, span);
        }
        // The routine is a subaction's list, a hook's handler or an action's block. None of those
        // has parameters, so matching against none reports any argument that is given.
        self.checker.context.match_settings(name, &[], arguments);
        self.record_control_effect(ControlEffectKind::Call(Callee::Super), span);
        Expr::new(ExprKind::Call(Callee::Super, Vec::new()), Ty::Void, span)
    }

    /// Checks a call of a builtin, and folds it if the builtin is pure and its arguments are
    /// constants.
    fn check_builtin_call(
        &mut self,
        builtin: &'static Builtin,
        name: &Name,
        arguments: &[Argument],
        span: Span,
    ) -> Expr {
        if builtin.name == builtins::ALL {
            self.check_orphaned_arguments(arguments);
            let error =
                Diagnostic::new(Code::Misplaced, name.span, "`all` belongs in a `for` loop");
            return self.fail(error.hint("write it as in `for mine in all(Mine) { … }`"));
        }
        let may_omit_any = false;
        let Some(coerced) = self.check_builtin_arguments(builtin, name, arguments, may_omit_any)
        else {
            return Expr::broken(span);
        };
        if builtin.name == builtins::CEL {
            return self.fold_cel(&coerced, span);
        }
        let parameters = builtin.parameters;
        let uses_int_overload = uses_int_overload(builtin, &coerced);
        let result = match spawned_type(builtin, &coerced) {
            Some(handle) => handle,
            None if uses_int_overload => Ty::INT,
            None => Ty::result_of(builtin),
        };
        if let Some(words) = constant_argument_words(&coerced)
            && let Some(outcome) = builtin.fold(uses_int_overload, &words)
        {
            let outcome = outcome.map(|words| words[..result.word_count()].to_vec());
            return self.folded_constant(outcome, result, span);
        }
        let arguments = coerced.into_iter().map(|(index, value)| (&parameters[index], value));
        let call = Expr::new(ExprKind::Builtin(builtin, arguments.collect()), result, span);
        self.reject_in_constant_context(call)
    }

    /// Checks and coerces the arguments of a builtin, with any preset expanded. Returns `None` if any
    /// has an error. With `may_omit_any`, even those with no default can be left out.
    pub(super) fn check_builtin_arguments(
        &mut self,
        builtin: &'static Builtin,
        name: &Name,
        arguments: &[Argument],
        may_omit_any: bool,
    ) -> Option<Arguments> {
        let parameters = builtin.parameters;
        let is_preset =
            |argument: &&Argument| argument.name.as_ref().is_some_and(|name| name.text == PRESET);
        let from_preset = match arguments.iter().find(is_preset) {
            Some(preset) if builtin.takes_preset => self.expand_preset(builtin, &preset.value),
            _ => Some(Arguments::new()),
        };
        let mut requirements = Vec::new();
        for (index, parameter) in parameters.iter().enumerate() {
            let may_be_in_preset =
                from_preset.as_ref().is_none_or(|preset| has_argument(preset, index));
            let is_required = parameter.default.is_none() && !may_omit_any && !may_be_in_preset;
            requirements.push((parameter.name, is_required));
        }
        if builtin.takes_preset {
            requirements.push((PRESET, false));
        }
        let (matched, all_matched) = self.checker.context.match_call(
            name,
            &requirements,
            arguments,
            |index| match parameters.get(index) {
                Some(parameter) => Definition::BuiltinParameter(builtin, parameter),
                None => Definition::Setting(PRESET.into()),
            },
        );

        // The types of the arguments select the overload, so all are checked before any is coerced.
        let mut values = Arguments::new();
        for (index, value) in matched.into_iter().filter(|&(index, _)| index < parameters.len()) {
            values.push((index, self.check_builtin_argument(builtin, index, value)));
        }
        let uses_int_overload = uses_int_overload(builtin, &values);
        let mut coerced = Arguments::new();
        for (index, mut value) in values {
            let parameter = &parameters[index];
            if !uses_int_overload {
                value = self.coerce_builtin_argument(builtin, index, value);
            }
            if let Some((min, max)) = parameter.range {
                self.check_range(&value, &backticked(parameter.name), min, max);
            }
            coerced.push((index, value));
        }
        for (index, value) in from_preset? {
            if !has_argument(&coerced, index) {
                coerced.push((index, value));
            }
        }
        let is_valid = all_matched && coerced.iter().all(|(_, value)| !value.is_broken());
        is_valid.then_some(coerced)
    }

    /// Checks the argument for a builtin's parameter `index`, without coercing it.
    fn check_builtin_argument(
        &mut self,
        builtin: &Builtin,
        index: usize,
        value: &ast::Expr,
    ) -> Expr {
        let expected = builtin.parameters[index].ty.map(Ty::from);
        let check = |scope: &mut Self| scope.check_value(value, expected.as_ref());
        // A test's match is set up before the test runs.
        if builtin.name == "place" {
            self.in_constant_context("what `place` is given", check)
        } else if SETUP_BUILTINS.contains(&builtin.name) {
            self.in_constant_context("a test's stage and rules", check)
        } else {
            check(self)
        }
    }

    /// Coerces an argument to its parameter's type. A parameter with no type takes all but arrays.
    fn coerce_builtin_argument(&mut self, builtin: &Builtin, index: usize, value: Expr) -> Expr {
        // An entity's name keeps its precise type, which decides that of what `spawn` gives.
        if builtin.parameters[index].ty == Some(Type::Kind) && matches!(value.ty, Ty::EntityKind(_))
        {
            return value;
        }
        if let Some(ty) = builtin.parameters[index].ty {
            return self.coerce(value, &ty.into());
        }
        if !matches!(value.ty, Ty::Array(..)) {
            return value;
        }
        let message = format!("`{}` takes a single value, not an array", builtin.name);
        let error = Diagnostic::new(Code::WrongType, value.span, message);
        self.fail(error.hint("give it the items one by one"))
    }

    fn unknown_function_error(&self, name: &Name) -> Diagnostic {
        let text = &name.text;
        Diagnostic::new(Code::UnknownName, name.span, format!("there is no function `{text}`"))
            .label("not found")
            .hint(format!("declare it with `fn {text}(…)`, or look for a builtin in the reference"))
            .maybe_hint(self.unknown_function_hint(text))
    }

    fn unknown_function_hint(&self, name: &str) -> Option<String> {
        if self.find_test_callable(name).is_some() {
            Some(format!("`{name}` can be called only inside `test \"…\" {{ … }}`"))
        } else if self.is_variable(name) {
            Some(format!("`{name}` is a value, so write it without brackets"))
        } else if self.has_subaction(name) {
            Some(format!("to start the subaction, write `play {name}`"))
        } else if self.has_action(name) {
            Some(format!("to enter the action, write `goto {name}`"))
        } else if name == "vec" {
            Some("a `vec` is written just `(x, y)`".into())
        } else if name == "int" {
            Some("to make a number whole, use `round`, `floor` or `ceil`".into())
        } else {
            foreign_name_hint(name).or_else(|| did_you_mean(name, self.function_suggestions()))
        }
    }

    /// Lists the names that a misspelt call may have meant. Keywords count, as in `whlie (x)`.
    fn function_suggestions(&self) -> Vec<&str> {
        let mut names = Vec::new();
        if let Some(members) = self.entity_members() {
            names.extend(members.functions.keys().map(String::as_str));
        }
        names.extend(self.model().top_level_names(|top| &top.functions));
        let builtins = self.visible_builtins().filter(|builtin| !builtin.is_property);
        names.extend(builtins.map(|builtin| builtin.name));
        names.extend(RESERVED_WORDS.iter().copied());
        names
    }
}

fn has_argument(arguments: &Arguments, index: usize) -> bool {
    arguments.iter().any(|&(given, _)| given == index)
}

fn uses_int_overload(builtin: &Builtin, arguments: &Arguments) -> bool {
    builtin.has_int_overload() && arguments.iter().all(|(_, value)| value.ty == Ty::INT)
}

/// Returns the arguments of a bare `super()`: the caller's parameters, which are its first locals.
fn forwarded_parameters(signature: &Signature, span: Span) -> Arguments {
    let mut arguments = Arguments::new();
    for (index, parameter) in signature.parameters.iter().enumerate() {
        let local = Expr::new(ExprKind::Local(LocalId(index)), parameter.ty.clone(), span);
        arguments.push((index, local));
    }
    arguments
}

/// Returns the precise result type of a builtin that takes an entity's name and returns a handle:
/// `spawn(Bolt)` gives a handle to a `Bolt`.
pub(super) fn spawned_type(builtin: &Builtin, arguments: &Arguments) -> Option<Ty> {
    if !matches!(Ty::result_of(builtin), Ty::Entity(_)) {
        return None;
    }
    arguments.iter().find_map(|(_, value)| match value.ty {
        Ty::EntityKind(entity) => Some(Ty::Entity(entity)),
        _ => None,
    })
}

/// Returns the bits of the arguments in parameter order, if all of them are known at compile time.
fn constant_argument_words(arguments: &Arguments) -> Option<Vec<Word>> {
    let mut sorted: Vec<_> = arguments.iter().collect();
    sorted.sort_by_key(|(index, _)| *index);
    let mut words = Vec::new();
    for (_, value) in sorted {
        words.extend(constant_words(value)?);
    }
    Some(words)
}
