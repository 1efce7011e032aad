//! Script values: how they are stored, and how they are shown.

use std::fmt;

use glam::Vec2;
use serde::Serialize;

use crate::bytecode::Word;
use crate::world::Handle;

/// An interned name: a string, an enum member, a button, a bone, a sound or a particle.
/// [`Program::name`](crate::Program::name) gives its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol(pub(crate) u32);

/// A Rust type that stands for one or two words of an entity's memory.
pub(crate) trait MemoryValue: Copy {
    const WORDS: usize = 1;
    fn load(words: &[Word]) -> Self;
    /// The second word is 0 unless the type needs it.
    fn to_words(self) -> [Word; 2];
}

macro_rules! stored_in_one_word {
    ($($ty:ty: $load:expr, $store:expr;)*) => {$(
        impl MemoryValue for $ty {
            #[inline]
            fn load(words: &[Word]) -> Self {
                $load(words[0])
            }
            #[inline]
            fn to_words(self) -> [Word; 2] {
                [$store(self), 0]
            }
        }
    )*};
}

stored_in_one_word! {
    Word: Word::from, Word::from;
    i32: Word::cast_signed, i32::cast_unsigned;
    f32: f32::from_bits, f32::to_bits;
    bool: |word| word != 0, Word::from;
    Symbol: Symbol, |symbol: Symbol| symbol.0;
    Handle: Handle, |handle: Handle| handle.0;
}

impl MemoryValue for Vec2 {
    const WORDS: usize = 2;
    #[inline]
    fn load(words: &[Word]) -> Self {
        Vec2::new(f32::from_bits(words[0]), f32::from_bits(words[1]))
    }
    #[inline]
    fn to_words(self) -> [Word; 2] {
        [self.x.to_bits(), self.y.to_bits()]
    }
}

impl MemoryValue for u64 {
    const WORDS: usize = 2;
    fn load(words: &[Word]) -> Self {
        u64::from(words[0]) | u64::from(words[1]) << Word::BITS
    }
    fn to_words(self) -> [Word; 2] {
        [self as Word, (self >> Word::BITS) as Word]
    }
}

/// A script's value, made readable for a trace or a log.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    None,
    Bool(bool),
    Int(i32),
    Float(f32),
    Vec([f32; 2]),
    /// A string, or the name of an action, a bone, an entity and so on.
    Text(String),
    Array(Vec<Value>),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::None => f.write_str("none"),
            Value::Bool(value) => write!(f, "{value}"),
            Value::Int(value) => write!(f, "{value}"),
            Value::Float(value) => write!(f, "{value}"),
            Value::Vec([x, y]) => write!(f, "({x}, {y})"),
            // Escaped, so that a moveset cannot send commands to a terminal.
            Value::Text(text) => text.chars().try_for_each(|c| match c.is_control() {
                true => write!(f, "{}", c.escape_default()),
                false => write!(f, "{c}"),
            }),
            Value::Array(items) => {
                let items: Vec<_> = items.iter().map(Value::to_string).collect();
                write!(f, "[{}]", items.join(", "))
            }
        }
    }
}
