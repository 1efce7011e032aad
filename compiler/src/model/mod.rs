//! What a moveset declares, with its names resolved.
//!
//! A moveset's model starts as a copy of the library's, and adds to it.

mod id;
mod subactions;
mod targets;
pub(crate) mod tree;
mod ty;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use passframe_runtime::builtins::{Access, ENGINE_FIELDS, Hook};
use passframe_runtime::bytecode::Timing;

pub(crate) use id::Id;
pub(crate) use targets::{AssetKind, DeclarationSpans, Definition, NameRef};
pub(crate) use ty::{Scalar, Ty};

use crate::rig::Rig;
use crate::source::{SourceMap, Span};
use crate::syntax::ast::Name;

id::tables! {
    /// One table for each sort of declaration.
    pub(crate) struct Model {
        entities: Entity,
        fields: Field,
        constants: Constant,
        functions: Function,
        actions: Action,
        subactions: Subaction,
        enums: Enum,
        rigs: Rig,
        routines: Routine,
    } and {
        sources: SourceMap,
        own: TopLevel,
        library: TopLevel,
        sounds: BTreeSet<String>,
        particles: NameMap<Span>,
        standard_particles: BTreeSet<String>,
        grades: BTreeSet<String>,
    }
}

pub(crate) type NameMap<T> = BTreeMap<String, T>;

#[derive(Clone, Debug, Default)]
pub(crate) struct TopLevel {
    pub(crate) types: NameMap<NamedType>,
    pub(crate) constants: NameMap<Id<Constant>>,
    pub(crate) functions: NameMap<Id<Function>>,
    pub(crate) rigs: NameMap<Id<Rig>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum NamedType {
    Entity(Id<Entity>),
    Enum(Id<Enum>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entity {
    pub(crate) name: Name,
    pub(crate) base: Option<Id<Entity>>,
    /// A base could not be found, so any name may be inherited.
    pub(crate) has_unresolved_base: bool,
    /// Its own or inherited.
    pub(crate) rig: Option<Id<Rig>>,
    /// Only if it sets one itself.
    pub(crate) start_action: Option<Id<Action>>,
    pub(crate) members: Members,
    /// The starting values that it sets, and where.
    pub(crate) initial_values: Vec<(Id<Field>, Vec<Scalar>, Span)>,
    /// From each function and subaction that has been overridden to this entity's version of it.
    pub(crate) function_overrides: BTreeMap<Id<Function>, Id<Function>>,
    pub(crate) subaction_overrides: BTreeMap<Id<Subaction>, Id<Subaction>>,
}

/// What the code of an entity or an action can name, inherited or not.
#[derive(Clone, Debug, Default)]
pub(crate) struct Members {
    pub(crate) values: NameMap<NamedValue>,
    pub(crate) functions: NameMap<Id<Function>>,
    pub(crate) test_functions: NameMap<Id<Function>>,
    pub(crate) actions: NameMap<Id<Action>>,
    pub(crate) subactions: NameMap<Id<Subaction>>,
    /// The last answer to each hook.
    pub(crate) hooks: NameMap<Id<Routine>>,
    /// An action's `enter`, `step` and `exit`.
    pub(crate) blocks: NameMap<Id<Routine>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum NamedValue {
    Field(Id<Field>),
    Constant(Id<Constant>),
}

/// Where a declaration stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Owner {
    pub(crate) entity: Option<Id<Entity>>,
    pub(crate) action: Option<Id<Action>>,
}

/// A `var`, a `flag` or an action's parameter.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub(crate) name: String,
    /// The engine's have no source.
    pub(crate) span: Option<Span>,
    pub(crate) owner: Owner,
    pub(crate) access: Access,
    pub(crate) ty: Ty,
}

#[derive(Clone, Debug)]
pub(crate) struct Constant {
    pub(crate) name: Name,
    pub(crate) owner: Owner,
    pub(crate) ty: Ty,
    pub(crate) value: Vec<Scalar>,
}

#[derive(Clone, Debug)]
pub(crate) struct Enum {
    pub(crate) name: Name,
    pub(crate) members: NameMap<Span>,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub(crate) name: Name,
    /// What it overrides, and the first of that line, which stands for them all.
    pub(crate) overridden: Option<Id<Function>>,
    pub(crate) original: Id<Function>,
    /// None until it is checked, or if it failed to parse.
    pub(crate) signature: Option<Arc<Signature>>,
    pub(crate) routine: Id<Routine>,
}

#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) result: Ty,
}

#[derive(Clone, Debug)]
pub(crate) struct Parameter {
    pub(crate) name: Name,
    pub(crate) ty: Ty,
    pub(crate) default: Option<Vec<Scalar>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Action {
    pub(crate) name: Name,
    pub(crate) entity: Id<Entity>,
    pub(crate) overridden: Option<Id<Action>>,
    pub(crate) original: Id<Action>,
    pub(crate) signature: Option<Arc<Signature>>,
    /// Empty in an override, which keeps those of the original.
    pub(crate) parameters: Vec<Id<Field>>,
    pub(crate) members: Members,
}

#[derive(Clone, Debug)]
pub(crate) struct Subaction {
    pub(crate) name: Name,
    pub(crate) entity: Id<Entity>,
    /// It says `override`, whether or not there was anything to replace.
    pub(crate) is_override: bool,
    pub(crate) overridden: Option<Id<Subaction>>,
    pub(crate) original: Id<Subaction>,
    pub(crate) variant_of: Option<Id<Subaction>>,
    /// None in a variant.
    pub(crate) timing: Option<Timing>,
    pub(crate) animation: Option<String>,
    pub(crate) lists: Vec<Id<Routine>>,
}

/// A body of statements.
#[derive(Clone, Debug)]
pub(crate) struct Routine {
    pub(crate) name: Name,
    pub(crate) owner: Owner,
    pub(crate) kind: RoutineKind,
    /// It is a `test` or a `test fn`, and so no part of the package.
    pub(crate) is_test_only: bool,
    /// Whether it may say `super()`, and what that runs if it runs anything.
    pub(crate) allows_super: bool,
    pub(crate) overridden: Option<Id<Routine>>,
    pub(crate) body: Arc<tree::Body>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RoutineKind {
    Function(Id<Function>),
    List,
    Test,
    Hook(Option<Hook>),
    /// Gives an action's variables their first values.
    Setup,
    Enter,
    Step,
    Exit,
}

impl Model {
    /// A model with nothing but the engine's fields.
    pub(crate) fn new() -> Model {
        let fields = ENGINE_FIELDS.iter().map(|field| Field {
            name: field.name.into(),
            span: None,
            owner: Owner::default(),
            access: field.access,
            ty: field.ty.into(),
        });
        Model { fields: fields.collect(), ..Model::default() }
    }

