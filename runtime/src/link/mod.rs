//! Joining packages that were built apart into one [`Program`].
//!
//! Names become addresses here, and each kind of entity gets its own copy of the code that it
//! inherits. Whatever a package's own verifier could not know is checked on the way, so the
//! interpreter needs no checks of its own beyond Rust's.

mod class;
mod frames;
mod lower;
mod members;
mod names;
mod rigs;
mod subactions;

use std::fmt;

use crate::bytecode::RoutineId;
use crate::{Button, Package, Program, Symbol};

use names::Names;

/// The buttons have the first symbols, and the root bone the next.
pub(crate) const ROOT_BONE: Symbol = Symbol(Button::ALL.len() as u32);

/// Why packages do not fit together, or do not fit this engine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkError {
    /// An index into the packages that were to be linked. The library has none.
    pub package: Option<usize>,
    pub entity: Option<String>,
    pub message: String,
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

/// An error here is the message of a [`LinkError`].
type Linked<T = ()> = Result<T, String>;

/// The library is unit 0, and the packages follow it.
type UnitId = usize;

/// One routine of one package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Body {
    unit: UnitId,
    routine: RoutineId,
}

/// A routine after all those that it overrides. `super()` runs the chain without its last.
type Chain = Vec<Body>;

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Linked {
    if holds { Ok(()) } else { Err(otherwise()) }
}

fn at_most(count: usize, limit: usize, what: &str) -> Linked {
    require(count <= limit, || format!("it has more than {limit} {what}"))
}

/// Says where a message arose.
fn within(unit: UnitId, entity: Option<&str>) -> impl FnOnce(String) -> LinkError {
    move |message| LinkError {
        package: unit.checked_sub(1),
        entity: entity.map(str::to_owned),
        message,
    }
}

impl Program {
    /// Links packages with the standard library that they share.
    pub fn link<'a>(
        library: &'a Package,
        packages: impl IntoIterator<Item = &'a Package>,
    ) -> Result<Program, LinkError> {
        let mut program = Program::default();
        let mut symbols = names::Symbols::new();
        let mut names = Names::default();
        for (unit, package) in [library].into_iter().chain(packages).enumerate() {
            names.add_unit(package, &mut program.code.files);
            program.media.push(package.media().clone());
            for rig in package.rigs() {
                let linked = rigs::link(&names, unit, rig, &program.rigs, &mut symbols);
                let linked = linked.map_err(|why| format!("rig {}: {why}", rig.name));
                names.units[unit].rigs.insert(&rig.name, program.rigs.len());
                program.rigs.push(linked.map_err(within(unit, None))?);
            }
            for entity in &package.code().entities {
                let declared = names.declare(unit, entity, &mut program.moves);
                declared.map_err(within(unit, Some(&entity.name)))?;
            }
        }
        program.rigs.push(crate::rig::Rig::root_only(ROOT_BONE));

        for members in &names.kinds {
            let class = class::link(&names, members, &mut program, &mut symbols);
            program.classes.push(class.map_err(within(members.unit, Some(&members.source.name)))?);
        }
        program.symbols = symbols.into_texts();
        Ok(program)
    }
}
