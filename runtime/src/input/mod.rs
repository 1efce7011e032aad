//! A player's input on one tick.
//!
//! `controller` is what scripts see of the input, with the buffer that remembers presses. `command`
//! describes a sequence of inputs, such as a quarter circle, and `history` recognises one.
//! `queries` records which inputs the scripts have asked about.

mod command;
mod controller;
mod history;
mod queries;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use command::{Command, CommandStep};
pub(crate) use controller::{Controller, InputLog, WaitingPresses};
pub use queries::{ButtonSet, InputQueries};

/// The stored value of a stick axis that is pushed all the way.
const STICK_RANGE: f32 = i8::MAX as f32;

/// A button, as scripts name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Button {
    Left,
    Right,
    Up,
    Down,
    Jump,
    Attack,
    Special,
    Strong,
    Shield,
    Grab,
    Taunt,
}

impl Button {
    pub const ALL: &[Button] = {
        use Button::*;
        &[Left, Right, Up, Down, Jump, Attack, Special, Strong, Shield, Grab, Taunt]
    };

    /// Returns the name that scripts use for the button.
    pub fn name(self) -> &'static str {
        match self {
            Button::Left => "left",
            Button::Right => "right",
            Button::Up => "up",
            Button::Down => "down",
            Button::Jump => "jump",
            Button::Attack => "attack",
            Button::Special => "special",
            Button::Strong => "strong",
            Button::Shield => "shield",
            Button::Grab => "grab",
            Button::Taunt => "taunt",
        }
    }

    /// Finds a button by the name that scripts use for it.
    pub fn named(name: &str) -> Option<Button> {
        Button::ALL.iter().copied().find(|button| button.name() == name)
    }

    /// Finds the button that a script's word stands for. The linker gives the buttons the symbols
    /// from 1, in order.
    #[doc(hidden)]
    pub fn from_word(word: u32) -> Option<Button> {
        Button::ALL.get((word as usize).wrapping_sub(1)).copied()
    }

    /// Whether the button is one of the four that also move the stick.
    #[doc(hidden)]
    pub fn is_direction(self) -> bool {
        self.bit() & DIRECTION_BITS != 0
    }

    const fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// The bits of the four direction buttons.
const DIRECTION_BITS: u16 =
    Button::Left.bit() | Button::Right.bit() | Button::Up.bit() | Button::Down.bit();

/// Swaps left and right in a set of button bits.
fn mirror_bits(bits: u16) -> u16 {
    let mut mirrored = bits & !(Button::Left.bit() | Button::Right.bit());
    if bits & Button::Left.bit() != 0 {
        mirrored |= Button::Right.bit();
    }
    if bits & Button::Right.bit() != 0 {
        mirrored |= Button::Left.bit();
    }
    mirrored
}

/// Lists the buttons in a set of button bits.
fn buttons_in(bits: u16) -> impl Iterator<Item = Button> {
    Button::ALL.iter().copied().filter(move |button| bits & button.bit() != 0)
}

/// One player's controls on one tick. An input is quantized, so that it can be sent and recorded
/// exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// A bit for each of [`Button::ALL`].
    buttons: u16,
    /// How far the stick is pushed right and up, in 127ths.
    stick: [i8; 2],
}

impl Input {
    /// Makes an input that holds these buttons, with the stick pushed all the way in the directions
    /// among them.
    pub fn holding(buttons: impl IntoIterator<Item = Button>) -> Input {
        let buttons = buttons.into_iter().fold(0, |bits, button| bits | button.bit());
        let push = |button: Button| if buttons & button.bit() != 0 { i8::MAX } else { 0 };
        let stick =
            [push(Button::Right) - push(Button::Left), push(Button::Up) - push(Button::Down)];
        Input { buttons, stick }
    }

    /// Makes an input from its stored form: a bit for each of [`Button::ALL`], and a stick in 127ths.
    pub(crate) fn from_parts(buttons: u16, stick: [i8; 2]) -> Input {
        Input { buttons, stick }
    }

    /// Returns this input with the stick moved. `stick` is right and up, each from -1 to 1.
    pub fn with_stick(self, stick: Vec2) -> Input {
        let quantize = |axis: f32| (axis.clamp(-1.0, 1.0) * STICK_RANGE).round() as i8;
        Input { stick: stick.to_array().map(quantize), ..self }
    }

    /// Returns this input with one more button held. The stick does not move.
    #[doc(hidden)]
    pub fn with_button(self, button: Button) -> Input {
        Input { buttons: self.buttons | button.bit(), ..self }
    }

    pub fn holds(self, button: Button) -> bool {
        self.buttons & button.bit() != 0
    }

    /// Lists the buttons that are held.
    pub fn buttons(self) -> impl Iterator<Item = Button> {
        buttons_in(self.buttons)
    }

    /// Returns this input with left and right swapped.
    #[doc(hidden)]
    pub fn mirrored(self) -> Input {
        let [x, y] = self.stick;
        Input { buttons: mirror_bits(self.buttons), stick: [x.saturating_neg(), y] }
    }

    /// Returns how far the stick is pushed right and up, each from -1 to 1.
    pub fn stick(self) -> Vec2 {
        // A stored input can hold -128, which is a little beyond the range.
        Vec2::from(self.stick.map(|axis| (f32::from(axis) / STICK_RANGE).max(-1.0)))
    }
}
