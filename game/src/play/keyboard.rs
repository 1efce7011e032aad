//! Two players' inputs from one keyboard.

use miniquad::KeyCode;
use passframe_runtime::{Button, Input};

/// What the controls card shows: what each does, and its keys for each player.
pub(crate) const CONTROLS: [(&str, [&str; 2]); 8] = [
    ("Move", ["W A S D", "Arrows"]),
    ("Jump", ["Space", "Right Ctrl"]),
    ("Attack", ["J", "Comma"]),
    ("Special", ["K", "Period"]),
    ("Strong", ["I", "Slash"]),
    ("Shield", ["L", "Right Shift"]),
    ("Grab", ["U", "M"]),
    ("Walk", ["Left Shift", "N"]),
];

const WALK: [KeyCode; 2] = [KeyCode::LeftShift, KeyCode::N];

/// The port and the button that a key is for.
fn binding(key: KeyCode) -> Option<(usize, Button)> {
    use KeyCode::*;
    Some(match key {
        A => (0, Button::Left),
        D => (0, Button::Right),
        W => (0, Button::Up),
        S => (0, Button::Down),
        Space => (0, Button::Jump),
        J => (0, Button::Attack),
        K => (0, Button::Special),
        I => (0, Button::Strong),
        L => (0, Button::Shield),
        U => (0, Button::Grab),
        Left => (1, Button::Left),
        Right => (1, Button::Right),
        Up => (1, Button::Up),
        Down => (1, Button::Down),
        RightControl | Kp0 => (1, Button::Jump),
        Comma | Kp1 => (1, Button::Attack),
        Period | Kp2 => (1, Button::Special),
        Slash | Kp5 => (1, Button::Strong),
        RightShift | Kp3 => (1, Button::Shield),
        M | Kp4 => (1, Button::Grab),
        _ => return None,
    })
}

#[derive(Default)]
pub(super) struct Keyboard {
    /// The latest last.
    down: Vec<KeyCode>,
    /// Presses (true) and releases that no tick has seen yet.
    waiting: Vec<(KeyCode, bool)>,
}

impl Keyboard {
    pub(super) fn press(&mut self, key: KeyCode) {
        self.waiting.push((key, true));
    }

    pub(super) fn release(&mut self, key: KeyCode) {
        self.waiting.push((key, false));
    }

    /// The inputs for one tick. A key changes at most once a tick, so the quickest tap is seen.
    pub(super) fn poll(&mut self) -> [Input; 2] {
        let mut changed = Vec::new();
        self.waiting.retain(|&(key, pressed)| {
            let later = changed.contains(&key);
            if !later {
                changed.push(key);
                self.down.retain(|&down| down != key);
                self.down.extend(pressed.then_some(key));
            }
            later
        });
        [0, 1].map(|port| self.input(port))
    }

    fn input(&self, port: usize) -> Input {
        let mut buttons = Vec::new();
        for (_, button) in
            self.down.iter().filter_map(|&key| binding(key)).filter(|bound| bound.0 == port)
        {
            // Of two opposite directions, the later wins.
            for axis in [[Button::Left, Button::Right], [Button::Up, Button::Down]] {
                buttons.retain(|earlier| !(axis.contains(earlier) && axis.contains(&button)));
            }
            buttons.push(button);
        }
        let input = Input::holding(buttons);
        if self.down.contains(&WALK[port]) { input.with_stick(input.stick() / 2.0) } else { input }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_taps_between_ticks_are_both_seen() {
        let mut keyboard = Keyboard::default();
        for _ in 0..2 {
            keyboard.press(KeyCode::J);
            keyboard.release(KeyCode::J);
        }
        let held = [(); 5].map(|()| keyboard.poll()[0].holds(Button::Attack));
        assert_eq!(held, [true, false, true, false, false]);
    }

    #[test]
    fn of_two_opposite_directions_the_later_wins_until_it_is_let_go() {
        let mut keyboard = Keyboard::default();
        keyboard.press(KeyCode::Left);
        keyboard.press(KeyCode::Right);
        assert_eq!(keyboard.poll(), [Input::default(), Input::holding([Button::Right])]);
        keyboard.release(KeyCode::Right);
        assert_eq!(keyboard.poll()[1], Input::holding([Button::Left]));
    }

    #[test]
    fn the_walk_key_tilts_its_own_players_stick_halfway() {
        let mut keyboard = Keyboard::default();
        [KeyCode::LeftShift, KeyCode::D, KeyCode::Right]
            .into_iter()
            .for_each(|key| keyboard.press(key));
        assert_eq!(keyboard.poll().map(|input| (input.stick().x * 10.0).round()), [5.0, 10.0]);
    }
}
