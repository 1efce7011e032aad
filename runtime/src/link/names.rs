//! Finding what a package's references mean.

use std::collections::BTreeMap;

use super::members::{FieldSlot, Members, Sort};
use super::{Body, Chain, Linked, UnitId};
use crate::bytecode::{self, Constant, Home, RefId, Reference, Routine, Word};
use crate::{Button, Kind, Package, Symbol, rig};

/// Every declaration of every package.
#[derive(Default)]
pub(super) struct Names<'a> {
    pub(super) units: Vec<Unit<'a>>,
    /// In order of [`Kind`].
    pub(super) kinds: Vec<Members<'a>>,
}

pub(super) struct Unit<'a> {
    pub(super) code: &'a bytecode::Code,
    pub(super) docs: &'a [bytecode::Doc],
    /// Where its files begin among the program's.
    pub(super) first_file: u32,
    pub(super) kinds: BTreeMap<&'a str, Kind>,
    pub(super) rigs: BTreeMap<&'a str, usize>,
    functions: BTreeMap<&'a str, Chain>,
}

/// A member, found through the entity that a reference names. Its index holds for every heir.
#[derive(Clone, Copy)]
pub(super) struct Found<'n, 'a> {
    pub(super) owner: &'n Members<'a>,
    pub(super) index: usize,
}

fn missing(home: Home, name: &str) -> String {
    match home {
        Home::Own => format!("it uses `{name}`, which it does not have"),
        Home::Library | Home::Engine => {
            format!("it uses `{name}`, which this Passframe does not have; it may need a newer one")
        }
    }
}

impl<'a> Names<'a> {
    pub(super) fn add_unit(&mut self, package: &'a Package, files: &mut Vec<String>) {
        let (code, unit) = (package.code(), self.units.len());
        let functions = code.functions.iter();
        let functions = functions.map(|f| (&f.name[..], vec![Body { unit, routine: f.routine }]));
        self.units.push(Unit {
            code,
            docs: package.docs(),
            first_file: files.len() as u32,
            kinds: BTreeMap::new(),
            rigs: BTreeMap::new(),
            functions: functions.collect(),
        });
        let folder = if unit == 0 { "std/" } else { "" };
        files.extend(code.files.iter().map(|file| format!("{folder}{file}")));
    }

