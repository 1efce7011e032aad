use super::{Arguments, Builtin, Class, Parameter, fields, give};
use crate::Button;
use crate::bytecode::{Type, Word};

const BUTTON: &[Parameter] = &[Parameter::new(
    "button",
    Type::Button,
    "`left`, `right`, `up`, `down`, `jump`, `attack`, `special`, `strong`, `shield` or `grab`.",
)];

/// The linker gives the buttons the first symbols, in order.
fn button(arguments: &Arguments) -> Option<Button> {
    Button::ALL.get(arguments.first::<Word>() as usize).copied()
}

const fn asks(name: &'static str, doc: &'static str) -> Builtin {
    Builtin::new(Class::Query, name, doc).takes(BUTTON).gives(Type::Bool)
}

pub(super) const BUILTINS: &[Builtin] = &[
    asks("held", "Whether a button is down.").runs(|machine, arguments| {
        give(button(arguments).is_some_and(|button| machine.controller.input.holds(button)))
    }),
    asks("pressed", "Whether a button went down on this tick. False in a skipped frame.").runs(
        |machine, arguments| {
            let button = button(arguments).filter(|_| !machine.skipping());
            give(button.is_some_and(|button| machine.controller.pressed(button)))
        },
    ),
    asks("released", "Whether a button came up on this tick. False in a skipped frame.").runs(
        |machine, arguments| {
            let button = button(arguments).filter(|_| !machine.skipping());
            give(button.is_some_and(|button| machine.controller.released(button)))
        },
    ),
    asks(
        "take",
        "Whether a press is waiting, which this uses up. A press waits 6 ticks, not counting \
         hitlag, and in slow motion until a frame has run. False in a skipped frame.",
    )
    .runs(|machine, arguments| {
        let buffer = machine.setup.config.rules.input_buffer;
        let button = button(arguments).filter(|_| !machine.skipping());
        give(button.is_some_and(|button| machine.controller.take(button, buffer)))
    }),
    Builtin::property("stick", Type::Vec, "The stick: forward and up, each from -1 to 1.")
        .runs(|machine, _| give(fields::mirror(machine.memory, machine.controller.input.stick()))),
];
