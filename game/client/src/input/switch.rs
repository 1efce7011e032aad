//! Keys and pad buttons, and the names that they have on the screen and in the settings.

use std::fmt;

use miniquad::KeyCode;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Switch {
    Key(KeyCode),
    Pad(PadButton),
}

/// The four face buttons go by their places, since makers disagree on their letters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadButton {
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
    LeftClick,
    RightClick,
}

/// What a player can bind. The rest, such as Esc, Enter, F1 and Start, always work the game itself.
fn bindable() -> impl Iterator<Item = Switch> {
    use KeyCode::*;
    use PadButton::{East, LeftBumper, LeftTrigger, North, RightBumper, RightTrigger, South, West};
    #[rustfmt::skip]
    let keys = [
        A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
        Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9,
        Kp0, Kp1, Kp2, Kp3, Kp4, Kp5, Kp6, Kp7, Kp8, Kp9, KpDecimal, KpDivide, KpMultiply, KpSubtract, KpAdd,
        Space, Apostrophe, Comma, Minus, Period, Slash, Semicolon, Equal, LeftBracket, Backslash, RightBracket,
        GraveAccent, Tab, Backspace, Insert, Delete, Right, Left, Down, Up, PageUp, PageDown, Home, End,
        LeftShift, LeftControl, LeftAlt, RightShift, RightControl, RightAlt,
    ];
    let buttons = [South, East, West, North, LeftBumper, RightBumper, LeftTrigger, RightTrigger];
    let cross = [PadButton::Left, PadButton::Right, PadButton::Up, PadButton::Down];
    keys.map(Switch::Key).into_iter().chain(buttons.into_iter().chain(cross).map(Switch::Pad))
}

impl Switch {
    pub fn is_bindable(self) -> bool {
        bindable().any(|switch| switch == self)
    }

    /// Case, spaces and dashes do not matter.
    pub fn named(name: &str) -> Option<Switch> {
        let plain = |name: &str| {
            name.to_lowercase().replace([' ', '_', '-'], "").replace("control", "ctrl")
        };
        bindable().find(|switch| plain(&switch.to_string()) == plain(name))
    }
}

impl fmt::Display for Switch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        use PadButton::{Down, Left, Right, Up};
        let name = match self {
            Switch::Key(key) => format!("{key:?}").replace("Key", "").replace("Kp", "Numpad"),
            Switch::Pad(way @ (Left | Right | Up | Down)) => format!("D-pad{way:?}"),
            Switch::Pad(button) => format!("{button:?}"),
        };
        for (index, letter) in name.replace("Control", "Ctrl").chars().enumerate() {
            let starts_word = index > 0 && (letter.is_uppercase() || letter.is_numeric());
            write!(f, "{}{letter}", if starts_word { " " } else { "" })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Settings files hold these names, so none may change.
    #[test]
    fn every_switch_is_found_by_its_name() {
        assert!(bindable().all(|switch| Switch::named(&switch.to_string()) == Some(switch)));
        assert_eq!(Switch::named("right_control"), Some(Switch::Key(KeyCode::RightControl)));
        insta::assert_snapshot!(
            bindable().map(|switch| switch.to_string()).collect::<Vec<_>>().join(", ")
        );
    }
}
