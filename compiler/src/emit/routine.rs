//! Statements as instructions.
//!
//! Registers are a stack: a local keeps its own to the end of its block, and a statement's
//! temporaries are free again after it.

use passframe_runtime::bytecode::{
    self, BinaryOp, Constant, Instruction, LocatedInstruction, Operand, Place, Stamps,
};

use super::Emitted;
use super::tables::Tables;
use crate::diagnostic::Diagnostic;
use crate::flow::{StampTable, compute_timeline};
use crate::limits;
use crate::model::tree::*;
use crate::model::{Id, Model, Routine, RoutineKind};
use crate::source::Span;

/// Until the routine is finished, a jump's target is one of these.
#[derive(Clone, Copy)]
pub(super) struct Label(u32);

pub(super) struct Writer<'w, 'm> {
    pub(super) model: &'m Model,
    pub(super) tables: &'w mut Tables<'m>,
    body: &'m Body,
    stamps: StampTable,
    code: Vec<LocatedInstruction>,
    /// Where each label stands in `code`.
    labels: Vec<u32>,
    /// The first register of each local that has been given one.
    locals: Vec<u16>,
    in_use: usize,
    most_in_use: usize,
    /// Where `continue` and `break` go, for each loop that the code is in.
    loops: Vec<(Label, Label)>,
    pub(super) line: u32,
}

pub(super) fn emit<'m>(
    model: &'m Model,
    tables: &mut Tables<'m>,
    id: Id<Routine>,
) -> Emitted<bytecode::Routine> {
    let Routine { name, kind: role, body, .. } = &model[id];
    let stamps = if *role == RoutineKind::List {
        compute_timeline(model, id).stamps
    } else {
        StampTable::new()
    };
    let (code, labels, loops, in_use, most_in_use) = Default::default();
    let (locals, line) = (vec![0; body.locals.len()], model.sources.line_number(name.span) as u32);
    let mut writer = Writer {
        model,
        tables,
        body,
        stamps,
        code,
        labels,
        locals,
        in_use,
        most_in_use,
        loops,
        line,
    };

    let signature = if let RoutineKind::Function(function) = *role {
        model[function].signature.as_deref()
    } else {
        None
    };
    (0..signature.map_or(0, |signature| signature.parameters.len()))
        .for_each(|place| _ = writer.declare(LocalId(place)));
    let (parameters, result) =
        (writer.in_use as u16, signature.map_or(0, |signature| signature.result.word_count()));
    writer.block(&body.statements);
    writer.end(result);

    if writer.most_in_use > limits::MEMORY_WORDS {
        return Err(Diagnostic::too_many(
            name.span,
            limits::MEMORY_WORDS,
            "numbers in the locals of one entity",
        ));
    }
    let file = writer.tables.file(name.span.file);
    let Writer { mut code, labels, most_in_use, .. } = writer;
    for target in code.iter_mut().filter_map(|located| located.instruction.target_mut()) {
        *target = labels[*target as usize];
    }
    Ok(bytecode::Routine {
        file,
        parameters,
        result: result as u16,
        registers: most_in_use as u16,
        code,
    })
}

pub(super) fn int(value: i32) -> Operand {
    Operand::Constant(Constant::Int(value))
}

impl Writer<'_, '_> {
    pub(super) fn push(&mut self, instruction: Instruction) {
        self.code.push(LocatedInstruction { instruction, line: self.line, stamps: None });
    }

    /// Adds what an author would call an event, with the stamps of its source.
    pub(super) fn event(&mut self, instruction: Instruction, source: Span) {
        self.push(instruction);
        self.stamp_last(source);
    }

    pub(super) fn stamp_last(&mut self, source: Span) {
        let stamps: Option<Stamps> = self.stamps.get(&source).copied();
        self.code.last_mut().into_iter().for_each(|last| last.stamps = stamps.or(last.stamps));
    }

