//! A test's statements and expressions. Values are words, with the runtime's own arithmetic.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, vec2};
use passframe_runtime::Program;
use passframe_runtime::bytecode::{BinaryOp, Word};
use passframe_runtime::sandbox::{BLAST_ZONE, Sandbox, SandboxState};

use super::timeline::Timeline;
use super::values::{Words, kind_of};
use super::verbs::Round;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::model::tree::*;
use crate::model::{Field, Id, Model, Routine, Scalar};
use crate::source::Span;

pub(super) struct Run<'m> {
    pub(super) model: &'m Model,
    pub(super) rehearsal: Sandbox,
    pub(super) round: Round,
    pub(super) timeline: Timeline,
    pub(super) start: SandboxState,
    /// The handle of each fighter, in order of port, and how many `place` has given out.
    pub(super) fighters: Vec<Word>,
    pub(super) placed: usize,
    /// The program's names, and then those that only the test has.
    pub(super) names: Vec<String>,
    /// The latest value of each expression, by its address.
    pub(super) seen: BTreeMap<*const Expr, Words>,
    pub(super) logs: Vec<String>,
    pub(super) ticks_left: u32,
    steps_left: u32,
    locals: Vec<Words>,
}

/// Why a block was left early.
pub(super) enum Stop {
    Break,
    Continue,
    Return(Words),
    Fail(Box<Diagnostic>),
}

pub(super) type Walked<T = ()> = Result<T, Stop>;

impl From<Diagnostic> for Stop {
    fn from(failure: Diagnostic) -> Stop {
        Stop::Fail(Box::new(failure))
    }
}

pub(super) fn failure(span: Span, message: impl ToString) -> Diagnostic {
    Diagnostic::new(Code::TestFailed, span, message.to_string())
}

/// What holds a variable.
enum Home {
    Local(LocalId),
    Entity(Word),
}

