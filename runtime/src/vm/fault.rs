//! Faults, which are a script's run-time errors.

use std::fmt;

use crate::bytecode::ArithmeticError;
use crate::limits;

/// The error that caused a [`Fault`], without its location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FaultCause {
    Arithmetic(ArithmeticError),
    OutOfWork,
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

impl From<ArithmeticError> for FaultCause {
    fn from(error: ArithmeticError) -> FaultCause {
        FaultCause::Arithmetic(error)
    }
}

impl fmt::Display for FaultCause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            FaultCause::Arithmetic(error) => error.fmt(f),
            FaultCause::OutOfWork => f.write_str(
                "too much work in one tick; does a loop go round without waiting, or are there too many spawns?",
            ),
            FaultCause::TooManyChanges => write!(
                f,
                "more than {} changes in one tick; do `play`, `pass`, `goto` or `become` go in a circle?",
                limits::CHANGES_PER_TICK
            ),
            FaultCause::OutsideArray => f.write_str("the index is outside the array"),
            FaultCause::NoEntity => {
                f.write_str("the handle is `none`; test it first with `if let`")
            }
            FaultCause::NoSuchAction => f.write_str("the action is `none`, or not this entity's"),
            FaultCause::NoSuchSubaction => {
                f.write_str("the subaction is `none`, or not this entity's")
            }
            FaultCause::NoSuchGroup => {
                write!(f, "hitbox groups go from 0 to {}", limits::HITBOX_GROUPS - 1)
            }
            FaultCause::TooManyHitboxes => {
                write!(f, "more than {} open hitboxes", limits::HITBOXES)
            }
            FaultCause::FromTooLate => write!(f, "`from` can be at most {}", limits::FRAMES),
            FaultCause::GotoInExit => f.write_str("`goto` while an action exits"),
            FaultCause::TimerOutsideList => f.write_str("a timer outside a list"),
        }
    }
}

/// A run-time error in a script. A fault stops that entity's script, and the match goes on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    pub(super) cause: FaultCause,
    /// The source file of the statement that faulted, which is empty if no statement was running.
    pub file: String,
    /// The statement's line, counted from 1.
    pub line: u32,
    /// The name of the entity whose script faulted.
    pub entity: String,
    /// The subaction that was playing, if any.
    pub subaction: Option<String>,
    /// The frame of that subaction, or 0 if none was playing.
    pub frame: u32,
}

impl Fault {
    /// Whether the script's player or entity ran out of its budget of work.
    #[doc(hidden)]
    pub fn is_out_of_work(&self) -> bool {
        self.cause == FaultCause::OutOfWork
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Fault { cause, file, line, entity, subaction, frame } = self;
        if !file.is_empty() {
            write!(f, "{file}:{line}: ")?;
        }
        write!(f, "fault in {entity}")?;
        if let Some(subaction) = subaction {
            write!(f, ", subaction {subaction}, frame {frame}")?;
        }
        write!(f, ": {cause}")
    }
}
