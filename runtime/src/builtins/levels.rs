//! Builtins for adventure levels. Each queues a command, which the level runs when the tick ends.

use super::fields::POSITION;
use super::{Builtin, Parameter};
use crate::bytecode::Type;
use crate::modes::adventure::LevelCommand;
use crate::vm::{CallSite, Machine, ScriptResult};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::property(
        "in_level",
        Type::Bool,
        "Whether the match is an adventure level. If not, the other level builtins do nothing.",
    )
    .runs(|machine, site| machine.set_result(site, machine.setup.config.stage.level.is_some())),
    Builtin::once(
        "checkpoint",
        "Sets a checkpoint at this entity's position. The players respawn there when all are down.",
    )
    .runs(checkpoint),
    Builtin::once("finish_level", "Ends the level with a win for the players.")
        .runs(|machine, _| machine.queue_level_command(LevelCommand::Finish)),
    Builtin::once("add_gems", "Adds to the players' gems.")
        .takes(&[Parameter::int("count", 1, "How many gems to add.").with_range(0.0, 1e6)])
        .runs(add_gems),
    Builtin::once("credit_knockout", "Adds one to a player's count of knockouts (KOs).")
        .takes(&[Parameter::new(
            "attacker",
            Type::Entity,
            "The player's fighter, or any entity on that fighter's side.",
        )])
        .runs(credit_knockout),
    Builtin::once(
        "join",
        "Moves one of the level's entities to the leader's side when the tick ends, and makes the \
         leader its `owner`. An entity on the players' side never sleeps, however far away it is.",
    )
    .takes(&[Parameter::new("leader", Type::Entity, "The entity whose side to join.")])
    .runs(join),
];

fn checkpoint(machine: &mut Machine, _: &CallSite) -> ScriptResult {
    let position = POSITION.get(machine.memory);
    machine.queue_level_command(LevelCommand::SetCheckpoint(position))
}

fn add_gems(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let count: i32 = machine.arguments(site).first();
    machine.queue_level_command(LevelCommand::AddGems(count.max(0).cast_unsigned()))
}

fn credit_knockout(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let attacker = machine.arguments(site).first();
    machine.queue_level_command(LevelCommand::CreditKnockout(attacker))
}

fn join(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let follower = machine.handle();
    let leader = machine.arguments(site).first();
    machine.queue_level_command(LevelCommand::Join { follower, leader })
}
