//! Script values: their encoding as words of memory, and their readable form.

use std::fmt;

use glam::Vec2;
use serde::Serialize;

use crate::Kind;
use crate::bytecode::Word;
use crate::world::Handle;

/// An interned name: a string, an enum member, a button, a bone, a sound or a particle.
/// [`Program::name`](crate::Program::name) gives its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol(pub(crate) u32);

impl Symbol {
    /// Returns the symbol, unless it is the empty string, which stands for an omitted name.
    #[doc(hidden)]
    pub fn if_named(self) -> Option<Symbol> {
        (self != Symbol::default()).then_some(self)
    }
}

/// A Rust type that is encoded as one or two words of an entity's memory.
pub(crate) trait MemoryValue: Copy {
    const WORDS: usize = 1;

    /// Decodes a value from the start of `words`.
    fn load(words: &[Word]) -> Self;

    /// Encodes the value. A one-word type leaves the second word 0.
    fn to_words(self) -> [Word; 2];
}

/// Implements [`MemoryValue`] for each `Type: decode, encode;`.
macro_rules! one_word_values {
    ($($ty:ty: $decode:expr, $encode:expr;)*) => {$(
        impl MemoryValue for $ty {
            #[inline]
            fn load(words: &[Word]) -> Self {
                $decode(words[0])
            }
            #[inline]
            fn to_words(self) -> [Word; 2] {
                [$encode(self), 0]
            }
        }
    )*};
}

one_word_values! {
    Word: Word::from, Word::from;
    i32: Word::cast_signed, i32::cast_unsigned;
    f32: f32::from_bits, f32::to_bits;
    bool: |word| word != 0, Word::from;
    Symbol: Symbol, |symbol: Symbol| symbol.0;
    Handle: Handle, |handle: Handle| handle.0;
    Option<Kind>: Kind::from_word, |kind: Option<Kind>| kind.map_or(0, Kind::word);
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
        u64::from(words[0]) | (u64::from(words[1]) << Word::BITS)
    }
    fn to_words(self) -> [Word; 2] {
        [self as Word, (self >> Word::BITS) as Word]
    }
}

/// A script's value in readable form, for a trace or a log.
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
            Value::Text(text) => write_escaped(f, text),
            Value::Array(items) => {
                let items: Vec<_> = items.iter().map(Value::to_string).collect();
                write!(f, "[{}]", items.join(", "))
            }
        }
    }
}

/// Writes text with control characters escaped, so a moveset cannot send commands to a terminal.
fn write_escaped(f: &mut fmt::Formatter, text: &str) -> fmt::Result {
    for character in text.chars() {
        if character.is_control() {
            write!(f, "{}", character.escape_default())?;
        } else {
            write!(f, "{character}")?;
        }
    }
    Ok(())
}
