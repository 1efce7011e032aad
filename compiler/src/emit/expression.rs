//! Values as instructions.

use passframe_runtime::builtins::BuiltinClass;
use passframe_runtime::bytecode::{self, Argument, BinaryOp, Instruction, Operand, Place, UnaryOp};

use super::places::words_at;
use super::routine::{Label, Writer};
use crate::model::tree::{Arguments, Callee, Expr, ExprKind};

/// Whether working it out can change a variable or a flag.
pub(super) fn has_effects(value: &Expr) -> bool {
    match value.kind {
        ExprKind::Call(..) => true,
        ExprKind::Builtin(builtin, _) if builtin.class != BuiltinClass::Query => true,
        _ => value.operands().into_iter().any(has_effects),
    }
}

impl Writer<'_, '_> {
    /// Where each word of a value is, once it has been worked out.
    pub(super) fn operands(&mut self, value: &Expr) -> Vec<Operand> {
        let words = value.ty.word_count();
        match &value.kind {
            ExprKind::Constant(words) => {
                let constants = words.iter().map(|word| self.tables.constant(word, &value.ty));
                constants.map(Operand::Constant).collect()
            }
            ExprKind::Aggregate(parts) => self.in_turn(parts).concat(),
            ExprKind::Repeated(item) => {
                self.operands(item).into_iter().cycle().take(words).collect()
            }
            ExprKind::Local(_)
            | ExprKind::Field(_)
            | ExprKind::ForeignField(..)
            | ExprKind::Projection(..)
            | ExprKind::Index(_) => {
                let location = self.locate(value);
                words_at(self.load(location, words), words)
            }
            _ => {
                let place = self.temporary(words);
                self.briefly(|writer| writer.accumulate(value, place));
                words_at(place, words)
            }
        }
    }

    pub(super) fn operand(&mut self, value: &Expr) -> Operand {
        self.operands(value)[0]
    }

