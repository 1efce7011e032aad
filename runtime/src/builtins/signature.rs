//! Formats the signatures of builtins and engine fields, for the reference page and for editors.

use std::fmt;

use super::{Access, Builtin, EngineField, Literal, Parameter};
use crate::bytecode::Type;

impl Builtin {
    /// Names the type of a parameter or of the result. `number` stands for `int` or `float`.
    fn type_name(&self, ty: Option<Type>) -> &'static str {
        if self.has_int_overload() { "number" } else { ty.map_or("any", Type::name) }
    }

    /// Formats one of this builtin's parameters, as in `radius: float = 12`.
    pub fn format_parameter(&self, parameter: &Parameter) -> String {
        let name = parameter.name;
        let ty = self.type_name(parameter.ty);
        match parameter.default {
            Some(default) => format!("{name}: {ty} = {default}"),
            None => format!("{name}: {ty}"),
        }
    }
}

impl fmt::Display for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_property {
            return write!(f, "{}: {}", self.name, self.type_name(self.result));
        }
        let mut parameters: Vec<_> =
            self.parameters.iter().map(|parameter| self.format_parameter(parameter)).collect();
        if self.takes_preset {
            parameters.push("preset = none".into());
        }
        write!(f, "{}({})", self.name, parameters.join(", "))?;
        if self.result.is_some() {
            write!(f, " -> {}", self.type_name(self.result))?;
        }
        Ok(())
    }
}

impl fmt::Display for EngineField {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.ty.name())?;
        if self.access != Access::ReadOnly {
            write!(f, " = {}", self.default)?;
        }
        Ok(())
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Literal::None => f.write_str("none"),
            Literal::Bool(value) => value.fmt(f),
            Literal::Int(value) => value.fmt(f),
            Literal::Float(value) => value.fmt(f),
            Literal::Vec(x, y) => write!(f, "({x}, {y})"),
            Literal::Root => f.write_str("root"),
            Literal::TestedFighter => f.write_str("self"),
        }
    }
}
