//! The declaration pass. It enters every name into the model before any is used, so that files and
//! declarations can come in any order.
//!
//! It resolves base entities, rigs and overrides. Types, values and bodies are left for the
//! checker, as [`PendingChecks`].
//!
//! `entities` declares the entities, in the `order` of their inheritance. `members` and `actions`
//! declare what is in them, and `overrides` matches a member with the one that it replaces.

mod actions;
mod entities;
mod members;
mod order;
mod overrides;

use std::collections::BTreeMap;

use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::model::{
    Action, Constant, Entity, Enum, Field, Function, Id, Model, NameMap, NamedType, Owner, Routine,
    RoutineKind, Subaction, Ty,
};
use crate::rig;
use crate::source::Span;
use crate::syntax::ast::{self, Item, Name};

pub(crate) use entities::unknown_entity_error;
pub(crate) use order::sort_bases_first;

/// The declarations that have yet to be type-checked, each with its syntax.
#[derive(Default)]
pub(crate) struct PendingChecks<'a> {
    pub(crate) constants: BTreeMap<Id<Constant>, &'a ast::Binding>,
    pub(crate) fields: Vec<(Id<Field>, &'a ast::Binding)>,
    pub(crate) settings: Vec<PendingSetting<'a>>,
    pub(crate) functions: Vec<(Id<Function>, &'a ast::Function)>,
    pub(crate) actions: Vec<(Id<Action>, &'a ast::Action)>,
    pub(crate) subactions: Vec<(Id<Subaction>, &'a ast::Subaction)>,
    pub(crate) bodies: Vec<PendingBody<'a>>,
}

/// An assignment directly in an entity, such as `weight = 104` or `start = Idle`.
#[derive(Clone, Copy)]
pub(crate) struct PendingSetting<'a> {
    pub(crate) entity: Id<Entity>,
    pub(crate) name: &'a Name,
    pub(crate) value: &'a ast::Expr,
}

/// The statements of a routine, before they are checked.
pub(crate) struct PendingBody<'a> {
    pub(crate) routine: Id<Routine>,
    /// The details that a hook's handler names in its brackets. Other routines have none.
    pub(crate) hook_details: &'a [Name],
    pub(crate) block: &'a ast::Block,
}

/// The state of the declaration pass. `'a` is the lifetime of the syntax trees.
struct Resolver<'c, 'a> {
    context: &'c mut Context,
    pending: PendingChecks<'a>,
}

/// Adds every declaration in `files` to the model, and returns what is left to check.
pub(crate) fn declare<'a>(context: &mut Context, files: &'a [ast::File]) -> PendingChecks<'a> {
    let mut resolver = Resolver { context, pending: PendingChecks::default() };
    let mut entities = Vec::new();
    let mut entity_extensions = Vec::new();
    let mut rigs = Vec::new();
    let mut rig_extensions = Vec::new();
    let mut particles = Vec::new();
    for item in files.iter().flat_map(|file| &file.items) {
        match item {
            Item::Import(_) => {}
            Item::Entity(entity) => entities.push(entity),
            Item::ExtendEntity(extension) => entity_extensions.push(extension),
            Item::Rig(rig) => rigs.push(rig),
            Item::ExtendRig(extension) => rig_extensions.push(extension),
            Item::Particle(particle) => particles.push(particle),
            Item::Enum { name, members } => resolver.declare_enum(name, members),
            Item::Const(binding) => resolver.declare_top_level_constant(binding),
            Item::Function(function) => resolver.declare_top_level_function(function),
        }
    }
    drop_replaced_particles(&resolver.context.model, &mut particles);
    // Rigs are declared before entities, which name them.
    rig::declare_rigs(resolver.context, &rigs, &rig_extensions);
    rig::declare_particles(resolver.context, &particles);
    resolver.declare_entities(&entities, &entity_extensions);
    resolver.pending
}

