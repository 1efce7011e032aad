//! Giving every routine's locals a fixed place.
//!
//! Nothing recurses, so a routine can always sit just above the tallest of those that it calls.
//! Blocks share one area of such frames, and each list has an area of its own, in which its locals
//! and its callers' last across timers.

use std::collections::BTreeMap;

use super::members::Members;
use super::names::Names;
use super::{Body, Chain, Linked, require};
use crate::bytecode::{Callee, Instruction};
use crate::limits;

/// Offsets into an area, in words. A block or a list returns to nobody, so it ends at `result`.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) registers: usize,
    pub(super) result: usize,
    /// The return address, which is the last word.
    pub(super) link: usize,
    /// The longest line of calls that starts here.
    calls: usize,
}

pub(super) struct Frames<'n, 'a> {
    names: &'n Names<'a>,
    members: &'n Members<'a>,
    placed: BTreeMap<Chain, Frame>,
}

impl<'n, 'a> Frames<'n, 'a> {
    pub(super) fn new(names: &'n Names<'a>, members: &'n Members<'a>) -> Self {
        Frames { names, members, placed: BTreeMap::new() }
    }

    /// What a call from the last of a chain runs. It is empty for a `super()` with nothing to run.
    pub(super) fn callee<'c>(&self, chain: &'c [Body], callee: Callee) -> Linked<&'c [Body]>
    where
        'n: 'c,
    {
        let Some((body, replaced)) = chain.split_last() else { return Ok(&[]) };
        match callee {
            Callee::Super => Ok(replaced),
            Callee::Function(id) => Ok(self.names.function(self.members, body.unit, id)?),
        }
    }

    /// Each routine that the last of a chain calls.
    pub(super) fn callees<'c>(&self, chain: &'c [Body]) -> Linked<Vec<&'c [Body]>>
    where
        'n: 'c,
    {
        let code = chain.last().map_or(&[][..], |&body| &self.names.routine(body).code);
        let calls = code.iter().filter_map(|located| match located.instruction {
            Instruction::Call { callee, .. } => Some(self.callee(chain, callee)),
            _ => None,
        });
        calls.filter(|callee| !callee.as_ref().is_ok_and(|chain| chain.is_empty())).collect()
    }

    /// The frame of the last of a chain, which must not be empty.
    pub(super) fn place(&mut self, chain: &[Body]) -> Linked<Frame> {
        self.place_at(chain, 0)
    }

    fn place_at(&mut self, chain: &[Body], depth: usize) -> Linked<Frame> {
        let known = self.placed.get(chain).copied();
        require(depth + known.map_or(0, |frame| frame.calls) <= limits::CHAIN_DEPTH, || {
            format!(
                "its functions call each other in a circle, or more than {} deep",
                limits::CHAIN_DEPTH
            )
        })?;
        if let Some(frame) = known {
            return Ok(frame);
        }
        let (mut registers, mut calls) = (0, 0);
        for callee in self.callees(chain)? {
            let below = self.place_at(callee, depth + 1)?;
            (registers, calls) = (registers.max(below.link + 1), calls.max(below.calls + 1));
        }
        let routine = self.names.routine(chain[chain.len() - 1]);
        let result = registers + usize::from(routine.registers);
        let frame = Frame { registers, result, link: result + usize::from(routine.result), calls };
        self.placed.insert(chain.to_vec(), frame);
        Ok(frame)
    }
}
