//! Checks the declarations of fields, the settings of entities, and the bodies of routines.
//!
//! A field is a `var` or a `flag`, which is a variable that resets when the next move starts. A
//! setting is an assignment directly in an entity, such as `weight = 104`.

use std::sync::Arc;

use passframe_runtime::builtins::{Access, ENGINE_FIELDS, EngineField, Hook};

use super::field_access::{entity_value_names, find_entity_value};
use super::{Checker, Mutability, Scope};
use crate::diagnostic::wording::{backticked, did_you_mean, suggest_choices};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::tree::{Body, Expr, ExprKind, Statement, StatementKind};
use crate::model::{
    Definition, Entity, Field, Id, Model, NamedValue, Owner, Parameter, Routine, RoutineKind,
    Scalar, Ty,
};
use crate::resolve::{PendingBody, PendingSetting};
use crate::syntax::ast::{self, Name};

/// The words that an editor offers at the start of a line in an entity.
const MEMBER_KEYWORDS: [&str; 13] = [
    "override",
    "subaction",
    "action",
    "var",
    "flag",
    "const",
    "command",
    "preset",
    "fn",
    "on",
    "test",
    "rig",
    "start",
];

impl Checker<'_, '_> {
    /// Checks the type and the starting value of every `var` and `flag`.
    ///
    /// An entity's fields start at constants. An action's are evaluated as it is entered and can
    /// read the entity's, so they are checked second, once those have their types.
    pub(super) fn check_fields(&mut self, fields: &[(Id<Field>, &ast::Binding)]) {
        let mut action_fields = Vec::new();
        for &(id, binding) in fields {
            if self.context.model[id].owner.action.is_some() {
                action_fields.push((id, binding));
            } else {
                self.check_entity_field(id, binding);
            }
        }
        let model = &self.context.model;
        // An action's fields are declared one after another, so each action gives one chunk.
        let by_action: Vec<_> =
            action_fields.chunk_by(|&(a, _), &(b, _)| model[a].owner == model[b].owner).collect();
        for fields in by_action {
            self.check_action_fields(fields);
        }
    }

    fn check_entity_field(&mut self, id: Id<Field>, binding: &ast::Binding) {
        let owner = self.context.model[id].owner;
        let (ty, value) = self
            .scope(owner)
            .in_constant_context("a starting value", |scope| scope.check_binding(binding));
        let model = &mut self.context.model;
        model[id].ty = ty;
        if let Some(entity) = owner.entity
            && let Some(scalars) = value.constant()
        {
            model[entity].initial_values.push((id, scalars.to_vec(), binding.name.span));
        }
    }

    /// Checks the fields of one action, and generates the setup routine that assigns them in order.
    fn check_action_fields(&mut self, fields: &[(Id<Field>, &ast::Binding)]) {
        let (first_field, first_binding) = fields[0];
        let owner = self.context.model[first_field].owner;
        let setup = Routine::new(&first_binding.name, owner, RoutineKind::Setup);
        let setup = self.context.model.add(setup);
        let mut scope = self.scope(owner);
        scope.routine = Some(setup);
        for (index, &(id, binding)) in fields.iter().enumerate() {
            scope.uninitialized_fields = fields[index..].iter().map(|&(id, _)| id).collect();
            let (ty, value) = scope.check_binding(binding);
            scope.checker.context.model[id].ty = ty.clone();
            let span = binding.name.span;
            let target = Expr::new(ExprKind::Field(id), ty, span);
            let kind = StatementKind::Assign { target, op: None, value };
            scope.body.statements.push(Statement { kind, span });
        }
        self.context.model[setup].body = Arc::new(scope.body);
    }

    /// Checks `start = Idle`, or a new starting value for an inherited field, as in `weight = 104`.
    pub(super) fn check_setting(&mut self, setting: PendingSetting) {
        let PendingSetting { entity, name, value } = setting;
        self.scope(Owner::entity(entity)).offer_completions(&name.text, Scope::member_completions);
        let member = find_entity_value(&self.context.model, Some(entity), &name.text);
        self.context.record_name_ref(name.span, member.map(Definition::Value));
        if name.text == "start" {
            self.check_start_action(entity, value);
            return;
        }

        let model = &self.context.model;
        match member {
            Some(NamedValue::Field(field)) if model[field].access != Access::ReadOnly => {
                self.check_initial_value(field, setting);
            }
            Some(_) => {
                let message = format!("`{}` cannot be changed", name.text);
                let error = Diagnostic::new(Code::NotAssignable, name.span, message)
                    .hint("only a `var` or a `flag` takes another starting value");
                self.context.report(error);
            }
            None if self.context.suppresses_unknown_name(&name.text, Some(entity)) => {}
            None => self.context.report(unknown_setting_error(model, entity, name)),
        }
    }

