//! The keys that move from one keyboard layout to another, and what the player's layout prints on them.

use miniquad::KeyCode::{self, *};

/// A key that types a character.
#[cfg_attr(any(target_os = "macos", target_family = "wasm"), allow(dead_code))]
pub(crate) struct CharacterKey {
    pub(crate) position: KeyCode,
    /// What a US keyboard has at this position.
    pub(crate) us_label: char,
    /// The key's number on a PC keyboard, which Windows and Linux both use.
    pub(crate) scan_code: u8,
}

/// Each row of character keys: its first scan code, its US labels and its positions.
const ROWS: [(u8, &str, &[KeyCode]); 4] = [
    (
        2,
        "1234567890-=",
        &[Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0, Minus, Equal],
    ),
    (16, "QWERTYUIOP[]", &[Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket]),
    (30, "ASDFGHJKL;'`", &[A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe, GraveAccent]),
    (43, "\\ZXCVBNM,./", &[Backslash, Z, X, C, V, B, N, M, Comma, Period, Slash]),
];

pub(crate) fn character_keys() -> impl Iterator<Item = CharacterKey> {
    ROWS.into_iter().flat_map(|(first_scan_code, labels, positions)| {
        let keys = positions.iter().zip(labels.chars()).zip(first_scan_code..);
        keys.map(|((&position, us_label), scan_code)| CharacterKey {
            position,
            us_label,
            scan_code,
        })
    })
}

/// The labels of the player's keys. The default is a US keyboard.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeyboardLayout {
    /// Each position whose label is not the US one, with its label.
    moved_labels: Vec<(KeyCode, char)>,
}

impl KeyboardLayout {
    /// Makes a layout, given the character that each position types with no modifier.
    pub fn new(character_at: impl Fn(KeyCode) -> Option<char>) -> KeyboardLayout {
        let mut moved_labels = Vec::new();
        // A French keyboard types its digits with Shift, but they are still where they always are.
        for key in character_keys().filter(|key| !key.us_label.is_ascii_digit()) {
            let Some(character) = character_at(key.position) else { continue };
            let label = capital(character);
            if label != key.us_label && !label.is_control() && !label.is_whitespace() {
                moved_labels.push((key.position, label));
            }
        }
        KeyboardLayout { moved_labels }
    }

    /// Returns what is printed on the key at a position, unless that is what a US keyboard has there.
    pub fn moved_label(&self, position: KeyCode) -> Option<char> {
        let entry = self.moved_labels.iter().find(|&&(moved, _)| moved == position);
        entry.map(|&(_, label)| label)
    }

    /// Returns the key that a position stands for in a shortcut such as Ctrl+Z, which follows its letter.
    /// A layout with no Latin letters, such as Russian, keeps the shortcuts where a US keyboard has them.
    pub fn shortcut_key(&self, position: KeyCode) -> KeyCode {
        let Some(label) = self.moved_label(position) else { return position };
        if !label.is_ascii() {
            return position;
        }
        character_keys().find(|key| key.us_label == label).map_or(Unknown, |key| key.position)
    }
}

/// Returns a letter's capital, unless that is several letters, as it is for `ß`.
fn capital(character: char) -> char {
    match character.to_uppercase().collect::<Vec<_>>()[..] {
        [capital] => capital,
        _ => character,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Makes a layout from what its keys type, in the order of [`character_keys`].
    fn layout(characters: &str) -> KeyboardLayout {
        assert_eq!(characters.chars().count(), character_keys().count());
        KeyboardLayout::new(|position| {
            characters.chars().nth(character_keys().position(|key| key.position == position)?)
        })
    }

    #[test]
    fn a_french_keyboard_has_its_own_labels_and_its_shortcuts_follow_them() {
        let french = layout("&é\"'(-è_çà)=azertyuiop^$qsdfghjklmù²*wxcvbn,;:!");
        let labels = [W, A, S, Semicolon, M, Key1].map(|key| french.moved_label(key));
        assert_eq!(labels, [Some('Z'), Some('Q'), None, Some('M'), Some(','), None]);
        let shortcuts = [Q, A, W, S, M, Slash, Key1, Left].map(|key| french.shortcut_key(key));
        assert_eq!(shortcuts, [A, Q, Z, S, Comma, Unknown, Key1, Left]);
    }

    #[test]
    fn a_russian_keyboard_keeps_its_shortcuts_in_place() {
        let russian = layout("1234567890-=йцукенгшщзхъфывапролджэё\\ячсмитьбю.");
        assert_eq!(russian.moved_label(S), Some('Ы'));
        assert_eq!(russian.shortcut_key(S), S);
    }

    #[test]
    fn a_us_keyboard_is_the_default() {
        let us = layout("1234567890-=qwertyuiop[]asdfghjkl;'`\\zxcvbnm,./");
        assert_eq!(us, KeyboardLayout::default());
    }
}
