//! Reading and changing source as it is written, for a tool that must leave the rest of a file alone.
//!
//! It works on tokens, and expects a file with no syntax errors. With some, it still ends and never panics.

mod change;
mod line;

pub use change::{SourceEdit, format_number, format_point};
pub use line::{Argument, SourceNode, ValueToken, find_calls, find_declarations, value_tokens};

pub use crate::rig::{EASES, parameters};
