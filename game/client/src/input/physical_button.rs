//! Keys and gamepad buttons, and the names that they have on the screen and in the settings.

use std::fmt::{self, Write};

use passframe_window::{KeyCode, KeyboardLayout};

use super::device::Device;

/// A key on the keyboard, or a button on a gamepad. A key is a position, and its name in the settings
/// is what a US keyboard has there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PhysicalButton {
    Key(KeyCode),
    Gamepad(GamepadButton),
}

/// A button on a gamepad. The four face buttons are named by position, since makers disagree on
/// their letters. The names in `settings.toml` are made from the variants' names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GamepadButton {
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    Left,
    Right,
    Up,
    Down,
    Start,
    Select,
    LeftStickClick,
    RightStickClick,
}

#[rustfmt::skip]
const BINDABLE_KEYS: &[KeyCode] = {
    use KeyCode::*;
    &[
        A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
        Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9,
        Kp0, Kp1, Kp2, Kp3, Kp4, Kp5, Kp6, Kp7, Kp8, Kp9, KpDecimal, KpDivide, KpMultiply, KpSubtract, KpAdd,
        Space, Apostrophe, Comma, Minus, Period, Slash, Semicolon, Equal, LeftBracket, Backslash, RightBracket,
        GraveAccent, Tab, Backspace, Insert, Delete, Right, Left, Down, Up, PageUp, PageDown, Home, End,
        LeftShift, LeftControl, LeftAlt, RightShift, RightControl, RightAlt,
    ]
};

#[rustfmt::skip]
const BINDABLE_GAMEPAD_BUTTONS: &[GamepadButton] = {
    use GamepadButton::*;
    &[
        South, East, West, North, LeftBumper, RightBumper, LeftTrigger, RightTrigger,
        Left, Right, Up, Down, Select,
    ]
};

/// Lists what a player can bind. The rest, such as Esc, Enter, F1 and Start, are reserved for the
/// game.
fn bindable_buttons() -> impl Iterator<Item = PhysicalButton> {
    let keys = BINDABLE_KEYS.iter().copied().map(PhysicalButton::Key);
    keys.chain(BINDABLE_GAMEPAD_BUTTONS.iter().copied().map(PhysicalButton::Gamepad))
}

impl PhysicalButton {
    /// Finds a bindable button by name, ignoring case, spaces, underscores and dashes.
    pub(super) fn from_name(name: &str) -> Option<PhysicalButton> {
        let name = normalize_name(name);
        bindable_buttons().find(|button| normalize_name(&button.to_string()) == name)
    }

    /// Names the button on the screen, where a key is shown as what the player's keyboard prints on it.
    pub(crate) fn label(self, keyboard: &KeyboardLayout) -> String {
        let PhysicalButton::Key(position) = self else { return self.to_string() };
        match (keyboard.moved_label(position), keyboard.shortcut_key(position)) {
            (None, _) => self.to_string(),
            // A label that a US keyboard has too gets its name, since "Comma" reads better than ",".
            (Some(label), key) if label.is_ascii() && key != KeyCode::Unknown => {
                PhysicalButton::Key(key).to_string()
            }
            (Some(label), _) => label.into(),
        }
    }

    pub(crate) fn is_bindable(self) -> bool {
        bindable_buttons().any(|button| button == self)
    }

    /// Whether a device is of the kind that has this button.
    pub(crate) fn is_on(self, device: Device) -> bool {
        match self {
            PhysicalButton::Key(_) => device.is_keyboard(),
            PhysicalButton::Gamepad(_) => device.is_gamepad(),
        }
    }
}

fn normalize_name(name: &str) -> String {
    name.to_lowercase().replace([' ', '_', '-'], "").replace("control", "ctrl")
}

/// Spells the variant's name as words: `Kp7` is "Numpad 7", and `LeftControl` is "Left Ctrl".
impl fmt::Display for PhysicalButton {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        use GamepadButton::{Down, Left, Right, Up};
        let camel_case = match self {
            PhysicalButton::Key(key) => format!("{key:?}")
                .replace("Key", "")
                .replace("Kp", "Numpad")
                .replace("Control", "Ctrl"),
            PhysicalButton::Gamepad(direction @ (Left | Right | Up | Down)) => {
                format!("D-pad{direction:?}")
            }
            PhysicalButton::Gamepad(button) => format!("{button:?}"),
        };
        for (index, letter) in camel_case.chars().enumerate() {
            if index > 0 && (letter.is_uppercase() || letter.is_numeric()) {
                f.write_char(' ')?;
            }
            f.write_char(letter)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Settings files hold these names, so none may change.
    #[test]
    fn every_button_is_found_by_its_name() {
        for button in bindable_buttons() {
            assert_eq!(PhysicalButton::from_name(&button.to_string()), Some(button));
        }
        let right_control = PhysicalButton::Key(KeyCode::RightControl);
        assert_eq!(PhysicalButton::from_name("right_control"), Some(right_control));

        let names: Vec<_> = bindable_buttons().map(|button| button.to_string()).collect();
        insta::assert_snapshot!(names.join(", "));
    }
}
