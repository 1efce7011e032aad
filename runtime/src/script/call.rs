//! Calling a builtin.

use super::machine::Mode;
use super::{Machine, Run, Site};
use crate::builtins::{Arguments, Class, Handler};
use crate::value::Stored;

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn call(&mut self, site: &Site) -> Run {
        match site.handler {
            Handler::Script(run) if self.mode == Mode::Live => run(self, site),
            _ => self.call_with_care(site),
        }
    }

    /// A skip drops what happens once, and a trace notes what happens.
    #[inline(never)]
    fn call_with_care(&mut self, site: &Site) -> Run {
        let class = site.builtin.class;
        let answer = match site.handler {
            Handler::Pure(compute) => compute(self.arguments(site))?,
            Handler::Script(_) if class == Class::Once && self.skipping() => 0,
            Handler::Script(run) => {
                // The result may land on an argument, so they are read first.
                let shown =
                    (class != Class::Query && self.recording()).then(|| self.show_arguments(site));
                run(self, site)?;
                shown.into_iter().for_each(|arguments| self.record(site.builtin.name, arguments));
                return Ok(());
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
