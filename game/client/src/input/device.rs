//! The input devices that players can use.

use std::fmt;

/// What one person plays with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Device {
    /// Half 0 or half 1 of the keyboard, which two people can share.
    Keyboard(usize),
    /// The gamepad in a slot from 0 to 3. A gamepad keeps its slot while it is unplugged.
    Gamepad(usize),
    /// The on-screen controls of a phone, which act as a gamepad whose buttons cannot be rebound.
    Touch,
}

impl Device {
    pub(crate) const KEYBOARD_HALVES: usize = 2;
    pub(crate) const MAX_GAMEPADS: usize = 4;

    pub(crate) const ALL: [Device; Device::KEYBOARD_HALVES + Device::MAX_GAMEPADS + 1] = [
        Device::Keyboard(0),
        Device::Keyboard(1),
        Device::Gamepad(0),
        Device::Gamepad(1),
        Device::Gamepad(2),
        Device::Gamepad(3),
        Device::Touch,
    ];

    /// The devices whose controls a player can change.
    pub(crate) const BINDABLE: &[Device] = Device::ALL.split_last().unwrap().1;

    /// Returns the device's index in [`Device::ALL`].
    pub(crate) fn index(self) -> usize {
        match self {
            Device::Keyboard(half) => half,
            Device::Gamepad(slot) => Device::KEYBOARD_HALVES + slot,
            Device::Touch => Device::BINDABLE.len(),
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
            Device::Touch => f.write_str("Touch screen"),
        }
    }
}
