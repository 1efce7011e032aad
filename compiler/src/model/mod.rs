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

use passframe_runtime::builtins::{Access, FIELDS, Hook};
use passframe_runtime::bytecode::Timing;

pub(crate) use id::Id;
pub(crate) use targets::{Art, Mention, Target, Versions};
pub(crate) use ty::{Scalar, Ty};

use crate::rig::Rig;
use crate::source::{Sources, Span};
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
        sources: Sources,
        own: TopLevel,
        library: TopLevel,
        sounds: BTreeSet<String>,
        particles: Names<Span>,
        standard_particles: BTreeSet<String>,
        grades: BTreeSet<String>,
    }
}

pub(crate) type Names<T> = BTreeMap<String, T>;

#[derive(Clone, Debug, Default)]
pub(crate) struct TopLevel {
    pub(crate) types: Names<NamedType>,
    pub(crate) constants: Names<Id<Constant>>,
    pub(crate) functions: Names<Id<Function>>,
    pub(crate) rigs: Names<Id<Rig>>,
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
    pub(crate) incomplete: bool,
    /// Its own or inherited.
    pub(crate) rig: Option<Id<Rig>>,
    /// Only if it sets one itself.
    pub(crate) start: Option<Id<Action>>,
    pub(crate) visible: Members,
    /// The starting values that it sets, and where.
    pub(crate) values: Vec<(Id<Field>, Vec<Scalar>, Span)>,
    /// From each function and subaction that has been overridden to this entity's version of it.
    pub(crate) latest_function: BTreeMap<Id<Function>, Id<Function>>,
    pub(crate) latest_subaction: BTreeMap<Id<Subaction>, Id<Subaction>>,
}

/// What the code of an entity or an action can name, inherited or not.
#[derive(Clone, Debug, Default)]
pub(crate) struct Members {
    pub(crate) values: Names<Value>,
    pub(crate) functions: Names<Id<Function>>,
    pub(crate) test_functions: Names<Id<Function>>,
    pub(crate) actions: Names<Id<Action>>,
    pub(crate) subactions: Names<Id<Subaction>>,
    /// The last answer to each hook.
    pub(crate) hooks: Names<Id<Routine>>,
    /// An action's `enter`, `step` and `exit`.
    pub(crate) blocks: Names<Id<Routine>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Value {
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
    pub(crate) members: Names<Span>,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub(crate) name: Name,
    /// What it overrides, and the first of that line, which stands for them all.
    pub(crate) replaces: Option<Id<Function>>,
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
    pub(crate) replaces: Option<Id<Action>>,
    pub(crate) original: Id<Action>,
    pub(crate) signature: Option<Arc<Signature>>,
    /// Empty in an override, which keeps those of the original.
    pub(crate) parameters: Vec<Id<Field>>,
    pub(crate) visible: Members,
}

#[derive(Clone, Debug)]
pub(crate) struct Subaction {
    pub(crate) name: Name,
    pub(crate) entity: Id<Entity>,
    /// It says `override`, whether or not there was anything to replace.
    pub(crate) overrides: bool,
    pub(crate) replaces: Option<Id<Subaction>>,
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
    pub(crate) role: Role,
    /// It is a `test` or a `test fn`, and so no part of the package.
    pub(crate) for_tests: bool,
    /// Whether it may say `super()`, and what that runs if it runs anything.
    pub(crate) overrides: bool,
    pub(crate) replaces: Option<Id<Routine>>,
    pub(crate) body: Arc<tree::Body>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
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
        let fields = FIELDS.iter().map(|field| Field {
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
        self.sources.first_own = self.sources.len();
        self
    }

    pub(crate) fn is_own(&self, declared: Span) -> bool {
        declared.file.0 >= self.sources.first_own
    }

    /// A top-level name. The moveset's hides the library's.
    pub(crate) fn top_level<T: Copy>(
        &self,
        table: fn(&TopLevel) -> &Names<T>,
        name: &str,
    ) -> Option<T> {
        table(&self.own).get(name).or(table(&self.library).get(name)).copied()
    }

    pub(crate) fn top_level_names<'m, T: 'm>(
        &'m self,
        table: fn(&TopLevel) -> &Names<T>,
    ) -> impl Iterator<Item = &'m str> {
        table(&self.own).keys().chain(table(&self.library).keys()).map(String::as_str)
    }

    pub(crate) fn engine_field(name: &str) -> Option<Id<Field>> {
        FIELDS.iter().position(|field| field.name == name).map(Id::new)
    }

    /// An entity, and then each of its bases.
    pub(crate) fn lineage(&self, entity: Id<Entity>) -> impl Iterator<Item = Id<Entity>> {
        std::iter::successors(Some(entity), |&entity| self[entity].base)
    }

    /// The version of a function that an entity runs.
    pub(crate) fn latest(&self, entity: Option<Id<Entity>>, function: Id<Function>) -> &Function {
        let original = self[function].original;
        let latest = entity.and_then(|entity| self[entity].latest_function.get(&original));
        &self[latest.copied().unwrap_or(function)]
    }

    pub(crate) fn value_span(&self, value: Value) -> Option<Span> {
        match value {
            Value::Field(field) => self[field].span,
            Value::Constant(constant) => Some(self[constant].name.span),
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
    pub(crate) fn new(name: &Name, owner: Owner, role: Role) -> Routine {
        let (name, body) = (name.clone(), Arc::default());
        Routine {
            name,
            owner,
            role,
            for_tests: role == Role::Test,
            overrides: false,
            replaces: None,
            body,
        }
    }
}
