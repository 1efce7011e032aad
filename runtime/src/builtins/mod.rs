//! What scripts can ask of the engine: calls, variables and hooks.
//!
//! Each is defined once, in a table. The checker, the linker, the interpreter, traces and the
//! reference page all read that entry.

mod arguments;
mod bones;
mod combat;
mod effects;
mod entities;
pub(crate) mod fields;
mod grabs;
mod hooks;
mod input;
mod levels;
mod math;
mod motion;
mod senses;
mod signature;
mod testing;
mod time;

use crate::bytecode::{ArithmeticError, Type, Word};
use crate::value::MemoryValue;
use crate::vm::{CallSite, Machine, ScriptResult};

pub use effects::STANDARD_SOUNDS;
pub use fields::{Access, ENGINE_FIELDS, EngineField};
pub use hooks::Hook;
pub use testing::{TEST_BUILTINS, WHO_PARAMETER};

pub(crate) use arguments::{Arguments, BoundArguments};
pub(crate) use bones::BUILTINS as BONES;
pub(crate) use combat::HITBOX;
pub(crate) use hooks::HookDetails;
pub(crate) use senses::{NEAREST, WAYS};

/// The builtins that a script calls by name, under the headings of the reference page.
pub const CATEGORIES: &[(&str, &[Builtin])] = &[
    ("Time", time::BUILTINS),
    ("Input", input::BUILTINS),
    ("Combat", combat::BUILTINS),
    ("Grabs", grabs::BUILTINS),
    ("Motion", motion::BUILTINS),
    ("Entities", entities::BUILTINS),
    ("Bones", bones::BUILTINS),
    ("Senses", senses::BUILTINS),
    ("Levels", levels::BUILTINS),
    ("Effects", effects::BUILTINS),
    ("Maths", math::BUILTINS),
];

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    CATEGORIES.iter().flat_map(|group| group.1)
}

/// A builtin by the name that bytecode has for it. That includes the details of hooks, and what
/// behaviour trees compile to.
pub fn find(name: &str) -> Option<&'static Builtin> {
    all()
        .chain(hooks::DETAILS.iter().copied())
        .chain(time::OF_TREES)
        .find(|builtin| builtin.name == name)
}

/// What a builtin does in a skipped frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinClass {
    /// It answers for the present.
    Query,
    /// It applies.
    Lasting,
    /// It is dropped, and gives `none`.
    Once,
}

#[derive(Debug)]
pub struct Builtin {
    pub name: &'static str,
    pub doc: &'static str,
    pub class: BuiltinClass,
    /// It is written like a variable, with no `()`.
    pub is_property: bool,
    pub parameters: &'static [Parameter],
    pub result: Option<Type>,
    pub(crate) handler: Handler,
    /// Takes over when every argument is an `int`, and gives an `int`.
    pub(crate) for_ints: Option<Handler>,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    /// With none, it takes any single value.
    pub ty: Option<Type>,
    pub default: Option<Literal>,
    /// The least and the most that makes sense. The compiler holds constants to it.
    pub range: Option<(f32, f32)>,
    pub doc: &'static str,
}

/// A default value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    None,
    Bool(bool),
    Int(i32),
    Float(f32),
    Vec(f32, f32),
    /// The bone at the entity's feet.
    Root,
    /// The fighter that a test is written in.
    Tested,
}

/// Two words, the first in the low half. As one number they are written and read in one piece.
pub(crate) type Computed = Result<u64, ArithmeticError>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Handler {
    /// Depends on its arguments alone, so the compiler can run it too.
    Pure(fn(Arguments) -> Computed),
    Script(fn(&mut Machine, &CallSite) -> ScriptResult),
}

impl Builtin {
    const fn new(class: BuiltinClass, name: &'static str, doc: &'static str) -> Builtin {
        let handler = Handler::Script(|_, _| Ok(()));
        let (parameters, result, for_ints) = (&[], None, None);
        Builtin { name, doc, class, is_property: false, parameters, result, handler, for_ints }
    }

    const fn property(name: &'static str, ty: Type, doc: &'static str) -> Builtin {
        Builtin { is_property: true, ..Builtin::new(BuiltinClass::Query, name, doc).gives(ty) }
    }

    const fn takes(self, parameters: &'static [Parameter]) -> Builtin {
        Builtin { parameters, ..self }
    }

    const fn gives(self, ty: Type) -> Builtin {
        Builtin { result: Some(ty), ..self }
    }

    const fn runs(self, handler: fn(&mut Machine, &CallSite) -> ScriptResult) -> Builtin {
        Builtin { handler: Handler::Script(handler), ..self }
    }

    const fn computes(self, handler: fn(Arguments) -> Computed) -> Builtin {
        Builtin { handler: Handler::Pure(handler), ..self }
    }

    const fn for_ints(self, handler: Handler) -> Builtin {
        Builtin { for_ints: Some(handler), ..self }
    }

    /// Whether it gives an `int` when every argument is one.
    pub fn has_int_overload(&self) -> bool {
        self.for_ints.is_some()
    }

    pub(crate) fn select_handler(&self, ints: bool) -> Handler {
        self.for_ints.filter(|_| ints).unwrap_or(self.handler)
    }

    /// Works out a call at compile time, if the answer depends on the arguments alone.
    pub fn fold(&self, ints: bool, words: &[Word]) -> Option<Result<[Word; 2], ArithmeticError>> {
        let Handler::Pure(compute) = self.select_handler(ints) else { return None };
        let mut given = BoundArguments::default();
        given.words.get_mut(..words.len())?.copy_from_slice(words);
        Some(compute(given.reader(&[])).map(MemoryValue::to_words))
    }
}

impl Parameter {
    const fn new(name: &'static str, ty: Type, doc: &'static str) -> Parameter {
        Parameter { name, ty: Some(ty), default: None, range: None, doc }
    }

    const fn or(self, default: Literal) -> Parameter {
        Parameter { default: Some(default), ..self }
    }

    const fn within(self, least: f32, most: f32) -> Parameter {
        Parameter { range: Some((least, most)), ..self }
    }

    pub(crate) fn words(&self) -> usize {
        self.ty.map_or(2, Type::words)
    }
}

impl Literal {
    pub fn to_words(self) -> [Word; 2] {
        match self {
            Literal::None | Literal::Tested => [0; 2],
            Literal::Bool(value) => value.to_words(),
            Literal::Int(value) => value.to_words(),
            Literal::Float(value) => value.to_words(),
            Literal::Vec(x, y) => glam::vec2(x, y).to_words(),
            Literal::Root => crate::link::ROOT_BONE.to_words(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_builtin_has_room_for_its_arguments_and_a_name_of_its_own() {
        for builtin in all() {
            let words: usize = builtin.parameters.iter().map(Parameter::words).sum();
            assert!(words <= BoundArguments::default().words.len(), "{}", builtin.name);
            assert_eq!(all().filter(|other| other.name == builtin.name).count(), 1);
        }
    }
}
