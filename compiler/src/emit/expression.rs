//! Lowers expressions to instructions.
//!
//! A value is a list of operands, one for each 32-bit word. An operand can name a variable
//! directly, so a value is copied to a temporary only where a later write could change it before it
//! is used.

use passframe_runtime::builtins::{Builtin, BuiltinClass, Parameter};
use passframe_runtime::bytecode::{self, Argument, BinaryOp, Instruction, Operand, Place, UnaryOp};

use super::places::operands_at;
use super::writer::{Label, Writer};
use crate::model::tree::{Arguments, Callee, Expr, ExprKind};
use crate::source::Span;

/// Returns whether evaluating an expression can change a variable or a flag.
pub(super) fn has_side_effects(expr: &Expr) -> bool {
    match expr.kind {
        ExprKind::Call(..) => true,
        ExprKind::Builtin(builtin, _) if builtin.class != BuiltinClass::Query => true,
        _ => expr.operands().into_iter().any(has_side_effects),
    }
}

/// Returns whether an expression is a unary or binary operation whose result is one word.
fn is_scalar_operation(expr: &Expr) -> bool {
    expr.ty.word_count() == 1 && matches!(expr.kind, ExprKind::Unary(..) | ExprKind::Binary { .. })
}

impl Writer<'_, '_> {
    /// Evaluates an expression, and returns an operand for each word of its value.
    pub(super) fn emit_operands(&mut self, expr: &Expr) -> Vec<Operand> {
        let word_count = expr.ty.word_count();
        match &expr.kind {
            ExprKind::Constant(scalars) => {
                let constants = scalars.iter().map(|scalar| self.tables.constant(scalar, &expr.ty));
                constants.map(Operand::Constant).collect()
            }
            ExprKind::Aggregate(elements) => self.emit_in_order(elements).concat(),
            ExprKind::ArrayRepeat(item) => {
                self.emit_operands(item).into_iter().cycle().take(word_count).collect()
            }
            ExprKind::Local(_)
            | ExprKind::Field(_)
            | ExprKind::ForeignField(..)
            | ExprKind::Projection(..)
            | ExprKind::Index(_) => {
                let location = self.emit_location(expr);
                operands_at(self.emit_load(location, word_count), word_count)
            }
            _ => {
                let temporary = self.allocate_temporary(word_count);
                self.in_register_scope(|writer| writer.emit_into_accumulator(expr, temporary));
                operands_at(temporary, word_count)
            }
        }
    }

    /// Evaluates an expression whose value is one word.
    pub(super) fn emit_operand(&mut self, expr: &Expr) -> Operand {
        self.emit_operands(expr)[0]
    }

