//! The names and references of a package, each stored once.

use std::collections::BTreeMap;

use passframe_runtime::bytecode::{self, Code, Home, NameId, RefId, Reference};

use super::UsedAssets;
use crate::model::*;
use crate::source::{FileId, Span};
use crate::syntax::ast::Name;

pub(super) struct Tables<'m> {
    model: &'m Model,
    pub(super) code: Code,
    pub(super) assets: UsedAssets,
    files: BTreeMap<FileId, u32>,
    names: BTreeMap<String, NameId>,
    references: BTreeMap<Reference, RefId>,
}

impl<'m> Tables<'m> {
    pub(super) fn new(model: &'m Model) -> Tables<'m> {
        Tables {
            model,
            code: Code::default(),
            assets: UsedAssets::default(),
            files: BTreeMap::new(),
            names: BTreeMap::new(),
            references: BTreeMap::new(),
        }
    }

    /// A fault gives the file of its routine, so only the files that have routines are named.
    pub(super) fn file(&mut self, id: FileId) -> u32 {
        *self.files.entry(id).or_insert_with(|| {
            self.code.files.push(self.model.sources.file(id).name.clone());
            self.code.files.len() as u32 - 1
        })
    }

    pub(super) fn name(&mut self, text: &str) -> NameId {
        *self.names.entry(text.to_owned()).or_insert_with(|| {
            self.code.names.push(text.to_owned());
            NameId(self.code.names.len() as u32 - 1)
        })
    }

    fn reference(&mut self, name: &str, declared: Option<Span>, owner: Owner) -> RefId {
        let model = self.model;
        let reference = Reference {
            home: declared.map_or(Home::Engine, |span| {
                if model.is_in_moveset(span) { Home::Own } else { Home::Library }
            }),
            entity: owner.entity.map(|entity| model[entity].name.text.clone()),
            action: owner.action.map(|action| model[action].name.text.clone()),
            name: name.to_owned(),
        };
        *self.references.entry(reference).or_insert_with_key(|reference| {
            self.code.references.push(reference.clone());
            RefId(self.code.references.len() as u32 - 1)
        })
    }

    fn member(&mut self, name: &Name, owner: Owner) -> RefId {
        self.reference(&name.text, Some(name.span), owner)
    }

    /// An entity or a rig.
    pub(super) fn top_level(&mut self, name: &Name) -> RefId {
        self.member(name, Owner::default())
    }

    pub(super) fn field(&mut self, id: Id<Field>) -> RefId {
        let Field { name, span, owner, .. } = &self.model[id];
        self.reference(name, *span, *owner)
    }

    pub(super) fn function(&mut self, id: Id<Function>) -> RefId {
        let original = &self.model[self.model[id].original];
        self.member(&original.name, self.model[original.routine].owner)
    }

    pub(super) fn action(&mut self, id: Id<Action>) -> RefId {
        let original = &self.model[self.model[id].original];
        self.member(&original.name, Owner::entity(original.entity))
    }

    pub(super) fn subaction(&mut self, id: Id<Subaction>) -> RefId {
        let original = &self.model[self.model[id].original];
        self.member(&original.name, Owner::entity(original.entity))
    }

    /// `ty` is that of the value that the word is part of.
    pub(super) fn constant(&mut self, word: &Scalar, ty: &Ty) -> bytecode::Constant {
        use bytecode::Constant;
        match *word {
            Scalar::None => Constant::None,
            Scalar::Bool(value) => Constant::Bool(value),
            Scalar::Int(value) => Constant::Int(value),
            Scalar::Float(value) => Constant::Float(value),
            Scalar::Name(ref text) => {
                self.assets.note(ty, text);
                Constant::Name(self.name(text))
            }
            Scalar::Action(id) => Constant::Action(self.action(id)),
            Scalar::Subaction(id) => Constant::Subaction(self.subaction(id)),
            Scalar::EntityKind(id) => Constant::Kind(self.top_level(&self.model[id].name)),
        }
    }
}
