//! Running `test` blocks.
//!
//! A test is no part of a package. It is walked as a tree, which keeps each value's span for when it
//! fails, while the fighters that it drives run as bytecode in the real simulation.

mod timeline;
mod values;
mod verbs;
mod walk;

use std::sync::Arc;

use passframe_runtime::Program;

use crate::diagnostic::render;
use crate::model::{Model, Routine, RoutineKind};
use crate::pipeline::run_on_large_stack;
use walk::{Run, Stop};

/// A `test` block, ready to run.
#[derive(Clone, Copy, Debug)]
pub struct Test<'c> {
    model: &'c Model,
    program: &'c Arc<Program>,
    routine: &'c Routine,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct TestRun {
    /// What the test itself logged, each with its tick.
    pub logs: Vec<String>,
    /// For a terminal: the source, the values and the timeline.
    pub failure: Option<String>,
}

pub(crate) fn tests<'c>(
    model: &'c Model,
    program: &'c Arc<Program>,
) -> impl Iterator<Item = Test<'c>> {
    let routines = model.all::<Routine>().map(|(_, routine)| routine);
    let mut own: Vec<_> = routines
        .filter(|routine| {
            routine.kind == RoutineKind::Test && model.is_in_moveset(routine.name.span)
        })
        .collect();
    own.sort_by_key(|routine| routine.name.span);
    own.into_iter().map(|routine| Test { model, program, routine })
}

impl Test<'_> {
    pub fn title(&self) -> &str {
        &self.routine.name.text
    }

    /// The name of the entity that it is written in.
    pub fn entity(&self) -> &str {
        self.routine.owner.entity.map_or("", |entity| &self.model[entity].name.text)
    }

    /// The arguments are as for [`Compilation::report`](crate::Compilation::report).
    pub fn run(&self, folder: &str, color: bool) -> TestRun {
        run_on_large_stack(|| {
            let mut run = Run::new(self.model, self.program, self.routine);
            let failure = match run.test(self.routine) {
                Err(Stop::Fail(failure)) => {
                    let source = render(&[*failure], &self.model.sources, folder, color);
                    Some(format!("{}\n{}", source.trim_end(), run.timeline()))
                }
                _ => None,
            };
            TestRun { logs: run.logs, failure }
        })
    }
}
