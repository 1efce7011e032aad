//! Records the calls, flag writes and changes of action or subaction of an entity that a tool is
//! tracing. A match records nothing.

use super::machine::RunMode;
use super::{CallSite, Machine};
use crate::builtins::BuiltinClass;
use crate::bytecode::{Type, Word};
use crate::sandbox::CallRecord;
use crate::{Handle, TracedCall, Value};

/// The arguments of a recorded call, by name.
type NamedValues = Vec<(&'static str, Value)>;

/// A statement that changes the subaction or the action.
#[derive(Clone, Copy)]
pub(super) enum Change {
    Play { from: u32 },
    Pass,
    Goto,
}

impl Machine<'_> {
    /// Checks whether this entity is being traced. Its skipped frames are recorded too.
    #[inline(always)]
    pub(super) fn is_recording(&self) -> bool {
        // A traced entity is never `Live`, but any entity may be skipping, so the slot must match
        // too.
        self.mode != RunMode::Live && self.scratch.traced_slot == Some(self.slot)
    }

    /// Turns the words of a script value into a readable [`Value`]. A live handle becomes the name
    /// of its entity's kind.
    pub(crate) fn decode_value(&self, ty: Type, words: &[Word]) -> Value {
        if ty == Type::Entity
            && let Some(slot) = Handle(words[0]).resolve(self.slots)
        {
            return Value::Text(self.program.kind_name(self.slots[slot].kind).to_owned());
        }
        self.program.decode_value(ty, words)
    }

    #[cold]
    pub(super) fn decode_arguments(&self, site: &CallSite) -> NamedValues {
        let mut arguments = self.arguments(site);
        let mut values = Vec::new();
        for parameter in site.builtin.parameters {
            let words: Vec<Word> = (0..parameter.words()).map(|_| arguments.next()).collect();
            let ty = parameter.ty.unwrap_or(site.any_type);
            values.push((parameter.name, self.decode_value(ty, &words)));
        }
        values
    }

    /// Records a flag's new value, as a call named `flag`.
    #[cold]
    pub(super) fn record_flag_write(&mut self, flag_index: usize) {
        let flag = &self.class.flags[flag_index];
        let item_words = self.memory[flag.addresses.clone()].chunks(flag.ty.words());
        let mut items: Vec<_> = item_words.map(|words| self.decode_value(flag.ty, words)).collect();
        let value = if items.len() == 1 { items.remove(0) } else { Value::Array(items) };
        let args = vec![("name", Value::Text(flag.name.clone())), ("value", value)];
        self.record_call("flag", BuiltinClass::Lasting, args);
    }

    /// Records a change to the action or subaction `target`, if this entity is being traced.
    pub(super) fn record_change(&mut self, change: Change, target: Word) {
        if !self.is_recording() {
            return;
        }
        // Actions and subactions share one table of names, so either type decodes both.
        let target = self.decode_value(Type::Action, &[target]);
        let (statement, args) = match change {
            Change::Play { from } => {
                ("play", vec![("subaction", target), ("from", Value::Int(from.cast_signed()))])
            }
            Change::Pass => ("pass", vec![("subaction", target)]),
            Change::Goto => ("goto", vec![("action", target)]),
        };
        self.record_call(statement, BuiltinClass::Once, args);
    }

    /// Adds a record, with the source line of the op at `scratch.record_pc`.
    pub(super) fn record_call(
        &mut self,
        name: &'static str,
        class: BuiltinClass,
        args: NamedValues,
    ) {
        let list = self.running_list_name().map(str::to_owned);
        let location = self.program.code.locations[self.scratch.record_pc as usize];
        let record = CallRecord {
            call: TracedCall { name, list, frame: self.frame(), args },
            class,
            is_skipped: self.is_skipping(),
            subaction: self.subaction_name().map(str::to_owned),
            file: self.program.code.files[location.file as usize].clone(),
            line: location.line,
        };
        self.scratch.call_records.push(record);
    }

    fn running_list_name(&self) -> Option<&str> {
        let index = usize::from(self.running_list?);
        Some(&self.subaction()?.lists[index].name)
    }
}
