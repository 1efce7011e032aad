//! Lowers bytecode routines to the ops that the interpreter runs.
//!
//! `instruction` lowers each instruction, with `arithmetic` and `builtin` for those two kinds, and
//! `operands` finds the addresses. A *block* is an action's or a hook's script, and a *list* is one
//! of a subaction's timed scripts.

mod arithmetic;
mod builtin;
mod instruction;
mod operands;

use std::collections::{BTreeMap, BTreeSet};

use super::call_frames::{CallFrame, FrameAllocator};
use super::members::EntityMembers;
use super::resolver::Resolver;
use super::symbols::SymbolTable;
use super::{LinkResult, OverrideChain, RoutineRef, UnitId, check_limit, require};
use crate::builtins::BoundArguments;
use crate::bytecode::{Constant, Instruction, Word};
use crate::hitbox::Hitbox;
use crate::program::{Layout, UsedFeatures};
use crate::vm::{LinkedCode, Op, Pc, SourceLocation};
use crate::{Command, Kind, Symbol, limits};

/// The error for bytecode that disagrees with a declaration or a builtin that it names.
const MISMATCH_ERROR: &str = "its code does not fit what it names; it may need a newer Passframe";

/// Fails with [`MISMATCH_ERROR`] unless `condition` holds.
fn require_match(condition: bool) -> LinkResult {
    require(condition, || MISMATCH_ERROR.into())
}

/// Lowers the code of one kind of entity.
pub(super) struct ClassLowering<'r, 'a> {
    resolver: &'r Resolver<'a>,
    members: &'r EntityMembers<'a>,
    frames: FrameAllocator<'r, 'a>,
    layout: Layout,
    code: &'r mut LinkedCode,
    symbols: &'r mut SymbolTable,
    /// The first op of each copy of a routine that is already lowered.
    lowered: BTreeMap<(OverrideChain, CallContext), Pc>,
    /// What the instruction being lowered does with any kind that it names.
    kind_use: KindUse,
    pub(super) requirements: Requirements,
}

/// What code does with a kind of entity that it names, which decides where room is made for it.
#[derive(Clone, Copy)]
enum KindUse {
    /// The kind may reach `spawn`, directly or through a variable.
    Spawn,
    Become,
    /// The kind is only looked for, or compared with another.
    Query,
}

/// How a routine is reached. A routine is lowered once for each context that it is used in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CallContext {
    /// The address of the area of frames that holds the routine's frame.
    area: usize,
    /// Whether the routine returns to a caller. If not, its end is the end of a list or a block.
    has_caller: bool,
}

/// What a kind's code needs from a match, which is gathered as the code is lowered.
#[derive(Default)]
pub(super) struct Requirements {
    pub(super) spawnable_kinds: BTreeSet<Kind>,
    /// The kinds that the code gives straight to `become`.
    named_forms: BTreeSet<Kind>,
    /// Whether the code gives `become` a kind that is only known at run time.
    computes_form: bool,
    pub(super) commands: BTreeSet<Symbol>,
    pub(super) features: UsedFeatures,
    /// The constant ids that the code gives to hitboxes.
    hitbox_ids: BTreeSet<Word>,
    /// Whether the code computes any hitbox's id at run time.
    computes_hitbox_id: bool,
    /// The most words of arguments that any call of `hitbox` computes at run time.
    pub(super) computed_hitbox_words: usize,
}

impl Requirements {
    /// Gives every kind that the code can become.
    pub(super) fn forms(&self) -> BTreeSet<Kind> {
        if self.computes_form {
            &self.named_forms | &self.spawnable_kinds
        } else {
            self.named_forms.clone()
        }
    }

    fn note_hitbox(&mut self, arguments: &BoundArguments) {
        if (arguments.computed_mask >> Hitbox::ID_WORD) & 1 == 0 {
            self.hitbox_ids.insert(arguments.words[Hitbox::ID_WORD]);
        } else {
            self.computes_hitbox_id = true;
        }
        let computed_words = arguments.computed_addresses().count();
        self.computed_hitbox_words = self.computed_hitbox_words.max(computed_words);
    }

    /// Gives the most hitboxes that the code can have open at once.
    pub(super) fn hitbox_capacity(&self) -> usize {
        if self.computes_hitbox_id {
            limits::HITBOXES
        } else {
            self.hitbox_ids.len().min(limits::HITBOXES)
        }
    }
}

/// The longest run of instructions that may have no jump in it.
const MAX_UNCHECKED_INSTRUCTIONS: u32 = 256;

/// Lowers one copy of one routine.
struct RoutineLowering<'c, 'r, 'a> {
    class: &'c mut ClassLowering<'r, 'a>,
    /// The routine, which comes last, and those that it overrides.
    chain: &'c [RoutineRef],
    unit: UnitId,
    context: CallContext,
    frame: CallFrame,
    /// Whether the instruction being lowered may be fused with the op before it. That needs the
    /// previous instruction to be arithmetic on the same line, and no jump to land in between.
    may_fuse: bool,
}

