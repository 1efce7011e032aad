//! Coerces a value to the type that its context expects, and explains a type mismatch.
//!
//! An `int` is converted to a `float`, and a constant string becomes the asset that it names: a
//! sound, a particle, a palette, a colour grade or a colour. Any other value must be assignable as
//! it is.

use passframe_runtime::builtins::STANDARD_SOUNDS;
use passframe_runtime::bytecode::{BinaryOp, Type, UnaryOp};
use passframe_runtime::rig::{PLAIN, parse_color};

use super::Scope;
use crate::diagnostic::wording::suggest_choices;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::tree::{Expr, ExprKind};
use crate::model::{Scalar, Ty};
use crate::source::Span;
use crate::syntax::ast;

impl Scope<'_, '_, '_> {
    /// Checks an expression, and coerces it to `expected`.
    pub(super) fn check_as(&mut self, syntax: &ast::Expr, expected: &Ty) -> Expr {
        let value = self.check_expression(syntax, Some(expected));
        self.coerce(value, expected)
    }

    /// Checks an expression that must be a constant, and coerces it to `expected`. `description`
    /// names what requires a constant, with its article.
    pub(super) fn check_constant_as(
        &mut self,
        syntax: &ast::Expr,
        expected: &Ty,
        description: &'static str,
    ) -> Expr {
        self.in_constant_context(description, |scope| scope.check_as(syntax, expected))
    }

    /// Coerces a value to `expected`, or reports why that is not possible.
    pub(super) fn coerce(&mut self, value: Expr, expected: &Ty) -> Expr {
        self.try_coerce(value, expected).unwrap_or_else(|error| self.fail(error))
    }

    /// Coerces a value to `expected`, or returns the error for the caller to add to and report.
    pub(super) fn try_coerce(&mut self, value: Expr, expected: &Ty) -> Result<Expr, Diagnostic> {
        if value.is_broken() || *expected == Ty::Unknown {
            return Ok(Expr::broken(value.span));
        }
        if value.ty == Ty::INT && *expected == Ty::FLOAT {
            return Ok(self.build_unary(UnaryOp::ToFloat, Ty::FLOAT, value.span, value));
        }
        if value.ty == Ty::STRING
            && matches!(expected, Ty::Primitive(ty) if ty.is_asset())
            && let Some([Scalar::Name(name)]) = value.constant()
        {
            self.offer_completions(name, |scope| scope.asset_completions(expected));
            self.record_name_ref(value.span, self.literal_definition(name, expected));
            self.check_asset_name(name, expected, value.span)?;
        } else if !self.model().is_assignable(&value.ty, expected) {
            return Err(self.type_mismatch_error(&value, expected));
        }
        Ok(Expr { ty: expected.clone(), ..value })
    }

    /// Reports an error and returns false if a value is a constant number outside `min..=max`.
    pub(super) fn check_range(&mut self, value: &Expr, subject: &str, min: f32, max: f32) -> bool {
        let number = match value.constant() {
            Some(&[Scalar::Int(number)]) => f64::from(number),
            // Widening through text keeps 0.1 from being shown as 0.10000000149011612.
            Some(&[Scalar::Float(number)]) => number.to_string().parse().unwrap_or_default(),
            _ => return true,
        };
        if (f64::from(min)..=f64::from(max)).contains(&number) {
            return true;
        }
        let message = format!("{subject} must be from {min} to {max}");
        let error = Diagnostic::new(Code::OutOfRange, value.span, message);
        self.report(error.label(format!("this is {number}")));
        false
    }

    /// Lists the strings that name an asset of this type. It is empty for any other type.
    pub(super) fn asset_names(&self, ty: &Ty) -> Vec<&str> {
        let model = self.model();
        let mut names = Vec::new();
        match ty.runtime_type() {
            Type::Sound => {
                names.extend(model.sounds.iter().map(String::as_str));
                names.extend(STANDARD_SOUNDS);
            }
            Type::Particle => names.extend(model.particles.keys().map(String::as_str)),
            Type::Grade => names.extend(model.grades.iter().map(String::as_str)),
            Type::Palette => {
                if let Some(rig) = self.rig() {
                    names.extend(rig.palettes.iter().map(String::as_str));
                }
                names.push(PLAIN);
            }
            _ => {}
        }
        names
    }

    /// Checks that a string names an asset of this type or, for a colour, is a valid hex code.
    fn check_asset_name(&self, name: &str, ty: &Ty, span: Span) -> Result<(), Diagnostic> {
        let asset_type = ty.runtime_type();
        if asset_type == Type::Color {
            if parse_color(name).is_some() {
                return Ok(());
            }
            let message = "a colour is six hex digits after a `#`";
            let error = Diagnostic::new(Code::WrongType, span, message);
            return Err(error.hint("for instance: \"#f2b632\""));
        }

        let context = &self.checker.context;
        let names = self.asset_names(ty);
        if names.contains(&name)
            || (asset_type == Type::Palette && self.has_incomplete_rig())
            || context.suppresses_unknown_name(name, None)
        {
            return Ok(());
        }
        let message = format!("there is no {} `{}`", asset_type.name(), name.escape_debug());
        let suggestion = suggest_choices(name, names.iter().copied());
        let hint = context.media_store.asset_hint(asset_type, name, &names, suggestion);
        Err(Diagnostic::new(Code::UnknownAsset, span, message).label("not found").maybe_hint(hint))
    }

    pub(super) fn type_mismatch_error(&self, value: &Expr, expected: &Ty) -> Diagnostic {
        let actual = self.model().describe_type(&value.ty);
        let message = format!("expected {}, found {actual}", self.model().describe_type(expected));
        let verb = if value.ty == Ty::Void { "gives" } else { "is" };
        Diagnostic::new(Code::WrongType, value.span, message)
            .label(format!("this {verb} {actual}"))
            .maybe_hint(self.type_mismatch_hint(value, expected))
    }

    /// Suggests how to get the expected type from a value, for the common mistakes.
    fn type_mismatch_hint(&self, value: &Expr, expected: &Ty) -> Option<String> {
        let text = self.quote(value.span);
        let expected_name = self.model().format_type(expected);
        let hint = match (&value.ty, expected) {
            (&Ty::FLOAT, &Ty::INT) => {
                // A division of constants has been folded, and shows only in the text.
                let is_division = text.contains('/')
                    || matches!(value.kind, ExprKind::Binary { op: BinaryOp::DivideFloat, .. });
                let reason = if is_division {
                    "`/` always gives a `float`"
                } else {
                    "it must be a whole number"
                };
                format!("{reason}; round it, as in `round({text})`")
            }
            (&(Ty::INT | Ty::FLOAT), &Ty::BOOL) if value.constant().is_some() => {
                "write `true` or `false`".into()
            }
            (&(Ty::INT | Ty::FLOAT), &Ty::BOOL) => format!("compare it, as in `{text} > 0`"),
            (&Ty::BUTTON, &Ty::BOOL) => {
                format!("ask about the button: `held({text})` or `take({text})`")
            }
            (Ty::Entity(_), &Ty::BOOL) => {
                format!("to see whether it is there, write `{text} != none`")
            }
            (&(Ty::INT | Ty::FLOAT), &Ty::VEC) => {
                "a `vec` is written `(x, y)`, brackets and all".into()
            }
            (&Ty::ACTION, &Ty::SUBACTION) => {
                "an action is entered with `goto`; `play` and `pass` take a subaction".into()
            }
            (&Ty::SUBACTION, &Ty::ACTION) => {
                "a subaction is started with `play`; `goto` takes an action".into()
            }
            (&Ty::STRING, Ty::Primitive(asset)) if asset.is_asset() => {
                format!("so that its name can be checked, declare it with `: {expected_name}`")
            }
            (&Ty::STRING, &(Ty::BONE | Ty::BUTTON | Ty::ACTION | Ty::SUBACTION))
            | (&Ty::STRING, Ty::Enum(_) | Ty::EntityKind(_)) => {
                format!("write it without quotes: `{}`", text.trim_matches('"'))
            }
            (Ty::Entity(_), Ty::Entity(_)) => {
                format!("check what it is first: `if let it = {text} as {expected_name} {{ … }}`")
            }
            (Ty::EntityKind(_), Ty::Entity(_)) => format!("to make one, write `spawn({text})`"),
            _ => return None,
        };
        Some(hint)
    }
}
