//! Builtins that read the player's buttons and stick.

use super::fields::flip_by_facing;
use super::{Builtin, Parameter};
use crate::bytecode::{Type, Word};
use crate::vm::{CallSite, Machine, ScriptResult};
use crate::{Button, Input};

/// The linker gives this builtin an op of its own.
pub(crate) const HELD: &str = "held";

const BUTTON: &[Parameter] = &[Parameter::new(
    "button",
    Type::Button,
    "`left`, `right`, `up`, `down`, `jump`, `attack`, `special`, `strong`, `shield` or `grab`.",
)];

/// Starts a builtin that answers a yes-or-no question about one button.
const fn button_query(name: &'static str, doc: &'static str) -> Builtin {
    Builtin::query(name, doc).takes(BUTTON).returns(Type::Bool)
}

pub(super) const BUILTINS: &[Builtin] = &[
    button_query(HELD, "Whether a button is held down.").runs(held),
    button_query("pressed", "Whether a button went down on this tick. False in a skipped frame.")
        .runs(pressed),
    button_query("released", "Whether a button came up on this tick. False in a skipped frame.")
        .runs(released),
    button_query(
        "take",
        "Whether a press is waiting in the input buffer. If so, this call uses the press up. A \
         press usually waits 6 ticks, not counting hitlag (the freeze on a hit), and in slow \
         motion waits until a frame has run. A spawned entity has its own copy of each press made \
         since it was spawned. False in a skipped frame.",
    )
    .runs(take),
    Builtin::property("stick", Type::Vec, "The stick's tilt, forward and up, each from -1 to 1.")
        .runs(|machine, site| set_stick_result(machine, site, machine.controller.input)),
    Builtin::query(
        "stick_at_press",
        "The stick's tilt when a button last went down. Use this to aim after `take`, since the \
         player may have let go of the stick while the press was buffered.",
    )
    .takes(BUTTON)
    .returns(Type::Vec)
    .runs(stick_at_press),
    Builtin::query(
        "pressed_with",
        "Whether `other` was held when `button` last went down, as in `pressed_with(special, up)`.",
    )
    .takes(&[
        Parameter::new("button", Type::Button, "The button that was pressed."),
        Parameter::new("other", Type::Button, "The button that was held, usually a direction."),
    ])
    .returns(Type::Bool)
    .runs(pressed_with),
    Builtin::query(
        "press_age",
        "How many ticks ago a button last went down, not counting hitlag. The age is 0 on the \
         tick of the press.",
    )
    .takes(BUTTON)
    .returns(Type::Int)
    .runs(press_age),
];

/// Decodes a button. The linker gives the buttons the first symbols, in order.
fn button_from_symbol(symbol: Word) -> Option<Button> {
    Button::ALL.get(symbol as usize).copied()
}

/// Reads a call's first argument as a button.
fn button_argument(machine: &Machine, site: &CallSite) -> Option<Button> {
    button_from_symbol(machine.arguments(site).first())
}

/// Reads the button of a question about presses or releases. A skipped frame has neither, so in a
/// skip this gives `None`.
fn live_button_argument(machine: &Machine, site: &CallSite) -> Option<Button> {
    if machine.is_skipping() { None } else { button_argument(machine, site) }
}

fn held(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let button = button_argument(machine, site);
    let is_held = button.is_some_and(|button| machine.controller.input.holds(button));
    machine.set_result(site, is_held)
}

fn pressed(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let button = live_button_argument(machine, site);
    let was_pressed = button.is_some_and(|button| machine.controller.pressed(button));
    machine.set_result(site, was_pressed)
}

fn released(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let button = live_button_argument(machine, site);
    let was_released = button.is_some_and(|button| machine.controller.released(button));
    machine.set_result(site, was_released)
}

fn take(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let button = live_button_argument(machine, site);
    let was_taken = button.is_some_and(|button| take_press(machine, button));
    machine.set_result(site, was_taken)
}

/// Uses up the running entity's waiting press of `button`, and gives whether it had one that was
/// still within the input buffer.
fn take_press(machine: &mut Machine, button: Button) -> bool {
    let config = &machine.setup.config;
    // Only replays of the first revision let a spawned entity use up its player's own press.
    let has_own_presses =
        config.revision.spawns_have_own_presses() && machine.is_spawned(machine.handle());
    let was_waiting = if has_own_presses {
        machine.entity.waiting_presses.remove(button)
    } else {
        machine.controller.waiting_presses.remove(button)
    };
    was_waiting && machine.controller.is_buffered(button, config.rules.input_buffer)
}

fn stick_at_press(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let input = match button_argument(machine, site) {
        Some(button) => machine.controller.input_at_press(button),
        None => Input::default(),
    };
    set_stick_result(machine, site, input)
}

/// Gives the script an input's stick, with `x` pointing forward.
fn set_stick_result(machine: &mut Machine, site: &CallSite, input: Input) -> ScriptResult {
    machine.set_result(site, flip_by_facing(machine.memory, input.stick()))
}

fn pressed_with(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let button = button_from_symbol(arguments.next());
    let other = button_from_symbol(arguments.next());
    let was_held = match (button, other) {
        (Some(button), Some(other)) => machine.controller.input_at_press(button).holds(other),
        _ => false,
    };
    machine.set_result(site, was_held)
}

fn press_age(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let button = button_argument(machine, site);
    let age = button.map_or(0, |button| machine.controller.press_age(button));
    machine.set_result(site, i32::try_from(age).unwrap_or(i32::MAX))
}
