//! Windows.

#![allow(unsafe_code, reason = "calls to the system cannot be checked")]

use glam::{UVec2, Vec2, ivec2};
use miniquad::window;
use windows_sys::Win32::Graphics::Gdi::WindowFromDC;
use windows_sys::Win32::Graphics::OpenGL::wglGetCurrentDC;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    MAPVK_VK_TO_CHAR, MAPVK_VSC_TO_VK, MapVirtualKeyW,
};
use windows_sys::Win32::UI::Shell::DragAcceptFiles;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    GetSystemMetrics, SM_CXFULLSCREEN, SM_CYFULLSCREEN,
};

use super::System;
use crate::layout::{KeyboardLayout, character_keys};

pub(crate) struct Native {
    /// Where the window was before it filled the screen.
    windowed: Option<Placement>,
}

struct Placement {
    /// The corner of the frame. miniquad wraps a negative coordinate round, both ways.
    position: (u32, u32),
    size: UVec2,
}

impl System for Native {
    fn attach() -> Native {
        // miniquad reads whatever is dropped as a file, and panics on a folder. So drops are refused.
        // SAFETY: the window's OpenGL context is current, so its device context leads to the window.
        unsafe { DragAcceptFiles(WindowFromDC(wglGetCurrentDC()), false.into()) };
        Native { windowed: None }
    }

    fn keyboard_layout(&self) -> KeyboardLayout {
        KeyboardLayout::new(|position| {
            let key = character_keys().find(|key| key.position == position)?;
            // SAFETY: these take and return plain numbers.
            let character = unsafe {
                let virtual_key = MapVirtualKeyW(key.scan_code.into(), MAPVK_VSC_TO_VK);
                MapVirtualKeyW(virtual_key, MAPVK_VK_TO_CHAR)
            };
            // The high bits only mark a dead key.
            char::from_u32(character & 0xffff)
        })
    }

    fn screen_pixels(&self) -> Option<UVec2> {
        // SAFETY: this takes and returns plain numbers.
        let size =
            unsafe { ivec2(GetSystemMetrics(SM_CXFULLSCREEN), GetSystemMetrics(SM_CYFULLSCREEN)) };
        Some(size.as_uvec2())
    }

    /// On leaving fullscreen, miniquad gives the window its frame back, but not its size or its place.
    fn set_fullscreen(&mut self, is_fullscreen: bool) {
        window::set_fullscreen(is_fullscreen);
        if is_fullscreen {
            let size = Vec2::from(window::screen_size()).as_uvec2();
            self.windowed = Some(Placement { position: window::get_window_position(), size });
        } else if let Some(Placement { position: (x, y), size }) = self.windowed.take() {
            window::set_window_size(size.x, size.y);
            window::set_window_position(x, y);
        }
    }
}
