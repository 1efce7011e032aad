use super::fields::{POSITION, flip_by_facing};
use super::{Builtin, BuiltinClass, Literal, Parameter};
use crate::Kind;
use crate::bytecode::Type;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::property("self", Type::Entity, "A handle to this entity.")
        .runs(|machine, site| machine.give(site, machine.handle())),
    Builtin::new(
        BuiltinClass::Once,
        "spawn",
        "Makes an entity that faces the same way, plays for the same player and sees their input. \
         It enters its `start` action when this phase ends, after any writes through the handle. \
         A wall in the way stops it short. Gives `none` if the player already has 12, or a level 128.",
    )
    .takes(&[
        Parameter::new("kind", Type::Kind, "The name of an entity."),
        Parameter::new("offset", Type::Vec, "From the spawner's feet, forward and up.")
            .or(Literal::Vec(0.0, 0.0)),
    ])
    .gives(Type::Entity)
    .runs(|machine, site| {
        let mut arguments = machine.arguments(site);
        let (kind, offset) = (Kind(arguments.next()), arguments.next());
        let spawned = machine.spawn(kind, offset);
        machine.give(site, spawned)
    }),
    Builtin::new(
        BuiltinClass::Once,
        "despawn",
        "Removes this entity when the phase ends, if it was spawned. A player's fighter stays.",
    )
    .runs(|machine, _| {
        machine.despawn();
        Ok(())
    }),
    Builtin::new(BuiltinClass::Query, "offset_to", "The way to another entity's feet, forward and up.")
        .takes(&[Parameter::new("other", Type::Entity, "It must not be `none`.")])
        .gives(Type::Vec)
        .runs(|machine, site| {
            let there = POSITION.get(machine.fields_of(machine.arguments(site).first())?);
            machine.give(site, flip_by_facing(machine.memory, there - POSITION.get(machine.memory)))
        }),
];
