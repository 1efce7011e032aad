//! Inheritance: builds an entity's table of members from its base's and its own declarations.
//!
//! Each member has a slot, as in a vtable. An `override` joins the slot of the member that it
//! replaces. Any other declaration takes a new slot, even if a base has a member of that name, and
//! the base's code goes on using its own. That is why a library can gain names and break no
//! package.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{LinkResult, OverrideChain, RoutineRef, UnitId, check_limit, require};
use crate::builtins::fields::ALL_FIELDS;
use crate::builtins::{Access, EngineField, Hook};
use crate::bytecode::{self, Field, Function, RoutineId, Word};
use crate::program::Variable;
use crate::{Kind, limits};

/// The namespace of a member. Members of different kinds may share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MemberKind {
    Field,
    Function,
    Action,
    Subaction,
}

/// All the members of one entity, inherited ones first.
#[derive(Clone)]
pub(super) struct EntityMembers<'a> {
    pub(super) kind: Kind,
    pub(super) base: Option<Kind>,
    pub(super) unit: UnitId,
    pub(super) source: &'a bytecode::Entity,
    /// The slot that each name means in this entity. A later declaration hides an earlier one.
    slot_by_name: BTreeMap<(MemberKind, &'a str), usize>,
    /// The variables and flags that scripts declare, without the engine's.
    pub(super) fields: Vec<FieldSlot>,
    /// The size of all variables and flags, the engine's included, in words.
    pub(super) field_words: usize,
    /// Every flag, the engine's included.
    pub(super) flags: Vec<Variable>,
    /// The variables and flags that this entity declares itself.
    pub(super) declared_variables: Vec<Variable>,
    pub(super) functions: Vec<OverrideChain>,
    pub(super) hooks: HookChains,
    pub(super) actions: Vec<ActionSlot<'a>>,
    pub(super) subactions: Vec<SubactionSlot<'a>>,
}

/// The position of a variable or a flag in an entity's memory.
#[derive(Clone, Copy, Debug)]
pub(super) struct FieldSlot {
    /// The offset in words from the start of the memory or, if `in_action`, of the action's
    /// variables.
    pub(super) offset: usize,
    pub(super) words: usize,
    /// Whether the field is a parameter or a variable of an action.
    pub(super) in_action: bool,
    pub(super) writable: bool,
    /// An index into [`EntityMembers::flags`], if the field is a flag.
    pub(super) flag: Option<u16>,
}

/// The handlers of each hook, indexed by [`Hook`], in the order that they run.
pub(super) type HookChains = [Vec<OverrideChain>; Hook::COUNT];

/// An action, merged with all its overrides.
#[derive(Clone, Default)]
pub(super) struct ActionSlot<'a> {
    /// The word that stands for this action in a script.
    pub(super) value: Word,
    /// The kind that last declared or overrode the action.
    pub(super) declared_in: Kind,
    /// The action's parameters and variables, by name.
    pub(super) variables: BTreeMap<&'a str, FieldSlot>,
    /// The parameters and the variables in order, with addresses from the start of their region.
    pub(super) declared_variables: Vec<Variable>,
    pub(super) parameter_words: usize,
    /// The size of the parameters and the variables together, in words.
    pub(super) variable_words: usize,
    /// The routines that initialise the variables of the action and of each override. All of them
    /// run.
    pub(super) initialisers: Vec<RoutineRef>,
    pub(super) enter: OverrideChain,
    pub(super) step: OverrideChain,
    pub(super) exit: OverrideChain,
    pub(super) hooks: HookChains,
}

/// A subaction, with all its overrides.
#[derive(Clone)]
pub(super) struct SubactionSlot<'a> {
    /// The word that stands for this subaction in a script.
    pub(super) value: Word,
    /// The kind that last declared or overrode the subaction.
    pub(super) declared_in: Kind,
    /// The first declaration, followed by each override of it.
    pub(super) versions: Vec<(UnitId, &'a bytecode::Subaction)>,
}

impl FieldSlot {
    /// Makes the slot of an entity's ordinary `var`.
    fn new(offset: usize, words: usize) -> FieldSlot {
        FieldSlot { offset, words, in_action: false, writable: true, flag: None }
    }

    /// Lists the engine's fields with their slots, which begin every entity's memory.
    pub(super) fn engine_fields() -> impl Iterator<Item = (&'static EngineField, FieldSlot)> {
        let mut offset = 0;
        let mut flag_count = 0;
        ALL_FIELDS.iter().map(move |field| {
            let mut slot = FieldSlot::new(offset, field.ty.words());
            offset += slot.words;
            slot.writable = field.access != Access::ReadOnly;
            if field.access == Access::Flag {
                slot.flag = Some(flag_count);
                flag_count += 1;
            }
            (field, slot)
        })
    }

