//! A player's input on one tick, and the input buffer that remembers presses.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::hitbox::set_bits;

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
}

impl Button {
    pub const ALL: &[Button] = {
        use Button::*;
        &[Left, Right, Up, Down, Jump, Attack, Special, Strong, Shield, Grab]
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
        }
    }

    /// Finds a button by the name that scripts use for it.
    pub fn named(name: &str) -> Option<Button> {
        Button::ALL.iter().copied().find(|button| button.name() == name)
    }

    fn bit(self) -> u16 {
        1 << self as u16
    }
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
    pub(crate) fn with_button(self, button: Button) -> Input {
        Input { buttons: self.buttons | button.bit(), ..self }
    }

    pub fn holds(self, button: Button) -> bool {
        self.buttons & button.bit() != 0
    }

    /// Lists the buttons that are held.
    pub fn buttons(self) -> impl Iterator<Item = Button> {
        Button::ALL.iter().copied().filter(move |&button| self.holds(button))
    }

    /// Returns how far the stick is pushed right and up, each from -1 to 1.
    pub fn stick(self) -> Vec2 {
        // A stored input can hold -128, which is a little beyond the range.
        Vec2::from(self.stick.map(|axis| (f32::from(axis) / STICK_RANGE).max(-1.0)))
    }
}

/// The set of buttons whose latest press no script has used up with `take`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct WaitingPresses(u16);

impl WaitingPresses {
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn add(&mut self, more: WaitingPresses) {
        self.0 |= more.0;
    }

    /// Uses up the press of `button`, and returns whether one was waiting.
    pub(crate) fn remove(&mut self, button: Button) -> bool {
        let was_waiting = self.0 & button.bit() != 0;
        self.0 &= !button.bit();
        was_waiting
    }
}

/// The latest press of one button.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Press {
    /// When the button went down, by the controller's clock.
    time: u32,
    /// The whole input on that tick, which shows what the player meant by the press.
    input: Input,
}

/// A player's controls as scripts see them.
///
/// Presses age by `clock`, which stops in hitlag. In slow motion a press also outlives the buffer
/// until a frame has run, so a subaction's script that asks on every frame cannot miss it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Controller {
    pub(crate) input: Input,
    previous_input: Input,
    /// The presses that the player's fighter has not taken. Each spawned entity has its own set.
    pub(crate) waiting_presses: WaitingPresses,
    clock: u32,
    /// The clock as of the last tick that was not between two frames. The subaction has had a
    /// chance to take every earlier press.
    last_frame_time: u32,
    presses: [Press; Button::ALL.len()],
}

impl Controller {
    /// Ages the buffer by one tick that the player's fighter spent out of hitlag. `between_frames`
    /// is whether slow motion kept the fighter from reaching a new frame on that tick.
    pub(crate) fn age(&mut self, between_frames: bool) {
        self.clock += 1;
        if !between_frames {
            self.last_frame_time = self.clock;
        }
    }

    /// Records a tick's input, and returns the presses that are new in it.
    pub(crate) fn receive(&mut self, input: Input) -> WaitingPresses {
        self.previous_input = self.input;
        self.input = input;
        let known_buttons = (1 << Button::ALL.len()) - 1;
        let newly_held = input.buttons & !self.previous_input.buttons & known_buttons;
        for button in set_bits(newly_held) {
            self.presses[button] = Press { time: self.clock, input };
        }
        let new_presses = WaitingPresses(newly_held);
        self.waiting_presses.add(new_presses);
        new_presses
    }

    /// Whether `button` went down on this tick.
    pub(crate) fn pressed(&self, button: Button) -> bool {
        self.input.holds(button) && !self.previous_input.holds(button)
    }

    /// Whether `button` came up on this tick.
    pub(crate) fn released(&self, button: Button) -> bool {
        !self.input.holds(button) && self.previous_input.holds(button)
    }

    /// Returns the whole input from when `button` last went down, or an empty one if it never has.
    pub(crate) fn input_at_press(&self, button: Button) -> Input {
        self.presses[button as usize].input
    }

    /// Returns the ticks since `button` last went down, or since the match began if it never has.
    pub(crate) fn press_age(&self, button: Button) -> u32 {
        self.clock - self.presses[button as usize].time
    }

    /// Whether the latest press of `button` is new enough to be taken. `buffer_ticks` is how long a
    /// press waits, counting the tick of the press.
    pub(crate) fn is_buffered(&self, button: Button, buffer_ticks: u32) -> bool {
        self.press_age(button) < buffer_ticks
            || self.presses[button as usize].time >= self.last_frame_time
    }
}
