//! Builtins that push and turn an entity, and ask what it stands on or hangs from.

use glam::Vec2;

use super::fields::{FACING, LAUNCH, VELOCITY};
use super::{Builtin, Parameter};
use crate::bytecode::{ArithmeticError, Type};
use crate::vm::{CallSite, Machine, ScriptResult};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::once("impulse", "Adds to the entity's `velocity`.")
        .takes(&[Parameter::new(
            "push",
            Type::Vec,
            "The speed to add in pixels a tick, forward and up.",
        )])
        .runs(impulse),
    Builtin::once(
        "turn",
        "Turns the entity round. The entity keeps moving the same way across the stage, so \
         `velocity.x` and `launch.x` change sign.",
    )
    .runs(turn),
    Builtin::property(
        "on_platform",
        Type::Bool,
        "Whether the entity stands on a platform that it could drop through (a soft platform).",
    )
    .runs(|machine, site| machine.set_result(site, machine.entity.ground_contact.on_platform)),
    Builtin::property("on_ledge", Type::Bool, "Whether the entity is hanging from a ledge.")
        .runs(|machine, site| machine.set_result(site, machine.entity.ledge.is_some())),
    Builtin::property(
        "ledge_forgiveness",
        Type::Int,
        "The match's setting for coyote time: how many ticks after running off a floor a jump \
         still counts.",
    )
    .runs(|machine, site| {
        machine.set_result(site, i32::from(machine.setup.config.rules.ledge_forgiveness))
    }),
];

fn impulse(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let push: Vec2 = machine.arguments(site).first();
    let velocity = VELOCITY.get(machine.memory) + push;
    if !velocity.is_finite() {
        return Err(ArithmeticError::NotFinite.into());
    }
    VELOCITY.set(machine.memory, velocity);
    Ok(())
}

fn turn(machine: &mut Machine, _: &CallSite) -> ScriptResult {
    for field in [VELOCITY, LAUNCH] {
        let velocity = field.get(machine.memory);
        // Subtracting gives 0 for 0, where negating would give a -0 that shows in traces and
        // hashes.
        field.set(machine.memory, velocity.with_x(0.0 - velocity.x));
    }
    FACING.set(machine.memory, -FACING.get(machine.memory));
    Ok(())
}
