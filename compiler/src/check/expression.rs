//! The entry point for checking expressions, and the checks of literals, arrays, indexing and `as`.

use super::Scope;
use crate::diagnostic::wording::did_you_mean;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::tree::{Expr, ExprKind};
use crate::model::{NamedType, Scalar, Ty};
use crate::resolve::unknown_entity_error;
use crate::source::Span;
use crate::syntax::ast::{self, Name};

impl Scope<'_, '_, '_> {
    /// Checks an expression. `expected` only guides how bare names and array literals are read, so
    /// the result may have another type. [`Scope::check_as`] enforces one.
    pub(super) fn check_expression(&mut self, syntax: &ast::Expr, expected: Option<&Ty>) -> Expr {
        use ast::ExprKind as Syntax;
        let span = syntax.span;
        match &syntax.kind {
            Syntax::Broken => Expr::broken(span),
            Syntax::None => Expr::scalar(Scalar::None, Ty::None, span),
            Syntax::Bool(value) => Expr::scalar(Scalar::Bool(*value), Ty::BOOL, span),
            Syntax::Int(value) => self.check_int_literal(*value, span),
            Syntax::Float(value) => self.check_float_literal(*value, span),
            Syntax::Str(text) => Expr::scalar(Scalar::Name(text.clone()), Ty::STRING, span),
            Syntax::Name(name) => self.check_name(name, span, expected),
            Syntax::Vec(components) => {
                let components = components.iter().map(|part| self.check_as(part, &Ty::FLOAT));
                build_aggregate(components.collect(), Ty::VEC, span)
            }
            Syntax::Array(items) => self.check_array_literal(items, span, expected),
            Syntax::ArrayRepeat(operands) => self.check_array_repeat(operands, span, expected),
            Syntax::Not(operand) => self.check_not(operand, span),
            Syntax::Negate(operand) => match operand.kind {
                // The sign is applied before the range check, so that `i32::MIN` can be written.
                Syntax::Int(value) => self.check_int_literal(-value, span),
                _ => self.check_negation(operand, span),
            },
            Syntax::Binary(operator, operands) => self.check_binary(*operator, operands, span),
            Syntax::Cast(handle, entity) => self.check_cast(handle, entity, span),
            Syntax::Field(base, field) => self.check_field_access(base, field, span),
            Syntax::Index(operands) => self.check_index(operands, span),
            Syntax::Call(name, arguments) => self.check_call(name, arguments, span),
            Syntax::Command(command) => self.check_command(command, span),
            Syntax::Preset(name, arguments) => self.check_preset(name, arguments, span),
            Syntax::MethodCall(name) => self.fail(method_call_error(name)),
        }
    }

    /// Checks an expression that must give a value, of any type.
    pub(super) fn check_value(&mut self, syntax: &ast::Expr, expected: Option<&Ty>) -> Expr {
        let value = self.check_expression(syntax, expected);
        if value.ty != Ty::Void {
            return value;
        }
        let error = Diagnostic::new(Code::WrongType, value.span, "a value is needed here")
            .label("this gives no value")
            .hint("a function that gives one says so: `fn name() -> int`");
        self.fail(error)
    }

    /// Checks a value, expecting the type of one that it goes with. The type of `none` is no guide.
    pub(super) fn check_value_like(&mut self, syntax: &ast::Expr, other: &Ty) -> Expr {
        let expected = if *other == Ty::None { None } else { Some(other) };
        self.check_value(syntax, expected)
    }

    fn check_int_literal(&mut self, value: i64, span: Span) -> Expr {
        let Ok(value) = i32::try_from(value) else {
            let message = "this number is too large for an `int`";
            let hint = format!("an `int` goes from {} to {}", i32::MIN, i32::MAX);
            return self.fail(Diagnostic::new(Code::OutOfRange, span, message).hint(hint));
        };
        Expr::scalar(Scalar::Int(value), Ty::INT, span)
    }

    fn check_float_literal(&mut self, value: f32, span: Span) -> Expr {
        if !value.is_finite() {
            let message = "this number is too large for a `float`";
            return self.fail(Diagnostic::new(Code::OutOfRange, span, message));
        }
        Expr::scalar(Scalar::Float(value), Ty::FLOAT, span)
    }

    /// Checks `[a, b, c]`. With no expected type, the items take the widest type among them, so
    /// `[1, 2.5]` is an array of floats.
    fn check_array_literal(
        &mut self,
        items: &[ast::Expr],
        span: Span,
        expected: Option<&Ty>,
    ) -> Expr {
        let expected_item = expected_item_type(expected);
        let mut item_type = expected_item.cloned();
        let mut values = Vec::new();
        for item in items {
            let value = match &item_type {
                Some(ty) => self.check_value_like(item, ty),
                None => self.check_value(item, None),
            };
            item_type = match item_type {
                None => Some(value.ty.clone()),
                // The names of different entities can share an array.
                Some(Ty::EntityKind(_)) if matches!(value.ty, Ty::EntityKind(_)) => {
                    Some(Ty::EntityKind(None))
                }
                Some(ty) if expected_item.is_none() && self.widens_to(&ty, &value.ty) => {
                    Some(value.ty.clone())
                }
                unchanged => unchanged,
            };
            values.push(value);
        }
        let item_type = item_type.unwrap_or(Ty::Unknown);
        let values: Vec<_> =
            values.into_iter().map(|value| self.coerce(value, &item_type)).collect();
        let ty = self.array_type(item_type, values.len(), span);
        build_aggregate(values, ty, span)
    }

    /// Returns whether an item of type `wider` makes that the type of an array of `current` items.
    fn widens_to(&self, current: &Ty, wider: &Ty) -> bool {
        match (current, wider) {
            (Ty::Unknown, _) => false,
            (&Ty::INT, &Ty::FLOAT) => true,
            _ => self.model().is_assignable(current, wider),
        }
    }

    /// Checks `[item; length]`.
    fn check_array_repeat(
        &mut self,
        [item, length]: &[ast::Expr; 2],
        span: Span,
        expected: Option<&Ty>,
    ) -> Expr {
        let item = match expected_item_type(expected) {
            Some(ty) => self.check_as(item, ty),
            None => self.check_value(item, None),
        };
        let Some(length) = self.check_array_length(length) else { return Expr::broken(span) };
        let ty = self.array_type(item.ty.clone(), length, span);
        if ty == Ty::Unknown {
            return Expr::broken(span);
        }
        let kind = match item.constant() {
            Some(scalars) => ExprKind::Constant(vec![scalars; length].concat()),
            None => ExprKind::ArrayRepeat(Box::new(item)),
        };
        Expr::new(kind, ty, span)
    }

    /// Checks `handle as Entity`.
    fn check_cast(&mut self, handle: &ast::Expr, entity: &Name, span: Span) -> Expr {
        let any_entity = Ty::Entity(None);
        let handle = self.check_expression(handle, Some(&any_entity));
        if !self.model().is_assignable(&handle.ty, &any_entity) {
            let hint = "`as` asks what kind an entity is; to make a number whole, use `round(…)`";
            return self.fail(self.type_mismatch_error(&handle, &any_entity).hint(hint));
        }
        let ty = self.checker.context.find_type(entity);
        if handle.is_broken() {
            return Expr::broken(span);
        }
        if let Some(NamedType::Entity(id)) = ty {
            let kind = ExprKind::Narrow(Box::new(handle), Some(id));
            return self.reject_in_constant_context(Expr::new(kind, Ty::Entity(Some(id)), span));
        }
        if self.checker.context.suppresses_unknown_name(&entity.text, None) {
            return Expr::broken(span);
        }
        let hint = did_you_mean(&entity.text, self.model().top_level_names(|top| &top.types));
        self.fail(unknown_entity_error(entity).maybe_hint(hint))
    }

    /// Checks `array[index]`. A constant index is checked against the length at compile time.
    fn check_index(&mut self, [array, index]: &[ast::Expr; 2], span: Span) -> Expr {
        let array = self.check_value(array, None);
        let index = self.check_as(index, &Ty::INT);
        if array.is_broken() {
            return Expr::broken(span);
        }
        let Ty::Array(item_type, length) = array.ty.clone() else {
            return self.fail(self.not_an_array_error(&array));
        };
        let last_index = length as f32 - 1.0;
        if index.is_broken()
            || !self.check_range(&index, "an index into this array", 0.0, last_index)
        {
            return Expr::broken(span);
        }
        match index.constant_int() {
            Some(index) => {
                let offset = index as usize * item_type.word_count();
                build_projection(array, offset, *item_type, span)
            }
            None => Expr::new(ExprKind::Index(Box::new([array, index])), *item_type, span),
        }
    }

    fn not_an_array_error(&self, value: &Expr) -> Diagnostic {
        let actual = self.model().describe_type(&value.ty);
        let message = format!("expected an array, found {actual}");
        let error = Diagnostic::new(Code::WrongType, value.span, message)
            .label(format!("this is {actual}"));
        if value.ty == Ty::VEC {
            error.hint("the parts of a `vec` are `.x` and `.y`")
        } else {
            error
        }
    }
}

