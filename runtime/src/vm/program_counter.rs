//! The program counter, which also enforces the limit on instructions in a tick.

use super::{FaultCause, Op, Pc, ScriptResult};

/// The next op to run, and what is left of the tick's instruction budget.
///
/// Only a jump can keep code running, so only a jump checks the budget. Between jumps, the budget
/// and the remaining ops fall together, so storing their difference makes counting free.
pub(super) struct ProgramCounter<'c> {
    ops: &'c [Op],
    /// The ops from the next one to the end of the program.
    remaining: std::slice::Iter<'c, Op>,
    /// The instructions left in the budget, minus the length of `remaining`.
    budget_offset: isize,
}

impl<'c> ProgramCounter<'c> {
    #[inline(always)]
    pub(super) fn new(ops: &'c [Op], next: Pc, instructions_left: u32) -> ProgramCounter<'c> {
        let remaining = ops[next as usize..].iter();
        let budget_offset = instructions_left as isize - remaining.len() as isize;
        ProgramCounter { ops, remaining, budget_offset }
    }

    /// Fetches the next op, and moves past it.
    #[inline(always)]
    pub(super) fn advance(&mut self) -> &'c Op {
        self.remaining.next().expect("every routine ends in a return")
    }

    /// Gives the index of the op after the running one.
    pub(super) fn next(&self) -> Pc {
        (self.ops.len() - self.remaining.len()) as Pc
    }

    /// Gives the index of the running op.
    pub(super) fn current(&self) -> Pc {
        self.next() - 1
    }

    pub(super) fn instructions_left(&self) -> u32 {
        self.budget().max(0) as u32
    }

    /// Gives the instructions left, which is negative once the code has overspent.
    #[inline(always)]
    fn budget(&self) -> isize {
        self.budget_offset + self.remaining.len() as isize
    }

    /// Jumps to `target`, or faults if the budget is overspent.
    #[inline(always)]
    pub(super) fn jump(&mut self, target: Pc) -> ScriptResult {
        let budget = self.budget();
        if budget < 0 {
            return Err(FaultCause::OutOfInstructions);
        }
        *self = ProgramCounter::new(self.ops, target, budget as u32);
        Ok(())
    }
}
