//! Calls of `random` that leave nothing to chance.

use passframe_runtime::bytecode::{BinaryOp, UnaryOp};

use super::calls::BuiltinCall;
use super::{constant_number, pointless_warning};
use crate::diagnostic::Diagnostic;
use crate::model::Ty;
use crate::model::tree::{Expr, ExprKind};

/// A call of `random` with constant bounds.
struct RandomCall<'a> {
    call: BuiltinCall<'a>,
    low: f64,
    /// The upper bound, which is exclusive.
    high: f64,
    is_int: bool,
}

impl<'a> RandomCall<'a> {
    fn from_expr(expr: &'a Expr) -> Option<RandomCall<'a>> {
        let call = BuiltinCall::from_expr(expr).filter(|call| call.builtin.name == "random")?;
        let low = call.number("low")?;
        let high = call.number("high")?;
        Some(RandomCall { call, low, high, is_int: expr.ty == Ty::INT })
    }

    fn has_one_result(&self) -> bool {
        if self.is_int { self.high - self.low <= 1.0 } else { self.high == self.low }
    }
}

/// Warns of a `random` whose range has one number in it, or none.
pub(super) fn check_range(expr: &Expr) -> Option<Diagnostic> {
    let RandomCall { call, low, high, .. } =
        RandomCall::from_expr(expr).filter(RandomCall::has_one_result)?;
    let warning = call.constant_result_warning(low);
    if high == low {
        let warning = warning.label("its bounds are the same");
        return Some(warning.hint("make `high` larger than `low`"));
    }
    if high < low {
        let swapped_call = format!("random({high}, {low})");
        let label = format!("there is nothing from {low} up to {high}");
        let hint = format!("the lower bound comes first: `{swapped_call}`");
        return Some(warning.label(label).hint(hint).fix(call.span, swapped_call));
    }
    // The bounds are consecutive `int`s, as in `random(0, 1)`.
    let float_call = format!("random({low:.1}, {high:.1})");
    let label = format!("with two `int`s it gives an `int`, and never {high}");
    let hint = format!(
        "for fractions, write `{float_call}`; for {low} or {high}, write `random({low}, {})`",
        high + 1.0
    );
    Some(warning.label(label).hint(hint).fix(call.span, float_call))
}

/// Warns of a comparison between a `random` and a constant that always has the same result, such as
/// `random(1, 6) == 6`.
pub(super) fn check_comparison(expr: &Expr) -> Option<Diagnostic> {
    let ExprKind::Binary { op, swapped, operands } = &expr.kind else { return None };
    let random_index = operands.iter().position(|operand| operand.constant().is_none())?;
    // The constant is the other of the two operands.
    let constant = constant_number(&operands[1 - random_index])?;
    let random = RandomCall::from_expr(without_float_conversion(&operands[random_index]))
        // `check_range` warns of an empty range, or one with a single number.
        .filter(|random| random.low < random.high && !random.has_one_result())?;
    let min = random.low;
    let max = if random.is_int { random.high - 1.0 } else { random.high.next_down() };

    let random_is_left = (random_index == 0) != *swapped;
    let is_less = |drawn: f64| if random_is_left { drawn < constant } else { constant < drawn };
    let is_less_or_equal = |drawn: f64| is_less(drawn) || drawn == constant;
    let has_one_result = match op {
        BinaryOp::LessInt | BinaryOp::LessFloat => is_less(min) == is_less(max),
        BinaryOp::LessOrEqualInt | BinaryOp::LessOrEqualFloat => {
            is_less_or_equal(min) == is_less_or_equal(max)
        }
        BinaryOp::Equal | BinaryOp::NotEqual | BinaryOp::EqualFloat => {
            !(min..=max).contains(&constant) || (random.is_int && constant.fract() != 0.0)
        }
        _ => false,
    };
    if !has_one_result {
        return None;
    }
    let label = if random.is_int {
        format!("`random` gives a whole number from {min} to {max}")
    } else {
        format!("`random` gives a number from {min} to just under {}", random.high)
    };
    let warning = pointless_warning(expr.span, "this comparison always gives the same answer")
        .label(label)
        .hint("`random` leaves out its upper bound; for one time in four, write `chance(0.25)`");
    Some(warning)
}

fn without_float_conversion(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Unary(UnaryOp::ToFloat, int) => int,
        _ => expr,
    }
}
