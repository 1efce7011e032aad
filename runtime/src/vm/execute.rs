//! The instruction loop.

use std::ops::Range;

use super::counter::Counter;
use super::machine::Mode;
use super::{Address, Cause, Machine, Op, Pc, Rare, ScriptResult, Window};
use crate::bytecode::{ArithmeticError, BinaryOp, UnaryOp, Word};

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

impl<'a> Machine<'a> {
    /// Runs from `start` until the list or block stops.
    pub(super) fn execute(&mut self, start: Pc) -> ScriptResult<Stop> {
        let mut counter =
            Counter::new(&self.program.code.ops, start, self.entity.instructions_left);
        let stop = self.dispatch(&mut counter);
        self.entity.instructions_left = counter.left();
        stop.map_err(|cause| self.blame(cause, counter.last()))
    }

    /// `counter` is the caller's local, so that it stays in registers.
    #[inline(always)]
    fn dispatch(&mut self, counter: &mut Counter<'a>) -> ScriptResult<Stop> {
        let code = &self.program.code;
        // Borrowed again after each use of the machine, so that it can stay in registers between.
        let mut memory = &mut *self.memory;
        macro_rules! word {
            ($address:expr) => {
                memory[usize::from($address)]
            };
        }
        macro_rules! apply {
            ($op:ident, $a:expr, $b:expr) => {
                BinaryOp::$op.apply($a, $b)?
            };
        }
        let to_float = |word| UnaryOp::ToFloat.apply(word);
        loop {
            match *counter.advance() {
                Op::Set { to, k } => word!(to) = k,
                Op::Copy { to, a } => word!(to) = word!(a),
                Op::Unary { op, to, a } => word!(to) = op.apply(word!(a))?,
                Op::Binary { op, to, a, b } => word!(to) = op.apply(word!(a), word!(b))?,
                Op::BinaryK { op, to, a, k } => word!(to) = op.apply(word!(a), k)?,
                Op::KBinary { op, to, k, b } => word!(to) = op.apply(k, word!(b))?,
                Op::AddInt { to, a, b } => word!(to) = apply!(AddInt, word!(a), word!(b)),
                Op::AddFloat { to, a, b } => word!(to) = apply!(AddFloat, word!(a), word!(b)),
                Op::SubtractFloat { to, a, b } => {
                    word!(to) = apply!(SubtractFloat, word!(a), word!(b))
                }
                Op::MultiplyFloat { to, a, b } => {
                    word!(to) = apply!(MultiplyFloat, word!(a), word!(b))
                }
                Op::LineInt { to, a, times, plus } => {
                    word!(to) = apply!(AddInt, apply!(MultiplyInt, word!(a), times), plus);
                }
                Op::LineToFloat { to, a, times, plus } => {
                    word!(to) =
                        to_float(apply!(AddInt, apply!(MultiplyInt, word!(a), times), plus))?;
                }
                Op::LineFloat { to, a, times, plus } => {
                    word!(to) = multiply_add(word!(a), times, plus)?;
                }
                Op::MultiplyAdd { to, a, b, plus } => {
                    word!(to) = multiply_add(word!(a), word!(b), word!(plus))?;
                }
                Op::MultiplyKAdd { to, a, times, plus } => {
                    word!(to) = multiply_add(word!(a), times, word!(plus))?;
                }

                Op::Jump { target } => counter.jump(target)?,
                Op::JumpIf { test, is, target } => {
                    if (word!(test) != 0) == is {
                        counter.jump(target)?;
                    }
                }
                Op::Next { counter: at, end, target } => {
                    let count = word!(at).wrapping_add(1);
                    word!(at) = count;
                    if count.cast_signed() < word!(end).cast_signed() {
                        counter.jump(target)?;
                    }
                }
                Op::Call { link, target } => {
                    word!(link) = counter.next();
                    counter.jump(target)?;
                }
                Op::Return { link } => counter.jump(word!(link))?,
                Op::End => return Ok(Stop::End),
                Op::Held { button, to } => word!(to) = self.controller.input.holds(button).into(),
                Op::Hitbox { packed, .. } if self.mode == Mode::Live => {
                    self.open_packed(&code.hitboxes[packed as usize])?;
                    memory = self.memory;
                }
                Op::ClearHitboxes { .. } if self.mode == Mode::Live => {
                    self.clear_hitboxes();
                    memory = self.memory;
                }
                Op::Builtin { site } | Op::Hitbox { site, .. } | Op::ClearHitboxes { site } => {
                    self.call(&code.sites[site as usize], || counter.last())?;
                    memory = self.memory;
                }
                Op::Wait { frames } => {
                    let frames = i64::from(self.fetch(frames).cast_signed());
                    if self.suspend(counter.next(), |stamp| stamp + frames)? {
                        return Ok(Stop::Waiting);
                    }
                    memory = self.memory;
                }
                Op::At { frame } => {
                    let frame = i64::from(self.fetch(frame).cast_signed());
                    if self.suspend(counter.next(), |_| frame)? {
                        return Ok(Stop::Waiting);
                    }
                    memory = self.memory;
                }
                Op::JumpIfSkipping { target } => {
                    if self.skipping() {
                        counter.jump(target)?;
                    }
                    memory = self.memory;
                }
                Op::Hold { target } => {
                    if !self.skipping() {
                        return self.hold(target).map(|()| Stop::Waiting);
                    }
                    memory = self.memory;
                }
                Op::Wrote { flag } => {
                    self.scratch.record_pc = counter.last();
                    self.wrote_flag(flag.into());
                    memory = self.memory;
                }
                Op::Rare { index } => {
                    // A change runs skipped frames, which spend from the same allowance.
                    self.entity.instructions_left = counter.left();
                    let stop = self.run_rare(&code.rare[index as usize], counter.last());
                    *counter =
                        Counter::new(&code.ops, counter.next(), self.entity.instructions_left);
                    if let Some(stop) = stop? {
                        return Ok(stop);
                    }
                    memory = self.memory;
                }
            }
        }
    }

    #[inline(never)]
    fn run_rare(&mut self, op: &Rare, pc: Pc) -> ScriptResult<Option<Stop>> {
        self.scratch.record_pc = pc;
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
    fn locate(&self, window: Window, words: usize) -> ScriptResult<Range<usize>> {
        let offset = self.fetch(window.offset) as usize;
        if offset.saturating_add(words) > window.words.into() {
            return Err(Cause::OutsideArray);
        }
        let start = usize::from(window.start) + offset;
        Ok(start..start + words)
    }
}

/// Rounds twice, as the two ops would. A product that is not finite leaves the sum so too.
#[inline(always)]
fn multiply_add(a: Word, b: Word, plus: Word) -> Result<Word, ArithmeticError> {
    BinaryOp::AddFloat.apply((f32::from_bits(a) * f32::from_bits(b)).to_bits(), plus)
}
