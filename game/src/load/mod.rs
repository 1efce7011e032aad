//! From what a user names on the command line to a package.

mod files;
mod stage;

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::LazyLock;

use passframe_compiler::{Compilation, Library, Moveset};
use passframe_movesets as bundled;
use passframe_runtime::{Package, Program};

use crate::failure::{Failure, Outcome, count, tell};
use files::Found;
pub(crate) use stage::{load_stage, load_stage_reporting, names_a_stage};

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

/// How to tell of what is wrong. The default is all of it, as text on standard error.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reporting<'a> {
    /// Names of warnings.
    pub(crate) allow: &'a [String],
    pub(crate) deny: &'a [String],
    /// A line of JSON for each, on standard output.
    pub(crate) json: bool,
}

fn bundled_moveset(name: &str) -> Moveset {
    let mut moveset = Moveset::new();
    bundled::files(name).for_each(|(file, bytes)| _ = moveset.add(file, bytes));
    moveset
}

/// For a command that shows a move, whether or not anything in the moveset plays it yet.
pub(crate) fn load_to_show(path: &Path) -> Outcome<Loaded> {
    load_reporting(path, Reporting { allow: &["unused".into()], ..Reporting::default() })
}

pub(crate) fn load(path: &Path) -> Outcome<Loaded> {
    load_reporting(path, Reporting::default())
}

/// Compiles a moveset, or reads a package.
///
/// A bundled moveset's name counts only if nothing on disk has that name.
pub(crate) fn load_reporting(path: &Path, reporting: Reporting) -> Outcome<Loaded> {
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

    let mut compilation = passframe_compiler::compile(&moveset, &LIBRARY);
    reporting.allow.iter().for_each(|name| _ = compilation.allow(name));
    reporting.deny.iter().for_each(|name| _ = compilation.deny(name));
    if reporting.json {
        for record in compilation.records(&folder) {
            writeln!(std::io::stdout(), "{}", serde_json::json!(record))?;
        }
    } else {
        show(&compilation, &folder);
    }
    let errors = compilation.diagnostics().iter().filter(|found| found.is_error()).count();
    let warnings = compilation.diagnostics().len() - errors;
    let first =
        compilation.diagnostics().iter().find(|found| found.is_error()).map(|found| found.code());
    match compilation.into_package() {
        Some(package) => Ok(Loaded { name, package, warnings }),
        None => {
            let first =
                first.map(|code| format!("; for more on one, run `passframe explain {code}`"));
            Err(Failure::Content(format!(
                "{name} has {}{}",
                count(errors, "error"),
                first.unwrap_or_default()
            )))
        }
    }
}

/// Writes diagnostics to standard error.
pub(crate) fn show(compilation: &Compilation, folder: &str) {
    let color = std::io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    if !compilation.diagnostics().is_empty() {
        tell(compilation.report(folder, color).trim_end().to_owned() + "\n");
    }
}

/// A moveset on the disk, and what goes before a file's name to make its path.
pub(crate) fn source_files(path: &Path) -> Outcome<(Moveset, String)> {
    let refusal =
        || Failure::Call(format!("`{}` is not a source file, or a folder of them", path.display()));
    match path.exists().then(|| files::read(path)).ok_or_else(refusal)?? {
        Found::Source { moveset, folder } => Ok((moveset, folder)),
        Found::Package(_) => Err(refusal()),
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
