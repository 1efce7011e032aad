//! Reading and changing source as it is written, for a tool that must leave the rest of a file alone.
//!
//! It works on tokens, and expects a file with no syntax errors. With some, it still ends and never panics.

mod change;
mod line;

pub use change::{Change, number, point};
pub use line::{Argument, Line, Literal, calls, declarations, literals};

pub use crate::rig::{EASES, parameters};
