//! Laying an entity's members over those that it inherits, and an action's over what it overrides.

use std::collections::BTreeMap;

use passframe_runtime::builtins::{Access, Hook};

use super::Resolver;
use crate::diagnostic::wording::{did_you_mean, suggest_choices, with_article};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::*;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Member, MemberKind, Name};

/// An entity or an action whose members are being declared.
struct Layer<'a> {
    owner: Owner,
    visible: Members,
    /// What it has declared itself, by sort and name.
    written: BTreeMap<(&'static str, &'a str), Span>,
}

/// What may be overridden: a sort of member, and where those of that sort are.
struct Sort<T>(
    &'static str,
    fn(&Members) -> &NameMap<Id<T>>,
    fn(&T) -> &Name,
    fn(Id<T>) -> Option<Definition>,
);

const FUNCTION: Sort<Function> = Sort(
    "function",
    |m| &m.functions,
    |function| &function.name,
    |id| Some(Definition::Function(id)),
);
const ACTION: Sort<Action> =
    Sort("action", |m| &m.actions, |action| &action.name, |id| Some(Definition::Action(id)));
const SUBACTION: Sort<Subaction> = Sort(
    "subaction",
    |m| &m.subactions,
    |subaction| &subaction.name,
    |id| Some(Definition::Subaction(id)),
);
const HOOK: Sort<Routine> = Sort("hook", |m| &m.hooks, |routine| &routine.name, |_| None);

