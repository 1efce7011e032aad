//! Loops and calls whose constants make them pointless: they never run, do nothing, or always give
//! the same answer.

mod calls;
mod random;

use crate::diagnostic::{Code, Diagnostic};
use crate::model::tree::{
    Block, Expr, ExprKind, Statement, StatementKind, all_expressions, all_statements,
};
use crate::model::{Model, Routine, Scalar};
use crate::source::Span;

pub(super) fn check(model: &Model) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (_, routine) in model.all::<Routine>().filter(|(_, it)| model.is_in_moveset(it.name.span)) {
        let body = &routine.body.statements;
        for statement in all_statements(body) {
            found.extend(match statement.span.range().is_empty() {
                true => tree_node(model, statement),
                false => loop_or_timer(model, statement),
            });
        }
        for value in all_expressions(body) {
            found.extend(calls::check(model, value));
            found.extend(random::check_comparison(value));
        }
    }
    found
}

fn pointless(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::Pointless, span, message)
}

/// The value of a constant `int` or `float`.
fn number(value: &Expr) -> Option<f64> {
    match value.constant()? {
        [Scalar::Int(number)] => Some(f64::from(*number)),
        // This is the number as it was written, and not its nearest `f32`.
        [Scalar::Float(number)] => number.to_string().parse().ok(),
        _ => None,
    }
}

/// The keyword that a statement starts with.
fn keyword(model: &Model, statement: Span) -> &str {
    let rest = &model.sources.file(statement.file).text[statement.start..];
    rest.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default()
}

fn loop_or_timer(model: &Model, statement: &Statement) -> Option<Diagnostic> {
    match &statement.kind {
        StatementKind::For { to, .. } if keyword(model, statement.span) == "repeat" => {
            empty_repeat(to)
        }
        StatementKind::For { from, to, .. } => empty_range(from, to),
        StatementKind::While(Some(condition), body) => match condition.constant_bool()? {
            true => endless_while(condition, body),
            false => Some(never_true(condition, "this `while` never runs")),
        },
        StatementKind::Hold(condition, _) if condition.constant_bool() == Some(false) => {
            Some(never_true(condition, "this `hold` never holds"))
        }
        StatementKind::Wait(frames) => negative_wait(frames),
        _ => None,
    }
}

/// A behaviour tree's node has been rewritten into statements with no text. Each starts where the
/// node did, and the node's own value is the one part of them that has text.
fn tree_node(model: &Model, statement: &Statement) -> Option<Diagnostic> {
    let value = *statement.kind.expressions().last()?;
    if value.span.range().is_empty() {
        return None;
    }
    match (keyword(model, statement.span), value.constant_bool()) {
        ("repeat", _) => empty_repeat(value),
        ("wait", _) => negative_wait(value),
        ("when", Some(false)) => Some(never_true(value, "this `when` never runs")),
        ("until", Some(true)) => Some(
            pointless(value.span, "this `until` never runs")
                .label("this is always true")
                .hint("`until` stops when its condition is true; to run for ever, write `always`"),
        ),
        ("cooldown", _) if value.constant_int()? <= 0 => Some(
            pointless(value.span, "this `cooldown` never holds its nodes back")
                .label(format!("this is {}", value.constant_int()?))
                .hint("give the ticks to wait, from 1; or write `sequence`"),
        ),
        _ => None,
    }
}

fn empty_repeat(times: &Expr) -> Option<Diagnostic> {
    let count = times.constant_int().filter(|&count| count <= 0)?;
    let warning =
        pointless(times.span, "this `repeat` never runs").label(format!("this is {count}"));
    Some(warning.hint("give how many times to run, from 1; to run for ever, write `loop`"))
}

fn empty_range(from: &Expr, to: &Expr) -> Option<Diagnostic> {
    let first = from.constant_int()?;
    let end = to.constant_int().filter(|&end| end <= first)?;
    let hint = if first == end {
        format!(
            "a range leaves out its end; for just {first}, write `{first}..{}`",
            i64::from(end) + 1
        )
    } else {
        format!(
            "a range only counts up; to count down, write `for i in 0..{}` and use `{first} - i`",
            first.abs_diff(end)
        )
    };
    let warning = pointless(from.span.to(to.span), "this `for` never runs");
    Some(warning.label(format!("there is nothing from {first} up to {end}")).hint(hint))
}

fn never_true(condition: &Expr, message: &str) -> Diagnostic {
    pointless(condition.span, message)
        .label("this is always false")
        .hint("test something that changes in play, or remove it")
}

/// A `while true` with no timer and no way out can only end in a fault.
fn endless_while(condition: &Expr, body: &Block) -> Option<Diagnostic> {
    use StatementKind::*;
    let can_pause_or_leave = all_statements(body).iter().any(|statement| {
        matches!(
            statement.kind,
            Break | Return(_) | Wait(_) | At(_) | Hold(..) | Play(..) | Goto(..)
        )
    });
    let can_call_out = all_expressions(body).iter().any(|value| match value.kind {
        ExprKind::Call(..) => true,
        ExprKind::Builtin(builtin, _) => builtin.name == "wait_until",
        _ => false,
    });
    if can_pause_or_leave || can_call_out {
        return None;
    }
    let warning =
        pointless(condition.span, "this `while` never ends and never waits, so it faults");
    Some(warning.label("this is always true").hint("add a `break` or, in a list, `wait 1`"))
}

fn negative_wait(frames: &Expr) -> Option<Diagnostic> {
    let count = frames.constant_int().filter(|&count| count < 0)?;
    let warning =
        pointless(frames.span, "this `wait` does nothing").label(format!("this is {count}"));
    Some(warning.hint("a timer cannot go back; to start again from a frame, write `play … from`"))
}
