//! The engine's scripting API: builtin functions, engine variables and hooks.
//!
//! Each is defined once, in a table. The checker, the linker, the interpreter, traces, editor
//! hovers and the reference page all read that entry, so its doc string is written for authors of
//! movesets.
//!
//! `descriptor` has the types of an entry, `arguments` reads a call's arguments, and `signature`
//! formats an entry. `fields` has the engine's variables, `hooks` its events, and `testing` the
//! builtins of `test` blocks. Each other module is the table for one of the [`CATEGORIES`].

mod arguments;
mod bones;
mod combat;
mod cpu;
mod descriptor;
mod effects;
mod entities;
pub(crate) mod fields;
mod grabs;
mod hooks;
mod hud;
mod input;
mod levels;
mod math;
mod motion;
mod places;
mod senses;
mod signature;
mod testing;
mod time;

pub use combat::STANDARD_ELEMENTS;
pub use descriptor::{Builtin, BuiltinClass, Literal, Parameter};
pub use effects::STANDARD_SOUNDS;
pub use fields::{Access, ENGINE_FIELDS, EngineField};
pub use hooks::Hook;
pub use senses::{ALL, NEXT_ENTITY};
pub use testing::{SETUP_BUILTINS, TEST_BUILTINS, WHO_PARAMETER};
pub use time::CEL;

pub(crate) use arguments::{ArgumentReader, BoundArguments, MAX_ARGUMENT_WORDS};
pub(crate) use bones::BUILTINS as JOINT_BUILTINS;
pub(crate) use combat::{CLEAR_HITBOXES, HITBOX, INFLICTS};
pub(crate) use cpu::CPU_HINT;
pub(crate) use descriptor::Handler;
pub(crate) use entities::BECOME;
pub(crate) use grabs::THROW;
pub(crate) use hooks::HookDetails;
pub(crate) use input::{HELD, call_cost};
pub(crate) use senses::{HAS_WAY, NEAREST, WAY_TO};

/// The builtins that a script can call by name, under the headings of the reference page.
pub const CATEGORIES: &[(&str, &[Builtin])] = &[
    ("Time", time::BUILTINS),
    ("Input", input::BUILTINS),
    ("Combat", combat::BUILTINS),
    ("Grabs", grabs::BUILTINS),
    ("Motion", motion::BUILTINS),
    ("Entities", entities::BUILTINS),
    ("Bones", bones::BUILTINS),
    ("Senses", senses::BUILTINS),
    ("Places", places::BUILTINS),
    ("Levels", levels::BUILTINS),
    ("Effects", effects::BUILTINS),
    ("HUD", hud::BUILTINS),
    ("CPU players", cpu::BUILTINS),
    ("Maths", math::BUILTINS),
];

/// Lists every builtin that a script can call by name.
pub fn all() -> impl Iterator<Item = &'static Builtin> {
    CATEGORIES.iter().flat_map(|&(_, builtins)| builtins)
}

/// Finds a builtin by its name in bytecode. That includes the hidden builtins that hook details,
/// behaviour trees and loops over entities compile to.
pub fn find(name: &str) -> Option<&'static Builtin> {
    all()
        .chain(hooks::detail_builtins())
        .chain(time::TREE_BUILTINS)
        .chain(senses::LOOP_BUILTINS)
        .find(|builtin| builtin.name == name)
}

#[cfg(test)]
mod tests {
    use super::{BoundArguments, Parameter, all};

    #[test]
    fn every_builtin_has_room_for_its_arguments_and_a_name_of_its_own() {
        for builtin in all() {
            let words: usize = builtin.parameters.iter().map(Parameter::words).sum();
            assert!(words <= BoundArguments::default().words.len(), "{}", builtin.name);
            assert_eq!(all().filter(|other| other.name == builtin.name).count(), 1);
        }
    }
}
