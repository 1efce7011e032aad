//! Linux, through X11. A Wayland desktop runs the game through its XWayland.
//!
//! Here miniquad names a key by its letter, and says nothing of a letter that a US keyboard lacks. So a
//! second connection to the display listens to the same window, and gets the positions of the keys that
//! type characters. The other keys stay miniquad's, so that a Caps Lock that is set to be Esc still is.

use std::{env, process};

use glam::{UVec2, uvec2};
use miniquad::{KeyCode, KeyMods};
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::xkb::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ConnectionExt, EventMask, KeyButMask, PropMode, Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
use xkeysym::Keysym;

use super::{KeyReport, System, TITLE};
use crate::layout::{KeyboardLayout, character_keys};

/// X11's key codes are scan codes with this added.
const KEY_CODE_OFFSET: u8 = 8;
/// A window manager puts a window inside at most this many frames of its own.
const MAX_FRAME_DEPTH: u32 = 4;

pub(crate) struct Native {
    /// The second connection. Without one, keys go by their letters.
    listener: Option<Listener>,
}

impl System for Native {
    /// miniquad does not tell the window's id, so the window is found by a title that no other has.
    fn initial_title() -> String {
        format!("{TITLE} {}", process::id())
    }

    /// Wayland gives a hidden window no refreshes, and waiting for one would stall an online match for
    /// everyone. Wayland never tears, so nothing is lost by not waiting.
    fn can_wait_for_display() -> bool {
        env::var_os("WAYLAND_DISPLAY").is_none_or(|name| name.is_empty())
    }

    fn attach() -> Native {
        Native { listener: Listener::connect() }
    }

    fn keyboard_layout(&self) -> KeyboardLayout {
        self.listener.as_ref().and_then(Listener::keyboard_layout).unwrap_or_default()
    }

    fn screen_pixels(&self) -> Option<UVec2> {
        Some(self.listener.as_ref()?.screen_size)
    }

    /// Both connections get the same events in the same order. Taking one of ours for each of miniquad's
    /// keeps them in order with the other keys and the typed text.
    fn replace_key(&mut self, report: KeyReport) -> Option<KeyReport> {
        let is_ours = report.key == KeyCode::Unknown
            || character_keys().any(|key| key.position == report.key);
        match &self.listener {
            Some(listener) if is_ours => {
                // The display has sent the event, which is sure to arrive before any reply.
                _ = listener.connection.sync();
                listener.poll_key()
            }
            _ => Some(report),
        }
    }

    fn poll_key(&mut self) -> Option<KeyReport> {
        self.listener.as_ref()?.poll_key()
    }
}

struct Listener {
    connection: RustConnection,
    screen_size: UVec2,
}

impl Listener {
    fn connect() -> Option<Listener> {
        let (connection, screen_index) = x11rb::connect(None).ok()?;
        let screen = &connection.setup().roots[screen_index];
        let screen_size = uvec2(screen.width_in_pixels.into(), screen.height_in_pixels.into());
        let root = screen.root;
        let listener = Listener { connection, screen_size };

        let window = listener.find_window(root, &Native::initial_title(), MAX_FRAME_DEPTH)?;
        listener.set_title(window)?;
        listener.listen_to(window)?;
        Some(listener)
    }

    fn find_window(&self, parent: Window, title: &str, depth: u32) -> Option<Window> {
        // The newest windows are listed last.
        let children = self.connection.query_tree(parent).ok()?.reply().ok()?.children;
        for &child in children.iter().rev() {
            if self.title_of(child).is_some_and(|actual| actual == title.as_bytes()) {
                return Some(child);
            }
            if depth > 0
                && let Some(window) = self.find_window(child, title, depth - 1)
            {
                return Some(window);
            }
        }
        None
    }

