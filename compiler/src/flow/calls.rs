//! Walks the call graph to find recursion, and timers (`wait`, `at` and `hold`) or `goto`s that are
//! reached from a routine where they are not allowed.
//!
//! An override changes what inherited code calls, so the graph is walked once for each entity, with
//! the routines of all its bases.

use std::collections::BTreeMap;

use super::call_target;
use crate::diagnostic::wording::{backticked, join_list};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::tree::{Callee, ControlEffect, ControlEffectKind};
use crate::model::{Entity, Id, Model, Routine, RoutineKind};
use crate::source::Span;

/// The first timer and the first `goto` that some code can reach, directly or through calls.
#[derive(Clone, Copy, Default)]
struct ReachableEffects {
    timer: Option<Span>,
    goto: Option<Span>,
}

/// A routine that is being visited, and the call in it that is being followed.
struct CallFrame {
    routine: Id<Routine>,
    call: Span,
}

/// A rule against a timer or a `goto` in some context, with the wording of its error.
struct Restriction {
    code: Code,
    message: &'static str,
    /// What the labels call the forbidden statement.
    noun: &'static str,
    hint: &'static str,
}

const TIMER_IN_ACTION: Restriction = Restriction {
    code: Code::TimerOutsideList,
    message: "an action cannot wait",
    noun: "timer",
    hint: "timers belong in the lists of a subaction; here, test `frame` or `done`, or count ticks \
           in a `var`",
};

const TIMER_IN_HOOK: Restriction = Restriction { message: "a hook cannot wait", ..TIMER_IN_ACTION };

const TIMER_IN_HOLD: Restriction = Restriction {
    code: Code::TimerInHold,
    message: "a `hold` cannot have a timer in it",
    noun: "timer",
    hint: "its body runs once on each tick while the frame stands still; put the timer after it",
};

const GOTO_IN_EXIT: Restriction = Restriction {
    code: Code::GotoInExit,
    message: "`exit` cannot `goto`",
    noun: "`goto`",
    hint: "`exit` runs when the next action has been chosen; decide in `step` instead",
};

/// A depth-first walk of one entity's call graph or, with no entity, of the top-level functions.
struct CallGraphWalk<'m> {
    model: &'m Model,
    entity: Option<Id<Entity>>,
    /// The result for each routine that has been visited to its end.
    visited: BTreeMap<Id<Routine>, ReachableEffects>,
    stack: Vec<CallFrame>,
    /// The errors found so far. They are keyed by span, because each derived entity finds those of
    /// its base again.
    errors: &'m mut BTreeMap<Span, Diagnostic>,
}

pub(super) fn check(model: &Model) -> Vec<Diagnostic> {
    let mut errors = BTreeMap::new();
    for (id, entity) in model.all::<Entity>() {
        if model.is_in_moveset(entity.name.span) {
            let owners: Vec<_> = model.inheritance_chain(id).map(Some).collect();
            CallGraphWalk::new(model, Some(id), &mut errors).visit_routines_of(&owners);
        }
    }
    CallGraphWalk::new(model, None, &mut errors).visit_routines_of(&[None]);
    errors.into_values().collect()
}

impl<'m> CallGraphWalk<'m> {
    fn new(
        model: &'m Model,
        entity: Option<Id<Entity>>,
        errors: &'m mut BTreeMap<Span, Diagnostic>,
    ) -> Self {
        CallGraphWalk { model, entity, visited: BTreeMap::new(), stack: Vec::new(), errors }
    }

    /// Visits every routine that these entities declare. `None` stands for the top level.
    fn visit_routines_of(&mut self, owners: &[Option<Id<Entity>>]) {
        for (id, routine) in self.model.all::<Routine>() {
            if owners.contains(&routine.owner.entity) {
                self.visit_routine(id);
            }
        }
    }

    /// Checks a routine and all that it calls, and returns the effects that it can reach.
    fn visit_routine(&mut self, id: Id<Routine>) -> ReachableEffects {
        if let Some(&reachable) = self.visited.get(&id) {
            return reachable;
        }
        let routine = &self.model[id];
        let mut reachable = ReachableEffects::default();
        for effect in &routine.body.control_effects {
            let reached = self.visit_effect(id, effect);
            self.check_restrictions(routine, effect, reached);
            reachable.timer = reachable.timer.or(reached.timer);
            reachable.goto = reachable.goto.or(reached.goto);
        }
        self.visited.insert(id, reachable);
        reachable
    }

