use glam::Vec2;

use super::fields::{FACING, LAUNCH, VELOCITY};
use super::{Builtin, BuiltinClass, Parameter};
use crate::bytecode::{ArithmeticError, Type};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(BuiltinClass::Once, "impulse", "Adds to `velocity`.")
        .takes(&[Parameter::new("push", Type::Vec, "Pixels a tick, forward and up.")])
        .runs(|machine, site| {
            let velocity = VELOCITY.get(machine.memory) + machine.arguments(site).first::<Vec2>();
            if !velocity.is_finite() {
                return Err(ArithmeticError::NotFinite.into());
            }
            VELOCITY.set(machine.memory, velocity);
            Ok(())
        }),
    Builtin::new(
        BuiltinClass::Once,
        "turn",
        "Faces the other way. It keeps moving as it was, so `velocity.x` and `launch.x` change sign.",
    )
    .runs(|machine, _| {
        for field in [VELOCITY, LAUNCH] {
            let speed = field.get(machine.memory);
            field.set(machine.memory, speed.with_x(0.0 - speed.x));
        }
        FACING.set(machine.memory, -FACING.get(machine.memory));
        Ok(())
    }),
    Builtin::property("on_platform", Type::Bool, "Whether it could drop through its floor.")
        .runs(|machine, site| machine.give(site, machine.entity.ground_contact.on_platform)),
    Builtin::property("on_ledge", Type::Bool, "Whether it hangs from a ledge.")
        .runs(|machine, site| machine.give(site, machine.entity.ledge.is_some())),
    Builtin::property(
        "ledge_forgiveness",
        Type::Int,
        "The match's setting: how many ticks after running off a floor a jump still counts.",
    )
    .runs(|machine, site| {
        machine.give(site, i32::from(machine.setup.config.rules.ledge_forgiveness))
    }),
];