    /// Makes what has been declared so far the library of what comes next.
    pub(crate) fn into_library(mut self) -> Model {
        self.library = std::mem::take(&mut self.own);
        self.standard_particles = self.particles.keys().cloned().collect();
        self.sources.library_file_count = self.sources.file_count();
        self
    }

    pub(crate) fn is_in_moveset(&self, declared: Span) -> bool {
        declared.file.0 >= self.sources.library_file_count
    }

    /// A top-level name. The moveset's hides the library's.
    pub(crate) fn find_top_level<T: Copy>(
        &self,
        table: fn(&TopLevel) -> &NameMap<T>,
        name: &str,
    ) -> Option<T> {
        table(&self.own).get(name).or(table(&self.library).get(name)).copied()
    }

    pub(crate) fn top_level_names<'m, T: 'm>(
        &'m self,
        table: fn(&TopLevel) -> &NameMap<T>,
    ) -> impl Iterator<Item = &'m str> {
        table(&self.own).keys().chain(table(&self.library).keys()).map(String::as_str)
    }

    pub(crate) fn engine_field(name: &str) -> Option<Id<Field>> {
        ENGINE_FIELDS.iter().position(|field| field.name == name).map(Id::new)
    }

    /// An entity, and then each of its bases.
    pub(crate) fn inheritance_chain(&self, entity: Id<Entity>) -> impl Iterator<Item = Id<Entity>> {
        std::iter::successors(Some(entity), |&entity| self[entity].base)
    }

    /// The version of a function that an entity runs.
    pub(crate) fn resolve_function(
        &self,
        entity: Option<Id<Entity>>,
        function: Id<Function>,
    ) -> &Function {
        let original = self[function].original;
        let latest = entity.and_then(|entity| self[entity].function_overrides.get(&original));
        &self[latest.copied().unwrap_or(function)]
    }

    pub(crate) fn value_span(&self, value: NamedValue) -> Option<Span> {
        match value {
            NamedValue::Field(field) => self[field].span,
            NamedValue::Constant(constant) => Some(self[constant].name.span),
        }
    }

    pub(crate) fn type_name(&self, ty: NamedType) -> &Name {
        match ty {
            NamedType::Entity(entity) => &self[entity].name,
            NamedType::Enum(enumeration) => &self[enumeration].name,
        }
    }
}

impl Owner {
    pub(crate) fn entity(entity: Id<Entity>) -> Owner {
        Owner { entity: Some(entity), action: None }
    }
}

impl Routine {
    pub(crate) fn new(name: &Name, owner: Owner, role: RoutineKind) -> Routine {
        let (name, body) = (name.clone(), Arc::default());
        Routine {
            name,
            owner,
            kind: role,
            is_test_only: role == RoutineKind::Test,
            allows_super: false,
            overridden: None,
            body,
        }
    }
}
