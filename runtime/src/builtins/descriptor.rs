//! The types that describe a builtin, and the `const` builders that the tables are written with.

use super::{ArgumentReader, BoundArguments};
use crate::bytecode::{ArithmeticError, Type, Word};
use crate::link::ROOT_BONE;
use crate::value::MemoryValue;
use crate::vm::{CallSite, Machine, ScriptResult};

/// Decides what a builtin does in a skipped frame: one that `play … from` or `pass` runs only to
/// catch up on the flags and hitboxes that it leaves behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinClass {
    /// The call gives its answer for the present, and not for the skipped frame.
    Query,
    /// The call sets state that outlasts its frame, as `hitbox` does, so it takes effect as usual.
    Lasting,
    /// The call is a one-off, as `sound` is, so it is dropped, and gives `none`.
    Once,
}

/// A function or a read-only property that the engine gives to scripts.
#[derive(Debug)]
pub struct Builtin {
    pub name: &'static str,
    pub doc: &'static str,
    pub class: BuiltinClass,
    /// Whether the builtin is written like a variable, with no `()`.
    pub is_property: bool,
    pub parameters: &'static [Parameter],
    /// Whether a call may take its arguments from a `preset`, which the compiler expands.
    pub takes_preset: bool,
    pub result: Option<Type>,
    /// The work of one call, as the number of instructions that take as long.
    pub cost: u32,
    /// Whether the handler charges for its own work instead, by its arguments.
    pub(crate) has_variable_cost: bool,
    handler: Handler,
    /// The handler to use instead when every argument is an `int`. It gives an `int`.
    int_overload: Option<Handler>,
}

/// A parameter of a builtin.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    /// The parameter's type, or `None` if it accepts any value but an array.
    pub ty: Option<Type>,
    pub default: Option<Literal>,
    /// The lowest and highest sensible values. The compiler checks constant arguments against them.
    pub range: Option<(f32, f32)>,
    pub doc: &'static str,
}

/// The default value of a parameter or of an engine field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    None,
    Bool(bool),
    Int(i32),
    Float(f32),
    Vec(f32, f32),
    /// The root bone, which is at the entity's feet.
    Root,
    /// The fighter that a `test` block is written in.
    TestedFighter,
}

/// The result of a pure builtin: up to two words, with the first in the low half. As one number,
/// they are written and read in one piece.
pub(crate) type PureResult = Result<u64, ArithmeticError>;

type PureFn = fn(ArgumentReader) -> PureResult;
type ScriptFn = fn(&mut Machine, &CallSite) -> ScriptResult;

/// The Rust function that implements a builtin.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Handler {
    /// The result depends on the arguments alone, so the compiler can fold calls with constants.
    Pure(PureFn),
    /// The function reads or changes the running entity or the world.
    Script(ScriptFn),
}

impl Builtin {
    /// Starts a builtin that has no parameters and no result, and does nothing.
    const fn new(class: BuiltinClass, name: &'static str, doc: &'static str) -> Builtin {
        Builtin {
            name,
            doc,
            class,
            is_property: false,
            parameters: &[],
            takes_preset: false,
            result: None,
            cost: match class {
                BuiltinClass::Query => 8,
                BuiltinClass::Lasting | BuiltinClass::Once => 25,
            },
            has_variable_cost: false,
            handler: Handler::Script(|_, _| Ok(())),
            int_overload: None,
        }
    }

    pub(super) const fn query(name: &'static str, doc: &'static str) -> Builtin {
        Builtin::new(BuiltinClass::Query, name, doc)
    }

    pub(super) const fn lasting(name: &'static str, doc: &'static str) -> Builtin {
        Builtin::new(BuiltinClass::Lasting, name, doc)
    }

    pub(super) const fn once(name: &'static str, doc: &'static str) -> Builtin {
        Builtin::new(BuiltinClass::Once, name, doc)
    }

    pub(super) const fn property(name: &'static str, ty: Type, doc: &'static str) -> Builtin {
        Builtin { is_property: true, ..Builtin::query(name, doc).returns(ty) }
    }

    pub(super) const fn takes(self, parameters: &'static [Parameter]) -> Builtin {
        Builtin { parameters, ..self }
    }

    pub(super) const fn with_preset(self) -> Builtin {
        Builtin { takes_preset: true, ..self }
    }

    pub(super) const fn returns(self, ty: Type) -> Builtin {
        Builtin { result: Some(ty), ..self }
    }

    pub(super) const fn costs(self, cost: u32) -> Builtin {
        Builtin { cost, ..self }
    }

