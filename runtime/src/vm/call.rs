//! Calls builtins, and passes their arguments and results.

use super::machine::RunMode;
use super::{CallSite, Machine, Pc, ScriptResult};
use crate::builtins::{ArgumentReader, BuiltinClass, Handler};
use crate::value::MemoryValue;

impl Machine<'_> {
    /// Calls the builtin of a call site. `pc` is lazy because the fast path does not need it.
    #[inline(always)]
    pub(super) fn call_builtin(
        &mut self,
        site: &CallSite,
        pc: impl FnOnce() -> Pc,
    ) -> ScriptResult {
        match site.handler {
            Handler::Script(handler) if self.mode == RunMode::Live => handler(self, site),
            _ => self.call_builtin_slow_path(site, pc()),
        }
    }

    /// Calls a pure builtin, or any builtin during a trace or a skip (a catch-up through frames
    /// that have gone by). A skip drops the builtins of class [`BuiltinClass::Once`], such as
    /// `sound`, and a trace records every call but queries.
    #[inline(never)]
    fn call_builtin_slow_path(&mut self, site: &CallSite, pc: Pc) -> ScriptResult {
        let class = site.builtin.class;
        let result = match site.handler {
            Handler::Pure(compute) => compute(self.arguments(site))?,
            Handler::Script(handler) => {
                if class != BuiltinClass::Query && self.is_recording() {
                    self.scratch.record_pc = pc;
                    self.record_call(site.builtin.name, class, self.decode_arguments(site));
                }
                let is_dropped = class == BuiltinClass::Once && self.is_skipping();
                if !is_dropped {
                    return handler(self, site);
                }
                // A dropped call gives all zeros, which a script reads as `none`, `false` or 0.
                0
            }
        };
        for (address, word) in site.result.clone().zip(result.to_words()) {
            self.memory[usize::from(address)] = word;
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn arguments<'s>(&'s self, site: &'s CallSite) -> ArgumentReader<'s> {
        site.arguments.reader(self.memory)
    }

    /// Stores a builtin's result, unless the script discards it. This always succeeds, and returns
    /// a result only so that a handler can end with it.
    #[inline(always)]
    pub(crate) fn set_result<T: MemoryValue>(&mut self, site: &CallSite, value: T) -> ScriptResult {
        if !site.result.is_empty() {
            let destination = &mut self.memory[site.result.start.into()..][..T::WORDS];
            destination.copy_from_slice(&value.to_words()[..T::WORDS]);
        }
        Ok(())
    }
}
