//! An abstract interpreter that works out the frames on which each event of a list can run.
//!
//! A list is a script that runs along a subaction's frames. Its stamp is the frame that it is on,
//! which only the timers `wait` and `at` move. Here the stamp is a set of evenly spaced frames, and
//! a local's value is known for as long as it follows from constants. Loops of a known length are
//! unrolled and calls are followed, so `for i in 0..3 { at 5 + 4 * i … }` gives exactly 5, 9 and
//! 13.
//!
//! `state` has the abstract state, and `events` records what the list does in its timeline.

mod events;
mod state;

use std::collections::BTreeMap;
use std::mem;

use passframe_runtime::bytecode::{BinaryOp, Word};

use super::call_target;
use super::timeline::Timeline;
use crate::limits;
use crate::model::tree::{
    Arguments, Block, Branch, Callee, Expr, ExprKind, LocalId, Statement, StatementKind,
};
use crate::model::{Entity, Id, Model, Routine};
use crate::source::Span;
use events::OpenedHitbox;
use state::{State, after_at, after_unknown_timer, after_wait, join, widen};

/// The most steps to spend on one list. A typical move takes a few hundred.
const STEP_BUDGET: u32 = 20_000;

/// The most iterations of a `while` to unroll while known locals decide its condition.
const MAX_UNROLLED_ITERATIONS: usize = 256;

/// The word that holds `false`.
const FALSE: Word = 0;

/// The joined states of the paths that have jumped out of the current loop body or routine.
#[derive(Default)]
struct PendingJumps {
    breaks: Option<State>,
    continues: Option<State>,
    returns: Option<State>,
}

#[derive(Clone, Copy, PartialEq)]
enum TimerKind {
    Wait,
    At,
}

/// Runs one list over abstract states, and builds its [`Timeline`].
struct Interpreter<'m> {
    model: &'m Model,
    /// The entity whose overrides decide what each call runs.
    entity: Option<Id<Entity>>,
    /// The list, and then each routine that has been called and has not returned.
    call_stack: Vec<Id<Routine>>,
    /// The state at the current point, or `None` if that is unreachable.
    state: Option<State>,
    jumps: PendingJumps,
    timeline: Timeline,
    /// The call in the list itself that led to the current routine.
    outermost_call: Option<Span>,
    /// The hitboxes that have certainly been opened on this frame: since the last timer or branch.
    just_opened: Vec<OpenedHitbox>,
    steps_left: u32,
}

/// Computes a list's timeline for the entity that declares it.
pub(crate) fn compute_timeline(model: &Model, list: Id<Routine>) -> Timeline {
    compute_timeline_for(model, model[list].owner.entity, list)
}

/// Computes a list's timeline with the overrides of `entity`. The timeline is empty if the list
/// needs more than [`STEP_BUDGET`] steps.
pub(crate) fn compute_timeline_for(
    model: &Model,
    entity: Option<Id<Entity>>,
    list: Id<Routine>,
) -> Timeline {
    let mut interpreter = Interpreter {
        model,
        entity,
        call_stack: vec![list],
        state: Some(State::initial()),
        jumps: PendingJumps::default(),
        timeline: Timeline::default(),
        outermost_call: None,
        just_opened: Vec::new(),
        steps_left: STEP_BUDGET,
    };
    interpreter.run_block(&model[list].body.statements);
    let Interpreter { timeline, steps_left, .. } = interpreter;
    let timeline = if steps_left == 0 { Timeline::default() } else { timeline };
    Timeline { steps: (STEP_BUDGET - steps_left) as usize, ..timeline }
}

