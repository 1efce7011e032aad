//! One instruction as text, as near to the language as it can be.

use std::collections::BTreeMap;

use passframe_runtime::builtins;
use passframe_runtime::bytecode::*;

pub(super) struct Speller<'p> {
    pub(super) code: &'p Code,
    /// The number of the label on each instruction that is jumped to.
    pub(super) labels: BTreeMap<u32, usize>,
}

fn sign(op: BinaryOp) -> &'static str {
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

impl<'p> Speller<'p> {
    pub(super) fn new(code: &'p Code) -> Speller<'p> {
        Speller { code, labels: BTreeMap::new() }
    }

    fn named(&self, id: RefId) -> &str {
        &self.code.reference(id).name
    }

    /// A field's type and its size in words. A package does not say those of the library's.
    fn shape(&self, id: RefId) -> Option<(Type, usize)> {
        let Reference { home, entity, action, name } = self.code.reference(id);
        if *home == Home::Engine {
            return builtins::ENGINE_FIELDS
                .iter()
                .find(|field| field.name == name)
                .map(|field| (field.ty, field.ty.words()));
        }
        let entity = self
            .code
            .entities
            .iter()
            .find(|own| *home == Home::Own && Some(&own.name) == entity.as_ref())?;
        let (parameters, variables) =
            match entity.actions.iter().find(|own| Some(&own.name) == action.as_ref()) {
                Some(action) => (&action.parameters[..], &action.variables),
                None => (&[][..], &entity.fields),
            };
        parameters
            .iter()
            .chain(variables)
            .find(|field| field.name == *name)
            .map(|field| (field.ty, field.words.into()))
    }

    fn place(&self, place: Place) -> String {
        let (field, word) = match place {
            Place::Register(register) => return format!("r{register}"),
            Place::Field(field, word) => (field, word),
        };
        match (self.named(field), self.shape(field)) {
            (name, Some((Type::Vec, 2))) if word < 2 => {
                format!("{name}.{}", ["x", "y"][usize::from(word)])
            }
            (name, Some((_, 1)) | None) if word == 0 => name.into(),
            (name, _) => format!("{name}[{word}]"),
        }
    }

    /// The name of a field, if these are all its words in order.
    fn whole(&self, words: &[Operand]) -> Option<&str> {
        let &Operand::At(first @ Place::Field(field, 0)) = words.first()? else { return None };
        let in_order =
            (0..).zip(words).all(|(word, operand)| *operand == Operand::At(first.offset_by(word)));
        (in_order && self.shape(field).is_none_or(|shape| shape.1 == words.len()))
            .then(|| self.named(field))
    }

    fn places(&self, first: Place, words: usize) -> String {
        self.value(
            &(0..words as u16).map(|word| Operand::At(first.offset_by(word))).collect::<Vec<_>>(),
        )
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::At(place) => self.place(place),
            Operand::Constant(Constant::None) => "none".into(),
            Operand::Constant(Constant::Bool(value)) => value.to_string(),
            Operand::Constant(Constant::Int(value)) => value.to_string(),
            Operand::Constant(Constant::Float(value)) => format!("{value:?}"),
            Operand::Constant(Constant::Name(name)) => format!("{:?}", self.code.name(name)),
            Operand::Constant(
                Constant::Action(id) | Constant::Subaction(id) | Constant::Kind(id),
            ) => self.named(id).into(),
        }
    }