    pub(super) fn routine(&self, body: Body) -> &'a Routine {
        self.units[body.unit].code.routine(body.routine)
    }

    pub(super) fn reference(&self, unit: UnitId, id: RefId) -> &'a Reference {
        self.units[unit].code.reference(id)
    }

    /// Looks a top-level name up in one table of its home.
    fn top_level<'n, T>(
        &'n self,
        unit: UnitId,
        home: Home,
        name: &str,
        table: impl Fn(&'n Unit<'a>) -> &'n BTreeMap<&'a str, T>,
    ) -> Linked<&'n T> {
        let unit = &self.units[if home == Home::Own { unit } else { 0 }];
        table(unit).get(name).ok_or_else(|| missing(home, name))
    }

    pub(super) fn rig(&self, unit: UnitId, home: Home, name: &str) -> Linked<usize> {
        self.top_level(unit, home, name, |unit| &unit.rigs).copied()
    }

    pub(super) fn kind(&self, unit: UnitId, id: RefId) -> Linked<Kind> {
        let Reference { home, name, .. } = self.reference(unit, id);
        self.top_level(unit, *home, name, |unit| &unit.kinds).copied()
    }

    fn find(&self, unit: UnitId, at: &Reference, sort: Sort, name: &str) -> Linked<Found<'_, 'a>> {
        let entity = at.entity.as_deref().unwrap_or_default();
        let owner = &self.kinds[self.top_level(unit, at.home, entity, |unit| &unit.kinds)?.index()];
        let index = owner.visible(sort, name).ok_or_else(|| missing(at.home, name))?;
        Ok(Found { owner, index })
    }

    pub(super) fn member(&self, unit: UnitId, id: RefId, sort: Sort) -> Linked<Found<'_, 'a>> {
        let reference = self.reference(unit, id);
        self.find(unit, reference, sort, &reference.name)
    }

    /// The index of a member that `user` must have, by inheritance or as its own.
    pub(super) fn own(&self, user: &Members, unit: UnitId, id: RefId, sort: Sort) -> Linked<usize> {
        let Found { owner, index } = self.member(unit, id, sort)?;
        self.inherits(user, Some(owner.kind)).map(|()| index)
    }

    pub(super) fn inherits(&self, user: &Members, owner: Option<Kind>) -> Linked {
        let Some(owner) = owner else { return Ok(()) };
        let mut line = std::iter::successors(Some(user.kind), |kind| self.kinds[kind.index()].base);
        super::require(line.any(|kind| kind == owner), || {
            format!("it uses a member of {}", self.kinds[owner.index()].source.name)
        })
    }

    /// A function as `user` has it, overrides and all.
    pub(super) fn function<'n>(
        &'n self,
        user: &'n Members,
        unit: UnitId,
        id: RefId,
    ) -> Linked<&'n Chain> {
        match self.reference(unit, id) {
            Reference { entity: None, home, name, .. } => {
                self.top_level(unit, *home, name, |unit| &unit.functions)
            }
            _ => Ok(&user.functions[self.own(user, unit, id, Sort::Function)?]),
        }
    }

    /// A variable or a flag, and the kind that declares it unless the engine does.
    pub(super) fn field(&self, unit: UnitId, id: RefId) -> Linked<(Option<Kind>, FieldSlot)> {
        let reference = self.reference(unit, id);
        let Reference { home, name, .. } = reference;
        let (owner, slot) = if *home == Home::Engine {
            (None, FieldSlot::of_engine().find(|(field, _)| field.name == name).map(|f| f.1))
        } else if let Some(action) = &reference.action {
            let Found { owner, index } = self.find(unit, reference, Sort::Action, action)?;
            (Some(owner.kind), owner.actions[index].variables.get(&name[..]).copied())
        } else {
            let Found { owner, index } = self.member(unit, id, Sort::Field)?;
            (Some(owner.kind), Some(owner.fields[index]))
        };
        Ok((owner, slot.ok_or_else(|| missing(*home, name))?))
    }

    pub(super) fn constant(
        &self,
        unit: UnitId,
        constant: Constant,
        symbols: &mut Symbols,
    ) -> Linked<Word> {
        Ok(match constant {
            Constant::None => 0,
            Constant::Bool(value) => value.into(),
            Constant::Int(value) => value.cast_unsigned(),
            Constant::Float(value) => value.to_bits(),
            Constant::Name(name) => symbols.intern(self.units[unit].code.name(name)).0,
            Constant::Kind(id) => self.kind(unit, id)?.0,
            Constant::Action(id) => {
                let Found { owner, index } = self.member(unit, id, Sort::Action)?;
                owner.actions[index].value
            }
            Constant::Subaction(id) => {
                let Found { owner, index } = self.member(unit, id, Sort::Subaction)?;
                owner.subactions[index].value
            }
        })
    }
}

/// Gives equal texts equal symbols, whichever package they come from.
pub(super) struct Symbols(BTreeMap<String, Symbol>);

impl Symbols {
    pub(super) fn new() -> Symbols {
        let mut symbols = Symbols(BTreeMap::new());
        for name in Button::ALL.iter().map(|button| button.name()).chain([rig::ROOT]) {
            symbols.intern(name);
        }
        symbols
    }

    pub(super) fn intern(&mut self, text: &str) -> Symbol {
        let next = Symbol(self.0.len() as u32);
        *self.0.entry(text.to_owned()).or_insert(next)
    }

    pub(super) fn into_texts(self) -> Vec<String> {
        let mut all: Vec<_> = self.0.into_iter().collect();
        all.sort_by_key(|&(_, symbol)| symbol);
        all.into_iter().map(|(text, _)| text).collect()
    }
}
