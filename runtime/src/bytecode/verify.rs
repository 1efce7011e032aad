//! The bytecode verifier, which checks a package on its own: every index must be in range, and
//! every size within its limit.
//!
//! The linker checks the rest, which depends on what the package's names resolve to. Words have no
//! types, so there is no type check: the interpreter accepts any bit pattern in any operand.

use super::{
    Action, Argument, Callee, Code, Constant, Entity, Field, Function, Instruction,
    LocatedInstruction, NameId, Operand, Place, RefId, Reference, Region, Routine, RoutineId,
    Subaction, Timing,
};
use crate::limits;

/// The outcome of a check. An error says how the package is damaged.
pub(crate) type VerifyResult = Result<(), &'static str>;

pub(crate) fn require(condition: bool, error: &'static str) -> VerifyResult {
    if condition { Ok(()) } else { Err(error) }
}

/// Checks a name's length, and that it has no control characters. Names are printed in messages and
/// listings, where a terminal would obey such characters.
pub(crate) fn verify_label(text: &str) -> VerifyResult {
    let is_printable = text.len() <= limits::STRING_BYTES && !text.contains(char::is_control);
    require(is_printable, "a name is too long or has a control character")
}

/// Checks the whole code section of a package.
pub(crate) fn verify(code: &Code) -> VerifyResult {
    require(code.entities.len() <= limits::ENTITIES, "it has too many entities")?;
    for name in &code.names {
        require(name.len() <= limits::STRING_BYTES, "a string is too long")?;
    }
    for file in &code.files {
        verify_label(file)?;
    }
    for Reference { entity, action, name, .. } in &code.references {
        verify_optional_label(entity.as_deref())?;
        verify_optional_label(action.as_deref())?;
        verify_label(name)?;
    }
    code.verify_functions(&code.functions)?;
    for entity in &code.entities {
        code.verify_entity(entity)?;
    }
    for routine in &code.routines {
        RoutineVerifier { code, routine }.verify()?;
    }
    Ok(())
}

fn verify_optional_label(text: Option<&str>) -> VerifyResult {
    text.map_or(Ok(()), verify_label)
}

fn verify_value_size(words: usize) -> VerifyResult {
    require(words <= limits::VALUE_WORDS, "a value is too large")
}

fn verify_fields(fields: &[Field]) -> VerifyResult {
    for field in fields {
        let words = usize::from(field.words);
        require(words > 0 && words.is_multiple_of(field.ty.words()), "a field has a wrong size")?;
        verify_label(&field.name)?;
        verify_value_size(words)?;
    }
    Ok(())
}

impl Code {
    fn verify_ref_id(&self, id: RefId) -> VerifyResult {
        require((id.0 as usize) < self.references.len(), "a reference is out of range")
    }

    fn verify_name_id(&self, id: NameId) -> VerifyResult {
        require((id.0 as usize) < self.names.len(), "a name is out of range")
    }

    fn verify_routine_id(&self, id: RoutineId) -> VerifyResult {
        require((id.0 as usize) < self.routines.len(), "a routine is out of range")
    }

    fn verify_constant(&self, constant: Constant) -> VerifyResult {
        match constant {
            Constant::None | Constant::Bool(_) | Constant::Int(_) => Ok(()),
            Constant::Float(value) => require(value.is_finite(), "a number is not finite"),
            Constant::Name(name) => self.verify_name_id(name),
            Constant::Action(id) | Constant::Subaction(id) | Constant::Kind(id) => {
                self.verify_ref_id(id)
            }
        }
    }

    fn verify_functions(&self, functions: &[Function]) -> VerifyResult {
        for function in functions {
            verify_label(&function.name)?;
            self.verify_routine_id(function.routine)?;
        }
        Ok(())
    }

    fn verify_entity(&self, entity: &Entity) -> VerifyResult {
        verify_label(&entity.name)?;
        for id in [entity.base, entity.rig, entity.start].into_iter().flatten() {
            self.verify_ref_id(id)?;
        }
        verify_fields(&entity.fields)?;
        for (field, value) in &entity.values {
            self.verify_ref_id(*field)?;
            for &constant in value {
                self.verify_constant(constant)?;
            }
        }
        self.verify_functions(&entity.functions)?;
        self.verify_functions(&entity.hooks)?;
        for action in &entity.actions {
            self.verify_action(action)?;
        }
        for subaction in &entity.subactions {
            self.verify_subaction(subaction)?;
        }
        Ok(())
    }

    fn verify_action(&self, action: &Action) -> VerifyResult {
        verify_label(&action.name)?;
        verify_fields(&action.parameters)?;
        verify_fields(&action.variables)?;
        for id in [action.setup, action.enter, action.step, action.exit].into_iter().flatten() {
            self.verify_routine_id(id)?;
        }
        self.verify_functions(&action.hooks)
    }

    fn verify_subaction(&self, subaction: &Subaction) -> VerifyResult {
        verify_label(&subaction.name)?;
        verify_optional_label(subaction.animation.as_deref())?;
        match subaction.timing {
            Timing::Fixed { frames, .. } | Timing::Animation { frames, .. } => {
                require((1..=limits::FRAMES).contains(&frames), "a length is out of range")?;
            }
            Timing::VariantOf(parent) => self.verify_ref_id(parent)?,
            Timing::Replaced { .. } => {}
        }
        require(subaction.lists.len() <= limits::LISTS, "a subaction has too many lists")?;
        for (name, routine) in &subaction.lists {
            verify_label(name)?;
            self.verify_routine_id(*routine)?;
        }
        Ok(())
    }
}

