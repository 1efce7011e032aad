//! Declaring every name, so that files and declarations can come in any order.
//!
//! Nothing inside a declaration is looked at here. That is left as [`Work`] for the checker.

mod members;
mod order;

use std::collections::BTreeMap;

use crate::context::Context;
use crate::diagnostic::wording::did_you_mean;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::*;
use crate::source::Span;
use crate::syntax::ast::{self, Item, Name};
use crate::{limits, rig};

pub(crate) use order::sort_bases_first;

/// The declarations that are still to be checked, each with its source.
#[derive(Default)]
pub(crate) struct Work<'a> {
    pub(crate) constants: BTreeMap<Id<Constant>, &'a ast::Binding>,
    pub(crate) fields: Vec<(Id<Field>, &'a ast::Binding)>,
    /// `weight = 104`, and `start = Idle`.
    pub(crate) settings: Vec<(Id<Entity>, &'a Name, &'a ast::Expr)>,
    pub(crate) functions: Vec<(Id<Function>, &'a ast::Function)>,
    pub(crate) actions: Vec<(Id<Action>, &'a ast::Action)>,
    pub(crate) subactions: Vec<(Id<Subaction>, &'a ast::Subaction)>,
    /// With the details that a hook asks for.
    pub(crate) bodies: Vec<(Id<Routine>, &'a [Name], &'a ast::Block)>,
}

struct Resolver<'c, 'a> {
    context: &'c mut Context,
    work: Work<'a>,
}

pub(crate) fn declare<'a>(context: &mut Context, files: &'a [ast::File]) -> Work<'a> {
    let mut resolver = Resolver { context, work: Work::default() };
    let (mut entities, mut extensions) = (Vec::new(), Vec::new());
    let [mut rigs, mut rig_extensions, mut particles] = <[Vec<_>; 3]>::default();
    for item in files.iter().flat_map(|file| &file.items) {
        match item {
            Item::Entity(entity) => entities.push(entity),
            Item::ExtendEntity(extension) => extensions.push(extension),
            Item::Rig(rig) => rigs.push(rig),
            Item::ExtendRig(extension) => rig_extensions.push(extension),
            Item::Particle(particle) => particles.push(particle),
            Item::Enum { name, members } => resolver.enumeration(name, members),
            Item::Const(binding) => {
                let id = resolver.constant(Owner::default(), binding);
                let first =
                    resolver.context.model.own.constants.insert(binding.name.text.clone(), id);
                resolver
                    .duplicate("a constant", &binding.name, first, |model, id| model[id].name.span);
            }
            Item::Function(function) => {
                let id = resolver.function(Owner::default(), function, None);
                let first =
                    resolver.context.model.own.functions.insert(function.name.text.clone(), id);
                resolver.duplicate("a function", &function.name, first, |model, id| {
                    model[id].name.span
                });
            }
        }
    }
    rig::declare_rigs(resolver.context, &rigs, &rig_extensions);
    rig::declare_particles(resolver.context, &particles);
    resolver.entities(&entities, &extensions);
    resolver.work
}

impl<'a> Resolver<'_, 'a> {
    fn duplicate<T>(
        &mut self,
        what: &str,
        name: &Name,
        first: Option<T>,
        span: fn(&Model, T) -> Span,
    ) {
        if let Some(first) = first.map(|first| span(&self.context.model, first)) {
            let (first, again) = (first.min(name.span), first.max(name.span));
            let error = Diagnostic::duplicate(what, &name.text, again, first);
            // A hook's name is not the author's to choose.
            self.context.report(if what.contains("hook") {
                error.hint("join the two blocks into one")
            } else {
                error
            });
        }
    }

    fn add_type(&mut self, name: &Name, ty: NamedType) {
        let first = self.context.model.own.types.insert(name.text.clone(), ty);
        let what = if matches!(first, Some(NamedType::Enum(_))) { "an enum" } else { "an entity" };
        self.duplicate(what, name, first, |model, ty| model.type_name(ty).span);
    }

    fn enumeration(&mut self, name: &Name, members: &[Name]) {
        let mut seen = NameMap::new();
        for member in members {
            let first = seen.insert(member.text.clone(), member.span);
            self.duplicate("a member", member, first, |_, span| span);
        }
        let id = self.context.model.add(Enum { name: name.clone(), members: seen });
        self.add_type(name, NamedType::Enum(id));
    }

    fn constant(&mut self, owner: Owner, binding: &'a ast::Binding) -> Id<Constant> {
        let name = binding.name.clone();
        let id =
            self.context.model.add(Constant { name, owner, ty: Ty::Unknown, value: Vec::new() });
        self.work.constants.insert(id, binding);
        id
    }

    fn function(
        &mut self,
        owner: Owner,
        source: &'a ast::Function,
        replaces: Option<Id<Function>>,
    ) -> Id<Function> {
        let model = &mut self.context.model;
        let id = model.next_id();
        let routine = model.add(Routine {
            allows_super: replaces.is_some(),
            overridden: replaces.map(|old| model[old].routine),
            ..Routine::new(&source.name, owner, RoutineKind::Function(id))
        });
        let original = replaces.map_or(id, |old| model[old].original);
        self.work.functions.push((id, source));
        self.work.bodies.push((routine, &[], &source.body));
        model.add(Function {
            name: source.name.clone(),
            overridden: replaces,
            original,
            signature: None,
            routine,
        })
    }

    fn entities(&mut self, sources: &[&'a ast::Entity], extensions: &[&'a ast::Entity]) {
        let named = sources
            .iter()
            .map(|source| (&source.name, source.base.as_ref().and_then(Option::as_ref)));
        let mut declared: Vec<(Id<Entity>, Vec<_>)> = Vec::new();
        for (index, circular) in sort_bases_first(self.context, named.collect(), "entities") {
            let source = sources[index];
            // The second is read as an `extend`, which is likely what was meant.
            let model = &self.context.model;
            if let Some((first, members)) =
                declared.iter_mut().find(|(id, _)| model[*id].name.text == source.name.text)
            {
                let (name, first) = (&source.name, model[*first].name.span);
                let error = Diagnostic::duplicate("an entity", &name.text, name.span, first);
                members.extend(&source.members);
                self.context
                    .report(error.hint(format!("to continue it, write `extend {}`", name.text)));
                continue;
            }
            let base = source.base.as_ref().and_then(Option::as_ref);
            let found = base.filter(|_| !circular).and_then(|base| self.base(base, sources));
            let lost = source.base.is_none() || base.is_some() && found.is_none();
            let id = self.context.model.add(Entity {
                name: source.name.clone(),
                base: found,
                has_unresolved_base: lost
                    || found.is_some_and(|base| self.context.model[base].has_unresolved_base),
                rig: None,
                start_action: None,
                members: Members::default(),
                initial_values: Vec::new(),
                function_overrides: BTreeMap::new(),
                subaction_overrides: BTreeMap::new(),
            });
            self.add_type(&source.name, NamedType::Entity(id));
            declared.push((id, source.members.iter().collect::<Vec<_>>()));
        }
        self.context.suppress_all_names |= sources.len() > limits::ENTITIES;

        for extension in extensions {
            let target = self.extended(extension);
            match declared.iter_mut().find(|(id, _)| Some(*id) == target) {
                Some((_, members)) => members.extend(&extension.members),
                None => self
                    .context
                    .suppressed_names
                    .extend(extension.members.iter().map(|m| m.name().text.clone())),
            }
        }
        for (id, members) in declared {
            self.members(id, &members);
        }
    }

    fn base(&mut self, name: &Name, all: &[&ast::Entity]) -> Option<Id<Entity>> {
        if let Some(NamedType::Entity(base)) = self.context.find_type(name) {
            return Some(base);
        }
        let model = &self.context.model;
        let known = model.library.types.keys().chain(all.iter().map(|entity| &entity.name.text));
        let hint = did_you_mean(&name.text, known.map(String::as_str));
        let error = unknown_entity(name)
            .hint("a fighter is built on `Fighter`, and a shot on `Projectile`");
        if !self.context.suppresses_unknown_name(&name.text, None) {
            self.context.report(error.maybe_hint(hint));
        }
        None
    }

    fn extended(&mut self, extension: &ast::Entity) -> Option<Id<Entity>> {
        let found = self.context.find_type(&extension.name);
        let (model, name) = (&self.context.model, &extension.name);
        if let Some(Some(base)) = &extension.base {
            let error = Diagnostic::new(Code::Misplaced, base.span, "`extend` cannot name a base");
            self.context
                .diagnostics
                .push(error.hint(format!("name it once, in `entity {}`", name.text)));
        }
        let error = match found {
            Some(NamedType::Entity(id)) if model.is_in_moveset(model[id].name.span) => return Some(id),
            _ if self.context.suppresses_unknown_name(&name.text, None) => return None,
            Some(NamedType::Entity(_)) => {
                let message = format!("`{}` belongs to the library, which all movesets share", name.text);
                Diagnostic::new(Code::CannotExtend, name.span, message)
                    .hint(format!("build on it instead: `entity Mine: {} {{ … }}`", name.text))
            }
            _ => unknown_entity(name)
                .hint("`extend` continues an entity from another file; give the whole folder, not one file")
                .maybe_hint(did_you_mean(&name.text, model.own.types.keys().map(String::as_str))),
        };
        self.context.report(error);
        None
    }
}

pub(crate) fn unknown_entity(name: &Name) -> Diagnostic {
    Diagnostic::new(Code::UnknownName, name.span, format!("there is no entity `{}`", name.text))
        .label("not found")
}
