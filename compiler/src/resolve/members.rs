//! Declares the members of an entity or an action on top of those that it inherits.

use std::collections::BTreeMap;

use passframe_runtime::builtins::{Access, Hook};

use super::{PendingBody, PendingSetting, Resolver, duplicate_error};
use crate::diagnostic::wording::{suggest_choices, with_article};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::{
    Definition, Entity, Field, Id, Members, NamedValue, Owner, Routine, RoutineKind, Ty,
};
use crate::rig::Rig;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Member, MemberKind, Name};

/// The scope of an entity or an action while its members are being declared.
pub(super) struct MemberScope<'a> {
    pub(super) owner: Owner,
    /// The inherited members, and those that have been declared so far.
    pub(super) members: Members,
    /// The names that this scope has declared itself, which may not be declared again.
    pub(super) declared: BTreeMap<(Namespace, &'a str), Span>,
}

impl MemberScope<'_> {
    pub(super) fn new(owner: Owner, inherited: Members) -> Self {
        MemberScope { owner, members: inherited, declared: BTreeMap::new() }
    }

    /// Counts the members that [`limits::MEMBERS`] applies to.
    fn member_count(&self) -> usize {
        let Members { values, functions, actions, subactions, .. } = &self.members;
        values.len() + functions.len() + actions.len() + subactions.len()
    }
}

/// A group of members whose names must be distinct within one scope.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Namespace {
    Value,
    Setting,
    Function,
    Action,
    Subaction,
    Hook,
    Block,
    Test,
    TestFunction,
}

impl Namespace {
    /// Returns the words that come before a member's name in a diagnostic.
    pub(super) fn noun(self) -> &'static str {
        match self {
            Namespace::Value => "variable or constant",
            Namespace::Setting => "value for",
            Namespace::Function => "function",
            Namespace::Action => "action",
            Namespace::Subaction => "subaction",
            Namespace::Hook => "hook",
            Namespace::Block => "block",
            Namespace::Test => "test",
            Namespace::TestFunction => "`test fn`",
        }
    }
}

