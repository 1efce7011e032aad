//! What a player's scripts have asked about the controls on one tick.
//!
//! An input that no script asks about changes nothing on that tick. So a tool that searches through
//! inputs need only try those that are listed here.

use super::{Button, buttons_in};

/// A set of buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ButtonSet(u16);

impl ButtonSet {
    #[inline]
    pub fn insert(&mut self, button: Button) {
        self.0 |= button.bit();
    }

    pub fn contains(self, button: Button) -> bool {
        self.0 & button.bit() != 0
    }

    pub fn union(self, other: ButtonSet) -> ButtonSet {
        ButtonSet(self.0 | other.0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Button> {
        buttons_in(self.0)
    }
}

/// The questions that the scripts of one player's entities have asked about the controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct InputQueries {
    /// The buttons whose latest press was asked about, as by `take` or `pressed`.
    pub presses: ButtonSet,
    /// The buttons that were asked about by `held` or `released`, or as companions of a press, as by
    /// `pressed_with` and `stick_at_press`.
    pub holds: ButtonSet,
    pub stick: bool,
    /// Whether any `command` was asked about.
    pub commands: bool,
}

impl InputQueries {
    /// Whether a script could have noticed this button. A direction button also moves the stick.
    pub fn includes(self, button: Button) -> bool {
        self.presses.contains(button) || self.includes_hold_of(button)
    }

    /// Whether a script could have noticed that this button is being held.
    pub fn includes_hold_of(self, button: Button) -> bool {
        self.holds.contains(button) || (self.stick && button.is_direction())
    }

    pub fn is_empty(self) -> bool {
        self == InputQueries::default()
    }
}
