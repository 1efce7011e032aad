//! Calling a builtin.

use super::Pc;
use super::machine::Mode;
use super::{CallSite, Machine, ScriptResult};
use crate::builtins::{Arguments, BuiltinClass, Handler};
use crate::value::MemoryValue;

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn call(&mut self, site: &CallSite, pc: impl FnOnce() -> Pc) -> ScriptResult {
        match site.handler {
            Handler::Script(run) if self.mode == Mode::Live => run(self, site),
            _ => self.call_with_care(site, pc()),
        }
    }

    /// A skip drops what happens once, and a trace notes what happens.
    #[inline(never)]
    fn call_with_care(&mut self, site: &CallSite, pc: Pc) -> ScriptResult {
        let class = site.builtin.class;
        let answer = match site.handler {
            Handler::Pure(compute) => compute(self.arguments(site))?,
            Handler::Script(run) => {
                if class != BuiltinClass::Query && self.recording() {
                    self.scratch.record_pc = pc;
                    self.record(site.builtin.name, class, self.show_arguments(site));
                }
                if class != BuiltinClass::Once || !self.skipping() {
                    return run(self, site);
                }
                0
            }
        };
        site.result
            .clone()
            .zip(answer.to_words())
            .for_each(|(address, word)| self.memory[usize::from(address)] = word);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn arguments<'s>(&'s self, site: &'s CallSite) -> Arguments<'s> {
        site.arguments.reader(self.memory)
    }

    /// Gives a builtin's result to the script, if the script wants it.
    #[inline(always)]
    pub(crate) fn give<T: MemoryValue>(&mut self, site: &CallSite, value: T) -> ScriptResult {
        if !site.result.is_empty() {
            self.memory[site.result.start.into()..][..T::WORDS]
                .copy_from_slice(&value.to_words()[..T::WORDS]);
        }
        Ok(())
    }
}
