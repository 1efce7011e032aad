//! Where running code has got to.

use super::{Cause, Op, Pc, ScriptResult};

/// The next op, and the tick's allowance of instructions.
///
/// Only a jump can keep code running, so only a jump checks the allowance. Until then, it runs out
/// at a fixed distance ahead.
pub(super) struct Counter<'c> {
    ops: &'c [Op],
    rest: std::slice::Iter<'c, Op>,
    /// The instructions left, less the length of `rest`.
    surplus: isize,
}

impl<'c> Counter<'c> {
    #[inline(always)]
    pub(super) fn new(ops: &'c [Op], next: Pc, left: u32) -> Counter<'c> {
        let rest = ops[next as usize..].iter();
        Counter { ops, surplus: left as isize - rest.len() as isize, rest }
    }

    #[inline(always)]
    pub(super) fn advance(&mut self) -> &'c Op {
        self.rest.next().expect("every routine ends in a return")
    }

    pub(super) fn next(&self) -> Pc {
        (self.ops.len() - self.rest.len()) as Pc
    }

    /// The op that is running.
    pub(super) fn last(&self) -> Pc {
        self.next() - 1
    }

    pub(super) fn left(&self) -> u32 {
        (self.surplus + self.rest.len() as isize).max(0) as u32
    }

    #[inline(always)]
    pub(super) fn jump(&mut self, target: Pc) -> ScriptResult {
        let left = self.surplus + self.rest.len() as isize;
        if left < 0 {
            return Err(Cause::OutOfInstructions);
        }
        *self = Counter::new(self.ops, target, left as u32);
        Ok(())
    }
}
