//! Signatures, variables, starting values and bodies.

use std::sync::Arc;

use passframe_runtime::builtins::{Access, ENGINE_FIELDS};

use super::{Checker, Scope};
use crate::diagnostic::wording::{did_you_mean, suggest_choices};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::tree::{Expr, ExprKind, Statement, StatementKind};
use crate::model::*;
use crate::syntax::ast::{self, Name};

impl Scope<'_, '_, '_> {
    fn signature(&mut self, written: &[ast::Parameter], result: Option<&ast::Type>) -> Signature {
        let mut parameters: Vec<Parameter> = Vec::new();
        for ast::Parameter { name, ty, default } in written {
            if let Some(first) = parameters.iter().find(|first| first.name.text == name.text) {
                self.report(Diagnostic::duplicate(
                    "a parameter",
                    &name.text,
                    name.span,
                    first.name.span,
                ));
            }
            let ty = ty.as_ref().map(|ty| self.written_type(ty)).unwrap_or_else(|| {
                let error = Diagnostic::new(
                    Code::TypeNeeded,
                    name.span,
                    format!("`{}` needs a type", name.text),
                );
                self.fail(
                    error.hint(format!("write it after the name, as in `{}: int`", name.text)),
                )
                .ty
            });
            let default = default
                .as_ref()
                .map(|value| self.constantly("a default", |scope| scope.expect(value, &ty)));
            let default = default.map(|value| value.constant().unwrap_or_default().to_vec());
            parameters.push(Parameter { name: name.clone(), ty, default });
        }
        Signature { parameters, result: result.map_or(Ty::Void, |ty| self.written_type(ty)) }
    }
}

impl Checker<'_, '_> {
    pub(super) fn function_signature(&mut self, id: Id<Function>, source: &ast::Function) {
        let Some((parameters, result)) = &source.signature else { return };
        let Function { routine, overridden: replaces, .. } = self.context.model[id];
        let owner = self.context.model[routine].owner;
        let mut signature = self.scope(owner).signature(parameters, result.as_ref());
        if let Some(Function { name, signature: Some(old), .. }) =
            replaces.map(|old| self.context.model[old].clone())
        {
            self.compare(&source.name, &signature, &name, &old);
            for (parameter, old) in signature.parameters.iter_mut().zip(&old.parameters) {
                parameter.default = parameter.default.take().or(old.default.clone());
            }
        }
        self.context.model[id].signature = Some(Arc::new(signature));
    }

    pub(super) fn action_signature(&mut self, id: Id<Action>, source: &ast::Action) {
        let Action { entity, original, .. } = self.context.model[id];
        let written = source.parameters.as_ref();
        let signature =
            written.map(|written| self.scope(Owner::entity(entity)).signature(written, None));
        if original != id {
            // An override may leave its parameters out, or repeat them.
            let Action { name, signature: old, .. } = self.context.model[original].clone();
            if let Some((new, old)) =
                signature.filter(|new| !new.parameters.is_empty()).zip(old.as_ref())
            {
                let renamed = new
                    .parameters
                    .iter()
                    .zip(&old.parameters)
                    .any(|(a, b)| a.name.text != b.name.text);
                if renamed {
                    self.context.report(self.differs(&source.name, &name, old));
                    self.context
                        .suppressed_names
                        .extend(new.parameters.into_iter().map(|p| p.name.text));
                } else {
                    self.compare(&source.name, &new, &name, old);
                }
            }
            self.context.model[id].signature = old;
        } else if let Some(signature) = signature {
            for (field, parameter) in
                self.context.model[id].parameters.clone().into_iter().zip(&signature.parameters)
            {
                self.context.model[field].ty = parameter.ty.clone();
            }
            self.context.model[id].signature = Some(Arc::new(signature));
        }
    }

    /// An override is called in place of the original, so it must take and give the same types.
    fn compare(&mut self, name: &Name, new: &Signature, old_name: &Name, old: &Signature) {
        let same = |a: &Ty, b: &Ty| a == b || [a, b].contains(&&Ty::Unknown);
        let agree = new.parameters.len() == old.parameters.len()
            && new.parameters.iter().zip(&old.parameters).all(|(a, b)| same(&a.ty, &b.ty))
            && same(&new.result, &old.result);
        if !agree {
            self.context.report(self.differs(name, old_name, old));
        }
    }

