//! Builtins that spawn, remove and locate entities.

use super::fields::{POSITION, flip_by_facing};
use super::{Builtin, Parameter};
use crate::bytecode::Type;
use crate::modes::ModeCommand;
use crate::vm::{CallSite, Machine, ScriptResult};
use crate::{Handle, Symbol};

/// The linker looks for this builtin, since what it names must fit in the caller's own slot.
pub(crate) const BECOME: &str = "become";

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::property("self", Type::Entity, "A handle (a reference) to this entity.")
        .runs(|machine, site| machine.set_result(site, machine.handle())),
    Builtin::once(
        "spawn",
        "Creates an entity, such as a projectile. The new entity faces the same way, fights for \
         the same player and sees that player's input. Its `start` action begins when this phase \
         of the tick ends, after any writes through the handle. A wall in the way stops the new \
         entity short of `offset`. Gives `none` if the player already has `max_spawns` spawned \
         entities (usually 12), or a level has 128, or the kind is from another moveset.",
    )
    .takes(&[
        Parameter::new("kind", Type::Kind, "The name of the entity to create."),
        Parameter::offset("The offset from the spawner's feet, forward and up."),
    ])
    .returns(Type::Entity)
    .costs(400)
    .with_variable_cost()
    .runs(spawn),
    Builtin::once(
        "despawn",
        "Removes this entity when this phase of the tick ends, or once its `throw` has landed. A player's fighter stays.",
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
    Builtin::property(
        "own_fighter",
        Type::Entity,
        "The fighter of the player that this entity fights for, or `none` for a level's entity.",
    )
    .runs(|machine, site| machine.set_result(site, machine.own_fighter())),
    Builtin::query("kind_of", "The exact kind of an entity, as in `kind_of(self) == Wolf`.")
        .takes(&[Parameter::new("other", Type::Entity, "The entity. `none` gives `none`.")])
        .returns(Type::Kind)
        .runs(kind_of),
    Builtin::query(
        "name_of",
        "The name of an entity's kind, as in `name_of(victim) == \"Mallet\"`. Unlike a kind, a name \
         can be compared between movesets.",
    )
    .takes(&[Parameter::new("other", Type::Entity, "The entity. `none` gives `\"\"`.")])
    .returns(Type::String)
    .runs(name_of),
    Builtin::once(
        BECOME,
        "Transforms this entity into another kind when this phase of the tick ends, with that \
         kind's rig and moves. Variables that both kinds inherit keep their values, unless their \
         starting values differ. A move that both inherit unchanged carries on. Any other move \
         ends, and the `start` action begins.",
    )
    .takes(&[Parameter::new("kind", Type::Kind, "The name of the entity to become.")])
    .costs(2000)
.runs(|machine, site| machine.request_form(machine.arguments(site).first())),
    Builtin::once(
        "join",
        "Moves this entity to the leader's side when the tick ends, and makes the leader its \
         `owner`. A player's fighter cannot change sides. In a level, an entity on the players' \
         side never sleeps, however far away it is.",
    )
    .takes(&[Parameter::new("leader", Type::Entity, "The entity whose side to join.")])
    .costs(100)
.runs(join),
];

fn spawn(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let mut arguments = machine.arguments(site);
    let kind = arguments.next();
    let offset = arguments.next();
    let handle = machine.run_metered(|machine, meter| machine.spawn(kind, offset, meter))?;
    machine.set_result(site, handle)
}

fn offset_to(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let other = machine.arguments(site).first();
    let offset = POSITION.get(machine.fields_of(other)?) - POSITION.get(machine.memory);
    machine.set_result(site, flip_by_facing(machine.memory, offset))
}

fn kind_of(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let other: Handle = machine.arguments(site).first();
    let kind = other.resolve(machine.slots).map(|slot| machine.slots[slot].kind);
    machine.set_result(site, kind)
}

fn name_of(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let other: Handle = machine.arguments(site).first();
    let class =
        other.resolve(machine.slots).map(|slot| machine.program.class(machine.slots[slot].kind));
    let Symbol(word) = class.map(|class| class.name_symbol).unwrap_or_default();
    machine.set_result(site, word)
}

fn join(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let follower = machine.handle();
    let leader = machine.arguments(site).first();
    machine.queue_mode_command(ModeCommand::Join { follower, leader })
}
