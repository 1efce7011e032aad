//! Static allocation of call frames, which gives every routine's locals a fixed address.
//!
//! Nothing recurses, so a routine's frame can always sit just above the highest frame of the
//! routines that it calls. All blocks (the scripts of actions and hooks) share one area of such
//! frames. Each list (a subaction's timed script) has an area of its own, in which its locals, and
//! those of the functions that it is inside, survive across timers.

use std::collections::BTreeMap;

use super::members::EntityMembers;
use super::resolver::Resolver;
use super::{LinkResult, OverrideChain, RoutineRef, require};
use crate::bytecode::{Callee, Instruction};
use crate::limits;

/// The parts of one routine's frame, as offsets in words from the start of an area.
#[derive(Clone, Copy)]
pub(super) struct CallFrame {
    pub(super) registers: usize,
    /// The return value, which follows the registers. A block or a list returns to no caller, so
    /// its frame ends here.
    pub(super) result: usize,
    /// The return address, which is the frame's last word.
    pub(super) return_slot: usize,
    /// The length of the longest chain of calls that starts in this routine.
    call_depth: usize,
}

/// Lays out the frames of one entity's routines on demand.
///
/// A routine is identified by its [`OverrideChain`], of which it is the last, because what its
/// `super()` calls depends on the rest of the chain.
pub(super) struct FrameAllocator<'r, 'a> {
    resolver: &'r Resolver<'a>,
    members: &'r EntityMembers<'a>,
    frames: BTreeMap<OverrideChain, CallFrame>,
}

impl<'r, 'a> FrameAllocator<'r, 'a> {
    pub(super) fn new(resolver: &'r Resolver<'a>, members: &'r EntityMembers<'a>) -> Self {
        FrameAllocator { resolver, members, frames: BTreeMap::new() }
    }

    /// Finds the routine that a call in `caller` runs. The chain is empty for a `super()` that has
    /// nothing to run.
    pub(super) fn resolve_callee<'c>(
        &self,
        caller: &'c [RoutineRef],
        callee: Callee,
    ) -> LinkResult<&'c [RoutineRef]>
    where
        'r: 'c,
    {
        let Some((routine, overridden)) = caller.split_last() else { return Ok(&[]) };
        match callee {
            Callee::Super => Ok(overridden),
            Callee::Function(id) => Ok(self.resolver.function(self.members, routine.unit, id)?),
        }
    }

    /// Lists the routine that each call in `caller` runs.
    pub(super) fn callees<'c>(&self, caller: &'c [RoutineRef]) -> LinkResult<Vec<&'c [RoutineRef]>>
    where
        'r: 'c,
    {
        let mut callees = Vec::new();
        let Some(&routine) = caller.last() else { return Ok(callees) };
        for located in &self.resolver.routine(routine).code {
            if let Instruction::Call { callee, .. } = located.instruction {
                let chain = self.resolve_callee(caller, callee)?;
                if !chain.is_empty() {
                    callees.push(chain);
                }
            }
        }
        Ok(callees)
    }

    /// Gives a routine's frame, laying it out first if need be. The chain must not be empty.
    pub(super) fn frame_of(&mut self, chain: &[RoutineRef]) -> LinkResult<CallFrame> {
        let depth = 0;
        self.frame_at_depth(chain, depth)
    }

    /// Gives the frame of a routine that is reached through `depth` calls. The limit on depth also
    /// catches recursion.
    fn frame_at_depth(&mut self, chain: &[RoutineRef], depth: usize) -> LinkResult<CallFrame> {
        if let Some(&frame) = self.frames.get(chain) {
            check_call_depth(depth + frame.call_depth)?;
            return Ok(frame);
        }
        check_call_depth(depth)?;
        let mut registers = 0;
        let mut call_depth = 0;
        for callee in self.callees(chain)? {
            let callee_frame = self.frame_at_depth(callee, depth + 1)?;
            registers = registers.max(callee_frame.return_slot + 1);
            call_depth = call_depth.max(callee_frame.call_depth + 1);
        }
        let routine = self.resolver.routine(chain[chain.len() - 1]);
        let result = registers + usize::from(routine.registers);
        let return_slot = result + usize::from(routine.result);
        let frame = CallFrame { registers, result, return_slot, call_depth };
        self.frames.insert(chain.to_vec(), frame);
        Ok(frame)
    }
}

fn check_call_depth(depth: usize) -> LinkResult {
    let limit = limits::CHAIN_DEPTH;
    require(depth <= limit, || {
        format!("its functions call each other in a circle, or more than {limit} deep")
    })
}