    fn title_of(&self, window: Window) -> Option<Vec<u8>> {
        let should_delete = false;
        let max_words = 16;
        let name = AtomEnum::WM_NAME;
        let request =
            self.connection.get_property(should_delete, window, name, AtomEnum::ANY, 0, max_words);
        Some(request.ok()?.reply().ok()?.value)
    }

    fn set_title(&self, window: Window) -> Option<()> {
        let utf8 = self.atom("UTF8_STRING")?;
        for (name, kind) in [
            ("WM_NAME", AtomEnum::STRING.into()),
            ("_NET_WM_NAME", utf8),
            ("_NET_WM_ICON_NAME", utf8),
        ] {
            let property = self.atom(name)?;
            let text = TITLE.as_bytes();
            self.connection
                .change_property8(PropMode::REPLACE, window, property, kind, text)
                .ok()?;
        }
        Some(())
    }

    fn atom(&self, name: &str) -> Option<u32> {
        let only_if_exists = false;
        Some(self.connection.intern_atom(only_if_exists, name.as_bytes()).ok()?.reply().ok()?.atom)
    }

    fn listen_to(&self, window: Window) -> Option<()> {
        let connection = &self.connection;
        connection.xkb_use_extension(1, 0).ok()?.reply().ok()?;
        // Without this flag, a held key is released and pressed again on each repeat.
        let flag = xkb::PerClientFlag::DETECTABLE_AUTO_REPEAT;
        let none = xkb::BoolCtrl::default();
        let keyboard = xkb::ID::USE_CORE_KBD.into();
        connection
            .xkb_per_client_flags(keyboard, flag, flag, none, none, none)
            .ok()?
            .reply()
            .ok()?;

        let events = EventMask::KEY_PRESS | EventMask::KEY_RELEASE;
        let attributes = ChangeWindowAttributesAux::new().event_mask(events);
        connection.change_window_attributes(window, &attributes).ok()?.check().ok()
    }

    /// Returns the next event of a key that types a character.
    fn poll_key(&self) -> Option<KeyReport> {
        loop {
            let (event, is_down) = match self.connection.poll_for_event().ok()?? {
                Event::KeyPress(event) => (event, true),
                Event::KeyRelease(event) => (event, false),
                _ => continue,
            };
            let mut keys = character_keys();
            let Some(key) = keys.find(|key| key.scan_code + KEY_CODE_OFFSET == event.detail) else {
                continue;
            };
            let modifiers = KeyMods {
                shift: event.state.contains(KeyButMask::SHIFT),
                ctrl: event.state.contains(KeyButMask::CONTROL),
                alt: event.state.contains(KeyButMask::MOD1),
                logo: event.state.contains(KeyButMask::MOD4),
            };
            return Some(KeyReport { key: key.position, is_down, modifiers });
        }
    }

    fn keyboard_layout(&self) -> Option<KeyboardLayout> {
        let keyboard = xkb::ID::USE_CORE_KBD.into();
        // A group is one of the layouts that the user switches between.
        let group = self.connection.xkb_get_state(keyboard).ok()?.reply().ok()?.group;
        let request = xkb::GetMapRequest {
            device_spec: keyboard,
            full: xkb::MapPart::KEY_SYMS,
            ..xkb::GetMapRequest::default()
        };
        let reply = self.connection.send_trait_request_with_reply(request).ok()?.reply().ok()?;
        let symbols_by_key = reply.map.syms_rtrn?;

        Some(KeyboardLayout::new(|position| {
            let key = character_keys().find(|key| key.position == position)?;
            let key_index = (key.scan_code + KEY_CODE_OFFSET).checked_sub(reply.first_key_sym)?;
            let symbols = symbols_by_key.get(usize::from(key_index))?;
            // Each group has `width` symbols, of which the first needs no modifier.
            let index = usize::from(u8::from(group)) * usize::from(symbols.width);
            let symbol = symbols.syms.get(index).or(symbols.syms.first())?;
            Keysym::new(*symbol).key_char()
        }))
    }
}
