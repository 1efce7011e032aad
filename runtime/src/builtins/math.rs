//! Builtins for arithmetic, angles and random numbers. All but the random ones are pure.

use glam::Vec2;

use super::descriptor::PureResult;
use super::{ArgumentReader, Builtin, Handler, Parameter};
use crate::bytecode::{ArithmeticError, Type, Word};
use crate::value::MemoryValue;
use crate::vm::{CallSite, Machine, ScriptResult};

/// A sine or a cosine smaller than this is rounding error, and counts as 0.
const TRIG_EPSILON: f64 = 1e-12;

/// The work of a trigonometric function, in instructions.
const TRIG_COST: u32 = 40;

/// Makes a `float` parameter whose name is all the documentation that it needs.
const fn number(name: &'static str) -> Parameter {
    Parameter::new(name, Type::Float, "")
}

const X: &[Parameter] = &[number("x")];
const A_B: &[Parameter] = &[number("a"), number("b")];
const DEGREES: &[Parameter] = &[number("degrees")];
const VECTOR: &[Parameter] = &[Parameter::new("v", Type::Vec, "")];

/// Starts a query that gives a `float`, unless it goes on to name another type.
const fn math(name: &'static str, parameters: &'static [Parameter], doc: &'static str) -> Builtin {
    Builtin::query(name, doc).takes(parameters).returns(Type::Float)
}

pub(super) const BUILTINS: &[Builtin] = &[
    math("abs", X, "The absolute value: `x` without its sign.")
        .computes(|arguments| float_result(arguments.first::<f32>().abs()))
        .with_int_overload(Handler::Pure(|arguments| {
            let [x] = widened_ints(arguments);
            int_result(x.abs())
        })),
    math("sign", X, "The sign of `x`: -1, 0 or 1.")
        .computes(|arguments| {
            let x: f32 = arguments.first();
            float_result(if x == 0.0 { 0.0 } else { x.signum() })
        })
        .with_int_overload(Handler::Pure(|arguments| {
            pack_result(arguments.first::<i32>().signum())
        })),
    math("min", A_B, "The smaller of `a` and `b`.")
        .computes(|arguments| {
            let [a, b]: [f32; 2] = arguments.array();
            float_result(a.min(b))
        })
        .with_int_overload(Handler::Pure(|arguments| {
            let [a, b] = widened_ints(arguments);
            int_result(a.min(b))
        })),
    math("max", A_B, "The larger of `a` and `b`.")
        .computes(|arguments| {
            let [a, b]: [f32; 2] = arguments.array();
            float_result(a.max(b))
        })
        .with_int_overload(Handler::Pure(|arguments| {
            let [a, b] = widened_ints(arguments);
            int_result(a.max(b))
        })),
    math(
        "clamp",
        &[number("x"), number("low"), number("high")],
        "Limits `x` to the range from `low` to `high`.",
    )
    .computes(|arguments| {
        let [x, low, high]: [f32; 3] = arguments.array();
        float_result(x.min(high).max(low))
    })
    .with_int_overload(Handler::Pure(|arguments| {
        let [x, low, high] = widened_ints(arguments);
        int_result(x.min(high).max(low))
    })),
    math(
        "approach",
        &[number("x"), number("target"), number("step")],
        "Gives `x` moved toward `target` by at most `step`.",
    )
    .computes(|arguments| {
        let [x, target, step]: [f32; 3] = arguments.array();
        float_result(target.min(x + step).max(x - step))
    })
    .with_int_overload(Handler::Pure(|arguments| {
        let [x, target, step] = widened_ints(arguments);
        int_result(target.min(x + step).max(x - step))
    })),
    math(
        "lerp",
        &[number("a"), number("b"), number("t")],
        "Blends two numbers (linear interpolation): `a` when `t` is 0, and `b` when `t` is 1.",
    )
    .computes(|arguments| {
        let [a, b, t]: [f32; 3] = arguments.array();
        float_result(a + (b - a) * t)
    }),
    math("floor", X, "Rounds `x` down.")
        .returns(Type::Int)
        .computes(|arguments| int_result(arguments.first::<f32>().floor() as i64)),
    math("ceil", X, "Rounds `x` up.")
        .returns(Type::Int)
        .computes(|arguments| int_result(arguments.first::<f32>().ceil() as i64)),
    math("round", X, "Rounds `x` to the nearest whole number. Halves round away from 0.")
        .returns(Type::Int)
        .computes(|arguments| int_result(arguments.first::<f32>().round() as i64)),
    math("sqrt", X, "The square root of `x`.")
        .computes(|arguments| float_result(libm::sqrtf(arguments.first()))),
    math("sin", DEGREES, "The sine of an angle.")
        .costs(TRIG_COST)
        .computes(|arguments| float_result(unit_vector(arguments.first()).y)),
    math("cos", DEGREES, "The cosine of an angle.")
        .costs(TRIG_COST)
        .computes(|arguments| float_result(unit_vector(arguments.first()).x)),
    math("direction", DEGREES, "The vector of length 1 at an angle: 0 is forward and 90 is up.")
        .returns(Type::Vec)
        .costs(TRIG_COST)
        .computes(|arguments| pack_result(unit_vector(arguments.first()))),
    math("length", VECTOR, "The length (magnitude) of a vector.")
        .computes(|arguments| float_result(arguments.first::<Vec2>().length())),
    math("angle_of", VECTOR, "The angle that a vector points at, from -180 to 180 degrees.")
        .costs(TRIG_COST)
        .computes(angle_of),
    math(
        "random",
        &[number("low"), number("high")],
        "A random number from `low` up to, but not including, `high`. Each entity has its own \
         stream of random numbers.",
    )
    .runs(random_float)
    .with_int_overload(Handler::Script(random_int)),
    math(
        "chance",
        &[number("share")],
        "True at random, with probability `share`: 0 is never, and 1 is always.",
    )
    .returns(Type::Bool)
    .runs(chance),
];

