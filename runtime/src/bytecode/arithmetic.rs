//! The operators. Constant folding, the interpreter and queued writes all compute with these.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Word;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnaryOp {
    Not,
    NegateInt,
    NegateFloat,
    ToFloat,
}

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

#[inline(always)]
fn int(result: Option<i32>) -> Result<Word, ArithmeticError> {
    result.map(i32::cast_unsigned).ok_or(ArithmeticError::Overflow)
}

#[inline(always)]
fn float(result: f32) -> Result<Word, ArithmeticError> {
    if result.is_finite() { Ok(result.to_bits()) } else { Err(ArithmeticError::NotFinite) }
}

impl UnaryOp {
    #[inline(always)]
    pub fn apply(self, a: Word) -> Result<Word, ArithmeticError> {
        match self {
            UnaryOp::Not => Ok(Word::from(a == 0)),
            UnaryOp::NegateInt => int(a.cast_signed().checked_neg()),
            // Subtracting gives 0 for 0, where negating would give a -0 that shows in traces.
            UnaryOp::NegateFloat => float(0.0 - f32::from_bits(a)),
            UnaryOp::ToFloat => Ok((a.cast_signed() as f32).to_bits()),
        }
    }
}

impl BinaryOp {
    #[inline(always)]
    pub fn apply(self, a: Word, b: Word) -> Result<Word, ArithmeticError> {
        let (i, j) = (a.cast_signed(), b.cast_signed());
        let (x, y) = (f32::from_bits(a), f32::from_bits(b));
        match self {
            BinaryOp::RemainderInt if j == 0 => Err(ArithmeticError::ZeroDivisor),
            BinaryOp::DivideFloat | BinaryOp::RemainderFloat if y == 0.0 => {
                Err(ArithmeticError::ZeroDivisor)
            }
            BinaryOp::AddInt => int(i.checked_add(j)),
            BinaryOp::SubtractInt => int(i.checked_sub(j)),
            BinaryOp::MultiplyInt => int(i.checked_mul(j)),
            BinaryOp::RemainderInt => int(Some(i.wrapping_rem(j))),
            BinaryOp::LessInt => Ok(Word::from(i < j)),
            BinaryOp::LessOrEqualInt => Ok(Word::from(i <= j)),
            BinaryOp::AddFloat => float(x + y),
            BinaryOp::SubtractFloat => float(x - y),
            BinaryOp::MultiplyFloat => float(x * y),
            BinaryOp::DivideFloat => float(x / y),
            BinaryOp::RemainderFloat => float(libm::fmodf(x, y)),
            BinaryOp::LessFloat => Ok(Word::from(x < y)),
            BinaryOp::LessOrEqualFloat => Ok(Word::from(x <= y)),
            BinaryOp::EqualFloat => Ok(Word::from(x == y)),
            BinaryOp::Equal => Ok(Word::from(a == b)),
            BinaryOp::NotEqual => Ok(Word::from(a != b)),
            BinaryOp::And => Ok(Word::from(a != 0 && b != 0)),
        }
    }
}
