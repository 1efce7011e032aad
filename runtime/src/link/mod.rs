//! The linker, which joins packages (movesets that were compiled separately) into one [`Program`].
//!
//! Names become addresses here, and each kind of entity gets its own copy of the code that it
//! inherits. The linker also checks whatever the verifier could not know from one package alone, so
//! the interpreter needs no checks beyond Rust's own.
//!
//! - `members` works out inheritance, `resolver` looks up names, and `symbols` interns strings.
//! - `rigs` links each rig, and `class` each kind of entity.
//! - For `class`, `subactions` resolves variants, `call_frames` places locals, and `lower` emits
//!   ops.

mod call_frames;
mod class;
mod lower;
mod members;
mod resolver;
mod rigs;
mod subactions;
mod symbols;

use std::fmt;

use crate::bytecode::RoutineId;
use crate::rig::Rig;
use crate::{Command, Package, Program, Symbol};

use resolver::Resolver;
pub(crate) use symbols::ROOT_BONE;
use symbols::SymbolTable;

/// The reason why packages do not fit together, or do not fit this engine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkError {
    /// The index of the failing package among those that were to be linked, or `None` for the
    /// library.
    pub package: Option<usize>,
    /// The entity that failed to link, if the error is in one.
    pub entity: Option<String>,
    pub message: String,
}

impl LinkError {
    fn new(unit: UnitId, entity: Option<&str>, message: String) -> LinkError {
        LinkError { package: package_index(unit), entity: entity.map(str::to_owned), message }
    }
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.entity {
            Some(entity) => write!(f, "in {entity}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for LinkError {}

/// The result of a step of linking. An error becomes the message of a [`LinkError`].
type LinkResult<T = ()> = Result<T, String>;

/// The index of a unit of linking. The library is the first unit, and the packages follow it.
type UnitId = usize;

const LIBRARY_UNIT: UnitId = 0;

/// Gives a unit's index among the packages, or `None` for the library.
fn package_index(unit: UnitId) -> Option<usize> {
    unit.checked_sub(1)
}

/// Identifies one routine of one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct RoutineRef {
    unit: UnitId,
    routine: RoutineId,
}

/// A routine and each override of it, oldest first. The last one runs, and its `super()` runs the
/// chain without it.
type OverrideChain = Vec<RoutineRef>;

fn require(condition: bool, error: impl FnOnce() -> String) -> LinkResult {
    if condition { Ok(()) } else { Err(error()) }
}

/// Fails if `count` is over `limit`. `things` says what was counted, in the plural.
fn check_limit(count: usize, limit: usize, things: &str) -> LinkResult {
    require(count <= limit, || format!("it has more than {limit} {things}"))
}

impl Program {
    /// Links packages with the standard library that they share.
    pub fn link<'a>(
        library: &'a Package,
        packages: impl IntoIterator<Item = &'a Package>,
    ) -> Result<Program, LinkError> {
        let mut linker = Linker {
            program: Program::default(),
            symbols: SymbolTable::new(),
            resolver: Resolver::default(),
        };
        linker.add_unit(library)?;
        linker.program.code.library_file_count = linker.program.code.files.len();
        for package in packages {
            linker.add_unit(package)?;
        }
        linker.finish()
    }
}

/// A program that is being linked. All units are declared first, and then their code is lowered.
struct Linker<'a> {
    program: Program,
    symbols: SymbolTable,
    resolver: Resolver<'a>,
}

impl<'a> Linker<'a> {
    /// Links a package's rigs, and declares its entities.
    fn add_unit(&mut self, package: &'a Package) -> Result<(), LinkError> {
        let Linker { program, symbols, resolver } = self;
        let unit = resolver.add_unit(package, &mut program.code.files);
        program.media.push(package.media().clone());
        for source in package.rigs() {
            let rig =
                rigs::link(resolver, unit, source, &program.rigs, symbols).map_err(|message| {
                    LinkError::new(unit, None, format!("rig {}: {message}", source.name))
                })?;
            resolver.units[unit].rigs.insert(&source.name, program.rigs.len());
            program.rigs.push(rig);
        }
        for entity in &package.code().entities {
            resolver
                .declare_entity(unit, entity, &mut program.move_names)
                .map_err(|message| LinkError::new(unit, Some(&entity.name), message))?;
        }
        Ok(())
    }

    /// Links the class of every declared entity.
    fn finish(self) -> Result<Program, LinkError> {
        let Linker { mut program, mut symbols, resolver } = self;
        // The last rig is for the entities that name no rig and inherit none.
        program.rigs.push(Rig::root_only(ROOT_BONE));
        for members in &resolver.entities {
            let class =
                class::link(&resolver, members, &mut program, &mut symbols).map_err(|message| {
                    LinkError::new(members.unit, Some(&members.source.name), message)
                })?;
            program.classes.push(class);
        }
        program.symbols = symbols.into_texts();
        for (index, text) in (0..).zip(&program.symbols) {
            if let Some(command) = Command::parse(text) {
                program.commands.insert(Symbol(index), command);
            }
        }
        Ok(program)
    }
}
