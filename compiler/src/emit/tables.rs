//! Interns the file names, strings and symbolic references of a package, so that each is stored
//! once.

use std::collections::BTreeMap;

use passframe_runtime::bytecode::{Code, Constant, Home, NameId, RefId, Reference};

use super::UsedAssets;
use crate::model::{Action, Field, Function, Id, Model, Owner, Scalar, Subaction, Ty};
use crate::source::{FileId, Span};
use crate::syntax::ast::Name;

/// The code section that is being built, with an index of each of its interned tables.
pub(super) struct Tables<'m> {
    model: &'m Model,
    pub(super) code: Code,
    /// The assets that the constants emitted so far name.
    pub(super) used_assets: UsedAssets,
    file_indexes: BTreeMap<FileId, u32>,
    name_ids: BTreeMap<String, NameId>,
    reference_ids: BTreeMap<Reference, RefId>,
}

impl<'m> Tables<'m> {
    pub(super) fn new(model: &'m Model) -> Tables<'m> {
        Tables {
            model,
            code: Code::default(),
            used_assets: UsedAssets::default(),
            file_indexes: BTreeMap::new(),
            name_ids: BTreeMap::new(),
            reference_ids: BTreeMap::new(),
        }
    }

    /// Interns the name of a source file. Only faults (run-time errors) use these names, so a
    /// package has just those of the files that contain routines.
    pub(super) fn intern_file(&mut self, id: FileId) -> u32 {
        *self.file_indexes.entry(id).or_insert_with(|| {
            self.code.files.push(self.model.sources.file(id).name.clone());
            self.code.files.len() as u32 - 1
        })
    }

    pub(super) fn intern_name(&mut self, text: &str) -> NameId {
        *self.name_ids.entry(text.to_owned()).or_insert_with(|| {
            self.code.names.push(text.to_owned());
            NameId(self.code.names.len() as u32 - 1)
        })
    }

    /// Interns a reference for the linker to resolve. What has no `declaration` is the engine's.
    fn intern_reference(&mut self, name: &str, declaration: Option<Span>, owner: Owner) -> RefId {
        let model = self.model;
        let home = match declaration {
            None => Home::Engine,
            Some(span) if model.is_in_moveset(span) => Home::Own,
            Some(_) => Home::Library,
        };
        let reference = Reference {
            home,
            entity: owner.entity.map(|entity| model[entity].name.text.clone()),
            action: owner.action.map(|action| model[action].name.text.clone()),
            name: name.to_owned(),
        };
        *self.reference_ids.entry(reference).or_insert_with_key(|reference| {
            self.code.references.push(reference.clone());
            RefId(self.code.references.len() as u32 - 1)
        })
    }

    fn declaration_reference(&mut self, name: &Name, owner: Owner) -> RefId {
        self.intern_reference(&name.text, Some(name.span), owner)
    }

    /// Returns the reference to an entity or a rig, given the name in its declaration.
    pub(super) fn top_level_reference(&mut self, name: &Name) -> RefId {
        self.declaration_reference(name, Owner::default())
    }

    pub(super) fn field_reference(&mut self, id: Id<Field>) -> RefId {
        let Field { name, span, owner, .. } = &self.model[id];
        self.intern_reference(name, *span, *owner)
    }

    /// Returns the reference to a function's first declaration, before any override. The linker
    /// picks each entity's override, as it does for actions and subactions.
    pub(super) fn function_reference(&mut self, id: Id<Function>) -> RefId {
        let original = &self.model[self.model[id].original];
        self.declaration_reference(&original.name, self.model[original.routine].owner)
    }

    pub(super) fn action_reference(&mut self, id: Id<Action>) -> RefId {
        let original = &self.model[self.model[id].original];
        self.declaration_reference(&original.name, Owner::entity(original.entity))
    }

    pub(super) fn subaction_reference(&mut self, id: Id<Subaction>) -> RefId {
        let original = &self.model[self.model[id].original];
        self.declaration_reference(&original.name, Owner::entity(original.entity))
    }

    /// Converts one word of a constant of type `ty` to bytecode, and records any asset that it
    /// names.
    pub(super) fn constant(&mut self, scalar: &Scalar, ty: &Ty) -> Constant {
        match *scalar {
            Scalar::None => Constant::None,
            Scalar::Bool(value) => Constant::Bool(value),
            Scalar::Int(value) => Constant::Int(value),
            Scalar::Float(value) => Constant::Float(value),
            Scalar::Name(ref text) => {
                self.used_assets.record(ty, text);
                Constant::Name(self.intern_name(text))
            }
            Scalar::Action(id) => Constant::Action(self.action_reference(id)),
            Scalar::Subaction(id) => Constant::Subaction(self.subaction_reference(id)),
            Scalar::EntityKind(id) => {
                Constant::Kind(self.top_level_reference(&self.model[id].name))
            }
        }
    }
}
