//! Calls of functions, of builtins and of `super`.

use passframe_runtime::builtins::{self, Builtin};

use super::Scope;
use super::operators::constant_words;
use crate::diagnostic::wording::did_you_mean;
use crate::diagnostic::{Code, Diagnostic, foreign_name_hint};
use crate::model::tree::{Arguments, Callee, ControlEffectKind, Expr, ExprKind, LocalId};
use crate::model::*;
use crate::source::Span;
use crate::syntax::RESERVED_WORDS;
use crate::syntax::ast::{Argument, Name};

#[derive(Clone, Copy)]
pub(super) enum Callable {
    Function(Id<Function>),
    Builtin(&'static Builtin),
}

impl Scope<'_, '_, '_> {
    pub(super) fn callable(&self, name: &str) -> Option<Callable> {
        let model = self.model();
        let member = self.members().and_then(|members| members.functions.get(name)).copied();
        let nearest_first =
            member.into_iter().chain(model.find_top_level(|top| &top.functions, name));
        let function = nearest_first.min_by_key(|&id| !model.is_in_moveset(model[id].name.span));
        let builtin = || builtins::find(name).filter(|builtin| !builtin.is_property);
        let of_tests = self.of_tests(name).filter(|_| self.in_test());
        of_tests.or(function.map(Callable::Function)).or_else(|| builtin().map(Callable::Builtin))
    }

    pub(super) fn call(&mut self, name: &Name, arguments: &[Argument], span: Span) -> Expr {
        if name.text == "super" {
            return self.call_super(name, arguments, span);
        }
        self.offer(&name.text, |scope| scope.values_for(None));
        let callable = self.callable(&name.text);
        self.mention(name.span, callable.map(Definition::from));
        match callable {
            Some(callable) if self.refuses_call(&callable, name, span) => {
                self.glance_at(arguments);
                Expr::broken(span)
            }
            Some(Callable::Builtin(builtin)) => self.call_builtin(builtin, name, arguments, span),
            Some(Callable::Function(id)) => {
                self.call_function(Callee::Function(id), id, name, arguments, span)
            }
            None => {
                self.glance_at(arguments);
                if self.excuses(&name.text) {
                    Expr::broken(span)
                } else {
                    self.fail(self.unknown_function(name))
                }
            }
        }
    }

    /// Checks what can be checked in arguments whose parameters are unknown.
    pub(super) fn glance_at(&mut self, arguments: &[Argument]) {
        for argument in arguments {
            self.expression(&argument.value, Some(&Ty::Unknown));
        }
    }

    fn unknown_function(&self, name: &Name) -> Diagnostic {
        let (text, members) = (&name.text, self.members());
        let hint = if self.of_tests(text).is_some() {
            Some(format!("`{text}` can be called only inside `test \"…\" {{ … }}`"))
        } else if self.is_variable(text) {
            Some(format!("`{text}` is a value, so write it without brackets"))
        } else if members.is_some_and(|members| members.subactions.contains_key(text)) {
            Some(format!("to start the subaction, write `play {text}`"))
        } else if members.is_some_and(|members| members.actions.contains_key(text)) {
            Some(format!("to enter the action, write `goto {text}`"))
        } else if text == "vec" {
            Some("a `vec` is written just `(x, y)`".into())
        } else if text == "int" {
            Some("to make a number whole, use `round`, `floor` or `ceil`".into())
        } else {
            let known = (members
                .iter()
                .flat_map(|members| members.functions.keys())
                .map(String::as_str))
            .chain(self.model().top_level_names(|top| &top.functions))
            .chain(
                self.builtins().filter(|builtin| !builtin.is_property).map(|builtin| builtin.name),
            );
            foreign_name_hint(text)
                .or_else(|| did_you_mean(text, known.chain(RESERVED_WORDS.iter().copied())))
        };
        Diagnostic::new(Code::UnknownName, name.span, format!("there is no function `{text}`"))
            .label("not found")
            .hint(format!("declare it with `fn {text}(…)`, or look for a builtin in the reference"))
            .maybe_hint(hint)
    }

    /// Every argument of a function or an action, defaults included. None if any is wrong.
    pub(super) fn arguments(
        &mut self,
        name: &Name,
        signature: &Signature,
        written: &[Argument],
    ) -> Option<Arguments> {
        let parameters = &signature.parameters;
        let shape: Vec<_> =
            parameters.iter().map(|p| (&p.name.text[..], p.default.is_none())).collect();
        let target = |place: usize| {
            Definition::Parameter(parameters[place].name.span, parameters[place].ty.clone())
        };
        let (matched, sound) = self.checker.context.match_call(name, &shape, written, target);
        let mut arguments: Arguments = matched
            .into_iter()
            .map(|(place, value)| (place, self.expect(value, &parameters[place].ty)))
            .collect();
        for (place, Parameter { ty, default, .. }) in parameters.iter().enumerate() {
            if let Some(default) =
                default.clone().filter(|_| arguments.iter().all(|given| given.0 != place))
            {
                arguments
                    .push((place, Expr::new(ExprKind::Constant(default), ty.clone(), name.span)));
            }
        }
        sound.then_some(arguments)
    }

