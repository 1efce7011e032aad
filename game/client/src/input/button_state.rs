//! Tracking which keys or buttons are held, without losing a tap that falls between two ticks.

use super::physical_button::PhysicalButton;

/// The state of the keyboard's keys, or of one gamepad's buttons.
#[derive(Default)]
pub(super) struct ButtonState {
    /// The buttons that are down, with the most recently pressed last.
    pub(super) held: Vec<PhysicalButton>,
    /// The presses and releases that no tick has applied yet, oldest first.
    pending: Vec<ButtonChange>,
}

struct ButtonChange {
    button: PhysicalButton,
    is_press: bool,
}

impl ButtonState {
    pub(super) fn queue_press(&mut self, button: PhysicalButton) {
        self.pending.push(ButtonChange { button, is_press: true });
    }

    pub(super) fn queue_release(&mut self, button: PhysicalButton) {
        self.pending.push(ButtonChange { button, is_press: false });
    }

    /// Applies the pending changes, and returns the buttons that went down. Each button changes at
    /// most once a tick and its later changes wait, so even the quickest tap is held for a tick.
    pub(super) fn tick(&mut self) -> Vec<PhysicalButton> {
        let held_before = self.held.clone();
        let mut changed = Vec::new();
        for change in std::mem::take(&mut self.pending) {
            if changed.contains(&change.button) {
                self.pending.push(change);
                continue;
            }
            changed.push(change.button);
            // A press removes the button too, so that it is listed once, and last.
            self.held.retain(|&button| button != change.button);
            if change.is_press {
                self.held.push(change.button);
            }
        }
        self.held.iter().copied().filter(|button| !held_before.contains(button)).collect()
    }
}
