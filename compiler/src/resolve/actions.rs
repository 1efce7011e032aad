//! Declares actions with their parameters and blocks, and subactions with their lists.
//!
//! An action is a state of its entity's state machine. A subaction is a timeline of frames, and its
//! lists are the scripts that run along it.

use passframe_runtime::builtins::{Access, Hook};

use super::members::{MemberScope, Namespace};
use super::{Resolver, duplicate_error};
use crate::diagnostic::wording::did_you_mean;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::{
    Action, Definition, Entity, Field, Id, NameMap, NamedValue, Owner, Routine, RoutineKind,
    Subaction,
};
use crate::syntax::ast::{self, Member, MemberKind, Name};

/// The words that an editor offers at the start of a line in an action.
const ACTION_KEYWORDS: [&str; 6] = ["enter", "step", "tree", "exit", "on", "var"];

impl<'a> Resolver<'_, 'a> {
    /// Declares an action and its members. An override starts with those of what it overrides.
    pub(super) fn declare_action(
        &mut self,
        entity_scope: &mut MemberScope<'a>,
        entity: Id<Entity>,
        member: &'a Member,
        syntax: &'a ast::Action,
    ) {
        let overridden = self.resolve_override::<Action>(entity_scope, member);
        let model = &self.context.model;
        // The action is added last. Its id stays free until then, as no member can be an action.
        let id = model.next_id();
        let original = overridden.map_or(id, |overridden| model[overridden].original);
        let inherited = overridden.map(|overridden| model[overridden].members.clone());
        let owner = Owner { entity: Some(entity), action: Some(id) };
        let mut scope = MemberScope::new(owner, inherited.unwrap_or_default());

        // An override declares no parameters, and uses the fields of the original's.
        let parameters = match (&syntax.parameters, overridden) {
            (Some(parameters), None) => self.declare_parameters(&mut scope, parameters),
            _ => Vec::new(),
        };
        for inner in &syntax.members {
            if let MemberKind::Block(name, body) = &inner.kind {
                self.reject_override(inner, "the action's own `override` covers its blocks");
                self.declare_block(&mut scope, member, name, body);
            } else {
                self.declare_member(&mut scope, entity, inner);
            }
        }

        self.pending.actions.push((id, syntax));
        self.context.model.add(Action {
            name: syntax.name.clone(),
            entity,
            overridden,
            original,
            signature: None,
            parameters,
            members: scope.members,
        });
        entity_scope.members.actions.insert(syntax.name.text.clone(), id);
    }

    /// Declares a field for each of an action's parameters. The checker reports a repeated
    /// parameter, as it does for a function.
    fn declare_parameters(
        &mut self,
        scope: &mut MemberScope<'a>,
        parameters: &'a [ast::Parameter],
    ) -> Vec<Id<Field>> {
        let mut fields = Vec::new();
        for ast::Parameter { name, .. } in parameters {
            let field = self.add_field(scope.owner, name, Access::Var);
            scope.declared.insert((Namespace::Value, &name.text), name.span);
            scope.members.values.insert(name.text.clone(), NamedValue::Field(field));
            fields.push(field);
        }
        fields
    }

    /// Declares the `enter`, `step` or `exit` block of `action`. A `tree` has already been
    /// rewritten into a `step`.
    fn declare_block(
        &mut self,
        scope: &mut MemberScope<'a>,
        action: &Member,
        name: &'a Name,
        body: &'a ast::Block,
    ) {
        self.context
            .offer_completions(&name.text, |_| ACTION_KEYWORDS.map(Definition::Keyword).into());
        let kind = match name.text.as_str() {
            "enter" => RoutineKind::Enter,
            "step" => RoutineKind::Step,
            "exit" => RoutineKind::Exit,
            _ => {
                self.context.report(unknown_block_error(name));
                return;
            }
        };
        self.declare_name(scope, Namespace::Block, name);
        let routine = Routine {
            allows_super: action.override_span.is_some(),
            overridden: scope.members.blocks.get(&name.text).copied(),
            ..Routine::new(name, scope.owner, kind)
        };
        let id = self.add_routine(routine, body);
        scope.members.blocks.insert(name.text.clone(), id);
    }

    /// Declares a subaction and its lists. The checker fills in its parent and its settings.
    pub(super) fn declare_subaction(
        &mut self,
        scope: &mut MemberScope<'a>,
        entity: Id<Entity>,
        member: &'a Member,
        syntax: &'a ast::Subaction,
    ) {
        let overridden = self.resolve_override::<Subaction>(scope, member);
        let lists = self.declare_lists(entity, member, syntax);

        let model = &mut self.context.model;
        let id = model.next_id();
        let original = overridden.map_or(id, |overridden| model[overridden].original);
        if overridden.is_some() {
            model[entity].subaction_overrides.insert(original, id);
        }
        model.add(Subaction {
            name: syntax.name.clone(),
            entity,
            is_override: member.override_span.is_some(),
            overridden,
            original,
            variant_of: None,
            timing: None,
            animation: None,
            fallback: None,
            lists,
        });
        self.pending.subactions.push((id, syntax));
        scope.members.subactions.insert(syntax.name.text.clone(), id);
    }

    fn declare_lists(
        &mut self,
        entity: Id<Entity>,
        member: &Member,
        syntax: &'a ast::Subaction,
    ) -> Vec<Id<Routine>> {
        // A header that failed to parse may have named a parent.
        let may_be_variant = syntax.header.as_ref().is_none_or(|(parent, _)| parent.is_some());
        let allows_super = member.override_span.is_some() || may_be_variant;
        let mut lists = Vec::new();
        let mut declared = NameMap::new();
        for (name, body) in &syntax.lists {
            if let Some(previous) = declared.insert(name.text.clone(), name.span) {
                self.context.report(duplicate_error("a list", name, previous));
            }
            let list = Routine::new(name, Owner::entity(entity), RoutineKind::List);
            lists.push(self.add_routine(Routine { allows_super, ..list }, body));
        }
        if let Some((excess, _)) = syntax.lists.get(limits::LISTS) {
            let error = Diagnostic::too_many(excess.span, limits::LISTS, "lists in one subaction");
            self.context.report(error);
        }
        lists
    }
}

fn unknown_block_error(name: &Name) -> Diagnostic {
    let message = format!("an action has no block `{}`", name.text);
    let error = Diagnostic::new(Code::UnknownName, name.span, message);
    if Hook::from_name(&name.text).is_some() {
        return error.hint(format!("for the hook, write `on {}`", name.text));
    }
    let hint =
        "its blocks are `enter`, `step`, `tree` and `exit`; lists with timers go in a `subaction`";
    error.hint(hint).maybe_hint(did_you_mean(&name.text, ["enter", "step", "exit", "tree"]))
}