/// Packs a value's words into the result of a pure builtin.
fn pack_result(value: impl MemoryValue) -> PureResult {
    Ok(u64::load(&value.to_words()))
}

/// Packs a `float`, which must be finite.
fn float_result(value: f32) -> PureResult {
    // Adding 0 turns -0 into 0, since traces and hashes tell the two apart.
    if value.is_finite() { pack_result(value + 0.0) } else { Err(ArithmeticError::NotFinite) }
}

/// Packs an `int`, which must fit in 32 bits.
fn int_result(value: i64) -> PureResult {
    pack_result(i32::try_from(value).map_err(|_| ArithmeticError::Overflow)?)
}

/// Reads `int` arguments as `i64`s, so that only a final result can overflow.
fn widened_ints<const N: usize>(arguments: ArgumentReader) -> [i64; N] {
    arguments.array::<i32, N>().map(i64::from)
}

/// Gives the vector of length 1 at an angle. It is exact at right angles, so that `direction(90)`
/// has no sideways part.
fn unit_vector(degrees: f32) -> Vec2 {
    let radians = libm::fmod(degrees.into(), 360.0).to_radians();
    let (sin, cos) = libm::sincos(radians);
    let snap_to_zero = |value: f64| if value.abs() < TRIG_EPSILON { 0.0 } else { value as f32 };
    Vec2::new(snap_to_zero(cos), snap_to_zero(sin))
}

fn angle_of(arguments: ArgumentReader) -> PureResult {
    let vector: Vec2 = arguments.first();
    let radians = libm::atan2(vector.y.into(), vector.x.into());
    float_result(radians.to_degrees() as f32)
}

fn random_float(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let [low, high]: [f32; 2] = machine.arguments(site).array();
    let result = float_result(low + (high - low) * machine.entity.random.fraction())?;
    machine.set_result(site, result as Word)
}

fn random_int(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let [low, high] = widened_ints(machine.arguments(site));
    let span = (high - low).max(0) as u32;
    let result = int_result(low + i64::from(machine.entity.random.below(span)))?;
    machine.set_result(site, result as Word)
}

fn chance(machine: &mut Machine, site: &CallSite) -> ScriptResult {
    let probability: f32 = machine.arguments(site).first();
    let roll = machine.entity.random.fraction();
    machine.set_result(site, roll < probability)
}
