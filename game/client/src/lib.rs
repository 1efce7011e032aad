//! The game that players see: its screens, its window, input devices and settings.

// Tests may use the disk and the clock directly.
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types))]

mod error;
pub mod input;
pub mod screens;
pub mod settings;

pub use error::{Error, Result};