impl Interpreter<'_> {
    /// Spends one step of the budget. Returns false if the current point is unreachable, as every
    /// point is once the budget has run out.
    fn take_step(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        if self.steps_left == 0 {
            self.state = None;
        }
        self.state.is_some()
    }

    /// Joins the state of another path into the current one.
    fn merge(&mut self, other: Option<State>) {
        self.state = join(self.state.take(), other);
    }

    /// Sets a local's known value or, with `None`, forgets it.
    fn set_local(&mut self, local: LocalId, value: Option<Word>) {
        let Some(state) = &mut self.state else { return };
        match value {
            Some(value) => state.known_locals.insert(local, value),
            None => state.known_locals.remove(&local),
        };
    }

    fn run_block(&mut self, block: &Block) {
        for statement in block {
            if !self.take_step() {
                break;
            }
            self.run_statement(statement);
        }
    }

    fn run_statement(&mut self, statement: &Statement) {
        use StatementKind::*;
        let span = statement.span;
        self.observe_statement(statement);
        match &statement.kind {
            Broken => {}
            Let(local, value) => {
                let value = self.evaluate(value);
                self.set_local(*local, value);
            }
            Assign { target, op, value } => {
                self.run_assignment(target, *op, value);
                self.record_stamps(span);
            }
            Call(call) => {
                self.evaluate(call);
            }
            If { branches, else_block } => self.run_if(branches, else_block),
            For { counter, from, to, body } => self.run_for(*counter, from, to, body),
            While(condition, body) => self.run_while(condition.as_ref(), body),
            Hold(condition, body) => {
                self.record_stamps(span);
                self.run_while(Some(condition), body);
            }
            Break => self.jumps.breaks = join(self.jumps.breaks.take(), self.state.take()),
            Continue => self.jumps.continues = join(self.jumps.continues.take(), self.state.take()),
            Return(value) => {
                if let Some(value) = value {
                    self.evaluate(value);
                }
                self.jumps.returns = join(self.jumps.returns.take(), self.state.take());
            }
            Wait(frames) => self.run_timer(TimerKind::Wait, frames, span),
            At(frame) => self.run_timer(TimerKind::At, frame, span),
            Pass(subaction) => {
                self.evaluate(subaction);
                self.record_stamps(span);
            }
            Play(..) | Goto(..) => {
                for operand in statement.kind.expressions() {
                    self.evaluate(operand);
                }
                self.record_stamps(span);
                // A list carries on past a `play` or a `goto` only in skipped frames, which are run
                // all at once to start a subaction part-way through. Those give no stamps.
                self.state = None;
            }
        }
    }

    fn run_assignment(&mut self, target: &Expr, op: Option<BinaryOp>, value: &Expr) {
        let old_value = self.evaluate(target);
        let operand = self.evaluate(value);
        if let ExprKind::Local(local) = target.kind {
            let new_value = match op {
                Some(op) => apply_if_known(op, old_value, operand),
                None => operand,
            };
            self.set_local(local, new_value);
        }
    }

    fn run_timer(&mut self, kind: TimerKind, operand: &Expr, span: Span) {
        // The operand is an `int`, and a negative one counts as 0.
        let frames = self.evaluate(operand).map(|word| word.cast_signed().max(0).cast_unsigned());
        self.record_stamps(span);
        self.observe_timer(kind, frames, span);
        let Some(state) = &mut self.state else { return };
        state.stamps = match (kind, frames) {
            (_, None) => after_unknown_timer(state.stamps),
            (TimerKind::Wait, Some(frames)) => after_wait(state.stamps, frames),
            (TimerKind::At, Some(frame)) => after_at(state.stamps, frame),
        };
    }

    /// Evaluates a condition and splits the state. The current state becomes that of the true path,
    /// and that of the false path is returned.
    fn split_on(&mut self, condition: &Expr) -> Option<State> {
        match self.evaluate(condition) {
            Some(FALSE) => self.state.take(),
            Some(_) => None,
            None => {
                self.just_opened.clear();
                self.state.clone()
            }
        }
    }

    fn run_if(&mut self, branches: &[Branch], else_block: &Block) {
        let mut after_branches = None;
        for Branch { condition, body, .. } in branches {
            let if_false = self.split_on(condition);
            self.run_block(body);
            // A hitbox that only some paths open is not certainly open.
            if if_false.is_some() {
                self.just_opened.clear();
            }
            after_branches = join(after_branches, self.state.take());
            self.state = if_false;
        }
        self.run_block(else_block);
        if after_branches.is_some() && self.state.is_some() {
            self.just_opened.clear();
        }
        self.merge(after_branches);
    }

    /// Runs a loop with its own `break` and `continue` targets, and then merges in the paths that
    /// broke out of it.
    fn with_loop(&mut self, run_loop: impl FnOnce(&mut Self)) {
        let outer_breaks = self.jumps.breaks.take();
        let outer_continues = self.jumps.continues.take();
        run_loop(self);
        let breaks = mem::replace(&mut self.jumps.breaks, outer_breaks);
        self.jumps.continues = outer_continues;
        self.merge(breaks);
    }

    fn run_iteration(&mut self, body: &Block) {
        self.run_block(body);
        let continues = self.jumps.continues.take();
        self.merge(continues);
    }

    /// Unrolls a `for` if its range is known and is no longer than the longest subaction.
    fn run_for(&mut self, counter: LocalId, from: &Expr, to: &Expr, body: &Block) {
        let from = self.evaluate(from);
        let to = self.evaluate(to);
        let range = match (from, to) {
            (Some(from), Some(to)) => Some(from.cast_signed()..to.cast_signed()),
            _ => None,
        };
        self.with_loop(|this| match range {
            Some(range) if range.len() <= limits::FRAMES as usize => {
                for index in range {
                    if !this.take_step() {
                        break;
                    }
                    this.set_local(counter, Some(index.cast_unsigned()));
                    this.run_iteration(body);
                }
            }
            _ => {
                this.set_local(counter, None);
                // The loop may end before any iteration, so every state is also an exit.
                this.run_to_fixed_point(body, |this| this.state.clone());
            }
        });
    }

    /// Runs a `while`, a `hold` or, with no condition, a `loop`.
    fn run_while(&mut self, condition: Option<&Expr>, body: &Block) {
        self.with_loop(|this| match condition {
            Some(condition) => {
                // A constant condition never changes, so unrolling would not find the loop's end.
                if condition.constant().is_none() {
                    this.unroll_while(condition, body);
                }
                this.run_to_fixed_point(body, |this| this.split_on(condition));
            }
            None => this.run_to_fixed_point(body, |_| None),
        });
    }

    /// Runs iterations one by one for as long as the condition is known to be true.
    fn unroll_while(&mut self, condition: &Expr, body: &Block) {
        for _ in 0..MAX_UNROLLED_ITERATIONS {
            let before = self.state.clone();
            let may_exit = self.split_on(condition).is_some();
            if may_exit || !self.take_step() {
                self.state = before;
                break;
            }
            self.run_iteration(body);
        }
    }

    /// Runs a loop of unknown length until the state at its top stops changing. `test_exit` runs
    /// before each iteration, and returns the state of the path that leaves the loop there.
    fn run_to_fixed_point(
        &mut self,
        body: &Block,
        mut test_exit: impl FnMut(&mut Self) -> Option<State>,
    ) {
        let mut after_loop = None;
        while self.take_step() {
            let before = self.state.clone();
            after_loop = join(after_loop, test_exit(self));
            self.run_iteration(body);
            let widened = widen(&before, self.state.take());
            // At the fixed point no path is left to explore, which ends this loop.
            self.state = if widened == before { None } else { widened };
        }
        self.state = after_loop;
    }

    /// Runs the calls in an expression, and returns its value if that is a single known word.
    fn evaluate(&mut self, expr: &Expr) -> Option<Word> {
        if let ExprKind::ShortCircuit { decided_by, operands } = &expr.kind {
            return self.evaluate_short_circuit(Word::from(*decided_by), operands);
        }
        let operands: Vec<_> =
            expr.operands().into_iter().map(|operand| self.evaluate(operand)).collect();
        match &expr.kind {
            ExprKind::Call(callee, arguments) => {
                self.record_stamps(expr.span);
                self.run_call(*callee, known_parameters(arguments, &operands), expr.span);
                return None;
            }
            ExprKind::Builtin(builtin, arguments) => {
                self.record_stamps(expr.span);
                self.observe_builtin(builtin, arguments, &operands, expr.span);
            }
            _ => {}
        }
        known_value(self.state.as_ref()?, expr, &operands)
    }

    fn evaluate_short_circuit(
        &mut self,
        decided_by: Word,
        [left, right]: &[Expr; 2],
    ) -> Option<Word> {
        match self.evaluate(left) {
            Some(value) if value == decided_by => Some(value),
            Some(_) => self.evaluate(right),
            None => {
                let if_right_is_skipped = self.state.clone();
                self.evaluate(right);
                self.merge(if_right_is_skipped);
                None
            }
        }
    }

    /// Runs the body of a called routine, in which only `parameters` are known at first.
    fn run_call(&mut self, callee: Callee, parameters: BTreeMap<LocalId, Word>, span: Span) {
        let caller = self.call_stack[self.call_stack.len() - 1];
        let Some(target) = call_target(self.model, self.entity, caller, callee) else { return };
        let Some(state) = &mut self.state else { return };
        if self.call_stack.len() > limits::CHAIN_DEPTH {
            return;
        }
        let caller_locals = mem::replace(&mut state.known_locals, parameters);
        let caller_jumps = mem::take(&mut self.jumps);
        let outer_call = self.outermost_call;
        self.outermost_call = Some(self.span_in_list(span));

        self.call_stack.push(target);
        self.run_block(&self.model[target].body.statements);
        self.call_stack.pop();

        self.outermost_call = outer_call;
        let callee_jumps = mem::replace(&mut self.jumps, caller_jumps);
        self.merge(callee_jumps.returns);
        if let Some(state) = &mut self.state {
            state.known_locals = caller_locals;
        }
    }
}