impl<'m> Run<'m> {
    pub(super) fn new(model: &'m Model, program: &Arc<Program>, test: &Routine) -> Run<'m> {
        let placing = |statement: &Statement| {
            let (StatementKind::Let(_, call) | StatementKind::Call(call)) = &statement.kind else {
                return None;
            };
            let ExprKind::Builtin(builtin, arguments) = &call.kind else { return None };
            let given = |name| arguments.iter().find(|given| given.0.name == name)?.1.constant();
            let Some(&[Scalar::EntityKind(entity)]) =
                given("kind").filter(|_| builtin.name == "place")
            else {
                return None;
            };
            let at = match given("at") {
                Some(&[Scalar::Float(x), Scalar::Float(y)]) => vec2(x, y),
                _ => Vec2::from(builtin.parameters[1].default?.to_words().map(f32::from_bits)),
            };
            Some((entity, at))
        };
        let tested = test.owner.entity.map(|entity| (entity, Vec2::ZERO));
        let cast = tested.into_iter().chain(test.body.statements.iter().map_while(placing));
        let cast: Vec<_> = cast.map(|(entity, at)| (kind_of(model, program, entity), at)).collect();
        let rehearsal =
            Sandbox::new(program.clone(), &cast, BLAST_ZONE).expect("a test has a few fighters");

        let lets = test.body.statements.iter().map(|statement| match &statement.kind {
            StatementKind::Let(..) => model
                .sources
                .text(statement.span)
                .split(['=', ':'])
                .next()?
                .split_whitespace()
                .nth(1),
            _ => None,
        });
        let titles = [None]
            .into_iter()
            .chain(lets)
            .zip(&cast)
            .map(|(name, fighter)| name.unwrap_or(program.kind_name(fighter.0)).to_owned());
        Run {
            model,
            round: Round::new(cast.len()),
            timeline: Timeline::new(titles.collect()),
            start: rehearsal.state.clone(),
            fighters: (0..cast.len()).map(|port| rehearsal.fighter(port).handle().word()).collect(),
            placed: 0,
            names: program.symbols().to_vec(),
            seen: BTreeMap::new(),
            logs: Vec::new(),
            ticks_left: limits::TEST_TICKS,
            steps_left: limits::TEST_STEPS,
            locals: Vec::new(),
            rehearsal,
        }
    }

    pub(super) fn test(&mut self, test: &Routine) -> Walked {
        self.take_in_tick(test.name.span)?;
        self.routine(test, Vec::new()).map(drop)
    }

    fn routine(&mut self, routine: &Routine, mut locals: Vec<Words>) -> Walked<Words> {
        locals.resize(routine.body.locals.len(), Words::new());
        let outer = std::mem::replace(&mut self.locals, locals);
        let ended = self.block(&routine.body.statements);
        self.locals = outer;
        match ended {
            Err(Stop::Return(value)) => Ok(value),
            other => other.map(|()| Words::new()),
        }
    }

    fn spend(&mut self, span: Span) -> Walked {
        let endless =
            || failure(span, "this test never ends").hint("look for a loop that has no way out");
        self.steps_left = self.steps_left.checked_sub(1).ok_or_else(endless)?;
        Ok(())
    }

    fn block(&mut self, block: &Block) -> Walked {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    /// One time round a loop, and whether there may be another.
    fn lap(&mut self, body: &Block, span: Span) -> Walked<bool> {
        self.spend(span)?;
        match self.block(body) {
            Err(Stop::Break) => Ok(false),
            Ok(()) | Err(Stop::Continue) => Ok(true),
            Err(other) => Err(other),
        }
    }

    fn statement(&mut self, &Statement { ref kind, span }: &Statement) -> Walked {
        use StatementKind::*;
        match kind {
            Let(local, value) => self.locals[local.0] = self.value(value)?,
            Assign { target, op, value } => {
                let (mut value, (home, place)) = (self.value(value)?, self.place(target)?);
                if let Some(op) = op {
                    value =
                        word_by_word(*op, &self.words(&home, span)?[place.clone()], &value, span)?;
                }
                self.words(&home, span)?[place].copy_from_slice(&value);
            }
            Call(value) => _ = self.value(value)?,
            If { branches, else_block: otherwise } => {
                for Branch { binding: binds, condition, body } in branches {
                    let value = self.word(condition)?;
                    if value != 0 {
                        binds.iter().for_each(|local| self.locals[local.0] = vec![value]);
                        return self.block(body);
                    }
                }
                self.block(otherwise)?;
            }
            For { counter, from, to, body } => {
                for number in self.int(from)?..self.int(to)? {
                    self.locals[counter.0] = vec![number.cast_unsigned()];
                    if !self.lap(body, span)? {
                        break;
                    }
                }
            }
            While(condition, body) => {
                while condition.as_ref().map_or(Ok(1), |condition| self.word(condition))? != 0
                    && self.lap(body, span)?
                {}
            }
            Break => return Err(Stop::Break),
            Continue => return Err(Stop::Continue),
            Return(value) => {
                return Err(Stop::Return(
                    value.as_ref().map_or(Ok(Words::new()), |value| self.value(value))?,
                ));
            }
            Wait(ticks) => (0..self.int(ticks)?).try_for_each(|_| self.tick(span))?,
            At(tick) => (self.round.ticks.cast_signed()..self.int(tick)?)
                .try_for_each(|_| self.tick(span))?,
            Broken | Hold(..) | Play(..) | Pass(_) | Goto(..) => {
                unreachable!("the checker refuses it in a test")
            }
        }
        Ok(())
    }

    fn words(&mut self, home: &Home, span: Span) -> Walked<&mut [Word]> {
        match *home {
            Home::Local(local) => Ok(&mut self.locals[local.0]),
            Home::Entity(handle) => {
                Ok(self.rehearsal.memory_mut(handle).ok_or_else(|| nobody(span))?)
            }
        }
    }

    fn field(&self, id: Id<Field>) -> Range<usize> {
        let (Field { name, owner, .. }, program) = (&self.model[id], self.rehearsal.program());
        let kind = owner.entity.map(|entity| kind_of(self.model, program, entity));
        program.find_variable(kind, name).expect("the program was linked from this model").1
    }

    /// Where in a whole a part or an item of it lies.
    fn within(&mut self, part: &Expr, whole: Range<usize>) -> Walked<Range<usize>> {
        let (words, outside) =
            (part.ty.word_count(), || failure(part.span, "the index is outside the array"));
        let offset = match &part.kind {
            ExprKind::Projection(_, offset) => *offset,
            _ => usize::try_from(self.int(part.operands()[1])?)
                .map_err(|_| outside())?
                .saturating_mul(words),
        };
        if offset >= whole.len() {
            Err(outside().into())
        } else {
            Ok(whole.start + offset..whole.start + offset + words)
        }
    }

    fn place(&mut self, target: &Expr) -> Walked<(Home, Range<usize>)> {
        Ok(match &target.kind {
            ExprKind::Local(local) => (Home::Local(*local), 0..target.ty.word_count()),
            ExprKind::Field(field) => (Home::Entity(self.fighters[0]), self.field(*field)),
            ExprKind::ForeignField(handle, field) => {
                (Home::Entity(self.word(handle)?), self.field(*field))
            }
            _ => {
                let (home, whole) = self.place(target.operands()[0])?;
                (home, self.within(target, whole)?)
            }
        })
    }

    pub(super) fn word(&mut self, value: &Expr) -> Walked<Word> {
        Ok(self.value(value)?[0])
    }

    fn int(&mut self, value: &Expr) -> Walked<i32> {
        self.word(value).map(Word::cast_signed)
    }

    pub(super) fn value(&mut self, value: &Expr) -> Walked<Words> {
        use ExprKind::*;
        let span = value.span;
        self.spend(span)?;
        let words = match &value.kind {
            Constant(scalars) => scalars.iter().map(|scalar| self.constant(scalar)).collect(),
            Local(_) | Field(_) | ForeignField(..) => {
                let (home, place) = self.place(value)?;
                self.words(&home, span)?[place].to_vec()
            }
            Projection(..) | Index(_) => {
                let whole = self.value(value.operands()[0])?;
                whole[self.within(value, 0..whole.len())?].to_vec()
            }
            Aggregate(parts) => {
                parts.iter().map(|part| self.value(part)).collect::<Walked<Vec<_>>>()?.concat()
            }
            Repeated(item) => {
                self.value(item)?.repeat(value.ty.word_count() / item.ty.word_count())
            }
            Unary(op, of) => {
                let each = self.value(of)?.into_iter().map(|word| op.apply(word));
                each.collect::<Result<_, _>>().map_err(|error| failure(span, error))?
            }
            Binary { op, swapped, operands } => {
                let mut sides = [self.value(&operands[0])?, self.value(&operands[1])?];
                sides.rotate_left(usize::from(*swapped));
                word_by_word(*op, &sides[0], &sides[1], span)?
            }
            AllTrue(pair) => vec![self.value(pair)?.iter().all(|&word| word != 0).into()],
            ShortCircuit { decided_by, operands } => match self.word(&operands[0])? {
                first if (first != 0) == *decided_by => vec![first],
                _ => self.value(&operands[1])?,
            },
            Narrow(handle, kind) => {
                let (handle, program) = (self.word(handle)?, self.rehearsal.program());
                let fits = |found| {
                    kind.is_none_or(|kind| program.is_a(found, kind_of(self.model, program, kind)))
                };
                vec![if self.rehearsal.entity(handle).is_some_and(|entity| fits(entity.kind())) {
                    handle
                } else {
                    0
                }]
            }
            Call(Callee::Function(function), arguments) => {
                let mut locals = vec![Words::new(); arguments.len()];
                for (place, argument) in arguments {
                    locals[*place] = self.value(argument)?;
                }
                let called = self.routine(&self.model[self.model[*function].routine], locals);
                called.map_err(|stop| match stop {
                    Stop::Fail(failure) => failure.secondary_label(span, "in this call").into(),
                    other => other,
                })?
            }
            Builtin(builtin, arguments) => self.builtin(builtin, arguments, value)?,
            Broken | Call(Callee::Super, _) => unreachable!("the checker refuses it in a test"),
        };
        self.seen.insert(value, words.clone());
        Ok(words)
    }
}

pub(super) fn nobody(span: Span) -> Diagnostic {
    failure(span, "the handle is `none`").label("its entity is gone, or never came")
}

/// A single word goes with each of the other side's.
fn word_by_word(op: BinaryOp, a: &[Word], b: &[Word], span: Span) -> Walked<Words> {
    let pairs = a.iter().cycle().zip(b.iter().cycle()).take(a.len().max(b.len()));
    Ok(pairs
        .map(|(&a, &b)| op.apply(a, b))
        .collect::<Result<_, _>>()
        .map_err(|error| failure(span, error))?)
}
