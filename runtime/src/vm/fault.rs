//! What a script can do wrong while it runs.

use std::fmt;

use crate::bytecode::ArithmeticError;
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Arithmetic(ArithmeticError),
    OutOfInstructions,
    TooManyChanges,
    OutsideArray,
    NoEntity,
    NoSuchAction,
    NoSuchSubaction,
    NoSuchGroup,
    TooManyHitboxes,
    FromTooLate,
    GotoInExit,
    TimerOutsideList,
}

impl From<ArithmeticError> for Cause {
    fn from(error: ArithmeticError) -> Cause {
        Cause::Arithmetic(error)
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Cause::Arithmetic(error) => error.fmt(f),
            Cause::OutOfInstructions => write!(
                f,
                "more than {} instructions in one tick; does a loop go round without waiting?",
                limits::INSTRUCTIONS_PER_TICK
            ),
            Cause::TooManyChanges => write!(
                f,
                "more than {} changes in one tick; do `play`, `pass` or `goto` go in a circle?",
                limits::CHANGES_PER_TICK
            ),
            Cause::OutsideArray => f.write_str("the index is outside the array"),
            Cause::NoEntity => f.write_str("the handle is `none`; test it first with `if let`"),
            Cause::NoSuchAction => f.write_str("the action is `none`, or not this entity's"),
            Cause::NoSuchSubaction => f.write_str("the subaction is `none`, or not this entity's"),
            Cause::NoSuchGroup => {
                write!(f, "hitbox groups go from 0 to {}", limits::HITBOX_GROUPS - 1)
            }
            Cause::TooManyHitboxes => write!(f, "more than {} open hitboxes", limits::HITBOXES),
            Cause::FromTooLate => write!(f, "`from` can be at most {}", limits::FRAMES),
            Cause::GotoInExit => f.write_str("`goto` while an action exits"),
            Cause::TimerOutsideList => f.write_str("a timer outside a list"),
        }
    }
}

/// A script's mistake at run time. It stops that entity's script, and the match goes on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    pub(super) cause: Cause,
    pub file: String,
    pub line: u32,
    pub entity: String,
    pub subaction: Option<String>,
    pub frame: u32,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Fault { cause, file, line, entity, subaction, frame } = self;
        write!(f, "{file}:{line}: fault in {entity}")?;
        if let Some(subaction) = subaction {
            write!(f, ", subaction {subaction}, frame {frame}")?;
        }
        write!(f, ": {cause}")
    }
}
