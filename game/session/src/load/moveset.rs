//! Loading a package, which is a compiled moveset, by compiling source or reading a built file, and
//! linking packages into a program.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use passframe_compiler::Compilation;
use passframe_runtime::{Package, Program};

use super::bundled::{LIBRARY, LIBRARY_PACKAGE, bundled_moveset, bundled_name, bundled_package};
use super::cache::CacheKey;
use super::files::{MovesetFile, Source};
use super::{Loader, Reporter};
use crate::error::{Error, Result};
use crate::text::pluralize;

/// The index, in a program, of the first package that was given to [`link`]. The standard library
/// has no index.
pub const FIRST_PACKAGE: usize = 0;

/// A moveset that has no errors.
#[derive(Clone)]
pub struct LoadedMoveset {
    /// What messages call the moveset, which is usually the path as the user wrote it.
    pub name: String,
    pub package: Arc<Package>,
    /// How many warnings the compiler gave.
    pub warnings: usize,
    /// The moveset's file or folder. A bundled or downloaded moveset has none.
    pub path: Option<PathBuf>,
}

impl LoadedMoveset {
    /// Wraps a package that has no file.
    pub fn from_package(name: impl Into<String>, package: Arc<Package>) -> LoadedMoveset {
        LoadedMoveset { name: name.into(), package, warnings: 0, path: None }
    }
}

/// Source that has been compiled, and whose diagnostics have been reported. It may have errors.
pub struct Compiled {
    name: String,
    pub compilation: Compilation,
    /// What goes before a file's name to make its path.
    pub folder: String,
}

impl Compiled {
    /// Takes the package, or fails with the number of errors.
    pub fn into_loaded(self) -> Result<LoadedMoveset> {
        let diagnostics = self.compilation.diagnostics();
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        let error_codes: Vec<_> = errors.map(|error| error.code()).collect();
        let note_count = diagnostics.iter().filter(|diagnostic| diagnostic.is_note()).count();
        let warnings = diagnostics.len() - error_codes.len() - note_count;

        let Some(package) = self.compilation.into_package() else {
            let mut message =
                format!("{} has {}", self.name, pluralize(error_codes.len(), "error"));
            if let Some(code) = error_codes.first() {
                message += &format!("; for more on one, run `passframe explain {code}`");
            }
            return Err(Error::Content(message));
        };
        Ok(LoadedMoveset { name: self.name, package: Arc::new(package), warnings, path: None })
    }
}