impl<'a> Resolver<'_, 'a> {
    /// Declares an entity's members. Those of its base must already have been declared.
    pub(super) fn declare_members(&mut self, entity: Id<Entity>, members: &[&'a Member]) {
        let inherited = self.inherit_from_base(entity);
        let mut scope = MemberScope::new(Owner::entity(entity), inherited);
        for member in members {
            if scope.member_count() > limits::MEMBERS {
                let things = "variables, functions, actions and subactions in one entity";
                let error = Diagnostic::too_many(member.name().span, limits::MEMBERS, things);
                self.context.report(error);
                // The remaining members are dropped, so any name may now be missing.
                self.context.suppress_all_names = true;
                break;
            }
            self.declare_member(&mut scope, entity, member);
        }
        self.context.model[entity].members = scope.members;
    }

    /// Copies the base's rig and overrides into an entity, and returns the members that it
    /// inherits.
    fn inherit_from_base(&mut self, id: Id<Entity>) -> Members {
        let model = &mut self.context.model;
        let Some(base) = model[id].base else { return Members::default() };
        let base = model[base].clone();
        let entity = &mut model[id];
        entity.rig = base.rig;
        entity.function_overrides = base.function_overrides;
        entity.subaction_overrides = base.subaction_overrides;
        base.members
    }

    /// Declares one member of `entity`, or of one of its actions.
    pub(super) fn declare_member(
        &mut self,
        scope: &mut MemberScope<'a>,
        entity: Id<Entity>,
        member: &'a Member,
    ) {
        match &member.kind {
            MemberKind::Const(binding) => {
                let id = self.add_constant(scope.owner, binding);
                self.declare_value(scope, member, NamedValue::Constant(id));
            }
            MemberKind::Var(binding) => self.declare_field(scope, member, binding, Access::Var),
            MemberKind::Flag(binding) => self.declare_field(scope, member, binding, Access::Flag),
            MemberKind::Setting(name, value) => {
                self.reject_override(member, "remove the word `override`");
                self.declare_name(scope, Namespace::Setting, name);
                if name.text == "rig" {
                    self.resolve_rig(entity, value);
                } else {
                    self.pending.settings.push(PendingSetting { entity, name, value });
                }
            }
            MemberKind::Function(syntax) => self.declare_function(scope, entity, member, syntax),
            MemberKind::Action(syntax) => self.declare_action(scope, entity, member, syntax),
            MemberKind::Subaction(syntax) => self.declare_subaction(scope, entity, member, syntax),
            MemberKind::Hook(syntax) => self.declare_hook(scope, member, syntax),
            MemberKind::Test(title, body) => {
                let hint = "a test is never inherited, so remove the word `override`";
                self.reject_override(member, hint);
                self.declare_name(scope, Namespace::Test, title);
                self.add_routine(Routine::new(title, scope.owner, RoutineKind::Test), body);
            }
            MemberKind::TestFunction(syntax) => self.declare_test_function(scope, member, syntax),
            // Only an action has blocks, and `declare_action` handles them.
            MemberKind::Block(..) => {}
        }
    }

    /// Records that a scope declares a name. Reports an error and returns false if it already has.
    pub(super) fn declare_name(
        &mut self,
        scope: &mut MemberScope<'a>,
        namespace: Namespace,
        name: &'a Name,
    ) -> bool {
        let Some(previous) = scope.declared.insert((namespace, &name.text), name.span) else {
            return true;
        };
        let mut error = duplicate_error(&with_article(namespace.noun()), name, previous);
        // The usual hint suggests another name, but the engine chooses the names of hooks.
        if namespace == Namespace::Hook {
            error = error.hint("join the two blocks into one");
        }
        self.context.report(error);
        false
    }

    /// Adds a field to the model. Its type is unknown until the checker fills it in.
    pub(super) fn add_field(&mut self, owner: Owner, name: &Name, access: Access) -> Id<Field> {
        self.context.model.add(Field {
            name: name.text.clone(),
            span: Some(name.span),
            owner,
            access,
            ty: Ty::Unknown,
        })
    }

    fn declare_field(
        &mut self,
        scope: &mut MemberScope<'a>,
        member: &'a Member,
        binding: &'a ast::Binding,
        access: Access,
    ) {
        let id = self.add_field(scope.owner, &binding.name, access);
        self.pending.fields.push((id, binding));
        self.declare_value(scope, member, NamedValue::Field(id));
    }

    /// Puts a field or a constant in scope, and warns if it shadows an inherited one.
    fn declare_value(
        &mut self,
        scope: &mut MemberScope<'a>,
        member: &'a Member,
        value: NamedValue,
    ) {
        let name = member.name();
        let setting_hint =
            format!("to give it another starting value, write just `{} = …`", name.text);
        self.reject_override(member, &setting_hint);
        let shadowed = scope.members.values.insert(name.text.clone(), value);
        // A duplicate or an `override` has just been reported as an error, and needs no warning
        // too.
        if !self.declare_name(scope, Namespace::Value, name) || member.override_span.is_some() {
            return;
        }
        let Some(shadowed) = shadowed else { return };
        // The engine's fields have no span. `lint` warns about shadowing those.
        let Some(shadowed_span) = self.context.model.value_span(shadowed) else { return };
        let can_be_set = matches!(shadowed, NamedValue::Field(_)) && scope.owner.action.is_none();
        let hint = if can_be_set { &setting_hint } else { "give it another name" };
        self.warn_of_shadowing(name, shadowed_span, hint);
    }

    fn declare_function(
        &mut self,
        scope: &mut MemberScope<'a>,
        entity: Id<Entity>,
        member: &'a Member,
        syntax: &'a ast::Function,
    ) {
        let overridden = self.resolve_override(scope, member);
        let id = self.add_function(scope.owner, syntax, overridden);
        let model = &mut self.context.model;
        // An `override` with nothing to override has been reported, so its `super()` is not.
        let routine = model[id].routine;
        model[routine].allows_super = member.override_span.is_some();
        if overridden.is_some() {
            let original = model[id].original;
            model[entity].function_overrides.insert(original, id);
        }
        scope.members.functions.insert(syntax.name.text.clone(), id);
    }

    fn declare_test_function(
        &mut self,
        scope: &mut MemberScope<'a>,
        member: &'a Member,
        syntax: &'a ast::Function,
    ) {
        self.reject_override(member, "remove the word `override`");
        self.declare_name(scope, Namespace::TestFunction, &syntax.name);
        let id = self.add_function(scope.owner, syntax, None);
        let routine = self.context.model[id].routine;
        self.context.model[routine].is_test_only = true;
        scope.members.test_functions.insert(syntax.name.text.clone(), id);
    }

    /// Declares an `on` handler for a hook, which is an event that the engine raises. One for an
    /// unknown hook is kept, so that its body is still checked.
    fn declare_hook(
        &mut self,
        scope: &mut MemberScope<'a>,
        member: &'a Member,
        syntax: &'a ast::Hook,
    ) {
        let name = &syntax.name;
        let hook = Hook::from_name(&name.text);
        self.context.offer_completions(&name.text, |_| Hook::ALL.map(Definition::Hook).into());
        self.context.record_name_ref(name.span, hook.map(Definition::Hook));
        let overridden = if hook.is_some() {
            self.resolve_override(scope, member)
        } else {
            self.context.report(unknown_hook_error(name));
            None
        };
        let routine = self.context.model.add(Routine {
            allows_super: member.override_span.is_some(),
            overridden,
            ..Routine::new(name, scope.owner, RoutineKind::Hook(hook))
        });
        let body = PendingBody { routine, hook_details: &syntax.details, block: &syntax.body };
        self.pending.bodies.push(body);
        scope.members.hooks.insert(name.text.clone(), routine);
    }

    /// Resolves the setting `rig = Name`. If there is no such rig, the entity gets a placeholder
    /// that accepts any bone or animation, so that there are no further errors.
    fn resolve_rig(&mut self, entity: Id<Entity>, value: &ast::Expr) {
        let name = match &value.kind {
            ExprKind::Name(name) => name.clone(),
            _ => self.context.model.sources.text(value.span).to_owned(),
        };
        if let Some(rig) = self.context.find_rig(&name, value.span) {
            self.context.model[entity].rig = Some(rig);
            return;
        }
        let placeholder = self.context.model.add(Rig::unknown(value.span));
        self.context.model[entity].rig = Some(placeholder);
        if matches!(value.kind, ExprKind::Broken)
            || self.context.suppresses_unknown_name(&name, None)
        {
            return;
        }
        let candidates = self.context.model.top_level_names(|top| &top.rigs);
        let message = format!("there is no rig `{name}`");
        let error = Diagnostic::new(Code::UnknownAsset, value.span, message)
            .label("not found")
            .maybe_hint(suggest_choices(&name, candidates));
        self.context.report(error);
    }
}

fn unknown_hook_error(name: &Name) -> Diagnostic {
    Diagnostic::new(Code::UnknownName, name.span, format!("there is no hook `{}`", name.text))
        .label("not found")
        .maybe_hint(suggest_choices(&name.text, Hook::ALL.map(Hook::name)))
}
