//! From the checked model to a package.
//!
//! Everything is written in the order that it was declared, and nothing but the moveset's own source
//! goes in. So the same source gives the same bytes.

mod assets;
mod docs;
mod expression;
mod places;
mod prune;
mod routine;
mod tables;

use passframe_runtime::builtins::Access;
use passframe_runtime::bytecode;
use passframe_runtime::rig::RigSource;

use crate::diagnostic::Diagnostic;
use crate::model::*;
use crate::rig::Rig;
use crate::syntax::ast;
use tables::Tables;

pub(crate) use assets::UsedAssets;
pub(crate) use prune::{ShownFrames, prune_unused_art};

/// All of a package but its media.
#[derive(Clone)]
pub(crate) struct PackageSections {
    pub(crate) code: bytecode::Code,
    pub(crate) rigs: Vec<RigSource>,
    pub(crate) docs: Vec<bytecode::Doc>,
}

/// Also gives the assets that the code names. The model must have no errors.
pub(crate) fn emit(model: &Model, files: &[ast::File]) -> Emitted<(PackageSections, UsedAssets)> {
    let mut emitter = Emitter { model, tables: Tables::new(model) };
    let functions = emitter.functions(Owner::default())?;
    let own = model.all::<Entity>().filter(|(_, entity)| model.is_in_moveset(entity.name.span));
    let entities = own.map(|(id, _)| emitter.entity(id)).collect::<Result<_, _>>()?;
    let rigs = model.all::<Rig>().filter(|(_, rig)| model.is_in_moveset(rig.name.span));
    let sections = PackageSections {
        code: bytecode::Code { functions, entities, ..emitter.tables.code },
        rigs: rigs.map(|(_, rig)| rig.source.clone()).collect(),
        docs: docs::docs(model, files),
    };
    Ok((sections, emitter.tables.assets))
}

type Emitted<T> = Result<T, Diagnostic>;

struct Emitter<'m> {
    model: &'m Model,
    tables: Tables<'m>,
}

impl<'m> Emitter<'m> {
    fn routines(&self, owner: Owner) -> impl Iterator<Item = (Id<Routine>, &'m Routine)> + use<'m> {
        let model = self.model;
        model.all::<Routine>().filter(move |(_, routine)| {
            routine.owner == owner
                && !routine.is_test_only
                && model.is_in_moveset(routine.name.span)
        })
    }

    fn routine(&mut self, id: Id<Routine>) -> Emitted<bytecode::RoutineId> {
        let routine = routine::emit(self.model, &mut self.tables, id)?;
        self.tables.code.routines.push(routine);
        Ok(bytecode::RoutineId(self.tables.code.routines.len() as u32 - 1))
    }

    fn named(
        &mut self,
        owner: Owner,
        wanted: fn(RoutineKind) -> bool,
    ) -> Emitted<Vec<bytecode::Function>> {
        let found = self.routines(owner).filter(|(_, routine)| wanted(routine.kind));
        found
            .map(|(id, routine)| {
                Ok(bytecode::Function {
                    name: routine.name.text.clone(),
                    overrides: routine.allows_super,
                    routine: self.routine(id)?,
                })
            })
            .collect()
    }

    fn functions(&mut self, owner: Owner) -> Emitted<Vec<bytecode::Function>> {
        self.named(owner, |role| matches!(role, RoutineKind::Function(_)))
    }

    fn hooks(&mut self, owner: Owner) -> Emitted<Vec<bytecode::Function>> {
        self.named(owner, |role| matches!(role, RoutineKind::Hook(_)))
    }

    fn fields(&self, owner: Owner) -> Vec<bytecode::Field> {
        let fields = self.model.all::<Field>().filter(|(_, field)| field.owner == owner);
        let field = |Field { name, access, ty, .. }: &Field| bytecode::Field {
            name: name.clone(),
            flag: *access == Access::Flag,
            ty: ty.runtime_type(),
            words: ty.word_count() as u16,
        };
        fields.map(|(_, found)| field(found)).collect()
    }

    fn entity(&mut self, id: Id<Entity>) -> Emitted<bytecode::Entity> {
        let (model, owner) = (self.model, Owner::entity(id));
        let Entity { name, base, rig, start_action: start, initial_values: values, .. } =
            &model[id];
        let own_rig = rig.filter(|_| base.is_none_or(|base| model[base].rig != *rig));
        let values = values.iter().map(|(field, value, _)| {
            (
                self.tables.field(*field),
                value.iter().map(|word| self.tables.constant(word, &model[*field].ty)).collect(),
            )
        });
        let actions = model.all::<Action>().filter(|(_, action)| action.entity == id);
        let subactions = model.all::<Subaction>().filter(|(_, subaction)| subaction.entity == id);
        Ok(bytecode::Entity {
            values: values.collect(),
            name: name.text.clone(),
            base: base.map(|base| self.tables.top_level(&model[base].name)),
            rig: own_rig.map(|rig| self.tables.top_level(&model[rig].name)),
            start: start.map(|action| self.tables.action(action)),
            fields: self.fields(owner),
            functions: self.functions(owner)?,
            hooks: self.hooks(owner)?,
            actions: actions.map(|(id, _)| self.action(id)).collect::<Emitted<_>>()?,
            subactions: subactions
                .map(|(_, subaction)| self.subaction(subaction))
                .collect::<Emitted<_>>()?,
        })
    }

    fn action(&mut self, id: Id<Action>) -> Emitted<bytecode::Action> {
        let action = &self.model[id];
        let owner = Owner { entity: Some(action.entity), action: Some(id) };
        let mut parameters = self.fields(owner);
        let mut block = |role| {
            let found = self.routines(owner).find(|(_, routine)| routine.kind == role);
            found.map(|(id, _)| self.routine(id)).transpose()
        };
        Ok(bytecode::Action {
            name: action.name.text.clone(),
            overrides: action.overridden.is_some(),
            variables: parameters.split_off(action.parameters.len()),
            parameters,
            setup: block(RoutineKind::Setup)?,
            enter: block(RoutineKind::Enter)?,
            step: block(RoutineKind::Step)?,
            exit: block(RoutineKind::Exit)?,
            hooks: self.hooks(owner)?,
        })
    }

    fn subaction(&mut self, subaction: &Subaction) -> Emitted<bytecode::Subaction> {
        let model = self.model;
        let variant = subaction
            .variant_of
            .map(|parent| bytecode::Timing::VariantOf(self.tables.subaction(parent)));
        let lists = subaction
            .lists
            .iter()
            .map(|&list| Ok((model[list].name.text.clone(), self.routine(list)?)));
        Ok(bytecode::Subaction {
            name: subaction.name.text.clone(),
            overrides: subaction.is_override,
            timing: variant.or(subaction.timing).expect("a checked subaction has a length"),
            animation: subaction.animation.clone(),
            lists: lists.collect::<Emitted<_>>()?,
        })
    }
}
