//! Turning routines into the ops that the interpreter runs.

mod arithmetic;
mod builtin;
mod instruction;

use std::collections::{BTreeMap, BTreeSet};

use super::frames::{Frame, Frames};
use super::members::Members;
use super::names::{Names, Symbols};
use super::{Body, Chain, Linked, UnitId, at_most};
use crate::bytecode::{Constant, Instruction, Word};
use crate::program::{Layout, UsedFeatures};
use crate::vm::{Code, Origin, Pc};
use crate::{Kind, limits};

/// Makes the code of one kind of entity.
pub(super) struct Lowering<'n, 'a> {
    names: &'n Names<'a>,
    members: &'n Members<'a>,
    frames: Frames<'n, 'a>,
    layout: Layout,
    code: &'n mut Code,
    symbols: &'n mut Symbols,
    made: BTreeMap<(Chain, Use), Pc>,
    pub(super) needs: Needs,
}

/// A routine gets a copy for each way that it is used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Use {
    /// The address of the area that its frame is in.
    area: usize,
    /// It returns to a caller, and does not end a list or a block.
    called: bool,
}

/// What a kind's code asks of a match.
#[derive(Default)]
pub(super) struct Needs {
    pub(super) spawns: BTreeSet<Kind>,
    pub(super) uses: UsedFeatures,
    /// The ids that it gives hitboxes. `None` stands for one that is computed.
    hitbox_ids: BTreeSet<Option<Word>>,
}

impl Needs {
    pub(super) fn hitboxes(&self) -> usize {
        let count =
            if self.hitbox_ids.contains(&None) { usize::MAX } else { self.hitbox_ids.len() };
        count.min(limits::HITBOXES)
    }
}

/// One copy of a routine in the making.
struct Instance<'l, 'n, 'a> {
    lowering: &'l mut Lowering<'n, 'a>,
    chain: &'l [Body],
    unit: UnitId,
    usage: Use,
    frame: Frame,
    /// The instruction can be reached only from arithmetic just before it, on the same line.
    follows_on: bool,
}

impl<'n, 'a> Lowering<'n, 'a> {
    pub(super) fn new(
        names: &'n Names<'a>,
        members: &'n Members<'a>,
        frames: Frames<'n, 'a>,
        layout: Layout,
        code: &'n mut Code,
        symbols: &'n mut Symbols,
    ) -> Self {
        let (made, needs) = Default::default();
        Lowering { names, members, frames, layout, code, symbols, made, needs }
    }

    /// Where a hook or an action's block starts, unless there is none.
    pub(super) fn block(&mut self, chain: &[Body]) -> Linked<Option<Pc>> {
        let usage = Use { area: self.layout.registers, called: false };
        (!chain.is_empty()).then(|| self.routine(chain, usage)).transpose()
    }

    /// Where a list starts. Subactions that share it get the same answer.
    pub(super) fn list(&mut self, chain: &[Body], area: usize) -> Linked<Pc> {
        self.routine(chain, Use { area, called: false })
    }

    pub(super) fn constant(&mut self, unit: UnitId, constant: Constant) -> Linked<Word> {
        let word = self.names.constant(unit, constant, self.symbols)?;
        if let Constant::Kind(_) = constant {
            self.needs.spawns.insert(Kind(word));
        }
        Ok(word)
    }

    fn routine(&mut self, chain: &[Body], usage: Use) -> Linked<Pc> {
        let key = (chain.to_vec(), usage);
        if let Some(&start) = self.made.get(&key) {
            return Ok(start);
        }
        // Callees come first, so that this routine's ops lie together.
        let frame = self.frames.place(chain)?;
        for callee in self.frames.callees(chain)? {
            self.routine(callee, Use { called: true, ..usage })?;
        }

        let body = chain[chain.len() - 1];
        let routine = self.names.routine(body);
        let file = self.names.units[body.unit].first_file + routine.file;
        let mut starts = Vec::with_capacity(routine.code.len());
        let targets: BTreeSet<_> =
            routine.code.iter().filter_map(|at| at.instruction.target()).collect();
        let mut last = None;
        for (index, located) in (0..).zip(&routine.code) {
            let follows_on = last == Some(located.line) && !targets.contains(&index);
            let is_arithmetic = matches!(
                located.instruction,
                Instruction::Unary { .. } | Instruction::Binary { .. }
            );
            last = is_arithmetic.then_some(located.line);
            starts.push(self.code.ops.len() as Pc);
            let mut instance =
                Instance { lowering: self, chain, unit: body.unit, usage, frame, follows_on };
            instance.instruction(&located.instruction)?;
            self.code.origins.resize(self.code.ops.len(), Origin { file, line: located.line });
            at_most(self.code.size(), limits::PROGRAM_INSTRUCTIONS, "instructions")?;
        }
        for op in &mut self.code.ops[starts[0] as usize..] {
            if let Some(target) = op.target_mut() {
                *target = starts[*target as usize];
            }
        }
        self.made.insert(key, starts[0]);
        Ok(starts[0])
    }
}
