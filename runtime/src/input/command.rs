//! Commands: sequences of inputs, such as motions, double taps, charges and chords.
//!
//! A script holds a command as a `button`, which is the symbol of the command's notation. The
//! notation is what [`Command`] displays as, and the linker parses it back. So packages store it, and
//! it may gain parts but must never change.

use std::fmt;

use super::{Button, DIRECTION_BITS, Input, buttons_in, mirror_bits};
use crate::limits::{COMMAND_STEPS, COMMAND_TICKS};

/// A sequence of inputs that a script can wait for, as it does for a button.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub name: String,
    /// The steps in order. There is at least one, and the last is not a charge.
    pub steps: Vec<CommandStep>,
    /// The most ticks that the whole command may take, not counting hitlag or a first charge.
    pub window: u32,
    /// Whether the command also counts with forward and back swapped.
    pub either_side: bool,
}

/// Directions and buttons that are held together.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CommandStep {
    /// The buttons, for a fighter who faces right.
    pub(super) bits: u16,
    /// The ticks for which the step must be held, or 0 if it is not a charge.
    pub charge: u32,
}

impl CommandStep {
    /// Returns the name that a step has for a button. Forward and back replace right and left.
    pub fn input_name(button: Button) -> &'static str {
        match button {
            Button::Right => "forward",
            Button::Left => "back",
            other => other.name(),
        }
    }

    /// Finds the button that a name in a step stands for, for a fighter who faces right.
    pub fn input_named(name: &str) -> Option<Button> {
        Button::ALL.iter().copied().find(|&button| CommandStep::input_name(button) == name)
    }

    pub fn add(&mut self, button: Button) {
        self.bits |= button.bit();
    }

    pub fn contains(self, button: Button) -> bool {
        self.bits & button.bit() != 0
    }

    pub(super) fn direction_bits(self) -> u16 {
        self.bits & DIRECTION_BITS
    }

    /// Returns the bits of the buttons that are not directions.
    pub(super) fn action_bits(self) -> u16 {
        self.bits & !DIRECTION_BITS
    }

    fn parse(text: &str) -> Option<CommandStep> {
        let (inputs, charge) = text.split_once(" for ").unwrap_or((text, "0"));
        let mut step = CommandStep { bits: 0, charge: charge.parse().ok()? };
        for name in inputs.split(" + ") {
            step.add(CommandStep::input_named(name)?);
        }
        (step.charge <= COMMAND_TICKS).then_some(step)
    }
}

impl fmt::Display for CommandStep {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut buttons: Vec<_> = buttons_in(self.bits).collect();
        // Players say "down-forward", with the vertical direction first.
        buttons.sort_by_key(|button| !matches!(button, Button::Up | Button::Down));
        let names: Vec<_> = buttons.into_iter().map(CommandStep::input_name).collect();
        f.write_str(&names.join(" + "))?;
        if self.charge > 0 {
            write!(f, " for {}", self.charge)?;
        }
        Ok(())
    }
}

impl Command {
    /// Returns the window of a command that sets none: 6 ticks for each step, or 3 for a lone chord.
    pub fn default_window(step_count: usize) -> u32 {
        if step_count == 1 { 3 } else { 6 * step_count as u32 }
    }

    /// Reads a command's notation. Any other text gives `None`.
    pub fn parse(notation: &str) -> Option<Command> {
        let (name, rest) = notation.split_once("(window: ")?;
        let (settings, steps) = rest.split_once(") = ")?;
        let window = settings.trim_end_matches(", either_side: true");
        let command = Command {
            name: name.into(),
            steps: steps.split(", ").map(CommandStep::parse).collect::<Option<_>>()?,
            window: window.parse().ok()?,
            either_side: window != settings,
        };
        let is_valid = command.steps.len() <= COMMAND_STEPS
            && command.last_step().charge == 0
            && !name.contains(char::is_control);
        is_valid.then_some(command)
    }

    /// Formats the steps alone, as in `down, down + forward, forward, special`.
    pub fn steps_text(&self) -> String {
        let steps: Vec<_> = self.steps.iter().map(CommandStep::to_string).collect();
        steps.join(", ")
    }

    pub(super) fn last_step(&self) -> CommandStep {
        self.steps[self.steps.len() - 1]
    }

    /// Returns the bits of the buttons whose press can finish the command. Directions count only if
    /// the last step has nothing else, and then on both sides.
    pub(super) fn final_bits(&self) -> u16 {
        let step = self.last_step();
        if step.action_bits() != 0 {
            step.action_bits()
        } else {
            step.bits | mirror_bits(step.bits)
        }
    }

    /// Lists the presses that taking the command uses up.
    pub(crate) fn final_buttons(&self) -> impl Iterator<Item = Button> {
        buttons_in(self.final_bits())
    }

    /// Returns the shortest window in which [`inputs`](Self::inputs) enters the command.
    pub fn fewest_ticks(&self) -> u32 {
        self.inputs(false).len() as u32 - self.steps[0].charge.max(1)
    }

    /// Returns an input for each tick of entering the command as fast as it can be entered.
    pub fn inputs(&self, faces_left: bool) -> Vec<Input> {
        let mut inputs = Vec::new();
        let mut held_bits = 0;
        for step in &self.steps {
            // A player keeps the stick where it is for a step that has only buttons.
            let kept_bits = if step.direction_bits() == 0 { held_bits & DIRECTION_BITS } else { 0 };
            let bits = step.bits | kept_bits;
            if bits == held_bits || held_bits & step.action_bits() != 0 {
                inputs.push(Input::default());
            }
            let input = Input::holding(buttons_in(bits));
            let input = if faces_left { input.mirrored() } else { input };
            inputs.extend(std::iter::repeat_n(input, step.charge.max(1) as usize));
            held_bits = bits;
        }
        inputs
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let either_side = if self.either_side { ", either_side: true" } else { "" };
        write!(f, "{}(window: {}{either_side}) = {}", self.name, self.window, self.steps_text())
    }
}

#[cfg(test)]
mod tests {
    use super::Command;

    #[test]
    fn a_stored_notation_reads_back_as_it_was_written() {
        for notation in [
            "wave(window: 24) = down, down + forward, forward, special",
            "boom(window: 12, either_side: true) = back for 40, forward + attack + special",
        ] {
            assert_eq!(Command::parse(notation).unwrap().to_string(), notation);
        }
    }

    #[test]
    fn other_text_is_not_a_command() {
        for text in
            ["", "attack", "a(window: 3) = ", "a(window: 3) = left", "a(window: 3) = up for 9"]
        {
            assert_eq!(Command::parse(text), None, "{text}");
        }
    }
}
