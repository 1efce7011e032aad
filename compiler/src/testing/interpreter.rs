//! The tree-walking interpreter for a test's statements and expressions. Values are 32-bit words,
//! and the arithmetic on them is the runtime's own.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use passframe_runtime::bytecode::{BinaryOp, Word};

use super::TestHost;
use super::playback::Playback;
use super::values::{NONE_WORD, linked_kind};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::tree::{
    Arguments, Block, Branch, Callee, Expr, ExprKind, LocalId, Statement, StatementKind,
};
use crate::model::{Entity, Field, Function, Id, Model, Routine};
use crate::source::Span;

/// A value of any type, as the words that store it.
pub(super) type Words = Vec<Word>;

/// The result of running a statement or evaluating an expression.
pub(super) type Eval<T = ()> = Result<T, Unwind>;

/// The reason that a block is left early.
pub(super) enum Unwind {
    Break,
    Continue,
    Return(Words),
    Fail(Box<Diagnostic>),
}

impl From<Diagnostic> for Unwind {
    fn from(failure: Diagnostic) -> Unwind {
        Unwind::Fail(Box::new(failure))
    }
}

/// The state of one running test.
pub(super) struct Interpreter<'m> {
    pub(super) model: &'m Model,
    pub(super) playback: Playback,
    /// What the program that runs the tests adds to them, such as the search for loops.
    pub(super) host: Option<&'m dyn TestHost>,
    /// The number of `place` calls so far, which is also the port (player index) of the last
    /// fighter handed out.
    pub(super) place_calls: usize,
    /// The program's symbol table, followed by the names that only the test uses.
    pub(super) symbols: Vec<String>,
    /// The latest value of each expression, by the expression's address, for a failure to show.
    pub(super) last_values: BTreeMap<*const Expr, Words>,
    /// What remains of [`limits::TEST_STEPS`].
    steps_left: u32,
    /// The locals of the routine that is running, indexed by [`LocalId`].
    locals: Vec<Words>,
}

/// The location of a variable, or of a part of one.
struct Place {
    storage: Storage,
    /// The indexes of the place's words in that storage.
    range: Range<usize>,
}

enum Storage {
    Local(LocalId),
    /// The memory of the entity that has this handle.
    Entity(Word),
}

