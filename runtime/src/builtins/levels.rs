use super::fields::POSITION;
use super::{Builtin, Class, Literal, Parameter};
use crate::bytecode::Type;
use crate::modes::adventure::Deed;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::property("in_level", Type::Bool, "Whether this is a level. If not, the rest of these do nothing.")
        .runs(|machine, site| machine.give(site, machine.setup.config.stage.level.is_some())),
    Builtin::new(Class::Once, "checkpoint", "Makes this the place where the players come back when all are down.").runs(|machine, _| machine.ask_level(Deed::Checkpoint(POSITION.get(machine.memory)))),
    Builtin::new(Class::Once, "finish_level", "The players have won.").runs(|machine, _| machine.ask_level(Deed::Finish)),
    Builtin::new(Class::Once, "add_gems", "Adds to the players' gems.")
        .takes(&[Parameter::new("count", Type::Int, "How many.").or(Literal::Int(1)).within(0.0, 1e6)])
        .runs(|machine, site| machine.ask_level(Deed::Gems(machine.arguments(site).first::<i32>().max(0).cast_unsigned()))),
    Builtin::new(Class::Once, "credit_knockout", "Adds one to a player's knockouts.")
        .takes(&[Parameter::new("attacker", Type::Entity, "Their fighter, or anything on its side.")])
        .runs(|machine, site| machine.ask_level(Deed::Knockout(machine.arguments(site).first()))),
    Builtin::new(Class::Once, "join", "As the tick ends, one of the level's entities goes over to another's side, and has it as `owner`. On the players' side it never sleeps.")
        .takes(&[Parameter::new("leader", Type::Entity, "Whom to join.")])
        .runs(|machine, site| machine.ask_level(Deed::Join { who: machine.handle(), leader: machine.arguments(site).first() })),
];
