//! The game that players see: its screens, its window, input devices and settings.
//!
//! Each module uses only those that are listed before it:
//! - `error` has the [`Error`] that a screen can fail with.
//! - [`input`] turns key and gamepad events into one [`InputFrame`](input::InputFrame) a tick.
//! - [`settings`] holds the player's settings, and reads and writes `settings.toml`.
//! - `context` has the [`GameContext`], which is the state that every screen shares, and the
//!   [`Host`] that surrounds the game.
//! - `ui` has the [`Screen`] trait, menus and widgets.
//! - `match_view` has what the screens that show a match share: picture, sound, ports and live
//!   reload.
//! - [`screens`] has the screens. What differs between game modes is in its `modes` module.
//! - `app` runs the stack of screens, and needs no window.
//! - `window` drives the app from a real window.

// Tests may use the disk and the clock directly.
#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types))]

mod app;
mod context;
mod error;
pub mod input;
mod match_view;
pub mod screens;
pub mod settings;
#[cfg(test)]
mod tests;
mod tick_clock;
mod ui;
mod window;

pub use app::App;
pub use context::{External, GameContext, Host, SystemClipboard};
pub use error::{Error, Result};
pub use ui::{Screen, Transition};
pub use window::open_window;
