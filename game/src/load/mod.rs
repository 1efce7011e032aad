//! From what a user names on the command line to a package.

mod choose;
mod files;
mod inputs;
mod stage;

use std::cell::RefCell;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use passframe_compiler::{Compilation, Library, Moveset};
use passframe_movesets as bundled;
use passframe_runtime::{Package, Program};

use crate::failure::{Failure, Outcome, pluralize, tell};
pub(crate) use choose::{
    entity_named, entity_with_move, fighters, main_fighter, main_fighters, quoted,
};
use files::Found;
pub(crate) use inputs::{input_files, is_tiled_file};
pub(crate) use stage::{has_tiled_ending, load_stage, load_stage_reporting, names_a_stage};

pub(crate) static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    Library::compile(&bundled_moveset(bundled::LIBRARY)).unwrap_or_else(|failed| {
        panic!("the library has errors:\n{}", failed.report("std/", false))
    })
});

#[derive(Clone)]
pub(crate) struct LoadedMoveset {
    /// As the user wrote it.
    pub(crate) name: String,
    pub(crate) package: Arc<Package>,
    pub(crate) warnings: usize,
    /// Its file or folder, unless it is bundled.
    pub(crate) path: Option<PathBuf>,
}

/// How to tell of what is wrong. The default is all of it, as text on standard error.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reporting<'a> {
    /// Names of warnings.
    pub(crate) allow: &'a [String],
    pub(crate) deny: &'a [String],
    /// A line of JSON for each, on standard output.
    pub(crate) json: bool,
    /// Nothing is printed, and each error is kept here as one line.
    pub(crate) kept: Option<&'a RefCell<Vec<String>>>,
}

pub(crate) fn bundled_moveset(name: &str) -> Moveset {
    let mut moveset = Moveset::new();
    bundled::files(name).for_each(|(file, bytes)| _ = moveset.add(file, bytes));
    moveset
}

/// For a command that shows a move, whether or not anything in the moveset plays it yet.
pub(crate) fn load_to_show(path: &Path) -> Outcome<LoadedMoveset> {
    load_reporting(path, Reporting { allow: &["unused".into()], ..Reporting::default() })
}

/// Source is listed with all that it declares, and a package with what it holds.
pub(crate) fn load_listing(path: &Path) -> Outcome<String> {
    let reporting = Reporting { allow: &["unused".into()], ..Reporting::default() };
    let mut of_source = None;
    let loaded = load_amending(path, reporting, |compilation| {
        of_source = compilation.listing();
        Ok(())
    })?;
    Ok(of_source.unwrap_or_else(|| passframe_compiler::listing(&loaded.package)))
}

pub(crate) fn load(path: &Path) -> Outcome<LoadedMoveset> {
    load_reporting(path, Reporting::default())
}

/// It counts only if nothing on disk has that name.
pub(crate) fn bundled_name(path: &Path) -> Option<&'static str> {
    bundled::names().find(|known| path.as_os_str().eq_ignore_ascii_case(known) && !path.exists())
}

/// Whatever is on the disk.
pub(crate) fn load_bundled(name: &str) -> Outcome<LoadedMoveset> {
    Compiled::new(name.into(), &bundled_moveset(name), format!("{name}/"), Reporting::default())?
        .into_loaded()
}

fn find(path: &Path) -> Outcome<Found> {
    match bundled_name(path) {
        Some(name) => {
            Ok(Found::Source { moveset: bundled_moveset(name), folder: format!("{name}/") })
        }
        None => files::read(path),
    }
}

/// Compiles a moveset, or reads a package.
pub(crate) fn load_reporting(path: &Path, reporting: Reporting) -> Outcome<LoadedMoveset> {
    load_amending(path, reporting, |_| Ok(()))
}

