//! Declares entities, resolves their bases, and merges each `extend` into the entity that it names.

use std::collections::BTreeMap;

use super::{Resolver, sort_bases_first};
use crate::diagnostic::wording::did_you_mean;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::{Entity, Id, Members, NamedType};
use crate::syntax::ast::{self, Name};

/// An entity that is in the model, with the members that have yet to be declared in it.
struct DeclaredEntity<'a> {
    id: Id<Entity>,
    members: Vec<&'a ast::Member>,
}

impl<'a> Resolver<'_, 'a> {
    /// Declares every entity and then its members, with bases before the entities built on them.
    pub(super) fn declare_entities(
        &mut self,
        entities: &[&'a ast::Entity],
        extensions: &[&'a ast::Entity],
    ) {
        let headers = entities.iter().map(|entity| (&entity.name, base_name(entity))).collect();
        let mut declared: Vec<DeclaredEntity> = Vec::new();
        for (index, closes_cycle) in sort_bases_first(self.context, headers, "entities") {
            let syntax = entities[index];
            if self.merge_duplicate_entity(syntax, &mut declared) {
                continue;
            }
            let base = match base_name(syntax) {
                Some(name) if !closes_cycle => self.resolve_base(name, entities),
                _ => None,
            };
            let id = self.declare_entity(syntax, base);
            declared.push(DeclaredEntity { id, members: syntax.members.iter().collect() });
        }
        // The entities past the limit were dropped, and could have declared any name.
        if entities.len() > limits::ENTITIES {
            self.context.suppress_all_names = true;
        }

        for extension in extensions {
            self.merge_extension(extension, &mut declared);
        }
        for DeclaredEntity { id, members } in declared {
            self.declare_members(id, &members);
        }
    }

    /// Returns whether an entity of this name is already declared. If so, reports the error and
    /// treats the second declaration as an `extend`, which is probably what was meant.
    fn merge_duplicate_entity(
        &mut self,
        syntax: &'a ast::Entity,
        declared: &mut [DeclaredEntity<'a>],
    ) -> bool {
        let model = &self.context.model;
        let name = &syntax.name;
        let first = declared.iter_mut().find(|entity| model[entity.id].name.text == name.text);
        let Some(first) = first else { return false };
        first.members.extend(&syntax.members);
        let first_span = model[first.id].name.span;
        let error = Diagnostic::duplicate("an entity", &name.text, name.span, first_span)
            .hint(format!("to continue it, write `extend {}`", name.text));
        self.context.report(error);
        true
    }

    /// Adds an entity with no members to the model, and puts its name in scope.
    fn declare_entity(&mut self, syntax: &ast::Entity, base: Option<Id<Entity>>) -> Id<Entity> {
        let has_unresolved_base = match base {
            Some(base) => self.context.model[base].has_unresolved_base,
            // Either the header failed to parse and may have named a base, or it names one that
            // could not be resolved.
            None => syntax.base.is_none() || base_name(syntax).is_some(),
        };
        let id = self.context.model.add(Entity {
            name: syntax.name.clone(),
            base,
            has_unresolved_base,
            rig: None,
            start_action: None,
            members: Members::default(),
            initial_values: Vec::new(),
            function_overrides: BTreeMap::new(),
            subaction_overrides: BTreeMap::new(),
        });
        self.declare_type(&syntax.name, NamedType::Entity(id));
        id
    }

    /// Looks up a base entity, or reports that there is none. `entities` supplies the suggestions.
    fn resolve_base(&mut self, name: &Name, entities: &[&ast::Entity]) -> Option<Id<Entity>> {
        if let Some(NamedType::Entity(base)) = self.context.find_type(name) {
            return Some(base);
        }
        if !self.context.suppresses_unknown_name(&name.text, None) {
            let in_library = self.context.model.library.types.keys();
            let in_moveset = entities.iter().map(|entity| &entity.name.text);
            let candidates = in_library.chain(in_moveset).map(String::as_str);
            let error = unknown_entity_error(name)
                .hint(
                    "a fighter is built on `Fighter`, and a shot on `Projectile`; to build on a \
                     bundled fighter, import it first, as in `import mallet`",
                )
                .maybe_hint(did_you_mean(&name.text, candidates));
            self.context.report(error);
        }
        None
    }

    /// Adds the members of an `extend` to its entity. If there is no such entity, uses of those
    /// members are not reported as unknown.
    fn merge_extension(&mut self, extension: &'a ast::Entity, declared: &mut [DeclaredEntity<'a>]) {
        let extended = self.resolve_extended_entity(extension);
        match declared.iter_mut().find(|entity| Some(entity.id) == extended) {
            Some(entity) => entity.members.extend(&extension.members),
            None => {
                let names = extension.members.iter().map(|member| member.name().text.clone());
                self.context.suppressed_names.extend(names);
            }
        }
    }

    /// Looks up the entity that an `extend` continues, which must be one of the moveset's.
    fn resolve_extended_entity(&mut self, extension: &ast::Entity) -> Option<Id<Entity>> {
        let name = &extension.name;
        let ty = self.context.find_type(name);
        if let Some(base) = base_name(extension) {
            let error = Diagnostic::new(Code::Misplaced, base.span, "`extend` cannot name a base")
                .hint(format!("name it once, in `entity {}`", name.text));
            self.context.report(error);
        }

        let model = &self.context.model;
        if let Some(NamedType::Entity(id)) = ty
            && model.is_in_moveset(model[id].name.span)
        {
            return Some(id);
        }
        if self.context.suppresses_unknown_name(&name.text, None) {
            return None;
        }
        let error = if let Some(NamedType::Entity(_)) = ty {
            let message =
                format!("`{}` belongs to the library, which all movesets share", name.text);
            Diagnostic::new(Code::CannotExtend, name.span, message)
                .hint(format!("build on it instead: `entity Mine: {} {{ … }}`", name.text))
        } else {
            let hint = "`extend` continues an entity from another file; give the whole folder, \
                        not one file";
            unknown_entity_error(name).hint(hint).maybe_hint(did_you_mean(
                &name.text,
                model.moveset.types.keys().map(String::as_str),
            ))
        };
        self.context.report(error);
        None
    }
}

/// Returns the base that an entity names, unless it names none or its header failed to parse.
fn base_name(entity: &ast::Entity) -> Option<&Name> {
    entity.base.as_ref()?.as_ref()
}

pub(crate) fn unknown_entity_error(name: &Name) -> Diagnostic {
    Diagnostic::new(Code::UnknownName, name.span, format!("there is no entity `{}`", name.text))
        .label("not found")
}