impl<'m> Interpreter<'m> {
    pub(super) fn new(
        model: &'m Model,
        playback: Playback,
        host: Option<&'m dyn TestHost>,
    ) -> Interpreter<'m> {
        Interpreter {
            model,
            host,
            place_calls: 0,
            symbols: playback.sandbox.program().symbols().to_vec(),
            playback,
            last_values: BTreeMap::new(),
            steps_left: limits::TEST_STEPS,
            locals: Vec::new(),
        }
    }

    pub(super) fn run_test(&mut self, test: &Routine) -> Eval {
        // The sandbox has already played the tick on which the fighters enter their first actions.
        self.playback.observe_tick(test.name.span)?;
        self.run_routine(test, Vec::new())?;
        Ok(())
    }

    /// Runs a routine with `arguments` as its first locals, and returns its result.
    fn run_routine(&mut self, routine: &Routine, arguments: Vec<Words>) -> Eval<Words> {
        let caller_locals = std::mem::replace(&mut self.locals, arguments);
        self.locals.resize(routine.body.locals.len(), Words::new());
        let outcome = self.run_block(&routine.body.statements);
        self.locals = caller_locals;
        match outcome {
            Ok(()) => Ok(Words::new()),
            Err(Unwind::Return(value)) => Ok(value),
            Err(unwind) => Err(unwind),
        }
    }

    /// Counts one step toward the limit, which keeps a test with an endless loop from hanging.
    fn spend_step(&mut self, span: Span) -> Eval {
        if self.steps_left == 0 {
            let failure = test_failure(span, "this test runs for too long");
            let hint = "look for a loop that has no way out, or split a long test into several";
            return Err(failure.hint(hint).into());
        }
        self.steps_left -= 1;
        Ok(())
    }

    fn run_block(&mut self, block: &Block) -> Eval {
        for statement in block {
            self.run_statement(statement)?;
        }
        Ok(())
    }

    fn run_statement(&mut self, statement: &Statement) -> Eval {
        use StatementKind::*;
        let span = statement.span;
        match &statement.kind {
            Let(local, value) => {
                let words = self.eval(value)?;
                self.set_local(*local, words);
            }
            Assign { target, op, value } => self.run_assignment(target, *op, value, span)?,
            Call(call) => {
                self.eval(call)?;
            }
            If { branches, else_block } => self.run_if(branches, else_block)?,
            For { counter, from, to, body } => {
                let start = self.eval_int(from)?;
                let end = self.eval_int(to)?;
                for number in start..end {
                    self.set_local(*counter, vec![number.cast_unsigned()]);
                    if self.run_iteration(body, span)?.is_break() {
                        break;
                    }
                }
            }
            While(condition, body) => self.run_while(condition.as_ref(), body, span)?,
            Break => return Err(Unwind::Break),
            Continue => return Err(Unwind::Continue),
            Return(Some(value)) => return Err(Unwind::Return(self.eval(value)?)),
            Return(None) => return Err(Unwind::Return(Words::new())),
            Wait(ticks) => {
                for _ in 0..self.eval_int(ticks)? {
                    self.playback.play_tick(span)?;
                }
            }
            At(tick) => {
                let current_tick = self.playback.ticks.cast_signed();
                for _ in current_tick..self.eval_int(tick)? {
                    self.playback.play_tick(span)?;
                }
            }
            Broken | Hold(..) | Play(..) | Pass(_) | Goto(..) => {
                unreachable!("the checker refuses it in a test")
            }
        }
        Ok(())
    }

    /// Runs `target = value` or, with an operator, a compound assignment such as `+=`.
    fn run_assignment(
        &mut self,
        target: &Expr,
        op: Option<BinaryOp>,
        value: &Expr,
        span: Span,
    ) -> Eval {
        let mut words = self.eval(value)?;
        let place = self.eval_place(target)?;
        let stored = self.words_mut(place, span)?;
        if let Some(op) = op {
            words = apply_binary(op, stored, &words, span)?;
        }
        stored.copy_from_slice(&words);
        Ok(())
    }

    fn run_if(&mut self, branches: &[Branch], else_block: &Block) -> Eval {
        for Branch { binding, condition, body } in branches {
            // The condition of an `if let` is a handle, which counts as true unless it is `none`.
            let word = self.eval_word(condition)?;
            if word != 0 {
                if let Some(local) = *binding {
                    self.set_local(local, vec![word]);
                }
                return self.run_block(body);
            }
        }
        self.run_block(else_block)
    }

    /// Runs a `while` or, with no condition, a `loop`.
    fn run_while(&mut self, condition: Option<&Expr>, body: &Block, span: Span) -> Eval {
        loop {
            if let Some(condition) = condition
                && !self.eval_bool(condition)?
            {
                return Ok(());
            }
            if self.run_iteration(body, span)?.is_break() {
                return Ok(());
            }
        }
    }

    /// Runs a loop's body once, and says whether the loop goes on.
    fn run_iteration(&mut self, body: &Block, span: Span) -> Eval<ControlFlow<()>> {
        self.spend_step(span)?;
        match self.run_block(body) {
            Ok(()) | Err(Unwind::Continue) => Ok(ControlFlow::Continue(())),
            Err(Unwind::Break) => Ok(ControlFlow::Break(())),
            Err(unwind) => Err(unwind),
        }
    }

    fn set_local(&mut self, LocalId(index): LocalId, words: Words) {
        self.locals[index] = words;
    }

    /// Borrows the words at a place. The test fails at `span` if their entity is gone.
    fn words_mut(&mut self, place: Place, span: Span) -> Eval<&mut [Word]> {
        let storage = match place.storage {
            Storage::Local(LocalId(index)) => self.locals[index].as_mut_slice(),
            Storage::Entity(handle) => {
                self.playback.sandbox.memory_mut(handle).ok_or_else(|| missing_entity(span))?
            }
        };
        Ok(&mut storage[place.range])
    }

    /// Locates the variable, or the part of one, that an expression names.
    fn eval_place(&mut self, target: &Expr) -> Eval<Place> {
        Ok(match &target.kind {
            ExprKind::Local(local) => {
                Place { storage: Storage::Local(*local), range: 0..target.ty.word_count() }
            }
            ExprKind::Field(field) => self.field_place(self.playback.tested_fighter(), *field),
            ExprKind::ForeignField(handle, field) => {
                let handle = self.eval_word(handle)?;
                self.field_place(handle, *field)
            }
            _ => {
                // Any other target is a part of a `vec` or an array, which is its first operand.
                let Place { storage, range } = self.eval_place(target.operands()[0])?;
                Place { storage, range: self.element_range(target, range)? }
            }
        })
    }

    fn field_place(&self, handle: Word, field: Id<Field>) -> Place {
        let Field { name, owner, .. } = &self.model[field];
        let program = self.playback.sandbox.program();
        let kind = owner.entity.map(|entity| linked_kind(self.model, program, entity));
        let (_, range) =
            program.find_variable(kind, name).expect("the program was linked from this model");
        Place { storage: Storage::Entity(handle), range }
    }

    /// Narrows the word range of an array or a `vec` to the part that a projection or an index
    /// selects.
    fn element_range(&mut self, element: &Expr, container: Range<usize>) -> Eval<Range<usize>> {
        let word_count = element.ty.word_count();
        let out_of_bounds = || test_failure(element.span, "the index is outside the array");
        let offset = match &element.kind {
            ExprKind::Projection(_, offset) => *offset,
            _ => {
                let index = self.eval_int(element.operands()[1])?;
                let index = usize::try_from(index).map_err(|_| out_of_bounds())?;
                index.saturating_mul(word_count)
            }
        };
        if offset >= container.len() {
            return Err(out_of_bounds().into());
        }
        let start = container.start + offset;
        Ok(start..start + word_count)
    }

    /// Evaluates an expression whose type takes one word.
    pub(super) fn eval_word(&mut self, expr: &Expr) -> Eval<Word> {
        Ok(self.eval(expr)?[0])
    }

    pub(super) fn eval_bool(&mut self, expr: &Expr) -> Eval<bool> {
        Ok(self.eval_word(expr)? != 0)
    }

    fn eval_int(&mut self, expr: &Expr) -> Eval<i32> {
        self.eval_word(expr).map(Word::cast_signed)
    }

    /// Evaluates an expression, and remembers its value in `last_values`.
    pub(super) fn eval(&mut self, expr: &Expr) -> Eval<Words> {
        use ExprKind::*;
        let span = expr.span;
        self.spend_step(span)?;
        let words = match &expr.kind {
            Constant(scalars) => scalars.iter().map(|scalar| self.encode_scalar(scalar)).collect(),
            Local(_) | Field(_) | ForeignField(..) => {
                let place = self.eval_place(expr)?;
                self.words_mut(place, span)?.to_vec()
            }
            Projection(..) | Index(_) => {
                let container = self.eval(expr.operands()[0])?;
                let range = self.element_range(expr, 0..container.len())?;
                container[range].to_vec()
            }
            Aggregate(parts) => {
                let mut words = Words::new();
                for part in parts {
                    words.extend(self.eval(part)?);
                }
                words
            }
            ArrayRepeat(item) => {
                self.eval(item)?.repeat(expr.ty.word_count() / item.ty.word_count())
            }
            Unary(op, operand) => {
                let mut words = self.eval(operand)?;
                for word in &mut words {
                    *word = op.apply(*word).map_err(|error| test_failure(span, error))?;
                }
                words
            }
            Binary { op, swapped, operands } => {
                let mut left = self.eval(&operands[0])?;
                let mut right = self.eval(&operands[1])?;
                if *swapped {
                    std::mem::swap(&mut left, &mut right);
                }
                apply_binary(*op, &left, &right, span)?
            }
            AllTrue(operand) => {
                let all_true = self.eval(operand)?.iter().all(|&word| word != 0);
                vec![all_true.into()]
            }
            ShortCircuit { decided_by, operands } => {
                let left = self.eval_word(&operands[0])?;
                if (left != 0) == *decided_by { vec![left] } else { self.eval(&operands[1])? }
            }
            Narrow(handle, entity) => {
                let handle = self.eval_word(handle)?;
                vec![if self.is_live_instance(handle, *entity) { handle } else { NONE_WORD }]
            }
            Call(Callee::Function(function), arguments) => {
                self.call_function(*function, arguments, span)?
            }
            Builtin(builtin, arguments) => self.call_builtin(builtin, arguments, expr)?,
            Broken | Call(Callee::Super, _) => unreachable!("the checker refuses it in a test"),
        };
        self.last_values.insert(expr, words.clone());
        Ok(words)
    }

    /// Whether a handle's entity is alive and, if `expected` is given, is of that kind or an heir.
    fn is_live_instance(&self, handle: Word, expected: Option<Id<Entity>>) -> bool {
        let Some(entity) = self.playback.sandbox.entity(handle) else { return false };
        let Some(expected) = expected else { return true };
        let program = self.playback.sandbox.program();
        program.is_a(entity.kind(), linked_kind(self.model, program, expected))
    }

    /// Calls a function. A failure inside it gains a label at `span`, which makes a backtrace.
    fn call_function(
        &mut self,
        function: Id<Function>,
        arguments: &Arguments,
        span: Span,
    ) -> Eval<Words> {
        let mut values = vec![Words::new(); arguments.len()];
        for (parameter_index, argument) in arguments {
            values[*parameter_index] = self.eval(argument)?;
        }
        let routine = &self.model[self.model[function].routine];
        match self.run_routine(routine, values) {
            Err(Unwind::Fail(failure)) => Err(failure.secondary_label(span, "in this call").into()),
            outcome => outcome,
        }
    }
}

pub(super) fn test_failure(span: Span, message: impl ToString) -> Diagnostic {
    Diagnostic::new(Code::TestFailed, span, message.to_string())
}

/// Makes the failure for the use of a handle that has no entity.
pub(super) fn missing_entity(span: Span) -> Diagnostic {
    test_failure(span, "the handle is `none`").label("its entity is gone, or never came")
}

/// Applies an operator word by word. A side with one word is paired with each word of the other.
fn apply_binary(op: BinaryOp, left: &[Word], right: &[Word], span: Span) -> Eval<Words> {
    let word_count = left.len().max(right.len());
    let mut words = Words::new();
    for (&left, &right) in left.iter().cycle().zip(right.iter().cycle()).take(word_count) {
        words.push(op.apply(left, right).map_err(|error| test_failure(span, error))?);
    }
    Ok(words)
}
