//! Builtins that spawn, remove and locate entities.

use super::fields::{POSITION, flip_by_facing};
use super::{Builtin, Parameter};
use crate::Kind;
use crate::bytecode::Type;
use crate::vm::{CallSite, Machine, ScriptResult};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::property("self", Type::Entity, "A handle (a reference) to this entity.")
        .runs(|machine, site| machine.set_result(site, machine.handle())),
    Builtin::once(
        "spawn",
        "Creates an entity, such as a projectile. The new entity faces the same way, fights for \
         the same player and sees that player's input. Its `start` action begins when this phase \
         of the tick ends, after any writes through the handle. A wall in the way stops the new \
         entity short of `offset`. Gives `none` if the player already has 12 spawned entities, or \
         a level has 128.",
    )
    .takes(&[
        Parameter::new("kind", Type::Kind, "The name of the entity to create."),
        Parameter::offset("The offset from the spawner's feet, forward and up."),
    ])
    .returns(Type::Entity)
    .runs(spawn),
    Builtin::once(
        "despawn",
        "Removes this entity when this phase of the tick ends. A player's fighter stays.",
    )
    .runs(|machine, _| {
        machine.despawn();
        Ok(())
    }),
    Builtin::query("offset_to", "The offset from this entity to another's feet, forward and up.")
        .takes(&[Parameter::new(
            "other",
            Type::Entity,
            "The other entity, which must not be `none`.",
        )])
        .returns(Type::Vec)
        .runs(offset_to),
];

fn spawn(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let kind = Kind(arguments.next());
    let offset = arguments.next();
    let handle = machine.spawn(kind, offset);
    machine.set_result(site, handle)
}

fn offset_to(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let other = machine.arguments(site).first();
    let offset = POSITION.get(machine.fields_of(other)?) - POSITION.get(machine.memory);
    machine.set_result(site, flip_by_facing(machine.memory, offset))
}
