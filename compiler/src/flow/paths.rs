//! Following every way through a routine: a `loop` must wait, and a function must give its result.

use std::collections::BTreeMap;
use std::ops::BitOr;

use super::call_target;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::tree::*;
use crate::model::{Id, Model, Routine, RoutineKind, Ty};

/// How some code can be left. A way that meets an obstacle first does not count.
#[derive(Clone, Copy, Default)]
struct Exits {
    end: bool,
    breaks: bool,
    continues: bool,
    returns: bool,
}

const END: Exits = Exits { end: true, breaks: false, continues: false, returns: false };

impl BitOr for Exits {
    type Output = Exits;

    fn bitor(self, other: Exits) -> Exits {
        Exits {
            end: self.end | other.end,
            breaks: self.breaks | other.breaks,
            continues: self.continues | other.continues,
            returns: self.returns | other.returns,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Obstacle {
    /// A change is none, because a skip drops it and carries on.
    Timer,
    Goto,
}

struct Paths<'m> {
    model: &'m Model,
    obstacle: Obstacle,
    /// Whether each routine meets the obstacle on every way through it.
    blocked: BTreeMap<Id<Routine>, bool>,
    depth: usize,
}

pub(super) fn check(model: &Model) -> Vec<Diagnostic> {
    let paths = |obstacle| Paths { model, obstacle, blocked: BTreeMap::new(), depth: 0 };
    let (mut timers, mut gotos) = (paths(Obstacle::Timer), paths(Obstacle::Goto));
    let mut found = Vec::new();
    for (id, routine) in
        model.all::<Routine>().filter(|(_, routine)| model.is_in_moveset(routine.name.span))
    {
        // No frame of a test is ever skipped, and one that never ends fails.
        if !routine.is_test_only {
            timers.check_loops(id, &routine.body.statements, &mut found);
        }
        if let RoutineKind::Function(function) = routine.kind
            && let Some(signature) = &model[function].signature
            && !matches!(signature.result, Ty::Void | Ty::Unknown)
            && gotos.block(id, &routine.body.statements).end
        {
            let message = format!(
                "`{}` can end without giving {}",
                routine.name.text,
                model.describe_type(&signature.result)
            );
            let error = Diagnostic::new(Code::MissingReturn, routine.name.span, message);
            found.push(error.hint("end every way through it with `return` and a value"));
        }
    }
    found
}

impl Paths<'_> {
    fn check_loops(&mut self, routine: Id<Routine>, block: &Block, found: &mut Vec<Diagnostic>) {
        for Statement { kind, span } in block {
            if let StatementKind::While(None, body) = kind
                && let Exits { end: true, .. } | Exits { continues: true, .. } =
                    self.block(routine, body)
            {
                let hint = match self.model[routine].kind {
                    RoutineKind::List | RoutineKind::Function(_) => {
                        "every way round needs a timer or a `break`, even past `play`, `pass` or `goto`, which skipped frames drop; add `wait 1`"
                    }
                    _ => {
                        "`step` runs again on every tick by itself; to repeat within one tick, use `while` or `for`"
                    }
                };
                let error = Diagnostic::new(
                    Code::LoopWithoutTimer,
                    *span,
                    "this `loop` can go round without waiting",
                );
                found.push(error.label("it could run for ever in one frame").hint(hint));
            }
            kind.child_blocks()
                .into_iter()
                .for_each(|inner| self.check_loops(routine, inner, found));
        }
    }

    fn block(&mut self, routine: Id<Routine>, block: &Block) -> Exits {
        block.iter().fold(END, |so_far, statement| match so_far.end {
            true => Exits { end: false, ..so_far } | self.statement(routine, &statement.kind),
            false => so_far,
        })
    }

    fn statement(&mut self, routine: Id<Routine>, statement: &StatementKind) -> Exits {
        use StatementKind::*;
        let stopped = Exits::default();
        match statement {
            // What was meant is unknown, so it gets the benefit of the doubt.
            Broken => stopped,
            Wait(_) | At(_) if self.obstacle == Obstacle::Timer => stopped,
            Goto(..) if self.obstacle == Obstacle::Goto => stopped,
            Let(_, value) | Assign { value, .. } | Call(value) | Return(Some(value))
                if self.blocks(routine, value) =>
            {
                stopped
            }
            Break => Exits { breaks: true, ..stopped },
            Continue => Exits { continues: true, ..stopped },
            Return(_) => Exits { returns: true, ..stopped },
            If { branches, else_block: otherwise } => {
                let mut exits = stopped;
                for Branch { condition, body, .. } in branches {
                    if self.blocks(routine, condition) {
                        return exits;
                    }
                    exits = exits | self.block(routine, body);
                }
                exits | self.block(routine, otherwise)
            }
            For { from, to, body, .. } => {
                let runs =
                    from.constant_int().zip(to.constant_int()).is_some_and(|(from, to)| from < to);
                let inside = self.block(routine, body);
                let end =
                    !(runs || to.is_broken()) || inside.end || inside.breaks || inside.continues;
                Exits { end, returns: inside.returns, ..stopped }
            }
            While(condition, body) => {
                let endless = condition
                    .as_ref()
                    .is_none_or(|condition| condition.constant_bool() == Some(true));
                let inside = self.block(routine, body);
                Exits { end: !endless || inside.breaks, returns: inside.returns, ..stopped }
            }
            _ => END,
        }
    }

    /// Whether working a value out always meets the obstacle, in a call.
    fn blocks(&mut self, routine: Id<Routine>, value: &Expr) -> bool {
        let callee = match &value.kind {
            ExprKind::ShortCircuit { operands, .. } => return self.blocks(routine, &operands[0]),
            ExprKind::Call(callee, _) => {
                call_target(self.model, self.model[routine].owner.entity, routine, *callee)
            }
            _ => None,
        };
        value.operands().into_iter().any(|operand| self.blocks(routine, operand))
            || callee.is_some_and(|callee| self.routine_blocks(callee))
    }

    fn routine_blocks(&mut self, id: Id<Routine>) -> bool {
        if let Some(&blocked) = self.blocked.get(&id) {
            return blocked;
        }
        // A circle, or too deep a line of calls, is reported as that and nothing else.
        self.blocked.insert(id, true);
        self.depth += 1;
        let exits = (self.depth <= limits::CHAIN_DEPTH)
            .then(|| self.block(id, &self.model[id].body.statements));
        self.depth -= 1;
        let blocked = exits.is_none_or(|exits| !exits.end && !exits.returns);
        self.blocked.insert(id, blocked);
        blocked
    }
}
