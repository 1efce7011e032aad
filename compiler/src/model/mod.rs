//! The semantic model: everything that a moveset declares, with its names resolved.
//!
//! `resolve` fills in the tables, and `check` adds types, constant values and checked bodies. A
//! moveset's model starts as a copy of the library's, and adds to it.
//!
//! `declarations` has the rows of the tables, and `id` their indexes. `ty` has types and constants,
//! `tree` checked code, and `definitions` what a name can refer to. `subactions` works out what a
//! subaction inherits.

mod declarations;
mod definitions;
mod id;
mod subactions;
pub(crate) mod tree;
mod ty;

use std::collections::{BTreeMap, BTreeSet};

use passframe_runtime::builtins::ENGINE_FIELDS;

pub(crate) use declarations::{
    Action, Constant, Entity, Enum, Field, Function, Members, NamedType, NamedValue, Owner,
    Parameter, Routine, RoutineKind, Signature, Subaction,
};
pub(crate) use definitions::{AssetKind, DeclarationSpans, Definition, NameRef};
pub(crate) use id::{Id, Row};
pub(crate) use ty::{Scalar, Ty};

use crate::rig::Rig;
use crate::source::{SourceMap, Span};
use crate::syntax::ast::Name;

/// A table for each kind of declaration, indexed by [`Id`], and the names of the global scope.
#[derive(Clone, Debug, Default)]
pub(crate) struct Model {
    entities: Vec<Entity>,
    /// Every field. The engine's come first, in the order of [`ENGINE_FIELDS`], which
    /// [`Model::engine_field`] relies on.
    fields: Vec<Field>,
    constants: Vec<Constant>,
    functions: Vec<Function>,
    actions: Vec<Action>,
    subactions: Vec<Subaction>,
    enums: Vec<Enum>,
    rigs: Vec<Rig>,
    routines: Vec<Routine>,

    pub(crate) sources: SourceMap,
    /// The top-level names of the moveset that is being compiled.
    pub(crate) moveset: TopLevel,
    /// The top-level names of the library, which the moveset's may shadow.
    pub(crate) library: TopLevel,
    pub(crate) sounds: BTreeSet<String>,
    /// Where each particle effect is declared, in the moveset or in the library.
    pub(crate) particles: NameMap<Span>,
    /// The names of the library's particle effects.
    pub(crate) standard_particles: BTreeSet<String>,
    /// The names of the colour grades.
    pub(crate) grades: BTreeSet<String>,
}

id::impl_row! {
    Entity => entities,
    Field => fields,
    Constant => constants,
    Function => functions,
    Action => actions,
    Subaction => subactions,
    Enum => enums,
    Rig => rigs,
    Routine => routines,
}

/// A map keyed by name. It is ordered, so that iterating over it is deterministic.
pub(crate) type NameMap<T> = BTreeMap<String, T>;

/// The names that are declared outside any entity. Each field is a separate namespace.
#[derive(Clone, Debug, Default)]
pub(crate) struct TopLevel {
    pub(crate) types: NameMap<NamedType>,
    pub(crate) constants: NameMap<Id<Constant>>,
    pub(crate) functions: NameMap<Id<Function>>,
    pub(crate) rigs: NameMap<Id<Rig>>,
}

impl Model {
    /// Creates a model with nothing but the engine's fields.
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

    /// Turns everything that has been declared so far into the library for later movesets.
    pub(crate) fn into_library(mut self) -> Model {
        self.library = std::mem::take(&mut self.moveset);
        self.standard_particles = self.particles.keys().cloned().collect();
        self.sources.library_file_count = self.sources.file_count();
        self
    }

    /// Returns whether a span is in the moveset that is being compiled, and not in its library.
    pub(crate) fn is_in_moveset(&self, span: Span) -> bool {
        span.file.0 >= self.sources.library_file_count
    }

    /// Returns whether a span is in a file that the moveset imports. Such a span is also in the moveset.
    pub(crate) fn is_imported(&self, span: Span) -> bool {
        self.sources.file(span.file).is_imported
    }

    /// Returns whether an entity is the library's entity of this name, or inherits from it.
    pub(crate) fn is_built_on(&self, entity: Id<Entity>, library_name: &str) -> bool {
        let Some(&NamedType::Entity(base)) = self.library.types.get(library_name) else {
            return false;
        };
        self.inheritance_chain(entity).any(|ancestor| ancestor == base)
    }

    /// Looks up a name in one top-level namespace: in the moveset first, and then in the library.
    pub(crate) fn find_top_level<T: Copy>(
        &self,
        namespace: fn(&TopLevel) -> &NameMap<T>,
        name: &str,
    ) -> Option<T> {
        namespace(&self.moveset).get(name).or(namespace(&self.library).get(name)).copied()
    }

    /// Lists the names in one top-level namespace: the moveset's, and then the library's.
    pub(crate) fn top_level_names<'m, T: 'm>(
        &'m self,
        namespace: fn(&TopLevel) -> &NameMap<T>,
    ) -> impl Iterator<Item = &'m str> {
        namespace(&self.moveset).keys().chain(namespace(&self.library).keys()).map(String::as_str)
    }

    /// Looks up a field that the engine gives to every entity, such as `position`.
    pub(crate) fn engine_field(name: &str) -> Option<Id<Field>> {
        ENGINE_FIELDS.iter().position(|field| field.name == name).map(Id::new)
    }

    /// Lists an entity and then each of its bases, nearest first.
    pub(crate) fn inheritance_chain(&self, entity: Id<Entity>) -> impl Iterator<Item = Id<Entity>> {
        std::iter::successors(Some(entity), |&entity| self[entity].base)
    }

    /// Returns the function that a call to `function` runs in `entity`: the entity's latest
    /// override, or else the function itself.
    pub(crate) fn resolve_function(
        &self,
        entity: Option<Id<Entity>>,
        function: Id<Function>,
    ) -> &Function {
        let original = self[function].original;
        let latest = entity.and_then(|entity| self[entity].function_overrides.get(&original));
        &self[latest.copied().unwrap_or(function)]
    }

    /// Returns where a field or a constant is declared, or `None` for a field of the engine.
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
