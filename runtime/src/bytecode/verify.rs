//! Checks a package by itself: every index is in range and every size is within its limit.
//!
//! The linker checks the rest, which depends on what the names turn out to mean. Words have no
//! types, so the interpreter takes any bit pattern in any operand.

use super::*;
use crate::limits;

pub(crate) type VerifyResult = Result<(), &'static str>;

pub(crate) fn require(holds: bool, otherwise: &'static str) -> VerifyResult {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// Names end up in messages and listings, so they may hold nothing that a terminal would obey.
pub(crate) fn verify_label(text: &str) -> VerifyResult {
    let plain = text.len() <= limits::STRING_BYTES && !text.contains(char::is_control);
    require(plain, "a name is too long or has a control character")
}

pub(crate) fn verify(code: &Code) -> VerifyResult {
    require(code.entities.len() <= limits::ENTITIES, "it has too many entities")?;
    let short = |name: &String| name.len() <= limits::STRING_BYTES;
    require(code.names.iter().all(short), "a string is too long")?;
    code.files.iter().try_for_each(|file| verify_label(file))?;
    for Reference { entity, action, name, .. } in &code.references {
        entity.iter().chain(action).chain([name]).try_for_each(|name| verify_label(name))?;
    }
    code.verify_functions(&code.functions)?;
    code.entities.iter().try_for_each(|entity| code.verify_entity(entity))?;
    code.routines.iter().try_for_each(|routine| Body { code, routine }.verify())
}

impl Code {
    fn verify_reference(&self, id: RefId) -> VerifyResult {
        require((id.0 as usize) < self.references.len(), "a reference is out of range")
    }

    fn verify_name(&self, id: NameId) -> VerifyResult {
        require((id.0 as usize) < self.names.len(), "a name is out of range")
    }

    fn verify_routine(&self, id: RoutineId) -> VerifyResult {
        require((id.0 as usize) < self.routines.len(), "a routine is out of range")
    }

    fn verify_constant(&self, constant: Constant) -> VerifyResult {
        match constant {
            Constant::None | Constant::Bool(_) | Constant::Int(_) => Ok(()),
            Constant::Float(value) => require(value.is_finite(), "a number is not finite"),
            Constant::Name(name) => self.verify_name(name),
            Constant::Action(id) | Constant::Subaction(id) | Constant::Kind(id) => {
                self.verify_reference(id)
            }
        }
    }

    fn verify_functions(&self, functions: &[Function]) -> VerifyResult {
        functions.iter().try_for_each(|f| verify_label(&f.name).and(self.verify_routine(f.routine)))
    }

    fn verify_entity(&self, entity: &Entity) -> VerifyResult {
        verify_label(&entity.name)?;
        for id in [entity.base, entity.rig, entity.start].into_iter().flatten() {
            self.verify_reference(id)?;
        }
        verify_fields(&entity.fields)?;
        for (field, value) in &entity.values {
            self.verify_reference(*field)?;
            value.iter().try_for_each(|&word| self.verify_constant(word))?;
        }
        self.verify_functions(&entity.functions)?;
        self.verify_functions(&entity.hooks)?;
        entity.actions.iter().try_for_each(|action| self.verify_action(action))?;
        entity.subactions.iter().try_for_each(|subaction| self.verify_subaction(subaction))
    }

    fn verify_action(&self, action: &Action) -> VerifyResult {
        verify_label(&action.name)?;
        verify_fields(&action.parameters)?;
        verify_fields(&action.variables)?;
        for id in [action.setup, action.enter, action.step, action.exit].into_iter().flatten() {
            self.verify_routine(id)?;
        }
        self.verify_functions(&action.hooks)
    }

    fn verify_subaction(&self, subaction: &Subaction) -> VerifyResult {
        verify_label(&subaction.name)?;
        subaction.animation.iter().try_for_each(|name| verify_label(name))?;
        match subaction.timing {
            Timing::Fixed { frames, .. } | Timing::Animation { frames, .. } => {
                require((1..=limits::FRAMES).contains(&frames), "a length is out of range")?;
            }
            Timing::VariantOf(parent) => self.verify_reference(parent)?,
            Timing::Replaced { .. } => {}
        }
        require(subaction.lists.len() <= limits::LISTS, "a subaction has too many lists")?;
        subaction
            .lists
            .iter()
            .try_for_each(|(name, id)| verify_label(name).and(self.verify_routine(*id)))
    }
}

fn verify_width(words: usize) -> VerifyResult {
    require(words <= limits::VALUE_WORDS, "a value is too large")
}

fn verify_fields(fields: &[Field]) -> VerifyResult {
    fields.iter().try_for_each(|field| {
        let words = usize::from(field.words);
        require(words > 0 && words.is_multiple_of(field.ty.words()), "a field has a wrong size")?;
        verify_label(&field.name).and(verify_width(words))
    })
}

struct Body<'a> {
    code: &'a Code,
    routine: &'a Routine,
}

