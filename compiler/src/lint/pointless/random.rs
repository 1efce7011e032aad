//! Calls of `random` that leave nothing to chance.

use passframe_runtime::bytecode::{BinaryOp, UnaryOp};

use super::calls::Call;
use super::{number, pointless};
use crate::diagnostic::Diagnostic;
use crate::model::Ty;
use crate::model::tree::{Expr, ExprKind};

/// A call of `random` with constant bounds.
struct Draw<'a> {
    call: Call<'a>,
    low: f64,
    high: f64,
    is_whole: bool,
}

impl<'a> Draw<'a> {
    fn of(value: &'a Expr) -> Option<Draw<'a>> {
        let call = Call::of(value).filter(|call| call.builtin.name == "random")?;
        let low = call.number("low")?;
        let high = call.number("high")?;
        Some(Draw { call, low, high, is_whole: value.ty == Ty::INT })
    }

    fn has_one_answer(&self) -> bool {
        if self.is_whole { self.high - self.low <= 1.0 } else { self.high == self.low }
    }
}

/// Warns of a `random` whose range has one number in it, or none.
pub(super) fn check_range(value: &Expr) -> Option<Diagnostic> {
    let Draw { call, low, high, .. } = Draw::of(value).filter(Draw::has_one_answer)?;
    let warning = call.always_gives(low);
    if high == low {
        return Some(
            warning.label("its bounds are the same").hint("make `high` larger than `low`"),
        );
    }
    if high < low {
        let mended = format!("random({high}, {low})");
        let warning = warning.label(format!("there is nothing from {low} up to {high}"));
        let hint = format!("the lower bound comes first: `{mended}`");
        return Some(warning.hint(hint).fix(call.span, mended));
    }
    let mended = format!("random({low:.1}, {high:.1})");
    let hint = format!(
        "for fractions, write `{mended}`; for {low} or {high}, write `random({low}, {})`",
        high + 1.0
    );
    let label = format!("with two `int`s it gives an `int`, and never {high}");
    Some(warning.label(label).hint(hint).fix(call.span, mended))
}

/// Warns of a comparison that every number from a `random` answers alike, as `random(1, 6) == 6`.
pub(super) fn check_comparison(value: &Expr) -> Option<Diagnostic> {
    let ExprKind::Binary { op, swapped, operands } = &value.kind else { return None };
    let place = operands.iter().position(|operand| operand.constant().is_none())?;
    let constant = number(&operands[1 - place])?;
    let drawn = match &operands[place].kind {
        ExprKind::Unary(UnaryOp::ToFloat, whole) => whole,
        _ => &operands[place],
    };
    let draw = Draw::of(drawn).filter(|draw| draw.low < draw.high && !draw.has_one_answer())?;
    let least = draw.low;
    let most = if draw.is_whole { draw.high - 1.0 } else { draw.high.next_down() };

    let draw_is_left = (place == 0) != *swapped;
    let is_less = |drawn: f64| if draw_is_left { drawn < constant } else { constant < drawn };
    let is_decided = match op {
        BinaryOp::LessInt | BinaryOp::LessFloat => is_less(least) == is_less(most),
        BinaryOp::LessOrEqualInt | BinaryOp::LessOrEqualFloat => {
            (is_less(least) || least == constant) == (is_less(most) || most == constant)
        }
        BinaryOp::Equal | BinaryOp::NotEqual | BinaryOp::EqualFloat => {
            !(least..=most).contains(&constant) || (draw.is_whole && constant.fract() != 0.0)
        }
        _ => false,
    };
    let label = match draw.is_whole {
        true => format!("`random` gives a whole number from {least} to {most}"),
        false => format!("`random` gives a number from {least} to just under {}", draw.high),
    };
    let warning = pointless(value.span, "this comparison always gives the same answer");
    let hint = "`random` leaves out its upper bound; for one time in four, write `chance(0.25)`";
    is_decided.then(|| warning.label(label).hint(hint))
}
