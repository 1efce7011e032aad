//! Lowers arithmetic, with a peephole optimisation that fuses consecutive steps into one op.
//!
//! Offsets and damage are mostly affine expressions, such as `8 + 3 * i`. The compiler works those
//! out in one register, so where an op overwrites the result of the op before, nothing else can
//! need that result. A fused op gives the same bits and the same faults as its parts.

use super::RoutineLowering;
use super::operands::Destination;
use crate::bytecode::{BinaryOp, Operand, Place, UnaryOp, Word};
use crate::link::LinkResult;
use crate::vm::{Address, Op, ValueSource};

const FLOAT_ONE: Word = 1.0_f32.to_bits();

/// The identity of float addition. Adding -0 changes no float, where adding 0 would change -0.
const NEGATIVE_ZERO: Word = (-0.0_f32).to_bits();

fn negate_float(word: Word) -> Word {
    (-f32::from_bits(word)).to_bits()
}

impl RoutineLowering<'_, '_, '_> {
    pub(super) fn lower_unary(&mut self, op: UnaryOp, to: Place, a: Operand) -> LinkResult {
        let destination = self.destination(to, 1)?;
        let to = destination.address;
        let a = self.operand_in_memory(a, to)?;
        let lowered = match op {
            UnaryOp::ToFloat => Op::AffineIntToFloat { to, a, scale: 1, offset: 0 },
            _ => Op::Unary { op, to, a },
        };
        self.emit_arithmetic(lowered, destination);
        Ok(())
    }

    pub(super) fn lower_binary(
        &mut self,
        op: BinaryOp,
        to: Place,
        a: Operand,
        b: Operand,
    ) -> LinkResult {
        use ValueSource::{Constant, Memory};
        let destination = self.destination(to, 1)?;
        let to = destination.address;
        let lowered = match (self.lower_operand(a)?, self.lower_operand(b)?) {
            (Memory(a), Memory(b)) => binary_op(op, to, a, b),
            (Constant(k), Memory(b)) if has_commutative_affine_form(op) => {
                binary_op_with_constant(op, to, b, k)
            }
            (Constant(k), Memory(b)) => Op::KBinary { op, to, k, b },
            (_, Constant(k)) => binary_op_with_constant(op, to, self.operand_in_memory(a, to)?, k),
        };
        self.emit_arithmetic(lowered, destination);
        Ok(())
    }

    /// Emits an op, or fuses it into the op before if that is possible.
    fn emit_arithmetic(&mut self, op: Op, destination: Destination) {
        if self.may_fuse
            && let Some(previous) = self.class.code.ops.last_mut()
            && let Some(fused) = fuse(*previous, op)
        {
            *previous = fused;
        } else {
            self.emit(op);
        }
        self.finish_write(destination);
    }
}

/// Picks the op for `a op b`.
fn binary_op(op: BinaryOp, to: Address, a: Address, b: Address) -> Op {
    match op {
        BinaryOp::AddInt => Op::AddInt { to, a, b },
        BinaryOp::AddFloat => Op::AddFloat { to, a, b },
        BinaryOp::SubtractFloat => Op::SubtractFloat { to, a, b },
        BinaryOp::MultiplyFloat => Op::MultiplyFloat { to, a, b },
        _ => Op::Binary { op, to, a, b },
    }
}

/// Picks the op for `a op k`.
fn binary_op_with_constant(op: BinaryOp, to: Address, a: Address, k: Word) -> Op {
    match op {
        BinaryOp::AddInt => Op::AffineInt { to, a, scale: 1, offset: k },
        BinaryOp::MultiplyInt => Op::AffineInt { to, a, scale: k, offset: 0 },
        BinaryOp::AddFloat => Op::AffineFloat { to, a, scale: FLOAT_ONE, offset: k },
        BinaryOp::SubtractFloat => {
            Op::AffineFloat { to, a, scale: FLOAT_ONE, offset: negate_float(k) }
        }
        BinaryOp::MultiplyFloat => Op::AffineFloat { to, a, scale: k, offset: NEGATIVE_ZERO },
        _ => Op::BinaryK { op, to, a, k },
    }
}

/// Checks whether `k op b` can swap its operands to become an affine op.
fn has_commutative_affine_form(op: BinaryOp) -> bool {
    matches!(
        op,
        BinaryOp::AddInt | BinaryOp::MultiplyInt | BinaryOp::AddFloat | BinaryOp::MultiplyFloat
    )
}

/// Gives one op that does the work of `first` and then `second`, if there is one.
fn fuse(first: Op, second: Op) -> Option<Op> {
    use Op::*;
    let (AffineInt { to, .. } | AffineFloat { to, .. } | MultiplyFloat { to, .. }) = first else {
        return None;
    };
    if !updates_in_place(second, to) {
        return None;
    }
    let other_term = |left: Address, right: Address| if left == to { right } else { left };
    match (first, second) {
        // (a * scale) + offset
        (AffineInt { a, scale, offset: 0, .. }, AffineInt { scale: 1, offset, .. }) => {
            Some(AffineInt { to, a, scale, offset })
        }
        // float(a * scale + offset)
        (AffineInt { a, scale, offset, .. }, AffineIntToFloat { scale: 1, offset: 0, .. }) => {
            Some(AffineIntToFloat { to, a, scale, offset })
        }
        (AffineFloat { a, scale, offset: NEGATIVE_ZERO, .. }, _) => match second {
            // (a * scale) + offset
            AffineFloat { scale: FLOAT_ONE, offset, .. } => {
                Some(AffineFloat { to, a, scale, offset })
            }
            // (a * scale) + addend
            AddFloat { a: left, b: right, .. } => {
                Some(MultiplyKAdd { to, a, k: scale, addend: other_term(left, right) })
            }
            // addend - (a * scale)
            SubtractFloat { a: addend, .. } => {
                Some(MultiplyKAdd { to, a, k: negate_float(scale), addend })
            }
            _ => None,
        },
        // (a * b) + addend
        (MultiplyFloat { a, b, .. }, AddFloat { a: left, b: right, .. }) => {
            Some(MultiplyAdd { to, a, b, addend: other_term(left, right) })
        }
        _ => None,
    }
}

/// Checks whether `op` reads `address` as exactly one operand, and overwrites it with the result.
/// For a subtraction, that operand must be the second.
fn updates_in_place(op: Op, address: Address) -> bool {
    match op {
        Op::AffineInt { to, a, .. }
        | Op::AffineIntToFloat { to, a, .. }
        | Op::AffineFloat { to, a, .. } => to == address && a == address,
        Op::AddFloat { to, a, b } => to == address && (a == address) != (b == address),
        Op::SubtractFloat { to, a, b } => to == address && b == address && a != address,
        _ => false,
    }
}