    pub(super) const fn with_variable_cost(self) -> Builtin {
        Builtin { has_variable_cost: true, ..self }
    }

    /// Sets a [`Handler::Script`].
    pub(super) const fn runs(self, handler: ScriptFn) -> Builtin {
        Builtin { handler: Handler::Script(handler), ..self }
    }

    /// Sets a [`Handler::Pure`].
    pub(super) const fn computes(self, handler: PureFn) -> Builtin {
        Builtin { handler: Handler::Pure(handler), ..self }
    }

    pub(super) const fn with_int_overload(self, handler: Handler) -> Builtin {
        Builtin { int_overload: Some(handler), ..self }
    }

    /// Checks whether the builtin gives an `int` when every argument is an `int`.
    pub fn has_int_overload(&self) -> bool {
        self.int_overload.is_some()
    }

    /// Picks the handler for a call. `all_ints` says whether every argument is an `int`.
    pub(crate) fn select_handler(&self, all_ints: bool) -> Handler {
        match self.int_overload {
            Some(overload) if all_ints => overload,
            _ => self.handler,
        }
    }

    /// Evaluates a call with constant arguments at compile time, or gives `None` if the builtin is
    /// not pure.
    pub fn fold(
        &self,
        all_ints: bool,
        words: &[Word],
    ) -> Option<Result<[Word; 2], ArithmeticError>> {
        let Handler::Pure(compute) = self.select_handler(all_ints) else { return None };
        let mut arguments = BoundArguments::default();
        arguments.words.get_mut(..words.len())?.copy_from_slice(words);
        Some(compute(arguments.reader(&[])).map(MemoryValue::to_words))
    }
}

impl Parameter {
    /// Makes a parameter that has no default.
    pub(super) const fn new(name: &'static str, ty: Type, doc: &'static str) -> Parameter {
        Parameter { name, ty: Some(ty), default: None, range: None, doc }
    }

    /// Makes a parameter that accepts any type.
    pub(super) const fn any(name: &'static str, doc: &'static str) -> Parameter {
        Parameter { name, ty: None, default: None, range: None, doc }
    }

    pub(super) const fn float(name: &'static str, default: f32, doc: &'static str) -> Parameter {
        Parameter::new(name, Type::Float, doc).with_default(Literal::Float(default))
    }

    pub(super) const fn int(name: &'static str, default: i32, doc: &'static str) -> Parameter {
        Parameter::new(name, Type::Int, doc).with_default(Literal::Int(default))
    }

    pub(super) const fn bool(name: &'static str, default: bool, doc: &'static str) -> Parameter {
        Parameter::new(name, Type::Bool, doc).with_default(Literal::Bool(default))
    }

    /// Makes a parameter that defaults to `(0, 0)`.
    pub(super) const fn vec(name: &'static str, doc: &'static str) -> Parameter {
        Parameter::new(name, Type::Vec, doc).with_default(Literal::Vec(0.0, 0.0))
    }

    /// Makes a parameter that defaults to `none`.
    pub(super) const fn optional(name: &'static str, ty: Type, doc: &'static str) -> Parameter {
        Parameter::new(name, ty, doc).with_default(Literal::None)
    }

    /// Makes a parameter named `bone`, which defaults to the root.
    pub(super) const fn bone(doc: &'static str) -> Parameter {
        Parameter::new("bone", Type::Bone, doc).with_default(Literal::Root)
    }

    /// Makes a parameter named `offset`, which defaults to `(0, 0)`.
    pub(super) const fn offset(doc: &'static str) -> Parameter {
        Parameter::vec("offset", doc)
    }

    pub(super) const fn with_default(self, default: Literal) -> Parameter {
        Parameter { default: Some(default), ..self }
    }

    pub(super) const fn with_range(self, min: f32, max: f32) -> Parameter {
        Parameter { range: Some((min, max)), ..self }
    }

    /// Gives the parameter's size in words. One that accepts any type has room for a `vec`.
    pub(crate) fn words(&self) -> usize {
        self.ty.unwrap_or(Type::Vec).words()
    }
}

impl Literal {
    /// Encodes the value. A one-word value leaves the second word 0.
    pub fn to_words(self) -> [Word; 2] {
        match self {
            Literal::None | Literal::TestedFighter => [0; 2],
            Literal::Bool(value) => value.to_words(),
            Literal::Int(value) => value.to_words(),
            Literal::Float(value) => value.to_words(),
            Literal::Vec(x, y) => glam::vec2(x, y).to_words(),
            Literal::Root => ROOT_BONE.to_words(),
        }
    }
}
