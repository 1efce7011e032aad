use glam::Vec2;

use super::fields::{FACING, POSITION, VELOCITY};
use super::{Builtin, Class, Parameter};
use crate::bytecode::{ArithmeticError, Type};
use crate::movement;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::new(Class::Once, "impulse", "Adds to `velocity`.")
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
        Class::Once,
        "turn",
        "Faces the other way. It keeps moving as it was, so `velocity.x` changes sign.",
    )
    .runs(|machine, _| {
        let velocity = VELOCITY.get(machine.memory);
        VELOCITY.set(machine.memory, Vec2::new(0.0 - velocity.x, velocity.y));
        FACING.set(machine.memory, -FACING.get(machine.memory));
        Ok(())
    }),
    Builtin::new(
        Class::Once,
        "drop_through",
        "Drops through the platform that it stands on. False if it stands on none.",
    )
    .gives(Type::Bool)
    .runs(|machine, site| {
        let drops =
            movement::platform_underfoot(&machine.setup.config.stage, machine.memory).is_some();
        if drops {
            POSITION.set(machine.memory, POSITION.get(machine.memory) - Vec2::Y * movement::DROP);
        }
        machine.give(site, drops)
    }),
];
