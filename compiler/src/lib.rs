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

use passframe_runtime::Package;

#[doc(hidden)]
pub use diagnostic::CODES;
#[doc(hidden)]
pub use diagnostic::fair_play::{Violation, ViolationKind, ViolationSite};
pub use diagnostic::{Diagnostic, Note, Place, Record, explain, warning_names};
pub use limits::SOURCE_BYTES;
pub use listing::listing;
pub use source::Moveset;
pub use testing::{Test, TestRun};

use model::Model;
use pipeline::{BuildOutput, Purpose};

/// The standard library, compiled. Every moveset sees its declarations, and is linked with it.
#[derive(Debug)]
pub struct Library {
    model: Model,
    package: Package,
    /// What it or the game can ask any moveset for.
    used: emit::UsedAssets,
}

/// What came of compiling a moveset.
#[derive(Debug)]
pub struct Compilation {
    built: Option<BuildOutput>,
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
        match pipeline::run(moveset, None, Purpose::Sharing) {
            Compilation { built: Some(BuildOutput { package, used, .. }), model, .. } => {
                Ok(Library { model: model.into_library(), package, used })
            }
            failed => Err(Box::new(failed)),
        }
    }

    pub fn package(&self) -> &Package {
        &self.package
    }
}

/// The package holds only the art and sound that the moveset can show or play, without metadata.
pub fn compile(moveset: &Moveset, library: &Library) -> Compilation {
    pipeline::run(moveset, Some(library), Purpose::Sharing)
}

/// As [`compile`], but the package keeps every rig, animation and particle, with images as they were
/// saved. It is for an editor to show, and must not be saved or sent.
#[doc(hidden)]
pub fn compile_for_editing(moveset: &Moveset, library: &Library) -> Compilation {
    pipeline::run(moveset, Some(library), Purpose::Editing)
}

/// Lays each source file out in the one style. Only its syntax has to be right.
pub fn format(moveset: &Moveset) -> Formatted {
    pipeline::format(moveset)
}

impl Compilation {
    /// There is one unless a diagnostic is an error.
    pub fn into_package(self) -> Option<Package> {
        Some(self.built.filter(|_| !self.diagnostics.iter().any(Diagnostic::is_error))?.package)
    }

    #[doc(hidden)]
    pub fn package(&self) -> Option<&Package> {
        self.built.as_ref().map(|built| &built.package)
    }

    /// The [`listing`] of all that the moveset declares, with the art and the files that its package
    /// leaves out. With errors there is none.
    #[doc(hidden)]
    pub fn listing(&self) -> Option<String> {
        self.built.as_ref().map(|built| listing(&built.declared))
    }

    /// Adds a diagnostic for each way in which a fighter breaks the rules of fair play.
    #[doc(hidden)]
    pub fn add_fair_play_diagnostics(&mut self, fighter: &str, breaches: &[Violation]) {
        let diagnose = |breach| diagnostic::fair_play::diagnose(&self.model, fighter, breach);
        self.diagnostics.extend(breaches.iter().filter_map(diagnose));
        self.diagnostics.sort_by_key(Diagnostic::span);
        self.diagnostics.dedup();
    }

    /// The moveset's `test` blocks, in the order written. With errors there are none.
    pub fn tests(&self) -> impl Iterator<Item = Test<'_>> {
        self.built.iter().flat_map(|built| testing::tests(&self.model, &built.program))
    }

    /// Drops the warnings that have one of the [`warning_names`], or every warning for `all`.
    pub fn allow(&mut self, name: &str) -> &mut Compilation {
        self.diagnostics.retain(|found| !found.matches_warning_name(name));
        self
    }

    /// Makes errors of the warnings that [`Compilation::allow`] would drop.
    pub fn deny(&mut self, name: &str) -> &mut Compilation {
        self.diagnostics
            .iter_mut()
            .for_each(|found| found.denied |= found.matches_warning_name(name));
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
