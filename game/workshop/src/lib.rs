//! The workshop: an editor that plays a moveset's moves in the real simulation, and edits its rigs,
//! animations, colours and particles.
//!
//! The source text is the only model. Every edit changes a few bytes of a draft, which is compiled
//! at once, and the tabs show the result. So the workshop cannot show what the game would not.
//!
//! Each module uses only those that are listed before it:
//! - `error` has the crate's error type.
//! - `draft` holds the source in memory, `edits` changes it, and `build` compiles it.
//! - `document` adds saving, merging and undo, and `recovery` backs up unsaved edits.
//! - `command` and `tab_context` are what a tab works with on each frame.
//! - `widgets` has the controls that the tabs share, and `tabs` has the five tabs.
//! - `workshop` is the whole editor, and `window` runs it in a window.

// Tests may use the disk and the clock directly.
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types))]

mod build;
mod command;
mod document;
mod draft;
mod edits;
mod error;
mod recovery;
mod tab_context;
mod tabs;
#[cfg(test)]
mod tests;
mod widgets;
mod window;
mod workshop;

pub use error::{Error, Result};
pub use window::open_window;
pub use workshop::Workshop;
