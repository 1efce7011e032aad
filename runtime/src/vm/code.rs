//! The ops that the interpreter runs. The linker lowers bytecode to ops when a match loads. Ops are
//! never stored, so they are free to change for speed.
//!
//! Scripts cannot recurse, and the linker copies code for each kind of entity. So every variable
//! and every local has one fixed address in the entity's memory, every call has one target, and
//! there is no stack.

use std::ops::Range;

use crate::builtins::{BoundArguments, Builtin, Handler};
use crate::bytecode::{BinaryOp, Type, UnaryOp, Word};
use crate::work::RARE_OP_COST;
use crate::{Button, Kind};

/// A value of the program counter, which is an index into [`LinkedCode::ops`].
pub(crate) type Pc = u32;

/// The index of a word in an entity's memory.
pub(crate) type Address = u16;

/// The ops of a whole program, and the tables that they index.
#[derive(Debug, Default)]
pub(crate) struct LinkedCode {
    pub(crate) ops: Vec<Op>,
    /// The source line of each op, for faults and traces.
    pub(crate) locations: Vec<SourceLocation>,
    /// The source files, which start with the standard library's.
    pub(crate) files: Vec<String>,
    pub(crate) library_file_count: usize,
    pub(crate) call_sites: Vec<CallSite>,
    pub(crate) rare_ops: Vec<RareOp>,
    /// The total length of the operand lists in `rare_ops`.
    pub(crate) rare_operand_count: usize,
}

impl LinkedCode {
    /// Measures the program against its size limit: one for each op, and one more for each word
    /// that a rare op lists.
    pub(crate) fn size(&self) -> usize {
        self.ops.len() + self.rare_operand_count
    }
}

/// A line of a moveset's source.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SourceLocation {
    /// An index into [`LinkedCode::files`].
    pub(crate) file: u32,
    pub(crate) line: u32,
}

/// One operation of the interpreter, in sixteen bytes.
///
/// `to` is the address of the result, and `a` and `b` are the addresses of the operands. `K` in a
/// name marks a constant operand, `k`. The commonest arithmetic has ops of its own, which saves a
/// second dispatch on the operator.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Op {
    Set {
        to: Address,
        k: Word,
    },
    Copy {
        to: Address,
        a: Address,
    },
    Unary {
        op: UnaryOp,
        to: Address,
        a: Address,
    },
    AddInt {
        to: Address,
        a: Address,
        b: Address,
    },
    AddFloat {
        to: Address,
        a: Address,
        b: Address,
    },
    SubtractFloat {
        to: Address,
        a: Address,
        b: Address,
    },
    MultiplyFloat {
        to: Address,
        a: Address,
        b: Address,
    },
    /// Computes `a * scale + offset` on `int`s. Adding a constant, multiplying by one, or doing
    /// both all lower to this op.
    AffineInt {
        to: Address,
        a: Address,
        scale: Word,
        offset: Word,
    },
    /// Computes `a * scale + offset` on `int`s, and converts the result to a `float`.
    AffineIntToFloat {
        to: Address,
        a: Address,
        scale: Word,
        offset: Word,
    },
    /// Computes `a * scale + offset` on `float`s.
    AffineFloat {
        to: Address,
        a: Address,
        scale: Word,
        offset: Word,
    },
    /// Computes `a * b + addend` on `float`s.
    MultiplyAdd {
        to: Address,
        a: Address,
        b: Address,
        addend: Address,
    },
    /// Computes `a * k + addend` on `float`s.
    MultiplyKAdd {
        to: Address,
        a: Address,
        addend: Address,
        k: Word,
    },
    Binary {
        op: BinaryOp,
        to: Address,
        a: Address,
        b: Address,
    },
    BinaryK {
        op: BinaryOp,
        to: Address,
        a: Address,
        k: Word,
    },
    KBinary {
        op: BinaryOp,
        to: Address,
        k: Word,
        b: Address,
    },
    Jump {
        target: Pc,
    },
    /// Jumps if the truth of the word at `test` equals `expected`.
    JumpIf {
        test: Address,
        expected: bool,
        target: Pc,
    },
    /// Jumps only during a skip, which is a catch-up through frames that have gone by.
    JumpIfSkipping {
        target: Pc,
    },
    /// Closes a counted loop: adds 1 to `counter`, and jumps if it is still below `end`.
    Next {
        counter: Address,
        end: Address,
        target: Pc,
    },
    /// Saves the next op's index at `return_slot`, and jumps.
    Call {
        return_slot: Address,
        target: Pc,
    },
    /// Jumps to the op whose index is saved at `return_slot`.
    Return {
        return_slot: Address,
    },
    /// Ends a list (a subaction's timed script) or a block (an action's or a hook's script).
    End,
    /// Calls a builtin. `site` is an index into [`LinkedCode::call_sites`].
    Builtin {
        site: u32,
    },
    /// Runs `hitbox` with no call. In a skip or a trace, it falls back to calling the builtin.
    Hitbox {
        site: u32,
    },
    /// Runs `clear_hitboxes` with no call. In a skip or a trace, it falls back to calling the
    /// builtin.
    ClearHitboxes {
        site: u32,
    },
    /// Runs `held` on a constant button with no call.
    Held {
        button: Button,
        to: Address,
    },
    /// Notes who has set a flag. This op follows every write to one of the entity's own flags.
    FlagWritten {
        flag: u16,
    },
    /// Suspends the running list for this many frames.
    Wait {
        frames: ValueSource,
    },
    /// Suspends the running list until this frame.
    At {
        frame: ValueSource,
    },
    /// Keeps the subaction on this frame. The list resumes at `target` on the next tick.
    Hold {
        target: Pc,
    },
    /// Runs an op from [`LinkedCode::rare_ops`].
    Rare {
        index: u32,
    },
}

