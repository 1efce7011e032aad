//! Name resolution: finds the declaration that each of a package's references means.

use std::collections::BTreeMap;

use super::members::{EntityMembers, FieldSlot, MemberKind};
use super::symbols::SymbolTable;
use super::{LIBRARY_UNIT, LinkResult, OverrideChain, RoutineRef, UnitId, require};
use crate::bytecode::{self, Constant, Home, RefId, Reference, Routine, Word};
use crate::{Kind, Package, Symbol};

/// Every declaration of every unit. A unit is the library or one package (a compiled moveset).
///
/// A method that takes a `unit` and an `id` resolves that unit's reference with that id.
#[derive(Default)]
pub(super) struct Resolver<'a> {
    pub(super) units: Vec<Unit<'a>>,
    /// The members of each entity, indexed by [`Kind`].
    pub(super) entities: Vec<EntityMembers<'a>>,
}

/// The library or one package, with its top-level declarations by name.
pub(super) struct Unit<'a> {
    pub(super) code: &'a bytecode::Code,
    pub(super) docs: &'a [bytecode::Doc],
    pub(super) imported_entities: &'a [String],
    /// The index of the unit's first source file among the program's files.
    pub(super) first_file: u32,
    kinds: BTreeMap<&'a str, Kind>,
    /// The index of each rig among the program's rigs.
    pub(super) rigs: BTreeMap<&'a str, usize>,
    functions: BTreeMap<&'a str, OverrideChain>,
}

/// A member, found through the entity that a reference names.
struct ResolvedMember<'r, 'a> {
    owner: &'r EntityMembers<'a>,
    /// The member's slot, which is the same in every entity derived from `owner`.
    index: usize,
}

/// A variable or a flag that a reference names.
#[derive(Clone, Copy)]
pub(super) struct ResolvedField {
    /// The entity that the field was found in, or `None` for an engine field.
    pub(super) owner: Option<Kind>,
    pub(super) slot: FieldSlot,
}

fn missing_name_error(home: Home, name: &str) -> String {
    match home {
        Home::Own => format!("it uses `{name}`, which it does not have"),
        Home::Library | Home::Engine => {
            format!("it uses `{name}`, which this Passframe does not have; it may need a newer one")
        }
    }
}

impl<'a> Resolver<'a> {
    /// Adds a package as the next unit, and appends the paths of its source files to `files`.
    pub(super) fn add_unit(&mut self, package: &'a Package, files: &mut Vec<String>) -> UnitId {
        let code = package.code();
        let unit = self.units.len();
        let mut functions = BTreeMap::new();
        for function in &code.functions {
            let chain = vec![RoutineRef { unit, routine: function.routine }];
            functions.insert(function.name.as_str(), chain);
        }
        self.units.push(Unit {
            code,
            docs: package.docs(),
            imported_entities: package.imported_entities(),
            first_file: files.len() as u32,
            kinds: BTreeMap::new(),
            rigs: BTreeMap::new(),
            functions,
        });
        let folder = if unit == LIBRARY_UNIT { "std/" } else { "" };
        files.extend(code.files.iter().map(|file| format!("{folder}{file}")));
        unit
    }

    /// Declares an entity, whose base must already be declared. The names of its new actions and
    /// subactions are appended to `move_names`.
    pub(super) fn declare_entity(
        &mut self,
        unit: UnitId,
        source: &'a bytecode::Entity,
        move_names: &mut Vec<String>,
    ) -> LinkResult {
        let kind = Kind(self.entities.len() as u32);
        let mut members = match source.base {
            Some(id) => self.entities[self.kind(unit, id)?.index()].derive(kind, unit, source),
            None => EntityMembers::without_base(kind, unit, source),
        };
        members.add_declarations(move_names)?;
        self.units[unit].kinds.insert(&source.name, kind);
        self.entities.push(members);
        Ok(())
    }

