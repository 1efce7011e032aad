//! Loading movesets, packages (compiled movesets) and stages, from storage or from what comes with
//! the game.
//!
//! A path may also be the name of a bundled moveset or stage. A file of that name comes first.
//!
//! `files` reads a moveset's files, `bundled` has those that come with the game, `moveset` compiles
//! and links them, `media` checks their images and sounds, and `choose` picks an entity from the
//! result. `imports` follows each `import`, and `stage` reads maps.
//! `cache` keeps packages by a hash of their source's `encoding`. Every diagnostic goes to a `reporter`.

mod bundled;
pub(crate) mod cache;
mod choose;
mod encoding;
mod files;
mod imports;
mod media;
mod moveset;
mod reporter;
mod stage;

use passframe_platform::Storage;

pub use bundled::{LIBRARY, LIBRARY_PACKAGE, bundled_moveset, bundled_name};
pub use cache::PackageCache;
pub use choose::{
    ENTITY_OPTION_PHRASE, choose_fighter, fighter_kinds, find_entity, find_entity_with_move,
    kind_named,
};
pub(crate) use choose::{main_fighter_kinds, no_fighter};
pub(crate) use files::{MovesetFile, stray_source_file};
pub use files::{Source, is_moveset_folder, main_source_file};
pub use imports::{load_bundled_imports, load_imports};
pub use media::verify_media;
pub(crate) use moveset::load_bundled;
pub use moveset::{Compiled, FIRST_PACKAGE, LoadedMoveset, link};
pub(crate) use reporter::relative_to;
pub use reporter::{ConsoleReporter, ErrorList, Reporter, problem_message};
pub(crate) use stage::has_tiled_extension;
pub use stage::{LoadedStage, names_a_stage};

/// Where to load from, and what to do with the diagnostics.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub storage: &'static dyn Storage,
    pub reporter: &'a dyn Reporter,
    /// The names of the warnings to drop. `all` drops every one.
    pub allow: &'a [&'a str],
    /// The names of the warnings to treat as errors, unless they are allowed.
    pub deny: &'a [&'a str],
    /// Whether to report notes too, which point out nothing wrong.
    pub shows_notes: bool,
    /// Where to look for a package before compiling. A moveset that is found there gives no warnings.
    pub cache: Option<&'a PackageCache>,
}

impl<'a> Loader<'a> {
    /// Makes a loader that prints every diagnostic to the console.
    pub fn new(storage: &'static dyn Storage) -> Loader<'a> {
        Loader {
            storage,
            reporter: &ConsoleReporter,
            allow: &[],
            deny: &[],
            shows_notes: false,
            cache: None,
        }
    }

    /// Makes a loader that compiles only the source which a cache lacks.
    pub fn cached(cache: &'a PackageCache) -> Loader<'a> {
        Loader { cache: Some(cache), ..Loader::new(cache.storage) }
    }

    pub fn reporting_to(self, reporter: &'a dyn Reporter) -> Loader<'a> {
        Loader { reporter, ..self }
    }

    /// Drops warnings of unused code. It suits a tool that shows a move, which an author may look at
    /// before anything in the moveset plays it.
    pub fn allowing_unused(self) -> Loader<'a> {
        Loader { allow: &["unused"], ..self }
    }
}
