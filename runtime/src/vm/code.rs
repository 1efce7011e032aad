//! The form of code that the interpreter runs. The linker makes it, and it is never stored, so it
//! is free to change for speed.
//!
//! There is no recursion, and the linker copies code for each kind of entity. So every variable
//! and every local has one fixed address in the entity's memory, every call has one target, and
//! there is no stack.

use std::ops::Range;

use crate::builtins::{BoundArguments, Builtin, Handler};
use crate::bytecode::{BinaryOp, Type, UnaryOp, Word};
use crate::hitbox::StoredHitbox;
use crate::{Button, Kind};

/// An index into [`Code::ops`].
pub(crate) type Pc = u32;

/// A word of the running entity's memory.
pub(crate) type Address = u16;

#[derive(Debug, Default)]
pub(crate) struct Code {
    pub(crate) ops: Vec<Op>,
    /// Where each op came from.
    pub(crate) origins: Vec<Origin>,
    pub(crate) files: Vec<String>,
    pub(crate) sites: Vec<CallSite>,
    pub(crate) hitboxes: Vec<PackedHitbox>,
    pub(crate) rare: Vec<Rare>,
    /// How many operands the lists in `rare` hold.
    pub(crate) operands: usize,
}

impl Code {
    /// In instructions, counting one for each word that a wide one moves.
    pub(crate) fn size(&self) -> usize {
        self.ops.len() + self.operands
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub(crate) file: u32,
    pub(crate) line: u32,
}

/// Sixteen bytes. In a name, `K` marks a constant operand. The commonest arithmetic has ops of its
/// own, which saves a second dispatch on the operator.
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
    /// `a * times + plus`. An `int` plus a constant, times one, or both, is one of these.
    LineInt {
        to: Address,
        a: Address,
        times: Word,
        plus: Word,
    },
    /// The same, widened to a `float`.
    LineToFloat {
        to: Address,
        a: Address,
        times: Word,
        plus: Word,
    },
    LineFloat {
        to: Address,
        a: Address,
        times: Word,
        plus: Word,
    },
    MultiplyAdd {
        to: Address,
        a: Address,
        b: Address,
        plus: Address,
    },
    MultiplyKAdd {
        to: Address,
        a: Address,
        plus: Address,
        times: Word,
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
    JumpIf {
        test: Address,
        is: bool,
        target: Pc,
    },
    JumpIfSkipping {
        target: Pc,
    },
    Next {
        counter: Address,
        end: Address,
        target: Pc,
    },
    /// Leaves the return address in `link`.
    Call {
        link: Address,
        target: Pc,
    },
    Return {
        link: Address,
    },
    /// The end of a list or a block.
    End,
    Builtin {
        site: u32,
    },
    /// These three are the commonest builtins, run with no call. In a skip or a trace, the first two
    /// fall back on their site.
    Hitbox {
        site: u32,
        packed: u32,
    },
    ClearHitboxes {
        site: u32,
    },
    Held {
        button: Button,
        to: Address,
    },
    /// Follows every write to a flag.
    Wrote {
        flag: u16,
    },
    Wait {
        frames: Source,
    },
    At {
        frame: Source,
    },
    Hold {
        target: Pc,
    },
    Rare {
        index: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Source {
    At(Address),
    Constant(Word),
}

/// Part of an array: `offset` words into the `words` that begin at `start`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub(crate) start: Address,
    pub(crate) words: u16,
    pub(crate) offset: Source,
}

/// Ops that are too large for [`Op`], and run too seldom for that to matter.
#[derive(Debug)]
pub(crate) enum Rare {
    Index {
        to: Address,
        index: Source,
        length: u16,
        stride: u16,
    },
    Load {
        to: Address,
        words: u16,
        from: Window,
    },
    Store {
        to: Window,
        from: Box<[Source]>,
    },
    Narrow {
        to: Address,
        handle: Source,
        kind: Option<Kind>,
    },
    /// `kind` declares the field. An engine field has none.
    Read {
        to: Address,
        words: u16,
        handle: Source,
        kind: Option<Kind>,
        from: Window,
    },
    Write {
        handle: Source,
        kind: Option<Kind>,
        to: Window,
        flag: Option<u16>,
        op: Option<BinaryOp>,
        from: Box<[Source]>,
    },
    Play {
        subaction: Source,
        from: Option<Source>,
    },
    Pass {
        subaction: Source,
    },
    Goto {
        action: Source,
        arguments: Box<[Source]>,
    },
}

/// One call of a builtin.
#[derive(Debug)]
pub(crate) struct CallSite {
    pub(crate) builtin: &'static Builtin,
    pub(crate) handler: Handler,
    pub(crate) arguments: BoundArguments,
    /// The type given to a parameter that takes any. Such a parameter is two words wide.
    pub(crate) any_type: Type,
    /// Empty if the result is not wanted.
    pub(crate) result: Range<Address>,
}

/// A call of `hitbox` whose id and small arguments are constant.
#[derive(Debug)]
pub(crate) struct PackedHitbox {
    pub(crate) hitbox: StoredHitbox,
    /// The place of each word that is worked out, and where to find it.
    pub(crate) computed: Box<[(u8, Address)]>,
}

impl Op {
    pub(crate) fn target_mut(&mut self) -> Option<&mut Pc> {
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

const _: () = assert!(size_of::<Op>() == 16);
