//! Loading a versus stage or an adventure level, from a map made in the Tiled editor or from those
//! that come with the game.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};

use passframe_platform::{EntryKind, Storage};
use passframe_runtime::Stage;

use super::Loader;
use crate::error::{Error, Result};
use crate::text::pluralize;

/// A stage or a level that has no errors.
pub struct LoadedStage {
    pub stage: Stage,
    /// How many warnings the map reader gave.
    pub warnings: usize,
    /// The map, and the tilesets, templates and images that were read with it. A bundled stage
    /// has none.
    pub files: Vec<PathBuf>,
}

impl Loader<'_> {
    /// Reads a Tiled map, or a bundled stage or level.
    pub fn stage(self, path: &Path) -> Result<LoadedStage> {
        if let Some(stage) = bundled_name(self.storage, path).and_then(passframe_stages::bundled) {
            return Ok(LoadedStage { stage, warnings: 0, files: Vec::new() });
        }
        if !self.storage.is_file(path) {
            let bundled: Vec<_> = passframe_stages::names().collect();
            return Err(Error::Request(format!(
                "there is no stage file {}; give a .tmx or .tmj file, or one of {}",
                path.display(),
                bundled.join(", ")
            )));
        }

        let files = RefCell::new(Vec::new());
        let open = |file: &Path| {
            let bytes = self.read_map_file(file)?;
            files.borrow_mut().push(file.to_owned());
            Ok(bytes)
        };
        let mut reading = passframe_stages::read_with(path, &open);
        // A map's warnings have no names, so only `all` reaches them.
        if self.allow.contains(&"all") {
            reading.problems.retain(|problem| problem.is_error());
        }
        let mut errors = 0;
        for problem in &reading.problems {
            let is_error = problem.is_error() || self.deny.contains(&"all");
            if is_error {
                errors += 1;
            }
            self.reporter.report_map_problem(path, problem, is_error).map_err(Error::Report)?;
        }
        match reading.stage {
            Some(stage) if errors == 0 => Ok(LoadedStage {
                stage,
                warnings: reading.problems.len(),
                files: files.into_inner(),
            }),
            _ => Err(Error::Content(format!(
                "{} has {}",
                path.display(),
                pluralize(errors, "error")
            ))),
        }
    }

    /// Reads a map, or a tileset, template or image that it names.
    fn read_map_file(self, path: &Path) -> io::Result<Vec<u8>> {
        if self.storage.metadata(path)?.kind != EntryKind::File {
            return Err(io::Error::other("it is not a file"));
        }
        self.storage.read(path, passframe_stages::MAX_FILE_BYTES)
    }
}

/// Whether a file has an extension that only Tiled uses.
pub(crate) fn has_tiled_extension(storage: &'static dyn Storage, path: &Path) -> bool {
    has_extension(path, &["tmx", "tmj", "tsx", "tsj", "tx", "tj"]) && !storage.is_folder(path)
}

/// Tells a stage's path from a moveset's. Tiled's other files count as stages too, so that the map
/// reader can say what they are. Tiled also saves maps as `.json` and `.xml`.
pub fn names_a_stage(storage: &'static dyn Storage, path: &Path) -> bool {
    bundled_name(storage, path).is_some()
        || has_tiled_extension(storage, path)
        || has_extension(path, &["json", "xml"]) && !storage.is_folder(path)
}

/// Returns the bundled stage or level that a path names, unless there is a file at that path.
fn bundled_name(storage: &'static dyn Storage, path: &Path) -> Option<&'static str> {
    let mut names = passframe_stages::names().chain(passframe_stages::levels());
    let name = names.find(|name| path.as_os_str().eq_ignore_ascii_case(name));
    if storage.exists(path) { None } else { name }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let actual = path.extension().unwrap_or_default();
    extensions.iter().any(|extension| actual.eq_ignore_ascii_case(extension))
}
