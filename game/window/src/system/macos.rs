//! macOS, where miniquad's clipboard does nothing.

#![allow(unsafe_code, reason = "calls to the system cannot be checked")]

use std::ffi::{c_ulong, c_void};

use copypasta::{ClipboardContext, ClipboardProvider};
use miniquad::KeyCode::{self, *};

use super::System;
use crate::layout::KeyboardLayout;

/// The position of each of the Mac's virtual key codes, from 0. `Unknown` is a key with no label to find.
#[rustfmt::skip]
const POSITIONS: [KeyCode; 51] = [
    A, S, D, F, H, G, Z, X, C, V, Unknown, B, Q, W, E, R, Y, T,
    Key1, Key2, Key3, Key4, Key6, Key5, Equal, Key9, Key7, Minus, Key8, Key0,
    RightBracket, O, U, LeftBracket, I, P, Unknown, L, J, Apostrophe, K, Semicolon,
    Backslash, Comma, Slash, N, M, Period, Unknown, Unknown, GraveAccent,
];

/// The `kUCKeyActionDisplay` action asks for what a key would show.
const ACTION_DISPLAY: u16 = 3;
/// The `kUCKeyTranslateNoDeadKeysMask` option gives a dead key's own accent.
const NO_DEAD_KEYS: u32 = 1;

#[link(name = "Carbon", kind = "framework")]
unsafe extern "C" {
    static kTISPropertyUnicodeKeyLayoutData: *const c_void;
    fn TISCopyCurrentASCIICapableKeyboardLayoutInputSource() -> *const c_void;
    fn TISGetInputSourceProperty(source: *const c_void, key: *const c_void) -> *const c_void;
    safe fn LMGetKbdType() -> u8;
    fn UCKeyTranslate(
        layout: *const u8,
        virtual_key: u16,
        action: u16,
        modifiers: u32,
        keyboard_type: u32,
        options: u32,
        dead_key_state: &mut u32,
        max_length: c_ulong,
        length: &mut c_ulong,
        text: *mut u16,
    ) -> i32;
}

#[link(name = "CoreFoundation", kind = "framework")]
unsafe extern "C" {
    fn CFDataGetBytePtr(data: *const c_void) -> *const u8;
    fn CFRelease(object: *const c_void);
}

pub(crate) struct Native;

impl System for Native {
    fn attach() -> Native {
        Native
    }

    fn keyboard_layout(&self) -> KeyboardLayout {
        // SAFETY: this runs on the main thread, as these calls must. The source is ours to release, and
        // its data lasts until then.
        unsafe {
            let source = TISCopyCurrentASCIICapableKeyboardLayoutInputSource();
            if source.is_null() {
                return KeyboardLayout::default();
            }
            let data = TISGetInputSourceProperty(source, kTISPropertyUnicodeKeyLayoutData);
            let layout = if data.is_null() {
                KeyboardLayout::default()
            } else {
                KeyboardLayout::new(|position| character_at(CFDataGetBytePtr(data), position))
            };
            CFRelease(source);
            layout
        }
    }

    fn copy(text: &str) {
        if let Ok(mut clipboard) = ClipboardContext::new() {
            _ = clipboard.set_contents(text.into());
        }
    }

    fn paste() -> Option<String> {
        ClipboardContext::new().ok()?.get_contents().ok()
    }
}

/// Returns what a position types.
///
/// # Safety
/// `layout` must point to an input source's layout data.
unsafe fn character_at(layout: *const u8, position: KeyCode) -> Option<char> {
    let virtual_key = POSITIONS.iter().position(|&key| key == position)? as u16;
    let modifiers = 0;
    let mut dead_key_state = 0;
    let mut text = [0; 4];
    let mut length = 0;
    // SAFETY: the caller vouches for the layout, and the length is that of the buffer.
    let status = unsafe {
        UCKeyTranslate(
            layout,
            virtual_key,
            ACTION_DISPLAY,
            modifiers,
            LMGetKbdType().into(),
            NO_DEAD_KEYS,
            &mut dead_key_state,
            text.len() as c_ulong,
            &mut length,
            text.as_mut_ptr(),
        )
    };
    if status != 0 || length != 1 {
        return None;
    }
    char::from_u32(text[0].into())
}