impl Body<'_> {
    fn verify(&self) -> VerifyResult {
        let Routine { file, parameters, result, registers, code } = self.routine;
        require((*file as usize) < self.code.files.len(), "a file is out of range")?;
        require(parameters <= registers, "parameters have no registers")?;
        verify_width(usize::from(*result))?;
        let last = code.last().map(|located| &located.instruction);
        require(matches!(last, Some(Instruction::Return { .. })), "a routine has no end")?;
        code.iter().try_for_each(|LocatedInstruction { instruction, .. }| {
            let inside = instruction.target().is_none_or(|to| (to as usize) < code.len());
            require(inside, "a jump is out of range").and(self.instruction(instruction))
        })
    }

    fn place(&self, place: Place, words: usize) -> VerifyResult {
        verify_width(words)?;
        match place {
            Place::Register(first) => require(
                usize::from(first) + words <= usize::from(self.routine.registers),
                "a register is out of range",
            ),
            Place::Field(field, _) => self.code.verify_reference(field),
        }
    }

    fn operands(&self, operands: &[Operand]) -> VerifyResult {
        verify_width(operands.len())?;
        operands.iter().try_for_each(|operand| match *operand {
            Operand::At(place) => self.place(place, 1),
            Operand::Constant(constant) => self.code.verify_constant(constant),
        })
    }

    fn region(&self, region: &Region) -> VerifyResult {
        self.place(region.start, region.words.into()).and(self.operands(&[region.offset]))
    }

    fn instruction(&self, instruction: &Instruction) -> VerifyResult {
        use Instruction::*;
        match instruction {
            Move { to, from } => self.place(*to, from.len()).and(self.operands(from)),
            Unary { to, a, .. } | Index { to, index: a, .. } => {
                self.place(*to, 1).and(self.operands(&[*a]))
            }
            Binary { to, a, b, .. } => self.place(*to, 1).and(self.operands(&[*a, *b])),
            Load { to, words, from } => self.place(*to, (*words).into()).and(self.region(from)),
            Store { to, from } => self.region(to).and(self.operands(from)),
            Narrow { to, handle, kind } => {
                kind.iter().try_for_each(|&kind| self.code.verify_reference(kind))?;
                self.place(*to, 1).and(self.operands(&[*handle]))
            }
            Read { to, words, handle, from } => {
                self.place(*to, (*words).into())?;
                self.operands(&[*handle]).and(self.region(from))
            }
            Write { handle, to, from, .. } => {
                self.operands(&[*handle]).and(self.region(to)).and(self.operands(from))
            }
            Jump { .. } | JumpIfSkipping { .. } | Hold { .. } => Ok(()),
            JumpIf { test: a, .. } | Wait { frames: a } | At { frame: a } => self.operands(&[*a]),
            Next { counter, end, .. } => {
                self.place(Place::Register(*counter), 1).and(self.place(Place::Register(*end), 1))
            }
            Call { callee, arguments, result, words } => {
                if let Callee::Function(function) = callee {
                    self.code.verify_reference(*function)?;
                }
                self.operands(arguments).and(self.place(*result, (*words).into()))
            }
            Builtin { name, arguments, result } => {
                self.code.verify_name(*name)?;
                result.iter().try_for_each(|&place| self.place(place, 1))?;
                arguments.iter().try_for_each(|Argument { name, ty, value }| {
                    require(value.len() == ty.words(), "an argument has a wrong size")?;
                    self.code.verify_name(*name).and(self.operands(value))
                })
            }
            Return { value } => {
                let fits = value.len() <= usize::from(self.routine.result);
                require(fits, "a result is too large").and(self.operands(value))
            }
            Play { subaction, from } => {
                self.operands(&[*subaction]).and(self.operands(from.as_slice()))
            }
            Pass { subaction } => self.operands(&[*subaction]),
            Goto { action, arguments } => self.operands(&[*action]).and(self.operands(arguments)),
        }
    }
}
