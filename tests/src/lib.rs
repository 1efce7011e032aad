//! What the tests and the benchmarks share: compiling text, and scenes to play it in.

mod arena;
mod duel;
pub mod files;
pub mod fuzz;
mod scene;

use std::sync::{Arc, LazyLock};

use passframe_compiler::{Compilation, Library, Moveset};
use passframe_runtime::*;

pub use arena::Arena;
pub use duel::{Contender, Duel, roster};
pub use scene::{Masher, Scene};

pub static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    Library::compile(&bundled(passframe_movesets::LIBRARY))
        .unwrap_or_else(|failed| panic!("{}", failed.report("", false)))
});

pub fn bundled(name: &str) -> Moveset {
    let mut moveset = Moveset::new();
    passframe_movesets::files(name).for_each(|(file, bytes)| _ = moveset.add(file, bytes));
    moveset
}

/// A moveset of one file.
pub fn moveset(source: impl Into<Vec<u8>>) -> Moveset {
    let mut moveset = Moveset::new();
    moveset.add("test.moves", source);
    moveset
}

pub fn compile(source: &str) -> Compilation {
    passframe_compiler::compile(&moveset(source), &LIBRARY)
}

/// Panics with the diagnostics if there is an error.
pub fn build_with(moveset: &Moveset, library: &Library) -> Package {
    let compilation = passframe_compiler::compile(moveset, library);
    let report = compilation.report("", false);
    compilation.into_package().unwrap_or_else(|| panic!("{report}"))
}

pub fn build(source: &str) -> Package {
    build_with(&moveset(source), &LIBRARY)
}

pub fn link<'a>(packages: impl IntoIterator<Item = &'a Package>) -> Arc<Program> {
    Arc::new(Program::link(LIBRARY.package(), packages).expect("the packages link"))
}

pub fn kind(program: &Program, package: usize, name: &str) -> Kind {
    let found = program.kinds(package).find(|&kind| program.kind_name(kind) == name);
    found.unwrap_or_else(|| panic!("there is no entity {name}"))
}

/// The values that a tick of a trace logged.
pub fn logs(tick: &TracedTick) -> impl Iterator<Item = String> {
    tick.events.iter().filter(|call| call.name == "log").map(|call| call.args[0].1.to_string())
}

/// A match of four bundled fighters, with three stocks and at most eight minutes.
pub fn four_of(names: [&str; 4], stage: &str) -> Simulation {
    let packages = names.map(|name| build_with(&bundled(name), &LIBRARY));
    let program = link(&packages);
    let fighter = |(package, name): (usize, &str)| {
        program.kinds(package).find(|&kind| program.kind_name(kind).eq_ignore_ascii_case(name))
    };
    let stage = passframe_stages::bundled(stage).expect("the stage is bundled");
    let mut config = MatchConfig::new(stage, names.into_iter().enumerate().filter_map(fighter));
    config.rules.time_limit = 8 * 60 * TICKS_PER_SECOND;
    Simulation::new(program, config).expect("the match can be played")
}
