//! The program counter, which also counts instructions against the tick's budget of work.

use super::{FaultCause, Op, Pc, ScriptResult};

/// The next op to run, and what is left of the tick's budget of work.
///
/// Only a jump or a costly op checks the budget, and the linker puts jumps in any long run of other
/// ops. In between, the budget and the remaining ops fall together, so storing their difference makes
/// counting free.
pub(super) struct ProgramCounter<'c> {
    ops: &'c [Op],
    /// The ops from the next one to the end of the program.
    remaining: std::slice::Iter<'c, Op>,
    /// The work left in the budget, minus the length of `remaining`.
    budget_offset: isize,
}

impl<'c> ProgramCounter<'c> {
    #[inline(always)]
    pub(super) fn new(ops: &'c [Op], next: Pc, work_left: u32) -> ProgramCounter<'c> {
        let remaining = ops[next as usize..].iter();
        let budget_offset = work_left as isize - remaining.len() as isize;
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

    pub(super) fn work_left(&self) -> u32 {
        self.budget().max(0) as u32
    }

    /// Gives the work left, which is negative once the code has overspent.
    #[inline(always)]
    fn budget(&self) -> isize {
        self.budget_offset + self.remaining.len() as isize
    }

    /// Charges for work other than ops, and faults if that overspends the budget.
    #[inline(always)]
    pub(super) fn spend(&mut self, cost: u32) -> ScriptResult {
        self.budget_offset -= cost as isize;
        if self.budget() < 0 { Err(FaultCause::OutOfWork) } else { Ok(()) }
    }

    /// Jumps to `target`, or faults if the budget is overspent.
    #[inline(always)]
    pub(super) fn jump(&mut self, target: Pc) -> ScriptResult {
        let budget = self.budget();
        if budget < 0 {
            return Err(FaultCause::OutOfWork);
        }
        *self = ProgramCounter::new(self.ops, target, budget as u32);
        Ok(())
    }
}
