//! Lowers one instruction. A jump keeps its bytecode target until the whole routine is lowered.

use super::{CallContext, KindUse, RoutineLowering, require_match};
use crate::bytecode::{BinaryOp, Callee, Instruction, Operand, Place, RefId, Region};
use crate::link::LinkResult;
use crate::vm::{Address, FieldWrite, Op, RareOp, ValueSource};

impl RoutineLowering<'_, '_, '_> {
    pub(super) fn lower_instruction(&mut self, instruction: &Instruction) -> LinkResult {
        use Instruction::*;
        match *instruction {
            Move { to, ref from } => {
                let destination = self.destination(to, from.len())?;
                self.emit_copies(destination.address, from)?;
                self.finish_write(destination);
            }
            Unary { op, to, a } => self.lower_unary(op, to, a)?,
            Binary { op, to, a, b } => {
                self.using_kinds_as(KindUse::Query, |lowering| {
                    lowering.lower_binary(op, to, a, b)
                })?;
            }

            Index { to, index, length, stride } => {
                let destination = self.destination(to, 1)?;
                let index = self.lower_operand(index)?;
                self.emit_rare(RareOp::Index { to: destination.address, index, length, stride });
                self.finish_write(destination);
            }
            Load { to, words, from } => self.lower_load(to, words, from)?,
            Store { to, ref from } => self.lower_store(to, from)?,

            Narrow { to, handle, kind } => self.lower_narrow(to, handle, kind)?,
            Read { to, words, handle, from } => self.lower_read(to, words, handle, from)?,
            Write { handle, to, op, ref from } => self.lower_write(handle, to, op, from)?,

            Jump { to } => self.emit(Op::Jump { target: to }),
            JumpIf { test, is: expected, to: target } => match self.lower_operand(test)? {
                ValueSource::Memory(test) => self.emit(Op::JumpIf { test, expected, target }),
                ValueSource::Constant(word) if (word != 0) == expected => {
                    self.emit(Op::Jump { target })
                }
                ValueSource::Constant(_) => {}
            },
            Next { counter, end, to } => {
                let counter = self.register_address(counter);
                let end = self.register_address(end);
                self.emit(Op::Next { counter, end, target: to });
            }
            Call { callee, ref arguments, result, words } => {
                self.lower_call(callee, arguments, result, words.into())?;
            }
            Builtin { name, ref arguments, result } => {
                self.lower_builtin_call(name, arguments, result)?
            }
            Return { ref value } if self.context.has_caller => {
                self.emit_copies(self.area_address(self.frame.result), value)?;
                self.emit(Op::Return { return_slot: self.area_address(self.frame.return_slot) });
            }
            Return { .. } => self.emit(Op::End),

            Wait { frames } => {
                let frames = self.lower_operand(frames)?;
                self.emit(Op::Wait { frames });
            }
            At { frame } => {
                let frame = self.lower_operand(frame)?;
                self.emit(Op::At { frame });
            }
            JumpIfSkipping { to } => self.emit(Op::JumpIfSkipping { target: to }),
            Hold { again } => self.emit(Op::Hold { target: again }),

            Play { subaction, from } => {
                let subaction = self.lower_operand(subaction)?;
                let from = from.map(|frame| self.lower_operand(frame)).transpose()?;
                self.emit_rare(RareOp::Play { subaction, from });
            }
            Pass { subaction } => {
                let subaction = self.lower_operand(subaction)?;
                self.emit_rare(RareOp::Pass { subaction });
            }
            Goto { action, ref arguments } => {
                let action = self.lower_operand(action)?;
                let arguments = self.lower_operands(arguments)?;
                self.emit_rare(RareOp::Goto { action, arguments });
            }
        }
        Ok(())
    }

    fn lower_load(&mut self, to: Place, words: u16, from: Region) -> LinkResult {
        let array = self.place_address(from.start, from.words.into())?;
        let destination = self.destination(to, words.into())?;
        let from = self.lower_region(array, from)?;
        self.emit_rare(RareOp::Load { to: destination.address, words, from });
        self.finish_write(destination);
        Ok(())
    }

    fn lower_store(&mut self, to: Region, from: &[Operand]) -> LinkResult {
        let array = self.destination(to.start, to.words.into())?;
        let to = self.lower_region(array.address, to)?;
        let from = self.lower_operands(from)?;
        self.emit_rare(RareOp::Store { to, from });
        self.finish_write(array);
        Ok(())
    }

    fn lower_narrow(&mut self, to: Place, handle: Operand, kind: Option<RefId>) -> LinkResult {
        let destination = self.destination(to, 1)?;
        let handle = self.lower_operand(handle)?;
        let kind = kind.map(|id| self.class.resolver.kind(self.unit, id)).transpose()?;
        self.emit_rare(RareOp::Narrow { to: destination.address, handle, kind });
        self.finish_write(destination);
        Ok(())
    }

    fn lower_read(&mut self, to: Place, words: u16, handle: Operand, from: Region) -> LinkResult {
        self.class.requirements.features.reads_other_entities = true;
        let (field, from) = self.lower_handle_region(from)?;
        let destination = self.destination(to, words.into())?;
        let handle = self.lower_operand(handle)?;
        self.emit_rare(RareOp::Read {
            to: destination.address,
            words,
            handle,
            kind: field.owner,
            from,
        });
        self.finish_write(destination);
        Ok(())
    }

    fn lower_write(
        &mut self,
        handle: Operand,
        to: Region,
        op: Option<BinaryOp>,
        from: &[Operand],
    ) -> LinkResult {
        let (field, to) = self.lower_handle_region(to)?;
        require_match(field.slot.writable)?;
        let handle = self.lower_operand(handle)?;
        let from = self.lower_operands(from)?;
        let write = FieldWrite { handle, kind: field.owner, to, flag: field.slot.flag, op, from };
        self.emit_rare(RareOp::Write(write));
        Ok(())
    }

    /// Lowers a call: copies the arguments into the callee's frame, jumps, and copies the result
    /// out.
    fn lower_call(
        &mut self,
        callee: Callee,
        arguments: &[Operand],
        result: Place,
        result_words: usize,
    ) -> LinkResult {
        let chain = self.class.frames.resolve_callee(self.chain, callee)?;
        let Some(&routine) = chain.last() else {
            // A `super()` with nothing to run emits no ops, and so cannot give a result.
            return require_match(result_words == 0);
        };
        let routine = self.class.resolver.routine(routine);
        require_match(
            arguments.len() == routine.parameters.into() && result_words <= routine.result.into(),
        )?;

        let callee_frame = self.class.frames.frame_of(chain)?;
        let target =
            self.class.lower_routine(chain, CallContext { has_caller: true, ..self.context })?;
        self.emit_copies(self.area_address(callee_frame.registers), arguments)?;
        self.emit(Op::Call { return_slot: self.area_address(callee_frame.return_slot), target });
        if result_words > 0 {
            let destination = self.destination(result, result_words)?;
            for offset in 0..result_words {
                let to = destination.address + offset as Address;
                self.emit(Op::Copy { to, a: self.area_address(callee_frame.result + offset) });
            }
            self.finish_write(destination);
        }
        Ok(())
    }

    /// Emits ops that copy operands, in order, to consecutive addresses from `start`.
    fn emit_copies(&mut self, start: Address, operands: &[Operand]) -> LinkResult {
        for (to, &operand) in (start..).zip(operands) {
            match self.lower_operand(operand)? {
                ValueSource::Memory(a) if a == to => {}
                ValueSource::Memory(a) => self.emit(Op::Copy { to, a }),
                ValueSource::Constant(k) => self.emit(Op::Set { to, k }),
            }
        }
        Ok(())
    }

    pub(super) fn emit_rare(&mut self, op: RareOp) {
        let index = self.class.code.rare_ops.len() as u32;
        self.class.code.rare_ops.push(op);
        self.emit(Op::Rare { index });
    }
}