    pub(super) fn routine(&self, RoutineRef { unit, routine }: RoutineRef) -> &'a Routine {
        self.units[unit].code.routine(routine)
    }

    pub(super) fn reference(&self, unit: UnitId, id: RefId) -> &'a Reference {
        self.units[unit].code.reference(id)
    }

    /// Gives the unit that `home` means in a reference from `unit`.
    fn home_unit(&self, unit: UnitId, home: Home) -> &Unit<'a> {
        &self.units[if home == Home::Own { unit } else { LIBRARY_UNIT }]
    }

    /// Finds a rig's index among the program's rigs.
    pub(super) fn rig(&self, unit: UnitId, home: Home, name: &str) -> LinkResult<usize> {
        let rigs = &self.home_unit(unit, home).rigs;
        rigs.get(name).copied().ok_or_else(|| missing_name_error(home, name))
    }

    pub(super) fn kind(&self, unit: UnitId, id: RefId) -> LinkResult<Kind> {
        let reference = self.reference(unit, id);
        self.kind_named(unit, reference.home, &reference.name)
    }

    fn kind_named(&self, unit: UnitId, home: Home, name: &str) -> LinkResult<Kind> {
        let kinds = &self.home_unit(unit, home).kinds;
        kinds.get(name).copied().ok_or_else(|| missing_name_error(home, name))
    }

    /// Finds the member called `name` in the entity that `reference` names.
    fn member_named(
        &self,
        unit: UnitId,
        reference: &Reference,
        member_kind: MemberKind,
        name: &str,
    ) -> LinkResult<ResolvedMember<'_, 'a>> {
        let entity_name = reference.entity.as_deref().unwrap_or_default();
        let owner = &self.entities[self.kind_named(unit, reference.home, entity_name)?.index()];
        let index = owner.find(member_kind, name);
        let index = index.ok_or_else(|| missing_name_error(reference.home, name))?;
        Ok(ResolvedMember { owner, index })
    }

    fn member(
        &self,
        unit: UnitId,
        id: RefId,
        member_kind: MemberKind,
    ) -> LinkResult<ResolvedMember<'_, 'a>> {
        let reference = self.reference(unit, id);
        self.member_named(unit, reference, member_kind, &reference.name)
    }

    /// Finds the slot of a member that `entity` must have, as its own or by inheritance.
    pub(super) fn member_index(
        &self,
        entity: &EntityMembers,
        unit: UnitId,
        id: RefId,
        member_kind: MemberKind,
    ) -> LinkResult<usize> {
        let ResolvedMember { owner, index } = self.member(unit, id, member_kind)?;
        self.require_inherits(entity, owner.kind)?;
        Ok(index)
    }

    /// Fails unless `entity` is `owner` or inherits from it.
    fn require_inherits(&self, entity: &EntityMembers, owner: Kind) -> LinkResult {
        let mut inheritance_chain =
            std::iter::successors(Some(entity.kind), |kind| self.entities[kind.index()].base);
        require(inheritance_chain.any(|ancestor| ancestor == owner), || {
            format!("it uses a member of {}", self.entities[owner.index()].source.name)
        })
    }

    /// Finds a function as `entity` has it, with all its overrides.
    pub(super) fn function<'r>(
        &'r self,
        entity: &'r EntityMembers,
        unit: UnitId,
        id: RefId,
    ) -> LinkResult<&'r OverrideChain> {
        let reference = self.reference(unit, id);
        if reference.entity.is_some() {
            let index = self.member_index(entity, unit, id, MemberKind::Function)?;
            return Ok(&entity.functions[index]);
        }
        let Reference { home, name, .. } = reference;
        let functions = &self.home_unit(unit, *home).functions;
        functions.get(name.as_str()).ok_or_else(|| missing_name_error(*home, name))
    }

    /// Finds a variable or a flag of the engine, of any entity, or of an action.
    pub(super) fn field(&self, unit: UnitId, id: RefId) -> LinkResult<ResolvedField> {
        let reference = self.reference(unit, id);
        let name = reference.name.as_str();
        let missing = || missing_name_error(reference.home, name);
        if reference.home == Home::Engine {
            let mut fields = FieldSlot::engine_fields();
            let (_, slot) = fields.find(|(field, _)| field.name == name).ok_or_else(missing)?;
            Ok(ResolvedField { owner: None, slot })
        } else if let Some(action) = &reference.action {
            let ResolvedMember { owner, index } =
                self.member_named(unit, reference, MemberKind::Action, action)?;
            let slot = *owner.actions[index].variables.get(name).ok_or_else(missing)?;
            Ok(ResolvedField { owner: Some(owner.kind), slot })
        } else {
            let ResolvedMember { owner, index } = self.member(unit, id, MemberKind::Field)?;
            Ok(ResolvedField { owner: Some(owner.kind), slot: owner.fields[index] })
        }
    }

    /// Finds a variable or a flag that `entity` must have, as its own or by inheritance.
    pub(super) fn field_of(
        &self,
        entity: &EntityMembers,
        unit: UnitId,
        id: RefId,
    ) -> LinkResult<FieldSlot> {
        let field = self.field(unit, id)?;
        if let Some(owner) = field.owner {
            self.require_inherits(entity, owner)?;
        }
        Ok(field.slot)
    }

    /// Gives the word that stands for a constant at run time.
    pub(super) fn constant(
        &self,
        unit: UnitId,
        constant: Constant,
        symbols: &mut SymbolTable,
    ) -> LinkResult<Word> {
        Ok(match constant {
            Constant::None => 0,
            Constant::Bool(value) => value.into(),
            Constant::Int(value) => value.cast_unsigned(),
            Constant::Float(value) => value.to_bits(),
            Constant::Name(name) => {
                let Symbol(word) = symbols.intern(self.units[unit].code.name(name));
                word
            }
            Constant::Kind(id) => self.kind(unit, id)?.word(),
            Constant::Action(id) => {
                let ResolvedMember { owner, index } = self.member(unit, id, MemberKind::Action)?;
                owner.actions[index].value
            }
            Constant::Subaction(id) => {
                let ResolvedMember { owner, index } =
                    self.member(unit, id, MemberKind::Subaction)?;
                owner.subactions[index].value
            }
        })
    }
}
