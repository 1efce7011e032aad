//! What a handler can ask of its window.

use glam::{UVec2, Vec2};
use miniquad::window;

use crate::layout::KeyboardLayout;
use crate::system::{Native, System};

/// The open window.
pub struct Window {
    pub(crate) system: Native,
    pub(crate) layout: KeyboardLayout,
    is_fullscreen: bool,
    is_text_input_on: bool,
}

impl Window {
    /// Takes over the window that has just opened with a size in pixels.
    pub(crate) fn attach(size: UVec2) -> Window {
        let system = Native::attach();
        // On a dense screen the window grows to look the size that was meant, if that fits.
        if let Some(screen) = system.screen_pixels() {
            let max_scale = (screen.as_vec2() / size.as_vec2()).min_element();
            let scale = window::dpi_scale().min(max_scale);
            if scale > 1.0 {
                let scaled = (size.as_vec2() * scale).as_uvec2();
                window::set_window_size(scaled.x, scaled.y);
            }
        }
        window::set_ime_enabled(false);
        let layout = system.keyboard_layout();
        Window { system, layout, is_fullscreen: false, is_text_input_on: false }
    }

    /// Returns the size in pixels. A minimised window may be 1 by 1.
    pub fn size(&self) -> Vec2 {
        window::screen_size().into()
    }

    /// Returns how many pixels the system wants for each point of an interface, such as 1.5 at 150%.
    pub fn dpi_scale(&self) -> f32 {
        window::dpi_scale()
    }

    pub fn keyboard_layout(&self) -> &KeyboardLayout {
        &self.layout
    }

    pub fn clipboard(&self) -> Clipboard {
        Clipboard(())
    }

    pub fn is_fullscreen(&self) -> bool {
        self.is_fullscreen
    }

    pub fn set_fullscreen(&mut self, is_fullscreen: bool) {
        if self.is_fullscreen != is_fullscreen {
            self.is_fullscreen = is_fullscreen;
            self.system.set_fullscreen(is_fullscreen);
        }
    }

    /// Turns the input method (IME) on or off. It starts off, since it would swallow a player's keys.
    pub fn set_text_input(&mut self, is_on: bool) {
        if self.is_text_input_on != is_on {
            self.is_text_input_on = is_on;
            window::set_ime_enabled(is_on);
        }
    }

    /// Closes the window after this frame.
    pub fn close(&mut self) {
        window::order_quit();
    }
}

/// The system's clipboard, which only a program with a window can use.
#[derive(Clone, Copy)]
pub struct Clipboard(());

impl Clipboard {
    pub fn copy(self, text: &str) {
        Native::copy(text);
    }

    pub fn paste(self) -> Option<String> {
        Native::paste()
    }
}