    fn differs(&self, name: &Name, old_name: &Name, old: &Signature) -> Diagnostic {
        let model = &self.context.model;
        let parameters: Vec<_> = old
            .parameters
            .iter()
            .map(|p| format!("{}: {}", p.name.text, model.format_type(&p.ty)))
            .collect();
        let result = match &old.result {
            Ty::Void => String::new(),
            ty => format!(" -> {}", model.format_type(ty)),
        };
        let message = format!("this `{}` does not match the one that it overrides", name.text);
        Diagnostic::new(Code::OverrideDiffers, name.span, message)
            .secondary_label(old_name.span, "the inherited one")
            .hint(format!("write it as `{}({}){result}`", name.text, parameters.join(", ")))
    }

    /// An entity's variables start at constants. An action's are worked out as it is entered, so
    /// they come second, when all that they can read has its type.
    pub(super) fn fields(&mut self, all: &[(Id<Field>, &ast::Binding)]) {
        let owner = |checker: &Self, id: Id<Field>| checker.context.model[id].owner;
        let (of_actions, of_entities): (Vec<_>, Vec<_>) =
            all.iter().partition(|f| owner(self, f.0).action.is_some());
        for (id, source) in of_entities {
            let owner = owner(self, id);
            let (ty, value) =
                self.scope(owner).constantly("a starting value", |scope| scope.binding(source));
            self.context.model[id].ty = ty;
            if let Some((entity, value)) = owner.entity.zip(value.constant()) {
                self.context.model[entity].initial_values.push((
                    id,
                    value.to_vec(),
                    source.name.span,
                ));
            }
        }
        let groups: Vec<_> =
            of_actions.chunk_by(|a, b| owner(self, a.0) == owner(self, b.0)).collect();
        groups.into_iter().for_each(|variables| self.action_variables(variables));
    }

    fn action_variables(&mut self, variables: &[(Id<Field>, &ast::Binding)]) {
        let (first, source) = variables[0];
        let owner = self.context.model[first].owner;
        let routine = self.context.model.add(Routine::new(&source.name, owner, RoutineKind::Setup));
        let mut scope = self.scope(owner);
        scope.routine = Some(routine);
        for (index, &(id, source)) in variables.iter().enumerate() {
            scope.unset = variables[index..].iter().map(|later| later.0).collect();
            let (ty, value) = scope.binding(source);
            scope.checker.context.model[id].ty = ty.clone();
            let span = source.name.span;
            let kind = StatementKind::Assign {
                target: Expr::new(ExprKind::Field(id), ty, span),
                op: None,
                value,
            };
            scope.body.statements.push(Statement { kind, span });
        }
        self.context.model[routine].body = Arc::new(scope.body);
    }

    /// `weight = 104`, or `start = Idle`.
    pub(super) fn setting(&mut self, entity: Id<Entity>, name: &Name, value: &ast::Expr) {
        self.scope(Owner::entity(entity)).offer(&name.text, |scope| {
            let mut all = scope.parts_of(Some(entity));
            all.retain(|each| matches!(each, Definition::Value(NamedValue::Field(id)) if scope.model()[*id].access != Access::ReadOnly));
            all.extend(["override", "subaction", "action", "var", "flag", "const", "fn", "on", "test", "rig", "start"].map(Definition::Keyword));
            all
        });
        let member = self.context.model[entity].members.values.get(&name.text).copied();
        let member = member.or(Model::engine_field(&name.text).map(NamedValue::Field));
        self.context.record_mention(name.span, member.map(Definition::Value));
        let model = &self.context.model;
        let field = match member {
            _ if name.text == "start" => return self.start(entity, value),
            Some(NamedValue::Field(field)) if model[field].access != Access::ReadOnly => field,
            Some(_) => {
                let error = Diagnostic::new(
                    Code::NotAssignable,
                    name.span,
                    format!("`{}` cannot be changed", name.text),
                );
                return self
                    .context
                    .report(error.hint("only a `var` or a `flag` takes another starting value"));
            }
            None if self.context.suppresses_unknown_name(&name.text, Some(entity)) => return,
            None => {
                let known = model[entity].members.values.keys().map(String::as_str);
                let known = known
                    .chain(ENGINE_FIELDS.iter().map(|field| field.name))
                    .chain(["start", "rig"]);
                let message = format!("there is no inherited variable `{}`", name.text);
                let error = Diagnostic::new(Code::UnknownName, name.span, message)
                    .label("not found")
                    .hint(format!("to declare a new one, write `var {} = …`", name.text))
                    .maybe_hint(did_you_mean(&name.text, known));
                return self.context.report(error);
            }
        };
        let Field { ty, owner, span, .. } = model[field].clone();
        if let Some(first) = span.filter(|_| owner.entity == Some(entity)) {
            let error = Diagnostic::duplicate("a value for", &name.text, name.span, first);
            return self.context.report(error.hint("give it its value where it is declared"));
        }
        let value = self
            .scope(Owner::entity(entity))
            .constantly("a starting value", |scope| scope.expect(value, &ty));
        self.context.model[entity]
            .initial_values
            .extend(value.constant().map(|words| (field, words.to_vec(), value.span)));
    }

