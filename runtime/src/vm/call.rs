//! Calling a builtin.

use super::Pc;
use super::machine::Mode;
use super::{Machine, Run, Site};
use crate::builtins::{Arguments, Class, Handler};
use crate::value::Stored;

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn call(&mut self, site: &Site, pc: impl FnOnce() -> Pc) -> Run {
        match site.handler {
            Handler::Script(run) if self.mode == Mode::Live => run(self, site),
            _ => self.call_with_care(site, pc()),
        }
    }

    /// A skip drops what happens once, and a trace notes what happens.
    #[inline(never)]
    fn call_with_care(&mut self, site: &Site, pc: Pc) -> Run {
        let class = site.builtin.class;
        let answer = match site.handler {
            Handler::Pure(compute) => compute(self.arguments(site))?,
            Handler::Script(run) => {
                if class != Class::Query && self.recording() {
                    self.scratch.place = pc;
                    self.record(site.builtin.name, class, self.show_arguments(site));
                }
                if class != Class::Once || !self.skipping() {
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
    pub(crate) fn arguments<'s>(&'s self, site: &'s Site) -> Arguments<'s> {
        site.given.read(self.memory)
    }

    /// Gives a builtin's result to the script, if the script wants it.
    #[inline(always)]
    pub(crate) fn give<T: Stored>(&mut self, site: &Site, value: T) -> Run {
        if !site.result.is_empty() {
            self.memory[site.result.start.into()..][..T::WORDS]
                .copy_from_slice(&value.to_words()[..T::WORDS]);
        }
        Ok(())
    }
}
