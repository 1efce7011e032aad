//! Preserves a release's default values in the packages that it built.
//!
//! A package stores only the arguments and starting values that its author wrote, and the linker
//! fills in the rest with today's defaults. So wherever a default has changed since a release, its
//! reader writes the old value into the code, as if the author had written it.

use crate::builtins::{self, ENGINE_FIELDS, EngineField, Literal, Parameter};
use crate::bytecode::{
    Argument, Code, Constant, Home, Instruction, NameId, Operand, RefId, Reference, Type,
};

/// The defaults of one release.
///
/// A parameter that a builtin gains later needs an entry only if its default would change what an
/// old call does.
pub(super) struct Defaults {
    /// Each entry is a builtin, one of its parameters, and that parameter's default.
    pub(super) arguments: &'static [(&'static str, &'static str, Literal)],
    /// Each entry is one of the engine's variables or flags, and its starting value.
    pub(super) variables: &'static [(&'static str, Literal)],
}

impl Defaults {
    /// Writes into `code` each default that differs from today's. The code is not yet verified.
    pub(super) fn preserve_in(&self, code: &mut Code) {
        for &(builtin, name, value) in self.arguments {
            if let Some(parameter) = find_parameter(builtin, name)
                && parameter.default != Some(value)
            {
                add_argument(code, builtin, parameter, value);
            }
        }
        for &(name, value) in self.variables {
            if find_engine_field(name).is_some_and(|field| field.default != value) {
                add_starting_value(code, name, value);
            }
        }
    }
}

pub(super) fn find_parameter(builtin: &str, name: &str) -> Option<&'static Parameter> {
    builtins::find(builtin)?.parameters.iter().find(|parameter| parameter.name == name)
}

pub(super) fn find_engine_field(name: &str) -> Option<&'static EngineField> {
    ENGINE_FIELDS.iter().find(|field| field.name == name)
}

/// Passes `value` in each call of `builtin` that leaves `parameter` out.
fn add_argument(code: &mut Code, builtin: &str, parameter: &Parameter, value: Literal) {
    let argument = Argument {
        name: add_name(code, parameter.name),
        ty: parameter.ty.unwrap_or(Type::Int),
        value: to_constants(code, value).into_iter().map(Operand::Constant).collect(),
    };
    let names = &code.names;
    let is_named =
        |NameId(index), text: &str| names.get(index as usize).is_some_and(|name| name == text);
    for located in code.routines.iter_mut().flat_map(|routine| &mut routine.code) {
        if let Instruction::Builtin { name, arguments, .. } = &mut located.instruction
            && is_named(*name, builtin)
            && !arguments.iter().any(|passed| is_named(passed.name, parameter.name))
        {
            arguments.push(argument.clone());
        }
    }
}

/// Sets an engine field's starting value in each entity that has no base. The rest inherit it.
fn add_starting_value(code: &mut Code, name: &str, value: Literal) {
    let field = RefId(code.references.len() as u32);
    let reference = Reference { home: Home::Engine, entity: None, action: None, name: name.into() };
    code.references.push(reference);
    let words = to_constants(code, value);
    for entity in code.entities.iter_mut().filter(|entity| entity.base.is_none()) {
        // The linker applies values in order, so one that the author wrote still wins.
        entity.values.insert(0, (field, words.clone()));
    }
}

/// Converts a literal to bytecode, as one constant for each word.
fn to_constants(code: &mut Code, value: Literal) -> Vec<Constant> {
    match value {
        Literal::None | Literal::TestedFighter => vec![Constant::None],
        Literal::Bool(value) => vec![Constant::Bool(value)],
        Literal::Int(value) => vec![Constant::Int(value)],
        Literal::Float(value) => vec![Constant::Float(value)],
        Literal::Vec(x, y) => vec![Constant::Float(x), Constant::Float(y)],
        Literal::Root => vec![Constant::Name(add_name(code, "root"))],
    }
}

fn add_name(code: &mut Code, name: &str) -> NameId {
    code.names.push(name.into());
    NameId(code.names.len() as u32 - 1)
}

#[cfg(test)]
mod tests;