/// Returns the type that is expected of an array literal's items, given that of the whole array.
fn expected_item_type(expected_array: Option<&Ty>) -> Option<&Ty> {
    match expected_array? {
        Ty::Array(item, _) => Some(item),
        Ty::Unknown => Some(&Ty::Unknown),
        _ => None,
    }
}

/// Builds a `vec` or an array from its elements, or folds it if all of them are constants.
fn build_aggregate(elements: Vec<Expr>, ty: Ty, span: Span) -> Expr {
    if ty == Ty::Unknown || elements.iter().any(Expr::is_broken) {
        return Expr::broken(span);
    }
    let constants: Option<Vec<_>> = elements.iter().map(Expr::constant).collect();
    match constants {
        Some(constants) => Expr::new(ExprKind::Constant(constants.concat()), ty, span),
        None => Expr::new(ExprKind::Aggregate(elements), ty, span),
    }
}

/// Builds the part of `base` that starts `offset` words in, or folds it if `base` is a constant.
pub(super) fn build_projection(base: Expr, offset: usize, ty: Ty, span: Span) -> Expr {
    let kind = match base.constant() {
        Some(scalars) => ExprKind::Constant(scalars[offset..][..ty.word_count()].to_vec()),
        None => ExprKind::Projection(Box::new(base), offset),
    };
    Expr::new(kind, ty, span)
}

fn method_call_error(name: &Name) -> Diagnostic {
    let hint = format!(
        "write just `{}(…)`; to make another entity act, set one of its variables",
        name.text
    );
    Diagnostic::new(Code::NoSuchPart, name.span, "a function cannot be called with a `.`")
        .hint(hint)
}
