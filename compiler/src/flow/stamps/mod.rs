//! Working out, at compile time, the frames on which each event of a list can run.
//!
//! The list is run in the abstract. Its stamp is a set of evenly spaced frames, and a local is known
//! for as long as it follows from constants. Loops of a known length are unrolled and calls are
//! followed, so `for i in 0..3 { at 5 + 4 * i … }` gives exactly 5, 9 and 13.

mod observe;

use std::collections::BTreeMap;

use passframe_runtime::bytecode::{Stamps, Word};

use super::call_target;
use super::timeline::Timeline;
use crate::limits;
use crate::model::tree::*;
use crate::model::{Entity, Id, Model, Routine};
use crate::source::Span;

/// For each statement and each call that can be reached, its frames.
pub(crate) type StampTable = BTreeMap<Span, Stamps>;

/// Steps to spend on one list. A move takes a few hundred.
const BUDGET: u32 = 20_000;

/// What is known at one point. Code that cannot be reached has no state.
#[derive(Clone, PartialEq)]
struct State {
    stamps: Stamps,
    known: BTreeMap<LocalId, Word>,
}

/// Where the ways out of a loop and a routine are gathered.
#[derive(Default)]
struct Exits {
    breaks: Option<State>,
    continues: Option<State>,
    returns: Option<State>,
}

struct Run<'m> {
    model: &'m Model,
    entity: Option<Id<Entity>>,
    /// The list, and then the calls that it is in.
    routines: Vec<Id<Routine>>,
    state: Option<State>,
    exits: Exits,
    timeline: Timeline,
    /// The call in the list that is being followed.
    site: Option<Span>,
    /// The hitboxes that have opened since the last timer or branch, each with its id if that is known.
    just_opened: Vec<(Option<Word>, Span)>,
    budget: u32,
}

/// Follows a list as the entity that declares it runs it.
pub(crate) fn compute_timeline(model: &Model, list: Id<Routine>) -> Timeline {
    compute_timeline_for(model, model[list].owner.entity, list)
}

/// Follows a list with an entity's overrides. It is empty if the list is too involved to follow.
pub(crate) fn compute_timeline_for(
    model: &Model,
    entity: Option<Id<Entity>>,
    list: Id<Routine>,
) -> Timeline {
    let state = Some(State { stamps: only(1), known: BTreeMap::new() });
    let mut run = Run {
        model,
        entity,
        routines: vec![list],
        state,
        exits: Exits::default(),
        timeline: Timeline::default(),
        site: None,
        just_opened: Vec::new(),
        budget: BUDGET,
    };
    run.block(&model[list].body.statements);
    let timeline = if run.budget == 0 { Timeline::default() } else { run.timeline };
    Timeline { steps: (BUDGET - run.budget) as usize, ..timeline }
}

