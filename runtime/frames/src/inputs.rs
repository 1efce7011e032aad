//! Describing inputs, and searching through those that a script could notice.
//!
//! Inputs here are for a fighter who faces right, so right is forward.

use passframe_runtime::{Button, CommandStep, Input, InputQueries};
use serde::Serialize;

/// The most buttons that [`try_variations`] adds to an input: a diagonal and a chord.
const MAX_ADDED_BUTTONS: usize = 4;
/// The most inputs that [`try_variations`] tries. A fighter who is free to act needs about 50.
const MAX_VARIATIONS: usize = 160;

/// Buttons that are held together for some ticks.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InputRun {
    pub buttons: Vec<&'static str>,
    pub ticks: u32,
}

/// Groups equal inputs into runs.
pub(crate) fn to_runs(inputs: &[Input]) -> Vec<InputRun> {
    let mut runs = Vec::new();
    for run in inputs.chunk_by(|a, b| a == b) {
        runs.push(InputRun { buttons: button_names(run[0]), ticks: run.len() as u32 });
    }
    runs.pop_if(|run| run.buttons.is_empty());
    runs
}

/// Describes an input as in `down + forward + attack`.
pub fn input_text(input: Input) -> String {
    button_names(input).join(" + ")
}

fn button_names(input: Input) -> Vec<&'static str> {
    let mut buttons: Vec<_> = input.buttons().collect();
    // Players say "down-forward", with the vertical direction first.
    buttons.sort_by_key(|button| !matches!(button, Button::Up | Button::Down));
    buttons.into_iter().map(CommandStep::input_name).collect()
}

/// Whether an input holds any button that is not a direction.
pub fn has_action_button(input: Input) -> bool {
    input.buttons().any(|button| !button.is_direction())
}

/// Whether some queries are those of a fighter who could start any ordinary move.
pub fn is_free_to_act(queries: InputQueries) -> bool {
    let buttons = [Button::Special, Button::Attack, Button::Strong];
    // Air drift asks about those three too, to tell an aimed attack from a fast fall.
    let is_more_than_drift =
        [Button::Jump, Button::Shield].iter().any(|&it| queries.presses.contains(it));
    is_more_than_drift && buttons.into_iter().all(|button| queries.presses.contains(button))
}

/// What one tick with some input has shown.
#[derive(Clone, Copy)]
pub struct Reaction {
    pub queries: InputQueries,
    /// Whether the tick ended differently from the one with no added buttons.
    pub has_effect: bool,
}

/// An input that has been tried, and what more could be added to it.
struct Variation {
    input: Input,
    added_buttons: usize,
    reaction: Reaction,
    /// What had been asked before the latest button was added.
    earlier_queries: InputQueries,
}

/// Calls `try_input` on each input that adds to `base` some buttons that the scripts ask about, with
/// the simplest first. `queries` is what they ask with `base` alone.
///
/// A script often asks about one button only once another is down, as in `if take(attack) { if
/// held(up) { … } }`. So whatever is asked with an input is in turn added to that input.
pub fn try_variations(
    base: Input,
    queries: InputQueries,
    mut try_input: impl FnMut(Input) -> Reaction,
) {
    let mut variations = vec![Variation {
        input: base,
        added_buttons: 0,
        reaction: Reaction { queries, has_effect: false },
        earlier_queries: InputQueries::default(),
    }];
    let mut next = 0;
    while next < variations.len() {
        for &button in Button::ALL {
            let variation = &variations[next];
            if !variation.is_worth_adding(button) || variations.len() > MAX_VARIATIONS {
                continue;
            }
            let input = Input::holding(variation.input.buttons().chain([button]));
            if variations.iter().all(|other| other.input != input) {
                variations.push(Variation {
                    input,
                    added_buttons: variation.added_buttons + 1,
                    earlier_queries: variation.reaction.queries,
                    reaction: try_input(input),
                });
            }
        }
        next += 1;
    }
}

impl Variation {
    fn is_worth_adding(&self, button: Button) -> bool {
        let is_blocked = self.input.holds(button) || self.input.mirrored().holds(button);
        let is_opposed = (button == Button::Up && self.input.holds(Button::Down))
            || (button == Button::Down && self.input.holds(Button::Up));
        let queries = self.reaction.queries;
        if is_blocked
            || is_opposed
            || self.added_buttons == MAX_ADDED_BUTTONS
            || !queries.includes(button)
        {
            return false;
        }
        // A script may want two buttons together, as with `pressed_with`, and so answer neither alone. The
        // stick is asked about all the time, and is worth adding only to a button that has done something.
        let could_combine =
            queries.holds.contains(button) || (button.is_direction() && self.reaction.has_effect);
        let is_one_press = self.added_buttons == 1 && has_action_button(self.input);
        (is_one_press && could_combine) || !self.earlier_queries.includes(button)
    }
}
