//! Matches each `override` with the inherited member that it replaces, and warns about members that
//! shadow an inherited one instead.

use super::Resolver;
use super::members::{MemberScope, Namespace};
use crate::diagnostic::wording::did_you_mean;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Action, Definition, Function, Id, Members, NameMap, Routine, Row, Subaction};
use crate::source::Span;
use crate::syntax::ast::{Member, Name};

/// A kind of member that can be declared with `override`.
pub(super) trait Overridable: Row {
    const NAMESPACE: Namespace;

    /// Selects the members of this kind from a symbol table.
    fn select(members: &Members) -> &NameMap<Id<Self>>;

    fn name(&self) -> &Name;

    /// Returns what an editor offers for an inherited member, when completing after `override`.
    fn completion(id: Id<Self>) -> Option<Definition>;
}

impl Overridable for Function {
    const NAMESPACE: Namespace = Namespace::Function;

    fn select(members: &Members) -> &NameMap<Id<Self>> {
        &members.functions
    }

    fn name(&self) -> &Name {
        &self.name
    }

    fn completion(id: Id<Self>) -> Option<Definition> {
        Some(Definition::Function(id))
    }
}

impl Overridable for Action {
    const NAMESPACE: Namespace = Namespace::Action;

    fn select(members: &Members) -> &NameMap<Id<Self>> {
        &members.actions
    }

    fn name(&self) -> &Name {
        &self.name
    }

    fn completion(id: Id<Self>) -> Option<Definition> {
        Some(Definition::Action(id))
    }
}

impl Overridable for Subaction {
    const NAMESPACE: Namespace = Namespace::Subaction;

    fn select(members: &Members) -> &NameMap<Id<Self>> {
        &members.subactions
    }

    fn name(&self) -> &Name {
        &self.name
    }

    fn completion(id: Id<Self>) -> Option<Definition> {
        Some(Definition::Subaction(id))
    }
}

/// A hook's handler is a bare routine.
impl Overridable for Routine {
    const NAMESPACE: Namespace = Namespace::Hook;

    fn select(members: &Members) -> &NameMap<Id<Self>> {
        &members.hooks
    }

    fn name(&self) -> &Name {
        &self.name
    }

    /// Offers nothing, because `declare_hook` already offers every hook.
    fn completion(_: Id<Self>) -> Option<Definition> {
        None
    }
}

impl<'a> Resolver<'_, 'a> {
    /// Declares a member's name, and returns the inherited member that it overrides. Reports an
    /// `override` with nothing to replace, and a member that lacks `override` and so shadows one.
    pub(super) fn resolve_override<T: Overridable>(
        &mut self,
        scope: &mut MemberScope<'a>,
        member: &'a Member,
    ) -> Option<Id<T>> {
        let name = member.name();
        let is_override = member.override_span.is_some();
        if is_override {
            self.context.offer_completions(&name.text, |_| {
                T::select(&scope.members).values().copied().filter_map(T::completion).collect()
            });
        }
        if !self.declare_name(scope, T::NAMESPACE, name) {
            return None;
        }

        let inherited = T::select(&scope.members).get(&name.text).copied();
        if is_override {
            if inherited.is_none()
                && !self.context.suppresses_unknown_name(&name.text, scope.owner.entity)
            {
                self.context.report(nothing_to_override_error::<T>(name, &scope.members));
            }
            return inherited;
        }
        // Every handler of a hook runs, so one never shadows another.
        if let Some(shadowed) = inherited
            && T::NAMESPACE != Namespace::Hook
        {
            let hint = format!(
                "inherited code goes on using its own; to replace that, write `override` before \
                 this {}",
                T::NAMESPACE.noun()
            );
            self.warn_of_shadowing(name, self.context.model[shadowed].name().span, &hint);
        }
        None
    }

    /// Reports an error if a member that cannot be overridden says `override`.
    pub(super) fn reject_override(&mut self, member: &Member, hint: &str) {
        if let Some(span) = member.override_span {
            let message = "only a function, a hook, an action or a subaction says `override`";
            self.context.report(Diagnostic::new(Code::Misplaced, span, message).hint(hint));
        }
    }

    pub(super) fn warn_of_shadowing(&mut self, name: &Name, inherited: Span, hint: &str) {
        let message = format!("this `{}` hides an inherited one", name.text);
        let warning = Diagnostic::new(Code::HidesName, name.span, message)
            .label("a new one, apart from the inherited one")
            .secondary_label(inherited, "the inherited one")
            .hint(hint);
        self.context.report(warning);
    }
}

fn nothing_to_override_error<T: Overridable>(name: &Name, inherited: &Members) -> Diagnostic {
    let hint = match T::NAMESPACE {
        Namespace::Action if inherited.subactions.contains_key(&name.text) => {
            "it is a subaction: write `override subaction`"
        }
        Namespace::Subaction if inherited.actions.contains_key(&name.text) => {
            "it is an action: write `override action`"
        }
        _ => "to declare a new one, remove `override`",
    };
    let noun = T::NAMESPACE.noun();
    let message = format!("there is no inherited {noun} `{}` to override", name.text);
    let candidates = T::select(inherited).keys().map(String::as_str);
    Diagnostic::new(Code::NothingToOverride, name.span, message)
        .label("not inherited")
        .hint(hint)
        .maybe_hint(did_you_mean(&name.text, candidates))
}
