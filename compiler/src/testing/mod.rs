//! Running `test` blocks.
//!
//! A test is not compiled into the moveset's package. A tree-walking interpreter runs it, and keeps
//! each expression's value for the failure message. The fighters that it drives run as bytecode in
//! the real simulation.
//!
//! `interpreter` runs the code, with the calls in `builtins` and the conversions in `values`.
//! `setup` starts the match, `playback` steps their world, and `timeline` makes the table of
//! ticks under a failure.

mod builtins;
mod interpreter;
mod playback;
mod setup;
mod timeline;
mod values;

use std::sync::Arc;

use passframe_runtime::fair::Clamps;
use passframe_runtime::{Kind, Program, Stage};

use crate::diagnostic::render;
use crate::model::{Model, Routine, RoutineKind};
use crate::pipeline::run_on_large_stack;
use interpreter::{Interpreter, Unwind};

/// A `test` block, ready to run.
#[derive(Clone, Copy, Debug)]
pub struct Test<'c> {
    model: &'c Model,
    program: &'c Arc<Program>,
    routine: &'c Routine,
}

/// Supplies what a test can ask for and the compiler does not have.
pub trait TestHost: Sync {
    /// Loads a bundled stage by name, or a map by its path from the moveset's folder. An error is a
    /// whole message.
    fn load_stage(&self, name: &str) -> Result<Stage, String>;

    /// Returns the standard limits of fair play.
    fn fair_play(&self) -> Clamps;

    /// Searches for a fighter's loops, and describes each that a victim cannot escape.
    fn find_loops(&self, program: &Arc<Program>, fighter: Kind, depth: u8) -> Vec<String>;
}

/// The result of running a [`Test`].
#[derive(Debug)]
#[non_exhaustive]
pub struct TestRun {
    /// The messages from the `log` calls of the test and of scripts, each starting with its tick.
    pub logs: Vec<String>,
    /// A report for a terminal if the test failed, with the source, the values and the timeline.
    pub failure: Option<String>,
}

/// Lists the moveset's own tests in source order.
pub(crate) fn tests<'c>(
    model: &'c Model,
    program: &'c Arc<Program>,
) -> impl Iterator<Item = Test<'c>> {
    let mut tests = Vec::new();
    for (_, routine) in model.all::<Routine>() {
        let span = routine.name.span;
        if routine.kind == RoutineKind::Test
            && model.is_in_moveset(span)
            && !model.is_imported(span)
        {
            tests.push(Test { model, program, routine });
        }
    }
    tests.sort_by_key(|test| test.routine.name.span);
    tests.into_iter()
}

impl Test<'_> {
    pub fn title(&self) -> &str {
        &self.routine.name.text
    }

    /// The name of the entity that the test is written in.
    pub fn entity(&self) -> &str {
        self.routine.owner.entity.map_or("", |entity| &self.model[entity].name.text)
    }

    /// Runs the test in a new world. `folder` and `color` format a failure, as they do for
    /// [`Compilation::report`](crate::Compilation::report). A test that chooses a bundled
    /// stage or fair play, or that counts loops, fails, since only the game has those.
    pub fn run(&self, folder: &str, color: bool) -> TestRun {
        self.run_in(None, folder, color)
    }

    /// Does the same as [`Test::run`], with a host for stages and fair play.
    #[doc(hidden)]
    pub fn run_with_host(&self, host: &dyn TestHost, folder: &str, color: bool) -> TestRun {
        self.run_in(Some(host), folder, color)
    }

    fn run_in(&self, host: Option<&dyn TestHost>, folder: &str, color: bool) -> TestRun {
        run_on_large_stack(|| {
            let playback = match setup::start_match(self.model, self.program, self.routine, host) {
                Ok(playback) => playback,
                Err(diagnostic) => {
                    let failure = Some(render(&[*diagnostic], &self.model.sources, folder, color));
                    return TestRun { logs: Vec::new(), failure };
                }
            };
            let mut interpreter = Interpreter::new(self.model, playback, host);
            let outcome = interpreter.run_test(self.routine);
            let logs = std::mem::take(&mut interpreter.playback.logs);
            let failure = match outcome {
                Err(Unwind::Fail(diagnostic)) => {
                    let report = render(&[*diagnostic], &self.model.sources, folder, color);
                    let timeline = interpreter.playback.finish_timeline();
                    Some(format!("{}\n{timeline}", report.trim_end()))
                }
                _ => None,
            };
            TestRun { logs, failure }
        })
    }
}
