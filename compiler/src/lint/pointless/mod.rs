//! Warnings for loops, timers and calls whose constants make them pointless: they never run, do
//! nothing, or always give the same answer.
//!
//! `statements` checks loops and timers, `calls` checks calls of builtins, and `random` checks the
//! uses of that one builtin.

mod calls;
mod hitboxes;
mod random;
mod statements;

use crate::diagnostic::{Code, Diagnostic};
use crate::model::tree::{Expr, all_expressions, all_statements};
use crate::model::{Model, Routine, Scalar};
use crate::source::Span;

pub(super) fn check(model: &Model) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (_, routine) in model.all::<Routine>() {
        if !model.is_in_moveset(routine.name.span) {
            continue;
        }
        let body = &routine.body.statements;
        for statement in all_statements(body) {
            warnings.extend(statements::check(model, statement));
        }
        for expr in all_expressions(body) {
            warnings.extend(calls::check(model, expr));
            warnings.extend(random::check_comparison(expr));
        }
    }
    warnings
}

fn pointless_warning(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Pointless, span, message)
}

/// Returns the value of a constant `int` or `float`.
fn constant_number(expr: &Expr) -> Option<f64> {
    match expr.constant()? {
        [Scalar::Int(number)] => Some(f64::from(*number)),
        // Going through text gives the number as written, such as 0.1, without the `f32`'s error.
        [Scalar::Float(number)] => number.to_string().parse().ok(),
        _ => None,
    }
}
