//! Noting what ran, for a trace. A match notes nothing.

use super::machine::Mode;
use super::{CallSite, Machine};
use crate::builtins::BuiltinClass;
use crate::bytecode::{Type, Word};
use crate::sandbox::CallRecord;
use crate::{Handle, TracedCall, Value};

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn recording(&self) -> bool {
        self.mode != Mode::Live && self.scratch.traced_slot == Some(self.slot)
    }

    /// Makes a value readable. A handle shows as the name of its entity.
    pub(crate) fn show(&self, ty: Type, words: &[Word]) -> Value {
        match Handle(words[0]).resolve(self.slots).filter(|_| ty == Type::Entity) {
            Some(slot) => Value::Text(self.program.kind_name(self.slots[slot].kind).to_owned()),
            None => self.program.decode_value(ty, words),
        }
    }

    #[cold]
    pub(crate) fn show_arguments(&self, site: &CallSite) -> Vec<(&'static str, Value)> {
        let mut arguments = self.arguments(site);
        let shown = site.builtin.parameters.iter().map(|parameter| {
            let words: Vec<Word> = (0..parameter.words()).map(|_| arguments.next()).collect();
            (parameter.name, self.show(parameter.ty.unwrap_or(site.any_type), &words))
        });
        shown.collect()
    }

    #[cold]
    pub(super) fn record_flag(&mut self, flag: usize) {
        let flag = &self.class.flags[flag];
        let items = self.memory[flag.addresses.clone()].chunks(flag.ty.words());
        let mut items: Vec<_> = items.map(|words| self.show(flag.ty, words)).collect();
        let value = if items.len() == 1 { items.remove(0) } else { Value::Array(items) };
        self.record(
            "flag",
            BuiltinClass::Lasting,
            vec![("name", Value::Text(flag.name.clone())), ("value", value)],
        );
    }

    pub(super) fn record_change(&mut self, change: &'static str, target: Word, from: Option<u32>) {
        if self.recording() {
            let name = if change == "goto" { "action" } else { "subaction" };
            let mut args = vec![(name, self.show(Type::Action, &[target]))];
            args.extend(from.map(|from| ("from", Value::Int(from.cast_signed()))));
            self.record(change, BuiltinClass::Once, args);
        }
    }

    /// `scratch.place` is where it ran.
    pub(super) fn record(
        &mut self,
        name: &'static str,
        class: BuiltinClass,
        args: Vec<(&'static str, Value)>,
    ) {
        let list = self.list.zip(self.subaction());
        let list = list.map(|(list, subaction)| subaction.lists[usize::from(list)].name.clone());
        let origin = self.program.code.origins[self.scratch.record_pc as usize];
        self.scratch.call_records.push(CallRecord {
            call: TracedCall { name, list, frame: self.frame(), args },
            class,
            is_skipped: self.skipping(),
            subaction: self.subaction().map(|it| self.program.move_name(it.value).to_owned()),
            file: self.program.code.files[origin.file as usize].clone(),
            line: origin.line,
        });
    }
}
