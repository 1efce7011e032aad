use super::{Builtin, BuiltinClass, Parameter, fields};
use crate::Button;
use crate::bytecode::{Type, Word};
use crate::vm::{CallSite, Machine};

const BUTTON: &[Parameter] = &[Parameter::new(
    "button",
    Type::Button,
    "`left`, `right`, `up`, `down`, `jump`, `attack`, `special`, `strong`, `shield` or `grab`.",
)];

/// The linker gives the buttons the first symbols, in order.
fn button_of(symbol: Word) -> Option<Button> {
    Button::ALL.get(symbol as usize).copied()
}

/// The first argument of a call.
fn button(machine: &Machine, site: &CallSite) -> Option<Button> {
    button_of(machine.arguments(site).first())
}

/// Uses up the running entity's waiting press of `button`, and gives whether it had one.
fn take(machine: &mut Machine, button: Button) -> bool {
    let config = &machine.setup.config;
    let has_own_presses =
        config.revision.spawns_have_own_presses() && machine.is_spawned(machine.handle());
    let was_waiting = match has_own_presses {
        true => machine.entity.waiting_presses.remove(button),
        false => machine.controller.waiting_presses.remove(button),
    };
    was_waiting && machine.controller.is_buffered(button, config.rules.input_buffer)
}

const fn asks(name: &'static str, doc: &'static str) -> Builtin {
    Builtin::new(BuiltinClass::Query, name, doc).takes(BUTTON).gives(Type::Bool)
}

pub(super) const BUILTINS: &[Builtin] = &[
    asks("held", "Whether a button is down.").runs(|machine, site| {
        machine.give(
            site,
            button(machine, site).is_some_and(|button| machine.controller.input.holds(button)),
        )
    }),
    asks("pressed", "Whether a button went down on this tick. False in a skipped frame.").runs(
        |machine, site| {
            let button = button(machine, site).filter(|_| !machine.skipping());
            machine.give(site, button.is_some_and(|button| machine.controller.pressed(button)))
        },
    ),
    asks("released", "Whether a button came up on this tick. False in a skipped frame.").runs(
        |machine, site| {
            let button = button(machine, site).filter(|_| !machine.skipping());
            machine.give(site, button.is_some_and(|button| machine.controller.released(button)))
        },
    ),
    asks(
        "take",
        "Whether a press is waiting, which this uses up. A press usually waits 6 ticks, not counting \
         hitlag, and in slow motion until a frame has run. A spawned entity has its own copy of each \
         press made since it was spawned. False in a skipped frame.",
    )
    .runs(|machine, site| {
        let button = button(machine, site).filter(|_| !machine.skipping());
        let taken = button.is_some_and(|button| take(machine, button));
        machine.give(site, taken)
    }),
    Builtin::property("stick", Type::Vec, "The stick: forward and up, each from -1 to 1.").runs(
        |machine, site| {
            machine.give(site, fields::flip_by_facing(machine.memory, machine.controller.input.stick()))
        },
    ),
    Builtin::new(
        BuiltinClass::Query,
        "stick_at_press",
        "The stick as it was when a button last went down. Use it after `take`, since the player may \
         have let go while the press waited.",
    )
    .takes(BUTTON)
    .gives(Type::Vec)
    .runs(|machine, site| {
        let input = button(machine, site).map(|button| machine.controller.input_at_press(button));
        machine.give(site, fields::flip_by_facing(machine.memory, input.unwrap_or_default().stick()))
    }),
    Builtin::new(
        BuiltinClass::Query,
        "pressed_with",
        "Whether another button was held when a button last went down, as in \
         `pressed_with(special, up)`.",
    )
    .takes(&[
        Parameter::new("button", Type::Button, "The one that was pressed."),
        Parameter::new("other", Type::Button, "Usually a direction."),
    ])
    .gives(Type::Bool)
    .runs(|machine, site| {
        let buttons = machine.arguments(site).all::<Word, 2>().map(button_of);
        let [Some(button), Some(other)] = buttons else { return machine.give(site, false) };
        machine.give(site, machine.controller.input_at_press(button).holds(other))
    }),
    Builtin::new(
        BuiltinClass::Query,
        "press_age",
        "Ticks since a button last went down, not counting hitlag. It is 0 on the tick of the press.",
    )
    .takes(BUTTON)
    .gives(Type::Int)
    .runs(|machine, site| {
        let age = button(machine, site).map_or(0, |button| machine.controller.press_age(button));
        machine.give(site, i32::try_from(age).unwrap_or(i32::MAX))
    }),
];
