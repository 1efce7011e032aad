//! Formats bytecode instructions as text that is as near to the language as it can be.
//!
//! Sizes are in words, the 32-bit units of a value. An operation gives one word, a `vec` has two,
//! and `r0`, `r1` and so on are registers of one word each.

use std::collections::BTreeMap;

use passframe_runtime::builtins::{self, ENGINE_FIELDS};
use passframe_runtime::bytecode::{
    Argument, BinaryOp, Callee, Code, Constant, Home, Instruction, LocatedInstruction, NameId,
    Operand, Place, RefId, Reference, Region, Type, UnaryOp,
};

/// Formats the instructions of one routine, and their operands.
pub(super) struct Disassembler<'p> {
    code: &'p Code,
    /// The label number of each jump target, by instruction index. Labels count from 1, in order.
    labels: BTreeMap<u32, usize>,
}

/// The type of a field and its size in words, which is larger than the type's for an array.
struct FieldLayout {
    ty: Type,
    word_count: usize,
}

fn binary_symbol(op: BinaryOp) -> &'static str {
    use BinaryOp::*;
    match op {
        AddInt | AddFloat => "+",
        SubtractInt | SubtractFloat => "-",
        MultiplyInt | MultiplyFloat => "*",
        DivideFloat => "/",
        RemainderInt | RemainderFloat => "%",
        LessInt | LessFloat => "<",
        LessOrEqualInt | LessOrEqualFloat => "<=",
        Equal | EqualFloat => "==",
        NotEqual => "!=",
        And => "&&",
    }
}

