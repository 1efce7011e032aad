//! The code generator. It turns a checked model into the bytecode, rigs and docs of a package,
//! which is the compiled moveset.
//!
//! Everything is emitted in the order that it was declared, and nothing but the moveset's own
//! source goes in. So the same source always gives the same bytes.
//!
//! This module emits declarations, and `writer` emits one routine, with the methods in `statement`,
//! `expression` and `places`. `tables` interns names and references, and `docs` collects doc
//! comments. `assets` records what the code names, and `prune` removes the art that nothing can
//! show.
//!
//! An *action* is one of an entity's states, and a *hook* is a routine that the engine calls on an
//! event. A *subaction* is a move's timeline, and its *lists* are the scripts that run side by side
//! along it.

mod assets;
mod docs;
mod expression;
mod places;
mod prune;
mod statement;
mod tables;
mod writer;

use std::collections::BTreeSet;

use passframe_runtime::builtins::Access;
use passframe_runtime::bytecode::{self, FALLBACK_SEPARATOR, Home, RefId, RoutineId, Timing};
use passframe_runtime::rig::RigSource;

use crate::diagnostic::Diagnostic;
use crate::model::{Action, Entity, Field, Id, Model, Owner, Routine, RoutineKind, Subaction};
use crate::rig::Rig;
use crate::syntax::ast;
use tables::Tables;

pub(crate) use assets::UsedAssets;
pub(crate) use prune::{KeptSheet, prune_unused_art};

/// Every section of a package except its media.
#[derive(Clone)]
pub(crate) struct PackageSections {
    pub(crate) code: bytecode::Code,
    pub(crate) rigs: Vec<RigSource>,
    pub(crate) docs: Vec<bytecode::Doc>,
    pub(crate) imported_entities: Vec<String>,
}

/// The result of emitting code. The only error is a routine whose locals take too much memory.
type EmitResult<T> = Result<T, Diagnostic>;

/// Emits the moveset's sections, and returns them with the assets that its code names. The model
/// must have no errors.
pub(crate) fn emit(
    model: &Model,
    files: &[ast::File],
) -> EmitResult<(PackageSections, UsedAssets)> {
    emit_with_imports(model, files, |_| true)
}

/// Does the same as [`emit`], but leaves out the imported entities that no other code needs, such as
/// a fighter that only a test places.
pub(crate) fn emit_without_unused_imports(
    model: &Model,
    files: &[ast::File],
) -> EmitResult<(PackageSections, UsedAssets)> {
    // The entities that one round adds may name more, so the rounds go on until none does.
    let mut needed = BTreeSet::new();
    loop {
        let (sections, assets) = emit_with_imports(model, files, |name| needed.contains(name))?;
        let count_before = needed.len();
        for reference in sections.code.references.iter().filter(|it| it.home == Home::Own) {
            needed.insert(reference.entity.as_ref().unwrap_or(&reference.name).clone());
        }
        if needed.len() == count_before {
            return Ok((sections, assets));
        }
    }
}

/// Emits the moveset's own declarations, and the imported entities whose names pass a test.
fn emit_with_imports(
    model: &Model,
    files: &[ast::File],
    is_needed: impl Fn(&str) -> bool,
) -> EmitResult<(PackageSections, UsedAssets)> {
    let mut emitter = Emitter { model, tables: Tables::new(model) };
    let top_level = Owner::default();
    let functions = emitter.emit_functions(top_level)?;
    let mut entities = Vec::new();
    let mut imported_entities = Vec::new();
    for (id, Entity { name, .. }) in model.all::<Entity>() {
        let is_imported = model.is_imported(name.span);
        if !model.is_in_moveset(name.span) || (is_imported && !is_needed(&name.text)) {
            continue;
        }
        entities.push(emitter.emit_entity(id)?);
        if is_imported {
            imported_entities.push(name.text.clone());
        }
    }
    let mut docs = docs::collect_docs(model, files);
    docs.retain(|doc| entities.iter().any(|entity| entity.name == doc.entity));
    let rigs = model.all::<Rig>().filter(|(_, rig)| model.is_in_moveset(rig.name.span));
    let sections = PackageSections {
        code: bytecode::Code { functions, entities, ..emitter.tables.code },
        rigs: rigs.map(|(_, rig)| rig.source.clone()).collect(),
        docs,
        imported_entities,
    };
    Ok((sections, emitter.tables.used_assets))
}

/// Emits declarations. Names, references and routines are numbered as they are first met, so the
/// order of the calls here decides the bytes of a package.
struct Emitter<'m> {
    model: &'m Model,
    tables: Tables<'m>,
}

