//! What a window reports. Positions are in pixels from its top left corner.

use glam::Vec2;
use miniquad::{KeyCode, KeyMods, MouseButton};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Key(KeyEvent),
    /// A character has been typed.
    Character(char),
    MouseMotion(Vec2),
    /// The wheel has turned. Each platform has its own size for a notch, so an event counts as one at
    /// most.
    MouseWheel {
        notches: f32,
    },
    MouseDown(MouseButton, Vec2),
    MouseUp(MouseButton, Vec2),
    /// The window will not be told when the keys that are held now are released.
    FocusLost,
    /// The user has asked to close the window, which stays open until the handler closes it.
    CloseRequested,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KeyEvent {
    /// The key's position, named after what a US keyboard has there. So `W` is the key above `S` on
    /// every layout.
    pub key: KeyCode,
    pub is_down: bool,
    /// Whether the key was down already, and the system is repeating it.
    pub is_repeat: bool,
    /// The modifiers that are held after this event.
    pub modifiers: KeyMods,
}

impl KeyEvent {
    /// What the modifier of shortcuts is called on this platform.
    pub const SHORTCUT_MODIFIER: &str = if cfg!(target_os = "macos") { "Cmd" } else { "Ctrl" };

    /// Whether the [`KeyEvent::SHORTCUT_MODIFIER`] is held. Windows reports the AltGr key, which types
    /// characters, as Ctrl with Alt.
    pub fn is_shortcut(self) -> bool {
        let KeyMods { ctrl, alt, logo, .. } = self.modifiers;
        if cfg!(target_os = "macos") { logo } else { ctrl && !alt }
    }
}
