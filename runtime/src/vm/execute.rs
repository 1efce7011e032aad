//! The interpreter's dispatch loop.
//!
//! The loop runs a *list*, which is a subaction's timed script and can be suspended, or a *block*,
//! which belongs to an action or a hook and cannot. A list's *stamp* is the frame that it is on.

use std::ops::Range;

use super::machine::RunMode;
use super::program_counter::ProgramCounter;
use super::{ArrayRegion, FaultCause, Machine, Op, Pc, RareOp, ScriptResult};
use crate::Handle;
use crate::bytecode::{ArithmeticError, BinaryOp, UnaryOp, Word};
use crate::work::RESUME_COST;

/// The reason why a list or a block has stopped running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StopReason {
    /// The code has run to its end.
    End,
    /// A list is suspended at a timer or a `hold`, and its cursor says where it resumes.
    Waiting,
    /// A list has run `play`, which has already replaced the subaction.
    Played,
    /// The code has run `goto`, and the caller must call [`Machine::change_action`].
    Goto,
}

impl<'a> Machine<'a> {
    /// Runs ops from `start` until the list or block stops.
    #[inline(always)]
    pub(super) fn execute(&mut self, start: Pc) -> ScriptResult<StopReason> {
        match self.scratch.op_history {
            None => self.execute_ops::<false>(start),
            Some(_) => self.execute_ops::<true>(start),
        }
    }

    /// Runs ops, and with `REMEMBERS_OPS` records each in the history that fair play's blame reads.
    fn execute_ops<const REMEMBERS_OPS: bool>(&mut self, start: Pc) -> ScriptResult<StopReason> {
        let work_left = self.scratch.work.left(self.work_account);
        let mut pc = ProgramCounter::new(&self.program.code.ops, start, work_left);
        if let Err(cause) = pc.spend(self.revision.price(RESUME_COST)) {
            return Err(self.locate_fault(cause, start));
        }
        let result = self.dispatch::<REMEMBERS_OPS>(&mut pc);
        self.scratch.work.set_left(self.work_account, pc.work_left());
        result.map_err(|cause| self.locate_fault(cause, pc.current()))
    }

    /// The hot loop. It is inlined, and `pc` is a local of the caller, so that `pc` stays in CPU
    /// registers.
    #[inline(always)]
    fn dispatch<const REMEMBERS_OPS: bool>(
        &mut self,
        pc: &mut ProgramCounter<'a>,
    ) -> ScriptResult<StopReason> {
        let code = &self.program.code;
        // A local slice stays in CPU registers. Each op that uses `self` must then borrow it again.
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
        loop {
            if REMEMBERS_OPS && let Some(history) = &mut self.scratch.op_history {
                history.record(pc.next(), self.tick, self.slot);
            }
            match *pc.advance() {
                Op::Set { to, k } => word!(to) = k,
                Op::Copy { to, a } => word!(to) = word!(a),
                Op::Unary { op, to, a } => word!(to) = op.apply(word!(a))?,
                Op::Binary { op, to, a, b } => word!(to) = op.apply(word!(a), word!(b))?,
                Op::BinaryK { op, to, a, k } => word!(to) = op.apply(word!(a), k)?,
                Op::KBinary { op, to, k, b } => word!(to) = op.apply(k, word!(b))?,
                Op::AddInt { to, a, b } => word!(to) = apply!(AddInt, word!(a), word!(b)),
                Op::AddFloat { to, a, b } => word!(to) = apply!(AddFloat, word!(a), word!(b)),
                Op::SubtractFloat { to, a, b } => {
                    word!(to) = apply!(SubtractFloat, word!(a), word!(b));
                }
                Op::MultiplyFloat { to, a, b } => {
                    word!(to) = apply!(MultiplyFloat, word!(a), word!(b));
                }
                Op::AffineInt { to, a, scale, offset } => {
                    let product = apply!(MultiplyInt, word!(a), scale);
                    word!(to) = apply!(AddInt, product, offset);
                }
                Op::AffineIntToFloat { to, a, scale, offset } => {
                    let product = apply!(MultiplyInt, word!(a), scale);
                    let sum = apply!(AddInt, product, offset);
                    word!(to) = UnaryOp::ToFloat.apply(sum)?;
                }
                Op::AffineFloat { to, a, scale, offset } => {
                    word!(to) = multiply_add(word!(a), scale, offset)?;
                }
                Op::MultiplyAdd { to, a, b, addend } => {
                    word!(to) = multiply_add(word!(a), word!(b), word!(addend))?;
                }
                Op::MultiplyKAdd { to, a, k, addend } => {
                    word!(to) = multiply_add(word!(a), k, word!(addend))?;
                }

                Op::Jump { target } => pc.jump(target)?,
                Op::JumpIf { test, expected, target } => {
                    if (word!(test) != 0) == expected {
                        pc.jump(target)?;
                    }
                }
                Op::Next { counter, end, target } => {
                    let count = word!(counter).wrapping_add(1);
                    word!(counter) = count;
                    if count.cast_signed() < word!(end).cast_signed() {
                        pc.jump(target)?;
                    }
                }
                Op::Call { return_slot, target } => {
                    word!(return_slot) = pc.next();
                    pc.jump(target)?;
                }
                Op::Return { return_slot } => pc.jump(word!(return_slot))?,
                Op::End => return Ok(StopReason::End),

                Op::Held { button, to } => {
                    self.scratch.input_queries[self.participant].holds.insert(button);
                    word!(to) = self.controller.input.holds(button).into();
                }
                Op::Hitbox { site } if self.mode == RunMode::Live => {
                    let site = &code.call_sites[site as usize];
                    pc.spend(self.revision.price(site.cost))?;
                    self.open_hitbox(site)?;
                    memory = self.memory;
                }
                Op::ClearHitboxes { site } if self.mode == RunMode::Live => {
                    pc.spend(self.revision.price(code.call_sites[site as usize].cost))?;
                    self.clear_hitboxes();
                    memory = self.memory;
                }
                Op::Builtin { site } | Op::Hitbox { site } | Op::ClearHitboxes { site } => {
                    let site = &code.call_sites[site as usize];
                    pc.spend(self.revision.price(site.cost))?;
                    self.call_builtin(site, || pc.current())?;
                    memory = self.memory;
                }

                Op::Wait { frames } => {
                    let frames = i64::from(self.fetch(frames).cast_signed());
                    if self.suspend_list(pc.next(), |stamp| stamp + frames)? {
                        return Ok(StopReason::Waiting);
                    }
                    memory = self.memory;
                }
                Op::At { frame } => {
                    let frame = i64::from(self.fetch(frame).cast_signed());
                    if self.suspend_list(pc.next(), |_| frame)? {
                        return Ok(StopReason::Waiting);
                    }
                    memory = self.memory;
                }
                Op::JumpIfSkipping { target } => {
                    if self.is_skipping() {
                        pc.jump(target)?;
                    }
                    memory = self.memory;
                }
                // A skip catches up within one tick, so it cannot wait at a `hold`.
                Op::Hold { target } => {
                    if !self.is_skipping() {
                        self.hold(target)?;
                        return Ok(StopReason::Waiting);
                    }
                    memory = self.memory;
                }

                Op::FlagWritten { flag } => {
                    self.scratch.record_pc = pc.current();
                    self.note_flag_write(flag.into());
                    memory = self.memory;
                }
                Op::Rare { index } => {
                    let op = &code.rare_ops[index as usize];
                    pc.spend(self.revision.price(op.cost()))?;
                    // `play` and `pass` may run skipped frames, which spend from the same budget.
                    self.scratch.work.set_left(self.work_account, pc.work_left());
                    let result = self.run_rare_op(op, pc.current());
                    let work_left = self.scratch.work.left(self.work_account);
                    *pc = ProgramCounter::new(&code.ops, pc.next(), work_left);
                    if let Some(reason) = result? {
                        return Ok(reason);
                    }
                    memory = self.memory;
                }
            }
        }
    }

