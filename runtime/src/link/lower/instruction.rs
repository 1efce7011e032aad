//! Lowering one instruction. Jumps keep their targets, for the routine to mend.

use super::{Instance, Use};
use crate::Kind;
use crate::bytecode::{Callee, Instruction, Operand, Place, Region};
use crate::link::members::FieldSlot;
use crate::link::{Linked, require};
use crate::vm::{Address, Op, Rare, Source, Window};

const MISFIT: &str = "its code does not fit what it names; it may need a newer Passframe";

pub(super) fn fits(holds: bool) -> Linked {
    require(holds, || MISFIT.into())
}

/// Somewhere that an instruction writes.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) to: Address,
    flag: Option<u16>,
}

impl Instance<'_, '_, '_> {
    pub(super) fn instruction(&mut self, instruction: &Instruction) -> Linked {
        match *instruction {
            Instruction::Move { to, ref from } => {
                let target = self.target(to, from.len())?;
                self.copy(target.to.into(), from)?;
                self.wrote(target);
            }
            Instruction::Unary { op, to, a } => self.unary(op, to, a)?,
            Instruction::Binary { op, to, a, b } => self.binary(op, to, a, b)?,
            Instruction::Jump { to } => self.push(Op::Jump { target: to }),
            Instruction::JumpIf { test, is, to: target } => match self.source(test)? {
                Source::At(test) => self.push(Op::JumpIf { test, is, target }),
                Source::Constant(word) if (word != 0) == is => self.push(Op::Jump { target }),
                Source::Constant(_) => {}
            },
            Instruction::JumpIfSkipping { to } => self.push(Op::JumpIfSkipping { target: to }),
            Instruction::Next { counter, end, to } => {
                let [counter, end] = [counter, end].map(|register| self.register(register));
                self.push(Op::Next { counter, end, target: to });
            }
            Instruction::Call { callee, ref arguments, result, words } => {
                self.call(callee, arguments, result, words.into())?;
            }
            Instruction::Builtin { name, ref arguments, result } => {
                self.builtin(name, arguments, result)?;
            }
            Instruction::Return { ref value } if self.usage.called => {
                self.copy(self.usage.area + self.frame.result, value)?;
                self.push(Op::Return { link: (self.usage.area + self.frame.link) as Address });
            }
            Instruction::Return { .. } => self.push(Op::End),
            Instruction::Wait { frames } => {
                let frames = self.source(frames)?;
                self.push(Op::Wait { frames });
            }
            Instruction::At { frame } => {
                let frame = self.source(frame)?;
                self.push(Op::At { frame });
            }
            Instruction::Hold { again } => self.push(Op::Hold { target: again }),
            _ => self.rare(instruction)?,
        }
        Ok(())
    }

    fn rare(&mut self, instruction: &Instruction) -> Linked {
        let mut written = None;
        let mut to = |this: &mut Self, place, words: u16| {
            Linked::Ok(written.insert(this.target(place, words.into())?).to)
        };
        let rare = match *instruction {
            Instruction::Index { to: place, index, length, stride } => {
                Rare::Index { to: to(self, place, 1)?, index: self.source(index)?, length, stride }
            }
            Instruction::Load { to: place, words, from } => {
                let start = self.place(from.start, from.words.into())?.0;
                Rare::Load { to: to(self, place, words)?, words, from: self.window(start, from)? }
            }
            Instruction::Store { to: region, ref from } => {
                let start = to(self, region.start, region.words)?;
                Rare::Store { to: self.window(start, region)?, from: self.sources(from)? }
            }
            Instruction::Narrow { to: place, handle, kind } => Rare::Narrow {
                to: to(self, place, 1)?,
                handle: self.source(handle)?,
                kind: kind.map(|id| self.lowering.names.kind(self.unit, id)).transpose()?,
            },
            Instruction::Read { to: place, words, handle, from } => {
                self.lowering.needs.uses.reads_other_entities = true;
                let (kind, _, from) = self.foreign(from)?;
                Rare::Read {
                    to: to(self, place, words)?,
                    words,
                    handle: self.source(handle)?,
                    kind,
                    from,
                }
            }
            Instruction::Write { handle, to, op, ref from } => {
                let (kind, FieldSlot { flag, writable, .. }, to) = self.foreign(to)?;
                fits(writable)?;
                Rare::Write {
                    handle: self.source(handle)?,
                    kind,
                    to,
                    flag,
                    op,
                    from: self.sources(from)?,
                }
            }
            Instruction::Play { subaction, from } => Rare::Play {
                subaction: self.source(subaction)?,
                from: from.map(|from| self.source(from)).transpose()?,
            },
            Instruction::Pass { subaction } => Rare::Pass { subaction: self.source(subaction)? },
            Instruction::Goto { action, ref arguments } => {
                Rare::Goto { action: self.source(action)?, arguments: self.sources(arguments)? }
            }
            _ => return fits(false),
        };
        let index = self.lowering.code.rare.len() as u32;
        self.lowering.code.rare.push(rare);
        self.push(Op::Rare { index });
        written.into_iter().for_each(|target| self.wrote(target));
        Ok(())
    }

    fn call(
        &mut self,
        callee: Callee,
        arguments: &[Operand],
        result: Place,
        words: usize,
    ) -> Linked {
        let chain = self.lowering.frames.callee(self.chain, callee)?;
        let Some(&body) = chain.last() else { return fits(words == 0) };
        let routine = self.lowering.names.routine(body);
        fits(arguments.len() == routine.parameters.into() && words <= routine.result.into())?;

        let (area, frame) = (self.usage.area, self.lowering.frames.place(chain)?);
        let target = self.lowering.routine(chain, Use { area, called: true })?;
        self.copy(area + frame.registers, arguments)?;
        self.push(Op::Call { link: (area + frame.link) as Address, target });
        if words > 0 {
            let target = self.target(result, words)?;
            for (to, a) in (target.to..).zip(area + frame.result..).take(words) {
                self.push(Op::Copy { to, a: a as Address });
            }
            self.wrote(target);
        }
        Ok(())
    }

    fn push(&mut self, op: Op) {
        self.lowering.code.ops.push(op);
    }

    pub(super) fn write(&mut self, target: Target, op: Op) {
        self.push(op);
        self.wrote(target);
    }

    fn wrote(&mut self, target: Target) {
        self.lowering.code.ops.extend(target.flag.map(|flag| Op::Wrote { flag }));
    }

    fn copy(&mut self, to: usize, from: &[Operand]) -> Linked {
        for (to, &operand) in (to as Address..).zip(from) {
            match self.source(operand)? {
                Source::At(a) if a == to => {}
                Source::At(a) => self.push(Op::Copy { to, a }),
                Source::Constant(k) => self.push(Op::Set { to, k }),
            }
        }
        Ok(())
    }

    /// Where an operand is. A constant is first put in `spare`.
    pub(super) fn address_of(&mut self, operand: Operand, spare: Address) -> Linked<Address> {
        match self.source(operand)? {
            Source::At(address) => Ok(address),
            Source::Constant(_) => self.copy(spare.into(), &[operand]).map(|()| spare),
        }
    }

    fn register(&self, register: u16) -> Address {
        (self.usage.area + self.frame.registers + usize::from(register)) as Address
    }

    /// The address of `words` words of the running entity, and the field that they are in.
    fn place(&self, place: Place, words: usize) -> Linked<(Address, Option<FieldSlot>)> {
        match place {
            Place::Register(first) => {
                fits(self.frame.registers + usize::from(first) + words <= self.frame.result)?;
                Ok((self.register(first), None))
            }
            Place::Field(id, word) => {
                let (owner, slot) = self.lowering.names.field(self.unit, id)?;
                self.lowering.names.inherits(self.lowering.members, owner)?;
                fits(usize::from(word) + words <= slot.words)?;
                let start = if slot.in_action { self.lowering.layout.action } else { 0 };
                Ok(((start + slot.offset) as Address + word, Some(slot)))
            }
        }
    }

    pub(super) fn target(&self, place: Place, words: usize) -> Linked<Target> {
        let (to, slot) = self.place(place, words)?;
        fits(slot.is_none_or(|slot| slot.writable))?;
        Ok(Target { to, flag: slot.and_then(|slot| slot.flag) })
    }

    /// Part of a field of another entity, and the kind that it must be.
    fn foreign(&mut self, region: Region) -> Linked<(Option<Kind>, FieldSlot, Window)> {
        let Place::Field(id, word) = region.start else { return Err(MISFIT.into()) };
        let (owner, slot) = self.lowering.names.field(self.unit, id)?;
        let start = slot.offset + usize::from(word);
        fits(!slot.in_action && start + usize::from(region.words) <= slot.range().end)?;
        Ok((owner, slot, self.window(start as Address, region)?))
    }

    fn window(&mut self, start: Address, region: Region) -> Linked<Window> {
        Ok(Window { start, words: region.words, offset: self.source(region.offset)? })
    }

    pub(super) fn source(&mut self, operand: Operand) -> Linked<Source> {
        Ok(match operand {
            Operand::At(place) => Source::At(self.place(place, 1)?.0),
            Operand::Constant(constant) => {
                Source::Constant(self.lowering.constant(self.unit, constant)?)
            }
        })
    }

    fn sources(&mut self, operands: &[Operand]) -> Linked<Box<[Source]>> {
        self.lowering.code.operands += operands.len();
        operands.iter().map(|&operand| self.source(operand)).collect()
    }
}