fn only(frame: u32) -> Stamps {
    Stamps { first: frame, last: Some(frame), step: 0 }
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The smallest evenly spaced set that holds both.
fn union(a: Stamps, b: Stamps) -> Stamps {
    let step = gcd(gcd(a.step, b.step), a.first.abs_diff(b.first));
    Stamps { first: a.first.min(b.first), last: a.last.zip(b.last).map(|(a, b)| a.max(b)), step }
}

fn join(a: Option<State>, b: Option<State>) -> Option<State> {
    let (mut a, b) = match (a, b) {
        (Some(a), Some(b)) => (a, b),
        (a, b) => return a.or(b),
    };
    a.known.retain(|local, value| b.known.get(local) == Some(value));
    Some(State { stamps: union(a.stamps, b.stamps), ..a })
}

fn after_wait(stamps: Stamps, frames: u32) -> Stamps {
    let later = |frame: u32| frame.saturating_add(frames);
    Stamps { first: later(stamps.first), last: stamps.last.map(later), ..stamps }
}

/// Stamps up to `frame` become it, and later ones stay.
fn after_at(stamps: Stamps, frame: u32) -> Stamps {
    match stamps {
        Stamps { first, .. } if first >= frame => stamps,
        Stamps { last: Some(last), .. } if last <= frame => only(frame),
        Stamps { first, step, .. } => {
            let next = first.saturating_add((frame - first + 1).next_multiple_of(step.max(1)));
            let step = if stamps.last == Some(next) { 0 } else { step };
            union(only(frame), Stamps { first: next, step, ..stamps })
        }
    }
}

impl Run<'_> {
    fn record(&mut self, span: Span) {
        if let Some(State { stamps, .. }) = self.state.as_ref().filter(|_| self.routines.len() == 1)
        {
            self.timeline
                .stamps
                .entry(span)
                .and_modify(|old| *old = union(*old, *stamps))
                .or_insert(*stamps);
        }
    }

    /// False if there is nothing to follow, or nothing left to follow it with.
    fn spend(&mut self) -> bool {
        self.budget = self.budget.saturating_sub(1);
        self.state = self.state.take().filter(|_| self.budget > 0);
        self.state.is_some()
    }

    fn set(&mut self, local: LocalId, value: Option<Word>) {
        if let Some(State { known, .. }) = &mut self.state {
            known.remove(&local);
            known.extend(value.map(|value| (local, value)));
        }
    }

    fn block(&mut self, block: &Block) {
        for statement in block {
            if !self.spend() {
                break;
            }
            self.statement(statement);
        }
    }

    fn statement(&mut self, Statement { kind, span }: &Statement) {
        use StatementKind::*;
        self.observe_statement(kind, *span);
        match kind {
            Broken => {}
            Let(local, value) => {
                let value = self.value(value);
                self.set(*local, value);
            }
            Assign { target, op, value } => {
                let (old, new) = (self.value(target), self.value(value));
                if let ExprKind::Local(local) = target.kind {
                    self.set(local, op.map_or(new, |op| op.apply(old?, new?).ok()));
                }
            }
            Call(value) | Pass(value) => _ = self.value(value),
            Play(subaction, from) => {
                [subaction].into_iter().chain(from).for_each(|value| _ = self.value(value))
            }
            Goto(action, arguments) => [action]
                .into_iter()
                .chain(arguments.iter().map(|a| &a.1))
                .for_each(|value| _ = self.value(value)),
            If { branches, else_block: otherwise } => self.choose(branches, otherwise),
            For { counter, from, to, body } => {
                let (from, to) = (self.value(from), self.value(to));
                self.count(
                    *counter,
                    from.zip(to).map(|(from, to)| from.cast_signed()..to.cast_signed()),
                    body,
                );
            }
            While(condition, body) => self.in_loop(|run| run.repeat(condition.as_ref(), body)),
            Hold(condition, body) => {
                self.record(*span);
                self.in_loop(|run| run.repeat(Some(condition), body));
            }
            Break => self.exits.breaks = join(self.exits.breaks.take(), self.state.take()),
            Continue => self.exits.continues = join(self.exits.continues.take(), self.state.take()),
            Return(value) => {
                value.iter().for_each(|value| _ = self.value(value));
                self.exits.returns = join(self.exits.returns.take(), self.state.take());
            }
            Wait(frames) | At(frames) => {
                let frames =
                    self.value(frames).map(|frames| frames.cast_signed().max(0).cast_unsigned());
                self.record(*span);
                self.observe_timer(kind, frames, *span);
                let Some(State { stamps, .. }) = &mut self.state else { return };
                *stamps = match (kind, frames) {
                    (_, None) => Stamps { last: None, step: 1, ..*stamps },
                    (Wait(_), Some(frames)) => after_wait(*stamps, frames),
                    (_, Some(frame)) => after_at(*stamps, frame),
                };
            }
        }
        if matches!(kind, Assign { .. } | Play(..) | Pass(_) | Goto(..)) {
            self.record(*span);
        }
        // Only a skip goes on past these, and no event runs in one.
        if matches!(kind, Play(..) | Goto(..)) {
            self.state = None;
        }
    }

    /// Leaves the state for the condition being true, and gives that for its being false.
    fn test(&mut self, condition: &Expr) -> Option<State> {
        match self.value(condition) {
            Some(0) => self.state.take(),
            Some(_) => None,
            None => {
                self.just_opened.clear();
                self.state.clone()
            }
        }
    }

    fn choose(&mut self, branches: &[Branch], otherwise: &Block) {
        let mut after = None;
        for Branch { condition, body, .. } in branches {
            let next = self.test(condition);
            self.block(body);
            self.just_opened.retain(|_| next.is_none());
            after = join(after, std::mem::replace(&mut self.state, next));
        }
        self.block(otherwise);
        self.just_opened.retain(|_| after.is_none() || self.state.is_none());
        self.state = join(after, self.state.take());
    }

    fn in_loop(&mut self, run: impl FnOnce(&mut Self)) {
        let outer = (self.exits.breaks.take(), self.exits.continues.take());
        run(self);
        self.state = join(self.state.take(), self.exits.breaks.take());
        (self.exits.breaks, self.exits.continues) = outer;
    }

    fn lap(&mut self, body: &Block) {
        self.block(body);
        self.state = join(self.state.take(), self.exits.continues.take());
    }

    fn count(&mut self, counter: LocalId, range: Option<std::ops::Range<i32>>, body: &Block) {
        self.in_loop(|run| match range.filter(|range| range.len() <= limits::FRAMES as usize) {
            Some(range) => {
                for index in range {
                    if !run.spend() {
                        break;
                    }
                    run.set(counter, Some(index.cast_unsigned()));
                    run.lap(body);
                }
            }
            None => {
                run.set(counter, None);
                run.settle(|run| run.state.clone(), body);
            }
        });
    }

    fn repeat(&mut self, condition: Option<&Expr>, body: &Block) {
        /// Laps to unroll while locals decide the condition.
        const LAPS: usize = 256;
        if let Some(condition) = condition.filter(|condition| condition.constant().is_none()) {
            for _ in 0..LAPS {
                let before = self.state.clone();
                if self.test(condition).is_some() || !self.spend() {
                    self.state = before;
                    break;
                }
                self.lap(body);
            }
        }
        self.settle(|run| condition.and_then(|condition| run.test(condition)), body);
    }

    /// Goes round a loop of unknown length until nothing new can happen. `leave` gives the state
    /// in which it ends instead.
    fn settle(&mut self, mut leave: impl FnMut(&mut Self) -> Option<State>, body: &Block) {
        let mut left = None;
        while self.spend() {
            let before = self.state.clone();
            left = join(left, leave(self));
            self.lap(body);
            let mut wider = join(before.clone(), self.state.take());
            if let Some((wider, before)) = wider.as_mut().zip(before.as_ref()) {
                wider.stamps.last =
                    wider.stamps.last.filter(|&last| Some(last) == before.stamps.last);
            }
            self.state = wider.filter(|wider| Some(wider) != before.as_ref());
        }
        self.state = left;
    }

    /// Follows a value's calls, and gives it if it is one word that is known.
    fn value(&mut self, value: &Expr) -> Option<Word> {
        if let ExprKind::ShortCircuit { decided_by, operands } = &value.kind {
            let first = self.value(&operands[0]);
            if first == Some((*decided_by).into()) {
                return first;
            }
            let skipped = self.state.clone().filter(|_| first.is_none());
            let second = self.value(&operands[1]);
            self.state = join(skipped, self.state.take());
            return first.and(second);
        }
        let operands: Vec<_> =
            value.operands().into_iter().map(|operand| self.value(operand)).collect();
        if matches!(value.kind, ExprKind::Call(..) | ExprKind::Builtin(..)) {
            self.record(value.span);
        }
        self.observe_builtin(value, &operands);
        let state = self.state.as_ref()?;
        match (&value.kind, &operands[..]) {
            (ExprKind::Call(callee, arguments), _) => {
                let known = arguments
                    .iter()
                    .zip(operands)
                    .filter_map(|(a, word)| Some((LocalId(a.0), word?)));
                let outer = self.site.replace(self.site.unwrap_or(value.span));
                self.call(*callee, known.collect());
                self.site = outer;
                None
            }
            _ if value.ty.word_count() != 1 => None,
            (ExprKind::Constant(words), _) => words[0].to_word(),
            (ExprKind::Local(local), _) => state.known.get(local).copied(),
            (ExprKind::Unary(op, _), &[a]) => op.apply(a?).ok(),
            (ExprKind::Binary { op, swapped: false, .. }, &[a, b])
            | (ExprKind::Binary { op, swapped: true, .. }, &[b, a]) => op.apply(a?, b?).ok(),
            (ExprKind::Index(parts), &[_, index]) => {
                parts[0].constant()?.get(index? as usize)?.to_word()
            }
            (ExprKind::Builtin(builtin, _), _) if builtin.name == "frame" => {
                state.stamps.last.filter(|&last| last == state.stamps.first)
            }
            _ => None,
        }
    }

    fn call(&mut self, callee: Callee, arguments: BTreeMap<LocalId, Word>) {
        let caller = self.routines[self.routines.len() - 1];
        let Some(callee) = call_target(self.model, self.entity, caller, callee) else { return };
        let Some(state) =
            self.state.as_mut().filter(|_| self.routines.len() <= limits::CHAIN_DEPTH)
        else {
            return;
        };
        let known = std::mem::replace(&mut state.known, arguments);
        let exits = std::mem::take(&mut self.exits);
        self.routines.push(callee);
        self.block(&self.model[callee].body.statements);
        self.routines.pop();
        let returns = std::mem::replace(&mut self.exits, exits).returns;
        self.state = join(self.state.take(), returns).map(|state| State { known, ..state });
    }
}
