//! Stages, from maps made in the Tiled editor. `docs/stages.md` is the guide for authors.
//!
//! A map is read (`tiled`) and sorted into things with a role (`gather`), and those are made into a
//! stage (`terrain`, `marks`, `level`, `scenery`).

mod gather;
mod geometry;
mod level;
mod limits;
mod marks;
mod outline;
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
pub use limits::{CAPTION_LINES, limit_violation};
#[doc(hidden)]
pub const MAX_FILE_BYTES: usize = limits::BYTES;
pub use problem::Problem;
use problem::{Problems, file_place};
#[doc(hidden)]
pub use scenery::default_scenery;
use tiled::{Files, Map};

/// What came of reading a map.
#[derive(Debug)]
#[non_exhaustive]
pub struct Reading {
    /// There is one unless a problem is an error.
    pub stage: Option<Stage>,
    pub problems: Vec<Problem>,
}

/// Reads a `.tmx` or `.tmj` file, with the tilesets and templates that it names. An image is opened
/// only for a size that its tileset does not give.
pub fn read(path: &Path) -> Reading {
    read_with(path, &|path| {
        // Opening a pipe or a device could wait for ever.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(limits::BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    })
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

/// [`read`], with files from elsewhere than the disk.
#[doc(hidden)]
pub fn read_with(path: &Path, open: &dyn Fn(&Path) -> io::Result<Vec<u8>>) -> Reading {
    let mut problems = Problems::default();
    let stage = build(path, &mut Files::new(open), &mut problems);
    Reading { stage: stage.filter(|_| !problems.has_errors()), problems: problems.into_vec() }
}

fn build(path: &Path, files: &mut Files, problems: &mut Problems) -> Option<Stage> {
    let map = Map::read(path, files).map_err(|problem| problems.add(problem)).ok()?;
    let (scenery, is_level) = scenery::read(&map.properties, problems);
    let things = gather::gather(&map, files, is_level, problems);
    if !problems.has_errors() {
        for path in files.missing() {
            problems.warn(&file_place(path), "it is not there, but nothing in play uses it");
        }
    }
    let mut stage = terrain::build(&things, problems);
    stage.scenery = scenery;
    stage.level = is_level.then(|| level::read(&things, problems));
    marks::place(&things, &mut stage, problems);
    Some(stage)
}
