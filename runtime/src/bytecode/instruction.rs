//! The bytecode's instruction set.
//!
//! Timers, `hold`, `play`, `pass` and `goto` are instructions. Game concepts such as hitboxes are
//! calls to [builtins](crate::builtins).
//!
//! A *list* is one of a subaction's timed scripts. A *skip* runs frames that have gone by, to catch
//! up on the flags and hitboxes that they leave behind.

use serde::{Deserialize, Serialize};

use super::{BinaryOp, NameId, RefId, Type, UnaryOp};

/// A word of memory that code can read and write. A wider value continues in the following words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    /// A local or a temporary of the running routine.
    Register(u16),
    /// A variable or a flag, and an offset into it in words.
    Field(RefId, u16),
}

impl Place {
    /// Gives the place that is `words` words after this one.
    pub fn offset_by(self, words: u16) -> Place {
        match self {
            Place::Register(register) => Place::Register(register.saturating_add(words)),
            Place::Field(field, word) => Place::Field(field, word.saturating_add(words)),
        }
    }
}

/// A one-word constant. The linker turns names and references into words.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Constant {
    None,
    Bool(bool),
    Int(i32),
    Float(f32),
    /// A string, an enum member, a button, a bone, a sound or a particle.
    Name(NameId),
    Action(RefId),
    Subaction(RefId),
    Kind(RefId),
}

/// One word of input to an instruction. A wider value is a list of operands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operand {
    At(Place),
    Constant(Constant),
}

/// A position in an array that is only known at run time. The array is `words` long and begins at
/// `start`, and the position is `offset` words into it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub start: Place,
    pub words: u16,
    pub offset: Operand,
}

/// The routine that a call runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Callee {
    /// A named function, in whichever override the running entity has.
    Function(RefId),
    /// The routine that the calling routine overrides.
    Super,
}

/// An argument that the author passed to a builtin. The linker fills in defaults for the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Argument {
    pub name: NameId,
    pub ty: Type,
    pub value: Vec<Operand>,
}

/// One instruction of a routine. A jump target is an index into that routine's code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Instruction {
    /// Copies a value word by word, in order.
    Move {
        to: Place,
        from: Vec<Operand>,
    },
    Unary {
        op: UnaryOp,
        to: Place,
        a: Operand,
    },
    Binary {
        op: BinaryOp,
        to: Place,
        a: Operand,
        b: Operand,
    },

    /// Turns an array index into an offset in words, and faults unless `0 <= index < length`.
    Index {
        to: Place,
        index: Operand,
        length: u16,
        stride: u16,
    },
    /// Reads `words` words from one of the running entity's arrays.
    Load {
        to: Place,
        words: u16,
        from: Region,
    },
    /// Writes to one of the running entity's arrays.
    Store {
        to: Region,
        from: Vec<Operand>,
    },

    /// Casts a handle: gives it back if its entity is alive and of that kind, and otherwise `none`.
    Narrow {
        to: Place,
        handle: Operand,
        kind: Option<RefId>,
    },
    /// Reads another entity's field as it was when the phase began.
    Read {
        to: Place,
        words: u16,
        handle: Operand,
        from: Region,
    },
    /// Queues a write to another entity's field. With an `op`, it is a compound assignment.
    Write {
        handle: Operand,
        to: Region,
        op: Option<BinaryOp>,
        from: Vec<Operand>,
    },

    Jump {
        to: u32,
    },
    /// Jumps if the truth of `test` equals `is`.
    JumpIf {
        test: Operand,
        is: bool,
        to: u32,
    },
    /// Closes a counted loop: adds 1 to register `counter`, and jumps if it is below register
    /// `end`.
    Next {
        counter: u16,
        end: u16,
        to: u32,
    },
    /// Calls a routine, and copies `words` words of what it returns to `result`.
    Call {
        callee: Callee,
        arguments: Vec<Operand>,
        result: Place,
        words: u16,
    },
    Builtin {
        name: NameId,
        arguments: Vec<Argument>,
        result: Option<Place>,
    },
    Return {
        value: Vec<Operand>,
    },

    /// Suspends the running list for this many frames.
    Wait {
        frames: Operand,
    },
    /// Suspends the running list until this frame.
    At {
        frame: Operand,
    },
    /// Jumps only during a skip, which ignores `hold` loops.
    JumpIfSkipping {
        to: u32,
    },
    /// Keeps the subaction on this frame. The list resumes at `again` on the next tick.
    Hold {
        again: u32,
    },

    /// Starts a subaction afresh, at frame `from` or else at frame 1.
    Play {
        subaction: Operand,
        from: Option<Operand>,
    },
    /// Changes to another subaction, and keeps the frame.
    Pass {
        subaction: Operand,
    },
    /// Leaves the running action, and enters another.
    Goto {
        action: Operand,
        arguments: Vec<Operand>,
    },
}

impl Instruction {
    /// Gives the jump target, if this instruction has one.
    pub fn target(&self) -> Option<u32> {
        match *self {
            Instruction::Jump { to }
            | Instruction::JumpIf { to, .. }
            | Instruction::Next { to, .. }
            | Instruction::JumpIfSkipping { to }
            | Instruction::Hold { again: to } => Some(to),
            _ => None,
        }
    }

    pub fn target_mut(&mut self) -> Option<&mut u32> {
        match self {
            Instruction::Jump { to }
            | Instruction::JumpIf { to, .. }
            | Instruction::Next { to, .. }
            | Instruction::JumpIfSkipping { to }
            | Instruction::Hold { again: to } => Some(to),
            _ => None,
        }
    }
}