impl<'p> Disassembler<'p> {
    /// Numbers the jump targets of a routine. To format only values, pass no instructions.
    pub(super) fn new(code: &'p Code, instructions: &[LocatedInstruction]) -> Disassembler<'p> {
        let mut targets: Vec<_> =
            instructions.iter().filter_map(|located| located.instruction.target()).collect();
        targets.sort_unstable();
        targets.dedup();
        Disassembler { code, labels: targets.into_iter().zip(1..).collect() }
    }

    /// Returns the label of the instruction at `index`, such as `L1`, if anything jumps to it.
    pub(super) fn label(&self, index: u32) -> Option<String> {
        self.labels.get(&index).map(|number| format!("L{number}"))
    }

    pub(super) fn format_instruction(&self, instruction: &Instruction) -> String {
        use Instruction::*;
        let operand = |operand| self.format_operand(operand);
        let label = instruction.target().and_then(|target| self.label(target)).unwrap_or_default();
        match *instruction {
            Move { to, ref from } => {
                self.format_assignment(to, from.len(), self.format_value(from))
            }
            Unary { op, to, a } => {
                let value = match op {
                    UnaryOp::ToFloat => format!("float({})", operand(a)),
                    UnaryOp::Not => format!("!{}", operand(a)),
                    _ => format!("-{}", operand(a)),
                };
                self.format_assignment(to, 1, value)
            }
            Binary { op, to, a, b } => {
                let value = format!("{} {} {}", operand(a), binary_symbol(op), operand(b));
                self.format_assignment(to, 1, value)
            }
            Index { to, index, length, stride } => {
                let value = format!("index {} of {length}, times {stride}", operand(index));
                self.format_assignment(to, 1, value)
            }
            Load { to, words, from } => {
                self.format_assignment(to, words.into(), self.format_region(from, words.into()))
            }
            Store { to, ref from } => {
                format!("{} = {}", self.format_region(to, from.len()), self.format_value(from))
            }
            Narrow { to, handle, kind } => {
                let kind = kind.map_or("entity", |kind| self.reference_name(kind));
                self.format_assignment(to, 1, format!("{} as {kind}", operand(handle)))
            }
            Read { to, words, handle, from } => {
                let field = self.format_region(from, words.into());
                self.format_assignment(to, words.into(), format!("{}.{field}", operand(handle)))
            }
            Write { handle, to, op, ref from } => {
                let field = self.format_region(to, from.len());
                let symbol = op.map_or("", binary_symbol);
                format!("{}.{field} {symbol}= {}", operand(handle), self.format_value(from))
            }
            Call { callee, ref arguments, result, words } => {
                let name = match callee {
                    Callee::Function(id) => self.reference_name(id),
                    _ => "super",
                };
                let call = format!("{name}({})", self.format_operands(arguments));
                self.format_assignment(result, words.into(), call)
            }
            Builtin { name, ref arguments, result } => {
                let call = self.format_builtin_call(name, arguments);
                match result {
                    Some(to) => self.format_assignment(to, self.builtin_result_words(name), call),
                    None => call,
                }
            }
            Jump { .. } => format!("jump {label}"),
            JumpIf { test, is: true, .. } => format!("jump {label} if {}", operand(test)),
            JumpIf { test, is: false, .. } => format!("jump {label} unless {}", operand(test)),
            JumpIfSkipping { .. } => format!("jump {label} if skipping"),
            Next { counter, end, .. } => {
                format!("r{counter} += 1, jump {label} if r{counter} < r{end}")
            }
            Return { ref value } if value.is_empty() => "end".into(),
            Return { ref value } => format!("return {}", self.format_value(value)),
            Wait { frames } => format!("wait {}", operand(frames)),
            At { frame } => format!("at {}", operand(frame)),
            Hold { .. } => format!("hold, then {label}"),
            Play { subaction, from: None } => format!("play {}", operand(subaction)),
            Play { subaction, from: Some(frame) } => {
                format!("play {} from {}", operand(subaction), operand(frame))
            }
            Pass { subaction } => format!("pass {}", operand(subaction)),
            Goto { action, ref arguments } if arguments.is_empty() => {
                format!("goto {}", operand(action))
            }
            Goto { action, ref arguments } => {
                format!("goto {}({})", operand(action), self.format_operands(arguments))
            }
        }
    }

    /// Formats `destination = value`, or just the value if it has no words to store.
    fn format_assignment(&self, destination: Place, word_count: usize, value: String) -> String {
        if word_count == 0 {
            return value;
        }
        format!("{} = {value}", self.format_places(destination, word_count))
    }

    /// Returns the size of a builtin's result. An unknown builtin is taken to return one word.
    fn builtin_result_words(&self, name: NameId) -> usize {
        let builtin = builtins::find(self.code.name(name));
        builtin.and_then(|builtin| builtin.result).map_or(1, Type::words)
    }

    /// Formats a call of a builtin. Its arguments are named, unless it has only one parameter.
    fn format_builtin_call(&self, name: NameId, arguments: &[Argument]) -> String {
        let name = self.code.name(name);
        let builtin = builtins::find(name);
        if builtin.is_some_and(|builtin| builtin.is_property) {
            return name.into();
        }
        let has_one_parameter = builtin.is_some_and(|builtin| builtin.parameters.len() == 1);
        let mut formatted = Vec::new();
        for argument in arguments {
            let value = self.format_argument_value(argument);
            if has_one_parameter {
                formatted.push(value);
            } else {
                let parameter = self.code.name(argument.name).escape_debug();
                formatted.push(format!("{parameter}: {value}"));
            }
        }
        format!("{}({})", name.escape_debug(), formatted.join(", "))
    }

    /// Formats an argument's value. A bone, a button or an enum member has no quotes, as in source.
    fn format_argument_value(&self, argument: &Argument) -> String {
        match (argument.ty, &argument.value[..]) {
            (
                Type::Bone | Type::Button | Type::Enum,
                &[Operand::Constant(Constant::Name(name))],
            ) => self.code.name(name).escape_debug().to_string(),
            _ => self.format_value(&argument.value),
        }
    }

    /// Formats the words of one value: as a field's name if they are all of that field, and otherwise
    /// one by one.
    pub(super) fn format_value(&self, words: &[Operand]) -> String {
        match self.whole_field_name(words) {
            Some(name) => name.into(),
            None if words.len() == 1 => self.format_operands(words),
            None => format!("({})", self.format_operands(words)),
        }
    }

    /// Returns the name of a field, if `words` are all of its words in order.
    fn whole_field_name(&self, words: &[Operand]) -> Option<&str> {
        let &Operand::At(first @ Place::Field(field, 0)) = words.first()? else { return None };
        let is_consecutive =
            (0..).zip(words).all(|(offset, word)| *word == Operand::At(first.offset_by(offset)));
        // A field of the library has no known size, so it is taken to be whole.
        let is_whole_field = is_consecutive
            && self.field_layout(field).is_none_or(|layout| layout.word_count == words.len());
        is_whole_field.then(|| self.reference_name(field))
    }

    fn format_operands(&self, operands: &[Operand]) -> String {
        operands.iter().map(|&operand| self.format_operand(operand)).collect::<Vec<_>>().join(", ")
    }

    fn format_operand(&self, operand: Operand) -> String {
        match operand {
            Operand::At(place) => self.format_place(place),
            Operand::Constant(constant) => self.format_constant(constant),
        }
    }

    fn format_constant(&self, constant: Constant) -> String {
        match constant {
            Constant::None => "none".into(),
            Constant::Bool(value) => value.to_string(),
            Constant::Int(value) => value.to_string(),
            Constant::Float(value) => format!("{value:?}"),
            Constant::Name(name) => format!("{:?}", self.code.name(name)),
            Constant::Action(id) | Constant::Subaction(id) | Constant::Kind(id) => {
                self.reference_name(id).into()
            }
        }
    }

    /// Formats the `word_count` words that an instruction reads from a region or writes to it.
    fn format_region(&self, region: Region, word_count: usize) -> String {
        let array = match (region.start, region.offset) {
            (start, Operand::Constant(Constant::Int(0))) => {
                return self.format_places(start, word_count);
            }
            (Place::Field(field, 0), _) => self.reference_name(field).into(),
            (start, _) => self.format_place(start),
        };
        format!("{array}[{}]", self.format_operand(region.offset))
    }

    /// Formats consecutive places as one value.
    fn format_places(&self, first: Place, word_count: usize) -> String {
        let words: Vec<_> =
            (0..word_count as u16).map(|offset| Operand::At(first.offset_by(offset))).collect();
        self.format_value(&words)
    }

    /// Formats a register, or one word of a field.
    fn format_place(&self, place: Place) -> String {
        let (field, word) = match place {
            Place::Register(register) => return format!("r{register}"),
            Place::Field(field, word) => (field, word),
        };
        let name = self.reference_name(field);
        match (self.field_layout(field), word) {
            (Some(FieldLayout { ty: Type::Vec, word_count: 2 }), 0) => format!("{name}.x"),
            (Some(FieldLayout { ty: Type::Vec, word_count: 2 }), 1) => format!("{name}.y"),
            (Some(FieldLayout { word_count: 1, .. }) | None, 0) => name.into(),
            _ => format!("{name}[{word}]"),
        }
    }

    fn reference_name(&self, id: RefId) -> &str {
        &self.code.reference(id).name
    }

    /// Returns the layout of a field, or `None` for a field of the library, which a package does not
    /// describe.
    fn field_layout(&self, id: RefId) -> Option<FieldLayout> {
        let Reference { home, entity: entity_name, action: action_name, name } =
            self.code.reference(id);
        if *home == Home::Engine {
            let field = ENGINE_FIELDS.iter().find(|field| field.name == name)?;
            return Some(FieldLayout { ty: field.ty, word_count: field.ty.words() });
        }
        if *home != Home::Own {
            return None;
        }
        let entity_name = entity_name.as_ref()?;
        let entity = self.code.entities.iter().find(|entity| entity.name == *entity_name)?;
        let action =
            entity.actions.iter().find(|action| Some(&action.name) == action_name.as_ref());
        let field = match action {
            Some(action) => {
                action.parameters.iter().chain(&action.variables).find(|field| field.name == *name)
            }
            None => entity.fields.iter().find(|field| field.name == *name),
        }?;
        Some(FieldLayout { ty: field.ty, word_count: field.words.into() })
    }
}