impl<'a> Resolver<'_, 'a> {
    /// Its base's must have been declared.
    pub(super) fn members(&mut self, id: Id<Entity>, members: &[&'a Member]) {
        let model = &mut self.context.model;
        if let Some(base) = model[id].base {
            let Entity { name, has_unresolved_base: incomplete, .. } = model[id].clone();
            let (start, values, inherited) = (None, Vec::new(), model[base].clone());
            model[id] = Entity {
                name,
                has_unresolved_base: incomplete,
                base: Some(base),
                start_action: start,
                initial_values: values,
                ..inherited
            };
        }
        let visible = std::mem::take(&mut model[id].members);
        let mut layer = Layer { owner: Owner::entity(id), visible, written: BTreeMap::new() };
        for member in members {
            let Members { values, functions, actions, subactions, .. } = &layer.visible;
            if values.len() + functions.len() + actions.len() + subactions.len() > limits::MEMBERS {
                let things = "variables, functions, actions and subactions in one entity";
                self.context.report(Diagnostic::too_many(
                    member.name().span,
                    limits::MEMBERS,
                    things,
                ));
                self.context.suppress_all_names = true;
                break;
            }
            self.member(&mut layer, id, member);
        }
        self.context.model[id].members = layer.visible;
    }

    fn member(&mut self, layer: &mut Layer<'a>, entity: Id<Entity>, member: &'a Member) {
        let name = member.name();
        let key = name.text.clone();
        match &member.kind {
            MemberKind::Const(binding) => {
                let id = self.constant(layer.owner, binding);
                self.value(layer, member, NamedValue::Constant(id));
            }
            MemberKind::Var(binding) | MemberKind::Flag(binding) => {
                let flag = matches!(member.kind, MemberKind::Flag(_));
                let id =
                    self.field(layer.owner, name, if flag { Access::Flag } else { Access::Var });
                self.work.fields.push((id, binding));
                self.value(layer, member, NamedValue::Field(id));
            }
            MemberKind::Setting(name, value) => {
                self.refuse_override(member, "remove the word `override`");
                self.is_new(layer, "value for", name);
                match &name.text[..] {
                    "rig" => self.wear(entity, value),
                    _ => self.work.settings.push((entity, name, value)),
                }
            }
            MemberKind::Function(source) => {
                let replaces = self.replaced(layer, member, FUNCTION);
                let id = self.function(layer.owner, source, replaces);
                let model = &mut self.context.model;
                let (original, routine) = (model[id].original, model[id].routine);
                model[routine].allows_super = member.override_span.is_some();
                model[entity].function_overrides.extend(replaces.map(|_| (original, id)));
                layer.visible.functions.insert(key, id);
            }
            MemberKind::Action(source) => {
                let replaces = self.replaced(layer, member, ACTION);
                let id = self.action(entity, source, member.override_span.is_some(), replaces);
                layer.visible.actions.insert(key, id);
            }
            MemberKind::Subaction(source) => {
                let replaces = self.replaced(layer, member, SUBACTION);
                let id = self.subaction(entity, source, member.override_span.is_some(), replaces);
                layer.visible.subactions.insert(key, id);
            }
            MemberKind::Hook(source) => self.hook(layer, member, source),
            MemberKind::Test(title, body) => {
                self.refuse_override(
                    member,
                    "a test is never inherited, so remove the word `override`",
                );
                self.is_new(layer, "test", title);
                let id =
                    self.context.model.add(Routine::new(title, layer.owner, RoutineKind::Test));
                self.work.bodies.push((id, &[], body));
            }
            MemberKind::TestFunction(source) => {
                self.refuse_override(member, "remove the word `override`");
                self.is_new(layer, "`test fn`", name);
                let id = self.function(layer.owner, source, None);
                let routine = self.context.model[id].routine;
                self.context.model[routine].is_test_only = true;
                layer.visible.test_functions.insert(key, id);
            }
            MemberKind::Block(..) => {}
        }
    }

    fn is_new(&mut self, layer: &mut Layer<'a>, sort: &'static str, name: &'a Name) -> bool {
        let first = layer.written.insert((sort, &name.text), name.span);
        self.duplicate(&with_article(sort), name, first, |_, span| span);
        first.is_none()
    }

    fn refuse_override(&mut self, member: &Member, hint: &str) {
        if let Some(span) = member.override_span {
            let message = "only a function, a hook, an action or a subaction says `override`";
            self.context.report(Diagnostic::new(Code::Misplaced, span, message).hint(hint));
        }
    }

    fn field(&mut self, owner: Owner, name: &Name, access: Access) -> Id<Field> {
        let (name, span) = (name.text.clone(), Some(name.span));
        self.context.model.add(Field { name, span, owner, access, ty: Ty::Unknown })
    }

    fn value(&mut self, layer: &mut Layer<'a>, member: &'a Member, value: NamedValue) {
        let name = member.name();
        let instead = format!("to give it another starting value, write just `{} = …`", name.text);
        self.refuse_override(member, &instead);
        let hidden = layer.visible.values.insert(name.text.clone(), value);
        if !self.is_new(layer, "variable or constant", name) || member.override_span.is_some() {
            return;
        }
        // The lint for hidden names warns of one that hides the engine's.
        let Some(theirs) = hidden.and_then(|hidden| self.context.model.value_span(hidden)) else {
            return;
        };
        let warning = hides(name).secondary_label(theirs, "the inherited one");
        let settable =
            !matches!(hidden, Some(NamedValue::Constant(_))) && layer.owner.action.is_none();
        self.context.report(warning.hint(if settable { &instead } else { "give it another name" }));
    }

    /// What a member overrides. It also warns of one that hides an inherited member instead.
    fn replaced<T: Row>(
        &mut self,
        layer: &mut Layer<'a>,
        member: &'a Member,
        sort: Sort<T>,
    ) -> Option<Id<T>> {
        let (name, Sort(sort, table, name_of, target)) = (member.name(), sort);
        if member.override_span.is_some() {
            self.context.offer_completions(&name.text, |_| {
                table(&layer.visible).values().copied().filter_map(target).collect()
            });
        }
        let inherited = table(&layer.visible).get(&name.text).copied();
        if !self.is_new(layer, sort, name) {
            return None;
        }
        match (member.override_span, inherited) {
            (Some(_), None)
                if !self.context.suppresses_unknown_name(&name.text, layer.owner.entity) =>
            {
                let error = nothing_to_override(name, sort, &layer.visible);
                let known = table(&layer.visible).keys().map(String::as_str);
                self.context.report(error.maybe_hint(did_you_mean(&name.text, known)));
            }
            // Hooks add up, so one never hides another.
            (None, Some(hidden)) if sort != HOOK.0 => {
                let warning = hides(name).secondary_label(
                    name_of(&self.context.model[hidden]).span,
                    "the inherited one",
                );
                self.context.report(warning.hint(format!(
                    "inherited code goes on using its own; to replace that, write `override` before this {sort}"
                )));
            }
            _ => {}
        }
        member.override_span.and(inherited)
    }

    /// `rig = Name`
    fn wear(&mut self, entity: Id<Entity>, value: &ast::Expr) {
        let name = &match &value.kind {
            ExprKind::Name(name) => name.clone(),
            _ => self.context.model.sources.text(value.span).to_owned(),
        };
        let found = self.context.find_rig(name, value.span);
        let model = &mut self.context.model;
        let error =
            Diagnostic::new(Code::UnknownAsset, value.span, format!("there is no rig `{name}`"))
                .label("not found")
                .maybe_hint(suggest_choices(name, model.top_level_names(|top| &top.rigs)));
        let excused =
            matches!(value.kind, ExprKind::Broken) || self.context.suppressed_names.contains(name);
        model[entity].rig =
            Some(found.unwrap_or_else(|| model.add(crate::rig::Rig::unknown(value.span))));
        if found.is_none() && !excused && !self.context.suppress_all_names {
            self.context.report(error);
        }
    }

    fn hook(&mut self, layer: &mut Layer<'a>, member: &'a Member, source: &'a ast::Hook) {
        let (name, hook) = (&source.name, Hook::from_name(&source.name.text));
        self.context.offer_completions(&name.text, |_| Hook::ALL.map(Definition::Hook).into());
        self.context.record_mention(name.span, hook.map(Definition::Hook));
        if hook.is_none() {
            let error = Diagnostic::new(
                Code::UnknownName,
                name.span,
                format!("there is no hook `{}`", name.text),
            );
            self.context.report(
                error
                    .label("not found")
                    .maybe_hint(suggest_choices(&name.text, Hook::ALL.map(Hook::name))),
            );
        }
        let id = Routine {
            allows_super: member.override_span.is_some(),
            overridden: hook.and_then(|_| self.replaced(layer, member, HOOK)),
            ..Routine::new(name, layer.owner, RoutineKind::Hook(hook))
        };
        let id = self.context.model.add(id);
        self.work.bodies.push((id, &source.details, &source.body));
        layer.visible.hooks.insert(name.text.clone(), id);
    }

    fn action(
        &mut self,
        entity: Id<Entity>,
        source: &'a ast::Action,
        overrides: bool,
        replaces: Option<Id<Action>>,
    ) -> Id<Action> {
        let model = &self.context.model;
        let id = model.next_id();
        let original = replaces.map_or(id, |old| model[old].original);
        let mut layer = Layer {
            owner: Owner { entity: Some(entity), action: Some(id) },
            visible: replaces.map(|old| model[old].members.clone()).unwrap_or_default(),
            written: BTreeMap::new(),
        };

        let mut parameters = Vec::new();
        for ast::Parameter { name, .. } in
            source.parameters.iter().flatten().filter(|_| replaces.is_none())
        {
            let field = self.field(layer.owner, name, Access::Var);
            layer.written.insert(("variable or constant", &name.text), name.span);
            layer.visible.values.insert(name.text.clone(), NamedValue::Field(field));
            parameters.push(field);
        }
        for member in &source.members {
            match &member.kind {
                MemberKind::Block(name, body) => {
                    self.refuse_override(member, "the action's own `override` covers its blocks");
                    self.block(&mut layer, name, body, overrides);
                }
                _ => self.member(&mut layer, entity, member),
            }
        }

        self.work.actions.push((id, source));
        let (name, visible) = (source.name.clone(), layer.visible);
        self.context.model.add(Action {
            name,
            entity,
            overridden: replaces,
            original,
            signature: None,
            parameters,
            members: visible,
        })
    }

    fn block(
        &mut self,
        layer: &mut Layer<'a>,
        name: &'a Name,
        body: &'a ast::Block,
        overrides: bool,
    ) {
        const BLOCKS: [(&str, RoutineKind); 3] = [
            ("enter", RoutineKind::Enter),
            ("step", RoutineKind::Step),
            ("exit", RoutineKind::Exit),
        ];
        self.context.offer_completions(&name.text, |_| {
            ["enter", "step", "tree", "exit", "on", "var"].map(Definition::Keyword).into()
        });
        let Some((_, role)) = BLOCKS.into_iter().find(|block| block.0 == name.text) else {
            let message = format!("an action has no block `{}`", name.text);
            let error = Diagnostic::new(Code::UnknownName, name.span, message)
                .hint("its blocks are `enter`, `step`, `tree` and `exit`; lists with timers go in a `subaction`")
                .maybe_hint(did_you_mean(&name.text, BLOCKS.map(|block| block.0).into_iter().chain(["tree"])))
                .maybe_hint(Hook::from_name(&name.text).map(|_| format!("for the hook, write `on {}`", name.text)));
            return self.context.report(error);
        };
        self.is_new(layer, "block", name);
        let replaces = layer.visible.blocks.insert(name.text.clone(), self.context.model.next_id());
        let id = self.context.model.add(Routine {
            allows_super: overrides,
            overridden: replaces,
            ..Routine::new(name, layer.owner, role)
        });
        self.work.bodies.push((id, &[], body));
    }

    fn subaction(
        &mut self,
        entity: Id<Entity>,
        source: &'a ast::Subaction,
        overrides: bool,
        replaces: Option<Id<Subaction>>,
    ) -> Id<Subaction> {
        let inherits = overrides || source.header.as_ref().is_none_or(|header| header.0.is_some());
        let (mut lists, mut seen) = (Vec::new(), NameMap::new());
        for (name, body) in &source.lists {
            self.duplicate("a list", name, seen.insert(name.text.clone(), name.span), |_, span| {
                span
            });
            let list = Routine {
                allows_super: inherits,
                ..Routine::new(name, Owner::entity(entity), RoutineKind::List)
            };
            let list = self.context.model.add(list);
            self.work.bodies.push((list, &[], body));
            lists.push(list);
        }
        if let Some((extra, _)) = source.lists.get(limits::LISTS) {
            self.context.report(Diagnostic::too_many(
                extra.span,
                limits::LISTS,
                "lists in one subaction",
            ));
        }

        let model = &mut self.context.model;
        let id = model.next_id();
        let original = replaces.map_or(id, |old| model[old].original);
        model[entity].subaction_overrides.extend(replaces.map(|_| (original, id)));
        self.work.subactions.push((id, source));
        let (name, variant_of, timing, animation) = (source.name.clone(), None, None, None);
        model.add(Subaction {
            name,
            entity,
            is_override: overrides,
            overridden: replaces,
            original,
            variant_of,
            timing,
            animation,
            lists,
        })
    }
}

fn hides(name: &Name) -> Diagnostic {
    Diagnostic::new(
        Code::HidesName,
        name.span,
        format!("this `{}` hides an inherited one", name.text),
    )
    .label("a new one, apart from the inherited one")
}

fn nothing_to_override(name: &Name, sort: &str, inherited: &Members) -> Diagnostic {
    let hint = match sort {
        "action" if inherited.subactions.contains_key(&name.text) => {
            "it is a subaction: write `override subaction`"
        }
        "subaction" if inherited.actions.contains_key(&name.text) => {
            "it is an action: write `override action`"
        }
        _ => "to declare a new one, remove `override`",
    };
    let message = format!("there is no inherited {sort} `{}` to override", name.text);
    Diagnostic::new(Code::NothingToOverride, name.span, message).label("not inherited").hint(hint)
}