    fn visit_effect(&mut self, routine: Id<Routine>, effect: &ControlEffect) -> ReachableEffects {
        match effect.kind {
            ControlEffectKind::Timer => ReachableEffects { timer: Some(effect.span), goto: None },
            ControlEffectKind::Goto => ReachableEffects { timer: None, goto: Some(effect.span) },
            ControlEffectKind::Call(callee) => {
                let Some(target) = call_target(self.model, self.entity, routine, callee) else {
                    return ReachableEffects::default();
                };
                self.stack.push(CallFrame { routine, call: effect.span });
                let reached = self.visit_callee(target);
                self.stack.pop();
                reached
            }
        }
    }

    /// Visits the target of the call at the top of the stack, unless that call is recursive or too
    /// deeply nested.
    fn visit_callee(&mut self, callee: Id<Routine>) -> ReachableEffects {
        if let Some(cycle_start) = self.stack.iter().position(|frame| frame.routine == callee) {
            let error = self.recursion_error(&self.stack[cycle_start..]);
            self.errors.insert(error.span(), error);
            return ReachableEffects::default();
        }
        if self.stack.len() <= limits::CHAIN_DEPTH {
            return self.visit_routine(callee);
        }
        // One long chain of calls passes the limit many times, so only the first is reported.
        if self.errors.values().all(|error| error.code != Code::Limit) {
            let span = self.stack[index_of_blamed_call(&self.stack)].call;
            let error = Diagnostic::too_many(span, limits::CHAIN_DEPTH, "calls inside one another");
            self.errors.insert(span, error);
        }
        ReachableEffects::default()
    }

    fn recursion_error(&self, cycle: &[CallFrame]) -> Diagnostic {
        let blamed = index_of_blamed_call(cycle);
        let name_of = |frame: &CallFrame| backticked(&self.model[frame.routine].name.text);
        let name = name_of(&cycle[blamed]);
        let span = cycle[blamed].call;
        if cycle.len() == 1 {
            let hint =
                "use a loop; or, to run the function that this one overrides, write `super()`";
            return Diagnostic::new(Code::Recursion, span, format!("{name} calls itself"))
                .hint(hint);
        }
        let others = cycle[blamed + 1..].iter().chain(&cycle[..blamed]);
        let through = join_list(others.map(name_of), "and");
        Diagnostic::new(Code::Recursion, span, format!("{name} calls itself, through {through}"))
            .hint("functions cannot go in a circle; use a loop instead")
    }

    /// Reports a timer or a `goto` that `effect` reaches and that `routine` may not run there.
    fn check_restrictions(
        &mut self,
        routine: &Routine,
        effect: &ControlEffect,
        reached: ReachableEffects,
    ) {
        let may_wait = matches!(
            routine.kind,
            RoutineKind::Function(_) | RoutineKind::List | RoutineKind::Test
        );
        // In a hook or an action's block, `super()` runs another such routine, which is checked
        // in its own right.
        if !may_wait && effect.kind == ControlEffectKind::Call(Callee::Super) {
            return;
        }
        if let Some(timer) = reached.timer {
            if matches!(routine.kind, RoutineKind::Hook(_)) {
                self.report(&TIMER_IN_HOOK, effect, timer);
            } else if !may_wait {
                self.report(&TIMER_IN_ACTION, effect, timer);
            } else if effect.in_hold {
                self.report(&TIMER_IN_HOLD, effect, timer);
            }
        }
        if let Some(goto) = reached.goto
            && routine.kind == RoutineKind::Exit
        {
            self.report(&GOTO_IN_EXIT, effect, goto);
        }
    }

    /// Reports that `effect` is, or leads to, the forbidden statement at `cause`. A call in the
    /// library is never blamed, since the author cannot change it.
    fn report(&mut self, restriction: &Restriction, effect: &ControlEffect, cause: Span) {
        let Restriction { code, message, noun, hint } = *restriction;
        let error = if cause == effect.span {
            Diagnostic::new(code, cause, message).label(format!("a {noun}"))
        } else if self.model.is_in_moveset(effect.span) {
            Diagnostic::new(code, effect.span, message)
                .label("this call")
                .secondary_label(cause, format!("reaches this {noun}"))
        } else {
            Diagnostic::new(code, cause, message)
                .label(format!("this {noun}"))
                .secondary_label(effect.span, "is reached from here")
        };
        self.errors.entry(error.span()).or_insert(error.hint(hint));
    }
}

/// Chooses the call to blame for a chain of calls: the last in source order. The library's files
/// come first, so that is one that the author wrote, and it is the same wherever a cycle is
/// entered.
fn index_of_blamed_call(frames: &[CallFrame]) -> usize {
    (0..frames.len()).max_by_key(|&index| frames[index].call).expect("a call is being made")
}