/// Checks the instructions of one routine.
struct RoutineVerifier<'a> {
    code: &'a Code,
    routine: &'a Routine,
}

impl RoutineVerifier<'_> {
    fn verify(&self) -> VerifyResult {
        let Routine { file, parameters, result, registers, code: instructions } = self.routine;
        require((*file as usize) < self.code.files.len(), "a file is out of range")?;
        require(parameters <= registers, "parameters have no registers")?;
        verify_value_size(usize::from(*result))?;
        let last = instructions.last().map(|located| &located.instruction);
        require(matches!(last, Some(Instruction::Return { .. })), "a routine has no end")?;
        for LocatedInstruction { instruction, .. } in instructions {
            if let Some(target) = instruction.target() {
                require((target as usize) < instructions.len(), "a jump is out of range")?;
            }
            self.verify_instruction(instruction)?;
        }
        Ok(())
    }

    /// Checks a value of `words` words that begins at `place`. The linker checks a field's size.
    fn verify_place(&self, place: Place, words: usize) -> VerifyResult {
        verify_value_size(words)?;
        match place {
            Place::Register(first) => {
                let end = usize::from(first) + words;
                require(end <= usize::from(self.routine.registers), "a register is out of range")
            }
            Place::Field(field, _) => self.code.verify_ref_id(field),
        }
    }

    fn verify_operand(&self, operand: Operand) -> VerifyResult {
        match operand {
            Operand::At(place) => self.verify_place(place, 1),
            Operand::Constant(constant) => self.code.verify_constant(constant),
        }
    }

    fn verify_operands(&self, operands: &[Operand]) -> VerifyResult {
        verify_value_size(operands.len())?;
        for &operand in operands {
            self.verify_operand(operand)?;
        }
        Ok(())
    }

    fn verify_region(&self, region: Region) -> VerifyResult {
        self.verify_place(region.start, region.words.into())?;
        self.verify_operand(region.offset)
    }

    fn verify_builtin_call(
        &self,
        name: NameId,
        arguments: &[Argument],
        result: Option<Place>,
    ) -> VerifyResult {
        self.code.verify_name_id(name)?;
        if let Some(place) = result {
            self.verify_place(place, 1)?;
        }
        for argument in arguments {
            require(argument.value.len() == argument.ty.words(), "an argument has a wrong size")?;
            self.code.verify_name_id(argument.name)?;
            self.verify_operands(&argument.value)?;
        }
        Ok(())
    }

    fn verify_instruction(&self, instruction: &Instruction) -> VerifyResult {
        use Instruction::*;
        match *instruction {
            Move { to, ref from } => {
                self.verify_place(to, from.len())?;
                self.verify_operands(from)
            }
            Unary { to, a: operand, .. } | Index { to, index: operand, .. } => {
                self.verify_place(to, 1)?;
                self.verify_operand(operand)
            }
            Binary { to, a, b, .. } => {
                self.verify_place(to, 1)?;
                self.verify_operands(&[a, b])
            }
            Load { to, words, from } => {
                self.verify_place(to, words.into())?;
                self.verify_region(from)
            }
            Store { to, ref from } => {
                self.verify_region(to)?;
                self.verify_operands(from)
            }
            Narrow { to, handle, kind } => {
                if let Some(kind) = kind {
                    self.code.verify_ref_id(kind)?;
                }
                self.verify_place(to, 1)?;
                self.verify_operand(handle)
            }
            Read { to, words, handle, from } => {
                self.verify_place(to, words.into())?;
                self.verify_operand(handle)?;
                self.verify_region(from)
            }
            Write { handle, to, ref from, .. } => {
                self.verify_operand(handle)?;
                self.verify_region(to)?;
                self.verify_operands(from)
            }
            Jump { .. } | JumpIfSkipping { .. } | Hold { .. } => Ok(()),
            JumpIf { test: operand, .. }
            | Wait { frames: operand }
            | At { frame: operand }
            | Pass { subaction: operand } => self.verify_operand(operand),
            Next { counter, end, .. } => {
                self.verify_place(Place::Register(counter), 1)?;
                self.verify_place(Place::Register(end), 1)
            }
            Call { callee, ref arguments, result, words } => {
                if let Callee::Function(function) = callee {
                    self.code.verify_ref_id(function)?;
                }
                self.verify_operands(arguments)?;
                self.verify_place(result, words.into())
            }
            Builtin { name, ref arguments, result } => {
                self.verify_builtin_call(name, arguments, result)
            }
            Return { ref value } => {
                require(value.len() <= usize::from(self.routine.result), "a result is too large")?;
                self.verify_operands(value)
            }
            Play { subaction, from } => {
                self.verify_operand(subaction)?;
                from.map_or(Ok(()), |frame| self.verify_operand(frame))
            }
            Goto { action, ref arguments } => {
                self.verify_operand(action)?;
                self.verify_operands(arguments)
            }
        }
    }
}
