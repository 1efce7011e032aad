//! Stages, from maps made in the Tiled editor. `docs/stages.md` is the guide for authors.
//!
//! `tiled` parses a map, and `classify` turns it into items that each have a role. `terrain`,
//! `level`, `markers` and `scenery` then build the parts of the stage. A *level* is a stage for the
//! adventure mode.
//!
//! `item`, `role` and `settings` define those items. `geometry` finds their outlines, and `convex`
//! splits those for collision. `problem`, `typos` and `limits` serve the errors and warnings.
//!
//! Items that are hidden from the documentation are how Passframe's own crates talk to each other,
//! and are free to change.

mod classify;
mod convex;
mod geometry;
mod item;
mod level;
mod limits;
mod markers;
mod problem;
mod role;
mod scenery;
mod settings;
mod terrain;
mod tiled;
#[doc(hidden)]
pub mod typos;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use passframe_runtime::Stage;

#[doc(hidden)]
pub use limits::{BYTES as MAX_FILE_BYTES, CAPTION_LINES, limit_violation};
pub use problem::Problem;
use problem::{Problems, file_location};
use scenery::MapSettings;
#[doc(hidden)]
pub use scenery::default_scenery;
use tiled::{Files, Map};

/// The result of reading a map.
#[derive(Debug)]
#[non_exhaustive]
pub struct Reading {
    /// The stage, unless one of the problems is an error.
    pub stage: Option<Stage>,
    /// Every warning, and then every error.
    pub problems: Vec<Problem>,
}

/// Reads a `.tmx` or `.tmj` file, with the tilesets and templates that it names. An image is opened
/// only for a size that its tileset does not give.
pub fn read(path: &Path) -> Reading {
    read_with(path, &read_from_disk)
}

/// Reads a file, up to one byte past the limit, which is enough to tell that it is too large.
fn read_from_disk(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe or a device could wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(limits::BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Lists the stages that come with the game, in menu order. The first is the default.
pub fn names() -> impl Iterator<Item = &'static str> {
    passframe_movesets::STAGES.iter().copied()
}

/// Lists the adventure's levels, in the order that they are played.
pub fn levels() -> impl Iterator<Item = &'static str> {
    passframe_movesets::LEVELS.iter().copied()
}

/// Reads a stage or a level that comes with the game.
pub fn bundled(name: &str) -> Option<Stage> {
    let open = |path: &Path| {
        let bytes = passframe_movesets::map_file(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(bytes.to_vec())
    };
    read_with(Path::new(&format!("{name}.tmx")), &open).stage
}

/// Reads a map as [`read`] does, but gets the bytes of every file from `open`.
#[doc(hidden)]
pub fn read_with(path: &Path, open: &dyn Fn(&Path) -> io::Result<Vec<u8>>) -> Reading {
    let mut problems = Problems::default();
    let stage = build(path, &mut Files::new(open), &mut problems);
    let stage = if problems.has_errors() { None } else { stage };
    Reading { stage, problems: problems.into_vec() }
}

/// Builds as much of a stage as it can, so that one reading finds as many problems as it can.
fn build(path: &Path, files: &mut Files, problems: &mut Problems) -> Option<Stage> {
    let map = match Map::read(path, files) {
        Ok(map) => map,
        Err(problem) => {
            problems.add(problem);
            return None;
        }
    };
    let MapSettings { scenery, is_level } = scenery::read(&map.properties, problems);
    let items = classify::classify(&map, files, is_level, problems);
    if !problems.has_errors() {
        for path in files.missing() {
            problems.warn(&file_location(path), "it is not there, but nothing in play uses it");
        }
    }
    let mut stage = terrain::build(&items, problems);
    stage.scenery = scenery;
    if is_level {
        stage.level = Some(level::build(&items, problems));
    }
    markers::apply(&items, &mut stage, problems);
    Some(stage)
}
