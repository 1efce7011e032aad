//! The compiler of Passframe's moveset language.
//!
//! Compile the standard library once, with [`Library::compile`]. Then [`compile`] turns each
//! [`Moveset`], which is a folder of source, art and sound, into diagnostics and, if none is an
//! error, a [`Package`]: the bytecode and media that the game loads.
//!
//! Each pass is a module. They run in this order: `syntax`, `resolve` with `rig`, `check`, `flow`,
//! `lint` and `emit`. All but the last continue after an error, so that one run reports them all.
//!
//! The passes share a `context`, in which they build up the `model`. They also use `source` (files
//! and spans), `imports`, `media` (images and sounds), `diagnostic` and `limits`, and `pipeline` runs them.
//! Beside them, `listing` disassembles a package, `testing` runs `test` blocks, `analysis` answers
//! the language server, and `editing` changes source in place.
//!
//! Items marked `#[doc(hidden)]` are how Passframe's own crates talk to each other. They are free
//! to change in any release.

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
mod imports;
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

use std::collections::BTreeMap;

use passframe_runtime::Package;

#[doc(hidden)]
pub use diagnostic::CODES;
#[doc(hidden)]
pub use diagnostic::fair_play::{Violation, ViolationKind, ViolationSite};
pub use diagnostic::{Diagnostic, Note, Place, Record, explain, warning_names};
pub use imports::Import;
pub use limits::SOURCE_BYTES;
pub use listing::listing;
#[doc(hidden)]
pub use media::MediaCache;
pub use source::Moveset;
#[doc(hidden)]
pub use testing::TestHost;
pub use testing::{Test, TestRun};

use emit::UsedAssets;
use model::Model;
use pipeline::{BuildOutput, Purpose};

/// The standard library, compiled. Every moveset sees its declarations, and is linked with it.
#[derive(Debug)]
pub struct Library {
    model: Model,
    package: Package,
    /// The assets that the library's code or the game can ask any moveset for.
    used_assets: UsedAssets,
}

/// The result of compiling a moveset: its diagnostics and, if none is an error, its package.
#[derive(Debug)]
pub struct Compilation {
    output: Option<BuildOutput>,
    diagnostics: Vec<Diagnostic>,
    /// The notes, which are not among the diagnostics unless they are asked for.
    notes: Vec<Diagnostic>,
    model: Model,
}

/// The result of formatting a moveset.
#[derive(Debug)]
#[non_exhaustive]
pub struct Formatted {
    /// The name and the new text of each file that formatting changes.
    pub changed: Vec<(String, String)>,
    /// The syntax errors of the files that could not be formatted. This never has a package.
    pub problems: Compilation,
}

impl Library {
    /// Compiles a moveset as a library, with no other library beneath it.
    pub fn compile(moveset: &Moveset) -> Result<Library, Box<Compilation>> {
        match pipeline::compile(moveset, None, Purpose::Sharing) {
            Compilation {
                output: Some(BuildOutput { package, used_assets, .. }), model, ..
            } => Ok(Library { model: model.into_library(), package, used_assets }),
            failed => Err(Box::new(failed)),
        }
    }

    pub fn package(&self) -> &Package {
        &self.package
    }
}

/// Compiles a moveset. Its package holds only the art and sound that it can show or play, without
/// their metadata.
pub fn compile(moveset: &Moveset, library: &Library) -> Compilation {
    pipeline::compile(moveset, Some(library), Purpose::Sharing)
}

/// Compiles a moveset for an editor to show. Unlike that of [`compile`], the package keeps every rig,
/// animation and particle, so it must not be saved or sent.
#[doc(hidden)]
pub fn compile_for_editing(moveset: &Moveset, library: &Library) -> Compilation {
    pipeline::compile(moveset, Some(library), Purpose::Editing)
}

/// Formats each source file in the standard style. A file needs only to be free of syntax errors.
pub fn format(moveset: &Moveset) -> Formatted {
    pipeline::format(moveset)
}