    fn call_function(
        &mut self,
        callee: Callee,
        id: Id<Function>,
        name: &Name,
        written: &[Argument],
        span: Span,
    ) -> Expr {
        if let Some(broken) = self.not_constant(span) {
            return broken;
        }
        let Some(signature) = self.model()[id].signature.clone() else {
            self.glance_at(written);
            return Expr::broken(span);
        };
        // A bare `super()` hands on the parameters, which are the first locals.
        let arguments = if callee == Callee::Super && written.is_empty() {
            let types =
                signature.parameters.iter().map(|parameter| parameter.ty.clone()).enumerate();
            Some(
                types
                    .map(|(place, ty)| {
                        (place, Expr::new(ExprKind::Local(LocalId(place)), ty, span))
                    })
                    .collect(),
            )
        } else {
            self.arguments(name, &signature, written)
        };
        self.note(ControlEffectKind::Call(callee), span);
        arguments.map_or(Expr::broken(span), |all| {
            Expr::new(ExprKind::Call(callee, all), signature.result.clone(), span)
        })
    }

    fn call_super(&mut self, name: &Name, written: &[Argument], span: Span) -> Expr {
        let routine = self.routine.map(|id| &self.model()[id]);
        match routine.filter(|routine| routine.allows_super).map(|routine| routine.kind) {
            Some(RoutineKind::Function(id)) => match self.model()[id].overridden {
                Some(replaced) => self.call_function(Callee::Super, replaced, name, written, span),
                None => Expr::broken(span),
            },
            Some(_) => {
                self.checker.context.match_settings(name, &[], written);
                self.note(ControlEffectKind::Call(Callee::Super), span);
                Expr::new(ExprKind::Call(Callee::Super, Vec::new()), Ty::Void, span)
            }
            None => self.fail(
                Diagnostic::new(Code::NoSuper, name.span, "`super()` has nothing to run here")
                    .hint("it runs what an `override` has replaced, so it belongs in one"),
            ),
        }
    }

    fn call_builtin(
        &mut self,
        builtin: &'static Builtin,
        name: &Name,
        written: &[Argument],
        span: Span,
    ) -> Expr {
        let shape: Vec<_> =
            builtin.parameters.iter().map(|p| (p.name, p.default.is_none())).collect();
        let target =
            |place: usize| Definition::BuiltinParameter(builtin, &builtin.parameters[place]);
        let (mut matched, sound) = self.checker.context.match_call(name, &shape, written, target);
        let mut values = Vec::new();
        for &(place, source) in &matched {
            let wanted = builtin.parameters[place].ty.map(Ty::from);
            values.push(match builtin.name {
                "place" => self.constantly("what `place` is given", |scope| {
                    scope.value(source, wanted.as_ref())
                }),
                _ => self.value(source, wanted.as_ref()),
            });
        }
        let ints = builtin.has_int_overload() && values.iter().all(|value| value.ty == Ty::INT);
        // `spawn(Bolt)` gives a handle to a `Bolt`.
        let result = match (
            builtin.result.map(Ty::from),
            values.iter().map(|value| &value.ty).find(|ty| matches!(ty, Ty::EntityKind(_))),
        ) {
            (Some(Ty::Entity(_)), Some(&Ty::EntityKind(kind))) => Ty::Entity(kind),
            _ if ints => Ty::INT,
            (result, _) => result.unwrap_or(Ty::Void),
        };

        let mut arguments = Vec::new();
        for (&(place, _), value) in matched.iter().zip(values) {
            let parameter = &builtin.parameters[place];
            let value = match parameter.ty {
                Some(ty) if !ints => self.convert(value, &ty.into()),
                None if matches!(value.ty, Ty::Array(..)) => {
                    let message = format!("`{}` takes a single value, not an array", builtin.name);
                    self.fail(
                        Diagnostic::new(Code::WrongType, value.span, message)
                            .hint("give it the items one by one"),
                    )
                }
                _ => value,
            };
            if let Some((least, most)) = parameter.range {
                self.within(&value, &format!("`{}`", parameter.name), least, most);
            }
            arguments.push((parameter, value));
        }
        if !sound || arguments.iter().any(|(_, value)| value.is_broken()) {
            return Expr::broken(span);
        }

        let mut in_order: Vec<_> = matched.drain(..).map(|given| given.0).zip(&arguments).collect();
        in_order.sort_by_key(|&(place, _)| place);
        let words: Option<Vec<_>> =
            in_order.iter().map(|(_, (_, value))| constant_words(value)).collect();
        match words.and_then(|words| builtin.fold(ints, &words.concat())) {
            Some(answer) => {
                self.folded(answer.map(|words| words[..result.word_count()].to_vec()), result, span)
            }
            None => self.not_constant(span).unwrap_or(Expr::new(
                ExprKind::Builtin(builtin, arguments),
                result,
                span,
            )),
        }
    }
}
