//! Corrects the key events that systems leave out or get wrong.

use miniquad::KeyCode::{
    LeftAlt, LeftControl, LeftShift, LeftSuper, RightAlt, RightControl, RightShift, RightSuper,
};
use miniquad::{KeyCode, KeyMods};

use crate::event::KeyEvent;

/// The keys that are down.
#[derive(Default)]
pub(crate) struct Keyboard {
    held: Vec<KeyCode>,
}

impl Keyboard {
    pub(crate) fn release_all(&mut self) {
        self.held.clear();
    }

    /// Takes a key event as the system has reported it, and returns the events that it stands for.
    pub(crate) fn correct(
        &mut self,
        key: KeyCode,
        is_down: bool,
        reported: KeyMods,
    ) -> Vec<KeyEvent> {
        let mut events = vec![self.apply(key, is_down, reported)];
        for lost_key in self.lost_releases(key, is_down, reported) {
            let is_down = false;
            events.push(self.apply(lost_key, is_down, reported));
        }
        events
    }

    /// Lists the held keys that have been released, or will be, with no event.
    fn lost_releases(&self, key: KeyCode, is_down: bool, reported: KeyMods) -> Vec<KeyCode> {
        let mut lost = self.held.clone();
        match key {
            // With both Shift keys held, Windows reports only the release of the second.
            LeftShift | RightShift if !is_down && !reported.shift => {
                lost.retain(|held| matches!(held, LeftShift | RightShift));
            }
            // macOS reports no release of a key while Cmd is held.
            _ if is_down && reported.logo && !is_modifier(key) => lost.retain(|&held| held == key),
            _ => lost.clear(),
        }
        lost
    }

    fn apply(&mut self, key: KeyCode, is_down: bool, reported: KeyMods) -> KeyEvent {
        let is_repeat = is_down && self.held.contains(&key);
        self.held.retain(|&held| held != key);
        if is_down {
            self.held.push(key);
        }
        // X11 reports the modifiers as they were before the event.
        let mut modifiers = reported;
        match key {
            LeftShift | RightShift => modifiers.shift = is_down,
            LeftControl | RightControl => modifiers.ctrl = is_down,
            _ => {}
        }
        KeyEvent { key, is_down, is_repeat, modifiers }
    }
}

fn is_modifier(key: KeyCode) -> bool {
    [LeftShift, RightShift, LeftControl, RightControl, LeftAlt, RightAlt, LeftSuper, RightSuper]
        .contains(&key)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOWN: bool = true;
    const UP: bool = false;
    const NONE: KeyMods = KeyMods { shift: false, ctrl: false, alt: false, logo: false };

    /// Returns the key and the direction of each event that a series of reports stands for.
    fn correct(reports: &[(KeyCode, bool, KeyMods)]) -> Vec<(KeyCode, bool)> {
        let mut keyboard = Keyboard::default();
        let events =
            reports.iter().flat_map(|&(key, is_down, held)| keyboard.correct(key, is_down, held));
        events.map(|event| (event.key, event.is_down)).collect()
    }

    #[test]
    fn a_shift_key_does_not_stick_when_both_were_held() {
        let shift = KeyMods { shift: true, ..NONE };
        let events =
            correct(&[(LeftShift, DOWN, shift), (RightShift, DOWN, shift), (RightShift, UP, NONE)]);
        assert_eq!(events[2..], [(RightShift, UP), (LeftShift, UP)]);

        let events = correct(&[
            (LeftShift, DOWN, shift),
            (RightShift, DOWN, shift),
            (RightShift, UP, shift),
        ]);
        assert_eq!(events[2..], [(RightShift, UP)]);
    }

    #[test]
    fn a_key_that_is_pressed_with_cmd_can_be_pressed_again() {
        let cmd = KeyMods { logo: true, ..NONE };
        let events = correct(&[(LeftSuper, DOWN, cmd), (KeyCode::V, DOWN, cmd)]);
        assert_eq!(events, [(LeftSuper, DOWN), (KeyCode::V, DOWN), (KeyCode::V, UP)]);
    }

    #[test]
    fn a_second_press_with_no_release_is_a_repeat() {
        let mut keyboard = Keyboard::default();
        let repeats = [DOWN, DOWN, UP, DOWN]
            .map(|is_down| keyboard.correct(KeyCode::J, is_down, NONE)[0].is_repeat);
        assert_eq!(repeats, [false, true, false, false]);
    }
}
