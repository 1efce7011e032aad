//! What differs between platforms. Each module has a `Native` that implements [`System`].

#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_family = "wasm")]
pub(crate) mod page;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod x11;

use glam::UVec2;
#[cfg(target_os = "macos")]
pub(crate) use macos::Native;
use miniquad::{KeyCode, KeyMods, window};
#[cfg(target_family = "wasm")]
pub(crate) use page::Native;
#[cfg(windows)]
pub(crate) use windows::Native;
#[cfg(target_os = "linux")]
pub(crate) use x11::Native;

use crate::layout::KeyboardLayout;

pub(crate) const TITLE: &str = "Passframe";

/// A key event before it has been corrected.
pub(crate) struct KeyReport {
    pub(crate) key: KeyCode,
    pub(crate) is_down: bool,
    pub(crate) modifiers: KeyMods,
}

/// One platform's part of the window. Each default is for where miniquad needs no help.
pub(crate) trait System {
    /// The title to open the window with.
    fn initial_title() -> String {
        TITLE.into()
    }

    /// Whether drawing may wait for the display's next refresh, which is called vsync.
    fn can_wait_for_display() -> bool {
        true
    }

    /// Takes over the window that has just opened.
    fn attach() -> Self;

    fn keyboard_layout(&self) -> KeyboardLayout;

    /// Returns the size of the screen, on a platform that measures windows in pixels and not in points.
    fn screen_pixels(&self) -> Option<UVec2> {
        None
    }

    /// Returns the event to use in place of one of miniquad's, with the key named by its position.
    fn replace_key(&mut self, report: KeyReport) -> Option<KeyReport> {
        Some(report)
    }

    /// Returns a key event that miniquad has not reported yet, if there is one.
    fn poll_key(&mut self) -> Option<KeyReport> {
        None
    }

    fn set_fullscreen(&mut self, is_fullscreen: bool) {
        window::set_fullscreen(is_fullscreen);
    }

    fn copy(text: &str) {
        window::clipboard_set(text);
    }

    fn paste() -> Option<String> {
        window::clipboard_get()
    }
}