/// If it is source, `amend` may add diagnostics before they are shown.
pub(crate) fn load_amending(
    path: &Path,
    reporting: Reporting,
    amend: impl FnOnce(&mut Compilation) -> Outcome,
) -> Outcome<LoadedMoveset> {
    let name = path.display().to_string();
    let on_disk = path.exists().then(|| path.into());
    match find(path)? {
        Found::Source { moveset, folder } => {
            let mut compilation = passframe_compiler::compile(&moveset, &LIBRARY);
            amend(&mut compilation)?;
            let loaded = Compiled::shown(name, compilation, folder, reporting)?.into_loaded()?;
            Ok(LoadedMoveset { path: on_disk, ..loaded })
        }
        Found::Package(bytes) => {
            let package = Package::from_bytes(&bytes)
                .map_err(|error| Failure::Content(format!("{name}: {error}")))?;
            let loaded =
                LoadedMoveset { name, package: Arc::new(package), warnings: 0, path: on_disk };
            link(&[&loaded]).map(|_| loaded)
        }
    }
}

/// For a command that needs the source.
pub(crate) fn compile(path: &Path) -> Outcome<Compiled> {
    let name = path.display().to_string();
    match find(path)? {
        Found::Source { moveset, folder } => {
            Compiled::new(name, &moveset, folder, Reporting::default())
        }
        Found::Package(_) => Err(Failure::Call(format!(
            "`{name}` is a package, which has no tests in it; give its source"
        ))),
    }
}

/// A moveset whose diagnostics have been shown.
pub(crate) struct Compiled {
    name: String,
    pub(crate) compilation: Compilation,
    /// What goes before a file's name to make its path.
    pub(crate) folder: String,
}

impl Compiled {
    fn new(
        name: String,
        moveset: &Moveset,
        folder: String,
        reporting: Reporting,
    ) -> Outcome<Compiled> {
        Compiled::shown(name, passframe_compiler::compile(moveset, &LIBRARY), folder, reporting)
    }

    fn shown(
        name: String,
        mut compilation: Compilation,
        folder: String,
        reporting: Reporting,
    ) -> Outcome<Compiled> {
        reporting.allow.iter().for_each(|name| _ = compilation.allow(name));
        reporting.deny.iter().for_each(|name| _ = compilation.deny(name));
        if let Some(kept) = reporting.kept {
            for record in compilation.records(&folder).filter(|record| record.severity == "error") {
                let (place, hint) =
                    (record.place, record.hint.map(|hint| format!(" Hint: {hint}")));
                let line = format!(
                    "{}, line {}: {} ({}).{}",
                    place.file,
                    place.line,
                    record.message,
                    record.code,
                    hint.unwrap_or_default()
                );
                kept.borrow_mut().push(line);
            }
        } else if reporting.json {
            for record in compilation.records(&folder) {
                writeln!(std::io::stdout(), "{}", serde_json::json!(record))?;
            }
        } else {
            show(&compilation, &folder);
        }
        Ok(Compiled { name, compilation, folder })
    }

    pub(crate) fn into_loaded(self) -> Outcome<LoadedMoveset> {
        let (name, all) = (self.name, self.compilation.diagnostics());
        let errors: Vec<_> =
            all.iter().filter(|found| found.is_error()).map(|found| found.code()).collect();
        let warnings = all.len() - errors.len();
        let Some(package) = self.compilation.into_package() else {
            let first = errors
                .first()
                .map(|code| format!("; for more on one, run `passframe explain {code}`"));
            return Err(Failure::Content(format!(
                "{name} has {}{}",
                pluralize(errors.len(), "error"),
                first.unwrap_or_default()
            )));
        };
        Ok(LoadedMoveset { name, package: Arc::new(package), warnings, path: None })
    }
}

pub(crate) fn wants_color(is_terminal: bool) -> bool {
    is_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Writes diagnostics to standard error.
pub(crate) fn show(compilation: &Compilation, folder: &str) {
    let color = wants_color(std::io::stderr().is_terminal());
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

pub(crate) fn link(movesets: &[&LoadedMoveset]) -> Outcome<Program> {
    Program::link(LIBRARY.package(), movesets.iter().map(|loaded| &*loaded.package)).map_err(
        |error| {
            let name = error.package.map_or(bundled::LIBRARY, |index| &movesets[index].name);
            Failure::Content(format!("{name} does not fit this Passframe: {error}"))
        },
    )
}