/// Drops each imported particle effect that the moveset replaces with one of the same name.
fn drop_replaced_particles(model: &Model, particles: &mut Vec<&ast::RigNode>) {
    let is_imported = |particle: &ast::RigNode| model.is_imported(particle.first_word.span);
    let name_of = |particle: &ast::RigNode| {
        particle.label.as_ref().map(|label| model.sources.text(label.span).trim_matches('"'))
    };
    let own = particles.iter().filter(|particle| !is_imported(particle));
    let own_names: Vec<_> = own.map(|particle| name_of(particle)).collect();
    particles.retain(|particle| !is_imported(particle) || !own_names.contains(&name_of(particle)));
}

impl<'a> Resolver<'_, 'a> {
    fn declare_enum(&mut self, name: &Name, member_names: &[Name]) {
        let mut members = NameMap::new();
        for member in member_names {
            if let Some(previous) = members.insert(member.text.clone(), member.span) {
                self.context.report(duplicate_error("a member", member, previous));
            }
        }
        let id = self.context.model.add(Enum { name: name.clone(), members });
        self.declare_type(name, NamedType::Enum(id));
    }

    fn declare_type(&mut self, name: &Name, ty: NamedType) {
        let model = &mut self.context.model;
        let Some(previous) = model.moveset.types.insert(name.text.clone(), ty) else { return };
        let description = match previous {
            NamedType::Enum(_) => "an enum",
            NamedType::Entity(_) => "an entity",
        };
        let error = duplicate_error(description, name, model.type_name(previous).span);
        self.context.report(error);
    }

    fn declare_top_level_constant(&mut self, binding: &'a ast::Binding) {
        let id = self.add_constant(Owner::default(), binding);
        let model = &mut self.context.model;
        if let Some(previous) = model.moveset.constants.insert(binding.name.text.clone(), id) {
            let error = duplicate_error("a constant", &binding.name, model[previous].name.span);
            self.context.report(error);
        }
    }

    fn declare_top_level_function(&mut self, syntax: &'a ast::Function) {
        let id = self.add_function(Owner::default(), syntax, None);
        let model = &mut self.context.model;
        if let Some(previous) = model.moveset.functions.insert(syntax.name.text.clone(), id) {
            let error = duplicate_error("a function", &syntax.name, model[previous].name.span);
            self.context.report(error);
        }
    }

    /// Adds a constant to the model and queues its evaluation. The caller puts its name in scope.
    fn add_constant(&mut self, owner: Owner, binding: &'a ast::Binding) -> Id<Constant> {
        let name = binding.name.clone();
        let keyword = binding.constant_keyword();
        let constant = Constant { name, keyword, owner, ty: Ty::Unknown, value: Vec::new() };
        let id = self.context.model.add(constant);
        self.pending.constants.insert(id, binding);
        id
    }

    /// Adds a function to the model and queues its checks. The caller puts its name in scope.
    fn add_function(
        &mut self,
        owner: Owner,
        syntax: &'a ast::Function,
        overridden: Option<Id<Function>>,
    ) -> Id<Function> {
        let model = &self.context.model;
        let id = model.next_id();
        let original = overridden.map_or(id, |overridden| model[overridden].original);
        let routine = Routine {
            allows_super: overridden.is_some(),
            overridden: overridden.map(|overridden| model[overridden].routine),
            ..Routine::new(&syntax.name, owner, RoutineKind::Function(id))
        };
        let routine = self.add_routine(routine, &syntax.body);
        self.pending.functions.push((id, syntax));
        self.context.model.add(Function {
            name: syntax.name.clone(),
            overridden,
            original,
            signature: None,
            routine,
        })
    }

    /// Adds a routine that has no hook details to the model, and queues its body to be checked.
    fn add_routine(&mut self, routine: Routine, block: &'a ast::Block) -> Id<Routine> {
        let id = self.context.model.add(routine);
        self.pending.bodies.push(PendingBody { routine: id, hook_details: &[], block });
        id
    }
}

/// Builds the error for a name that is declared twice. Declarations are not visited in source
/// order, so it blames whichever is written later. `description` has its article, as in "a
/// constant".
fn duplicate_error(description: &str, name: &Name, other: Span) -> Diagnostic {
    let earlier = other.min(name.span);
    let later = other.max(name.span);
    Diagnostic::duplicate(description, &name.text, later, earlier)
}
