//! What a routine may do through its calls: wait, `goto`, or come back to itself.
//!
//! An override changes what inherited code calls, so each entity is looked at with all its bases.

use std::collections::BTreeMap;

use super::call_target;
use crate::diagnostic::wording::{backticked, join_list};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::tree::{Callee, ControlEffect, ControlEffectKind};
use crate::model::{Entity, Id, Model, Routine, RoutineKind};
use crate::source::Span;

/// The first timer and the first `goto` that a routine can reach.
#[derive(Clone, Copy, Default)]
struct Reach {
    timer: Option<Span>,
    goto: Option<Span>,
}

struct Walk<'m> {
    model: &'m Model,
    entity: Option<Id<Entity>>,
    reaches: BTreeMap<Id<Routine>, Reach>,
    /// The routines that are being walked, each with the call that it is making.
    stack: Vec<(Id<Routine>, Span)>,
    /// By place, since each heir finds its base's mistakes again.
    found: &'m mut BTreeMap<Span, Diagnostic>,
}

pub(super) fn check(model: &Model) -> Vec<Diagnostic> {
    let mut found = BTreeMap::new();
    let own = model.all::<Entity>().filter(|(_, entity)| model.is_in_moveset(entity.name.span));
    for entity in own.map(|(id, _)| Some(id)).chain([None]) {
        let line: Vec<_> = entity
            .into_iter()
            .flat_map(|entity| model.inheritance_chain(entity))
            .map(Some)
            .collect();
        let mut walk =
            Walk { model, entity, reaches: BTreeMap::new(), stack: Vec::new(), found: &mut found };
        for (id, routine) in model.all::<Routine>() {
            if routine.owner.entity == entity || line.contains(&routine.owner.entity) {
                walk.reach(id);
            }
        }
    }
    found.into_values().collect()
}

impl Walk<'_> {
    fn reach(&mut self, id: Id<Routine>) -> Reach {
        if let Some(&reach) = self.reaches.get(&id) {
            return reach;
        }
        let (routine, mut reach) = (&self.model[id], Reach::default());
        for deed in &routine.body.control_effects {
            let here = match deed.kind {
                ControlEffectKind::Timer => Reach { timer: Some(deed.span), goto: None },
                ControlEffectKind::Goto => Reach { timer: None, goto: Some(deed.span) },
                ControlEffectKind::Call(callee) => {
                    self.stack.push((id, deed.span));
                    let here = call_target(self.model, self.entity, id, callee)
                        .map(|callee| self.call(callee));
                    self.stack.pop();
                    here.unwrap_or_default()
                }
            };
            self.judge(routine, deed, here);
            reach = Reach { timer: reach.timer.or(here.timer), goto: reach.goto.or(here.goto) };
        }
        self.reaches.insert(id, reach);
        reach
    }

    fn call(&mut self, callee: Id<Routine>) -> Reach {
        let circle = self.stack.iter().position(|frame| frame.0 == callee);
        if circle.is_none() && self.stack.len() <= limits::CHAIN_DEPTH {
            return self.reach(callee);
        }
        let frames = &self.stack[circle.unwrap_or(0)..];
        // The call to blame is one that the author wrote, and the same one from wherever it is found.
        let (at, span) = (0..)
            .zip(frames)
            .map(|(at, frame)| (at, frame.1))
            .max_by_key(|call| call.1)
            .expect("a call is being made");
        let name = |index: usize| backticked(&self.model[frames[index % frames.len()].0].name.text);
        let error = match (circle, frames.len()) {
            (None, _) => {
                Diagnostic::too_many(span, limits::CHAIN_DEPTH, "calls inside one another")
            }
            (_, 1) => Diagnostic::new(Code::Recursion, span, format!("{} calls itself", name(at)))
                .hint(
                    "use a loop; or, to run the function that this one overrides, write `super()`",
                ),
            (_, length) => {
                let through = join_list((1..length).map(|step| name(at + step)), "and");
                Diagnostic::new(
                    Code::Recursion,
                    span,
                    format!("{} calls itself, through {through}", name(at)),
                )
                .hint("functions cannot go in a circle; use a loop instead")
            }
        };
        if circle.is_some() || self.found.values().all(|earlier| earlier.code != Code::Limit) {
            self.found.insert(span, error);
        }
        Reach::default()
    }

    fn judge(&mut self, routine: &Routine, deed: &ControlEffect, reach: Reach) {
        // What `super()` runs in a block has been judged as a block itself.
        let is_block = !matches!(
            routine.kind,
            RoutineKind::Function(_) | RoutineKind::List | RoutineKind::Test
        );
        if is_block && deed.kind == ControlEffectKind::Call(Callee::Super) {
            return;
        }
        if let Some(timer) = reach.timer.filter(|_| is_block) {
            let place =
                if matches!(routine.kind, RoutineKind::Hook(_)) { "a hook" } else { "an action" };
            let hint = "timers belong in the lists of a subaction; here, test `frame` or `done`, or count ticks in a `var`";
            self.report(
                Code::TimerOutsideList,
                format!("{place} cannot wait"),
                deed,
                (timer, "timer"),
                hint,
            );
        } else if let Some(timer) = reach.timer.filter(|_| deed.in_hold) {
            let hint = "its body runs once on each tick while the frame stands still; put the timer after it";
            self.report(
                Code::TimerInHold,
                "a `hold` cannot have a timer in it".into(),
                deed,
                (timer, "timer"),
                hint,
            );
        }
        if let Some(goto) = reach.goto.filter(|_| routine.kind == RoutineKind::Exit) {
            let hint = "`exit` runs when the next action has been chosen; decide in `step` instead";
            self.report(
                Code::GotoInExit,
                "`exit` cannot `goto`".into(),
                deed,
                (goto, "`goto`"),
                hint,
            );
        }
    }

    fn report(
        &mut self,
        code: Code,
        message: String,
        deed: &ControlEffect,
        (cause, what): (Span, &str),
        hint: &str,
    ) {
        let error = if cause == deed.span {
            Diagnostic::new(code, cause, message).label(format!("a {what}"))
        } else if self.model.is_in_moveset(deed.span) {
            Diagnostic::new(code, deed.span, message)
                .label("this call")
                .secondary_label(cause, format!("reaches this {what}"))
        } else {
            Diagnostic::new(code, cause, message)
                .label(format!("this {what}"))
                .secondary_label(deed.span, "is reached from here")
        };
        self.found.entry(error.span()).or_insert(error.hint(hint));
    }
}
