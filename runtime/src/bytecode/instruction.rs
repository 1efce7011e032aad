//! The instruction set. Timers, holding and changes are instructions; game concepts are builtins.

use serde::{Deserialize, Serialize};

use super::{BinaryOp, NameId, RefId, Type, UnaryOp};

/// A word that code can write to. A wider value goes on in the words after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    Register(u16),
    /// One word of a variable or a flag.
    Field(RefId, u16),
}

impl Place {
    /// The place `words` further on.
    pub fn offset_by(self, words: u16) -> Place {
        match self {
            Place::Register(register) => Place::Register(register.saturating_add(words)),
            Place::Field(field, word) => Place::Field(field, word.saturating_add(words)),
        }
    }
}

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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operand {
    At(Place),
    Constant(Constant),
}

/// Part of an array: `offset` words into the `words` that begin at `start`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    pub start: Place,
    pub words: u16,
    pub offset: Operand,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Callee {
    /// Whichever override the running entity has.
    Function(RefId),
    /// What the running routine replaced.
    Super,
}

/// An argument that the author wrote. The engine supplies the defaults of the others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Argument {
    pub name: NameId,
    pub ty: Type,
    pub value: Vec<Operand>,
}

/// Jump targets are indexes into the routine's code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Instruction {
    /// Copies word by word, in order.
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

    /// Turns an index into an offset in words. It faults unless `0 <= index < length`.
    Index {
        to: Place,
        index: Operand,
        length: u16,
        stride: u16,
    },
    Load {
        to: Place,
        words: u16,
        from: Region,
    },
    Store {
        to: Region,
        from: Vec<Operand>,
    },

    /// Gives the handle if its entity is alive and of that kind, and otherwise `none`.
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
    /// Queues a write to another entity's field: an assignment, or `op` on what is there.
    Write {
        handle: Operand,
        to: Region,
        op: Option<BinaryOp>,
        from: Vec<Operand>,
    },

    Jump {
        to: u32,
    },
    JumpIf {
        test: Operand,
        is: bool,
        to: u32,
    },
    /// Adds 1 to `counter`, and jumps while it is below `end`.
    Next {
        counter: u16,
        end: u16,
        to: u32,
    },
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

    Wait {
        frames: Operand,
    },
    At {
        frame: Operand,
    },
    /// Jumps only in a skip, which passes over `hold`.
    JumpIfSkipping {
        to: u32,
    },
    /// Stops the position on this frame. The list goes on at `again` on the next tick.
    Hold {
        again: u32,
    },

    Play {
        subaction: Operand,
        from: Option<Operand>,
    },
    Pass {
        subaction: Operand,
    },
    Goto {
        action: Operand,
        arguments: Vec<Operand>,
    },
}

impl Instruction {
    /// Where it may jump to.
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
