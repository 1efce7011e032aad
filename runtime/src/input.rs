//! What a player does on one tick, and the buffer that remembers presses.

use glam::Vec2;
use serde::{Deserialize, Serialize};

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
}

impl Button {
    pub const ALL: &[Button] = {
        use Button::*;
        &[Left, Right, Up, Down, Jump, Attack, Special, Strong, Shield, Grab]
    };

    pub fn name(self) -> &'static str {
        ["left", "right", "up", "down", "jump", "attack", "special", "strong", "shield", "grab"]
            [self as usize]
    }

    pub fn named(name: &str) -> Option<Button> {
        Button::ALL.iter().copied().find(|button| button.name() == name)
    }

    fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// One player's controls on one tick. It is quantized, so that it can be sent and recorded exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    buttons: u16,
    /// Right and up, in 127ths.
    stick: [i8; 2],
}

impl Input {
    /// Holds these buttons, with the stick pushed all the way in the directions among them.
    pub fn holding(buttons: impl IntoIterator<Item = Button>) -> Input {
        let buttons = buttons.into_iter().fold(0, |bits, button| bits | button.bit());
        let push = |button: Button| if buttons & button.bit() != 0 { i8::MAX } else { 0 };
        let stick =
            [push(Button::Right) - push(Button::Left), push(Button::Up) - push(Button::Down)];
        Input { buttons, stick }
    }

    /// `buttons` has a bit for each of [`Button::ALL`], and `stick` is in 127ths.
    pub(crate) fn from_parts(buttons: u16, stick: [i8; 2]) -> Input {
        Input { buttons, stick }
    }

    /// The same buttons with the stick elsewhere: right and up, each from -1 to 1.
    pub fn with_stick(self, stick: Vec2) -> Input {
        let quantize = |axis: f32| (axis.clamp(-1.0, 1.0) * 127.0).round() as i8;
        Input { stick: stick.to_array().map(quantize), ..self }
    }

    /// The same, with one more button down and the stick where it was.
    pub(crate) fn and(self, button: Button) -> Input {
        Input { buttons: self.buttons | button.bit(), ..self }
    }

    pub fn holds(self, button: Button) -> bool {
        self.buttons & button.bit() != 0
    }

    /// Those that it holds.
    pub fn buttons(self) -> impl Iterator<Item = Button> {
        Button::ALL.iter().copied().filter(move |&button| self.holds(button))
    }

    /// Right and up, each from -1 to 1.
    pub fn stick(self) -> Vec2 {
        Vec2::from(self.stick.map(|axis| (f32::from(axis) / 127.0).max(-1.0)))
    }
}

/// The buttons whose latest press has not been taken.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct WaitingPresses(u16);

impl WaitingPresses {
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn add(&mut self, more: WaitingPresses) {
        self.0 |= more.0;
    }

    /// Gives whether a press of `button` was waiting.
    pub(crate) fn remove(&mut self, button: Button) -> bool {
        let was_waiting = self.0 & button.bit() != 0;
        self.0 &= !button.bit();
        was_waiting
    }
}

/// The latest press of one button.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Press {
    /// By the controller's clock.
    time: u32,
    /// All that the player held on that tick, which says what they meant by the press.
    input: Input,
}

/// A player's controls as scripts see them.
///
/// Presses age by `clock`, which stops in hitlag. In slow motion a press also outlives the buffer
/// until a frame has run, so a list that asks on every frame cannot miss it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Controller {
    pub(crate) input: Input,
    before: Input,
    /// The presses that the player's fighter has not taken. What it spawns has its own.
    pub(crate) waiting_presses: WaitingPresses,
    clock: u32,
    /// Presses before this time have had their chance with the lists.
    offered: u32,
    presses: [Press; Button::ALL.len()],
}

impl Controller {
    /// Ages the buffer by a tick that the player's fighter was not frozen for.
    pub(crate) fn age(&mut self, between_frames: bool) {
        self.clock += 1;
        if !between_frames {
            self.offered = self.clock;
        }
    }

    /// Takes a tick's input, and gives the presses that are new in it.
    pub(crate) fn receive(&mut self, input: Input) -> WaitingPresses {
        self.before = std::mem::replace(&mut self.input, input);
        let known = (1 << Button::ALL.len()) - 1;
        let new_presses = WaitingPresses(input.buttons & !self.before.buttons & known);
        self.waiting_presses.add(new_presses);
        let mut bits = new_presses.0;
        while bits != 0 {
            self.presses[bits.trailing_zeros() as usize] = Press { time: self.clock, input };
            bits &= bits - 1;
        }
        new_presses
    }

    pub(crate) fn pressed(&self, button: Button) -> bool {
        self.input.holds(button) && !self.before.holds(button)
    }

    pub(crate) fn released(&self, button: Button) -> bool {
        !self.input.holds(button) && self.before.holds(button)
    }

    /// Gives all that was held when `button` last went down, or nothing if it never has.
    pub(crate) fn input_at_press(&self, button: Button) -> Input {
        self.presses[button as usize].input
    }

    /// Gives the ticks since `button` last went down, or since the match began if it never has.
    pub(crate) fn press_age(&self, button: Button) -> u32 {
        self.clock - self.presses[button as usize].time
    }

    /// Whether the latest press of `button` is new enough to be taken. `buffer` is how many ticks a
    /// press waits, counting its own.
    pub(crate) fn is_buffered(&self, button: Button, buffer: u32) -> bool {
        self.press_age(button) < buffer || self.presses[button as usize].time >= self.offered
    }
}
