//! Lowering arithmetic, and merging steps of a sum into one op.
//!
//! Offsets and damage are mostly straight lines, such as `8 + 3 * i`. The compiler works those out in
//! one register, so where an op overwrites the result of the one before, nothing else can want that
//! result. A merged op gives the same bits and the same faults as its parts.

use super::Instance;
use super::instruction::Target;
use crate::bytecode::{BinaryOp, Operand, Place, UnaryOp, Word};
use crate::link::Linked;
use crate::vm::{Op, Source};

const ONE: Word = 1.0_f32.to_bits();
/// Adding this changes no float, not even a zero.
const NOTHING: Word = (-0.0_f32).to_bits();

fn negated(float: Word) -> Word {
    (-f32::from_bits(float)).to_bits()
}

impl Instance<'_, '_, '_> {
    pub(super) fn unary(&mut self, op: UnaryOp, to: Place, a: Operand) -> Linked {
        let target = self.target(to, 1)?;
        let (to, a) = (target.to, self.address_of(a, target.to)?);
        let op = match op {
            UnaryOp::ToFloat => Op::LineToFloat { to, a, times: 1, plus: 0 },
            _ => Op::Unary { op, to, a },
        };
        self.merge(target, op);
        Ok(())
    }

    pub(super) fn binary(&mut self, op: BinaryOp, to: Place, a: Operand, b: Operand) -> Linked {
        use BinaryOp::*;
        let target = self.target(to, 1)?;
        let to = target.to;
        let with_constant = |a, k| match op {
            AddInt => Op::LineInt { to, a, times: 1, plus: k },
            MultiplyInt => Op::LineInt { to, a, times: k, plus: 0 },
            AddFloat => Op::LineFloat { to, a, times: ONE, plus: k },
            SubtractFloat => Op::LineFloat { to, a, times: ONE, plus: negated(k) },
            MultiplyFloat => Op::LineFloat { to, a, times: k, plus: NOTHING },
            _ => Op::BinaryK { op, to, a, k },
        };
        let lowered = match (self.source(a)?, op, self.source(b)?) {
            (Source::At(a), AddInt, Source::At(b)) => Op::AddInt { to, a, b },
            (Source::At(a), AddFloat, Source::At(b)) => Op::AddFloat { to, a, b },
            (Source::At(a), SubtractFloat, Source::At(b)) => Op::SubtractFloat { to, a, b },
            (Source::At(a), MultiplyFloat, Source::At(b)) => Op::MultiplyFloat { to, a, b },
            (Source::At(a), _, Source::At(b)) => Op::Binary { op, to, a, b },
            (
                Source::Constant(k),
                AddInt | MultiplyInt | AddFloat | MultiplyFloat,
                Source::At(b),
            ) => with_constant(b, k),
            (Source::Constant(k), _, Source::At(b)) => Op::KBinary { op, to, k, b },
            (_, _, Source::Constant(k)) => with_constant(self.address_of(a, to)?, k),
        };
        self.merge(target, lowered);
        Ok(())
    }

    fn merge(&mut self, target: Target, op: Op) {
        let ops = &mut self.lowering.code.ops;
        let merged = ops.last().filter(|_| self.follows_on).and_then(|&last| merged(last, op));
        if merged.is_some() {
            ops.pop();
        }
        self.write(target, merged.unwrap_or(op));
    }
}

fn merged(first: Op, second: Op) -> Option<Op> {
    use Op::*;
    // What the second op does to the result of the first, which it must overwrite.
    let (to, other) = match second {
        LineInt { to, a, .. } | LineToFloat { to, a, .. } | LineFloat { to, a, .. } if a == to => {
            (to, to)
        }
        AddFloat { to, a, b } | AddFloat { to, a: b, b: a } | SubtractFloat { to, a, b }
            if b == to && a != to =>
        {
            (to, a)
        }
        _ => return None,
    };
    match (first, second) {
        (LineInt { to: t, a, times, plus: 0 }, LineInt { times: 1, plus, .. }) if t == to => {
            Some(LineInt { to, a, times, plus })
        }
        (LineInt { to: t, a, times, plus }, LineToFloat { times: 1, plus: 0, .. }) if t == to => {
            Some(LineToFloat { to, a, times, plus })
        }
        (LineFloat { to: t, a, times, plus: NOTHING }, _) if t == to => match second {
            LineFloat { times: ONE, plus, .. } => Some(LineFloat { to, a, times, plus }),
            AddFloat { .. } => Some(MultiplyKAdd { to, a, times, plus: other }),
            SubtractFloat { .. } => {
                Some(MultiplyKAdd { to, a, times: negated(times), plus: other })
            }
            _ => None,
        },
        (MultiplyFloat { to: t, a, b }, AddFloat { .. }) if t == to => {
            Some(MultiplyAdd { to, a, b, plus: other })
        }
        _ => None,
    }
}
