//! Reaching into a rehearsal's entities by name. A handle here is a word, as a script has it.

use std::ops::Range;

use glam::Vec2;

use super::Sandbox;
use crate::builtins::fields::{ALL_FIELDS, POSITION};
use crate::builtins::{BoundArguments, Builtin, Handler};
use crate::bytecode::{Type, Word};
use crate::value::MemoryValue;
use crate::vm::{CallSite, Machine};
use crate::{EntityView, Handle, Kind, Program, Value};

impl Program {
    /// The type and the place of what `kind` calls by this name. With no kind, only the engine's count.
    #[doc(hidden)]
    pub fn find_variable(&self, kind: Option<Kind>, name: &str) -> Option<(Type, Range<usize>)> {
        let line = std::iter::successors(kind, |&kind| self.class(kind).base);
        let declared = line
            .flat_map(|kind| &self.class(kind).declared_variables)
            .find(|found| found.name == name);
        declared.map(|found| (found.ty, found.addresses.clone())).or_else(|| {
            let index = ALL_FIELDS.iter().position(|field| field.name == name)?;
            let start = ALL_FIELDS[..index].iter().map(|field| field.ty.words()).sum();
            let ty = ALL_FIELDS[index].ty;
            Some((ty, start..start + ty.words()))
        })
    }

    /// The word of an action or a subaction that `kind` has.
    #[doc(hidden)]
    pub fn move_word(&self, kind: Kind, ty: Type, name: &str) -> Option<Word> {
        let class = self.class(kind);
        Some(match ty {
            Type::Action => {
                class.actions[usize::from(Program::move_index(self.action_names(kind), name)?)]
                    .value
            }
            _ => {
                class.subactions
                    [usize::from(Program::move_index(self.subaction_names(kind), name)?)]
                .value
            }
        })
    }

    /// The text of each name, in order of its word.
    #[doc(hidden)]
    pub fn symbols(&self) -> &[String] {
        &self.symbols
    }
}

impl Kind {
    #[doc(hidden)]
    pub fn word(self) -> Word {
        self.0
    }
}

impl Handle {
    #[doc(hidden)]
    pub fn word(self) -> Word {
        self.0
    }
}

impl Sandbox {
    pub fn entity(&self, handle: Word) -> Option<EntityView<'_>> {
        let slot = Handle(handle).resolve(&self.state.world.slots)?;
        Some(EntityView::new(&self.simulation.setup, &self.state.world, slot))
    }

    pub fn memory_mut(&mut self, handle: Word) -> Option<&mut [Word]> {
        let share =
            &self.simulation.setup.slot_layouts[Handle(handle).resolve(&self.state.world.slots)?];
        Some(&mut self.state.world.memory[share.memory.clone()])
    }

    pub fn decode_value(&self, ty: Type, words: &[Word]) -> Value {
        match (ty, self.entity(words[0])) {
            (Type::Entity, Some(entity)) => {
                Value::Text(self.program().kind_name(entity.kind()).into())
            }
            _ => self.program().decode_value(ty, words),
        }
    }

    /// Sets one of the engine's variables in a fighter.
    pub fn set_variable(&mut self, port: usize, name: &str, words: &[Word]) {
        let place = self.program().find_variable(None, name).expect("the engine has it").1;
        let memory =
            self.memory_mut(self.fighter(port).handle().0).expect("a fighter is always there");
        memory[place].copy_from_slice(words);
    }

    pub fn set_position(&mut self, port: usize, position: Vec2) {
        self.set_variable(port, "position", &position.to_words());
    }

    /// Calls a query as an entity's own script would, between two ticks. The error is a fault's cause.
    pub fn call_query(
        &mut self,
        handle: Word,
        builtin: &'static Builtin,
        ints: bool,
        arguments: &[Word],
    ) -> Result<[Word; 2], String> {
        let mut given = BoundArguments::default();
        given.words[..arguments.len()].copy_from_slice(arguments);
        let run = match builtin.select_handler(ints) {
            Handler::Pure(compute) => {
                return compute(given.reader(&[]))
                    .map(MemoryValue::to_words)
                    .map_err(|error| error.to_string());
            }
            Handler::Script(run) => run,
        };
        let (world, simulation) = (&mut self.state.world, &mut self.simulation);
        let slot = Handle(handle).resolve(&world.slots).ok_or("the handle is `none`")?;
        simulation.scratch.snapshot.copy_from_slice(&world.memory);
        let mut machine = Machine::new(&simulation.setup, world, &mut simulation.scratch, slot);
        // There is no register for the answer, so it borrows the first words of all.
        let borrowed = POSITION.get(machine.memory);
        let site = CallSite {
            builtin,
            handler: Handler::Script(run),
            arguments: given,
            any_type: Type::Int,
            result: 0..2,
        };
        let answer = run(&mut machine, &site).map(|()| [machine.memory[0], machine.memory[1]]);
        POSITION.set(machine.memory, borrowed);
        answer.map_err(|cause| cause.to_string())
    }
}
