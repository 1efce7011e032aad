//! Builtins for adventure levels. Each queues a command, which the level runs when the tick ends.

use super::fields::POSITION;
use super::{Builtin, Parameter};
use crate::bytecode::Type;
use crate::modes::ModeCommand;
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
    .costs(100)
    .runs(checkpoint),
    Builtin::once("finish_level", "Ends the level with a win for the players.")
        .costs(100)
        .runs(|machine, _| machine.queue_mode_command(ModeCommand::Finish)),
    Builtin::once("add_gems", "Adds to the players' gems.")
        .takes(&[Parameter::int("count", 1, "How many gems to add.").with_range(0.0, 1e6)])
        .costs(100)
        .runs(add_gems),
    Builtin::once("credit_knockout", "Adds one to a player's count of knockouts (KOs).")
        .takes(&[Parameter::new(
            "attacker",
            Type::Entity,
            "The player's fighter, or any entity on that fighter's side.",
        )])
        .costs(100)
        .runs(credit_knockout),
];

fn checkpoint(machine: &mut Machine, _: &CallSite) -> ScriptResult {
    let position = POSITION.get(machine.memory);
    machine.queue_mode_command(ModeCommand::SetCheckpoint(position))
}

fn add_gems(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let count: i32 = machine.arguments(site).first();
    machine.queue_mode_command(ModeCommand::AddGems(count.max(0).cast_unsigned()))
}

fn credit_knockout(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let attacker = machine.arguments(site).first();
    machine.queue_mode_command(ModeCommand::CreditKnockout(attacker))
}
