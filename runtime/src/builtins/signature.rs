//! Builtins as the reference and an editor write them.

use std::fmt;

use super::{Access, Builtin, EngineField, Literal, Parameter};
use crate::bytecode::Type;

impl Builtin {
    fn type_name(&self, ty: Option<Type>) -> &'static str {
        if self.has_int_overload() { "number" } else { ty.map_or("any", Type::name) }
    }

    /// Such as `radius: float = 12`.
    pub fn format_parameter(&self, parameter: &Parameter) -> String {
        let default = parameter.default.map(|value| format!(" = {value}")).unwrap_or_default();
        format!("{}: {}{default}", parameter.name, self.type_name(parameter.ty))
    }
}

impl fmt::Display for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_property {
            return write!(f, "{}: {}", self.name, self.type_name(self.result));
        }
        let parameters: Vec<_> =
            self.parameters.iter().map(|each| self.format_parameter(each)).collect();
        write!(f, "{}({})", self.name, parameters.join(", "))?;
        self.result.map_or(Ok(()), |ty| write!(f, " -> {}", self.type_name(Some(ty))))
    }
}

impl fmt::Display for EngineField {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.ty.name())?;
        if self.access == Access::ReadOnly { Ok(()) } else { write!(f, " = {}", self.default) }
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
            Literal::Tested => f.write_str("self"),
        }
    }
}
