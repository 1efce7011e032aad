use super::{Builtin, Class, Parameter, fields};
use crate::Button;
use crate::bytecode::{Type, Word};
use crate::script::{Machine, Site};

const BUTTON: &[Parameter] = &[Parameter::new(
    "button",
    Type::Button,
    "`left`, `right`, `up`, `down`, `jump`, `attack`, `special`, `strong`, `shield` or `grab`.",
)];

/// The linker gives the buttons the first symbols, in order.
fn button(machine: &Machine, site: &Site) -> Option<Button> {
    Button::ALL.get(machine.arguments(site).first::<Word>() as usize).copied()
}

const fn asks(name: &'static str, doc: &'static str) -> Builtin {
    Builtin::new(Class::Query, name, doc).takes(BUTTON).gives(Type::Bool)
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
         hitlag, and in slow motion until a frame has run. False in a skipped frame.",
    )
    .runs(|machine, site| {
        let buffer = machine.setup.config.rules.input_buffer;
        let button = button(machine, site).filter(|_| !machine.skipping());
        let taken = button.is_some_and(|button| machine.controller.take(button, buffer));
        machine.give(site, taken)
    }),
    Builtin::property("stick", Type::Vec, "The stick: forward and up, each from -1 to 1.").runs(
        |machine, site| {
            machine.give(site, fields::mirror(machine.memory, machine.controller.input.stick()))
        },
    ),
];
