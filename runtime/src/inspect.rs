//! The state of an entity's script in readable form, for an inspector: its variables, and where each
//! of its lists (its subaction's timed scripts) has got to.

use crate::builtins::ENGINE_FIELDS;
use crate::bytecode::{Type, Word};
use crate::program::Variable;
use crate::vm::{CURSOR_WORDS, ENDED_STAMP, Op};
use crate::{EntityView, Handle, Kind, Program, Value};

/// A variable or a flag of an entity, with its current value.
#[derive(Clone, Debug, PartialEq)]
pub struct VariableValue {
    pub name: String,
    /// The kind that declares the variable, or `None` if the engine does.
    pub owner: Option<Kind>,
    pub is_flag: bool,
    pub value: Value,
    /// Whether the value differs from the one that the entity's kind starts with.
    pub has_changed: bool,
}

/// Where one of the playing subaction's lists has got to.
#[derive(Clone, Debug, PartialEq)]
pub struct ListPosition<'a> {
    pub name: &'a str,
    /// The frame on which the list next runs, or `None` if the list has ended.
    pub next_frame: Option<u32>,
    /// The file of `line`. Those of the library start with `std/`.
    pub file: &'a str,
    /// The line of the timer at which the list waits, or of the last one if the list has ended.
    pub line: u32,
}

impl Program {
    /// Whether a kind has a `bool` variable of this name that is true when an entity is made.
    #[doc(hidden)]
    pub fn starts_true(&self, kind: Kind, name: &str) -> bool {
        let bases = self.kind_and_bases(Some(kind));
        let mut variables = bases.flat_map(|base| &self.class(base).declared_variables);
        variables.find(|variable| variable.name == name).is_some_and(|variable| {
            let words = &self.class(kind).initial_fields[variable.addresses.clone()];
            variable.ty == Type::Bool && words.iter().all(|&word| word != 0)
        })
    }
}

impl<'a> EntityView<'a> {
    /// Lists the entity's variables and flags: its own, then its bases', and then the engine's.
    #[doc(hidden)]
    pub fn variables(&self) -> Vec<VariableValue> {
        let program = &self.setup.program;
        let mut variables = Vec::new();
        for kind in program.kind_and_bases(Some(self.kind())) {
            for variable in &program.class(kind).declared_variables {
                variables.push(self.read_variable(variable, Some(kind)));
            }
        }
        let mut start = 0;
        for field in ENGINE_FIELDS {
            let addresses = start..start + field.ty.words();
            start = addresses.end;
            let variable = Variable { name: field.name.into(), ty: field.ty, addresses };
            variables.push(self.read_variable(&variable, None));
        }
        variables.retain(|variable| !is_generated(&variable.name));
        variables
    }

    /// Lists the name and the value of each parameter and variable of the running action.
    #[doc(hidden)]
    pub fn action_variables(&self) -> Vec<(&'a str, Value)> {
        let Some(index) = self.entity().action else { return Vec::new() };
        let memory = &self.memory()[self.class().layout.action_variable_addresses()];
        let mut values = Vec::new();
        for variable in &self.class().actions[usize::from(index)].variables {
            if !is_generated(&variable.name) {
                values.push((variable.name.as_str(), self.decode_variable(variable, memory)));
            }
        }
        values
    }

    #[doc(hidden)]
    pub fn list_positions(&self) -> Vec<ListPosition<'a>> {
        let Some(subaction) = self.current_subaction() else { return Vec::new() };
        let code = &self.setup.program.code;
        let cursors = self.memory()[self.class().layout.list_cursors..].chunks(CURSOR_WORDS);
        let mut positions = Vec::new();
        for (list, cursor) in subaction.lists.iter().zip(cursors) {
            let stamp = cursor[0];
            let resume_at = cursor[1] as usize;
            // A list resumes just after its timer, but at the start of a `hold`.
            let follows_timer = cursor[1] != list.start
                && matches!(code.ops[resume_at - 1], Op::Wait { .. } | Op::At { .. });
            let location = code.locations[if follows_timer { resume_at - 1 } else { resume_at }];
            positions.push(ListPosition {
                name: &list.name,
                next_frame: (stamp != ENDED_STAMP).then_some(stamp),
                file: &code.files[location.file as usize],
                line: location.line,
            });
        }
        positions
    }

    fn read_variable(&self, variable: &Variable, owner: Option<Kind>) -> VariableValue {
        let class = self.class();
        let addresses = variable.addresses.clone();
        VariableValue {
            name: variable.name.clone(),
            owner,
            is_flag: class.flags.iter().any(|flag| flag.addresses == addresses),
            value: self.decode_variable(variable, self.memory()),
            has_changed: self.memory()[addresses.clone()] != class.initial_fields[addresses],
        }
    }

    fn decode_variable(&self, variable: &Variable, memory: &[Word]) -> Value {
        let item_words = memory[variable.addresses.clone()].chunks(variable.ty.words());
        let mut items: Vec<_> =
            item_words.map(|words| self.decode_value(variable.ty, words)).collect();
        if items.len() == 1 { items.remove(0) } else { Value::Array(items) }
    }

    /// Converts a script's value to a readable one. A live handle becomes the name of its entity's kind.
    pub(crate) fn decode_value(&self, ty: Type, words: &[Word]) -> Value {
        let program = &self.setup.program;
        if ty == Type::Entity
            && let Some(slot) = Handle(words[0]).resolve(&self.world.slots)
        {
            return Value::Text(program.kind_name(self.world.slots[slot].kind).into());
        }
        program.decode_value(ty, words)
    }
}

/// Whether a variable is a behaviour tree's hidden state, whose name has a dot in it.
fn is_generated(name: &str) -> bool {
    name.contains('.')
}
