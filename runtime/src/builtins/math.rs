use glam::Vec2;

use super::{Arguments, Builtin, BuiltinClass, Computed, Handler, Parameter};
use crate::bytecode::{ArithmeticError, Type, Word};
use crate::value::MemoryValue;

const fn number(name: &'static str) -> Parameter {
    Parameter::new(name, Type::Float, "")
}

const X: &[Parameter] = &[number("x")];
const A_B: &[Parameter] = &[number("a"), number("b")];
const DEGREES: &[Parameter] = &[number("degrees")];
const VECTOR: &[Parameter] = &[Parameter::new("v", Type::Vec, "")];

const fn math(name: &'static str, parameters: &'static [Parameter], doc: &'static str) -> Builtin {
    Builtin::new(BuiltinClass::Query, name, doc).takes(parameters).gives(Type::Float)
}

fn give(value: impl MemoryValue) -> Computed {
    let [low, high] = value.to_words().map(u64::from);
    Ok(high << Word::BITS | low)
}

fn float(value: f32) -> Computed {
    // Adding 0 turns -0 into 0.
    if value.is_finite() { give(value + 0.0) } else { Err(ArithmeticError::NotFinite) }
}

fn int(value: i64) -> Computed {
    give(i32::try_from(value).map_err(|_| ArithmeticError::Overflow)?)
}

fn ints<const N: usize>(arguments: Arguments) -> [i64; N] {
    arguments.all::<i32, N>().map(i64::from)
}

/// Exact at right angles, so that `direction(90)` has no sideways part.
fn direction(degrees: f32) -> Vec2 {
    let (sin, cos) = libm::sincos(libm::fmod(degrees.into(), 360.0).to_radians());
    Vec2::from([cos, sin].map(|part| if part.abs() < 1e-12 { 0.0 } else { part as f32 }))
}

pub(super) const BUILTINS: &[Builtin] = &[
    math("abs", X, "`x` without its sign.")
        .computes(|a| float(a.first::<f32>().abs()))
        .for_ints(Handler::Pure(|a| int(i64::from(a.first::<i32>()).abs()))),
    math("sign", X, "-1, 0 or 1.")
        .computes(|a| {
            let x: f32 = a.first();
            float(if x == 0.0 { 0.0 } else { x.signum() })
        })
        .for_ints(Handler::Pure(|a| give(a.first::<i32>().signum()))),
    math("min", A_B, "The smaller.")
        .computes(|a| {
            let [a, b]: [f32; 2] = a.all();
            float(a.min(b))
        })
        .for_ints(Handler::Pure(|a| {
            let [a, b] = ints(a);
            int(a.min(b))
        })),
    math("max", A_B, "The larger.")
        .computes(|a| {
            let [a, b]: [f32; 2] = a.all();
            float(a.max(b))
        })
        .for_ints(Handler::Pure(|a| {
            let [a, b] = ints(a);
            int(a.max(b))
        })),
    math("clamp", &[number("x"), number("low"), number("high")], "`x`, kept from `low` to `high`.")
        .computes(|a| {
            let [x, low, high]: [f32; 3] = a.all();
            float(x.min(high).max(low))
        })
        .for_ints(Handler::Pure(|a| {
            let [x, low, high] = ints(a);
            int(x.min(high).max(low))
        })),
    math(
        "approach",
        &[number("x"), number("target"), number("step")],
        "`x` moved toward `target` by at most `step`.",
    )
    .computes(|a| {
        let [x, target, step]: [f32; 3] = a.all();
        float(target.min(x + step).max(x - step))
    })
    .for_ints(Handler::Pure(|a| {
        let [x, target, step] = ints(a);
        int(target.min(x + step).max(x - step))
    })),
    math(
        "lerp",
        &[number("a"), number("b"), number("t")],
        "`a` when `t` is 0, and `b` when it is 1.",
    )
    .computes(|a| {
        let [a, b, t]: [f32; 3] = a.all();
        float(a + (b - a) * t)
    }),
    math("floor", X, "Rounds down.")
        .gives(Type::Int)
        .computes(|a| int(a.first::<f32>().floor() as i64)),
    math("ceil", X, "Rounds up.")
        .gives(Type::Int)
        .computes(|a| int(a.first::<f32>().ceil() as i64)),
    math("round", X, "Rounds to the nearest; halves go away from 0.")
        .gives(Type::Int)
        .computes(|a| int(a.first::<f32>().round() as i64)),
    math("sqrt", X, "The square root.").computes(|a| float(libm::sqrtf(a.first()))),
    math("sin", DEGREES, "The sine.").computes(|a| float(direction(a.first()).y)),
    math("cos", DEGREES, "The cosine.").computes(|a| float(direction(a.first()).x)),
    math("direction", DEGREES, "A vector of length 1: 0 is forward and 90 is up.")
        .gives(Type::Vec)
        .computes(|a| give(direction(a.first()))),
    math("length", VECTOR, "How long a vector is.").computes(|a| float(a.first::<Vec2>().length())),
    math("angle_of", VECTOR, "Which way a vector points, from -180 to 180 degrees.").computes(
        |a| {
            let [x, y] = a.all::<f32, 2>().map(f64::from);
            float(libm::atan2(y, x).to_degrees() as f32)
        },
    ),
    math(
        "random",
        &[number("low"), number("high")],
        "A number from `low` up to `high`, without `high`, from this entity's own stream.",
    )
    .runs(|machine, site| {
        let [low, high]: [f32; 2] = machine.arguments(site).all();
        let drawn = float(low + (high - low) * machine.entity.random.fraction())?;
        machine.give(site, drawn as Word)
    })
    .for_ints(Handler::Script(|machine, site| {
        let [low, high] = ints(machine.arguments(site));
        let drawn = int(low + i64::from(machine.entity.random.below((high - low).max(0) as u32)))?;
        machine.give(site, drawn as Word)
    })),
    math("chance", &[number("share")], "True that share of the time: 0 is never, and 1 always.")
        .gives(Type::Bool)
        .runs(|machine, site| {
            let drawn = machine.entity.random.fraction();
            machine.give(site, drawn < machine.arguments(site).first())
        }),
];
