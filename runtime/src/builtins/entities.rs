use super::fields::{POSITION, mirror};
use super::{Builtin, Class, Literal, NOTHING, Parameter, give};
use crate::Kind;
use crate::bytecode::Type;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::property("self", Type::Entity, "A handle to this entity.")
        .runs(|machine, _| give(machine.handle())),
    Builtin::new(
        Class::Once,
        "spawn",
        "Makes an entity that faces the same way, plays for the same player and sees their input. \
         It enters its `start` action when this phase ends, after any writes through the handle. \
         Gives `none` if the player already has 16.",
    )
    .takes(&[
        Parameter::new("kind", Type::Kind, "The name of an entity."),
        Parameter::new("offset", Type::Vec, "From the spawner's feet, forward and up.")
            .or(Literal::Vec(0.0, 0.0)),
    ])
    .gives(Type::Entity)
    .runs(|machine, arguments| {
        let mut arguments = arguments.in_order();
        give(machine.spawn(Kind(arguments.next()), arguments.next()))
    }),
    Builtin::new(
        Class::Once,
        "despawn",
        "Removes this entity when the phase ends, if it was spawned. A player's fighter stays.",
    )
    .runs(|machine, _| {
        machine.despawn();
        NOTHING
    }),
    Builtin::new(Class::Query, "offset_to", "The way to another entity's feet, forward and up.")
        .takes(&[Parameter::new("other", Type::Entity, "It must not be `none`.")])
        .gives(Type::Vec)
        .runs(|machine, arguments| {
            let there = POSITION.get(machine.fields_of(arguments.first())?);
            give(mirror(machine.memory, there - POSITION.get(machine.memory)))
        }),
];
