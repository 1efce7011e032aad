//! The compiler of Passframe's moveset language.
//!
//! Compile the standard library once, with [`Library::compile`]. Then [`compile`] turns each
//! [`Moveset`] into diagnostics and, if none is an error, a [`Package`].
//!
//! The passes are the modules, in this order: `syntax`, `resolve` with `rig`, `check`, `flow`,
//! `lint` and `emit`. All but the last go on past mistakes, so that one run reports them all.

#![deny(clippy::print_stdout, clippy::print_stderr)]

#[doc(hidden)]
pub mod analysis;
mod check;
mod context;
mod diagnostic;
#[doc(hidden)]
pub mod editing;
mod emit;
mod flow;
mod limits;
mod lint;
mod listing;
mod media;
mod model;
mod pipeline;
mod resolve;
mod rig;
mod source;
mod syntax;
mod testing;

use std::sync::Arc;

use passframe_runtime::{Package, Program};

#[doc(hidden)]
pub use diagnostic::CODES;
#[doc(hidden)]
pub use diagnostic::fair_play::{Breach, Offence, Spot};
pub use diagnostic::{Diagnostic, Note, Place, Record, explain, warning_names};
pub use limits::SOURCE_BYTES;
pub use listing::listing;
pub use source::Moveset;
pub use testing::{Test, TestRun};

use model::Model;

/// The standard library, compiled. Every moveset sees its declarations, and is linked with it.
#[derive(Debug)]
pub struct Library {
    model: Model,
    package: Package,
}

/// What came of compiling a moveset.
#[derive(Debug)]
pub struct Compilation {
    /// The package, and it linked with the library.
    built: Option<(Package, Arc<Program>)>,
    diagnostics: Vec<Diagnostic>,
    model: Model,
}

/// What came of formatting a moveset.
#[derive(Debug)]
#[non_exhaustive]
pub struct Formatted {
    /// The name and the new text of each file that is not yet in the style.
    pub changed: Vec<(String, String)>,
    /// The syntax errors of the files that were left alone. It has no package.
    pub problems: Compilation,
}

impl Library {
    /// Compiles a moveset that has no library beneath it.
    pub fn compile(moveset: &Moveset) -> Result<Library, Box<Compilation>> {
        match pipeline::run(moveset, None) {
            Compilation { built: Some((package, _)), model, .. } => {
                Ok(Library { model: model.into_library(), package })
            }
            failed => Err(Box::new(failed)),
        }
    }

    pub fn package(&self) -> &Package {
        &self.package
    }
}

pub fn compile(moveset: &Moveset, library: &Library) -> Compilation {
    pipeline::run(moveset, Some(library))
}

/// Lays each source file out in the one style. Only its syntax has to be right.
pub fn format(moveset: &Moveset) -> Formatted {
    pipeline::format(moveset)
}

impl Compilation {
    /// There is one unless a diagnostic is an error.
    pub fn into_package(self) -> Option<Package> {
        Some(self.built.filter(|_| !self.diagnostics.iter().any(Diagnostic::is_error))?.0)
    }

    #[doc(hidden)]
    pub fn package(&self) -> Option<&Package> {
        self.built.as_ref().map(|built| &built.0)
    }

    /// Adds a diagnostic for each way in which a fighter breaks the rules of fair play.
    #[doc(hidden)]
    pub fn accuse(&mut self, fighter: &str, breaches: &[Breach]) {
        let diagnose = |breach| diagnostic::fair_play::diagnose(&self.model, fighter, breach);
        self.diagnostics.extend(breaches.iter().filter_map(diagnose));
        self.diagnostics.sort_by_key(Diagnostic::span);
        self.diagnostics.dedup();
    }

    /// The moveset's `test` blocks, in the order written. With errors there are none.
    pub fn tests(&self) -> impl Iterator<Item = Test<'_>> {
        self.built.iter().flat_map(|(_, program)| testing::tests(&self.model, program))
    }

    /// Drops the warnings that have one of the [`warning_names`], or every warning for `all`.
    pub fn allow(&mut self, name: &str) -> &mut Compilation {
        self.diagnostics.retain(|found| !found.is_called(name));
        self
    }

    /// Makes errors of the warnings that [`Compilation::allow`] would drop.
    pub fn deny(&mut self, name: &str) -> &mut Compilation {
        self.diagnostics.iter_mut().for_each(|found| found.denied |= found.is_called(name));
        self
    }

    /// The diagnostics as data. `folder` is as for [`Compilation::report`].
    pub fn records(&self, folder: &str) -> impl Iterator<Item = Record> {
        self.diagnostics.iter().map(|found| found.record(&self.model.sources, folder))
    }

    /// In order of file and place.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The diagnostics with their source lines, for a terminal. `folder` goes before the name of
    /// each of the moveset's files, so that an editor can open them.
    pub fn report(&self, folder: &str, color: bool) -> String {
        diagnostic::render(&self.diagnostics, &self.model.sources, folder, color)
    }
}
