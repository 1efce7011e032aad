//! Finding out what a script can call, without running it.

use std::collections::BTreeSet;

use super::{LinkedCode, Op, Pc, RareOp};
use crate::builtins::Builtin;

impl LinkedCode {
    /// Lists the builtins that the script at `start` can call, itself or through its functions. Every
    /// branch counts, but the scripts of another subaction or action do not.
    pub(crate) fn reachable_builtins(&self, start: Pc) -> Vec<&'static Builtin> {
        let mut builtins = Vec::new();
        let mut visited = BTreeSet::new();
        let mut unvisited = vec![start];
        while let Some(pc) = unvisited.pop() {
            let Some(&op) = self.ops.get(pc as usize) else { continue };
            if !visited.insert(pc) {
                continue;
            }
            if let Some(site) = self.call_site_of(op) {
                builtins.push(self.call_sites[site as usize].builtin);
            }
            match op {
                Op::End | Op::Return { .. } => {}
                Op::Jump { target } => unvisited.push(target),
                Op::JumpIf { target, .. }
                | Op::JumpIfSkipping { target }
                | Op::Next { target, .. }
                | Op::Hold { target }
                | Op::Call { target, .. } => unvisited.extend([target, pc + 1]),
                _ => unvisited.push(pc + 1),
            }
        }
        builtins
    }

    fn call_site_of(&self, op: Op) -> Option<u32> {
        let Op::Rare { index } = op else { return op.call_site() };
        match self.rare_ops[index as usize] {
            RareOp::VariableCostCall { site } => Some(site),
            _ => None,
        }
    }
}
