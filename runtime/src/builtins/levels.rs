use super::fields::POSITION;
use super::{Builtin, BuiltinClass, Literal, Parameter};
use crate::bytecode::Type;
use crate::modes::adventure::LevelCommand;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::property("in_level", Type::Bool, "Whether this is a level. If not, the rest of these do nothing.")
        .runs(|machine, site| machine.give(site, machine.setup.config.stage.level.is_some())),
    Builtin::new(BuiltinClass::Once, "checkpoint", "Makes this the place where the players come back when all are down.").runs(|machine, _| machine.ask_level(LevelCommand::SetCheckpoint(POSITION.get(machine.memory)))),
    Builtin::new(BuiltinClass::Once, "finish_level", "The players have won.").runs(|machine, _| machine.ask_level(LevelCommand::Finish)),
    Builtin::new(BuiltinClass::Once, "add_gems", "Adds to the players' gems.")
        .takes(&[Parameter::new("count", Type::Int, "How many.").or(Literal::Int(1)).within(0.0, 1e6)])
        .runs(|machine, site| machine.ask_level(LevelCommand::AddGems(machine.arguments(site).first::<i32>().max(0).cast_unsigned()))),
    Builtin::new(BuiltinClass::Once, "credit_knockout", "Adds one to a player's knockouts.")
        .takes(&[Parameter::new("attacker", Type::Entity, "Their fighter, or anything on its side.")])
        .runs(|machine, site| machine.ask_level(LevelCommand::CreditKnockout(machine.arguments(site).first()))),
    Builtin::new(BuiltinClass::Once, "join", "As the tick ends, one of the level's entities goes over to another's side, and has it as `owner`. On the players' side it never sleeps.")
        .takes(&[Parameter::new("leader", Type::Entity, "Whom to join.")])
        .runs(|machine, site| machine.ask_level(LevelCommand::Join { follower: machine.handle(), leader: machine.arguments(site).first() })),
];
