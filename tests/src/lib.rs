//! Helpers that the tests and the benchmarks share: compiling source, and playing it in a match.
//!
//! [`Arena`] sets up a [`Scene`], which a test plays tick by tick. [`Masher`] gives random input,
//! and [`play_duel`] plays whole matches of CPUs. [`files`] writes images and sounds, and [`fuzz`]
//! damages valid input.
//!
//! A package is a compiled moveset, and a program is packages linked with the standard library. A
//! kind is one of a program's entity types, and a port is a player's index in a match.

mod arena;
mod duel;
pub mod files;
pub mod fuzz;
mod masher;
pub mod rivals;
mod scene;

use std::sync::{Arc, LazyLock};

use passframe_compiler::{Compilation, Import, Library, Moveset};
use passframe_runtime::{Kind, MatchConfig, Package, Program, Simulation, TICKS_PER_SECOND};

pub use arena::Arena;
pub use duel::{Contender, DuelResult, play_duel, roster};
pub use masher::{FourMashers, Masher};
pub use scene::Scene;

/// The longest that a match between computer players lasts: eight minutes.
const MATCH_TICK_LIMIT: u32 = 8 * 60 * TICKS_PER_SECOND;

/// The standard library, compiled once for all tests.
pub static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    Library::compile(&bundled_moveset(passframe_movesets::LIBRARY))
        .unwrap_or_else(|compilation| panic!("{}", plain_report(&compilation)))
});

/// Collects the files of a moveset that ships with the game.
pub fn bundled_moveset(name: &str) -> Moveset {
    let mut moveset = Moveset::new();
    for (path, bytes) in passframe_movesets::files(name) {
        moveset.add(path, bytes);
    }
    moveset
}

/// Makes a moveset whose only file is `test.moves`, and which may import bundled fighters.
pub fn moveset(source: impl Into<Vec<u8>>) -> Moveset {
    let mut moveset = Moveset::new();
    moveset.add("test.moves", source);
    moveset.load_imports(|import| match import {
        Import::Bundled(name) if passframe_movesets::fighters().any(|fighter| fighter == name) => {
            Ok(bundled_moveset(name))
        }
        _ => Err("there is no such moveset".into()),
    });
    moveset
}

/// Compiles one source file against the standard library.
pub fn compile(source: &str) -> Compilation {
    passframe_compiler::compile(&moveset(source), &LIBRARY)
}

/// Renders a compilation's diagnostics, with no colour and no folder before the names of files.
pub fn plain_report(compilation: &Compilation) -> String {
    compilation.report("", false)
}

/// Builds a moveset against a given library, and panics with the diagnostics if it has an error.
pub fn build_with(moveset: &Moveset, library: &Library) -> Package {
    let compilation = passframe_compiler::compile(moveset, library);
    let report = plain_report(&compilation);
    compilation.into_package().unwrap_or_else(|| panic!("{report}"))
}

/// Builds one source file against the standard library.
pub fn build(source: &str) -> Package {
    build_with(&moveset(source), &LIBRARY)
}

/// Builds a moveset that ships with the game.
pub fn build_bundled(name: &str) -> Package {
    build_with(&bundled_moveset(name), &LIBRARY)
}

/// Links packages with the standard library.
pub fn link<'a>(packages: impl IntoIterator<Item = &'a Package>) -> Arc<Program> {
    Arc::new(Program::link(LIBRARY.package(), packages).expect("the packages link"))
}

/// Finds an entity by name in a program's first package, and panics if it is not there.
pub fn find_kind(program: &Program, name: &str) -> Kind {
    find_kind_in(program, 0, name)
}

/// Finds an entity by name in one of a program's packages, and panics if it is not there. Packages
/// are numbered in the order given to [`link`].
pub fn find_kind_in(program: &Program, package_index: usize, name: &str) -> Kind {
    program
        .kinds(package_index)
        .find(|&kind| program.kind_name(kind) == name)
        .unwrap_or_else(|| panic!("there is no entity {name}"))
}

/// Finds the standard library's `Fighter`, which every other fighter is built on.
pub fn library_fighter(program: &Program) -> Kind {
    program.library_kind("Fighter").expect("the library has a Fighter")
}

/// Sets up a match of four bundled fighters, with three stocks and at most eight minutes.
pub fn four_player_match(moveset_names: [&str; 4], stage_name: &str) -> Simulation {
    let packages = moveset_names.map(build_bundled);
    let program = link(&packages);
    // A bundled fighter has its moveset's name, apart from letter case.
    let fighters = moveset_names.into_iter().enumerate().filter_map(|(package_index, name)| {
        let mut kinds = program.kinds(package_index);
        kinds.find(|&kind| program.kind_name(kind).eq_ignore_ascii_case(name))
    });
    let stage = passframe_stages::bundled(stage_name).expect("the stage is bundled");
    let mut config = MatchConfig::new(stage, fighters);
    config.rules.time_limit = MATCH_TICK_LIMIT;
    Simulation::new(program, config).expect("the match can be played")
}