    pub(super) fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() as u32 - 1)
    }

    pub(super) fn mark(&mut self, label: Label) {
        self.labels[label.0 as usize] = self.code.len() as u32;
    }

    pub(super) fn jump(&mut self, label: Label) {
        self.push(Instruction::Jump { to: label.0 });
    }

    pub(super) fn jump_if(&mut self, test: Operand, is: bool, label: Label) {
        self.push(Instruction::JumpIf { test, is, to: label.0 });
    }

    /// Past the limit the numbers wrap, and the routine is refused at its end.
    fn registers(&mut self, words: usize) -> u16 {
        self.in_use += words;
        self.most_in_use = self.most_in_use.max(self.in_use);
        (self.in_use - words) as u16
    }

    pub(super) fn temporary(&mut self, words: usize) -> Place {
        Place::Register(self.registers(words))
    }

    /// Frees the temporaries that `write` takes.
    pub(super) fn briefly(&mut self, write: impl FnOnce(&mut Self)) {
        let in_use = self.in_use;
        write(self);
        self.in_use = in_use;
    }

    fn declare(&mut self, local: LocalId) -> Place {
        self.locals[local.0] = self.registers(self.body.locals[local.0].word_count());
        self.local(local)
    }

    pub(super) fn local(&self, local: LocalId) -> Place {
        Place::Register(self.locals[local.0])
    }

    /// A function with a result gets here only in a skip, past a dropped `goto`.
    fn end(&mut self, result: usize) {
        let jumped_to = self.labels.contains(&(self.code.len() as u32));
        if jumped_to
            || !matches!(
                self.code.last(),
                Some(LocatedInstruction { instruction: Instruction::Return { .. }, .. })
            )
        {
            self.push(Instruction::Return {
                value: vec![Operand::Constant(Constant::None); result],
            });
        }
    }

    fn block(&mut self, block: &Block) {
        self.briefly(|writer| {
            for statement in block {
                writer.line = writer.model.sources.line_number(statement.span) as u32;
                if let StatementKind::Let(local, _) = statement.kind {
                    writer.declare(local);
                }
                writer.briefly(|writer| writer.statement(statement));
            }
        });
    }

    fn statement(&mut self, Statement { kind, span }: &Statement) {
        use StatementKind::*;
        let event = match kind {
            Broken => return,
            Let(local, value) => return self.store(value, self.local(*local)),
            Assign { target, op, value } => return self.assign(target, *op, value, *span),
            Call(value) => return self.call(value, None),
            If { branches, else_block: otherwise } => return self.choose(branches, otherwise),
            For { counter, from, to, body } => return self.count(*counter, from, to, body),
            While(condition, body) => return self.repeat(condition.as_ref(), body),
            Hold(condition, body) => return self.hold(condition, body, *span),
            Break | Continue => {
                let (next, end) = self.loops[self.loops.len() - 1];
                return self.jump(if matches!(kind, Break) { end } else { next });
            }
            Return(value) => Instruction::Return {
                value: value.iter().flat_map(|value| self.operands(value)).collect(),
            },
            Wait(frames) => Instruction::Wait { frames: self.operand(frames) },
            At(frame) => Instruction::At { frame: self.operand(frame) },
            Play(subaction, from) => {
                let values = self.in_turn([subaction].into_iter().chain(from));
                Instruction::Play {
                    subaction: values[0][0],
                    from: values.get(1).map(|from| from[0]),
                }
            }
            Pass(subaction) => Instruction::Pass { subaction: self.operand(subaction) },
            Goto(action, arguments) => Instruction::Goto {
                action: self.operand(action),
                arguments: self.arguments(arguments),
            },
        };
        self.event(event, *span);
    }

    fn choose(&mut self, branches: &[Branch], otherwise: &Block) {
        let end = self.label();
        for (index, Branch { binding: binds, condition, body }) in branches.iter().enumerate() {
            let next = self.label();
            self.line = self.model.sources.line_number(condition.span) as u32;
            self.briefly(|writer| {
                match binds.map(|local| writer.declare(local)) {
                    Some(bound) => {
                        writer.store(condition, bound);
                        writer.jump_if(Operand::At(bound), false, next);
                    }
                    None => writer.branch(condition, false, next),
                }
                writer.block(body);
            });
            if index + 1 < branches.len() || !otherwise.is_empty() {
                self.jump(end);
            }
            self.mark(next);
        }
        self.block(otherwise);
        self.mark(end);
    }

    /// Leaves the code where `continue` goes, on the loop's own line.
    fn loop_body(&mut self, body: &Block, end: Label) {
        let (next, line) = (self.label(), self.line);
        self.loops.push((next, end));
        self.block(body);
        self.loops.pop();
        self.mark(next);
        self.line = line;
    }

    fn count(&mut self, counter: LocalId, from: &Expr, to: &Expr, body: &Block) {
        let (top, end) = (self.label(), self.label());
        let (first, limit) = (self.declare(counter), self.registers(1));
        self.store(from, first);
        self.store(to, Place::Register(limit));
        if from.constant_int().zip(to.constant_int()).is_none_or(|(from, to)| from >= to) {
            self.briefly(|writer| {
                let (runs, b) = (writer.temporary(1), Operand::At(Place::Register(limit)));
                writer.push(Instruction::Binary {
                    op: BinaryOp::LessInt,
                    to: runs,
                    a: Operand::At(first),
                    b,
                });
                writer.jump_if(Operand::At(runs), false, end);
            });
        }
        self.mark(top);
        self.loop_body(body, end);
        self.push(Instruction::Next { counter: self.locals[counter.0], end: limit, to: top.0 });
        self.mark(end);
    }

    fn repeat(&mut self, condition: Option<&Expr>, body: &Block) {
        let (top, end) = (self.label(), self.label());
        self.mark(top);
        condition.into_iter().for_each(|condition| self.branch(condition, false, end));
        self.loop_body(body, end);
        self.jump(top);
        self.mark(end);
    }

    fn hold(&mut self, condition: &Expr, body: &Block, span: Span) {
        let (top, end) = (self.label(), self.label());
        self.push(Instruction::JumpIfSkipping { to: end.0 });
        self.mark(top);
        self.branch(condition, false, end);
        self.loop_body(body, end);
        self.event(Instruction::Hold { again: top.0 }, span);
        self.mark(end);
    }
}
