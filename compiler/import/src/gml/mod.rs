//! Reading GML, the language of a Rivals character's scripts.
//!
//! `lexer` and `parser` turn a script into the tree in `ast`, and skip any statement that they cannot
//! read. `folding` then works out the script's constants, as a compiler's constant folding does. It
//! has no game to ask, so whatever depends on a match is [`Value::Unknown`].

mod ast;
mod folding;
mod lexer;
mod operators;
mod parser;
mod value;

pub(crate) use folding::{Calls, ConstantFolder, Variables};
pub(crate) use lexer::names_by_line;
pub(crate) use parser::parse;
pub(crate) use value::{Setting, Value};