impl<'r, 'a> ClassLowering<'r, 'a> {
    pub(super) fn new(
        resolver: &'r Resolver<'a>,
        members: &'r EntityMembers<'a>,
        frames: FrameAllocator<'r, 'a>,
        layout: Layout,
        code: &'r mut LinkedCode,
        symbols: &'r mut SymbolTable,
    ) -> Self {
        ClassLowering {
            resolver,
            members,
            frames,
            layout,
            code,
            symbols,
            lowered: BTreeMap::new(),
            kind_use: KindUse::Spawn,
            requirements: Requirements::default(),
        }
    }

    /// Lowers a hook or an action's block, and gives its first op. An empty chain gives `None`.
    pub(super) fn lower_block(&mut self, chain: &[RoutineRef]) -> LinkResult<Option<Pc>> {
        if chain.is_empty() {
            return Ok(None);
        }
        let context = CallContext { area: self.layout.registers, has_caller: false };
        self.lower_routine(chain, context).map(Some)
    }

    /// Lowers a list, and gives its first op. Subactions that share the list get the same op.
    pub(super) fn lower_list(&mut self, chain: &[RoutineRef], area: usize) -> LinkResult<Pc> {
        self.lower_routine(chain, CallContext { area, has_caller: false })
    }

    /// Gives the word for a constant, and notes any kind or command that it names.
    pub(super) fn lower_constant(&mut self, unit: UnitId, constant: Constant) -> LinkResult<Word> {
        let word = self.resolver.constant(unit, constant, self.symbols)?;
        let requirements = &mut self.requirements;
        match constant {
            Constant::Kind(_) => match self.kind_use {
                KindUse::Spawn => requirements.spawnable_kinds.extend(Kind::from_word(word)),
                KindUse::Become => requirements.named_forms.extend(Kind::from_word(word)),
                KindUse::Query => {}
            },
            Constant::Name(id)
                if Command::parse(self.resolver.units[unit].code.name(id)).is_some() =>
            {
                requirements.commands.insert(Symbol(word));
            }
            _ => {}
        }
        Ok(word)
    }

    /// Gives the first op of a routine's copy for this context, lowering the copy first if need be.
    fn lower_routine(&mut self, chain: &[RoutineRef], context: CallContext) -> LinkResult<Pc> {
        let key = (chain.to_vec(), context);
        if let Some(&start) = self.lowered.get(&key) {
            return Ok(start);
        }
        let frame = self.frames.frame_of(chain)?;
        // Callees are lowered first, so that this routine's ops are contiguous.
        for callee in self.frames.callees(chain)? {
            self.lower_routine(callee, CallContext { has_caller: true, ..context })?;
        }
        let unit = chain[chain.len() - 1].unit;
        let start = RoutineLowering { class: self, chain, unit, context, frame, may_fuse: false }
            .lower()?;
        self.lowered.insert(key, start);
        Ok(start)
    }
}

impl RoutineLowering<'_, '_, '_> {
    /// Appends the routine's ops to the program, and gives the first of them.
    fn lower(mut self) -> LinkResult<Pc> {
        let routine = self.class.resolver.routine(self.chain[self.chain.len() - 1]);
        let file = self.class.resolver.units[self.unit].first_file + routine.file;
        let jump_targets: BTreeSet<u32> =
            routine.code.iter().filter_map(|located| located.instruction.target()).collect();

        let start = self.class.code.ops.len();
        let mut first_op_by_instruction = Vec::with_capacity(routine.code.len());
        // This is the line of the previous instruction, if that instruction was arithmetic.
        let mut arithmetic_line = None;
        for (index, located) in (0..).zip(&routine.code) {
            self.may_fuse = arithmetic_line == Some(located.line) && !jump_targets.contains(&index);
            // A jump checks the budget of work, so even code with no loop cannot overspend by much.
            if index % MAX_UNCHECKED_INSTRUCTIONS == MAX_UNCHECKED_INSTRUCTIONS - 1 {
                self.emit(Op::Jump { target: index });
                self.may_fuse = false;
            }
            arithmetic_line = match located.instruction {
                Instruction::Unary { .. } | Instruction::Binary { .. } => Some(located.line),
                _ => None,
            };
            first_op_by_instruction.push(self.class.code.ops.len() as Pc);
            self.lower_instruction(&located.instruction)?;

            let code = &mut *self.class.code;
            code.locations.resize(code.ops.len(), SourceLocation { file, line: located.line });
            check_limit(code.size(), limits::PROGRAM_INSTRUCTIONS, "instructions")?;
        }

        // Jumps still hold the indexes of instructions, which now become the indexes of ops.
        for op in &mut self.class.code.ops[start..] {
            if let Some(target) = op.jump_target_mut() {
                *target = first_op_by_instruction[*target as usize];
            }
        }
        Ok(start as Pc)
    }

    /// Runs `lower` with each kind that it meets counted as `kind_use`.
    fn using_kinds_as<T>(&mut self, kind_use: KindUse, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.class.kind_use, kind_use);
        let result = lower(self);
        self.class.kind_use = outer;
        result
    }

    fn emit(&mut self, op: Op) {
        self.class.code.ops.push(op);
    }
}
