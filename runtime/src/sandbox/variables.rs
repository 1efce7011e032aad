//! Reading and writing the variables of a sandbox's entities, and calling queries on them.
//!
//! A handle here is a word, as a script stores it. A `port` is a fighter's index among the players.

use glam::Vec2;

use super::Sandbox;
use crate::builtins::fields::POSITION;
use crate::builtins::{BoundArguments, Builtin, ENGINE_FIELDS, Handler};
use crate::bytecode::{Type, Word};
use crate::value::MemoryValue;
use crate::vm::CallSite;
use crate::{EntityView, Handle, Kind, Value};

/// A variable or a flag of an entity, with its current value.
#[derive(Clone, Debug, PartialEq)]
pub struct VariableValue {
    pub name: String,
    /// The kind that declares the variable, or `None` if the engine does.
    pub owner: Option<Kind>,
    pub is_flag: bool,
    pub value: Value,
}

impl Sandbox {
    fn resolve(&self, handle: Word) -> Option<usize> {
        Handle(handle).resolve(&self.state.world.slots)
    }

    pub fn entity(&self, handle: Word) -> Option<EntityView<'_>> {
        Some(EntityView::new(&self.simulation.setup, &self.state.world, self.resolve(handle)?))
    }

    pub fn memory_mut(&mut self, handle: Word) -> Option<&mut [Word]> {
        let addresses = self.simulation.setup.memory_range(self.resolve(handle)?);
        Some(&mut self.state.world.memory[addresses])
    }

    /// Converts a script's value to a readable one. A live handle becomes the name of its entity's kind.
    pub fn decode_value(&self, ty: Type, words: &[Word]) -> Value {
        if ty == Type::Entity
            && let Some(entity) = self.entity(words[0])
        {
            return Value::Text(self.program().kind_name(entity.kind()).into());
        }
        self.program().decode_value(ty, words)
    }

    /// Lists a fighter's variables and flags: its own, then its bases', and then the engine's.
    pub fn variable_values(&self, port: usize) -> Vec<VariableValue> {
        let program = self.program();
        let fighter = self.fighter(port);
        let mut names = Vec::new();
        for kind in program.kind_and_bases(Some(fighter.kind())) {
            for variable in &program.class(kind).declared_variables {
                names.push((Some(kind), variable.name.as_str()));
            }
        }
        names.extend(ENGINE_FIELDS.iter().map(|field| (None, field.name)));
        // A name with a dot in it is a behaviour tree's hidden state.
        names.retain(|(_, name)| !name.contains('.'));
        names
            .into_iter()
            .filter_map(|(owner, name)| self.read_variable(fighter, owner, name))
            .collect()
    }

    fn read_variable(
        &self,
        entity: EntityView,
        owner: Option<Kind>,
        name: &str,
    ) -> Option<VariableValue> {
        let program = self.program();
        let (ty, addresses) = program.find_variable(owner, name)?;
        let is_flag =
            program.class(entity.kind()).flags.iter().any(|flag| flag.addresses == addresses);
        let item_words = entity.memory()[addresses].chunks(ty.words());
        let mut items: Vec<_> = item_words.map(|words| self.decode_value(ty, words)).collect();
        let value = if items.len() == 1 { items.remove(0) } else { Value::Array(items) };
        Some(VariableValue { name: name.into(), owner, is_flag, value })
    }

    /// Sets one of the engine's variables in a fighter. Panics if the engine has none of that name.
    pub fn set_variable(&mut self, port: usize, name: &str, words: &[Word]) {
        let (_, addresses) = self.program().find_variable(None, name).expect("the engine has it");
        let handle = self.fighter(port).handle().word();
        let memory = self.memory_mut(handle).expect("a fighter is always there");
        memory[addresses].copy_from_slice(words);
    }

    pub fn set_position(&mut self, port: usize, position: Vec2) {
        self.set_variable(port, "position", &position.to_words());
    }

    /// Calls a query builtin as an entity's own script would, between two ticks. `use_ints` selects
    /// the builtin's overload for `int`s. The error describes the fault that the call would cause.
    pub fn call_query(
        &mut self,
        handle: Word,
        builtin: &'static Builtin,
        use_ints: bool,
        argument_words: &[Word],
    ) -> Result<[Word; 2], String> {
        let mut arguments = BoundArguments::default();
        arguments.words[..argument_words.len()].copy_from_slice(argument_words);
        let handler = builtin.select_handler(use_ints);
        let run = match handler {
            Handler::Pure(compute) => {
                let result = compute(arguments.reader(&[])).map_err(|error| error.to_string())?;
                return Ok(result.to_words());
            }
            Handler::Script(run) => run,
        };

        let slot = self.resolve(handle).ok_or("the handle is `none`")?;
        let mut machine = self.machine(slot);
        // The call has no register for its result, so it borrows the first two words of memory, which
        // hold the position.
        let position = POSITION.get(machine.memory);
        let site = CallSite { builtin, handler, arguments, any_type: Type::Int, result: 0..2 };
        let outcome = run(&mut machine, &site);
        let result = [machine.memory[0], machine.memory[1]];
        POSITION.set(machine.memory, position);
        outcome.map_err(|cause| cause.to_string())?;
        Ok(result)
    }
}
