//! `import`, which makes another moveset's files a part of this one.
//!
//! The compiler never reads the disk, so its caller loads each import with
//! [`Moveset::load_imports`]. The imported files are then compiled with the moveset's own, in the same
//! namespaces, and its package holds whatever it uses of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use passframe_media::Format;

use crate::context::Context;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{Span, resolve_path};
use crate::syntax::ast::{self, Item};
use crate::syntax::{Token, path_in_quotes, raw_tokens};
use crate::{Moveset, limits};

/// What the names of a bundled fighter's files start with, before the fighter's own name.
pub(crate) const BUNDLED_PREFIX: &str = "@";

/// The moveset that an `import` names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Import {
    /// A bundled fighter, by the name of its folder, such as `mallet`.
    Bundled(String),
    /// A folder or a source file. The path is relative to the importing moveset's folder, and has `/`
    /// between its parts.
    Path(String),
}

/// The files of each import, or the reason why it could not be read.
pub(crate) type LoadedImports = BTreeMap<Import, Result<Moveset, String>>;

impl Import {
    /// Reads the target of an `import` in the file of this name. A path must be relative.
    fn new(file_name: &str, target: &str, is_path: bool) -> Option<Import> {
        if !is_path {
            return Some(Import::Bundled(target.to_lowercase()));
        }
        let is_absolute = target.starts_with(['/', '\\']) || target.contains(':');
        (!is_absolute).then(|| Import::Path(resolve_path(file_name, target)))
    }

    /// Returns what goes before the name of each of the imported files.
    fn prefix(&self) -> String {
        let folder = match self {
            Import::Bundled(name) => format!("{BUNDLED_PREFIX}{name}"),
            Import::Path(path) if Moveset::is_source(path) => resolve_path(path, "."),
            Import::Path(path) => path.clone(),
        };
        if folder.is_empty() { folder } else { format!("{folder}/") }
    }
}

/// Lists what the source files of a moveset import. `prefix` is the moveset's own.
fn imports_of(moveset: &Moveset, prefix: &str) -> Vec<Import> {
    let mut imports = Vec::new();
    for (name, bytes) in moveset.sources() {
        let text = String::from_utf8_lossy(bytes);
        if !text.contains("import") {
            continue;
        }
        let file_name = format!("{prefix}{name}");
        let tokens: Vec<_> = raw_tokens(&text).map(|(token, _)| token).collect();
        for pair in tokens.windows(2) {
            imports.extend(match *pair {
                [Token::Ident("import"), Token::Ident(name)] => {
                    Import::new(&file_name, name, false)
                }
                [Token::Ident("import"), Token::Str(quoted)] => {
                    Import::new(&file_name, path_in_quotes(quoted), true)
                }
                _ => None,
            });
        }
    }
    imports
}

impl Moveset {
    /// Loads each moveset that this one imports, and whatever those import. An error from `load` is a
    /// phrase such as "there is no such folder", which is reported at the `import`.
    pub fn load_imports(&mut self, mut load: impl FnMut(&Import) -> Result<Moveset, String>) {
        self.imports.clear();
        let mut waiting = imports_of(self, "");
        while let Some(import) = waiting.pop() {
            if self.imports.contains_key(&import) || self.has_own_files_of(&import) {
                continue;
            }
            let loaded = if self.imports.len() >= limits::IMPORTS {
                Err(format!("a moveset can import at most {} others", limits::IMPORTS))
            } else {
                load(&import).and_then(require_source)
            };
            if let Ok(moveset) = &loaded {
                waiting.extend(imports_of(moveset, &import.prefix()));
            }
            self.imports.insert(import, loaded);
        }
    }

    /// Lists what [`Moveset::load_imports`] has asked for, whether or not it was found.
    pub fn imports(&self) -> impl Iterator<Item = &Import> {
        self.imports.keys()
    }

    /// Lists each import with its files, or with the reason why it could not be read.
    #[doc(hidden)]
    pub fn loaded_imports(&self) -> impl Iterator<Item = (&Import, Result<&Moveset, &str>)> {
        self.imports
            .iter()
            .map(|(import, loaded)| (import, loaded.as_ref().map_err(String::as_str)))
    }

