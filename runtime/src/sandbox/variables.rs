//! Reading and writing the variables of a sandbox's entities, and calling queries on them.
//!
//! A handle here is a word, as a script stores it. A `port` is a fighter's index among the players.

use glam::Vec2;

use super::Sandbox;
use crate::builtins::fields::POSITION;
use crate::builtins::{BoundArguments, Builtin, Handler};
use crate::bytecode::{Type, Word};
use crate::value::MemoryValue;
use crate::vm::CallSite;
use crate::{EntityView, Handle, Value};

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
        self.fighter(0).decode_value(ty, words)
    }

    /// Sets one of a fighter's variables. Panics if the fighter has none of that name.
    pub fn set_variable(&mut self, port: usize, name: &str, words: &[Word]) {
        // The engine's own variable comes first, since a moveset may declare one of the same name.
        let program = self.program();
        let variable = program.find_variable(None, name);
        let variable =
            variable.or_else(|| program.find_variable(Some(self.fighter(port).kind()), name));
        let (_, addresses) = variable.expect("the fighter has the variable");
        let handle = self.fighter(port).handle().word();
        let memory = self.memory_mut(handle).expect("a fighter is always there");
        memory[addresses].copy_from_slice(words);
    }

    pub fn set_position(&mut self, port: usize, position: Vec2) {
        self.set_variable(port, "position", &position.to_words());
    }

    /// Moves every entity that belongs to a port, apart from its fighter, by `offset` pixels.
    pub fn translate_spawned_entities(&mut self, port: usize, offset: Vec2) {
        let fighter = self.fighter(port).handle();
        let owned = self.entities().filter(|entity| entity.port() == port);
        let handles: Vec<Handle> = owned.map(|entity| entity.handle()).collect();
        for handle in handles.into_iter().filter(|&handle| handle != fighter) {
            let memory = self.memory_mut(handle.word()).expect("the entity is alive");
            POSITION.set(memory, POSITION.get(memory) + offset);
        }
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
        // hold the position. The site is in no program, and no query reads its index.
        let position = POSITION.get(machine.memory);
        let site = CallSite {
            index: 0,
            builtin,
            handler,
            arguments,
            any_type: Type::Int,
            cost: 0,
            result: 0..2,
        };
        let outcome = run(&mut machine, &site);
        let result = [machine.memory[0], machine.memory[1]];
        POSITION.set(machine.memory, position);
        outcome.map_err(|cause| cause.to_string())?;
        Ok(result)
    }
}