const _: () = assert!(size_of::<Op>() == 16);

impl Op {
    /// Gives the address that an op of arithmetic writes to.
    pub(crate) fn destination(&self) -> Option<Address> {
        match *self {
            Op::Set { to, .. }
            | Op::Copy { to, .. }
            | Op::Unary { to, .. }
            | Op::AddInt { to, .. }
            | Op::AddFloat { to, .. }
            | Op::SubtractFloat { to, .. }
            | Op::MultiplyFloat { to, .. }
            | Op::AffineInt { to, .. }
            | Op::AffineIntToFloat { to, .. }
            | Op::AffineFloat { to, .. }
            | Op::MultiplyAdd { to, .. }
            | Op::MultiplyKAdd { to, .. }
            | Op::Binary { to, .. }
            | Op::BinaryK { to, .. }
            | Op::KBinary { to, .. }
            | Op::Held { to, .. } => Some(to),
            _ => None,
        }
    }

    /// Gives the index of the call site that the op runs.
    pub(crate) fn call_site(&self) -> Option<u32> {
        match *self {
            Op::Builtin { site } | Op::Hitbox { site } | Op::ClearHitboxes { site } => Some(site),
            _ => None,
        }
    }

    /// Gives the target of a jump within the op's own routine. A call's target is not one.
    pub(crate) fn jump_target_mut(&mut self) -> Option<&mut Pc> {
        match self {
            Op::Jump { target }
            | Op::JumpIf { target, .. }
            | Op::JumpIfSkipping { target }
            | Op::Next { target, .. }
            | Op::Hold { target } => Some(target),
            _ => None,
        }
    }
}

/// An operand that may be either a word of the running entity's memory or a constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ValueSource {
    Memory(Address),
    Constant(Word),
}

/// A position in an array that is only known at run time. The array is `words` long and begins at
/// `start`, and the position is `offset` words into it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ArrayRegion {
    pub(crate) start: Address,
    pub(crate) words: u16,
    pub(crate) offset: ValueSource,
}

/// An op that is too large for [`Op`], and runs too seldom for an indirection to matter. Most are
/// the linked form of the [instruction](crate::bytecode::Instruction) of the same name.
#[derive(Debug)]
pub(crate) enum RareOp {
    Index {
        to: Address,
        index: ValueSource,
        length: u16,
        stride: u16,
    },
    Load {
        to: Address,
        words: u16,
        from: ArrayRegion,
    },
    Store {
        to: ArrayRegion,
        from: Box<[ValueSource]>,
    },
    Narrow {
        to: Address,
        handle: ValueSource,
        kind: Option<Kind>,
    },
    Read {
        to: Address,
        words: u16,
        handle: ValueSource,
        /// The kind that has the field, or `None` for an engine field, which every entity has.
        kind: Option<Kind>,
        from: ArrayRegion,
    },
    Write(FieldWrite),
    /// Calls a builtin that charges for its own work, which an [`Op::Builtin`] cannot.
    VariableCostCall {
        site: u32,
    },
    Play {
        subaction: ValueSource,
        from: Option<ValueSource>,
    },
    Pass {
        subaction: ValueSource,
    },
    Goto {
        action: ValueSource,
        arguments: Box<[ValueSource]>,
    },
}

impl RareOp {
    /// Returns the op's work, apart from any queued write, change of move or skipped frames.
    #[inline]
    pub(crate) fn cost(&self) -> u32 {
        let copy_cost = match self {
            // A copy within memory moves several words at a time.
            RareOp::Load { words, .. } | RareOp::Read { words, .. } => usize::from(words / 8),
            RareOp::Store { from, .. } | RareOp::Goto { arguments: from, .. } => from.len(),
            RareOp::Write(write) => 2 * write.from.len(),
            _ => 0,
        };
        RARE_OP_COST + copy_cost as u32
    }
}

/// An assignment to a field through a handle.
#[derive(Debug)]
pub(crate) struct FieldWrite {
    pub(crate) handle: ValueSource,
    /// The kind that has the field, or `None` for an engine field, which every entity has.
    pub(crate) kind: Option<Kind>,
    pub(crate) to: ArrayRegion,
    /// The field's index among the target's flags, if it is a flag.
    pub(crate) flag: Option<u16>,
    /// The operator of a compound assignment such as `+=`.
    pub(crate) op: Option<BinaryOp>,
    pub(crate) from: Box<[ValueSource]>,
}

/// One call of a builtin in the code.
#[derive(Debug)]
pub(crate) struct CallSite {
    /// The site's own index in [`LinkedCode::call_sites`].
    pub(crate) index: u32,
    pub(crate) builtin: &'static Builtin,
    /// The builtin's handler for the types of this call's arguments.
    pub(crate) handler: Handler,
    pub(crate) arguments: BoundArguments,
    /// The type of the argument for a parameter that accepts any type, if the builtin has one.
    pub(crate) any_type: Type,
    /// The call's work, in instructions.
    pub(crate) cost: u32,
    /// The addresses that receive the result. The range is empty if the script discards it.
    pub(crate) result: Range<Address>,
}
