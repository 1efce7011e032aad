//! Builtins that read the player's buttons and stick.

use super::fields::flip_by_facing;
use super::{BoundArguments, Builtin, Parameter};
use crate::bytecode::{Type, Word};
use crate::input::WaitingPresses;
use crate::vm::{CallSite, Machine, ScriptResult};
use crate::{Button, Command, Input, InputQueries};

/// The linker gives this builtin an op of its own.
pub(crate) const HELD: &str = "held";

const BUTTON: &[Parameter] = &[Parameter::new(
    "button",
    Type::Button,
    "`left`, `right`, `up`, `down`, `jump`, `attack`, `special`, `strong`, `shield`, `grab`, \
     `taunt`, or the name of a `command`.",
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

/// The work of looking for a command in a player's latest inputs.
const COMMAND_COST: u32 = 100;
/// The extra work of a button that is only known at run time, and is seldom a command.
const COMPUTED_BUTTON_COST: u32 = 25;

/// Returns the work of a call of any builtin, which is more if the call may look for a command.
pub(crate) fn call_cost(builtin: &Builtin, arguments: &BoundArguments) -> u32 {
    if !matches!(builtin.name, "pressed" | "take") {
        builtin.cost
    } else if arguments.computed_mask != 0 {
        builtin.cost + COMPUTED_BUTTON_COST
    } else if Button::from_word(arguments.words[0]).is_none() {
        builtin.cost + COMMAND_COST
    } else {
        builtin.cost
    }
}

/// Decodes a button. A command stands for the button whose press finishes it.
fn button_from_symbol(machine: &Machine, symbol: Word) -> Option<Button> {
    Button::from_word(symbol)
        .or_else(|| Some(machine.controller.final_button(machine.program.command(symbol)?)))
}

/// Reads a call's first argument as a button.
fn button_argument(machine: &Machine, site: &CallSite) -> Option<Button> {
    button_from_symbol(machine, machine.arguments(site).first())
}

/// Reads the button of a question about presses or releases. A skipped frame has neither, so in a
/// skip this gives `None`.
fn live_button_argument(machine: &Machine, site: &CallSite) -> Option<Button> {
    if machine.is_skipping() { None } else { button_argument(machine, site) }
}

/// Reads a call's first argument as a command, unless it is a plain button.
fn command_argument<'a>(machine: &Machine<'a>, site: &CallSite) -> Option<&'a Command> {
    let symbol = machine.arguments(site).first();
    if Button::from_word(symbol).is_some() { None } else { machine.program.command(symbol) }
}

fn queries<'m>(machine: &'m mut Machine) -> &'m mut InputQueries {
    &mut machine.scratch.input_queries[machine.participant]
}

/// Notes that the script has asked about a press of its call's first argument.
fn note_press_query(machine: &mut Machine, site: &CallSite) {
    match Button::from_word(machine.arguments(site).first()) {
        Some(button) => queries(machine).presses.insert(button),
        None => queries(machine).commands = true,
    }
}

fn note_hold_query(machine: &mut Machine, button: Option<Button>) {
    if let Some(button) = button {
        queries(machine).holds.insert(button);
    }
}

fn held(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let button = button_argument(machine, site);
    note_hold_query(machine, button);
    let is_held = button.is_some_and(|button| machine.controller.input.holds(button));
    machine.set_result(site, is_held)
}

fn pressed(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let button = live_button_argument(machine, site);
    let Some(button) = button else { return machine.set_result(site, false) };
    note_press_query(machine, site);
    let was_pressed = match command_argument(machine, site) {
        Some(command) => machine.controller.has_just_entered(command),
        None => machine.controller.pressed(button),
    };
    machine.set_result(site, was_pressed)
}

fn released(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let button = live_button_argument(machine, site);
    note_hold_query(machine, button);
    let was_released = button.is_some_and(|button| machine.controller.released(button));
    machine.set_result(site, was_released)
}

fn take(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let button = live_button_argument(machine, site);
    let Some(button) = button else { return machine.set_result(site, false) };
    note_press_query(machine, site);
    let buffer_ticks = machine.setup.config.rules.input_buffer;
    let was_taken = match command_argument(machine, site) {
        Some(command) => take_command(machine, command, button),
        None => {
            let was_waiting = waiting_presses(machine).remove(button);
            was_waiting && machine.controller.is_buffered(button, buffer_ticks)
        }
    };
    machine.set_result(site, was_taken)
}

/// Uses up the presses of a command's last step, if the command has just been entered. Otherwise
/// the presses stay, for the moves that they start by themselves.
fn take_command(machine: &mut Machine, command: &Command, final_button: Button) -> bool {
    if !waiting_presses(machine).contains(final_button)
        || !machine.controller.has_entered(command, machine.setup.config.rules.input_buffer)
    {
        return false;
    }
    for button in command.final_buttons() {
        waiting_presses(machine).remove(button);
    }
    true
}

/// Gives the presses that the running entity can take.
fn waiting_presses<'m>(machine: &'m mut Machine) -> &'m mut WaitingPresses {
    // Only replays of the first revision let a spawned entity use up its player's own press.
    let copies_presses = machine.setup.config.revision.spawns_have_own_presses()
        && machine.entity.own_controller.is_none()
        && machine.is_spawned(machine.handle());
    if copies_presses {
        &mut machine.entity.waiting_presses
    } else {
        &mut machine.controller.waiting_presses
    }
}

fn stick_at_press(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    note_press_query(machine, site);
    for direction in [Button::Left, Button::Right, Button::Up, Button::Down] {
        note_hold_query(machine, Some(direction));
    }
    let input = match button_argument(machine, site) {
        Some(button) => machine.controller.input_at_press(button),
        None => Input::default(),
    };
    set_stick_result(machine, site, input)
}

/// Gives the script an input's stick, with `x` pointing forward.
fn set_stick_result(machine: &mut Machine, site: &CallSite, input: Input) -> ScriptResult {
    queries(machine).stick = true;
    machine.set_result(site, flip_by_facing(machine.memory, input.stick()))
}

fn pressed_with(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let button = button_from_symbol(machine, arguments.next());
    let other = button_from_symbol(machine, arguments.next());
    note_press_query(machine, site);
    note_hold_query(machine, other);
    let was_held = match (button, other) {
        (Some(button), Some(other)) => machine.controller.input_at_press(button).holds(other),
        _ => false,
    };
    machine.set_result(site, was_held)
}

fn press_age(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let button = button_argument(machine, site);
    note_press_query(machine, site);
    let age = button.map_or(0, |button| machine.controller.press_age(button));
    machine.set_result(site, i32::try_from(age).unwrap_or(i32::MAX))
}
