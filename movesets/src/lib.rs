//! The content that comes with Passframe, embedded so that an installed game needs no checkout.
//! `game.toml` lists the content, and sets its order.
//!
//! A *moveset* is a folder of source in Passframe's language, with its art and sounds. Most declare
//! a fighter, but a moveset can declare any entity: the standard library is one, and so are the
//! adventure's enemies and props. The stages' and the levels' maps are embedded here too.
//!
//! Items marked `#[doc(hidden)]` are how Passframe's own crates talk to each other, and may change
//! in any release.

use std::path::Path;

use include_dir::{Dir, include_dir};

/// Expands to the value that `build.rs` read from one key of `game.toml`.
macro_rules! from_game_toml {
    ($key:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $key, ".rs"))
    };
}

/// The name of the standard library, which is the moveset that all others build on.
pub const LIBRARY: &str = "std";

/// The name of the moveset that has the levels' enemies, companions and props.
pub const ADVENTURE: &str = "adventure";

/// The fighter that finishing the adventure unlocks.
pub const PRIZE: &str = from_game_toml!("unlocks");

const FIGHTERS: &[&str] = from_game_toml!("fighters");

/// The versus stages, in menu order.
#[doc(hidden)]
pub const STAGES: &[&str] = from_game_toml!("stages");

/// The adventure's levels, in the order that they are played.
#[doc(hidden)]
pub const LEVELS: &[&str] = from_game_toml!("levels");

/// The colour grades that a map can name. A grade recolours the whole picture.
#[doc(hidden)]
pub const GRADES: &[&str] = from_game_toml!("grades");

/// The music that a map can name.
#[doc(hidden)]
pub const TUNES: &[&str] = from_game_toml!("tunes");

/// The backdrops that a map can name. The first is the default.
#[doc(hidden)]
pub const BACKDROPS: &[Backdrop] = from_game_toml!("backdrops");

/// The scenery behind a stage, with the grade and the music that a map gets if it names none.
#[doc(hidden)]
#[derive(Debug)]
pub struct Backdrop {
    pub name: &'static str,
    pub grade: &'static str,
    pub music: &'static str,
}

/// The subfolders that are not part of the moveset that they are in.
const OTHER_FOLDERS: [&str; 3] = ["snapshots", "tests", "levels"];

static LIBRARY_FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/std");
static FIGHTERS_FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/fighters");
static STAGES_FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/stages");
static ADVENTURE_FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/adventure");

/// Lists every bundled moveset: the library, the fighters, and the adventure's.
pub fn names() -> impl Iterator<Item = &'static str> {
    [LIBRARY].into_iter().chain(fighters()).chain([ADVENTURE])
}

/// Lists the bundled fighters, in menu order.
pub fn fighters() -> impl Iterator<Item = &'static str> {
    FIGHTERS.iter().copied()
}

/// Lists each file of a bundled moveset, with its path from the moveset's folder. An unknown moveset has
/// no files.
pub fn files(moveset: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let folder = match moveset {
        LIBRARY => Some(&LIBRARY_FOLDER),
        ADVENTURE => Some(&ADVENTURE_FOLDER),
        fighter if FIGHTERS.contains(&fighter) => FIGHTERS_FOLDER.get_dir(fighter),
        _ => None,
    };
    let mut files = Vec::new();
    if let Some(folder) = folder {
        add_files(folder, folder.path(), &mut files);
    }
    files.into_iter()
}

fn add_files(folder: &Dir<'static>, root: &Path, files: &mut Vec<(&'static str, &'static [u8])>) {
    for file in folder.files() {
        let path = file.path().strip_prefix(root).ok().and_then(Path::to_str);
        files.extend(path.map(|path| (path, file.contents())));
    }
    for subfolder in folder.dirs() {
        if !OTHER_FOLDERS.iter().any(|name| subfolder.path().ends_with(name)) {
            add_files(subfolder, root, files);
        }
    }
}

/// Returns the bytes of a bundled map or tileset, such as `islet.tmx`.
#[doc(hidden)]
pub fn map_file(name: &Path) -> Option<&'static [u8]> {
    let level = || ADVENTURE_FOLDER.get_file(Path::new("levels").join(name));
    let file = STAGES_FOLDER.get_file(name).or_else(level)?;
    Some(file.contents())
}
