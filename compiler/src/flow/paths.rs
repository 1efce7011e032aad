//! Checks every path through a routine: each iteration of a `loop` must reach a timer, and a
//! function with a result must not run off its end.
//!
//! Both checks ask the same question: how can a block be left without passing a [`Barrier`]?

use std::collections::BTreeMap;
use std::ops::BitOr;

use super::call_target;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::tree::{
    Block, Branch, Expr, ExprKind, Statement, StatementKind, is_nonempty_range,
};
use crate::model::{Id, Model, Routine, RoutineKind, Ty};
use crate::source::Span;

/// The ways in which control can leave some code without first meeting the barrier.
#[derive(Clone, Copy)]
struct Exits {
    falls_through: bool,
    breaks: bool,
    continues: bool,
    returns: bool,
}

impl Exits {
    const NONE: Exits =
        Exits { falls_through: false, breaks: false, continues: false, returns: false };
    const FALL_THROUGH: Exits = Exits { falls_through: true, ..Exits::NONE };
}

impl BitOr for Exits {
    type Output = Exits;

    fn bitor(self, other: Exits) -> Exits {
        Exits {
            falls_through: self.falls_through | other.falls_through,
            breaks: self.breaks | other.breaks,
            continues: self.continues | other.continues,
            returns: self.returns | other.returns,
        }
    }
}

/// The kind of statement that ends a path.
#[derive(Clone, Copy, PartialEq)]
enum Barrier {
    /// A `wait` or an `at`. A `play`, a `pass` or a `goto` does not count. When a subaction starts
    /// part-way through, its earlier frames are skipped: run all at once, with those three dropped.
    Timer,
    /// A `goto`, after which a function does not have to return a value.
    Goto,
}

/// Computes the [`Exits`] of code for one kind of barrier, following calls.
struct PathAnalysis<'m> {
    model: &'m Model,
    barrier: Barrier,
    /// Caches whether each routine meets the barrier on every path through it.
    always_blocked: BTreeMap<Id<Routine>, bool>,
    call_depth: usize,
}

pub(super) fn check(model: &Model) -> Vec<Diagnostic> {
    let mut timers = PathAnalysis::new(model, Barrier::Timer);
    let mut gotos = PathAnalysis::new(model, Barrier::Goto);
    let mut errors = Vec::new();
    for (id, routine) in model.all::<Routine>() {
        if !model.is_in_moveset(routine.name.span) {
            continue;
        }
        // A test's loops are exempt: its frames are never skipped, and it fails if it never ends.
        if !routine.is_test_only {
            timers.check_loops(id, &routine.body.statements, &mut errors);
        }
        if let RoutineKind::Function(function) = routine.kind
            && let Some(signature) = &model[function].signature
            && !matches!(signature.result, Ty::Void | Ty::Unknown)
            && gotos.block_exits(id, &routine.body.statements).falls_through
        {
            errors.push(missing_return_error(model, routine, &signature.result));
        }
    }
    errors
}

impl<'m> PathAnalysis<'m> {
    fn new(model: &'m Model, barrier: Barrier) -> Self {
        PathAnalysis { model, barrier, always_blocked: BTreeMap::new(), call_depth: 0 }
    }

    /// Reports each `loop` in a block that can repeat without meeting the barrier.
    fn check_loops(&mut self, routine: Id<Routine>, block: &Block, errors: &mut Vec<Diagnostic>) {
        for Statement { kind, span } in block {
            if let StatementKind::While(None, body) = kind {
                let exits = self.block_exits(routine, body);
                if exits.falls_through || exits.continues {
                    errors.push(loop_without_timer_error(self.model[routine].kind, *span));
                }
            }
            for child in kind.child_blocks() {
                self.check_loops(routine, child, errors);
            }
        }
    }

    fn block_exits(&mut self, routine: Id<Routine>, block: &Block) -> Exits {
        let mut exits = Exits::FALL_THROUGH;
        for statement in block {
            // The block falls through only if its last statement does. Its other exits add up.
            exits.falls_through = false;
            exits = exits | self.statement_exits(routine, &statement.kind);
            if !exits.falls_through {
                break;
            }
        }
        exits
    }

