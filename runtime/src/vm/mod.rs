//! The interpreter.
//!
//! A [`Machine`] runs one entity's script, and borrows that entity from the world for one phase.
//! It owns no state: timers, locals and return addresses all live in the entity's memory, so a
//! world can be saved between any two ticks.
//!
//! Script runs in two forms. A *list* belongs to a subaction, and is a coroutine that timers
//! suspend. A *block* is a hook or an action's `enter`, `step` or `exit`, and runs to its end.
//!
//! - `code` defines the ops, which `execute` runs with a `program_counter` on a `machine`.
//! - `actions` runs blocks, and `timeline` runs lists, frame by frame.
//! - `changes` has `play` and `pass`, and `skip` catches up on the frames that those jump over.
//! - `lasting` and `hitboxes` keep the flags and hitboxes that outlast the frame that set them.
//! - `call` calls builtins, `entities` reaches other entities, and `forms` has `become`.
//! - `fault` has the run-time errors, and `recording` logs calls for a trace.
//! - `reachability` tells what a script can call, without running it.

mod actions;
mod call;
mod changes;
mod code;
mod entities;
mod execute;
mod fault;
mod forms;
mod hitboxes;
mod lasting;
mod machine;
mod program_counter;
mod reachability;
mod recording;
mod skip;
mod timeline;

pub(crate) use actions::EntryPoint;
pub(crate) use code::{
    Address, ArrayRegion, CallSite, FieldWrite, LinkedCode, Op, Pc, RareOp, SourceLocation,
    ValueSource,
};
pub(crate) use entities::QueuedWrite;
pub use fault::Fault;
pub(crate) use fault::FaultCause;
pub(crate) use lasting::LastSetter;
pub(crate) use machine::Machine;
pub(crate) use timeline::{CURSOR_WORDS, ENDED_STAMP, Timeline};

/// The result of running script. An error is a fault, which unwinds to the start of the phase.
pub(crate) type ScriptResult<T = ()> = Result<T, FaultCause>;