    /// Whether an import names a part of this moveset, which then needs no loading.
    fn has_own_files_of(&self, import: &Import) -> bool {
        let Import::Path(path) = import else { return false };
        if Moveset::is_source(path) {
            return self.files.contains_key(path);
        }
        self.sources().any(|(name, _)| name.starts_with(&import.prefix()))
    }

    /// Lists the name and the contents of each imported source file, for a tool that shows them.
    #[doc(hidden)]
    pub fn imported_sources(&self) -> Vec<(String, Arc<[u8]>)> {
        self.imported_files().into_iter().filter(|(name, _)| Moveset::is_source(name)).collect()
    }

    /// Lists the files of all imports, each under its import's prefix. A file is left out if the moveset
    /// has one of the same name or, for a sound or a grade, one that replaces it.
    pub(crate) fn imported_files(&self) -> BTreeMap<String, Arc<[u8]>> {
        let global_name = |path| {
            Format::from_path(path)
                .filter(|(format, _)| matches!(format, Format::Sound | Format::Lut))
        };
        let own_names: Vec<_> = self.files().filter_map(|(path, _)| global_name(path)).collect();
        let mut files = BTreeMap::new();
        for (import, loaded) in &self.imports {
            for (name, bytes) in loaded.iter().flat_map(Moveset::files) {
                let path = format!("{}{name}", import.prefix());
                let is_replaced = global_name(name).is_some_and(|name| own_names.contains(&name));
                if !is_replaced && !self.files.contains_key(&path) {
                    files.insert(path, bytes.clone());
                }
            }
        }
        files
    }
}

/// Refuses a folder that has no source at its top. Otherwise a downloaded moveset could take images
/// and sounds from any of the player's folders into a package that is sent to others.
fn require_source(moveset: Moveset) -> Result<Moveset, String> {
    if moveset.sources().any(|(name, _)| !name.contains('/')) {
        Ok(moveset)
    } else {
        Err("that folder has no `.moves` or `.rig` file directly in it".into())
    }
}

/// Reports each `import` that could not be loaded.
pub(crate) fn check(context: &mut Context, moveset: &Moveset, files: &[ast::File]) {
    for item in files.iter().flat_map(|file| &file.items) {
        let Item::Import(ast::Import { target, is_path }) = item else { continue };
        let file_name = &context.model.sources.file(target.span.file).name;
        let reason = match Import::new(file_name, &target.text, *is_path) {
            None => "the path must start from this file's folder, as `\"../shared\"` does",
            Some(import) if moveset.has_own_files_of(&import) => continue,
            Some(import) => match moveset.imports.get(&import) {
                Some(Ok(_)) => continue,
                Some(Err(reason)) => reason,
                None => "other movesets cannot be read from here",
            },
        };
        let message = format!("`{}` cannot be imported", target.text.escape_debug());
        let hint =
            "write a bundled fighter's name bare, as in `import mallet`, and a path in quotes";
        context.report(
            Diagnostic::new(Code::BadImport, target.span, message).label(reason).hint(hint),
        );
        // The missing moveset could have declared any name.
        context.suppress_all_names = true;
    }
}

/// Drops the warnings in imported files, which are for their own authors, and moves each clash of
/// names to the moveset's own declaration.
pub(crate) fn adjust_diagnostics(context: &mut Context) {
    let Context { model, diagnostics, .. } = context;
    let is_imported = |span: Span| model.is_imported(span);
    diagnostics.retain(|diagnostic| diagnostic.is_error() || !is_imported(diagnostic.span()));
    for diagnostic in diagnostics {
        let spans: BTreeSet<Span> = diagnostic.labels.iter().map(|&(span, _)| span).collect();
        let own = spans.iter().find(|&&span| !is_imported(span));
        let imported = spans.iter().find(|&&span| is_imported(span));
        if diagnostic.code == Code::Duplicate
            && let (Some(&own), Some(&imported)) = (own, imported)
        {
            diagnostic.labels =
                vec![(own, "written here".into()), (imported, "imported from here".into())];
            diagnostic.hint =
                Some("give yours another name; it can still build on the imported one".into());
        }
    }
}