/// Maps each argument whose value is known to the callee's local for that parameter.
fn known_parameters(arguments: &Arguments, values: &[Option<Word>]) -> BTreeMap<LocalId, Word> {
    let mut parameters = BTreeMap::new();
    for (&(index, _), &value) in arguments.iter().zip(values) {
        if let Some(value) = value {
            parameters.insert(LocalId(index), value);
        }
    }
    parameters
}

/// Folds a one-word expression, given the values of its operands where they are known.
fn known_value(state: &State, expr: &Expr, operands: &[Option<Word>]) -> Option<Word> {
    if expr.ty.word_count() != 1 {
        return None;
    }
    match (&expr.kind, operands) {
        (ExprKind::Constant(scalars), _) => scalars[0].to_word(),
        (ExprKind::Local(local), _) => state.known_locals.get(local).copied(),
        (ExprKind::Unary(op, _), &[operand]) => op.apply(operand?).ok(),
        (ExprKind::Binary { op, swapped: false, .. }, &[a, b])
        | (ExprKind::Binary { op, swapped: true, .. }, &[b, a]) => apply_if_known(*op, a, b),
        (ExprKind::Index(parts), &[_, index]) => {
            let [array, _] = &**parts;
            array.constant()?.get(index? as usize)?.to_word()
        }
        // The builtin `frame` is known when the list can be on only one frame.
        (ExprKind::Builtin(builtin, _), _) if builtin.name == "frame" => {
            state.stamps.last.filter(|&last| last == state.stamps.first)
        }
        _ => None,
    }
}

fn apply_if_known(op: BinaryOp, a: Option<Word>, b: Option<Word>) -> Option<Word> {
    op.apply(a?, b?).ok()
}
