//! A player's controls as scripts see them, with the input buffer that remembers presses.

use super::history::History;
use super::{Button, Command, Input, buttons_in};
use crate::hitbox::set_bits;
use crate::limits::INPUT_DELAY;

/// A player's inputs on the latest ticks, from which an entity with an `input_delay` is fed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct InputLog {
    /// A ring, indexed by the tick.
    inputs: [Input; INPUT_DELAY + 1],
}

impl InputLog {
    pub(crate) fn record(&mut self, tick: u32, input: Input) {
        self.inputs[tick as usize % self.inputs.len()] = input;
    }

    /// Returns the input of `delay` ticks before `tick`, with the delay clamped to its limits.
    pub(crate) fn delayed(&self, tick: u32, delay: i32) -> Input {
        let delay = delay.clamp(0, INPUT_DELAY as i32).cast_unsigned();
        match tick.checked_sub(delay) {
            Some(earlier_tick) => self.inputs[earlier_tick as usize % self.inputs.len()],
            None => Input::default(),
        }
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

    pub(crate) fn contains(self, button: Button) -> bool {
        self.0 & button.bit() != 0
    }

    /// Uses up the press of `button`, and returns whether one was waiting.
    pub(crate) fn remove(&mut self, button: Button) -> bool {
        let was_waiting = self.contains(button);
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
    history: History,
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

    /// Records a tick's input, and returns the presses that are new in it. `faces_left` is the way
    /// that the controlled entity faces, which decides what a command's `forward` means.
    pub(crate) fn receive(&mut self, input: Input, faces_left: bool) -> WaitingPresses {
        self.history.record(input.buttons, self.clock, faces_left);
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
        self.is_recent(self.presses[button as usize].time, buffer_ticks)
    }

    fn is_recent(&self, time: u32, buffer_ticks: u32) -> bool {
        self.clock - time < buffer_ticks || time >= self.last_frame_time
    }

    /// Returns the button whose press finishes a command: of those that can, the last to go down.
    pub(crate) fn final_button(&self, command: &Command) -> Button {
        // Presses in one spell of hitlag have the same time, so the history breaks the tie.
        buttons_in(command.final_bits())
            .min_by_key(|&button| (self.press_age(button), self.history.changes_since(button)))
            .expect("a command's last step has an input")
    }

    /// Whether a command was finished recently enough to be taken.
    pub(crate) fn has_entered(&self, command: &Command, buffer_ticks: u32) -> bool {
        let times = self.history.finishing_times(command);
        times.into_iter().flatten().any(|time| self.is_recent(time, buffer_ticks))
    }

    /// Whether this tick's input has finished a command.
    pub(crate) fn has_just_entered(&self, command: &Command) -> bool {
        self.history.is_finished_on_this_tick(command)
    }
}
