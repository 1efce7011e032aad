//! Watching one fighter closely: what it runs and from which line, and what its variables hold.

use super::Sandbox;
use crate::builtins::{BuiltinClass, ENGINE_FIELDS};
use crate::bytecode::DocTopic;
use crate::rig::Rig;
use crate::vm::Machine;
use crate::{Kind, Program, TracedCall, Value};

/// A call of a builtin, a write to a flag, or a change of move.
#[derive(Clone, Debug)]
pub struct CallRecord {
    pub call: TracedCall,
    pub class: BuiltinClass,
    /// It was in a skipped frame, where what happens once is dropped.
    pub is_skipped: bool,
    pub subaction: Option<String>,
    pub file: String,
    pub line: u32,
}

/// A variable or a flag as it is now.
#[derive(Clone, Debug, PartialEq)]
pub struct VariableValue {
    pub name: String,
    /// The entity that declares it, unless the engine does.
    pub owner: Option<Kind>,
    pub is_flag: bool,
    pub value: Value,
}

impl Program {
    /// The library's come first.
    #[doc(hidden)]
    pub fn rigs(&self) -> &[Rig] {
        &self.rigs
    }

    /// The name of each list of a subaction, and a number that is the same only where a list is shared.
    #[doc(hidden)]
    pub fn subaction_lists(&self, kind: Kind, subaction: &str) -> Vec<(&str, u32)> {
        let index = Program::move_index(self.subaction_names(kind), subaction);
        let lists =
            index.iter().flat_map(|&at| &self.class(kind).subactions[usize::from(at)].lists);
        lists.map(|list| (&list.name[..], list.start)).collect()
    }

    /// Whether a subaction is the library's, as it came.
    #[doc(hidden)]
    pub fn is_library_subaction(&self, kind: Kind, subaction: &str) -> bool {
        let line = std::iter::successors(Some(kind), |&kind| self.class(kind).base);
        let own = line.map(|kind| self.class(kind)).filter(|class| class.package.is_some());
        !own.flat_map(|class| &class.docs)
            .any(|doc| matches!(&doc.0, DocTopic::Subaction(name) if name == subaction))
    }
}

impl Sandbox {
    /// Starts to record each builtin that a fighter calls, for [`take_notes`](Self::take_notes).
    pub fn record_calls(&mut self, port: usize) {
        self.simulation.scratch.traced_slot =
            Some(self.simulation.setup.participants[port].fighter_slot);
    }

    /// Makes a fighter `pass`, as a hook would at the end of the tick that has just been played.
    pub fn pass(&mut self, port: usize, subaction: &str) {
        let (Some(index), slot) = self.find(port, subaction) else { return };
        let (world, simulation) = (&mut self.state.world, &mut self.simulation);
        simulation.scratch.events.clear();
        simulation.scratch.snapshot.copy_from_slice(&world.memory);
        Machine::new(&simulation.setup, world, &mut simulation.scratch, slot)
            .run_catching_faults(|machine| machine.pass(index));
        self.state.events.append(&mut simulation.scratch.events);
    }

    fn find(&self, port: usize, subaction: &str) -> (Option<u16>, usize) {
        let names = self.program().subaction_names(self.fighter(port).kind());
        (
            Program::move_index(names, subaction),
            self.simulation.setup.participants[port].fighter_slot,
        )
    }

    /// Those since the last tick began, or since this was last called.
    pub fn take_call_records(&mut self) -> Vec<CallRecord> {
        std::mem::take(&mut self.simulation.scratch.call_records)
    }

    /// Its own first, then its bases', and then the engine's.
    pub fn variable_values(&self, port: usize) -> Vec<VariableValue> {
        let (program, fighter) = (self.program(), self.fighter(port));
        let line = std::iter::successors(Some(fighter.kind()), |&kind| program.class(kind).base);
        let declared = line.flat_map(|kind| {
            program
                .class(kind)
                .declared_variables
                .iter()
                .map(move |variable| (&variable.name[..], Some(kind)))
        });
        let all = declared.chain(ENGINE_FIELDS.iter().map(|field| (field.name, None)));
        // A name with a dot in it belongs to a behaviour tree.
        let readings = all.filter(|(name, _)| !name.contains('.')).filter_map(|(name, owner)| {
            let (ty, words) = program.find_variable(owner, name)?;
            let is_flag =
                program.class(fighter.kind()).flags.iter().any(|flag| flag.addresses == words);
            let items =
                fighter.memory()[words].chunks(ty.words()).map(|item| self.decode_value(ty, item));
            let value = match items.collect::<Vec<_>>() {
                mut items if items.len() == 1 => items.remove(0),
                items => Value::Array(items),
            };
            Some(VariableValue { name: name.into(), owner, is_flag, value })
        });
        readings.collect()
    }
}
