//! A window with an OpenGL context, its input events and the clipboard.
//!
//! miniquad opens the window, but acts differently on each platform. This crate is the one place that
//! knows how, so that the game and the workshop need not.
//!
//! - `event` has what a window reports, and `layout` says what is printed on each key.
//! - `system` has one module for each platform.
//! - `keyboard` corrects key events, and `window` is what a [`Handler`] can ask of the window.
//! - `event_loop` opens the window with its `icon`, and runs the handler.

mod event;
mod event_loop;
#[cfg(not(target_family = "wasm"))]
mod icon;
mod keyboard;
mod layout;
mod system;
mod window;

pub use event::{Event, KeyEvent};
pub use event_loop::{Handler, NoDisplay, open};
pub use layout::KeyboardLayout;
pub use miniquad::{KeyCode, KeyMods, MouseButton};
#[cfg(target_family = "wasm")]
pub use system::page::set_key_label;
pub use window::{Clipboard, Window};