    fn start(&mut self, entity: Id<Entity>, value: &ast::Expr) {
        let value = self
            .scope(Owner::entity(entity))
            .constantly("`start`", |scope| scope.expect(value, &Ty::ACTION));
        let model = &mut self.context.model;
        match value.constant() {
            Some(&[Scalar::Action(id)]) if model[id].parameters.is_empty() => {
                model[entity].start_action = Some(id)
            }
            None => {}
            Some(_) => self.context.report(
                Diagnostic::new(
                    Code::WrongType,
                    value.span,
                    "`start` must be an action with no parameters",
                )
                .hint("start in a plain action, whose `enter` can `goto` any other"),
            ),
        }
    }

    pub(super) fn body(&mut self, id: Id<Routine>, details: &[Name], block: &ast::Block) {
        let Routine { owner, kind: role, .. } = self.context.model[id];
        let mut scope = self.scope(owner);
        scope.routine = Some(id);
        if let RoutineKind::Function(function) = role {
            for parameter in
                scope.model()[function].signature.clone().iter().flat_map(|s| &s.parameters)
            {
                scope.bind(&parameter.name, parameter.ty.clone(), true);
            }
        }
        if role == RoutineKind::Test {
            scope.find_placings(block);
        }
        let mut statements: Vec<_> = details.iter().map(|name| scope.detail(role, name)).collect();
        statements.extend(scope.block(block));
        self.context.model[id].body = Arc::new(tree::Body { statements, ..scope.body });
    }
}

impl Scope<'_, '_, '_> {
    /// A detail that a hook asks for becomes a local.
    fn detail(&mut self, role: RoutineKind, name: &Name) -> Statement {
        if let RoutineKind::Hook(Some(hook)) = role {
            self.offer(&name.text, |_| {
                hook.details().map(|detail| Definition::Keyword(detail.0)).collect()
            });
        }
        let value = match role {
            RoutineKind::Hook(Some(hook)) => {
                match hook.details().find(|detail| detail.0 == name.text) {
                    Some((_, builtin)) => {
                        let ty = builtin.result.map_or(Ty::Void, Ty::from);
                        Expr::new(ExprKind::Builtin(builtin, Vec::new()), ty, name.span)
                    }
                    None => {
                        self.checker
                            .context
                            .suppressed_names
                            .extend(hook.details().map(|detail| detail.0.to_owned()));
                        let message = format!("`on {}` has no detail `{}`", hook.name(), name.text);
                        let error = Diagnostic::new(Code::UnknownName, name.span, message)
                            .hint("it has no details at all");
                        self.fail(error.maybe_hint(suggest_choices(
                            &name.text,
                            hook.details().map(|detail| detail.0),
                        )))
                    }
                }
            }
            _ => Expr::broken(name.span),
        };
        Statement {
            kind: StatementKind::Let(self.bind(name, value.ty.clone(), true), value),
            span: name.span,
        }
    }
}
