//! Reaching into a rehearsal's entities by name. A handle here is a word, as a script has it.

use std::ops::Range;

use glam::Vec2;

use super::Rehearsal;
use crate::builtins::fields::{ALL_FIELDS, POSITION};
use crate::builtins::{Builtin, Given, Handler};
use crate::bytecode::{Type, Word};
use crate::value::Stored;
use crate::vm::{Machine, Site};
use crate::{EntityView, Handle, Kind, Program, Value};

impl Program {
    /// The type and the place of what `kind` calls by this name. With no kind, only the engine's count.
    #[doc(hidden)]
    pub fn variable(&self, kind: Option<Kind>, name: &str) -> Option<(Type, Range<usize>)> {
        let line = std::iter::successors(kind, |&kind| self.class(kind).base);
        let declared =
            line.flat_map(|kind| &self.class(kind).declared).find(|found| found.name == name);
        declared.map(|found| (found.ty, found.words.clone())).or_else(|| {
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
                class.actions[usize::from(Program::find_move(self.action_names(kind), name)?)].value
            }
            _ => {
                class.subactions[usize::from(Program::find_move(self.subaction_names(kind), name)?)]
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

impl Rehearsal {
    pub fn entity(&self, handle: Word) -> Option<EntityView<'_>> {
        let slot = Handle(handle).find(&self.take.world.slots)?;
        Some(EntityView::new(&self.simulation.setup, &self.take.world, slot))
    }

    pub fn memory(&mut self, handle: Word) -> Option<&mut [Word]> {
        let share = &self.simulation.setup.shares[Handle(handle).find(&self.take.world.slots)?];
        Some(&mut self.take.world.memory[share.memory.clone()])
    }

    pub fn show(&self, ty: Type, words: &[Word]) -> Value {
        match (ty, self.entity(words[0])) {
            (Type::Entity, Some(entity)) => {
                Value::Text(self.program().kind_name(entity.kind()).into())
            }
            _ => self.program().show(ty, words),
        }
    }

    /// Sets one of the engine's variables in a fighter.
    pub fn set(&mut self, port: usize, name: &str, words: &[Word]) {
        let place = self.program().variable(None, name).expect("the engine has it").1;
        let memory = self.memory(self.fighter(port).handle().0).expect("a fighter is always there");
        memory[place].copy_from_slice(words);
    }

    pub fn put(&mut self, port: usize, position: Vec2) {
        self.set(port, "position", &position.to_words());
    }

    /// Calls a query as an entity's own script would, between two ticks. The error is a fault's cause.
    pub fn ask(
        &mut self,
        handle: Word,
        builtin: &'static Builtin,
        ints: bool,
        arguments: &[Word],
    ) -> Result<[Word; 2], String> {
        let mut given = Given::default();
        given.words[..arguments.len()].copy_from_slice(arguments);
        let run = match builtin.handler(ints) {
            Handler::Pure(compute) => {
                return compute(given.read(&[]))
                    .map(Stored::to_words)
                    .map_err(|error| error.to_string());
            }
            Handler::Script(run) => run,
        };
        let (world, simulation) = (&mut self.take.world, &mut self.simulation);
        let slot = Handle(handle).find(&world.slots).ok_or("the handle is `none`")?;
        simulation.scratch.snapshot.copy_from_slice(&world.memory);
        let mut machine = Machine::new(&simulation.setup, world, &mut simulation.scratch, slot);
        // There is no register for the answer, so it borrows the first words of all.
        let borrowed = POSITION.get(machine.memory);
        let site =
            Site { builtin, handler: Handler::Script(run), given, any: Type::Int, result: 0..2 };
        let answer = run(&mut machine, &site).map(|()| [machine.memory[0], machine.memory[1]]);
        POSITION.set(machine.memory, borrowed);
        answer.map_err(|cause| cause.to_string())
    }
}
