//! The state for emitting one routine: its instructions, its labels and its register allocation.
//!
//! Registers are allocated as a stack. A local keeps its registers to the end of its block, and a
//! statement's temporaries are free again after the statement.

use passframe_runtime::bytecode::{
    self, Constant, Instruction, LocatedInstruction, Operand, Place,
};

use super::EmitResult;
use super::tables::Tables;
use crate::diagnostic::Diagnostic;
use crate::flow::{StampTable, compute_timeline};
use crate::limits;
use crate::model::tree::{Body, LocalId};
use crate::model::{Id, Model, Routine, RoutineKind};
use crate::source::Span;

/// A jump target. Instructions hold its index until the routine is finished, when each is patched
/// to the position of the instruction that the label is bound to.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub(super) index: u32,
}

/// Where `continue` and `break` jump to in one loop.
#[derive(Clone, Copy)]
pub(super) struct LoopLabels {
    pub(super) continue_label: Label,
    pub(super) break_label: Label,
}

/// Emits the instructions of one routine.
pub(super) struct Writer<'w, 'm> {
    pub(super) model: &'m Model,
    pub(super) tables: &'w mut Tables<'m>,
    body: &'m Body,
    /// The *stamps* of each event, which are the frames on which it can run. The table is empty
    /// unless the routine is a list: one of the scripts on a move's timeline.
    stamps: StampTable,
    code: Vec<LocatedInstruction>,
    /// The position in `code` that each label is bound to.
    label_positions: Vec<u32>,
    /// The first register of each local. An entry is valid once its local has been allocated.
    local_registers: Vec<u16>,
    registers_in_use: usize,
    peak_registers: usize,
    /// The loops around the current statement, with the innermost last.
    pub(super) loops: Vec<LoopLabels>,
    /// The source line that new instructions are given, for reporting run-time errors.
    pub(super) line: u32,
}

pub(super) fn write_routine<'m>(
    model: &'m Model,
    tables: &mut Tables<'m>,
    id: Id<Routine>,
) -> EmitResult<bytecode::Routine> {
    let routine = &model[id];
    let mut writer = Writer::new(model, tables, id);
    let mut result_words = 0;
    if let RoutineKind::Function(function) = routine.kind
        && let Some(signature) = &model[function].signature
    {
        // Parameters are the first locals, and so take the first registers.
        for index in 0..signature.parameters.len() {
            writer.allocate_local(LocalId(index));
        }
        result_words = signature.result.word_count();
    }
    let parameter_words = writer.registers_in_use;
    writer.emit_block(&routine.body.statements);
    writer.emit_final_return(result_words);

    if writer.peak_registers > limits::MEMORY_WORDS {
        let things = "numbers in the locals of one entity";
        return Err(Diagnostic::too_many(routine.name.span, limits::MEMORY_WORDS, things));
    }
    writer.patch_jumps();
    Ok(bytecode::Routine {
        file: writer.tables.intern_file(routine.name.span.file),
        parameters: parameter_words as u16,
        result: result_words as u16,
        registers: writer.peak_registers as u16,
        code: writer.code,
    })
}

impl<'w, 'm> Writer<'w, 'm> {
    fn new(model: &'m Model, tables: &'w mut Tables<'m>, id: Id<Routine>) -> Self {
        let Routine { name, kind, body, .. } = &model[id];
        let stamps = match kind {
            RoutineKind::List => compute_timeline(model, id).stamps,
            _ => StampTable::new(),
        };
        Writer {
            model,
            tables,
            body,
            stamps,
            code: Vec::new(),
            label_positions: Vec::new(),
            local_registers: vec![0; body.locals.len()],
            registers_in_use: 0,
            peak_registers: 0,
            loops: Vec::new(),
            line: model.sources.line_number(name.span) as u32,
        }
    }

    /// Gives the line of `span` to the instructions that follow.
    pub(super) fn set_line(&mut self, span: Span) {
        self.line = self.model.sources.line_number(span) as u32;
    }

    pub(super) fn push(&mut self, instruction: Instruction) {
        self.code.push(LocatedInstruction { instruction, line: self.line, stamps: None });
    }

    /// Appends an instruction, with the stamps of the source at `span` if that has any.
    pub(super) fn push_stamped(&mut self, instruction: Instruction, span: Span) {
        self.push(instruction);
        self.stamp_last_instruction(span);
    }

    /// Gives the last instruction the stamps of the source at `span`, if that has any.
    pub(super) fn stamp_last_instruction(&mut self, span: Span) {
        if let Some(&stamps) = self.stamps.get(&span)
            && let Some(last) = self.code.last_mut()
        {
            last.stamps = Some(stamps);
        }
    }

    pub(super) fn new_label(&mut self) -> Label {
        let index = self.label_positions.len() as u32;
        self.label_positions.push(0);
        Label { index }
    }

    /// Makes a label point to the next instruction.
    pub(super) fn bind_label(&mut self, label: Label) {
        self.label_positions[label.index as usize] = self.code.len() as u32;
    }

    pub(super) fn jump(&mut self, target: Label) {
        self.push(Instruction::Jump { to: target.index });
    }

    /// Emits a jump that is taken if the truth of `test` equals `jump_when`.
    pub(super) fn jump_if(&mut self, test: Operand, jump_when: bool, target: Label) {
        self.push(Instruction::JumpIf { test, is: jump_when, to: target.index });
    }

    /// Replaces the label in each jump with the position that the label is bound to.
    fn patch_jumps(&mut self) {
        for located in &mut self.code {
            if let Some(target) = located.instruction.target_mut() {
                *target = self.label_positions[*target as usize];
            }
        }
    }

    /// Allocates consecutive registers, and returns the first. Past the limit the numbers may wrap,
    /// which is harmless because [`write_routine`] then rejects the routine.
    pub(super) fn allocate_registers(&mut self, count: usize) -> u16 {
        let first = self.registers_in_use as u16;
        self.registers_in_use += count;
        self.peak_registers = self.peak_registers.max(self.registers_in_use);
        first
    }

    pub(super) fn allocate_temporary(&mut self, word_count: usize) -> Place {
        Place::Register(self.allocate_registers(word_count))
    }

    /// Allocates the registers of a local, and returns the first.
    pub(super) fn allocate_local(&mut self, LocalId(index): LocalId) -> u16 {
        let first = self.allocate_registers(self.body.locals[index].word_count());
        self.local_registers[index] = first;
        first
    }

    pub(super) fn local_place(&self, LocalId(index): LocalId) -> Place {
        Place::Register(self.local_registers[index])
    }

    /// Runs `emit`, and then frees the registers that it allocated.
    pub(super) fn in_register_scope(&mut self, emit: impl FnOnce(&mut Self)) {
        let registers_in_use = self.registers_in_use;
        emit(self);
        self.registers_in_use = registers_in_use;
    }

    /// Ends the routine with a `return`, unless it has one and nothing jumps past that.
    ///
    /// A function with a result gets there only in a skip, which runs a move's earlier frames at
    /// once and drops any `goto` in them. The function then returns `none`.
    fn emit_final_return(&mut self, result_words: usize) {
        let is_jump_target = self.label_positions.contains(&(self.code.len() as u32));
        let last_instruction = self.code.last().map(|located| &located.instruction);
        if is_jump_target || !matches!(last_instruction, Some(Instruction::Return { .. })) {
            let value = vec![Operand::Constant(Constant::None); result_words];
            self.push(Instruction::Return { value });
        }
    }
}
