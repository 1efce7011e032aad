//! Lowers statements to instructions.
//!
//! A *stamped* instruction carries the frames of its move on which it can run.

use passframe_runtime::bytecode::{BinaryOp, Instruction, Operand, Place};

use super::writer::{Label, LoopLabels, Writer};
use crate::model::tree::{
    Block, Branch, Expr, LocalId, Statement, StatementKind, is_nonempty_range,
};
use crate::source::Span;

impl Writer<'_, '_> {
    pub(super) fn emit_block(&mut self, block: &Block) {
        self.in_register_scope(|writer| {
            for statement in block {
                writer.set_line(statement.span);
                // A local is allocated outside its statement's scope, so that it outlives that.
                if let StatementKind::Let(local, _) = statement.kind {
                    writer.allocate_local(local);
                }
                writer.in_register_scope(|writer| writer.emit_statement(statement));
            }
        });
    }

    fn emit_statement(&mut self, statement: &Statement) {
        use StatementKind::*;
        let span = statement.span;
        match &statement.kind {
            // Only code with an error has such a statement, and that is never emitted.
            Broken => {}
            Let(local, value) => self.emit_into(value, self.local_place(*local)),
            Assign { target, op, value } => self.emit_assignment(target, *op, value, span),
            Call(call) => self.emit_call(call, None),
            If { branches, else_block } => self.emit_if(branches, else_block),
            For { counter, from, to, body } => self.emit_for(*counter, from, to, body),
            While(condition, body) => self.emit_while(condition.as_ref(), body),
            Hold(condition, body) => self.emit_hold(condition, body, span),
            Break => self.jump(self.innermost_loop().break_label),
            Continue => self.jump(self.innermost_loop().continue_label),
            Return(value) => {
                let value = match value {
                    Some(value) => self.emit_operands(value),
                    None => Vec::new(),
                };
                self.push_stamped(Instruction::Return { value }, span);
            }
            Wait(frames) => {
                let frames = self.emit_operand(frames);
                self.push_stamped(Instruction::Wait { frames }, span);
            }
            At(frame) => {
                let frame = self.emit_operand(frame);
                self.push_stamped(Instruction::At { frame }, span);
            }
            Play(..) => {
                let operands = self.emit_in_order(statement.kind.expressions()).concat();
                let subaction = operands[0];
                let from = operands.get(1).copied();
                self.push_stamped(Instruction::Play { subaction, from }, span);
            }
            Pass(subaction) => {
                let subaction = self.emit_operand(subaction);
                self.push_stamped(Instruction::Pass { subaction }, span);
            }
            Goto(action, arguments) => {
                let action = self.emit_operand(action);
                let arguments = self.emit_arguments(arguments);
                self.push_stamped(Instruction::Goto { action, arguments }, span);
            }
        }
    }

    fn innermost_loop(&self) -> LoopLabels {
        *self.loops.last().expect("a checked `break` or `continue` is in a loop")
    }

    fn emit_if(&mut self, branches: &[Branch], else_block: &Block) {
        let end = self.new_label();
        for (index, branch) in branches.iter().enumerate() {
            let next_branch = self.new_label();
            self.set_line(branch.condition.span);
            self.in_register_scope(|writer| writer.emit_branch(branch, next_branch));
            let is_last = index + 1 == branches.len() && else_block.is_empty();
            if !is_last {
                self.jump(end);
            }
            self.bind_label(next_branch);
        }
        self.emit_block(else_block);
        self.bind_label(end);
    }

    /// Emits one branch of an `if`, which jumps to `if_false` unless its condition holds.
    fn emit_branch(&mut self, branch: &Branch, if_false: Label) {
        if let Some(local) = branch.binding {
            let place = Place::Register(self.allocate_local(local));
            self.emit_into(&branch.condition, place);
            self.jump_if(Operand::At(place), false, if_false);
        } else {
            self.emit_conditional_jump(&branch.condition, false, if_false);
        }
        self.emit_block(&branch.body);
    }

    /// Emits the body of a loop. What the caller emits next is the target of `continue`, and has
    /// the line of the loop's header.
    fn emit_loop_body(&mut self, body: &Block, break_label: Label) {
        let continue_label = self.new_label();
        let header_line = self.line;
        self.loops.push(LoopLabels { continue_label, break_label });
        self.emit_block(body);
        self.loops.pop();
        self.bind_label(continue_label);
        self.line = header_line;
    }

    /// Emits a counted loop. Its test is at the bottom, so a range that may be empty is also tested
    /// once before the loop.
    fn emit_for(&mut self, counter: LocalId, from: &Expr, to: &Expr, body: &Block) {
        let top = self.new_label();
        let end = self.new_label();
        let counter = self.allocate_local(counter);
        let limit = self.allocate_registers(1);
        self.emit_into(from, Place::Register(counter));
        self.emit_into(to, Place::Register(limit));
        if !is_nonempty_range(from, to) {
            self.in_register_scope(|writer| {
                let is_nonempty = writer.allocate_temporary(1);
                writer.push(Instruction::Binary {
                    op: BinaryOp::LessInt,
                    to: is_nonempty,
                    a: Operand::At(Place::Register(counter)),
                    b: Operand::At(Place::Register(limit)),
                });
                writer.jump_if(Operand::At(is_nonempty), false, end);
            });
        }
        self.bind_label(top);
        self.emit_loop_body(body, end);
        self.push(Instruction::Next { counter, end: limit, to: top.index });
        self.bind_label(end);
    }

    /// Emits a `while` or, with no condition, a `loop`.
    fn emit_while(&mut self, condition: Option<&Expr>, body: &Block) {
        let top = self.new_label();
        let end = self.new_label();
        self.bind_label(top);
        if let Some(condition) = condition {
            self.emit_conditional_jump(condition, false, end);
        }
        self.emit_loop_body(body, end);
        self.jump(top);
        self.bind_label(end);
    }

    /// Emits a `hold`: a `while` that yields after each iteration. A skip, which runs a move's
    /// earlier frames at once in order to enter it part of the way through, passes over it.
    fn emit_hold(&mut self, condition: &Expr, body: &Block, span: Span) {
        let top = self.new_label();
        let end = self.new_label();
        self.push(Instruction::JumpIfSkipping { to: end.index });
        self.bind_label(top);
        self.emit_conditional_jump(condition, false, end);
        self.emit_loop_body(body, end);
        self.push_stamped(Instruction::Hold { again: top.index }, span);
        self.bind_label(end);
    }
}
