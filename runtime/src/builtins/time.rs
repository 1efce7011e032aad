use super::{Builtin, BuiltinClass, Parameter};
use crate::bytecode::Type;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::property(
        "frame",
        Type::Int,
        "In a list, its stamp. Elsewhere, the frame that the subaction is on, or 0 with none.",
    )
    .runs(|machine, site| machine.give(site, machine.frame())),
    Builtin::property("done", Type::Bool, "Whether the subaction has run past its last frame.")
        .runs(|machine, site| machine.give(site, machine.entity.timeline.done)),
    Builtin::property(
        "match_ticks",
        Type::Int,
        "Ticks since the match began. Unlike a count of its own, it goes on through hitlag and sleep.",
    )
    .runs(|machine, site| machine.give(site, machine.tick)),
    Builtin::property("current_action", Type::Action, "The running action, or `none`.").runs(
        |machine, site| machine.give(site, machine.action().map_or(0, |action| action.value)),
    ),
    Builtin::property("current_subaction", Type::Subaction, "The playing subaction, or `none`.")
        .runs(|machine, site| {
            machine.give(site, machine.subaction().map_or(0, |subaction| subaction.value))
        }),
    Builtin::new(BuiltinClass::Lasting, "speed", "Sets how fast the subaction plays, from the next tick.")
        .takes(&[Parameter::new("rate", Type::Float, "Frames a tick, clamped to 0–16.")])
        .runs(|machine, site| {
            machine.set_speed(machine.arguments(site).first());
            Ok(())
        }),
];

/// An author's own `done` must not hide these, so they have names that no script can spell.
pub(super) const OF_TREES: &[Builtin] = &[
    Builtin::new(BuiltinClass::Query, "tree.done", "As `done`.")
        .gives(Type::Bool)
        .runs(|machine, site| machine.give(site, machine.entity.timeline.done)),
    Builtin::new(BuiltinClass::Query, "tree.tick", "As `match_ticks`.")
        .gives(Type::Int)
        .runs(|machine, site| machine.give(site, machine.tick)),
];
