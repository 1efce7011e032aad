//! What an entity has: its base's members, with its own laid over them.
//!
//! An `override` joins the slot of what it replaces. Any other declaration takes a new slot, even
//! if a base has that name, and the base's code goes on using its own. That is why a library can
//! gain names and break no package.

use std::collections::BTreeMap;

use super::names::Names;
use super::{Body, Chain, Linked, UnitId, at_most, require};
use crate::builtins::fields::ALL_FIELDS;
use crate::builtins::{Access, EngineField, Hook};
use crate::bytecode::{self, Field, Function, RoutineId, Word};
use crate::program::Variable;
use crate::{Kind, limits};

/// Members of different sorts may share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sort {
    Field,
    Function,
    Action,
    Subaction,
}

#[derive(Clone)]
pub(super) struct Members<'a> {
    pub(super) kind: Kind,
    pub(super) base: Option<Kind>,
    pub(super) unit: UnitId,
    pub(super) source: &'a bytecode::Entity,
    visible: BTreeMap<(Sort, &'a str), usize>,
    pub(super) fields: Vec<FieldSlot>,
    pub(super) field_words: usize,
    pub(super) flags: Vec<Variable>,
    /// Its own variables and flags.
    pub(super) declared: Vec<Variable>,
    pub(super) functions: Vec<Chain>,
    pub(super) hooks: HookChains,
    pub(super) actions: Vec<ActionSlot<'a>>,
    pub(super) subactions: Vec<SubactionSlot<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct FieldSlot {
    /// From the start of the entity's memory or, if `in_action`, of the action's.
    pub(super) offset: usize,
    pub(super) words: usize,
    pub(super) in_action: bool,
    pub(super) writable: bool,
    /// An index into [`Members::flags`].
    pub(super) flag: Option<u16>,
}

pub(super) type HookChains = [Vec<Chain>; Hook::COUNT];

#[derive(Clone, Default)]
pub(super) struct ActionSlot<'a> {
    pub(super) value: Word,
    pub(super) variables: BTreeMap<&'a str, FieldSlot>,
    pub(super) parameter_words: usize,
    /// Of parameters and variables together.
    pub(super) words: usize,
    pub(super) setups: Vec<Body>,
    pub(super) enter: Chain,
    pub(super) step: Chain,
    pub(super) exit: Chain,
    pub(super) hooks: HookChains,
}

#[derive(Clone)]
pub(super) struct SubactionSlot<'a> {
    pub(super) value: Word,
    /// The declaration, and then each override of it.
    pub(super) versions: Vec<(UnitId, &'a bytecode::Subaction)>,
}

impl FieldSlot {
    fn new(offset: usize, words: usize) -> FieldSlot {
        FieldSlot { offset, words, in_action: false, writable: true, flag: None }
    }

    pub(super) fn of_engine() -> impl Iterator<Item = (&'static EngineField, FieldSlot)> {
        ALL_FIELDS.iter().scan((0, 0), |(offset, flags), field| {
            let slot = FieldSlot {
                writable: field.access != Access::ReadOnly,
                flag: (field.access == Access::Flag).then_some(*flags),
                ..FieldSlot::new(*offset, field.ty.words())
            };
            *offset += slot.words;
            *flags += u16::from(slot.flag.is_some());
            Some((field, slot))
        })
    }

    pub(super) fn range(self) -> std::ops::Range<usize> {
        self.offset..self.offset + self.words
    }
}

impl<'a> Names<'a> {
    /// Adds an entity, whose base must have been added. `moves` gains its new actions' and
    /// subactions' names.
    pub(super) fn declare(
        &mut self,
        unit: UnitId,
        source: &'a bytecode::Entity,
        moves: &mut Vec<String>,
    ) -> Linked {
        let kind = Kind(self.kinds.len() as u32);
        let base = source.base.map(|base| self.kind(unit, base)).transpose()?;
        let mut members = match base {
            Some(Kind(index)) => self.kinds[index as usize].clone(),
            None => Members::bare(source),
        };
        (members.kind, members.base, members.unit, members.source) = (kind, base, unit, source);
        members.add_own(moves)?;
        self.units[unit].kinds.insert(&source.name, kind);
        self.kinds.push(members);
        Ok(())
    }
}

