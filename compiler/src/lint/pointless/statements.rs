//! Loops, timers and behaviour tree nodes that never run, never end or do nothing.

use super::pointless_warning;
use crate::diagnostic::Diagnostic;
use crate::model::Model;
use crate::model::tree::{
    Block, Expr, ExprKind, Statement, StatementKind, all_expressions, all_statements,
};
use crate::source::Span;

pub(super) fn check(model: &Model, statement: &Statement) -> Option<Diagnostic> {
    // Only a statement that was made from a behaviour tree has no text of its own.
    if statement.span.range().is_empty() {
        return check_tree_node(model, statement);
    }
    match &statement.kind {
        StatementKind::For { to, .. } if first_keyword(model, statement.span) == "repeat" => {
            check_repeat(to)
        }
        StatementKind::For { from, to, .. } => check_for(from, to),
        StatementKind::While(Some(condition), body) => check_while(condition, body),
        StatementKind::Hold(condition, _) if condition.constant_bool() == Some(false) => {
            Some(always_false_warning(condition, "this `hold` never holds"))
        }
        StatementKind::Wait(frames) => check_wait(frames),
        _ => None,
    }
}

/// Checks a statement that a behaviour tree's node was rewritten into. Such a statement has an
/// empty span at the start of the node, and only the node's own argument has a span with text in
/// it.
fn check_tree_node(model: &Model, statement: &Statement) -> Option<Diagnostic> {
    let argument = *statement.kind.expressions().last()?;
    if argument.span.range().is_empty() {
        return None;
    }
    match (first_keyword(model, statement.span), argument.constant_bool()) {
        ("repeat", _) => check_repeat(argument),
        ("wait", _) => check_wait(argument),
        ("cooldown", _) => check_cooldown(argument),
        ("when", Some(false)) => Some(always_false_warning(argument, "this `when` never runs")),
        ("until", Some(true)) => Some(
            pointless_warning(argument.span, "this `until` never runs")
                .label("this is always true")
                .hint("`until` stops when its condition is true; to run for ever, write `always`"),
        ),
        _ => None,
    }
}

/// Reads the keyword that a statement starts with from the source.
fn first_keyword(model: &Model, statement: Span) -> &str {
    let text = &model.sources.file(statement.file).text[statement.start..];
    text.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default()
}

fn check_repeat(times: &Expr) -> Option<Diagnostic> {
    let count = times.constant_int().filter(|&count| count <= 0)?;
    let warning = pointless_warning(times.span, "this `repeat` never runs")
        .label(format!("this is {count}"))
        .hint("give how many times to run, from 1; to run for ever, write `loop`");
    Some(warning)
}

fn check_for(from: &Expr, to: &Expr) -> Option<Diagnostic> {
    let start = from.constant_int()?;
    let end = to.constant_int().filter(|&end| end <= start)?;
    let hint = if start == end {
        let next = i64::from(end) + 1;
        format!("a range leaves out its end; for just {start}, write `{start}..{next}`")
    } else {
        let count = start.abs_diff(end);
        format!(
            "a range only counts up; to count down, write `for i in 0..{count}` and use `{start} - i`"
        )
    };
    let warning = pointless_warning(from.span.to(to.span), "this `for` never runs")
        .label(format!("there is nothing from {start} up to {end}"))
        .hint(hint);
    Some(warning)
}

/// Warns of a `while false`, and of a `while true` that can only end in a fault (a run-time error).
fn check_while(condition: &Expr, body: &Block) -> Option<Diagnostic> {
    let is_always_true = condition.constant_bool()?;
    if !is_always_true {
        return Some(always_false_warning(condition, "this `while` never runs"));
    }
    if may_wait_or_exit(body) {
        return None;
    }
    let message = "this `while` never ends and never waits, so it faults";
    let warning = pointless_warning(condition.span, message)
        .label("this is always true")
        .hint("add a `break` or, in a list, `wait 1`");
    Some(warning)
}

/// Whether a loop's body has a timer or a way out. Any function that it calls is assumed to have
/// one.
fn may_wait_or_exit(body: &Block) -> bool {
    use StatementKind::{At, Break, Goto, Hold, Play, Return, Wait};
    let has_timer_or_exit = all_statements(body).iter().any(|statement| {
        matches!(
            statement.kind,
            Break | Return(_) | Wait(_) | At(_) | Hold(..) | Play(..) | Goto(..)
        )
    });
    let has_call_that_may_wait = all_expressions(body).iter().any(|expr| match expr.kind {
        ExprKind::Call(..) => true,
        ExprKind::Builtin(builtin, _) => builtin.name == "wait_until",
        _ => false,
    });
    has_timer_or_exit || has_call_that_may_wait
}

fn check_wait(frames: &Expr) -> Option<Diagnostic> {
    let count = frames.constant_int().filter(|&count| count < 0)?;
    let warning = pointless_warning(frames.span, "this `wait` does nothing")
        .label(format!("this is {count}"))
        .hint("a timer cannot go back; to start again from a frame, write `play … from`");
    Some(warning)
}

fn check_cooldown(ticks: &Expr) -> Option<Diagnostic> {
    let count = ticks.constant_int().filter(|&count| count <= 0)?;
    let warning = pointless_warning(ticks.span, "this `cooldown` never holds its nodes back")
        .label(format!("this is {count}"))
        .hint("give the ticks to wait, from 1; or write `sequence`");
    Some(warning)
}

fn always_false_warning(condition: &Expr, message: &str) -> Diagnostic {
    pointless_warning(condition.span, message)
        .label("this is always false")
        .hint("test something that changes in play, or remove it")
}