    /// Evaluates expressions from left to right, and returns the operands of each. A value that is
    /// in a field is copied if a later expression could change it.
    pub(super) fn emit_in_order<'e>(
        &mut self,
        expressions: impl IntoIterator<Item = &'e Expr>,
    ) -> Vec<Vec<Operand>> {
        let expressions: Vec<_> = expressions.into_iter().collect();
        let last_side_effect = expressions.iter().rposition(|expr| has_side_effects(expr));
        let mut values = Vec::new();
        for (index, expr) in expressions.into_iter().enumerate() {
            let mut operands = self.emit_operands(expr);
            let reads_field =
                operands.iter().any(|operand| matches!(operand, Operand::At(Place::Field(..))));
            if reads_field && last_side_effect.is_some_and(|last| index < last) {
                operands = self.copy_to_temporary(operands);
            }
            values.push(operands);
        }
        values
    }

    /// Evaluates arguments in the order written, and returns their words in parameter order.
    pub(super) fn emit_arguments(&mut self, arguments: &Arguments) -> Vec<Operand> {
        let values = self.emit_in_order(arguments.iter().map(|(_, value)| value));
        let mut indexed: Vec<_> = arguments.iter().map(|&(index, _)| index).zip(values).collect();
        indexed.sort_by_key(|&(index, _)| index);
        indexed.into_iter().flat_map(|(_, operands)| operands).collect()
    }

    /// Copies words to new registers, and returns the operands of the copy.
    pub(super) fn copy_to_temporary(&mut self, from: Vec<Operand>) -> Vec<Operand> {
        let word_count = from.len();
        let to = self.allocate_temporary(word_count);
        self.push(Instruction::Move { to, from });
        operands_at(to, word_count)
    }

    /// Moves words to a place. They go through a temporary if one would be overwritten before it is
    /// read, as in `v = (v.y, v.x)`.
    pub(super) fn emit_move(&mut self, mut from: Vec<Operand>, to: Place) {
        let targets = operands_at(to, from.len());
        if from.iter().enumerate().any(|(index, source)| targets[..index].contains(source)) {
            from = self.copy_to_temporary(from);
        }
        self.push(Instruction::Move { to, from });
    }

    /// Evaluates an expression into a place, which the expression may also read.
    pub(super) fn emit_into(&mut self, expr: &Expr, to: Place) {
        // A single instruction reads all of its operands before it writes, so it needs no
        // temporary.
        let is_single_instruction = match expr.kind {
            ExprKind::Call(..)
            | ExprKind::Builtin(..)
            | ExprKind::Narrow(..)
            | ExprKind::AllTrue(_) => true,
            _ => is_scalar_operation(expr),
        };
        self.in_register_scope(|writer| {
            if is_single_instruction {
                writer.emit_operation(expr, to);
            } else {
                let from = writer.emit_operands(expr);
                writer.emit_move(from, to);
            }
        });
    }

    /// Evaluates an expression into a temporary that nothing else reads. A chain of one-word
    /// operations all happens there, which saves registers and lets the linker fuse the steps.
    fn emit_into_accumulator(&mut self, expr: &Expr, accumulator: Place) {
        let inputs = expr.operands();
        let chained_index = inputs.iter().position(|input| is_scalar_operation(input));
        // With side effects, `emit_operation` is needed to copy fields before they change.
        if chained_index.is_none() || !is_scalar_operation(expr) || has_side_effects(expr) {
            self.emit_operation(expr, accumulator);
            return;
        }
        let mut operands = Vec::new();
        for (index, input) in inputs.into_iter().enumerate() {
            if Some(index) == chained_index {
                self.emit_into_accumulator(input, accumulator);
                operands.push(Operand::At(accumulator));
            } else {
                operands.push(self.emit_operand(input));
            }
        }
        let to = accumulator;
        self.push(match (&expr.kind, &operands[..]) {
            (&ExprKind::Unary(op, _), &[a]) => Instruction::Unary { op, to, a },
            (&ExprKind::Binary { op, swapped: false, .. }, &[a, b])
            | (&ExprKind::Binary { op, swapped: true, .. }, &[b, a]) => {
                Instruction::Binary { op, to, a, b }
            }
            _ => unreachable!("a scalar operation is unary or binary"),
        });
    }

    /// Emits an operator, a cast or a call, with its result in `to`.
    fn emit_operation(&mut self, expr: &Expr, to: Place) {
        match &expr.kind {
            ExprKind::Unary(op, operand) => {
                for (offset, a) in (0..).zip(self.emit_operands(operand)) {
                    self.push(Instruction::Unary { op: *op, to: to.offset_by(offset), a });
                }
            }
            ExprKind::Binary { op, swapped, operands } => {
                let mut values = self.emit_in_order(&**operands);
                if *swapped {
                    values.reverse();
                }
                self.emit_per_word(*op, &values[0], &values[1], to);
            }
            ExprKind::AllTrue(pair) => {
                let pair = self.emit_operands(pair);
                self.push(Instruction::Binary { op: BinaryOp::And, to, a: pair[0], b: pair[1] });
            }
            ExprKind::ShortCircuit { decided_by, operands } => {
                let [left, right] = &**operands;
                let end = self.new_label();
                self.emit_into(left, to);
                self.jump_if(Operand::At(to), *decided_by, end);
                self.emit_into(right, to);
                self.bind_label(end);
            }
            ExprKind::Narrow(handle, entity) => {
                let handle = self.emit_operand(handle);
                let kind = entity.map(|id| self.tables.top_level_reference(&self.model[id].name));
                self.push(Instruction::Narrow { to, handle, kind });
            }
            _ => self.emit_call(expr, Some(to)),
        }
    }

    /// Emits `op` for each pair of words. An operand of one word is paired with every word of the
    /// other.
    pub(super) fn emit_per_word(&mut self, op: BinaryOp, a: &[Operand], b: &[Operand], to: Place) {
        let pairs = a.iter().cycle().zip(b.iter().cycle()).take(a.len().max(b.len()));
        for (offset, (&a, &b)) in (0..).zip(pairs) {
            self.push(Instruction::Binary { op, to: to.offset_by(offset), a, b });
        }
    }

    /// Emits a call of a function or a builtin. With no place for it, the result is discarded.
    pub(super) fn emit_call(&mut self, call: &Expr, result: Option<Place>) {
        match &call.kind {
            ExprKind::Call(callee, arguments) => {
                let callee = match *callee {
                    Callee::Function(id) => {
                        bytecode::Callee::Function(self.tables.function_reference(id))
                    }
                    Callee::Super => bytecode::Callee::Super,
                };
                let arguments = self.emit_arguments(arguments);
                // A discarded result copies no words, so its place is never written.
                let (result, words) = match result {
                    Some(place) => (place, call.ty.word_count() as u16),
                    None => (Place::Register(0), 0),
                };
                self.push_stamped(
                    Instruction::Call { callee, arguments, result, words },
                    call.span,
                );
            }
            ExprKind::Builtin(builtin, arguments) => {
                self.emit_builtin_call(builtin, arguments, result, call.span);
            }
            _ => unreachable!("only calls are made for their effects"),
        }
    }

    fn emit_builtin_call(
        &mut self,
        builtin: &Builtin,
        arguments: &[(&Parameter, Expr)],
        result: Option<Place>,
        span: Span,
    ) {
        let values = self.emit_in_order(arguments.iter().map(|(_, expr)| expr));
        let mut named_arguments = Vec::new();
        for ((parameter, expr), value) in arguments.iter().zip(values) {
            let name = self.tables.intern_name(parameter.name);
            named_arguments.push(Argument { name, ty: expr.ty.runtime_type(), value });
        }
        let name = self.tables.intern_name(builtin.name);
        self.push(Instruction::Builtin { name, arguments: named_arguments, result });
        // A call with an effect is an event, and is *stamped* with the frames on which it can run.
        if builtin.class != BuiltinClass::Query {
            self.stamp_last_instruction(span);
        }
    }

    /// Emits a jump that is taken if `condition` equals `jump_when`. `!`, `&&` and `||` become
    /// jumps too, and are never computed as values.
    pub(super) fn emit_conditional_jump(
        &mut self,
        condition: &Expr,
        jump_when: bool,
        target: Label,
    ) {
        if let Some(value) = condition.constant_bool() {
            if value == jump_when {
                self.jump(target);
            }
            return;
        }
        match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => {
                self.emit_conditional_jump(operand, !jump_when, target);
            }
            ExprKind::ShortCircuit { decided_by, operands } => {
                let [left, right] = &**operands;
                let end = self.new_label();
                // If `left` decides the result, that result either takes the jump or falls through.
                let if_decided = if *decided_by == jump_when { target } else { end };
                self.emit_conditional_jump(left, *decided_by, if_decided);
                self.emit_conditional_jump(right, jump_when, target);
                self.bind_label(end);
            }
            _ => self.in_register_scope(|writer| {
                let test = writer.emit_operand(condition);
                writer.jump_if(test, jump_when, target);
            }),
        }
    }
}
