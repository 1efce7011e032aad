//! The interpreter.
//!
//! A [`Machine`] is one entity, borrowed from the world for one phase. It keeps nothing: stamps,
//! locals and return addresses all live in the entity's memory, so a world can be saved between any
//! two ticks.

mod actions;
mod call;
mod changes;
mod code;
mod counter;
mod execute;
mod fault;
mod lasting;
mod machine;
mod others;
mod record;
mod skip;
mod timeline;

pub(crate) use actions::EntryPoint;
pub(crate) use code::{
    Address, CallSite, Code, Op, Origin, PackedHitbox, Pc, Rare, Source, Window,
};
pub(crate) use fault::Cause;
pub use fault::Fault;
pub(crate) use lasting::LastSetter;
pub(crate) use machine::Machine;
pub(crate) use others::QueuedWrite;
pub(crate) use timeline::Timeline;

/// The result of running script. An error is a fault, and unwinds to the phase.
pub(crate) type ScriptResult<T = ()> = Result<T, Cause>;