    pub(super) fn range(self) -> Range<usize> {
        self.offset..self.offset + self.words
    }
}

impl<'a> EntityMembers<'a> {
    /// Starts the members of an entity that has no base, with only the engine's fields.
    pub(super) fn without_base(kind: Kind, unit: UnitId, source: &'a bytecode::Entity) -> Self {
        let mut field_words = 0;
        let mut flags = Vec::new();
        for (field, slot) in FieldSlot::engine_fields() {
            field_words += slot.words;
            if slot.flag.is_some() {
                flags.push(Variable {
                    name: field.name.into(),
                    ty: field.ty,
                    addresses: slot.range(),
                });
            }
        }
        EntityMembers {
            kind,
            base: None,
            unit,
            source,
            slot_by_name: BTreeMap::new(),
            fields: Vec::new(),
            field_words,
            flags,
            declared_variables: Vec::new(),
            functions: Vec::new(),
            hooks: HookChains::default(),
            actions: Vec::new(),
            subactions: Vec::new(),
        }
    }

    /// Starts the members of an entity that has this one as its base, with all that it inherits.
    pub(super) fn derive(&self, kind: Kind, unit: UnitId, source: &'a bytecode::Entity) -> Self {
        EntityMembers {
            kind,
            base: Some(self.kind),
            unit,
            source,
            declared_variables: Vec::new(),
            ..self.clone()
        }
    }

    /// Finds the slot that a name means in this entity.
    pub(super) fn find(&self, member_kind: MemberKind, name: &str) -> Option<usize> {
        // This shortens the keys' lifetime to that of `name`, which the lookup needs.
        let slot_by_name: &BTreeMap<(MemberKind, &str), usize> = &self.slot_by_name;
        slot_by_name.get(&(member_kind, name)).copied()
    }

    /// Adds the entity's own declarations to those that it inherits. The names of its new actions
    /// and subactions are appended to `move_names`.
    pub(super) fn add_declarations(&mut self, move_names: &mut Vec<String>) -> LinkResult {
        let source = self.source;
        for field in &source.fields {
            self.add_field(field)?;
        }
        for function in &source.functions {
            self.add_function(function)?;
        }
        add_hooks(&mut self.hooks, self.unit, &source.hooks)?;
        for action in &source.actions {
            self.add_action(action, move_names)?;
        }
        for subaction in &source.subactions {
            self.add_subaction(subaction, move_names)?;
        }
        Ok(())
    }

    /// Finds the slot that a declaration adds its code to. A new member has just declared one, so
    /// this fails only for an `override` of nothing.
    fn slot_to_extend(&self, member_kind: MemberKind, name: &str) -> LinkResult<usize> {
        self.find(member_kind, name).ok_or_else(|| nothing_to_override_error(name))
    }

    /// Binds a name to the next free slot of its kind, which the caller must then fill.
    fn declare_slot(&mut self, member_kind: MemberKind, name: &'a str) -> LinkResult {
        let count =
            self.fields.len() + self.functions.len() + self.actions.len() + self.subactions.len();
        check_limit(count + 1, limits::MEMBERS, "variables, functions, actions and subactions")?;
        let index = match member_kind {
            MemberKind::Field => self.fields.len(),
            MemberKind::Function => self.functions.len(),
            MemberKind::Action => self.actions.len(),
            MemberKind::Subaction => self.subactions.len(),
        };
        self.slot_by_name.insert((member_kind, name), index);
        Ok(())
    }

    fn add_field(&mut self, field: &'a Field) -> LinkResult {
        self.declare_slot(MemberKind::Field, &field.name)?;
        let mut slot = FieldSlot::new(self.field_words, field.words.into());
        let variable = Variable { name: field.name.clone(), ty: field.ty, addresses: slot.range() };
        self.declared_variables.push(variable.clone());
        if field.flag {
            slot.flag = Some(self.flags.len() as u16);
            self.flags.push(variable);
            check_limit(self.flags.len(), limits::FLAGS, "flags")?;
        }
        self.field_words += slot.words;
        check_limit(self.field_words, limits::MEMORY_WORDS, "words of variables")?;
        self.fields.push(slot);
        Ok(())
    }