impl<'m> Emitter<'m> {
    /// Lists the routines that the moveset declares directly in `owner`, without those for tests.
    fn routines_of(
        &self,
        owner: Owner,
    ) -> impl Iterator<Item = (Id<Routine>, &'m Routine)> + use<'m> {
        let model = self.model;
        model.all::<Routine>().filter(move |(_, routine)| {
            routine.owner == owner
                && !routine.is_test_only
                && model.is_in_moveset(routine.name.span)
        })
    }

    fn emit_routine(&mut self, id: Id<Routine>) -> EmitResult<RoutineId> {
        let routine = writer::write_routine(self.model, &mut self.tables, id)?;
        let routines = &mut self.tables.code.routines;
        routines.push(routine);
        Ok(RoutineId(routines.len() as u32 - 1))
    }

    fn emit_functions(&mut self, owner: Owner) -> EmitResult<Vec<bytecode::Function>> {
        self.emit_named_routines(owner, |kind| matches!(kind, RoutineKind::Function(_)))
    }

    fn emit_hooks(&mut self, owner: Owner) -> EmitResult<Vec<bytecode::Function>> {
        self.emit_named_routines(owner, |kind| matches!(kind, RoutineKind::Hook(_)))
    }

    /// Emits the functions or the hooks of `owner`, which a package stores in the same form.
    fn emit_named_routines(
        &mut self,
        owner: Owner,
        is_selected: fn(RoutineKind) -> bool,
    ) -> EmitResult<Vec<bytecode::Function>> {
        let mut functions = Vec::new();
        for (id, routine) in self.routines_of(owner) {
            if is_selected(routine.kind) {
                functions.push(bytecode::Function {
                    name: routine.name.text.clone(),
                    overrides: routine.allows_super,
                    routine: self.emit_routine(id)?,
                });
            }
        }
        Ok(functions)
    }

    fn emit_fields(&self, owner: Owner) -> Vec<bytecode::Field> {
        self.model
            .all::<Field>()
            .filter(|(_, field)| field.owner == owner)
            .map(|(_, field)| bytecode::Field {
                name: field.name.clone(),
                flag: field.access == Access::Flag,
                ty: field.ty.runtime_type(),
                words: field.ty.word_count() as u16,
            })
            .collect()
    }

    fn emit_entity(&mut self, id: Id<Entity>) -> EmitResult<bytecode::Entity> {
        let model = self.model;
        let entity = &model[id];
        let owner = Owner::entity(id);
        // An inherited rig is left for the linker to find.
        let inherits_rig = entity.base.is_some_and(|base| model[base].rig == entity.rig);
        let rig = if inherits_rig { None } else { entity.rig };
        let actions = model.all::<Action>().filter(|(_, action)| action.entity == id);
        let subactions = model.all::<Subaction>().filter(|(_, subaction)| subaction.entity == id);
        Ok(bytecode::Entity {
            values: self.emit_initial_values(entity),
            name: entity.name.text.clone(),
            base: entity.base.map(|base| self.tables.top_level_reference(&model[base].name)),
            rig: rig.map(|rig| self.tables.top_level_reference(&model[rig].name)),
            start: entity.start_action.map(|action| self.tables.action_reference(action)),
            fields: self.emit_fields(owner),
            functions: self.emit_functions(owner)?,
            hooks: self.emit_hooks(owner)?,
            actions: actions.map(|(id, _)| self.emit_action(id)).collect::<EmitResult<_>>()?,
            subactions: subactions
                .map(|(_, subaction)| self.emit_subaction(subaction))
                .collect::<EmitResult<_>>()?,
        })
    }

    fn emit_initial_values(&mut self, entity: &Entity) -> Vec<(RefId, Vec<bytecode::Constant>)> {
        let mut values = Vec::new();
        for (field, scalars, _) in &entity.initial_values {
            let reference = self.tables.field_reference(*field);
            let ty = &self.model[*field].ty;
            let constants = scalars.iter().map(|scalar| self.tables.constant(scalar, ty));
            values.push((reference, constants.collect()));
        }
        values
    }

    fn emit_action(&mut self, id: Id<Action>) -> EmitResult<bytecode::Action> {
        let action = &self.model[id];
        let owner = Owner { entity: Some(action.entity), action: Some(id) };
        // An action's parameters are declared before its variables.
        let mut parameters = self.emit_fields(owner);
        let variables = parameters.split_off(action.parameters.len());
        Ok(bytecode::Action {
            name: action.name.text.clone(),
            overrides: action.overridden.is_some(),
            parameters,
            variables,
            setup: self.emit_action_block(owner, RoutineKind::Setup)?,
            enter: self.emit_action_block(owner, RoutineKind::Enter)?,
            step: self.emit_action_block(owner, RoutineKind::Step)?,
            exit: self.emit_action_block(owner, RoutineKind::Exit)?,
            hooks: self.emit_hooks(owner)?,
        })
    }

    /// Emits an action's routine of the given kind, if it has one.
    fn emit_action_block(
        &mut self,
        owner: Owner,
        kind: RoutineKind,
    ) -> EmitResult<Option<RoutineId>> {
        match self.routines_of(owner).find(|(_, routine)| routine.kind == kind) {
            Some((id, _)) => Ok(Some(self.emit_routine(id)?)),
            None => Ok(None),
        }
    }

    fn emit_subaction(&mut self, subaction: &Subaction) -> EmitResult<bytecode::Subaction> {
        let timing = match subaction.variant_of {
            Some(parent) => Timing::VariantOf(self.tables.subaction_reference(parent)),
            None => subaction.timing.expect("a checked subaction has a length"),
        };
        let mut lists = Vec::new();
        for &list in &subaction.lists {
            lists.push((self.model[list].name.text.clone(), self.emit_routine(list)?));
        }
        Ok(bytecode::Subaction {
            name: subaction.name.text.clone(),
            overrides: subaction.is_override,
            timing,
            animation: subaction.animation.as_ref().map(|name| match &subaction.fallback {
                Some(fallback) => format!("{name}{FALLBACK_SEPARATOR}{fallback}"),
                None => name.clone(),
            }),
            lists,
        })
    }
}
