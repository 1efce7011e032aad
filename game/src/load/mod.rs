//! From what a user names on the command line to a package.

mod files;
mod stage;

use std::io::IsTerminal;
use std::path::Path;
use std::sync::LazyLock;

use passframe_compiler::{Library, Moveset};
use passframe_movesets as bundled;
use passframe_runtime::{Package, Program};

use crate::failure::{Failure, Outcome, count, tell};
use files::Found;
pub(crate) use stage::{load_stage, names_a_stage};

pub(crate) static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    Library::compile(&bundled_moveset(bundled::LIBRARY)).unwrap_or_else(|failed| {
        panic!("the library has errors:\n{}", failed.report("std/", false))
    })
});

pub(crate) struct Loaded {
    /// As the user wrote it.
    pub(crate) name: String,
    pub(crate) package: Package,
    pub(crate) warnings: usize,
}

fn bundled_moveset(name: &str) -> Moveset {
    let mut moveset = Moveset::new();
    bundled::files(name).for_each(|(file, bytes)| _ = moveset.add(file, bytes));
    moveset
}

/// Compiles a moveset, or reads a package. Diagnostics go to standard error.
///
/// A bundled moveset's name counts only if nothing on disk has that name.
pub(crate) fn load(path: &Path) -> Outcome<Loaded> {
    let name = path.display().to_string();
    let bundled =
        bundled::names().find(|known| known.eq_ignore_ascii_case(&name) && !path.exists());
    let (moveset, folder) = match bundled {
        Some(bundled) => (bundled_moveset(bundled), format!("{bundled}/")),
        None => match files::read(path)? {
            Found::Source { moveset, folder } => (moveset, folder),
            Found::Package(bytes) => {
                let package = Package::from_bytes(&bytes)
                    .map_err(|error| Failure::Content(format!("{name}: {error}")))?;
                let loaded = Loaded { name, package, warnings: 0 };
                return link(&[&loaded]).map(|_| loaded);
            }
        },
    };

    let compilation = passframe_compiler::compile(&moveset, &LIBRARY);
    let color = std::io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    if !compilation.diagnostics().is_empty() {
        tell(compilation.report(&folder, color).trim_end().to_owned() + "\n");
    }
    let errors = compilation.diagnostics().iter().filter(|found| found.is_error()).count();
    let warnings = compilation.diagnostics().len() - errors;
    match compilation.into_package() {
        Some(package) => Ok(Loaded { name, package, warnings }),
        None => Err(Failure::Content(format!("{name} has {}", count(errors, "error")))),
    }
}

pub(crate) fn link(movesets: &[&Loaded]) -> Outcome<Program> {
    Program::link(LIBRARY.package(), movesets.iter().map(|loaded| &loaded.package)).map_err(
        |error| {
            let name = error.package.map_or(bundled::LIBRARY, |index| &movesets[index].name);
            Failure::Content(format!("{name} does not fit this Passframe: {error}"))
        },
    )
}