    fn operands(&self, operands: &[Operand]) -> String {
        operands.iter().map(|&operand| self.operand(operand)).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn value(&self, words: &[Operand]) -> String {
        match self.whole(words) {
            Some(name) => name.into(),
            None if words.len() == 1 => self.operands(words),
            None => format!("({})", self.operands(words)),
        }
    }

    /// The `words` words that an instruction takes from a region.
    fn region(&self, region: Region, words: usize) -> String {
        match (region.start, region.offset) {
            (start, Operand::Constant(Constant::Int(0))) => self.places(start, words),
            (Place::Field(field, 0), offset) => {
                format!("{}[{}]", self.named(field), self.operand(offset))
            }
            (start, offset) => format!("{}[{}]", self.place(start), self.operand(offset)),
        }
    }

    fn builtin(&self, name: NameId, arguments: &[Argument]) -> String {
        let name = self.code.name(name);
        let builtin = builtins::find(name);
        if builtin.is_some_and(|builtin| builtin.is_property) {
            return name.into();
        }
        let arguments = arguments.iter().map(|Argument { name, ty, value }| {
            let value = match (ty, &value[..]) {
                (
                    Type::Bone | Type::Button | Type::Enum,
                    [Operand::Constant(Constant::Name(word))],
                ) => self.code.name(*word).escape_debug().to_string(),
                _ => self.value(value),
            };
            match builtin.map(|builtin| builtin.parameters.len()) {
                Some(1) => value,
                _ => format!("{}: {value}", self.code.name(*name).escape_debug()),
            }
        });
        format!("{}({})", name.escape_debug(), arguments.collect::<Vec<_>>().join(", "))
    }

    /// What an instruction computes, and where it puts that.
    fn assignment(&self, instruction: &Instruction) -> Option<(String, String)> {
        use Instruction::*;
        let one = |operand| self.operand(operand);
        let (to, words, value) = match *instruction {
            Move { to, ref from } => (to, from.len(), self.value(from)),
            Unary { op: UnaryOp::ToFloat, to, a } => (to, 1, format!("float({})", one(a))),
            Unary { op: UnaryOp::Not, to, a } => (to, 1, format!("!{}", one(a))),
            Unary { to, a, .. } => (to, 1, format!("-{}", one(a))),
            Binary { op, to, a, b } => (to, 1, format!("{} {} {}", one(a), sign(op), one(b))),
            Index { to, index, length, stride } => {
                (to, 1, format!("index {} of {length}, times {stride}", one(index)))
            }
            Load { to, words, from } => (to, words.into(), self.region(from, words.into())),
            Narrow { to, handle, kind } => (
                to,
                1,
                format!("{} as {}", one(handle), kind.map_or("entity", |kind| self.named(kind))),
            ),
            Read { to, words, handle, from } => {
                (to, words.into(), format!("{}.{}", one(handle), self.region(from, words.into())))
            }
            Call { callee, ref arguments, result, words } => {
                let name = if let Callee::Function(id) = callee { self.named(id) } else { "super" };
                (result, words.into(), format!("{name}({})", self.operands(arguments)))
            }
            Builtin { name, ref arguments, result } => {
                let words = builtins::find(self.code.name(name))
                    .and_then(|builtin| builtin.result)
                    .map_or(1, Type::words);
                (
                    result.unwrap_or(Place::Register(0)),
                    result.map_or(0, |_| words),
                    self.builtin(name, arguments),
                )
            }
            _ => return None,
        };
        Some((if words == 0 { String::new() } else { self.places(to, words) + " = " }, value))
    }

    pub(super) fn instruction(&self, instruction: &Instruction) -> String {
        use Instruction::*;
        let one = |operand| self.operand(operand);
        let label = instruction
            .target()
            .map(|target| format!("L{}", self.labels[&target]))
            .unwrap_or_default();
        match *instruction {
            Store { to, ref from } => {
                format!("{} = {}", self.region(to, from.len()), self.value(from))
            }
            Write { handle, to, op, ref from } => format!(
                "{}.{} {}= {}",
                one(handle),
                self.region(to, from.len()),
                op.map_or("", sign),
                self.value(from)
            ),
            Jump { .. } => format!("jump {label}"),
            JumpIf { test, is, .. } => {
                format!("jump {label} {} {}", if is { "if" } else { "unless" }, one(test))
            }
            JumpIfSkipping { .. } => format!("jump {label} if skipping"),
            Next { counter, end, .. } => {
                format!("r{counter} += 1, jump {label} if r{counter} < r{end}")
            }
            Return { ref value } if value.is_empty() => "end".into(),
            Return { ref value } => format!("return {}", self.value(value)),
            Wait { frames } => format!("wait {}", one(frames)),
            At { frame } => format!("at {}", one(frame)),
            Hold { .. } => format!("hold, then {label}"),
            Play { subaction, from: None } => format!("play {}", one(subaction)),
            Play { subaction, from: Some(from) } => {
                format!("play {} from {}", one(subaction), one(from))
            }
            Pass { subaction } => format!("pass {}", one(subaction)),
            Goto { action, ref arguments } if arguments.is_empty() => {
                format!("goto {}", one(action))
            }
            Goto { action, ref arguments } => {
                format!("goto {}({})", one(action), self.operands(arguments))
            }
            _ => self.assignment(instruction).map(|(to, value)| to + &value).unwrap_or_default(),
        }
    }
}
