//! Builtins that read the clock and the running move, and set the playback speed.

use super::{Builtin, Parameter};
use crate::bytecode::Type;
use crate::vm::{CallSite, Machine, ScriptResult};

/// The name of the builtin that the compiler replaces with a constant.
pub const CEL: &str = "cel";

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::property(
        "frame",
        Type::Int,
        "The frame that the subaction is on, or 0 if no subaction is playing. In a list, this is \
         the list's own frame (its stamp).",
    )
    .runs(|machine, site| machine.set_result(site, machine.frame())),
    // The compiler replaces each use, so this builtin needs no handler.
    Builtin::query(
        CEL,
        "The frame on which this subaction's animation first shows one of its sprite's cels \
         (pictures). So `at cel(3)` waits for the third cel, however long the first two last.",
    )
    .takes(&[Parameter::new(
        "number",
        Type::Int,
        "The cel, counting from 1. It must be a constant.",
    )])
    .returns(Type::Int),
    Builtin::property("done", Type::Bool, "Whether the subaction has run past its last frame.")
        .runs(done),
    Builtin::property(
        "match_ticks",
        Type::Int,
        "How many ticks (60 a second) have passed since the match began. Unlike a counter of your \
         own, this keeps going during hitlag (the freeze on a hit) and while an entity sleeps.",
    )
    .runs(match_ticks),
    Builtin::property(
        "countdown",
        Type::Int,
        "How many ticks are left of the countdown that starts a match, in which input is ignored.",
    )
    .runs(|machine, site| {
        machine.set_result(site, machine.setup.config.rules.countdown.saturating_sub(machine.tick))
    }),
    Builtin::property("current_action", Type::Action, "The action that is running, or `none`.")
        .runs(current_action),
    Builtin::property(
        "current_subaction",
        Type::Subaction,
        "The subaction that is playing, or `none`.",
    )
    .runs(current_subaction),
    Builtin::lasting("speed", "Sets how fast the subaction plays, starting from the next tick.")
        .takes(&[Parameter::new(
            "rate",
            Type::Float,
            "The frames played on each tick, clamped to 0–16.",
        )])
        .runs(speed),
];

/// The builtins that behaviour trees compile to. Their names have dots in them, so an author's own
/// `done` or `match_ticks` cannot hide them.
pub(super) const TREE_BUILTINS: &[Builtin] = &[
    Builtin::query("tree.done", "The same as `done`.").returns(Type::Bool).runs(done),
    Builtin::query("tree.tick", "The same as `match_ticks`.").returns(Type::Int).runs(match_ticks),
];

fn done(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    machine.set_result(site, machine.entity.timeline.done)
}

fn match_ticks(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    machine.set_result(site, machine.tick)
}

/// Gives the word that stands for the running action. Here and for a subaction, 0 is `none`.
fn current_action(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    machine.set_result(site, machine.action().map_or(0, |action| action.value))
}

fn current_subaction(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    machine.set_result(site, machine.subaction().map_or(0, |subaction| subaction.value))
}

fn speed(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    machine.set_speed(machine.arguments(site).first());
    Ok(())
}
