//! The arithmetic, comparison and logic operators on words.
//!
//! Constant folding, the interpreter and queued writes all use this one implementation, so they
//! always agree.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Word;

/// The reason why an operation has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArithmeticError {
    ZeroDivisor,
    Overflow,
    NotFinite,
}

impl fmt::Display for ArithmeticError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            ArithmeticError::ZeroDivisor => "division by zero",
            ArithmeticError::Overflow => "overflow: an int goes from -2147483648 to 2147483647",
            ArithmeticError::NotFinite => "the result is not a finite number",
        })
    }
}

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnaryOp {
    Not,
    NegateInt,
    NegateFloat,
    ToFloat,
}

/// An operator with two operands. Words have no types, so the operator says how to read them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BinaryOp {
    AddInt,
    SubtractInt,
    MultiplyInt,
    RemainderInt,
    LessInt,
    LessOrEqualInt,
    AddFloat,
    SubtractFloat,
    MultiplyFloat,
    DivideFloat,
    RemainderFloat,
    LessFloat,
    LessOrEqualFloat,
    EqualFloat,
    /// Compares bits, which suits every type but `float`.
    Equal,
    NotEqual,
    And,
}

/// Encodes the result of a checked `int` operation, where `None` is an overflow.
#[inline(always)]
fn int_result(result: Option<i32>) -> Result<Word, ArithmeticError> {
    result.map(i32::cast_unsigned).ok_or(ArithmeticError::Overflow)
}

/// Encodes the result of a `float` operation, which must be finite.
#[inline(always)]
fn float_result(result: f32) -> Result<Word, ArithmeticError> {
    if result.is_finite() { Ok(result.to_bits()) } else { Err(ArithmeticError::NotFinite) }
}

impl UnaryOp {
    #[inline(always)]
    pub fn apply(self, a: Word) -> Result<Word, ArithmeticError> {
        match self {
            UnaryOp::Not => Ok(Word::from(a == 0)),
            UnaryOp::NegateInt => int_result(a.cast_signed().checked_neg()),
            // Subtracting gives 0 for 0, where negating would give a -0 that shows in traces.
            UnaryOp::NegateFloat => float_result(0.0 - f32::from_bits(a)),
            UnaryOp::ToFloat => Ok((a.cast_signed() as f32).to_bits()),
        }
    }
}

impl BinaryOp {
    #[inline(always)]
    pub fn apply(self, a: Word, b: Word) -> Result<Word, ArithmeticError> {
        let int_a = a.cast_signed();
        let int_b = b.cast_signed();
        let float_a = f32::from_bits(a);
        let float_b = f32::from_bits(b);
        match self {
            BinaryOp::RemainderInt if int_b == 0 => Err(ArithmeticError::ZeroDivisor),
            BinaryOp::DivideFloat | BinaryOp::RemainderFloat if float_b == 0.0 => {
                Err(ArithmeticError::ZeroDivisor)
            }
            BinaryOp::AddInt => int_result(int_a.checked_add(int_b)),
            BinaryOp::SubtractInt => int_result(int_a.checked_sub(int_b)),
            BinaryOp::MultiplyInt => int_result(int_a.checked_mul(int_b)),
            BinaryOp::RemainderInt => Ok(int_a.wrapping_rem(int_b).cast_unsigned()),
            BinaryOp::LessInt => Ok(Word::from(int_a < int_b)),
            BinaryOp::LessOrEqualInt => Ok(Word::from(int_a <= int_b)),
            BinaryOp::AddFloat => float_result(float_a + float_b),
            BinaryOp::SubtractFloat => float_result(float_a - float_b),
            BinaryOp::MultiplyFloat => float_result(float_a * float_b),
            BinaryOp::DivideFloat => float_result(float_a / float_b),
            BinaryOp::RemainderFloat => float_result(libm::fmodf(float_a, float_b)),
            BinaryOp::LessFloat => Ok(Word::from(float_a < float_b)),
            BinaryOp::LessOrEqualFloat => Ok(Word::from(float_a <= float_b)),
            BinaryOp::EqualFloat => Ok(Word::from(float_a == float_b)),
            BinaryOp::Equal => Ok(Word::from(a == b)),
            BinaryOp::NotEqual => Ok(Word::from(a != b)),
            BinaryOp::And => Ok(Word::from(a != 0 && b != 0)),
        }
    }
}
