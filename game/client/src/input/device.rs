//! The input devices that players can use.

use std::fmt;

/// What one person plays with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Device {
    /// Half 0 or half 1 of the keyboard, which two people can share.
    Keyboard(usize),
    /// The gamepad in a slot from 0 to 3. A gamepad keeps its slot while it is unplugged.
    Gamepad(usize),
}

impl Device {
    pub(crate) const KEYBOARD_HALVES: usize = 2;
    pub(crate) const MAX_GAMEPADS: usize = 4;

    pub(crate) const ALL: [Device; Device::KEYBOARD_HALVES + Device::MAX_GAMEPADS] = [
        Device::Keyboard(0),
        Device::Keyboard(1),
        Device::Gamepad(0),
        Device::Gamepad(1),
        Device::Gamepad(2),
        Device::Gamepad(3),
    ];

    /// Returns the device's index in [`Device::ALL`].
    pub(crate) fn index(self) -> usize {
        match self {
            Device::Keyboard(half) => half,
            Device::Gamepad(slot) => Device::KEYBOARD_HALVES + slot,
        }
    }

    pub(crate) fn is_gamepad(self) -> bool {
        matches!(self, Device::Gamepad(_))
    }

    pub(crate) fn is_keyboard(self) -> bool {
        matches!(self, Device::Keyboard(_))
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Device::Keyboard(half) => write!(f, "Keyboard {}", half + 1),
            Device::Gamepad(slot) => write!(f, "Gamepad {}", slot + 1),
        }
    }
}