impl Loader<'_> {
    /// Compiles a moveset, or reads a package.
    pub fn moveset(self, path: &Path) -> Result<LoadedMoveset> {
        // The library's embedded package is for other packages to be linked with, and is no moveset.
        if let Some(name) = bundled_name(self.storage, path)
            && name != passframe_movesets::LIBRARY
        {
            return Ok(LoadedMoveset { name: path.display().to_string(), ..load_bundled(name) });
        }
        let file = self.find(path)?;
        match self.cached_package(&file) {
            Some(package) => {
                let loaded = LoadedMoveset::from_package(path.display().to_string(), package);
                Ok(LoadedMoveset { path: Some(path.into()), ..loaded })
            }
            None => self.load_file(path, file, |_| Ok(())),
        }
    }

    /// Returns the package that some source has compiled to before, if this loader has a cache.
    fn cached_package(self, file: &MovesetFile) -> Option<Arc<Package>> {
        let MovesetFile::Source(_) = file else { return None };
        self.cache?.package(CacheKey::of(&file.encode())).map(Arc::new)
    }

    /// Does what [`Loader::moveset`] does, but compiles even a bundled moveset. `inspect` sees the
    /// compilation before its diagnostics are reported, and may add to them.
    pub fn moveset_with(
        self,
        path: &Path,
        inspect: impl FnOnce(&mut Compilation) -> Result,
    ) -> Result<LoadedMoveset> {
        self.load_file(path, self.find(path)?, inspect)
    }

    fn load_file(
        self,
        path: &Path,
        file: MovesetFile,
        inspect: impl FnOnce(&mut Compilation) -> Result,
    ) -> Result<LoadedMoveset> {
        let name = path.display().to_string();
        let mut loaded = match file {
            MovesetFile::Source(source) => {
                let mut compilation = passframe_compiler::compile(&source.moveset, &LIBRARY);
                inspect(&mut compilation)?;
                self.report(name, compilation, source.folder)?.into_loaded()?
            }
            MovesetFile::Package(bytes) => read_package(name, &bytes)?,
        };
        if self.storage.exists(path) {
            loaded.path = Some(path.into());
        }
        Ok(loaded)
    }

    /// Returns the listing, which is the compiled form as text, of all that source declares or of
    /// what a package holds.
    pub fn listing(self, path: &Path) -> Result<String> {
        let mut source_listing = None;
        let loaded = self.allowing_unused().moveset_with(path, |compilation| {
            source_listing = compilation.listing();
            Ok(())
        })?;
        Ok(source_listing.unwrap_or_else(|| passframe_compiler::listing(&loaded.package)))
    }

    /// Compiles a moveset for its tests, which a package does not have.
    pub fn compile(self, path: &Path) -> Result<Compiled> {
        let name = path.display().to_string();
        let MovesetFile::Source(source) = self.find(path)? else {
            return Err(Error::Request(format!(
                "`{name}` is a package, which has no tests in it; give its source"
            )));
        };
        let compilation = passframe_compiler::compile(&source.moveset, &LIBRARY);
        self.report(name, compilation, source.folder)
    }

    /// Returns the bundled moveset that a path names, or else reads what is at the path.
    fn find(self, path: &Path) -> Result<MovesetFile> {
        match bundled_name(self.storage, path) {
            Some(name) => Ok(MovesetFile::Source(Source::bundled(name))),
            None => MovesetFile::read(self.storage, path),
        }
    }

    /// Applies `allow` and `deny` to a compilation's warnings, and then reports its diagnostics.
    fn report(
        self,
        name: String,
        mut compilation: Compilation,
        folder: String,
    ) -> Result<Compiled> {
        if self.shows_notes {
            compilation.include_notes();
        }
        for warning in self.allow {
            compilation.allow(warning);
        }
        for warning in self.deny {
            compilation.deny(warning);
        }
        self.reporter.report_compilation(&compilation, &folder).map_err(Error::Report)?;
        Ok(Compiled { name, compilation, folder })
    }
}

impl MovesetFile {
    /// Compiles source or decodes a package, with no need of storage.
    pub(crate) fn load(self, name: String, reporter: &dyn Reporter) -> Result<LoadedMoveset> {
        match self {
            MovesetFile::Source(Source { moveset, folder, .. }) => {
                let compilation = passframe_compiler::compile(&moveset, &LIBRARY);
                reporter.report_compilation(&compilation, &folder).map_err(Error::Report)?;
                Compiled { name, compilation, folder }.into_loaded()
            }
            MovesetFile::Package(bytes) => read_package(name, &bytes),
        }
    }
}

impl Source {
    /// Returns the source of a moveset that comes with the game.
    pub fn bundled(name: &str) -> Source {
        Source {
            moveset: bundled_moveset(name),
            folder: format!("{name}/"),
            imported_paths: Vec::new(),
        }
    }
}

/// Decodes a package, and checks that it links with this game's library.
fn read_package(name: String, bytes: &[u8]) -> Result<LoadedMoveset> {
    let package =
        Package::from_bytes(bytes).map_err(|error| Error::Content(format!("{name}: {error}")))?;
    let loaded = LoadedMoveset::from_package(name, Arc::new(package));
    link(&[&loaded])?;
    Ok(loaded)
}

/// Loads a moveset that [`passframe_movesets::names`] lists, without compiling it.
pub(crate) fn load_bundled(name: &str) -> LoadedMoveset {
    LoadedMoveset::from_package(name, bundled_package(name))
}

/// Links movesets with the standard library. A moveset's index in the slice is its package's index
/// in the program.
pub fn link(movesets: &[&LoadedMoveset]) -> Result<Program> {
    let packages = movesets.iter().map(|loaded| &*loaded.package);
    Program::link(&LIBRARY_PACKAGE, packages).map_err(|error| {
        let name = match error.package {
            Some(index) => &movesets[index].name,
            None => passframe_movesets::LIBRARY,
        };
        Error::Content(format!("{name} does not fit this Passframe: {error}"))
    })
}