    /// Works values out from left to right. One that a later call could change is copied first.
    pub(super) fn in_turn<'e>(
        &mut self,
        values: impl IntoIterator<Item = &'e Expr>,
    ) -> Vec<Vec<Operand>> {
        let values: Vec<_> = values.into_iter().collect();
        let last_effect = values.iter().rposition(|value| has_effects(value));
        let each = values.iter().enumerate().map(|(index, value)| {
            let operands = self.operands(value);
            let exposed =
                operands.iter().any(|operand| matches!(operand, Operand::At(Place::Field(..))));
            if exposed && Some(index) < last_effect { self.copied(operands) } else { operands }
        });
        each.collect()
    }

    pub(super) fn copied(&mut self, from: Vec<Operand>) -> Vec<Operand> {
        let (words, to) = (from.len(), self.temporary(from.len()));
        self.push(Instruction::Move { to, from });
        words_at(to, words)
    }

    /// In the order of the parameters.
    pub(super) fn arguments(&mut self, arguments: &Arguments) -> Vec<Operand> {
        let values = self.in_turn(arguments.iter().map(|argument| &argument.1));
        let mut placed: Vec<_> = arguments.iter().map(|argument| argument.0).zip(values).collect();
        placed.sort_by_key(|argument| argument.0);
        placed.into_iter().flat_map(|argument| argument.1).collect()
    }

    /// Puts a value in a place that the value may itself read.
    pub(super) fn store(&mut self, value: &Expr, to: Place) {
        use ExprKind::*;
        self.briefly(|writer| match value.kind {
            // One instruction reads all that it needs before it writes.
            Call(..) | Builtin(..) | Narrow(..) | AllTrue(_) => writer.compute(value, to),
            Unary(..) | Binary { .. } if value.ty.word_count() == 1 => writer.compute(value, to),
            _ => {
                let from = writer.operands(value);
                writer.copy(from, to);
            }
        });
    }

    pub(super) fn copy(&mut self, mut from: Vec<Operand>, to: Place) {
        let targets = words_at(to, from.len());
        if from.iter().enumerate().any(|(index, word)| targets[..index].contains(word)) {
            from = self.copied(from);
        }
        self.push(Instruction::Move { to, from });
    }

    /// Works a value out in a temporary that nothing else reads. A chain of steps on one word all
    /// happens there, which saves registers and lets the linker merge the steps.
    fn accumulate(&mut self, value: &Expr, to: Place) {
        let is_step = |value: &Expr| {
            value.ty.word_count() == 1
                && matches!(value.kind, ExprKind::Unary(..) | ExprKind::Binary { .. })
        };
        let inputs = value.operands();
        let inner = inputs.iter().position(|input| is_step(input));
        let Some(inner) = inner.filter(|_| is_step(value) && !has_effects(value)) else {
            return self.compute(value, to);
        };
        let mut words = Vec::new();
        for (index, input) in inputs.into_iter().enumerate() {
            if index == inner {
                self.accumulate(input, to);
            }
            words.push(if index == inner { Operand::At(to) } else { self.operand(input) });
        }
        self.push(match value.kind {
            ExprKind::Binary { op, swapped, .. } => Instruction::Binary {
                op,
                to,
                a: words[usize::from(swapped)],
                b: words[usize::from(!swapped)],
            },
            ExprKind::Unary(op, _) => Instruction::Unary { op, to, a: words[0] },
            _ => unreachable!("a step is unary or binary"),
        });
    }

    /// For a value that takes instructions of its own.
    fn compute(&mut self, value: &Expr, to: Place) {
        match &value.kind {
            ExprKind::Unary(op, of) => {
                for (word, a) in (0..).zip(self.operands(of)) {
                    self.push(Instruction::Unary { op: *op, to: to.offset_by(word), a });
                }
            }
            ExprKind::Binary { op, swapped, operands } => {
                let mut sides = self.in_turn(&**operands);
                sides.rotate_left(usize::from(*swapped));
                self.word_by_word(*op, &sides[0], &sides[1], to);
            }
            ExprKind::AllTrue(pair) => {
                let pair = self.operands(pair);
                self.push(Instruction::Binary { op: BinaryOp::And, to, a: pair[0], b: pair[1] });
            }
            ExprKind::ShortCircuit { decided_by, operands } => {
                let end = self.label();
                self.store(&operands[0], to);
                self.jump_if(Operand::At(to), *decided_by, end);
                self.store(&operands[1], to);
                self.mark(end);
            }
            ExprKind::Narrow(handle, kind) => {
                let (handle, kind) = (
                    self.operand(handle),
                    kind.map(|kind| self.tables.top_level(&self.model[kind].name)),
                );
                self.push(Instruction::Narrow { to, handle, kind });
            }
            _ => self.call(value, Some(to)),
        }
    }

    pub(super) fn word_by_word(&mut self, op: BinaryOp, a: &[Operand], b: &[Operand], to: Place) {
        let pairs = a.iter().cycle().zip(b.iter().cycle()).take(a.len().max(b.len()));
        for (word, (&a, &b)) in (0..).zip(pairs) {
            self.push(Instruction::Binary { op, to: to.offset_by(word), a, b });
        }
    }

    /// Calls a function or a builtin. With no place for it, the result is dropped.
    pub(super) fn call(&mut self, call: &Expr, result: Option<Place>) {
        match &call.kind {
            ExprKind::Call(callee, arguments) => {
                let callee = match *callee {
                    Callee::Function(id) => bytecode::Callee::Function(self.tables.function(id)),
                    Callee::Super => bytecode::Callee::Super,
                };
                let (arguments, words) =
                    (self.arguments(arguments), result.map_or(0, |_| call.ty.word_count() as u16));
                let result = result.unwrap_or(Place::Register(0));
                self.event(Instruction::Call { callee, arguments, result, words }, call.span);
            }
            ExprKind::Builtin(builtin, given) => {
                let values = self.in_turn(given.iter().map(|argument| &argument.1));
                let arguments =
                    given.iter().zip(values).map(|((parameter, written), value)| Argument {
                        name: self.tables.name(parameter.name),
                        ty: written.ty.runtime_type(),
                        value,
                    });
                let (arguments, name) = (arguments.collect(), self.tables.name(builtin.name));
                self.push(Instruction::Builtin { name, arguments, result });
                if builtin.class != BuiltinClass::Query {
                    self.stamp_last(call.span);
                }
            }
            _ => unreachable!("only calls are made for their effects"),
        }
    }

    /// Jumps if a condition `is` so.
    pub(super) fn branch(&mut self, condition: &Expr, is: bool, target: Label) {
        match (&condition.kind, condition.constant_bool()) {
            (_, Some(always)) if always == is => self.jump(target),
            (_, Some(_)) => {}
            (ExprKind::Unary(UnaryOp::Not, opposite), _) => self.branch(opposite, !is, target),
            (ExprKind::ShortCircuit { decided_by, operands }, _) => {
                let end = self.label();
                self.branch(
                    &operands[0],
                    *decided_by,
                    if *decided_by == is { target } else { end },
                );
                self.branch(&operands[1], is, target);
                self.mark(end);
            }
            _ => self.briefly(|writer| {
                let test = writer.operand(condition);
                writer.jump_if(test, is, target);
            }),
        }
    }
}