    /// Checks a setting that gives `field` a starting value. The field must be inherited.
    fn check_initial_value(&mut self, field: Id<Field>, setting: PendingSetting) {
        let PendingSetting { entity, name, value } = setting;
        let Field { ty, owner, span, .. } = self.context.model[field].clone();
        if owner.entity == Some(entity)
            && let Some(declaration) = span
        {
            let error = Diagnostic::duplicate("a value for", &name.text, name.span, declaration);
            self.context.report(error.hint("give it its value where it is declared"));
            return;
        }
        let mut scope = self.scope(Owner::entity(entity));
        let value = scope.check_constant_as(value, &ty, "a starting value");
        let engine_field =
            ENGINE_FIELDS.iter().find(|field| span.is_none() && field.name == name.text);
        if let Some((min, max)) = engine_field.and_then(EngineField::range) {
            scope.check_range(&value, &backticked(&name.text), min, max);
        }
        if let Some(scalars) = value.constant() {
            self.context.model[entity].initial_values.push((field, scalars.to_vec(), value.span));
        }
    }

    fn check_start_action(&mut self, entity: Id<Entity>, value: &ast::Expr) {
        let mut scope = self.scope(Owner::entity(entity));
        let value = scope.check_constant_as(value, &Ty::ACTION, "`start`");
        let Some(scalars) = value.constant() else { return };
        let model = &mut self.context.model;
        if let &[Scalar::Action(action)] = scalars
            && model[action].parameters.is_empty()
        {
            model[entity].start_action = Some(action);
            return;
        }
        let message = "`start` must be an action with no parameters";
        let error = Diagnostic::new(Code::WrongType, value.span, message)
            .hint("start in a plain action, whose `enter` can `goto` any other");
        self.context.report(error);
    }

    pub(super) fn check_body(&mut self, pending: PendingBody) {
        let PendingBody { routine, hook_details, block } = pending;
        let Routine { owner, kind, .. } = self.context.model[routine];
        let mut scope = self.scope(owner);
        scope.routine = Some(routine);
        let mut statements = Vec::new();
        match kind {
            RoutineKind::Function(function) => {
                if let Some(signature) = scope.model()[function].signature.clone() {
                    for Parameter { name, ty, .. } in &signature.parameters {
                        scope.declare_local(name, ty.clone(), Mutability::Mutable);
                    }
                }
            }
            RoutineKind::Hook(hook) => {
                for name in hook_details {
                    statements.push(scope.declare_hook_detail(hook, name));
                }
            }
            RoutineKind::Test => scope.collect_leading_setup_calls(block),
            _ => {}
        }
        statements.extend(scope.check_block(block));
        self.context.model[routine].body = Arc::new(Body { statements, ..scope.body });
    }
}

impl Scope<'_, '_, '_> {
    /// Lists what can begin a member of the current entity: a field that can be set, or a keyword.
    fn member_completions(&self) -> Vec<Definition> {
        let mut completions = self.entity_field_completions(self.owner.entity);
        completions.retain(|completion| match completion {
            Definition::Value(NamedValue::Field(id)) => {
                self.model()[*id].access != Access::ReadOnly
            }
            _ => false,
        });
        completions.extend(MEMBER_KEYWORDS.map(Definition::Keyword));
        completions
    }

    /// Declares a local for a detail, which is a value of the event that a hook's handler names in
    /// its brackets. Returns the `let` that fills the local.
    fn declare_hook_detail(&mut self, hook: Option<Hook>, name: &Name) -> Statement {
        let value = match hook {
            Some(hook) => self.read_hook_detail(hook, name),
            None => Expr::broken(name.span),
        };
        let local = self.declare_local(name, value.ty.clone(), Mutability::Mutable);
        Statement { kind: StatementKind::Let(local, value), span: name.span }
    }

    /// Returns the call of the builtin that fetches one of a hook's details.
    fn read_hook_detail(&mut self, hook: Hook, name: &Name) -> Expr {
        let detail_names = || hook.details().map(|(detail, _)| detail);
        self.offer_completions(&name.text, |_| detail_names().map(Definition::Keyword).collect());
        if let Some((_, builtin)) = hook.details().find(|&(detail, _)| detail == name.text) {
            let call = ExprKind::Builtin(builtin, Vec::new());
            return Expr::new(call, Ty::result_of(builtin), name.span);
        }
        // The body may use the detail that was meant, which should not be a second error.
        self.checker.context.suppressed_names.extend(detail_names().map(str::to_owned));
        let message = format!("`on {}` has no detail `{}`", hook.name(), name.text);
        let error = Diagnostic::new(Code::UnknownName, name.span, message)
            .hint("it has no details at all")
            .maybe_hint(suggest_choices(&name.text, detail_names()));
        self.fail(error)
    }
}

fn unknown_setting_error(model: &Model, entity: Id<Entity>, name: &Name) -> Diagnostic {
    let mut candidates = entity_value_names(model, Some(entity));
    candidates.extend(["start", "rig"]);
    let message = format!("there is no inherited variable `{}`", name.text);
    Diagnostic::new(Code::UnknownName, name.span, message)
        .label("not found")
        .hint(format!("to declare a new one, write `var {} = …`", name.text))
        .maybe_hint(did_you_mean(&name.text, candidates))
}
