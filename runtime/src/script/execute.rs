//! The instruction loop.

use std::ops::Range;

use super::{Address, Cause, Machine, Op, Pc, Rare, Run, Site, Window};
use crate::builtins::{ARGUMENT_WORDS, Class, Handler};
use crate::bytecode::{BinaryOp, UnaryOp};

/// Why a list or a block stopped running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    End,
    /// A list is at a timer or a `hold`, and its cursor says where it resumes.
    Waiting,
    /// A list has played another subaction.
    Played,
    /// The caller is to change to the action in the scratch space.
    Goto,
}

impl Machine<'_> {
    /// Runs from `start` until the list or block stops.
    pub(super) fn execute(&mut self, start: Pc) -> Run<Stop> {
        let mut pc = start as usize;
        let mut left = self.entity.instructions_left;
        let stop = self.dispatch(&mut pc, &mut left);
        self.entity.instructions_left = left;
        stop.map_err(|cause| self.blame(cause, pc as Pc - 1))
    }

    /// `pc` and `left` are the caller's locals, so that they stay in registers. On return `pc` is
    /// one past the last op.
    #[inline(always)]
    fn dispatch(&mut self, pc: &mut usize, left: &mut u32) -> Run<Stop> {
        let code = &self.program.code;
        let ops = &code.ops[..];
        macro_rules! word {
            ($address:expr) => {
                self.memory[usize::from($address)]
            };
        }
        macro_rules! compute {
            ($to:expr, $op:ident, $a:expr, $b:expr) => {
                word!($to) = BinaryOp::$op.apply($a, $b)?
            };
        }
        loop {
            let op = &ops[*pc];
            *pc += 1;
            *left = left.checked_sub(1).ok_or(Cause::OutOfInstructions)?;
            match *op {
                Op::Set { to, k } => word!(to) = k,
                Op::Copy { to, a } => word!(to) = word!(a),
                Op::ToFloat { to, a } => word!(to) = UnaryOp::ToFloat.apply(word!(a))?,
                Op::Unary { op, to, a } => word!(to) = op.apply(word!(a))?,
                Op::AddInt { to, a, b } => compute!(to, AddInt, word!(a), word!(b)),
                Op::AddFloat { to, a, b } => compute!(to, AddFloat, word!(a), word!(b)),
                Op::SubtractFloat { to, a, b } => compute!(to, SubtractFloat, word!(a), word!(b)),
                Op::MultiplyFloat { to, a, b } => compute!(to, MultiplyFloat, word!(a), word!(b)),
                Op::AddIntK { to, a, k } => compute!(to, AddInt, word!(a), k),
                Op::MultiplyIntK { to, a, k } => compute!(to, MultiplyInt, word!(a), k),
                Op::AddFloatK { to, a, k } => compute!(to, AddFloat, word!(a), k),
                Op::MultiplyFloatK { to, a, k } => compute!(to, MultiplyFloat, word!(a), k),
                Op::Binary { op, to, a, b } => word!(to) = op.apply(word!(a), word!(b))?,
                Op::BinaryK { op, to, a, k } => word!(to) = op.apply(word!(a), k)?,
                Op::KBinary { op, to, k, b } => word!(to) = op.apply(k, word!(b))?,

                Op::Jump { target } => *pc = target as usize,
                Op::JumpIf { test, is, target } => {
                    if (word!(test) != 0) == is {
                        *pc = target as usize;
                    }
                }
                Op::JumpIfSkipping { target } => {
                    if self.skipping() {
                        *pc = target as usize;
                    }
                }
                Op::Next { counter, end, target } => {
                    let count = word!(counter).wrapping_add(1);
                    word!(counter) = count;
                    if count.cast_signed() < word!(end).cast_signed() {
                        *pc = target as usize;
                    }
                }
                Op::Call { link, target } => {
                    word!(link) = *pc as Pc;
                    *pc = target as usize;
                }
                Op::Return { link } => *pc = word!(link) as usize,
                Op::End => return Ok(Stop::End),
                Op::Builtin { site } => self.call(&code.sites[site as usize])?,
                Op::Wrote { flag } => self.wrote_flag(flag.into()),

                Op::Wait { frames } => {
                    let frames = i64::from(self.fetch(frames).cast_signed());
                    if self.suspend(*pc as Pc, |stamp| stamp + frames)? {
                        return Ok(Stop::Waiting);
                    }
                }
                Op::At { frame } => {
                    let frame = i64::from(self.fetch(frame).cast_signed());
                    if self.suspend(*pc as Pc, |_| frame)? {
                        return Ok(Stop::Waiting);
                    }
                }
                Op::Hold { target } => {
                    if !self.skipping() {
                        return self.hold(target).map(|()| Stop::Waiting);
                    }
                }
                Op::Rare { index } => {
                    // A change runs skipped frames, which spend from the same allowance.
                    self.entity.instructions_left = *left;
                    let stop = self.run_rare(&code.rare[index as usize], *pc as Pc - 1);
                    *left = self.entity.instructions_left;
                    if let Some(stop) = stop? {
                        return Ok(stop);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn call(&mut self, site: &Site) -> Run {
        let mut computed;
        let mut arguments = &site.arguments;
        if !site.computed.is_empty() {
            computed = site.arguments;
            for &(word, address) in &site.computed {
                computed.words[usize::from(word) % ARGUMENT_WORDS] =
                    self.memory[usize::from(address)];
            }
            arguments = &computed;
        }

        let answer = if site.class == Class::Once && self.skipping() {
            [0; 2]
        } else {
            let answer = match site.handler {
                Handler::Pure(compute) => compute(arguments)?,
                Handler::Script(run) => run(self, arguments)?,
            };
            if site.class != Class::Query && self.recording() {
                self.record_call(site.builtin, arguments);
            }
            answer
        };
        let result = usize::from(site.result);
        match site.result_words {
            0 => {}
            1 => self.memory[result] = answer[0],
            _ => self.memory[result..result + 2].copy_from_slice(&answer),
        }
        Ok(())
    }

    #[inline(never)]
    fn run_rare(&mut self, op: &Rare, pc: Pc) -> Run<Option<Stop>> {
        match *op {
            Rare::Index { to, index, length, stride } => {
                let index = u16::try_from(self.fetch(index)).ok().filter(|&index| index < length);
                let index = index.ok_or(Cause::OutsideArray)?;
                self.memory[usize::from(to)] = u32::from(index) * u32::from(stride);
            }
            Rare::Load { to, words, from } => {
                let from = self.locate(from, words.into())?;
                self.memory.copy_within(from, to.into());
            }
            Rare::Store { to, ref from } => {
                for (address, &source) in self.locate(to, from.len())?.zip(from) {
                    self.memory[address] = self.fetch(source);
                }
            }
            Rare::Narrow { to, handle, kind } => {
                let handle = self.fetch(handle);
                self.memory[usize::from(to)] = self.find(handle, kind).map_or(0, |_| handle);
            }
            Rare::Read { to, words, handle, kind, from } => {
                let slot = self.find(self.fetch(handle), kind).ok_or(Cause::NoEntity)?;
                self.read_from(slot, self.locate(from, words.into())?, to);
            }
            Rare::Write { handle, kind, to, flag, op, ref from } => {
                let to = self.locate(to, from.len())?;
                if let Some(slot) = self.find(self.fetch(handle), kind) {
                    self.write_to(slot, to.start as Address, flag, op, from, pc)?;
                }
            }
            Rare::Play { .. } | Rare::Pass { .. } | Rare::Goto { .. } if self.skipping() => {}
            Rare::Play { subaction, from } => {
                let from = from.map_or(1, |from| self.fetch(from).cast_signed());
                return self.ask_play(self.fetch(subaction), from);
            }
            Rare::Pass { subaction } => self.ask_pass(self.fetch(subaction), pc)?,
            Rare::Goto { action, ref arguments } => {
                return self.ask_goto(self.fetch(action), arguments).map(|()| Some(Stop::Goto));
            }
        }
        Ok(None)
    }

    /// The addresses of `words` words seen through a window.
    fn locate(&self, window: Window, words: usize) -> Run<Range<usize>> {
        let offset = self.fetch(window.offset) as usize;
        if offset.saturating_add(words) > window.words.into() {
            return Err(Cause::OutsideArray);
        }
        let start = usize::from(window.start) + offset;
        Ok(start..start + words)
    }
}
