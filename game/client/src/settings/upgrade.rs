//! Keeps what a settings file of an earlier version meant, where today's defaults differ.

use passframe_window::KeyCode::{self, Kp0, Kp3, LeftShift, RightControl, RightShift};

use super::Settings;
use crate::input::{Control, Device, PhysicalButton};

/// The default keys of version 1 that have changed since.
const VERSION_1_KEYS: [(Device, Control, &[KeyCode]); 3] = [
    (Device::Keyboard(0), Control::Walk, &[LeftShift]),
    (Device::Keyboard(1), Control::Jump, &[RightControl, Kp0]),
    (Device::Keyboard(1), Control::Shield, &[RightShift, Kp3]),
];

/// Binds the keys that a version 1 file had by default, since the player is used to them.
pub(super) fn from_version_1(settings: &Settings) -> Settings {
    let mut upgraded = settings.clone();
    for (device, control, keys) in VERSION_1_KEYS {
        let defaults = keys.iter().copied().map(PhysicalButton::Key).collect();
        let buttons = settings.layout(device).buttons_or(control, defaults);
        upgraded.layout_mut(device).set_buttons(control, buttons);
    }
    unbind_taken_taunt_keys(&mut upgraded);
    // Version 1 had no rumble.
    for gamepad in (0..Device::MAX_GAMEPADS).map(Device::Gamepad) {
        upgraded.layout_mut(gamepad).rumble = false;
    }
    upgraded
}

/// Version 1 had no taunt, so the other half of the keyboard may already use a default key for it.
fn unbind_taken_taunt_keys(settings: &mut Settings) {
    for [half, other_half] in [[0, 1], [1, 0]].map(|halves| halves.map(Device::Keyboard)) {
        let defaults = settings.layout(half).buttons(half, Control::Taunt);
        let mut free_keys = defaults.clone();
        free_keys.retain(|&key| settings.layout(other_half).control(other_half, key).is_none());
        if free_keys != defaults {
            settings.layout_mut(half).set_buttons(Control::Taunt, free_keys);
        }
    }
}
