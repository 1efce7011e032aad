//! GML's operators and maths functions, on constants.

use super::ast::BinaryOperator;
use super::value::Value;
use crate::limits;

pub(super) fn apply_operator(operator: BinaryOperator, left: &Value, right: &Value) -> Value {
    use BinaryOperator::{Add, And, Equal, NotEqual, Or};

    let either_is = |truth| [left, right].iter().any(|side| side.truth() == Some(truth));
    match (operator, left, right) {
        (Or, ..) if either_is(true) => Value::from_bool(true),
        (And, ..) if either_is(false) => Value::from_bool(false),
        (_, Value::Unknown | Value::Array(_), _) | (_, _, Value::Unknown) => Value::Unknown,
        (Equal, ..) => Value::from_bool(left == right),
        (NotEqual, ..) => Value::from_bool(left != right),
        (Add, Value::Text(start), Value::Text(end))
            if start.len() + end.len() <= limits::TEXT_BYTES =>
        {
            Value::Text(format!("{start}{end}").into())
        }
        (_, Value::Number(left), Value::Number(right)) => apply_to_numbers(operator, *left, *right),
        _ => Value::Unknown,
    }
}

fn apply_to_numbers(operator: BinaryOperator, left: f64, right: f64) -> Value {
    match operator {
        // One side would have settled these, had it been true for `||` or false for `&&`.
        BinaryOperator::Or => Value::from_bool(false),
        BinaryOperator::And => Value::from_bool(true),
        BinaryOperator::Less => Value::from_bool(left < right),
        BinaryOperator::LessOrEqual => Value::from_bool(left <= right),
        BinaryOperator::Greater => Value::from_bool(left > right),
        BinaryOperator::GreaterOrEqual => Value::from_bool(left >= right),
        BinaryOperator::Add => Value::from_number(left + right),
        BinaryOperator::Subtract => Value::from_number(left - right),
        BinaryOperator::Multiply => Value::from_number(left * right),
        BinaryOperator::Divide => Value::from_number(left / right),
        BinaryOperator::Quotient => Value::from_number((left / right).trunc()),
        BinaryOperator::Remainder => Value::from_number(left % right),
        BinaryOperator::Equal | BinaryOperator::NotEqual | BinaryOperator::Other => Value::Unknown,
    }
}

/// Calls one of GML's functions that depend only on their arguments, or returns `None` for any other.
pub(super) fn call_pure_function(name: &str, arguments: &[Value]) -> Option<Value> {
    match (name, arguments) {
        ("array_length" | "array_length_1d", [Value::Array(items)]) => {
            return Some(Value::Number(items.len() as f64));
        }
        ("string", [Value::Number(number)]) => return Some(Value::Text(number.to_string().into())),
        ("string", [text @ Value::Text(_)]) => return Some(text.clone()),
        _ => {}
    }
    let numbers: Vec<f64> = arguments.iter().map(Value::number).collect::<Option<_>>()?;
    let result = match (name, numbers.as_slice()) {
        ("abs", [x]) => x.abs(),
        ("floor", [x]) => x.floor(),
        ("ceil", [x]) => x.ceil(),
        ("round", [x]) => x.round_ties_even(),
        ("sqrt", [x]) => x.sqrt(),
        ("power", [x, exponent]) => x.powf(*exponent),
        ("min", all) => all.iter().copied().reduce(f64::min)?,
        ("max", all) => all.iter().copied().reduce(f64::max)?,
        ("clamp", [x, low, high]) => x.max(*low).min(*high),
        ("lerp", [from, to, share]) => from + (to - from) * share,
        ("dsin", [degrees]) => degrees.to_radians().sin(),
        ("dcos", [degrees]) => degrees.to_radians().cos(),
        ("lengthdir_x", [length, degrees]) => length * degrees.to_radians().cos(),
        ("lengthdir_y", [length, degrees]) => -length * degrees.to_radians().sin(),
        _ => return None,
    };
    Some(Value::from_number(result))
}