    /// Runs one rare op, and gives a reason if the running list or block must stop.
    #[inline(never)]
    fn run_rare_op(&mut self, op: &RareOp, pc: Pc) -> ScriptResult<Option<StopReason>> {
        self.scratch.record_pc = pc;
        match *op {
            RareOp::Index { to, index, length, stride } => {
                // A negative index is a large word, so one comparison checks both bounds.
                let index = self.fetch(index);
                if index >= Word::from(length) {
                    return Err(FaultCause::OutsideArray);
                }
                self.memory[usize::from(to)] = index * Word::from(stride);
            }
            RareOp::Load { to, words, from } => {
                let addresses = self.resolve_region(from, words.into())?;
                self.memory.copy_within(addresses, to.into());
            }
            RareOp::Store { to, ref from } => {
                let addresses = self.resolve_region(to, from.len())?;
                for (address, &source) in addresses.zip(from) {
                    self.memory[address] = self.fetch(source);
                }
            }
            RareOp::Narrow { to, handle, kind } => {
                let handle = Handle(self.fetch(handle));
                let is_match = self.resolve_handle(handle, kind).is_some();
                let Handle(word) = if is_match { handle } else { Handle::NONE };
                self.memory[usize::from(to)] = word;
            }
            RareOp::Read { to, words, handle, kind, from } => {
                let handle = Handle(self.fetch(handle));
                let slot = self.resolve_handle(handle, kind).ok_or(FaultCause::NoEntity)?;
                let addresses = self.resolve_region(from, words.into())?;
                self.read_field(slot, addresses, to);
            }
            RareOp::Write(ref write) => {
                let addresses = self.resolve_region(write.to, write.from.len())?;
                self.write_field(write, addresses, pc)?;
            }
            RareOp::VariableCostCall { site } => {
                self.call_builtin(&self.program.code.call_sites[site as usize], || pc)?;
            }
            // Skipped frames only rebuild flags and hitboxes, so they change no action or
            // subaction.
            RareOp::Play { .. } | RareOp::Pass { .. } | RareOp::Goto { .. }
                if self.is_skipping() => {}
            RareOp::Play { subaction, from } => {
                let from = from.map_or(1, |frame| self.fetch(frame).cast_signed());
                return self.request_play(self.fetch(subaction), from);
            }
            RareOp::Pass { subaction } => self.request_pass(self.fetch(subaction), pc)?,
            RareOp::Goto { action, ref arguments } => {
                self.request_goto(self.fetch(action), arguments)?;
                return Ok(Some(StopReason::Goto));
            }
        }
        Ok(None)
    }

    /// Gives the addresses of `words` words at a region's offset, if they are inside its array.
    fn resolve_region(&self, region: ArrayRegion, words: usize) -> ScriptResult<Range<usize>> {
        let offset = self.fetch(region.offset) as usize;
        if offset.saturating_add(words) > region.words.into() {
            return Err(FaultCause::OutsideArray);
        }
        let start = usize::from(region.start) + offset;
        Ok(start..start + words)
    }
}

/// Computes `a * b + addend`, rounding twice as two separate ops would. Only the sum is checked,
/// because a product that is not finite gives a sum that is not finite.
#[inline(always)]
fn multiply_add(a: Word, b: Word, addend: Word) -> Result<Word, ArithmeticError> {
    let product = f32::from_bits(a) * f32::from_bits(b);
    BinaryOp::AddFloat.apply(product.to_bits(), addend)
}