impl Compilation {
    /// Returns the package, unless a diagnostic is an error. A denied warning counts as one.
    pub fn into_package(self) -> Option<Package> {
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            return None;
        }
        self.output.map(|output| output.package)
    }

    /// Returns the package if one was built, even if errors have been added or denied since.
    #[doc(hidden)]
    pub fn package(&self) -> Option<&Package> {
        self.output.as_ref().map(|output| &output.package)
    }

    /// Returns the [`listing`] of all that the moveset declares, including the art and the files
    /// that its package leaves out, but not the rigs that it imports. Returns `None` if the moveset
    /// did not compile.
    #[doc(hidden)]
    pub fn listing(&self) -> Option<String> {
        let model = &self.model;
        let own_rigs = model.all::<rig::Rig>().filter(|(_, rig)| !model.is_imported(rig.name.span));
        let own_rigs: Vec<_> = own_rigs.map(|(_, rig)| rig.source.name.as_str()).collect();
        let output = self.output.as_ref()?;
        Some(listing::listing_of(&output.unpruned_package, |rig| own_rigs.contains(&rig)))
    }

    /// Describes the animations that `sprites` blocks have given each of the moveset's rigs.
    #[doc(hidden)]
    pub fn sprite_layouts(&self) -> BTreeMap<String, Vec<editing::SpriteAnimationLayout>> {
        let mut layouts = BTreeMap::new();
        for (name, &rig) in &self.model.moveset.rigs {
            let animations = self.model[rig].sprite_animations.values();
            layouts.insert(
                name.clone(),
                animations.map(|animation| (*animation.layout).clone()).collect(),
            );
        }
        layouts
    }

    /// Adds a diagnostic for each way in which a fighter breaks the rules of fair play: the limits
    /// that an online host can put on custom fighters.
    #[doc(hidden)]
    pub fn add_fair_play_diagnostics(&mut self, fighter: &str, violations: &[Violation]) {
        for violation in violations {
            self.diagnostics.extend(violation.to_diagnostic(&self.model, fighter));
        }
        self.diagnostics.sort_by_key(Diagnostic::span);
        self.diagnostics.dedup();
    }

    /// Lists the moveset's `test` blocks, in the order written. A moveset that did not compile has none.
    pub fn tests(&self) -> impl Iterator<Item = Test<'_>> {
        let tests = self.output.as_ref().map(|output| testing::tests(&self.model, &output.program));
        tests.into_iter().flatten()
    }

    /// Adds the notes to the diagnostics. A note points out nothing wrong, so only `passframe check`
    /// shows them.
    pub fn include_notes(&mut self) -> &mut Compilation {
        self.diagnostics.append(&mut self.notes);
        self.diagnostics.sort_by_key(Diagnostic::span);
        self
    }

    /// Drops the warnings that have one of the [`warning_names`], or every warning for `all`.
    pub fn allow(&mut self, name: &str) -> &mut Compilation {
        self.diagnostics.retain(|diagnostic| !diagnostic.matches_warning_name(name));
        self
    }

    /// Turns into errors the warnings that [`Compilation::allow`] would drop.
    pub fn deny(&mut self, name: &str) -> &mut Compilation {
        for diagnostic in &mut self.diagnostics {
            if diagnostic.matches_warning_name(name) {
                diagnostic.denied = true;
            }
        }
        self
    }

    /// Lists the diagnostics as serialisable records. `folder` is as for [`Compilation::report`].
    pub fn records(&self, folder: &str) -> impl Iterator<Item = Record> {
        self.diagnostics.iter().map(|diagnostic| diagnostic.to_record(&self.model.sources, folder))
    }

    /// Returns the diagnostics, sorted by file and position.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Renders the diagnostics with their source lines, for a terminal. `folder` goes before the name
    /// of each of the moveset's files, so that an editor can open them.
    pub fn report(&self, folder: &str, color: bool) -> String {
        diagnostic::render(&self.diagnostics, &self.model.sources, folder, color)
    }
}
