//! Finds and edits source in place, for a tool that must leave the rest of a file untouched.
//!
//! [`find_declarations`] and [`find_calls`] run the compiler's parser and return [`SourceNode`]s,
//! which hold the byte range of each part. A node's methods then work out [`SourceEdit`]s, which
//! keep the file's comments, indentation and line ends.
//!
//! Edits are meant for files with no syntax errors. In a file that has some, only what the parser
//! recovers is found, and nothing panics.
//!
//! `find` makes the nodes, and `node` reads them. `edit` changes a node's base and arguments,
//! `blocks` inserts and removes whole nodes, and `values` reads and writes the text of a value.
//! `sprites` describes the animations that a folder of sprites has made.

mod blocks;
mod edit;
mod find;
mod node;
mod sprites;
#[cfg(test)]
mod tests;
mod values;

pub use edit::SourceEdit;
pub use find::{find_calls, find_declarations, find_subactions};
pub use node::{Argument, SourceNode};
pub use sprites::{CelLayout, SpriteAnimationLayout};
pub use values::{ValueToken, format_number, format_point, value_tokens};

pub use crate::rig::{EASES, parameters};