    fn add_function(&mut self, function: &'a Function) -> LinkResult {
        if !function.overrides {
            self.declare_slot(MemberKind::Function, &function.name)?;
            self.functions.push(OverrideChain::new());
        }
        let index = self.slot_to_extend(MemberKind::Function, &function.name)?;
        push_routine(&mut self.functions[index], self.unit, function.routine)
    }

    fn add_action(
        &mut self,
        action: &'a bytecode::Action,
        move_names: &mut Vec<String>,
    ) -> LinkResult {
        if !action.overrides {
            self.declare_slot(MemberKind::Action, &action.name)?;
            let value = register_move(move_names, &action.name);
            self.actions.push(ActionSlot { value, ..ActionSlot::default() });
        }
        let index = self.slot_to_extend(MemberKind::Action, &action.name)?;
        self.actions[index].declared_in = self.kind;
        self.actions[index].merge(self.unit, action)
    }

    fn add_subaction(
        &mut self,
        subaction: &'a bytecode::Subaction,
        move_names: &mut Vec<String>,
    ) -> LinkResult {
        if !subaction.overrides {
            self.declare_slot(MemberKind::Subaction, &subaction.name)?;
            let value = register_move(move_names, &subaction.name);
            self.subactions.push(SubactionSlot {
                value,
                declared_in: self.kind,
                versions: Vec::new(),
            });
        }
        let index = self.slot_to_extend(MemberKind::Subaction, &subaction.name)?;
        self.subactions[index].declared_in = self.kind;
        let versions = &mut self.subactions[index].versions;
        versions.push((self.unit, subaction));
        check_override_count(versions.len())
    }
}

impl<'a> ActionSlot<'a> {
    /// Adds the variables and blocks of the action's first declaration, or of an override.
    fn merge(&mut self, unit: UnitId, action: &'a bytecode::Action) -> LinkResult {
        if !action.overrides {
            for parameter in &action.parameters {
                self.parameter_words += usize::from(parameter.words);
                self.add_variable(parameter)?;
            }
        }
        for variable in &action.variables {
            self.add_variable(variable)?;
        }
        let blocks = [
            (&mut self.initialisers, action.setup),
            (&mut self.enter, action.enter),
            (&mut self.step, action.step),
            (&mut self.exit, action.exit),
        ];
        for (chain, routine) in blocks {
            if let Some(routine) = routine {
                push_routine(chain, unit, routine)?;
            }
        }
        add_hooks(&mut self.hooks, unit, &action.hooks)
    }

    fn add_variable(&mut self, field: &'a Field) -> LinkResult {
        let slot = FieldSlot {
            in_action: true,
            ..FieldSlot::new(self.variable_words, field.words.into())
        };
        self.variable_words += slot.words;
        check_limit(self.variable_words, limits::MEMORY_WORDS, "words of variables in one action")?;
        self.variables.insert(&field.name, slot);
        let variable = Variable { name: field.name.clone(), ty: field.ty, addresses: slot.range() };
        self.declared_variables.push(variable);
        Ok(())
    }
}

/// Adds a name to the program's table of actions and subactions, and gives the word that stands for
/// it in a script.
fn register_move(move_names: &mut Vec<String>, name: &str) -> Word {
    move_names.push(name.to_owned());
    // The word is the index plus 1, which leaves 0 for `none`.
    move_names.len() as Word
}

fn nothing_to_override_error(name: &str) -> String {
    format!("it overrides `{name}`, which its base does not have")
}

fn check_override_count(count: usize) -> LinkResult {
    check_limit(count, limits::CHAIN_DEPTH, "overrides of one thing")
}

/// Appends a routine to a chain, where it overrides any that are already there.
pub(super) fn push_routine(
    chain: &mut OverrideChain,
    unit: UnitId,
    routine: RoutineId,
) -> LinkResult {
    chain.push(RoutineRef { unit, routine });
    check_override_count(chain.len())
}

/// Adds handlers for hooks. A handler without `override` runs after the inherited ones, and a
/// handler with it replaces the last of them.
fn add_hooks(hooks: &mut HookChains, unit: UnitId, handlers: &[Function]) -> LinkResult {
    for Function { name, overrides, routine } in handlers {
        let hook =
            Hook::from_name(name).ok_or_else(|| format!("this Passframe has no hook `{name}`"))?;
        let chains = &mut hooks[hook as usize];
        if !overrides {
            chains.push(OverrideChain::new());
        }
        require(chains.len() <= limits::CHAIN_DEPTH, || {
            format!("it answers `{name}` too many times")
        })?;
        let chain = chains.last_mut().ok_or_else(|| nothing_to_override_error(name))?;
        push_routine(chain, unit, *routine)?;
    }
    Ok(())
}