impl<'a> Members<'a> {
    /// What every entity starts from.
    fn bare(source: &'a bytecode::Entity) -> Members<'a> {
        let flags = FieldSlot::of_engine().filter(|(_, slot)| slot.flag.is_some());
        let flags = flags.map(|(f, slot)| Variable {
            name: f.name.into(),
            ty: f.ty,
            addresses: slot.range(),
        });
        Members {
            kind: Kind(0),
            base: None,
            unit: 0,
            source,
            visible: BTreeMap::new(),
            fields: Vec::new(),
            field_words: FieldSlot::of_engine().map(|(_, slot)| slot.words).sum(),
            flags: flags.collect(),
            declared: Vec::new(),
            functions: Vec::new(),
            hooks: HookChains::default(),
            actions: Vec::new(),
            subactions: Vec::new(),
        }
    }

    pub(super) fn visible(&self, sort: Sort, name: &str) -> Option<usize> {
        let visible: &BTreeMap<(Sort, &str), usize> = &self.visible;
        visible.get(&(sort, name)).copied()
    }

    /// The slot that a declaration fills. If it is `next`, the caller makes it.
    fn slot(&mut self, sort: Sort, name: &'a str, overrides: bool, next: usize) -> Linked<usize> {
        if overrides {
            return self.visible(sort, name).ok_or_else(|| nothing_to_override(name));
        }
        let count =
            self.fields.len() + self.functions.len() + self.actions.len() + self.subactions.len();
        at_most(count + 1, limits::MEMBERS, "variables, functions, actions and subactions")?;
        self.visible.insert((sort, name), next);
        Ok(next)
    }

    fn add_own(&mut self, moves: &mut Vec<String>) -> Linked {
        let (source, unit) = (self.source, self.unit);
        let mut new_value = |name: &str| {
            moves.push(name.to_owned());
            moves.len() as Word
        };
        self.declared.clear();
        for field in &source.fields {
            self.add_field(field)?;
        }
        for Function { name, overrides, routine } in &source.functions {
            let index = self.slot(Sort::Function, name, *overrides, self.functions.len())?;
            self.functions.extend((!overrides).then(Chain::new));
            extend(&mut self.functions[index], unit, Some(*routine))?;
        }
        add_hooks(&mut self.hooks, unit, &source.hooks)?;
        for action in &source.actions {
            let index =
                self.slot(Sort::Action, &action.name, action.overrides, self.actions.len())?;
            if !action.overrides {
                self.actions
                    .push(ActionSlot { value: new_value(&action.name), ..Default::default() });
            }
            self.actions[index].add(unit, action)?;
        }
        for subaction in &source.subactions {
            let (name, next) = (&subaction.name, self.subactions.len());
            let index = self.slot(Sort::Subaction, name, subaction.overrides, next)?;
            if !subaction.overrides {
                self.subactions
                    .push(SubactionSlot { value: new_value(name), versions: Vec::new() });
            }
            let versions = &mut self.subactions[index].versions;
            versions.push((unit, subaction));
            at_most(versions.len(), limits::CHAIN_DEPTH, OVERRIDES)?;
        }
        Ok(())
    }

    fn add_field(&mut self, field: &'a Field) -> Linked {
        self.slot(Sort::Field, &field.name, false, self.fields.len())?;
        let mut slot = FieldSlot::new(self.field_words, field.words.into());
        let variable = Variable { name: field.name.clone(), ty: field.ty, addresses: slot.range() };
        self.declared.push(variable.clone());
        if field.flag {
            slot.flag = Some(self.flags.len() as u16);
            self.flags.push(variable);
            at_most(self.flags.len(), limits::FLAGS, "flags")?;
        }
        self.field_words += slot.words;
        at_most(self.field_words, limits::MEMORY_WORDS, "words of variables")?;
        self.fields.push(slot);
        Ok(())
    }
}

impl<'a> ActionSlot<'a> {
    fn add(&mut self, unit: UnitId, action: &'a bytecode::Action) -> Linked {
        let parameters = if action.overrides { &[] } else { &action.parameters[..] };
        self.parameter_words += parameters.iter().map(|p| usize::from(p.words)).sum::<usize>();
        for field in parameters.iter().chain(&action.variables) {
            let slot =
                FieldSlot { in_action: true, ..FieldSlot::new(self.words, field.words.into()) };
            self.words += slot.words;
            at_most(self.words, limits::MEMORY_WORDS, "words of variables in one action")?;
            self.variables.insert(&field.name, slot);
        }
        extend(&mut self.setups, unit, action.setup)?;
        extend(&mut self.enter, unit, action.enter)?;
        extend(&mut self.step, unit, action.step)?;
        extend(&mut self.exit, unit, action.exit)?;
        add_hooks(&mut self.hooks, unit, &action.hooks)
    }
}

const OVERRIDES: &str = "overrides of one thing";

fn nothing_to_override(name: &str) -> String {
    format!("it overrides `{name}`, which its base does not have")
}

pub(super) fn extend(chain: &mut Chain, unit: UnitId, routine: Option<RoutineId>) -> Linked {
    chain.extend(routine.map(|routine| Body { unit, routine }));
    at_most(chain.len(), limits::CHAIN_DEPTH, OVERRIDES)
}

/// A hook without `override` runs after those inherited. One with it replaces the last of them.
fn add_hooks(hooks: &mut HookChains, unit: UnitId, new: &[Function]) -> Linked {
    for Function { name, overrides, routine } in new {
        let hook =
            Hook::from_name(name).ok_or_else(|| format!("this Passframe has no hook `{name}`"))?;
        let chains = &mut hooks[hook as usize];
        chains.extend((!overrides).then(Chain::new));
        require(chains.len() <= limits::CHAIN_DEPTH, || {
            format!("it answers `{name}` too many times")
        })?;
        extend(chains.last_mut().ok_or_else(|| nothing_to_override(name))?, unit, Some(*routine))?;
    }
    Ok(())
}