    fn statement_exits(&mut self, routine: Id<Routine>, statement: &StatementKind) -> Exits {
        use StatementKind::*;
        match statement {
            // A broken statement may have been meant as the barrier, so no more errors follow it.
            Broken => Exits::NONE,
            Wait(_) | At(_) if self.barrier == Barrier::Timer => Exits::NONE,
            Goto(..) if self.barrier == Barrier::Goto => Exits::NONE,
            Let(_, value) | Assign { value, .. } | Call(value) | Return(Some(value))
                if self.is_expression_blocked(routine, value) =>
            {
                Exits::NONE
            }
            Break => Exits { breaks: true, ..Exits::NONE },
            Continue => Exits { continues: true, ..Exits::NONE },
            Return(_) => Exits { returns: true, ..Exits::NONE },
            If { branches, else_block } => self.if_exits(routine, branches, else_block),
            For { from, to, body, .. } => {
                // A bound with an error is taken to give an iteration, so that it causes no second
                // error.
                let may_be_empty = !is_nonempty_range(from, to) && !to.is_broken();
                let body = self.block_exits(routine, body);
                let falls_through =
                    may_be_empty || body.falls_through || body.breaks || body.continues;
                Exits { falls_through, returns: body.returns, ..Exits::NONE }
            }
            While(condition, body) => {
                let is_infinite = condition
                    .as_ref()
                    .is_none_or(|condition| condition.constant_bool() == Some(true));
                let body = self.block_exits(routine, body);
                let falls_through = !is_infinite || body.breaks;
                Exits { falls_through, returns: body.returns, ..Exits::NONE }
            }
            _ => Exits::FALL_THROUGH,
        }
    }

    fn if_exits(&mut self, routine: Id<Routine>, branches: &[Branch], else_block: &Block) -> Exits {
        let mut exits = Exits::NONE;
        for Branch { condition, body, .. } in branches {
            if self.is_expression_blocked(routine, condition) {
                return exits;
            }
            exits = exits | self.block_exits(routine, body);
        }
        exits | self.block_exits(routine, else_block)
    }

    /// Returns whether evaluating an expression always meets the barrier, in a routine that it
    /// calls.
    fn is_expression_blocked(&mut self, routine: Id<Routine>, expr: &Expr) -> bool {
        // The right operand of `&&` or `||` may not be evaluated.
        if let ExprKind::ShortCircuit { operands, .. } = &expr.kind {
            let [left, _] = &**operands;
            return self.is_expression_blocked(routine, left);
        }
        for operand in expr.operands() {
            if self.is_expression_blocked(routine, operand) {
                return true;
            }
        }
        let ExprKind::Call(callee, _) = expr.kind else { return false };
        call_target(self.model, self.model[routine].owner.entity, routine, callee)
            .is_some_and(|target| self.is_routine_blocked(target))
    }

    /// Returns whether a routine meets the barrier on every path through it.
    fn is_routine_blocked(&mut self, id: Id<Routine>) -> bool {
        if let Some(&is_blocked) = self.always_blocked.get(&id) {
            return is_blocked;
        }
        // A recursive or too deeply nested call counts as blocked. `calls` reports those, and they
        // should cause no second error here.
        self.always_blocked.insert(id, true);
        if self.call_depth >= limits::CHAIN_DEPTH {
            return true;
        }
        self.call_depth += 1;
        let exits = self.block_exits(id, &self.model[id].body.statements);
        self.call_depth -= 1;
        let is_blocked = !exits.falls_through && !exits.returns;
        self.always_blocked.insert(id, is_blocked);
        is_blocked
    }
}

fn missing_return_error(model: &Model, function: &Routine, result: &Ty) -> Diagnostic {
    let name = &function.name;
    let message = format!("`{}` can end without giving {}", name.text, model.describe_type(result));
    Diagnostic::new(Code::MissingReturn, name.span, message)
        .hint("end every way through it with `return` and a value")
}

fn loop_without_timer_error(routine_kind: RoutineKind, span: Span) -> Diagnostic {
    let hint = match routine_kind {
        RoutineKind::List | RoutineKind::Function(_) => {
            "every way round needs a timer or a `break`, even past `play`, `pass` or `goto`, which \
             skipped frames drop; add `wait 1`"
        }
        _ => {
            "`step` runs again on every tick by itself; to repeat within one tick, use `while` or \
             `for`"
        }
    };
    Diagnostic::new(Code::LoopWithoutTimer, span, "this `loop` can go round without waiting")
        .label("it could run for ever in one frame")
        .hint(hint)
}
